"""Run the tactics on one execution: lightly at first, and harder if that leaves a claim open."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from ..kernel.derivation import Derivation
from ..kernel.facts import Context, Fact
from ..kernel.polynomial import Word, atoms_in, from_terms, terms_of
from ..machine.atoms import Atoms
from ..outcome import Stuck
from .bounds import HEAVY, LIGHT, Bounds, Effort
from .budget import Budget
from .cases import Cases
from .flags import facts_about_tests
from .identities import Identities
from .leftovers import Leftovers
from .lemmas import Lemmas
from .normal_forms import NormalForms
from .samples import Input, Samples
from .survey import Survey


class Claim(NamedTuple):
    # This completes the sentence "cannot show that ...".
    sentence: str
    kind: Literal["zero", "multiple", "never negative"]
    word: Word
    # What it is a multiple of, if not p.
    modulus: int = 0


class _Pass(NamedTuple):
    samples: int
    efforts: Sequence[Effort]
    # The steps of one attempt, and of all of them, for each term in the definitions.
    steps_each: int
    steps_in_all: int
    # Whether it splits on more of the carries, which can as well lose a proof as win one.
    is_thorough: bool = False
    # It looks through so many more samples for rare cases.
    spare_samples: int = 0


_PASSES: tuple[_Pass, ...] = (_Pass(16, LIGHT, 30, 600), _Pass(64, HEAVY, 150, 5000))
_PASSES += (_PASSES[1]._replace(is_thorough=True, spare_samples=448),)
_FEWEST_TERMS, _CASES_OF_A_TEST = 1500, 8


def _says_more_than_its_digits(atoms: Atoms, number: Input) -> bool:
    """A lone digit may be a limb that is wider than the number, if the limbs above it are 0."""
    lowest = atoms[number.digits[0]]
    is_tighter = number.least > lowest.least or number.most < lowest.most
    return len(number.digits) > 1 or is_tighter


class _Search:
    def __init__(
        self, atoms: Atoms, inputs: Mapping[int, Input], p: int, survey: Survey, plan: _Pass
    ) -> None:
        self.atoms, self.p, self.context = atoms, p, Context(atoms)
        operands = (word for index in survey.order for word in atoms[index].operands)
        size = max(_FEWEST_TERMS, sum(len(terms_of(word)) for word in operands))
        self.budget = Budget(size * plan.steps_in_all, size * plan.steps_each)
        count = plan.samples + plan.spare_samples
        self.samples = Samples(atoms, list(inputs.values()), p, count, survey.order)
        if plan.spare_samples:
            self.samples.thin_out(plan.samples)
        self.bounds = Bounds(self.context, survey, plan.efforts, self.budget)
        for whole, number in inputs.items():
            if _says_more_than_its_digits(atoms, number):
                self.bounds.learn_whole(number.digits[-1], self.context.definition(whole))
        identities = Identities(self.context, survey, self.budget)
        self.lemmas = Lemmas(atoms, self.bounds, identities, self.samples)
        self.leftovers = Leftovers(self.lemmas)
        # The latest equation that says what a result is.
        self._value: Fact | None = None

    def seems_true(self, claim: Claim) -> bool:
        values = self.samples.of(claim.word)
        if claim.kind == "never negative":
            return min(values) >= 0
        modulus = claim.modulus or self.p
        return not any(value if claim.kind == "zero" else value % modulus for value in values)

    def prove(self, claim: Claim) -> Fact:
        if claim.kind == "never negative":
            fact = self._never_negative(claim.word) if self.seems_true(claim) else None
        else:
            modulus = 0 if claim.kind == "zero" else claim.modulus or self.p
            fact = self.leftovers.finish(claim.word, modulus)
            if fact is None and claim.modulus:
                fact = NormalForms(self.context).multiple(claim.word, modulus)
            self._value = fact if claim.kind == "zero" else None
        if fact is None:
            raise self._stuck(claim)
        return fact

    def _never_negative(self, word: Word) -> Fact | None:
        terms = terms_of(word)
        if known := facts_about_tests(self.context, word):
            link = Derivation(self.context, terms).equation()
            if fact := self.budget.attempt(
                lambda: Cases(self.context, terms, known, self.budget).prove(
                    terms, 1, 0, link, _CASES_OF_A_TEST
                )
            ):
                return fact
        facts = self.bounds.within(word, [(0, 1)])
        return facts[0] if facts else self._by_its_value(word)

    def _by_its_value(self, word: Word) -> Fact | None:
        """An exact result has the bound of the formula that it is known to equal."""
        if self._value is None:
            return None
        derivation = Derivation(self.context, terms_of(word))
        derivation.subtract(-1, self._value)
        if not (facts := self.bounds.within(from_terms(derivation.terms), [(0, 1)])):
            return None
        derivation.subtract(1, facts[0])
        return derivation.bounded(0)

    def _stuck(self, claim: Claim) -> Stuck:
        """Name the earliest carry that is missing, or else the instruction that gives the word."""
        reason, atoms = f"cannot show that {claim.sentence}", self.atoms
        if claim.kind == "never negative":
            suspects = sorted(atoms_in(claim.word), reverse=True)
        else:
            suspects = sorted({atom for monomial in self.leftovers.left for atom in monomial})
            # With no steps left for the identity, any carry that has no lemma may be the one.
            suspects = suspects or sorted(low + 1 for low in self.lemmas.unexplained())
            if lost := [atom for atom in suspects if atom - 1 in self.lemmas.wrapped]:
                what = "carry" if self.bounds.survey.is_small(lost[0]) else "high word"
                reason += f", since nothing accounts for a {what} that it drops"
                return Stuck(reason, atoms[lost[0]].address)
        addresses = (atoms[atom].address for atom in suspects if atoms[atom].operands)
        return Stuck(reason, next(filter(None, addresses), None))


def find_proofs(
    atoms: Atoms, inputs: Mapping[int, Input], p: int, claims: Sequence[Claim]
) -> tuple[Context, list[Fact]]:
    """Return a fact for each claim, or raise Stuck. Each input is keyed by its whole's atom."""
    for plan in _PASSES:
        survey = Survey(atoms, [claim.word for claim in claims], plan.is_thorough)
        search = _Search(atoms, inputs, p, survey, plan)
        try:
            search.lemmas.explain()
            return search.context, [search.prove(claim) for claim in claims]
        except Stuck:
            if plan is _PASSES[-1] or not all(map(search.seems_true, claims)):
                raise
    raise AssertionError("the last pass returns or raises")
