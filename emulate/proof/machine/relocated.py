"""Addresses that the linker fills in. Another link gives them other bits, so they are not data."""

from collections.abc import Callable

from ...isa.operands import Address, Instruction, Part
from ...model.image import Image
from ..kernel.polynomial import Word
from ..outcome import Refuted
from .state import HighPart, State
from .wrapped import source


def _name(operand: object) -> str | None:
    if isinstance(operand, Address):
        return operand.base
    if isinstance(operand, Part):
        return operand.register
    return operand if isinstance(operand, str) else None


def _as_address(state: State, register: str) -> Word:
    word = source(state.cell(register))
    return state.memory.image_base + word if isinstance(word, int) else word


def _completes(state: State, high: HighPart, target: int) -> bool:
    """Two places share their high part in every link only within one aligned block."""
    section = state.memory.image.section_at(high.target)
    block = max(1, section.alignment) if section else 1
    # On RISC-V, the low part of a relative address names the instruction with the high part.
    return target == high.made_at or target // block == high.target // block


def _add_low_part(
    state: State, instruction: Instruction, target: int, apply: Callable[[], None]
) -> None:
    holder = next(filter(None, map(_name, reversed(instruction.operands))), "")
    hidden = state.registers.get(holder, 0)
    # A linker may have put the whole address in one instruction.
    if hidden not in state.high_parts:
        apply()
        return
    high = state.high_parts[hidden]
    if not _completes(state, high, target):
        raise Refuted("it joins parts of two addresses, which another link may put apart")
    state.registers[holder] = high.value
    apply()
    if holder not in instruction.usage.writes:
        state.registers[holder] = hidden


def holds_an_address(image: Image, instruction: Instruction) -> bool:
    relocation = image.relocation_in(instruction.address, instruction.size)
    return bool(relocation and image.facts.address_parts.get(relocation.kind))


def apply_as_linked(state: State, instruction: Instruction, apply: Callable[[], None]) -> None:
    """For an instruction that holds an address, or a part of one."""
    image = state.memory.image
    relocation = image.relocation_in(instruction.address, instruction.size)
    assert relocation
    role = image.facts.address_parts[relocation.kind]
    target = relocation.symbol + relocation.addend
    if role == "low":
        _add_low_part(state, instruction, target, apply)
        return
    apply()
    written = instruction.usage.writes
    register = _name(instruction.operands[0]) if written else None
    if register not in written or register is None:
        return
    if role == "high":
        hidden = state.atoms.new("address", 0, state.atoms.word_max, name="part of an address")
        high = HighPart(instruction.address, target, _as_address(state, register))
        state.high_parts[hidden] = high
        state.registers[register] = hidden
    elif instruction.name.startswith("mov") and not instruction.usage.words:
        state.registers[register] = _as_address(state, register)
