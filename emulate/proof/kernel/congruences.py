"""What is left of a word modulo a small number, once its atoms give way to their definitions."""

from collections.abc import Container, Mapping
from heapq import heappop, heappush

from ..deadline import check_time
from .definitions import Definitions
from .polynomial import Monomial, Terms, Word, terms_of, times


def remainder(
    atoms: Definitions,
    word: Word,
    modulus: int,
    known: Mapping[int, Word],
    kept: Container[int] = (),
) -> dict[Monomial, int]:
    """Terms that are congruent to the word, if each known atom is congruent to its word.

    The latest atom goes first, so that terms cancel before they are multiplied out. The kept atoms
    stay as they are.
    """
    check_time()
    terms: dict[Monomial, int] = {}
    waiting: list[tuple[int, Monomial]] = []

    def add(factor: int, rest: Monomial, addend: Terms) -> None:
        for each, coefficient in addend.items():
            monomial = times(rest, each)
            if monomial not in terms:
                for atom in reversed(monomial):
                    if atom not in kept and (atom in known or atoms[atom].kind in ("low", "alias")):
                        heappush(waiting, (-atom, monomial))
                        break
            terms[monomial] = (terms.get(monomial, 0) + factor * coefficient) % modulus

    add(1, (), terms_of(word))
    while waiting:
        latest, monomial = heappop(waiting)
        if not (factor := terms.pop(monomial)):
            continue
        atom = -latest
        at = monomial.index(atom)
        rest = monomial[:at] + monomial[at + 1 :]
        add(factor, rest, terms_of(known[atom] if atom in known else atoms[atom].operands[0]))
        if atom not in known and atoms[atom].kind == "low":
            add(factor, rest, {(atom + 1,): -1 << atoms[atom].bits})
    return {monomial: each for monomial, each in terms.items() if each}
