"""Claims about a run of the code. The tactics find a proof of each, and the kernel confirms it."""

from collections.abc import Iterator, Sequence

from ..kernel.derivation import confirm_multiple
from ..kernel.facts import Context, require, require_integral
from ..kernel.polynomial import Word, atoms_in, terms_of, variable, weighted
from ..machine.atoms import Atoms
from ..outcome import Stuck
from ..tactics.flags import tested_number
from ..tactics.normal_forms import NormalForms
from ..tactics.prover import Claim, find_proofs
from ..tactics.samples import Input

__all__ = [
    "Claim",
    "Input",
    "claims_on_a_zero_test",
    "discharge",
    "discharge_congruences",
    "witness",
]


def witness(atoms: Atoms, word: Word) -> Word:
    """A word that a tactic chose. It needs only to be an integer that the inputs determine."""
    require_integral(terms_of(word))
    atoms.require_data(word)
    return word


def claims_on_a_zero_test(atoms: Atoms, truth: Word, value: Word, p: int) -> Iterator[Claim]:
    """Any number will do that is the value's residue, and is zero just when the bit is set."""
    if (found := tested_number(atoms, truth, value, p)) is None:
        raise Stuck("cannot show that its result is a test for zero")
    number = witness(atoms, found)
    yield Claim("it tests the right residue", "multiple", number - value)
    yield Claim("the number that it tests is below p", "never negative", p - 1 - number)
    yield Claim("true means zero", "never negative", -truth * number)
    yield Claim("false means not zero", "never negative", number - (1 - truth))


def discharge_congruences(atoms: Atoms, claims: Sequence[Claim]) -> None:
    """For claims modulo powers of two, about code that only works on single words."""
    forms = NormalForms(context := Context(atoms))
    for claim in claims:
        if (fact := forms.multiple(claim.word, claim.modulus)) is None:
            raise Stuck(f"cannot show that {claim.sentence}")
        confirm_multiple(context, fact, claim.word, claim.modulus)


def discharge(atoms: Atoms, numbers: Sequence[Input], claims: Sequence[Claim], p: int) -> None:
    """Raise Stuck unless every claim holds whenever each of the numbers is in its range."""
    inputs = {}
    for number in numbers:
        if number.digits:
            whole = weighted([variable(digit) for digit in number.digits], number.bits)
            [name] = atoms_in(atoms.new("alias", number.least, number.most, whole))
            inputs[name] = number
    context, facts = find_proofs(atoms, inputs, p, claims)
    require(context.atoms is atoms, "the proofs are about other code")
    for claim, fact in zip(claims, facts, strict=True):
        if claim.kind == "multiple":
            confirm_multiple(context, fact, claim.word, claim.modulus or p)
        else:
            context.confirm(fact, claim.word, is_equation=claim.kind == "zero")
