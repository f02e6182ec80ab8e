"""Find the witnesses for a kernel that returns a flag: its bits, and the number that it tests."""

import random
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from ..kernel.definitions import Definitions
from ..kernel.derivation import Derivation
from ..kernel.facts import Context, Fact
from ..kernel.polynomial import Word, affine, atoms_in, evaluate, terms_of, variable, weighted
from ..machine.atoms import Atoms
from .samples import values_of

# For each execution, and each OR that it tests: the words of the OR, least significant first.
_ORDERS = WeakKeyDictionary[Definitions, dict[Word, list[Word]]]()


def truths(atoms: Atoms, returned: Word, lanes: int) -> list[Word]:
    """A bit for each lane. With one lane, the flag is all ones or zero."""
    bits = sorted((abs(c), c > 0, m) for m, c in terms_of(returned).items() if m)
    if len(bits) == lanes and all(len(m) == 1 and atoms.span(m) == (0, 1) for *_, m in bits):
        return [variable(m[0]) if is_direct else 1 - variable(m[0]) for _, is_direct, m in bits]
    return [atoms.split(atoms.split(returned, lane)[1], 1)[0] for lane in range(lanes)]


def _tested_by(context: Context, bit: int) -> Word | None:
    """x + 2^bits - 1 carries unless x is zero, and 2^bits - x carries only if it is."""
    atom = context.atoms[bit]
    if atom.kind != "high" or (atom.least, atom.most) != (0, 1):
        return None
    options = (atom.operands[0] - ((1 << atom.bits) - 1), (1 << atom.bits) - atom.operands[0])
    fits = (word for word in options if context.atoms.interval(word)[0] == 0)
    return next(fits, None)


def _leaves(context: Context, word: Word) -> Iterator[Word]:
    """The words that were ORed together, in that order."""
    waiting = [word]
    while waiting:
        if (word := waiting.pop()) in context.atoms.ors:
            waiting += context.atoms.ors[word][::-1]
        else:
            yield word


def _in_order(atoms: Atoms, leaves: list[Word], residue_of: Word, p: int) -> list[Word]:
    """A compiler may OR the words in any order. One sample shows which word is which."""
    source = random.Random(0)
    inputs = (x for x, atom in enumerate(atoms.all) if atom.kind == "input")
    values = values_of(atoms, {x: source.randint(0, atoms[x].most // 2) for x in inputs})
    residue, bits = evaluate(residue_of, values) % p, atoms.word_bits
    found = [evaluate(leaf, values) for leaf in leaves]
    wanted = [residue >> bits * index & atoms.word_max for index in range(len(leaves))]
    if sorted(found) != sorted(wanted):
        return leaves
    return sorted(leaves, key=lambda leaf: wanted.index(found[leaves.index(leaf)]))


def tested_number(atoms: Atoms, truth: Word, residue_of: Word, p: int) -> Word | None:
    """The number whose words the code tests for zero."""
    if isinstance(truth, int):
        return residue_of - atoms.interval(residue_of)[0] // p * p
    context, line = Context(atoms), affine(truth)
    if (tested := _tested_by(context, line[0]) if line else None) is None:
        return None
    leaves = _in_order(atoms, list(_leaves(context, tested)), residue_of, p)
    _ORDERS.setdefault(atoms, {})[tested] = leaves
    return weighted(leaves, atoms.word_bits)


def _or_bounds(context: Context, whole: Word, bits: int) -> list[Fact]:
    """An OR is at most the number made of its leaves, which is at most a multiple of the OR."""
    nodes, waiting = [], [whole]
    while waiting:
        nodes.append(word := waiting.pop())
        waiting += context.atoms.ors.get(word, ())[::-1]
    leaves = _ORDERS.get(context.atoms, {}).get(whole) or list(_leaves(context, whole))
    number, unit = weighted(leaves, bits), 1 << bits
    scale = (unit ** len(leaves) - 1) // (unit - 1)
    above = Derivation(context, terms_of(number - whole))
    below = Derivation(context, terms_of(whole * scale - number))
    # Going backwards meets the parts before their OR. A part's weight is that of its leaves.
    weights = list[int]()
    for word in reversed(nodes):
        if word in context.atoms.ors:
            over_first, over_second, under_sum = context.or_laws(word)
            first, second = weights.pop(), weights.pop()
            above.subtract(1, under_sum)
            below.subtract(first, over_first)
            below.subtract(second, over_second)
            weights.append(first + second)
        else:
            weights.append(unit ** leaves.index(word))
    return [fact for fact in (above.bounded(0), below.bounded(0)) if fact]


def facts_about_tests(context: Context, word: Word) -> list[Fact]:
    """If the word holds a bit that tests an OR for zero, return what relates the two."""
    for atom in set(atoms_in(word)):
        if (tested := _tested_by(context, atom)) is not None and tested in context.atoms.ors:
            return [
                context.definition(atom),
                *_or_bounds(context, tested, context.atoms[atom].bits),
            ]
    return []
