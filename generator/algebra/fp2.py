"""Products in Fp2 = Fp[i] / (i^2 - n) as expressions. Each method takes two reductions."""

from collections.abc import Sequence
from functools import reduce as fold
from operator import add, mul

from . import extensions
from .expressions import Expression, reduce, share

# A real and an imaginary part.
Pair = Sequence[Expression]
SIDE_BY_SIDE = "one part per lane"
_PRODUCTS = {
    "sums of products": extensions.sums_of_products,
    "three products": extensions.shared_product,
    SIDE_BY_SIDE: extensions.sums_of_products,
}


def _signed_sum(terms: Sequence[tuple[int, Expression]]) -> Expression:
    (_, first), *rest = terms
    return fold(lambda total, term: total.plus(*term), rest, first)


def _reduced(parts: Pair) -> Pair:
    """Products that both parts have are summed once."""
    terms = [sorted(each.addends(), key=lambda term: term[1].first_name) for each in parts]
    common = [term for term in terms[0] if term in terms[1]]
    shared = [(1, share(_signed_sum(common)))] if common else []
    return [reduce(_signed_sum([x for x in own if x not in common] + shared)) for own in terms]


def _by(method: extensions.Method, pairs: Sequence[tuple[Pair, Pair]], n: int, name: str) -> Pair:
    def twist(x: Expression) -> Expression:
        return x.times(n) if n > 0 else -x.times(-n)

    # Two lanes of one vector cannot add in one and subtract in the other.
    times = mul if name == SIDE_BY_SIDE else Expression.with_sign_outside
    products = [method(a, b, times, twist) for a, b in pairs]
    parts = [fold(add, each) for each in zip(*products, strict=True)]
    return list(map(reduce, parts)) if name == SIDE_BY_SIDE else _reduced(parts)


def sum_of_products(pairs: Sequence[tuple[Pair, Pair]], name: str, n: int) -> Pair:
    return _by(_PRODUCTS[name], pairs, n, name)


def square(a: Pair, name: str, n: int) -> Pair:
    method = extensions.square_with_sums(n == -1 and name != "sums of products")
    return _by(method, [(a, a)], n, name)
