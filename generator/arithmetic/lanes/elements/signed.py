"""The algebra in signed limbs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from emulate.model.contract import Contract

from ....algebra.expansion import Expansion, combined, operand, sum_of_products
from ....algebra.fp2 import SIDE_BY_SIDE
from ....algebra.protocol import Arithmetic, Part, Product
from ....tuning.choices import PRODUCT_METHOD, Choices
from ..factors import Factor
from ..products import Multiply, PlacedProduct
from ..units.neon import NeonUnit
from ..vectors import Vector
from . import signed_sums as sums
from .signed_memory import LimbMemory
from .signed_results import Carrier, Sum

# These can also convert from and to saturated words as they go.
PACKED_OPERATIONS = ("mul", "sqr", "mul_wide", "sqr_wide", "sum_of_products", "redc")
OPERATIONS = (
    *PACKED_OPERATIONS,
    *("add", "add_wide", "fp2_add", "sub", "sub_wide", "fp2_sub", "add_plain", "sub_plain"),
    *("copy", "neg", "fp2_neg", "fp2_conj", "fp2_mul", "fp2_sqr"),
)


@dataclass(eq=False)
class Signed:
    """Either a sum of operands that is not worked out yet, or the vectors of a result."""

    addends: sums.Addends = ()
    vectors: Iterable[Vector] = ()
    # By its share of the shift, the sum as a factor.
    factors: dict[int, Factor] = field(default_factory=dict)

    @property
    def meaning(self) -> Expansion:
        return combined(*((sign, operand(part)) for sign, part in self.addends))


Products = Sequence[Product[Signed]]


class SignedArithmetic(Arithmetic[Signed]):
    fp2_products = fp2_squares = (SIDE_BY_SIDE, "sums of products")

    def __init__(
        self,
        contract: Contract,
        memory: LimbMemory,
        choose: Choices,
        methods: Mapping[str, Multiply],
    ) -> None:
        super().__init__(contract)
        self.memory = memory
        self.unit = memory.unit
        self.choose = choose
        self._methods = methods
        self._operands = {part: Signed([(1, part)]) for part in self.parts.values()}

    def load(self, part: Part) -> Signed:
        return self._operands[part]

    def store(self, part: Part, x: Signed) -> None:
        may_grow = len(x.addends) > 1 and not self.is_exact
        add_up = sums.reduced if may_grow else sums.limb_by_limb
        self.memory.store(part, add_up(self.memory, x.addends, part) if x.addends else x.vectors)

    def add(self, x: Signed, y: Signed, goal: Part | None) -> Signed:
        return Signed([*x.addends, *y.addends])

    def subtract(self, x: Signed | None, y: Signed, goal: Part | None) -> Signed:
        return Signed([*(x.addends if x else ()), *((-sign, part) for sign, part in y.addends)])

    def _factor(self, x: Signed, share: int = 0) -> Factor:
        if share not in x.factors:
            (sign, first), *rest = x.addends
            is_operand = x is self._operands[first]
            total = (self.memory.operand if is_operand else self._operand)(first, share)
            total = total if sign > 0 else total.negated()
            for sign, part in rest:
                total = total.plus(self._operand(part, share), sign)
            x.factors[share] = total
        return x.factors[share]

    def _operand(self, part: Part, share: int) -> Factor:
        return self._factor(self._operands[part], share)

    def _shares(self, is_square: bool, reduces: bool) -> tuple[int, int]:
        if not (reduces and self.memory.wants_long_limbs):
            return 0, 0
        return (1, 1) if is_square else (2, 0)

    def _bounds(self, products: Products, reduces: bool) -> tuple[list[int], int]:
        """On the magnitude of each column and of the whole, from what the products mean."""
        magnitudes, most = [0] * 2 * self.memory.radix.steps, 0
        meaning = sum_of_products((x.meaning, y.meaning, sign) for x, y, sign in products)
        for names, times in meaning.items():
            x, y = factors = [self.parts[name] for name in names]
            xs, ys = map(self.memory.ranges, factors, self._shares(x == y, reduces))
            most += abs(times) * (x.below - 1) * (y.below - 1)
            for i, (_, one) in enumerate(xs):
                for j, (_, other) in enumerate(ys):
                    magnitudes[i + j] += abs(times) * one * other
        return magnitudes, most

    def _sum(
        self, unit: NeonUnit, placed: list[PlacedProduct], bounds: tuple[list[int], int]
    ) -> Sum:
        return Sum(unit, *bounds, placed, self._methods[self.choose(PRODUCT_METHOD, self._methods)])

    def _carried(self, total: Sum, goal: Part, reduces: bool) -> Signed:
        carrier = Carrier(total, self.memory.radix, self.choose, reduces)
        is_long = self.memory.wants_long_limbs
        return Signed(vectors=carrier.long_limbs() if is_long else carrier.limbs(goal.below))

    def _products(self, products: Products, goal: Part, reduces: bool) -> Signed:
        placed = []
        for x, y, sign in products:
            one, other = self._shares(x is y, reduces)
            placed.append(PlacedProduct(self._factor(x, one), self._factor(y, other), sign))
        total = self._sum(self.unit, placed, self._bounds(products, reduces))
        return self._carried(total, goal, reduces)

    def multiply(self, products: Products, goal: Part | None) -> Signed:
        assert goal
        return self._products(products, goal, reduces=False)

    def reduce(self, products: Products, addend: Signed | None, goal: Part) -> Signed:
        if addend is None:
            return self._products(products, goal, reduces=True)
        ((_, part),) = addend.addends
        magnitudes = [most for _, most in self.memory.ranges(part, 2)]
        total = Sum(self.unit, magnitudes, part.below - 1, addend=self._factor(addend, 2))
        return self._carried(total, goal, reduces=True)

    def reduce_side_by_side(self, sums: Sequence[Products], goal: Part) -> Sequence[Signed]:
        unit = self.unit.side_by_side()

        def both(one: Signed, other: Signed) -> Factor:
            first, second = self._factor(one), self._factor(other)
            if one is other:  # each of its limbs multiplies both lanes
                return first

            @cache
            def two_limbs(start: int) -> list[Vector]:
                return self.unit.beside(first.vector(start), second.vector(start))

            return Factor(unit, first.length, lambda limb: two_limbs(limb & -2)[limb & 1])

        placed = [
            PlacedProduct(both(one.x, other.x), both(one.y, other.y), one.sign)
            for one, other in zip(*sums, strict=True)
        ]
        magnitudes, mosts = zip(*(self._bounds(each, True) for each in sums), strict=True)
        total = self._sum(unit, placed, (list(map(max, *magnitudes)), max(mosts)))
        limbs = Carrier(total, self.memory.radix, self.choose, True).limbs(goal.below)
        zero = unit.constant(0, wide=False)
        pairs = [self.unit.apart(limb, next(limbs, zero)) for limb in limbs]
        return [Signed(vectors=vectors) for vectors in zip(*pairs, strict=True)]
