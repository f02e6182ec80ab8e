"""Arithmetic on sums of products. A sum is stored only if it is a factor, or is too large."""

from dataclasses import dataclass, field

from emulate.model.towers import centred

from ...form.terms import Form
from .bases import Bases
from .sums import Sum, weight_of

# The step of a node that a stage stores. Its detail is a definition in terms of its operands.
STORED = "stored"
# A sum of more stored words than this could overflow a lane.
_HEAVIEST_FACTOR = 1 << 10


class Store:
    def __init__(self, form: Form, bases: Bases) -> None:
        self.form = form
        self.bases = bases
        self._nodes: dict[Sum, int] = {}
        self._depths: list[int] = []

    def _combined(self, *multiples: tuple[int, Sum]) -> Sum:
        return Sum.combined(self.bases.p, multiples)

    def _depth(self, node: int) -> int:
        for each in self.form.nodes[len(self._depths) : node + 1]:
            before = max((self._depths[x] for x in each.operands), default=0)
            self._depths.append(before + (each.step not in ("part", "pack", "result")))
        return self._depths[node]

    def _sooner(self, x: Sum) -> Sum:
        """If it only adds up values of the latest stage, it can join that stage."""
        latest = max(map(self._depth, x.values))
        late = {node: c for node, c in x.linear if self._depth(node) == latest}
        nodes = self.form.nodes
        are_sums = all(isinstance(nodes[node].detail, Sum) for node in late)
        if not are_sums or latest in map(self._depth, x.factor_values):
            return x
        multiples = [(c, nodes[node].detail) for node, c in late.items()]
        multiples += [(-c, Sum.of(node)) for node, c in late.items()]
        sooner = self._combined((1, x), *multiples)
        return sooner if sooner.fits(self.bases.room) and sooner.values else x

    def node_of(self, x: Sum) -> int:
        """One that has just this value."""
        if x.is_constant:
            return self.form.constant((x.constant % self.bases.p,), self.form.fp)
        if x.linear and x == Sum.of(x.linear[0][0]):
            return x.linear[0][0]
        if x not in self._nodes:
            own = x if x.is_a_move else self._sooner(x)
            self._nodes[x] = self.form.shared(STORED, own.values, self.form.fp, own)
        return self._nodes[x]

    def stored(self, x: Sum) -> Sum:
        """The same value as a move."""
        if x.is_a_move:
            return x
        if (negative := self._combined((-1, x))) in self._nodes:
            return self._combined((-1, Sum.of(self._nodes[negative])))
        return Sum.of(self.node_of(x))

    def as_factor(self, x: Sum) -> Sum:
        if x.is_constant:
            return x
        if x.products:
            return self.stored(x)
        is_light = weight_of(x.as_factor()[1]) <= self.bases.factor_room
        return (
            x if is_light and weight_of(x.linear) <= 2 * self.bases.factor_room else self.stored(x)
        )

    def scaled(self, x: Sum, factor: int) -> Sum:
        factor = centred(factor, self.bases.p)
        found = self._combined((factor, x))
        return found if found.fits(self.bases.room) else self._combined((factor, self.stored(x)))

    def total(self, x: Sum, y: Sum, sign: int) -> Sum:
        if (found := self._combined((1, x), (sign, y))).fits(self.bases.room):
            return found
        if y.is_a_move or (x.load > y.load and not x.is_a_move):
            return self.total(self.stored(x), y, sign)
        return self.total(x, self.stored(y), sign)

    def with_constant_stored(self, x: Sum) -> Sum:
        """The proof takes a factor whole, so a constant in one cannot be multiplied out."""
        if not x.constant and x.values:
            return x
        constant = Sum.of(self.node_of(Sum(constant=x.constant)))
        return self._combined((1, Sum(x.products, x.linear)), (1, constant))

    def product(self, x: Sum, y: Sum) -> Sum:
        if x.is_constant or y.is_constant:
            return self.scaled(y, x.constant) if x.is_constant else self.scaled(x, y.constant)
        if x.products or y.products:
            return self.product(*(self.stored(each) if each.products else each for each in (x, y)))
        if x.constant or y.constant:
            return self.product(self.with_constant_stored(x), self.with_constant_stored(y))
        first_scale, first = x.as_factor()
        second_scale, second = y.as_factor()
        found = Sum(
            products=(((min(first, second), max(first, second)), first_scale * second_scale),)
        )
        heavier = max(x, y, key=lambda each: weight_of(each.linear))
        if found.fits(self.bases.room) and weight_of(heavier.linear) <= _HEAVIEST_FACTOR:
            return found
        return self.product(*(self.stored(each) if each == heavier else each for each in (x, y)))


@dataclass(frozen=True)
class Lazy:
    """A sum, with the operators that the definitions of towers use."""

    store: Store = field(compare=False)
    sum: Sum

    def _alike(self, other: "Lazy | int") -> Sum:
        is_known = isinstance(other, int)
        return Sum(constant=centred(other, self.store.bases.p)) if is_known else other.sum  # type: ignore[arg-type, union-attr]

    def __add__(self, other: "Lazy | int") -> "Lazy":
        return Lazy(self.store, self.store.total(self.sum, self._alike(other), 1))

    def __sub__(self, other: "Lazy | int") -> "Lazy":
        return Lazy(self.store, self.store.total(self.sum, self._alike(other), -1))

    def __mul__(self, other: "Lazy | int") -> "Lazy":
        return Lazy(self.store, self.store.product(self.sum, self._alike(other)))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Lazy":
        return self * -1

    def is_zero(self) -> bool:
        return self.sum == Sum()

    def as_factor(self) -> "Lazy":
        return Lazy(self.store, self.store.as_factor(self.sum))

    def node(self) -> int:
        return self.store.node_of(self.sum)

    def stored(self) -> "Lazy":
        """With its own sign, since a result will need that."""
        return self if self.sum.is_a_move else Lazy(self.store, Sum.of(self.node()))
