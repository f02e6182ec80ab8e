"""What the algebra asks of a way to hold numbers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from emulate.model.contract import Contract
from emulate.model.signatures import Argument

from ..ir.program import Place, Program

# A number as an implementation holds it. It carries a bound, from which the implementation decides
# where a carry pass or a correction is needed.
N = TypeVar("N")


class Part(NamedTuple):
    """One number of a contract, such as the real part of an argument."""

    name: str
    argument: Argument
    # In bytes from the start of the argument.
    offset: int
    below: int

    @property
    def is_double(self) -> bool:
        return self.argument.kind == "wide"

    def place(self, program: Program, offset: int, size: int) -> Place:
        return Place(program.parameters[self.argument.name], self.offset + offset, size)


def parts_of(contract: Contract) -> dict[str, Part]:
    return {
        name: Part(name, each, contract.layout.start(each, index), contract.bound(each, name))
        for each in contract.operation.arguments
        for index, name in enumerate(each.parts)
    }


def parameter_names(contract: Contract) -> list[str]:
    return ["=".join(each.name for each in shared) or "_" for shared in contract.parameters]


class Product(NamedTuple, Generic[N]):
    """It is a square when both factors are the same object."""

    x: N
    y: N
    sign: int = 1


class Arithmetic(ABC, Generic[N]):
    """A `goal` is the part that a value is meant for. With none, the value will be a factor, and it
    may grow as large as is cheapest."""

    # The methods in `fp2.py` that suit it. The first is the default.
    fp2_products: ClassVar[tuple[str, ...]]
    fp2_squares: ClassVar[tuple[str, ...]] = ("difference of squares",)
    # Whether a sum takes so long to become a factor that it may pay to work them all out first.
    factors_are_slow: ClassVar = False

    def __init__(self, contract: Contract) -> None:
        self.contract, self.layout, self.p = contract, contract.layout, contract.layout.p
        self.parts = parts_of(contract)
        # Whether results must equal their formulas as integers, and not only modulo p.
        self.is_exact = contract.operation.exact

    @abstractmethod
    def load(self, part: Part) -> N: ...

    @abstractmethod
    def store(self, part: Part, x: N) -> None:
        """It first brings the number into the part's range."""

    @abstractmethod
    def add(self, x: N, y: N, goal: Part | None) -> N: ...

    @abstractmethod
    def subtract(self, x: N | None, y: N, goal: Part | None) -> N:
        """With no x, it negates y."""

    @abstractmethod
    def multiply(self, products: Sequence[Product[N]], goal: Part | None) -> N:
        """Their sum, at double width."""

    @abstractmethod
    def reduce(self, products: Sequence[Product[N]], addend: N | None, goal: Part) -> N:
        """The products and a double-width addend, over R. One step, so that the two can overlap."""

    # An implementation needs the rest only for the operations that it serves.

    def scale(self, x: N, factor: int) -> N:
        """By a positive constant that fits in a word."""
        raise NotImplementedError

    def reduce_side_by_side(self, sums: Sequence[Sequence[Product[N]]], goal: Part) -> Sequence[N]:
        raise NotImplementedError

    def add_and_subtract(self, x: N, y: N) -> tuple[N, N]:
        raise NotImplementedError

    def subtract_and_return_borrow(self, x: N, y: N) -> N:
        raise NotImplementedError

    def halve(self, x: N, goal: Part) -> N:
        raise NotImplementedError

    def move_if(self, condition: Part, target: Part, source: Part, swaps: bool) -> None:
        raise NotImplementedError

    def reverse_bytes(self, target: Part, source: Part) -> None:
        raise NotImplementedError

    def return_low_bit(self, x: N) -> None:
        raise NotImplementedError

    def return_whether_zero(self, x: N) -> None:
        raise NotImplementedError

    def one_for_zero(self, x: N, others: Sequence[N]) -> list[N]:
        """x and the others; or the element 1 and zeros if x is 0, which the kernel returns."""
        raise NotImplementedError

    def keep_and_return_whether_reduced(self, x: N) -> N:
        """x if it is below p, and otherwise 0."""
        raise NotImplementedError
