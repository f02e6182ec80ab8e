"""Compile the routines of some formulas into one file, where they share their kernels."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from emulate.model.formulas import Formula
from emulate.model.manifest import Kernel
from emulate.system.progress import Progress

from ..algebra.routine import Routine
from ..arithmetic.calls.helpers import Helpers, Variants
from ..arithmetic.calls.placing import Placing
from .kernels import Compiler
from .pipeline import compile_plan
from .plan import Plan, make_plan
from .simd import Functions, Vectoriser


class Job(NamedTuple):
    """Routines that go into lanes together or not at all."""

    routines: Sequence[tuple[Kernel, Formula]]
    in_lanes: Callable[[Vectoriser], Plan]


def _helpers(compiler: Compiler, formula: Formula, plain: bool, variants: Variants) -> Helpers:
    held, options = compiler.representation, compiler.options
    # Signed limbs leave no room beyond the standard ranges, and their sums are cheap.
    is_in_calls = (
        options.optimize == "size"
        or held.field.is_long
        or (formula.in_fp2 and held.field.nonresidue != -1 and not held.field.layout.saturated)
    )
    fuses = not (plain or held.field.layout.signed or is_in_calls)
    saves_once = held.field.layout.saturated
    return Helpers(
        held.contracts,
        formula,
        variants,
        merges=not (plain or held.field.is_long),
        fuses=fuses,
        pairs=fuses and held.multiplier.accumulates,
        clobbers=compiler.target.callee_saved if saves_once else (),
    )


def _scalar_routines(compiler: Compiler, jobs: Sequence[Job], plain: bool) -> dict[str, Routine]:
    """Every formula widens the shared kernels' ranges before any call of one is written."""
    pairs, variants = [pair for job in jobs for pair in job.routines], Variants()
    helpers = [_helpers(compiler, formula, plain, variants) for _, formula in pairs]
    saves_stack = compiler.options.wipe and compiler.target.wipes_slowly
    routines = {}
    for (kernel, formula), own in zip(pairs, helpers, strict=True):
        routines[kernel.name] = routine = Routine(compiler.representation.field, kernel.contract)
        stem = f"{kernel.name}_" if len(pairs) > 1 else ""
        Placing(formula, routine, own, stem, saves_stack).write()
    return routines


def compile_jobs(
    compiler: Compiler, jobs: Sequence[Job], plain: bool, progress: Progress | None
) -> tuple[Plan, Functions]:
    routines = _scalar_routines(compiler, jobs, plain)

    def scalar(own: Sequence[Job]) -> Plan:
        only = [(kernel, routines[kernel.name]) for job in own for kernel, _ in job.routines]
        return make_plan(compiler.representation, compiler.options, only)

    if not compiler.simd:
        return (plan := scalar(jobs)), compile_plan(compiler, plan, progress)
    vectoriser, whole, functions = (
        Vectoriser(compiler, compiler.simd, progress),
        Plan(),
        Functions(),
    )
    for job in jobs:
        plan, own = vectoriser.better(scalar([job]), job.in_lanes)
        whole.add(plan)
        functions |= own
    return whole, functions
