"""Tell whether two runs would write the same files."""

import hashlib
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import emulate

from ..spec import bundled_specs


def _own_files() -> Iterator[tuple[str, Path]]:
    """The code, templates, profiles, timing tables and primes."""
    for package in (Path(__file__).parent.parent, Path(emulate.__file__).parent):
        for path in sorted(package.rglob("*")):
            name = path.relative_to(package.parent)
            if path.is_file() and "__pycache__" not in name.parts:
                yield name.as_posix(), path
    yield from bundled_specs().items()


def identity(*choices: object) -> str:
    """A version number is not enough, since a checkout can change and keep its number."""
    state = hashlib.sha256()
    for name, path in _own_files():
        state.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return " ".join(map(str, (version("fieldsmith"), state.hexdigest()[:16], *choices)))
