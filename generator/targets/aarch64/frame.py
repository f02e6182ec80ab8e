"""Entry and exit under AArch64's procedure call standard, with unwind data for every system."""

from emulate.isa.usage import Usage

from ..listing import TAG, Memory
from ..writer import Writer

_IMMEDIATE_BITS, _PAGE = 12, 4096
_BTI_C = 34


def immediates(amount: int) -> list[int]:
    """The parts in which an addition or a subtraction can take the amount."""
    upper, lower = divmod(amount, 1 << _IMMEDIATE_BITS)
    return [part for part in (upper << _IMMEDIATE_BITS, lower) if part]


class A64Frame(Writer):
    def _pairs(self) -> list[tuple[int, tuple[str, ...]]]:
        saved = self.frame.saved
        return [(8 * at, saved[at : at + 2]) for at in range(0, len(saved), 2)]

    def _save_or_restore(self, loads: bool, offset: int, names: tuple[str, ...]) -> None:
        """The lowest pair also moves sp. For Windows, one directive describes both directions."""
        size, form = self.frame.saved_bytes, "regp" if names[1:] else "reg"
        moving = Memory("sp", size, "after") if loads else Memory("sp", -size, "before")
        name = ("ld" if loads else "st") + ("p" if names[1:] else "r")
        self.transfer(name, names, *names, Memory("sp", offset) if offset else moving)
        if names[0] == "x29":
            self.note(f"seh .seh_save_fplr_x {size}")
        elif offset:
            self.note(f"seh .seh_save_{form} {names[0]}, {offset}")
        else:
            self.note(f"seh .seh_save_{form}_x {names[0]}, {size}")

    def _open_locals(self) -> None:
        depth, is_probed = self.frame.saved_bytes, self.frame.size >= _PAGE
        if is_probed:
            self.note(".ifdef .Lcoff")
            self._open_locals_by_pages()
            self.note(".else")
        for part in immediates(self.frame.local_bytes):
            depth += part
            self.offset("sp", "sp", -part)
            self.note(f".cfi_def_cfa_offset {depth}")
            if not is_probed:
                self.note(f"seh .seh_stackalloc {part}")
        if is_probed:
            self.note(".endif")

    def _open_locals_by_pages(self) -> None:
        """Windows grows a stack only when the page next to it is touched.

        These lines are notes, because the timing tables price the other systems' code.
        """
        for start in range(0, self.frame.local_bytes, _PAGE):
            step = min(_PAGE, self.frame.local_bytes - start)
            self.note(f"sub     sp, sp, #{step}")
            self.note(f".cfi_adjust_cfa_offset {step}")
            self.note(f"seh .seh_stackalloc {step}")
            self.note("str     xzr, [sp]")
            self.note("seh .seh_nop")

    def check_cpu(self) -> None:
        """It comes before the frame, so that a debugger can unwind from a trap after the return."""

    def enter(self) -> None:
        saved, size = self.frame.saved, self.frame.saved_bytes
        self.emit("hint", Usage("bti"), f"#{_BTI_C} /* bti c */")
        self.note("seh .seh_nop")
        self.check_cpu()
        for symbol, parameter, _, unlike in self.program.diversions:
            register = self.convention.arguments[parameter]
            if unlike is None:
                self.emit("cbnz", Usage("cbnz", (), (register,)), register, "1f")
            else:
                both = register, self.convention.arguments[unlike]
                self.emit("cmp", Usage("cmp", (), both), *both)
                self.note("seh .seh_nop")
                self.emit("b.eq", Usage("b.eq"), "1f")
            self.note("seh .seh_nop")
            self.emit("b", Usage("b"), symbol + TAG)
            self.note("seh .seh_nop")
            self.note("1:")
        if "x30" in saved:
            self.note("sign_return")
        for offset, names in self._pairs():
            self._save_or_restore(False, offset, names)
            if not offset:
                self.note(f".cfi_def_cfa_offset {size}")
            for index, name in enumerate(names):
                self.note(f".cfi_offset {name}, {offset + 8 * index - size}")
        if "x29" in saved:
            self.offset("x29", "sp", 0)
            self.note("seh .seh_set_fp")
        self._open_locals()
        self.note("seh .seh_endprologue")

    def lane_clear(self, register: str) -> None:
        self.emit("movi", Usage("vmov", (register,)), f"{register}.2d", 0)

    def _store_zeros(self, base: str, offset: int) -> None:
        self.transfer("stp", ("xzr", "xzr"), "xzr", "xzr", Memory(base, offset))

    def zero_frame(self, size: int) -> None:
        self.zero_stack(size, 16, self._store_zeros, "x17", "x16")

    def _move_stack_pointer(self, size: int, direction: int) -> None:
        """Only a routine does this, and Windows unwinds a routine by its frame pointer."""
        for part in immediates(size):
            self.offset("sp", "sp", direction * part)
            self.note(f".cfi_adjust_cfa_offset {-direction * part}")

    def wipe(self, registers: list[str], spared: str) -> None:
        below = self.program.callees_leave.stack_bytes
        self._move_stack_pointer(below, -1)
        self.zero_frame(below + self.frame.local_bytes)
        self._move_stack_pointer(below, 1)
        for name in registers:
            if name[0] == "x":
                self.constant(name, 0)
            elif name != "lr":
                self.lane_clear(name)
        self.emit("cmp", Usage("cmp"), "xzr", "xzr")

    def leave(self) -> None:
        saved, depth = self.frame.saved, self.frame.size
        self.note("seh .seh_startepilogue")
        for part in immediates(self.frame.local_bytes):
            depth -= part
            self.offset("sp", "sp", part)
            self.note(f".cfi_def_cfa_offset {depth}")
            self.note(f"seh .seh_stackalloc {part}")
        for offset, names in reversed(self._pairs()):
            self._save_or_restore(True, offset, names)
        if saved:
            self.note(".cfi_def_cfa_offset 0")
        for name in saved:
            self.note(f".cfi_restore {name}")
        if "x30" in saved:
            self.note("authenticate_return")
        self.note("seh .seh_endepilogue")
        self.emit("ret", Usage("ret"))
