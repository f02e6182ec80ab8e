"""The call of a block: its contract is a formula, on values at offsets from a few pointers."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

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


class Buffer(NamedTuple):
    pointer: Ref
    argument: Argument
    # Of the value in each place.
    names: dict[Ref, str]


def _buffer(layout: Layout, name: str, places: Sequence[Ref]) -> Buffer:
    first = min(places)
    names = {place: f"{name}{index}" for index, place in enumerate(dict.fromkeys(places))}
    argument = replace(
        array(False, name, names.values()),
        offsets=tuple(place.offset - first.offset for place in names),
        bounds=(layout.element_below,) * len(names),
    )
    return Buffer(first, argument, names)


def buffers_for(
    layout: Layout, written: Sequence[Ref], read: Sequence[Ref]
) -> tuple[list[Buffer], bool]:
    """The results lie in one area, and the operands in a few. Either no result has the place of an
    operand, or they all do. It says which, and in that case the first two buffers are one."""
    state = [place for place in written if place in read]
    others = [place for place in read if place not in state]
    areas = (
        [x for x in others if area_of(x) == area] for area in dict.fromkeys(map(area_of, others))
    )
    sides = [written, *filter(None, [state]), *areas]
    return [_buffer(layout, *each) for each in zip(_NAMES, sides, strict=False)], bool(state)


def tied(contract: Contract) -> Contract:
    """Its first two buffers are one parameter."""
    first = contract.operation.arguments[:2]
    return replace(contract, parameters=(first, *contract.parameters[2:]))


def call_block(
    routine: Routine,
    form: Form,
    call: KernelCall,
    results: Mapping[int, Ref],
    operands: Mapping[int, Ref],
    clobbers: tuple[str, ...],
) -> None:
    """Each maps a node to its place."""
    layout = routine.field.layout
    conditions = {node: place for node, place in operands.items() if form.types[node] == BIT}
    elements = {node: place for node, place in operands.items() if node not in conditions}
    buffers, is_in_place = buffers_for(layout, list(results.values()), list(elements.values()))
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
    state = len(results) * is_in_place
    name = f"block_{hashlib.sha256(f'{text} {arguments} {state}'.encode()).hexdigest()[:8]}"
    routine.helpers[name] = tied(contract) if is_in_place else contract
    routine.call(name, *pointers, *conditions.values())
