"""The digits of constants."""

from collections.abc import Sequence
from typing import NamedTuple


class Radix(NamedTuple):
    """A number stands for its value over 2^(bits * steps). With none, it is in the plain form."""

    p: int
    bits: int
    limbs: int
    steps: int

    @property
    def wrap(self) -> int:
        """What a carry out of the top limb is worth in the lowest."""
        return (1 << self.bits * self.limbs) % self.p

    @property
    def top_shift(self) -> int:
        return self.bits * (self.limbs - 1)

    def digits(self, value: int) -> list[int]:
        """The top one takes the rest."""
        return digits_from(value, self.bits, [0] * self.limbs)

    def centred_digits(self, value: int) -> list[int]:
        """A run of ones becomes a negative digit and a carry."""
        return digits_from(value, self.bits, [-1 << self.bits - 1] * self.limbs)

    def sparse_digits(self, value: int) -> list[int]:
        """The centred ones, if that leaves clearly fewer."""
        both = self.digits(value), self.centred_digits(value)
        return min(both, key=lambda digits: -digits.count(0) + (min(digits) < 0))

    @property
    def inverse(self) -> int:
        return pow(-self.p, -1, 1 << self.bits)

    def reduction_digits(self, may_be_negative: bool) -> list[int]:
        """Where p ends in ones, a quotient clears its own column, and multiplies p + 1."""
        multiple = self.p + 1 if self.inverse == 1 else self.p
        return (self.sparse_digits if may_be_negative else self.digits)(multiple)


def digits_from(value: int, bits: int, floors: Sequence[int]) -> list[int]:
    """Digits that borrow from those above until each reaches its floor. The last may fall short."""
    digits = []
    for floor in floors[:-1]:
        digits.append(floor + (value - floor) % (1 << bits))
        value = value - digits[-1] >> bits
    return [*digits, value]
