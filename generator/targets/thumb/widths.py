"""Which instructions GNU as and LLVM encode in 16 bits."""

from ...ir.program import Shift
from ..listing import Instruction
from .immediates import WORD_MAX

_LOW = {f"r{number}" for number in range(8)}
_ACCESS_BYTES = {"ldr": 4, "str": 4, "ldrh": 2, "strh": 2, "ldrb": 1, "strb": 1}


def writes_back(instruction: Instruction) -> bool:
    memory = instruction.memory
    return bool(memory.advances) if memory else instruction.usage.name.endswith(("push", "pop"))


def _is_narrow_access(instruction: Instruction) -> bool:
    name, writes, reads, (base,), *_ = instruction.usage
    moved, offset = {*writes, *reads}, memory.offset if (memory := instruction.memory) else 0
    if name in ("push", "pop"):
        return moved <= _LOW | {"lr", "pc"}
    if name == "stm":
        return writes_back(instruction) and moved | {base} <= _LOW
    if name not in _ACCESS_BYTES or writes_back(instruction) or not moved <= _LOW:
        return False
    size = _ACCESS_BYTES[name]
    if base == "sp":
        return size == 4 and offset in range(0, 1024, 4)
    return base in _LOW and offset in range(0, 32 * size, size)


def is_narrow(instruction: Instruction) -> bool:
    """Right for the forms that this target writes, which are not all of Thumb."""
    name, writes, reads, _, words, _ = instruction.usage
    if words:
        return _is_narrow_access(instruction)
    all_low, in_place = {*writes, *reads} <= _LOW, set(writes) <= set(reads)
    number = instruction.operands[-1]
    if not isinstance(number, int | Shift):
        return {
            "add": in_place,
            "adds": all_low,
            "subs": all_low,
            "adcs": all_low and in_place,
            "sbcs": all_low and writes == reads[:1],
        }.get(name, name in ("mov", "cmp", "bne", "bx"))
    if len(reads) != 1 or isinstance(number, Shift):
        return False
    if reads == writes == ("sp",):
        return name in ("add", "sub") and number in range(0, 512, 4)
    if reads == ("sp",):
        return name == "add" and writes[0] in _LOW and number in range(0, 1024, 4)
    limit = {"adds": 256 if in_place else 8, "subs": 256 if in_place else 8, "rsbs": 1}
    return all_low and number < limit.get(name, 0)


def is_only_narrow(instruction: Instruction) -> bool:
    """These have no 32-bit encoding."""
    return instruction.usage.name == "bx" or "pc" in instruction.usage.reads


def is_ambiguous(instruction: Instruction) -> bool:
    """LLVM alone shortens these, by turning a subtraction of -1 into an addition of 1, or back."""
    return instruction.usage.name in ("adds", "subs") and instruction.operands[-1] == WORD_MAX
