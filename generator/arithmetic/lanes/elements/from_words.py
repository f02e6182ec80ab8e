"""A product from words to words, with the limbs of each number across the lanes on the way."""

from collections.abc import Mapping

from emulate.model.contract import Contract
from emulate.model.layout import Layout

from ....algebra.protocol import Part
from ....ir.program import Place
from ....tuning.choices import Choices
from ..units.repacking import Digits, RepackingUnit
from ..vectors import ANYTHING, LONG_BITS, up_to
from . import unsigned_sums as sums
from .fields import UnsignedField
from .unsigned import Method, UnsignedArithmetic
from .unsigned_sums import Limbs

OPERATIONS = ("mul", "sqr", "sum_of_products")
_WORD_BYTES = LONG_BITS // 8


def _in_limbs(words: Layout, bits: int) -> Layout:
    """Its R is larger than that of the words."""
    field = UnsignedField(words.p, limb_bits=bits)
    missing = max(0, words.montgomery_bits // bits + 1 - field.limbs)
    return UnsignedField(words.p, extra_words=missing, limb_bits=bits).layout


class FromWords(UnsignedArithmetic):
    """A reduction divides by the limbs' own R. So each factor is shifted left by half of the bits
    that this has beyond the words' R, which costs nothing while it is cut into limbs."""

    unit: RepackingUnit

    def __init__(
        self,
        contract: Contract,
        unit: RepackingUnit,
        choose: Choices,
        methods: Mapping[str, Method],
    ) -> None:
        words = contract.layout
        super().__init__(contract, unit, choose, methods, _in_limbs(words, unit.bits))
        self._words = words.limbs
        self._shift = (self.layout.montgomery_bits - words.montgomery_bits) // 2

    def _places(self, part: Part) -> dict[int, Place]:
        """By its first word, each vector of an element. The last two may overlap."""
        lanes = self.unit.group
        firsts = (min(at, self._words - lanes) for at in range(0, self._words, lanes))
        size = lanes * _WORD_BYTES
        return {at: part.place(self.unit.program, at * _WORD_BYTES, size) for at in firsts}

    def load(self, part: Part) -> Limbs:
        unit, length = self.unit, self.layout.limbs
        unit.stage = f"cut {part.name} into limbs"
        anything = up_to([ANYTHING] * unit.group)
        loaded = {at: unit.load(place, anything) for at, place in self._places(part).items()}
        words = Digits(LONG_BITS, self._words, loaded)
        most = part.below - 1 << self._shift
        vectors = []
        for first in range(0, length, unit.group):
            places = [unit.bits * (first + lane) for lane in range(unit.group)]
            vector = unit.windows(words, [at - self._shift for at in places], unit.bits)
            vectors.append(unit.digit(vector).at_most(most >> at for at in places))
        return Limbs(vectors, length, most, part.name)

    def store(self, part: Part, x: Limbs) -> None:
        unit = self.unit
        x = sums.reduce_below(unit, x, self.p, part.below)
        unit.stage = f"carry {part.name}"
        x = sums.normal(unit, x, exact=True)
        unit.stage = f"join the limbs of {part.name}"
        firsts = range(0, x.length, unit.group)
        limbs = Digits(unit.bits, x.length, dict(zip(firsts, x.vectors, strict=True)))
        for first, place in self._places(part).items():
            starts = [LONG_BITS * (first + lane) for lane in range(unit.group)]
            unit.program.store(unit.windows(limbs, starts, LONG_BITS).value, place)
