"""SIKE's parameter sets: the four of its specification, and one for any other such prime."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..errors import BadInput
from .bases import STARTING_A, Bases

# By the bits of the least prime that takes it, the length of a message. SIKE's own sets agree.
_MESSAGE_BYTES = {0: 16, 480: 24, 704: 32}


class Shape(NamedTuple):
    """The exponents in p = 2^twos * 3^threes - 1."""

    twos: int
    threes: int

    @property
    def p(self) -> int:
        return int(2**self.twos * 3**self.threes - 1)

    def __str__(self) -> str:
        return f"2^{self.twos}*3^{self.threes}-1"


def shape_of(p: int) -> Shape:
    rest = p + 1
    exponents = {2: 0, 3: 0}
    for factor in exponents:
        while rest % factor == 0:
            rest //= factor
            exponents[factor] += 1
    if rest > 1:
        raise BadInput("SIKE needs a prime 2^a*3^b-1, but here p + 1 has a factor above 3")
    if exponents[2] < 2 or not exponents[3]:
        raise BadInput("SIKE needs a prime 2^a*3^b-1 in which a is at least 2 and b at least 1")
    return Shape(exponents[2], exponents[3])


@dataclass(frozen=True)
class Parameters:
    name: str
    twos: int
    threes: int
    message_bytes: int
    two_basis: tuple[int, ...]
    three_basis: tuple[int, ...]
    starting_a: int = STARTING_A

    def bases(self, party: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Return the basis of the party with this prime, and then that of the other party."""
        both = self.two_basis, self.three_basis
        return both if party == 2 else both[::-1]

    def ladder_bits(self, party: int) -> int:
        return self.twos if party == 2 else self.secret_bits

    @property
    def shape(self) -> Shape:
        return Shape(self.twos, self.threes)

    @property
    def p(self) -> int:
        return self.shape.p

    @property
    def element_bytes(self) -> int:
        return (self.p.bit_length() + 7) // 8

    @property
    def secret_bits(self) -> int:
        return int(3**self.threes).bit_length() - 1

    @property
    def secret_bytes(self) -> int:
        return (self.secret_bits + 7) // 8

    @property
    def lengths(self) -> dict[str, int]:
        pk, ss = 6 * self.element_bytes, self.message_bytes
        return {"pk": pk, "sk": ss + self.secret_bytes + pk, "ct": pk + ss, "ss": ss}


def parameter_sets() -> dict[str, Parameters]:
    tables = tomllib.loads(Path(__file__).with_name("parameters.toml").read_text())
    for table in tables.values():
        for key in ("two_basis", "three_basis"):
            table[key] = tuple(int(text, 16) for text in table[key])
    return {name: Parameters(name, **table) for name, table in tables.items()}


def derived_parameters(shape: Shape) -> Parameters:
    """The name of one of SIKE's own sets is kept for its prime."""
    bits = shape.p.bit_length()
    name = f"SIKEp{bits}"
    if (namesake := parameter_sets().get(name)) and namesake.shape != shape:
        name += f"_{shape.twos}"
    message_bytes = max(length for least, length in _MESSAGE_BYTES.items() if bits >= least)
    bases = Bases(*shape)
    return Parameters(name, *shape, message_bytes, bases.of_two, bases.of_three)


@cache
def parameters_for(p: int) -> Parameters:
    published = (each for each in parameter_sets().values() if each.p == p)
    return next(published, None) or derived_parameters(shape_of(p))
