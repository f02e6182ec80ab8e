"""From residues back to words, on the scalar multiplier."""

from dataclasses import dataclass

from ...algebra.field import split_words
from ...ir.program import Place, Value
from ..words.arithmetic import WordArithmetic
from ..words.long import divided
from ..words.numbers import Number, add, constant
from .bases import Bases


@dataclass(frozen=True)
class Leaving:
    """The digits of the second base and their excess are each multiplied by a weight modulo p."""

    bases: Bases

    def _digits(self, words: WordArithmetic) -> list[Value]:
        form = self.bases.form
        pointer = words.code.program.parameters["a"]
        start = self.bases.element_bytes // 2
        offsets = (start + form.size * at for at in range(len(self.bases.second.moduli)))
        return [
            words.code.input(Place(pointer, at, form.size), form.word_below - 1) for at in offsets
        ]

    def write(self, words: WordArithmetic) -> None:
        bases, code, field = self.bases, words.code, words.field
        whole = bases.second.product
        code.stage = "the sum of the digits, rounded"
        digits = self._digits(words)
        total = constant(code, 1 << bases.bits - 1)
        for digit in digits:
            total = add(code, total, Number((digit,), code.limits[digit]))
        excess = code.shifted(total.words[0], "lsr", bases.bits)
        weights = [*(whole // modulus for modulus in bases.second.moduli), -whole]
        scale = (field.layout.radix << code.word_bits) * pow(bases.radix, -1, field.p)
        most = (total.most + (1 << code.word_bits)) * field.p
        columns = code.columns(most)
        for index, (digit, weight) in enumerate(zip([*digits, excess], weights, strict=True)):
            code.stage = f"digit {index} times its weight"
            for column, word in enumerate(split_words(weight * scale % field.p, code.word_bits)):
                columns.add_product(column, code.constant(word), digit)
        quotient = divided(words, most, columns.close_complete(), code.word_bits)
        [result] = words.contract.outputs[0].parts
        words.store(words.parts[result], Number.of(code, quotient, most >> code.word_bits))
