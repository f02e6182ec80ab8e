"""Give each number in a routine the value that its callee's contract states."""

from collections.abc import Collection, Mapping
from typing import Any

from ...model.contract import Contract
from ...model.rounds import REPEAT, Repeat, unrolled
from ...model.signatures import IsOdd, IsSet, IsZero, Test, Values
from ..kernel.definitions import Definitions
from ..kernel.polynomial import Word
from ..kernel.residues import Residue, Residues
from ..outcome import Stuck
from .dataflow import Dataflow, KernelCall
from .numbers import Number

_ELEMENTS = ("element", "fp2", "wide")


class Evaluation:
    """Each number's value: as an integer if every step to it was exact, and else as a residue."""

    def __init__(
        self, flow: Dataflow, contract: Contract, atoms: Definitions, outlined: Collection[str]
    ) -> None:
        self.flow, self.contract = flow, contract
        self.ring = Residues(contract.layout, atoms, outlined)
        self._values: dict[Number, Residue | Word] = {}
        # For a flag, 1 or 0.
        self.truths: dict[Number | None, Word] = {}
        self._calls_applied = 0
        # The squares whose roots its callees took.
        self._roots: list[Residue] = []

    def __getitem__(self, number: Number) -> Residue | Word:
        if number.constant is not None:
            return number.constant
        if number.picked:
            steps, each = number.picked
            return self.ring.picked(("position", steps), [self[one] for one in each])
        if number.pieces:
            return self._joined(number)
        return self._values[number] if number in self._values else self.ring.integer(number)

    def assign(self, number: Number, value: Residue | Word) -> None:
        self._values[number] = value

    def _above(self, number: Number, bits: int) -> Residue | Word:
        if not bits:
            return self[number]
        return self.ring.integer(("above", number, bits)) if number.most >> bits else 0

    def _joined(self, number: Number) -> Residue | Word:
        """A piece is a difference of two quotients, so neighbours cancel what they share."""
        terms, weight = list[Any](), 1
        for whole, start, bits in number.pieces:
            terms.append(self._above(whole, start) * weight)
            weight <<= bits
            terms.append(self._above(whole, start + bits) * -weight)
        if any(isinstance(each, Residue) for each in terms):
            terms = list(map(self.ring.residue, terms))
        return sum(terms)

    def as_integer(self, number: Number) -> Word:
        if not isinstance(value := self[number], Residue):
            return value
        if number.most >= self.ring.p:
            raise Stuck("cannot show that a number whose bytes matter is below p")
        return self.ring.canonical(value)

    def as_condition(self, number: Number) -> Word:
        """An integer that has its low bit."""
        return self.truths[number] if number in self.truths else self.as_integer(number)

    def _operands(self, contract: Contract, numbers: Mapping[str, Number]) -> dict[str, Any]:
        """Its elements are integers only if that can matter, and if they all are known as such."""
        operation, known, elements = contract.operation, dict[str, Any](), []
        for argument in contract.inputs:
            for part in argument.parts:
                if argument.is_condition:
                    known[part] = self.as_condition(numbers[part])
                elif argument.kind in ("bytes", "word"):
                    known[part] = self.as_integer(numbers[part])
                else:
                    known[part] = self[numbers[part]]
                    elements.append(part)
        if not operation.exact or any(isinstance(known[part], Residue) for part in elements):
            known |= {part: self.ring.residue(known[part]) for part in elements}
        return known | {"offset": contract.offset}

    def catch_up(self) -> None:
        """Apply the calls that the routine has made since the last time."""
        for call in self.flow.calls[self._calls_applied :]:
            self._apply(call)
        self._calls_applied = len(self.flow.calls)

    def _truth(self, test: Test) -> Word:
        """Return 1 or 0."""
        if isinstance(test, IsZero):
            return self.ring.is_zero(test.value)
        if isinstance(test, IsSet):
            return test.value  # type: ignore[no-any-return]
        if isinstance(test.value, Residue):
            return self.ring.bit(object())
        if isinstance(test, IsOdd):
            return self.ring.low_bit(test.value)
        return self.ring.bit(test)

    def _apply(self, call: KernelCall) -> None:
        contract, ring = call.callee.contract, self.ring
        operation = contract.operation
        if self.contract.operation.moves and contract.layout.is_redundant and not operation.moves:
            raise Stuck(f"cannot show that {call.callee.name} leaves each limb as it is")
        if operation.wraps:
            raise Stuck(f"cannot follow the result of {call.callee.name} modulo p")
        if operation.moves and self.contract.operation.root and call.inputs.get("c") in self.truths:
            return  # The choices in a square root are too many, so each is a new variable.
        known, roots = self._operands(contract, call.inputs), len(ring.roots_taken)
        if operation.root:
            self.assign(call.outputs["r"], ring.root(known["a"]))
        results, truth = operation.outcome(ring, known, self._truth)
        self._roots += ring.roots_taken[roots:]
        if len(set(self._roots)) < len(self._roots):
            raise Stuck("it takes the root of one value twice")
        if call.flag:
            ring.note_bit(truth)
            self.truths[call.flag] = truth
        for argument in contract.outputs:
            stays_exact = self.contract.operation.exact or argument.kind not in _ELEMENTS
            for part in (each for each in argument.parts if each in results):
                value = results[part]
                if not (stays_exact and operation.is_exact(argument)):
                    value = ring.residue(value)
                    value = ring.units.get(value, value) if ring.units else value
                self.assign(call.outputs[part], value)

    def require(self, what: str, number: Number, wanted: Any, is_exact: bool = False) -> None:
        if is_exact and isinstance(self[number], Residue) and self.contract.operation.exact:
            raise Stuck(f"cannot show that {what} is exact, not only right modulo p")
        found = self.as_integer(number) if is_exact else self.ring.residue(self[number])
        if found != (wanted if is_exact else self.ring.residue(wanted)):
            raise Stuck(f"cannot show that {what} has the right value and exponent")

    def meaning(self, repeat: Repeat = unrolled, **arrays: Any) -> tuple[Values, Word]:
        """The results and the flag that the contract states."""
        known = self._operands(self.contract, self.flow.inputs) | arrays | {REPEAT: repeat}
        return self.contract.operation.outcome(self.ring, known, self._truth)

    def check(self, results: Values, flag: Word) -> bool:
        """Raise Stuck unless the contract holds. For a square root whose flag is only shown to
        mean that the result is a root, return False."""
        flow, ring, operation = self.flow, self.ring, self.contract.operation
        self.catch_up()
        returned = self.truths.get(flow.flag)
        if operation.flag and flow.flag and flow.flag.most != self.contract.largest_flag:
            raise Stuck("cannot show that it returns the right flag")
        if operation.root:
            root, square = (ring.residue(self[x]) for x in (flow.outputs["r"], flow.inputs["a"]))
            # It may only pass on the root and the flag that a callee gave for the same square.
            if square in self._roots and root == ring.root(square) and returned == flag:
                return True
            if returned != ring.is_zero(root * root - square * ring.radix):
                raise Stuck("cannot show that its flag says whether r is a root")
            return returned == flag
        if operation.flag and returned != flag:
            raise Stuck("cannot show that it returns the right flag")
        for argument in self.contract.outputs:
            for part in (each for each in argument.parts if each in results):
                self.require(part, flow.outputs[part], results[part], operation.is_exact(argument))
        return True
