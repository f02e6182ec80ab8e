"""Apply one x86-64 instruction by its record."""

from collections.abc import Sequence
from functools import partial

from ...proof.machine.code import Code
from ...proof.machine.state import State
from ...proof.outcome import Stuck
from ..interface import Semantics
from ..machine import Machine
from ..operands import Instruction
from . import forms
from .avx512 import AVX512_RECORDS
from .cpus import cpus
from .partial import apply_to_low_bits
from .semantics import X86_RECORDS
from .sse import SSE_RECORDS
from .strings import STRING_RECORDS

_X87_PUSHES = {"fldz": 1, "fstp": -1}
_X87_REGISTERS = 8


def _form_tables(machine: Machine) -> list[str]:
    return [forms.CORE, forms.SSE, *([forms.AVX512] if machine.vector_bits else [])]


def _apply(state: State, instruction: Instruction) -> None:
    state.pc = state.following
    if instruction.name in AVX512_RECORDS:
        AVX512_RECORDS[instruction.name](state, instruction.datatype, *instruction.operands)
    elif instruction.name in SSE_RECORDS:
        SSE_RECORDS[instruction.name](state, *instruction.operands)
    elif instruction.name in STRING_RECORDS:
        STRING_RECORDS[instruction.name](state, *instruction.operands)
    else:
        condition = filter(None, [instruction.condition])
        apply = partial(X86_RECORDS[instruction.name], state, *condition, *instruction.operands)
        try:
            apply()
        except Stuck:
            # A record reads all of its operands before it writes anything.
            if not apply_to_low_bits(state, instruction, apply):
                raise


def _unit_at(code: Code, position: int) -> Sequence[Instruction]:
    """GCC clears the x87's registers by pushing zeros and popping them, and that is one unit."""
    unit = [code.at(position)]
    depth = _X87_PUSHES.get(unit[0].name, 0)
    while depth:
        position += unit[-1].size
        unit.append(code.at(position))
        if not 0 < depth <= _X87_REGISTERS or unit[-1].name not in _X87_PUSHES:
            raise Stuck("the prover knows the x87 only where zeros are pushed and popped at once")
        depth += _X87_PUSHES[unit[-1].name]
    return unit


SEMANTICS = Semantics(forms.form_of, _form_tables, _apply, unit_at=_unit_at, cpus=cpus)
