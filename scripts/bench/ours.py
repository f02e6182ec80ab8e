"""Our routines, made anew by the command line, which by default tests and proves them."""

import shlex
import sys
import tempfile
from functools import cache
from pathlib import Path

from common import ROOT, fieldsmith

import emulate

from .native import TARGET, shared_library
from .portable_rust import rust_library


@cache
def built(command):
    """The library, whose prefix is f, and the layout of its elements."""
    print(f"fieldsmith {command}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as place:
        folder = Path(place)
        options = ("--target", TARGET, "--prefix", "f", "-o", folder)
        name, *own = shlex.split(command)
        # A row's own target comes last, and so counts.
        done = fieldsmith(name, *options, *own, cwd=ROOT)
        if done.returncode:
            sys.exit(done.stderr)
        manifest = emulate.load_manifest(min(folder.glob("*.json")))
        layout = manifest.layout
        if manifest.machine.rust_targets:
            return rust_library(manifest), layout
        return shared_library(folder / "f.so", *folder.glob("*.[Sc]")), layout
