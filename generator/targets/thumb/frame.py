"""Entry and exit under the AAPCS, with unwind information."""

from collections.abc import Collection, Sequence

from emulate.isa.arm.decode import single_registers
from emulate.isa.usage import Usage, vector_usage

from ..listing import Memory, Registers
from ..syntax import register_list
from ..writer import Writer

NAMES = (*(f"r{number}" for number in range(13)), "sp", "lr", "pc")
CALLER_SAVED_SINGLES, _FPU_SINGLES = 16, 32
_SCRATCH = ("r0", "r1", "r2", "r3", "r12")
_STORES_IN_A_LAP, _MOST_STORES_IN_A_ROW = 16, 48


def _singles_through(names: Collection[str]) -> int:
    """How many of s0 to s31 it takes to cover those among the names."""
    singles = (single for name in names if name[0] in "sd" for single in single_registers(name))
    return max((int(single[1:]) + 1 for single in singles), default=0)


def saving(used: Collection[str], calls: bool) -> tuple[tuple[str, ...], int]:
    core = [name for name in NAMES[4:12] if name in used]
    # With lr on the stack the pop returns, which costs less than a branch of its own.
    core += ["lr"] if core or calls or "lr" in used else []
    # An unwind table can name only double registers.
    numbers = range(CALLER_SAVED_SINGLES // 2, (_singles_through(used) + 1) // 2)
    return (*core, *(f"d{number}" for number in numbers)), 4 * len(core) + 8 * len(numbers)


class ThumbFrame(Writer):
    # The first register that a wipe clears also gives the flags values that say nothing.
    _has_set_flags = False

    def _saved(self, in_fpu: bool) -> tuple[str, ...]:
        return tuple(name for name in self.frame.saved if (name[0] == "d") == in_fpu)

    def _stack(self, mnemonic: str, names: tuple[str, ...]) -> None:
        singles = tuple(single for name in names for single in single_registers(name))
        self.transfer(mnemonic, singles, Registers(names))

    def save_registers(self) -> None:
        depth = 0
        for mnemonic, directive, size in (("push", ".save", 4), ("vpush", ".vsave", 8)):
            if names := self._saved(in_fpu=size == 8):
                depth += size * len(names)
                self._stack(mnemonic, names)
                self.note(f"ehabi {directive} {{{register_list(names)}}}")
                self.note(f".cfi_def_cfa_offset {depth}")
                for index, name in enumerate(names):
                    self.note(f".cfi_offset {name}, {size * index - depth}")

    def describe_locals(self) -> None:
        self.note(f"ehabi .pad #{self.frame.local_bytes}")
        self.note(f".cfi_def_cfa_offset {self.frame.size}")

    def leave(self) -> None:
        core, doubles = self._saved(in_fpu=False), self._saved(in_fpu=True)
        if self.frame.local_bytes and not self.program.wipes:
            self.offset("sp", "sp", self.frame.local_bytes)
            self.note(f".cfi_def_cfa_offset {self.frame.saved_bytes}")
        if doubles:
            self._stack("vpop", doubles)
            self.note(f".cfi_def_cfa_offset {4 * len(core)}")
            for name in doubles:
                self.note(f".cfi_restore {name}")
        if core:
            self._stack("pop", (*core[:-1], "pc"))
        else:
            self.emit("bx", Usage("bx", (), ("lr",)), "lr")

    def _zeros(self, needed: list[str], spared: str, words: int) -> tuple[str, ...]:
        """The registers to zero. Each one more costs a cycle, and makes for fewer stores."""
        usable = (name for name in (*_SCRATCH, *self._saved(in_fpu=False)) if name != spared)
        pool = list(dict.fromkeys((*needed, *usable)))
        counts = range(max(len(needed), 1), len(pool) + 1)
        best = min(counts, key=lambda count: count + -(-words // count))
        return tuple(sorted(pool[:best], key=NAMES.index))

    def _wipe_fpu(self, singles: list[str], zero: str) -> None:
        numbers = {int(name[1:]) for name in singles}
        for quad in sorted({number // 4 for number in numbers if number >= _FPU_SINGLES}):
            usage = vector_usage("vmov", [single_registers(f"q{quad}")])
            self.emit("vmov.i32", usage, f"q{quad}", 0)
        for number in sorted(number for number in numbers if number < _FPU_SINGLES):
            if number ^ 1 not in numbers:
                self.compute("vmov", f"s{number}", zero)
            elif number % 2:
                usage = Usage("vmov", single_registers(double := f"d{number // 2}"), (zero, zero))
                self.emit("vmov", usage, double, zero, zero)

    def _move_stack_pointer(self, amount: int) -> None:
        if amount:
            self.offset("sp", "sp", amount)
            self.note(f".cfi_adjust_cfa_offset {-amount}")

    def _wipe_in_laps(self, zeros: tuple[str, ...], words: int) -> int:
        """From the stack pointer up. Two registers count and point. Return the words done."""
        stored, counter, pointer = zeros[:-2], zeros[-2], zeros[-1]
        laps = words // (_STORES_IN_A_LAP * len(stored))
        self.offset(pointer, "sp", 0)
        self.constant(counter, laps)
        self.label = "9"
        for _ in range(_STORES_IN_A_LAP):
            self.transfer("stm", stored, Memory(pointer, 0, "past"), Registers(stored))
        self.count_down(counter, "9b")
        self.constant(pointer, 0)
        return laps * _STORES_IN_A_LAP * len(stored)

    def _zero(self, names: Sequence[str]) -> None:
        for name in names:
            if self._has_set_flags:
                self.constant(name, 0)
            else:
                self.compute("subs", name, name, name)
            self._has_set_flags = True

    def _wipe_and_release(self, zeros: tuple[str, ...], words: int) -> None:
        """A push stores many words, and needs no pointer."""
        opened = self.frame.local_bytes
        if words > _MOST_STORES_IN_A_ROW * len(zeros):
            self._move_stack_pointer(opened - 4 * words)
            self._zero(zeros)
            left = words - self._wipe_in_laps(zeros, words)
            self._move_stack_pointer(4 * words)
            self._push(zeros, left)
        elif 1 < words == len(zeros) == opened // 4:
            self._zero(zeros)
            self.transfer("stm", zeros, Memory("sp"), Registers(zeros))
            self._move_stack_pointer(opened)
        else:
            self._move_stack_pointer(opened)
            self._zero(zeros)
            self._push(zeros, words)

    def _push(self, zeros: tuple[str, ...], words: int) -> None:
        for left in range(words, 0, -max(1, len(zeros))):
            self._stack("push", zeros[:left])
            self.note(f".cfi_adjust_cfa_offset {4 * len(zeros[:left])}")
        self._move_stack_pointer(4 * words)

    def wipe(self, registers: list[str], spared: str) -> None:
        start = len(self.out)
        words = (self.program.callees_leave.stack_bytes + self.frame.local_bytes) // 4
        # Where it is not saved, lr holds the return address.
        core = [x for x in registers if x in _SCRATCH or (x == "lr" and x in self.frame.saved)]
        zeros = self._zeros(core, spared, words)
        self._wipe_and_release(zeros[:words], words)
        # These come last, because a pop stalls if the stack pointer has only just moved.
        self._zero(zeros[words:])
        self._wipe_fpu([name for name in registers if name[0] == "s"], zeros[0])
        for offset in self.program.stacked_words:
            self.frame_word(False, zeros[0], self.frame.saved_bytes + offset)
        for instruction in self.out[start:]:
            instruction.stays_with_next = True
