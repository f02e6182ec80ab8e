"""The arithmetic of one vector, whose lanes each have a modulus just below a power of two."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..lanes.units.repacking import RepackingUnit
from ..lanes.vectors import Vector
from .bases import FACTOR_BITS, LANES, Base, Bases


class Wide(NamedTuple):
    """low + 2^52 high"""

    low: Vector
    high: Vector


class Lanes:
    """One of the vectors of a base."""

    def __init__(self, unit: RepackingUnit, bases: Bases, base: Base, index: int) -> None:
        self.unit = unit
        self.base = base
        self._bits = bases.bits
        self._own = slice(LANES * index, LANES * (index + 1))
        self.moduli = base.moduli[self._own]
        self.zero = Wide(unit.zero, unit.zero)

    def _by_lane(self, numbers: Iterable[int]) -> Vector:
        return self.unit.by_lane([*numbers, *[0] * LANES][:LANES])

    def constant(self, words: Sequence[int]) -> Vector:
        """From a word for each modulus of the base."""
        return self._by_lane(words[self._own])

    def _power_of_two(self, exponent: int) -> Vector:
        return self._by_lane(pow(2, exponent, modulus) for modulus in self.moduli)

    def plus_product(self, total: Wide, x: Vector, y: Vector) -> Wide:
        return Wide(*self.unit.multiply_add(total, x, y))

    def plus_multiple(self, total: Vector, x: Vector, factor: int) -> Vector:
        """For a small factor, by its digits of 1 and -1."""
        shift = 0
        while factor:
            digit = factor % 2 * (2 - factor % 4) if abs(factor) != 3 else factor // 3
            if digit:
                total = self.unit.add(total, self.unit.shifted_left(x, shift), digit)
            factor = (factor - digit) // 2
            shift += 1
        return total

    def offset_for(self, least: int) -> Vector:
        """Multiples of the moduli that are each at least -least."""
        times = -(least // min(self.moduli))
        offset = self._by_lane(times * modulus for modulus in self.moduli)
        return offset.assuming([(times * min(self.moduli), offset.most)]) if times else offset

    def wide_offset_for(self, low: int, high: int, words: Sequence[int]) -> Wide:
        """It is congruent to the words, and makes up for halves that are as far below 0."""
        least_high = max(0, -high)
        least_low = max(0, -low)
        lows = [
            least_low + (word - least_low - (least_high << FACTOR_BITS)) % modulus
            for word, modulus in zip(words[self._own], self.moduli, strict=True)
        ]
        highs = [least_high] * len(lows)
        return Wide(*(self._by_lane(x).assuming([(min(x), max(x))]) for x in (lows, highs)))

    def as_factor(self, x: Vector) -> Vector:
        """Its lanes are not negative."""
        return x if x.within(*self.unit.factors) else self.folded(Wide(x, self.unit.zero))

    def split(self, x: Vector) -> tuple[Vector, Vector]:
        """Its low 52 bits, and the rest."""
        return self.unit.factor_digit(x), self.unit.shifted_right(x, FACTOR_BITS)

    def folded(self, x: Wide) -> Vector:
        """Words that are congruent to it, and hardly above the moduli."""
        unit = self.unit
        high, top = self.split(x.high)
        low = self.plus_product(x, top, self._power_of_two(2 * FACTOR_BITS)).low
        low, over = self.plus_product(Wide(low, unit.zero), high, self._power_of_two(FACTOR_BITS))
        over = unit.shifted_left(over, FACTOR_BITS - self._bits)
        over = unit.add(over, unit.shifted_right(low, self._bits))
        rest = Wide(unit.keep(low, [self._bits]), unit.zero)
        return self.plus_product(rest, over, self._power_of_two(self._bits)).low
