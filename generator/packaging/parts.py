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
from emulate.system.files import file_argument
from emulate.system.progress import Progress
from emulate.system.schema import require_known

from ..compiler.formulas import Request, Source, compile_formula
from ..compiler.kernels import compiler_for
from ..compiler.pipeline import generate
from ..compiler.provable import Check, fastest_proved, provable
from ..emit.output import Output
from ..spec import Spec
from ..spec.options import Options, checked_options

PORTABLE = tuple(name for name, machine in MACHINES.items() if machine.is_c)
# The other targets hold elements in limbs, so their code cannot stand in for C's.
IN_ASSEMBLY = tuple(
    name for name, x in MACHINES.items() if not (x.is_portable or x.vector_bits or x.has_neon)
)
_FIXED = {"profile": "", "selftest": False, "lang": "c", "dump_ir": False}


@dataclass(frozen=True)
class Part:
    """One target's field, and then each of its formulas."""

    machine: Machine
    outputs: Sequence[Output]
    reports: Sequence[Report]

    @cached_property
    def manifests(self) -> list[Manifest]:
        return [parse_manifest(json.loads(x.manifest), Path(x.prefix)) for x in self.outputs]

    @property
    def kernels(self) -> list[Kernel]:
        return [x for each in self.manifests for x in each.kernels.values() if not x.helper]

    @property
    def files(self) -> dict[str, str]:
        """The manifests come too, so that whoever has the package can check it again."""
        folder = self.machine.name
        texts = {f"{folder}/{x.prefix}{x.suffix}": x.assembly for x in self.outputs}
        return texts | {f"{folder}/{x.prefix}.json": x.manifest for x in self.outputs}


def _operations(spec: Spec, options: dict[str, Any], needed: Sequence[str]) -> list[str]:
    """A prime may have the room for an operation with only one size of word."""
    compilers = [compiler_for(spec.p, spec.options(target, **options)) for target in PORTABLE]
    one, other = (x.options.ops or x.representation.contracts.usual for x in compilers)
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
    needed: Sequence[str],
    given: dict[str, Any],
    check: Check | None = None,
    progress: Progress | None = None,
) -> Iterator[Part]:
    """C comes first. Each target is compiled and checked only when it is asked for."""
    require_known("target for a package", targets, (*IN_ASSEMBLY, *PORTABLE))
    options: dict[str, Any] = given | _FIXED
    layouts: dict[int, Layout] = {}
    options |= {"ops": _operations(spec, options, needed), "prefix": spec.prefix(given["prefix"])}
    for formula in formulas:  # A formula that does not fit is refused before the long work.
        compiler = Request([formula], spec, PORTABLE[0], dict(options)).compiler(formula.name)
        _require_no_resident(formula, compiler.representation.field.layout)
    for name in (*PORTABLE, *(each for each in IN_ASSEMBLY if each in targets)):
        machine, own = MACHINES[name], options
        # Where the CPU must be asked first, the package's own names belong to the dispatcher.
        if machine.features:
            own = own | {"prefix": f"{own['prefix']}_{machine.features[0]}", "visibility": "hidden"}
        if check:
            field, report = provable(spec, name, own, check, progress)
        else:
            field = generate(spec, name, progress=progress, **own)
        compile_all = partial(_compiled, formulas, spec, name, progress, **own | {"simd": None})
        compiled = compile_all()
        reports: list[Report] = []
        if check:
            compiled, reports = fastest_proved(compiled, compile_all, check)
            reports.insert(0, report)
        layout = (part := Part(machine, [field, *compiled], reports)).manifests[0].layout
        if layouts.setdefault(machine.word_bits, layout) != layout:
            raise BadInput(f"the spec gives {name} another layout than c{machine.word_bits}")
        first = next(iter(layouts.values()))
        if (layout.nonresidue, layout.is_plain) != (first.nonresidue, first.is_plain):
            raise BadInput(f"the spec gives {name} another form or nonresidue than {PORTABLE[0]}")
        yield part


def command_for(
    spec: Spec,
    language: str,
    formulas: Sequence[Source],
    targets: Sequence[str],
    given: dict[str, Any],
) -> str:
    """The command that makes the same package. Only checked values go into it."""
    # A spec may hold options that no flag gives.
    prime = file_argument(spec.file) if spec.file and not spec.bundled else spec.argument
    words = ["fieldsmith package", prime, "--lang", language]
    words += (f"--formula {each.argument}" for each in formulas)
    words += [f"--target {','.join(targets) or PORTABLE[0]}"] if targets != IN_ASSEMBLY else []
    return " ".join([*words, *Options("", **checked_options(given)).flags()[2:]])
