"""What a formula's stages ask of a unit besides: to move numbers between lanes, and to words."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from ....ir.program import Place, Value
from ....tuning.choices import Answers
from ..vectors import Vector
from .base import Unit

# In a row, this stands for a lane that may get any of the others' values.
FREE = "free"


class Pick(NamedTuple):
    """One lane of a source, which is a vector once code is written, and its sign in a sum."""

    source: object
    lane: int
    sign: int


# What to add to each lane. None adds nothing.
Row = tuple[Pick | str | None, ...]


class Tariff(NamedTuple):
    """What a vector of products costs, in additions."""

    multiply: float = 2
    # The share of a product's cost that a square takes.
    square: float = 0.6
    # For each limb, beyond the multiplies of the reduction.
    upkeep: float = 0


class ShufflingUnit(Unit):
    lanes: ClassVar[int]
    # The sizes of limb that are worth a try, and the bytes that one takes.
    radixes: ClassVar[Sequence[int]]
    limb_bytes: ClassVar[int]
    # The widest limb for the plain form, which must leave a factor room; or 0 if it has none.
    plain_bits: ClassVar = 0
    # Whether it has masks, so that a choice can be a part of a sum and need no stage of its own.
    blends: ClassVar = False
    # For Montgomery's form.
    tariff = Tariff()
    # Whether a column may start from the carry below it. That spares an addition, but its products
    # then wait for the carry.
    carries_early = True
    # The answers that the search tries for each stage. The first is the default.
    variants: ClassVar[Sequence[Answers]]

    @staticmethod
    @abstractmethod
    def row_cost(row: Row, is_first: bool) -> float:
        """How many ops `add_row` takes."""

    @abstractmethod
    def add_row(self, total: Vector, row: Row) -> Vector: ...

    @abstractmethod
    def load_words(self, offsets: Sequence[int], starts: Sequence[Place]) -> list[Value]:
        """For each offset, the 64 bits that lie so far after each of the first lanes' starts."""

    # A unit that only helps another with products needs none of the rest.

    def low_bit(self, word: Value) -> Vector:
        """Bit 0 of the word, in every lane."""
        raise NotImplementedError

    def blended(self, word: Value, if_set: Vector, if_clear: Vector) -> Vector:
        """By bit 0 of the word."""
        raise NotImplementedError

    def store_words(self, words: Sequence[tuple[int, Vector]], starts: Sequence[Place]) -> None:
        """Store each word so many bytes after the start of its lane, for the first lanes."""
        raise NotImplementedError

    def from_scalar(self, x: Vector) -> Vector:
        """A limb of the scalar multiplier's, in every lane."""
        raise NotImplementedError
