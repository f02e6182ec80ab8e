"""Give each number in a routine the value that its callee's contract states."""

from collections.abc import Mapping
from typing import Any

from ...model.contract import Contract
from ...model.signatures import COUNT, IsZero, Test
from ..kernel.residues import Naming, Residues, Sum
from ..outcome import Stuck
from .dataflow import Dataflow, KernelCall, Number


class Evaluation:
    """Each number's value: as an integer if every step to it was exact, else modulo p."""

    def __init__(self, flow: Dataflow, contract: Contract, naming: Naming) -> None:
        self.flow, self.contract, self.ring = flow, contract, Residues(contract.layout, naming)
        self._values: dict[Number, Sum] = {}
        self._inexact: set[Number] = set()
        self._truths: dict[Number | None, Sum] = {}
        self._calls_applied = 0
        # The values in terms of which the contract is read.
        self.operands: dict[str, Any] = {part: self[x] for part, x in flow.inputs.items()}

    def __getitem__(self, number: Number) -> Sum:
        if number.constant is not None:
            return Sum.of(number.constant)
        if number.pieces:
            return self._joined(number)
        return self._values[number] if number in self._values else self.ring.variable(number)

    def _above(self, number: Number, bits: int) -> Sum | int:
        if not bits:
            return self[number]
        return self.ring.variable(("above", number, bits)) if number.most >> bits else 0

    def _joined(self, number: Number) -> Sum:
        """A piece is a difference of two quotients, so neighbours cancel what they share."""
        total, weight = Sum.of(0), 1
        for whole, start, bits in number.pieces:
            piece = self._above(whole, start) - self._above(whole, start + bits) * (1 << bits)
            total, weight = total + piece * weight, weight << bits
        return total

    def _is_exact(self, number: Number) -> bool:
        lowest = (whole for whole, start, _ in number.pieces if not start)
        return self._inexact.isdisjoint((number, *lowest))

    def _as_integer(self, number: Number) -> Sum:
        if self._is_exact(number):
            return self[number]
        if number.most >= self.ring.p:
            raise Stuck("cannot show that a number whose bytes matter is below p")
        return self.ring.canonical(self[number])

    def catch_up(self) -> None:
        """Apply the calls that the routine has made since the last time."""
        for call in self.flow.calls[self._calls_applied :]:
            self._apply(call)
        self._calls_applied = len(self.flow.calls)
        if len(set(self.ring.roots_taken)) < len(self.ring.roots_taken):
            raise Stuck("it takes the root of one value twice")

    def _truth(self, test: Test) -> Sum:
        """Return 1 or 0."""
        if isinstance(test, IsZero):
            return self.ring.is_zero(test.value)
        return self.ring.variable((type(test).__name__, test.value))

    def _apply(self, call: KernelCall) -> None:
        contract, ring = call.callee.contract, self.ring
        operation = contract.operation
        if operation.wraps:
            raise Stuck(f"cannot follow the result of {call.callee.name} modulo p")
        known: dict[str, Any] = {part: self[number] for part, number in call.inputs.items()}
        if operation.feeds:
            known[COUNT.name] = call.inputs[COUNT.name].constant
        factors = list(known.values()) if operation.is_nonlinear_step else []
        if factors:
            known = {part: ring.factor(value) for part, value in known.items()}
        if operation.needs_integers:
            known = {part: self._as_integer(number) for part, number in call.inputs.items()}
        exact = operation.needs_integers or all(map(self._is_exact, call.inputs.values()))
        if operation.root:
            self.assign(call.outputs["r"], ring.root(known["a"]))
        if operation.flag:
            test = operation.flag(ring, known)
            is_on_residues = isinstance(test, IsZero) or operation.name == "sgn0"
            knowable = exact or is_on_residues
            known["flag"] = self._truth(test) if knowable else ring.variable((call.flag, "truth"))
            self._truths[call.flag] = known["flag"]
        if operation.moves and call.inputs.get("c") in self._truths:
            if self.contract.operation.root:
                return  # The choices in a square root are too many, so each is a new variable.
            known["c"] = self._truths[call.inputs["c"]]
        for part, value in operation.results(ring, known | {"offset": contract.offset}).items():
            if ring.units and (unit := ring.units.get(ring.reduced(value))):
                self.assign(call.outputs[part], unit)
            elif exact and operation.exact:
                self._values[call.outputs[part]] = value
            else:
                self.assign(call.outputs[part], ring.result(ring.spelt_out(value, factors)))

    def assign(self, number: Number, residue: Sum) -> None:
        self._values[number] = residue
        self._inexact.add(number)

    def require(self, what: str, number: Number, wanted: Sum | int) -> None:
        error, exact = self[number] - wanted, self.contract.operation.exact
        if exact and not self._is_exact(number):
            raise Stuck(f"cannot show that {what} is exact, not only right modulo p")
        if (error if exact else self.ring.reduced(error)).terms:
            raise Stuck(f"cannot show that {what} has the right value and exponent")

    def wanted(self, **words: Any) -> Mapping[str, Any]:
        """Return the results that the contract states."""
        known = self.operands | words | {"offset": self.contract.offset}
        return self.contract.operation.results(self.ring, known)

    def check(self, **words: int) -> bool:
        """Raise Stuck unless the contract holds. For a square root whose flag is only shown to
        mean that the result is a root, return False."""
        flow, ring, operation = self.flow, self.ring, self.contract.operation
        if operation.for_count:
            self.wanted()  # this names the units, so that the calls can find them
        self.catch_up()
        returned, flag = self._truths.get(flow.flag), None
        if operation.flag:
            flag = self._truth(operation.flag(ring, self.operands))
            if flow.flag and flow.flag.most != self.contract.largest_flag:
                raise Stuck("cannot show that it returns the right flag")
            if operation.root:
                root = self[flow.outputs["r"]]
                if returned != self._truth(IsZero(root * root - self.operands["a"] * ring.radix)):
                    raise Stuck("cannot show that its flag says whether r is a root")
                return returned == flag
            if returned != flag:
                raise Stuck("cannot show that it returns the right flag")
        for part, value in self.wanted(flag=flag, **words).items():
            self.require(part, flow.outputs[part], value)
        return True
