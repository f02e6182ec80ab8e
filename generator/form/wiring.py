"""Put bits together straight from where they lie.

The text inverts `Bits` one by one, which would take two calls for each and more to join them.
"""

from collections.abc import Sequence
from typing import NamedTuple

from emulate.model.programs.graph import Wire
from emulate.model.programs.types import Type

from .terms import Form


class InvertedWire(NamedTuple):
    source: int
    start: int
    length: int
    # Without it, this tuple would equal the plain wire.
    is_inverted: bool = True


Strand = Wire | InvertedWire


def _traced(form: Form, node: int, wire: Wire) -> Strand:
    """Its source is a node."""
    step, operands, _ = form.nodes[node]
    if step != "not":
        return wire._replace(source=node)
    step, sources, wires = form.nodes[operands[0]]
    if step == "wire" and type(picked := wires[0]) is Wire and picked.source is not None:
        return InvertedWire(sources[picked.source], picked.start, 1)
    return InvertedWire(operands[0], 0, 1)


def _continues(first: Strand, second: Strand) -> bool:
    are_inverted = isinstance(first, InvertedWire) and isinstance(second, InvertedWire)
    is_next = first.source == second.source and first.start + first.length == second.start
    return are_inverted and is_next


def _joined(strands: Sequence[Strand]) -> list[Strand]:
    found: list[Strand] = []
    for strand in strands:
        if found and _continues(found[-1], strand):
            found[-1] = found[-1]._replace(length=found[-1].length + strand.length)
        else:
            found.append(strand)
    return found


def wired(form: Form, given: Sequence[int], kind: Type, wires: Sequence[Wire]) -> int:
    if all(form.known(each) is not None for each in given):
        return form.folded("wire", given, kind, wires)
    traced = [x if x.source is None else _traced(form, given[x.source], x) for x in wires]
    sources = list(dict.fromkeys(x.source for x in traced if x.source is not None))
    strands = (
        x if x.source is None else x._replace(source=sources.index(x.source))
        for x in _joined(traced)
    )
    return form.shared("wire", sources, kind, tuple(strands))
