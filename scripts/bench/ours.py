"""Our routines, made anew by the command line, which by default tests and proves them."""

import shlex
import sys
import tempfile
from functools import cache
from pathlib import Path

from common import ROOT, fieldsmith

import emulate

from .native import TARGET, shared_library


@cache
def built(command):
    """The library, whose prefix is f, and the layout of its elements."""
    print(f"fieldsmith {command}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        options = ("--target", TARGET, "--prefix", "f", "-o", folder)
        done = fieldsmith(*shlex.split(command), *options, cwd=ROOT)
        if done.returncode:
            sys.exit(done.stderr)
        layout = emulate.load_manifest(min(folder.glob("*.json"))).layout
        return shared_library(folder / "f.so", *folder.glob("*.[Sc]")), layout
