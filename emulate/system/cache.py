"""Results that are kept between runs, as one file of JSON each. No failure of it is an error."""

import os
import re
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")
MOST_BYTES = 256 << 20
_LARGEST_ENTRY = 16 << 20
_BLOCK_BYTES = 4096
# Only files with these names are ever removed. The second kind is left by a run that was killed.
_OURS = re.compile(r"[0-9a-f]{64}(\.entry|\.\w+\.partial)")


def _is_private(folder: Path) -> bool:
    """Whoever can write an entry can pass wrong code off as proved."""
    if sys.platform == "win32":
        return True
    facts = folder.stat()
    return facts.st_uid == os.getuid() and not facts.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _seal(name: str, content: bytes) -> bytes:
    """It shows both damage, and an entry under another's name."""
    return sha256(name.encode() + content).hexdigest().encode()


class Cache:
    def __init__(self, folder: Path, version: str, is_current: Callable[[], bool]) -> None:
        """`version` stands for the code that makes the results, for as long as `is_current`."""
        self._folder = folder
        self._version = version
        self._is_current = is_current
        self._has_grown = False
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._is_usable = _is_private(folder)
        except OSError:
            self._is_usable = False

    def _path(self, key: str) -> Path:
        return self._folder / f"{sha256(f'{self._version} {key}'.encode()).hexdigest()}.entry"

    def get(self, key: str, kind: type[T]) -> T | None:
        path = self._path(key)
        try:
            # Opening a pipe would wait for ever.
            if not self._is_usable or not path.is_file():
                return None
            with path.open("rb") as file:
                seal, _, content = file.read(2 * _LARGEST_ENTRY).partition(b"\n")
            if seal != _seal(path.name, content):
                return None
            value = msgspec.json.decode(content, type=kind)
        except (OSError, msgspec.DecodeError):
            return None
        with suppress(OSError):
            os.utime(path)
        return value

    def put(self, key: str, value: object) -> None:
        if not self._is_usable or not self._is_current():
            return
        path = self._path(key)
        content = msgspec.json.encode(value)
        if len(content) > _LARGEST_ENTRY:
            return
        self._has_grown = True
        with suppress(OSError):
            handle, partial = tempfile.mkstemp(".partial", f"{path.stem}.", self._folder)
            try:
                with open(handle, "wb") as file:
                    file.write(_seal(path.name, content) + b"\n" + content)
                os.replace(partial, path)
            finally:
                Path(partial).unlink(missing_ok=True)

    def trim(self, most_bytes: int = MOST_BYTES) -> None:
        """Remove the entries that have gone unused the longest."""
        entries = []
        with suppress(OSError):
            for name in filter(
                _OURS.fullmatch, os.listdir(self._folder) if self._has_grown else ()
            ):
                with suppress(OSError):
                    facts = (self._folder / name).lstat()
                    entries.append((facts.st_mtime_ns, max(facts.st_size, _BLOCK_BYTES), name))
        kept = 0
        for _, size, name in sorted(entries, reverse=True):
            kept += size
            if kept > most_bytes:
                with suppress(OSError):
                    (self._folder / name).unlink()
