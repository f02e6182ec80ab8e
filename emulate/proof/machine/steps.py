"""Advance the state by one instruction, if the prover accepts its form."""

from functools import partial

from ...isa.folders import semantics_of
from ...isa.forms import accepted_forms
from ...isa.operands import Instruction
from ..deadline import check_time
from ..outcome import Stuck
from .code import Code
from .relocated import apply_as_linked, holds_an_address
from .state import State


def _accepted(state: State, instruction: Instruction, code: Code) -> bool:
    """Raise Stuck if its form is not. Return whether the linker fills in part of an address."""
    machine = state.machine
    if (form := semantics_of(machine.isa).form_of(instruction)) not in accepted_forms(machine):
        raise Stuck(f"the prover does not know the form `{form}` on {machine.name}")
    return holds_an_address(code.image, instruction)


def step(state: State, code: Code, position: int) -> None:
    """Afterwards `state.following` is the next position, unless `state.jump` is set."""
    check_time()
    semantics = semantics_of(state.machine.isa)
    state.following = position
    state.jump = None
    state.placement = code.stack_placement
    seen = code.accepted_on(state.machine)
    for instruction in semantics.unit_at(code, position):
        state.atoms.address = instruction.address
        state.following += instruction.size
        semantics.require_on_core(state, instruction)
        if (key := (position, instruction.address)) not in seen:
            seen[key] = _accepted(state, instruction, code)
        if seen[key]:
            apply_as_linked(state, instruction, partial(semantics.apply, state, instruction))
        else:
            semantics.apply(state, instruction)
