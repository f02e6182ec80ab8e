"""The algebra in saturated words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import starmap, zip_longest

from emulate.errors import BadInput
from emulate.model.contract import Contract

from ...algebra.expansion import combined, most_of, operand, sum_of_products
from ...algebra.field import Field, multiple_above
from ...algebra.protocol import Arithmetic, Part, Product
from ...ir.program import Value
from ...tuning.choices import PRODUCT_METHOD, REDUCTION_METHOD
from .columns import Columns
from .memory import WordMemory
from .modular import Modular
from .numbers import Chain, Number, add, bits_from, constant
from .products import Multiply, Pause, Products, Reduce, double_product

_ZERO = Number((), 0, "0")


class WordArithmetic(Arithmetic[Number]):
    fp2_products = ("three products", "sums of products")

    def __init__(
        self,
        contract: Contract,
        field: Field,
        modular: Modular,
        product_methods: Mapping[str, Multiply],
        reductions: Mapping[str, Reduce],
    ) -> None:
        super().__init__(contract)
        self.field, self.modular, self.code = field, modular, modular.code
        self.memory = WordMemory(self.code, self.layout)
        self._product_methods, self._reductions = product_methods, reductions
        self._wide_modulus = field.wide_below

    def load(self, part: Part) -> Number:
        if part.argument.kind == "word":
            self.code.stage = f"the low bits of {part.name}"
            return Number((self.memory.word(part),), part.below - 1, part.name)
        return replace(self.memory.number(part), meaning=operand(part))

    def store(self, part: Part, x: Number) -> None:
        x = x if self.is_exact else self.modular.reduce_below(x, part.below)
        if x.most >= part.below:
            name = self.contract.operation.name
            raise BadInput(f"the result of {name} could be out of its range")
        self.memory.store_number(part, x)

    def add(self, x: Number, y: Number, goal: Part | None) -> Number:
        if goal and not self.is_exact and not goal.is_double:
            return self.modular.add(x, y, goal.below)
        self.code.stage = title = f"{x.name} + {y.name}"
        total, words = add(self.code, x, y), self.field.words
        if not goal or self.is_exact:
            meaning = combined((1, x.meaning), (1, y.meaning))
            return replace(total, name=f"({title})", meaning=meaning)
        # The low half of the modulus is zero, so only the high half needs correcting.
        high = Number(total.words[words:], total.most // (radix := self.field.radix))
        high = self.modular.subtract_if_at_least(high, self._wide_modulus // radix)
        return Number(total.words[:words] + high.words, (high.most + 1) * radix - 1)

    def subtract(self, x: Number | None, y: Number, goal: Part | None) -> Number:
        x, modular = x or _ZERO, self.modular
        if goal and not self.is_exact and not goal.is_double:
            return modular.subtract(x, y, goal.below)
        if goal and not self.is_exact:
            self.code.stage = f"{x.name} - {y.name}"
            modulus = multiple_above(self._wide_modulus, y.most)
            return modular.subtract_exactly(x, y, modulus, max(x.most, modulus - 1))
        offset = self.contract.offset if goal else multiple_above(self.p, y.most)
        lift = self.layout.bound_text(offset)
        title = f"{x.name} - {y.name} + {lift}" if x.words else f"{lift} - {y.name}"
        self.code.stage = title
        meaning = combined((1, x.meaning), (-1, y.meaning), (offset, {(): 1}))
        return replace(modular.lifted_difference(x, y, offset), name=f"({title})", meaning=meaning)

    def scale(self, x: Number, factor: int) -> Number:
        self.code.stage = title = f"{factor} * {x.name}"
        if factor == 2:
            scaled = add(self.code, x, x)
        else:
            word = self.code.constant(factor)
            scaled = self.modular.plus_multiple((), word, x.words, factor * x.most)
        return replace(scaled, name=f"({title})", meaning=combined((factor, x.meaning)))

    def _product_method(self) -> Multiply:
        self.code.allow_halves(self.field.is_plain or "sparse" in self._reductions)
        return self._product_methods[self.code.choose(PRODUCT_METHOD, self._product_methods)]

    def _only_added(self, products: Products) -> Products:
        return [
            Product(x if sign > 0 else self.subtract(None, x, None), y) for x, y, sign in products
        ]

    def multiply(self, products: Products, goal: Part | None) -> Number:
        x, y, _ = products[0]
        if y.name in self.parts and self.parts[y.name].argument.kind == "word":
            self.code.stage = f"{x.name} * {y.name}"
            return self.modular.plus_multiple((), y.words[0], x.words, x.most * y.most)
        products = self._only_added(products)
        meaning = sum_of_products((x.meaning, y.meaning, 1) for x, y, _ in products)
        total = double_product(self.code, self._product_method(), *products)
        return replace(total, meaning=meaning)

    def reduce(self, products: Products, addend: Number | None, goal: Part) -> Number:
        code, products = self.code, self._only_added(products)
        meaning = sum_of_products((x.meaning, y.meaning, 1) for x, y, _ in products)
        most = sum(x.most * y.most for x, y, _ in products)
        if addend:
            most = most_of(combined((1, meaning), (1, addend.meaning)), self.parts)
        elif all(x.meaning and y.meaning for x, y, _ in products):
            most = min(most, most_of(meaning, self.parts))

        def fill(columns: Columns) -> Iterator[Pause]:
            columns.merges_by_multiplying = code.unit.is_quick and len(products) + bool(addend) > 1
            columns.add_words(0, addend.words if addend else ())
            return self._product_method()(code, columns, products) if products else iter(())

        # The search varies its questions in the order of asking, and does best with these first.
        code.columns(0)
        reduction = self._reductions[code.choose(REDUCTION_METHOD, self._reductions)]
        return reduction(code, self.field, most, fill)

    def add_and_subtract(self, x: Number, y: Number) -> tuple[Number, Number]:
        self.code.stage = f"{x.name} + {y.name} and {x.name} - {y.name}"
        return self.modular.add_and_subtract(x, y, multiple_above(self.p, y.most))

    def subtract_and_return_borrow(self, x: Number, y: Number) -> Number:
        if y.most > x.most:
            raise BadInput(f"in {self.contract.operation.name}, a + b must fit in the words of r")
        self.code.stage = f"{x.name} - {y.name}"
        chain = Chain(self.code, "sub", x.words, y.words)
        difference = Number.of(self.code, chain, x.most)
        self.memory.return_flag(chain.borrow_mask())
        return difference

    def halve(self, x: Number, goal: Part) -> Number:
        return self.halved(self.modular.reduce_below(x, max(self.parts[x.name].below, self.p)))

    def halved(self, x: Number) -> Number:
        code = self.code
        code.stage = "(a >> 1) + (a & 1) * (p + 1) / 2"
        odd = code.compute("and", x.words[0], code.constant(1), limit=1)
        shifted = (bits_from(code, x, code.word_bits * i + 1) for i in range(len(x.words)))
        multiple = constant(code, (self.p + 1) // 2).words
        return self.modular.plus_multiple(shifted, odd, multiple, (x.most + self.p) // 2)

    def move_if(self, condition: Part, target: Part, source: Part, swaps: bool) -> None:
        code, memory = self.code, self.memory
        code.stage = "move by (c & 1) times the difference of each pair of words"
        bit = code.compute("and", memory.word(condition), code.constant(1), limit=1)
        pairs = zip(memory.words(source), memory.words(target), strict=True)
        words = [code.swapped_by_products(bit, *pair) for pair in pairs]
        moved, moved_back = zip(*words, strict=True)
        memory.store_words(target, moved)
        if swaps:
            memory.store_words(source, moved_back)

    def reverse_bytes(self, target: Part, source: Part) -> None:
        self.code.stage = "reverse each word, and their order"
        self.memory.reverse(target, source)

    def return_low_bit(self, x: Number) -> None:
        code = self.code
        bit = code.compute("and", x.words[0], code.constant(1), limit=1)
        self.memory.return_flag(
            bit if self.layout.lanes == 1 else code.compute("sub", code.zero, bit)
        )

    def _borrows_if_zero(self, x: Number) -> Chain:
        code = self.code
        code.stage = "all ones if every word is zero"
        any_bit = reduce(lambda seen, word: code.compute("orr", seen, word), x.words)
        next(less_one := Chain(code, "sub", [any_bit], [code.constant(1)]))
        return less_one

    def return_whether_zero(self, x: Number) -> None:
        x = self.modular.reduce_below(x, self.p)
        self.memory.return_flag(self._borrows_if_zero(x).borrow_mask())

    def one_for_zero(self, x: Number, others: Sequence[Number]) -> list[Number]:
        code, x = self.code, self.modular.reduce_below(x, self.p)
        chain = self._borrows_if_zero(x)
        code.stage = "1 in place of 0"

        mask = None if code.unit.selects else chain.borrow_mask()
        bit = None if mask is None else code.compute("and", mask, code.constant(1), limit=1)

        def chosen(if_zero: Value, otherwise: Value) -> Value:
            if bit is None:
                return code.select(chain.carry, if_zero, otherwise)
            return code.swapped_by_products(bit, if_zero, otherwise)[0]

        def instead(value: int, y: Number) -> Number:
            pairs = zip_longest(constant(code, value).words, y.words, fillvalue=code.zero)
            return Number.of(code, starmap(chosen, pairs), y.most)

        results = [instead(self.layout.radix % self.p, x), *(instead(0, y) for y in others)]
        self.memory.return_flag(chain.borrow_mask() if mask is None else mask)
        return results

    def keep_and_return_whether_reduced(self, x: Number) -> Number:
        code = self.code
        code.stage = "compare with p"
        (chain := Chain(code, "sub", x.words, constant(code, self.p).words)).take(len(x.words))
        mask = chain.borrow_mask()
        code.stage = f"keep {x.name} only if it is below p"
        kept = Number.of(code, (code.compute("and", word, mask) for word in x.words), self.p - 1)
        self.memory.return_flag(mask)
        return kept
