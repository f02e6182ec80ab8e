"""Temporary folders that do not pile up, even when a run is killed.

Each holds a marker that its run keeps locked. The system drops the lock however the run ends, so a
marker that can be locked shows that the folder is abandoned. A name alone never shows that.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .disk import named_if_full

_MARKER, _CONTENTS = "lock", "files"
# Each folder in use, with the id of the process that made it. A forked child inherits this table.
_makers: dict[Path, int] = {}


def _lock(marker: BinaryIO) -> None:
    """Raise OSError if another run holds the lock."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(marker.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _marker_text(folder: Path) -> bytes:
    """The marker names its folder, so a folder that a user has renamed is left alone."""
    return os.fsencode(f"fieldsmith removes {folder.name} once nothing locks this file\n")


def _remove(folder: Path) -> None:
    """The marker goes last, so that the next run can finish what this one could not."""
    with suppress(OSError):
        with suppress(FileNotFoundError):
            shutil.rmtree(folder / _CONTENTS)
        (folder / _MARKER).unlink(missing_ok=True)
        folder.rmdir()


def _is_abandoned(folder: Path) -> bool:
    path, text = folder / _MARKER, _marker_text(folder)
    try:
        if folder.is_symlink() or not path.is_file():
            return False
        if sys.platform != "win32" and folder.stat().st_uid != os.getuid():
            return False
        with path.open("r+b") as marker:
            # A run writes the text only once it has the lock.
            if marker.read(len(text) + 1) != text:
                return False
            marker.seek(0)
            _lock(marker)
    except OSError:
        return False
    return True


@contextmanager
def scratch_folder(hidden_in: Path | None = None) -> Iterator[Path]:
    """An empty folder, hidden in the given one or else among the system's temporary files.

    It first removes those that killed runs left in the same place.
    """
    parent = hidden_in or Path(tempfile.gettempdir())
    prefix = ".fieldsmith-" if hidden_in else "fieldsmith-"
    for abandoned in filter(_is_abandoned, parent.glob(f"{prefix}*")):
        _remove(abandoned)
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
    _makers[folder] = os.getpid()
    try:
        with named_if_full(parent), (folder / _MARKER).open("wb", buffering=0) as marker:
            # On a file system with no locks the marker stays empty, so no other run removes it.
            with suppress(OSError):
                _lock(marker)
                marker.write(_marker_text(folder))
            (folder / _CONTENTS).mkdir()
            yield folder / _CONTENTS
    finally:
        _remove(folder)
        del _makers[folder]


def remove_own_scratch() -> None:
    """Remove this process's folders now, because it is about to end without unwinding."""
    for folder, maker in list(_makers.items()):
        if maker == os.getpid():
            _remove(folder)
