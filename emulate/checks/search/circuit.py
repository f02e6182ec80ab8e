"""A kernel's symbolic run, compiled so that it can be evaluated quickly on real operands."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ...model.image import Image
from ...model.limits import counts_to_test
from ...model.manifest import Kernel, Manifest
from ...model.signatures import FLAG_MASK
from ...proof.deadline import check_time
from ...proof.kernel.polynomial import Word, terms_of, variable
from ...proof.machine.advice import Advisor
from ...proof.machine.code import Code
from ...proof.machine.execution import Execution
from ...proof.outcome import Stuck
from ...run.reference import mismatch
from .operands import Operands, Words

_MOST_INSTRUCTIONS = 30_000
# Python's compiler recurses on a long sum, so the terms are added in groups.
_TERMS_IN_A_GROUP = 50


def _expression(word: Word) -> str:
    terms = [
        "*".join([*([hex(factor)] if factor != 1 or not m else []), *(f"v{atom}" for atom in m)])
        for m, factor in terms_of(word).items()
    ]
    groups = range(0, len(terms), _TERMS_IN_A_GROUP)
    return "+".join(f"({'+'.join(terms[at : at + _TERMS_IN_A_GROUP])})" for at in groups) or "0"


@dataclass(frozen=True)
class Probe:
    """Some of the run's values, as a function of the operands' words."""

    values: Callable[[Words], tuple[int, ...]]
    # These are the places of the words that the values depend on.
    reads: list[int]
    # One evaluation takes about this many arithmetic operations.
    cost: int


class Circuit:
    """Raises Stuck if the kernel cannot be run symbolically."""

    def __init__(self, manifest: Manifest, image: Image, kernel: Kernel) -> None:
        self.contract, layout = kernel.contract, manifest.layout
        if any(each.offsets or each.is_position for each in self.contract.operation.arguments):
            raise Stuck("the search takes only buffers whose numbers lie one after another")
        if any(each.limbs for each in self.contract.operation.arguments):
            raise Stuck("the search takes only numbers in the manifest's own form")
        self.buffers = self.contract.separate
        self.code = Code(image)
        # A kernel that repeats is searched with its first count that does any work.
        run = Execution(manifest, self.code, kernel, self.buffers, counts_to_test(self.contract)[0])
        run.tell_arrays_apart()
        self.atoms, self.operands = run.atoms, Operands(run)
        # Advice may express one carry by another, and then a lost one would seem to be used.
        self.atoms.advisor = Advisor()
        run.run(_MOST_INSTRUCTIONS)
        self._parts = [(a, part) for a in self.contract.outputs for part in a.parts]
        self.results: list[Word] = []
        for argument, part in self._parts:
            size, region = layout.part_bytes(argument), run.regions[argument.name]
            whole = run.memory.contents(region, argument.parts.index(part) * size, size)
            if whole is None:
                raise Stuck(f"it does not write all of {part}")
            self.results.append(whole)
        self.results.append(run.state[run.convention.result] if self.contract.operation.flag else 0)
        for word in self.results:
            self.atoms.require_data(word)
        self.used = set(self.atoms.behind(self.results))

    def _statement(self, index: int, needed: set[int]) -> str:
        atom = self.atoms[index]
        operands = [_expression(word) for word in atom.operands]
        match atom.kind:
            case "low":
                return f"v{index} = (total := {operands[0]}) & {(1 << atom.bits) - 1:#x}"
            case "high":
                return (
                    f"v{index} = ({'total' if index - 1 in needed else operands[0]}) >> {atom.bits}"
                )
            case "alias":
                return f"v{index} = {operands[0]}"
            case "and":
                return f"v{index} = ({operands[0]}) & ({operands[1]})"
            case "count":
                return f"v{index} = ({operands[0]}).bit_count()"
        if operands:
            raise Stuck(f"the search cannot evaluate an atom of the kind {atom.kind}")
        # The emulator's caller, too, fills the rest of a short argument's register with ones.
        place = self.operands.places.get(index)
        return f"v{index} = {hex(atom.most) if place is None else f'words[{place}]'}"

    def probe(self, words: Sequence[Word]) -> Probe:
        """The source holds only numbers and names made here, and no text from the user."""
        check_time()
        needed = set(self.atoms.behind(words))
        lines = [self._statement(index, needed) for index in sorted(needed)]
        lines.append(f"return ({''.join(f'{_expression(word)}, ' for word in words)})")
        source, scope = "\n ".join(["def values(words):", *lines]), dict[str, Any]()
        exec(source, scope)
        reads = [place for index, place in self.operands.places.items() if index in needed]
        return Probe(scope["values"], reads, source.count("v"))

    def carries(self) -> list[int]:
        """List the high parts of the sums that bear on a result, and of unread comparisons."""
        return [
            index
            for index, atom in enumerate(self.atoms.all)
            if atom.kind == "high"
            and (
                not self.used.isdisjoint((index - 1, index))
                or (atom.bits == self.atoms.word_bits and (atom.least, atom.most) == (0, 1))
            )
        ]

    def probe_of_results(self, atoms: Iterable[int]) -> Probe:
        """The probe gives the results, and then the value of each of these atoms."""
        return self.probe([*self.results, *map(variable, atoms)])

    def is_wrong(self, words: Words, values: Sequence[int]) -> bool:
        """Judge what `probe_of_results` gave for these words."""
        layout, results = self.contract.layout, {}
        for (argument, part), value in zip(self._parts, values, strict=False):
            size = layout.part_bytes(argument)
            results[part] = layout.decode(argument, (value % 256**size).to_bytes(size, "little"))
        returned = values[len(self._parts)] & FLAG_MASK
        return bool(mismatch(self.contract, self.operands.values_of(words), results, returned))
