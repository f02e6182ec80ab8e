"""What every vector unit does. An op does the same to each number in a vector."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import ClassVar

from emulate.model.layout import Interval

from ....ir.program import Kind, Op, Place, Program, Type, Value
from ..vectors import ANYTHING, LONG_BITS, SHORT_BITS, Overflow, Vector, hull, plus, signed_range

# The running sums that a product is added to: one, or one for each of its halves.
Totals = tuple[Vector, ...]


class Unit(ABC):
    # What a factor's limb may be.
    factors: Interval
    # Whether a factor lies in a lane of half the width.
    has_short_factors: ClassVar = False
    # The high half of a product belongs to the next column.
    halves: ClassVar[int]
    # Whether high halves can be summed onto any vector, as low ones can.
    sums_high_halves_anywhere = True
    # The multiples of a product that it can add to a sum.
    weights: ClassVar[Sequence[int]] = (1,)
    # The ops whose first input is overwritten.
    destructive: ClassVar[Sequence[str]] = ()
    # The ops that are made anew each time, since that is cheaper than keeping their results.
    remade: Collection[str] = ()
    # Each op's name starts with this.
    prefix: ClassVar = "v"

    def __init__(self, program: Program, bits: int, elements: int, group: int = 1) -> None:
        program.uses_lanes = True
        self.program = program
        self.bits = bits
        self.elements = elements
        self.group = group
        self.digit_max = (1 << bits) - 1
        self.stage = ""
        # What has been made, each by what it was made from.
        self._constants: dict[object, Vector] = {}
        self._inputs: dict[Place, Value] = {}
        self._results: dict[object, Value] = {}
        self._constant_factors: dict[tuple[int, ...], list[tuple[Vector, int]]] = {}
        self.zero = self.constant(0)

    @property
    def carries_in_place(self) -> bool:
        """Whether `pass_carry` can reach each limb of a vector."""
        return self.group == 1

    def type_of(self, limbs: int, is_wide: bool) -> Type:
        width = LONG_BITS if is_wide else SHORT_BITS
        return Type(Kind.VECTOR, limbs * self.elements * width // 8)

    def _emit(
        self,
        name: str,
        kind: Type,
        ins: Sequence[Vector],
        by: int | None = None,
        view: str = "",
    ) -> Value:
        """An op that was made before is not made again."""
        values = tuple([each.value for each in ins])
        views = (view, *[each.view for each in ins])
        # There are few registers for masks, and no place in the frame.
        is_remade = name in self.remade or kind.kind is Kind.MASK
        if (key := (name, values, views, by)) not in self._results or is_remade:
            self._results[key] = out = self.program.new_value(kind)
            op = Op(f"{self.prefix} {name}", (out,), values, self.stage, immediate=by)
            op.updates = int(name in self.destructive)
            op.views = views if any(views) else ()
            self.program.ops.append(op)
        return self._results[key]

    def forget_results(self) -> None:
        """What is needed again is then made again, and holds no register meanwhile."""
        self._results.clear()

    def op(
        self,
        name: str,
        limbs: Iterable[Interval],
        *ins: Vector,
        wide: bool = True,
        by: int | None = None,
    ) -> Vector:
        intervals = tuple(limbs)
        if intervals.count((0, 0)) == len(intervals):
            return self.limbs_of([0] * len(intervals), wide)
        value = self._emit(name, self.type_of(len(intervals), wide), ins, by)
        return Vector(value, intervals, wide)

    def by_lane(self, numbers: Sequence[int], wide: bool = True) -> Vector:
        """A constant. The lanes of one limb are neighbours."""
        wide = wide or not self.has_short_factors
        if (key := (tuple(numbers), wide)) not in self._constants:
            starts = range(0, len(numbers), self.elements)
            limbs = tuple(hull((x, x) for x in numbers[at : at + self.elements]) for at in starts)
            value = self.program.new_value(self.type_of(len(limbs), wide))
            width = LONG_BITS if wide else SHORT_BITS
            placed = (number % (1 << width) << width * at for at, number in enumerate(numbers))
            self.program.constants[value] = sum(placed)
            self._constants[key] = Vector(value, limbs, wide)
        return self._constants[key]

    def limbs_of(self, numbers: Iterable[int], wide: bool = True) -> Vector:
        return self.by_lane([each for each in numbers for _ in range(self.elements)], wide)

    def constant(self, number: int, wide: bool = True) -> Vector:
        return self.limbs_of([number] * self.group, wide)

    def vectors_of(self, digits: Sequence[int], wide: bool = True) -> list[Vector]:
        padded = [*digits, *[0] * (-len(digits) % self.group)]
        starts = range(0, len(padded), self.group)
        return [self.limbs_of(padded[at : at + self.group], wide) for at in starts]

    def _as_factors(self, digits: Sequence[int]) -> list[Vector]:
        return self.vectors_of(digits, wide=False)

    def constant_factors(self, digits: tuple[int, ...]) -> list[tuple[Vector, int]]:
        """Each vector with its sign. A digit may be negative if the unit has signs, or no group."""
        if digits not in self._constant_factors:
            signs = [1 if digit >= self.factors[0] else -1 for digit in digits]
            vectors = self._as_factors(list(map(int.__mul__, signs, digits)))
            self._constant_factors[digits] = list(zip(vectors, signs[:: self.group], strict=True))
        return self._constant_factors[digits]

    def load(self, place: Place, limbs: Iterable[Interval]) -> Vector:
        intervals = tuple(limbs)
        is_wide = not self.has_short_factors
        if place not in self._inputs:
            self._inputs[place] = self.program.new_value(self.type_of(len(intervals), is_wide))
            self.program.inputs[self._inputs[place]] = place
        return Vector(self._inputs[place], intervals, is_wide)

    def require(self, x: Vector, least: int, most: int) -> Vector:
        if not x.within(least, most):
            width = (most - least).bit_length()
            needed = x.size.bit_length() + (least < 0)
            raise Overflow(f"a {width}-bit lane could need {needed} bits at '{self.stage}'")
        return x

    def widened(self, x: Vector) -> Vector:
        return x

    def narrowed(self, x: Vector) -> Vector:
        """As a multiplication or a store takes it."""
        return self.require(x, *self.factors)

    def _alike(self, result: Iterable[Interval], *vectors: Vector) -> tuple[bool, list[Vector]]:
        """Whether a result of theirs must be wide, and the vectors at that width."""
        least, most = hull(result)
        wide = any(x.is_wide for x in vectors) or least < self.factors[0] or most > self.factors[1]
        return wide, [self.widened(x) if wide else x for x in vectors]

    def _sum(self, x: Vector, y: Vector, sign: int) -> Vector:
        limbs = [plus(one, other, sign) for one, other in zip(x.limbs, y.limbs, strict=True)]
        wide, vectors = self._alike(limbs, x, y)
        name = ("add" if sign > 0 else "sub") + ("" if wide else " narrow")
        return self.op(name, limbs, *vectors, wide=wide)

    def negated(self, x: Vector) -> Vector:
        return self._sum(self.limbs_of([0] * len(x.limbs), x.is_wide), x, -1)

    def add(self, x: Vector, y: Vector, sign: int = 1) -> Vector:
        if y.is_zero:
            return x
        if x.is_zero:
            return y if sign > 0 else self.negated(y)
        return self._sum(x, y, sign)

    def shifted_left(self, x: Vector, by: int) -> Vector:
        limbs = [(least << by, most << by) for least, most in x.limbs]
        if by < 2:
            return self.add(x, x) if by else x
        if all(least == most for least, most in limbs):
            return self.limbs_of(most for _, most in limbs)
        wide, [x] = self._alike(limbs, x)
        return self.op("shl" if wide else "shl narrow", limbs, x, wide=wide, by=by)

    def shifted_right(self, x: Vector, by: int) -> Vector:
        is_signed = x.least < 0
        self.require(x, *(signed_range(LONG_BITS) if is_signed else (0, ANYTHING)))
        limbs = [(least >> by, most >> by) for least, most in x.limbs]
        return self.op("sar" if is_signed else "shr", limbs, self.widened(x), by=by)

    def below_top(self, index: int, top: int, inside: int, outside: int) -> list[int]:
        """A value for each limb of a vector, by whether the limb is below `top`."""
        return [inside if index * self.group + i < top else outside for i in range(self.group)]

    def keep(self, x: Vector, bits: Sequence[int]) -> Vector:
        """By limb, its low bits. A limb that keeps its whole width keeps its sign too."""
        masks = [(1 << count) - 1 for count in bits]
        limbs = tuple(
            (least, most) if count == x.width or 0 <= least <= most <= mask else (0, mask)
            for (least, most), count, mask in zip(x.limbs, bits, masks, strict=True)
        )
        if limbs == x.limbs:
            return x
        name = "and" if x.is_wide else "and narrow"
        return self.op(name, limbs, x, self.limbs_of(masks, x.is_wide), wide=x.is_wide)

    def digit(self, x: Vector) -> Vector:
        if x.within(0, self.digit_max):
            return x
        return self.keep(self.widened(x), [self.bits] * self.group)

    def factor_digit(self, x: Vector) -> Vector:
        """The low digit, in a form that need only serve as a factor."""
        return self.narrowed(self.digit(x))

    def add_carry(self, total: Vector, x: Vector) -> Vector:
        is_digit = x.within(0, self.digit_max)
        return total if is_digit else self.add(total, self.shifted_right(x, self.bits))

    def pass_carry(self, total: Vector, limb: int, below: Vector) -> Vector:
        """Add to a limb the carry of the limb before it, which lies in `below`."""
        return self.add_carry(total, below)

    def moved_up(self, below: Vector, x: Vector, limbs: int) -> Vector:
        """The top limbs of the vector below come in at the bottom."""
        start = len(x.limbs) - limbs
        if not limbs or not start:
            return below if limbs else x
        intervals = (below.limbs + x.limbs)[start:][: len(x.limbs)]
        return self.op("extract", intervals, below, x, wide=x.is_wide, by=start * self.elements)

    def spread(self, x: Vector, limb: int) -> Vector:
        """One limb, as a factor for every limb of another vector."""
        return x

    @abstractmethod
    def multiply_add(self, totals: Totals, x: Vector, y: Vector, weight: int = 1) -> Totals:
        """The factors are narrowed. The totals mean something only once they are settled."""

    def settled(self, totals: Totals) -> Totals:
        """What belongs in each limb's own column, and what in the next."""
        return totals

    @abstractmethod
    def quotient(self, column: Vector, inverse: int, limb: int = 0) -> Vector:
        """The low digit of the column times the inverse, for use as a factor only.

        Unless the unit carries in place, the column is spread already.
        """
