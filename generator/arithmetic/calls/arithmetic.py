"""The algebra as calls of other kernels."""

from collections.abc import Sequence
from typing import NamedTuple

from emulate.model.contract import Contract

from ...algebra.protocol import Arithmetic, Part, Product
from ...algebra.routine import Ref, Routine

OPERATIONS = (
    *("mul", "sqr", "sqr_wide", "sum_of_products"),
    *("fp2_add", "fp2_sub", "fp2_neg", "fp2_conj", "fp2_mul"),
)


class Pending(NamedTuple):
    """A call that still lacks its result. An operand is a pending copy."""

    kernel: str
    arguments: tuple[Ref, ...]


class CallArithmetic(Arithmetic[Pending]):
    """For small flash: all products share one `mul_wide` and one `redc`."""

    fp2_products = ("sums of products",)

    def __init__(self, contract: Contract, routine: Routine) -> None:
        super().__init__(contract)
        self.routine, self._stores = routine, list[tuple[Part, Pending]]()

    def _buffer(self, part: Part) -> Ref:
        return Ref("parameter", self.contract.positions[part.argument.name], part.offset)

    def load(self, part: Part) -> Pending:
        return Pending("copy", (self._buffer(part),))

    def store(self, part: Part, x: Pending) -> None:
        """The results may be in the buffers of the inputs, so they are written together, last."""
        self._stores.append((part, x))
        if len(self._stores) == len(part.argument.parts):
            for target, (kernel, arguments) in self._stores:
                self.routine.call(kernel, self._buffer(target), *arguments)

    def add(self, x: Pending, y: Pending, goal: Part | None) -> Pending:
        return Pending("add", x.arguments + y.arguments)

    def subtract(self, x: Pending | None, y: Pending, goal: Part | None) -> Pending:
        return Pending("sub", x.arguments + y.arguments) if x else Pending("neg", y.arguments)

    def multiply(self, products: Sequence[Product[Pending]], goal: Part | None) -> Pending:
        ((x, y, _),) = products
        return Pending("mul_wide", x.arguments + y.arguments)

    def reduce(
        self, products: Sequence[Product[Pending]], addend: Pending | None, goal: Part
    ) -> Pending:
        routine, (first, *rest) = self.routine, products
        routine.call("mul_wide", total := routine.temporary(2), *self.multiply([first], None)[1])
        for each in rest:
            routine.call("mul_wide", other := routine.temporary(2), *self.multiply([each], None)[1])
            routine.call("add_wide" if each.sign > 0 else "sub_wide", total, total, other)
            routine.release(other, 2)
        return Pending("redc", (total,))


class TwistingCalls(CallArithmetic):
    """A product in Fp2 where i^2 is not -1, from the field's `sum_of_products`."""

    def __init__(self, contract: Contract, routine: Routine) -> None:
        super().__init__(contract, routine)
        self._spare = routine.temporary()

    def _in_spare(self, kernel: str, *arguments: Ref) -> Pending:
        self.routine.call(kernel, self._spare, *arguments)
        return Pending("copy", (self._spare,))

    def scale(self, x: Pending, factor: int) -> Pending:
        return self._in_spare("mul_small", *x.arguments, Ref("number", factor))

    def reduce(
        self, products: Sequence[Product[Pending]], addend: Pending | None, goal: Part
    ) -> Pending:
        factors: list[Ref] = []
        for x, y, sign in products:
            factors += (x if sign > 0 else self._in_spare("neg", *x.arguments)).arguments
            factors += y.arguments
        if goal.offset:
            return Pending("sum_of_products", tuple(factors))
        return self._in_spare("sum_of_products", *factors)

    def store(self, part: Part, x: Pending) -> None:
        """The real part waits, since the imaginary one may still need what lies in its place."""
        self._stores.insert(0, (part, x))
        if part.offset:
            for target, (kernel, arguments) in self._stores:
                self.routine.call(kernel, self._buffer(target), *arguments)
