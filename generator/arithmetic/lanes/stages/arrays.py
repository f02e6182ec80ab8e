"""A block of an array's entries, one in each lane: from words to words, all in registers."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from emulate.model.contract import Contract
from emulate.model.layout import Layout
from emulate.model.programs.meaning import exported_operation
from emulate.model.programs.program import program_on
from emulate.model.rings import PlainModulus

from ....ir.program import Place, Program
from ....tuning.choices import APART, BAND
from ..radix import Radix
from ..units.shuffling import Pick, ShufflingUnit
from .folding import FoldingNumbers
from .layouts import plain_radixes
from .numbers import Number, Numbers, Shape

# By operation: a block's parameters and results, for n entries.
_TEXTS = {
    "vec_mul": ("a: Fp[{n}], b: Fp[{n}]", "[x * y for x, y in zip(a, b)]"),
    "vec_scale": ("a: Fp[{n}], b: Fp", "[x * b for x in a]"),
    "dot": ("a: Fp[{n}], b: Fp[{n}]", "sum([x * y for x, y in zip(a, b)])"),
    "butterflies": (
        "a: Fp[{n}], b: Fp[{n}], w: Fp[{n}]",
        "[x + y * z for x, y, z in zip(a, b, w)], [x - y * z for x, y, z in zip(a, b, w)]",
    ),
}
OPERATIONS = tuple(_TEXTS)
# Two vectors of products share one reduction, and one sum across the lanes.
_VECTORS_IN_A_DOT = 2
# The bits above p that a product needs, and that a sum across the lanes does.
_SPARE_BITS, _SPARE_IN_A_DOT = 3, 7


def _radix(layout: Layout, kind: type[ShufflingUnit], spare_bits: int) -> Radix:
    if layout.is_plain and (plain := plain_radixes(layout.p, kind)):
        return plain[0]
    bits = max(kind.radixes)
    limbs = -(-max(layout.montgomery_bits, layout.p.bit_length() + spare_bits) // bits)
    return Radix(layout.p, bits, limbs, limbs)


class _Lanes:
    def __init__(
        self, kind: type[ShufflingUnit], program: Program, layout: Layout, radix: Radix
    ) -> None:
        self._layout, self._program, self._radix = layout, program, radix
        self._unit = kind(program, radix.bits, kind.lanes)
        shape = Shape(int(kind.variants[0][BAND]), bool(kind.variants[0][APART]))
        self._numbers = (Numbers if radix.steps else FoldingNumbers)(self._unit, radix, shape)
        # Shifting one factor makes up for the lanes' larger Montgomery factor, if there is room.
        excess = radix.bits * radix.steps - self._layout.montgomery_bits
        self._shift = 0 if self._layout.is_plain else excess
        self._factor = pow(2, excess - self._shift, radix.p)
        self._multiple = min(2, self._layout.element_below // radix.p)
        self._is_tight = self._layout.element_below == self._multiple * radix.p

    def _places(self, name: str, vector: int = 0) -> list[Place]:
        size, lanes = self._layout.element_bytes, self._unit.lanes
        entries = range(vector * lanes, (vector + 1) * lanes)
        return [Place(self._program.parameters[name], size * at, size) for at in entries]

    def _load(self, places: list[Place], shift: int = 0) -> Number:
        self._unit.stage = "read the words"
        loaded = self._numbers.from_words(places, self._layout.element_below, shift)
        return self._numbers.factor(loaded)

    def _products(self, *pairs: tuple[list[Place], list[Place]]) -> Number:
        factors = [(self._load(x), self._load(y, self._shift)) for x, y in pairs]
        self._unit.stage = "multiply and reduce"
        return self._numbers.sum_of_products(factors)

    def _in_range(self, x: Number) -> Number:
        """From a carried number below 2p."""
        return self._numbers.canonical(x) if self._multiple < 2 else x

    def _as_element(self, product: Number) -> Number:
        """In Montgomery's form, one product of the usual elements is below 2p already."""
        self._unit.stage, numbers = "bring it into range", self._numbers
        is_small = self._is_tight and not self._layout.is_plain
        return self._in_range(
            numbers.carried(product) if is_small else numbers.times(product, self._factor)
        )

    def _store(self, x: Number, places: list[Place]) -> None:
        self._unit.stage = "write the words"
        self._numbers.to_words(x, places)

    def vec_mul(self) -> None:
        product = self._products((self._places("in_a"), self._places("in_b")))
        self._store(self._as_element(product), self._places("r"))

    def vec_scale(self) -> None:
        product = self._products(
            (self._places("in_a"), self._places("in_b")[:1] * self._unit.lanes)
        )
        self._store(self._as_element(product), self._places("r"))

    def dot(self) -> None:
        unit, vectors = self._unit, range(_VECTORS_IN_A_DOT)
        total = self._products(
            *((self._places("in_a", x), self._places("in_b", x)) for x in vectors)
        )
        total = self._numbers.settled(total)
        unit.stage = "sum the lanes"
        for step in range(unit.lanes.bit_length() - 1):
            partners = [lane ^ 1 << step for lane in range(unit.lanes)]
            total = [unit.add_row(x, tuple(Pick(x, at, 1) for at in partners)) for x in total]
        self._store(self._in_range(self._numbers.times(total, self._factor)), self._places("r")[:1])

    def butterflies(self) -> None:
        unit, numbers = self._unit, self._numbers
        t = self._as_element(self._products((self._places("in_b"), self._places("in_w"))))
        a = self._load(self._places("in_a"))
        a = a if self._is_tight else self._in_range(numbers.times(a, 1))
        unit.stage = "add and subtract"
        lifted = numbers.plus(a, self._radix.digits(self._multiple * self._radix.p))
        results = {
            "in_a": [unit.add(x, y) for x, y in zip(a, t, strict=True)],
            "in_b": [unit.add(x, y, -1) for x, y in zip(lifted, t, strict=True)],
        }
        for name, x in results.items():
            self._store(numbers.canonical(numbers.carried(x), self._multiple), self._places(name))


class ArrayBlock(NamedTuple):
    operation: str

    def entries(self, kind: type[ShufflingUnit]) -> int:
        return kind.lanes * (_VECTORS_IN_A_DOT if self.operation == "dot" else 1)

    def contract(self, layout: Layout, kind: type[ShufflingUnit]) -> Contract:
        parameters, results = _TEXTS[self.operation]
        text = f"def block({parameters.format(n=self.entries(kind))}):\n    return {results}"
        program = program_on(text, PlainModulus(layout.p, layout.nonresidue))
        contract = Contract.standard(layout, exported_operation(program, "block"))
        if len(contract.outputs) == 1:
            return contract
        *updated, last = contract.inputs
        tied = zip(contract.outputs, updated, strict=True)
        return replace(contract, parameters=(*tied, (last,)), in_place=False)

    def write(self, kind: type[ShufflingUnit], program: Program, contract: Contract) -> None:
        spare_bits = _SPARE_IN_A_DOT if self.operation == "dot" else _SPARE_BITS
        lanes = _Lanes(kind, program, contract.layout, _radix(contract.layout, kind, spare_bits))
        writer: Callable[[], None] = getattr(lanes, self.operation)
        writer()
