"""The generated code in a package."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from emulate.checks.report import Report
from emulate.errors import BadInput
from emulate.model.layout import Layout
from emulate.model.machines import MACHINES, Machine
from emulate.model.manifest import Kernel, Manifest, parse_manifest
from emulate.model.programs.files import ProgramFile
from emulate.system.progress import Progress
from emulate.system.schema import require_known

from ..algebra.contracts import FOR_SLICES
from ..compiler.formulas import Request, Source, compile_formula
from ..compiler.kernels import compiler_for
from ..compiler.pipeline import generate
from ..compiler.provable import Check, fastest_proved, provable
from ..emit.output import Output
from ..spec import Spec
from ..spec.options import Options, checked_options
from ..targets.registry import simd_runs_everywhere
from .inputs import Inputs

PORTABLE = tuple(name for name, machine in MACHINES.items() if machine.is_c)
IN_RUST = tuple(name for name, machine in MACHINES.items() if machine.language == "rust")
# The other targets hold elements in limbs, so their code cannot stand in for C's.
IN_ASSEMBLY = tuple(
    name for name, x in MACHINES.items() if not (x.is_portable or x.vector_bits or x.has_neon)
)
# By language: the operations that its own tests and types call.
_NEEDED: dict[str, tuple[str, ...]] = {"c": ("from_bytes", "to_bytes")}
_NEEDED["rust"] = (*_NEEDED["c"], "from_bytes_wide", "mul", "sqr", "add", "sub", "neg")
_NEEDED["rust"] += ("inv", "sqrt", "is_equal", "sgn0")
_FIXED = {"profile": "", "selftest": False, "lang": "c", "generator": None, "dump_ir": False}


@dataclass(frozen=True)
class Part:
    """One target's field, and then each of its formulas."""

    machine: Machine
    outputs: Sequence[Output]
    reports: Sequence[Report]
    is_hidden: bool = False

    @cached_property
    def manifests(self) -> list[Manifest]:
        return [parse_manifest(json.loads(x.manifest), Path(x.prefix)) for x in self.outputs]

    @property
    def kernels(self) -> list[Kernel]:
        return [x for each in self.manifests for x in each.kernels.values() if not x.helper]

    @property
    def public(self) -> dict[str, Kernel]:
        return {kernel.symbol: kernel for kernel in self.kernels}

    @property
    def files(self) -> dict[str, str]:
        """The manifests come too, so that whoever has the package can check it again."""
        folder = self.machine.name
        texts = {f"{folder}/{x.prefix}{x.suffix}": x.assembly for x in self.outputs}
        return texts | {f"{folder}/{x.prefix}.json": x.manifest for x in self.outputs}


def _fitted(spec: Spec, target: str, options: dict[str, Any]) -> dict[str, Any]:
    """The options, without the registers and the vector unit that the target does not have."""
    asked, machine = spec.options(target, **options), MACHINES[target]
    fitted = options | {"reserve": [name for name in asked.reserve if name in machine.reservable]}
    if asked.simd and not simd_runs_everywhere(target):
        fitted["simd"] = False
    # Where the CPU must be asked first, the package's own names belong to the dispatcher.
    if machine.features:
        fitted |= {"prefix": f"{asked.prefix}_{machine.features[0]}", "visibility": "hidden"}
    return fitted


def _require_reservable(registers: Sequence[str], targets: Sequence[str]) -> None:
    for name in registers:
        if not any(name in MACHINES[target].reservable for target in targets):
            raise BadInput(f"--reserve {name} applies to none of the package's targets")


def _operations(spec: Spec, options: dict[str, Any], needed: Sequence[str]) -> list[str]:
    """A prime may have the room for an operation with only one size of word."""
    fitted = (spec.options(target, **_fitted(spec, target, options)) for target in PORTABLE)
    compilers = [compiler_for(spec.p, each) for each in fitted]
    one, other = (
        x.options.ops or [*x.representation.contracts.usual, *FOR_SLICES] for x in compilers
    )
    return [*needed, *(name for name in one if name in other)]


def _compiled(
    sources: Sequence[Source], spec: Spec, target: str, progress: Progress | None, **options: Any
) -> Sequence[Output]:
    return [compile_formula(x, spec, target, progress=progress, **options) for x in sources]


def _require_no_resident(source: Source, layout: Layout) -> None:
    """One header serves every target, and the size of a Resident differs between them."""
    operations = source.operations(layout) if isinstance(source, ProgramFile) else {}
    for name, operation in operations.items():
        if any(each.resident for each in operation.arguments):
            raise BadInput(f"a package cannot have {name}, which has a Resident; use `formula`")


def parts_of(
    spec: Spec,
    formulas: Sequence[Source],
    targets: Sequence[str],
    language: str,
    given: dict[str, Any],
    check: Check | None = None,
    progress: Progress | None = None,
) -> Iterator[Part]:
    """Portable code comes first. A target is compiled and checked only when it is asked for."""
    require_known("target for a package", targets, (*IN_ASSEMBLY, *PORTABLE, *IN_RUST))
    portable = PORTABLE if language == "c" else IN_RUST
    _require_reservable(checked_options(given).get("reserve", ()), targets)
    options: dict[str, Any] = given | _FIXED
    layouts: dict[int, Layout] = {}
    options["ops"] = _operations(spec, options, _NEEDED[language])
    options["prefix"] = spec.prefix(given["prefix"])
    for formula in formulas:  # A formula that does not fit is refused before the long work.
        request = Request([formula], spec, PORTABLE[0], _fitted(spec, PORTABLE[0], options))
        _require_no_resident(formula, request.compiler(formula.name).representation.field.layout)
    for name in (*portable, *(each for each in IN_ASSEMBLY if each in targets)):
        machine, own = MACHINES[name], _fitted(spec, name, options)
        # Rust calls assembly by names of its own.
        own |= {} if machine.is_portable else {"lang": language}
        if check:
            field, report = provable(spec, name, own, check, progress)
        else:
            field = generate(spec, name, progress=progress, **own)
        compile_all = partial(_compiled, formulas, spec, name, progress, **own)
        compiled = compile_all()
        reports: list[Report] = []
        if check:
            compiled, reports = fastest_proved(compiled, compile_all, check)
            reports.insert(0, report)
        is_hidden = spec.options(name, **own).visibility == "hidden"
        part = Part(machine, [field, *compiled], reports, is_hidden)
        layout = part.manifests[0].layout
        if layouts.setdefault(machine.word_bits, layout) != layout:
            raise BadInput(
                f"the spec gives {name} another layout than {language}{machine.word_bits}"
            )
        first = next(iter(layouts.values()))
        if (layout.nonresidue, layout.is_plain) != (first.nonresidue, first.is_plain):
            raise BadInput(f"the spec gives {name} another form or nonresidue than {portable[0]}")
        yield part


def command_for(
    inputs: Inputs, language: str, targets: Sequence[str], given: dict[str, Any]
) -> str:
    """The command that makes the same package in its folder. Only checked values go into it."""
    words = ["fieldsmith package", inputs.prime, "--lang", language]
    words += (f"--formula {each.argument}" for each in inputs.formulas)
    words += [f"--target {','.join(targets) or PORTABLE[0]}"] if targets != IN_ASSEMBLY else []
    return " ".join([*words, *Options("", **checked_options(given)).flags()[2:], "-o ."])
