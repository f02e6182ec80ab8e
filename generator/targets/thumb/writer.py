"""Allocated steps to Thumb-2 instructions."""

from collections import defaultdict
from itertools import pairwise

from emulate.isa.usage import Usage

from ...arithmetic.words.multipliers import DivstepForm
from ...ir.program import STACK_ARGUMENTS, Op, Place, Shift
from ...passes.allocation.steps import Action, Step
from ...tuning.choices import Infeasible
from ..listing import TAG, Instruction, Memory, Operand, Registers
from .frame import ThumbFrame
from .immediates import WORD_MAX, fits

_SUFFIX_BY_SIZE = {4: "", 2: "h", 1: "b"}
_WITH_CARRY = {"add": "adc", "sub": "sbc"}
_SINGLE_REACH, DOUBLE_REACH, _INDEXING_REACH = 4095, 1020, 255


def _span(steps: list[Step]) -> Place:
    place = steps[0].place
    assert place
    return place if len(steps) == 1 else place._replace(size=place.size * len(steps))


class ThumbWriter(ThumbFrame):
    frame_reach, divstep_form = _SINGLE_REACH, DivstepForm(2)

    def enter(self) -> None:
        program, local_bytes = self.program, self.frame.local_bytes
        if self.frame.size > self.frame_reach and not program.makes_calls:
            raise Infeasible
        # By live range, how far accesses have advanced the pointer in it; and so for spilled ones.
        self.advanced: dict[int, int] = defaultdict(int)
        self._advanced_at_home: dict[int, int] = {}
        # The first spill goes to the lowest slot, so it can open a small frame as it stores.
        is_plain = not (program.makes_calls or program.uses_lanes or program.repeats)
        self._unopened = local_bytes if is_plain and local_bytes <= _INDEXING_REACH else 0
        for symbol, parameter, _, unlike in program.diversions:
            register = self.convention.arguments[parameter]
            if unlike is None:
                self.emit("cbnz", Usage("cbnz", (), (register,)), register, "1f")
            else:
                both = register, self.convention.arguments[unlike]
                self.emit("cmp", Usage("cmp", (), both), *both)
                self.emit("beq", Usage("beq"), "1f")
            self.emit("b.w", Usage("b"), symbol + TAG)
            self.label = "1"
        self.save_registers()
        if local_bytes and not self._unopened:
            self.offset("sp", "sp", -local_bytes)
            self.describe_locals()

    def frame_word(self, loads: bool, register: str, offset: int) -> None:
        """Only a routine's stack arguments, which it loads, can lie out of reach."""
        if offset <= _SINGLE_REACH:
            super().frame_word(loads, register, offset)
        else:
            self.offset(register, "sp", offset)
            self.transfer("ldr", (register,), register, Memory(register, 0))

    def locate(self, step: Step) -> tuple[str, int]:
        (base, offset), pointer = super().locate(step), _span([step]).pointer
        if pointer >= 0:
            return base, offset - self.advanced[step.uses[-1]]
        return base, offset - self._unopened if pointer == STACK_ARGUMENTS else offset

    def _track_pointer(self, step: Step) -> None:
        if step.defines:
            self.advanced[step.defines[0]] = self._advanced_at_home.get(step.value, 0)
        elif step.op is None:
            self._advanced_at_home[step.value] = self.advanced[step.uses[0]]

    def flags_of(self, instruction: Instruction) -> tuple[tuple[str, ...], tuple[str, ...]]:
        name = instruction.usage.name
        reads, writes = name.startswith(("adc", "sbc")), name.endswith("s") or name == "cmp"
        return ("flags",) if reads else (), ("flags",) if writes else ()

    def word_op(self, step: Step, op: Op, writes: tuple[str, ...], reads: tuple[str, ...]) -> None:
        if op.name == "umaal":
            self.emit("umaal", Usage("umaal", reads[:2], reads), *reads)
            return
        name = op.name if op.carry_in is None else _WITH_CARRY[op.name]
        name = name if op.carry_out is None else f"{name}s"
        last: Operand | None = op.shift or op.immediate
        if op.shift and name == "mov":
            name, last = op.shift
        operands = (*writes, *reads) if last is None else (*writes, *reads, last)
        self.emit(name, Usage(name, writes, reads), *operands)

    def divstep(self, registers: tuple[str, ...], sums: tuple[str, ...]) -> None:
        """Products by 0, 1 and -1 do the choosing. Every instruction here has 32 bits."""
        (zeta, f, g, factor, swaps), line = registers, self.compute
        line("sbfx", factor, g, 0, 1)
        line("and", swaps, factor, zeta, Shift("asr", 31))
        line("rsb", factor, factor, swaps, Shift("lsl", 1))
        line("mla", g, factor, f, g)
        line("eor", zeta, zeta, swaps)
        if sums:
            line("mvn", factor, f)
        line("mls", f, swaps, g, f)
        line("sub", zeta, zeta, 1)
        line("asr", g, g, 1)
        if sums:
            line("and", factor, f, factor)
            line("eor", sums[0], sums[0], factor)
            line("eor", sums[1], sums[1], f)

    def move(self, step: Step) -> None:
        if step.action is Action.TO_SPARE:
            self.compute("vmov", f"s{step.spare}", self.names[step.uses[0]])
        elif step.action is Action.FROM_SPARE:
            self.compute("vmov", self.names[step.defines[0]], f"s{step.spare}")
        else:
            super().move(step)
        self._track_pointer(step)

    def access(self, stretch: list[Step]) -> None:
        action = stretch[0].action
        if action is Action.PARK:
            self._park(stretch)
        else:
            (self._load if action is Action.LOAD else self._store)(stretch)

    def _park(self, stretch: list[Step]) -> None:
        base, offset = self.locate(stretch[0])
        spares = tuple(f"s{step.spare}" for step in stretch)
        if not offset and len(stretch) > 1:
            self.transfer("vldmia", spares, Memory(base), Registers(spares))
            return
        for index, spare in enumerate(spares):
            self.transfer("vldr", (spare,), spare, Memory(base, offset + 4 * index))

    def _load(self, stretch: list[Step]) -> None:
        while stretch:
            base, offset = self.locate(stretch[0])
            can_pair = len(stretch) > 1 and offset <= DOUBLE_REACH
            count = 2 if can_pair and self.choose("pair loads", (False, True)) else 1
            targets = tuple([self.names[step.defines[0]] for step in stretch[:count]])
            # Cortex-M3 erratum 602117: an interrupted LDRD must not have loaded its own base first.
            if count == 2 and targets[0] in (base, targets[1]):
                count, targets = 1, targets[:1]
            place = _span(stretch[:count])
            name = "ldrd" if count == 2 else "ldr" + _SUFFIX_BY_SIZE[place.size]
            if offset > _SINGLE_REACH:
                self.offset(targets[0], base, offset & ~_SINGLE_REACH)
                base, offset = targets[0], offset & _SINGLE_REACH
            self.transfer(name, targets, *targets, Memory(base, offset), place=place)
            for step in stretch[:count]:
                self._track_pointer(step)
            stretch = stretch[count:]

    def _ascending(self, stretch: list[Step]) -> int:
        numbers = [self.allocation.numbers[step.uses[0]] for step in stretch]
        return next((i for i, (x, y) in enumerate(pairwise(numbers), 1) if x >= y), len(numbers))

    def _store(self, stretch: list[Step]) -> None:
        for step in stretch:
            self._track_pointer(step)
        while stretch:
            (base, offset), count = self.locate(stretch[0]), self._ascending(stretch)
            # Moving the pointer along keeps it where a multiple store can use it.
            advances = not offset and base != "sp" and _span(stretch).aligned
            advances = advances and not self.program.repeats
            advances = advances and self.choose("advance result pointers", (True, False))
            follows_load = bool(self.out) and self.out[-1].mnemonic == "ldr"
            opens = base == "sp" and self._unopened
            if offset or count < 3 or opens:
                count = 1 if follows_load or offset > DOUBLE_REACH else min(2, len(stretch))
            words = tuple([self.names[step.uses[0]] for step in stretch[:count]])
            place = _span(stretch[:count])
            if count > 2:
                where = Memory(base, 0, "past" if advances else "")
                self.transfer("stm", words, where, Registers(words), place=place)
            elif offset > _SINGLE_REACH:  # no register is free, so the pointer goes there and back
                self.offset(base, base, offset & ~_SINGLE_REACH)
                where = Memory(base, offset & _SINGLE_REACH)
                self.transfer(
                    "str" + _SUFFIX_BY_SIZE[place.size], words, *words, where, place=place
                )
                self.offset(base, base, -(offset & ~_SINGLE_REACH))
            else:
                where = Memory(base, 4 * count, "after") if advances else Memory(base, offset)
                where = Memory("sp", -self._unopened, "before") if opens else where
                name = "strd" if count == 2 else "str" + _SUFFIX_BY_SIZE[place.size]
                self.transfer(name, words, *words, where, place=place)
            if opens:
                self.describe_locals()
                self._unopened = 0
            if advances:
                self.advanced[stretch[0].uses[1]] += 4 * count
            stretch = stretch[count:]

    def _move_top(self, target: str, half: Operand) -> None:
        self.emit("movt", Usage("movt", (target,), (target,)), target, half)

    def constant(self, target: str, number: int) -> None:
        if fits(number):
            self.compute("mov", target, number)
        elif fits(number ^ WORD_MAX):
            self.compute("mvn", target, number ^ WORD_MAX)
        else:
            self.compute("movw", target, number & 0xFFFF)
            if number >> 16:
                self._move_top(target, number >> 16)

    def offset(self, target: str, base: str, amount: int) -> None:
        name, rest = "sub" if amount < 0 else "add", abs(amount)
        if not rest and target != base:
            self.compute("mov", target, base)
        while rest:
            dropped = 0 if rest < 1 << 12 else rest.bit_length() - 8
            part = rest >> dropped << dropped
            self.compute(name if fits(part) else name + "w", target, base, part)
            base, rest = target, rest - part

    def point_at(self, target: str, symbol: str) -> None:
        distance = f"(.L{symbol}{TAG} - (2f + 4))"
        self.emit("movw", Usage("movw", (target,)), target, f"#:lower16:{distance}")
        self._move_top(target, f"#:upper16:{distance}")
        self.out[-2].stays_with_next = self.out[-1].stays_with_next = True
        self.label = "2"
        self.emit("add", Usage("add", (target,), (target, "pc")), target, "pc")

    def count_down(self, counter: str, label: str) -> None:
        self.compute("subs", counter, counter, 1)
        self.emit("bne", Usage("bne"), label)

    def skip_if_zero(self, counter: str, label: str) -> None:
        self.emit("cmp", Usage("cmp", (), (counter,)), counter, 0)
        self.emit("beq", Usage("beq"), label)
