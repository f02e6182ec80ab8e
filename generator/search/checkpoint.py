"""A journal of finished pieces. A search is deterministic, so replaying it restores the run.

Each line is a CRC-32 in hex, a space, and JSON. The first names the format and the search, and each
later one is the result of the next piece. How a search is cut into pieces is part of the format.
"""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from emulate.errors import BadInput, quoted
from emulate.system.disk import named_if_full
from emulate.system.schema import parsed

FORMAT = 1


class _Header(Struct):
    format: int
    search: dict[str, Any] = {}


def _line(value: object) -> bytes:
    text = json.dumps(value, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)


def _is_intact(line: bytes) -> bool:
    return line[:9] == b"%08x " % zlib.crc32(line[9:-1]) and line.endswith(b"\n")


class Checkpoint:
    def __init__(self, path: Path, search: Mapping[str, Any]) -> None:
        self._path = path
        self._shown = quoted(str(path), 200)
        try:
            self._file = path.open("a+b")
        except OSError as error:
            raise BadInput(f"cannot open the checkpoint {self._shown}: {error.strerror}") from None
        try:
            self._lock()
            self._open({"format": FORMAT, "search": dict(search)})
        except BadInput:
            self.close()
            raise

    def _lock(self) -> None:
        with suppress(ImportError):
            import fcntl

            try:
                # Unlike flock, this is not inherited by workers that outlive a killed run.
                fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                raise BadInput(f"another search is using the checkpoint {self._shown}") from None

    def _open(self, header: dict[str, Any]) -> None:
        self._file.seek(0)
        first = self._file.readline(1 << 16)
        if first != _line(header) and _line(header).startswith(first):
            self._file.truncate(0)
            self.add(header)
            return
        self._require_same(first, header)
        end = len(first)
        for number, line in enumerate(self._file, 2):
            if _is_intact(line):
                end += len(line)
            elif line.endswith(b"\n"):
                raise BadInput(f"{self._shown} is damaged at line {number}; cut it off there")
        # A kill can leave half a line.
        self._file.truncate(end)
        self._file.seek(len(first))

    def _require_same(self, line: bytes, header: dict[str, Any]) -> None:
        try:
            saved = parsed(json.loads(line[9:]) if _is_intact(line) else None, _Header)
        except (BadInput, ValueError, RecursionError):
            raise BadInput(f"{self._shown} is not a checkpoint") from None
        if saved.format != FORMAT:
            raise BadInput(f"{self._shown} has format {saved.format}; it needs a newer version")
        for key, value in header["search"].items():
            if (theirs := saved.search.get(key)) != value:
                raise BadInput(f"{self._shown} is of another search: its {key} is {quoted(theirs)}")

    def saved(self) -> Iterator[Any]:
        """Yield the saved results. Read them all before adding another."""
        return (json.loads(line[9:]) for line in iter(self._file.readline, b""))

    def add(self, result: object) -> None:
        with named_if_full(self._path):
            self._file.write(_line(result))
            self._file.flush()

    def close(self) -> None:
        with named_if_full(self._path):
            self._file.close()
