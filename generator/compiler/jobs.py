"""Compile the routines of some formulas or programs into one file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from emulate.model.manifest import Kernel
from emulate.system.progress import Progress

from ..algebra.routine import Routine
from .kernels import Compiler
from .pipeline import compile_plan
from .plan import Plan, make_plan
from .rns import Residues, has_residues
from .routines import Routines
from .simd import Functions, Vectoriser
from .tuned import tune_products


class Job(NamedTuple):
    """Routines that go into lanes together or not at all."""

    kernels: Sequence[Kernel]
    # With none, the loops of its routines go into lanes where they can.
    in_lanes: Callable[[Vectoriser], Plan] | None = None


def _with_residues(compiler: Compiler, routines: Routines, jobs: Sequence[Job]) -> Iterator[Job]:
    """Of the routines that cannot go whole into limbs in lanes, some may go into residues."""
    if all(job.in_lanes for job in jobs) or not has_residues(compiler):
        yield from jobs
        return
    residues = Residues(compiler, routines)
    for job in jobs:
        taken = [] if job.in_lanes else list(filter(residues.pays_for, job.kernels))
        if taken:
            yield Job(taken, partial(residues.plan, taken))
        if rest := [each for each in job.kernels if each not in taken]:
            yield job._replace(kernels=rest)


def compile_jobs(
    compiler: Compiler, jobs: Sequence[Job], plain: bool, progress: Progress | None
) -> tuple[Plan, Functions]:
    kernels = [kernel for job in jobs for kernel in job.kernels]
    unfolded = [kernel.name for job in jobs if job.in_lanes for kernel in job.kernels]
    routines = Routines(compiler, kernels, plain, unfolded if compiler.simd else ())
    if routines.has_blocks:
        tune_products(compiler)

    def planned(own: Sequence[Job], routine: Callable[[str], Routine] = routines.routine) -> Plan:
        made = [(kernel, routine(kernel.name)) for job in own for kernel in job.kernels]
        only = [(replace(x, contract=routines.contracts[x.name]), routine) for x, routine in made]
        plan = make_plan(compiler.representation, compiler.options, only)
        for name in plan.kernels.keys() & routines.within.keys():
            plan.amend(name, within=routines.within[name])
        return plan

    def loops_in_lanes(job: Job, vectoriser: Vectoriser) -> Plan:
        return vectoriser.with_stages(
            planned([job], partial(routines.placed, in_lanes=vectoriser.loop))
        )

    if not compiler.simd:
        return (plan := planned(jobs)), compile_plan(compiler, plan, progress)
    vectoriser = Vectoriser(compiler, compiler.simd, progress)
    whole, functions = Plan(), Functions()
    for job in _with_residues(compiler, routines, jobs):
        plan, own = vectoriser.better(planned([job]), job.in_lanes or partial(loops_in_lanes, job))
        whole.add(plan)
        functions |= own
    return whole, functions
