"""The two bases of moduli for a prime, and the constants of Montgomery's reduction in them.

Let M and N be the products of the bases. A sum of products z becomes (z + q p) / M, where q is
-z / p modulo M. The words of the first base are scaled so that those of a product are at once the
digits of q. Those of the second are scaled so that they are the digits of their own number.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from math import isqrt, prod

import gmpy2

from emulate.model.rns import Rns
from emulate.model.towers import centred

LANES = 8
FACTOR_BITS = 52
PRIME_BITS = range(128, 1025)
# So many bits of M beyond those of p leave room for the sums of a product in Fp12. More let small
# multiples into the sums, as long as they need no wider moduli than these.
_LEAST_SPARE, _WANTED_SPARE = 11, 22
_ROOMY_BITS, _MOST_BITS = 49, 50
# A word exceeds a power of two by less than that over 2 to this.
_SLACK_BITS = 10


def _primes_below(top: int, p: int) -> Iterator[int]:
    """Each is 3 modulo 4, so that of a number and its negative just one is a square."""
    return (each for each in range(top - 1, 0, -4) if gmpy2.is_prime(each) and each != p)


@dataclass(frozen=True)
class Base:
    moduli: tuple[int, ...]
    scales: tuple[int, ...]

    @cached_property
    def product(self) -> int:
        return prod(self.moduli)

    @property
    def vectors(self) -> int:
        return -(-len(self.moduli) // LANES)

    def padded(self, numbers: tuple[int, ...], filler: int) -> tuple[int, ...]:
        return numbers + (filler,) * (-len(numbers) % LANES)

    def words_of(self, number: int, scalings: int = 1) -> list[int]:
        """A product has been scaled twice."""
        pairs = zip(self.scales, self.moduli, strict=True)
        return [number * pow(scale, scalings, modulus) % modulus for scale, modulus in pairs]


@dataclass(frozen=True)
class Bases:
    p: int
    bits: int
    first: Base
    second: Base
    # Whether each digit of q is added or subtracted.
    signs: tuple[int, ...]

    @property
    def radix(self) -> int:
        return self.first.product

    @property
    def _quotient_bound(self) -> int:
        """Of q / M in magnitude, once it is centred."""
        return len(self.signs) // 2 + 1

    @cached_property
    def form(self) -> Rns:
        both = self.first, self.second
        return Rns(
            tuple(x for each in both for x in each.padded(each.moduli, 1)),
            tuple(x for each in both for x in each.padded(each.scales, 1)),
            self.radix,
            (2 * self._quotient_bound - 1) * self.p,
            (1 << self.bits) + (1 << self.bits - _SLACK_BITS),
        )

    @property
    def element_bytes(self) -> int:
        return self.form.count * self.form.size

    @cached_property
    def room(self) -> int:
        """How many products of stored numbers a sum may have, for its result to be in range."""
        spare = (self.form.below - self._quotient_bound * self.p) * self.radix
        return spare // self.form.below**2

    @property
    def factor_room(self) -> int:
        """How many stored numbers a factor may add up, and leave room for its square in Fp2."""
        return min(isqrt(self.room // 3), max(6, 1 << FACTOR_BITS - self.bits - 1))

    def stored(self, value: int) -> int:
        """The smallest number that stands for the element."""
        return centred(value * self.radix, self.p)

    @cached_property
    def centring(self) -> int:
        """The multiple of p that brings a result near to 0."""
        return -(sum(self.signs) // 2) * self.p

    @cached_property
    def rows_to_the_second(self) -> list[list[int]]:
        """For each digit of q, the words of its share of q p / M."""
        whole = self.second.product
        pairs = zip(self.signs, self.first.moduli, strict=True)
        return [self.second.words_of(sign * self.p * pow(x, -1, whole)) for sign, x in pairs]

    @cached_property
    def rows_to_the_first(self) -> list[list[int]]:
        whole = self.second.product
        return [self.first.words_of(whole // modulus) for modulus in self.second.moduli]

    def over_the_radix(self, weight: int) -> list[int]:
        """In the second base, these take a product's word of that weight to that of z / M."""
        return self.second.words_of(weight * pow(self.radix, -1, self.second.product), -1)


def _scale(square: int, modulus: int) -> int:
    """A root of the square, or of its negative."""
    return pow(square, (modulus + 1) // 4, modulus)


@lru_cache(16)
def bases_for(p: int) -> Bases:
    # Digits are spread in pairs, so an odd one would save nothing.
    count = 2 * -(-(p.bit_length() + _LEAST_SPARE) // (2 * _MOST_BITS))
    fewest_bits = -(-(p.bit_length() + _LEAST_SPARE) // count)
    wanted_bits = min(_ROOMY_BITS, -(-(p.bit_length() + _WANTED_SPARE) // count))
    bits = max(fewest_bits, wanted_bits, _ROOMY_BITS - 3)
    moduli = tuple(islice(_primes_below(1 << bits, p), 2 * count))
    first, second = moduli[:count], moduli[count:]
    squares = [pow(-p * (prod(first) // each), -1, each) for each in first]
    scales = tuple(map(_scale, squares, first))
    triples = zip(scales, squares, first, strict=True)
    signs = tuple(1 if scale**2 % each == square else -1 for scale, square, each in triples)
    digit_scales = tuple(pow(prod(second) // each, -1, each) for each in second)
    return Bases(p, bits, Base(first, scales), Base(second, digit_scales), signs)
