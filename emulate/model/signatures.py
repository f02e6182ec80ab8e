"""The terms in which an operation is stated: its arguments, its results and its flag."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Protocol, TypeVar

Kind = Literal[
    "element", "wide", "fp2", "bytes", "word", "words", "double", "digits", "temporary", "constant"
]
Values = Mapping[str, Any]
# This is the value of a true flag, which has 32 bits on every target.
FLAG_BITS = 32
FLAG_MASK = (1 << FLAG_BITS) - 1


class Ring(Protocol):
    """What an operation's meaning may use besides +, - and *."""

    p: int
    radix: int
    radix_inverse: int
    nonresidue: int

    def power(self, value: Any, exponent: int) -> Any:
        """value^exponent modulo p."""

    def low_bit(self, value: Any) -> Any: ...

    def factor(self, value: Any) -> Any:
        """The same residue, in a form that keeps a formula's products short."""

    def is_zero(self, value: Any) -> Any:
        """1 if the value is a multiple of p, and else 0."""

    def nonzero(self, value: Any) -> Any:
        """The element itself, or the element 1 in place of 0."""

    def root(self, value: Any) -> Any:
        """Whichever root of the element `sqrt` gives."""

    def canonical(self, value: Any) -> Any:
        """The residue, as the integer below p."""

    def reversed(self, value: Any) -> Any:
        """The number with the bytes of an encoding in the other order."""

    def quotient(self, value: Any, bits: int) -> Any:
        """The integer over 2^bits, rounded down."""

    def concrete(self, value: Any) -> int:
        """For a meaning that branches on the value, and so has a proof of its own."""


@dataclass(frozen=True)
class Limbs:
    """Numbers as vector lanes hold them. Each limb but the top one is a digit, and the top one
    takes the rest. A number stands for its value over 2^montgomery_bits."""

    bits: int
    count: int
    # The bytes in a limb, and from the start of one limb to that of the next.
    size: int
    stride: int
    montgomery_bits: int
    # If so, a bound is on the magnitude.
    signed: bool = False


@dataclass(frozen=True)
class Argument:
    name: str
    kind: Kind
    read: bool = True
    written: bool = False
    below: str = "element_below"
    # A word is 32 bits on every target, unless it is native.
    native: bool = False
    # If it is an array, the names of its values.
    entries: tuple[str, ...] = ()
    # The kernel may leave anything in the buffer, apart from a result.
    destroyed: bool = False
    # The bytes in a temporary, a constant or digits, or in a result's buffer with room to spare.
    size: int = 0
    # Every caller passes this value, in a word or in a constant's buffer.
    value: int | None = None
    # Only bit 0 of a condition counts, or one bit for each element where several are packed.
    is_condition: bool = False
    # Where each part lies, if they are not one after another, and the bound on each.
    offsets: tuple[int, ...] = ()
    bounds: tuple[int, ...] = ()
    # The form of its numbers, if that is not the form of the manifest's elements.
    limbs: Limbs | None = None
    is_odd: bool = False
    # Whether it is two numbers, one after the other, though it is not in Fp2.
    is_doubled: bool = False

    @property
    def writable(self) -> bool:
        return self.written or self.destroyed

    @cached_property
    def parts(self) -> tuple[str, ...]:
        """The names of the numbers in the buffer, in memory order."""
        if self.entries:
            halves = (".re", ".im") if self.kind == "fp2" else ("",)
            return tuple(f"{self.name}.{entry}{half}" for entry in self.entries for half in halves)
        is_pair = self.kind == "fp2" or self.is_doubled
        return (f"{self.name}0", f"{self.name}1") if is_pair else (self.name,)


@dataclass(frozen=True)
class IsZero:
    """True when the value is a multiple of p."""

    value: Any


@dataclass(frozen=True)
class IsReduced:
    """True when the value is below p."""

    value: Any


@dataclass(frozen=True)
class IsOdd:
    """True when the value is odd."""

    value: Any


Test = IsZero | IsReduced | IsOdd


@dataclass(frozen=True)
class Operation:
    name: str
    formula: str
    arguments: tuple[Argument, ...]
    results: Callable[[Ring, Values], Values]
    # Results equal their meaning as integers, not only modulo p.
    exact: bool = False
    # The kernel returns the flag as all ones or zero. The results read it as v["flag"], 1 or 0.
    flag: Callable[[Ring, Values], Test] | None = None
    true_is: int = FLAG_MASK
    # Each result is one of the inputs, so it keeps their bound.
    moves: bool = False
    # The result is a square root of `a` when the flag is set; either root is right.
    root: bool = False
    # The result may also be the imaginary half of an input.
    overlays_half: bool = False
    # If it repeats a step COUNT times, this pairs each part of the result with the input it feeds.
    feeds: tuple[tuple[str, str], ...] = ()
    # Results equal their meaning modulo their bounds.
    wraps: bool = False
    # Its meaning depends on its operands as integers, and not only on their residues.
    needs_integers: bool = False
    # If several results are right: multiples of p, from the operands, the flag and the results.
    # The tests check these. The proof checks that the kernel follows `results`, which give one.
    relations: Callable[[Ring, Values], Sequence[Any]] | None = None
    # If its arrays have as many values as its argument n says, this gives it for another n.
    for_count: Callable[[int], "Operation"] | None = None
    # The sizes that a helper's operation was made for.
    shape: tuple[tuple[str, int], ...] = ()

    @property
    def is_nonlinear_step(self) -> bool:
        """Whether a formula uses this operation to multiply or invert its operands."""
        names = ("mul", "sqr", "inv", "sum_of_products", "half", "mul_small")
        return self.name.removeprefix("fp2_") in names


# The count is public, so a kernel may branch on it.
COUNT = Argument("n", "word", below="any", native=True)
Step = TypeVar("Step", bound=Operation)


def repeated(step: Step, formula: str, feeds: Mapping[str, str]) -> Step:
    """The operation that takes a count too, and applies the step so many times."""

    def results(f: Ring, v: Values) -> Values:
        values = dict(v)
        for _ in range(v[COUNT.name]):
            values |= {feeds[part]: value for part, value in step.results(f, values).items()}
        return {part: values[fed] for part, fed in feeds.items()}

    arguments, pairs = (*step.arguments, COUNT), tuple(feeds.items())
    return replace(step, formula=formula, arguments=arguments, results=results, feeds=pairs)
