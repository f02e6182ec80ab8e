"""Lay out a function's stack frame. A target says how registers are saved, and writes the lines."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from emulate.isa.machine import Convention

# From the registers that must be kept, and whether the function calls: the registers that the
# target then saves, and the bytes that they take.
Saving = Callable[[Collection[str], bool], tuple[tuple[str, ...], int]]


class Frame(NamedTuple):
    """From the stack pointer up: the locals, the saved registers, and any return address."""

    saved: tuple[str, ...]
    saved_bytes: int
    local_bytes: int

    @property
    def size(self) -> int:
        return self.saved_bytes + self.local_bytes


def plan_frame(
    convention: Convention,
    saving: Saving,
    used: Collection[str],
    local_bytes: int,
    calls: bool,
    kept_alignment: int = 0,
) -> Frame:
    saved, size = saving(used, calls)
    size += convention.return_bytes
    alignment = convention.call_alignment if calls else convention.stack_alignment
    if kept_alignment and (local_bytes or calls):
        alignment = kept_alignment
    return Frame(saved, size, local_bytes + -(size + local_bytes) % alignment)
