"""What the timing tables and the counts need to know about an instruction."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

CLASSES = ("umull", "umlal", "umaal", "mul", "vmul", "add", "load", "store", "move", "other")
MULTIPLY_CLASSES = CLASSES[:5]

_CLASS_BY_PREFIX = (
    ("mul", ("mul", "mla", "mls", "smul", "smla", "smmul", "umulh", "madd", "msub", "imul")),
    ("mul", ("mneg", "umadd", "umsub", "umneg", "smadd", "smsub", "smneg")),
    ("vmul", ("vmul", "vml", "vqdm")),
    ("load", ("ld", "load", "vld", "pop", "vpop")),
    ("store", ("st", "vst", "push", "vpush")),
    ("move", ("mov", "cmov", "mvn", "vmov", "vorr", "vcopy")),
    ("add", ("add", "adc", "sub", "sbc", "rsb", "rsc", "neg", "ngc", "cmp", "cmn", "adox", "sbb")),
    ("add", ("inc", "dec", "vadd", "vsub")),
)


class Usage(NamedTuple):
    """An instruction's name, without condition or width, and the registers that it touches."""

    name: str
    writes: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    address: tuple[str, ...] = ()
    # Words moved to or from memory.
    words: int = 0
    # The offsets from `address[0]` at which those start and end, if they are constants.
    span: tuple[int, int] | None = None


@cache
def class_of(name: str) -> str:
    if name in MULTIPLY_CLASSES:
        return name
    return next((kind for kind, prefixes in _CLASS_BY_PREFIX if name.startswith(prefixes)), "other")


def vector_usage(name: str, operands: Sequence[tuple[str, ...]]) -> Usage:
    """For a NEON computation, from the 32-bit registers of each operand."""
    written = 2 if name == "vtrn" else 1
    updates = name.startswith(("vml", "vqdml", "vsra", "vsli", "vtrn"))
    return Usage(name, sum(operands[:written], ()), sum(operands[0 if updates else 1 :], ()))


def with_flags(usage: Usage) -> Usage:
    """On AArch64 the flags count as a register, since carry chains are what code waits for."""
    name, flags = usage.name, ("nzcv",)
    sets = name in ("adds", "adcs", "subs", "sbcs", "negs", "ngcs", "cmp", "cmn")
    sets = sets or name in ("ands", "bics", "tst", "ccmp", "ccmn")
    reads = name.startswith(("adc", "sbc", "ngc", "cs", "cin", "cneg", "ccm"))
    # Here UMULL is a product of half words, which the tables know by the name of its longer form.
    usage = usage._replace(name="umaddl") if name == "umull" else usage
    return usage._replace(writes=usage.writes + flags * sets, reads=usage.reads + flags * reads)
