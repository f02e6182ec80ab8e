"""Run a loop of the text: keep it as one node if every lap takes the same steps, or unroll it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ...errors import BadInput
from . import indexing, operators
from .building import Builder, Scope
from .graph import Function, Loop, Role
from .limits import MOST_LAPS, MOST_LOOP_DEPTH, TooLarge, require_at_most
from .moulds import Baked, cast, is_known, key_of, mould_of, types_in, values_in
from .shapes import common_shape, fitted, packed, type_of
from .types import COUNT, Several, Stream, width_of
from .values import (
    Array,
    BitString,
    Container,
    Index,
    Items,
    Sweep,
    Value,
    containers,
    described,
    fresh,
)

# A loop with fewer laps, or with less work in all of them, is unrolled.
_FEWEST_LAPS, _LEAST_WEIGHT = 3, 24
# The first laps may differ from the rest, so each of so many is tried as the start.
_TRIES = 3
Names = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Walk:
    """What a loop goes through, such as a range."""

    length: int | Value
    at: Callable[[Any], Any]
    # A loop over a Count goes through its arrays from their ends.
    is_reversed: bool = False
    description = "a range"
    is_known = False


def walk_of(builder: Builder, x: Any) -> Walk:
    if isinstance(x, Walk):
        return x
    if not isinstance(x, Items | BitString | Array):
        raise BadInput(f"a loop cannot go through {described(x)}")
    length = x.count if isinstance(x, Array) else len(x.items) if isinstance(x, Items) else x.size
    return Walk(length, lambda index: indexing.item(builder, fresh(x), index))


def items_of(builder: Builder, x: Any) -> Iterator[Any]:
    walk = walk_of(builder, x)
    if not isinstance(walk.length, int):
        raise BadInput("it needs a length that is known at compile time, and a Count is not")
    builder.spend(walk.length)
    return map(walk.at, range(walk.length))


def _is_number(x: Any) -> bool:
    return isinstance(x, int | Fraction)


def _promoted(builder: Builder, first: Any, later: Any) -> Any:
    """The first value, as one of the type that a lap gave it. A number may become an element."""
    if isinstance(first, Items) and isinstance(later, Items):
        if len(first.items) != len(later.items):
            raise BadInput("a list changes its length from lap to lap")
        pairs = zip(first.items, later.items, strict=True)
        return Items(tuple(_promoted(builder, *pair) for pair in pairs), first.is_tuple)
    if _is_number(later) or not isinstance(later, Value | BitString):
        return first
    return fitted(builder, first, common_shape(builder, [later, first]))


def _keeps_its_constants(builder: Builder, first: Any, later: Any) -> bool:
    if isinstance(first, Items) and isinstance(later, Items):
        pairs = zip(first.items, later.items, strict=True)
        return all(_keeps_its_constants(builder, *pair) for pair in pairs)
    if isinstance(first, Value | BitString):
        return True
    return is_known(later) and key_of(builder, Baked(first)) == key_of(builder, Baked(later))


@dataclass
class Looping:
    builder: Builder
    # The variables of the function in hand, and those that the loop carries.
    names: Names
    carried: Sequence[str]
    # It binds the loop's variable to an item, and runs the body.
    body: Callable[[Any], None]
    # Each container that has been changed under some name, in order.
    changes: list[Container]

    def run(self, walk: Walk) -> None:
        if not isinstance(walk.length, int):
            self._keep(dict(self.names), walk, 0)
            return
        require_at_most(walk.length, MOST_LAPS, "the count of a loop")
        builder, tries = self.builder, _TRIES
        for lap in range(walk.length):
            before = dict(self.names) if tries and builder.scopes else None
            weight, changes = builder.weight, len(self.changes)
            builder.spend(1)
            self.body(walk.at(lap))
            left = walk.length - lap
            is_worth_it = left >= _FEWEST_LAPS and (builder.weight - weight) * left >= _LEAST_WEIGHT
            if before is not None and is_worth_it:
                tries -= 1
                if self._is_kept(before, self.changes[changes:], walk, lap):
                    return

    def _is_kept(self, before: Names, changed: list[Container], walk: Walk, lap: int) -> bool:
        """One lap has been run as it stands. Go back, and try to do it and the rest as one node."""
        after, weight = dict(self.names), self.builder.weight
        if any(name not in before for name in self.carried) or not self._may_keep():
            return False
        try:
            with _unchanged(changed):
                pairs = ((name, before[name], after[name]) for name in self.carried)
                first = {name: _promoted(self.builder, x, y) for name, x, y in pairs}
            if all(_keeps_its_constants(self.builder, first[x], after[x]) for x in first):
                self._keep(before | first, walk, lap)
                return True
        except TooLarge:
            raise
        except BadInput:
            pass  # Unrolling either meets the fault again, or shows that it was none.
        self.restore(after)
        self.builder.weight = weight
        return False

    def _may_keep(self) -> bool:
        return len(self.builder.scopes) <= MOST_LOOP_DEPTH

    def restore(self, names: Names) -> None:
        self.names.clear()
        self.names.update(names)

    def _keep(self, before: Names, walk: Walk, start: int) -> None:
        if not self._may_keep():
            raise BadInput(f"loops over a Count are nested more than {MOST_LOOP_DEPTH} deep")
        first = {name: before[name] for name in self.carried if name in before}
        while True:
            lap = _Lap(self, before | first, first, walk, start)
            promoted = {
                name: _promoted(self.builder, x, self.names[name]) for name, x in lap.values
            }
            moulds = {name: mould_of(self.builder, x, False) for name, x in promoted.items()}
            if moulds == lap.moulds:
                break
            first |= promoted
        self.restore(before | lap.finished())


@contextmanager
def _unchanged(changed: list[Container]) -> Iterator[None]:
    lines = [each.changed_on_line for each in changed]
    for each in changed:
        each.changed_on_line = 0
    try:
        yield
    finally:
        for each, line in zip(changed, lines, strict=True):
            each.changed_on_line = line


class _Lap:
    """One run of the body that stands for them all."""

    def __init__(self, looping: Looping, before: Names, first: Names, walk: Walk, start: int):
        self.looping, self.before, self.walk, self.start = looping, before, walk, start
        self.builder = builder = looping.builder
        self.values = [(name, x) for name, x in first.items() if not isinstance(x, Array)]
        self.arrays = {name: x for name, x in first.items() if isinstance(x, Array)}
        self.moulds = {name: mould_of(builder, x, False) for name, x in self.values}
        self.function = Function("a loop")
        self.scope = Scope(self.function)
        with builder.inside(self.scope):
            laps = builder.parameter(COUNT)
            types = [kind for mould in self.moulds.values() for kind in types_in(mould)]
            self.carried = list(map(builder.parameter, types))
            given = iter(self.carried)
            heads = {name: cast(builder, mould, given) for name, mould in self.moulds.items()}
            looping.restore(before | heads | {name: replace(x) for name, x in self.arrays.items()})
            self.sweep = None if isinstance(walk.length, int) else Sweep(walk.length, self.function)
            looping.body(walk.at(self.sweep or self._index(laps)))

    def _index(self, laps: Value) -> Index:
        assert isinstance(self.walk.length, int)
        return Index(self.start, ((laps, self.walk.length - self.start - 1, 1),))

    def _require_steady(self) -> None:
        names = self.looping.names
        for name, first in self.values:
            if not _keeps_its_constants(self.builder, first, names[name]):
                raise BadInput(f"{name} must be an element or a bit, to change from lap to lap")
        seen = [each for name in (*self.moulds, *self.arrays) for each in containers(names[name])]
        others = (x for name, x in self.before.items() if name not in self.looping.carried)
        outer = {each for x in others for each in containers(x)}
        if len(set(seen)) < len(seen) or any(each in outer for each in seen):
            raise BadInput("two variables that the loop changes hold the same list; copy it")

    def _written(self) -> dict[str, Array]:
        written = {}
        for name, old in self.arrays.items():
            new = self.looping.names[name]
            is_same = isinstance(new, Array) and (new.stream, new.count) == (old.stream, old.count)
            if not is_same or new.filling is not old.filling:
                raise BadInput(f"{name} can change only an entry at a time, in one loop over it")
            if new.new_entry is not old.new_entry:
                if not self.sweep or self.sweep.count is not new.count:
                    raise BadInput(f"an entry of {name} cannot change in a loop within its loop")
                written[name] = new
        return written

    def finished(self) -> Names:
        """Add the loop's node, and return the variables as it leaves them."""
        builder, names, body = self.builder, self.looping.names, self.function
        self._require_steady()
        written = self._written()
        with builder.inside(self.scope):
            nexts = [x for k, m in self.moulds.items() for x in values_in(builder, names[k], m)]
            entries = [packed(builder, each.new_entry, each.shape) for each in written.values()]
            body.results = [builder.node_of(each) for each in (*nexts, *entries)]
        firsts = [x for k, first in self.values for x in values_in(builder, first, self.moulds[k])]
        sources: dict[int, tuple[Role, Value]] = {}
        sources |= {x.node: ("carried", y) for x, y in zip(self.carried, firsts, strict=True)}
        streams = self.sweep.entries if self.sweep else {}
        sources |= {entry.node: ("entry", stream) for stream, entry in streams.items()}
        sources |= {node: ("fixed", value) for value, node in self.scope.captured.items()}
        needed = {*body.order, *(each.node for each in self.carried)}
        body.parameters[1:] = [node for node in body.parameters[1:] if node in needed]
        roles = tuple(sources[node][0] for node in body.parameters[1:])
        length = self.walk.length
        count = Value(COUNT, length - self.start) if isinstance(length, int) else length
        operands = [count, *(sources[node][1] for node in body.parameters[1:])]
        made = [Stream(width_of(type_of(each.shape))) for each in written.values()]
        types = (*(each.kind for each in self.carried), *made)
        loop = Loop(body, roles, self.walk.is_reversed)
        if any(x.is_sweep for x in _loops_in(body)) and loop.is_sweep:
            raise BadInput("a loop through arrays whose length is a Count cannot hold another")
        results = builder.several(builder.add("loop", operands, Several(types), loop))
        left = {name: cast(builder, mould, results) for name, mould in self.moulds.items()}
        left |= {name: replace(each) for name, each in self.arrays.items()}
        return left | {k: Array(x.count, x.shape, next(results)) for k, x in written.items()}


def _loops_in(function: Function) -> Iterator[Loop]:
    nodes = (node for each in function.family for node, _ in each.inner())
    return (node.detail for node in nodes if node.step == "loop")


def ranged(builder: Builder, start: Any, stop: Any, step: Any) -> Walk:
    ends = start, stop, step
    if all(isinstance(each, int) for each in ends):
        if not step:
            raise BadInput("the step of a range cannot be 0")
        length = max(0, -((start - stop) // step))

        def at(index: Any) -> Any:
            return operators.binary(
                builder, "+", operators.binary(builder, "*", index, step), start
            )

        return Walk(length, at)
    if any(isinstance(each, BitString) or getattr(each, "kind", COUNT) != COUNT for each in ends):
        raise BadInput("the count of a loop must be public: an integer, or a Count")
    if not isinstance(stop, Value) or (start, step) != (0, 1):
        raise BadInput("a range takes integers, or else one Count alone, as in range(n)")
    return Walk(stop, lambda sweep: sweep)


def reversed_walk(builder: Builder, x: Any) -> Walk:
    walk = walk_of(builder, x)
    if not isinstance(walk.length, int):
        return replace(walk, is_reversed=not walk.is_reversed)
    last = walk.length - 1
    return Walk(walk.length, lambda index: walk.at(operators.binary(builder, "-", last, index)))


def zipped(walks: Sequence[Walk]) -> Walk:
    if len({(each.length, each.is_reversed) for each in walks}) != 1:
        raise BadInput("zip takes lists of one length, and arrays that go the same way")
    return replace(walks[0], at=lambda index: Items(tuple(x.at(index) for x in walks), True))
