"""The terms in which an operation is stated: its arguments, its results and its flag."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

from .rings import Modulus, Ring
from .rns import Rns

Kind = Literal[
    "element", "wide", "fp2", "bytes", "word", "words", "double", "digits", "temporary", "constant"
]
Values = Mapping[str, Any]
# This is the value of a true flag, which has 32 bits on every target.
FLAG_BITS = 32
FLAG_MASK = (1 << FLAG_BITS) - 1
# Under this key a meaning reads its flag, or gives it.
FLAG = "flag"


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
    # If so, a lower limb may exceed a digit, and be as large as the top limb may be.
    loose: bool = False


@dataclass(frozen=True)
class Residence:
    """How the Residents of one file lie in lanes: in vectors of numbers, one after another."""

    limbs: Limbs
    # By the elements in a Resident, the bound on each number.
    below: Mapping[int, int]

    @property
    def lanes(self) -> int:
        return self.limbs.stride // self.limbs.size

    def offsets(self, elements: int) -> tuple[int, ...]:
        """Of every lane in the vectors that so many elements take."""
        block = self.limbs.stride * self.limbs.count
        starts = range(0, block * -(-elements // self.lanes), block)
        return tuple(x + self.limbs.size * lane for x in starts for lane in range(self.lanes))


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
    limbs: Limbs | Rns | None = None
    is_odd: bool = False
    # Whether it is two numbers, one after the other, though it is not in Fp2.
    is_doubled: bool = False
    # The bytes in a string that is not as long as an encoding.
    byte_count: int = 0
    # Whether it equals its meaning as an integer, though the operation's other results need not.
    is_exact: bool = False
    # The elements of Fp in it, or in each of its entries, if they have no names.
    width: int = 0
    # For a Resident of a program: the elements in it. In limbs, any further parts are spare.
    resident: int = 0
    # For an array: the count that is its length, and that count's value if it is settled.
    length: str = ""
    laps: int | None = None
    # A count is public, and steers loops. A position is public too, and picks bits.
    is_count: bool = False
    is_position: bool = False
    # If not 0, only its remainder by this matters. Straight-line code is proved for each in turn.
    cases: int = 0

    @property
    def is_public(self) -> bool:
        return self.is_count or self.is_position

    @property
    def writable(self) -> bool:
        return self.written or self.destroyed

    @cached_property
    def parts(self) -> tuple[str, ...]:
        """The names of the numbers in the buffer, in memory order."""
        if self.width:
            numbers = self.width * ((self.laps or 0) if self.length else 1)
            return tuple(f"{self.name}.{index}" for index in range(numbers))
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


@dataclass(frozen=True)
class IsSet:
    """The value is a bit, and is the answer itself."""

    value: Any


Test = IsZero | IsReduced | IsOdd | IsSet


def among_the_results(ring: Ring, results: Values) -> Test:
    """As an operation's `flag`, it says that the results have the flag as well."""
    return IsSet(results[FLAG])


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
    # Each result is one of the inputs, limb for limb, so it keeps their bound.
    moves: bool = False
    # The result is a square root of `a` when the flag is set; either root is right.
    root: bool = False
    # The result may also be the imaginary half of an input.
    overlays_half: bool = False
    # Results equal their meaning modulo their bounds.
    wraps: bool = False
    # It takes strings of bytes apart, so a proof gives each byte a name.
    needs_bytes: bool = False
    # If several results are right: multiples of p, from the operands, the flag and the results.
    # The tests check these. The proof checks that the kernel follows `results`, which give one.
    relations: Callable[[Ring, Values], Sequence[Any]] | None = None
    # Other ways to work out the same results, which a proof may follow instead.
    restated: tuple[Callable[[Ring, Values], Values], ...] = ()
    # What it writes must lie apart from all else.
    is_apart: bool = False
    # The sizes that a helper's operation was made for.
    shape: tuple[tuple[str, int], ...] = ()

    @cached_property
    def counts(self) -> tuple[Argument, ...]:
        return tuple(each for each in self.arguments if each.is_count)

    @cached_property
    def lengths(self) -> tuple[str, ...]:
        """The counts that are the lengths of arrays."""
        return tuple(dict.fromkeys(each.length for each in self.arguments if each.length))

    def with_lengths(self, lengths: Mapping[str, int | None]) -> Self:
        """Every caller then passes those counts. None leaves a count open."""

        def settled(argument: Argument) -> Argument:
            if argument.length in lengths:
                return replace(argument, laps=lengths[argument.length])
            if argument.name not in lengths or argument.name not in self.lengths:
                return argument
            value = lengths[argument.name]
            return replace(argument, value=value, read=value is None)

        return replace(self, arguments=tuple(map(settled, self.arguments)))

    def is_exact(self, argument: Argument) -> bool:
        return self.exact or argument.is_exact

    def outcome(
        self, ring: Ring, values: Values, truth: Callable[[Test], Any]
    ) -> tuple[Values, Any]:
        """Its results and its flag. `truth` gives 1 or 0 for a test."""
        known = {**values, **{x.name: x.value for x in self.counts if x.value is not None}}
        if self.flag is among_the_results:
            results = dict(self.results(ring, known))
            return results, truth(IsSet(results.pop(FLAG)))
        flag = truth(self.flag(ring, known)) if self.flag else 0
        return self.results(ring, known | {FLAG: flag}), flag


COUNT = Argument("n", "word", below="any", native=True, is_count=True)


def in_rns(argument: Argument, form: Rns) -> Argument:
    """Any argument but elements of a fixed number stays as it is."""
    if argument.kind != "element" or argument.length:
        return argument
    return replace(argument, limbs=form, bounds=(form.below,) * len(argument.parts))


def radix_of(modulus: Modulus, argument: Argument, exponent: int = 1) -> int:
    """The Montgomery factor of its numbers, or the inverse of that."""
    if isinstance(argument.limbs, Rns):
        return pow(argument.limbs.radix, exponent, modulus.p)
    if argument.limbs:
        return pow(2, exponent * argument.limbs.montgomery_bits, modulus.p)
    return modulus.radix if exponent > 0 else modulus.radix_inverse


def stream_in(ring: Ring, values: Values, name: str, count: Any, width: int) -> Any:
    """An array of elements, with no Montgomery factor. One of unknown length is a single value."""
    if not isinstance(count, int):
        return values[name]
    numbers = (values[f"{name}.{index}"] for index in range(count * width))
    plain = [ring.residue(each * ring.radix_inverse) for each in numbers]
    return [tuple(plain[at : at + width]) for at in range(0, len(plain), width)]


def stream_as_results(ring: Ring, name: str, stream: Any) -> dict[str, Any]:
    if not isinstance(stream, list):
        return {name: stream}
    numbers = (each for entry in stream for each in entry)
    return {f"{name}.{index}": each * ring.radix for index, each in enumerate(numbers)}
