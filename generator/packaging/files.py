"""A C package's files, by their paths in its folder."""

from collections.abc import Sequence

from emulate.model.layout import Layout

from ..algebra.field import split_words
from ..emit.render import layout_name, link_name
from ..emit.templating import render
from .parts import Part
from .symbols import endings_by_bits, exported, symbol_endings
from .vectors import vectors_for


def usual_names(prefix: str, language: str) -> list[str]:
    """The files that every package has, which are known before any code is generated."""
    sources = "choice.h", "portable.c", "assembly.S"
    if language == "c":
        own = "CMakeLists.txt", f"{prefix}.h", f"{prefix}.pc.in", "tests/test.c"
        return ["README.md", *own, *(f"src/{name}" for name in sources)]
    return ["README.md", "Cargo.toml", "build.rs", "src/lib.rs", "tests/field.rs"]


def _constant_words(layout: Layout) -> dict[str, list[int]]:
    bits = layout.word_bits
    return {
        name: split_words(value, bits, 8 * len(layout.constant_bytes(value)) // bits)
        for name, value in layout.constants().items()
    }


def library_files(parts: Sequence[Part], command: str) -> dict[str, str]:
    portable = sorted((x for x in parts if x.machine.is_c), key=lambda x: -x.machine.word_bits)
    field, kernels = portable[0].manifests[0], portable[0].kernels
    prefix, p = portable[0].outputs[0].prefix, field.layout.p
    values = {
        "prefix": prefix,
        "command": command,
        "p": p,
        "kernels": kernels,
        "portable": portable,
    }
    values["assembly"] = [part for part in parts if not part.machine.is_c]
    values["endings"] = endings = symbol_endings(parts)
    values["ending"] = endings[f"{prefix}_implementation"]
    values["endings_by_bits"] = endings_by_bits(parts)
    names = [*(kernel.symbol for kernel in kernels), *field.constants.values()]
    values["public_names"] = [*names, f"{prefix}_implementation"]
    values["hidden"] = portable[0].is_hidden
    values |= {"constant_words": _constant_words, "exported": exported}
    values |= {"layout_name": layout_name, "link_name": link_name}
    values["vectors"] = list(vectors_for(kernels))

    def text(name: str, **more: object) -> str:
        return render(f"package/{name}.j2", **values, language="c", **more)

    sources = {name: text(name) for name in ("choice.h", "portable.c", "assembly.S")}
    sources |= {name: content for part in parts for name, content in part.files.items()}
    files = {"README.md": text("README.md")}
    files |= {f"src/{name}": content for name, content in sources.items()}
    files |= {f"{prefix}.h": text("header.h"), f"{prefix}.pc.in": text("library.pc.in")}
    return files | {"CMakeLists.txt": text("CMakeLists.txt"), "tests/test.c": text("test.c")}
