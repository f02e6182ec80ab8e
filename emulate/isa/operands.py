"""A decoded instruction, and the kinds of operand that it can have."""

from dataclasses import dataclass

from .usage import Usage


@dataclass(frozen=True)
class Shift:
    kind: str
    amount: int | str


@dataclass(frozen=True)
class Address:
    base: str
    offset: int | str = 0
    shift: Shift | None = None
    writeback: bool = False

    def span(self, size: int) -> tuple[int, int] | None:
        """For the usage of an access to so many bytes."""
        if self.writeback or not isinstance(self.offset, int):
            return None
        return self.offset, self.offset + size


@dataclass(frozen=True)
class Part:
    """The low bits of a 64-bit register."""

    register: str
    bits: int


@dataclass(frozen=True)
class Bytes:
    """On x86, `size` bytes at an offset from a sum of scaled registers."""

    terms: tuple[tuple[str, int], ...]
    offset: int
    size: int


@dataclass(frozen=True)
class Element:
    """In SVE, one element of a vector. On x86, a byte of a register, such as ah."""

    register: str
    index: int


@dataclass(frozen=True)
class Vector:
    """In Advanced SIMD, the first `count` elements of a vector, or the one at `index`."""

    register: str
    bits: int
    count: int
    index: int | None = None


# A register, an immediate, a shift of the operand before, an address or a register list.
Operand = str | int | Shift | Address | tuple[str, ...] | Part | Bytes | Element | Vector
# The fields of an instruction from its name on.
Parsed = tuple[str, str, str, tuple[Operand, ...], Usage]


@dataclass(frozen=True)
class Instruction:
    address: int
    encoding: bytes
    text: str
    name: str
    condition: str
    # The suffix of a vector instruction, such as s32; in AVX-512, its write mask.
    datatype: str
    operands: tuple[Operand, ...]
    usage: Usage
    thumb: bool = False

    @property
    def size(self) -> int:
        return len(self.encoding)
