"""Run the definitions on sample inputs. Samples suggest a lemma or rule one out, and no more."""

import random
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..kernel.definitions import Atom, Definitions
from ..kernel.polynomial import Word, evaluate, terms_of

# The values that one atom or word takes, with an entry for each sample.
Values = list[int]


class Input(NamedTuple):
    """A number that a kernel reads: its digits' atoms, their radix in bits, and its range."""

    digits: Sequence[int]
    bits: int
    least: int
    most: int


def value_of(atom: Atom, operands: Sequence[int]) -> int:
    """For an atom with a definition."""
    match atom.kind:
        case "low":
            return operands[0] % (1 << atom.bits)
        case "high":
            return operands[0] >> atom.bits
        case "and":
            return operands[0] & operands[1]
        case "count":
            return operands[0].bit_count()
    return operands[0]


def values_of(atoms: Definitions, inputs: Mapping[int, int]) -> list[int]:
    """Every atom's value for the given input atoms."""
    values: list[int] = []
    for index, atom in enumerate(atoms.all):
        operands = [evaluate(word, values) for word in atom.operands]
        values.append(value_of(atom, operands) if operands else inputs.get(index, 0))
    return values


def is_constant(values: Values) -> bool:
    return values.count(values[0]) == len(values)


def sample(number: Input, turn: int, p: int, generator: random.Random) -> int:
    """The two ends come first. Then random values take turns with those that stress carries."""
    _, bits, least, most = number
    if turn < 2:
        return (least, most)[turn]
    if turn % 2 == 0 or not bits:
        return generator.randint(least, most)
    ones, shifts = (1 << bits) - 1, range(0, most.bit_length(), bits)
    if turn % 6 == 1:
        near = generator.choice((0, p, p // 2, most)) + generator.randint(-2, 2)
        return max(least, min(most, near))
    words = generator.choice(((0, ones), (0, 1, ones // 2, ones - 1, ones, ones)))
    value = sum(generator.choice(words) << shift for shift in shifts)
    value &= (1 << most.bit_length()) - 1
    return value if value <= most else max(least, min(most, value - (1 << shifts[-1])))


class Samples:
    def __init__(
        self, atoms: Definitions, numbers: Sequence[Input], p: int, count: int, order: Iterable[int]
    ) -> None:
        """`order` lists the atoms that are wanted, each after those that it is made from."""
        self.atoms, self.count, self._generator = atoms, count, random.Random(0)
        self._values: dict[int, Values] = {}
        for number in numbers:
            rest = [sample(number, turn, p, self._generator) for turn in range(count)]
            for digit in number.digits[:-1]:
                self._values[digit] = [value % (1 << number.bits) for value in rest]
                rest = [value >> number.bits for value in rest]
            self._values.update(dict.fromkeys(number.digits[-1:], rest))
        for index in order:
            self.add(index)

    def thin_out(self, kept: int) -> None:
        """Past the first samples, keep only those that move an atom which those leave still."""
        chosen = list(range(kept))
        for values in self._values.values():
            if is_constant([values[at] for at in chosen]) and not is_constant(values):
                chosen.append(next(at for at, each in enumerate(values) if each != values[0]))
        self.count = len(chosen)
        self._values = {x: [values[at] for at in chosen] for x, values in self._values.items()}

    def __getitem__(self, index: int) -> Values:
        return self._values[index]

    def __setitem__(self, index: int, values: Values) -> None:
        self._values[index] = values

    def add(self, index: int) -> None:
        if index in self._values:
            return
        atom, values = self.atoms[index], self._values
        operands = [self.of(word) for word in atom.operands]
        if atom.kind in ("low", "high"):
            low = index - (atom.kind == "high")
            ones = (1 << atom.bits) - 1
            values.setdefault(low, [x & ones for x in operands[0]])
            values.setdefault(low + 1, [x >> atom.bits for x in operands[0]])
        elif atom.kind == "alias":
            values[index] = operands[0]
        elif atom.kind == "and":
            values[index] = [x & y for x, y in zip(*operands, strict=True)]
        elif atom.kind == "count":
            values[index] = [x.bit_count() for x in operands[0]]
        else:
            pick = self._generator.randint
            values[index] = [pick(atom.least, atom.most) for _ in range(self.count)]

    def of(self, word: Word) -> Values:
        terms = terms_of(word)
        addends = [[terms.get((), 0)] * self.count]
        for monomial, coefficient in terms.items():
            if monomial:
                term = self._values[monomial[0]]
                for index in monomial[1:]:
                    term = list(map(int.__mul__, term, self._values[index]))
                addends.append(term if coefficient == 1 else [coefficient * x for x in term])
        return list(map(sum, zip(*addends, strict=True)))
