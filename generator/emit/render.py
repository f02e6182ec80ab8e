"""The files of a set of kernels."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import jinja2
import jinja2.sandbox

from emulate.errors import BadInput
from emulate.model.buffers import buffers_document
from emulate.model.formulas.meaning import FormulaOperation
from emulate.model.layout import Layout
from emulate.model.manifest import Cut, Kernel, Manifest, Remains, manifest_text
from emulate.model.primes import default_nonresidue
from emulate.model.programs.meaning import ProgramOperation

from ..algebra.field import DIGIT_BITS, Field, split_words
from ..profiles import Profile
from ..spec.options import Options
from .output import IR, RUST
from .rust import Code, File, rust_api
from .templating import SETTINGS, render

# What a mistake in a user's template can raise.
_TEMPLATE_ERRORS = (jinja2.TemplateError, ArithmeticError, TypeError, ValueError, RecursionError)


def _words(data: bytes, bits: int) -> list[int]:
    return split_words(int.from_bytes(data, "little"), bits, 8 * len(data) // bits)


def layout_name(layout: Layout) -> str:
    """An identifier that is the same for two files exactly when they can share elements."""
    unit = "words" if layout.saturated else "limbs"
    parts = [f"{layout.limbs}_{unit}_of_{layout.limb_bits}_bits"]
    if layout.vector_bits:
        parts.append(f"{layout.vector_bits}_bit_vectors")
    if layout.lanes > 1:
        parts.append(f"{layout.lanes}_lanes")
    if layout.nonresidue != default_nonresidue(layout.p):
        parts.append(f"i2_{layout.nonresidue}".replace("-", "minus_"))
    digest = hashlib.sha256(hex(layout.p).encode()).hexdigest()[:8]
    parts += [f"R{layout.montgomery_bits}", f"below_{layout.bound_text(layout.element_below)}"]
    return "_".join([*parts, f"p{layout.p.bit_length()}", digest])


def _formulas_in(manifest: Manifest) -> list[object]:
    """All that says what its formulas and programs compute."""
    operations = [each.contract.operation for each in manifest.kernels.values() if not each.helper]
    formulas: list[object] = [
        (x.source.text, x.source.points, x.source.repeats, buffers_document(x, manifest.layout))
        for x in operations
        if isinstance(x, FormulaOperation)
    ]
    formulas += (x.digest for x in operations if type(x) is ProgramOperation)
    return formulas


def link_name(manifest: Manifest) -> str:
    """What ends the second names of a file's symbols: the layout, and a digest of any formulas."""
    formulas = _formulas_in(manifest)
    digest = hashlib.sha256(json.dumps(formulas).encode()).hexdigest()[:8]
    return layout_name(manifest.layout) + (f"_formula_{digest}" if formulas else "")


class Function(NamedTuple):
    """A finished function. It comes from a worker process, so it holds only plain data."""

    lines: Sequence[str]
    register_map: Sequence[str]
    # By symbol, the constants that only this function reads.
    tables: Mapping[str, bytes]
    method: str
    # Where the search left the defaults.
    choices: Mapping[str, Any]
    # Its intermediate form, if that was asked for.
    dump: str
    # Modelled, without its callees.
    cycles: int
    # Where it and its callees would leave secrets, if it did not wipe.
    leaves: Remains
    # The bytes of its callees' stack that it wipes.
    wipes_below: int
    # The target whose instructions it takes, if the file's own does not have them.
    needs: str = ""
    # Where its proof may cut it.
    cuts: tuple[Cut, ...] = ()
    # Modelled, as a mean over the cores on which lanes are weighed against words.
    typical_cycles: int = 0


@dataclass(frozen=True)
class Source:
    """All that the files are made from. The templates see these fields by their names."""

    manifest: Manifest
    options: Options
    # Those that have code of their own, with the symbols that it stands under.
    kernels: Mapping[str, Kernel]
    compiled: Mapping[str, Function]
    # For a formula, it is the prefix of the field whose elements it shares.
    field_prefix: str
    # The constants that routines need beyond the field's public ones.
    elements: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    # Symbols that give way to a definition in the library.
    weak: Collection[str] = ()
    profile: Profile | None = None
    # The routines' constants that are not elements.
    tables: Mapping[str, bytes] = field(default_factory=dict)

    def _render(self, template: str, **values: object) -> str:
        name, prefix = layout_name(self.manifest.layout), self.options.prefix
        public = {key: each for key, each in self.manifest.kernels.items() if not each.helper}
        values |= {"layout_name": name, "prefix": prefix, "public": public}
        values["link_name"] = link_name(self.manifest)
        values["widest"] = self.manifest.widest
        values["most_parameters"] = max(len(x.contract.parameters) for x in self.kernels.values())
        values["variables"] = {symbol for each in public.values() for symbol in each.when}
        return render(template, **vars(self), **values)

    def _constants(self, bits: int, more: Mapping[str, tuple[int, ...]]) -> dict[str, list[int]]:
        """By symbol, the words of the field's public constants and of some more."""
        layout, prefix = self.manifest.layout, self.options.prefix
        values = {**{name: (value,) for name, value in layout.constants().items()}, **more}
        return {
            f"{prefix}_{name}": _words(b"".join(map(layout.constant_bytes, parts)), bits)
            for name, parts in values.items()
        }

    @property
    def tag(self) -> str:
        """For Rust, an ending for symbols that two files share only if they hold the same code."""
        if self.options.lang != "rust":
            return ""
        code = [(function.lines, function.tables) for function in self.compiled.values()]
        text = f"{manifest_text(self.manifest)}{code}"
        return ".h" + hashlib.sha256(text.encode()).hexdigest()[:16]

    def assembly(self) -> str:
        machine, hidden = self.manifest.machine, self.options.visibility == "hidden"
        bits = machine.word_bits if machine.is_portable else DIGIT_BITS
        constants = self._constants(bits, self.elements)
        for name, data in self.tables.items():
            constants[f"{self.options.prefix}_{name}"] = _words(data, bits)
        for function in self.compiled.values():
            constants |= {name: _words(data, bits) for name, data in function.tables.items()}
        template = f"{machine.dialect}/file{machine.source_suffix}.j2"
        return self._render(template, constants=constants, hidden=hidden, tag=self.tag)

    def header(self) -> str:
        if not self.manifest.machine.has_header:
            return ""
        constants = self._constants(self.manifest.layout.word_bits, {})
        return self._render("header.h.j2", constants=constants)

    def extras(self) -> dict[str, str]:
        """The other files that the options ask for, by what follows the prefix in their names."""
        manifest, prefix = self.manifest, self.options.prefix
        files = _profile_files(manifest, self.options, self.profile) if self.profile else {}
        if self.options.lang == "rust" and not _formulas_in(manifest):
            code = Code(prefix, [File(manifest, f"{prefix}.S", self.tag)])
            files[RUST] = rust_api(prefix, [code], self.options.generator, is_crate=False)
        if self.options.dump_ir:
            dumps = (function.dump for function in self.compiled.values())
            files[IR] = "\n".join((f"; {manifest.command} --dump-ir\n", *dumps))
        return files


def _digits(value: int, count: int, bits: int = DIGIT_BITS) -> str:
    return ", ".join(f"0x{word:0{bits // 4}x}" for word in split_words(value, bits, count))


def filled_in(template: str, values: Mapping[str, Any], where: str) -> str:
    """A user can write these templates, so they run in a sandbox, on plain numbers and names."""
    sandbox = jinja2.sandbox.ImmutableSandboxedEnvironment(**SETTINGS)
    sandbox.filters.update(digits=_digits, inverse=lambda value, p: pow(value, -1, p))
    try:
        return sandbox.from_string(template).render(values)
    except _TEMPLATE_ERRORS as error:
        raise BadInput(f"{where}: {error}") from None


def _profile_files(manifest: Manifest, options: Options, profile: Profile) -> dict[str, str]:
    layout, prefix, wipe = manifest.layout, options.prefix, options.wipe
    values = {"prefix": prefix, "command": manifest.command, "p": layout.p, "R": layout.radix}
    values |= {"bits": layout.p.bit_length(), "words": layout.limbs, "word_bits": layout.word_bits}
    values["wipe"] = wipe
    values["zero_words"] = Field(layout.p).low_zero_words
    return {
        suffix: filled_in(template, values, f"profile {profile.name}, template for {suffix}")
        for suffix, template in profile.files.items()
    }
