"""The operand text of x86-64, in Intel's syntax."""

import re
from functools import cache

from ..operands import Bytes, Element, Operand, Parsed, Part
from ..usage import Usage

_SIZES = {"byte": 1, "word": 2, "dword": 4, "qword": 8, "xmmword": 16, "zmmword": 64}
_MEMORY = re.compile(r"(?:(\w+) ptr )?\[([^]]*)\]")
_STRING = re.compile(r"(rep )?(movs|stos)[bdq]")
_WRITE_MASK = re.compile(r" ?\{(k\d)\}")
# By 64-bit register, the names of its low 32, 16 and 8 bits.
NARROW_NAMES = {
    **{f"r{x}x": (f"e{x}x", f"{x}x", f"{x}l") for x in "abcd"},
    **{f"r{x}": (f"e{x}", x, f"{x}l") for x in ("si", "di", "bp")},
    **{f"r{n}": (f"r{n}d", f"r{n}w", f"r{n}b") for n in range(8, 16)},
}
SECOND_BYTES = {f"{x}h": Element(f"r{x}x", 1) for x in "abcd"}
_REGISTERS: dict[str, str | Part | Element] = {"rsp": "sp", "rip": "pc", **SECOND_BYTES}
_REGISTERS |= {
    name: Part(register, bits)
    for register, names in NARROW_NAMES.items()
    for name, bits in zip(names, (32, 16, 8), strict=True)
}
_SETS_BOTH = ("add", "adc", "sub", "sbb", "cmp", "neg", "and", "or", "xor", "test", "imul", "mul")
_SHIFTS = ("shl", "shr", "sar", "shld", "shrd", "rol", "ror", "bt", "btr", "bts", "btc")
_ONLY_READS = ("cmp", "test", "push", "call", "jmp", "bt", "loop")
_ONLY_WRITES = ("mov", "movabs", "movzx", "lea", "pop", "rorx", "set", "movbe", "movsx", "movsxd")
_THREE_OPERANDS = ("mulx", "andn", "shlx", "shrx", "sarx", "bzhi", "bextr")
# By name, the flags that it reads and those that it writes.
_FLAGS = {
    **dict.fromkeys((*_SETS_BOTH, *_SHIFTS), ((), ("cf", "of"))),
    **dict.fromkeys(("adc", "sbb", "rcl", "rcr"), (("cf",), ("cf", "of"))),
    **dict.fromkeys(("inc", "dec"), ((), ("of",))),
    **dict.fromkeys(("clc", "stc"), ((), ("cf",))),
    **dict.fromkeys(("cmov", "set", "j"), (("cf",), ())),
    **dict.fromkeys(("adcx", "cmc"), (("cf",), ("cf",))),
    "adox": (("of",), ("of",)),
}
# The names by which the timing tables know the vector instructions.
_VECTOR_KINDS = (
    ("vmul", ("vpmadd", "vpmul")),
    ("vadd", ("vpadd", "vpsub")),
    ("vsh", ("vpsll", "vpsrl", "vpsra")),
    ("vand", ("vpermil",)),
    ("vext", ("valign", "vshuf", "vperm", "vpbroadcast", "vpshuf", "vpunpck", "vpalign")),
    ("vcmp", ("vpcmp",)),
    ("vcopy", ("vmov", "vpxor", "vzero")),
    ("vmask far", ("kadd", "kshift", "kunpck")),
    ("vmask", ("k",)),
    ("vand", ("v",)),
)


def _operand(text: str) -> Operand:
    if found := _MEMORY.fullmatch(text):
        terms, offset = [], 0
        for term in found[2].replace(" - ", " + -").split(" + "):
            name, _, scale = term.partition("*")
            if name[0].isalpha():
                register = _REGISTERS.get(name, name)
                terms.append((register if isinstance(register, str) else name, int(scale or 1)))
            else:
                offset += int(name, 0) if name.lstrip("-")[0].isdigit() else 0
        return Bytes(tuple(terms), offset, _SIZES.get(found[1], 0))
    try:
        return int(text, 0)
    except ValueError:
        return _REGISTERS.get(text, text)


def _names(operands: tuple[Operand, ...]) -> tuple[str, ...]:
    registers = (each.register if isinstance(each, Part | Element) else each for each in operands)
    return tuple(name for name in registers if isinstance(name, str))


def _span(memory: Bytes, operands: tuple[Operand, ...]) -> tuple[int, int] | None:
    """Where the text gives no size, it is taken to be that of a whole register."""
    if [scale for _, scale in memory.terms] != [1] or memory.terms[0][0] == "pc":
        return None
    sizes = (_SIZES.get(f"{name[:3]}word", 8) for name in _names(operands))
    return memory.offset, memory.offset + (memory.size or max(sizes, default=8))


def _usage(name: str, operands: tuple[Operand, ...]) -> Usage:
    written = 0 if name in _ONLY_READS else 2 if name in ("mulx", "xchg") else 1
    overwrites = name in _ONLY_WRITES + _THREE_OPERANDS or (name == "imul" and len(operands) == 3)
    clears = name == "xor" and operands[0] == operands[1]
    writes = _names(operands[:written])
    reads = () if clears else _names(operands[written * overwrites :]) + ("rdx",) * (name == "mulx")
    if name == "mul" or (name == "imul" and len(operands) == 1):
        writes, reads = ("rax", "rdx"), (*reads, "rax")
    flags_read, flags_written = _FLAGS.get(name, ((), ()))
    writes, reads = writes + flags_written, reads + flags_read
    if name in ("push", "pop"):
        return Usage("store" if name == "push" else "load", writes, reads, ("sp",), 1)
    memory = next((each for each in operands if isinstance(each, Bytes)), None)
    if memory is None:
        # The name of STC would class it as a store.
        return Usage("clc" if name == "stc" else name, writes, reads)
    pointers = tuple(register for register, _ in memory.terms)
    if name == "lea":
        return Usage(name, writes, pointers)
    # A slot of the frame counts as a register, so that a reload waits for its spill.
    slot = (f"[sp+{memory.offset}]",) * (pointers == ("sp",))
    span = _span(memory, operands)
    if name == "mov" and memory is operands[0]:
        return Usage("store", slot, reads, pointers, 1, span)
    kind = "load" if name.startswith("mov") else name
    return Usage(kind, writes, reads, pointers + slot, 1, span)


def _vector_usage(name: str, operands: tuple[Operand, ...], mask: str) -> Usage:
    kind = next(kind for kind, prefixes in _VECTOR_KINDS if name.startswith(prefixes))
    moves = "mov" in name or name in ("vinserti32x4", "vextracti32x4")
    if moves and any(isinstance(operand, Bytes) for operand in operands):
        usage = _usage("mov", operands)
        if usage.span and name.endswith("32x4"):
            usage = usage._replace(span=(usage.span[0], usage.span[0] + _SIZES["xmmword"]))
        return usage._replace(name="vld" if usage.name == "load" else "vst")
    keeps = kind == "vmul" or (mask and name != "vpblendmq")
    reads = () if name == "vpxorq" else _names(operands[0 if keeps else 1 :])
    return Usage(kind, _names(operands[:1]), (*reads, mask) if mask else reads)


def _name_and_condition(mnemonic: str) -> tuple[str, str]:
    if mnemonic == "repz ret":
        return "ret", ""
    conditional = re.fullmatch(r"(cmov|set|j(?!mp))(\w+)", mnemonic)
    return (conditional[1], conditional[2]) if conditional else (mnemonic, "")


def _sse_usage(name: str, operands: tuple[Operand, ...]) -> Usage:
    if name.startswith("mov"):
        return _vector_usage("v" + name, operands, "")
    return _usage(name, operands)._replace(name=_vector_usage("v" + name, operands, "").name)


def usage_of(mnemonic: str, operands: tuple[Operand, ...], mask: str = "") -> Usage:
    name = _name_and_condition(mnemonic)[0]
    if _STRING.fullmatch(name) and not any(x.startswith("xmm") for x in _names(operands)):
        pointers = tuple(x.terms[0][0] for x in operands if isinstance(x, Bytes) and x.terms)
        moved = (*pointers, "rcx") if name.startswith("rep") else pointers
        return Usage("store", moved, _names(operands), moved, 1)
    if name[0] in "vk":
        return _vector_usage(name, operands, mask)
    is_sse = any(register.startswith("xmm") for register in _names(operands))
    return (_sse_usage if is_sse else _usage)(name, operands)


@cache
def parse_x86(mnemonic: str, text: str) -> Parsed:
    mask = found[1] if (found := _WRITE_MASK.search(text)) else ""
    operands = tuple(map(_operand, filter(None, _WRITE_MASK.sub("", text).split(", "))))
    return *_name_and_condition(mnemonic), mask, operands, usage_of(mnemonic, operands, mask)
