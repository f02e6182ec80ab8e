"""Bound every value of a field form, and keep only the reductions that the bounds need."""

from collections.abc import Mapping, Sequence

from emulate.model.layout import Layout

from .merging import KernelCall

PRODUCTS = ("mul", "sqr", "sum_of_products")
# The kernels for these take ranges of their own. Every other step takes and gives elements.
WITH_RANGES = (*PRODUCTS, "add", "sub", "neg", "add_sub")
# In Fp2, by how much the kernels' own sums and offsets enlarge what they reduce.
_FP2_GROWTH = {"mul": 3, "sqr": 4, "sum_of_products": 3}


def _fp2_growth(operation: str, layout: Layout) -> int:
    """Words bound (a + b)(a - b + kp) with its terms multiplied out, and two of those cancel."""
    is_tighter = operation == "sqr" and layout.saturated and layout.nonresidue == -1
    return _FP2_GROWTH[operation] - is_tighter


def fits(operation: str, operands: Sequence[int], in_fp2: bool, layout: Layout) -> bool:
    """Whether a product of operands below these multiples of p comes out below 2p unaided."""
    if layout.is_plain:  # a fold takes any product
        return max(operands) * layout.p <= 1 << layout.limbs * layout.limb_bits
    factors = [*operands] * (2 if operation == "sqr" else 1)
    load = sum(map(int.__mul__, factors[::2], factors[1::2]))
    return load * (_fp2_growth(operation, layout) if in_fp2 else 1) * layout.p <= layout.radix


class Bounds:
    """In multiples of p. Each value starts out lazy, and is reduced only if a use needs that."""

    def __init__(
        self, calls: Mapping[int, KernelCall], results: Sequence[int], layout: Layout
    ) -> None:
        self._calls, self._layout = calls, layout
        self.element = layout.element_below // layout.p
        # In unsigned limbs each doubling costs a reduction one more subtraction.
        room = (1 << (layout.montgomery_bits or layout.limbs * layout.limb_bits)) // layout.p
        self._most = room if layout.saturated else min(room, 4 * self.element)
        self._reduced = calls.keys() & results
        self._below: dict[int, int] = {}
        order, culprit = list(calls), next(iter(calls), None)
        # A reduction changes no bound before it, so the search goes on from there.
        while culprit is not None:
            if (culprit := self._first_culprit(order[order.index(culprit) :])) is not None:
                self._reduced.add(culprit)

    def __getitem__(self, value: int) -> int:
        return self._below.get(value, self.element)

    def _lazy(self, operation: str, operands: list[int]) -> int:
        if operation in PRODUCTS:
            return 2
        # A negation adds a multiple of p, which it reaches for 0.
        return sum(operands) + (operation == "neg") if operation in WITH_RANGES else self.element

    def _accepts(self, call: KernelCall, operands: list[int]) -> bool:
        if call.operation in PRODUCTS:
            return fits(call.operation, operands, call.in_fp2, self._layout)
        return call.operation in WITH_RANGES and sum(operands) <= self._most

    def _first_culprit(self, values: Sequence[int]) -> int | None:
        for value in values:
            operation, operands, *_ = self._calls[value]
            bounds = [self[operand] for operand in operands]
            if max(bounds) > self.element and not self._accepts(self._calls[value], bounds):
                return max(operands, key=self.__getitem__)
            lazy = self._lazy(operation, bounds)
            is_reduced = value in self._reduced or lazy > self._most
            self._below[value] = self.element if is_reduced else lazy
        return None
