"""A formula as an operation: which of its arguments hold the values of its function."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..programs.evaluation import WATCH, Evaluator
from ..programs.meaning import DIGEST_DIGITS, ProgramOperation
from ..programs.program import program_on
from ..rings import Modulus, PlainModulus, Ring
from ..rounds import REPEAT, unrolled
from ..signatures import COUNT, Argument, Values, radix_of
from .formula import Formula
from .functions import function_of

# A formula on limbs with no more bits than this may choose its factors by them.
MOST_CASE_BITS = 2


@dataclass(frozen=True)
class FormulaOperation(ProgramOperation):
    source: Formula = None  # type: ignore[assignment]

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source.text.encode(errors="replace")).hexdigest()[:DIGEST_DIGITS]


def _results(formula: Formula, arguments: Sequence[Argument], ring: Ring, values: Values) -> Values:
    """A result that the formula does not give is the input of its name, or else anything."""
    r, *given = arguments
    named: dict[str, Any] = {}
    for argument in given:
        scale = radix_of(ring, argument, -1)
        for name, parts in _entries(argument):
            named[name] = tuple(ring.residue(values[part] * scale) for part in parts)
    operands = [named[name] for name in formula.inputs]
    operands += [ring.low_bit(values[each.name]) for each in given if each.is_condition]
    operands += [values[each.name] for each in given if each.is_count]
    function = function_of(formula, PlainModulus(ring.p, ring.nonresidue))
    evaluator = Evaluator(ring, values.get(REPEAT, unrolled), watch=values.get(WATCH))
    outputs = evaluator.call(function, operands)
    named |= zip(formula.outputs, outputs, strict=True)
    scale = radix_of(ring, r)
    return {
        part: ring.residue(value * scale)
        for name, parts in _entries(r)
        if name in named
        for part, value in zip(parts, named[name], strict=True)
    }


def _entries(argument: Argument) -> Iterator[tuple[str, tuple[str, ...]]]:
    width = 2 if argument.kind == "fp2" else 1
    for index, name in enumerate(argument.entries):
        yield name, argument.parts[width * index : width * (index + 1)]


def array(in_fp2: bool, name: str, entries: Iterable[str]) -> Argument:
    """An argument that holds these values. The one called r is the result."""
    kind: Any = "fp2" if in_fp2 else "element"
    return Argument(name, kind, read=name != "r", written=name == "r", entries=tuple(entries))


def _arrays(formula: Formula) -> list[Argument]:
    return [array(formula.in_fp2, "r", formula.outputs), array(formula.in_fp2, "a", formula.inputs)]


def summary_of(formula: Formula, buffers: Sequence[Argument] = ()) -> str:
    # A spare lane's name is no identifier.
    named = {x.name: filter(str.isidentifier, x.entries) for x in buffers or _arrays(formula)}
    result, *inputs = (f"{name} = ({', '.join(entries)})" for name, entries in named.items())
    summary = f"{result} from {' and '.join(inputs)} in {'Fp2' if formula.in_fp2 else 'Fp'}"
    return summary + ", n times, each output feeding the input of its name" * formula.repeats


def operation_of(
    formula: Formula, modulus: Modulus, buffers: Sequence[Argument] = ()
) -> FormulaOperation:
    """The buffers are r and then the inputs. By default they are one array of each."""
    bits = [Argument(f"bit_{x}", "word", below="any", is_condition=True) for x in formula.bits]
    arguments = (*(buffers or _arrays(formula)), *bits, *([COUNT] if formula.repeats else []))
    plain = PlainModulus(modulus.p, modulus.nonresidue)
    return FormulaOperation(
        "formula",
        summary_of(formula, buffers),
        arguments,
        partial(_results, formula, arguments),
        program=program_on("", plain),
        function=function_of(formula, plain),
        source=formula,
    )
