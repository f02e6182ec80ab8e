"""What each Advanced SIMD instruction does. Only moves and USHLL take elements of under 32 bits.

A sum or product is formed as an integer that is right modulo the size of the element. A 64-bit
element keeps it so, and is split only when something must know its value.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...proof.kernel.polynomial import Word
from ...proof.machine.bitwise import Operator
from ...proof.machine.pieces import cut
from ...proof.machine.state import State
from ...proof.machine.vectors import BITS, public
from ...proof.machine.wrapped import Cell, Wrapped, centred, plain, source
from ...proof.outcome import Stuck
from .. import words
from ..arm_family.semantics import holds, with_writeback
from ..interface import Record
from ..lanes import combined, elements_of, inverted, lanes_of
from ..operands import Shift, Vector
from .semantics import located
from .signed import Signed


def _in_lanes(vector: Vector) -> Vector:
    return Vector(vector.register, BITS, vector.bits * vector.count // BITS)


def _read(s: State, x: Vector, upper: bool = False) -> list[Cell]:
    """With `upper`, it gives only the upper half of a whole vector."""
    lanes, per_lane = s.vectors.cells(x.register), BITS // x.bits
    if x.index is not None:
        return [elements_of(s, [lanes[x.index // per_lane]], x.bits)[x.index % per_lane]]
    return elements_of(s, lanes[upper : -(-x.count // per_lane)], x.bits)[: x.count]


def _write(s: State, target: Vector, elements: Sequence[Cell]) -> None:
    """One element at an index leaves the others of 128 bits alone. All else is cleared."""
    per_lane = BITS // target.bits
    if target.index is None:
        lanes = lanes_of([*elements, *[0] * (-len(elements) % per_lane)], target.bits)
    else:
        lanes, at = s.vectors.cells(target.register)[:2], target.index // per_lane
        pieces = elements_of(s, [lanes[at]], target.bits)
        pieces[target.index % per_lane] = elements[0]
        lanes[at] = lanes_of(pieces, target.bits)[0]
    s.vectors.write(target.register, [*lanes, *[0] * (s.vectors.count - len(lanes))])


def _wrapped(s: State, value: Word, bits: int) -> Cell:
    return s.vectors.cell(value) if bits == BITS else s.atoms.wrapped(value, bits)


def _write_wrapped(s: State, target: Vector, values: Sequence[Word]) -> None:
    _write(s, target, [_wrapped(s, value, target.bits) for value in values])


def _unwrapped(s: State, cell: Cell, bits: int) -> Word:
    return source(cell) if bits == BITS else s.atoms.unwrapped(source(cell), bits)


def _congruent(s: State, x: Vector) -> list[Word]:
    return [_unwrapped(s, cell, x.bits) for cell in _read(s, x)]


def _as_signed(s: State, cell: Cell, bits: int) -> Word:
    least, most = s.atoms.interval(value := centred(s.atoms, _unwrapped(s, cell, bits), bits))
    if -1 << bits - 1 <= least and most < 1 << bits - 1:
        return value
    return words.signed_value(s, plain(s.atoms, cell), bits)


def _values(s: State, x: Vector, signed: bool = False, upper: bool = False) -> list[Word]:
    cells = _read(s, x, upper)
    return [_as_signed(s, cell, x.bits) if signed else plain(s.atoms, cell) for cell in cells]


def _sum(sign: int, s: State, target: Vector, x: Vector, y: Vector) -> None:
    pairs = zip(_congruent(s, x), _congruent(s, y), strict=True)
    _write_wrapped(s, target, [one + other * sign for one, other in pairs])


def _long_sum(
    signed: bool, sign: int, upper: bool, s: State, target: Vector, x: Vector, y: Vector
) -> None:
    xs = _congruent(s, x) if x.bits == target.bits else _values(s, x, signed, upper)
    pairs = zip(xs, _values(s, y, signed, upper), strict=True)
    _write_wrapped(s, target, [one + other * sign for one, other in pairs])


def _finish(s: State, target: Vector, values: list[Word], sign: int) -> None:
    """With a sign, the values are added to the destination or taken from it."""
    if sign:
        values = [old + new * sign for old, new in zip(_congruent(s, target), values, strict=True)]
    _write_wrapped(s, target, values)


def _multiply(
    signed: bool, sign: int, upper: bool, s: State, target: Vector, x: Vector, y: Vector
) -> None:
    xs, ys = (_values(s, each, signed, upper) for each in (x, y))
    _finish(s, target, list(map(s.atoms.multiply, xs, ys * len(xs))), sign)


def _select(s: State, target: Vector, x: Vector, y: Vector, condition: str) -> None:
    [if_set], [if_clear] = _values(s, x), _values(s, y)
    _write(s, target, [s.bitwise.select(holds(s, condition), if_clear, if_set)])


def _add_long_pairs(sign: int, s: State, target: Vector, x: Vector) -> None:
    values = _values(s, x)
    _finish(s, target, [values[at] + values[at + 1] for at in range(0, len(values), 2)], sign)


def _add_pairs(s: State, target: Vector, *sources: Vector) -> None:
    values = [value for each in sources for value in _congruent(s, each)]
    _finish(s, target, [values[at] + values[at + 1] for at in range(0, len(values), 2)], 0)


def _shift_left(s: State, target: Vector, x: Vector, by: int) -> None:
    _write_wrapped(s, target, [value * (1 << by) for value in _congruent(s, x)])


def _shift_long(signed: bool, upper: bool, s: State, target: Vector, x: Vector, by: int) -> None:
    _write_wrapped(s, target, [value * (1 << by) for value in _values(s, x, signed, upper)])


def _shift_right(signed: bool, sign: int, s: State, target: Vector, x: Vector, by: int) -> None:
    _finish(s, target, [s.atoms.split_signed(each, by)[1] for each in _values(s, x, signed)], sign)


def _shift_and_insert(leftward: bool, s: State, target: Vector, x: Vector, by: int) -> None:
    bits, width = target.bits, target.bits - by
    start, end = (0, by) if leftward else (by, 0)
    results = [
        words.inserted(s, old, words.field(s, new, start, width), end, width, bits)
        for old, new in zip(_values(s, target), _values(s, x), strict=True)
    ]
    _write(s, target, results)


def _narrow(upper: bool, s: State, target: Vector, x: Vector, by: int = 0) -> None:
    shifted = [cut(s.atoms, cell, by)[1] if by else cell for cell in _read(s, x)]
    halves = [
        s.atoms.wrapped(source(cell), 32)
        if type(cell) in (Wrapped, Signed)
        else cut(s.atoms, cell, 32)[0]
        for cell in shifted
    ]
    lane = lanes_of(halves, 32)
    _write(s, _in_lanes(target), s.vectors.cells(target.register)[:upper] + lane)


def _logic(operator: Operator, inverts: bool, s: State, *operands: Vector) -> None:
    target, x, y = map(_in_lanes, operands)
    ys = [inverted(s, lane) if inverts else lane for lane in _read(s, y)]
    _write(s, target, list(map(partial(combined, s, operator), _read(s, x), ys)))


def _equal(s: State, target: Vector, x: Vector, y: Vector | int) -> None:
    ys = [y] * x.count if isinstance(y, int) else _read(s, y)
    differences = map(partial(combined, s, "xor"), _read(s, x), ys)
    full = words.ones(target.bits)
    _write(s, target, [(1 - s.nonzero(plain(s.atoms, each))) * full for each in differences])


def _invert(s: State, target: Vector, x: Vector) -> None:
    _write(s, _in_lanes(target), [inverted(s, lane) for lane in _read(s, _in_lanes(x))])


def _blend(order: tuple[int, int, int], s: State, *operands: Vector) -> None:
    """`order` says which operand is the mask, and which gives the bits where it is 0 and 1."""

    def lane(mask: Cell, if_clear: Cell, if_set: Cell) -> Cell:
        kept = combined(s, "and", if_clear, inverted(s, mask))
        return combined(s, "or", kept, combined(s, "and", if_set, mask))

    sources = (_read(s, _in_lanes(operands[at])) for at in order)
    _write(s, _in_lanes(operands[0]), list(map(lane, *sources)))


def _permute(pick: Callable[..., list[Cell]], part: int, s: State, *operands: Vector) -> None:
    target, x, y = operands
    _write(s, target, pick(_read(s, x), _read(s, y), part))


def _interleaved(xs: list[Cell], ys: list[Cell]) -> list[Cell]:
    return [cell for pair in zip(xs, ys, strict=True) for cell in pair]


def _reverse_in_lanes(s: State, target: Vector, x: Vector) -> None:
    elements, last = _read(s, x), BITS // x.bits - 1
    _write(s, target, [elements[index ^ last] for index in range(len(elements))])


def _look_up(s: State, target: Vector, table: Vector, indices: Vector) -> None:
    entries = _read(s, table)
    _write(s, target, [entries[x] if x < len(entries) else 0 for x in public(_read(s, indices))])


def _extract(s: State, target: Vector, low: Vector, high: Vector, start: int) -> None:
    if start % 4 or start >= target.count:
        raise Stuck("the prover knows shifts of a vector only by whole 32-bit elements")
    bits = 32 if start % 8 else BITS
    target, low, high = (
        replace(each, bits=bits, count=8 * each.count // bits) for each in (target, low, high)
    )
    _write(s, target, (_read(s, low) + _read(s, high))[8 * start // bits :][: target.count])


def _move(s: State, target: Any, origin: Any) -> None:
    """It copies a vector, or puts one element in a register or in each element of a vector."""
    if not isinstance(target, Vector):
        s[target] = _read(s, origin)[0]
    elif target.bits == 8 and target.index is None:
        _write(s, _in_lanes(target), _read(s, _in_lanes(origin)))
    else:
        element = _read(s, origin)[0] if isinstance(origin, Vector) else s.cell(origin)
        _write(s, target, [element] * target.count)


def _fill(inverts: bool, s: State, target: Vector, value: int, shift: Shift | None = None) -> None:
    full = words.ones(target.bits)
    element = (value << int(shift.amount) if shift else value) & full ^ full * inverts
    lanes = _in_lanes(target)
    _write(s, lanes, [element * (words.ones(BITS) // full)] * lanes.count)


def _transfer(loads: bool, spreads: bool, s: State, *operands: Any) -> None:
    vectors = [each for each in operands if isinstance(each, Vector)]
    start, base, moved = located(s, *operands[len(vectors) :])

    def access() -> None:
        address = start
        for vector in vectors:
            is_whole = vector.count > 1 and not spreads
            vector = _in_lanes(vector) if is_whole else vector
            size, count = vector.bits // 8, vector.count if is_whole else 1
            places = [address + size * index for index in range(count)]
            if loads:
                cells = [s.memory.load(place, size, False) for place in places]
                _write(s, vector, cells * (vector.count // count))
            else:
                for place, cell in zip(places, _read(s, vector), strict=True):
                    s.memory.store(place, size, cell, False)
            address = address + size * count

    with_writeback(s, loads, [each.register for each in vectors], base, moved, access)


_PERMUTATIONS: dict[str, Callable[..., list[Cell]]] = {
    "uzp": lambda xs, ys, part: (xs + ys)[part::2],
    "zip": lambda xs, ys, part: _interleaved(xs, ys)[part * len(xs) :][: len(xs)],
    "trn": lambda xs, ys, part: _interleaved(xs[part::2], ys[part::2]),
}
SIMD_RECORDS: dict[str, Record] = {
    "add": partial(_sum, 1),
    "sub": partial(_sum, -1),
    "neg": lambda s, target, x: _write_wrapped(s, target, [-each for each in _congruent(s, x)]),
    "mul": partial(_multiply, False, 0, False),
    "mla": partial(_multiply, False, 1, False),
    "mls": partial(_multiply, False, -1, False),
    "addp": _add_pairs,
    "uaddlp": partial(_add_long_pairs, 0),
    "uadalp": partial(_add_long_pairs, 1),
    "shl": _shift_left,
    "ushr": partial(_shift_right, False, 0),
    "sshr": partial(_shift_right, True, 0),
    "usra": partial(_shift_right, False, 1),
    "ssra": partial(_shift_right, True, 1),
    "sli": partial(_shift_and_insert, True),
    "sri": partial(_shift_and_insert, False),
    "and": partial(_logic, "and", False),
    "bic": partial(_logic, "and", True),
    "orr": partial(_logic, "or", False),
    "orn": partial(_logic, "or", True),
    "eor": partial(_logic, "xor", False),
    "cmeq": _equal,
    "mvn": _invert,
    "bsl": partial(_blend, (0, 2, 1)),
    "bit": partial(_blend, (2, 0, 1)),
    "bif": partial(_blend, (2, 1, 0)),
    "fcsel": _select,
    "rev64": _reverse_in_lanes,
    "tbl": _look_up,
    "ext": _extract,
    **dict.fromkeys(("mov", "fmov", "dup"), _move),
    "movi": partial(_fill, False),
    "mvni": partial(_fill, True),
    **dict.fromkeys(("ldr", "ldur", "ldp", "ld1"), partial(_transfer, True, False)),
    **dict.fromkeys(("str", "stur", "stp", "st1"), partial(_transfer, False, False)),
    "ld1r": partial(_transfer, True, True),
}
# A name that ends in 2 takes the upper half of a narrow operand, or the second of two results.
for _upper, _end in ((False, ""), (True, "2")):
    for _name, _pick in _PERMUTATIONS.items():
        SIMD_RECORDS[_name + (_end or "1")] = partial(_permute, _pick, int(_upper))
    SIMD_RECORDS |= dict.fromkeys((f"xtn{_end}", f"shrn{_end}"), partial(_narrow, _upper))
    SIMD_RECORDS[f"shll{_end}"] = partial(_shift_long, False, _upper)
    for _signed, _start in ((False, "u"), (True, "s")):
        SIMD_RECORDS[f"{_start}shll{_end}"] = partial(_shift_long, _signed, _upper)
        for _name, _sign in {"mull": 0, "mlal": 1, "mlsl": -1}.items():
            SIMD_RECORDS[_start + _name + _end] = partial(_multiply, _signed, _sign, _upper)
        for _name, _sign in {"addl": 1, "addw": 1, "subl": -1, "subw": -1}.items():
            SIMD_RECORDS[_start + _name + _end] = partial(_long_sum, _signed, _sign, _upper)
