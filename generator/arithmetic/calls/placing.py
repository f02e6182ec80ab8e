"""A field form as the calls of a routine."""

from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate
from typing import Any, ClassVar

from emulate.errors import BadInput
from emulate.model.programs.graph import Loop
from emulate.model.programs.types import (
    BIT,
    Bits,
    Type,
    width_of,
)

from ...algebra.routine import FLAG, Ref
from ...form.bounds import WITH_RANGES
from ...form.fusing import BLOCK
from ...form.merging import KernelCall, Results
from ..lanes.stages.loops import STAGES
from .blocks import MOST_AREAS, area_of, call_block
from .helpers import Helpers
from .in_lanes import LaneLoop, LaneState
from .laps import Laps, moving
from .places import Places, Setting
from .rooms import Move, Span
from .steps import STEPS, Recipe, Site, copy

# What the emulator's stack holds, with room for the callees.
_LARGEST_FRAME = 1 << 17


class Placing(Places):
    recipes: ClassVar[Mapping[str, Recipe]] = STEPS
    # For the body of a loop in lanes.
    state: LaneState | None = None

    def _shares(self, call: KernelCall, result: int) -> Collection[int]:
        everything = range(len(call.operands))
        if call.operation in WITH_RANGES:
            return everything if self.helpers.is_in_place(call) else ()
        if call.operation == "call":
            return everything
        shares = self.recipes[call.operation].shares
        return everything if shares is None else shares[min(result, len(shares) - 1)]

    def write(self) -> None:
        for parameter in self.form.parameters:
            if self.lives.length(parameter):
                self._hold(parameter, self._span(parameter))
        for time, (results, call) in enumerate(self.lives.steps):
            self.routine.stage = self.setting.comment_on(call.line) or self.routine.stage
            self.rooms.release_before(time)
            self._taken.clear()
            writer = {
                "part": self._part,
                "pack": self._pack,
                "loop": self._loop,
                BLOCK: self._block,
                STAGES: self._stages,
            }
            writer.get(call.operation, self._call)(results, call, time)
            if self.routine.frame_bytes > _LARGEST_FRAME:
                raise BadInput(
                    f"line {call.line}: the live values take over {_LARGEST_FRAME} bytes"
                )
        self.routine.stage = "the remaining results"
        self._finish()
        self.rooms.release_all()

    def _call(self, results: Results, call: KernelCall, time: int) -> None:
        routine = self.routine
        places = [
            self._new_place(x, time, call, self._shares(call, at)) for at, x in enumerate(results)
        ]
        operands = list(map(self._place, call.operands))
        if call.operation == "window":
            start = Ref("number", call.detail.start)
            operands[1:] = [moving(start, operands[1:], call.detail.slopes)]
        if call.operation in WITH_RANGES:
            name, contract = self.helpers.kernel(results, call)
            routine.helpers |= {name: contract} if contract else {}
            routine.call(name, *places, *operands)
        elif call.operation == "call":
            flag = next((each for each in places if each.kind == "flag"), False)
            buffers = (each for each in places if each.kind != "flag")
            routine.call(
                self.setting.callee_for(call.detail[1]), *buffers, *operands, keeps_flag=flag
            )
        else:
            site = Site(routine, call.kind, [self.types[x] for x in call.operands], call.detail)
            self.recipes[call.operation].write(site, *places, *operands)

    def _is_in_the_way(self, value: int) -> bool:
        return False

    def _gathered(self, values: Sequence[int], time: int) -> dict[int, Ref]:
        """Their places. Elements in one area too many are copied to the frame."""
        places = {value: self._place(value) for value in values}
        homes = (
            Ref("temporary") if self._is_in_the_way(x) else area_of(places[x])
            for x in values
            if self.types[x] != BIT
        )
        areas = [*dict.fromkeys(homes)]
        outside = [each for each in areas if each.kind != "temporary"]
        extra = outside[MOST_AREAS - 1 :] if len(areas) > MOST_AREAS else ()
        for value, place in places.items():
            if area_of(place) in extra or self._is_in_the_way(value):
                self.rooms.hold(spare := self.rooms.take(1), [time])
                copy(self.routine, self.form.fp, spare.start, place)
                places[value] = spare.start
        return places

    def _block(self, results: Results, call: KernelCall, time: int) -> None:
        operands = self._gathered(call.operands, time)
        wished = [each for each in map(self._wished, results) if each]
        starts = {each.start for each in wished}
        is_together = len(starts) == len(results) and len(set(map(area_of, starts))) == 1
        untils = {self.rooms.until(each) for each in wished}
        others = {area_of(x) for x in operands.values() if x not in starts and x.kind != "flag"}
        is_in_place = starts <= {*operands.values()} and len(others) < MOST_AREAS
        if is_together and is_in_place and untils == {time} and min(starts).kind == "temporary":
            places = {x: self._hold(x, span, time) for x, span in zip(results, wished, strict=True)}
        else:
            self._in_the_frame = not (is_together and max(untils) < time)
            places = {each: self._new_place(each, time, call, ()) for each in results}
            self._in_the_frame = False
        self._call_block(call, places, operands)

    def _call_block(
        self, call: KernelCall, results: Mapping[int, Ref], operands: Mapping[int, Ref]
    ) -> None:
        call_block(self.routine, self.form, call, results, operands, self.helpers.clobbers)

    def _part(self, results: Results, call: KernelCall, time: int) -> None:
        (whole, *laps), size = call.operands, self.routine.element_bytes
        until = max(self.lives.last_use.get(cell, time) for cell in self.lives.cells_of(results[0]))
        base = self._at_rest(whole, until) if laps else self._place(whole)
        strides = [size * slope for slope in call.detail.slopes]
        start = base.plus(size * call.detail.start)
        self.places[results[0]] = moving(start, list(map(self._place, laps)), strides)

    def _moves(self, target: Ref, value: int) -> list[Move]:
        kind, source, size = self.types[value], self._place(value), self.routine.element_bytes
        if not width_of(kind):
            return [Move(target, source, kind)]
        offsets = range(0, size * width_of(kind), size)
        return [Move(target.plus(at), source.plus(at), self.form.fp) for at in offsets]

    def _pack(self, results: Results, call: KernelCall, time: int) -> None:
        [pack], size = results, self.routine.element_bytes
        if pack not in self.places:
            self._reserve(pack)
        span, moves, offset = Span(self.places[pack], self.lives.length(pack)), [], 0
        for operand in call.operands:
            moves += self._moves(span.start.plus(offset), operand)
            offset += size * self.lives.length(operand)
        needed = (self.rooms.until(Span(x.target, 1)) for x in moves if x.target != x.source)
        if not self.rooms.owns(span) and max(needed, default=-1) > time:
            elsewhere = self.rooms.take(span.length)
            moves = [
                x._replace(target=at)
                for x, at in zip(moves, self.rooms.slots(elsewhere), strict=True)
            ]
            span = elsewhere
        self.rooms.move_at_once(moves)
        self._hold(pack, span, time)

    def _carried(self, value: int, first: int, call: KernelCall, time: int) -> Ref:
        """The place of a value that a loop carries, with its first value in it."""
        kind, routine = self.types[value], self.routine
        if kind == BIT:
            self.places[value] = self._new_flag(value, time, "loop")
            copy(routine, kind, self.places[value], self._place(first))
            return self.places[value]  # type: ignore[no-any-return]
        span = self._span(first)
        others = [self._span(x) for x in call.operands if self.lives.length(x)]
        others.remove(span)
        is_spent = self.rooms.owns(span) and self.rooms.is_free(span, time, others, ())
        if not is_spent or self.lives.is_moving(first) or isinstance(kind, Bits):
            span = self.rooms.take(self.lives.length(value))
            copy(routine, kind, span.start, self._place(first))
        return self._hold(value, span, time)

    def _loop(self, results: Results, call: KernelCall, time: int) -> None:
        routine, laps = self.routine, Laps(self.routine)
        routine.stage = "the values that a loop carries"
        node, loop = call.detail
        assert isinstance(loop, Loop)
        rounds = self._place(call.operands[0])
        count = self.form.known(call.operands[0])
        if in_lanes := self.setting.in_lanes(loop, count):
            self._loop_in_lanes(in_lanes, results, call, time)
            return

        def entry(buffer: Ref, kind: Type) -> Ref:
            stride = routine.field.layout.element_bytes * width_of(kind)
            return (
                laps.from_the_end(buffer, rounds, stride)
                if loop.is_reversed
                else laps.cursor(buffer, stride)
            )

        given: list[Any] = [laps]
        targets, carried = list[Ref](), iter(results)
        picks = any(
            x.step == "part" and x.operands[1:] for each in loop.body.family for x in each.nodes
        )
        for role, operand in zip(loop.roles, call.operands[1:], strict=True):
            if role == "carried":
                targets.append(self._carried(next(carried), operand, call, time))
                given.append(targets[-1])
            elif role == "entry":
                given.append(entry(self._place(operand), self.types[operand]))
            else:
                is_a_table = picks and width_of(self.types[operand]) > 1
                given.append(self._at_rest(operand, time) if is_a_table else self._place(operand))
        entries = [x for role, x in zip(loop.roles, given[1:], strict=True) if role == "entry"]
        for stream in carried:
            self.places[stream] = self.arrays.place(stream)
            targets.append(entry(self.places[stream], self.types[stream]))
            entries.append(targets[-1])
        with laps.running(rounds):
            self._body(node, given, targets, entries)
            routine.stage = "the next lap"

    def _body(self, node: int, given: list[Any], targets: list[Ref], entries: list[Ref]) -> None:
        type(self)(self.setting, self.helpers.bodies[node], given, targets, entries).write()

    def _stages(self, results: Results, call: KernelCall, time: int) -> None:
        assert self.state
        self.state.call("stage", list(map(self._place, call.operands[:-1])))

    def _side_by_side(self, values: Sequence[int]) -> tuple[Span, list[Span]]:
        """New room for them all, and each one's part of it."""
        lengths = list(map(self.lives.length, values))
        whole = self.rooms.take(sum(lengths))
        slots = self.rooms.slots(whole)
        starts = accumulate(lengths, initial=0)
        return whole, [Span(slots[at], size) for size, at in zip(lengths, starts, strict=False)]

    def _loop_in_lanes(self, loop: LaneLoop, results: Results, call: KernelCall, time: int) -> None:
        routine, laps = self.routine, Laps(self.routine)
        _, inputs, outputs, rest = loop.split
        count, *operands = call.operands
        roles = call.detail[1].roles
        carried = [at for at, role in enumerate(roles) if role == "carried"]
        made = dict(zip(carried, results, strict=True))
        before, sources = self._side_by_side([operands[at] for at in inputs])
        after, targets = self._side_by_side([made[at] for at in outputs])
        self.rooms.hold(before, [time] * before.length)
        for at, span in zip(inputs, sources, strict=True):
            copy(routine, self.types[operands[at]], span.start, self._place(operands[at]))
        for at, span in zip(outputs, targets, strict=True):
            self._hold(made[at], span, time)
        given = list(map(self._place, operands))
        others = [at for at in carried if at not in outputs]
        for at in others:
            given[at] = self._carried(made[at], operands[at], call, time)
        state = LaneState(routine, loop, after.start, before.start)
        state.call("enter")
        with laps.running(self._place(count)):
            bits = [given[at] for at in others]
            body = Placing(self.setting, self.helpers.for_form(rest), [laps, *given], bits, ())
            body.state = state
            body.write()
            routine.stage = "the next lap"
        state.call("leave")
        state.release()

    def _finish(self) -> None:
        moves: list[Move] = []
        flags = [(x, target) for x, target in self.lives.targets if self.types[x] == BIT]
        for value, target in self.lives.targets:
            if self.lives.length(value):
                moves += self._moves(target, value)
        self.rooms.move_at_once(moves)
        self._finish_flags(
            [(target, self._place(x)) for x, target in flags if self._place(x) != target]
        )

    def _finish_flags(self, pairs: Sequence[tuple[Ref, Ref]]) -> None:
        """A flag that a loop carries may be the source of another."""
        routine, targets = self.routine, [target for target, _ in pairs]
        saved = {x: routine.assign(next(self.setting.flags), x) for _, x in pairs if x in targets}
        for target, source in pairs:
            if source.kind == "flag" and target != FLAG:
                routine.assign(target, saved.get(source, source))
            else:
                copy(routine, BIT, target, source)


def place_function(
    setting: Setting,
    helpers: Helpers,
    ports: tuple[list[Ref], list[Ref]] | None = None,
    kind: type[Placing] = Placing,
) -> Placing:
    """`ports` are the places of the parameters and of the results. By default each is an argument
    of the routine, the results first, and a Bit is returned."""
    routine, form = setting.routine, helpers.form
    buffers = iter(routine.parameters)
    targets = [
        FLAG if form.types[node] == BIT else next(buffers)
        for node in ([] if ports else form.results)
    ]
    given, targets = ports or (list(buffers), targets)
    words = {routine.parameter_names.index(name) for name in routine.word_parameters}
    shared = [x for x in (*given, *targets) if x.kind == "parameter" and x.key not in words]
    placing = kind(setting, helpers, given, targets, shared if routine.contract.in_place else ())
    placing.write()
    return placing
