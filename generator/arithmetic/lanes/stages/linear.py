"""Sums across lanes: turn what each lane needs into few shuffles and additions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, groupby
from typing import Any, NamedTuple

from ..units.shuffling import FREE, Pick, Row, ShufflingUnit
from .sums import ONE, Lane, Role, Slot, Sum, Target, cases_of, combined

_MOST_ROUNDS = 3


def _picks(addends: Sum, own_lane: int) -> Iterator[Pick]:
    """A coefficient is a few powers of two, and each power of a vector is a source of its own."""
    for (vector, lane, _), rest in addends:
        shift = 0
        while rest and vector != ONE.vector:
            if rest % 2:
                sign = 2 - rest % 4 if abs(rest) > 3 else 1 if rest > 0 else -1
                yield Pick((vector, shift), own_lane if vector[0] is Role.SCALAR else lane, sign)
                rest -= sign
            rest, shift = rest // 2, shift + 1


def _row_led_by(leader: Pick, in_place: bool, left: Sequence[list[Pick] | None]) -> Row:
    """Lanes that have the most left must take something. The others take only what is cheap."""
    longest, row = max(len(each or ()) for each in left), list[Pick | str | None]()
    for lane, picks in enumerate(left):
        distances = [
            (x.source != leader.source, (x.lane == lane) != in_place, x.sign != leader.sign, index)
            for index, x in enumerate(picks or ())
        ]
        if picks and (len(picks) == longest or not min(distances)[0]):
            row.append(picks[min(distances)[-1]])
        else:
            row.append(FREE if picks is None else None)
    return tuple(row)


@lru_cache(1 << 14)
def rows_of(target: Target, unit: type[ShufflingUnit]) -> tuple[float, tuple[Row, ...]]:
    """The cost, and rows that add up to the target but for its constants."""
    left = [None if each is None else list(_picks(each, at)) for at, each in enumerate(target)]
    cost: float = len({x.source for each in left for x in each or () if x.source[1]})  # type: ignore[index]
    rows: list[Row] = []
    while any(left):
        leaders = {
            (pick._replace(lane=0), pick.lane == lane): None
            for lane, picks in enumerate(left)
            for pick in picks or ()
        }
        options = (_row_led_by(*leader, left) for leader in leaders)
        rows.append(min(options, key=lambda row: (unit.row_cost(row, not rows), row.count(None))))
        cost += unit.row_cost(rows[-1], len(rows) == 1)
        for picks, pick in zip(left, rows[-1], strict=True):
            if picks and isinstance(pick, Pick):
                picks.remove(pick)
    has_constant = any(lane == ONE for each in target for lane, _ in each or ())
    return cost + (has_constant and bool(rows)), tuple(rows)


def _pairs_in(addends: Mapping[Lane, Any]) -> Iterator[Sum]:
    lanes = sorted(lane for lane in addends if lane != ONE)
    for one, other in combinations(lanes, 2):
        if abs(addends[one]) == abs(addends[other]):
            yield (one, 1), (other, addends[other] // addends[one])


def _common_pairs(sums: Sequence[Sum]) -> dict[Sum, list[int]]:
    """Greedily, sums of two lanes that several sums have, and which sums take each."""
    left, chosen = [dict(each) for each in sums], dict[Sum, list[int]]()
    counts = Counter(pair for each in left for pair in _pairs_in(each))

    def rank(pair: Sum) -> tuple[Any, ...]:
        (one, _), (other, sign) = pair
        return -counts[pair], one.vector, other.vector, abs(one.lane ^ other.lane), one, -sign

    for pair in sorted((each for each in counts if counts[each] > 1), key=rank):
        (one, _), (other, sign) = pair
        users = [i for i, x in enumerate(left) if one in x and x.get(other) == sign * x[one]]
        if len(users) > 1:
            chosen[pair] = users
            for index in users:
                del left[index][one], left[index][other]
    return chosen


def _packed(pairs: Sequence[Sum], lanes: int) -> Iterator[Target]:
    """Each pair stays in a lane of one of its addends where it can."""

    def sources(pair: Sum) -> tuple[Slot, ...]:
        return tuple(lane.vector for lane, _ in pair)

    for _, group in groupby(sorted(pairs, key=lambda x: (sources(x), -x[1][1])), sources):
        waiting = list(group)
        while waiting:
            target: list[Sum | None] = [None] * lanes
            for pair in waiting[:lanes]:
                homes = (*(lane.lane for lane, _ in pair), *range(lanes))
                target[next(home for home in homes if target[home] is None)] = pair
            del waiting[:lanes]
            yield tuple(target)


class Layer(NamedTuple):
    """The shared vectors are worked out first, in order, and the targets may use them."""

    cost: float
    shared: tuple[Target, ...]
    targets: tuple[Target, ...]


def _layer(shared: Sequence[Target], targets: Sequence[Target], unit: type[ShufflingUnit]) -> Layer:
    cost = sum(rows_of(each, unit)[0] for each in {*shared, *targets})
    return Layer(cost, tuple(shared), tuple(targets))


@lru_cache(1 << 12)
def cheapest_layer(targets: tuple[Target, ...], unit: type[ShufflingUnit]) -> Layer:
    """A Hadamard transform, for one, becomes two rounds of sums and differences."""
    best = layer = _layer((), targets, unit)
    for _ in range(_MOST_ROUNDS):
        sums = [each or () for target in layer.targets for each in target]
        if not (pairs := _common_pairs(sums)):
            break
        shared = list(layer.shared)
        for target in _packed(list(pairs), unit.lanes):
            for lane, pair in enumerate(target):
                for index in pairs[pair] if pair else ():
                    assert pair
                    own, factor = (
                        Lane((Role.SHARED, len(shared)), lane),
                        dict(sums[index])[pair[0][0]],
                    )
                    sums[index] = combined((1, sums[index]), (-factor, pair), (factor, ((own, 1),)))
            shared.append(target)
        rest = iter(sums)
        changed = [
            tuple(old if old is None else new for old, new in zip(target, rest, strict=False))
            for target in layer.targets
        ]
        layer = _layer(shared, changed, unit)
        best = min(best, layer, key=lambda each: each.cost)
    return best


def cost_of(targets: tuple[Target, ...], unit: type[ShufflingUnit]) -> float:
    """In ops for each limb. Each choice between two cases takes one."""
    cases = cases_of(targets)
    return cheapest_layer(cases, unit).cost + len(cases) - len(targets)
