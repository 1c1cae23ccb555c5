"""`mnist-course FOLDER`: give the learner a copy of the course to work in."""

import argparse
import os
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the book inside the package; in a clone it lies beside it.
_BOOK = _PACKAGE / "book" if (_PACKAGE / "book").is_dir() else _PACKAGE.parent / "book"
_LEFT_BEHIND = ("_build", "saved", "__pycache__", ".")


def copy_course(target: Path) -> tuple[int, int]:
    """Copy the book's files that `target` lacks. Returns how many were copied and kept."""
    names = [path.relative_to(_BOOK) for path in sorted(_BOOK.rglob("*")) if path.is_file()]
    names = [n for n in names if not any(part.startswith(_LEFT_BEHIND) for part in n.parts)]
    missing = [name for name in names if not os.path.lexists(target / name)]
    for name in missing:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        copy = (target / name).open("xb")
        try:
            with copy:
                copy.write((_BOOK / name).read_bytes())
        except BaseException:
            (target / name).unlink()  # or the next run would keep half a file as the learner's
            raise
    return len(missing), len(names) - len(missing)


def _typed(command: str, *arguments: str) -> str:
    """A command as it must be typed here: in full, if this environment is not the active one."""
    installed = shutil.which(command, path=sysconfig.get_path("scripts"))
    if installed and installed != shutil.which(command):
        command = installed
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([command, *arguments])


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="mnist-course",
        description="Copy the course into FOLDER/book. Files already there are never changed.",
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="made if it does not exist")
    folder = parser.parse_args().folder.expanduser().absolute()
    try:
        copied, kept = copy_course(folder / "book")
    except OSError as error:
        parser.exit(1, f"Cannot copy the course into {folder}: {error}. Try another folder.\n")
    print(f"Copied {copied} file(s) into {folder / 'book'}.")
    if kept:
        print(f"Kept {kept} already there. For a fresh copy of one, rename it and run this again.")
    print(f"\nTo start:\n  {_typed('cd', str(folder))}\n  {_typed('jupyter', 'lab')}")
    print(f"\nTo build it as a website:\n  {_typed('jupyter-book', 'build', 'book/')}")
