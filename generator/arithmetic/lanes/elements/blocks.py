"""A formula in Fp as a single kernel, for packed elements with one limb of each in a vector."""

from dataclasses import replace

from emulate.model.formulas.meaning import FormulaOperation

from ....algebra.field import multiple_above
from ....algebra.protocol import Product
from ....form.straight import straight
from ....ir.program import CutValue
from ..columns import Columns
from ..radix import Radix
from ..vectors import Vector
from . import unsigned_sums as sums
from .unsigned import UnsignedArithmetic
from .unsigned_sums import Limbs

_PRODUCTS = ("mul", "sqr")
_BITS_TO_ESTIMATE = 3


class _Block:
    def __init__(self, arithmetic: UnsignedArithmetic, operation: FormulaOperation) -> None:
        self.arithmetic = arithmetic
        self.unit = arithmetic.unit
        self.layout = arithmetic.layout
        formula = straight(operation.source, self.layout)
        self.form = form = formula.graph
        parts = {
            entry: arithmetic.parts[part]
            for each in operation.arguments
            for entry, part in zip(each.entries, each.parts, strict=False)
        }
        self.inputs = {node: parts[name] for name, node in formula.inputs.items()}
        self.outputs = [(parts[name], node) for name, node in formula.outputs.items()]
        self.conditions = {node: f"bit_{name}" for name, node in formula.bits.items()}
        steps = map(form.nodes.__getitem__, form.order)
        # Only these are carried. The sums between them wait.
        self.factors = {
            x for each in steps if each.step in (*_PRODUCTS, "select") for x in each.operands
        }
        self.numbers: dict[int, Limbs] = {}

    def _selected(self, bit: int, if_set: Limbs, if_clear: Limbs) -> Limbs:
        unit = self.unit
        unit.stage = "select"
        mask = unit.mask_from_bits(unit.program.parameters[self.conditions[bit]])
        pairs = zip(if_set.vectors, if_clear.vectors, strict=True)
        vectors = [unit.select(mask, *pair) for pair in pairs]
        return Limbs(vectors, if_set.length, max(if_set.most, if_clear.most))

    def _result_of(self, step: str, operands: tuple[int, ...]) -> Limbs:
        unit, p = self.unit, self.layout.p
        x, y = self.numbers[operands[step == "select"]], self.numbers[operands[-1]]
        if step == "select":
            return self._selected(operands[0], x, y)
        if step in _PRODUCTS:
            return self.arithmetic.reduce([Product(x, y)], None, self.outputs[0][0])
        unit.stage = "a sum"
        if step == "add":
            return sums.add(unit, x, y)
        return sums.signed_difference(unit, x if step == "sub" else None, y, p)

    def _less_an_estimate(self, x: Limbs) -> Limbs:
        """Take off the multiple of p that the top limb gives, if p has enough bits there."""
        unit, p = self.unit, self.layout.p
        radix = Radix(p, unit.bits, x.length, 0)
        if x.most < self.layout.element_below or not p >> radix.top_shift + _BITS_TO_ESTIMATE:
            return x
        unit.stage = "subtract a multiple of p, estimated from the top limb"
        vectors = sums.normal(unit, x).vectors
        reciprocal = unit.constant((1 << unit.bits + radix.top_shift) // p)
        _, quotient = unit.multiply_add((unit.zero, unit.zero), vectors[-1], reciprocal)
        columns = Columns(unit)
        columns.replace_all(vectors)
        columns.add_constant_row(radix.centred_digits(-p), quotient, 0, range(x.length))
        most = p + (1 << radix.top_shift) + p * vectors[-1].most // unit.digit_max
        return Limbs(list(map(columns.total, range(x.length))), x.length, most)

    def _is_corrected(self, node: int, x: Limbs) -> bool:
        """On its way out. That is far easier to prove if it starts from a cut."""
        is_stored = any(node == each for _, each in self.outputs)
        return is_stored and x.most >= self.layout.element_below

    def _plainly_short(self, limb: Vector) -> Vector:
        """The mask changes nothing, but a cut keeps only the range that the code shows."""
        mask = self.unit.constant((1 << limb.most.bit_length()) - 1)
        return self.unit.op("and", limb.limbs, limb, mask)

    def _carried(self, node: int, x: Limbs) -> Limbs:
        """Past half of R, a product would be no smaller than its factors."""
        unit, layout = self.unit, self.layout
        unit.stage = "carry"
        if x.most > layout.radix // 2:
            x = sums.reduce_below(unit, self._less_an_estimate(x), layout.p, layout.element_below)
        below = multiple_above(layout.p, x.most)
        x = sums.normal(unit, replace(x, most=below - 1))
        if self._is_corrected(node, x):
            x = replace(x, vectors=[*x.vectors[:-1], self._plainly_short(x.vectors[-1])])
        words = [each.value for each in x.vectors]
        unit.program.cuts[self.form.lines[node]] = CutValue(below, words)
        return x

    def _made(self, node: int) -> Limbs:
        step, operands, value = self.form.nodes[node]
        if step == "input":
            return replace(self.arithmetic.load(self.inputs[node]), name="t")
        if step == "constant":
            residue = value[0] * self.layout.radix % self.layout.p
            return sums.constant(self.unit, residue, self.layout.limbs)
        found = self._result_of(step, operands)
        is_large = found.most > self.layout.radix // 2
        needs_carry = node in self.factors or self._is_corrected(node, found) or is_large
        return self._carried(node, found) if needs_carry else found

    def write(self) -> None:
        for node in self.form.order:
            if node not in self.conditions:
                self.numbers[node] = self._made(node)
        for part, node in self.outputs:
            self.arithmetic.store(
                part, replace(self._less_an_estimate(self.numbers[node]), name="t")
            )


def block(arithmetic: UnsignedArithmetic) -> None:
    operation = arithmetic.contract.operation
    assert isinstance(operation, FormulaOperation)
    _Block(arithmetic, operation).write()
