"""Advance the state by one instruction, if the prover accepts its form."""

from functools import partial

from ...isa.folders import semantics_of
from ...isa.forms import accepted_forms
from ..deadline import check_time
from ..outcome import Stuck
from .code import Code
from .relocated import apply_as_linked
from .state import State


def step(state: State, code: Code, position: int) -> None:
    """Afterwards `state.following` is the next position, unless `state.jump` is set."""
    check_time()
    machine = state.machine
    semantics = semantics_of(state.machine.isa)
    state.following = position
    state.jump = None
    state.placement = code.stack_placement
    for instruction in semantics.unit_at(code, position):
        state.atoms.address = instruction.address
        state.following += instruction.size
        semantics.require_on_core(state, instruction)
        if (form := semantics.form_of(instruction)) not in accepted_forms(machine):
            raise Stuck(f"the prover does not know the form `{form}` on {machine.name}")
        apply_as_linked(state, instruction, partial(semantics.apply, state, instruction))
