"""The ways to multiply in an extension by x^d - c, for coefficients of any kind.

Each takes the coefficients of two factors. `times` multiplies two coefficients, and `twist`
multiplies a coefficient or a product by c. Kernels, lanes and the field form all take their
products from here, and the checks hold each to the plain definition.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import combinations, product
from operator import add
from typing import Any

Times = Callable[[Any, Any], Any]
Twist = Callable[[Any], Any]
Method = Callable[[Sequence[Any], Sequence[Any], Times, Twist], list[Any]]


def _folded(terms: Sequence[tuple[int, Any]], degree: int, twist: Twist) -> list[Any]:
    """From each term's power of x."""
    sums = {k: reduce(add, (x for power, x in terms if power == k)) for k, _ in terms}
    return [
        sums[k] + twist(sums[k + degree]) if k + degree in sums else sums[k] for k in range(degree)
    ]


def schoolbook(a: Sequence[Any], b: Sequence[Any], times: Times, twist: Twist) -> list[Any]:
    pairs = product(enumerate(a), enumerate(b))
    return _folded([(i + j, times(x, y)) for (i, x), (j, y) in pairs], len(a), twist)


def sums_of_products(a: Sequence[Any], b: Sequence[Any], times: Times, twist: Twist) -> list[Any]:
    """Only factors are twisted. Every coefficient multiplies by b[0], then by b[1], and so on."""
    degree = len(a)
    turned = [*a, *map(twist, a[1:])]
    terms = ((times(turned[k - j], b[j]) for j in range(degree)) for k in range(degree))
    return [reduce(add, each) for each in terms]


def shared_product(a: Sequence[Any], b: Sequence[Any], times: Times, twist: Twist) -> list[Any]:
    """Three products, for degree 2. Unlike Karatsuba's they are only added, so each one that is
    not shared can be fused with its reduction."""
    own = times(a[0] - a[1], b[0]), times(a[0] - twist(a[1]), b[1])
    shared = times(a[1], b[0] + twist(b[1]))
    return [each + shared for each in own]


def karatsuba(a: Sequence[Any], b: Sequence[Any], times: Times, twist: Twist) -> list[Any]:
    own = list(map(times, a, b))
    terms = [(2 * i, each) for i, each in enumerate(own)]
    for i, j in combinations(range(len(a)), 2):
        terms.append((i + j, times(a[i] + a[j], b[i] + b[j]) - (own[i] + own[j])))
    return _folded(terms, len(a), twist)


def difference_of_squares(a: Sequence[Any], _: Any, times: Times, twist: Twist) -> list[Any]:
    """A square, for degree 2 and c = -1."""
    return [times(a[0] + a[1], a[0] - a[1]), times(a[0] + a[0], a[1])]


def two_squares(a: Sequence[Any], _: Any, times: Times, twist: Twist) -> list[Any]:
    """A square, for degree 2, in which only a factor is twisted."""
    return [times(a[0], a[0]) + times(twist(a[1]), a[1]), times(a[0] + a[0], a[1])]


def square_with_sums(is_minus_one: bool) -> Method:
    """The square for degree 2 in which each coefficient is a sum of products of its own."""
    return difference_of_squares if is_minus_one else two_squares


def two_products(a: Sequence[Any], _: Any, times: Times, twist: Twist) -> list[Any]:
    """A square, for degree 2."""
    cross = times(a[0], a[1])
    return [times(a[0] + a[1], a[0] + twist(a[1])) - (cross + twist(cross)), cross + cross]
