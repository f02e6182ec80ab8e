"""What decoding, linking, other builds and watching need to know about AArch64."""

from ..interface import Facts
from .decode import parse_a64
from .go import GO

FACTS = Facts(
    capstone=("CS_ARCH_ARM64", "CS_MODE_ARM"),
    parse=parse_a64,
    code_alignment=4,
    data_alignment=8,
    linked_alignment=16,
    stack_alignment=16,
    calls=("bl", "blr"),
    exits=("b", "ret"),
    elf_machine="EM_AARCH64",
    c_headers="aarch64-linux-musl",
    host="aarch64",
    # R_AARCH64_ADR_PREL_PG_HI21 and its _NC, and each _ABS_LO12_NC.
    address_parts={
        **dict.fromkeys((275, 276), "high"),
        **dict.fromkeys((277, 278, 284, 285, 286, 299), "low"),
    },
    landing_pad_property=0xC0000000,
    landing_pads=("bti c", "bti jc", "paciasp", "pacibsp"),
    go=GO,
    triples=lambda machine: {
        "Linux": "aarch64-linux-gnu",
        "Apple": "aarch64-apple-macos",
        "Windows": "aarch64-windows-gnu",
    },
    hardening_flags=("-mbranch-protection=standard", "-mbranch-protection=pac-ret+b-key"),
    comment=";|//",
    elf_spellings=((r"(\S+)@PAGEOFF", r":lo12:\1"), ("@PAGE", "")),
)
