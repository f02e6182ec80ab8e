"""Cut a long formula where its manifest says.

Such a cut is a value of the formula, each word of which some instruction leaves in a register. In
the order in which the code finishes them, each is shown to have its residue and its bound, and so
becomes a number in the ledger. The formula then goes on from that number's words.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ...model.manifest import Cut, Origin
from ...model.signatures import radix_of
from ..kernel.polynomial import Word, variable, weighted
from ..machine.execution import Execution
from ..outcome import Stuck
from .claims import Claim, Input
from .ledger import Ledger
from .pieces import Span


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
        self._words: dict[_Source, Word] = {}
        # By cut, its residue in terms of the inputs and of other cuts' words.
        self._wanted: dict[Cut, Word] = {}

    def _name_word(self, origin: Origin) -> None:
        state = self._run.state
        if state.vectors.low_lanes(origin.register):
            raise Stuck(f"a cut in {origin.register} must name its lane")
        self._words[origin, None] = self._run.atoms.stand_in(state.data(origin.register))
        state[origin.register] = self._words[origin, None]

    def _name_lane(self, origin: Origin, lane: int) -> None:
        atoms, vectors = self._run.atoms, self._run.state.vectors
        cells = list(vectors.registers.get(origin.register, ()))
        if lane >= len(cells):
            raise Stuck(f"it has no lane {lane} of {origin.register} to cut")
        cells[lane] = self._words[origin, lane] = atoms.stand_in(vectors.value(cells[lane]))
        vectors.write(origin.register, cells)

    def run_past_the_cuts(self) -> None:
        """Each word of a cut becomes an atom of its own."""
        due: dict[int, dict[_Source, None]] = defaultdict(dict)
        for origin, lane in (each for cut in self._cuts for each in _sources(cut)):
            due[origin.instruction][origin, lane] = None
        for instruction in range(max(due) + 1):
            if not self._run.advance():
                raise Stuck("it returns before one of its cuts")
            for origin, lane in due[instruction]:
                if lane is None:
                    self._name_word(origin)
                else:
                    self._name_lane(origin, lane)

    def watch(self, element: int, function: Any, node: int, operands: Any, value: Any) -> Any:
        """What the formula goes on with for one of the packed elements, in place of a value."""
        if function is not self._function or not (cut := self._by_node.get((node, element))):
            return value
        [self._wanted[cut]] = value
        new = weighted([self._words[each] for each in _sources(cut)], self._bits)
        return (new * radix_of(self._layout, self._form, -1),)

    def _span(self, words: Sequence[Word], bits: int, below: int) -> Span:
        mosts = (self._run.atoms.interval(each)[1] for each in words)
        return Span(tuple(words), bits, below, tuple(mosts))

    def prove(self, inputs: Sequence[Input], claims: Sequence[Claim]) -> None:
        """The claims come after every cut."""
        ledger = Ledger(self._run.atoms, self._layout.p)
        for digits, bits, least, most in inputs:
            if not least:
                ledger.given(self._span(list(map(variable, digits)), bits, most + 1))
        for cut in self._cuts:
            if cut not in self._wanted:
                raise Stuck(f"its formula has no value in Fp to cut at line {cut.line}")
            span = self._span([self._words[each] for each in _sources(cut)], self._bits, cut.below)
            name = f"the value of line {cut.line}"
            wanted = self._wanted[cut] * radix_of(self._layout, self._form)
            error = weighted(span.words, span.bits) - wanted
            ledger.discharge([Claim(f"{name} is right", "multiple", error), *span.claims(name)])
            ledger.given(span)
        ledger.discharge(claims)
