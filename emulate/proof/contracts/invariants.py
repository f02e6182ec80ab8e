"""What a tactic may claim of a loop, and what the loop's body must be able to check."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from ...model.signatures import Limbs
from ..machine.execution import Execution
from ..machine.memory import Region
from ..machine.secrets import Places
from ..machine.wrapped import Cell
from ..outcome import Stuck
from .dataflow import NotARoutine


class Slot(NamedTuple):
    region: str
    offset: int
    size: int


# A string is the name of a register.
Location = str | Slot


class Counter(NamedTuple):
    """How a word grows with the count n, and with each lap of the loop."""

    per_count: int
    per_lap: int


class Carried(NamedTuple):
    """These words hold a number that is congruent to a part of the result so far."""

    part: str
    words: tuple[Location, ...]
    most: int
    # Each of these places holds the same as the word with that index.
    copies: tuple[tuple[Location, int], ...] = ()
    # The form of the number, if it has one of its own. With no part, only its range is known.
    limbs: Limbs | None = None


@dataclass(frozen=True)
class Invariant:
    """A round applies the operation's step once. A lap goes once from the head to the head."""

    head: int
    # It holds once the head has been passed so often, by which time so many rounds are done.
    laps_before: int
    rounds_before: int
    rounds_per_lap: int
    # It holds for as long as at least so many rounds are left.
    fewest_left: int
    counters: Mapping[Location, Counter]
    carried: Sequence[Carried]
    # These registers never change, unless they are named above. Nothing is known of any other.
    registers: Collection[str]
    # Nothing is known of this memory. The rest never changes, unless it is named above.
    scratch: Collection[Slot]
    # Where kernels wipe: the only registers, and bytes that it cannot read, that may hold secrets.
    secrets: Places = field(default_factory=Places)


class Body(Protocol):
    """One call of a kernel that repeats, and a way to tell what its numbers are.

    Rounds are counted from the entry, or from the moment of `assume`.
    """

    run: Execution
    # The most instructions that one round may take.
    limit: int

    @property
    def callees(self) -> frozenset[str]:
        """The names of the kernels whose contracts it has assumed so far."""

    def require(self, carried: Sequence[Carried], rounds: int) -> None:
        """Raise Stuck unless each number is in range, and is the result of so many rounds."""

    def assume(self, carried: Sequence[Carried]) -> None:
        """Put new numbers in those places, as the result of an unknown number of rounds."""

    def require_results(self, rounds: int) -> None:
        """Check the contract, once the kernel has returned."""


# This starts a call with one count, or with an unknown count from a range.
Start = Callable[[int | range], Body]


@contextmanager
def stage(name: str, body: Body, may_refute: bool = False) -> Iterator[None]:
    """Say where the proof stuck. An invariant may only be too weak, so it refutes nothing."""
    try:
        yield
    except NotARoutine:
        reason = "it mixes calls with arithmetic of its own"
        raise Stuck(f"{name}, {reason}", body.run.atoms.address) from None
    except Stuck as stuck:
        kind, reason = type(stuck) if may_refute else Stuck, str(stuck)
        if not may_refute and reason.startswith("a branch"):
            reason = "cannot show that the count alone decides this branch, the same way each lap"
        raise kind(f"{name}, {reason}", stuck.address or body.run.atoms.address) from None


def region_of(run: Execution, slot: Slot) -> Region:
    return next(region for region in run.memory.regions if region.name == slot.region)


def snapshot(run: Execution, registers: Collection[str]) -> dict[Location, list[Cell]]:
    """Return these registers, and all the memory that has been written."""
    cells: dict[Location, list[Cell]] = {name: run.state.whole(name) for name in registers}
    for region in run.memory.regions:
        cells |= {Slot(region.name, at, size): [x] for at, (size, x) in region.cells.items()}
    return cells


def put(run: Execution, location: Location, cell: Cell) -> None:
    """Change what the prover holds for a word, with no instruction having run."""
    if isinstance(location, Slot):
        region = region_of(run, location)
        run.memory.forget(region, location.offset, location.size)
        region.cells[location.offset] = location.size, cell
    elif location in ("sp", "pc", "xzr") or run.state.vectors.low_lanes(location):
        raise Stuck(f"it cannot follow a word that changes in {location}")
    else:
        run.state.registers[location] = cell
