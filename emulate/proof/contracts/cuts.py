"""Prove a long formula piece by piece.

A cut is a value of the formula that the code holds in some registers, each at some moment. From
then on such a register has a new unknown. In the formula's order, each cut's old words are shown
to have its residue and its bound, and only later cuts assume that of its new words. The real run is
the case in which each new word equals the old one, so by induction every claim holds there.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..kernel.polynomial import Word, atoms_in, weighted
from ..machine.execution import Execution
from ..outcome import Stuck
from .claims import Claim, Input, discharge


class Origin(NamedTuple):
    """What a register holds once so many instructions have run."""

    instructions: int
    register: str


class Cut(NamedTuple):
    below: int
    # From the lowest word up.
    words: Sequence[Origin]


class Cutting:
    def __init__(self, run: Execution, numbers: list[Input], cuts: Mapping[int, Cut]) -> None:
        """The cuts are by the formula's nodes. Each joins the numbers once it is proved."""
        self._run = run
        self._numbers = numbers
        self._cuts = cuts
        self._old: dict[Origin, Word] = {}
        self._new: dict[Origin, Word] = {}

    def run_past_the_cuts(self) -> None:
        run = self._run
        due: dict[int, set[Origin]] = defaultdict(set)
        for origin in (each for cut in self._cuts.values() for each in cut.words):
            due[origin.instructions].add(origin)
        for done in range(1, max(due, default=0) + 1):
            if not run.advance():
                raise Stuck("it returns before one of its cuts")
            for origin in sorted(due[done]):
                self._old[origin] = old = run.state.data(origin.register)
                self._new[origin] = run.atoms.new("input", *run.atoms.interval(old))
                run.state[origin.register] = self._new[origin]

    def __call__(self, node: int, line: int, value: Any) -> Any:
        """What the formula goes on with, in place of a node's value."""
        if node not in self._cuts:
            return value
        layout = self._run.manifest.layout
        below, origins = self._cuts[node]
        [residue] = value
        old = weighted([self._old[each] for each in origins], layout.word_bits)
        name = f"the value of line {line}"
        claims = [
            Claim(f"{name} is right", "multiple", old - residue * layout.radix),
            Claim(f"{name} is below {layout.bound_text(below)}", "never negative", below - 1 - old),
            Claim(f"{name} is not negative", "never negative", old),
        ]
        discharge(self._run.atoms, self._numbers, claims, layout.p)
        new = [self._new[each] for each in origins]
        digits = [atom for word in new for atom in atoms_in(word)]
        self._numbers.append(Input(digits, layout.word_bits, 0, below - 1))
        return (weighted(new, layout.word_bits) * layout.radix_inverse,)
