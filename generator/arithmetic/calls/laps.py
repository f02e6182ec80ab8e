"""A loop of a routine, with the cursors that move along with its laps."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...algebra.routine import Assignment, Ref, Routine


class Laps:
    def __init__(self, routine: Routine) -> None:
        self._routine, self._outer = routine, routine.loops
        self._starts: list[Assignment] = []
        # By where each cursor starts and how far it moves in a lap.
        self._cursors: dict[tuple[Ref, int], Ref] = {}

    @property
    def depth(self) -> int:
        return len(self._outer)

    def cursor(self, start: Ref, stride: int) -> Ref:
        """It is at `start`, plus the stride for each lap that is done."""
        base = start._replace(offset=0) if start.kind != "number" else start
        if (base, stride) not in self._cursors:
            self._cursors[base, stride] = cursor = self._routine.new_cursor()
            self._starts.append(Assignment(cursor, base, "", 0, "", self._outer))
        return self._cursors[base, stride].plus(start.offset - base.offset)

    def from_the_end(self, array: Ref, count: Ref, stride: int) -> Ref:
        """It moves before each lap, so that it never leaves the array."""
        if (array, -stride) not in self._cursors:
            self._cursors[array, -stride] = cursor = self._routine.new_cursor()
            self._starts.append(Assignment(cursor, array, "", stride, "", self._outer, count))
        return self._cursors[array, -stride]

    @contextmanager
    def running(self, count: Ref) -> Iterator[None]:
        routine, counter = self._routine, self._routine.cursor(count)
        start = len(routine.steps)
        with routine.repeated(counter, int(count.key) if count.kind == "number" else None):
            early = {key: x for key, x in self._cursors.items() if key[1] < 0}
            for (_, stride), cursor in early.items():
                routine.advance(stride, cursor)
            yield
            for key, cursor in self._cursors.items():
                routine.advance(key[1], *([] if key in early else [cursor]))
            # The proof looks for a loop, even where the body has nothing left to do.
            routine.advance(0, *([] if routine.steps[start:] else [counter]))
        routine.steps[start:start] = self._starts


def moving(start: Ref, loops: Sequence[Laps], strides: Sequence[int]) -> Ref:
    """A pointer or a number that each of these loops moves by its stride."""
    for laps, stride in sorted(zip(loops, strides, strict=True), key=lambda each: each[0].depth):
        start = laps.cursor(start, stride)
    return start
