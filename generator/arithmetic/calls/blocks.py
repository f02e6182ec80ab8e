"""The call of a block: its contract is a formula, on values at offsets from a few pointers."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from emulate.model.contract import Contract
from emulate.model.formulas import parse_formula
from emulate.model.formulas.meaning import array, operation_of
from emulate.model.layout import Layout
from emulate.model.programs.types import BIT
from emulate.model.signatures import Argument

from ...algebra.routine import Ref, Routine
from ...form.excerpts import Excerpt
from ...form.merging import KernelCall
from ...form.terms import Form

_NAMES = "rabc"
MOST_AREAS = len(_NAMES) - 1


def area_of(place: Ref) -> Ref:
    return place._replace(offset=0)


def _buffer(
    layout: Layout, name: str, places: Sequence[Ref]
) -> tuple[Ref, Argument, dict[Ref, str]]:
    """The pointer, the argument, and the name of the value in each place."""
    first = min(places)
    names = {place: f"{name}{index}" for index, place in enumerate(dict.fromkeys(places))}
    argument = replace(
        array(False, name, names.values()),
        offsets=tuple(place.offset - first.offset for place in names),
        bounds=(layout.element_below,) * len(names),
    )
    return first, argument, names


def call_block(
    routine: Routine,
    form: Form,
    call: KernelCall,
    results: Mapping[int, Ref],
    operands: Mapping[int, Ref],
    clobbers: tuple[str, ...],
) -> None:
    """Each maps a node to its place. The results lie in one area, and the operands in a few.

    Either no result has the place of an operand, or they all do.
    """
    layout = routine.field.layout
    conditions = {node: place for node, place in operands.items() if form.types[node] == BIT}
    elements = {node: place for node, place in operands.items() if node not in conditions}
    written = list(results.values())
    state = [place for place in written if place in elements.values()]
    others = [place for place in elements.values() if place not in state]
    areas = (
        [x for x in others if area_of(x) == area] for area in dict.fromkeys(map(area_of, others))
    )
    sides = [written, *filter(None, [state]), *areas]
    buffers = [_buffer(layout, name, side) for name, side in zip(_NAMES, sides, strict=False)]
    pointers, arguments, (result_names, *input_names) = zip(*buffers, strict=True)
    names = {place: name for each in input_names for place, name in each.items()}
    excerpt = Excerpt(
        form,
        False,
        {node: names[place] for node, place in elements.items()},
        {node: f"if_{index}" for index, node in enumerate(conditions)},
        {result_names[place]: node for node, place in results.items()},
    )
    for product in call.detail:
        excerpt.add([product])
    text = excerpt.finished()
    operation = operation_of(parse_formula("block", text), layout, arguments)
    contract = replace(Contract.standard(layout, operation), in_place=False, clobbers=clobbers)
    if state:
        contract = replace(contract, parameters=(arguments[:2], *contract.parameters[2:]))
    name = f"block_{hashlib.sha256(f'{text} {arguments} {len(state)}'.encode()).hexdigest()[:8]}"
    routine.helpers[name] = contract
    routine.call(name, *pointers, *conditions.values())
