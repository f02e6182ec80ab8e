"""Sort a file's functions by the layout of their numbers, and settle how loose limbs may be."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..model.layout import Layout
from ..model.operations import OPERATIONS
from .identify import Identifier
from .probe import Subject
from .ranges import on_inputs_below
from .trials import Guess, Trials

_CALLS_FOR_SLACK = 100
_PRODUCTS = ("mul", "sqr")


def _merit(guesses: Sequence[Guess]) -> tuple[int, int, int]:
    users = sum(guess.meaning.is_users for guess in guesses)
    return len(guesses), users, sum(guess.name in OPERATIONS for guess in guesses)


def _in_best_layout(found: Sequence[Guess], identifier: Identifier) -> list[Guess]:
    """Prefer the plain form where no function needs R, since `mul` then says it all."""
    layouts = [guess.layout for guess in found]
    plain = [replace(each.layout, montgomery_bits=0) for each in found if "_mod" in each.name]

    def all_in(layout: Layout) -> list[Guess]:
        each = (x if x.layout == layout else identifier.within(layout, x.subject) for x in found)
        return [guess for guess in each if guess]

    return max(map(all_in, dict.fromkeys(layouts + plain)), key=_merit)


def _takes_magnitudes(guesses: Sequence[Guess], trials: Trials) -> bool:
    """Whether there are products, and they take a sum that is not carried."""
    twice = f"2^{guesses[0].layout.p.bit_length() + 1}"
    products = [on_inputs_below(guess, twice) for guess in guesses if guess.name in _PRODUCTS]
    return bool(products) and all(trials.passes(each, _CALLS_FOR_SLACK) for each in products)


def _with_settled_limbs(guesses: list[Guess], trials: Trials) -> list[Guess]:
    layout = guesses[0].layout
    if layout.saturated:
        return guesses

    def within(other: Layout) -> list[Guess]:
        return [replace(guess, layout=other) for guess in guesses]

    def passing(option: Sequence[Guess]) -> list[bool]:
        return [trials.passes(guess, _CALLS_FOR_SLACK) for guess in option]

    powers = (layout.limb_bits // 2, *range(layout.limb_bits, layout.word_bits - 2))
    options = [within(replace(layout, limb_slack=x)) for x in (0, *(1 << n for n in powers))]
    growing = within(replace(layout, limb_slack=0, magnitudes=True))
    # A product in the plain form leaves a carry in some limb, too rarely for any test to see.
    if layout.is_plain and _takes_magnitudes(growing, trials):
        options.insert(0, growing)
    wanted = passing(guesses)
    return next((option for option in options if passing(option) == wanted), guesses)


def groups_of(
    found: Sequence[Guess], others: Sequence[Subject], identifier: Identifier, trials: Trials
) -> Iterator[list[Guess]]:
    """Yield the functions of each layout, the most first. The others were not identified alone, but
    may be once a layout is known."""
    while found:
        group = _in_best_layout(found, identifier)
        layout = group[0].layout
        untried = (each for each in others if not identifier.is_usual(layout))
        group += filter(None, (identifier.within(layout, each) for each in untried))
        taken = [guess.subject for guess in group]
        found = [guess for guess in found if guess.subject not in taken]
        others = [each for each in others if each not in taken]
        yield _with_settled_limbs(group, trials)
