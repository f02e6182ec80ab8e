"""The two ways a run can stop: the user's input is wrong, or the code under test is."""

import difflib
import errno
import os
from collections.abc import Iterable
from typing import TypeGuard

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class BadInput(Exception):
    """Input that cannot be used. The message is one line that names the cause."""


class DoubtfulInput(UserWarning):
    """Input that can be used, but may not be what was meant. Give it to `warnings.warn`."""


class Fault(Exception):
    """The code under test broke its contract or the calling convention."""


class Endless(Fault):
    """The code was stopped because it had not returned. It may only be very slow."""


def is_full_disk(error: BaseException) -> TypeGuard[OSError]:
    return isinstance(error, OSError) and error.errno in NO_ROOM


def internal_error(part: str, error: Exception) -> str:
    """Describe a bug of ours in one line. With FIELDSMITH_TRACEBACK=1, raise it instead."""
    # A full disk is no bug, and no verdict on the code either.
    if is_full_disk(error) or os.environ.get("FIELDSMITH_TRACEBACK") == "1":
        raise error
    if isinstance(error, MemoryError):
        return f"{part} ran out of memory"
    cause = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")[:200]
    return f"{part} met an internal error ({cause}); FIELDSMITH_TRACEBACK=1 shows where"


def quoted(text: object, limit: int = 60) -> str:
    """A user's text, short and on one line."""
    shown = repr(text)
    return shown if len(shown) <= limit else shown[: limit - 4] + "..." + shown[-1]


def suggestion(name: object, known: Iterable[str]) -> str | None:
    spellings = {each.lower(): each for each in known}
    nearest = difflib.get_close_matches(str(name).lower()[:100], spellings, n=1, cutoff=0.5)
    return f"did you mean {spellings[nearest[0]]!r}?" if nearest else None


def unknown(what: str, name: object, known: Iterable[str]) -> BadInput:
    """The error for a name that is not among `known`, with the nearest one that is."""
    choices = list(known)
    advice = suggestion(name, choices) or "choose from " + ", ".join(choices)
    return BadInput(f"unknown {what} {quoted(name)}; {advice}")


class MissingTool(BadInput):
    """The code cannot be built here, though nothing may be wrong with it."""
