"""The parts of a contract as signed limbs, whether memory holds limbs or saturated words."""

from collections.abc import Iterable

from emulate.model.layout import Interval, Layout

from ....algebra.protocol import Part
from ..factors import Factor
from ..radix import Radix
from ..units.neon import NeonUnit
from ..vectors import ANYTHING, LONG_BITS, SHORT_BITS, Overflow, Vector

_LIMB_BYTES = SHORT_BITS // 8
_ANY_WORDS = ((0, 2**SHORT_BITS - 1),) * 2


class LimbMemory:
    """Memory holds the limbs themselves."""

    # Whether a result is wanted with one limb in each long lane, and with every carry made.
    wants_long_limbs = False

    def __init__(self, unit: NeonUnit, layout: Layout) -> None:
        self.unit = unit
        self.layout = layout
        limbs = self._limb_count()
        # Reduction takes the limbs in pairs.
        self.radix = Radix(layout.p, unit.bits, limbs, limbs + limbs % 2)

    def _limb_count(self) -> int:
        return self.layout.limbs

    def ranges(self, part: Part, share: int = 0) -> list[Interval]:
        return self.layout.limb_ranges(part.argument, part.below)

    def load(self, part: Part, index: int, count: int) -> Vector:
        ranges = self.ranges(part)[index:][:count]
        place = part.place(self.unit.program, _LIMB_BYTES * index, _LIMB_BYTES * len(ranges))
        return self.unit.load(place, ranges)

    def operand(self, part: Part, share: int = 0) -> Factor:
        """`share` matters only where the limbs have a larger R than the layout has."""
        length = len(self.ranges(part))
        return Factor(self.unit, length, lambda i: self.load(part, i, 2), at_any_start=True)

    def store(self, part: Part, vectors: Iterable[Vector]) -> None:
        """The top limb is bounded by the whole number, which the caller has bounded."""
        program = self.unit.program
        ranges = self.ranges(part)
        top = len(ranges) - 1 - self.radix.limbs % 2
        index = 0
        for vector in vectors:
            place = part.place(program, _LIMB_BYTES * index, _LIMB_BYTES * len(vector.limbs))
            program.store(vector.value, place)
            for least, most in vector.limbs:
                if index != top and not ranges[index][0] <= least <= most <= ranges[index][1]:
                    raise Overflow(f"limb {index} of {part.name} could leave its range")
                index += 1


class PackedMemory(LimbMemory):
    """Memory holds saturated words, so the kernel converts on the way in and out.

    A reduction in limbs divides by more than the words' R. Operands are shifted up to make up for
    that: one with a share of 2 takes the whole shift, and one with a share of 1 takes half.
    """

    wants_long_limbs = True

    def _limb_count(self) -> int:
        return -(-self.layout.montgomery_bits // (2 * self.unit.bits)) * 2

    def _shift(self, share: int) -> int:
        return (self.radix.limbs * self.radix.bits - self.layout.montgomery_bits) * share // 2

    def ranges(self, part: Part, share: int = 0) -> list[Interval]:
        most = part.below - 1 << self._shift(share)
        count = self.radix.limbs * (2 if part.is_double else 1)
        return [(0, min(self.unit.digit_max, most >> self.radix.bits * i)) for i in range(count)]

    def operand(self, part: Part, share: int = 0) -> Factor:
        unit = self.unit
        ranges = self.ranges(part, share)
        last_window = self.layout.part_bytes(part.argument) // _LIMB_BYTES - 2

        def starting_with(limb: int) -> Vector:
            bit = unit.bits * limb - self._shift(share)
            word = min(max(bit, 0) // SHORT_BITS, last_window)
            shift = bit - SHORT_BITS * word
            if abs(shift) >= LONG_BITS:
                return unit.constant(0, wide=False)
            place = part.place(unit.program, _LIMB_BYTES * word, 2 * _LIMB_BYTES)
            window = unit.load(place, _ANY_WORDS)
            name = "shr" if shift > 0 else "shl"
            return unit.op(name, _ANY_WORDS, window, wide=False, by=abs(shift)) if shift else window

        def fetch(index: int) -> Vector:
            pair, _ = unit.transposed(starting_with(index), starting_with(index + 1))
            digits = unit.factor_digit(Vector(pair, _ANY_WORDS, is_wide=False))
            return digits.assuming(ranges[index : index + 2])

        return Factor(unit, len(ranges), fetch)

    def store(self, part: Part, vectors: Iterable[Vector]) -> None:
        unit, anything = self.unit, [(0, ANYTHING)]
        size = self.layout.part_bytes(part.argument)
        limbs = (vector.half(index) for vector in vectors for index in (0, 1))
        limb = next(limbs)
        bit = 0
        for start in range(0, 8 * size, LONG_BITS):
            word = unit.op("shr" if start > bit else "shl", anything, limb, by=start - bit)
            while bit + unit.bits <= min(start + LONG_BITS, 8 * size - 1):
                limb = next(limbs)
                bit += unit.bits
                if bit < start + LONG_BITS:
                    word = unit.op("insert", anything, word, limb, by=bit - start)
            place = part.place(unit.program, start // 8, min(LONG_BITS // 8, size - start // 8))
            unit.program.store(word.value, place)
