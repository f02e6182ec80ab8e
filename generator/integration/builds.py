"""Keep each of a library's builds running on every CPU that it ran on."""

import json
from collections.abc import Sequence
from pathlib import Path

from emulate.model.manifest import Manifest, parse_manifest

from ..compiler.kernels import Compiler
from ..emit.output import Output
from ..emit.templating import render
from ..profiles import Profile


def build_conditions(compiler: Compiler) -> dict[str, str]:
    """Two tests for the C preprocessor: whether a build can hold the code, and whether its flags
    also promise a CPU that runs it."""
    unit = compiler.simd
    machine = (unit if unit and not unit.is_optional else compiler.target).machine
    manifest = Manifest(
        compiler.representation.field.layout, machine, compiler.target.cpu, Path(), {}
    )
    lines = render("conditions.j2", manifest=manifest, prefix="").splitlines()
    return dict(zip(("if_it_builds", "if_it_runs"), lines, strict=True))


def any_cpu_files(
    assembly: Sequence[Output], portable: Sequence[Output], profile: Profile
) -> dict[str, bytes]:
    """The portable C, and the two files that choose between it and the assembly."""
    manifests = [parse_manifest(json.loads(x.manifest), Path(x.prefix)) for x in assembly]
    prefix = assembly[0].prefix
    kernels = [x for each in manifests for x in each.kernels.values() if not x.helper]
    values = {
        "prefix": prefix,
        "profile": profile,
        "stems": [each.prefix for each in assembly],
        "kernels": kernels,
        "weak": [x.symbol for x in kernels if profile.kernels.get(x.name, {}).get("weak")],
        "constants": [x for each in manifests for x in each.constants.values()],
    }
    files = {f"{prefix}_any_cpu{end}": render(f"any_cpu{end}.j2", **values) for end in (".c", ".S")}
    for each in portable:
        files[f"portable/{each.prefix}.c"] = each.assembly
        files[f"portable/{each.prefix}.json"] = each.manifest
    return {name: text.encode() for name, text in files.items()}
