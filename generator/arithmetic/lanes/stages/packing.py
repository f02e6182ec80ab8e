"""Give each product of one level its lanes. The search tries methods for Fp2, and lane orders."""

import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, groupby, product
from math import inf
from typing import Any, NamedTuple

from ....algebra import extensions
from ..units.shuffling import ShufflingUnit
from .linear import cost_of
from .stage import Products
from .sums import ONE, Lane, Role, Slot, Sum, Target, cases_of, combined

# A value of the formula is a sum for its real part, and in Fp2 one for its imaginary part.
Parts = tuple[Sum, ...]
# One lane's work is a sum of products.
Job = tuple[tuple[Sum, Sum], ...]
# A method gives jobs, and for each part of the result the coefficient of each job.
Split = tuple[Sequence[Job], Sequence[Sequence[int]]]
_SWAPS = 48
_MOST_SHARES = 4


class _Linear(NamedTuple):
    """A sum of lanes, or of products by their numbers, with the operators that a method uses."""

    addends: tuple[tuple[Any, Any], ...]

    def __add__(self, other: Any) -> "_Linear":
        return _Linear(combined((1, self.addends), (1, other.addends)))

    def __sub__(self, other: "_Linear") -> "_Linear":
        return _Linear(combined((1, self.addends), (-1, other.addends)))


def _as_they_are(*jobs: Job) -> Split:
    return jobs, [[int(i == j) for j in range(len(jobs))] for i in range(len(jobs))]


class Way(NamedTuple):
    """A lane gets one product of the method, or a whole coefficient if that only adds them."""

    method: extensions.Method
    by_coefficients: bool = False

    def split(self, x: Parts, y: Parts, nonresidue: int) -> Split:
        pairs: list[tuple[Sum, Sum]] = []

        def times(one: _Linear, other: _Linear) -> _Linear:
            pairs.append((one.addends, other.addends))
            return _Linear(((len(pairs) - 1, 1),))

        def twist(each: _Linear) -> _Linear:
            return _Linear(combined((nonresidue, each.addends)))

        parts = self.method(list(map(_Linear, x)), list(map(_Linear, y)), times, twist)
        weights = [dict(each.addends) for each in parts]
        if self.by_coefficients:
            return _as_they_are(*(tuple(pairs[at] for at in each) for each in weights))
        rows = [[each.get(at, 0) for at in range(len(pairs))] for each in weights]
        return [(pair,) for pair in pairs], rows


_PRODUCTS = (
    Way(extensions.sums_of_products, by_coefficients=True),
    *map(Way, (extensions.shared_product, extensions.karatsuba, extensions.schoolbook)),
)


class Task(NamedTuple):
    """A product of the formula. With a condition it is a choice of x or y."""

    x: Parts
    y: Parts
    condition: str = ""
    nonresidue: int = -1

    def split(self, way: Way, squares_by_karatsuba: bool, flips: bool) -> Split:
        x, y = (self.y, self.x) if flips and not self.condition else (self.x, self.y)
        if self.condition or len(x) == 1:
            return _as_they_are(*(((one, other),) for one, other in zip(x, y, strict=True)))
        for real, other in ((x, y), (y, x)):
            if not real[1]:
                return _as_they_are(*(((part, real[0]),) for part in other))
        if x == y:
            square = Way(extensions.square_with_sums(self.nonresidue == -1), by_coefficients=True)
            way = Way(extensions.karatsuba) if squares_by_karatsuba else square
        return way.split(x, y, self.nonresidue)


class Prices(NamedTuple):
    """For each limb, in additions."""

    product: float
    reduction: float
    carry: float
    # The share of a product that a square takes.
    square: float
    # A product on the scalar multiplier, over one in the lanes; or 0 if it is not to help.
    scalar_ratio: float = 0
    # Whether numbers are in the plain form.
    is_plain: bool = False


class Packing(NamedTuple):
    cost: float
    products: tuple[Products, ...]
    scalar_products: tuple[Products, ...]
    # What each task comes to, in the lanes of the products.
    values: Mapping[int, Parts]


class _Seat(NamedTuple):
    task: int
    # Which of its task's jobs it is.
    role: int
    job: Job
    condition: str

    def pair(self, index: int) -> tuple[Sum | None, Sum | None]:
        """With no such product in its job, it multiplies 0 by anything."""
        if index < len(self.job):
            return self.job[index]
        return () if self.job else None, None

    def flipped(self) -> "_Seat":
        return self if self.condition else self._replace(job=tuple((y, x) for x, y in self.job))


# It leaves its lane free.
_EMPTY = _Seat(-1, 0, (), "")


def _is_carried(target: Target, loose: Collection[Slot]) -> bool:
    """Whether each lane only takes a constant, or a number that is carried already."""
    sums = [each for case in cases_of((target,)) for each in case if each]
    if any(lane.vector in loose for each in sums for lane, _ in each):
        return False
    return all(len(x) == 1 and (x[0][1] == 1 or x[0][0] == ONE) for x in sums)


class Packer:
    def __init__(
        self,
        tasks: Mapping[int, Task],
        unit: type[ShufflingUnit],
        prices: Prices,
        results: Callable[[Mapping[int, Parts]], tuple[Target, ...]],
        loose: Collection[Slot],
    ) -> None:
        """`results` says which vectors the level must store, given the values of its tasks.

        The loose vectors were stored with no carry."""
        self.loose = loose
        self.unit, self.prices, self.results = unit, prices, results
        self.tasks = dict(sorted(tasks.items(), key=lambda entry: sorted(entry[1][:2])))

    def _products(self, seats: Sequence[_Seat]) -> Products:
        spare, pairs = (None,) * (self.unit.lanes - len(seats)), []
        for index in range(max(len(seat.job) for seat in seats)):
            lanes = (seat.pair(index) for seat in seats)
            x, y = zip(*lanes, strict=True)
            pairs.append(((*x, *spare), (*y, *spare)))
        return Products(tuple(pairs), seats[0].condition)

    def _price(self, products: Products) -> float:
        targets, prices = (
            tuple(dict.fromkeys(x for pair in products.pairs for x in pair)),
            self.prices,
        )
        cost: float = cost_of(targets, self.unit)
        if not self.unit.factors[0]:
            cost += prices.carry * sum(not _is_carried(each, self.loose) for each in targets)
        if products.condition:
            return cost + 2
        shares = (prices.square if x == y else 1 for x, y in products.pairs)
        return cost + prices.product * sum(shares) + prices.reduction

    def _packing(self, seats: Sequence[_Seat], splits: Mapping[int, Split], helped: int) -> Packing:
        """The scalar multiplier takes the last `helped` seats."""
        vectors, lanes, size = list[Products](), dict[tuple[int, int], Sum](), self.unit.lanes
        seats, scalars = seats[: len(seats) - helped], seats[len(seats) - helped :]
        lanes |= {x[:2]: ((Lane((Role.SCALAR, i), 0), 1),) for i, x in enumerate(scalars)}
        for _, group in groupby(seats, lambda seat: seat.condition):
            alike = list(group)
            for own in (alike[at : at + size] for at in range(0, len(alike), size)):
                vector = Role.PRODUCT, len(vectors)
                lanes |= {seat[:2]: ((Lane(vector, i), 1),) for i, seat in enumerate(own)}
                vectors.append(self._products(own))
        values = {
            task: tuple(
                combined(*((c, lanes[task, role]) for role, c in enumerate(row))) for row in rows
            )
            for task, (_, rows) in splits.items()
        }
        cost = sum(map(self._price, vectors)) + cost_of(self.results(values), self.unit)
        jobs = (self.prices.product * len(x.job) + self.prices.reduction for x in scalars)
        other = inf if any(x.condition for x in scalars) else self.prices.scalar_ratio * sum(jobs)
        # The two units work at once, but they share the front of the pipeline.
        cost = max(cost, other) + min(cost, other) / 5
        return Packing(cost, tuple(vectors), tuple(self._products([x]) for x in scalars), values)

    def _starts(self) -> Iterator[tuple[list[_Seat], dict[int, Split]]]:
        """A task's jobs sit side by side, or those of one role do, or a third job sits apart."""
        either = False, True
        for way, squares, flips, together in product(_PRODUCTS, either, either, (4, 2, 1)):
            splits = {key: x.split(way, squares, flips) for key, x in self.tasks.items()}
            seats = [
                _Seat(key, role, job, self.tasks[key].condition)
                for key, (jobs, _) in splits.items()
                for role, job in enumerate(jobs)
            ]
            seats.sort(
                key=lambda x: (
                    x.condition,
                    -len(x.job),
                    x.job[0][0] == x.job[0][1],
                    x.role // together,
                )
            )
            yield seats, splits

    def _shares(self, seats: int) -> list[int]:
        """How many of so many seats the scalar multiplier could take."""
        most = seats * 2 // 5 if self.prices.scalar_ratio else 0
        shares = [x for x in range(most + 1) if not x or (seats - x) % self.unit.lanes == 0]
        if len(shares) <= _MOST_SHARES:
            return shares
        even = seats / (1 + self.unit.lanes * self.prices.scalar_ratio)
        return [0, *sorted(sorted(shares[1:], key=lambda x: abs(x - even))[: _MOST_SHARES - 1])]

    def _in_one_vector(self, seats: list[_Seat], splits: Mapping[int, Split]) -> Packing:
        """With so few, every exchange can be tried, those with a free lane too."""
        seats = seats + [_EMPTY] * (self.unit.lanes - len(seats))
        best, before = self._packing(seats, splits, 0), inf
        while best.cost < before:
            before = best.cost
            for i, j in combinations_with_replacement(range(len(seats)), 2):
                tried = list(seats)
                tried[i], tried[j] = seats[j], seats[i] if i != j else seats[i].flipped()
                if tried != seats and (rival := self._packing(tried, splits, 0)).cost < best.cost:
                    best, seats = rival, tried
        return best

    def best(self, effort: int) -> Packing:
        starts = {tuple(seats): splits for seats, splits in self._starts()}
        options = (
            (seats, splits, helped)
            for seats, splits in starts.items()
            for helped in self._shares(len(seats))
        )
        seats, splits, helped = min(options, key=lambda option: self._packing(*option).cost)
        has_choices = any(seat.condition for seat in seats)
        if self.prices.is_plain and 0 < len(seats) <= self.unit.lanes and not has_choices:
            return self._in_one_vector(list(seats), splits)
        best, generator = self._packing(seats, splits, helped), random.Random(0)
        for _ in range(min(_SWAPS, len(seats) ** 2) * min(effort, 4)):
            i, j = (int(generator.random() * len(seats)) for _ in range(2))
            tried = list(seats)
            tried[i], tried[j] = tried[j], tried[i]
            if i == j:
                tried[i] = seats[i].flipped()
            if (rival := self._packing(tried, splits, helped)).cost < best.cost:
                best, seats = rival, tuple(tried)
        return best
