"""Work out, in program order, what each dropped carry, unused low word and mask must be."""

from collections.abc import Iterator, Sequence
from itertools import islice

from gmpy2 import mpq

from ..kernel.derivation import Derivation
from ..kernel.facts import Context, Fact
from ..kernel.polynomial import (
    Monomial,
    Word,
    affine,
    atoms_in,
    evaluate,
    from_terms,
    substitute,
    terms_of,
    variable,
)
from ..machine.atoms import Atoms
from .bounds import Bounds
from .cases import fix
from .guesses import guesses
from .identities import Identities
from .samples import Samples, Values, is_constant, value_of

_MOST_GUESSES, _LONGEST_SUM, _FEWEST_BITS = 3, 400, 16
_MOST_IDLE_CARRIES = 4


class Lemmas:
    def __init__(
        self, atoms: Atoms, bounds: Bounds, identities: Identities, samples: Samples
    ) -> None:
        self.atoms, self.bounds, self.identities, self.samples = atoms, bounds, identities, samples
        self.context, self.survey, self.budget = bounds.context, bounds.survey, bounds.budget
        # The low words whose high word is dropped, and is not yet accounted for.
        self.wrapped: set[int] = set()
        # Each of these atoms is known to be a function of one bit: that bit, and the function.
        self._follows: dict[int, tuple[int, Word]] = {}
        self._by_values: dict[tuple[int, ...], int] = {}
        self._done: set[int] = set()
        # For each width, this finds a low word that the code does not use by its sample values.
        self._unused_lows: dict[int, dict[tuple[int, ...], int]] = {}
        for low in self.survey.order:
            is_unused = atoms[low].kind == "low" and low not in self.survey.used
            if is_unused and atoms[low].bits >= _FEWEST_BITS and not is_constant(samples[low]):
                self._unused_lows.setdefault(atoms[low].bits, {})[tuple(samples[low])] = low
        self._zero_tests = dict(self._find_zero_tests())
        # Each of these words maps to its top bit, which steers the code.
        self._signs: dict[int, Word] = {
            line[0]: variable(bit)
            for bit in self.survey.selectors
            if atoms[bit].kind == "high" and (line := affine(atoms[bit].operands[0]))
            if line[1:] == (1, 0) and atoms[bit].bits == atoms[line[0]].bits - 1
        }

    def explain(self) -> None:
        """Try each atom that has no lemma yet. A second call gains from what was learnt since."""
        for index in self.survey.order:
            kind = self.atoms[index].kind
            if index not in self._done and kind in self._BY_KIND:
                if self._BY_KIND[kind](self, index):
                    self._done.add(index)
                elif kind == "low" and index + 1 not in self.survey.used:
                    self.wrapped.add(index)
                if index in self.survey.factors:
                    self._narrow(index)
                elif index in self.survey.scaled and index in self._done:
                    self._narrow(index, quick=False)
            self._by_values.setdefault(tuple(self.samples[index]), index)

    def unexplained(self) -> set[int]:
        """The low words whose exact value matters, and whose dropped high word has no lemma."""
        return self.wrapped & self.survey.exactly_used

    def learn(self, atom: int, equation: Fact) -> None:
        """Eliminate the atom by this equation from now on."""
        self.bounds.learn(atom, equation)
        self.identities.learn(atom, equation)
        if self.atoms[atom].kind == "high":
            low = atom - 1
            self.bounds.learn(low, self.context.definition(low), is_top_word=True)
            self.wrapped.discard(low)
            self._done.add(low)

    def _split(self, low: int) -> bool:
        values, ones = self.samples[low], (1 << self.atoms[low].bits) - 1
        if self._field_of_a_mask(low) or (not any(values) and self._equals(low, 0)):
            return True
        if low not in self.survey.used:
            return self._spread_sign(low + 1) or self._unused_low(low)
        if low + 1 not in self.survey.used and self._made_of_unused_lows(low):
            return True
        is_wanted = low in self.survey.exactly_used
        is_dropped = is_wanted and low + 1 not in self.survey.used
        is_mask = is_wanted and set(values) <= {0, ones} and not self.survey.is_small(low)
        if is_mask and not is_constant(values) and self._mask(low):
            return True
        if is_dropped and self._dropped(low):
            return True
        return is_mask and is_dropped and is_constant(values) and self._mask(low)

    def _opened(self, low: int, only_passing: bool) -> tuple[Word, Word]:
        """A value, and the multiple of 2^bits that the low word and its wrapped addends drop."""
        value, bits = self.atoms[low].operands[0], self.atoms[low].bits
        dropped: Word = variable(low + 1)
        while inner := [
            (atom, monomial, c)
            for monomial, c in terms_of(value).items()
            for atom in monomial
            if atom in self.wrapped and not (c << self.atoms[atom].bits) % (1 << bits)
            if not (only_passing and atom in self.survey.exactly_used)
        ]:
            index, monomial, coefficient = max(inner)
            at, atom = monomial.index(index), self.atoms[index]
            factor = from_terms({monomial[:at] + monomial[at + 1 :]: 1})
            value = value + (atom.operands[0] - variable(index)) * factor * coefficient
            dropped = dropped + variable(index + 1) * factor * (coefficient << atom.bits >> bits)
            if len(terms_of(value)) > _LONGEST_SUM:
                break
        return value, dropped

    def _explanations(self, low: int, error: Values) -> Iterator[tuple[Word, Word]]:
        """Yield a value and a rest, with low = value - 2^bits * rest, where the rest is `error`."""
        unit = 1 << self.atoms[low].bits
        for value, dropped in dict.fromkeys(self._opened(low, each) for each in (True, False)):
            tried = set()
            for guess in guesses(self.bounds, self.samples, value, dropped, unit, error):
                rest = self.samples.of(dropped - guess)
                offsets = [x - y for x, y in zip(rest, error, strict=True)]
                if is_constant(offsets) and (guess := guess + offsets[0]) not in tried:
                    tried.add(guess)
                    yield value - guess * unit, dropped - guess

    def _dropped(self, low: int) -> bool:
        """The word may be the true sum. If the code tests its sign, it may be a signed one."""
        for sign in dict.fromkeys((0, self._signs.get(low, 0))):
            error = self.samples.of(-sign)
            for _, rest in islice(self._explanations(low, error), _MOST_GUESSES):
                if equation := self.bounds.zero(rest + sign):
                    self.learn(low + 1, equation)
                    return True
        return False

    def _mask(self, low: int) -> bool:
        """A word that is -1 or 0, read as a signed number, is a bit times all ones."""
        error = [-bool(value) for value in self.samples[low]]
        for signed, rest in islice(self._explanations(low, error), _MOST_GUESSES):
            ends = self.bounds.within(-signed, ((0, 1), (1, -1)))
            if not ends or (bit := self._name_bit(-signed, ends)) is None:
                continue
            if equation := self.bounds.zero(rest + variable(bit)):
                self.learn(low + 1, equation)
                ones = (1 << self.atoms[low].bits) - 1
                return self._is(low, variable(bit) * ones, bit)
        return False

    def _spread_sign(self, high: int) -> bool:
        """The top bits of a small signed word are all copies of its sign."""
        values, most = self.samples[high], self.atoms[high].most
        if most <= 1 or set(values) != {0, most}:
            return False
        bit = self._by_values.get(tuple(value // most for value in values))
        if bit is None or bit not in self.bounds.selectors:
            return False
        return self._is(high, variable(bit) * most, bit)

    def _name_bit(self, word: Word, ends: Sequence[Fact]) -> int | None:
        if isinstance(word, int):
            return None
        [bit] = atoms_in(self.atoms.alias(word))
        definition = self.context.definition(bit)
        for (limit, sign), fact in zip(((0, 1), (1, -1)), ends, strict=True):
            derivation = Derivation(self.context, terms_of((variable(bit) - limit) * sign))
            derivation.subtract(-sign, definition)
            derivation.subtract(1, fact)
            if bound := derivation.bounded(0):
                self.context.narrow(bound)
        self.samples.add(bit)
        self.bounds.add_selector(bit)
        self.identities.learn(bit, definition, only_alone=True)
        return bit

    def _is(self, atom: int, word: Word, bit: int | None = None) -> bool:
        """Prove that the atom equals the word, which is a function of the bit if there is one."""
        if self.samples[atom] != self.samples.of(word):
            return False
        equation = self.bounds.zero(variable(atom) - word)
        if equation:
            self.learn(atom, equation)
            self._follows |= {} if bit is None else {atom: (bit, word)}
        return bool(equation)

    def _in_both_cases(self, word: Word, bit: int) -> list[int]:
        """For a word that follows the bit. The samples may have only one of its values."""
        for atom in set(atoms_in(word)) - {bit}:
            word = substitute(word, atom, self._follows[atom][1])
        return [evaluate(word, {bit: value}) for value in (0, 1)]

    def _as_function(self, index: int) -> tuple[Word, int] | None:
        """If its operands follow one bit, return the atom as such a function, and the bit."""
        atom = self.atoms[index]
        parts = (each for word in atom.operands for each in atoms_in(word))
        bits = {self._follows[each][0] if each in self._follows else each for each in parts}
        if len(bits) != 1 or self.context.bounds(bit := bits.pop()) != (0, 1):
            return None
        cases = zip(*(self._in_both_cases(word, bit) for word in atom.operands), strict=True)
        clear, set_ = (value_of(atom, operands) for operands in cases)
        return variable(bit) * (set_ - clear) + clear, bit

    def _field_of_a_mask(self, low: int) -> bool:
        if not self._follows or not (high := self._as_function(low + 1)):
            return False
        rest = self._as_function(low)
        return bool(rest and self._is(low + 1, *high) and self._is(low, *rest))

    def _masked(self, index: int) -> bool:
        """An AND with a mask is a product with its bit. One of words with no common bit is 0."""
        x, y = self.atoms[index].operands
        if self._follows and (function := self._as_function(index)):
            return self._and_of_masks(index, *function)
        for mask, word in ((x, y), (y, x)):
            for bit in {self._follows[a][0] for a in atoms_in(mask) if a in self._follows}:
                keeps = (variable(bit), 1 - variable(bit))
                if any(self._is(index, word * keep) for keep in keeps):
                    return True
        return False

    def _and_of_masks(self, index: int, word: Word, bit: int) -> bool:
        """Both operands follow one bit, so each case has a known result."""
        operands = self.atoms[index].operands
        tables = [self._in_both_cases(each, bit) for each in operands]
        known = [
            self.bounds.zero(x - table[0] - variable(bit) * (table[1] - table[0]))
            for x, table in zip(operands, tables, strict=True)
        ]

        def in_case(case: Context, value: int) -> Fact:
            def fixed(claim: Word, equation: Fact | None) -> Fact:
                assert equation
                derivation = Derivation(case, terms_of(claim))
                derivation.subtract(1, equation)
                fix(case, derivation, {bit})
                return derivation.equation()

            x, y = (table[value] for table in tables)
            values = [
                fixed(*pair) for pair in zip((operands[0] - x, operands[1] - y), known, strict=True)
            ]
            return fixed(variable(index) - word, case.evaluated(index, x, y, values))

        if all(known):
            self.learn(index, self.context.by_cases(bit, 0, in_case))
            self._follows[index] = bit, word
        return all(known)

    def _selection(self, index: int) -> bool:
        """A carry that varies may yet be constant whenever the word that drops it is selected."""
        operand = candidate = self.atoms[index].operands[0]
        if self.survey.is_small(index):
            return False
        for low in self.wrapped.intersection(atoms_in(operand)):
            parts = {m: c for m, c in terms_of(operand).items() if m.count(low) == 1}
            chosen = from_terms({tuple(a for a in m if a != low): c for m, c in parts.items()})
            if isinstance(chosen, int) or not self.bounds.selectors.issuperset(atoms_in(chosen)):
                continue
            value, dropped = self._opened(low, only_passing=True)
            pairs = zip(self.samples.of(chosen), self.samples.of(dropped), strict=True)
            if len(seen := {carry for is_chosen, carry in pairs if is_chosen}) == 1:
                unwrapped = value - (seen.pop() << self.atoms[low].bits)
                candidate = candidate + chosen * (unwrapped - variable(low))
        return candidate != operand and self._is(index, candidate)

    def _find_zero_tests(self) -> Iterator[tuple[int, Word]]:
        """Yield each word that is compared with zero, and a bit that is set unless it is zero."""
        for low in self.survey.order:
            atom = self.atoms[low]
            if atom.kind == "low" and low + 1 in self.survey.used:
                line, unit = affine(atom.operands[0]), 1 << atom.bits
                if line and line[1:] == (1, unit - 1):
                    yield line[0], variable(low + 1)
                elif line and line[1:] == (-1, unit):
                    yield line[0], 1 - variable(low + 1)

    def _unused_low(self, low: int) -> bool:
        """The code may leave out a low word because it is another word, or cancels one."""
        values, unit = self.samples[low], 1 << self.atoms[low].bits
        if is_constant(values):
            return bool(values[0]) and self._equals(low, values[0])
        same = self._by_values.get(tuple(values), low)
        if same < low and self._equals(low, variable(same)):
            return True
        other = self._by_values.get(tuple(-value % unit for value in values), low)
        test = self._zero_tests.get(other) if other < low else None
        if test is None or low + 1 in atoms_in(test):
            return False
        return self._equals(low, test * unit - variable(other))

    def _made_of_unused_lows(self, low: int) -> bool:
        """The two halves of a product may be worked out apart. The low half is then made of the
        low words that the work on the high half leaves unused."""
        values, rest = self.samples[low], self.atoms[low].bits
        whole: Word = 0
        parts: list[int] = []
        while rest:
            for bits, table in self._unused_lows.items():
                part = table.get(tuple(value % (1 << bits) for value in values), low)
                is_free = part != low and part not in self._done
                if is_free and bits <= rest and not self.survey.is_made_from(part, low):
                    break
            else:
                return False
            whole = whole + variable(part) * (1 << self.atoms[low].bits - rest)
            values, rest, parts = [value >> bits for value in values], rest - bits, [*parts, part]
        is_equal = self._equals(low, whole)
        self._done.update(parts if is_equal else ())
        return is_equal

    def _are_idle_carries(self, monomials: Sequence[Monomial]) -> bool:
        """Code may start a sum with a flag that the sum before is known to have left clear."""
        carries = sorted(each[0] for each in monomials if len(each) == 1)
        if len(carries) < len(monomials) or len(carries) > _MOST_IDLE_CARRIES:
            return False
        if any(self.atoms[each].kind != "high" or any(self.samples[each]) for each in carries):
            return False
        return all(self._is(each, 0) for each in carries)

    def _equals(self, low: int, word: Word) -> bool:
        """Show that the two differ by a multiple of 2^bits, and then by less than that."""
        difference, unit = variable(low) - word, 1 << self.atoms[low].bits
        derivation = self.budget.attempt(lambda: self.identities.rewritten(difference, unit))
        if not derivation:
            return False
        if left := [monomial for monomial, c in derivation.terms.items() if c % unit]:
            return self._are_idle_carries(left) and self._equals(low, word)
        ends = self.bounds.within(difference, ((1 - unit, 1), (unit - 1, -1)))
        if not ends:
            return False
        link, share = derivation.equation(), mpq(1, unit)
        quotient, sides = {m: c * share for m, c in derivation.terms.items()}, list[Fact]()
        for sign, end in zip((1, -1), ends, strict=True):
            side = Derivation(self.context, {m: sign * c for m, c in quotient.items()})
            side.subtract(-sign * share, link)
            side.subtract(share, end)
            sides += filter(None, [side.bounded(0)])
        derivation.subtract(unit, self.context.both_ways(*sides))
        for tactic in (self.bounds, self.identities):
            tactic.learn(low, derivation.equation())
            tactic.learn(low + 1, self.context.definition(low))
        return True

    def _narrow(self, index: int, quick: bool = True) -> None:
        """Find how many bits a top word has, so that its products can be bounded word by word."""
        least, most = self.context.bounds(index)
        seen = max(self.samples[index]).bit_length()
        for bits in range(seen, min(seen + 3, most.bit_length())) if least >= 0 else ():
            if facts := self.bounds.within(variable(index), [((1 << bits) - 1, -1)], quick):
                return self.context.narrow(facts[0])

    _BY_KIND = {"low": _split, "alias": _selection, "and": _masked}  # noqa: RUF012
