"""A routine whose elements are in residues."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from emulate.model.contract import Contract
from emulate.model.indexed import lookup_in
from emulate.model.shaped import shaped_operation

from ...algebra.field import Field
from ...algebra.routine import Invocation, Ref, Routine
from .bases import Bases
from .contracts import contract_for, side_by_side
from .kernels import Entering, Lookup, Stage
from .leaving import Leaving
from .sums import Sum

Writer = Stage | Entering | Leaving | Lookup

# In elements, for one call.
_MOST_ENTERED, _MOST_COPIED = 4, 24


class RnsRoutine(Routine):
    def __init__(self, field: Field, contract: Contract, bases: Bases) -> None:
        super().__init__(field, contract)
        self.bases = bases
        self.element_bytes = bases.element_bytes
        # By name, what writes each of the helpers that are on residues.
        self.writers: dict[str, Writer] = {}
        # The last step, if it is a copy, and the elements that it takes.
        self._copy: tuple[Invocation, int] | None = None

    def elements(self, name: str, values: Sequence[int]) -> Ref:
        numbers = (each * self.bases.radix % self.bases.p for each in values)
        words = [word for each in numbers for word in self.bases.form.words_of(each)]
        whole = sum(word << 64 * index for index, word in enumerate(words))
        return self.digits(f"{name}_rns", whole, 64 * len(words))

    def call_on_residues(self, kind: str, writer: Writer, contract: Contract, *given: Ref) -> None:
        what = contract.operation.arguments, contract.parameter_names, writer
        name = f"{kind}_{hashlib.sha256(repr(what).encode()).hexdigest()[:8]}"
        self.helpers[name] = contract
        self.writers[name] = writer
        super().call(name, *given)

    def _same_values(self, count: int, results: Bases | None, inputs: Bases | None) -> Contract:
        layout = self.field.layout
        arguments = (
            side_by_side(layout, "r", count, results),
            side_by_side(layout, "a", count, inputs),
        )
        return contract_for(layout, arguments, list(map(Sum.of, range(count))))

    def enter(self, r: Ref, a: Ref, count: int = 1) -> None:
        size = self.field.layout.element_bytes
        for first in range(0, count, _MOST_ENTERED):
            contract = self._same_values(min(_MOST_ENTERED, count - first), self.bases, None)
            places = r.plus(first * self.element_bytes), a.plus(first * size)
            self.call_on_residues("enter", Entering(self.bases), contract, *places)

    def leave(self, r: Ref, a: Ref, count: int = 1) -> None:
        contract = self._same_values(1, None, self.bases)
        for index in range(count):
            places = (
                r.plus(index * self.field.layout.element_bytes),
                a.plus(index * self.element_bytes),
            )
            self.call_on_residues("leave", Leaving(self.bases), contract, *places)

    def look_up(self, r: Ref, table: Ref, k: Ref, **shape: int) -> None:
        layout = self.field.layout
        operation = lookup_in(self.bases.form, shaped_operation("lookup", shape, layout))
        contract = replace(Contract.standard(layout, operation), in_place=False)
        self.call_on_residues("stage", Lookup(self.bases), contract, r, table, k)

    def _copied_before(self, r: Ref, a: Ref) -> int:
        """The elements that the last step copied, if this copy can join it."""
        if not (
            self._copy and self._copy[0] is self.steps[-1] and self._copy[0].loops == self.loops
        ):
            return 0
        last, count = self._copy
        length = count * self.element_bytes
        is_next = (r, a) == tuple(each.plus(length) for each in last.arguments)
        is_apart = r[:2] != a[:2] or abs(r.offset - a.offset) > length
        return count if is_next and is_apart and count < _MOST_COPIED else 0

    def call(self, kernel: str, *arguments: Ref, keeps_flag: bool | Ref = False) -> None:
        if kernel != "copy":
            super().call(kernel, *arguments, keeps_flag=keeps_flag)
            return
        if before := self._copied_before(*arguments):
            self.steps.pop()
        stage = Stage(self.bases, tuple(map(Sum.of, range(before + 1))))
        places = (each.plus(-before * self.element_bytes) for each in arguments)
        contract = self._same_values(before + 1, self.bases, self.bases)
        self.call_on_residues("stage", stage, contract, *places)
        self._copy = self.calls[-1], before + 1
