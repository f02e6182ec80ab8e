"""From allocated steps to instructions. A target's writer supplies each kind of instruction."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import ClassVar

from emulate.isa.machine import Convention
from emulate.isa.usage import Usage, class_of
from emulate.model.manifest import Remains

from ..arithmetic.words.multipliers import DivstepForm
from ..ir.program import (
    FRAME,
    STACK_ARGUMENTS,
    TABLE_ADDRESS,
    Address,
    Call,
    Kind,
    Op,
    Place,
    Program,
    Shift,
)
from ..passes.allocation.steps import Action, Allocation, Step, stretches
from ..passes.frame import Frame
from ..tuning.choices import Choices
from .listing import TAG, Instruction, Memory, Operand

_ACCESSES = (Action.LOAD, Action.STORE, Action.PARK)
_WIPING_LOOP = "9"
# A loop's depth is added to these. Lower labels are for the target's own use.
_LOOP_HEAD, _LOOP_END = 2, 20
_STORES_IN_A_LAP, _MOST_STORES_IN_A_ROW = 16, 31
# The vectors and masks that no calling convention lists.
_IN_LANES = re.compile(r"(zmm|[kpvz])\d+")


@dataclass
class Writer(ABC):
    convention: Convention
    program: Program
    allocation: Allocation
    frame: Frame
    choose: Choices
    # The symbol of the function's constants.
    table: str

    divstep_form: ClassVar[DivstepForm]

    def __post_init__(self) -> None:
        self.names = self.allocation.names
        self.out: list[Instruction] = []
        # For the next instruction.
        self.stage = self.label = ""
        self._open_repeats = 0

    def emit(
        self, mnemonic: str, usage: Usage, *operands: Operand, place: Place | None = None
    ) -> None:
        self.out.append(Instruction(mnemonic, operands, usage, self.stage, place, self.label))
        self.label = ""

    def note(self, text: str) -> None:
        self.out[-1].notes += (text,)

    def compute(self, name: str, target: str, *sources: Operand) -> None:
        reads = tuple([each for each in sources if isinstance(each, str)])
        self.emit(name, Usage(name, (target,), reads), target, *sources)

    def transfer(
        self, name: str, registers: tuple[str, ...], *operands: Operand, place: Place | None = None
    ) -> None:
        """A load or a store. One with no memory operand is on the stack."""
        where = next((each for each in operands if isinstance(each, Memory)), None)
        base = where.base if where else "sp"
        size = min(place.size, self.program.word_bytes) * len(registers) if place else 0
        span = where.span(size) if where and size else None
        writes, reads = (registers, ()) if class_of(name) == "load" else ((), registers)
        usage = Usage(name.partition(".")[0], writes, reads, (base,), len(registers), span)
        self.emit(name, usage, *operands, place=place)

    def frame_word(self, loads: bool, register: str, offset: int) -> None:
        self.transfer("ldr" if loads else "str", (register,), register, Memory("sp", offset))

    def locate(self, step: Step) -> tuple[str, int]:
        """The base register and the offset of what a step accesses."""
        assert step.place
        pointer, offset, *_ = step.place
        if pointer < 0:
            return "sp", offset + self.frame.size if pointer == STACK_ARGUMENTS else offset
        return self.names[step.uses[-1]], offset

    def data_of(self, step: Step) -> str:
        return self.names[step.defines[0] if step.action is Action.LOAD else step.uses[0]]

    def _pass(self, register: str, address: Address, pointers: dict[int, str]) -> None:
        base, offset = address
        if base is None:
            self.constant(register, offset)
            return
        if isinstance(base, str):
            self.point_at(register, base)
        elif isinstance(base, Place):
            self.frame_word(True, register, base.offset)
        self.offset(register, pointers[base] if isinstance(base, int) else register, offset)

    def _call(self, call: Call, pointers: dict[int, str]) -> None:
        registers, word = self.convention.arguments, self.convention.word_bytes
        for index, address in enumerate(call.arguments[len(registers) :]):
            if address:
                self._pass(registers[0], address, pointers)
                self.frame_word(False, registers[0], word * index)
        for register, address in zip(registers, call.arguments, strict=False):
            if address:
                self._pass(register, address, pointers)
        self.call(call.symbol)
        if call.result:
            self.frame_word(False, self.convention.result, call.result.offset)

    def _assign(self, op: Op, pointers: dict[int, str]) -> None:
        """Between two calls, the first argument's register is free."""
        assert op.place and op.source
        self._pass(register := self.convention.arguments[0], op.source, pointers)
        if op.shift or op.immediate:
            self._change(register, "mov" if op.shift else "and", op.shift, op.immediate)
        if op.stride:
            self._add_multiple(register, *op.stride)
        self.frame_word(False, register, op.place.offset)

    def _change(
        self, register: str, name: str, shift: Shift | None, immediate: int | None, *others: str
    ) -> None:
        op = Op(name, (), (0,) * (1 + len(others)), "", shift=shift, immediate=immediate)
        self.word_op(Step(Action.COMPUTE, (), ()), op, (register,), (register, *others))

    def _add_multiple(self, register: str, count: Place, factor: int) -> None:
        self.frame_word(True, multiple := self.convention.arguments[1], count.offset)
        powers = [at for at in range(factor.bit_length()) if factor >> at & 1]
        for before, power in pairwise([0, *powers]):
            if power:
                self._change(multiple, "mov", Shift("lsl", power - before), None)
            self._change(register, "add", None, None, multiple)

    def _divsteps(self, count: int, registers: tuple[str, ...]) -> None:
        """The prover finds a run by its repeats, so nothing may move into it."""
        start, own = len(self.out), 3 + self.divstep_form.scratch
        for _ in range(count):
            self.divstep(registers[:own], registers[own:])
        for instruction in self.out[start:-1]:
            instruction.stays_with_next = True

    def _receive(self, position: int, targets: tuple[str, ...], home: Place | None) -> None:
        """The parameters are received in order, so the first one's register is soon free."""
        registers = self.convention.arguments
        if position < len(registers):
            source = registers[position]
        else:
            source = registers[0] if home else targets[0]
            beyond = self.convention.word_bytes * (position - len(registers))
            self.frame_word(True, source, self.frame.size + beyond)
        if home:
            self.frame_word(False, source, home.offset)
        else:
            self.offset(targets[0], source, 0)

    def _begin_repeat(self, counter: str, op: Op) -> None:
        """A count in the frame stays there during each round, as a callee may save no register."""
        self._open_repeats += 1
        if op.place:
            self.frame_word(True, counter, op.place.offset)
            self.skip_if_zero(counter, f"{_LOOP_END + self._open_repeats}f")
        else:
            self.constant(counter, op.immediate or 0)
        self.label = str(_LOOP_HEAD + self._open_repeats)
        if op.place:
            self.frame_word(False, counter, op.place.offset)

    def _end_repeat(self, counter: str, op: Op) -> None:
        if op.place:
            self.frame_word(True, counter, op.place.offset)
        self.count_down(counter, f"{_LOOP_HEAD + self._open_repeats}b")
        self.label = str(_LOOP_END + self._open_repeats) if op.place else ""
        self._open_repeats -= 1

    def _compute(self, step: Step, op: Op) -> None:
        names, self.stage = self.names, op.stage
        writes = tuple([names[x] for x in step.defines])
        reads = tuple([names[x] for x in step.uses])
        if op.is_on_lanes:
            self.lane_op(op, writes or reads[: op.updates], reads)
        elif op.name == "return" and op.place:
            self.frame_word(True, self.convention.result, op.place.offset)
        elif op.name == "return":
            self.offset(self.convention.result, reads[0], 0)
        elif op.call:
            self._call(op.call, dict(zip((FRAME, *op.ins), ("sp", *reads), strict=True)))
        elif op.name == "assign":
            self._assign(op, dict(zip((FRAME, *op.ins), ("sp", *reads), strict=True)))
        elif op.name == "byte_at":
            self.byte_at(writes[0], *reads)
        elif op.name == "shift_down":
            self.shift_down(writes[0], *reads)
        elif op.name == "divsteps":
            self._divsteps(op.immediate or 0, reads)
        elif op.name == "receive":
            self._receive(op.immediate or 0, writes, op.place)
        elif op.name == "begin repeat":
            self._begin_repeat(writes[0], op)
        elif op.name == "end repeat":
            self._end_repeat(reads[0], op)
        else:
            self.word_op(step, op, writes, reads)
        if self.program.cuts and op.outs:
            self.out[-1].makes = tuple(zip(op.outs, writes or reads, strict=False))
        self.stage = ""

    def move(self, step: Step) -> None:
        target = self.names[step.defines[0]]
        if step.action is Action.COPY:
            self.offset(target, self.names[step.uses[0]], 0)
        elif (number := self.program.constants[step.value]) == TABLE_ADDRESS:
            self.point_at(target, self.table)
        else:
            self.constant(target, number)

    def _lane_move(self, step: Step) -> None:
        if step.action is Action.CONSTANT:
            self.lane_clear(self.names[step.defines[0]])
        elif step.action is Action.COPY:
            self.lane_copy(self.names[step.defines[0]], self.names[step.uses[0]])
        else:
            assert step.place
            self.lane_access(step, step.place, step.action is Action.LOAD)

    def _is_on_lanes(self, step: Step) -> bool:
        value = step.op.ins[0] if step.op else step.value
        return self.program.uses_lanes and self.program.types[value].is_in_lanes

    def write_steps(self) -> None:
        for action, steps in groupby(self.allocation.steps, lambda step: step.action):
            if action is Action.COMPUTE:
                for step in steps:
                    assert step.op
                    self._compute(step, step.op)
                continue
            for on_lanes, run in groupby(steps, self._is_on_lanes):
                if action in _ACCESSES and not on_lanes:
                    for stretch in stretches(list(run)):
                        self.access(stretch)
                    continue
                for step in run:
                    (self._lane_move if on_lanes else self.move)(step)

    def call(self, symbol: str) -> None:
        self.emit("bl", Usage("bl"), symbol + TAG)

    def byte_at(self, target: str, pointer: str, index: str) -> None:
        self.compute("add", target, pointer, index)
        self.transfer("ldrb", (target,), re.sub("^x", "w", target), Memory(target))

    def shift_down(self, target: str, word: str, amount: str) -> None:
        self.compute("lsr", target, word, amount)

    def flags_of(self, instruction: Instruction) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The flags that it reads and those that it writes, where its usage leaves them out."""
        return (), ()

    def lane_op(self, op: Op, writes: tuple[str, ...], reads: tuple[str, ...]) -> None:
        raise NotImplementedError

    def lane_clear(self, register: str) -> None:
        raise NotImplementedError

    def lane_copy(self, target: str, source: str) -> None:
        raise NotImplementedError

    def lane_access(self, step: Step, place: Place, loads: bool) -> None:
        raise NotImplementedError

    @abstractmethod
    def word_op(
        self, step: Step, op: Op, writes: tuple[str, ...], reads: tuple[str, ...]
    ) -> None: ...

    @abstractmethod
    def divstep(self, registers: tuple[str, ...], sums: tuple[str, ...]) -> None:
        """One step on zeta, f and g, which the scratch registers follow. If there are sums, the
        first takes in the bits that the step sets in f, and the second the new f, each by XOR."""

    @abstractmethod
    def access(self, stretch: list[Step]) -> None:
        """Loads, or stores, of neighbouring words."""

    @abstractmethod
    def constant(self, target: str, number: int) -> None: ...

    @abstractmethod
    def offset(self, target: str, base: str, amount: int) -> None:
        """target = base + amount, for any amount, with no scratch register."""

    @abstractmethod
    def point_at(self, target: str, symbol: str) -> None:
        """Relative to pc, and with no literal in the code."""

    @abstractmethod
    def count_down(self, counter: str, label: str) -> None:
        """Subtract one, and branch back unless that leaves zero."""

    @abstractmethod
    def skip_if_zero(self, counter: str, label: str) -> None: ...

    @abstractmethod
    def enter(self) -> None: ...

    def remains(self) -> Remains:
        """Where the code so far, with its callees, may have put secrets."""
        program, convention = self.program, self.convention
        written = {name for each in self.out for name in each.usage.writes}
        arriving = zip(convention.arguments, program.names, strict=False)
        written |= {name for name, value in arriving if program.types[value].kind is Kind.WORD}
        written |= {*program.callees_leave.registers}
        if program.makes_calls:
            written.add(convention.result)
        in_lanes = sorted(filter(_IN_LANES.fullmatch, written), key=lambda x: (x[0], len(x), x))
        registers = (*(name for name in convention.scratch if name in written), *in_lanes)
        return Remains(registers, self.stack_bytes + program.callees_leave.stack_bytes)

    @property
    def stack_bytes(self) -> int:
        """The most that its own frame takes."""
        return self.frame.size

    def zero_stack(
        self, size: int, step: int, store: Callable[[str, int], None], pointer: str, counter: str
    ) -> None:
        """`store` writes `step` bytes of zeros. It goes from the top down to the stack pointer,
        since Windows grows a stack only when the page next to it is touched."""
        lap_bytes = _STORES_IN_A_LAP * step
        laps = size // lap_bytes if size > _MOST_STORES_IN_A_ROW * step else 0
        if laps:
            self.offset(pointer, "sp", size)
            self.constant(counter, laps)
            self.label = _WIPING_LOOP
            self.offset(pointer, pointer, -lap_bytes)
            for offset in reversed(range(0, lap_bytes, step)):
                store(pointer, offset)
            self.count_down(counter, f"{_WIPING_LOOP}b")
        for end in range(size - laps * lap_bytes, 0, -step):
            store("sp", max(0, end - step))

    @abstractmethod
    def wipe(self, registers: list[str], spared: str) -> None:
        """Zero these registers, the flags, its frame and its callees' frames. The spared register
        holds the result, if there is one."""

    @abstractmethod
    def leave(self) -> None: ...
