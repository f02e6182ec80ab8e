"""The files that make up this fieldsmith."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import emulate


def own_files() -> Iterator[tuple[str, Path]]:
    """The code, templates, profiles and timing tables, each with a name that holds no location."""
    for package in (Path(__file__).parent.parent, Path(emulate.__file__).parent):
        for folder, below, names in os.walk(package):
            below[:] = sorted(set(below) - {"__pycache__"})
            for path in (Path(folder, name) for name in sorted(names)):
                yield path.relative_to(package.parent).as_posix(), path


def digest_of(files: Iterable[tuple[str, Path]]) -> str:
    """A version number is not enough, since a checkout can change and keep its number."""
    state = hashlib.sha256()
    for name, path in files:
        state.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return state.hexdigest()
