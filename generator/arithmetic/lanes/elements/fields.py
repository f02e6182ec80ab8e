"""Fields in a redundant radix, and the choice of that radix."""

from dataclasses import dataclass
from functools import cached_property

from emulate.model.layout import Layout
from emulate.model.manifest import FEWEST_LIMB_BITS

from ....algebra.field import DIGIT_BITS, Field

PRIME_BITS = range(FEWEST_LIMB_BITS, 1025)
# Three elements' limbs and a bias must still fit in a word.
_WIDEST = 29
# With 8p below R, the sum of two products of elements needs no correction.
_UNSIGNED_HEADROOM = 3


@dataclass(frozen=True)
class SignedField(Field):
    limb_bits: int = 28

    @property
    def limbs(self) -> int:
        return max(2, -(-(self.p.bit_length() + 1) // self.limb_bits))

    @property
    def radix(self) -> int:
        """Reduction takes the limbs in pairs."""
        return 1 << self.limb_bits * (self.limbs + self.limbs % 2)

    @property
    def element_below(self) -> int:
        return 2 * self.p

    @cached_property
    def layout(self) -> Layout:
        shape = (self.limb_bits, self.limbs, self.radix.bit_length() - 1, self.element_below)
        return Layout(self.p, DIGIT_BITS, *shape, nonresidue=self.nonresidue)


def candidate_fields(p: int) -> list[SignedField]:
    """The fewest pairs of limbs first. 29 bits are too tight to use unless they save a pair."""
    widest = min(_WIDEST, max(FEWEST_LIMB_BITS, p.bit_length()))
    fields = [SignedField(p, limb_bits=bits) for bits in range(widest, FEWEST_LIMB_BITS - 1, -1)]
    saves_nothing = widest == _WIDEST and (fields[0].limbs + 1) // 2 == (fields[1].limbs + 1) // 2
    return fields[1:] if saves_nothing else fields


@dataclass(frozen=True)
class UnsignedField(Field):
    """Unsigned limbs in 64-bit lanes."""

    word_bits: int = 64
    limb_bits: int = 52
    vector_bits: int = 512
    lanes: int = 1
    # Whether a factor's limb may exceed the radix by a carry.
    is_loose: bool = False

    @property
    def limbs(self) -> int:
        bits = self.p.bit_length() + _UNSIGNED_HEADROOM
        return max(2, -(-bits // self.limb_bits)) + self.extra_words

    @property
    def radix(self) -> int:
        return 1 << self.limb_bits * self.limbs

    @cached_property
    def layout(self) -> Layout:
        bits = self.limb_bits
        slack = 1 << self.word_bits - bits if self.is_loose else 0
        shape = (self.word_bits, bits, self.limbs, bits * self.limbs, self.element_below)
        return Layout(self.p, *shape, self.vector_bits, self.lanes, slack, self.nonresidue)


def narrowest_radixes(p: int, allowed: range) -> list[int]:
    """For each number of limbs, fewest first, the narrowest radix that gives it."""
    bits = p.bit_length() + _UNSIGNED_HEADROOM
    counts = range(max(2, -(-bits // allowed[-1])), bits + 3)
    return list(dict.fromkeys(max(allowed[0], -(-bits // count)) for count in counts))
