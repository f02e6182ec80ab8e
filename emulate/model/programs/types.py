"""The types of the values in a function's graph. An element's type is its tower."""

from dataclasses import dataclass

from ..towers import Tower


@dataclass(frozen=True)
class Row:
    """So many elements of Fp, side by side."""

    width: int


@dataclass(frozen=True)
class Bit:
    size = 1

    def __str__(self) -> str:
        return "Bit"


@dataclass(frozen=True)
class Bits:
    size: int

    def __str__(self) -> str:
        return f"Bits[{self.size}]"


@dataclass(frozen=True)
class Count:
    """A public number: an argument, or the laps that a loop has done."""

    def __str__(self) -> str:
        return "Count"


@dataclass(frozen=True)
class Stream:
    """An array whose length is a Count. Each entry is so many elements of Fp."""

    width: int


@dataclass(frozen=True)
class Several:
    """The results of a call or a loop."""

    types: tuple["Type", ...]


Type = Tower | Row | Bit | Bits | Count | Stream | Several
BIT, COUNT = Bit(), Count()


def width_of(kind: Type) -> int:
    """The elements of Fp in a value, or in each entry of a stream."""
    return kind.width if isinstance(kind, Tower | Row | Stream) else 0


def size_of(kind: Type) -> int:
    """The bits in a value that is an integer."""
    return kind.size if isinstance(kind, Bit | Bits) else 0
