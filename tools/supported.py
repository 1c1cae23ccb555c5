"""Say in one line why the course cannot be installed here, before anything is downloaded.

`make` runs this to pick a Python, and pip runs it through build_hook.py. Old Pythons must be able
to read it.
"""

import platform
import sys
import sysconfig

# What TensorFlow and the other requirements are built for.
PYTHON = (3, 14)  # the newest that TensorFlow has
MACHINES = {"Linux": ("x86_64", "aarch64"), "Darwin": ("arm64",), "Windows": ("win-amd64",)}
GLIBC = (2, 28)
HELP = 'See "Setting up" in book/appendix/troubleshooting.md.'


def obstacle() -> str:
    """What is wrong with this Python or this computer, or "" if nothing is."""
    system = platform.system()
    # On Windows, `machine` is the computer's, even for a Python that is built for another.
    machine = sysconfig.get_platform() if system == "Windows" else platform.machine()
    if machine == "win-arm64":
        return "TensorFlow has no build for Windows on ARM: install the course in WSL."
    if (system, machine) == ("Darwin", "x86_64"):
        return "TensorFlow has no build for Intel Macs; on Apple silicon, use an arm64 Python."
    if machine not in MACHINES.get(system, ()) or sys.maxsize < 2**32:
        return "TensorFlow needs a 64-bit Python on Linux, Windows or a Mac with Apple silicon."
    if system == "Linux":
        library, version = platform.libc_ver()
        if library != "glibc" or tuple(map(int, version.split(".")[:2])) < GLIBC:
            return "The course needs a Linux with glibc {}.{} or later.".format(*GLIBC)
    if sys.version_info[:2] != PYTHON:
        numbers = PYTHON + sys.version_info[:2]
        return "The course needs Python {}.{}, and this is {}.{}.".format(*numbers)
    if platform.python_implementation() != "CPython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "TensorFlow needs the standard Python, not PyPy or a free-threaded build."
    return ""


if __name__ == "__main__" and obstacle():
    sys.exit(obstacle() + " " + HELP)
