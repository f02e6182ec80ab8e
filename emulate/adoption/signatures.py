"""The ways in which an operation's arguments could be the parameters that a probe saw."""

from collections.abc import Iterator, Mapping
from itertools import product

from ..model.contract_terms import LARGEST_ARGUMENT
from ..model.layout import Layout
from ..model.signatures import FLAG_MASK, Argument, Operation
from .meanings import Terms
from .probe import PARAMETERS, Shape, Use

# These need only the lowest word of their input.
_ON_THE_LOW_BIT = ("is_odd_number", "is_even_number")


def _fits(argument: Argument, use: Use, operation: Operation, layout: Layout) -> bool:
    """A kernel need not read the top words of an input, which its range may leave empty."""
    size = layout.size(argument)
    if argument.kind == "word":
        return not (use.read or use.written)
    least = 0 if operation.name in _ON_THE_LOW_BIT else size // 2
    if argument.read and not least < use.read <= size:
        return False
    if argument.written:
        return use.written == size or (not argument.read and size < use.written <= LARGEST_ARGUMENT)
    return True


def _montgomery_factor(layout: Layout) -> str:
    return hex(-pow(layout.p, -1, 1 << layout.word_bits) % (1 << layout.word_bits))


def terms_for(places: Mapping[Argument, int], shape: Shape, layout: Layout) -> Terms | None:
    """Account for every parameter that was touched, or return None if that is impossible."""
    names: list[str] = []
    terms: Terms = {"arguments": names, "destroys": [], "temporaries": {}, "room": {}}
    for index, use in enumerate(shape.uses):
        here = [argument for argument, place in places.items() if place == index]
        inputs, outputs = [a for a in here if a.read], [a for a in here if a.written]
        if len(inputs) > 1 or len(outputs) > 1 or (here and use.read and not inputs):
            return None
        if here:
            names.append("=".join(argument.name for argument in here))
            if use.written > max(map(layout.size, here)):
                if not outputs:
                    return None
                terms["room"][outputs[0].name] = use.written
            elif inputs and use.written > max(map(layout.size, outputs), default=0):
                terms["destroys"].append(inputs[0].name)
        elif index == shape.count_at:
            names.append(str(layout.limbs))
        elif use.read:
            if use.written or use.read not in (layout.element_bytes, layout.word_bits // 8):
                return None
            is_element = use.read == layout.element_bytes and "&p" not in names
            names.append("&p" if is_element else "&" + _montgomery_factor(layout))
        elif use.written:
            names.append(f"t{index}")
            terms["temporaries"][names[-1]] = use.written
        else:
            names.append("_")
    return {key: value for key, value in terms.items() if value}


def _with_word_constants(terms: Terms, shape: Shape, layout: Layout) -> Iterator[Terms]:
    """Code that is given the prime is often given -1/p too. A probe may not see that it matters."""
    names = terms["arguments"]
    unused = [index for index, name in enumerate(names) if name == "_" and "&p" in names]
    for chosen in (None, *unused):
        filled = [_montgomery_factor(layout) if i == chosen else x for i, x in enumerate(names)]
        if all(filled[index] != "_" for index in shape.steering):
            yield terms | {"arguments": filled}


def conventions(terms: Terms, operation: Operation) -> Iterator[Terms]:
    """Each way to pass its words and to return its flag. The plainest comes first."""
    names = list(terms["arguments"])
    while names[-1] == "_":
        names.pop()
    conditions = [each.name for each in operation.arguments if each.is_condition]
    strict: Terms = {"below": dict.fromkeys(conditions, "0x2")}
    passed = [{}, strict, strict | {"whole_words": conditions}] if conditions else [{}]
    words = (each for each in operation.arguments if each.kind == "word")
    if numbers := [each.name for each in words if not (each.is_condition or each.native)]:
        # The last is for an `int`.
        passed += [{"whole_words": numbers}, {"below": dict.fromkeys(numbers, "2^31")}]
    is_a_mask = operation.flag and operation.true_is == FLAG_MASK
    returned: list[Terms] = [{}, {"true_is": 1}] if is_a_mask else [{}]
    for one, other in product(passed, returned):
        yield terms | {"arguments": names} | one | other


def signatures(operation: Operation, shape: Shape, layout: Layout) -> Iterator[Terms]:
    free = [index for index in range(PARAMETERS) if index != shape.count_at]
    # A probe may miss a word that steers a function which only returns a flag, takes long, or has a
    # private convention.
    is_seen = any(use.written for use in shape.uses) and not (shape.is_long or shape.private)

    def choices(argument: Argument) -> list[int]:
        if argument.is_count:
            return [] if shape.count_at is None else [shape.count_at]
        if argument.kind == "word" and is_seen:
            return list(shape.steering)
        return [at for at in free if _fits(argument, shape.uses[at], operation, layout)]

    arguments = operation.arguments
    for places in product(*map(choices, arguments)):
        terms = terms_for(dict(zip(arguments, places, strict=True)), shape, layout)
        # What has no reduction has no use for the prime, unless that is just another operand.
        if terms and not (operation.exact and "&p" in terms["arguments"]):
            for filled in _with_word_constants(terms, shape, layout):
                yield from conventions(filled, operation)
