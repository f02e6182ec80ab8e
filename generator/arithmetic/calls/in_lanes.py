"""A loop of a routine whose elements stay in lanes from its first lap to its last."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from emulate.model.programs.graph import Loop

from ...algebra.routine import Ref, Routine
from ..lanes.stages.layouts import Calls
from ..lanes.stages.loops import Split
from ..lanes.stages.placing import Call

# Vectors in the frame are quicker at a multiple of this.
_ALIGNMENT = 64
# It adds a stage's call to a routine. It takes the name of a phase, the call, and its arguments.
Caller = Callable[[Routine, str, Call, Sequence[Ref]], None]


@dataclass(frozen=True)
class LaneLoop:
    split: Split
    calls: Calls
    caller: Caller


# For a loop and its count, if that is known: how it runs in lanes, if it does.
InLanes = Callable[[Loop, int | None], LaneLoop | None]


def no_lanes(loop: Loop, laps: int | None) -> None:
    return None


class LaneState:
    """The room that such a loop has in the frame: its results, its inputs, and its vectors."""

    def __init__(self, routine: Routine, loop: LaneLoop, results: Ref, inputs: Ref) -> None:
        self._routine = routine
        self._loop = loop
        self._arrays = results, inputs
        self._slots = -(-(loop.calls.frame_bytes + _ALIGNMENT) // routine.element_bytes)
        self._room = routine.temporary(self._slots)

    def _moved(self, pointer: Ref) -> Ref:
        if pointer.kind == "parameter":
            return self._arrays[int(pointer.key)].plus(pointer.offset)
        return self._room.plus(-self._room.offset % _ALIGNMENT + pointer.offset)

    def call(self, phase: str, bits: Sequence[Ref] = ()) -> None:
        self._routine.stage = phase
        for call in self._loop.calls.phases[phase]:
            pointers = map(self._moved, call.pointers)
            conditions = (bits[index] for index in call.bits)
            self._loop.caller(self._routine, phase, call, [*pointers, *conditions])

    def release(self) -> None:
        self._routine.release(self._room, self._slots)
