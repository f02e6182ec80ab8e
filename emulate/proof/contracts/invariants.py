"""What a tactic may claim of a loop, and what a call of a kernel must be able to check."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from ...model.rings import Ring
from ...model.rounds import Repeat
from ...model.signatures import Argument
from ..machine.execution import Execution
from ..machine.memory import Region
from ..machine.secrets import Places
from ..machine.wrapped import Cell
from ..outcome import Stuck
from .numbers import NotARoutine
from .streams import Streams


class Slot(NamedTuple):
    region: str
    offset: int
    size: int

    @property
    def bytes(self) -> Iterator[tuple[str, int]]:
        return ((self.region, at) for at in range(self.offset, self.offset + self.size))


# A string is the name of a register.
Location = str | Slot
Snapshot = dict[Location, list[Cell]]


class Carried(NamedTuple):
    """These words hold the loop's carried value with that index. With none, they hold any number
    in range."""

    value: int | None
    words: tuple[Location, ...]
    most: int
    # Each of these places holds the same as the word with that index.
    copies: tuple[tuple[Location, int], ...] = ()
    # For a number that only callees read: an argument that it could be.
    form: Argument | None = None


class Pace(NamedTuple):
    """A round is one of the meaning's loop. A lap goes once from the head to the head."""

    head: int
    # An invariant holds once the head has been passed so often, by when so many rounds are done.
    laps_before: int = 0
    rounds_before: int = 0
    rounds_per_lap: int = 1
    # It holds for as long as at least so many rounds are left.
    fewest_left: int = 1

    @property
    def fewest_rounds(self) -> int:
        return self.rounds_before + self.fewest_left


@dataclass(frozen=True)
class Invariant:
    pace: Pace
    # By word, what each lap adds to it.
    counters: Mapping[Location, int]
    carried: Sequence[Carried]
    # These registers never change, unless they are named above. Nothing is known of any other.
    registers: Collection[str]
    # Nothing is known of this memory. The rest never changes, unless it is named above.
    scratch: Collection[Slot]
    # Where kernels wipe: the only registers, and bytes that it cannot read, that may hold secrets.
    secrets: Places = field(default_factory=Places)
    # Of the carried values: those that equal the one with another index, and those that keep
    # their first values.
    alike: Mapping[int, int] = field(default_factory=dict)
    steady: Collection[int] = ()


# By the name of a loop. A loop with none is unrolled.
Invariants = Mapping[Hashable, Invariant]


class Body(Protocol):
    """One call of a kernel, and a way to tell what its numbers are."""

    run: Execution
    ring: Ring
    # The most instructions that one round may take.
    limit: int
    # Its arrays whose lengths are not known.
    streams: Streams | None

    @property
    def callees(self) -> frozenset[str]:
        """The names of the kernels whose contracts it has assumed so far."""

    def require(self, carried: Sequence[Carried], values: Sequence[Any]) -> None:
        """Raise Stuck unless each number is in range, and holds its value."""

    def assume(
        self, carried: Sequence[Carried], sizes: Mapping[int, int], given: Mapping[int, Any]
    ) -> dict[int, Any]:
        """Put new numbers in those places. Return the given values, and an unknown one for each
        index that has a size."""

    def prove(self, repeat: Repeat) -> None:
        """Work out the meaning, run to the return, and check the contract."""


# This starts a call, with each count either known or in a range.
Start = Callable[[Mapping[str, int | range]], Body]


@contextmanager
def stage(name: str, body: Body, may_refute: bool = False) -> Iterator[None]:
    """Say where the proof stuck. An invariant may only be too weak, so it refutes nothing."""
    try:
        yield
    except NotARoutine:
        if not body.callees:
            raise
        reason = "it mixes calls with arithmetic of its own"
        raise Stuck(f"{name}, {reason}", body.run.atoms.address) from None
    except Stuck as stuck:
        kind, reason = type(stuck) if may_refute else Stuck, str(stuck)
        if not may_refute and reason.startswith("a branch"):
            reason = "cannot show that the count alone decides this branch, the same way each lap"
        reason = reason if " its loop, " in reason else f"{name}, {reason}"
        raise kind(reason, stuck.address or body.run.atoms.address) from None


def region_of(run: Execution, slot: Slot) -> Region:
    return next(region for region in run.memory.regions if region.name == slot.region)


def snapshot(run: Execution, registers: Collection[str]) -> Snapshot:
    """Return these registers, and all the memory that has been written."""
    cells: Snapshot = {name: run.state.whole(name) for name in registers}
    for region in run.memory.regions:
        cells |= {Slot(region.name, at, size): [x] for at, (size, x) in region.cells.items()}
    return cells


def put(run: Execution, location: Location, cell: Cell) -> None:
    """Change what the prover holds for a word, with no instruction having run."""
    if isinstance(location, Slot):
        if not 0 < location.size <= run.convention.word_bytes:
            raise Stuck(f"its invariant names more than a word at once in {location.region}")
        region = region_of(run, location)
        run.memory.forget(region, location.offset, location.size)
        region.cells[location.offset] = location.size, cell
    elif location in ("sp", "pc", "xzr") or run.state.vectors.low_lanes(location):
        raise Stuck(f"it cannot follow a word that changes in {location}")
    else:
        run.state.registers[location] = cell
