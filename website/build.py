"""`python -m website.build BOOK SITE`: the built book, with Python added to its pages."""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from mnist_course.data import MNIST_FOLDER

from .cells import describe

HERE = Path(__file__).parent
ROOT = HERE.parent
MODULES = ROOT / "node_modules"
LOCK = ROOT / "package-lock.json"
PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]
FOLDER = "_python"  # in the site. It also marks a folder as one that this script made.

# A page opened from disk may start no worker, so there it stays as the book has it.
HEAD = """<link rel="stylesheet" href="{folder}/cells.css">
<script type="application/json" id="course-cells">{description}</script>
<script type="module">if (location.protocol !== "file:") import("./{folder}/main.js");</script>
</head>"""


def run(program: str, *arguments: str | Path) -> None:
    if subprocess.run([shutil.which(program) or program, *arguments], cwd=ROOT).returncode:
        command = " ".join(map(str, [program, *arguments]))
        raise SystemExit(f"The site was not built, because this failed: {command}")


def install_packages() -> None:
    """Install what package-lock.json pins, unless that has been done since it changed."""
    if not shutil.which("npm"):
        raise SystemExit("Building the site needs npm, which comes with Node.js 26 or later.")
    installed = MODULES / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < LOCK.stat().st_mtime:
        run("npm", "ci")


def numpy_wheel() -> Path:
    """NumPy's own wheel for this Pyodide. It is kept with npm's packages, and goes when they do."""
    lock = json.loads((MODULES / "pyodide" / "pyodide-lock.json").read_bytes())["info"]
    pins = HERE / "requirements.txt"
    folder = MODULES / ".cache" / hashlib.sha256(pins.read_bytes()).hexdigest()[:12]
    if not any(folder.glob("*.whl")):
        run(
            sys.executable,
            *["-m", "pip", "download", "--quiet", "--no-deps", "-r", str(pins)],
            *["--only-binary=:all:", f"--python-version={lock['python']}", f"--dest={folder}"],
            f"--platform=pyemscripten_{lock['abi_version']}_wasm32",
        )
    return next(folder.glob("*.whl"))


def licences() -> str:
    """The terms of the npm packages that the site passes on. NumPy's are inside its wheel."""
    notices = []
    for place, package in json.loads(LOCK.read_bytes())["packages"].items():
        if place and not package.get("dev"):
            notices.append(f"== {place.removeprefix('node_modules/')} {package['version']}")
            notices.append(package["license"])
            notices += [path.read_text(encoding="utf-8") for path in (ROOT / place).glob("LICEN*")]
    return "\n\n".join(notices)


def add_python(folder: Path) -> None:
    """Fill `folder` with the scripts, Pyodide, NumPy, the course's package and MNIST."""
    shutil.copytree(HERE / "web", folder, ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    (folder / "pyodide").mkdir()
    for name in [*PYODIDE, "python_stdlib.zip"]:
        shutil.copyfile(MODULES / "pyodide" / name, folder / "pyodide" / name)
    shutil.copyfile(numpy_wheel(), folder / "numpy.whl")
    run("npm", "run", "--silent", "editor", "--", f"--outfile={folder / 'editor.js'}")
    (folder / "licences.txt").write_text(licences(), encoding="utf-8")
    with zipfile.ZipFile(folder / "course.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(HERE / "web/runner.py", "runner.py")
        for path in sorted((ROOT / "mnist_course").rglob("*.py")):
            archive.write(path, path.relative_to(ROOT))
    run("node", HERE / "bytecode" / "compile.js", folder)
    mnist = Path("course/mnist_course/data/mnist")
    shutil.copytree(MNIST_FOLDER, folder / mnist)
    deferred = [f"/{(mnist / path.name).as_posix()}" for path in sorted(MNIST_FOLDER.glob("*.gz"))]
    (folder / "deferred.json").write_text(json.dumps(deferred), encoding="utf-8")


def add_scripts(site: Path) -> int:
    """Have every page load main.js, and tell it about its cells. Returns how many can run."""
    sources = site / "_sources"
    notebooks = {
        path.relative_to(sources).with_suffix("").as_posix(): describe(path)
        for path in sorted(sources.rglob("*.ipynb"))
    }
    live = {page: [e for e in about["entries"] if e["live"]] for page, about in notebooks.items()}
    exercises = {page: [e["id"] for e in entries if "name" in e] for page, entries in live.items()}
    for path in site.rglob("*.html"):
        page = path.relative_to(site).with_suffix("").as_posix()
        description = {"page": page, "exercises": exercises, "entries": []} | notebooks.get(
            page, {}
        )
        head = HEAD.format(
            folder="../" * page.count("/") + FOLDER,
            description=json.dumps(description).replace("<", "\\u003c"),
        )
        markup = path.read_text(encoding="utf-8")
        path.write_text(markup.replace("</head>", head, 1), encoding="utf-8")
    return sum(map(len, live.values()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m website.build", description=__doc__)
    parser.add_argument("book", type=Path, help="a book's folder, already built by jupyter-book")
    parser.add_argument(
        "site", type=Path, help="the folder to publish; an earlier site is replaced"
    )
    arguments = parser.parse_args()
    built, site = arguments.book / "_build" / "html", arguments.site.absolute()
    if not (built / "index.html").exists():
        raise SystemExit(f"Build the book first: jupyter-book build {arguments.book}")
    if site.exists() and not (site / FOLDER).is_dir() and (site.is_file() or any(site.iterdir())):
        raise SystemExit(f"{site} holds something other than a site. Name another folder.")
    install_packages()

    site.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=site.parent) as work:  # so a failure spoils no site
        new = shutil.copytree(built, Path(work) / "site")
        cells = add_scripts(new)
        add_python(new / FOLDER)
        (new / ".nojekyll").touch()  # or GitHub Pages leaves out folders that begin with _
        if site.exists():
            site.rename(Path(work) / "old")
        new.rename(site)
    print(f"Built {arguments.site}, with {cells} cells that run in the page. To try it:")
    print(f"  python3 -m http.server --bind 127.0.0.1 --directory {arguments.site}")


if __name__ == "__main__":
    main()
