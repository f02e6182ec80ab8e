"""What a name can stand for while a program is read, besides Python's integers and fractions."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from ...errors import BadInput
from ..towers import Tower
from .graph import Function
from .limits import MOST_BITS, MOST_ITEMS, require_at_most
from .types import BIT, Bit, Bits, Count, Type

Number = int | Fraction


@dataclass(frozen=True, eq=False)
class Value:
    """It is either known, or a node of a function."""

    kind: Type
    known: Any = None
    function: Function | None = None
    node: int = -1

    @property
    def is_known(self) -> bool:
        return self.function is None


def known_bit(value: int) -> Value:
    return Value(BIT, int(value))


def is_element(x: object) -> bool:
    return isinstance(x, Value) and isinstance(x.kind, Tower)


def is_bit(x: object) -> bool:
    return isinstance(x, Value) and isinstance(x.kind, Bit)


@dataclass(eq=False)
class Container:
    """Python would change it in place. Here a change makes a new one, and the old one may then not
    be read. So every program that is accepted means what it would in Python."""

    changed_on_line: int = field(default=0, init=False)
    # Whether it belongs to the top level, which no function may change.
    is_shared: bool = field(default=False, init=False)


@dataclass(eq=False)
class Items(Container):
    items: tuple[Any, ...]
    is_tuple: bool = False

    def __post_init__(self) -> None:
        require_at_most(len(self.items), MOST_ITEMS, "the length of a list")


class Run(NamedTuple):
    """Neighbouring bits of one value."""

    source: Value
    start: int
    length: int


@dataclass(eq=False)
class BitString(Container):
    """Lowest bit first."""

    runs: tuple[Run, ...]

    def __post_init__(self) -> None:
        self.size = sum(run.length for run in self.runs)
        require_at_most(self.size, MOST_BITS, "the size of some Bits")
        if not self.size:
            raise BadInput("Bits need at least one bit")

    @staticmethod
    def of(value: Value) -> "BitString":
        assert isinstance(value.kind, Bit | Bits)
        return BitString((Run(value, 0, value.kind.size),))


@dataclass(frozen=True)
class Index:
    """A public integer that changes from lap to lap: `start`, plus multiples of loops' laps."""

    start: int
    # Each loop's laps so far, the most that those can be, and their multiple.
    terms: tuple[tuple[Value, int, int], ...]
    is_known = False

    @property
    def ends(self) -> tuple[int, int]:
        spans = [most * slope for _, most, slope in self.terms]
        least = sum(span for span in spans if span < 0)
        return self.start + least, self.start + sum(spans) - least


@dataclass(eq=False)
class Sweep:
    """The variable of a loop over a Count. It can only pick an entry of an array that long."""

    count: Value
    body: Function
    # By stream, the parameter of the body that is its entry.
    entries: dict[Value, Value] = field(default_factory=dict)
    is_known = False


@dataclass(eq=False)
class Array(Container):
    """An array whose length is a Count."""

    count: Value
    shape: Any
    # It is a stream, or else the same entry all through.
    stream: Value | None = None
    filling: Any = None
    # What the loop in hand has put in the entry that it is at.
    new_entry: Any = None
    is_known = False


@dataclass(frozen=True)
class ListOf:
    """The type T[n]."""

    shape: Any
    length: int | Value
    # It changes only how an exported function's buffer holds the values.
    is_resident: bool = False

    def __str__(self) -> str:
        length = self.length if isinstance(self.length, int) else "a Count"
        text = f"{named(self.shape)}[{length}]"
        return f"Resident[{text}]" if self.is_resident else text


def named(shape: Any) -> str:
    return f"({', '.join(map(named, shape))})" if isinstance(shape, tuple) else str(shape)


def is_count(x: object) -> bool:
    return isinstance(x, Value) and isinstance(x.kind, Count)


def described(x: object) -> str:
    """For a message."""
    match x:
        case Value(kind=Tower() as tower):
            return f"an element of {tower}"
        case Value(kind=kind):
            return f"a {kind}"
        case BitString():
            return f"Bits[{x.size}]"
        case Items(items=items, is_tuple=is_tuple):
            return f"a {'tuple' if is_tuple else 'list'} of {len(items)}"
        case Array():
            return "an array whose length is a Count"
        case Index() | Sweep():
            return "a loop's variable"
        case bool():
            return "a truth value"
        case int():
            return "an integer"
        case Fraction():
            return "a fraction"
        case Tower() | Bit() | Bits() | Count() | ListOf():
            return f"the type {x}"
    return "nothing" if x is None else getattr(x, "description", "a function")


def containers(x: Any) -> Iterator[Container]:
    if isinstance(x, Container):
        yield x
    for each in x.items if isinstance(x, Items) else ():
        yield from containers(each)


def fresh(x: Any) -> Any:
    """Refuse what has been changed under another name."""
    if isinstance(x, Container) and x.changed_on_line:
        raise BadInput(
            f"line {x.changed_on_line} changed this under another name; "
            "change a copy, as in x[:], or return the new value"
        )
    return x
