"""A value that is not yet reduced: products of small sums of stored values, and a linear part."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import gcd

from emulate.model.towers import centred

# Each stored value with its small coefficient. They share no divisor, and the first is positive.
Factor = tuple[tuple[int, int], ...]
Product = tuple[Factor, Factor]

# A stored value times any constant is no larger than a product of two, over this.
_LINEAR_TERMS_IN_A_PRODUCT = 8
# So many halves of products, of either sign, fit in a lane.
_MOST_WIDE_TERMS = 1 << 10


def weight_of(factor: Iterable[tuple[object, int]]) -> int:
    return sum(abs(coefficient) for _, coefficient in factor)


@dataclass(frozen=True)
class Sum:
    """The coefficients of the products are small. The others are anything modulo p."""

    products: tuple[tuple[Product, int], ...] = ()
    linear: tuple[tuple[int, int], ...] = ()
    constant: int = 0

    @staticmethod
    def of(value: int) -> "Sum":
        return Sum(linear=((value, 1),))

    @staticmethod
    def combined(p: int, multiples: Iterable[tuple[int, "Sum"]]) -> "Sum":
        products = Counter[Product]()
        linear = Counter[int]()
        constant = 0
        for factor, each in multiples:
            for pair, coefficient in each.products:
                products[pair] += factor * coefficient
            for value, coefficient in each.linear:
                linear[value] += factor * coefficient
            constant += factor * each.constant
        return Sum(
            tuple(sorted(term for term in products.items() if term[1])),
            tuple(sorted((x, centred(c, p)) for x, c in linear.items() if c % p)),
            centred(constant, p),
        )

    @property
    def is_constant(self) -> bool:
        return not (self.products or self.linear)

    @property
    def is_a_move(self) -> bool:
        """Whether it is a constant, a stored value or the negative of one, and so is in range."""
        is_single = not (self.products or self.constant) and weight_of(self.linear) == 1
        return is_single or self.is_constant

    @cached_property
    def load(self) -> int:
        """Its size once it is multiplied out, in products of two stored values."""
        terms = Counter[tuple[int, int]]()
        for (one, other), coefficient in self.products:
            for (x, first), (y, second) in product(one, other):
                terms[min(x, y), max(x, y)] += coefficient * first * second
        return sum(map(abs, terms.values())) + 1 + len(self.linear) // _LINEAR_TERMS_IN_A_PRODUCT

    def fits(self, room: int) -> bool:
        return self.load <= room and weight_of(self.products) <= _MOST_WIDE_TERMS

    @cached_property
    def factor_values(self) -> frozenset[int]:
        return frozenset(x for (one, other), _ in self.products for x, _ in (*one, *other))

    @cached_property
    def values(self) -> tuple[int, ...]:
        return tuple(sorted(self.factor_values.union(x for x, _ in self.linear)))

    def as_factor(self) -> tuple[int, Factor]:
        """Its linear part, as a multiple of a factor."""
        scale = gcd(*(c for _, c in self.linear)) * (1 if self.linear[0][1] > 0 else -1)
        return scale, tuple((x, c // scale) for x, c in self.linear)

    def renamed(self, names: Mapping[int, int]) -> "Sum":
        """Only for code and for text, since its factors may no longer be in order."""

        def factor(terms: Factor) -> Factor:
            return tuple((names[x], c) for x, c in terms)

        products = tuple(((factor(x), factor(y)), c) for (x, y), c in self.products)
        return Sum(products, factor(self.linear), self.constant)


@dataclass(frozen=True)
class Choice:
    """Between two sums that are each a constant or a stored value."""

    if_set: Sum
    if_clear: Sum

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(sorted({*self.if_set.values, *self.if_clear.values}))

    def renamed(self, names: Mapping[int, int]) -> "Choice":
        return Choice(self.if_set.renamed(names), self.if_clear.renamed(names))


# What a stage can store.
Definition = Sum | Choice
