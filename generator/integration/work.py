"""Work out the new contents of a library's tree."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from emulate.errors import BadInput, DoubtfulInput
from emulate.model.formulas import Formula
from emulate.model.machines import machine_named
from emulate.model.programs.files import ProgramFile
from emulate.system.progress import Progress

from ..algebra.field import Field, words_needed
from ..compiler.bundle import compile_bundle
from ..compiler.kernels import Compiler, compiler_for
from ..compiler.pipeline import generate
from ..compiler.plan import make_plan
from ..emit.output import Output
from ..profiles.library import FormulaUse
from ..spec import load_spec
from ..targets.registry import simd_runs_everywhere
from .builds import any_cpu_files, build_conditions
from .crates import crate_files
from .edits import Editor
from .recognition import recognise, refuse_if_record_is_lost, require_as_tried
from .sets import Instance, instances_in, require_fit
from .sike import files_of
from .tree import Tree


def _same_layout(field: Field) -> dict[str, Any]:
    """The options that give that field with no profile."""
    spare = field.words - words_needed(field.p, field.word_bits)
    if spare > 1:
        raise BadInput(f"formulas take at most one spare word, and word_multiple gives {spare}")
    return {"reduced": field.reduced, "extra_word": bool(spare)}


class Integration:
    """A bad tree is refused on construction or by `edited`, and so before any long run."""

    def __init__(
        self,
        tree: Tree,
        target: str,
        profile: str | None,
        given: dict[str, Any],
        primes: Sequence[str] = (),
    ) -> None:
        self.tree = tree
        self.machine = machine_named(target)
        self.profile, self.library = recognise(tree, profile)
        self.is_bundled = profile is None
        self._profile_argument = profile or self.profile.name
        if target not in self.library.targets:
            served = ", ".join(self.library.targets)
            raise BadInput(f"{self.library.name} cannot take {target}, only {served}")
        simd = simd_runs_everywhere(target) and bool(self.library.formulas)
        self._options = given | {"simd": simd if given.get("simd") is None else given["simd"]}
        self.sets = instances_in(tree, self.library, list(map(load_spec, primes)))
        refuse_if_record_is_lost(tree, (f"{x.stem}.S" for x in self.sets))
        for name in self.library.relies_on:
            require_as_tried(tree, self.library, name)
        self._values = {each.stem: self._values_of(each) for each in self.sets}
        for own in (each for each in self.sets if not each.added):
            require_fit(tree, self.library, self._values[own.stem])
        self.editor = Editor(tree, self.profile, self.library)
        self.editor.add_our_files(self._values[self.sets[0].stem])
        for edit in (each for each in self.library.edits if self._is_among(each.targets)):
            sets = [each for each in self.sets if bool(each.added) == edit.added]
            for each in sets if edit.each_set else sets[:1]:
                self.editor.plan(edit, self._values[each.stem])
        symbols = [symbol for each in self.sets for symbol in self._strong_symbols(each)]
        self._fault = self.editor.foundation_fault(symbols)

    def _is_among(self, targets: list[str]) -> bool:
        names = {self.machine.name, f"{self.machine.word_bits}-bit"}
        return not targets or not names.isdisjoint(targets)

    def _profile_options(self, own: Instance) -> dict[str, Any]:
        return own.added.options if own.added else {"profile": self._profile_argument}

    def _compiler(self, own: Instance) -> Compiler:
        options = self._options | {"prefix": own.prefix} | self._profile_options(own)
        return compiler_for(own.spec.p, own.spec.options(self.machine.name, **options))

    def _formulas_for(self, own: Instance) -> dict[str, FormulaUse]:
        return {
            name: use
            for name, use in self.library.formulas.items()
            if use.simd in (None, self._options["simd"])
            and self._is_among(use.targets)
            and own.spec.p.bit_length() <= use.most_bits
        }

    def _strong_symbols(self, own: Instance) -> list[str]:
        """This also refuses a kernel that one prime cannot have, before any code is generated."""
        compiler = self._compiler(own)
        plan = make_plan(compiler.representation, compiler.options)
        return [each.symbol for each in plan.kernels.values() if each.symbol not in plan.weak]

    def _values_of(self, own: Instance) -> dict[str, Any]:
        compiler = self._compiler(own)
        return {
            "prefix": own.prefix,
            "folder": own.folder,
            "number": self.sets.index(own) + 1,
            "p": own.spec.p,
            "R": compiler.representation.field.layout.radix,
            "bits": own.spec.p.bit_length(),
            "words": compiler.representation.field.words,
            "target": self.machine.name,
            "word_bits": self.machine.word_bits,
            "simd": self._options["simd"],
            "formulas": list(self._formulas_for(own)),
            "wipe": compiler.options.wipe,
            **build_conditions(compiler),
            **self.library.values,
            **own.values,
        }

    def edited(self) -> dict[str, bytes | None]:
        """The library's own files that change."""
        if self._fault:
            raise BadInput(
                f"the field of {self.tree.shown('')} is not that of {self.library.name} "
                f"{self.library.version}, so it is left alone: {self._fault}"
            )
        return dict(self.editor.contents())

    def outputs(self, own: Instance, progress: Progress) -> Iterator[Output]:
        options = self._options | {"prefix": own.prefix}
        yield from self._outputs_for(self.machine.name, own, options, progress)
        if self.library.any_cpu and self.machine.features:
            options |= {"simd": False, "cpu": None}
            yield from self._outputs_for(f"c{self.machine.word_bits}", own, options, progress)

    def _outputs_for(
        self, target: str, own: Instance, options: dict[str, Any], progress: Progress
    ) -> Iterator[Output]:
        spec = own.spec
        yield generate(spec, target, progress=progress, **self._profile_options(own), **options)
        alone = list[Formula | ProgramFile]()
        on_states = list[Formula]()
        for name, use in self._formulas_for(own).items():
            if isinstance(source := self.profile.formula(use.source), ProgramFile):
                if use.points != 1 or use.form != "once":
                    raise BadInput(f"{name} is a program, which takes no points and no form")
                alone.append(replace(source, wanted=tuple(use.functions)))
                continue
            formula = replace(source.for_points(use.points), name=name)
            formula = formula.in_a_loop() if use.form == "repeat" else formula
            (on_states if use.form == "state" else alone).append(formula)
        if not alone and not on_states:
            return
        command = f"fieldsmith integrate . --target {self.machine.name}"
        # The formulas work on the elements of the profile's kernels.
        options = options | _same_layout(self._compiler(own).representation.field)
        with warnings.catch_warnings():
            # The user did not ask for lanes, so a formula that is faster without them is no news.
            warnings.simplefilter("ignore", DoubtfulInput)
            bundle = compile_bundle(alone, on_states, spec, target, command, progress, **options)
        yield bundle

    def new_files(self, own: Instance, outputs: list[Output]) -> dict[str, bytes]:
        portable = [each for each in outputs if each.suffix != self.machine.source_suffix]
        assembly = [each for each in outputs if each not in portable]
        files = {name: data for output in assembly for name, data in output.files.items()}
        if self.library.language == "rust":
            files |= crate_files(assembly)
        if portable:
            files |= any_cpu_files(assembly, portable, self.profile)
        for name, source in self.library.files.items():
            text = self.editor.filled_in(self.profile.text(source), self._values[own.stem])
            files[name] = text.encode()
        return {f"{own.folder}/{name}": data for name, data in files.items()}

    def terms_of(self, own: Instance) -> str:
        """All that `new_files` depends on, but for the files of the profile and of fieldsmith."""
        options = sorted(self._options.items())
        return repr((self._profile_argument, options, own, self._values[own.stem]))

    def shared_files(self) -> dict[str, bytes]:
        sets = list(self._values.values())
        texts = {
            name: self.editor.filled_in(self.profile.text(source), {**sets[0], "sets": sets})
            for name, source in self.library.shared_files.items()
        }
        return self.unless_taken({name: text.encode() for name, text in texts.items()})

    def files_around(self, own: Instance) -> dict[str, bytes]:
        """What an added set needs beside its kernels."""
        files = files_of(self.tree, own.added, self._compiler(own)) if own.added else {}
        return self.unless_taken(files)

    def unless_taken(self, paths: dict[str, bytes]) -> dict[str, bytes]:
        if taken := next((name for name in paths if self.tree.original(name) is not None), None):
            raise BadInput(f"{self.tree.shown(taken)} is in the way")
        return paths
