"""Try radixes for a set of courses, and keep the cheapest that fits."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from emulate.model.layout import Layout
from emulate.model.signatures import Residence

from ....algebra.routine import Ref
from ....ir.program import Program
from ..radix import Radix
from ..units.shuffling import ShufflingUnit, Tariff
from ..vectors import Overflow
from .courses import Course, InResident
from .packing import Prices
from .placing import Call, Home, Placing, Stages

# A repeated body is priced as if it ran so many times.
ROUNDS = 8
# In the plain form, a carry that has wrapped round must leave a limb this much room.
_CARRY_BITS = 8
_SPARE_BITS, _TRIES_OF_A_BOUND, _RIVALS = 4, 3, 4
_TRIES_OF_SEVERAL_BOUNDS = 5
# By the elements in a Resident, the bound on its numbers.
Bounds = dict[int, int]


class Calls(NamedTuple):
    """Those of one routine. Only the body of a formula that repeats runs more than once."""

    entry: list[Call]
    body: list[Call]
    exit: list[Call]
    frame_bytes: int

    @property
    def phases(self) -> dict[str, list[Call]]:
        return {"enter": self.entry, "stage": self.body, "leave": self.exit}


class Placed(NamedTuple):
    stages: Stages
    routines: list[Calls]
    # The vectors of a state that the routines share.
    state: list[Home]
    residence: Residence | None = None


def _work(radix: Radix, unit: type[ShufflingUnit]) -> int:
    if not radix.steps:
        return unit.halves * radix.limbs * (radix.limbs + 1)
    digits = radix.limbs - radix.reduction_digits(True).count(0)
    return unit.halves * (radix.limbs**2 + radix.steps * digits) + 2 * radix.steps


def plain_radixes(p: int, unit: type[ShufflingUnit]) -> list[Radix]:
    if not unit.plain_bits:
        return []
    limbs = max(2, -(-p.bit_length() // unit.plain_bits))
    radix = Radix(p, -(-p.bit_length() // limbs), limbs, 0)
    return [radix] if radix.wrap.bit_length() + _CARRY_BITS <= radix.bits else []


def radixes(layout: Layout, unit: type[ShufflingUnit]) -> list[Radix]:
    """The cheapest come first. A further step of reduction makes room, and so may spare a product
    on the way in."""
    found: list[Radix] = []
    for bits in unit.radixes:
        spare = _SPARE_BITS - (unit.factors[1].bit_length() - bits)
        fewest = max(2, -(-(layout.p.bit_length() + max(spare, 1)) // bits))
        for limbs in (fewest, fewest + 1):
            covering = min(max(limbs, -(-layout.montgomery_bits // bits)), limbs + 2)
            found += (Radix(layout.p, bits, limbs, x) for x in sorted({limbs, limbs + 1, covering}))
    found.sort(key=lambda radix: (_work(radix, unit), radix.bits))
    plain = plain_radixes(layout.p, unit)
    return [each for each in plain if _work(each, unit) <= _work(found[0], unit)] or found


def prices(layout: Layout, unit: type[ShufflingUnit], scalar_ratio: float) -> Prices:
    radix = radixes(layout, unit)[0]
    tariff = unit.tariff if radix.steps else Tariff()
    product = tariff.multiply * unit.halves * radix.limbs
    reduction = tariff.multiply * _work(radix, unit) / radix.limbs - product + tariff.upkeep
    return Prices(product, reduction, 3, tariff.square, scalar_ratio, is_plain=not radix.steps)


def _with_room(reached: int, stages: Stages) -> int:
    """A little more than a bound has reached, since larger operands give larger results."""
    p = stages.layout.p
    return min(stages.largest, reached + reached // (4 * p) * p)


def _settled(
    placings: Sequence[Placing], state: Sequence[int], least: int
) -> tuple[int, list[list[Call]]]:
    """Find a bound on the state that every body keeps. Failing that, they reduce their results."""
    stages, below = placings[0].stages, least
    for may_grow in (*[True] * _TRIES_OF_A_BOUND, False):
        below = below if may_grow else max(least, min(stages.largest, 8 * stages.layout.p))
        for placing in placings:
            placing.bound(state, below)
        with suppress(Overflow):
            bodies = [each.body(below, may_grow) for each in placings]
            if (reached := max(most for _, most in bodies)) <= below:
                return below, [calls for calls, _ in bodies]
            below = _with_room(reached, stages)
    raise Overflow("no bound on the state holds")


def _placed(placing: Placing) -> Calls:
    course = placing.course
    entry = placing.calls(course.entry, (*course.body, *course.exit))
    if course.overwrites:
        least = max(placing.homes[vector].below for vector in placing.kept)
        [body] = _settled([placing], list(placing.kept), least)[1]
    else:
        body = placing.calls(course.body, course.exit)
    leaving = placing.calls(course.exit)
    return Calls(entry, body, leaving, placing.frame_bytes)


def place_alone(stages: Stages, course: Course) -> Placed:
    return Placed(stages, [_placed(Placing(stages, course))], [])


def _with_residents(stages: Stages, course: Course, below: Bounds, may_grow: bool) -> Placing:
    def home(place: InResident, most: int) -> Home:
        return Home(Ref("parameter", place.parameter, stages.block_bytes * place.index_in_it), most)

    homes = {x: home(at, below[at.elements]) for x, at in course.resident_inputs.items()}
    for vector, place in course.resident_results.items():
        homes[vector] = home(place, stages.largest if may_grow else below[place.elements])
    return Placing(stages, course, homes)


def _reached(placings: Sequence[Placing], below: Bounds) -> Bounds:
    reached = dict(below)
    for placing in placings:
        for vector, place in placing.course.resident_results.items():
            reached[place.elements] = max(reached[place.elements], placing.homes[vector].below)
    return reached


def place_functions(stages: Stages, courses: Sequence[Course]) -> Placed:
    """Find bounds on the Residents that all keep. Failing that, they reduce their results."""
    p = stages.layout.p
    places = (
        x for c in courses for x in (*c.resident_inputs.values(), *c.resident_results.values())
    )
    below = {each.elements: 2 * p for each in places}
    for may_grow in (*[True] * _TRIES_OF_SEVERAL_BOUNDS, False):
        below = below if may_grow else dict.fromkeys(below, min(stages.largest, 8 * p))
        placings = [_with_residents(stages, each, below, may_grow) for each in courses]
        try:
            routines = list(map(_placed, placings))
        except Overflow:
            continue
        if (reached := _reached(placings, below)) == below:
            return Placed(stages, routines, [], Residence(stages.limbs, below))
        below = {x: y if y == below[x] else _with_room(y, stages) for x, y in reached.items()}
    raise Overflow("no bounds on the Residents hold")


def place_together(stages: Stages, state: Sequence[int], courses: Sequence[Course]) -> Placed:
    """The state is the result of the way in, the input of the way out, and else all there is."""

    def homes(parameter: int, below: int) -> dict[int, Home]:
        starts = (Ref("parameter", parameter, stages.block_bytes * i) for i in range(len(state)))
        return {x: Home(start, below) for x, start in zip(state, starts, strict=True)}

    entering = Placing(stages, courses[0], homes(0, stages.largest))
    entry = entering.calls(courses[0].entry)
    least = max(entering.homes[vector].below for vector in state)
    placings = [Placing(stages, course, homes(0, least)) for course in courses[2:]]
    below, bodies = _settled(placings, state, least)
    leaving = Placing(stages, courses[1], homes(1, below)).calls(courses[1].exit)
    routines = [Calls(entry, [], [], 0), Calls([], [], leaving, 0)]
    routines += (
        Calls([], x, [], each.frame_bytes) for x, each in zip(bodies, placings, strict=True)
    )
    return Placed(stages, routines, list(homes(0, below).values()))


def _feasible(
    layout: Layout,
    unit: type[ShufflingUnit],
    new_program: Callable[[], Program],
    place: Callable[[Stages], Placed],
) -> Iterator[Placed]:
    """Once a radix fits, only those that take little more work are tried."""
    most_work, found = None, 0
    for radix in radixes(layout, unit):
        if found >= _RIVALS or (most_work and _work(radix, unit) > most_work):
            return
        for shifts in (
            (True, False) if radix.bits * radix.steps >= layout.montgomery_bits else (False,)
        ):
            with suppress(Overflow):
                yield place(Stages(layout, unit, new_program, radix, shifts))
                most_work, found = most_work or _work(radix, unit) * 5 // 4, found + 1


def cheapest(
    layout: Layout,
    unit: type[ShufflingUnit],
    new_program: Callable[[], Program],
    place: Callable[[Stages], Placed],
    rounds: int,
) -> Placed | None:
    def cost(placed: Placed) -> float:
        once = (call for each in placed.routines for call in (*each.entry, *each.exit))
        repeated = (call for each in placed.routines for call in each.body)
        return sum(call.cost for call in once) + rounds * sum(call.cost for call in repeated)

    return min(_feasible(layout, unit, new_program, place), key=cost, default=None)
