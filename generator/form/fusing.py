"""Make one kernel, a block, of neighbouring waves, so that values can stay in registers."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from emulate.model.programs.types import width_of

from .bounds import PRODUCTS
from .merging import KernelCall, Results
from .ordering import Calls
from .terms import Form

BLOCK = "block"
# With more, a block gains nothing, and takes longer to tune and to prove.
_MOST_PRODUCTS = 12
_FUSED = (*PRODUCTS, "add", "sub", "neg", "select", "scale")


def can_fuse(call: KernelCall) -> bool:
    is_long_fraction = call.operation == "scale" and call.detail.denominator > 1
    is_half = call.operation == "scale" and call.detail == Fraction(1, 2)
    is_fused = call.operation in _FUSED and (is_half or not is_long_fraction)
    return is_fused and width_of(call.kind) == 1


def _joined(calls: Calls, waves: Sequence[Sequence[Results]]) -> list[list[Results]]:
    """Neighbouring waves of arithmetic."""
    runs: list[list[Results]] = []
    for wave in waves:
        both = [*runs[-1], *wave] if runs else []
        products = sum(calls[each].operation in PRODUCTS for each in both)
        if both and products <= _MOST_PRODUCTS and all(can_fuse(calls[each]) for each in both):
            runs[-1] = both
        else:
            runs.append(list(wave))
    return runs


def fused(form: Form, calls: Calls, waves: Sequence[Sequence[Results]]) -> Calls:
    """A block's operands are the values that it reads, but for constants. Its detail is the order
    of its products."""
    reads = Counter(operand for call in calls.values() for operand in call.operands)
    reads.update(form.results)
    found: dict[Results, KernelCall] = {}
    for wave in _joined(calls, waves):
        made = [value for results in wave for value in results]
        inside = Counter(operand for each in wave for operand in calls[each].operands)
        operands = [x for x in inside if x not in made and form.known(x) is None]
        results = tuple(value for value in made if reads[value] > inside[value])
        # A negated factor of a merged product is no node, and so has no text.
        if len(wave) == 1 or min(*results, *operands, 0) < 0 or not operands:
            found |= {each: calls[each] for each in wave}
        else:
            products = [each[0] for each in wave if calls[each].operation in PRODUCTS]
            line = calls[wave[-1]].line
            found[results] = KernelCall(BLOCK, tuple(operands), line, form.fp, products)
    return found
