"""A product in a tower, on words: from double-width products, or from the kernels for Fp2."""

from collections.abc import Sequence
from functools import lru_cache, partial

from emulate.model.rings import PlainModulus
from emulate.model.towers import Tower

from .terms import MOST_ADDITIONS, Double, Form, Term
from .tower_methods import Methods, Numbers, cheapest, unreduced

# What each kernel costs.
Prices = tuple[tuple[str, int], ...]
PRICED = (
    *("add", "sub", "neg", "mul", "sqr", "fp2_mul", "fp2_sqr"),
    *("mul_wide", "sqr_wide", "add_wide", "sub_wide", "redc"),
)

_Zeros = tuple[tuple[bool, ...], ...]


def _by_a_kernel(floor: Tower, x: Sequence[Term], y: Sequence[Term]) -> list[Double] | None:
    form = x[0].form
    if floor != form.fp2 or any(each.is_cheap_factor() for each in (*x, *y)):
        return None
    one, other = (Term(form, form.pack([t.index for t in each], floor), floor) for each in (x, y))
    product = (one * other).index
    return [Double(Term(form, form.part(product, at, form.fp), form.fp)) for at in range(2)]


def _product(
    tower: Tower, x: Sequence[Term], y: Sequence[Term], in_fp2: bool, methods: Methods
) -> list[Term]:
    numbers = Numbers(Double.product, Term.is_zero)
    numbers = numbers._replace(whole=_by_a_kernel) if in_fp2 else numbers
    return [each.reduced() for each in unreduced(tower, x, y, methods, numbers)]


@lru_cache(256)
def _cheapest_way(
    modulus: PlainModulus, tower: Tower, is_square: bool, zeros: _Zeros, prices: Prices
) -> tuple[bool, Methods]:
    by_kernel = dict(prices)

    def price(in_fp2: bool, methods: Methods) -> float:
        form = Form("", modulus, MOST_ADDITIONS)

        def number(is_zero: bool) -> Term:
            node = form.constant((0,), form.fp) if is_zero else form.add_parameter(form.fp, 0)
            return Term(form, node, form.fp)

        x, y = (tuple(map(number, each)) for each in zeros)
        product = _product(tower, x, x if is_square else y, in_fp2, methods)
        form.results = [each.index for each in product]
        kernels = ("fp2_" * (form.types[at] == form.fp2) + form.nodes[at].step for at in form.order)
        return sum(by_kernel.get(each, 0) for each in kernels)

    ways = {in_fp2: cheapest(tower, is_square, partial(price, in_fp2)) for in_fp2 in (False, True)}
    in_fp2 = ways[True].price < ways[False].price
    return in_fp2, ways[in_fp2].methods


def product_in(tower: Tower, x: Sequence[Term], y: Sequence[Term], prices: Prices) -> list[Term]:
    """With no prices, it takes Karatsuba's method and one reduction for each coefficient."""
    if not prices:
        return _product(tower, x, y, False, {})
    zeros = tuple(tuple(term.is_zero() for term in each) for each in (x, y))
    return _product(tower, x, y, *_cheapest_way(x[0].form.modulus, tower, x == y, zeros, prices))
