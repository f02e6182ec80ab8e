"""Prove a long formula piece by piece.

A cut is a value of the formula, each word of which some instruction leaves in a register. A new
unknown then takes that word's place. In the order in which the code finishes them, each cut's old
words are shown to have its residue and its bound, and only later cuts assume that of its new words.
The real run is the case in which each new word equals the old one, so by induction all claims hold.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ...model.manifest import Cut, Origin
from ..kernel.polynomial import Word, atoms_in, weighted
from ..machine.execution import Execution
from ..outcome import Stuck
from .claims import Claim, Input, discharge


def _end(cut: Cut) -> int:
    return max(origin.instruction for origin in cut.words)


class Cutting:
    def __init__(self, run: Execution, cuts: Sequence[Cut]) -> None:
        self._run = run
        self._layout = run.manifest.layout
        self._cuts = sorted(cuts, key=_end)
        function = run.kernel.contract.operation.function  # type: ignore[attr-defined]
        last_nodes = {function.lines[node]: node for node in function.order}
        self._by_node = {last_nodes.get(cut.line): cut for cut in cuts}
        self._old: dict[Origin, Word] = {}
        self._new: dict[Origin, Word] = {}
        # By cut, its residue in terms of the inputs and of other cuts' new words.
        self._wanted: dict[Cut, Word] = {}

    def _top_limits(self) -> dict[Origin, int]:
        """The code may rely on a cut's bound only once all of its old words are known."""
        bits = self._layout.word_bits
        ending = (cut for cut in self._cuts if cut.words[-1].instruction == _end(cut))
        return {cut.words[-1]: cut.below - 1 >> bits * (len(cut.words) - 1) for cut in ending}

    def run_past_the_cuts(self) -> None:
        run, limits = self._run, self._top_limits()
        due: dict[int, set[Origin]] = defaultdict(set)
        for origin in (each for cut in self._cuts for each in cut.words):
            due[origin.instruction].add(origin)
        for instruction in range(max(due) + 1):
            if not run.advance():
                raise Stuck("it returns before one of its cuts")
            for origin in sorted(due[instruction]):
                self._old[origin] = run.state.data(origin.register)
                most = min(run.atoms.word_max, limits.get(origin, run.atoms.word_max))
                self._new[origin] = run.atoms.new("input", 0, most)
                run.state[origin.register] = self._new[origin]

    def __call__(self, node: int, value: Any) -> Any:
        """What the formula goes on with, in place of a node's value."""
        if not (cut := self._by_node.get(node)):
            return value
        [self._wanted[cut]] = value
        new = weighted([self._new[each] for each in cut.words], self._layout.word_bits)
        return (new * self._layout.radix_inverse,)

    def prove(self, numbers: list[Input]) -> None:
        """Each cut joins the numbers once it is proved."""
        layout = self._layout
        for cut in self._cuts:
            if cut not in self._wanted:
                raise Stuck(f"its formula has no value in Fp to cut at line {cut.line}")
            old = weighted([self._old[each] for each in cut.words], layout.word_bits)
            name = f"the value of line {cut.line}"
            error = old - self._wanted[cut] * layout.radix
            bound = layout.bound_text(cut.below)
            claims = [
                Claim(f"{name} is right", "multiple", error),
                Claim(f"{name} is below {bound}", "never negative", cut.below - 1 - old),
            ]
            discharge(self._run.atoms, numbers, claims, layout.p)
            digits = [atom for each in cut.words for atom in atoms_in(self._new[each])]
            numbers.append(Input(digits, layout.word_bits, 0, cut.below - 1))
