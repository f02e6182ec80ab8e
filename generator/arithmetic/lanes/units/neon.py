"""ARMv7's NEON, where half of a register is a register, and one lane of it can be a factor."""

from collections.abc import Sequence
from typing import ClassVar

from ....ir.program import Op, Place, Value
from ....tuning.choices import BAND, KARATSUBA
from ..vectors import LONG_BITS, SHORT_BITS, Vector, hull, plus, signed_range
from .base import Totals
from .pairs import Pairs, summed

# By the weight of a product: the op that adds it to a sum, and the one that starts a sum.
_ACCUMULATING = {1: "multiply add", -1: "multiply sub", 2: "double add", -2: "double sub"}
_STARTING = {1: "multiply", 2: "double"}
_ANY_SHORT = signed_range(SHORT_BITS)


class NeonUnit(Pairs):
    has_every_pick = False
    variants = ({BAND: 6}, {BAND: 7}, {BAND: 6, KARATSUBA: True})
    weights = tuple(_ACCUMULATING)
    destructive: ClassVar[Sequence[str]] = (
        *_ACCUMULATING.values(),
        *("add carry", "short sub", "insert"),
    )

    # That is quicker, but the mask takes one of the few registers that factors can have.
    masks_short_lanes = False

    @property
    def carries_in_place(self) -> bool:
        return True

    def side_by_side(self) -> "NeonUnit":
        """The same unit, with a limb of each of two numbers in a vector."""
        other = NeonUnit(self.program, self.bits, self.lanes)
        other.masks_short_lanes = self.masks_short_lanes
        return other

    def _as_factors(self, digits: Sequence[int]) -> list[Vector]:
        if self.group > 1:
            return super()._as_factors(digits)
        # Two digits share a register.
        distinct = [*dict.fromkeys(filter(None, digits)), 0]
        factors = {0: self.zero}
        for at, digit in enumerate(distinct[:-1]):
            pair = self.by_lane(distinct[at & -2 :][:2], wide=False)
            factors[digit] = Vector(pair.value, ((digit, digit),), False, str(at % 2))
        return [factors[digit] for digit in digits]

    def _widen(self, x: Vector) -> Vector:
        return self.op("add to wide", x.limbs, self.limbs_of([0] * len(x.limbs)), x)

    def negated(self, x: Vector) -> Vector:
        limbs = [(-most, -least) for least, most in x.limbs]
        wide, _ = self._alike(limbs, x)
        return super().negated(x) if wide else self.op("neg narrow", limbs, x, wide=False)

    def spread(self, x: Vector, limb: int) -> Vector:
        return x if self.group == 1 else x.scalar(limb)

    def multiply_add(self, totals: Totals, x: Vector, y: Vector, weight: int = 1) -> Totals:
        [total] = totals
        if x.view and not y.view:
            x, y = y, x
        limbs = summed(total, self.narrowed(x), self.narrowed(y), weight)
        if total.is_zero and weight in _STARTING:
            return (self.op(_STARTING[weight], limbs, x, y),)
        could_saturate = not total.assuming((*total.limbs, *limbs)).within(*signed_range(LONG_BITS))
        if abs(weight) == 2 and could_saturate:
            once = self.multiply_add(totals, x, y, weight // 2)
            return self.multiply_add(once, x, y, weight // 2)
        return (self.op(_ACCUMULATING[weight], limbs, self.widened(total), x, y),)

    def less_short_product(self, total: Vector, x: Vector, y: Vector) -> Vector:
        """total - x * y, in lanes no wider than the factors'."""
        return self.op("short sub", summed(total, x, y, -1), total, x, y, wide=False)

    def shifted_in_place(self, x: Vector, by: int, rounds: bool = False) -> Vector:
        """To the right, in lanes as wide as its own."""
        self.require(x, *signed_range(x.width))
        nudge = 1 << by - 1 if rounds else 0
        limbs = [(least + nudge >> by, most + nudge >> by) for least, most in x.limbs]
        name = ("round" if rounds else "sar") + ("" if x.is_wide else " narrow")
        return self.op(name, limbs, x, wide=x.is_wide, by=by)

    def truncated(self, x: Vector, by: int = 0) -> Vector:
        """The 32 bits from this one on."""
        if not (x.is_wide or by):
            return x
        limbs = [(least >> by, most >> by) for least, most in x.limbs]
        name = "shift and narrow" if by else "narrow"
        return self.op(name, limbs, self.widened(x), wide=False, by=by or None)

    def factor_digit(self, x: Vector) -> Vector:
        if not self.masks_short_lanes:
            return super().factor_digit(x)
        return self.keep(self.truncated(x), [self.bits] * self.group)

    def pass_carry(self, total: Vector, limb: int, below: Vector) -> Vector:
        if self.group == 1:
            return self.add_carry(total, below)
        source = self.widened(below).half(1 - limb)
        if source.within(0, self.digit_max):
            return total
        limbs = list(total.limbs)
        limbs[limb] = plus(limbs[limb], self._carries(source)[0])
        target = self.widened(total).half(limb)
        kind = self.type_of(self.group, True)
        value = self._emit("add carry", kind, (target, source), self.bits, target.view)
        return Vector(value, tuple(limbs))

    def quotient(self, column: Vector, inverse: int, limb: int = 0) -> Vector:
        anything = (_ANY_SHORT,) * self.group
        if self.group == 1:
            low = self.truncated(column)
        else:  # the low half of the limb's lane is the first short lane of its register
            low = self.widened(column).half(limb)._replace(is_wide=False, limbs=anything)
        if inverse == self.digit_max:
            low = self.op("neg narrow", anything, low, wide=False)
        elif inverse != 1:
            low = self.op("short", anything, low, self.constant(inverse, False), wide=False)
        return self.spread(self.keep(low, (self.bits, 0)[: self.group]), 0)

    def transposed(self, x: Vector, y: Vector) -> tuple[Value, Value]:
        """The first lanes of both, and their second lanes."""
        kind = self.type_of(self.group, False)
        outs = self.program.new_value(kind), self.program.new_value(kind)
        self.program.ops.append(Op("v transpose", outs, (x.value, y.value), self.stage, updates=2))
        return outs

    def beside(self, x: Vector, y: Vector) -> list[Vector]:
        """From two limbs of each of two numbers, a vector for each limb."""
        limbs = map(hull, zip(x.limbs, y.limbs, strict=True))
        pairs = zip(self.transposed(x, y), limbs, strict=True)
        return [Vector(value, (limb,), False) for value, limb in pairs]

    def apart(self, low: Vector, high: Vector) -> list[Vector]:
        """The other way: a vector for each number."""
        return [Vector(each, low.limbs + high.limbs, False) for each in self.transposed(low, high)]

    def load_word(self, first: Place, second: Place) -> Value:
        before: tuple[Value, ...] = ()
        for lane, place in enumerate((first, second)):
            made = (self.program.new_value(self.type_of(1, True)),)
            op = Op("v load half", made, (*before, place.pointer), self.stage, place=place)
            op.immediate = op.updates = lane
            self.program.ops.append(op)
            before = made
        return before[0]

    def store_words(self, words: Sequence[tuple[int, Vector]], starts: Sequence[Place]) -> None:
        for offset, word in words:
            for lane, start in enumerate(starts):
                place = Place(start.pointer, start.offset + offset, 8)
                op = Op("v store half", (), (word.value, start.pointer), self.stage, place=place)
                op.immediate = lane
                self.program.ops.append(op)
