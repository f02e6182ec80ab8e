"""Where each value of a field form lies: in a buffer, in the frame or in a flag."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from emulate.model.programs.graph import Function
from emulate.model.programs.types import (
    BIT,
    width_of,
)

from ...algebra.routine import FLAG, Ref, Routine
from ...form.merging import KernelCall
from .arrays import Arrays
from .constants import constant_for
from .helpers import Helpers
from .in_lanes import InLanes, no_lanes
from .lifetimes import Lifetimes
from .rooms import Rooms, Span
from .steps import copy

# These steps give 1 for true, but a flag that is returned must be all ones.
_GIVE_ONE = ("sgn0", "window")


@dataclass
class Setting:
    """What all the forms of one routine share."""

    routine: Routine
    # The name by which to call a function that has code of its own.
    callee_for: Callable[[Function], str]
    # From a line of the text, a comment for its code.
    comment_on: Callable[[int], str] = lambda line: ""
    # To save stack, values may borrow the buffers of results that are not yet due.
    saves_stack: bool = False
    in_lanes: InLanes = no_lanes

    def __post_init__(self) -> None:
        self.flags = (Ref("flag", number) for number in count(1))


class Places:
    def __init__(
        self,
        setting: Setting,
        helpers: Helpers,
        given: Sequence[Any],
        targets: Sequence[Ref],
        shared: Collection[Ref],
    ) -> None:
        """Each parameter is given as a place, or as a loop's laps. Of those places and the targets,
        a shared target may be the same buffer as a shared parameter."""
        self.setting, self.routine, self.helpers = setting, setting.routine, helpers
        self.form = form = helpers.form
        self.places: dict[int, Any] = dict(zip(form.parameters, given, strict=True))
        self._taken: list[Span] = []
        # Whether the results of the step in hand must all lie in the frame.
        self._in_the_frame = False
        buffers = [x for x in given if isinstance(x, Ref) and x in shared and x not in targets]
        self.rooms = Rooms(self.routine, buffers, [each for each in targets if each in shared])
        self.arrays = Arrays(form, given, targets)
        self.lives = Lifetimes(helpers, targets, self.routine)
        self.types = self.lives.types
        self._spare_flags: list[Ref] = []
        self._flags_in_use: dict[Ref, float] = {}

    def _span(self, value: int) -> Span:
        """All the memory that reading it may touch."""
        if self.lives.is_moving(value):
            return self._span(self.form.nodes[value].operands[0])
        return Span(self._place(value), self.lives.length(value))

    def _place(self, value: int) -> Any:
        if value not in self.places:
            self.places[value] = constant_for(
                self.routine, self.form.known(value), self.types[value]
            )
        return self.places[value]

    def _hold(self, value: int, span: Span, at_least: int = -1) -> Ref:
        times = [
            max(at_least, self.lives.last_use.get(cell, -1)) for cell in self.lives.cells_of(value)
        ]
        self.rooms.hold(span, times[: span.length])
        self.places[value] = span.start
        return span.start

    def _wished(self, value: int) -> Span | None:
        if value not in self.lives.wishes:
            return None
        home, slot = self.lives.wishes[value]
        if isinstance(home, int) and home not in self.places:
            self._reserve(home)
        start = self.places[home] if isinstance(home, int) else home
        return Span(start.plus(slot * self.routine.element_bytes), self.lives.length(value))

    def _reserve(self, pack: int) -> None:
        """Its parts are then made in their places. Only a target may still be in use."""
        wished = self._wished(pack)
        if wished and isinstance(self.lives.wishes[pack][0], Ref):
            self.places[pack] = wished.start
        else:
            self._hold(pack, self.rooms.take(self.lives.length(pack)), self.lives.made[pack])

    def _new_flag(self, value: int, time: int, operation: str) -> Ref:
        if self.lives.wishes.get(value) == (FLAG, 0) and operation not in (*_GIVE_ONE, "loop"):
            return FLAG
        for flag in [each for each, until in self._flags_in_use.items() if until < time]:
            del self._flags_in_use[flag]
            self._spare_flags.append(flag)
        flag = self._spare_flags.pop() if self._spare_flags else next(self.setting.flags)
        self._flags_in_use[flag] = max(time, self.lives.last_use.get((value, 0), -1))
        return flag

    def _borrowed(self, value: int, is_free: Callable[[Span], bool]) -> Span | None:
        length = self.lives.length(value)
        last = max(self.lives.last_use.get(x, -1) for x in self.lives.cells_of(value))
        if not self.setting.saves_stack or self.routine.has_released(length) or self._in_the_frame:
            return None
        for wanted, target in self.lives.targets:
            is_alike = width_of(self.types[wanted]) == length == width_of(self.types[value])
            is_later = (
                last < self.lives.made.get(wanted, 0) and self.form.nodes[wanted].step != "pack"
            )
            if is_alike and is_later and target.kind != "cursor" and is_free(Span(target, length)):
                return Span(target, length)
        return None

    def _new_place(self, value: int, time: int, call: KernelCall, shared: Collection[int]) -> Ref:
        """It may be where one of the shared operands is, if that is read for the last time."""
        if self.types[value] == BIT:
            self.places[value] = self._new_flag(value, time, call.operation)
            return self.places[value]  # type: ignore[no-any-return]
        operands = [self._span(x) if self.lives.length(x) else Span(FLAG, 0) for x in call.operands]
        shared = [at for at in shared if not self.lives.is_moving(call.operands[at])]

        def is_free(span: Span) -> bool:
            return span not in self._taken and self.rooms.is_free(span, time, operands, shared)

        span = self._wished(value)
        if span and self._in_the_frame and span.start.kind != "temporary":
            span = None
        is_reserved = (
            span and self.rooms.owns(span) and isinstance(self.lives.wishes[value][0], int)
        )
        if not (span and (is_reserved or is_free(span))):
            spent = (
                operands[at] for at in shared if operands[at].length == self.lives.length(value)
            )
            reused = next((each for each in spent if self.rooms.owns(each) and is_free(each)), None)
            span = (
                reused
                or self._borrowed(value, is_free)
                or self.rooms.take(self.lives.length(value))
            )
        self._taken.append(span)
        return self._hold(value, span, time)

    def _at_rest(self, value: int, until: float) -> Ref:
        """The proof follows a table that the laps pick from only if the table itself stays put."""
        if (place := self._place(value)).kind != "cursor":
            return place  # type: ignore[no-any-return]
        spare = self.rooms.take(self.lives.length(value))
        self.rooms.hold(spare, [until] * spare.length)
        copy(self.routine, self.types[value], spare.start, place)
        return spare.start
