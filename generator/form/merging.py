"""A field form's nodes as calls, with neighbours that one kernel can do joined."""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from emulate.model.programs.types import Type, width_of
from emulate.model.towers import centred

from .terms import Form

Results = tuple[int, ...]
_DENOMINATORS, _LARGEST_FACTOR = (1, 2, 4, 8), (1 << 32) - 1


class KernelCall(NamedTuple):
    # The name of the kernel in Fp, or of the step.
    operation: str
    operands: tuple[int, ...]
    line: int
    # That of each result.
    kind: Type
    detail: Any = None

    @property
    def in_fp2(self) -> bool:
        return width_of(self.kind) == 2


def _as_scaling(form: Form, index: int) -> KernelCall | None:
    """A product with a word over a small power of two needs no whole multiplication."""
    step, operands, _ = form.nodes[index]
    for x, other in zip(operands, reversed(operands), strict=True) if step == "mul" else ():
        value = form.known(other)
        for denominator in _DENOMINATORS if value and not any(value[1:]) else ():
            numerator = centred(value[0] * denominator, form.fp.p)
            if abs(numerator) <= _LARGEST_FACTOR:
                factor = Fraction(numerator, denominator)
                return KernelCall("scale", (x,), form.lines[index], form.types[index], factor)
    return None


def calls_of(form: Form, merges: Callable[[bool], bool], scales: bool) -> dict[int, KernelCall]:
    """By the value that each makes, in order. A value is a node, or for a negated factor that
    a merge needs, the complement of the product's node. `merges` is told if a sum is in Fp2."""
    uses = Counter(operand for index in form.order for operand in form.nodes[index].operands)
    uses.update(form.results)
    calls: dict[int, KernelCall] = {}
    for index in form.order:
        name, operands, detail = form.nodes[index]
        call = KernelCall(name, operands, form.lines[index], form.types[index], detail)
        # In Fp2 a square costs so much less than a product that merging it would lose.
        products = ("mul",) if call.in_fp2 else ("mul", "sqr")
        lone = all(x in calls and calls[x].operation in products and uses[x] == 1 for x in operands)
        if name in ("add", "sub") and lone and merges(call.in_fp2):
            (a, b), (c, d) = ((calls.pop(x).operands * 2)[:2] for x in operands)
            if name == "sub":
                calls[~operands[1]] = call._replace(operation="neg", operands=(c,))
                c = ~operands[1]
            calls[index] = call._replace(operation="sum_of_products", operands=(a, b, c, d))
        elif operands:
            calls[index] = (scales and _as_scaling(form, index)) or call
    return calls


def paired(
    calls: Mapping[int, KernelCall], may_pair: Callable[[int], bool], swaps: bool
) -> dict[Results, KernelCall]:
    """The sum and the difference of two values become one call, and so do the halves of a swap."""
    sums = {s.operands: v for v, s in calls.items() if s.operation == "add" and may_pair(v)}
    choices = {s.operands: v for v, s in calls.items() if s.operation == "select" and swaps}
    both: dict[int, tuple[Results, KernelCall]] = {}
    for value, call in calls.items():
        total = sums.get(tuple(sorted(call.operands)))
        if call.operation == "sub" and may_pair(value) and total is not None and total not in both:
            both[total] = both[value] = (total, value), call._replace(operation="add_sub")
        elif call.operation == "select" and width_of(call.kind) and value not in both:
            bit, if_set, if_clear = call.operands
            if (other := choices.get((bit, if_clear, if_set))) is not None:
                swap = call._replace(operation="cswap", operands=(if_clear, if_set, bit))
                both[value] = both[other] = (value, other), swap
    return dict(both.get(value, ((value,), call)) for value, call in calls.items())
