"""Guess which sums and products of the known numbers some atoms may spell."""

from collections.abc import Iterator, Sequence
from itertools import product

from ....model.layout import Layout
from ...contracts.pieces import Case
from ...deadline import check_time
from ...kernel.polynomial import Monomial, terms_of
from ..samples import Values
from .lookup import Digits, Lookup
from .trials import Trial

_SMALL = (1, -1, 0, 2, -2, 3, -3, 4, -4, 8, -8)
_MOST_GUESSES = 6000
_LARGEST_MULTIPLIER = 1 << 24
# For each monomial, the coefficients to try.
Menu = dict[Monomial, list[int]]


def _within_means(menu: Menu) -> Menu:
    """The likeliest coefficients come first, so the last ones go."""
    for longest in range(max(map(len, menu.values())), 0, -1):
        guesses = 1
        for each in menu.values():
            guesses *= min(longest, len(each))
        if guesses <= _MOST_GUESSES:
            break
    return {monomial: each[:longest] for monomial, each in menu.items()}


class Numbers:
    def __init__(
        self,
        trial: Trial,
        pool: Sequence[int],
        layout: Layout,
        constants: Sequence[int],
        has_carry: bool,
    ) -> None:
        """`constants` are those of the meaning. With a carry, a number may have a word to spare."""
        self._most_words = layout.limbs + has_carry
        self._trial = trial
        self._pool = pool
        self._layout = layout
        self._constants = [sign * each for each in constants for sign in (1, -1)]

    def _multipliers(self) -> list[int]:
        atoms = self._trial.atoms
        operands = (word for index in self._trial.inner for word in atoms[index].operands)
        own = {abs(c) for word in operands for m, c in terms_of(word).items() if len(m) == 1}
        small = sorted(each for each in own if each < _LARGEST_MULTIPLIER)
        signed = (sign * each for each in small for sign in (1, -1))
        return list(dict.fromkeys((*_SMALL, *signed, *self._constants)))

    def _menus(self, has_product: bool) -> Iterator[Menu]:
        trial, layout = self._trial, self._layout
        factors = self._multipliers()
        offsets = {
            (): [each * layout.radix for each in dict.fromkeys((0, 1, -1, *self._constants))]
        }
        if not has_product:
            halves = (each * (layout.p + 1) // 2 for each in (1, -1, 3, -3))
            rarer = [layout.radix_inverse, *halves, layout.radix]
            sums: Menu = {(place,): [*factors, *rarer] for place in trial.numbers}
            yield sums
            yield sums | offsets
            return
        for scale in dict.fromkeys((layout.radix_inverse, 1)):
            yield {pair: [each * scale for each in factors] for pair in trial.pairs}
        products = {pair: [x * layout.radix_inverse for x in factors] for pair in trial.pairs}
        yield (
            products | {(place,): [0, *filter(None, factors)] for place in trial.numbers} | offsets
        )

    def _sums(self, menu: Menu, coefficients: Sequence[int]) -> Values:
        columns = map(self._trial.of_monomial, menu)
        rows = zip(*columns, strict=True)
        return [sum(c * x for c, x in zip(coefficients, row, strict=True)) for row in rows]

    def _narrow(self, lookup: Lookup, menu: Menu) -> Iterator[list[Digits]]:
        p = self._layout.p
        firsts = {monomial: self._trial.of_monomial(monomial)[0] for monomial in menu}
        addends = [[c * firsts[monomial] % p for c in each] for monomial, each in menu.items()]
        for coefficients, terms in zip(product(*menu.values()), product(*addends), strict=True):
            if lookup.low_words(sum(terms) % p):
                residues = [each % p for each in self._sums(menu, coefficients)]
                if len(set(residues)) > 1:
                    yield lookup.numbers(residues, self._most_words)

    def _wide(self, lookup: Lookup, has_product: bool) -> Iterator[list[Digits]]:
        trial, limbs = self._trial, self._layout.limbs
        wides = [(at,) for at in trial.numbers if len(trial.sources[at].digits) > limbs + 1]
        monomials = [*wides, *(trial.pairs if has_product else ())]
        if self._layout.saturated and 0 < len(monomials) <= 3:
            menu = {each: list(_SMALL[:5]) for each in monomials}
            for coefficients in product(*menu.values()):
                yield lookup.wide_numbers(self._sums(menu, coefficients), limbs)

    def _in_case(self, case: Case, has_product: bool, count: int) -> list[list[Digits]]:
        """For each residue that it finds, the ways to spell it."""
        layout = self._layout
        lookup = Lookup(self._trial.samples[case], self._pool, layout.p, layout.limb_bits, count)
        for menu in filter(None, self._menus(has_product)):
            check_time()
            if found := list(filter(None, self._narrow(lookup, _within_means(menu)))):
                return found
        return list(filter(None, self._wide(lookup, has_product)))

    def found(self, has_product: bool, count: int) -> Iterator[Digits]:
        """On the first `count` samples. The number that the code finishes first comes first."""
        for case in self._trial.samples:
            found = {tuple(ways) for ways in self._in_case(case, has_product, count)}
            for ways in sorted(found, key=lambda ways: (max(ways[0]), ways)):
                yield from ways
