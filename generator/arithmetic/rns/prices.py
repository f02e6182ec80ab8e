"""What sums cost, in the turns of a vector multiplier, before any code is written for them."""

from collections.abc import Sequence

from .bases import Bases
from .products import groups_of
from .sums import Definition, Sum

_FOLD = 3


def reduction_price(bases: Bases) -> float:
    """Two changes of base, three folds, the division in the second base, and the correction."""
    return bases.first.vectors * (4 * len(bases.first.moduli) + 3 * _FOLD + 4 + 1)


def price_of(bases: Bases, definitions: Sequence[Definition]) -> float:
    """For those of one stage. A reduction already fills the other units, so any op counts."""
    sums = [each for each in definitions if isinstance(each, Sum) and not each.is_a_move]
    groups = groups_of(sums)
    terms = [term for group in groups.values() for term in group]
    multiplies = 2 * (len(terms) + sum(len(each.linear) for each in sums))
    factors = {factor for product, _ in terms for factor in product}
    additions = sum(len(factor) - 1 for factor in factors) + sum(x > 1 for _, x in terms)
    additions += 2 * sum(abs(c).bit_length() for column in groups for _, c in column)
    vectors = 2 * bases.first.vectors
    others = additions + len(definitions)
    return vectors * (multiplies + others) + len(sums) * reduction_price(bases)
