"""Vectors of 64-bit lanes and their masks: what the records of SVE and AVX-512 share."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ..kernel.polynomial import Word, from_terms, terms_of, weighted
from ..outcome import Refuted, Stuck
from .atoms import Atoms
from .bitwise import Bitwise
from .memory import Memory
from .thresholds import Thresholds
from .wrapped import Cell, Wrapped, centred, signed, source

BITS = 64
_MAX = (1 << 64) - 1
# The XOR of these bits, so that a bit XORed in twice cancels.
MaskBit = frozenset[Word]
ONE: MaskBit = frozenset({1})


@dataclass(frozen=True, slots=True)
class Bytewise(Wrapped):
    """A lane that was put together from bytes."""

    bytes: tuple[Word, ...] = ()


def mask_bit(bit: Word) -> MaskBit:
    return frozenset({bit} - {0})


@cache
def _low_end(name: str) -> tuple[str, int] | None:
    """The vector that the name is a part of, and how many of its lanes."""
    if name.startswith("xmm"):
        return "z" + name[1:], 2
    return ("z" + name[1:], 1) if name[0] == "d" else None


def vector_named(register: str) -> str:
    """NEON's vectors are the low ends of SVE's, and the prover knows them by SVE's names."""
    return "z" + register[1:] if register.startswith("v") else register


class Vectors:
    def __init__(self, memory: Memory, bitwise: Bitwise, vector_bits: int) -> None:
        self.memory = memory
        self.bitwise = bitwise
        # Every 64-bit core has vectors of 128 bits, whose low lanes a function may have to keep.
        self.count = max(vector_bits, 128) // BITS
        self.atoms: Atoms = memory.atoms
        self.thresholds = Thresholds(self.atoms)
        self.registers: dict[str, list[Cell]] = {}
        self.masks: dict[str, list[MaskBit]] = {}
        # Of a vector that is not in `registers`, only these low lanes are known.
        self._low: dict[str, list[Cell]] = {}

    @property
    def is_used(self) -> bool:
        return bool(self.registers or self.masks or self._low)

    def cells(self, register: str) -> list[Cell]:
        if register not in self.registers:
            self.registers[register] = self._first_lanes(register, self.count)
        return self.registers[register]

    def _first_lanes(self, register: str, count: int) -> list[Cell]:
        known = self.registers.get(register) or self._low.setdefault(register, [])
        if len(known) < count:
            self.memory.footprint.reads_unset = True
        known += (self.atoms.unread(register) for _ in range(len(known), count))
        return known[:count]

    def names_in_use(self) -> set[str]:
        return {*self.registers, *self._low}

    def forget_all_but(self, names: Collection[str]) -> None:
        """Each name is that of a whole vector, or of the low end of one."""
        parts = filter(None, map(_low_end, names))
        ends = {register: self._first_lanes(register, count) for register, count in parts}
        self._low = ends | {name: x for name, x in self._low.items() if name in names}
        self.registers = {name: x for name, x in self.registers.items() if name in names}
        self.masks.clear()

    def write(self, register: str, cells: list[Cell]) -> None:
        assert len(cells) == self.count
        self.memory.footprint.written.add(register)
        self.registers[register] = cells

    def low_lanes(self, name: str) -> list[Cell]:
        """Return the lanes if the name is for the low end of a vector, as d8 and xmm6 are."""
        part = _low_end(name)
        return self._first_lanes(*part) if part else []

    def write_low_lanes(self, name: str, cells: list[Cell]) -> None:
        """The other lanes keep their values."""
        part = _low_end(name)
        assert part
        self.write(part[0], [*cells, *self.cells(part[0])[part[1] :]])

    def mask(self, register: str) -> list[MaskBit]:
        if register not in self.masks:
            raise Refuted(f"it uses {register}, which is uninitialised")
        return self.masks[register]

    def words(self) -> Iterator[tuple[str, Word]]:
        """Each lane and each bit of a mask that is known, with its register."""
        for name, cells in (self._low | self.registers).items():
            yield from ((name, source(cell)) for cell in cells)
        for name, mask in self.masks.items():
            yield from ((name, word) for bit in mask for word in bit)

    def cell(self, value: Word) -> Cell:
        """Make a cell from an integer that is right modulo the size of a lane."""
        if isinstance(value, int):
            return value & _MAX
        self.atoms.require_data(value)
        least, most = self.atoms.interval(value)
        return value if least >= 0 and most <= _MAX else Wrapped(value)

    def value(self, cell: Cell) -> Word:
        return self.atoms.split_signed(cell.value, BITS)[0] if isinstance(cell, Wrapped) else cell

    def values(self, register: str) -> list[Word]:
        return [self.value(cell) for cell in self.cells(register)]

    def truth(self, bit: MaskBit) -> Word:
        value: Word = 0
        for word in bit:
            value = word if value == 0 else self.bitwise.apply("xor", value, word)
        return value

    def load(self, address: Word) -> list[Cell]:
        return self.memory.load_words(address, self.count)

    def add(self, x: Cell, y: Cell) -> Cell:
        if not (isinstance(x, Bytewise) or isinstance(y, Bytewise)):
            return self.cell(source(x) + source(y))
        sums: list[Word] = []
        carry: Word = 0
        for one, other in zip(self.bytes_of(x), self.bytes_of(y), strict=True):
            carried_in = carry
            carry = self.thresholds.byte_carry(one + other, carry)
            sums.append(one + other + carried_in - carry * 256)
        return self.of_bytes(sums)

    def subtract(self, x: Cell, y: Cell) -> Cell:
        difference = source(x) - source(y)
        self.atoms.require_data(difference)
        return self.cell(self.atoms.advised(difference, "difference"))

    def low_bits(self, cell: Cell, bits: int) -> Word:
        """It splits the very number that a signed shift would, so that the two share atoms."""
        return self.atoms.split_signed(centred(self.atoms, source(cell), BITS), bits)[0]

    def both(self, x: Cell, y: Cell) -> Cell:
        x, y = (y, x) if isinstance(x, int) else (x, y)
        if isinstance(y, int) and not y & y + 1:
            return x if y == _MAX else y and self.low_bits(x, y.bit_length())
        return self.bitwise.apply("and", self.value(x), self.value(y))

    def shift_left(self, x: Cell, by: int) -> Cell:
        return self.cell(source(x) * (1 << by))

    def shift_right(self, x: Cell, by: int) -> Cell:
        return self.atoms.split_signed(self.value(x), by)[1]

    def shift_right_signed(self, x: Cell, by: int) -> Cell:
        return self.cell(self.atoms.split_signed(signed(self.atoms, source(x), BITS), by)[1])

    def product(self, x: Cell, y: Cell) -> tuple[Word, int]:
        """Return a word and a power of two. The word is the same however x and y were shifted."""
        factors = []
        shift = 0
        for terms in map(terms_of, (self.value(x), self.value(y))):
            zeros = min((c & -c for c in terms.values()), default=1).bit_length() - 1
            factors.append(from_terms({m: c >> zeros for m, c in terms.items()}))
            shift += zeros
        return self.multiply(*factors), shift

    def multiply(self, x: Word, y: Word) -> Word:
        """A sum is named even beside a constant, so that the carries in it are used only once."""
        self.atoms.require_data(x)
        self.atoms.require_data(y)
        one, other = (self.atoms.named(word, *self.atoms.interval(word)) for word in (x, y))
        return one * other

    def high_product(self, x: Cell, y: Cell) -> Cell:
        product, shift = self.product(x, y)
        if (cut := BITS - shift) <= 0:
            return product * (1 << -cut)
        return self.atoms.split_signed(product, cut, takes_advice=False)[1]

    def select(self, bit: MaskBit, if_clear: Cell, if_set: Cell) -> Cell:
        truth = self.truth(bit)
        if isinstance(truth, int):
            return if_set if truth else if_clear
        old, new = self.value(if_clear), self.value(if_set)
        if isinstance(new - old, int):
            return self.cell(old + truth * (new - old))
        return self.bitwise.select(truth, old, new)

    def compare(self, x: str, y: str, or_equal: bool) -> list[MaskBit]:
        """Say for each lane whether x is above y."""
        bits = []
        for one, other in zip(self.values(x), self.values(y), strict=True):
            self.atoms.require_data(one)
            self.atoms.require_data(other)
            word, floor = (one, other) if isinstance(other, int) else (one - other, 0)
            bits.append(mask_bit(self.thresholds.at_least(word, floor if or_equal else floor + 1)))
        return bits

    def bytes_of(self, cell: Cell) -> Sequence[Word]:
        if isinstance(cell, Bytewise):
            return cell.bytes
        rest = self.value(cell)
        found = []
        for _ in range(8):
            byte, rest = self.atoms.split_signed(rest, 8)
            found.append(byte)
        return found

    def of_bytes(self, parts: Iterable[Word]) -> Cell:
        found = tuple(parts)
        value = weighted(found, 8)
        is_small = isinstance(value, int) or all(byte == 0 for byte in found[1:])
        return self.cell(value) if is_small else Bytewise(value, bytes=found)

    def subtract_bytes(self, x: Cell, y: Cell) -> Cell:
        def wrapped(difference: Word) -> Word:
            kept = from_terms({m: c for m, c in terms_of(difference).items() if c % 256})
            return self.atoms.split_signed(kept, 8)[0]

        pairs = zip(self.bytes_of(x), self.bytes_of(y), strict=True)
        return self.of_bytes(wrapped(one - other) for one, other in pairs)

    def lanewise(self, function: Callable[..., Cell], *registers: str) -> list[Cell]:
        return list(map(function, *map(self.cells, registers)))


def public(cells: Iterable[Cell], otherwise: str = "it permutes by indices that vary") -> list[int]:
    found = list(cells)
    indices = [cell for cell in found if isinstance(cell, int)]
    if len(indices) != len(found):
        raise Stuck(otherwise)
    return indices
