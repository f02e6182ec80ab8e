"""The ring in which meanings give concrete answers."""

import gmpy2

from .layout import Layout


class Integers:
    def __init__(self, layout: Layout) -> None:
        self.p, self.radix, self.radix_inverse = layout.p, layout.radix, layout.radix_inverse
        self.nonresidue = layout.nonresidue

    def power(self, value: int, exponent: int) -> int:
        return int(gmpy2.powmod(value, exponent, self.p))

    def low_bit(self, value: int) -> int:
        return value & 1

    def is_zero(self, value: int) -> int:
        return int(value % self.p == 0)

    def nonzero(self, value: int) -> int:
        return value if value % self.p else self.radix

    def root(self, value: int) -> int:
        raise NotImplementedError("a root is tested by its square")

    def reversed(self, value: int) -> int:
        return int.from_bytes(value.to_bytes((self.p.bit_length() + 7) // 8, "little"), "big")

    def quotient(self, value: int, bits: int) -> int:
        return value >> bits

    def concrete(self, value: int) -> int:
        return value

    def factor(self, value: int) -> int:
        return value % self.p

    result = canonical = factor

    def spelt_out(self, value: int, factors: object) -> int:
        return value
