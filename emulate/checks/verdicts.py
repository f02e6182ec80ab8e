"""Keep the results of kernels that passed, by all that their checks could have looked at."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ..model.fingerprints import Fingerprints
from ..model.image import Image, Section
from ..model.manifest import Kernel, Manifest
from ..model.programs.meaning import ProgramOperation
from ..proof import Proof
from ..proof.contracts.bodies import outlined_functions
from ..run.builds import Variant
from ..run.counts import Counts
from ..run.native.host import obstacle
from ..run.testing import Verification
from ..system.cache import Cache
from .variants import OtherBuilds

# The counts of stalls depend on no more of an address than this.
_LINE_BYTES = 64


class Results(NamedTuple):
    """A proof here assumes its callees' contracts. Every run sees anew whether those are proved."""

    counts: Counts | None
    verification: Verification | None
    proof: Proof | None

    @property
    def passed(self) -> bool:
        is_proved = not self.proof or self.proof.verdict == "proved"
        return is_proved and not (self.verification and self.verification.failure)


class _Reach:
    """The sections that some addresses lie in, with all that those refer to in turn."""

    def __init__(self, image: Image, roots: Iterable[int]) -> None:
        self._image = image
        self.sections: list[Section] = []
        self._numbers: dict[int, int] = {}
        self.is_whole = not image.unresolved
        waiting = list(roots)
        while waiting:
            section = image.section_at(image.even(waiting.pop()))
            if section is None or section.unlinked is None:
                self.is_whole = False
            elif section.address not in self._numbers:
                self._numbers[section.address] = len(self.sections)
                self.sections.append(section)
                waiting += (each.symbol for each in section.relocations.values())

    def place(self, address: int) -> tuple[int, int] | None:
        """It stays the same when other code moves the sections."""
        section = self._image.section_at(self._image.even(address))
        if section is None or section.address not in self._numbers:
            return None
        return self._numbers[section.address], address - section.address

    def contents(self, section: Section) -> object:
        links = [
            (at, x.kind, self.place(x.symbol), x.addend) for at, x in section.relocations.items()
        ]
        return replace(
            section, address=section.address % _LINE_BYTES, data=b"", relocations={}
        ), links


def _promise(kernel: Kernel) -> Kernel:
    """A function within a program is checked against its graph, and not the program's text."""
    operation = kernel.contract.operation
    if not (kernel.within and isinstance(operation, ProgramOperation)):
        return kernel
    operation = replace(operation, formula="", program=None)  # type: ignore[arg-type]
    return replace(kernel, contract=replace(kernel.contract, operation=operation))


def _terms(manifest: Manifest) -> object:
    """What holds for all of its kernels."""
    shared = {**vars(manifest), "kernels": None, "source": manifest.source.suffix, "command": None}
    return shared, manifest.widest, obstacle(manifest.widest), obstacle(manifest.machine)


def _in_build(build: Variant, kernel: Kernel) -> object:
    """None if its code cannot be told from the rest."""
    manifest, image = build.manifest, build.image
    if kernel.name not in manifest.kernels:
        return "absent"
    # A proof of the first call looks at every kernel with the symbol, and at their variables.
    alike = (each for each in manifest.kernels.values() if each.symbol == kernel.symbol)
    roots = [kernel.symbol, *(variable for each in alike for variable in each.when)]
    if not image.symbols.keys() >= {*roots}:
        return None
    reach = _Reach(image, (image.symbols[name] for name in roots))
    if not reach.is_whole:
        return None
    places = ((each, reach.place(image.symbols[each.symbol])) for each in manifest.kernels.values())
    reached = sorted(((at, x.name, _promise(x)) for x, at in places if at), key=lambda x: x[:2])
    return (
        _terms(manifest),
        [(name, reach.place(image.symbols[name]), f"_{name}" in image.symbols) for name in roots],
        list(map(reach.contents, reach.sections)),
        reached,
        image.promises_landing_pads,
    )


def _taken_on_trust(manifest: Manifest, kernel: Kernel) -> list[bool]:
    """For each function that it runs, whether the proof leaves that to another kernel."""
    operation = kernel.contract.operation
    family = operation.function.family if isinstance(operation, ProgramOperation) else []
    outlined = outlined_functions(manifest, kernel)
    return [each.key in outlined for each in family]


class Verdicts:
    def __init__(self, cache: Cache | None, others: OtherBuilds, asked: object) -> None:
        """`asked` says which checks are made."""
        self._cache = cache
        self._keys: dict[str, str] = {}
        if not cache:
            return
        builds = others.builds
        manifest = builds[0].manifest
        fingerprint = Fingerprints()
        for name, kernel in manifest.kernels.items():
            seen = [_in_build(build, kernel) for build in builds]
            trusted = _taken_on_trust(manifest, kernel)
            if all(seen) and (key := fingerprint("verdict", name, asked, seen, trusted)):
                self._keys[name] = key

    def known(self) -> dict[str, Results]:
        if not self._cache:
            return {}
        found = {name: self._cache.get(key, Results) for name, key in self._keys.items()}
        return {name: results for name, results in found.items() if results}

    def keep(self, name: str, results: Results) -> None:
        if self._cache and name in self._keys and results.passed:
            self._cache.put(self._keys[name], results)
