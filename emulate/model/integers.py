"""The ring in which meanings give concrete answers."""

import gmpy2

from .rings import Ring


class Integers(Ring):
    def power(self, value: int, exponent: int) -> int:
        return int(gmpy2.powmod(value, exponent, self.p))

    def is_zero(self, value: int) -> int:
        return int(value % self.p == 0)

    def nonzero(self, value: int) -> int:
        return value if value % self.p else 1

    def canonical(self, value: int) -> int:
        return value % self.p

    def concrete(self, value: int) -> int:
        return value
