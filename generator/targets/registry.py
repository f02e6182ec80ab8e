"""Which class writes each machine's code."""

from emulate.errors import BadInput
from emulate.model.machines import machine_named

from ..spec.options import Options
from .aarch64 import AArch64
from .aarch64.simd import A64Formulas
from .ifma import Ifma
from .ifma.simd import IfmaFormulas
from .neon import Neon
from .neon.simd import NeonFormulas
from .portable import PortableC, PortableRust, PortableRust64
from .riscv import RiscV
from .simd import SimdTarget
from .sve import Sve
from .target import Target
from .thumb import Thumb
from .x86_64 import X86

TARGETS: dict[str, type[Target]] = {
    **dict.fromkeys(("cortex-m4f", "cortex-m4", "armv7-a"), Thumb),
    "armv7-neon": Neon,
    "aarch64": AArch64,
    "aarch64-sve": Sve,
    "x86-64": X86,
    "x86-64-ifma": Ifma,
    **dict.fromkeys(("riscv32", "riscv64"), RiscV),
    **dict.fromkeys(("c32", "c64"), PortableC),
    "rust32": PortableRust,
    "rust64": PortableRust64,
}

# For each scalar target that has a vector unit: the machine with that unit, and the class for it.
_SIMD_TARGETS: dict[str, tuple[str, type[SimdTarget]]] = {
    "x86-64": ("x86-64-ifma", IfmaFormulas),
    "aarch64": ("aarch64", A64Formulas),
    "armv7-a": ("armv7-neon", NeonFormulas),
}


def has_simd(name: str) -> bool:
    return name in _SIMD_TARGETS


def simd_machine(name: str) -> str:
    """The target that has this one's vector unit."""
    return _SIMD_TARGETS[name][0]


def simd_is_optional(name: str) -> bool:
    """Whether the code asks the CPU for its vector unit, and can do without it."""
    return has_simd(name) and _SIMD_TARGETS[name][1].is_optional


def simd_runs_everywhere(name: str) -> bool:
    return simd_is_optional(name) or (has_simd(name) and _SIMD_TARGETS[name][0] == name)


def simd_target_for(target: Target) -> SimdTarget:
    if (name := target.machine.name) not in _SIMD_TARGETS:
        is_in_lanes = target.machine.vector_bits or target.machine.has_neon
        reason = "is in lanes already" if is_in_lanes else "has no vector unit"
        raise BadInput(f"--simd is for {', '.join(_SIMD_TARGETS)}; {name} {reason}")
    machine, kind = _SIMD_TARGETS[name]
    return kind(machine_named(machine), target.cpu, target.reserved)


def target_for(options: Options) -> Target:
    machine = machine_named(options.target)
    cpu = options.cpu or machine.cpus[0]
    return TARGETS[machine.name](machine, cpu, options.reserve)
