"""Arithmetic on a register of which only the low bits are data.

SETcc and a byte's move leave the rest of their register as it was, which may be a pointer or
nothing. Compilers then compute on the whole register, and read only the low bits of the result.
"""

from collections.abc import Callable

from ...proof.kernel.polynomial import Word
from ...proof.machine.pieces import Joined, cut, join
from ...proof.machine.state import State
from ...proof.machine.wrapped import source
from ...proof.outcome import Stuck
from ..operands import Bytes, Instruction, Part

# No bit of their results depends on a higher bit of an operand.
_UPWARD = (
    *("add", "adc", "sub", "sbb", "neg", "inc", "dec", "lea", "imul", "shl"),
    *("and", "andn", "or", "xor", "not", "cmov"),
)


def _vague_flag() -> Word:
    raise Stuck("it uses a flag that depends on a pointer, or on bits that were never set")


def _name(operand: object) -> str | None:
    if isinstance(operand, Part):
        return operand.register
    return operand if isinstance(operand, str) else None


def _partial_sources(s: State, instruction: Instruction) -> dict[str, Joined]:
    """None of them forms an address for an access."""
    places = (each for each in instruction.operands if isinstance(each, Bytes))
    terms = {name for place in places for name, _ in place.terms}
    names = {*filter(None, map(_name, instruction.operands))}
    names = names | terms if instruction.name == "lea" else names - terms
    cells = {name: s.registers.get(name) for name in names}
    return {
        name: cell
        for name, cell in cells.items()
        if isinstance(cell, Joined) and not s.atoms.is_data(source(cell.high))
    }


def apply_to_low_bits(s: State, instruction: Instruction, apply: Callable[[], None]) -> bool:
    """For an instruction that cannot be applied to whole registers. Say whether this way serves."""
    operands = instruction.operands
    is_long_product = instruction.name == "imul" and len(operands) == 1
    if instruction.name not in _UPWARD or is_long_product or not (target := _name(operands[0])):
        return False
    sources = _partial_sources(s, instruction)
    bits = min((cell.bits for cell in sources.values()), default=0)
    if not 0 < bits < 32 <= s.width(operands[0]):
        return False
    flags = dict(s.flags)
    s.registers |= {name: cell.low for name, cell in sources.items()}
    apply()
    low = cut(s.atoms, s.cell(target), bits)[0]
    s.registers |= sources
    s[target] = join(low, s.atoms.unknown(f"the upper bits of {target}"), bits)
    s.flags |= {name: _vague_flag for name, flag in s.flags.items() if flag is not flags.get(name)}
    return True
