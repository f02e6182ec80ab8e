"""Say which disk is full. The system's error for a failed write names no file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import is_full_disk


@contextmanager
def named_if_full(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if is_full_disk(error) and error.filename is None:
            error.filename = str(path)
        raise
