"""A formula as an operation, so that a routine for it is tested and proved like any kernel."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, Protocol

from ..operations import OPERATIONS
from ..signatures import Argument, Operation, Ring, Values, repeated
from .formula import Formula, residue


class FormulaRing(Ring, Protocol):
    def result(self, value: Any) -> Any:
        """The same residue, in a form that keeps a formula's sums short."""

    def spelt_out(self, value: Any, factors: Iterable[Any]) -> Any:
        """The same residue, as if `factor` had kept each of these that it only scales."""


@dataclass(frozen=True)
class FormulaOperation(Operation):
    source: Formula = None  # type: ignore[assignment]


@dataclass(frozen=True)
class _Element:
    """A value in Montgomery form. Each operator means what the kernel of that name does."""

    ring: FormulaRing
    parts: Sequence[Any]
    depends_on_input: bool = True

    def _apply(self, step: str, *others: "_Element") -> "_Element":
        operation, operands = OPERATIONS["fp2_" * (len(self.parts) - 1) + step], (self, *others)
        named = (part for argument in operation.arguments[1:] for part in argument.parts)
        values = dict(zip(named, (part for each in operands for part in each.parts), strict=True))
        depends = [each.depends_on_input for each in operands]
        if operation.is_nonlinear_step and all(depends):
            factors = {part: self.ring.factor(value) for part, value in values.items()}
            products = operation.results(self.ring, factors).values()
            results = [self.ring.spelt_out(each, values.values()) for each in products]
        else:
            results = list(operation.results(self.ring, values).values())
        return _Element(self.ring, list(map(self.ring.result, results)), any(depends))

    def __add__(self, other: "_Element") -> "_Element":
        return self._apply("add", other)

    def __sub__(self, other: "_Element") -> "_Element":
        return self._apply("sub", other)

    def __mul__(self, other: "_Element") -> "_Element":
        return self._apply("mul", other)

    def __neg__(self) -> "_Element":
        return self._apply("neg")

    def square(self) -> "_Element":
        return self._apply("sqr")

    def inverse(self) -> "_Element":
        return self._apply("inv")

    def conjugate(self) -> "_Element":
        return self._apply("conj")

    def times_i(self) -> "_Element":
        real = self.ring.result(self.parts[1] * self.ring.nonresidue)
        return _Element(self.ring, [real, self.parts[0]], self.depends_on_input)

    def select(self, if_set: "_Element", if_clear: "_Element") -> "_Element":
        bit, pairs = (
            self.ring.low_bit(self.parts[0]),
            zip(if_set.parts, if_clear.parts, strict=True),
        )
        return _Element(self.ring, [self.ring.result(y + bit * (x - y)) for x, y in pairs])

    def when_zero(self, if_zero: "_Element", otherwise: "_Element") -> "_Element":
        return _Element(self.ring, [self.ring.is_zero(self.parts[0])]).select(if_zero, otherwise)

    def quarter_power(self) -> "_Element":
        real = OPERATIONS["exp3div4"].results(self.ring, {"a": self.parts[0]})["r"]
        return _Element(self.ring, [self.ring.result(real), 0][: len(self.parts)])


def rescaled(ring: Any, value: Any, old: Argument | None, new: Argument | None) -> Any:
    """The same element, with the Montgomery factor of another argument or of the manifest."""
    for argument, sign in ((old, -1), (new, 1)):
        if argument and argument.limbs:
            ratio = pow(2, argument.limbs.montgomery_bits, ring.p) * ring.radix_inverse
            value = value * pow(ratio, sign, ring.p)
    return value


def _results(formula: Formula, arguments: Sequence[Argument], ring: Any, values: Values) -> Values:
    """A result that the formula does not give is the input of its name, or else anything."""
    width, (r, *given) = 2 if formula.in_fp2 else 1, arguments

    def constant(value: Fraction) -> _Element:
        return _Element(ring, [residue(value * ring.radix, ring.p), 0][:width], False)

    named = {
        name: _Element(ring, [rescaled(ring, values[part], a, None) for part in parts])
        for a in given
        for name, parts in _entries(a)
    }
    bits = (_Element(ring, [values[a.name]]) for a in given if a.is_condition)
    outputs = formula.evaluate([*(named[name] for name in formula.inputs), *bits], constant)
    named |= zip(formula.outputs, outputs, strict=True)
    return {
        part: rescaled(ring, value, None, r)
        for name, parts in _entries(r)
        if name in named
        for part, value in zip(parts, named[name].parts, strict=True)
    }


def _entries(argument: Argument) -> Iterator[tuple[str, tuple[str, ...]]]:
    width = 2 if argument.kind == "fp2" else 1
    for index, name in enumerate(argument.entries):
        yield name, argument.parts[width * index : width * (index + 1)]


def array(formula: Formula, name: str, entries: Iterable[str]) -> Argument:
    """An argument that holds these values. The one called r is the result."""
    kind: Any = "fp2" if formula.in_fp2 else "element"
    return Argument(name, kind, read=name != "r", written=name == "r", entries=tuple(entries))


def operation_of(formula: Formula, buffers: Sequence[Argument] = ()) -> FormulaOperation:
    """The buffers are r and then the inputs. By default they are one array of each."""
    arrays = array(formula, "r", formula.outputs), array(formula, "a", formula.inputs)
    r, *inputs = buffers or arrays
    bits = [Argument(f"bit_{x}", "word", below="any", is_condition=True) for x in formula.bits]
    named = {x.name: filter(str.isidentifier, x.entries) for x in (r, *inputs)}  # no spare lanes
    sides = [f"{name} = ({', '.join(entries)})" for name, entries in named.items()]
    summary = f"{sides[0]} from {' and '.join(sides[1:])} in {'Fp2' if formula.in_fp2 else 'Fp'}"
    arguments = (r, *inputs, *bits)
    results = partial(_results, formula, arguments)
    once = FormulaOperation("formula", summary, arguments, results, source=formula)
    if not formula.repeats:
        return once
    feeds = {part: "a" + part.removeprefix(r.name) for part in r.parts}
    return repeated(once, f"{summary}, n times, each output feeding the input of its name", feeds)
