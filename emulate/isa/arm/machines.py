"""The 32-bit ARM targets and their calling convention."""

from functools import partial

from ..machine import Convention, Machine, numbered

AAPCS32 = Convention(
    32,
    numbered("r", range(4)),
    (*numbered("r", range(4, 12)), *numbered("s", range(16, 32)), "sp"),
    (*numbered("r", range(4)), "r12", "lr", *numbered("s", range(16), range(32, 64))),
    stack_alignment=4,
    call_alignment=8,
    result="r0",
    general=numbered("r", range(13)),
    linkers_own=("r12",),
)

_machine = partial(Machine, convention=AAPCS32, isa="arm", reservable=("r7", "r9"))
_M4_FLAGS = ("--target=thumbv7em-none-eabi", "-mcpu=cortex-m4")
_V7A_FLAGS = ("--target=armv7a-none-eabi", "-mcpu=cortex-a8")

MACHINES = (
    _machine(
        "cortex-m4f",
        "Cortex-M4, with FPU registers as storage",
        (*_M4_FLAGS, "-mfpu=fpv4-sp-d16", "-mfloat-abi=softfp"),
        ("cortex-m4", "cortex-m33", "cortex-m7"),
        has_fpu=True,
        microcontroller=True,
    ),
    _machine(
        "cortex-m4",
        "Cortex-M4, no FPU instruction",
        # Clang takes this core to have its FPU, and a source may choose its code by that.
        (*_M4_FLAGS, "-U__ARM_FP"),
        ("cortex-m4", "cortex-m33", "cortex-m7"),
        microcontroller=True,
    ),
    _machine(
        "armv7-a",
        "ARMv7-A, integer registers only",
        _V7A_FLAGS,
        ("cortex-a8", "cortex-a7", "cortex-a15"),
    ),
    _machine(
        "armv7-neon",
        "ARMv7-A with NEON, in signed limbs",
        _V7A_FLAGS,
        ("cortex-a15", "cortex-a7", "cortex-a8"),
        has_fpu=True,
        has_neon=True,
    ),
)
