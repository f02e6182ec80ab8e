"""Several formulas on one state, which stays in lanes from one call to the next."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from emulate.errors import BadInput
from emulate.model.contract import Contract
from emulate.model.contract_terms import require_runnable_size
from emulate.model.formulas import Formula, load_formula, parse_formula
from emulate.model.formulas.meaning import array, operation_of
from emulate.model.layout import Layout
from emulate.model.manifest import Kernel
from emulate.model.signatures import Argument
from emulate.system.progress import Progress

from ..arithmetic.lanes.stages.courses import sharing
from ..arithmetic.lanes.stages.layouts import ROUNDS, place_together
from ..arithmetic.lanes.stages.placing import Placing
from ..emit.output import Output
from ..spec import Spec
from .formulas import IN_A_FIELDS_HEADER, Request
from .jobs import Job
from .kernels import Compiler
from .plan import Plan
from .simd import Vectoriser

_ENTER, _LEAVE = "enter", "leave"


def _passing_on(formulas: Sequence[Formula]) -> Formula:
    """The formula that gives each name of the state unchanged."""
    names = [each.name for each in formulas]
    if twice := [name for name in names if names.count(name) > 1 or name in (_ENTER, _LEAVE)]:
        raise BadInput(f"two routines would be called {twice[0]}; rename a formula's file")
    if taken := [name for name in names if name in IN_A_FIELDS_HEADER]:
        raise BadInput(f"the generated file needs the name {taken[0]}; rename that formula's file")
    if len({each.in_fp2 for each in formulas}) > 1:
        raise BadInput("formulas that share a state must all be over Fp, or all over Fp2")
    listed = ", ".join(dict.fromkeys(x for each in formulas for x in (*each.inputs, *each.outputs)))
    return parse_formula(
        "state", f"field {'fp2' if formulas[0].in_fp2 else 'fp'}\nin {listed}\nout {listed}"
    )


def _in_words(everything: Formula, name: str, layout: Layout) -> Argument:
    argument = array(everything.in_fp2, name, everything.inputs)
    offsets = tuple(layout.start(argument, index) for index in range(len(argument.parts)))
    return replace(argument, offsets=offsets, bounds=(layout.element_below,) * len(offsets))


def _kernels(
    prefix: str,
    formulas: Sequence[Formula],
    words: Sequence[Argument],
    state: Sequence[Argument],
    layout: Layout,
) -> list[Kernel]:
    """`words` and `state` are each the buffer as r and as a. The first two formulas pass all on."""
    kernels: list[Kernel] = []
    sides = ((state[0], words[1]), (words[0], state[1]), *[state] * (len(formulas) - 2))
    for formula, (r, a) in zip(formulas, sides, strict=True):
        operation = operation_of(formula, layout, (r, a))
        contract = replace(Contract.standard(layout, operation), in_place=False)
        if len(kernels) >= 2:
            contract = replace(
                contract, parameters=((r, a), *contract.parameters[2:]), in_place=True
            )
        require_runnable_size(contract)
        kernels.append(Kernel(formula.name, f"{prefix}_{formula.name}", contract))
    return kernels


def _in_lanes(
    vectoriser: Vectoriser,
    everything: Formula,
    formulas: Sequence[Formula],
    words: Sequence[Argument],
) -> Plan:
    groups, courses = sharing(everything, formulas[2:], vectoriser.planner)
    placed = vectoriser.placed(partial(place_together, state=list(groups), courses=courses), ROUNDS)
    placing, names = Placing(placed.stages, courses[0]), list(everything.inputs)
    positions, state = list(courses[0].formula.inputs.values()), []
    for name in "ra":
        argument = placing.buffer(name, placed.state)[1]
        each = len(argument.entries) // len(groups)
        entries = (
            names[positions.index(group[at])] if at < len(group) else f"spare {name}{index}.{at}"
            for index, group in enumerate(groups.values())
            for at in range(each)
        )
        state.append(replace(argument, entries=tuple(entries)))
    prefix = vectoriser.compiler.options.prefix
    return vectoriser.plan(_kernels(prefix, formulas, words, state, vectoriser.layout), placed)


def job_on_a_state(compiler: Compiler, formulas: Sequence[Formula], stem: str = "") -> Job:
    """The stem starts the names of the way in and the way out."""
    everything, layout = _passing_on(formulas), compiler.representation.field.layout
    if not layout.saturated:
        target = compiler.target.machine.name
        raise BadInput(f"a shared state needs a target whose elements are words, and not {target}")
    routines = [*(replace(everything, name=stem + name) for name in (_ENTER, _LEAVE)), *formulas]
    words = [_in_words(everything, name, layout) for name in "ra"]
    kernels = _kernels(compiler.options.prefix, routines, words, words, layout)
    in_lanes = partial(_in_lanes, everything=everything, formulas=routines, words=words)
    return Job(kernels, in_lanes)


def compile_resident(
    formulas: Sequence[Formula | str | Path],
    prime: Spec | str | int | Path,
    target: str,
    *,
    progress: Progress | None = None,
    **given: Any,
) -> Output:
    """Write `enter`, `leave` and a routine for each formula, on a state that holds all their names.

    Nothing is checked. Options are as for `compile_formula`, but for `repeat`.
    """
    request = Request(list(map(load_formula, formulas)), prime, target, given)
    compiler = request.compiler("resident")
    return request.output(compiler, [job_on_a_state(compiler, request.formulas)], progress)
