"""Give a Rust crate the assembly, in a form that needs no tool but rustc."""

import json
from collections.abc import Sequence
from pathlib import Path

from emulate.model.manifest import Manifest, parse_manifest
from emulate.run.toolchain import zig_output

from ..emit.output import Output
from ..emit.templating import render


def _for_linux(output: Output, manifest: Manifest) -> str:
    """rustc has no preprocessor."""
    with output.staged() as path:
        text = zig_output(
            "clang", *manifest.machine.assembler_flags, "-E", "-P", path.with_suffix(output.suffix)
        ).stdout
    return "".join(f"{line}\n" for line in text.splitlines() if line.strip())


def crate_files(outputs: Sequence[Output]) -> dict[str, bytes]:
    """A module for the folder of one parameter set."""
    manifests = [parse_manifest(json.loads(x.manifest), Path(x.prefix)) for x in outputs]
    files = {
        f"{x.prefix}.linux.s": _for_linux(x, y) for x, y in zip(outputs, manifests, strict=True)
    }
    files["mod.rs"] = render(
        "crate_module.rs.j2", prefix=outputs[0].prefix, sources=list(files), manifests=manifests
    )
    return {name: text.encode() for name, text in files.items()}
