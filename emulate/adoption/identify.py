"""Find the operation that a function computes, and the layout of its numbers."""

from collections.abc import Iterator
from dataclasses import replace

from ..errors import BadInput
from ..model.layout import Layout
from ..model.limits import POWERS
from ..model.manifest import FEWEST_LIMB_BITS, MOST_LIMBS
from ..model.operations import CHECKABLE
from ..model.signatures import Operation
from ..run.reference import expected
from ..run.runner import Call
from .probe import Shape
from .ranges import loosest, reduced_inputs
from .signatures import signatures
from .trials import Guess, Trials, random_calls

_MOST_EXTRA_LIMBS, _RADICES_TRIED = 8, 3
# Enough random calls that a small prime gives no false match.
_TELLING_BITS, _FEWEST_CALLS, _CALLS_FOR_A_FLAG = 100, 3, 60
# Where two operations fit, the earlier says more.
_FIRST = (
    *("copy", "add_plain", "sub_plain", "add_wide_plain", "mul_wide", "sqr_wide"),
    *("add", "sub", "fp2_add", "fp2_sub", "reduce", "neg", "double", "triple", "half", "mul_word"),
)
_CONVERSIONS = ("to_mont", "from_mont")
_DIVIDE_BY_R = ("mul", "sqr", "redc")
# On reduced operands, a lazy sum is a plain one too.
_PLAIN_SUMS = ("add_plain", "add_wide_plain")


def _operations(symbol: str, shape: Shape, layout: Layout) -> Iterator[Operation]:
    """R may be 2 or 1 modulo p, and then only the name tells a conversion from its like."""
    named = _CONVERSIONS if "mont" in symbol.lower() else ()
    for name in dict.fromkeys((*named, *_FIRST, *CHECKABLE)):
        is_plain_redc = name == "redc" and not layout.montgomery_bits
        if (name in POWERS or not shape.is_long) and not is_plain_redc:
            yield CHECKABLE[name]


def _guesses(symbol: str, operation: Operation, shape: Shape, layout: Layout) -> Iterator[Guess]:
    for usual in signatures(operation, shape, layout):
        try:
            terms = shape.private.restated(usual) if shape.private else usual
        except BadInput:
            continue
        guess = Guess(symbol, operation.name, layout, terms | {"in_place": False}, shape.clobbers)
        guess = guess.having(below=reduced_inputs(operation) | loosest(operation, layout))
        guess = guess.having(least_count=1) if operation.counts and not operation.lengths else guess
        try:
            guess.kernel()
        except BadInput:
            continue
        yield guess


def _with_offset(guess: Guess, trials: Trials) -> Guess:
    kernel, layout = guess.kernel(), guess.layout
    zeros = Call({"a": 0, "b": 0}, kernel.contract.separate)
    outcome = trials.outcome(kernel, zeros)
    offset = outcome.values["r"] if outcome else 0
    return guess.having(offset=layout.bound_text(offset)) if offset else guess


def _fits(guess: Guess, trials: Trials) -> bool:
    operation, layout = CHECKABLE[guess.operation], guess.layout
    number = max(_FEWEST_CALLS, _TELLING_BITS // layout.p.bit_length())
    if not trials.passes(guess, number, is_hard=False):
        return False
    if operation.name in _PLAIN_SUMS and layout.saturated:
        half = hex(layout.capacity(operation.arguments[0]) // 2)
        return trials.passes(guess.having(below={"a": half, "b": half, "r": "any"}), 20)
    if operation.name == "copy":
        return trials.passes(guess.having(below={"a": "any", "r": "any"}), 20)
    # Random operands all give the same flag, and all but surely do not borrow from an offset.
    is_blind = operation.flag or operation.moves or operation.name == "sub_plain"
    return not is_blind or trials.passes(guess, _CALLS_FOR_A_FLAG)


def identify_in(layout: Layout, symbol: str, shape: Shape, trials: Trials) -> Guess | None:
    for operation in _operations(symbol, shape, layout):
        for guess in _guesses(symbol, operation, shape, layout):
            tried = _with_offset(guess, trials) if operation.name == "sub_plain" else guess
            if _fits(tried, trials):
                return tried
    return None


def _other_radices(layout: Layout, symbol: str, shape: Shape, trials: Trials) -> Iterator[Layout]:
    """Solve for the power of 2 by which a product is divided."""
    plain, p = replace(layout, montgomery_bits=0), layout.p
    for name in () if shape.is_long else _DIVIDE_BY_R:
        for guess in _guesses(symbol, CHECKABLE[name], shape, plain):
            call = next(random_calls(kernel := guess.kernel(), 1))
            if outcome := trials.outcome(kernel, call):
                found, wanted = outcome.values["r"], expected(kernel.contract, call.values)[0]["r"]
                powers = range(1, 2 * layout.limbs * layout.limb_bits + 1)
                for bits in (k for k in powers if ((found << k) - wanted) % p == 0):
                    yield replace(layout, montgomery_bits=bits)


def _representations(usual: Layout, shape: Shape) -> Iterator[Layout]:
    """Each buffer is taken for one element or for two. Only 64-bit limbs are unsigned."""
    word, bits = usual.word_bits, usual.p.bit_length()
    extents = {-(-8 * size // word) for use in shape.uses for size in (use.read, use.written)}
    most = min(usual.limbs + _MOST_EXTRA_LIMBS, MOST_LIMBS)
    counts = [n for n in range(usual.limbs, most + 1) if n == usual.limbs or {n, 2 * n} & extents]
    yield from (replace(usual, limbs=n, montgomery_bits=n * word) for n in counts)
    for limbs in counts if word == 64 and not shape.is_long else ():
        fewest = max(FEWEST_LIMB_BITS, -(-bits // limbs))
        for limb_bits in range(fewest, min(fewest + _RADICES_TRIED, word - 2)):
            yield replace(
                usual,
                limbs=limbs,
                limb_bits=limb_bits,
                montgomery_bits=limbs * limb_bits,
                limb_slack=1 << word - 2,
            )


def identify(usual: Layout, symbol: str, shape: Shape, trials: Trials) -> Guess | None:
    """Try the layouts that the shape allows, the most usual first."""
    for layout in _representations(usual, shape):
        for each in (layout, replace(layout, montgomery_bits=0)):
            if guess := identify_in(each, symbol, shape, trials):
                return guess
        for each in _other_radices(layout, symbol, shape, trials):
            if guess := identify_in(each, symbol, shape, trials):
                return guess
    return None
