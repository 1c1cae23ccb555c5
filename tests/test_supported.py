"""An unsupported Python or computer is told so in one line, before anything is installed."""

import os
import platform
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SUPPORTED = runpy.run_path(str(ROOT / "tools" / "supported.py"))
TOO_NEW = "import sys; sys.version_info = (3, 99, 0)"


@pytest.mark.parametrize(
    ("system", "machine", "glibc", "python", "words"),
    [
        ("Linux", "aarch64", "2.28", (3, 14), None),
        ("Darwin", "arm64", "", (3, 14), None),
        ("Windows", "win-amd64", "", (3, 14), None),
        ("Linux", "x86_64", "2.36", (3, 15), "needs Python 3.14, and this is 3.15"),
        ("Linux", "x86_64", "2.36", (3, 13), "this is 3.13"),
        ("Linux", "x86_64", "2.17", (3, 14), "glibc 2.28"),
        ("Linux", "x86_64", "", (3, 14), "glibc 2.28"),
        ("Linux", "armv7l", "2.36", (3, 14), "64-bit"),
        ("Windows", "win32", "", (3, 14), "64-bit"),
        ("Windows", "win-arm64", "", (3, 14), "Windows on ARM"),
        ("Darwin", "x86_64", "", (3, 14), "Intel Macs"),
    ],
)
def test_each_obstacle_is_named(system, machine, glibc, python, words, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(platform, "system", lambda: system)
        patch.setattr(platform, "machine", lambda: machine)
        patch.setattr(sysconfig, "get_platform", lambda: machine)
        patch.setattr(platform, "libc_ver", lambda: (glibc and "glibc", glibc))
        patch.setattr(sys, "version_info", python)
        said = SUPPORTED["obstacle"]()
    assert words in said if words else not said


def test_the_wheel_and_the_containers_ask_for_the_same_python():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    minor = SUPPORTED["PYTHON"][1]
    assert project["requires-python"] == f">=3.{minor},<3.{minor + 1}"
    assert (ROOT / ".python-version").read_text() == f"3.{minor}\n"
    for name in (".devcontainer/devcontainer.json", ".github/workflows/test.yml"):
        assert f"python:3.{minor}-" in (ROOT / name).read_text()


def test_the_build_that_pip_starts_with_stops(tmp_path):
    code = "import hatchling.build as b, platform; platform.system = lambda: 'Haiku'; "
    code += f"b.build_editable({str(tmp_path)!r})"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode and done.stderr.count("\n") == 1 and "64-bit Python" in done.stderr


@pytest.mark.skipif(not shutil.which("make") or os.name == "nt", reason="needs make and sh")
@pytest.mark.parametrize("good", ["python3.14", None])
def test_make_picks_a_supported_python_or_says_why_not(good, tmp_path):
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (pythons := tmp_path / "bin").mkdir()
    for name in {"python3", good} - {None}:
        code = f"{'pass' if name == good else TOO_NEW}; exec(open('tools/supported.py').read())"
        script = (
            f'[ "$1" = -m ] && echo {name} "$@" && exit 1\nexec {sys.executable} -S -c "{code}"'
        )
        (pythons / name).write_text(f"#!/bin/sh\n{script}\n")
        (pythons / name).chmod(0o755)
    make = [shutil.which("make"), "lab"]
    done = subprocess.run(make, cwd=tmp_path, env={"PATH": pythons}, capture_output=True, text=True)
    assert done.stdout == (f"{good} -m venv --clear .venv\n" if good else "")
    assert ("this is 3.99" in done.stderr) == (good is None)
