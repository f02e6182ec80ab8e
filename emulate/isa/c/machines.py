"""The portable targets, and the machine that the checks compile each for."""

from dataclasses import replace

from ..a64.machines import MACHINES as A64
from ..arm.machines import MACHINES as ARM
from ..machine import Machine
from ..riscv.machines import MACHINES as RISCV
from ..x86.machines import MACHINES as X86

# Each kernel must stay a function that is called, and its words must stay in general registers.
_FLAGS = (
    "-fomit-frame-pointer",
    "-fno-optimize-sibling-calls",
    "-fno-vectorize",
    "-fno-slp-vectorize",
)


def _portable(stand_in: Machine, *flags: str) -> Machine:
    return replace(
        stand_in,
        name=f"c{stand_in.word_bits}",
        summary=f"portable C99 in {stand_in.word_bits}-bit words, checked as {stand_in.name} code",
        assembler_flags=(*stand_in.assembler_flags, *_FLAGS, *flags),
        language="c",
        features=(),
        reservable=(),
        windows=None,
        go=None,
    )


def _in_rust(in_c: Machine, targets: tuple[str, ...], *flags: str) -> Machine:
    return replace(
        in_c,
        name=f"rust{in_c.word_bits}",
        summary=in_c.summary.replace("C99", "Rust"),
        language="rust",
        rust_targets=targets,
        rust_flags=flags,
    )


# In a function that makes no call, Clang lets a frame end at any byte.
_X86 = replace(X86[0], convention=replace(X86[0].convention, stack_alignment=1))
_C32 = _portable(ARM[1])
_C64 = _portable(_X86, "-mno-red-zone", "-mgeneral-regs-only")
MACHINES = (
    _C32,
    _C64,
    _in_rust(_C32, ("thumbv7em-none-eabi", "thumbv7em-none-eabihf"), "-Ctarget-cpu=cortex-m4"),
    _in_rust(
        _C64,
        ("x86_64-unknown-linux-gnu", "x86_64-unknown-linux-musl"),
        "-Cno-redzone",
        "-Crelocation-model=pie",
    ),
)
# What a user's compiler may have built the C for. It knows whether its system lets it use x18.
_A64 = replace(A64[0], convention=A64[0].convention.freeing(("x18",)))
AS_BUILT = tuple(map(_portable, (ARM[0], ARM[3], _X86, _A64, *RISCV)))
