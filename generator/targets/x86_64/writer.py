"""Allocated steps to x86-64 instructions, and entry and exit under the System V convention."""

from collections.abc import Iterator
from functools import lru_cache

from emulate.isa.operands import Bytes, Part
from emulate.isa.usage import Usage
from emulate.isa.x86.decode import NARROW_NAMES, usage_of

from ...arithmetic.words.multipliers import DivstepForm
from ...ir.program import TABLE, Diversion, Op, Place
from ...passes.allocation.steps import Action, Step
from ..listing import TAG, Instruction, Memory, Operand
from ..syntax import Syntax, number_text
from ..writer import Writer
from .selection import as_immediate

_MNEMONICS = {
    "orr": "or",
    "eor": "xor",
    "rev": "bswap",
    "mul": "imul",
    "lsl": "shl",
    "lsr": "shr",
    "asr": "sar",
    "csel": "cmovb",
}
_WITH_CARRY = {"add": "adc", "sub": "sbb"}
_SIZES = {1: "byte", 2: "word"}
_MOVED_ARGUMENT, _PAGE = 2, 4096
# A wipe stores this register.
_ZERO = "rcx"


class IntelSyntax(Syntax):
    def operand(self, operand: Operand, instruction: Instruction) -> str:
        if isinstance(operand, Memory):
            base, offset, _, plus, unit = operand
            terms = ("rsp" if base == "sp" else base, plus, str(offset or ""))
            address = " + ".join(filter(None, terms))
            return f"{unit} ptr [{address}]" if unit else f"[{address}]"
        if isinstance(operand, Part):
            return NARROW_NAMES[operand.register][(32, 16, 8).index(operand.bits)]
        if isinstance(operand, int):
            return number_text(operand)
        return "rsp" if operand == "sp" else str(operand)


def _narrow(register: str, size: int = 4) -> Operand:
    return register if size == 8 else Part(register, 8 * size)


@lru_cache(1 << 14)
def _usage(mnemonic: str, operands: tuple[Operand, ...]) -> Usage:
    def as_decoded(operand: Operand) -> str | int | Part | Bytes:
        if isinstance(operand, Memory):
            names = ("pc",) if operand.base == "rip" else (operand.base, operand.plus)
            return Bytes(tuple((name, 1) for name in names if name), operand.offset, 0)
        assert not isinstance(operand, tuple)
        return operand

    return usage_of(mnemonic, tuple(map(as_decoded, operands)))


class X86Writer(Writer):
    divstep_form = DivstepForm(4, constant=-2)
    _calls_wiper = False

    def line(self, mnemonic: str, *operands: Operand, place: Place | None = None) -> None:
        self.emit(mnemonic, _usage(mnemonic, operands), *operands, place=place)

    def in_memory(self, step: Step) -> Memory:
        if step.place and step.place.pointer != TABLE:
            return Memory(*self.locate(step))
        if step.place:
            offset = step.place.offset
        else:
            offset = self.program.table_offset(self.program.constants[step.value], 8)
        return Memory("rip", offset, plus=f".L{self.table}{TAG}")

    def word_op(self, step: Step, op: Op, writes: tuple[str, ...], reads: tuple[str, ...]) -> None:
        operands = list[Operand](reads)
        if step.value >= 0:
            operands[len(op.ins) - 1 :] = [self.in_memory(step)]
        if op.immediate is not None or op.shift:
            operands.append(op.shift.amount if op.shift else op.immediate or 0)
        if op.name == "clear":
            self.line("xor", _narrow(writes[0]), _narrow(writes[0]))
        elif op.name == "lea":
            self.line("lea", writes[0], Memory(reads[0], plus=reads[1]))
        elif op.name == "hold":
            self.line("mov", "rdx", operands[0], place=step.place)
        elif op.name == "umull":
            self.line("mulx", *writes[::-1], *(operands or ["rdx"]), place=step.place)
        else:
            name = op.name if op.carry_in is None else _WITH_CARRY.get(op.name, op.name)
            name = op.shift.kind if op.shift else name
            self.line(_MNEMONICS.get(name, name), *operands, place=step.place)

    def byte_at(self, target: str, pointer: str, index: str) -> None:
        self.line("movzx", _narrow(target), Memory(pointer, plus=index, unit=_SIZES[1]))

    def shift_down(self, target: str, word: str, amount: str) -> None:
        self.line("shrx", target, word, amount)

    def divstep(self, registers: tuple[str, ...], sums: tuple[str, ...]) -> None:
        """Both outcomes are ready before g's low bit picks one, which keeps the chain short."""
        (zeta, f, g, total, is_negative, swapped, minus_two), line = registers, self.line
        line("mov", total, f)
        line("neg", total)
        line("mov", is_negative, zeta)
        line("shr", is_negative, 63)
        line("cmove", total, f)
        line("add", total, g)
        line("mov", swapped, minus_two)  # a copy takes no ALU, and an immediate does
        line("sub", swapped, zeta)
        line("dec", zeta)
        line("test", g, is_negative)
        line("cmovne", zeta, swapped)
        if sums:
            line("mov", swapped, f)
        line("cmovne", f, g)
        line("test", _narrow(g), 1)
        line("cmovne", g, total)
        line("sar", g, 1)
        if sums:
            line("andn", swapped, swapped, f)
            line("xor", sums[0], swapped)
            line("xor", sums[1], f)

    def access(self, stretch: list[Step]) -> None:
        for step in stretch:
            where, register, place = self.in_memory(step), self.data_of(step), step.place
            assert place
            if step.action is Action.STORE:
                self.line("mov", where, _narrow(register, place.size), place=place)
            elif unit := _SIZES.get(place.size):
                self.line("movzx", _narrow(register), where._replace(unit=unit), place=place)
            else:
                self.line("mov", _narrow(register, place.size), where, place=place)

    def constant(self, target: str, number: int) -> None:
        """It leaves the flags alone."""
        if number >> 32 == 0:
            self.line("mov", _narrow(target), number)
        elif (short := as_immediate(number)) is not None:
            self.line("mov", target, short)
        else:
            self.line("movabs", target, number)

    def offset(self, target: str, base: str, amount: int) -> None:
        if amount:
            self.line("lea", target, Memory(base, amount))
        elif target != base:
            self.line("mov", target, base)

    def point_at(self, target: str, symbol: str) -> None:
        self.line("lea", target, Memory("rip", plus=f".L{symbol}{TAG}"))

    def count_down(self, counter: str, label: str) -> None:
        self.line("sub", counter, 1)
        self.line("jne", label)

    def skip_if_zero(self, counter: str, label: str) -> None:
        self.line("test", counter, counter)
        self.line("je", label)

    def frame_word(self, loads: bool, register: str, offset: int) -> None:
        where = Memory("sp", offset)
        self.line("mov", *((register, where) if loads else (where, register)))

    def call(self, symbol: str) -> None:
        """To the label under the entry point, which is the same for every convention and format."""
        # After a dot the name is a token, so a header that renames the symbol renames this too.
        self.line("call", f".L.{symbol}{TAG}")

    def _divert(self, diversion: Diversion) -> None:
        symbol, parameter, variable, unlike = diversion
        if unlike is not None:
            self.line("cmp", *(self.convention.arguments[at] for at in (parameter, unlike)))
            self.line("jne", f".L.{symbol}{TAG}")
            return
        if not variable:
            self.skip_if_zero(self.convention.arguments[parameter], f".L.{symbol}{TAG}")
            return
        self.label = "1"
        self.line("cmp", Memory("rip", plus=variable, unit="dword"), 1)
        self.line("je", f".L.{symbol}{TAG}")
        self.line("ja", "2f")
        self.call(f"{variable}_choose")
        self.line("jmp", "1b")
        self.label = "2"

    def grow_stack(self, size: int) -> Iterator[int]:
        for start in range(0, size, _PAGE):
            if start:  # Windows grows a stack only when the page next to it is touched
                self.line("mov", Memory("sp", unit="qword"), 0)
            self.line("sub", "sp", step := min(_PAGE, size - start))
            yield step

    def open_locals(self) -> None:
        for step in self.grow_stack(self.frame.local_bytes):
            self.note(f"unwind_grow {step}")
        self.note("unwind_ready")

    def close_locals(self) -> None:
        if self.frame.local_bytes:
            self.line("add", "sp", self.frame.local_bytes)
            self.note(f"unwind_shrink {self.frame.local_bytes}")

    def enter(self) -> None:
        self.line("endbr64")
        for diversion in self.program.diversions:
            self._divert(diversion)
        for name in self.frame.saved:
            self.line("push", name)
            self.note(f"unwind_push {name}")
        self.open_locals()
        if len(self.program.arguments) > _MOVED_ARGUMENT and _MOVED_ARGUMENT in self.names:
            self.offset(self.names[_MOVED_ARGUMENT], "rdx", 0)

    def _store_zero(self, base: str, offset: int) -> None:
        self.line("mov", Memory(base, offset), _ZERO)

    def zero_frame(self, size: int) -> None:
        self.zero_stack(size, 8, self._store_zero, "rsi", "rdi")

    def zero_frames(self) -> None:
        """Its own, and its callees'."""
        self.zero_frame(self.frame.local_bytes)
        if self.program.callees_leave.stack_bytes > self.convention.return_bytes:
            self.line("call", self._wiper)
            self._calls_wiper = True

    @property
    def _wiper(self) -> str:
        return f".L{self.table}_wiper{TAG}"

    def _write_wiper(self) -> None:
        """Windows cannot unwind a function that moves its stack pointer after its prologue. So
        the callees' frames are cleared by one more callee, whose frame covers them."""
        size = self.program.callees_leave.stack_bytes - self.convention.return_bytes
        self.note("unwind_end")
        self.note(f"{self._wiper}:")
        self.note(f"unwind_begin {self._wiper}")
        self.stage = "wipe the callees' frames"
        for step in self.grow_stack(size):
            self.note(f"unwind_grow {step}")
        self.note("unwind_ready")
        self.zero_frame(size)
        self.line("add", "sp", size)
        self.note(f"unwind_shrink {size}")
        self.line("ret")

    def wipe(self, registers: list[str], spared: str) -> None:
        words = (name for name in registers if name in self.convention.scratch)
        for name in dict.fromkeys((_ZERO, *words)):
            self.line("xor", _narrow(name), _narrow(name))
        for name in registers:
            if name not in self.convention.scratch:
                self.lane_clear(name)
        self.zero_frames()

    def leave(self) -> None:
        self.close_locals()
        for name in reversed(self.frame.saved):
            self.line("pop", name)
            self.note(f"unwind_pop {name}")
        for offset in self.program.stacked_words if self.program.wipes else ():
            self._store_zero("sp", self.convention.return_bytes + offset)
        self.line("ret")
        if self._calls_wiper:
            self._write_wiper()
