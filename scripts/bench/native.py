"""This machine: what its CPU has, and how to build and call code on it."""

import ctypes
import os
import platform
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

from common import ROOT

BUILD = ROOT / "build" / "bench"
TARGET = {"x86_64": "x86-64", "aarch64": "aarch64"}.get(platform.machine())


def output_of(*command):
    try:
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    except FileNotFoundError:
        sys.exit(f"{command[0]} is needed, and is not installed")
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout


@cache
def _about_cpu(field):
    text = Path("/proc/cpuinfo").read_text()
    found = re.search(rf"^{field}\s*: (.*)", text, re.MULTILINE)
    return found[1] if found else ""


def cpu_name():
    """A virtual machine often hides the model's name, but not its numbers."""
    fields = ("cpu family", "model", "CPU implementer", "CPU part")
    numbers = ", ".join(f"{field} {_about_cpu(field)}" for field in fields if _about_cpu(field))
    kind = "virtual " * ("hypervisor" in _about_cpu("flags"))
    return f"{kind}{_about_cpu('model name') or platform.machine()} ({numbers})"


def obstacle(needs=()):
    """Why code that needs these flags of the CPU cannot be timed here, if it cannot."""
    if sys.platform != "linux" or not TARGET:
        return "needs Linux on x86-64 or AArch64"
    if TARGET == "x86-64":
        needs = ("bmi2", "adx", *needs)
    missing = [flag for flag in needs if flag not in _about_cpu("flags").split()]
    return f"needs {', '.join(missing)}" if missing else ""


def shared_library(path, *arguments):
    """It is built only if it is missing. Its own calls are direct, as in a static build."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        flags = ("-O2", "-shared", "-fPIC", "-Wl,-Bsymbolic")
        output_of(os.environ.get("CC", "cc"), *flags, *arguments, "-o", partial)
        partial.rename(path)
    return ctypes.CDLL(str(path))


class Call:
    """A function with its buffers. The first holds the result, unless the function returns it."""

    def __init__(self, function, contents, is_in_place=False):
        self.function = function
        self._rooms = []
        arguments = [each if isinstance(each, int) else self._placed(each) for each in contents]
        self.pointers = (ctypes.c_void_p * 4)(*arguments[:is_in_place], *arguments)
        self._size = len(contents[0])

    def _placed(self, content):
        """Its address. The alignment is fixed, so that it favours neither side."""
        room = ctypes.create_string_buffer(len(content) + 64)
        self._rooms.append(room)
        start = -(-ctypes.addressof(room) // 64) * 64
        ctypes.memmove(start, content, len(content))
        return start

    def outcome(self):
        """The first buffer, and what the function returned."""
        returned = self.function(*map(ctypes.c_void_p, self.pointers))
        return ctypes.string_at(self.pointers[0], self._size), returned
