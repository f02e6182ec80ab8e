"""Multiply in a tower with a method for each floor, and search for the cheapest methods."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from emulate.model.towers import Tower, minus, plus

from ..algebra import extensions
from ..algebra.extensions import Method

_PRODUCTS = (extensions.karatsuba, extensions.sums_of_products, extensions.schoolbook)

# By the width of a floor, and by whether it is for squares there.
Methods = Mapping[tuple[int, bool], Method]


class Numbers(NamedTuple):
    """What the method needs to know of the numbers in Fp."""

    # It need not reduce.
    times: Callable[[Any, Any], Any]
    is_zero: Callable[[Any], bool]
    # It may multiply in a floor by other means, and else gives None.
    whole: Callable[[Tower, Any, Any], Sequence[Any] | None] = lambda floor, x, y: None


class Priced(NamedTuple):
    price: float
    methods: Methods


class _Coefficient(tuple[Any, ...]):
    def __add__(self, other: Any) -> "_Coefficient":
        return _Coefficient(plus(self, other))

    def __sub__(self, other: Any) -> "_Coefficient":
        return _Coefficient(minus(self, other))


def _options(floor: Tower, is_square: bool) -> Sequence[Method]:
    """The first is the default."""
    if not is_square or floor.degree > 2:
        return _PRODUCTS
    if floor.constant == (-1, *[0] * (len(floor.constant) - 1)):
        return extensions.difference_of_squares, extensions.schoolbook
    return extensions.two_products, extensions.two_squares, *_PRODUCTS


def unreduced(
    tower: Tower, x: Sequence[Any], y: Sequence[Any], methods: Methods, numbers: Numbers
) -> Sequence[Any]:
    if not (base := tower.base):
        return _Coefficient([numbers.times(x[0], y[0])])
    if (whole := numbers.whole(tower, x, y)) is not None:
        return _Coefficient(whole)
    a, b = (list(map(_Coefficient, tower.coefficients(tuple(each)))) for each in (x, y))
    method = methods.get((tower.width, a == b), _options(tower, a == b)[0])
    present = [sum(not all(map(numbers.is_zero, each)) for each in side) for side in (a, b)]
    is_sparse = present[0] * present[1] <= tower.degree * (tower.degree + 1) // 2 - (
        tower.degree > 2
    )
    if is_sparse and method in (extensions.karatsuba, extensions.shared_product):
        method = extensions.schoolbook
    found = method(
        a,
        b,
        lambda one, other: unreduced(base, one, other, methods, numbers),
        lambda each: _Coefficient(base.product(tuple(each), tower.constant)),
    )
    return _Coefficient(number for each in found for number in each)


def _neighbours(tower: Tower, is_square: bool, methods: Methods) -> Iterator[Methods]:
    for floor in reversed(tower.floors[1:]):
        for key in ((floor.width, each) for each in {False, is_square}):
            others = (x for x in _options(floor, key[1]) if x is not methods.get(key))
            yield from ({**methods, key: each} for each in others)


def cheapest(tower: Tower, is_square: bool, price: Callable[[Methods], float]) -> Priced:
    """From each method on every floor, it changes one floor at a time while that gains."""
    starts = ({(floor.width, False): each for floor in tower.floors[1:]} for each in _PRODUCTS)
    least, best = min(((price(each), each) for each in starts), key=lambda each: each[0])
    while True:
        trials = ((price(each), each) for each in _neighbours(tower, is_square, best))
        cost, methods = min(trials, key=lambda each: each[0], default=(least, best))
        if cost >= least:
            return Priced(least, best)
        least, best = cost, dict(methods)
