"""The elements of a program's loop as a formula that repeats, so that it can stay in lanes."""

from functools import cached_property
from typing import NamedTuple

from emulate.model.formulas import Formula, parse_formula
from emulate.model.programs.graph import Loop, Node
from emulate.model.programs.types import Bits

from ....form.excerpts import Excerpt
from ....form.terms import Form
from .flat import Flat
from .levels import PRODUCT_STEPS

# The step of `Split.rest` that stands for the formula. Its operands are the formula's bits.
STAGES = "stages"
# With fewer, the way into the lanes and out again costs more than the lanes can save.
_FEWEST_LAPS = 4


class Split(NamedTuple):
    formula: Formula
    # The positions, among the loop's operands after its count, of the formula's inputs and outputs.
    inputs: list[int]
    outputs: list[int]
    # The body without its elements.
    rest: Form


class _Rest(Form):
    @cached_property
    def order(self) -> list[int]:
        """It keeps its last node, though no result needs that."""
        return self.needed_for([*self.results, len(self.nodes) - 1])


def _rest(body: Form, bits: list[int]) -> Form:
    rest = _Rest(body.name, body.modulus, body.most_additions)
    rest.nodes = list(body.nodes)
    rest.types = list(body.types)
    rest.lines = list(body.lines)
    rest.parameters = body.parameters
    rest.results = [each for each in body.results if not body.width(each)]
    # The lap is an operand too, since a step with none would count as a constant.
    rest.add(Node(STAGES, (*bits, body.parameters[0])), Bits(1), body.lines[-1])
    return rest


def _flattened(body: Form) -> Flat | None:
    """None unless its elements are of one field, take only steps of the lanes, and give no bits."""
    elements = [each for each in body.order if body.width(each)]
    others = [body.nodes[each] for each in body.order if not body.width(each)]
    if any(x.step in ("loop", "call") or any(map(body.width, x.operands)) for x in others):
        return None
    if not body.has(*PRODUCT_STEPS) or not (flat := Flat.of(body)):
        return None
    return flat if all(map(flat.take, elements)) and flat.has_whole(body.results) else None


def split(loop: Loop, laps: int | None) -> Split | None:
    """None unless the lanes can take all of its elements."""
    body = loop.body
    assert isinstance(body, Form)
    is_short = laps is not None and laps < _FEWEST_LAPS
    if loop.is_sweep or is_short or not (flat := _flattened(body)):
        return None
    parameters = body.parameters[1:]
    carried = [at for at, role in enumerate(loop.roles) if role == "carried"]
    results = {at: x for at, x in zip(carried, body.results, strict=True) if body.width(x)}
    inputs = [at for at, node in enumerate(parameters) if body.width(node)]
    names = {x: f"x{x}" for at in inputs for x in flat.values[parameters[at]]}
    news = {
        old: new
        for at, result in results.items()
        for old, new in zip(flat.values[parameters[at]], flat.values[result], strict=True)
    }
    bits = {node: f"bit{index}" for index, node in enumerate(flat.bits.values())}
    outputs = {f"y{old}": new for old, new in news.items()}
    text = Excerpt(flat.form, flat.kind == body.fp2, names, bits, outputs).finished()
    # The new values take their names only once every old one has been read.
    lines = [line for line in text.split("\n") if not line.startswith("out ")]
    lines += (f"{names[old]} = y{old}" for old in news)
    lines.append(f"out {', '.join(names[old] for old in news)}")
    formula = parse_formula("loop", "\n".join(lines))
    used = [node for node, own in flat.bits.items() if bits[own] in formula.bits]
    return Split(formula, inputs, list(results), _rest(body, used))
