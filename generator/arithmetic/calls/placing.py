"""A formula as a routine: give each of its values a buffer."""

import re
from fractions import Fraction

from emulate.errors import BadInput
from emulate.model.formulas import Formula
from emulate.model.formulas.formula import residue

from ...algebra.routine import Ref, Routine
from .helpers import Helpers
from .steps import STEPS, Site

# What the emulator's stack holds, with room for the callees.
_LARGEST_FRAME = 1 << 17


class Placing:
    """The results may be in the buffer of the inputs."""

    def __init__(
        self, formula: Formula, routine: Routine, helpers: Helpers, stem: str, saves_stack: bool
    ) -> None:
        """The stem starts the names of its constants. To save stack, values may borrow the
        buffers of results that are not yet due."""
        self._stem, self._saves_stack = stem, saves_stack
        self.formula, self.routine, self.helpers = formula, routine, helpers
        self.width, self.inputs = 2 if formula.in_fp2 else 1, list(formula.inputs.values())
        self.places = {value: self._entry(1, index) for index, value in enumerate(self.inputs)}
        self.places |= zip(formula.bits.values(), routine.parameters[2:], strict=False)
        self.targets = [self._entry(0, index) for index in range(len(formula.outputs))]
        # By index, the results that are not in their place yet.
        self.waiting = dict(enumerate(formula.outputs.values()))
        self.last_use = {
            x: t for t, call in enumerate(helpers.calls.values()) for x in call.operands
        }
        # By value, the time by which whatever is in its buffer must have been read.
        self.due = {
            value: time + helpers.is_in_place(call)
            for time, (results, call) in enumerate(helpers.calls.items())
            for value in results
        }
        self.in_temporaries: list[int] = []
        # By the index of a result, the last value that borrowed its buffer.
        self.borrowers: dict[int, int] = {}

    def _entry(self, parameter: int, index: int) -> Ref:
        offset = index * self.width * self.routine.element_bytes
        return self.routine.parameters[parameter]._replace(offset=offset)

    def _place(self, value: int) -> Ref:
        if value not in self.places:
            known, field = self.formula.graph.nodes[value].value, self.routine.field
            assert isinstance(known, Fraction)
            parts = residue(known * field.layout.radix, field.p), 0
            self.places[value] = self.routine.constant(
                f"{self._stem}constant{value}", *parts[: self.width]
            )
        return self.places[value]

    def _copy(self, target: Ref, source: Ref) -> None:
        if target != source:
            Site(self.routine, self.width).on_each_part("copy", target, source)

    def _is_spent(self, value: int, time: int) -> bool:
        return self.last_use.get(value, -1) < time and value not in self.waiting.values()

    def _new_place(self, value: int, time: int) -> Ref:
        """Anything that is last read before that time may be overwritten."""
        for spent in [each for each in self.in_temporaries if self._is_spent(each, time)]:
            self.in_temporaries.remove(spent)
            self.routine.release(self.places[spent], self.width)
        vacant = {x: wanted for x, wanted in self.waiting.items() if self._is_vacant(x, time)}
        for index, wanted in vacant.items():
            if wanted == value:
                del self.waiting[index]
                return self.targets[index]
        if self._saves_stack and not self.routine.has_released(self.width):
            for index, wanted in vacant.items():
                if self._is_spent(value, self.due.get(wanted, 0)):
                    self.borrowers[index] = value
                    return self.targets[index]
        self.in_temporaries.append(value)
        return self.routine.temporary(self.width)

    def _is_vacant(self, index: int, time: int) -> bool:
        """Whether a result's buffer holds nothing that is still needed."""
        held = self.inputs[index : index + 1]
        held += [self.borrowers[index]] if index in self.borrowers else []
        return all(self._is_spent(each, time) for each in held)

    def _save_moving_inputs(self) -> None:
        for index, value in enumerate(self.inputs[: len(self.waiting)]):
            if any(x == value and other != index for other, x in self.waiting.items()):
                spare = self.routine.temporary(self.width)
                self._copy(spare, self.places[value])
                self.places[value] = spare

    def write(self) -> None:
        if self.formula.repeats:
            self._write_loop()
        else:
            self._write_once()

    def _write_loop(self) -> None:
        """The rounds work in the frame, since the results could cover inputs that stay."""
        routine, results = self.routine, self.targets
        self.inputs = [self.formula.inputs[name] for name in self.formula.outputs]
        self.targets = [routine.temporary(self.width) for _ in results]
        routine.stage = "the inputs that change"
        for value, target in zip(self.inputs, self.targets, strict=True):
            self._copy(target, self.places[value])
            self.places[value] = target
        with routine.repeated(routine.parameters[-1]):
            self._write_once()
        routine.stage = "the results"
        for result, target in zip(results, self.targets, strict=True):
            self._copy(result, target)

    def _write_once(self) -> None:
        routine, helpers = self.routine, self.helpers
        self._save_moving_inputs()
        for results, call in helpers.calls.items():
            routine.stage = f"line {call.line}: {_shown(self.formula, call.line)}"
            for value in results:
                self.places[value] = self._new_place(value, self.due[value])
            places = list(map(self._place, results + call.operands))
            if call.operation in STEPS:
                STEPS[call.operation].write(Site(routine, self.width, call.factor), *places)
            else:
                routine.call(helpers.name(results, call), *places)
            if routine.frame_bytes > _LARGEST_FRAME:
                problem = f"the live values take over {_LARGEST_FRAME} bytes"
                raise BadInput(f"line {call.line}: {problem}")
        routine.stage, routine.helpers = "the remaining results", helpers.contracts
        for index, value in self.waiting.items():
            self._copy(self.targets[index], self._place(value))


def _shown(formula: Formula, line: int) -> str:
    """The names that a line assigns to. Its other text could end a comment."""
    code = formula.text.split("\n")[line - 1].partition("#")[0]
    return ", ".join(re.findall(r"(\w+)\s*=", code, re.ASCII))[:80]
