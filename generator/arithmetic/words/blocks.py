"""A formula in Fp as a single kernel.

Every number has an exact bound, and is corrected only as far as its readers need.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from math import isqrt

from emulate.model.formulas.meaning import FormulaOperation

from ...algebra.field import multiple_above, words_needed
from ...algebra.protocol import Product
from ...algebra.shapes import Gap
from ...form.straight import straight
from ...ir.program import CutValue, Value
from ...tuning.choices import Answers, Choices
from .arithmetic import WordArithmetic
from .gaps import folded_sum
from .numbers import Number, add, constant

_PRODUCTS = ("mul", "sqr")
_SIGNS = {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}
_ZERO = Number((), 0, "0")
_LARGEST_FACTOR = (1 << 32) - 1
# One long correction is cheaper than so many short ones.
_FEWEST_JOINED = 3


class Block:
    def __init__(
        self, arithmetic: WordArithmetic, operation: FormulaOperation, tuned: Mapping[str, Answers]
    ) -> None:
        """Each product takes the answers that were best for its operation as a kernel."""
        self._tuned = tuned
        self.arithmetic = arithmetic
        self.code = arithmetic.code
        self.modular = arithmetic.modular
        self.field = field = arithmetic.field
        formula = straight(operation.source, field.layout)
        self.form = formula.graph
        parts = {
            entry: arithmetic.parts[part]
            for each in operation.arguments
            for entry, part in zip(each.entries, each.parts, strict=False)
        }
        self.inputs = {node: parts[name] for name, node in formula.inputs.items()}
        self.outputs = [(parts[name], node) for name, node in formula.outputs.items()]
        self.conditions = {x: arithmetic.parts[f"bit_{name}"] for name, x in formula.bits.items()}
        self.readers: dict[int, list[int]] = defaultdict(list)
        for node in self.form.order:
            for operand in dict.fromkeys(self.form.nodes[node].operands):
                self.readers[operand].append(node)
        self.stored = {node: part for part, node in self.outputs}
        self.element = field.element_below
        # Factors below this bound give a product that needs no more than its usual correction.
        self.factor = field.radix if field.is_plain else isqrt(field.radix * field.p)
        self.factor = max(self.element, self.factor)
        self._numbers: dict[int, Number] = {}
        self._bits: dict[int, Value] = {}
        selections = (x for x in self.form.order if self.form.nodes[x].step == "select")
        self._selections = {self.form.nodes[node].operands: node for node in selections}
        # By a selection, the number that it did not take.
        self._swapped: dict[int | None, Number] = {}
        self._loose: set[int] = set()

    def _integer(self, node: int) -> int | None:
        """Its value, if it is a constant that a word can multiply by."""
        known = self.form.known(node)
        if known is None or self.field.words <= 2:
            return None
        nearest = min(known[0], known[0] - self.field.p, key=abs)
        return nearest if abs(nearest) <= _LARGEST_FACTOR else None

    def _terms(self, node: int) -> list[tuple[int, int]]:
        """The multiples that it is a sum of, if it is one."""
        step, operands, _ = self.form.nodes[node]
        if step in _SIGNS:
            return list(zip(_SIGNS[step], operands, strict=True))
        for x, other in (operands, operands[::-1]) if step == "mul" else ():
            if factor := self._integer(other):
                return [(factor, x)]
        return []

    def _halved(self, node: int) -> int | None:
        """What it is half of, if anything."""
        step, operands, _ = self.form.nodes[node]
        pairs = (operands, operands[::-1]) if step == "mul" else ()
        half = ((self.field.p + 1) // 2,)
        return next((x for x, other in pairs if self.form.known(other) == half), None)

    def _is_product(self, node: int) -> bool:
        is_scaling = self._terms(node) or self._halved(node) is not None
        return self.form.nodes[node].step in _PRODUCTS and not is_scaling

    def _is_private(self, node: int) -> bool:
        return len(self.readers[node]) == 1 and node not in self.stored

    def _flattened(self, node: int) -> tuple[Counter[int], int]:
        """The multiples that it comes to once its private sums are opened, and how many sums."""
        multiples: Counter[int] = Counter()
        count = 1
        for operand in dict.fromkeys(x for _, x in self._terms(node)):
            factor = sum(each for each, x in self._terms(node) if x == operand)
            is_opened = self._is_private(operand) and self._terms(operand)
            inner, more = self._flattened(operand) if is_opened else ({operand: 1}, 0)
            count += more
            for leaf, times in inner.items():
                multiples[leaf] += factor * times
        return multiples, count

    def _is_a_factor(self, node: int) -> bool:
        return node not in self.stored and all(map(self._is_product, self.readers[node]))

    def _bound(self, node: int) -> int:
        """What its readers can take."""
        if node in self.stored:
            return self.stored[node].below
        readers = self.readers[node]
        # A selection passes a factor on as it is.
        is_passed = [self.form.nodes[each].step == "select" for each in readers]
        pairs = zip(readers, is_passed, strict=True)
        if not all(self._is_product(x) or (passed and self._is_a_factor(x)) for x, passed in pairs):
            return self.element
        if self.factor > self.element:
            return self.factor
        # With no room to spare, just one factor of a product may fill its words.
        partners = [x for each in readers for x in self.form.nodes[each].operands if x != node]
        is_merged = any(self._merged(x) for each in readers for x in self.readers[each])
        is_squared = len(partners) < len(readers)
        if is_squared or any(is_passed) or self._loose.intersection(partners) or is_merged:
            return self.element
        self._loose.add(node)
        return self.field.radix

    def _factors(self, node: int, sign: int = 1) -> Product[Number]:
        operands = self.form.nodes[node].operands
        return Product(self[operands[0]], self[operands[-1]], sign)

    def _merged(self, node: int) -> bool:
        """Whether it is a sum of two products that can share a reduction."""
        terms = self._terms(node)
        lone = (self._is_product(x) and self._is_private(x) for _, x in terms)
        return len({x for _, x in terms}) == 2 and all(lone)

    def _product(self, node: int) -> Number:
        terms = self._terms(node) or [(1, node)]
        products = [self._factors(each, sign) for sign, each in terms]
        if not (products := [each for each in products if each.x.most and each.y.most]):
            return _ZERO
        x, y, _ = products[0]
        name = "sum_of_products" if products[1:] else "sqr" if x is y else "mul"
        with self.code.choosing(Choices(self._tuned.get(name))):
            return self.arithmetic.reduce(products, None, self.outputs[0][0])

    def _multiple(self, total: Number | None, factor: int, x: Number) -> Number:
        """total + factor * x, exactly."""
        code, modular = self.code, self.modular
        if factor <= 2:
            x = add(code, x, x) if factor == 2 else x
            return add(code, total, x) if total else x
        most = factor * x.most + (total.most if total else 0)
        return modular.plus_multiple(
            total.words if total else (), code.constant(factor), x.words, most
        )

    def _exact_sum(self, multiples: Counter[int]) -> Number:
        """With a multiple of p that keeps it from going negative."""
        sides: dict[bool, Number | None] = {True: None, False: None}
        numbers = {node: self[node] for node in multiples}
        self.code.stage = "a sum of multiples"
        for node, factor in sorted(multiples.items(), key=lambda each: abs(each[1])):
            if factor:
                sides[factor > 0] = self._multiple(sides[factor > 0], abs(factor), numbers[node])
        more, less = sides[True] or _ZERO, sides[False]
        if less is None:
            return more
        return self.modular.lifted_difference(more, less, multiple_above(self.field.p, less.most))

    def _folded(self, multiples: Counter[int], bound: int) -> Number | None:
        """x + c * y in one pass, if p is just below a power of two and that pays."""
        ordered = sorted(multiples, key=multiples.__getitem__)
        factors = [multiples[node] for node in ordered]
        if len(factors) != 2 or factors[0] != 1 or bound < 2 * self.field.p:
            return None
        if factors[1] <= 2 and not self.code.unit.is_quick:
            return None
        x, y = (self[node] for node in ordered)
        self.code.stage = "a sum, with its top word folded first"
        return folded_sum(self.code, Gap.of(self.field.p), x, factors[1], y)

    def _sum(self, node: int, bound: int) -> Number:
        multiples, count = self._flattened(node)
        lazy = sum(abs(c) * (self.element + (c < 0) * self.field.p) for c in multiples.values())
        if lazy > bound and (folded := self._folded(multiples, bound)):
            return folded
        is_scaled = max(map(abs, multiples.values())) > 1 << count
        if lazy <= bound or count >= _FEWEST_JOINED or is_scaled:
            return self._exact_sum(multiples)
        terms = [(sign, self[operand]) for sign, operand in self._terms(node)]
        (sign, x), (other_sign, y) = terms[0], terms[-1]
        if sign < 0:
            return self.modular.subtract(_ZERO, x, bound)
        return (self.modular.add if other_sign > 0 else self.modular.subtract)(x, y, bound)

    def _selected(self, node: int) -> Number:
        """The other half of a swap is made at the same time."""
        code = self.code
        condition, if_set, if_clear = self.form.nodes[node].operands
        other = self._selections.get((condition, if_clear, if_set))
        if other not in self._swapped:
            x, y = self[if_set], self[if_clear]
            code.stage = "select"
            if condition not in self._bits:
                word = self.arithmetic.memory.word(self.conditions[condition])
                self._bits[condition] = code.compute("and", word, code.constant(1), limit=1)
            found, self._swapped[node] = self.modular.swapped(self._bits[condition], x, y)
            return found
        return self._swapped[other]

    def _forget_limit(self, x: Number) -> None:
        """Past a cut the proof knows only the number's bound, so no carry may rest on more."""
        code, top = self.code, x.words[-1]
        if top not in code.program.constants:
            code.limits[top] = max(code.limits[top], x.most >> code.word_bits * (len(x.words) - 1))

    def _made(self, node: int) -> Number:
        step, _, value = self.form.nodes[node]
        if step == "input":
            return self.arithmetic.load(self.inputs[node])
        if step == "constant":
            return constant(self.code, value[0] * self.field.layout.radix % self.field.p)
        bound = self._bound(node)
        if step == "select":
            found = self._selected(node)
        elif (whole := self._halved(node)) is not None:
            found = self.arithmetic.halved(self[whole])
        elif self._is_product(node) or self._merged(node):
            found = self._product(node)
        else:
            found = self._sum(node, bound)
        found = self.modular.reduce_below(found, bound)
        # Each piece is then as easy to prove as the kernel for its operation.
        below = min(bound, multiple_above(self.field.p, found.most))
        if words_needed(below - 1, self.code.word_bits) == len(found.words):
            found = replace(found, most=below - 1)
            self._forget_limit(found)
        self.code.program.cuts[self.form.lines[node]] = CutValue(found.most + 1, found.words)
        return found

    def __getitem__(self, node: int) -> Number:
        if node not in self._numbers:
            self._numbers[node] = self._made(node)
        return self._numbers[node]

    def write(self) -> None:
        for node in self.form.order:
            is_merged = any(map(self._merged, self.readers[node]))
            if self._merged(node) or (self._is_product(node) and not is_merged):
                self[node]
        for part, node in self.outputs:
            self.arithmetic.store(part, self[node])
