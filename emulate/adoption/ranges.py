"""Find the ranges and the aliasing under which an identified function passes its tests.

The result gets the tightest natural bound that holds on reduced inputs. The inputs then get the
widest natural bound that keeps the result there, or at least among the file's elements. Where
the result would then be wider than the inputs, one bound for both is preferred.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ..model.layout import Layout
from ..model.signatures import Argument, Operation
from ..run.runner import Call
from .trials import Guess, Trials, hard_calls

# The first is as many calls as `verify` makes.
_CALLS = 480
_CALLS_FOR_A_RESULT = 240
_CALLS_IN_PLACE = 60
_NEAR_BITS = 16
_MAGNITUDE_BITS = 5
_ELEMENT_KINDS = ("element", "fp2")
# A count may be taken from only the low half of its register.
_COUNT_BOUNDS = ("2^32", "2^31")
_FIELD_KINDS = ("element", "fp2", "wide")
_MULTIPLES = ("p", "2p", "4p", "8p", "16p")
_PRODUCTS = ("p^2", "4p^2", "16p^2", "64p^2", "256p^2", "pR", "2pR")


def _ascending(texts: Iterable[str], argument: Argument, layout: Layout) -> list[str]:
    """A number in limbs can pass "any", which only counts their digits."""
    capacity = layout.capacity(argument)
    bounds = {layout.bound(text): text for text in reversed(list(texts))}
    ordered = [bounds[n] for n in sorted(bounds) if n < capacity or layout.in_limbs(argument)]
    return ordered if layout.in_limbs(argument) else [*ordered, "any"]


def _is_near_a_power(p: int) -> bool:
    return (1 << p.bit_length()) - p <= p >> _NEAR_BITS


def _magnitudes(layout: Layout) -> list[str]:
    spare = min(_MAGNITUDE_BITS, layout.word_bits - 1 - layout.limb_bits)
    return ["p", *(f"2^{layout.p.bit_length() + more}" for more in range(spare + 1))]


def _input_bounds(argument: Argument, layout: Layout, element_below: str) -> list[str]:
    if argument.kind == "wide":
        usual = (text for text in _PRODUCTS[:-1] if text != "pR" or layout.radix > layout.p)
        return _ascending(usual, argument, layout)
    if layout.magnitudes:
        return _magnitudes(layout)
    # A power of 2 just above p would add only a few inputs, which no caller gives.
    power = [] if _is_near_a_power(layout.p) else [f"2^{layout.p.bit_length()}"]
    return _ascending((*_MULTIPLES, element_below, *power), argument, layout)


def _result_bounds(operation: Operation, argument: Argument, layout: Layout) -> list[str]:
    if argument.kind not in _FIELD_KINDS:
        return [argument.below if argument.below != "element_below" else "any"]
    if argument.kind == "wide":
        return _ascending(_PRODUCTS, argument, layout)
    if layout.magnitudes:
        return _magnitudes(layout)
    # A lazy negation takes 0 to the multiple of p itself.
    is_negation = operation.name in ("neg", "fp2_neg", "fp2_conj", "program")
    ends = ("p+1", "2p+1", "4p+1") if is_negation else ()
    return _ascending((*_MULTIPLES, "32p", f"2^{layout.p.bit_length()}", *ends), argument, layout)


def _field_inputs(operation: Operation) -> list[Argument]:
    return [a for a in operation.arguments if a.read and a.kind in _FIELD_KINDS]


def _results(operation: Operation) -> list[Argument]:
    """Those that share one bound. Beside elements, a string of bytes needs none."""
    results = [a for a in operation.arguments if not a.read and not operation.moves]
    return [a for a in results if a.kind in _FIELD_KINDS] or results


def _bounded(guess: Guess, arguments: Sequence[Argument], text: str) -> Guess:
    return guess.below({each.name: text for each in arguments})


def on_inputs_below(guess: Guess, text: str) -> Guess:
    """With the loosest bound on its results."""
    operation = guess.operation
    loosest = {a.name: _result_bounds(operation, a, guess.layout)[-1] for a in _results(operation)}
    return _bounded(guess, _field_inputs(operation), text).below(loosest)


def on_least_terms(guess: Guess) -> Guess:
    """With reduced inputs, and the loosest bound on its results."""
    if guess.operation.moves:
        return guess
    wide = [each for each in _field_inputs(guess.operation) if each.kind == "wide"]
    return _bounded(on_inputs_below(guess, "p"), wide, "p^2")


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

    if guess.meaning.cut or (guess.name and len(_results(guess.operation)) > 1):
        return guess
    if holds(True):
        return guess.having(in_place=True)
    return guess.having(in_place=[name for name in names if holds([name])] or False)


def _tightest(guess: Guess, trials: Trials) -> Guess | None:
    operation = guess.operation
    if not (results := _results(operation)):
        return guess if trials.passes(guess, _CALLS) else None
    for text in _result_bounds(operation, results[0], guess.layout):
        if trials.passes(tried := _bounded(guess, results, text), _CALLS_FOR_A_RESULT):
            return tried
    return None


def _widest(guess: Guess, trials: Trials, element_below: str = "p") -> Guess | None:
    operation = guess.operation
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
    if guess.is_slow:
        return guess
    # An exact result grows with its inputs, so there the inputs are settled first.
    wide = _widest(guess, trials) if guess.operation.exact else guess
    return _tightest(wide, trials) if wide else None


def bound_of(guess: Guess, name: str) -> int:
    contract = guess.kernel().contract
    return next(contract.bound(a) for a in contract.operation.arguments if a.name == name)


def result_bound(guess: Guess) -> int:
    return bound_of(guess, _results(guess.operation)[0].name)


def _input_bound(guess: Guess) -> int:
    return bound_of(guess, _field_inputs(guess.operation)[0].name)


def _maps_elements(operation: Operation) -> bool:
    """Whether it could be given its own results. An exact one has to grow."""
    inputs, results = _field_inputs(operation), _results(operation)
    if operation.exact or not (inputs and results) or results[0].kind not in _FIELD_KINDS:
        return False
    return (inputs[0].kind == "wide") == (results[0].kind == "wide")


def can_be_chained(guess: Guess) -> bool:
    return not _maps_elements(guess.operation) or result_bound(guess) <= _input_bound(guess)


def _closed(guess: Guess, least: int) -> Iterator[Guess]:
    """With one bound for its inputs and its results, from that number up."""
    operation = guess.operation
    results = _results(operation)
    for text in _result_bounds(operation, results[0], guess.layout):
        tried = _bounded(guess, [*_field_inputs(operation), *results], text)
        if tried.is_valid and result_bound(tried) >= least:
            yield tried


def _on_widest_inputs(guess: Guess, element_below: str, trials: Trials) -> Guess | None:
    operation, p = guess.operation, guess.layout.p
    results = _results(operation)
    if not results or results[0].kind not in _ELEMENT_KINDS:
        return _widest(guess, trials, element_below)
    element = _bounded(guess, results, element_below)
    own, usual = result_bound(guess), result_bound(element)
    # Only a canonical result is worth telling apart from the file's other elements.
    best = _widest(element if p < own < usual else guess, trials, element_below)
    if own == p < usual and not (best and _input_bound(best) >= usual):
        lazy = _widest(element, trials, element_below)
        return lazy if lazy and _input_bound(lazy) >= usual else best
    return best


def _chainable(guess: Guess, element_below: str, trials: Trials) -> Guess:
    """If no bound holds for both sides, it should at least take the file's elements."""
    if can_be_chained(guess):
        return guess
    closed = (each for each in _closed(guess, result_bound(guess)) if trials.passes(each, _CALLS))
    if found := next(closed, None):
        return found
    on_elements = _bounded(guess, _field_inputs(guess.operation), element_below)
    is_wider = _input_bound(on_elements) > _input_bound(guess)
    return (_tightest(on_elements, trials) if is_wider else None) or guess


def _has_fixed_inputs(guess: Guess) -> bool:
    """Tests cannot find the rare operands on which the ranges of a long routine depend."""
    return guess.is_slow or not (guess.name or guess.meaning.is_linear)


def final_guesses(guess: Guess, element_below: str, trials: Trials) -> Iterator[Guess]:
    """Yield contracts that claim less and less, for the full tests to choose from.

    `element_below` bounds what the file's functions give, and so what each should take.
    """
    operation = guess.operation
    inputs, results = _field_inputs(operation), _results(operation)
    if operation.exact or not inputs:
        yield guess
    elif _has_fixed_inputs(guess) and not guess.is_slow and _maps_elements(operation):
        least = max(result_bound(guess), guess.layout.bound(element_below))
        yield from islice(_closed(guess, least), 1)
        yield guess
    else:
        is_fixed = _has_fixed_inputs(guess)
        if widest := None if is_fixed else _on_widest_inputs(guess, element_below, trials):
            yield _chainable(widest, element_below, trials)
        on_elements = [a for a in (*inputs, *results) if a.kind in _ELEMENT_KINDS]
        yield _bounded(guess, on_elements, element_below)
    yield on_least_terms(guess)


def narrower(guess: Guess, element_below: str) -> Iterator[Guess]:
    """Yield the contract with narrower and narrower inputs, down to the file's elements."""
    operation, layout = guess.operation, guess.layout
    if operation.moves or _has_fixed_inputs(guess) or not (inputs := _field_inputs(operation)):
        return
    least = layout.bound(element_below) ** (2 if inputs[0].kind == "wide" else 1)
    if _maps_elements(operation) and can_be_chained(guess):
        least = max(least, result_bound(guess))
    for text in reversed(_input_bounds(inputs[0], layout, element_below)):
        if least <= _input_bound(tried := _bounded(guess, inputs, text)) < _input_bound(guess):
            yield tried


def weaker(guess: Guess, trials: Trials) -> Iterator[Guess]:
    """Yield contracts that differ from it only where no test is likely to look."""
    operation, layout = guess.operation, guess.layout
    if guess.is_slow:
        return
    for text in _COUNT_BOUNDS if operation.counts and layout.word_bits > 32 else ():
        yield _bounded(guess, operation.counts, text)
    # Only there can a result pass its bound by so little.
    is_near = _is_near_a_power(layout.p) or not layout.saturated
    if is_near and _maps_elements(operation) and not _has_fixed_inputs(guess):
        own = result_bound(guess)
        # A result that should be canonical and is not must show as a fault.
        wider = islice(_closed(guess, own + 1), 2 if own > layout.p else 0)
        yield from (each for each in wider if trials.passes(each, _CALLS))
