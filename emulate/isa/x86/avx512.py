"""What each AVX-512 instruction does, on whole registers of 64-bit lanes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...proof.kernel.polynomial import Word
from ...proof.machine.state import State
from ...proof.machine.vectors import BITS, ONE, MaskBit, Vectors, mask_bit, public
from ...proof.machine.wrapped import Cell, source
from ...proof.outcome import Stuck
from ..interface import Record
from ..operands import Bytes
from .semantics import address_of, read

_IFMA_BITS = 52
_IFMA_MAX = (1 << _IFMA_BITS) - 1
# Gives the lanes of the result, from the destination and the sources.
_Lanes = Callable[..., list[Cell]]


def _writing(compute: _Lanes, s: State, mask: str, target: Any, *sources: Any) -> None:
    """Under a mask, the other lanes keep their values."""
    v = s.vectors
    cells = compute(s, target, *sources)
    v.write(target, list(map(v.select, v.mask(mask), v.cells(target), cells)) if mask else cells)


def _lanewise(method: Callable[..., Cell], s: State, target: str, x: str, y: str) -> list[Cell]:
    return s.vectors.lanewise(partial(method, s.vectors), x, y)


def _shift(method: Callable[..., Cell], s: State, target: str, x: str, by: int) -> list[Cell]:
    if not 0 < by < BITS:
        raise Stuck("it shifts by none, or by a whole lane")
    return [method(s.vectors, cell, by) for cell in s.vectors.cells(x)]


def _shift_each(method: Callable[..., Cell], s: State, target: str, x: str, by: str) -> list[Cell]:
    v = s.vectors

    def lane(cell: Cell, count: int) -> Cell:
        if count >= BITS:
            return 0
        return method(v, cell, count) if count else cell

    return list(map(lane, v.cells(x), public(v.cells(by), "it shifts by counts that vary")))


def _multiply_add(half: int, s: State, target: str, x: str, y: str) -> list[Cell]:
    v, split = s.vectors, s.atoms.split_signed

    def lane(total: Cell, one: Cell, other: Cell) -> Cell:
        if isinstance(total, int) and isinstance(one, int) and isinstance(other, int):
            whole = (one & _IFMA_MAX) * (other & _IFMA_MAX)
            return v.cell(total + (whole >> _IFMA_BITS * half & _IFMA_MAX))
        product = v.multiply(v.low_bits(one, _IFMA_BITS), v.low_bits(other, _IFMA_BITS))
        return v.cell(source(total) + split(product, _IFMA_BITS)[half])

    return v.lanewise(lane, target, x, y)


def _clear(s: State, target: str, x: str, y: str) -> list[Cell]:
    if x != y:
        raise Stuck("the prover knows a vector XOR only as a way to clear a register")
    return [0] * s.vectors.count


def _align(s: State, target: str, high: str, low: str, lanes: int) -> list[Cell]:
    v = s.vectors
    return (v.cells(low) + v.cells(high))[lanes % v.count :][: v.count]


def _shuffle(s: State, target: str, x: str, y: str, order: int) -> list[Cell]:
    picks = ((name, 2 * (order >> 2 * i & 3)) for i, name in enumerate((x, x, y, y)))
    return [cell for name, at in picks for cell in s.vectors.cells(name)[at : at + 2]]


def _unpack(side: int, s: State, target: str, x: str, y: str) -> list[Cell]:
    pairs = zip(s.vectors.cells(x)[side::2], s.vectors.cells(y)[side::2], strict=True)
    return [cell for pair in pairs for cell in pair]


def _store_pair(s: State, mask: str, target: Bytes, x: str, index: int) -> None:
    s.memory.store_words(address_of(s, target), s.vectors.cells(x)[2 * (index % 4) :][:2])


def _load_pair(s: State, target: str, x: str, origin: Bytes, index: int) -> list[Cell]:
    cells, at = s.vectors.cells(x), 2 * (index % 4)
    return [*cells[:at], *s.memory.load_words(address_of(s, origin), 2), *cells[at + 2 :]]


def _turn_pairs(s: State, target: str, x: str, order: int) -> list[Cell]:
    cells = s.vectors.cells(x)
    return [cells[lane - lane % 2 + (order >> lane & 1)] for lane in range(len(cells))]


def _permute(s: State, target: str, indices: str, x: str) -> list[Cell]:
    v = s.vectors
    return [v.cells(x)[index % v.count] for index in public(v.cells(indices))]


def _blend(s: State, mask: str, target: str, x: str, y: str) -> None:
    v = s.vectors
    _writing(lambda *_: list(map(v.select, v.mask(mask), v.cells(x), v.cells(y))), s, "", target)


def _move(s: State, mask: str, target: Any, origin: Any) -> None:
    v = s.vectors
    if isinstance(target, Bytes):
        s.memory.store_words(address_of(s, target), v.cells(origin))
    else:
        cells = v.load(address_of(s, origin)) if isinstance(origin, Bytes) else v.cells(origin)
        _writing(lambda *_: cells, s, "", target)


def _set_mask(compute: Callable[..., list[MaskBit]], s: State, mask: str, *operands: Any) -> None:
    bits = compute(s, *operands[1:])
    s.vectors.masks[operands[0]] = bits + [mask_bit(0)] * (BITS - len(bits))


def _load_mask(s: State, origin: Any) -> list[MaskBit]:
    if isinstance(origin, str) and origin[0] == "k":
        return s.vectors.mask(origin)
    word = read(s, origin)
    return [mask_bit(s.bit(word, index)) for index in range(BITS)]


def _logic(operator: Any, s: State, x: str, y: str) -> list[MaskBit]:
    if operator == "xor" and x == y:
        return [mask_bit(0)] * BITS
    v = s.vectors

    def combine(one: MaskBit, other: MaskBit) -> MaskBit:
        if operator == "xor":
            return one ^ other
        for known, rest in ((one, other), (other, one)):
            if known <= ONE:
                return rest if bool(known) == (operator == "and") else known
        return mask_bit(s.bitwise.apply(operator, v.truth(one), v.truth(other)))

    return list(map(combine, v.mask(x), v.mask(y)))


def _add_masks(s: State, x: str, y: str) -> list[MaskBit]:
    v, bits = s.vectors, []
    carry: Word = 0
    for one, other in zip(v.mask(x), v.mask(y), strict=True):
        bits.append(one ^ other ^ mask_bit(carry))
        carry = v.thresholds.bit_carry(v.truth(one), v.truth(other), carry)
    return bits


def _join(width: int, s: State, high: str, low: str) -> list[MaskBit]:
    return s.vectors.mask(low)[:width] + s.vectors.mask(high)[:width]


def _leave_vector_state(s: State, mask: str) -> None:
    """What stays in the low lanes of these registers counts as left behind."""
    v = s.vectors
    for name in (f"zmm{number}" for number in range(16)):
        v.write(name, [*v.cells(name)[:2], *[0] * (v.count - 2)])


_VECTOR_RESULTS: dict[str, _Lanes] = {
    "vpaddq": partial(_lanewise, Vectors.add),
    "vpsubq": partial(_lanewise, Vectors.subtract),
    "vpandq": partial(_lanewise, Vectors.both),
    "vpxorq": _clear,
    "vpsllq": partial(_shift, Vectors.shift_left),
    "vpsrlq": partial(_shift, Vectors.shift_right),
    "vpsraq": partial(_shift, Vectors.shift_right_signed),
    "vpsllvq": partial(_shift_each, Vectors.shift_left),
    "vpsrlvq": partial(_shift_each, Vectors.shift_right),
    "vpunpcklqdq": partial(_unpack, 0),
    "vpunpckhqdq": partial(_unpack, 1),
    "vpmadd52luq": partial(_multiply_add, 0),
    "vpmadd52huq": partial(_multiply_add, 1),
    "valignq": _align,
    "vshufi64x2": _shuffle,
    "vpermq": _permute,
    "vpermilpd": _turn_pairs,
    "vinserti32x4": _load_pair,
    "vpbroadcastq": lambda s, target, x: [read(s, x)] * s.vectors.count,
}
_MASK_RESULTS: dict[str, Callable[..., list[MaskBit]]] = {
    "vpcmpnltuq": lambda s, x, y: s.vectors.compare(x, y, or_equal=True),
    "vpcmpnleuq": lambda s, x, y: s.vectors.compare(x, y, or_equal=False),
    "kmovq": _load_mask,
    **{f"k{operator}q": partial(_logic, operator) for operator in ("and", "or", "xor")},
    "kaddq": _add_masks,
    "kshiftrq": lambda s, x, by: s.vectors.mask(x)[by:],
    **{f"kunpck{end}": partial(_join, 8 << i) for i, end in enumerate(("bw", "wd", "dq"))},
}
# Each takes the name of its write mask first, or "" for none.
AVX512_RECORDS: dict[str, Record] = {
    **{name: partial(_writing, compute) for name, compute in _VECTOR_RESULTS.items()},
    **{name: partial(_set_mask, compute) for name, compute in _MASK_RESULTS.items()},
    "vpblendmq": _blend,
    "vextracti32x4": _store_pair,
    "vmovdqu64": _move,
    "vmovdqa64": _move,
    "vzeroupper": _leave_vector_state,
}
