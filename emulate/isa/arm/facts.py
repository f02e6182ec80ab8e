"""What decoding, linking, other builds and watching need to know about ARM and Thumb."""

import re

from ..interface import Facts
from ..machine import Machine
from ..operands import Instruction
from .decode import guarded_count, parse_arm

_MAY_BE_UNALIGNED = ("ldr", "ldrb", "ldrh", "ldrsb", "ldrsh", "str", "strb", "strh")


def _is_misaligned(instruction: Instruction, address: int) -> bool:
    if promised := re.search(r":(0x[0-9a-f]+|\d+)]", instruction.text):
        return address % (int(promised[1], 0) // 8) != 0
    return address % 4 != 0 and instruction.name not in _MAY_BE_UNALIGNED


def _triples(machine: Machine) -> dict[str, str]:
    linux, apple = ("thumbv7em", "armv7em") if machine.microcontroller else ("armv7a", "armv7")
    return {"Linux": f"{linux}-linux-gnueabi", "Apple": f"{apple}-apple-darwin"}


FACTS = Facts(
    capstone=("CS_ARCH_ARM", "CS_MODE_ARM"),
    parse=parse_arm,
    thumb_bit=1,
    guarded_count=guarded_count,
    code_alignment=4,
    data_alignment=4,
    stack_alignment=4,
    is_misaligned=_is_misaligned,
    calls=("bl", "blx"),
    exits=("b", "bx"),
    pushes=("push",),
    elf_machine="EM_ARM",
    c_headers="arm-linux-musl",
    # R_ARM_MOVT_ABS and R_ARM_THM_MOVT_ABS complete an address.
    address_parts={44: "whole", 48: "whole"},
    unwind_sections=(".ARM.exidx", ".ARM.extab"),
    triples=_triples,
    comment="@",
    function_marks=(".thumb_func",),
)
