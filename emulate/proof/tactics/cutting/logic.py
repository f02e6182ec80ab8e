"""Code that decides something word by word: by comparing each with a constant, or by an OR or an
AND of them all. Such logic gives constants in each case of how the number compares with p or 0."""

from collections.abc import Iterator, Sequence

from ...contracts.pieces import Split
from ...kernel.polynomial import Word, affine, atoms_in, terms_of
from ..samples import is_constant
from .trials import Trial

_MOST_MULTIPLES = 3


def _varies_freely(trial: Trial, word: Word) -> bool:
    """It is no mask, and no carry."""
    return any(len(set(each.of(word))) > 2 for each in trial.samples.values())


def _compares_with_a_constant(trial: Trial, index: int) -> bool:
    atom = trial.atoms[index]
    line = affine(atom.operands[0]) if atom.kind == "high" and atom.most == 1 else None
    return bool(line and abs(line[1]) == 1 and line[2] and trial.atoms[line[0]].most > 1)


def _is_logic(trial: Trial, index: int) -> bool:
    atom = trial.atoms[index]
    if atom.kind == "and":
        is_disjoint = all(is_constant(each[index]) for each in trial.samples.values())
        return not is_disjoint and all(_varies_freely(trial, word) for word in atom.operands)
    products = (each for word in atom.operands for each in terms_of(word) if len(set(each)) > 1)
    return any(all(_compares_with_a_constant(trial, x) for x in each) for each in products)


def after_logic(trial: Trial) -> set[int]:
    """The atoms that such logic bears on."""
    found: set[int] = set()
    for index in trial.inner:
        reads = (atom for word in trial.atoms[index].operands for atom in atoms_in(word))
        if not found.isdisjoint(reads) or _is_logic(trial, index):
            found.add(index)
    return found


def splits(trial: Trial, residue: int = 0) -> Iterator[Split | None]:
    """The ways to take a piece apart, the likeliest first."""
    if trial.numbers and not trial.pairs and after_logic(trial):
        # Stray bits above a flag may bring in earlier numbers, which decide nothing.
        number = max((trial.sources[at] for at in trial.numbers), key=lambda each: each.index)
        yield Split(number, range(residue, number.span.below, trial.p)[:_MOST_MULTIPLES])
    yield None


def comparison(trial: Trial, residues: Sequence[int]) -> tuple[int, tuple[int, int]] | None:
    """A bit that says whether the one source has one of the residues: the bit, the residue, and
    what the bit then is."""
    atoms = trial.atoms
    bits = [each for each in trial.inner if (atoms[each].least, atoms[each].most) == (0, 1)]
    if len(trial.sources) != 1 or not (trial.numbers and bits):
        return None
    _, width, below, _ = trial.sources[0].span
    for residue in residues:
        equal = range(residue, below, trial.p)[:_MOST_MULTIPLES]
        shifts = range(0, (below - 1).bit_length(), width // 2)
        near = (each ^ 1 << shift for each in equal for shift in shifts)
        others = [each for each in (*near, below - 1) if each < below and each not in equal]
        samples = trial.run((), [[each] for each in (*equal, *others)])
        for bit in bits if equal and others else ():
            if_equal = samples[bit][0]
            if samples[bit] == [if_equal] * len(equal) + [1 - if_equal] * len(others):
                return bit, (residue, if_equal)
    return None
