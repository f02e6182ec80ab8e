"""The operand text of ARM and Thumb."""

import re
from functools import cache

from ..arm_family.syntax import (
    BRANCHES,
    COMPARISONS,
    CONDITIONS,
    PIECES,
    SHIFTS,
    parse_operand,
    registers_in,
    single_registers,
)
from ..operands import Address, Instruction, Operand, Parsed
from ..usage import Usage, class_of, vector_usage

__all__ = ["guarded_count", "parse_arm", "single_registers"]

_FLAG_SETTERS = (
    *("add", "adc", "sub", "sbc", "rsb", "rsc", "and", "orr", "orn", "eor", "bic", "mov", "mvn"),
    *("mul", "mla", "umull", "umlal", *SHIFTS),
)
_MULTIPLE = ("ldm", "ldmdb", "stm", "stmdb", "vldmia", "vldmdb", "vstmia", "vstmdb")
_STACK = ("push", "pop", "vpush", "vpop")
_NAMES = frozenset(
    (
        *_FLAG_SETTERS,
        *(name + "s" for name in _FLAG_SETTERS),
        *(*COMPARISONS, *BRANCHES, *_MULTIPLE, *_STACK),
        *("ldr", "ldrb", "ldrh", "ldrd", "str", "strb", "strh", "strd", "vldr", "vstr"),
        *("umaal", "mls", "movw", "movt", "addw", "subw", "vmov", "ubfx", "sbfx", "uxtb", "uxth"),
        *("smull", "smlal", "bfi", "bfc", "sxtb", "sxth", "rev", "ldrsb", "ldrsh"),
        *("uxtab", "uxtah", "sxtab", "sxtah", "clz"),
    )
)


def _usage(name: str, operands: tuple[Operand, ...]) -> Usage:
    kind = class_of(name)
    if kind in ("load", "store"):
        at = next((i for i, operand in enumerate(operands) if isinstance(operand, Address)), None)
        address = registers_in(operands[:1] if at is None else operands[at : at + 1])
        moved = registers_in(operands[:at])
        if kind == "load":
            return Usage(name, moved, (), address, len(moved))
        return Usage(name, (), moved, address, len(moved))
    registers = registers_in(operands)
    if name in COMPARISONS or name in BRANCHES:
        return Usage(name, (), registers)
    if name == "msr":
        return Usage(name, (), registers)
    if name[0] == "v" and (name != "vmov" or isinstance(operands[-1], int)):
        return vector_usage(name, [registers_in((operand,)) for operand in operands])
    if name == "vmov":
        half = max(1, len(registers) // 2)
        return Usage(name, registers[:half], registers[half:])
    if name.startswith(("umull", "smull")):
        return Usage(name, registers[:2], registers[2:])
    if name.startswith(("umaal", "umlal", "smlal")):
        return Usage(name, registers[:2], registers[2:] + registers[:2])
    updates = len(operands) == 2 and kind != "move" and name in _NAMES and name != "clz"
    updates = updates or name in ("movt", "bfi", "bfc")
    return Usage(name, registers[:1], registers if updates else registers[1:])


@cache
def parse_arm(mnemonic: str, text: str) -> Parsed:
    (name, _, suffix), condition = mnemonic.partition("."), ""
    if name not in _NAMES and name[:-2] in _NAMES and name[-2:] in CONDITIONS:
        name, condition = name[:-2], name[-2:]
    pieces = PIECES.findall(text)
    if name in _STACK:
        pieces.insert(0, "[sp]!")
    elif name in _MULTIPLE:
        pieces[0] = f"[{pieces[0][:-1]}]!" if pieces[0].endswith("!") else f"[{pieces[0]}]"
    if name in _STACK or name in _MULTIPLE:
        pieces.reverse()  # The registers go first, as in a single load or store.
    operands = tuple(parse_operand(piece) for piece in pieces)
    return name, condition, suffix if name[0] == "v" else "", operands, _usage(name, operands)


def guarded_count(instruction: Instruction) -> int:
    """An IT makes up to four instructions conditional, and nothing else makes any."""
    name = instruction.name
    return len(name) - 1 if name[:2] == "it" and re.fullmatch("it[te]*", name) else 0
