"""Apply one x86-64 instruction by its record."""

from ...proof.machine.state import State
from ..interface import Semantics
from ..machine import Machine
from ..operands import Instruction
from . import forms
from .avx512 import AVX512_RECORDS
from .cpus import cpus
from .semantics import X86_RECORDS
from .sse import SSE_RECORDS


def _form_tables(machine: Machine) -> list[str]:
    return [forms.CORE, forms.SSE, *([forms.AVX512] if machine.vector_bits else [])]


def _apply(state: State, instruction: Instruction) -> None:
    state.pc = state.following
    if instruction.name in AVX512_RECORDS:
        AVX512_RECORDS[instruction.name](state, instruction.datatype, *instruction.operands)
    elif instruction.name in SSE_RECORDS:
        SSE_RECORDS[instruction.name](state, *instruction.operands)
    else:
        condition = filter(None, [instruction.condition])
        X86_RECORDS[instruction.name](state, *condition, *instruction.operands)


SEMANTICS = Semantics(forms.form_of, _form_tables, _apply, cpus=cpus)
