"""The operand text of AArch64."""

import re
from functools import cache

from ..arm_family.syntax import BRANCHES, COMPARISONS, PIECES, parse_operand, registers_in
from ..operands import Address, Operand, Parsed, Part
from ..usage import Usage, class_of, with_flags
from .decode_simd import is_simd, parse_simd
from .decode_sve import is_sve, parse_sve

# These keep part of their destination, so they read it too.
_UPDATES = ("movk", "bfi", "bfxil", "bfc")


def _whole(name: str) -> str:
    return "lr" if name == "w30" else "x" + name[1:]


def _operand(text: str) -> Operand:
    """An index is always extended from its low 32 bits or fewer, so it can name the x register."""
    if re.fullmatch(r"w(\d+|zr)", text):
        return Part(_whole(text), 32)
    return parse_operand(re.sub(r"\bw(\d+|zr)\b", lambda found: _whole(found[0]), text))


def _span(name: str, operands: tuple[Operand, ...]) -> tuple[int, int] | None:
    *moved, place = operands
    if not isinstance(place, Address):
        return None
    whole = sum(4 if isinstance(each, Part) else 8 for each in moved)
    return place.span({"b": 1, "h": 2, "w": 4 * len(moved)}.get(name[-1], whole))


@cache
def parse_a64(mnemonic: str, text: str) -> Parsed:
    text = re.sub(r"\bx30\b", "lr", re.sub(r"\bfp\b", "x29", text))
    if is_sve(text):
        return parse_sve(mnemonic, text)
    if is_simd(text):
        return parse_simd(mnemonic, text, _operand)
    name, _, condition = mnemonic.partition(".")
    operands = tuple(map(_operand, PIECES.findall(text)))
    if class_of(name) in ("load", "store"):
        at = next((i for i, operand in enumerate(operands) if isinstance(operand, Address)), 1)
        moved = registers_in(operands[:at])
        loaded, stored = (moved, ()) if name[0] == "l" else ((), moved)
        address = registers_in(operands[at : at + 1])
        usage = Usage(name, loaded, stored, address, at, _span(name, operands))
    else:
        written = 0 if name in COMPARISONS or name in (*BRANCHES, "ret") else 1
        sources = operands if name in _UPDATES else operands[written:]
        usage = Usage(name, registers_in(operands[:written]), registers_in(sources))
    return name, condition, "", operands, with_flags(usage)
