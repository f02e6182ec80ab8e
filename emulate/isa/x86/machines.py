"""The x86-64 targets and their calling conventions."""

from dataclasses import replace
from functools import partial

from ..machine import Convention, Machine, WindowsEntries, numbered
from .features import SCALAR, WITH_IFMA
from .timing import PIPELINES, WITH_IFMA_UNITS

_KEPT = ("rbx", "rbp", *numbered("r", range(12, 16)), "sp")
_SCRATCH = ("rax", "rcx", "rdx", *numbered("r", range(8, 12)))
SYSTEM_V = Convention(
    64,
    ("rdi", "rsi", "rdx", "rcx", "r8", "r9"),
    _KEPT,
    (*_SCRATCH, "rdi", "rsi"),
    stack_alignment=8,
    call_alignment=16,
    result="rax",
    return_bytes=8,
    red_zone=128,
    general=("rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", *numbered("r", range(8, 16))),
)
_WINDOWS_VECTORS = numbered("xmm", range(6, 16))
WINDOWS = replace(
    SYSTEM_V,
    arguments=("rcx", "rdx", "r8", "r9"),
    kept=(*_KEPT, "rdi", "rsi", *_WINDOWS_VECTORS),
    scratch=_SCRATCH,
    shadow_bytes=32,
    red_zone=0,
)
GO = replace(
    SYSTEM_V,
    arguments=(),
    kept=("rbp", "sp"),
    scratch=tuple(name for name in SYSTEM_V.general if name != "rbp"),
    call_alignment=8,
    red_zone=0,
    returns_on_stack=True,
)

_machine = partial(
    Machine,
    assembler_flags=("--target=x86_64-unknown-none-elf",),
    convention=SYSTEM_V,
    isa="x86",
    reservable=("rbp",),
    windows=WindowsEntries(WINDOWS, "-DFIELDSMITH_MS_ABI", unsaved=_WINDOWS_VECTORS),
)

MACHINES = (
    _machine(
        "x86-64", "x86-64 with MULX and ADX", cpus=tuple(PIPELINES), features=tuple(SCALAR), go=GO
    ),
    _machine(
        "x86-64-ifma",
        "AVX-512 IFMA, in limbs of 52 bits",
        cpus=WITH_IFMA_UNITS,
        features=tuple(WITH_IFMA),
        vector_bits=(512,),
        lanes=(1, 2, 8),
        # Unicorn runs no AVX-512.
        has_emulator=False,
    ),
)
