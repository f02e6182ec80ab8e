"""What decoding, linking, other builds and watching need to know about x86-64."""

from ..interface import Facts
from ..operands import Bytes, Instruction
from .decode import parse_x86
from .features import WITH_IFMA
from .go import GO

_MAY_BE_UNALIGNED = ("movups", "movupd", "movdqu", "lddqu")


def _is_misaligned(instruction: Instruction, address: int) -> bool:
    """Without VEX, nearly every access to a whole vector must be aligned."""
    is_whole = any(isinstance(x, Bytes) and x.size == 16 for x in instruction.operands)
    is_lenient = instruction.name in _MAY_BE_UNALIGNED or instruction.name[0] == "v"
    return is_whole and not is_lenient and address % 16 != 0


FACTS = Facts(
    capstone=("CS_ARCH_X86", "CS_MODE_64"),
    parse=parse_x86,
    code_alignment=1,
    data_alignment=8,
    stack_alignment=8,
    is_misaligned=_is_misaligned,
    calls=("call",),
    exits=("ret", "jmp"),
    low_vector="xmm",
    pushes=("push", "call"),
    elf_machine="EM_X86_64",
    c_headers="x86_64-linux-musl",
    features=WITH_IFMA,
    c_flags=lambda machine: [f"-m{WITH_IFMA[name].option}" for name in machine.features],
    host="x86_64",
    # R_X86_64_64, _32 and _32S.
    address_parts={1: "whole", 10: "whole", 11: "whole"},
    landing_pad_property=0xC0000002,
    landing_pads=("endbr64",),
    go=GO,
    triples=lambda machine: {
        "Linux": "x86_64-linux-gnu",
        "Apple": "x86_64-apple-macos",
        "Windows": "x86_64-windows-gnu",
    },
    comment="#",
)
