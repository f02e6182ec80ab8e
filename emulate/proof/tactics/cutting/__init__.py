"""Find where to cut a run that has no hints.

It takes the earliest atoms that are made from a few known numbers by at most one level of products,
and works them out for sample values of those. It then looks among them for the words of any small
sum of the numbers or of their products. Each number that it finds is proved at once, and becomes
known. So it follows the code's own operations, whatever the text's are.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from ....model.layout import Layout
from ...contracts.ledger import Ledger
from ...contracts.pieces import Case, Held, Span, Split
from ...deadline import check_time
from ...kernel.polynomial import Word, atoms_in, terms_of, variable, weighted
from ...outcome import Stuck
from .logic import after_logic, comparison, splits
from .numbers import Numbers
from .ranges import spans
from .reach import Origin, Reach
from .trials import Trial

_MOST_CONDITIONS = 4
_MOST_FAILURES = 6
_INNER = "a number that it forms on the way"
Words = tuple[Word, ...]


class NotFound(Stuck):
    """Some words are no sum of products of the numbers that were found."""


def _is_linear(number: Held) -> bool:
    monomials = (each for relation in number.relations.values() for each in terms_of(relation))
    return bool(number.sources) and all(len(each) < 2 for each in monomials)


def _opened(sources: frozenset[Held]) -> frozenset[Held]:
    """A piece may rely on how two of its numbers are related, as a square does on its double. Or it
    may rely on how its one number was made, as a half does on the sum before it being even."""
    opened = set[Held]()
    for each in sources:
        others = {x for other in sources - {each} for x in (other, *other.sources)}
        is_related = not others or not others.isdisjoint(each.sources)
        opened.update(each.sources if is_related and _is_linear(each) else [each])
    return frozenset(opened)


class Finder:
    def __init__(
        self,
        ledger: Ledger,
        layout: Layout,
        constants: Sequence[int],
        results: Mapping[str, Span],
    ) -> None:
        self._ledger = ledger
        self._atoms = ledger.atoms
        self._layout = layout
        self._constants = constants
        self._results = results
        self._names = {each.words: name for name, each in results.items()}
        known = [each for each in ledger.numbers if each.can_be_a_source]
        roots = [word for each in results.values() for word in each.words]
        self._reach = Reach(self._atoms, known, roots)
        # The first cut that random samples bear out and others do not, which is likely a fault.
        self._doubtful: Callable[[], Held] | None = None
        self._tried: set[Hashable] = set()
        # By their words, the cuts that no sample speaks against and that were not proved.
        self._failures: dict[Words, Stuck] = {}

    def _trials(self, origin: Origin, words: Sequence[Word]) -> Iterator[Trial]:
        for sources in dict.fromkeys((origin.sources, _opened(origin.sources))):
            if sum(each.is_condition for each in sources) <= _MOST_CONDITIONS:
                ordered = self._ledger.in_order_of_use(sources, words)
                yield Trial(self._atoms, self._layout.p, ordered, words)

    def _spans(self, trial: Trial, words: Words) -> list[Span]:
        wanted = self._results.get(self._names.get(words, ""))
        if wanted and not self._reach.is_read(words):
            return [wanted]
        guessed = spans(self._atoms, trial, words, trial.sources, self._layout)
        if not wanted:
            return guessed
        tighter = (each.below for each in guessed if each.below < wanted.below)
        return [*(wanted._replace(below=below) for below in tighter), wanted]

    def _in_tightest_span(
        self, trial: Trial, words: Words, relations: dict[Case, Word], split: Split | None
    ) -> Held:
        name = self._names.get(words, _INNER)
        *tighter, loosest = self._spans(trial, words)
        for span in tighter:
            try:
                return self._ledger.cut(name, span, trial.sources, relations, split)
            except Stuck as stuck:
                if not str(stuck).endswith("in its range"):
                    raise
        return self._ledger.cut(name, loosest, trial.sources, relations, split)

    def _cut(self, trial: Trial, words: Words, relations: dict[Case, Word]) -> Held:
        *first, last = splits(trial)
        for split in first:
            with suppress(Stuck):
                return self._in_tightest_span(trial, words, relations, split)
        return self._in_tightest_span(trial, words, relations, last)

    def _as_a_cut(self, sources: Collection[Held], words: Words) -> Held | None:
        ordered = self._ledger.in_order_of_use(sources, words)
        if (key := (words, tuple(ordered))) in self._tried:
            return None
        self._tried.add(key)
        trial = Trial(self._atoms, self._layout.p, ordered, words)
        number = weighted(words, self._layout.limb_bits)
        if (relations := trial.relations(number)) is None:
            return None
        if not trial.always_holds(number, relations):
            self._doubtful = self._doubtful or partial(self._cut, trial, words, relations)
            return None
        try:
            return self._cut(trial, words, relations)
        except Stuck as stuck:
            self._failures[words] = stuck
        if len(self._failures) >= _MOST_FAILURES:
            raise next(iter(self._failures.values()))
        return None

    def _candidates(self, origin: Origin, trial: Trial, count: int) -> Iterator[Words]:
        """Logic is easiest to follow in a piece of its own, so what it reads comes first."""
        pool = [each for each in trial.inner if each not in self._reach.owners]
        # A sum with a word to spare is in the middle of an operation, but a product may stay so.
        pools = [(pool, origin.has_product)]
        if later := after_logic(trial):
            pools.insert(0, ([each for each in pool if each not in later], True))
        for atoms, has_carry in pools:
            numbers = Numbers(trial, atoms, self._layout, self._constants, has_carry)
            for digits in numbers.found(origin.has_product, count):
                for each in (self._reach.as_finished(digits, trial.twins), digits):
                    carry = self._reach.carry_above(each[-1], self._layout.limb_bits)
                    if later and has_carry and carry:
                        yield tuple(map(variable, (*each, carry)))
                    yield tuple(map(variable, each))

    def _comparison_in(self, trial: Trial) -> Held | None:
        layout = self._layout
        residues = (each * layout.radix % layout.p for each in (0, 1, *self._constants))
        if found := comparison(trial, list(dict.fromkeys((*residues, 1)))):
            bit, test = found
            for split in splits(trial, test[0]):
                with suppress(Stuck):
                    return self._ledger.comparison(variable(bit), trial.sources[0], test, split)
        return None

    def _number_in(self, origin: Origin) -> Held | None:
        roots = list(map(variable, sorted(self._reach.groups[origin])))
        trials = [each for each in self._trials(origin, roots) if each.numbers]
        # Code with a rare fault shows its numbers on the random samples alone.
        attempts = [*((x, x.count) for x in trials), *((x, x.random) for x in trials)]
        for trial, count in attempts:
            for words in self._candidates(origin, trial, count):
                if found := self._as_a_cut(trial.sources, words):
                    return found
        return self._comparison_in(trials[0]) if trials and not origin.has_product else None

    def cut_everywhere(self) -> None:
        reach = self._reach
        barren: set[Origin] = set()
        while waiting := reach.groups.keys() - barren:
            check_time()
            origin = min(waiting, key=reach.rank)
            if found := self._number_in(origin):
                reach.note(found)
            else:
                barren.add(origin)

    def result(self, name: str) -> Held:
        """The number that lies in that span."""
        wanted = self._results[name]
        first = next((atom for word in wanted.words for atom in atoms_in(word)), -1)
        if (known := self._reach.owners.get(first)) and known.span.is_within(wanted):
            return known
        if origin := self._reach.origin_of(wanted.words):
            for trial in self._trials(origin, wanted.words):
                if found := self._as_a_cut(trial.sources, wanted.words):
                    return found
        if self._failures:
            raise next(iter(self._failures.values()))
        if self._doubtful:
            self._doubtful()
        suspect = self._reach.first_unexplained()
        address = None if suspect is None else self._atoms[suspect].address
        raise NotFound(f"cannot find how it forms {name}", address)
