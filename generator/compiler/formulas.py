"""A formula as one routine for a CPU, and a program as one for each function that it exports."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from emulate.errors import BadInput, quoted
from emulate.model.contract import Contract
from emulate.model.contract_terms import require_runnable_size
from emulate.model.formulas import Formula, load_source
from emulate.model.formulas.meaning import operation_of
from emulate.model.layout import Layout
from emulate.model.manifest import Kernel
from emulate.model.operations import OPERATIONS
from emulate.model.programs.files import ProgramFile
from emulate.system.progress import Progress

from ..algebra.shapes import Gap
from ..arithmetic.lanes.elements.fields import PRIME_BITS
from ..arithmetic.lanes.stages import courses
from ..arithmetic.lanes.stages.layouts import ROUNDS, place_alone
from ..emit.output import Output
from ..schedules import AUTO
from ..spec import Spec, bundled_specs, load_spec
from ..spec.options import Options
from ..targets.registry import simd_is_optional, simd_machine
from .instances import MARK, with_instances
from .jobs import Job, compile_jobs
from .kernels import Compiler, compiler_for
from .pipeline import rendered
from .plan import Plan
from .programs import jobs_for, kernels_of
from .simd import Functions, Vectoriser

IN_A_FIELDS_HEADER = (
    *("p", "p_times_2", "p_plus_1", "one", "r_squared", "word"),
    *("cpu_supported", "dit_supported", "dit_set", "dit_restore"),
)
_INSTANCES = 8
_ONLY_BITS = "on {}, --lanes is for a program that takes and gives only Bits; for others use {}"
_FOR_ANY_LAYOUT = (
    "cpu",
    "optimize",
    "inline",
    "effort",
    "reserve",
    "wipe",
    "nonresidue",
    "dump_ir",
)
_OWN_OPTIONS = {"ops": (), "profile": "", "selftest": False, "generator": 0, "pin": ()}


Source = Formula | ProgramFile


def spec_for(
    sources: Sequence[Source], prime: Spec | str | int | Path | None, asked_as: str = "--prime"
) -> Spec:
    """With no prime given, it is the one that a program states."""
    if prime is not None:
        return prime if isinstance(prime, Spec) else load_spec(prime)
    stated = (each.prime for each in sources if isinstance(each, ProgramFile))
    if (p := next(filter(None, stated), None)) is None:
        raise BadInput(f"give {asked_as}, or state it in a program with a line `prime = ...`")
    return next((x for x in map(load_spec, bundled_specs()) if x.p == p), None) or load_spec(p)


def names_in(source: Source) -> list[str]:
    """Those of its routines."""
    return source.functions if isinstance(source, ProgramFile) else [source.name]


def _shares_elements(program: ProgramFile, layout: Layout) -> bool:
    operations = program.operations(layout).values()
    return any(x.kind == "element" for each in operations for x in each.arguments)


def symbol_for(prefix: str, name: str) -> str:
    """It is not one that the field's own file has."""
    return f"{prefix}_{name}" + "_formula" * (name in (*OPERATIONS, *IN_A_FIELDS_HEADER))


class Request:
    """Formulas or programs, a prime and options, all read and checked."""

    def __init__(
        self,
        sources: Sequence[Source | str | Path],
        prime: Spec | str | int | Path | None,
        target: str,
        given: dict[str, Any],
    ) -> None:
        points, repeat = given.pop("points", None), given.pop("repeat", False)
        everything = list(map(load_source, sources))
        loaded = [each for each in everything if isinstance(each, Formula)]
        self.programs = [each for each in everything if isinstance(each, ProgramFile)]
        if self.programs and (repeat or points not in (None, 1)):
            raise BadInput("--repeat and --points are for formulas; a program has its own loops")
        # Of several formulas, those with no `each` line take one point.
        is_for = [
            len(loaded) == 1 or x.repeated or not any(y.repeated for y in loaded) for x in loaded
        ]
        pairs = zip(loaded, is_for, strict=True)
        formulas = [
            x.for_points(points) if points is not None and takes else x for x, takes in pairs
        ]
        self.formulas = [each.in_a_loop() if repeat else each for each in formulas]
        self.spec = spec_for(everything, prime)
        self.plain = bool(given.pop("plain", False))
        self.instances = self._instances(target, given)
        # Only a crate asks for Rust's symbols here. A spec's `lang` is for its field.
        own = _OWN_OPTIONS | {"lang": given.get("lang") or "c"}
        self.options = replace(self.spec.options(target, **given), **own)  # type: ignore[arg-type]
        # It starts the names of the field whose elements the routines share.
        self._field_prefix = self.options.prefix
        if self.plain and self.options.simd:
            raise BadInput("--plain calls the standard kernels, so it cannot go with --simd")

    def _instances(self, target: str, given: dict[str, Any]) -> int:
        """If the target only asks the CPU for its lanes, take --lanes out of the options."""
        if given.get("lanes") in (None, 1) or not simd_is_optional(target):
            return 1
        if (lanes := given.pop("lanes")) != _INSTANCES:
            raise BadInput(f"lanes must be 1 or {_INSTANCES} on {target}, not {quoted(lanes)}")
        if self.formulas:
            raise BadInput(_ONLY_BITS.format(target, simd_machine(target)))
        if given.get("simd") is False:
            raise BadInput("--lanes takes the vector unit, so it cannot go with --no-simd")
        return _INSTANCES

    @property
    def sources(self) -> list[Source]:
        return [*self.formulas, *self.programs]

    @property
    def command(self) -> str:
        flags = replace(self.options, lang="c").flags()
        points = max((each.points for each in self.formulas), default=1)
        flags += ["--lanes", str(self.instances)] if self.instances > 1 else []
        flags += ["--plain"] if self.plain else []
        flags += ["--points", str(points)] if points != 1 else []
        flags += ["--repeat"] if any(each.repeats for each in self.formulas) else []
        names = (each.argument for each in self.sources)
        return " ".join(["fieldsmith formula", *names, "--prime", self.spec.argument, *flags])

    def compiler(self, name: str) -> Compiler:
        prefix = symbol_for(self.options.prefix, name)
        compiler = compiler_for(self.spec.p, replace(self.options, prefix=prefix), not self.plain)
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

    def freely(self, compiler: Compiler, program: ProgramFile) -> Compiler:
        """A program that takes and gives no elements shares no layout, so any form will do."""
        field = compiler.representation.field
        if _shares_elements(program, field.layout):
            return compiler
        self._field_prefix = compiler.options.prefix
        if field.is_plain or Gap.of(field.p).obstacle or compiler.representation.lanes:
            return compiler
        if compiler.options.redc != AUTO:
            return compiler
        plain = compiler_for(field.p, replace(compiler.options, form="plain"), not self.plain)
        if field.is_long or compiler.target.machine.is_portable:
            return plain if Gap.of(field.p).is_short else compiler
        return min(compiler, plain, key=lambda each: each.usual_cycles("mul"))

    def packed(self, compiler: Compiler, program: ProgramFile) -> Compiler:
        """The compiler for several instances at once."""
        options, layout = compiler.options, compiler.representation.field.layout
        target = simd_machine(options.target)
        operations = program.operations(layout).values()
        if _shares_elements(program, layout) or any(each.counts for each in operations):
            raise BadInput(_ONLY_BITS.format(options.target, target))
        shared = {key: getattr(options, key) for key in _FOR_ANY_LAYOUT}
        own = Options(target, f"{options.prefix}_{MARK}", lanes=self.instances, **shared)
        if layout.p.bit_length() not in PRIME_BITS:
            raise BadInput(f"--lanes takes primes of up to {PRIME_BITS[-1]} bits")
        return compiler_for(layout.p, own)

    def rendered(
        self, compiler: Compiler, plan: Plan, functions: Functions, command: str = ""
    ) -> Output:
        plan.field_prefix = self._field_prefix
        return rendered(compiler, plan, functions, command or self.command)

    def output(
        self, compiler: Compiler, jobs: Sequence[Job], progress: Progress | None, command: str = ""
    ) -> Output:
        for formula in self.formulas:
            formula.warn_of_doubts()
        plan, functions = compile_jobs(compiler, jobs, self.plain, progress)
        return self.rendered(compiler, plan, functions, command)


def _in_lanes(formula: Formula, kernel: Kernel, vectoriser: Vectoriser) -> Plan:
    course = (courses.repeating if formula.repeats else courses.single)(vectoriser.planner(formula))
    placed = vectoriser.placed(
        partial(place_alone, course=course), ROUNDS if formula.repeats else 1
    )
    return vectoriser.plan([kernel], placed)


def job_alone(compiler: Compiler, formula: Formula, symbol: str) -> Job:
    layout = compiler.representation.field.layout
    contract = Contract.standard(layout, operation_of(formula, layout))
    require_runnable_size(contract)
    kernel = Kernel(formula.name, symbol, contract)
    return Job([kernel], partial(_in_lanes, formula, kernel))


def _program(request: Request, program: ProgramFile, progress: Progress | None) -> Output:
    compiler = request.freely(request.compiler(program.name), program)
    symbol = partial(symbol_for, request.options.prefix)
    kernels = kernels_of(compiler, program, symbol)
    if request.instances == 1:
        with program.blamed():
            return request.output(compiler, list(jobs_for(compiler, kernels)), progress)
    packed = request.packed(compiler, program)
    jobs = Job(kernels), Job(kernels_of(packed, program, symbol, f"_{MARK}"))
    with program.blamed():
        plan, functions = with_instances(compiler, packed, jobs, request.plain, progress)
    return request.rendered(compiler, plan, functions)


def compile_formula(
    formula: Source | str | Path,
    prime: Spec | str | int | Path | None,
    target: str,
    *,
    plain: bool | None = False,
    points: int | None = None,
    repeat: bool | None = False,
    progress: Progress | None = None,
    **given: Any,
) -> Output:
    """Write the routine of a formula, or those of a program, without checking them. Options are as
    on the command line. A program that states its prime may be given None for it."""
    given |= {"plain": plain, "points": points, "repeat": repeat}
    request = Request([formula], prime, target, given)
    [source] = request.sources
    if isinstance(source, ProgramFile):
        return _program(request, source, progress)
    compiler = request.compiler(source.name)
    job = job_alone(compiler, source, compiler.options.prefix)
    return request.output(compiler, [job], progress)
