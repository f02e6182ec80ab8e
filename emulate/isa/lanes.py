"""The elements of 128-bit vectors: what Advanced SIMD and SSE share."""

from collections.abc import Sequence

from ..proof.machine.bitwise import Operator
from ..proof.machine.pieces import Joined, cut, join
from ..proof.machine.state import State
from ..proof.machine.wrapped import Cell, plain


def elements_of(s: State, lanes: Sequence[Cell], bits: int) -> list[Cell]:
    if bits == 64:
        return list(lanes)
    pairs = elements_of(s, lanes, 2 * bits)
    return [half for pair in pairs for half in cut(s.atoms, pair, bits)]


def lanes_of(elements: Sequence[Cell], bits: int) -> list[Cell]:
    if bits == 64:
        return list(elements)
    pairs = zip(elements[::2], elements[1::2], strict=True)
    return lanes_of([join(low, high, bits) for low, high in pairs], 2 * bits)


def combined(s: State, operator: Operator, x: Cell, y: Cell) -> Cell:
    if operator == "and" and isinstance(x, Joined) and isinstance(y, int):
        high, low = divmod(y, 1 << x.bits)
        return join(combined(s, "and", x.low, low), combined(s, "and", x.high, high), x.bits)
    if operator == "and":
        return s.vectors.both(x, y)
    if x == y:
        return 0 if operator == "xor" else x
    return s.bitwise.apply(operator, plain(s.atoms, x), plain(s.atoms, y))


def inverted(s: State, lane: Cell) -> Cell:
    return s.atoms.word_max - plain(s.atoms, lane)
