"""Cut a formula into steps, and say which lanes hold what. The radix is not yet known."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from emulate.model.formulas.meaning import MOST_CASE_BITS
from emulate.model.towers import centred

from ....form.excerpts import needed
from ....form.straight import Straight
from ..units.shuffling import ShufflingUnit
from .levels import PRODUCT_STEPS, Leveller, stored_nodes
from .linear import cost_of
from .packing import Packer, Packing, Parts, Prices, Task
from .stage import Products
from .sums import ONE, Lane, Role, Slot, Target, choice, combined

# The nodes that one vector holds. In Fp2, each takes two neighbouring lanes.
Group = tuple[int, ...]


class Step(NamedTuple):
    """What one call does. It names each stored vector by a number."""

    operands: tuple[Target, ...]
    products: tuple[Products, ...]
    scalar_products: tuple[Products, ...]
    results: tuple[Target, ...]
    # For each result, the stored vector that it becomes, and the nodes in that.
    outputs: tuple[tuple[int, Group], ...]
    # For each node that it starts from, the stored vector and the node's place in it.
    leaves: Mapping[int, tuple[int, int]]


def vectors_in(targets: Sequence[Target], role: Role) -> set[int]:
    lanes = (lane for target in targets for each in target for lane, _ in each or ())
    return {lane.vector[1] for lane in lanes if lane.vector[0] is role}


def renumbered(target: Target, names: Mapping[Slot, Slot]) -> Target:
    def moved(lane: Lane) -> Lane:
        return lane._replace(vector=names.get(lane.vector, lane.vector))

    return tuple(each and combined((1, tuple((moved(x), c) for x, c in each))) for each in target)


def in_products(
    all_products: Iterable[Products], names: Mapping[Slot, Slot]
) -> tuple[Products, ...]:
    """The same products, with their vectors renumbered."""
    moved = partial(renumbered, names=names)
    return tuple(
        x._replace(pairs=tuple((moved(a), moved(b)) for a, b in x.pairs)) for x in all_products
    )


class Planner:
    def __init__(
        self,
        formula: Straight,
        unit: type[ShufflingUnit],
        prices: Prices,
        effort: int,
        numbers: "count[int]",
    ) -> None:
        """`numbers` gives a new number for each stored vector."""
        self.formula, self.graph, self.unit, self.prices = formula, formula.graph, unit, prices
        self.effort, self.numbers = effort, numbers
        self.width = 2 if formula.in_fp2 else 1
        self.per_vector = unit.lanes // self.width
        blends = unit.blends and len(formula.bits) <= MOST_CASE_BITS
        # These steps take a place in a level. The others are sums.
        self._tasks = [each for each in PRODUCT_STEPS if not (blends and each == "select")]
        self._bits = {node: f"bit_if_{at}" for at, node in enumerate(formula.bits.values())}
        # The stored vectors that are not carried.
        self.loose: set[Slot] = set()
        # For each node that is stored: the vector, and its place in it.
        self.where: dict[int, tuple[int, int]] = {}

    def groups(self, nodes: Sequence[int]) -> list[Group]:
        starts = range(0, len(nodes), self.per_vector)
        return [tuple(nodes[at : at + self.per_vector]) for at in starts]

    def hold(self, vector: int, group: Group) -> None:
        self.where |= {node: (vector, place) for place, node in enumerate(group)}

    def _in_lanes(self, vector: Slot, place: int) -> Parts:
        lanes = range(self.width * place, self.width * (place + 1))
        return tuple(((Lane(vector, lane), 1),) for lane in lanes)

    def _expanded(self, node: int, known: dict[int, Parts]) -> Parts:
        """The node as sums of the known values and the stored ones."""
        for each in needed(self.graph, [node], ChainMap[int, Any](self.where, known, self._bits)):
            step, operands, value = self.graph.nodes[each]
            elements = (self._expanded(x, known) for x in operands if x not in self._bits)
            x, y, *_ = list[Parts]([*elements, (), ()])
            if step == "select":
                known[each] = tuple(map(partial(choice, self._bits[operands[0]]), x, y))
            elif step == "constant":
                parts = (Fraction(centred(part, self.graph.fp.p)) for part in value)
                known[each] = tuple(((ONE, part),) if part else () for part in parts)
            elif step in ("add", "sub"):
                sign = 1 if step == "add" else -1
                pairs = zip(x, y, strict=True)
                known[each] = tuple(combined((1, one), (sign, other)) for one, other in pairs)
            else:
                negated = tuple(combined((-1, part)) for part in x)
                twisted = combined((self.graph.modulus.nonresidue, x[-1]))
                turned = {"conjugate": (x[0], negated[-1]), "times_i": (twisted, x[0])}
                known[each] = turned.get(step, negated)
        if node in known:
            return known[node]
        return self._in_lanes((Role.STORED, self.where[node][0]), self.where[node][1])

    def _target(self, group: Group, known: dict[int, Parts]) -> Target:
        sums = [part for node in group for part in self._expanded(node, known)]
        return (*sums, *(None,) * (self.unit.lanes - len(sums)))

    def _in_lane_order(self, nodes: Sequence[int], known: dict[int, Parts]) -> list[Group]:
        """The order follows from where the values come from, and not from the formula's text."""

        def origin(node: int) -> list[tuple[bool, Lane, Fraction]]:
            addends = self._expanded(node, known)[0]
            leading = sorted((x.vector[0] is not Role.PRODUCT, x) for x, _ in addends)
            return [(*each, -dict(addends)[each[1]]) for each in leading]

        return self.groups(
            sorted(nodes, key=lambda node: ([x[:2] for x in origin(node)], origin(node)[::-1]))
        )

    def _leaves(self, nodes: Sequence[int]) -> dict[int, tuple[int, int]]:
        inner = needed(self.graph, nodes, self.where)
        reached = (*nodes, *(x for node in inner for x in self.graph.nodes[node].operands))
        return {node: self.where[node] for node in reached if node in self.where}

    def _task(self, node: int, known: dict[int, Parts]) -> Task:
        step, operands, _ = self.graph.nodes[node]
        if step == "select":
            bit, x, y = operands
            return Task(self._expanded(x, known), self._expanded(y, known), self._bits[bit])
        one, other = sorted(self._expanded(each, known) for each in (operands[0], operands[-1]))
        return Task(one, other, nonresidue=self.graph.modulus.nonresidue)

    def _early(self, tasks: Sequence[int]) -> list[int]:
        """The sums that the factors are, or that a factor is chosen from."""
        nodes, found = self.graph.nodes, dict[int, None]()
        waiting = [x for node in tasks for x in nodes[node].operands]
        while waiting:
            if (node := waiting.pop(0)) in self.where or not nodes[node].operands:
                continue
            if nodes[node].step == "select":
                waiting += nodes[node].operands
            else:
                found[node] = None
        return list(found)

    def _packing(
        self, tasks: Sequence[int], groups: Sequence[Group], stored: Sequence[int], first: bool
    ) -> tuple[float, tuple[Target, ...], Packing]:
        """If `first`, the sums that are factors are worked out before their parts are mixed."""
        early = self._in_lane_order(self._early(tasks) if first else [], {})
        operands = tuple(self._target(group, {}) for group in early)
        known = {
            node: self._in_lanes((Role.OPERAND, index), place)
            for index, group in enumerate(early)
            for place, node in enumerate(group)
        }

        def results(values: Mapping[int, Parts]) -> tuple[Target, ...]:
            own = dict(values)
            return tuple(self._target(x, own) for x in groups or self._in_lane_order(stored, own))

        jobs = {node: self._task(node, known) for node in tasks}
        packing = Packer(jobs, self.unit, self.prices, results, self.loose).best(self.effort)
        carries = self.prices.carry * len(operands) * self.prices.is_plain
        return packing.cost + cost_of(operands, self.unit) + carries, operands, packing

    def _apart(self, whole: Step) -> Iterator[Step]:
        """Results that share no vector of products are calls of their own, which may share code."""
        clusters: list[tuple[set[tuple[Role, int]], list[int]]] = []
        products = {Role.PRODUCT: whole.products, Role.SCALAR: whole.scalar_products}
        for index, target in enumerate(whole.results):
            vectors = {(role, at) for role in products for at in vectors_in([target], role)}
            factors = [x for role, at in vectors for pair in products[role][at].pairs for x in pair]
            vectors |= {(Role.OPERAND, at) for at in vectors_in(factors, Role.OPERAND)}
            joined = [each for each in clusters if each[0] & vectors]
            clusters = [each for each in clusters if each not in joined]
            indices = sorted([index, *(at for _, each in joined for at in each)])
            clusters.append((vectors.union(*(each for each, _ in joined)), indices))
        # The two units can work at once only within one call.
        if whole.scalar_products and any(
            {*products} - {x for x, _ in each} for each, _ in clusters
        ):
            clusters = [
                (set().union(*(each for each, _ in clusters)), [*range(len(whole.results))])
            ]
        for vectors, indices in clusters:
            own = {role: sorted(at for x, at in vectors if x is role) for role in Role}
            names = {(role, old): (role, new) for role in Role for new, old in enumerate(own[role])}
            outputs = tuple(whole.outputs[at] for at in indices)
            yield Step(
                tuple(whole.operands[at] for at in own[Role.OPERAND]),
                in_products((whole.products[at] for at in own[Role.PRODUCT]), names),
                in_products((whole.scalar_products[at] for at in own[Role.SCALAR]), names),
                tuple(renumbered(whole.results[at], names) for at in indices),
                outputs,
                self._leaves([node for _, group in outputs for node in group]),
            )

    def _level(
        self, tasks: Sequence[int], stored: Sequence[int], groups: Sequence[Group]
    ) -> tuple[float, list[Step]]:
        options = (self._packing(tasks, groups, stored, first) for first in (True, False))
        cost, operands, packing = min(options, key=lambda option: option[0])
        known = dict(packing.values)
        groups = groups or self._in_lane_order(stored, known)
        results = tuple(self._target(group, known) for group in groups)
        outputs = tuple((next(self.numbers), group) for group in groups)
        steps = list(
            self._apart(
                Step(operands, packing.products, packing.scalar_products, results, outputs, {})
            )
        )
        for output in outputs:
            self.hold(*output)
        return cost + self.prices.carry * len(groups), steps

    def _by_levels(
        self, levels: Mapping[int, int], wanted: Sequence[int], groups: Sequence[Group]
    ) -> tuple[float, list[Step]]:
        """Each level stores what later ones need. The last stores the groups, if there are any."""
        last, total, steps = max([int(bool(groups)), *levels.values()]), 0.0, list[Step]()
        kept = stored_nodes(self.graph, levels, wanted)
        for level in range(1, last + 1):
            own = [node for node in levels if levels[node] == level]
            tasks = [node for node in own if self.graph.nodes[node].step in self._tasks]
            stored = [node for node in own if node in kept]
            cost, more = self._level(tasks, stored, groups if level == last else ())
            total, steps = total + cost, steps + more
        return total, steps

    def compute(self, wanted: Sequence[int], groups: Sequence[Group] = ()) -> list[Step]:
        """Afterwards each wanted node is stored, or is a sum of stored ones."""
        nodes, before = needed(self.graph, wanted, self.where), self.where
        leveller = Leveller(self.graph, self._tasks, self.per_vector)
        orders = [leveller.levels(nodes, is_eager) for is_eager in (False, True)]
        options = []
        for levels in orders[: 1 + (orders[0] != orders[1])]:
            self.where = dict(before)
            options.append((*self._by_levels(levels, wanted, groups), self.where))
        _, steps, self.where = min(options, key=lambda option: option[0])
        return steps

    def gather(self, group: Group) -> Step:
        """A step that only collects nodes which need no product."""
        outputs = ((next(self.numbers), group),)
        return Step((), (), (), (self._target(group, {}),), outputs, self._leaves(group))
