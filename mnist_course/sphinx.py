"""A Sphinx extension that makes the book build strict, and never stale."""

import hashlib
import os
from importlib.metadata import version
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from .report import STRICT

PACKAGE = Path(__file__).parent


def fingerprint(*folders: Path) -> str:
    """A hash of all that a notebook's results depend on, apart from its own cells."""
    digest = hashlib.sha256(f"{version('tensorflow')} {version('keras')}".encode())
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def configure(app: Sphinx, config: Config) -> None:
    """Key the store of executed notebooks on the package and the book's data files."""
    os.environ[STRICT] = "1"
    key = fingerprint(PACKAGE, Path(app.srcdir) / "data")
    config.nb_execution_cache_path = str(Path(app.outdir).parent / ".jupyter_cache" / key)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", configure)
    return {"parallel_read_safe": True}
