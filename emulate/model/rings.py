"""What a meaning may use besides +, - and *. The tests and the prover each supply a ring.

A value is either a residue modulo p, or an integer whose bits matter. A bit is the integer 0 or 1.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol


class Modulus(Protocol):
    @property
    def p(self) -> int: ...

    @property
    def radix(self) -> int: ...

    @property
    def radix_inverse(self) -> int: ...

    @property
    def nonresidue(self) -> int: ...


class PlainModulus(NamedTuple):
    """With no Montgomery factor."""

    p: int
    nonresidue: int = -1
    radix: int = 1
    radix_inverse: int = 1


class Ring:
    """A ring overrides what it can say, and what it can say better."""

    def __init__(self, modulus: Modulus) -> None:
        self.p = modulus.p
        self.radix = modulus.radix
        self.radix_inverse = modulus.radix_inverse
        self.nonresidue = modulus.nonresidue

    def cannot(self, what: str) -> Any:
        raise NotImplementedError(what)

    # Residues.

    def residue(self, value: Any) -> Any:
        """The same residue, in the form that suits the ring."""
        return value % self.p

    def factor(self, value: Any) -> Any:
        """The same residue, ready to be multiplied."""
        return value

    def power(self, value: Any, exponent: int) -> Any:
        return self.cannot("a power")

    def is_zero(self, value: Any) -> Any:
        """1 if the value is a multiple of p, and else 0."""
        return self.cannot("a test for zero")

    def nonzero(self, value: Any) -> Any:
        """The value itself, or 1 in place of 0."""
        return self.cannot("its operation")

    def root(self, value: Any) -> Any:
        """Whichever root of the element `sqrt` gives."""
        return self.cannot("a root")

    def canonical(self, value: Any) -> Any:
        """The residue, as the integer below p."""
        return self.cannot("its operation")

    # Integers.

    def low_bit(self, value: Any) -> Any:
        return value & 1

    def quotient(self, value: Any, bits: int) -> Any:
        """The integer over 2^bits, rounded down."""
        return value >> bits

    def field(self, value: Any, size: int, start: Any, length: int) -> Any:
        """So many bits from `start` on, of an integer that has `size` bits."""
        return value >> start & (1 << length) - 1

    def joined(self, fields: Sequence[tuple[Any, int]]) -> Any:
        """The integers side by side, lowest first. Each comes with its number of bits."""
        total = 0
        weight = 1
        for value, size in fields:
            total = value * weight + total
            weight <<= size
        return total

    def reversed(self, value: Any) -> Any:
        """The number with the bytes of an encoding in the other order."""
        size = self.p.bit_length() + -self.p.bit_length() % 8
        return self.joined([(self.field(value, size, at, 8), 8) for at in range(size - 8, -8, -8)])

    def masked(self, bit: Any, value: Any) -> Any:
        """The product of a bit and an integer."""
        return bit * value

    def concrete(self, value: Any) -> int:
        """For a meaning that branches on the value, and so has a proof of its own."""
        return int(self.cannot("its operation"))

    # Either.

    def select(self, bit: Any, if_set: Any, if_clear: Any) -> Any:
        return (if_set - if_clear) * bit + if_clear

    def at_position(self, position: Any, read: Callable[[int], Any]) -> Any:
        """The residue that a public position picks."""
        return read(position)

    def at_index(self, index: Any, residues: Sequence[Any]) -> Any:
        """The residue that a secret index picks."""
        return residues[index]

    def opaque(self, function: str, arguments: Sequence[Any], sizes: Sequence[int]) -> Any:
        """The function's results as unknowns; or None, if the ring has it worked out.

        A result's size is its bits if it is an integer, and 0 if it is a residue.
        """
        return None
