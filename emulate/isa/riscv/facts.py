"""What decoding, linking, other builds and watching need to know about RISC-V."""

from ..interface import Facts
from .decode import LOADS, STORES, parse_riscv

_SIZES = LOADS | STORES

FACTS = Facts(
    # The 32-bit instructions are among the 64-bit ones, and the tables of forms tell them apart.
    capstone=("CS_ARCH_RISCV", "CS_MODE_RISCV64"),
    parse=parse_riscv,
    code_alignment=4,
    data_alignment=8,
    stack_alignment=16,
    is_misaligned=lambda instruction, address: bool(address % _SIZES.get(instruction.name, 1)),
    flags="",
    calls=("jal", "jalr"),
    exits=("j", "jr"),
    jumps_by_distance=True,
    elf_machine="EM_RISCV",
    c_headers="riscv{bits}-linux-musl",
    # R_RISCV_HI20, _LO12_I and _LO12_S, each with and without PCREL.
    address_parts={**dict.fromkeys((23, 26), "high"), **dict.fromkeys((24, 25, 27, 28), "low")},
    triples=lambda machine: {"Linux": f"riscv{machine.word_bits}-linux-gnu"},
    comment="#",
)
