"""What each SSE instruction does. Without VEX, the lanes above an XMM register are kept."""

from collections.abc import Callable
from functools import partial

from ...proof.machine.bitwise import Operator
from ...proof.machine.pieces import cut
from ...proof.machine.state import State
from ...proof.machine.vectors import BITS, Vectors
from ...proof.machine.wrapped import Cell, plain
from ...proof.outcome import Stuck
from ..interface import Record
from ..lanes import combined, elements_of, inverted, lanes_of
from ..operands import Bytes, Operand
from ..words import ones
from .semantics import address_of, fetch, write

Lanes = list[Cell]


def _is_vector(operand: Operand) -> bool:
    return isinstance(operand, str) and operand.startswith("xmm")


def _lanes(s: State, operand: Operand, aligned: bool = True) -> Lanes:
    if not isinstance(operand, Bytes):
        return s.vectors.low_lanes(str(operand))
    if aligned:
        s.memory.require_aligned(address_of(s, operand), operand.size)
    return s.memory.load_words(address_of(s, operand), 2)


def _move(aligned: bool, s: State, target: Operand, origin: Operand) -> None:
    if isinstance(target, Bytes):
        if aligned:
            s.memory.require_aligned(address_of(s, target), target.size)
        s.memory.store_words(address_of(s, target), _lanes(s, origin))
    else:
        s.vectors.write_low_lanes(str(target), _lanes(s, origin, aligned))


def _move_element(bits: int, s: State, target: Operand, origin: Operand) -> None:
    value = _lanes(s, origin)[0] if _is_vector(origin) else fetch(s, origin)
    value = value if bits == BITS else cut(s.atoms, value, bits)[0]
    if _is_vector(target):
        s.vectors.write_low_lanes(str(target), [value, 0])
    else:
        write(s, target, value)


def _move_lane(s: State, target: Operand, origin: Operand, index: int) -> None:
    if _is_vector(origin):
        write(s, target, _lanes(s, origin)[index % 2])
    else:
        lanes = _lanes(s, target)
        lanes[index % 2] = fetch(s, origin)
        s.vectors.write_low_lanes(str(target), lanes)


def _updating(compute: Callable[..., Lanes], s: State, x: str, y: Operand, *more: int) -> None:
    """`compute` takes the lanes of both operands, or a constant in place of the second's."""
    second = y if isinstance(y, int) else _lanes(s, y)
    s.vectors.write_low_lanes(x, compute(s, _lanes(s, x), second, *more))


def _logic(operator: Operator, s: State, x: Lanes, y: Lanes) -> Lanes:
    return list(map(partial(combined, s, operator), x, y))


def _lanewise(method: Callable[..., Cell], s: State, x: Lanes, y: Lanes) -> Lanes:
    return list(map(partial(method, s.vectors), x, y))


def _multiply(s: State, x: Lanes, y: Lanes) -> Lanes:
    xs, ys = ([plain(s.atoms, low) for low in elements_of(s, each, 32)[::2]] for each in (x, y))
    return [s.vectors.cell(product) for product in map(s.atoms.multiply, xs, ys)]


def _sum_elements(sign: int, s: State, x: Lanes, y: Lanes) -> Lanes:
    xs, ys = ([plain(s.atoms, z) for z in elements_of(s, each, 32)] for each in (x, y))
    sums = (one + other * sign for one, other in zip(xs, ys, strict=True))
    return lanes_of([s.atoms.split_signed(each, 32)[0] for each in sums], 32)


def _interleave(half: int, bits: int, s: State, x: Lanes, y: Lanes) -> Lanes:
    xs, ys = (elements_of(s, [each[half]], bits) for each in (x, y))
    return lanes_of([element for pair in zip(xs, ys, strict=True) for element in pair], bits)


def _shuffle_words(half: int, s: State, x: Lanes, y: Lanes, order: int) -> Lanes:
    words, lanes = elements_of(s, [y[half]], 16), list(y)
    [lanes[half]] = lanes_of([words[order >> 2 * at & 3] for at in range(4)], 16)
    return lanes


def _pack_bytes(s: State, x: Lanes, y: Lanes) -> Lanes:
    pieces = elements_of(s, x + y, 8)
    if any(upper != 0 for upper in pieces[1::2]):
        raise Stuck("cannot show that none of the words that it packs saturates")
    return lanes_of(pieces[::2], 8)


def _shift(method: Callable[..., Cell], s: State, x: Lanes, by: int) -> Lanes:
    if not 0 < by < BITS:
        raise Stuck("it shifts by none, or by a whole lane")
    return [method(s.vectors, lane, by) for lane in x]


def _align(s: State, high: Lanes, low: Lanes, start: int) -> Lanes:
    if start not in range(0, 17, 4):
        raise Stuck("the prover knows shifts of a vector only by whole 32-bit elements")
    bits = 32 if start % 8 else BITS
    elements = elements_of(s, low + high, bits)
    return lanes_of(elements[8 * start // bits :][: 128 // bits], bits)


def _shuffle(s: State, x: Lanes, y: Lanes, order: int) -> Lanes:
    picks = [(each, order >> 2 * at & 3) for at, each in enumerate((x, x, y, y))]

    def lane(origin: Lanes, low: int, high: int) -> Cell:
        if low % 2 == 0 and high == low + 1:
            return origin[low // 2]
        elements = elements_of(s, origin, 32)
        return lanes_of([elements[low], elements[high]], 32)[0]

    return [lane(*picks[at], picks[at + 1][1]) for at in (0, 2)]


def _equal(s: State, x: Lanes, y: Lanes) -> Lanes:
    differences = elements_of(s, _logic("xor", s, x, y), 32)
    return lanes_of([(1 - s.nonzero(plain(s.atoms, z))) * ones(32) for z in differences], 32)


_RESULTS: dict[str, Callable[..., Lanes]] = {
    **dict.fromkeys(("pand", "andps"), partial(_logic, "and")),
    **dict.fromkeys(("por", "orps"), partial(_logic, "or")),
    **dict.fromkeys(("pxor", "xorps"), partial(_logic, "xor")),
    **dict.fromkeys(
        ("pandn", "andnps"), lambda s, x, y: _logic("and", s, [inverted(s, z) for z in x], y)
    ),
    "paddq": partial(_lanewise, Vectors.add),
    "psubq": partial(_lanewise, Vectors.subtract),
    "paddd": partial(_sum_elements, 1),
    "psubd": partial(_sum_elements, -1),
    "punpckldq": partial(_interleave, 0, 32),
    "punpckhdq": partial(_interleave, 1, 32),
    "punpcklbw": partial(_interleave, 0, 8),
    "punpckhbw": partial(_interleave, 1, 8),
    "pshuflw": partial(_shuffle_words, 0),
    "pshufhw": partial(_shuffle_words, 1),
    "packuswb": _pack_bytes,
    "pmuludq": _multiply,
    "pcmpeqd": _equal,
    "psllq": partial(_shift, Vectors.shift_left),
    "psrlq": partial(_shift, Vectors.shift_right),
    "pslldq": lambda s, x, by: _align(s, x, [0, 0], 16 - by),
    "psrldq": lambda s, x, by: _align(s, [0, 0], x, by),
    "palignr": _align,
    **dict.fromkeys(("punpcklqdq", "movlhps"), lambda s, x, y: [x[0], y[0]]),
    "punpckhqdq": lambda s, x, y: [x[1], y[1]],
    "movhlps": lambda s, x, y: [y[1], x[1]],
    "shufpd": lambda s, x, y, order: [x[order & 1], y[order >> 1 & 1]],
    "shufps": _shuffle,
    "pshufd": lambda s, x, y, order: _shuffle(s, y, y, order),
}
SSE_RECORDS: dict[str, Record] = {
    **{name: partial(_updating, compute) for name, compute in _RESULTS.items()},
    **dict.fromkeys(("movups", "movupd", "movdqu"), partial(_move, False)),
    **dict.fromkeys(("movaps", "movapd", "movdqa"), partial(_move, True)),
    "movq": partial(_move_element, BITS),
    "movd": partial(_move_element, 32),
    "movlps": partial(_move_lane, index=0),
    "movhps": partial(_move_lane, index=1),
    **dict.fromkeys(("pinsrq", "pextrq"), _move_lane),
}
