"""Find what a function computes, and the layout of its numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from math import gcd

from ..model.layout import Layout
from ..model.limits import POWERS
from ..model.manifest import FEWEST_LIMB_BITS, MOST_LIMBS
from ..model.operations import CHECKABLE
from ..run.reference import expected
from ..run.runner import Call
from .linear import linear_guesses
from .meanings import Meaning, short_texts, whole_algorithms
from .probe import Shape, Subject
from .ranges import on_inputs_below, on_least_terms
from .signatures import signatures
from .trials import Guess, Trials, random_calls, sparse_calls

_MOST_EXTRA_LIMBS = 8
_RADICES_TRIED = 3
_MOST_ELEMENTS = 4
# Enough random calls that a small prime gives no false match.
_TELLING_BITS = 100
_FEWEST_CALLS = 3
_CALLS_FOR_A_FLAG = 60
_CALLS_TO_CHOOSE = 24
_CALLS_FOR_A_MODULUS = 12
# Where two operations fit, the earlier says more.
_FIRST = (
    *("copy", "add_plain", "sub_plain", "add_wide_plain", "mul_wide", "sqr_wide"),
    *("add", "sub", "fp2_add", "fp2_sub", "reduce", "neg", "double", "triple", "half", "mul_word"),
    *("reduce_wide", "reverse_bytes"),
)
_WIDE = {"fp2_add": "add_wide", "fp2_sub": "sub_wide"}
_CONVERSIONS = ("to_mont", "from_mont")
_DIVIDE_BY_R = ("mul", "sqr", "redc")
# On reduced operands, a lazy sum is a plain one too.
_PLAIN_SUMS = ("add_plain", "add_wide_plain")


def _operations(subject: Subject, layout: Layout) -> Iterator[Meaning]:
    """R may be 2 or 1 modulo p, and then only the name tells a conversion from its like."""
    named = _CONVERSIONS if "mont" in subject.symbol.lower() else ()
    for name in dict.fromkeys((*named, *_FIRST, *CHECKABLE)):
        is_plain_redc = name == "redc" and not layout.montgomery_bits
        if (name in POWERS or not subject.shape.is_long) and not is_plain_redc:
            yield Meaning(name)


def _with_cuts(meanings: Iterable[Meaning], shape: Shape, layout: Layout) -> Iterator[Meaning]:
    """A formula's inputs may lie in several buffers, and one more may hold the prime."""
    sizes = [-(-use.read // layout.element_bytes) for use in shape.uses if use.read]
    for meaning in meanings:
        yield meaning
        for count in (len(sizes), len(sizes) - 1) if meaning.inputs and sizes else ():
            orders = dict.fromkeys(permutations(sizes, count))
            yield from filter(None, map(meaning.cut_into, orders))


def _guesses(subject: Subject, meanings: Iterable[Meaning], layout: Layout) -> Iterator[Guess]:
    for meaning in _with_cuts(meanings, subject.shape, layout):
        operation = meaning.operation(layout)
        for terms in signatures(operation, subject.shape, layout) if operation else ():
            yield Guess(subject, meaning, layout, terms)


def _unexplained(guess: Guess) -> int:
    """A swap is also a move that destroys its input, and a difference a negation given p."""
    buffers = sum(len(guess.terms.get(key, ())) for key in ("destroys", "temporaries", "room"))
    return buffers + sum(name.startswith("&") for name in guess.terms["arguments"])


def _fixes_a_word(guess: Guess) -> bool:
    return any(guess.terms["arguments"][at][0].isdigit() for at in guess.subject.shape.steering)


def _runnable(guesses: Iterable[Guess]) -> Iterator[Guess]:
    for bare in guesses:
        guess = on_least_terms(bare.having(in_place=False))
        if guess.operation.counts and not guess.operation.lengths:
            guess = guess.having(least_count=1)
        if guess.is_valid:
            yield guess


def _with_offset(guess: Guess, trials: Trials) -> Guess:
    kernel, layout = guess.kernel(), guess.layout
    zeros = Call({"a": 0, "b": 0}, kernel.contract.separate)
    outcome = trials.outcome(kernel, zeros)
    offset = outcome.values["r"] if outcome else 0
    return guess.having(offset=layout.bound_text(offset)) if offset else guess


def _on_more_operands(guess: Guess) -> Iterator[Guess]:
    """Yield any operation that is the same on reduced operands, with the wider ones of its own."""
    layout = guess.layout
    # A sum may be reduced only once it overflows.
    if guess.name == "add_plain" and layout.saturated:
        yield on_inputs_below(replace(guess, meaning=Meaning("add")), "any")
    # A carry from one half of a wide number to the other needs a low half above p.
    if guess.name in _WIDE and layout.saturated and not layout.is_plain:
        yield on_inputs_below(replace(guess, meaning=Meaning(_WIDE[guess.name])), "pR")


def _fits(guess: Guess, trials: Trials) -> bool:
    operation, layout = guess.operation, guess.layout
    number = max(_FEWEST_CALLS, _TELLING_BITS // layout.p.bit_length())
    if not trials.passes(guess, number, is_hard=False):
        return False
    if any(trials.passes(each, _CALLS_FOR_A_FLAG) for each in _on_more_operands(guess)):
        return False
    if operation.name in _PLAIN_SUMS and layout.saturated:
        half = layout.capacity(operation.arguments[0]) // 2
        return trials.passes(on_inputs_below(guess, hex(half)), 20)
    # On reduced operands, these say nothing.
    if operation.name in ("copy", "is_reduced"):
        return trials.passes(on_inputs_below(guess, "any"), 20)
    # Random operands all give the same flag, and all but surely do not borrow from an offset.
    is_blind = operation.flag or operation.moves or operation.name == "sub_plain"
    is_blind = is_blind or any(each.is_condition for each in operation.arguments)
    return not is_blind or trials.passes(guess, _CALLS_FOR_A_FLAG)


def _fits_rare_operands(guess: Guess, trials: Trials) -> bool:
    """Two meanings may differ only at the edges, as at the point at infinity."""
    if guess.is_slow:
        return True
    kernel = guess.kernel()
    if guess.meaning.text and trials.failure(kernel, sparse_calls(kernel, _CALLS_FOR_A_FLAG)):
        return False
    return trials.passes(guess, _CALLS_TO_CHOOSE)


def _representations(usual: Layout, shape: Shape) -> Iterator[Layout]:
    """Each buffer is taken for a few elements. Limbs are taken to be unsigned."""
    word, bits = usual.word_bits, usual.p.bit_length()
    extents = {-(-8 * size // word) for use in shape.uses for size in (use.read, use.written)}
    most = min(usual.limbs + _MOST_EXTRA_LIMBS, MOST_LIMBS)

    def counts(elements: int) -> list[int]:
        sizes = range(1, elements + 1)
        more = (n for n in range(usual.limbs + 1, most + 1) if extents & {n * k for k in sizes})
        return [usual.limbs, *more]

    yield from (replace(usual, limbs=n, montgomery_bits=n * word) for n in counts(2))
    for limbs in () if shape.is_long else counts(_MOST_ELEMENTS):
        fewest = max(FEWEST_LIMB_BITS, -(-bits // limbs))
        for limb_bits in range(fewest, min(fewest + _RADICES_TRIED, word - 2)):
            yield replace(
                usual,
                limbs=limbs,
                limb_bits=limb_bits,
                montgomery_bits=limbs * limb_bits,
                limb_slack=1 << word - 2,
                unsigned_limbs=word == 32,
            )


class Identifier:
    def __init__(self, usual: Layout, users: Sequence[Meaning], trials: Trials) -> None:
        self._usual = usual
        self._users = users
        self._trials = trials

    def is_usual(self, layout: Layout) -> bool:
        """Every function is tried in such a layout."""
        return layout in (self._usual, replace(self._usual, montgomery_bits=0))

    def _first_fit(self, guesses: Iterable[Guess]) -> Guess | None:
        """One that is wrong only on rare operands is kept as a last resort, to show its fault."""
        faulty = None
        for guess in _runnable(guesses):
            tried = _with_offset(guess, self._trials) if guess.name == "sub_plain" else guess
            if _fits(tried, self._trials):
                if _fits_rare_operands(tried, self._trials):
                    return tried
                faulty = faulty or tried
        return faulty

    def _among(self, meanings: Iterable[Meaning], layout: Layout, subject: Subject) -> Guess | None:
        """Passing -1/p for a condition would hide one of its cases, so a guess that fixes a word
        which steers is taken only if that word is no condition."""
        guesses = sorted(_guesses(subject, meanings, layout), key=_unexplained)
        if free := self._first_fit(each for each in guesses if not _fixes_a_word(each)):
            return free
        fixed = self._first_fit(filter(_fixes_a_word, guesses))
        return fixed and (self.as_linear(layout, subject) or fixed)

    def _as_users(self, layout: Layout, subject: Subject) -> Guess | None:
        return self._among(self._users, layout, subject)

    def _as_an_operation(self, layout: Layout, subject: Subject) -> Guess | None:
        guess = self._among(_operations(subject, layout), layout, subject)
        if guess and subject.shape.count_at is not None and not guess.operation.counts:
            # What was taken for a length may be a count, as in a shift of one word by one bit.
            return self._among(short_texts(), layout, subject) or guess
        return guess

    def _as_a_text(self, layout: Layout, subject: Subject) -> Guess | None:
        if subject.shape.is_long:
            return self._among(whole_algorithms(layout.p), layout, subject)
        return self._among(short_texts(), layout, subject) or self.as_linear(layout, subject)

    def as_linear(self, layout: Layout, subject: Subject) -> Guess | None:
        return self._first_fit(linear_guesses(subject, layout, self._trials))

    def within(self, layout: Layout, subject: Subject) -> Guess | None:
        ways = (self._as_users, self._as_an_operation, self._as_a_text)
        return next(filter(None, (way(layout, subject) for way in ways)), None)

    def _products(
        self, layout: Layout, subject: Subject, calls: int
    ) -> Iterator[list[tuple[int, int]]]:
        """For each way to call it as a product: its results, each with the plain product."""
        names = () if subject.shape.is_long else _DIVIDE_BY_R
        plain = replace(layout, montgomery_bits=0)
        for guess in _runnable(_guesses(subject, map(Meaning, names), plain)):
            kernel = guess.kernel()
            yield [
                (outcome.values["r"], expected(kernel.contract, call.values)[0]["r"])
                for call in random_calls(kernel, calls)
                if (outcome := self._trials.outcome(kernel, call))
            ]

    def _other_radices(self, layout: Layout, subject: Subject) -> Iterator[Layout]:
        """Solve for the power of 2 by which a product is divided."""
        powers = range(1, 2 * layout.limbs * layout.limb_bits + 1)
        for pairs in self._products(layout, subject, 1):
            for found, wanted in pairs:
                fitting = (k for k in powers if ((found << k) - wanted) % layout.p == 0)
                yield from (replace(layout, montgomery_bits=bits) for bits in fitting)

    def other_modulus(self, subject: Subject) -> int | None:
        """If it multiplies modulo another number, that divides each of its errors."""
        usual = self._usual
        for pairs in self._products(usual, subject, _CALLS_FOR_A_MODULUS):
            for radix in (usual.radix, 1) if len(pairs) == _CALLS_FOR_A_MODULUS else ():
                modulus = gcd(*(found * radix - wanted for found, wanted in pairs))
                if modulus % 2 and modulus.bit_length() > usual.p.bit_length() // 2:
                    return modulus
        return None

    def _with_each_radix(self, layout: Layout, subject: Subject) -> Iterator[Layout]:
        yield from (layout, replace(layout, montgomery_bits=0))
        yield from self._other_radices(layout, subject)

    def identify(self, subject: Subject) -> Guess | None:
        """Try the layouts that the shape allows, the most usual first."""
        ways = [self._as_users] if self._users else []
        for layout in _representations(self._usual, subject.shape):
            for way in (*ways, self._as_an_operation, self._as_a_text):
                for each in self._with_each_radix(layout, subject):
                    if guess := way(each, subject):
                        return guess
        return None
