"""The operand text of Advanced SIMD. Its registers are the low ends of SVE's, and named so."""

import re
from collections.abc import Callable

from ..arm_family.syntax import registers_in
from ..operands import Address, Operand, Parsed, Vector
from ..usage import Usage

# It is the datatype of every such instruction.
SIMD = "simd"
_BITS = {"b": 8, "h": 16, "s": 32, "d": 64, "q": 128}
_PIECES = re.compile(r"\[[^]]*\]!?|[^, ][^,]*")
_VECTOR = re.compile(r"v(\d+)\.(\d*)([bhsdq])(?:\[(\w+)\])?")
# The names by which the timing tables know them.
_KINDS = (
    ("vmul", ("mul", "ml", "umul", "uml", "smul", "sml")),
    ("vadd", ("add", "sub", "neg", "uadd", "uada", "usub", "sadd", "ssub")),
    ("vsra", ("usra", "ssra")),
    ("vsh", ("shl", "shr", "ush", "ssh", "sli", "sri")),
    ("vext", ("ext", "zip", "uzp", "trn", "rev", "tbl", "xtn", "dup")),
    ("vmov", ("mov", "fmov", "mvn", "fcsel")),
    ("vand", ("",)),
)


def is_simd(text: str) -> bool:
    return re.search(r"\b[vbhsdq]\d+\b", text) is not None


def _vector(text: str) -> Vector | None:
    if found := _VECTOR.fullmatch(text):
        index = None if found[4] is None else int(found[4], 0)
        return Vector(f"z{found[1]}", _BITS[found[3]], int(found[2] or 1), index)
    if found := re.fullmatch(r"([bhsdq])(\d+)", text):
        bits = _BITS[found[1]]
        return Vector(f"z{found[2]}", min(bits, 64), -(-bits // 64))
    return None


def _registers(operands: tuple[Operand, ...]) -> tuple[str, ...]:
    vectors = (each.register for each in operands if isinstance(each, Vector))
    return (*vectors, *registers_in(operands))


def parse_simd(name: str, text: str, parse_scalar: Callable[[str], Operand]) -> Parsed:
    """The registers of a list become operands of their own."""
    text = re.sub(r"#0+(?=\d)", "#", re.sub(r"\{ ?| ?\}", "", text))
    operands = tuple(_vector(piece) or parse_scalar(piece) for piece in _PIECES.findall(text))
    if name.startswith(("ld", "st")):
        moved = tuple(each for each in operands if isinstance(each, Vector))
        address = registers_in(tuple(each for each in operands if isinstance(each, Address)))
        count = sum(-(-each.bits * each.count // 64) for each in moved)
        size = sum(each.bits * each.count for each in moved) // 8
        span = operands[-1].span(size) if isinstance(operands[-1], Address) else None
        if name[0] == "l":
            usage = Usage("vld", _registers(moved), (), address, count, span)
        else:
            usage = Usage("vst", (), _registers(moved), address, count, span)
        return name, "", SIMD, operands, usage
    kind = next(kind for kind, prefixes in _KINDS if name.startswith(prefixes))
    updates = re.match(r"[us]?(ml|sra|ada)|s[lr]i|b(sl|it|if)|(xtn|shrn)2", name)
    reads = _registers(operands[0 if updates else 1 :])
    return name, "", SIMD, operands, Usage(kind, _registers(operands[:1]), reads)
