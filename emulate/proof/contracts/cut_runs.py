"""One call whose words are cut into numbers, with its inputs and results among those."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from ...model.contract import Contract
from ...model.signatures import FLAG_BITS, Argument, IsSet, IsZero, Test
from ..kernel.facts import require
from ..kernel.polynomial import Word, atoms_in, variable, weighted
from ..kernel.residues import Residues
from ..machine.advice import Advisor
from ..machine.wrapped import plain
from ..outcome import Refuted, Stuck
from ..tactics.cutting import Finder, NotFound
from ..tactics.cutting.matching import Matching, constants_of
from .calls import as_returned
from .ledger import Ledger, Valuation
from .pieces import Held, Span
from .straight import Attempt

_FIELD_KINDS = ("element", "fp2", "wide")
_THE_FLAG = "its flag"


def can_be_cut(contract: Contract) -> bool:
    """Its results are elements that need only be right modulo p, in limbs that have no sign."""
    layout, operation = contract.layout, contract.operation
    if layout.signed or layout.lanes > 1 or operation.lengths or operation.shape:
        return False
    if operation.wraps or operation.overlays_half or operation.relations or operation.root:
        return False
    # A flag is shown to be right modulo p, which says all only if it is below p.
    if operation.flag and layout.p >> layout.word_bits == 0:
        return False
    if any(not _is_in_the_layout(x) or operation.is_exact(x) for x in contract.outputs):
        return False
    return all(_can_be_given(each) for each in contract.inputs)


def _is_in_the_layout(argument: Argument) -> bool:
    return argument.kind in _FIELD_KINDS and not argument.limbs


def _can_be_given(argument: Argument) -> bool:
    is_bits = argument.is_condition or bool(argument.byte_count)
    return _is_in_the_layout(argument) or is_bits or argument.is_count


class CutRun:
    """One call, with a number in the ledger for each of its inputs."""

    def __init__(self, attempt: Attempt) -> None:
        self.run = attempt.run
        self.contract = attempt.contract
        self._layout = attempt.layout
        attempt.atoms.advisor = Advisor()
        attempt.atoms.names_words = True
        self.ledger = Ledger(attempt.atoms, self._layout.p)
        self._counts = {
            each.name: self.run.words[each.name] for each in self.contract.operation.counts
        }
        self._by_words: dict[tuple[Word, ...], Held] = {}
        # By part: its number, or for a string the condition that each bit is.
        self._inputs: dict[str, list[Held]] = {}
        for argument in sorted(self.contract.inputs, key=self.contract.bound):
            for index, part in enumerate(() if argument.is_count else argument.parts):
                self._inputs[part] = self._given(argument, index, attempt.values[0][part])

    def _given(self, argument: Argument, index: int, value: Word) -> list[Held]:
        if argument.kind in _FIELD_KINDS:
            return [self._once(self._span(argument, index), False)]
        words = [variable(atom) for atom in sorted(atoms_in(value))]
        if not words or value != weighted(words, 1):
            raise Stuck(f"cannot tell the bits of {argument.name} apart")
        mosts = (self.run.atoms.interval(word)[1] for word in words)
        spans = (
            Span((word,), 1, most + 1, (most,)) for word, most in zip(words, mosts, strict=True)
        )
        return [self._once(span, True) for span in spans]

    def _once(self, span: Span, is_condition: bool) -> Held:
        """Inputs that share a buffer are one number, and the tightest bound came first."""
        if span.words not in self._by_words:
            self._by_words[span.words] = self.ledger.given(span, is_condition)
        return self._by_words[span.words]

    def _span(self, argument: Argument, index: int) -> Span:
        """The words that are in the buffer now, and the ranges that the contract gives them."""
        layout, atoms = self._layout, self.run.atoms
        part = argument.parts[index]
        start = layout.start(argument, index)
        words = []
        for offset, size in layout.spans(argument, 0):
            cell = self.run.memory.cell(self.run.regions[argument.name], start + offset, size)
            if cell is None:
                raise Refuted(f"it does not write all of {part}")
            words.append(plain(atoms, cell))
            atoms.require_data(words[-1])
        below = self.contract.bound(argument, part)
        mosts = [atoms.word_max] * len(words)
        if layout.in_limbs(argument):
            mosts = [most for _, most in layout.limb_ranges(argument, below)]
        return Span(tuple(words), layout.limb_bits, below, tuple(mosts))

    def numbers_in(self, spans: Mapping[str, Span]) -> dict[str, Held]:
        finder = Finder(self.ledger, self._layout, constants_of(self.contract), spans)
        finder.cut_everywhere()
        found = {name: finder.result(name) for name in spans}
        for name, number in found.items():
            self.ledger.admit(number)
            require(not number.is_condition and number.span.is_within(spans[name]), "other words")
        return found

    def results(self) -> dict[str, Held]:
        spans = {
            part: self._span(argument, index)
            for argument in self.contract.outputs
            for index, part in enumerate(argument.parts)
        }
        if self.contract.operation.flag:
            spans[_THE_FLAG] = self._flag_span()
        return self.numbers_in(spans)

    def _flag_span(self) -> Span:
        atoms = self.run.atoms
        atoms.require_data(word := self.run.state[self.run.convention.result])
        if not self.run.convention.extends_results:
            word = atoms.split(word, FLAG_BITS)[0]
        return Span((word,), atoms.word_bits, atoms.word_max + 1, (atoms.word_max,))

    def wanted(self, ring: Residues, operands: Mapping[str, Any]) -> dict[str, Any]:
        """What the contract says of each of those."""

        def truth(test: Test) -> Any:
            if isinstance(test, IsZero):
                return ring.is_zero(test.value)
            if isinstance(test, IsSet):
                return test.value
            raise Stuck("cannot show that it returns the right flag")

        operation, convention = self.contract.operation, self.run.convention
        results, is_true = operation.outcome(ring, operands, truth)
        true: Word = operation.true_is
        if convention.extends_results:
            true = as_returned(convention, true, operation.true_is >> FLAG_BITS - 1)
        return {**results, _THE_FLAG: is_true * true}

    def in_ring(self, ring: Residues) -> tuple[Valuation, dict[str, Any]]:
        """With the operands of the meaning."""
        given = {
            each: ring.bit(each) if each.is_condition else ring.unknown(each)
            for each in self._by_words.values()
        }
        operands: dict[str, Any] = {"offset": self.contract.offset, **self._counts}
        for part, numbers in self._inputs.items():
            values = [given[each] for each in numbers]
            is_bits = numbers[0].is_condition
            operands[part] = ring.joined([(x, 1) for x in values]) if is_bits else values[0]
        return Valuation(ring, given), operands

    @cached_property
    def matching(self) -> Matching:
        return Matching(self.contract, self.ledger, self._inputs)


def require_equal(
    valuation: Valuation, found: Mapping[str, Held], wanted: Mapping[str, Any]
) -> None:
    for name in (each for each in found if each in wanted):
        if valuation[found[name]] != valuation.ring.residue(wanted[name]):
            raise NotFound(f"cannot show that {name} has the right value")
