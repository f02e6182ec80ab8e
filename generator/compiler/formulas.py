"""A formula as one routine for a CPU."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from emulate.errors import BadInput
from emulate.model.contract import Contract
from emulate.model.contract_terms import require_runnable_size
from emulate.model.formulas import Formula
from emulate.model.formulas.meaning import operation_of
from emulate.model.manifest import Kernel
from emulate.model.operations import OPERATIONS
from emulate.system.progress import Progress

from ..algebra.simplifying import formula_to_compile
from ..arithmetic.simd import courses
from ..arithmetic.simd.layouts import ROUNDS, place_alone
from ..emit.output import Output
from ..spec import Spec, load_spec
from .jobs import Job, compile_jobs
from .kernels import Compiler, compiler_for
from .pipeline import rendered
from .plan import Plan
from .simd import Vectoriser

IN_A_FIELDS_HEADER = (
    *("p", "p_times_2", "p_plus_1", "one", "r_squared", "word"),
    *("cpu_supported", "dit_supported", "dit_set", "dit_restore"),
)
_OWN_OPTIONS = {"ops": (), "profile": "", "selftest": False, "lang": "c", "pin": ()}


class Request:
    """Formulas, a prime and options, all read and checked."""

    def __init__(
        self,
        sources: Sequence[Formula | str | Path],
        prime: Spec | str | int | Path,
        target: str,
        given: dict[str, Any],
    ) -> None:
        points, repeat = given.pop("points", None), given.pop("repeat", False)
        loaded = list(map(formula_to_compile, sources))
        # Of several formulas, those with no `each` line take one point.
        is_for = [
            len(loaded) == 1 or x.repeated or not any(y.repeated for y in loaded) for x in loaded
        ]
        pairs = zip(loaded, is_for, strict=True)
        formulas = [
            x.for_points(points) if points is not None and takes else x for x, takes in pairs
        ]
        self.formulas = [each.in_a_loop() if repeat else each for each in formulas]
        self.spec = prime if isinstance(prime, Spec) else load_spec(prime)
        self.plain = bool(given.pop("plain", False))
        self.options = replace(self.spec.options(target, **given), **_OWN_OPTIONS)  # type: ignore[arg-type]
        if self.plain and self.options.simd:
            raise BadInput("--plain calls the standard kernels, so it cannot go with --simd")

    @property
    def command(self) -> str:
        flags, points = self.options.flags(), max(each.points for each in self.formulas)
        flags += ["--plain"] if self.plain else []
        flags += ["--points", str(points)] if points != 1 else []
        flags += ["--repeat"] if self.formulas[0].repeats else []
        names = (each.argument for each in self.formulas)
        return " ".join(["fieldsmith formula", *names, "--prime", self.spec.argument, *flags])

    def compiler(self, name: str) -> Compiler:
        prefix = f"{self.options.prefix}_{name}"
        if name in (*OPERATIONS, *IN_A_FIELDS_HEADER):
            prefix += "_formula"
        compiler = compiler_for(self.spec.p, replace(self.options, prefix=prefix))
        nonresidue = compiler.representation.field.nonresidue
        for formula in self.formulas:
            formula.require_fit_for(self.spec.p, nonresidue)
            if formula.count("times_i") and nonresidue != -1 and not self.options.nonresidue:
                raise BadInput(
                    f"{formula.name} uses i, but -1 is a square modulo p, so i^2 cannot be -1 in "
                    f"Fp2; say what it is, as with --nonresidue {nonresidue}, or write `field fp` "
                    "and take the root of -1 as an input"
                )
        return compiler

    def output(
        self, compiler: Compiler, jobs: Sequence[Job], progress: Progress | None, command: str = ""
    ) -> Output:
        for formula in self.formulas:
            formula.warn_of_doubts()
        plan, functions = compile_jobs(compiler, jobs, self.plain, progress)
        plan.field_prefix = self.options.prefix
        return rendered(compiler, plan, functions, command or self.command)


def _in_lanes(formula: Formula, kernel: Kernel, vectoriser: Vectoriser) -> Plan:
    course = (courses.repeating if formula.repeats else courses.single)(vectoriser.planner(formula))
    placed = vectoriser.placed(
        partial(place_alone, course=course), ROUNDS if formula.repeats else 1
    )
    return vectoriser.plan([kernel], placed)


def job_alone(compiler: Compiler, formula: Formula, symbol: str) -> Job:
    contract = Contract.standard(compiler.representation.field.layout, operation_of(formula))
    require_runnable_size(contract)
    kernel = Kernel(formula.name, symbol, contract)
    return Job([(kernel, formula)], partial(_in_lanes, formula, kernel))


def compile_formula(
    formula: Formula | str | Path,
    prime: Spec | str | int | Path,
    target: str,
    *,
    plain: bool | None = False,
    points: int | None = None,
    repeat: bool | None = False,
    progress: Progress | None = None,
    **given: Any,
) -> Output:
    """Write one routine for a formula, without checking it. Options are as on the command line."""
    given |= {"plain": plain, "points": points, "repeat": repeat}
    request = Request([formula], prime, target, given)
    [formula] = request.formulas
    compiler = request.compiler(formula.name)
    job = job_alone(compiler, formula, compiler.options.prefix)
    return request.output(compiler, [job], progress)
