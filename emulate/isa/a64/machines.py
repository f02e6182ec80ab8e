"""The AArch64 targets and their calling convention."""

from dataclasses import replace

from ..machine import Convention, Machine, numbered
from .timing import PIPELINES

# x18 belongs to the platform, so it counts as kept.
AAPCS64 = Convention(
    64,
    numbered("x", range(8)),
    (*numbered("x", range(18, 30)), *numbered("d", range(8, 16)), "sp"),
    (*numbered("x", range(18)), "lr"),
    stack_alignment=16,
    call_alignment=16,
    result="x0",
    general=numbered("x", range(30)),
    linkers_own=("x16", "x17"),
)
# x28 points to the goroutine. Each function keeps a frame pointer just below its frame, and the
# assembler works out the caller's from sp, so x29 does not count as kept.
GO = replace(
    AAPCS64,
    arguments=(),
    kept=("x18", "x28", "sp"),
    scratch=(*numbered("x", range(18), range(19, 28)), "x29", "lr"),
    red_zone=8,
    callers_bytes=8,
    returns_on_stack=True,
)

MACHINES = (
    Machine(
        "aarch64",
        "ARMv8-A, integer registers only",
        ("--target=aarch64-none-elf",),
        tuple(PIPELINES),
        AAPCS64,
        isa="a64",
        go=GO,
    ),
    Machine(
        "aarch64-sve",
        "SVE at a stated vector length, in limbs",
        ("--target=aarch64-none-elf", "-march=armv8.2-a+sve"),
        ("a64fx",),
        AAPCS64,
        isa="a64",
        features=("sve",),
        vector_bits=(512, 256),
        lanes=(1, 2),
    ),
)
