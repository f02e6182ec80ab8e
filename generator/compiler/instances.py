"""Eight instances of a program at once, on a target that has to ask the CPU for its lanes.

A program of Bits shares no layout with its caller. So the same file can have one routine for it on
packed elements, and one that runs the ordinary routine for each instance in turn.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from emulate.errors import BadInput
from emulate.model.layout import Layout
from emulate.model.manifest import Kernel
from emulate.system.progress import Progress

from ..algebra.routine import FLAG, Ref, Routine
from ..ir.program import Diversion
from .jobs import Job, compile_jobs
from .kernels import Compiler
from .pipeline import compile_plan
from .plan import IN_LANES, SCALAR, Plan, unit_variable
from .simd import Functions

# It ends the names of the exported routines, and starts those of their helpers.
MARK = "x8"


def _in_turn(routine: Routine, once: str) -> None:
    """Each instance's flag becomes one bit of what it returns."""
    layout, arguments = routine.field.layout, routine.contract.operation.arguments
    own_flag = Ref("flag", 1)
    for lane in range(layout.lanes):
        routine.stage = f"instance {lane}"
        places = [
            routine.cursor(place, "lsr" if lane else "", lane)
            if each.is_condition
            else place.plus(lane * layout.lane_bytes(each))
            for each, place in zip(arguments, routine.parameters, strict=True)
        ]
        routine.call(once, *places, keeps_flag=routine.returns_flag and own_flag)
        if routine.returns_flag and lane:
            routine.assign(own_flag, own_flag, "and", 1 << lane)
            routine.add_to(FLAG, own_flag)
        elif routine.returns_flag:
            routine.assign(FLAG, own_flag, "and", 1)


def _with_tables(routine: Routine, layout: Layout) -> Routine:
    """The file's own constants have another layout, so these become plain bytes."""
    elements = {name: (value,) for name, value in layout.constants().items()} | routine.constants
    tables = {name: b"".join(map(layout.constant_bytes, each)) for name, each in elements.items()}
    other = copy(routine)
    other.constants = {}
    other.tables = {f"{MARK}_{name}": data for name, data in (tables | routine.tables).items()}
    return other


def _add_packed(whole: Plan, done: Functions, plan: Plan, functions: Functions, needs: str) -> None:
    names = {x: f"{MARK}_{x}" if each.helper else x for x, each in plan.kernels.items()}
    if taken := [name for name in names.values() if name in whole.kernels]:
        raise BadInput(f"--lanes needs the name {taken[0]}; rename that function")
    for old, name in names.items():
        kernel = plan.kernels[old]
        kernel = replace(kernel, name=name, needs=needs, within=names.get(kernel.within, ""))
        whole.kernels[name] = kernel
        done[name] = functions[old]
        if kernel.helper:
            whole.callees[name] = kernel
        if old in plan.routines:
            whole.routines[name] = _with_tables(plan.routines[old], kernel.contract.layout)


def _add_fallback(plan: Plan, single: str, kernel: Kernel, packed: Compiler, unit: str) -> None:
    once = replace(plan.kernels[single], name=f"{kernel.name}_once", helper=True, needs="", when={})
    plan.kernels[once.name] = plan.callees[once.name] = replace(
        once, symbol=f"{kernel.symbol}_once"
    )
    plan.routines[once.name] = plan.routines.get(f"{single}_scalar", plan.routines[single])
    twin = replace(kernel, name=f"{kernel.name}_scalar", helper=True)
    plan.kernels[twin.name] = replace(twin, symbol=f"{kernel.symbol}_scalar", when={})
    plan.listed_as[twin.name] = replace(twin, when={unit: SCALAR})
    plan.routines[twin.name] = Routine(packed.representation.field, kernel.contract)
    _in_turn(plan.routines[twin.name], once.name)


def with_instances(
    compiler: Compiler,
    packed: Compiler,
    jobs: tuple[Job, Job],
    plain: bool,
    progress: Progress | None,
) -> tuple[Plan, Functions]:
    """Each compiler has a job for the same functions."""
    whole, done = compile_jobs(compiler, jobs[:1], plain, progress)
    plan, functions = compile_jobs(packed, jobs[1:], plain, progress)
    unit = unit_variable(compiler.options)
    exported: Sequence[str] = [each.name for each in jobs[1].kernels]
    for name in exported:
        kernel = plan.kernels[name] = replace(plan.kernels[name], when={unit: IN_LANES})
        plan.routines[name].diversions.append(Diversion(f"{kernel.symbol}_scalar", variable=unit))
        del functions[name]
    functions = compile_plan(packed, plan, progress, functions)
    _add_packed(whole, done, plan, functions, packed.target.machine.name)
    for single, name in zip(jobs[0].kernels, exported, strict=True):
        _add_fallback(whole, single.name, plan.kernels[name], packed, unit)
    for name in (each for each in whole.kernels if each not in done):
        done[name] = compiler.routine(whole, whole.kernels[name], done)
    return whole, done
