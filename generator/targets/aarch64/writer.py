"""Allocated steps to AArch64 instructions."""

from emulate.isa.usage import Usage, with_flags

from ...arithmetic.words.multipliers import DivstepForm
from ...ir.program import Op, Place, Shift
from ...passes.allocation.steps import Action, Step
from ..listing import TAG, Memory, Operand
from .frame import A64Frame, immediates

# A selection that gives 0 after a borrow.
UNLESS_BORROW = "unless_borrow"
_NAMES = {"mla": "madd", "mls": "msub", "rsb": "sub", "half_mul": "umull", "half_mla": "umaddl"}
_NAMES |= {UNLESS_BORROW: "csel"}
_WITH_CARRY = {"add": "adc", "sub": "sbc"}
_PAIR_REACH = 504


def halves(number: int) -> tuple[bool, dict[int, int]]:
    """Whether to start from all ones, and by shift the 16-bit pieces that differ from the start."""
    pieces = {shift: number >> shift & 0xFFFF for shift in range(0, 64, 16)}
    ones = [*pieces.values()].count(0xFFFF) > [*pieces.values()].count(0)
    return ones, {at: piece for at, piece in pieces.items() if piece != (0xFFFF if ones else 0)}


def is_run(number: int) -> bool:
    """Whether its ones are one run, which may wrap round. A logical instruction can hold that."""
    return (number ^ (number >> 1 | number % 2 << 63)).bit_count() == 2


class A64Writer(A64Frame):
    divstep_form = DivstepForm(2, doubles_g=True)

    def emit(
        self, mnemonic: str, usage: Usage, *operands: Operand, place: Place | None = None
    ) -> None:
        super().emit(mnemonic, with_flags(usage), *operands, place=place)

    def word_op(self, step: Step, op: Op, writes: tuple[str, ...], reads: tuple[str, ...]) -> None:
        name, operands = _NAMES.get(op.name, op.name), list[Operand](reads or ["xzr"])
        if op.name in ("half_mul", "half_mla"):
            operands[:2] = ["w" + register[1:] for register in reads[:2]]
        elif name == "csel":
            operands.append("hs")
        elif op.carry_in is not None:
            name = _WITH_CARRY[name]
        name = name if op.carry_out is None else f"{name}s"
        if op.shift and name == "mov":
            name, operands = op.shift.kind, [*reads, op.shift.amount]
        elif op.shift:
            operands.append(op.shift)
        elif op.immediate is not None:
            operands.insert(0 if op.name in ("rsb", "csel") else 1, op.immediate or "xzr")
        self.emit(name, Usage(name, writes, reads), *writes, *operands)

    def _on_flags(self, name: str, target: str, *operands: Operand) -> None:
        """With no target, it only sets the flags."""
        writes, reads = (
            (target,) * bool(target),
            tuple(x for x in operands if x in self.names.values()),
        )
        self.emit(name, Usage(name, writes, reads), *writes, *operands)  # type: ignore[arg-type]

    def divstep(self, registers: tuple[str, ...], sums: tuple[str, ...]) -> None:
        """g is halved while its low bit is tested, so that is not in the chain."""
        (zeta, f, g, addend, bits), line = registers, self._on_flags
        line("tst", "", g, 2)
        line("asr", g, g, 1)
        line("csel", addend, f, "xzr", "ne")
        line("ccmp", "", zeta, 0, 0, "ne")
        if sums:
            line("mov", bits, f)
        line("cneg", addend, addend, "mi")
        line("cinv", zeta, zeta, "mi")
        line("csel", f, g, f, "mi")
        line("add", g, g, addend)
        line("sub", zeta, zeta, 1)
        if sums:
            line("bic", bits, f, bits)
            line("eor", sums[0], sums[0], bits)
            line("eor", sums[1], sums[1], f)

    def access(self, stretch: list[Step]) -> None:
        loads = stretch[0].action is Action.LOAD
        while stretch:
            (base, offset), place = self.locate(stretch[0]), stretch[0].place
            assert place
            words = tuple(map(self.data_of, stretch[:2]))
            if offset > _PAIR_REACH or words[0] == words[-1]:
                words = words[:1]
            suffix = "p" if words[1:] else {1: "rb", 2: "rh"}.get(place.size, "r")
            shown = words if place.size == 8 else ("w" + words[0][1:],)
            name = ("ld" if loads else "st") + suffix
            place = place._replace(size=place.size * len(words))
            self.transfer(name, words, *shown, Memory(base, offset), place=place)
            stretch = stretch[len(words) :]

    def constant(self, target: str, number: int) -> None:
        ones, pieces = halves(number)
        if len(pieces) > 1 and is_run(number):
            return self.emit("orr", Usage("mov", (target,)), target, "xzr", number)
        (shift, piece), *rest = pieces.items() or [(0, 0xFFFF if ones else 0)]
        name, first = ("movn", piece ^ 0xFFFF) if ones else ("movz", piece)
        moved = (Shift("lsl", shift),) if shift else ()
        self.emit(name, Usage("mov", (target,)), target, first, *moved)
        usage = Usage("movk", (target,), (target,))
        for shift, piece in rest:
            self.emit("movk", usage, target, piece, Shift("lsl", shift))

    def offset(self, target: str, base: str, amount: int) -> None:
        if not amount and target != base:
            self.compute("mov", target, base)
        for part in immediates(abs(amount)):
            self.compute("sub" if amount < 0 else "add", target, base, part)
            base = target

    def point_at(self, target: str, symbol: str) -> None:
        """A macro, since each object format spells these two instructions its own way."""
        self.emit("point_at", Usage("adrp", (target,)), target, f".L{symbol}{TAG}")
        self.out[-1].stays_with_next = True
        self.emit("", Usage("add", (target,), (target,)))

    def count_down(self, counter: str, label: str) -> None:
        self.compute("sub", counter, counter, 1)
        self.emit("cbnz", Usage("cbnz", (), (counter,)), counter, label)

    def skip_if_zero(self, counter: str, label: str) -> None:
        self.emit("cbz", Usage("cbz", (), (counter,)), counter, label)
