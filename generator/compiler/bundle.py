"""All the formulas that a library needs, in one file."""

from collections.abc import Sequence
from typing import Any

from emulate.errors import BadInput
from emulate.model.formulas import Formula
from emulate.system.progress import Progress

from ..emit.output import Output
from ..spec import Spec
from .formulas import IN_A_FIELDS_HEADER, Request, Source, job_alone, names_in
from .programs import jobs_for, kernels_of
from .resident import job_on_a_state

# The file's own constants and macros have the same prefix as its routines.
_TAKEN = {*IN_A_FIELDS_HEADER, "ABI", "BITS", "BYTES", "NEEDS_CPU_CHECK", "WORDS"}


def compile_bundle(
    alone: Sequence[Source],
    on_states: Sequence[Formula],
    spec: Spec,
    target: str,
    command: str,
    progress: Progress | None,
    **given: Any,
) -> Output:
    """Each formula of `on_states` has a state of its own, with NAME_enter and NAME_leave."""
    request = Request([*alone, *on_states], spec, target, given)
    compiler = request.compiler("formulas")
    prefix = compiler.options.prefix
    names = [name for each in request.sources for name in names_in(each)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise BadInput(f"two routines would be called {twice[0]}")
    if taken := _TAKEN.intersection(names):
        raise BadInput(f"{prefix}.h needs the name {min(taken)} for itself; rename that routine")
    jobs = [job_alone(compiler, x, f"{prefix}_{x.name}") for x in alone if isinstance(x, Formula)]
    functions = [
        kernel
        for each in request.programs
        for kernel in kernels_of(compiler, each, lambda name: f"{prefix}_{name}")
    ]
    jobs += jobs_for(compiler, functions) if functions else ()
    jobs += (job_on_a_state(compiler, [each], f"{each.name}_") for each in on_states)
    return request.output(compiler, jobs, progress, command)
