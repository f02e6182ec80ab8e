"""Decide whether a run may replace the files that are in its way."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .marks import Mark, head_of, mark_of


@dataclass(frozen=True)
class Claim:
    """The files that a run will write. It can be stated before their contents are known."""

    # With no prime, the files are ones that users edit, so no mark lets them be replaced.
    prime: int | None
    names: Collection[str]
    # Some files have no room for a banner. Such a file is fieldsmith's if another of the names
    # was made by a command that has these words.
    vouched_by: Mapping[str, str] = field(default_factory=dict)
    # What to say of a file with no mark.
    stranger: str = "was not written by fieldsmith"


def _hex(prime: int) -> str:
    text = hex(prime)
    return text if len(text) <= 40 else f"{text[:14]}...{text[-16:]}"


def _has_nothing_to_lose(path: Path, words: str | None, marks: Collection[Mark | None]) -> bool:
    """For a file with no mark: whether it is empty, or the marks beside it vouch for it."""
    if not path.stat().st_size:
        return True
    if words is None or not any(mark and words in mark.command for mark in marks):
        return False
    return path.suffix != ".rom" or bool(re.fullmatch(r"[0-9a-f\s]*", head_of(path)))


def objections(folder: Path, claim: Claim) -> Iterator[tuple[str, str]]:
    """Each name whose file must stay, with the cause."""
    paths = {name: folder / name for name in claim.names if os.path.lexists(folder / name)}
    marks = {name: mark_of(path) for name, path in paths.items() if path.is_file()}
    for name, path in paths.items():
        if name not in marks:
            yield name, claim.stranger
        elif (mark := marks[name]) and claim.prime:
            if mark.prime and mark.prime != claim.prime:
                yield name, f"is for another prime, {_hex(mark.prime)}, not {_hex(claim.prime)}"
        elif not _has_nothing_to_lose(path, claim.vouched_by.get(name), marks.values()):
            yield name, claim.stranger
