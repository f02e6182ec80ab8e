"""Work out the new contents of a library's tree."""

import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from msgspec import structs

from emulate.errors import BadInput, DoubtfulInput
from emulate.model.formulas import Formula
from emulate.model.machines import machine_named
from emulate.model.programs.files import ProgramFile
from emulate.system.progress import Progress

from ..compiler.bundle import compile_bundle
from ..compiler.kernels import compiler_for
from ..compiler.pipeline import generate
from ..emit.output import Output
from ..emit.render import filled_in
from ..profiles.library import Edit, ParameterSet
from ..spec import load_spec
from ..targets.registry import simd_runs_everywhere
from .builds import any_cpu_files, build_conditions
from .changes import changed
from .recognition import recognise, require_as_tried, require_prime
from .tree import Tree


class Integration:
    """The edits are worked out on construction, so a bad tree is refused before any long run."""

    def __init__(self, tree: Tree, target: str, profile: str | None, given: dict[str, Any]) -> None:
        self.tree, self.machine, self._profile_argument = tree, machine_named(target), profile
        self.profile, self.library = recognise(tree, profile)
        if target not in self.library.targets:
            served = ", ".join(self.library.targets)
            raise BadInput(f"{self.library.name} cannot take {target}, only {served}")
        self.sets = [each for each in self.library.sets if (tree.root / each.if_present).exists()]
        if not self.sets:
            raise BadInput(f"{tree.shown('')} has no parameter set that the profile knows")
        simd = simd_runs_everywhere(target) and bool(self.library.formulas)
        self._options = given | {"simd": simd if given.get("simd") is None else given["simd"]}
        spec = load_spec(self.sets[0].prime)
        compiler = compiler_for(spec.p, spec.options(target, **self._options))
        self._shared_values = {
            "target": target,
            "word_bits": self.machine.word_bits,
            "simd": self._options["simd"],
            "wipe": compiler.options.wipe,
            **build_conditions(compiler),
        }
        for name in self.library.relies_on:
            require_as_tried(tree, self.library, name)
        for each in self.sets:
            if each.prime_in:
                require_prime(tree, each.prime_in, load_spec(each.prime).p)
        self.edited: dict[str, bytes | None] = {}
        for edit in self.library.edits:
            for each in self.sets if edit.each_set else self.sets[:1]:
                if self._is_among(edit.targets):
                    self._make(edit, self._values(each))

    def _is_among(self, targets: list[str]) -> bool:
        return not targets or bool(
            {self.machine.name, f"{self.machine.word_bits}-bit"} & {*targets}
        )

    def _values(self, own: ParameterSet) -> dict[str, Any]:
        prefix = own.prefix or load_spec(own.prime).name
        return {"prefix": prefix, "folder": own.folder, **self._shared_values, **own.values}

    def _filled_in(self, template: str, values: Mapping[str, Any]) -> str:
        return filled_in(template, values, f"profile {self.profile.name}, a template of [library]")

    def _make(self, edit: Edit, values: Mapping[str, Any]) -> None:
        """The file keeps its line ends, and any bytes that are not UTF-8."""
        require_as_tried(self.tree, self.library, name := self._filled_in(edit.file, values))
        data = self.edited.get(name, self.tree.original(name)) or b""
        text = data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
        for change in edit.changes:
            if change.simd not in (None, self._options["simd"]):
                continue
            at, put = (self._filled_in(each, values) for each in (change.at, change.put))
            try:
                text = changed(text, structs.replace(change, at=at, put=put), edit.if_defined)
            except (BadInput, re.error) as error:
                raise BadInput(f"cannot edit {self.tree.shown(name)}: {error}") from None
        text = text.replace("\n", "\r\n") if b"\r\n" in data else text
        self.edited[name] = text.encode(errors="surrogateescape") or None

    def outputs(self, own: ParameterSet, progress: Progress) -> Iterator[Output]:
        options = self._options | {"prefix": self._values(own)["prefix"]}
        yield from self._outputs_for(self.machine.name, own, options, progress)
        if self.library.any_cpu and self.machine.features:
            options |= {"simd": False, "cpu": None}
            yield from self._outputs_for(f"c{self.machine.word_bits}", own, options, progress)

    def _outputs_for(
        self, target: str, own: ParameterSet, options: dict[str, Any], progress: Progress
    ) -> Iterator[Output]:
        spec = load_spec(own.prime)
        profile = self._profile_argument or self.profile.name
        yield generate(spec, target, progress=progress, profile=profile, **options)
        alone, on_states = list[Formula | ProgramFile](), list[Formula]()
        for name, use in self.library.formulas.items():
            if use.simd not in (None, self._options["simd"]) or not self._is_among(use.targets):
                continue
            if isinstance(source := self.profile.formula(use.source), ProgramFile):
                if use.points != 1 or use.form != "once":
                    raise BadInput(f"{name} is a program, which takes no points and no form")
                alone.append(source)
                continue
            formula = replace(source.for_points(use.points), name=name)
            formula = formula.in_a_loop() if use.form == "repeat" else formula
            (on_states if use.form == "state" else alone).append(formula)
        if not alone and not on_states:
            return
        command = f"fieldsmith integrate . --target {self.machine.name}"
        with warnings.catch_warnings():
            # The user did not ask for lanes, so a formula that is faster without them is no news.
            warnings.simplefilter("ignore", DoubtfulInput)
            bundle = compile_bundle(alone, on_states, spec, target, command, progress, **options)
        yield bundle

    def new_files(self, own: ParameterSet, outputs: list[Output]) -> dict[str, bytes]:
        portable = [each for each in outputs if each.suffix != self.machine.source_suffix]
        assembly = [each for each in outputs if each not in portable]
        files = {name: data for output in assembly for name, data in output.files.items()}
        if portable:
            files |= any_cpu_files(assembly, portable, self.profile)
        for name, source in self.library.files.items():
            files[name] = self._filled_in(self.profile.text(source), self._values(own)).encode()
        paths = {f"{own.folder}/{name}": data for name, data in files.items()}
        if taken := next((name for name in paths if self.tree.original(name) is not None), None):
            raise BadInput(f"{self.tree.shown(taken)} is in the way")
        return paths
