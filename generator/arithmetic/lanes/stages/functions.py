"""A whole function of a program as one graph, if the lanes can take all of it."""

from typing import NamedTuple

from emulate.model.programs.graph import Loop
from emulate.model.programs.types import BIT, COUNT, Stream

from ....algebra.routine import Ref
from ....form.straight import Straight
from ....form.terms import Form
from .flat import Flat


class Repetition(NamedTuple):
    """A loop. `carried` are unknowns, which stand for its results too once it has ended."""

    rounds: Ref
    first: list[int]
    carried: list[int]
    following: list[int]


class Whole(NamedTuple):
    # Its inputs are the values of the parameters, and then those that the loop carries.
    formula: Straight
    # The values of each C parameter, so the results come first. A Bit or a Count has none.
    buffers: list[list[int]]
    results: int
    loop: Repetition | None


def _takes_all(flat: Flat, loops: dict[int, Repetition], may_loop: bool) -> bool:
    source = flat.source
    for node in source.order:
        step = source.nodes[node].step
        if step == "loop":
            if loops or not may_loop or not (found := _repetition(flat, node)):
                return False
            loops[node] = found
        elif source.width(node):
            if step != "result" and not flat.take(node):
                return False
        elif step != "input" and not (step == "constant" and source.types[node] == COUNT):
            return False
    return flat.has_whole(source.results)


def _repetition(outer: Flat, node: int) -> Repetition | None:
    source = outer.source
    _, (count, *operands), loop = source.nodes[node]
    assert isinstance(loop, Loop) and isinstance(loop.body, Form)
    body = Flat(loop.body, outer.kind, outer.form)
    lap, *parameters = loop.body.parameters
    if not outer.has_whole(operands):
        return None
    if loop.is_sweep or any(lap in loop.body.nodes[each].operands for each in loop.body.order):
        return None
    first = list[list[int]]()
    carried = list[list[int]]()
    for parameter, operand, role in zip(parameters, operands, loop.roles, strict=True):
        if role == "carried" and source.width(operand):
            first.append(outer.values[operand])
            carried.append(body.unknowns(parameter))
            body.values[parameter] = carried[-1]
        elif source.width(operand):
            body.values[parameter] = outer.values[operand]
        elif role == "fixed" and source.types[operand] == BIT:
            body.bits[parameter] = outer.bit(operand)
        else:
            return None
    if not _takes_all(body, {}, may_loop=False):
        return None
    for index, (step, given, position) in enumerate(source.nodes):
        if step == "result" and given == (node,):
            outer.values[index] = carried[position]
    following = [body.values[each] for each in loop.body.results]
    if (laps := source.known(count)) is None:
        rounds = Ref("parameter", len(source.results) + source.parameters.index(count))
    else:
        rounds = Ref("number", laps)
    return Repetition(
        rounds, *([x for own in each for x in own] for each in (first, carried, following))
    )


def whole(source: Form) -> Whole | None:
    """It may have one loop. Its only bits are parameters, which choose between elements."""
    if not all(map(source.width, source.results)) or not (flat := Flat.of(source)):
        return None
    kinds = [source.types[each] for each in source.parameters if not source.width(each)]
    if not {*kinds} <= {BIT, COUNT} or any(isinstance(x, Stream) for x in source.types):
        return None
    bits = [flat.bit(each) for each in source.parameters if source.types[each] == BIT]
    loops: dict[int, Repetition] = {}
    if not _takes_all(flat, loops, may_loop=True):
        return None
    loop = next(iter(loops.values()), None)
    buffers = [flat.values[each] for each in (*source.results, *source.parameters)]
    form = flat.form
    form.results = [each for own in buffers[: len(source.results)] for each in own]
    form.results += [*loop.first, *loop.following] if loop else []
    inputs = {f"x{each}": each for each in form.parameters if each not in bits}
    outputs = {f"y{at}": each for at, each in enumerate(form.results)}
    formula = Straight(form, flat.kind.width == 2, inputs, outputs, {f"b{x}": x for x in bits})
    return Whole(formula, buffers, len(source.results), loop)
