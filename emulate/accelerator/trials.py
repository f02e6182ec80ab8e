"""Runs of a design, with the results that integers give. The test bench makes them too."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..model.formulas import Formula
from ..model.formulas.formula import residue
from ..model.formulas.integers import Element, IntegerField
from ..sike.parameters import parameters_for
from ..sike.sidh import Sidh
from .design import FORMULA, Design
from .exchange_blocks import BASIS, CARRIED, KEY, PARTIES

_SIMULATED_WORDS = 100_000
_MOST_CASES = 40


class Part(NamedTuple):
    variable: str
    register: int
    value: int


class Trial(NamedTuple):
    # This begins a sentence about a wrong result.
    when: str
    round: str
    given: Sequence[Part]
    wanted: Sequence[Part]
    secret: int = 0


def _parts(design: Design, names: Iterable[str], values: Iterable[Element]) -> list[Part]:
    return [
        Part(name, design.variable(name) + index, part)
        for name, value in zip(names, values, strict=True)
        for index, part in enumerate(value.parts)
    ]


def _cases(design: Design, formula: Formula) -> Iterator[Trial]:
    """Random values and edge values take turns."""
    field = IntegerField(p := design.p, formula.in_fp2)
    numbers = random.Random(0)
    edges = 0, 1, p - 1, (p + 1) // 2
    for case in range(max(2, min(_MOST_CASES, _SIMULATED_WORDS // max(1, len(design.rom))))):
        parts = (numbers.choice(edges) if case % 2 else numbers.randrange(p) for _ in iter(int, 1))
        inputs = [
            field.element(*(next(parts) for _ in range(design.width))) for _ in formula.inputs
        ]
        outputs = formula.evaluate(inputs, lambda value: field.element(residue(value, p)))
        given = _parts(design, (f"in {name}" for name in formula.inputs), inputs)
        wanted = _parts(design, (f"out {name}" for name in formula.outputs), outputs)
        yield Trial(f"in case {case}", FORMULA, given, wanted)


def _rounds(design: Design, seed: int) -> Iterator[Trial]:
    """Each party gets the key that the design made for the other, since that is checked."""
    parameters = parameters_for(design.p)
    sidh = Sidh(parameters, IntegerField(design.p))
    numbers = random.Random(seed)
    secrets = {n: numbers.getrandbits(parameters.ladder_bits(x)) for n, x in PARTIES.items()}
    keys = {name: sidh.public_key(party, secrets[name]) for name, party in PARTIES.items()}
    j = _parts(design, ["j"], [sidh.shared(PARTIES["Alice"], secrets["Alice"], keys["Bob"])])
    for name, party in PARTIES.items():
        own, other = parameters.bases(party)
        given = _parts(design, (*BASIS, *CARRIED), sidh.elements((*own, *other)))
        key = _parts(design, KEY, keys[name])
        yield Trial(f"after {name}'s first round", f"{name} 1", given, key, secrets[name])
    for name, others_key in zip(PARTIES, reversed(keys.values()), strict=True):
        given = _parts(design, BASIS, others_key)
        yield Trial(f"after {name}'s second round", f"{name} 2", given, j, secrets[name])


def trials(design: Design, seed: int = 0) -> Iterator[Trial]:
    """The seed is for the secrets of an exchange."""
    return _cases(design, design.formula) if design.formula else _rounds(design, seed)
