"""What `compare` and `bench` put side by side: variants that we generate, and users' own code."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import chain, count, product
from pathlib import Path
from typing import Any

from emulate.errors import BadInput
from emulate.model.formulas import bundled_formulas, load_source
from emulate.model.machines import Machine, machine_named
from emulate.model.manifest import Kernel, Manifest, load_manifest
from emulate.model.operations import OPERATIONS
from emulate.model.programs.files import bundled_programs

from ..compiler.formulas import Request, Source, compile_formula, names_in
from ..compiler.kernels import compiler_for
from ..compiler.pipeline import generate
from ..compiler.plan import make_plan
from ..emit.output import Output
from ..schedules import UNSIGNED_REDUCTIONS
from ..spec import Spec, load_spec
from ..spec.options import Options
from .shared import Progress

# From a spec and the options that it comes to, any options that a command sets otherwise.
Adjustment = Callable[[Spec, Options], dict[str, Any]]
_VARIED = ("target", "form", "mul", "redc", "optimize", "cpu", "lanes")


@dataclass(frozen=True)
class Code:
    prime: str
    # The name of a user's file; or the options in which our variant differs from the others.
    label: str
    manifest: Manifest
    kernels: Sequence[Kernel]


def _each(given: tuple[str, ...]) -> list[Any]:
    names = [name.strip() for text in given for name in text.split(",")]
    return [int(n) if n.isdecimal() and len(n) < 9 else n for n in dict.fromkeys(names)] or [None]


def _applicable(variants: list[dict[str, Any]], machines: list[Machine]) -> list[dict[str, Any]]:
    """Beside a target with vectors, a scalar one goes without the options that need them."""
    scalar = [machine.name for machine in machines if not machine.vector_bits]
    kept: list[dict[str, Any]] = []
    for variant in variants:
        if variant["target"] in scalar and len(scalar) < len(machines):
            redc = None if variant["redc"] in UNSIGNED_REDUCTIONS else variant["redc"]
            variant = variant | {"lanes": None, "redc": redc}
        if variant not in kept:
            kept.append(variant)
    return kept


def _named_apart(specs: Iterable[Spec]) -> list[Spec]:
    """Two expressions of one size have the same name."""
    named: dict[str, Spec] = {}
    for spec in specs:
        names = chain([spec.name], (f"{spec.name}_{number}" for number in count(2)))
        name = next(name for name in names if name not in named)
        named[name] = replace(spec, name=name)
    return list(named.values())


def _formulas_among(ops: str | None) -> tuple[list[Source], str | None]:
    """Return the formulas that --ops names, and what is left of it."""
    names = dict.fromkeys(name.strip() for name in (ops or "").split(",") if name.strip())
    unknown = (name for name in names if name not in OPERATIONS)
    bundled = bundled_formulas() | bundled_programs()
    own = [x for x in unknown if x in bundled or Path(x).suffix or Path(x).is_file()]
    rest = ",".join(name for name in names if name not in own)
    return list(map(load_source, own)), (rest or None) if own else ops


def row_name(kernel: Kernel) -> str:
    """Its operation, or the name of its formula."""
    operation = kernel.contract.operation.name
    return kernel.name if operation in ("formula", "program") else operation


def _operations(kernels: Iterable[Kernel]) -> set[str]:
    return {row_name(kernel) for kernel in kernels if not kernel.helper}


class Subjects:
    """Bad input is refused on construction, before any long run."""

    def __init__(
        self, options: dict[str, Any], usual: Sequence[str], adjusted: Adjustment | None = None
    ) -> None:
        self.specs = _named_apart(map(load_spec, options.pop("primes")))
        self.others = {path: load_manifest(path) for path in options.pop("against")}
        varied = {key: _each(options.pop(key)) for key in _VARIED}
        # The gain of --simd shows only beside the code without it.
        varied["simd"] = [False, True] if (simd := options.pop("simd")) else [simd]
        self._formulas, options["ops"] = _formulas_among(options["ops"])
        self._has_operations = not self._formulas or options["ops"] is not None
        self._repeat = options.pop("repeat", False)
        if self._repeat and not self._formulas:
            raise BadInput("--repeat applies to formulas, and --ops names none")
        self.machines = list(map(machine_named, varied["target"]))
        variants = [dict(zip(varied, each, strict=True)) for each in product(*varied.values())]
        self.variants = _applicable(variants, self.machines)
        self._telling = [key for key in list(varied)[1:] if len(varied[key]) > 1]
        self._options, self._usual = options | {"prefix": "f"}, usual
        self._adjusted = adjusted
        operations: set[str] = set()
        for spec, variant in product(self.specs, self.variants):
            own = self._options_for(spec, variant)
            if self._has_operations:
                compiler = compiler_for(spec.p, spec.options(**own))
                plan = make_plan(compiler.representation, compiler.options)
                operations |= _operations(plan.kernels.values())
            for formula in self._formulas:
                given = own | {"repeat": self._repeat}
                Request([formula], spec, given.pop("target"), given).compiler(formula.name)
                operations.update(names_in(formula))
        for path, manifest in self.others.items():
            if manifest.layout.p not in [spec.p for spec in self.specs]:
                raise BadInput(f"{path} is for another prime than those given")
            if operations.isdisjoint(theirs := _operations(manifest.kernels.values())):
                names = ", ".join(sorted(theirs))
                raise BadInput(f"{path} has none of these operations, only {names}")

    def _options_for(self, spec: Spec, variant: dict[str, Any]) -> dict[str, Any]:
        """The usual operations are for when neither the command line nor the spec names any."""
        options = variant | self._options
        settled = spec.options(**options)
        if not settled.ops and not settled.profile:
            options["ops"] = list(self._usual)
        return options | (self._adjusted(spec, settled) if self._adjusted else {})

    def _label(self, variant: dict[str, Any]) -> str:
        told = (k if k == "simd" else f"{k}={variant[k]}" for k in self._telling if variant[k])
        return " ".join(["fieldsmith", *told])

    def _other_label(self, path: str) -> str:
        name = self.others[path].source.name
        return name if sum(each.source.name == name for each in self.others.values()) == 1 else path

    @property
    def labels(self) -> list[str]:
        """Every prime, target and code that the rows will have."""
        codes = (*map(self._label, self.variants), *map(self._other_label, self.others))
        machines = (*self.machines, *(other.machine for other in self.others.values()))
        return [*(each.name for each in self.specs), *(each.name for each in machines), *codes]

    def _outputs(self, spec: Spec, variant: dict[str, Any], progress: Progress) -> Iterator[Output]:
        options = self._options_for(spec, variant)
        options["progress"] = progress
        if self._has_operations:
            yield generate(spec, **options)
        for formula in self._formulas:
            yield compile_formula(formula, spec, repeat=self._repeat, **options)

    def codes(self, files: ExitStack, progress: Progress) -> Iterator[Code]:
        """The generated files last as long as the stack."""
        for spec in self.specs:
            progress.subject, wanted = f"{spec.name}: ", set()
            for variant in self.variants:
                for output in self._outputs(spec, variant, progress):
                    manifest = load_manifest(files.enter_context(output.staged()))
                    kernels = [kernel for kernel in manifest.kernels.values() if not kernel.helper]
                    wanted |= _operations(kernels)
                    yield Code(spec.name, self._label(variant), manifest, kernels)
            for path, manifest in self.others.items():
                public = (kernel for kernel in manifest.kernels.values() if not kernel.helper)
                kernels = [kernel for kernel in public if row_name(kernel) in wanted]
                if manifest.layout.p == spec.p:
                    yield Code(spec.name, self._other_label(path), manifest, kernels)
