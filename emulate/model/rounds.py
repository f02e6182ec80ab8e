"""A loop, as every meaning states one. The tests unroll it, and the prover has one rule for it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

# The values that go on to the next round, and an entry for each stream that is made.
Outcome = tuple[Sequence[Any], Sequence[Any]]


class Rounds(NamedTuple):
    # It tells this loop from the others in the meaning.
    name: Hashable
    count: Any
    # It takes the rounds that are done, the carried values, and an entry of each stream.
    step: Callable[[Any, Sequence[Any], Sequence[tuple[Any, ...]]], Outcome]
    first: Sequence[Any] = ()
    # For each carried value: its bits if it is an integer, and 0 if it is a residue.
    sizes: Sequence[int] = ()
    # A stream has an entry for each round, which is a tuple of residues.
    streams: Sequence[Any] = ()
    streams_made: int = 0
    is_reversed: bool = False
    # Whether the count is a constant, and not an argument.
    is_fixed: bool = False


# It gives the last carried values, and the streams that were made.
Repeat = Callable[[Rounds], Outcome]
# Under this key, the operands of a meaning may hold another way to repeat.
REPEAT = "the way to repeat"


def unrolled(rounds: Rounds) -> Outcome:
    carried = rounds.first
    made: list[list[Any]] = [[None] * rounds.count for _ in range(rounds.streams_made)]
    for lap in range(rounds.count):
        at = rounds.count - 1 - lap if rounds.is_reversed else lap
        carried, entries = rounds.step(lap, carried, [stream[at] for stream in rounds.streams])
        for stream, entry in zip(made, entries, strict=True):
            stream[at] = entry
    return carried, made


def repeated(values: Mapping[str, Any], rounds: Rounds) -> Outcome:
    """Run a loop of a meaning that has these operands."""
    repeat: Repeat = values.get(REPEAT, unrolled)
    return repeat(rounds)
