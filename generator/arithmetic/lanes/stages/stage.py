"""A stage: load vectors, form factors, multiply, form sums of the products, and store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from emulate.model.formulas.formula import residue

from ....ir.program import CutValue, Place, Program
from ....tuning.choices import APART, BAND, KARATSUBA, Choices
from ..carries import carried_once
from ..products import by_rows
from ..radix import Radix
from ..units.scalars import Scalars
from ..units.shuffling import Pick, ShufflingUnit
from ..vectors import LONG_BITS, Overflow, Vector
from .folding import FoldingNumbers
from .karatsuba import karatsuba
from .linear import cheapest_layer, rows_of
from .numbers import Number, Numbers, Shape
from .sums import ONE, Lane, Role, Slot, Sum, Target, cases_of, first_condition, given

CARRIES = "carries"
MULTIPLYING = "multiply and reduce"
_EITHER = (False, True)
_SCALAR_BAND = 7
# Where a stage carries before it multiplies, although the limbs would fit in a factor.
CARRIED = ("nothing", "operands", "factors")


class Block(NamedTuple):
    """A vector of numbers in limbs. As a result's, the bound is the most that is allowed."""

    argument: str
    offset: int
    below: int


class Elements(NamedTuple):
    """An element in words for each of the first lanes."""

    argument: str
    offsets: tuple[int, ...]
    size: int
    below: int
    # A loaded element is shifted left by so many bits.
    shift: int = 0


class Held(NamedTuple):
    """A vector of numbers that stays in registers. Its lanes are cut at those lines of the text."""

    lines: tuple[int, ...]


class Products(NamedTuple):
    """Each lane gets a sum of products. With a condition, it gets one of the first pair."""

    pairs: tuple[tuple[Target, Target], ...]
    condition: str = ""


class Result(NamedTuple):
    target: Target
    place: Block | Elements | Held
    # If this is not None, the sum is multiplied by it, and brought below 2p.
    factor: int | None = None


class Level(NamedTuple):
    # Sums that several factors are made of.
    operands: tuple[Target, ...]
    products: tuple[Products, ...]
    results: tuple[Result, ...]
    # The scalar multiplier works on the first lane of each of these, at the same time.
    scalar_products: tuple[Products, ...] = ()


@dataclass(frozen=True)
class Stage:
    radix: Radix
    sources: tuple[Block | Elements, ...]
    # Each but the last holds its results, which count as further sources.
    levels: tuple[Level, ...]


class _Side:
    """One unit's view of a stage. To the scalar one, each lane of a vector is a vector."""

    def __init__(
        self, stage: Stage, unit: ShufflingUnit, shape: Shape, lanes_in_memory: int
    ) -> None:
        self.radix, self.unit, self.program = stage.radix, unit, unit.program
        self.numbers = (Numbers if stage.radix.steps else FoldingNumbers)(unit, stage.radix, shape)
        self._lanes_in_memory = lanes_in_memory
        self.vectors: dict[Slot, Number] = {}

    def places(self, where: Block | Elements) -> list[Place]:
        """Of each limb in a block, or of each element."""
        pointer, size = self.program.parameters[where.argument], self.unit.limb_bytes
        if isinstance(where, Elements):
            return [Place(pointer, offset, where.size) for offset in where.offsets]
        starts = (where.offset + size * self._lanes_in_memory * i for i in range(self.radix.limbs))
        return [Place(pointer, start, size * self.unit.lanes) for start in starts]

    def load(self, source: Block | Elements) -> Number:
        self.unit.stage = "read the words"
        if isinstance(source, Elements):
            loaded = self.numbers.from_words(self.places(source), source.below, source.shift)
            return self.numbers.factor(loaded)
        *lower, top = self.places(source)
        least, shift = 1 - source.below if self.unit.factors[0] else 0, self.numbers.top_shift
        most = max(self.unit.digit_max, 0 if self.radix.steps else source.below - 1 >> shift)
        digits = [self.unit.load(place, [(0, most)]) for place in lower]
        return [*digits, self.unit.load(top, [(least >> shift, source.below - 1 >> shift)])]

    def _limb(self, target: Target, index: int, vectors: dict[Slot, Number]) -> Vector:
        total = self.unit.zero
        for row in rows_of(target, type(self.unit))[1]:
            picks = list(row)
            for lane, pick in enumerate(row):
                if isinstance(pick, Pick) and isinstance(pick.source, tuple):
                    limb = vectors[pick.source[0]][index]
                    shifted = self.unit.shifted_left(limb, pick.source[1])
                    picks[lane] = None if limb.is_zero else pick._replace(source=shifted)
            if any(isinstance(pick, Pick) for pick in picks):
                total = self.unit.add_row(total, tuple(picks))
        return total

    def _constants(self, target: Target) -> list[tuple[int, ...]]:
        p, bits, _, steps = self.radix
        values = (Fraction(dict(each or ()).get(ONE, 0)) * (1 << bits * steps) for each in target)
        return list(zip(*(self.radix.digits(residue(x, p)) for x in values), strict=True))

    def _blended(self, target: Target, limbs: Mapping[Target, Vector]) -> Vector:
        """It has the limb of each of the target's cases."""
        if not (bit := first_condition(target)):
            return limbs[target]
        both = (self._blended(given(target, bit, value), limbs) for value in (True, False))
        return self.unit.blended(self.program.parameters[bit], *both)

    def sums(self, targets: Sequence[Target], carries: bool = False) -> list[Number]:
        """They grow side by side, a limb at a time, so that few vectors are live."""
        cases, unit = cases_of(tuple(targets)), self.unit
        layer = cheapest_layer(cases, type(unit))
        shared: dict[Slot, Number] = {(Role.SHARED, i): [] for i in range(len(layer.shared))}
        vectors, sums = self.vectors | shared, list[Number]([] for _ in targets)
        constants = list(map(self._constants, cases))
        for index in range(self.radix.limbs):
            for number, target in zip(shared.values(), layer.shared, strict=True):
                number.append(self._limb(target, index, vectors))
            limbs: dict[Target, Vector] = {}
            waiting = zip(cases, layer.targets, constants, strict=True)
            for number, whole in zip(sums, targets, strict=True):
                for case, target, digits in islice(waiting, len(cases_of((whole,)))):
                    limb = self._limb(target, index, vectors)
                    is_wide = limb.is_wide and not limb.is_zero
                    limbs[case] = unit.add(limb, unit.by_lane(digits[index], is_wide))
                number.append(self._blended(whole, limbs))
                if carries and index:
                    below = number[-2]
                    number[-1] = unit.add_carry(number[-1], below)
                    number[-2] = unit.narrowed(unit.digit(below))
        return sums

    def products(self, products: Products, must_carry: bool) -> Number:
        unit, numbers = self.unit, self.numbers
        targets = list(dict.fromkeys(each for pair in products.pairs for each in pair))
        unit.stage = "form the factors"
        sums = self.sums(targets)
        factors = {x: numbers.factor(y, must_carry) for x, y in zip(targets, sums, strict=True)}
        pairs = [(factors[x], factors[y]) for x, y in products.pairs]
        if products.condition:
            unit.stage = "select"
            bit = unit.low_bit(self.program.parameters[products.condition])
            return numbers.chosen(bit, *pairs[0])
        unit.stage = MULTIPLYING
        return numbers.sum_of_products(pairs)


class StageCode:
    def __init__(
        self, stage: Stage, kind: type[ShufflingUnit], program: Program, choose: Choices
    ) -> None:
        self.stage, self.radix, self.program = stage, stage.radix, program
        bands = [each[BAND] for each in kind.variants]
        band = choose(BAND, bands)
        has_halves_apart = choose(APART, _EITHER)
        method = karatsuba if choose(KARATSUBA, _EITHER) else by_rows
        self._carries = choose(CARRIES, CARRIED)
        self.unit = kind(program, self.radix.bits, kind.lanes)
        self.side = _Side(stage, self.unit, Shape(band, has_halves_apart, method), kind.lanes)

    def _by_scalars(self, level: Level) -> Iterator[Number]:
        """The scalar side loads what it needs, and works out its own operands."""
        stage, lanes = self.stage, self.unit.lanes
        unit = Scalars(self.program, self.radix.bits, Scalars.lanes)
        side = _Side(stage, unit, Shape(_SCALAR_BAND), lanes)

        def alone(addends: Sum | None) -> Target:
            pairs = (
                (Lane((role, lanes * at + lane), 0), c)
                for ((role, at), lane, _), c in addends or ()
            )
            return (tuple(pairs),)

        for index, source in enumerate(stage.sources):
            for lane in range(len(source.offsets) if isinstance(source, Elements) else lanes):
                own = (
                    source._replace(offsets=source.offsets[lane : lane + 1])
                    if isinstance(source, Elements)
                    else source._replace(offset=source.offset + lane * unit.limb_bytes)
                )
                side.vectors[Role.STORED, lanes * index + lane] = side.load(own)
        unit.stage = "form the operands"
        operands = side.sums(
            [alone(x) for each in level.operands for x in each], self._carries != "nothing"
        )
        side.vectors |= {(Role.OPERAND, i): each for i, each in enumerate(operands)}
        for pairs, _ in level.scalar_products:
            own_pairs = tuple((alone(x[0]), alone(y[0])) for x, y in pairs)
            product = self._with_room(
                side, level, side.products(Products(own_pairs), self._carries == "factors")
            )
            self.unit.stage = "move to the lanes"
            yield list(map(self.unit.from_scalar, product))

    def _with_room(self, side: _Side, level: Level, x: Number) -> Number:
        """Leave room for the sums that the results are."""
        sums = (each or () for result in level.results for each in result.target)
        weights = ((abs(c) for lane, c in each if lane.vector != ONE.vector) for each in sums)
        growth = max(map(sum, weights))
        size = max(limb.size for limb in x) * (growth + (growth > 1))
        side.unit.stage = "make room"
        if not size >> LONG_BITS - 1:
            return x
        if not self.radix.steps:
            return side.numbers.settled(x)
        return carried_once(side.unit, x, len(x) - 1)

    def _bound_of_a_copy(self, target: Target) -> int | None:
        """That of its sources, if it only moves lanes. Its top limb would give a larger one."""
        sums = [each for each in target if each is not None]
        lanes = [lane for each in sums for lane, times in each if times == 1 and not lane.when]
        if len(lanes) != len(sums) or any(len(each) != 1 for each in sums):
            return None
        blocks = {
            (Role.STORED, at): x for at, x in enumerate(self.stage.sources) if isinstance(x, Block)
        }
        if len(rows_of(target, type(self.unit))[1]) > 1 or any(
            x.vector not in blocks for x in lanes
        ):
            return None
        return max(blocks[each.vector].below for each in lanes)

    def _store(self, result: Result, x: Number) -> int:
        numbers, (target, where, factor) = self.side.numbers, result
        assert not isinstance(where, Held)
        if factor is not None:
            self.unit.stage, x = "change the Montgomery factor", numbers.times(x, factor)
        if isinstance(where, Elements):
            self.unit.stage = "write the words"
            x = numbers.canonical(x) if where.below < 2 * self.radix.p else x
            numbers.to_words(x, self.side.places(where))
            return where.below
        copied = self._bound_of_a_copy(target) if factor is None else None
        # The ranges of its limbs may not show that a copy fits.
        fits = copied is not None and copied <= where.below
        x = numbers.to_store(x, max(where.below, numbers.bound(x)) if fits else where.below)
        bound = min(numbers.bound(x), copied or numbers.bound(x))
        if bound > where.below:
            self.unit.stage = "reduce"
            bound = numbers.bound(x := numbers.times(x, 1))
        if bound > where.below:
            raise Overflow("a result stays too large")
        for limb, place in zip(x, self.side.places(where), strict=True):
            stored = self.unit.narrowed(limb) if self.unit.has_short_factors else limb
            self.program.store(stored.value, place)
        return bound

    def _hold(self, where: Held, x: Number) -> Number:
        x = self.side.numbers.factor(x)
        words = [limb.value for limb in x]
        for lane, line in enumerate(where.lines):
            self.program.cuts[line] = CutValue(self.side.numbers.bound(x), words, lane)
        return x

    def _operands(self, level: Level) -> list[Number]:
        side = self.side
        side.unit.stage = "form the operands"
        if not self.radix.steps:
            return list(map(side.numbers.factor, side.sums(level.operands)))
        return side.sums(level.operands, carries=self._carries != "nothing")

    def _results(self, level: Level) -> list[Number]:
        unit, side = self.unit, self.side
        side.vectors |= {(Role.OPERAND, i): x for i, x in enumerate(self._operands(level))}
        for index, products in enumerate(level.products):
            product = side.products(products, self._carries == "factors")
            side.vectors[Role.PRODUCT, index] = self._with_room(side, level, product)
        if level.scalar_products:
            side.vectors |= {(Role.SCALAR, i): x for i, x in enumerate(self._by_scalars(level))}
        unit.stage = "sum and carry"
        # With no signs, a multiple of p may have to be added before the carries are made.
        return side.sums([each.target for each in level.results], carries=unit.factors[0] < 0)

    def write(self) -> list[int]:
        """Return the bound on each result that it stores."""
        side = self.side
        *earlier, last = self.stage.levels
        stored = list(map(side.load, self.stage.sources))
        for level in earlier:
            side.vectors |= {(Role.STORED, i): each for i, each in enumerate(stored)}
            for result, x in zip(level.results, self._results(level), strict=True):
                assert isinstance(result.place, Held)
                stored.append(self._hold(result.place, x))
        side.vectors |= {(Role.STORED, i): each for i, each in enumerate(stored)}
        return list(map(self._store, last.results, self._results(last)))
