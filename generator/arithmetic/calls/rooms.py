"""Which of a routine's memory is needed until when. Time counts the steps of one form."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from emulate.model.programs.types import Bits, Type

from ...algebra.routine import Ref, Routine
from .steps import copy, slots_for


class Span(NamedTuple):
    """Neighbouring slots, each of which could hold an element."""

    start: Ref
    length: int


class Move(NamedTuple):
    target: Ref
    source: Ref
    kind: Type


class Rooms:
    def __init__(self, routine: Routine, given: Collection[Ref], wanted: Collection[Ref]) -> None:
        """Any of the buffers that are wanted as results may be one of those that are given."""
        self._routine, self._size = routine, routine.element_bytes
        self._given, self._wanted = ({x[:2] for x in each} for each in (given, wanted))
        self._until: dict[Hashable, float] = {}
        # The slots of the frame that this form took, and gives back once they are spent.
        self._own: set[Ref] = set()

    def slots(self, span: Span) -> list[Ref]:
        return [span.start.plus(at * self._size) for at in range(span.length)]

    def _reads(self, slot: Ref) -> Hashable:
        """All the given buffers count as one."""
        return slot.offset if slot[:2] in self._given else slot

    def _overwrites(self, slot: Ref) -> Iterator[Hashable]:
        yield self._reads(slot)
        yield from [slot.offset] if slot[:2] in self._wanted else []

    def hold(self, span: Span, times: Sequence[float]) -> None:
        """Each slot is read for the last time then."""
        for slot, time in zip(self.slots(span), times, strict=True):
            self._until[self._reads(slot)] = max(time, self._until.get(self._reads(slot), -1))

    def until(self, span: Span) -> float:
        """The time from which nothing that a write there would destroy is needed."""
        keys = (key for slot in self.slots(span) for key in self._overwrites(slot))
        return max((self._until.get(key, -1) for key in keys), default=-1)

    def is_free(
        self, span: Span, time: int, operands: Sequence[Span], shared: Collection[int]
    ) -> bool:
        """For a step's result. It may be just where one of the shared operands is."""
        if (until := self.until(span)) != time:
            return until < time
        written = {key for slot in self.slots(span) for key in self._overwrites(slot)}
        for index, each in enumerate(operands):
            is_hit = not written.isdisjoint(map(self._reads, self.slots(each)))
            is_same = (each.start.offset, each.length) == (span.start.offset, span.length)
            if is_hit and not (is_same and index in shared):
                return False
        return True

    def owns(self, span: Span) -> bool:
        return self._own.issuperset(self.slots(span))

    def release_before(self, time: float) -> None:
        for slot in [each for each in self._own if self._until.get(each, -1) < time]:
            self._own.remove(slot)
            self._until.pop(slot, None)
            self._routine.release(slot)

    def release_all(self) -> None:
        self._until.clear()
        self.release_before(inf)

    def take(self, length: int) -> Span:
        span = Span(self._routine.temporary(length), length)
        self._own.update(self.slots(span))
        return span

    def move_at_once(self, moves: Sequence[Move]) -> None:
        """Each source is read before any move overwrites it."""
        waiting = [move for move in moves if move.target != move.source]
        while waiting:
            readers: dict[Hashable, set[int]] = {}
            for index, move in enumerate(waiting):
                for slot in self.slots(self._span(move.source, move.kind)):
                    readers.setdefault(self._reads(slot), set()).add(index)
            blocked = [x for at, x in enumerate(waiting) if self._blockers(at, x, readers)]
            for move in (each for each in waiting if each not in blocked):
                copy(self._routine, move.kind, move.target, move.source)
            if len(blocked) == len(waiting):
                at = min(self._blockers(0, blocked[0], readers))
                spare = self.take(self._span(blocked[at].source, blocked[at].kind).length)
                self.hold(spare, [inf] * spare.length)
                copy(self._routine, blocked[at].kind, spare.start, blocked[at].source)
                blocked[at] = blocked[at]._replace(source=spare.start)
            waiting = blocked

    def _span(self, start: Ref, kind: Type) -> Span:
        return Span(start, slots_for(kind, self._routine))

    def _blockers(self, index: int, move: Move, readers: dict[Hashable, set[int]]) -> set[int]:
        """An element may be copied over itself, and Bits may not."""
        keys = (
            x
            for slot in self.slots(self._span(move.target, move.kind))
            for x in self._overwrites(slot)
        )
        found = set[int]().union(*(readers.get(key, ()) for key in keys))
        return found if isinstance(move.kind, Bits) else found - {index}
