"""Let only one run at a time change a library's tree."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import filelock

from emulate.errors import BadInput, quoted

from .tree import require_folder


def _acquire(root: Path, held: ExitStack) -> bool:
    if sys.platform == "win32":
        # Windows cannot lock a folder. There the library removes its file on release.
        try:
            held.enter_context(filelock.FileLock(root / ".fieldsmith.lock", timeout=0))
        except filelock.Timeout:
            return False
        return True
    descriptor = os.open(root, os.O_RDONLY)
    held.callback(os.close, descriptor)
    try:
        return filelock.lock_descriptor(descriptor, blocking=False)
    except OSError:
        # This file system has no locks. The tree's check before each write still stands.
        return True


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """The lock is on the folder itself, so it leaves no file, and it ends however the run does."""
    require_folder(root)
    with ExitStack() as held:
        if not _acquire(root, held):
            shown = quoted(str(root), 200)
            raise BadInput(f"another integrate is at work in {shown}; run this when it has ended")
        yield
