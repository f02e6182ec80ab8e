"""The algebra in unsigned limbs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from emulate.model.contract import Contract
from emulate.model.layout import Layout

from ....algebra.field import multiple_above
from ....algebra.protocol import Arithmetic, Part, Product
from ....tuning.choices import REDUCTION_METHOD, Choices
from ..columns import Columns
from ..factors import Factor
from ..montgomery import Reduction
from ..products import PlacedProduct, add_products
from ..radix import Radix
from ..units.masked import MaskedUnit
from ..vectors import LONG_BITS, Vector
from . import unsigned_sums as sums
from .unsigned_sums import Limbs

# It prepares a reduction, and gives the most that this adds, in multiples of p.
Method = Callable[[MaskedUnit, Reduction], int]
SERIAL = "serial"
OPERATIONS = (
    *("mul", "sqr", "sum_of_products", "mul_wide", "sqr_wide", "redc", "from_mont"),
    *("add", "add_plain", "add_wide", "sub", "sub_plain", "sub_wide", "neg", "half"),
    *("fp2_mul", "fp2_sqr", "fp2_add", "fp2_sub", "fp2_neg", "fp2_conj", "copy", "cmov", "cswap"),
)
_ZERO = Limbs((), 0, 0, "0")


@dataclass(frozen=True, kw_only=True)
class _Shared(Limbs):
    """A sum of products that waits in its columns."""

    columns: Columns


class UnsignedArithmetic(Arithmetic[Limbs]):
    fp2_products = ("sums of products", "three products")
    factors_are_slow = True

    def __init__(
        self,
        contract: Contract,
        unit: MaskedUnit,
        choose: Choices,
        methods: Mapping[str, Method],
        layout: Layout | None = None,
    ) -> None:
        """The layout is that of the numbers in the vectors, if memory has another."""
        super().__init__(contract)
        self.layout = layout or contract.layout
        self.unit = unit
        unit.remade = ("and",)
        self.choose = choose
        self._methods = methods
        self._vector_bytes = self.layout.vector_bits // 8
        self._radix = Radix(self.p, unit.bits, self.layout.limbs, self.layout.limbs)

    def load(self, part: Part) -> Limbs:
        unit, size = self.unit, self._vector_bytes
        unit.stage = unit.stage or f"load {part.name}"
        ranges = self.layout.limb_ranges(part.argument, part.below)
        length = self.layout.limbs * (2 if part.is_double else 1)
        vectors = [
            unit.load(part.place(unit.program, index * size, size), ranges[first:][: unit.group])
            for index, first in enumerate(range(0, length, unit.group))
        ]
        return Limbs(vectors, length, part.below - 1, part.name)

    def store_vectors(self, part: Part, vectors: Sequence[Vector]) -> None:
        program, size = self.unit.program, self._vector_bytes
        for index in range(self.layout.part_bytes(part.argument) // size):
            vector = vectors[index] if index < len(vectors) else self.unit.zero
            program.store(vector.value, part.place(program, index * size, size))

    def store(self, part: Part, x: Limbs) -> None:
        if x.name not in self.parts:  # an operand is carried already
            if not self.is_exact:
                step = self.p * self.layout.radix if part.is_double else self.p
                x = sums.reduce_below(self.unit, x, step, part.below)
            self.unit.stage = f"carry {part.name}"
            x = sums.normal(self.unit, x, exact=part.below <= self.p)
        assert x.most < part.below
        self.store_vectors(part, x.vectors)

    def add(self, x: Limbs, y: Limbs, goal: Part | None) -> Limbs:
        self.unit.stage = f"{x.name} + {y.name}"
        total = sums.add(self.unit, x, y)
        return total if goal else sums.normal(self.unit, total)

    def subtract(self, x: Limbs | None, y: Limbs, goal: Part | None) -> Limbs:
        unit = self.unit
        x = x or _ZERO
        unit.stage = f"{x.name} - {y.name}"
        if not goal:
            unit.stage += ", plus a multiple of p"
            return sums.normal(unit, sums.lifted_difference(unit, x, y, self.p))
        if self.is_exact:
            return sums.subtract(unit, x, y, self.contract.offset)
        offset = multiple_above(self.p, y.most)
        if not goal.is_double and (x.most + offset < goal.below or y.most >= goal.below):
            return sums.subtract(unit, x, y, offset)
        return sums.subtract_modulo(unit, x, y, goal.below)

    def _columns(self, will_reduce: bool) -> Columns:
        """The origin puts the first column of the result at the start of a vector."""
        unit = self.unit
        counts = (1, 2, 3)[: unit.group] if unit.sums_high_halves_anywhere else (3, 1, 2, 4)
        if not self.choose("keep shuffles", (False, True)[: unit.group]):
            unit.forget_results()
        origin = -self.layout.limbs % unit.group if will_reduce else 0
        return Columns(unit, origin, self.choose("running sums", counts))

    def _whole(self, columns: Columns) -> list[Vector]:
        return list(map(columns.total, columns.covering(0, 2 * self.layout.limbs)))

    def _add_products(self, columns: Columns, products: Sequence[Product[Limbs]]) -> int:
        """Returns the most that it added."""
        for x, y, _ in products:
            self.unit.stage = f"{x.name} * {y.name}"
            one = Factor.of(self.unit, x.vectors, x.length)
            other = one if x is y else Factor.of(self.unit, y.vectors, y.length)
            band = columns.covering(0, 2 * self.layout.limbs)
            add_products(columns, [PlacedProduct(one, other)], band)
        return sum(x.most * y.most for x, y, _ in products)

    def multiply(self, products: Sequence[Product[Limbs]], goal: Part | None) -> Limbs:
        columns = self._columns(will_reduce=not goal)
        length = 2 * self.layout.limbs
        most = self._add_products(columns, products)
        if goal:
            return Limbs(self._whole(columns), length, most)
        return _Shared((), length, most, columns=columns)

    def reduce(self, products: Sequence[Product[Limbs]], addend: Limbs | None, goal: Part) -> Limbs:
        unit, limbs = self.unit, self.layout.limbs
        added = [Product(x if s > 0 else self.subtract(None, x, None), y) for x, y, s in products]
        columns = addend.columns.copy() if isinstance(addend, _Shared) else self._columns(True)
        if addend and addend.vectors:
            number = Factor.of(unit, addend.vectors, addend.length)
            for index in columns.covering(0, addend.length):
                columns.add(index, number.vector(columns.first_column(index)))
        most = self._add_products(columns, added) + (addend.most if addend else 0)
        if max(sums.limb_mosts(self._whole(columns.copy()))) >> LONG_BITS - 1:
            top = columns.origin + 2 * limbs - 1
            columns.replace_all(sums.carried(unit, self._whole(columns), top, unit.limb_max))
        # Where carries are made in turn they can borrow, so a run of ones in p costs nothing.
        may_borrow = unit.group == 1 and min(self._radix.reduction_digits(True)) < 0
        methods = sorted(self._methods, key=lambda name: may_borrow and name != SERIAL)
        method = self.choose(REDUCTION_METHOD, methods)
        reduction = Reduction(columns, self._radix, may_borrow and method == SERIAL)
        multiple = self._methods[method](unit, reduction)
        unit.stage = "reduce"
        vectors = list(reduction.result())
        return Limbs(vectors, limbs, (most + multiple * self.p) // self.layout.radix)

    def halve(self, x: Limbs, goal: Part) -> Limbs:
        self.unit.stage = "(a >> 1) + (a & 1) * (p + 1) / 2"
        return sums.half(self.unit, x, self.p)

    def move_if(self, condition: Part, target: Part, source: Part, swaps: bool) -> None:
        unit = self.unit
        unit.stage = "choose by each element's bit of c"
        mask = unit.mask_from_bits(unit.program.parameters[condition.name])
        for old, new in [(target, source), (source, target)] if swaps else [(target, source)]:
            pairs = zip(self.load(new).vectors, self.load(old).vectors, strict=True)
            self.store_vectors(old, [unit.select(mask, *pair) for pair in pairs])
