"""A crate's files, by their paths in its folder."""

from collections.abc import Sequence

from ..emit.rust import Code, File, rust_api
from ..emit.templating import render
from .parts import Part
from .vectors import vectors_for

_SOURCES = "native"


def _code(part: Part) -> Code:
    folder = f"../{_SOURCES}/{part.machine.name}"
    files = [
        File(manifest, f"{folder}/{output.prefix}{output.suffix}", output.tag)
        for output, manifest in zip(part.outputs, part.manifests, strict=True)
    ]
    return Code(part.outputs[0].prefix, files)


def crate_files(parts: Sequence[Part], command: str, generator: int) -> dict[str, str]:
    """The first part is portable."""
    first, prefix = parts[0], parts[0].outputs[0].prefix
    values = {"prefix": prefix, "command": command, "p": first.manifests[0].layout.p}
    values["assembly"] = [part for part in parts if not part.machine.is_portable]
    values["vectors"] = list(vectors_for(first.kernels))
    files = {
        path: render(f"package/{path.removeprefix('tests/')}.j2", **values, language="rust")
        for path in ("README.md", "Cargo.toml", "build.rs", "tests/field.rs")
    }
    files["src/lib.rs"] = rust_api(prefix, list(map(_code, parts)), generator, is_crate=True)
    return files | {f"{_SOURCES}/{name}": x for part in parts for name, x in part.files.items()}
