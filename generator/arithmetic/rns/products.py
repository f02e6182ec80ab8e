"""The wide sums of a stage, in one vector. Products that go to the same sums are added up once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import gcd

from ..lanes.vectors import Vector
from .bases import FACTOR_BITS, Bases
from .lanes import Lanes, Wide
from .sums import Factor, Product, Sum

# The index of each sum that has a product, with the coefficient there, over their common divisor.
Column = tuple[tuple[int, int], ...]
# Each product with that divisor.
Group = list[tuple[Product, int]]


def groups_of(sums: Sequence[Sum]) -> dict[Column, Group]:
    columns: dict[Product, list[tuple[int, int]]] = defaultdict(list)
    for index, each in enumerate(sums):
        for product, coefficient in each.products:
            columns[product].append((index, coefficient))
    groups: dict[Column, Group] = defaultdict(list)
    for product, column in columns.items():
        divisor = gcd(*(coefficient for _, coefficient in column))
        groups[tuple((at, c // divisor) for at, c in column)].append((product, divisor))
    return groups


class Products:
    def __init__(
        self, lanes: Lanes, bases: Bases, sums: Sequence[Sum], load: Callable[[int], Vector]
    ) -> None:
        self._lanes = lanes
        self._bases = bases
        self._sums = sums
        self._load = load
        self._groups = groups_of(sums)
        self._made: dict[Column, Wide] = {}

    def linear(self, terms: Factor) -> Vector:
        """A small sum of stored values, in lanes that are not negative."""
        lanes = self._lanes
        negative = sum(c * self._load(x).most for x, c in terms if c < 0)
        total = lanes.offset_for(negative)
        for value, coefficient in sorted(terms, key=lambda term: term[1]):
            total = lanes.plus_multiple(total, self._load(value), coefficient)
        return total

    def _factors(self, product: Product, divisor: int) -> tuple[Vector, Vector]:
        lanes = self._lanes
        lighter, heavier = sorted(map(self.linear, product), key=lambda each: each.most)
        if divisor * lighter.most >> FACTOR_BITS + 8:
            lighter = lanes.folded(Wide(lighter, lanes.unit.zero))
        lighter = lanes.plus_multiple(lanes.unit.zero, lighter, divisor)
        return lanes.as_factor(lighter), lanes.as_factor(heavier)

    def _added_up(self, column: Column, total: Wide) -> Iterator[Wide]:
        """Yield the total after each product."""
        for product, divisor in self._groups[column]:
            total = self._lanes.plus_product(total, *self._factors(product, divisor))
            yield total

    def _with_multiple(self, total: Wide, x: Wide, factor: int) -> Wide:
        return Wide(
            *(self._lanes.plus_multiple(*pair, factor) for pair in zip(total, x, strict=True))
        )

    def steps(self, index: int) -> Iterator[Wide]:
        """Yield after each product. The last is the sum with that index, and is not negative."""
        lanes, bases, own = self._lanes, self._bases, self._sums[index]
        columns = {x: c for x in self._groups for at, c in x if at == index}
        direct = ((index, 1),)
        others = {column: c for column, c in columns.items() if column != direct}
        for column in (each for each in others if each not in self._made):
            for total in self._added_up(column, lanes.zero):
                yield total
            self._made[column] = total
        least = (
            sum(c * self._made[column][half].most for column, c in others.items() if c < 0)
            for half in range(2)
        )
        constant = bases.stored(own.constant * bases.radix)
        total = lanes.wide_offset_for(next(least), next(least), lanes.base.words_of(constant, 2))
        if direct in columns:
            for total in self._added_up(direct, total):  # noqa: B020
                yield total
        for value, coefficient in own.linear:
            factor = lanes.constant(lanes.base.words_of(bases.stored(coefficient)))
            yield (total := lanes.plus_product(total, self._load(value), factor))
        for column, coefficient in others.items():
            total = self._with_multiple(total, self._made[column], coefficient)
        yield total
