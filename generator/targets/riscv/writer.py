"""Allocated steps to RISC-V instructions."""

from emulate.isa.machine import numbered
from emulate.isa.usage import Usage

from ...algebra.field import trailing_zeros
from ...arithmetic.words.multipliers import DivstepForm
from ...ir.program import Op, Place
from ...passes.allocation.steps import Action, Step
from ..listing import TAG, Instruction, Memory, Operand
from ..syntax import Syntax, number_text
from ..writer import Writer

# s0 is the frame pointer. t6 is kept for the offsets that no instruction can hold.
SCRATCH, KEPT, _FAR = (
    (*numbered("a", range(8)), *numbered("t", range(6))),
    numbered("s", range(1, 12)),
    "t6",
)
_SHORT_BITS, _UPPER_BITS = 12, 20
_NAMES = {
    "orr": "or",
    "eor": "xor",
    "umulh": "mulhu",
    "below": "sltu",
    "rsb": "neg",
    "above": "snez",
}
_SHIFTS = {"lsl": "slli", "lsr": "srli", "asr": "srai"}
_SIZES = {1: "b", 4: "w", 8: "d"}


def signed(number: int, bits: int) -> int:
    return (number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def is_short(number: int) -> bool:
    return number == signed(number, _SHORT_BITS)


def constant_steps(number: int, bits: int) -> list[tuple[str, int]]:
    """The first instruction sets a register, and each of the others changes it."""
    number = signed(number, bits)
    if is_short(number):
        return [("li", number)]
    if low := signed(number, _SHORT_BITS):
        usual = [*constant_steps(number - low, bits), ("addi", low)]
        is_mask = not number & number + 1
        return [("li", -1), ("srli", bits - number.bit_length())] if is_mask else usual
    if number == signed(number, _SHORT_BITS + _UPPER_BITS):
        return [("lui", (number >> _SHORT_BITS) % (1 << _UPPER_BITS))]
    zeros = trailing_zeros(number)
    return [*constant_steps(number >> zeros, bits), ("slli", zeros)]


class RiscVSyntax(Syntax):
    def operand(self, operand: Operand, instruction: Instruction) -> str:
        if isinstance(operand, Memory):
            return f"{operand.offset}({operand.base})"
        return number_text(operand) if isinstance(operand, int) else str(operand)


class RiscVWriter(Writer):
    divstep_form = DivstepForm(2)

    def word_op(self, step: Step, op: Op, writes: tuple[str, ...], reads: tuple[str, ...]) -> None:
        name = _NAMES.get(op.name, op.name)
        if op.shift:
            self.compute(_SHIFTS[op.shift.kind], *writes, *reads, op.shift.amount)
        elif op.immediate is None or op.name in ("rsb", "above"):
            self.compute(name, writes[0], *reads)
        else:
            self.compute("sltiu" if name == "sltu" else f"{name}i", *writes, *reads, op.immediate)

    def byte_at(self, target: str, pointer: str, index: str) -> None:
        self.compute("add", target, pointer, index)
        self.emit("lbu", Usage("load", (target,), (), (target,), 1), target, Memory(target))

    def shift_down(self, target: str, word: str, amount: str) -> None:
        self.compute("srl", target, word, amount)

    def divstep(self, registers: tuple[str, ...], sums: tuple[str, ...]) -> None:
        """Two masks do the choosing: one for an odd g, and one for a swap."""
        (zeta, f, g, addend, swaps), line = registers, self.compute
        line("andi", addend, g, 1)
        line("srai", swaps, zeta, self.convention.word_bits - 1)
        line("neg", addend, addend)
        line("and", swaps, swaps, addend)
        line("and", addend, addend, f)
        line("xor", zeta, zeta, swaps)
        line("xor", addend, addend, swaps)
        line("sub", g, g, swaps)
        line("add", g, g, addend)
        line("addi", zeta, zeta, -1)
        if sums:
            line("not", addend, f)
        line("and", swaps, swaps, g)
        line("srai", g, g, 1)
        line("add", f, f, swaps)
        if sums:
            line("and", addend, addend, f)
            line("xor", sums[0], sums[0], addend)
            line("xor", sums[1], sums[1], f)

    def _move_word(
        self, loads: bool, register: str, base: str, offset: int, place: Place | None = None
    ) -> None:
        if not is_short(offset):
            self.offset(_FAR, base, offset - (low := signed(offset, _SHORT_BITS)))
            base, offset = _FAR, low
        size = place.size if place else self.convention.word_bytes
        name = ("l" if loads else "s") + _SIZES[size] + ("u" if loads and size == 1 else "")
        writes, reads = ((register,), ()) if loads else ((), (register,))
        usage = Usage("load" if loads else "store", writes, reads, (base,), 1)
        self.emit(name, usage, register, Memory(base, offset), place=place)

    def frame_word(self, loads: bool, register: str, offset: int) -> None:
        self._move_word(loads, register, "sp", offset)

    def access(self, stretch: list[Step]) -> None:
        for step in stretch:
            loads = step.action is Action.LOAD
            self._move_word(loads, self.data_of(step), *self.locate(step), step.place)

    def constant(self, target: str, number: int) -> None:
        (name, first), *rest = constant_steps(number, self.convention.word_bits)
        self.compute(name, target, first)
        for name, amount in rest:
            self.compute(name, target, target, amount)

    def offset(self, target: str, base: str, amount: int) -> None:
        if not is_short(amount):
            self.constant(_FAR, amount)
            self.compute("add", target, base, _FAR)
        elif amount:
            self.compute("addi", target, base, amount)
        elif target != base:
            self.compute("mv", target, base)

    def _in_two_parts(self, mnemonic: str, target: str, *operands: str) -> None:
        """The assembler makes two instructions of it."""
        self.emit(mnemonic, Usage("auipc", (target,)), *operands)
        self.out[-1].stays_with_next = True
        self.emit("", Usage("addi", (target,), (target,)))

    def point_at(self, target: str, symbol: str) -> None:
        self._in_two_parts("lla", target, target, f".L{symbol}{TAG}")

    def call(self, symbol: str) -> None:
        self._in_two_parts("call", "ra", symbol + TAG)

    def count_down(self, counter: str, label: str) -> None:
        self.compute("addi", counter, counter, -1)
        self.emit("bnez", Usage("bne", (), (counter,)), counter, label)

    def skip_if_zero(self, counter: str, label: str) -> None:
        self.emit("beqz", Usage("beq", (), (counter,)), counter, label)

    def _saved(self) -> list[tuple[str, int]]:
        """Each saved register, and how far it lies below the caller's frame."""
        size = self.convention.word_bytes
        return [(name, size * index) for index, name in enumerate(self.frame.saved, 1)]

    def _move_stack_pointer(self, amount: int, depth: int) -> None:
        if amount:
            self.offset("sp", "sp", amount)
            self.note(f".cfi_def_cfa_offset {depth}")

    def enter(self) -> None:
        for symbol, parameter, _, unlike in self.program.diversions:
            assert unlike is not None, "only a unit that is optional has the other kinds"
            both = tuple(self.convention.arguments[at] for at in (parameter, unlike))
            self.emit("beq", Usage("beq", (), both), *both, "1f")
            self.emit("j", Usage("j"), symbol + TAG)
            self.label = "1"
        self._move_stack_pointer(-self.frame.size, self.frame.size)
        for name, depth in self._saved():
            self.frame_word(False, name, self.frame.size - depth)
            self.note(f".cfi_offset {name}, {-depth}")

    def _store_zero(self, base: str, offset: int) -> None:
        self._move_word(False, "zero", base, offset)

    def wipe(self, registers: list[str], spared: str) -> None:
        below, step = self.program.callees_leave.stack_bytes, self.convention.word_bytes
        self._move_stack_pointer(-below, self.frame.size + below)
        self.zero_stack(below + self.frame.local_bytes, step, self._store_zero, "t0", "t1")
        self._move_stack_pointer(below, self.frame.size)
        for name in registers:
            if name in (*SCRATCH, _FAR):
                self.constant(name, 0)

    def leave(self) -> None:
        for name, depth in self._saved():
            self.frame_word(True, name, self.frame.size - depth)
            self.note(f".cfi_restore {name}")
        self._move_stack_pointer(self.frame.size, 0)
        self.emit("ret", Usage("ret"))
