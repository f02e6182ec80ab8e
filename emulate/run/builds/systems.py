"""The ways in which users assemble one file."""

from dataclasses import dataclass, replace

from ...isa.folders import facts_of
from ...model.manifest import Manifest

# What a distribution's compiler adds, as far as the preprocessor can tell.
_USUAL = ("-fPIC", "-O2")


@dataclass(frozen=True)
class Build:
    name: str
    flags: tuple[str, ...]
    is_elf: bool = True
    # Whether its callers follow the convention of the machine's Windows entry points.
    windows_entries: bool = False
    # Whether C puts an underscore before each name.
    has_underscores: bool = False
    # The assembler's symbols that are set before the file begins.
    symbols: tuple[str, ...] = ()
    preprocesses: bool = True
    # This is False for a build that only adds flags to another.
    is_a_system: bool = False
    # Whether its flags promise every feature that any kernel needs.
    assumes_features: bool = False

    def with_flags(self, *flags: str) -> "Build":
        name = f"{self.name} with {' '.join(flags)}"
        return replace(self, name=name, flags=(*self.flags, *flags), is_a_system=False)

    def with_symbol(self, symbol: str) -> "Build":
        return replace(
            self, name=f"{self.name} with {symbol}", symbols=(symbol,), is_a_system=False
        )


def _systems(manifest: Manifest) -> list[Build]:
    machine, facts = manifest.machine, facts_of(manifest.machine.isa)

    def system(name: str, triple: str) -> Build:
        flags = (f"--target={triple}", *machine.assembler_flags[1:], *_USUAL)
        return Build(
            name, flags, name == "Linux", has_underscores=name == "Apple", is_a_system=True
        )

    systems = {name: system(name, triple) for name, triple in facts.triples(machine).items()}
    # These systems keep x18 for themselves, whatever a caller needs.
    for name in ("Apple", "Windows") if "x18" in manifest.scratch else ():
        del systems[name]
    hardened = [systems["Linux"].with_flags(flag) for flag in facts.hardening_flags]
    if machine.windows is None:
        return [*systems.values(), *hardened]
    # Windows has a convention of its own here, so it can call only a file with entry points for it.
    entries = [systems.pop("Windows"), systems["Linux"].with_flags(machine.windows.flag)]
    promised = entries if manifest.windows_entries else []
    return [*systems.values(), *hardened, *(replace(b, windows_entries=True) for b in promised)]


def _never_asking(manifest: Manifest, system: Build) -> list[Build]:
    """The builds in which a generated file does not ask the CPU for its features."""
    flags = facts_of(manifest.machine.isa).c_flags(manifest.widest)
    if not (manifest.command and flags):
        return []
    builds = [replace(system.with_flags(*flags), assumes_features=True)]
    if any(kernel.when for kernel in manifest.kernels.values()):
        builds.append(system.with_flags("-DFIELDSMITH_NO_LANES"))
    return builds


def builds_for(manifest: Manifest) -> list[Build]:
    """List the usual builds. The counts and the full tests use the first."""
    bare = Build("bare ELF", manifest.machine.assembler_flags)
    # Rust gives a generated file straight to the assembler, to which `#if` is a comment.
    for_rust = [replace(bare, name="Rust", preprocesses=False)] if manifest.command else []
    systems = _systems(manifest)
    return [bare, *systems, *_never_asking(manifest, systems[0]), *for_rust]
