"""Read a table at a secret index, which each of the packed elements has of its own."""

from ....ir.program import Place
from .unsigned import UnsignedArithmetic


def lookup(arithmetic: UnsignedArithmetic) -> None:
    """Every entry is read. In each lane, each one up to the wanted one replaces what is held."""
    unit, operation = arithmetic.unit, arithmetic.contract.operation
    shape = dict(operation.shape)
    results, table, _ = (each.parts for each in operation.arguments)
    program = unit.program
    unit.stage = "the entries that k picks"
    indices = program.new_word(256**unit.elements - 1)
    program.inputs[indices] = Place(program.parameters["k"], 0, unit.elements, False)

    def in_own_byte(number: int) -> list[int]:
        return [number << 8 * lane for lane in range(unit.elements)] * unit.group

    mask = unit.by_lane(in_own_byte((1 << shape["index"]) - 1))
    wanted = unit.op("and", [(0, mask.most)] * unit.group, unit.broadcast(indices), mask)
    for column, name in enumerate(results):
        first, *others = (arithmetic.parts[each] for each in table[column :: shape["width"]])
        held = arithmetic.load(first).vectors
        for entry, part in enumerate(others, 1):
            reaches = unit.mask_op("at least", wanted, unit.by_lane(in_own_byte(entry)))
            pairs = zip(arithmetic.load(part).vectors, held, strict=True)
            held = [unit.select(reaches, *pair) for pair in pairs]
        arithmetic.store_vectors(arithmetic.parts[name], held)
