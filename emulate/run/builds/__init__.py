"""One source file gives other code on another system. Find each such variant, so that it is checked
too, and say which conditional branches none of them takes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import product
from pathlib import Path

from ...errors import BadInput
from ...isa.folders import facts_of
from ...model.image import Image
from ...model.manifest import Manifest
from ...proof.machine.code import Code
from ...proof.outcome import Stuck
from ...system.scratch import scratch_folder
from ..assemble import link_for
from ..objects import is_assembly, object_of, preprocessor_flags
from ..toolchain import zig_output
from ..undefined import require_defined
from . import branches
from .branches import Branch, Route
from .portable import as_elf, resolved_text
from .systems import Build, builds_for

# Only this many branches get a build made to take them. Any others are just reported.
_MOST_BRANCHES_TRIED = 12
_TAGGED = re.compile(r"(\w+)\.h[0-9a-f]{16}")


@dataclass(frozen=True)
class Variant:
    build: str
    # It has the build's calling convention, and only the kernels that the image defines.
    manifest: Manifest
    image: Image
    recipe: Build | None = None


@dataclass(frozen=True)
class Coverage:
    """The builds that a verdict holds for, and the conditional branches that they take and miss."""

    builds: tuple[str, ...] = ()
    taken: tuple[Branch, ...] = ()
    missed: tuple[Branch, ...] = ()


def _leads_to(image: Image, entry: int, target: int) -> bool:
    """Whether the code there is the target's, or only a jump to it."""
    if entry == target:
        return True
    code, facts = Code(image), image.facts
    with suppress(Stuck):
        first = code.at(entry)
        jump = code.at(entry + first.size) if first.text in facts.landing_pads else first
        places = [image.even(each) for each in jump.operands if isinstance(each, int)]
        return jump.name in facts.exits and places == [image.even(target)]
    return False


def _as_rust_calls(image: Image, symbols: dict[str, int]) -> dict[str, int]:
    """Rust, and the code in its object, call names that end in a tag. A plain name is then only a
    jump, and a helper has none. One that is more than a jump is checked as it stands."""
    tagged = {x[1]: at for name, at in symbols.items() if (x := _TAGGED.fullmatch(name))}
    sound = {x: at for x, at in tagged.items() if _leads_to(image, symbols.get(x, at), at)}
    jumps = {symbols[name]: at for name, at in sound.items() if name in symbols}
    return {name: jumps.get(at, at) for name, at in symbols.items()} | sound


class _Survey:
    def __init__(self, manifest: Manifest, folder: Path) -> None:
        self.manifest, self.folder = manifest, folder
        self.texts = [str(file.resolve()) for file in manifest.files if is_assembly(file)]
        # Only assembly is built again for each system.
        self._fixed = [
            object_of(manifest, file, folder / f"fixed{index}.o")
            for index, file in enumerate(manifest.files)
            if not is_assembly(file)
        ]
        self._include = (f"-I{manifest.source.parent.resolve()}", *manifest.sources.include_flags)
        self.usual, self.route = builds_for(manifest), Route()
        self.builds: list[str] = []
        self.variants: list[Variant] = []
        # Branches under which the file defines no kernel, as for another architecture.
        self.empty: set[Branch] = set()
        # This records whether each object, under each convention, defines any kernel.
        self._has_kernels: dict[tuple[tuple[bytes, ...], tuple[bool, ...]], bool] = {}
        # The key is a digest of the text, which can be megabytes long.
        self._objects: dict[bytes, tuple[bytes, str]] = {}

    def _lines(self, build: Build, source: str) -> list[tuple[branches.Place, str]]:
        if build.preprocesses:
            options = ("-E", "-dD", "-dI", "-x", "assembler-with-cpp", source)
            text = zig_output(
                "clang", *preprocessor_flags(self.manifest), *build.flags, *options
            ).stdout
        else:
            text = branches.without_comments(source)
        return list(branches.surviving_lines(text, source))

    def _assemble(self, text: str) -> tuple[bytes, str]:
        """Return the ELF object, and what the text's `.print` directives wrote."""
        if (key := sha256(text.encode()).digest()) not in self._objects:
            (source := self.folder / "variant.s").write_text(text)
            options = ("-x", "assembler", *self._include, "-c", str(source))
            done = zig_output("clang", *self.usual[0].flags, *options, "-o", self.folder / "made.o")
            self._objects[key] = (self.folder / "made.o").read_bytes(), done.stdout
        return self._objects[key]

    def _variant(self, build: Build, compiled: tuple[bytes, ...]) -> Variant | None:
        manifest = self.manifest.for_windows() if build.windows_entries else self.manifest
        manifest = replace(manifest, assumes_features=build.assumes_features)
        objects = [self.folder / f"variant{index}.o" for index in range(len(compiled))]
        for path, content in zip(objects, compiled, strict=True):
            path.write_bytes(content)
        objects += self._fixed
        image = link_for(manifest, objects, self.folder, has_underscores=build.has_underscores)
        symbols = {**image.symbols}
        if build.has_underscores:
            symbols |= {name[1:]: at for name, at in symbols.items() if name[0] == "_"}
        if ".Lembedded" in build.symbols:
            symbols = _as_rust_calls(image, symbols)
        kernels = {name: each for name, each in manifest.kernels.items() if each.symbol in symbols}
        constants = {name: each for name, each in manifest.constants.items() if each in symbols}
        if all(kernel.helper for kernel in kernels.values()):
            return None
        found = replace(manifest, kernels=kernels, constants=constants)
        require_defined(found, image := replace(image, symbols=symbols))
        return Variant(build.name, found, image, build)

    def _defines_kernels(self, build: Build, compiled: tuple[bytes, ...]) -> bool:
        """Only the first build that gives an object makes a variant of it."""
        key = compiled, (build.windows_entries, build.has_underscores, build.assumes_features)
        if key not in self._has_kernels:
            variant = None if build is self.usual[0] else self._variant(build, compiled)
            self.variants += filter(None, [variant])
            self._has_kernels[key] = build is self.usual[0] or variant is not None
        return self._has_kernels[key]

    def _object(self, build: Build, lines: list[tuple[branches.Place, str]], route: Route) -> bytes:
        """Assemble one file's lines, and add the assembler's conditionals to the route."""
        text, places = branches.with_markers(lines)
        text = "".join(f".set {symbol}, 1\n" for symbol in build.symbols) + text
        if build.is_elf:
            compiled, printed = self._assemble(text)
        else:
            text, printed = resolved_text(text, build.flags, self._include, self.folder)
            compiled = self._assemble(as_elf(text, facts_of(self.manifest.machine.isa)))[0]
        route.met |= branches.places_printed(printed, "met", places)
        route.taken |= branches.places_printed(printed, "taken", places)
        return compiled

    def attempt(self, build: Build, wanted: Branch | None = None) -> bool:
        """Try a build. Return False if it does not assemble, or misses the wanted branch."""
        try:
            files = [self._lines(build, source) for source in self.texts]
            places = {place for lines in files for place, _ in lines}
            route = Route(places if build.preprocesses else set())
            if wanted and not wanted.is_for_assembler and not wanted.is_on(route):
                return False
            compiled = tuple(self._object(build, lines, route) for lines in files)
            if wanted and not wanted.is_on(route):
                return False
            has_kernels = self._defines_kernels(build, compiled)
        except BadInput:
            return False
        if has_kernels:
            self.route |= route
            self.builds.append(build.name)
        elif wanted:
            self.empty.add(wanted)
        return True


def _builds_that_may_take(branch: Branch, usual: list[Build]) -> Iterator[Build]:
    """Set, unset or enlarge each name in the branch's condition, and then all of them at once."""
    systems = [build for build in reversed(usual) if build.is_a_system]
    for symbol in (name for name in branch.names if name[0] == "."):
        yield from (system.with_symbol(symbol) for system in systems)
    macros = [name for name in branch.names if name[0] != "."]
    groups = [[name] for name in macros] + ([macros] if len(macros) > 1 else [])
    for pattern, names, system in product(("-D{}=1", "-U{}", "-D{}=999999"), groups, systems):
        yield system.with_flags(*map(pattern.format, names))


def survey(manifest: Manifest) -> tuple[list[Variant], Coverage]:
    """The variants are those that differ from what `build_image` gives, and from one another."""
    if not is_assembly(manifest.source):
        return [], Coverage()
    with scratch_folder() as folder:
        found = _Survey(manifest, folder)
        for build in found.usual:
            found.attempt(build)
        files = {*found.texts, *(file for file, _ in found.route.lines)}
        outermost = [branch for file in sorted(files) for branch in branches.branches_in(file)]
        # A generated file must be right whatever is defined. One written by hand may use its own
        # macros to choose another prime, so its other branches are only named.
        tried: set[Branch] = set()
        while manifest.command and len(tried) < _MOST_BRANCHES_TRIED:
            left = (each for each in branches.missed(outermost, found.route) if each not in tried)
            if (branch := next(left, None)) is None:
                break
            tried.add(branch)
            any(
                found.attempt(build, branch) for build in _builds_that_may_take(branch, found.usual)
            )
    missed = (each for each in branches.missed(outermost, found.route) if each not in found.empty)
    taken = branches.taken(outermost, found.route)
    return found.variants, Coverage(tuple(found.builds), tuple(taken), tuple(missed))
