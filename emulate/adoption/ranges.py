"""Find the ranges and the aliasing under which an identified function passes its tests.

The result gets the tightest natural bound that holds on reduced inputs. The inputs then get the
widest natural bound that keeps the result there, or at least among the file's elements.
"""

from collections.abc import Iterable, Iterator, Sequence

from ..model.layout import Layout
from ..model.limits import POWERS
from ..model.operations import CHECKABLE
from ..model.signatures import Argument, Operation
from ..run.runner import Call
from .trials import Guess, Trials, hard_calls

# The first is as many calls as `verify` makes.
_CALLS, _CALLS_FOR_A_RESULT, _CALLS_IN_PLACE = 480, 240, 60
_NEAR_BITS = 16
_FIELD_KINDS = ("element", "fp2", "wide")
_MULTIPLES = ("p", "2p", "4p", "8p", "16p")
_PRODUCTS = ("p^2", "4p^2", "16p^2", "64p^2", "256p^2", "pR", "2pR")


def _ascending(texts: Iterable[str], argument: Argument, layout: Layout) -> list[str]:
    """A number in limbs can pass "any", which only counts their digits."""
    capacity = layout.capacity(argument)
    bounds = {layout.bound(text): text for text in reversed(list(texts))}
    ordered = [bounds[n] for n in sorted(bounds) if n < capacity or layout.in_limbs(argument)]
    return ordered if layout.in_limbs(argument) else [*ordered, "any"]


def _input_bounds(argument: Argument, layout: Layout, element_below: str) -> list[str]:
    if argument.kind == "wide":
        usual = (text for text in _PRODUCTS[:-1] if text != "pR" or layout.radix > layout.p)
        return _ascending(usual, argument, layout)
    bits = layout.p.bit_length()
    # A power of 2 just above p would add only a few inputs, which no caller gives.
    power = [f"2^{bits}"] if (1 << bits) - layout.p > layout.p >> _NEAR_BITS else []
    return _ascending((*_MULTIPLES, element_below, *power), argument, layout)


def _result_bounds(operation: Operation, argument: Argument, layout: Layout) -> list[str]:
    if argument.kind not in _FIELD_KINDS:
        return [argument.below if argument.below != "element_below" else "any"]
    if argument.kind == "wide":
        return _ascending(_PRODUCTS, argument, layout)
    # A lazy negation takes 0 to the multiple of p itself.
    ends = ("p+1", "2p+1", "4p+1") if operation.name in ("neg", "fp2_neg", "fp2_conj") else ()
    return _ascending((*_MULTIPLES, "32p", f"2^{layout.p.bit_length()}", *ends), argument, layout)


def _field_inputs(operation: Operation) -> list[Argument]:
    return [a for a in operation.arguments if a.read and a.kind in _FIELD_KINDS]


def reduced_inputs(operation: Operation) -> dict[str, str]:
    if operation.moves:
        return {}
    return {a.name: "p^2" if a.kind == "wide" else "p" for a in _field_inputs(operation)}


def _results(operation: Operation) -> list[Argument]:
    return [a for a in operation.arguments if not a.read and not operation.moves]


def loosest(operation: Operation, layout: Layout) -> dict[str, str]:
    return {a.name: _result_bounds(operation, a, layout)[-1] for a in _results(operation)}


def _bounded(guess: Guess, arguments: Sequence[Argument], text: str) -> Guess:
    return guess.having(below=guess.terms["below"] | {each.name: text for each in arguments})


def _with_aliasing(guess: Guess, trials: Trials) -> Guess:
    """An input may be in place if each call that passes apart passes in place too."""
    contract = guess.kernel().contract
    names = [a.name for a in contract.inputs if a.kind != "word" and not a.written]

    def holds(allowed: bool | list[str]) -> bool:
        kernel, apart = guess.having(in_place=allowed).kernel(), guess.kernel()
        separate = apart.contract.separate
        return all(
            not trials.failure(kernel, [call])
            or trials.failure(apart, [Call(call.values, separate)])
            for call in hard_calls(kernel, _CALLS_IN_PLACE)
            if call.buffers != separate
        )

    if len(_results(CHECKABLE[guess.operation])) > 1:
        return guess
    if holds(True):
        return guess.having(in_place=True)
    return guess.having(in_place=[name for name in names if holds([name])] or False)


def _tightest(guess: Guess, trials: Trials) -> Guess | None:
    operation = CHECKABLE[guess.operation]
    if not (results := _results(operation)):
        return guess if trials.passes(guess, _CALLS) else None
    for text in _result_bounds(operation, results[0], guess.layout):
        if trials.passes(tried := _bounded(guess, results, text), _CALLS_FOR_A_RESULT):
            return tried
    return None


def _widest(guess: Guess, trials: Trials, element_below: str = "p") -> Guess | None:
    operation = CHECKABLE[guess.operation]
    if operation.moves or not (inputs := _field_inputs(operation)):
        return guess
    for text in reversed(_input_bounds(inputs[0], guess.layout, element_below)):
        if trials.passes(tried := _bounded(guess, inputs, text), _CALLS):
            return tried
    return None


def on_reduced_inputs(identified: Guess, trials: Trials) -> Guess | None:
    """Settle the aliasing and the result's range. Return None if no range makes the tests pass."""
    guess = _with_aliasing(identified, trials)
    if "least_count" in guess.terms and trials.passes(guess.having(least_count=0), _CALLS_IN_PLACE):
        guess = guess.having(least_count=0)
    if guess.operation in POWERS:
        return guess
    # An exact result grows with its inputs, so there the inputs are settled first.
    wide = _widest(guess, trials) if CHECKABLE[guess.operation].exact else guess
    return _tightest(wide, trials) if wide else None


def bound_of(guess: Guess, name: str) -> int:
    contract = guess.kernel().contract
    return next(contract.bound(a) for a in contract.operation.arguments if a.name == name)


def _on_widest_inputs(guess: Guess, element_below: str, trials: Trials) -> Guess | None:
    operation, p = CHECKABLE[guess.operation], guess.layout.p
    inputs, results = _field_inputs(operation), _results(operation)
    if not results or results[0].kind not in ("element", "fp2"):
        return _widest(guess, trials, element_below)
    element = _bounded(guess, results, element_below)
    own, usual = bound_of(guess, "r"), bound_of(element, "r")
    # Only a canonical result is worth telling apart from the file's other elements.
    best = _widest(element if p < own < usual else guess, trials, element_below)
    if own == p < usual and not (best and bound_of(best, inputs[0].name) >= usual):
        lazy = _widest(element, trials, element_below)
        return lazy if lazy and bound_of(lazy, inputs[0].name) >= usual else best
    return best


def final_guesses(guess: Guess, element_below: str, trials: Trials) -> Iterator[Guess]:
    """Yield contracts that claim less and less, for the full tests to choose from.

    `element_below` bounds what the file's functions give, and so what each should take.
    """
    operation = CHECKABLE[guess.operation]
    inputs, results = _field_inputs(operation), _results(operation)
    if operation.exact or not inputs:
        yield guess
    else:
        # A power is too slow to test for the rare operands on which its ranges depend.
        if operation.name not in POWERS:
            yield from filter(None, [_on_widest_inputs(guess, element_below, trials)])
        on_elements = [a for a in (*inputs, *results) if a.kind in ("element", "fp2")]
        yield _bounded(guess, on_elements, element_below)
    least = reduced_inputs(operation) | loosest(operation, guess.layout)
    yield guess.having(below=least)


def narrower(guess: Guess, element_below: str) -> Iterator[Guess]:
    """Yield the contract with narrower and narrower inputs, down to the file's elements."""
    operation, layout = CHECKABLE[guess.operation], guess.layout
    if operation.moves or not (inputs := _field_inputs(operation)):
        return
    own = bound_of(guess, inputs[0].name)
    least = layout.bound(element_below) ** (2 if inputs[0].kind == "wide" else 1)
    for text in reversed(_input_bounds(inputs[0], layout, element_below)):
        if least <= bound_of(tried := _bounded(guess, inputs, text), inputs[0].name) < own:
            yield tried
