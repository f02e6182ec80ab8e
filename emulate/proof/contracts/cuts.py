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
from ...model.signatures import radix_of
from ..kernel.polynomial import Word, atoms_in, weighted
from ..machine.execution import Execution
from ..outcome import Stuck
from .claims import Claim, Input, discharge


def _end(cut: Cut) -> int:
    return max(origin.instruction for origin in cut.words)


# A word of a cut: where it is made, and its lane if that is a vector.
_Source = tuple[Origin, int | None]


def _sources(cut: Cut) -> list[_Source]:
    return [(origin, cut.lane) for origin in cut.words]


class Cutting:
    def __init__(self, run: Execution, cuts: Sequence[Cut]) -> None:
        self._run = run
        self._layout = run.manifest.layout
        # Where elements are packed, a cut stands for one in each lane.
        lanes = range(self._layout.lanes)
        packed = (cut._replace(lane=lane) for cut in cuts for lane in lanes)
        self._cuts = sorted(packed if lanes[1:] else cuts, key=_end)
        # Every cut has the form of the result.
        self._form = run.kernel.contract.outputs[0]
        self._bits = self._layout.digit_bits(self._form)
        function = run.kernel.contract.operation.function  # type: ignore[attr-defined]
        self._function = function
        last_nodes = {function.lines[node]: node for node in function.order}
        self._by_node = {
            (last_nodes.get(cut.line), cut.lane if lanes[1:] else 0): cut for cut in self._cuts
        }
        self._old: dict[_Source, Word] = {}
        self._new: dict[_Source, Word] = {}
        # By cut, its residue in terms of the inputs and of other cuts' new words.
        self._wanted: dict[Cut, Word] = {}

    def _top_limits(self) -> dict[Origin, int]:
        """The code may rely on a cut's bound only once all of its old words are known."""
        in_words = (cut for cut in self._cuts if cut.lane is None)
        ending = (cut for cut in in_words if cut.words[-1].instruction == _end(cut))
        return {x.words[-1]: x.below - 1 >> self._bits * (len(x.words) - 1) for x in ending}

    def _replace_word(self, origin: Origin, most: int) -> None:
        run = self._run
        if run.state.vectors.low_lanes(origin.register):
            raise Stuck(f"a cut in {origin.register} must name its lane")
        self._old[origin, None] = run.state.data(origin.register)
        self._new[origin, None] = run.atoms.new("input", 0, min(run.atoms.word_max, most))
        run.state[origin.register] = self._new[origin, None]

    def _replace_lane(self, origin: Origin, lane: int) -> None:
        """The new word keeps the interval of the old one."""
        atoms, vectors = self._run.atoms, self._run.state.vectors
        cells = list(vectors.registers.get(origin.register, ()))
        if lane >= len(cells):
            raise Stuck(f"it has no lane {lane} of {origin.register} to cut")
        old = self._old[origin, lane] = vectors.value(cells[lane])
        atoms.require_data(old)
        most = min(atoms.word_max, atoms.interval(old)[1])
        cells[lane] = self._new[origin, lane] = atoms.new("input", 0, most)
        vectors.write(origin.register, cells)

    def run_past_the_cuts(self) -> None:
        run, limits = self._run, self._top_limits()
        due: dict[int, dict[_Source, None]] = defaultdict(dict)
        for origin, lane in (each for cut in self._cuts for each in _sources(cut)):
            due[origin.instruction][origin, lane] = None
        for instruction in range(max(due) + 1):
            if not run.advance():
                raise Stuck("it returns before one of its cuts")
            for origin, lane in due[instruction]:
                if lane is None:
                    self._replace_word(origin, limits.get(origin, run.atoms.word_max))
                else:
                    self._replace_lane(origin, lane)

    def watch(self, element: int, function: Any, node: int, operands: Any, value: Any) -> Any:
        """What the formula goes on with for one of the packed elements, in place of a value."""
        if function is not self._function or not (cut := self._by_node.get((node, element))):
            return value
        [self._wanted[cut]] = value
        new = weighted([self._new[each] for each in _sources(cut)], self._bits)
        return (new * radix_of(self._layout, self._form, -1),)

    def prove(self, numbers: list[Input]) -> None:
        """Each cut joins the numbers once it is proved."""
        layout = self._layout
        for cut in self._cuts:
            if cut not in self._wanted:
                raise Stuck(f"its formula has no value in Fp to cut at line {cut.line}")
            old = weighted([self._old[each] for each in _sources(cut)], self._bits)
            name = f"the value of line {cut.line}"
            error = old - self._wanted[cut] * radix_of(layout, self._form)
            bound = layout.bound_text(cut.below)
            claims = [
                Claim(f"{name} is right", "multiple", error),
                Claim(f"{name} is below {bound}", "never negative", cut.below - 1 - old),
            ]
            discharge(self._run.atoms, numbers, claims, layout.p)
            digits = [atom for each in _sources(cut) for atom in atoms_in(self._new[each])]
            numbers.append(Input(digits, self._bits, 0, cut.below - 1))
