"""Make an ELF object of each file that a manifest names: assembly, C, Rust, an object or a Go
program."""

from pathlib import Path

from ..errors import BadInput, quoted
from ..isa.folders import facts_of
from ..model.manifest import Manifest
from ..system.files import require_utf8_source
from .foreign import advice_on
from .go import lifted
from .rustc import compile_rust
from .toolchain import run_zig, zig_folder

C_OPTIMISATION = "-O2"
_ELF_MARK = b"\x7fELF"
# The host's own headers would make the code depend on the host.
_C_FLAGS = (
    C_OPTIMISATION,
    "-w",
    "-nostdinc",
    "-fno-builtin",
    "-fPIE",
    "-ffunction-sections",
    "-fdata-sections",
)


def is_object(source: Path) -> bool:
    try:
        with source.open("rb") as file:
            start = file.read(4)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise BadInput(f"cannot read {quoted(str(source), 200)}: {reason}") from None
    if start != _ELF_MARK:
        require_utf8_source(source, start)
    return start == _ELF_MARK


def is_c(source: Path) -> bool:
    return source.suffix == ".c" and not is_object(source)


def is_rust(source: Path) -> bool:
    return source.suffix == ".rs" and not is_object(source)


def is_assembly(source: Path) -> bool:
    return not (is_object(source) or is_c(source) or is_rust(source))


def preprocessor_flags(manifest: Manifest) -> tuple[str, ...]:
    """Assembly may include a header of the compiler's own, such as cet.h."""
    return (*manifest.sources.flags, f"-idirafter{zig_folder() / 'lib' / 'include'}")


def _c_flags(manifest: Manifest) -> list[str]:
    machine, headers = manifest.machine, zig_folder() / "lib" / "libc" / "include"
    facts = facts_of(machine.isa)
    folders = (headers / facts.c_headers.format(bits=machine.word_bits), headers / "generic-musl")
    return [*_C_FLAGS, *facts.c_flags(machine), *(f"-idirafter{folder}" for folder in folders)]


def object_of(manifest: Manifest, source: Path, compiled: Path) -> Path:
    """Assemble or compile the source to that path, unless it is already an object file."""
    if manifest.machine.is_go and source == manifest.source:
        (text := compiled.with_suffix(".s")).write_text(lifted(manifest), encoding="utf-8")
        run_zig("clang", *manifest.machine.assembler_flags, "-c", text, "-o", compiled)
        return compiled
    if is_object(source):
        return source.resolve()
    if is_rust(source):
        return compile_rust(manifest.machine, source, compiled)
    language = (*_c_flags(manifest), "-x", "c") if is_c(source) else ("-x", "assembler-with-cpp")
    flags = (*manifest.machine.assembler_flags, *preprocessor_flags(manifest), *language)
    try:
        run_zig("clang", *flags, "-c", source.resolve(), "-o", compiled)
    except BadInput as error:
        raise BadInput((not is_c(source) and advice_on(source)) or str(error)) from None
    return compiled


def data_objects(manifest: Manifest, folder: Path) -> list[Path]:
    """Make the object that holds the values that the manifest gives, if it gives any."""
    lines, layout = [], manifest.layout
    for index, (symbol, text) in enumerate(manifest.sources.data.items()):
        content = ",".join(map(str, layout.constant_bytes(layout.bound(text))))
        lines += [f'.section .rodata.given{index}, "a"', f'.globl "{symbol}"', ".p2align 6"]
        lines += [f'"{symbol}":', f".byte {content}"]
    if not lines:
        return []
    (source := folder / "data.s").write_text("\n".join(lines) + "\n")
    run_zig("clang", *manifest.machine.assembler_flags, "-c", source, "-o", folder / "data.o")
    return [folder / "data.o"]
