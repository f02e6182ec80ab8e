"""A package's files, by their paths in its folder."""

from collections.abc import Sequence

from emulate.model.layout import Layout

from ..algebra.field import split_words
from ..emit.render import layout_name, link_name
from ..emit.templating import render
from .constants import constants_of
from .parts import Part
from .symbols import endings_by_bits, exported, symbol_endings
from .vectors import vectors_for

# By language: the operations that its own tests and types call.
NEEDED: dict[str, tuple[str, ...]] = {"c": ("from_bytes", "to_bytes")}
NEEDED["rust"] = (*NEEDED["c"], "from_bytes_wide", "mul", "sqr", "add", "sub", "neg")
NEEDED["rust"] += ("inv", "sqrt", "is_equal", "sgn0")


def _words(part: Part, value: int) -> list[int]:
    layout = part.manifests[0].layout
    return split_words(value * layout.radix % layout.p, layout.word_bits, layout.limbs)


def usual_names(prefix: str, language: str) -> list[str]:
    """The files that every package has, which are known before any code is generated."""
    sources = "choice.h", "portable.c", "assembly.S"
    if language == "c":
        own = "CMakeLists.txt", f"{prefix}.h", f"{prefix}.pc.in", "tests/test.c"
        return ["README.md", *own, *(f"src/{name}" for name in sources)]
    own = "Cargo.toml", "build.rs", "src/lib.rs", "tests/field.rs"
    return ["README.md", *own, *(f"native/{name}" for name in sources)]


def _constant_words(layout: Layout) -> dict[str, list[int]]:
    bits = layout.word_bits
    return {
        name: split_words(value, bits, 8 * len(layout.constant_bytes(value)) // bits)
        for name, value in layout.constants().items()
    }


def package_files(parts: Sequence[Part], language: str, command: str) -> dict[str, str]:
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
    sized = endings_by_bits(parts)
    values["endings_by_bits"] = sized if language == "c" else dict.fromkeys(sized, endings)
    names = [*(kernel.symbol for kernel in kernels), *field.constants.values()]
    values["public_names"] = [*names, f"{prefix}_implementation"]
    values["hidden"] = portable[0].is_hidden
    values |= {"constant_words": _constant_words, "exported": exported}
    values |= {"layout_name": layout_name, "link_name": link_name}
    values["vectors"] = list(vectors_for(kernels))

    def text(name: str, **more: object) -> str:
        return render(f"package/{name}.j2", **values, language=language, **more)

    sources = {name: text(name) for name in ("choice.h", "portable.c", "assembly.S")}
    sources |= {name: content for part in parts for name, content in part.files.items()}
    files = {"README.md": text("README.md")}
    if language == "c":
        files |= {f"src/{name}": content for name, content in sources.items()}
        files |= {f"{prefix}.h": text("header.h"), f"{prefix}.pc.in": text("library.pc.in")}
        return files | {"CMakeLists.txt": text("CMakeLists.txt"), "tests/test.c": text("test.c")}
    files |= {f"native/{name}": content for name, content in sources.items()}
    library = text("lib.rs", constants=constants_of(p), words=_words)
    files |= {"Cargo.toml": text("Cargo.toml"), "build.rs": text("build.rs")}
    return files | {"src/lib.rs": library, "tests/field.rs": text("field.rs")}
