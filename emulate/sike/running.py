"""Evaluate a program with each step in Fp2 done whole, by a field such as the kernels'.

The evaluator has a place for each coefficient. Here both places hold the field's own element, so
the steps that only move values need no change.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from ..model.formulas.formula import take_step
from ..model.programs.evaluation import STEPS, Evaluator, Site
from ..model.programs.graph import Function
from ..model.rings import Modulus, Ring

# It gives a function with the same results, which may take fewer steps.
Compiler = Callable[[Function], Function]
_ARITHMETIC = ("add", "sub", "mul", "sqr", "inv")


def as_written(function: Function) -> Function:
    return function


class Field(Protocol):
    # The work from now on is counted under this name.
    phase: str

    def element(self, real: int, imaginary: int) -> Any: ...

    def parts(self, value: Any) -> tuple[int, ...]: ...


class _Places(Ring):
    """It moves what the places hold, and never looks inside."""

    def residue(self, value: Any) -> Any:
        return value

    def select(self, bit: int, if_set: Any, if_clear: Any) -> Any:
        return if_set if bit else if_clear


def _part(site: Site, row: tuple[Any, ...], *laps: int) -> Any:
    """A third of all steps take an item from a fixed place in a list, and a slice is quicker."""
    start = site.detail.start
    return STEPS["part"](site, row, *laps) if laps else row[start : start + site.kind.width]


@dataclass(frozen=True)
class _Compiling(Evaluator):
    """Only a function that runs no other is compiled, so that the work for it stays small."""

    compiler: Compiler = as_written

    def call(self, function: Function, arguments: Sequence[Any]) -> list[Any]:
        is_straight = len(function.family) == 1
        return super().call(self.compiler(function) if is_straight else function, arguments)


class FieldRunner:
    def __init__(self, modulus: Modulus, field: Field, compiler: Compiler) -> None:
        self._field = field
        self._constants: dict[tuple[int, ...], Any] = {}
        arithmetic = {name: partial(self._step, name) for name in _ARITHMETIC}
        steps = STEPS | arithmetic | {"part": _part}
        self._evaluator = _Compiling(_Places(modulus), steps=steps, compiler=compiler)

    def constant(self, parts: tuple[int, ...]) -> Any:
        if parts not in self._constants:
            self._constants[parts] = self._field.element(*parts)
        return self._constants[parts]

    def _element(self, places: tuple[Any, ...]) -> Any:
        """A constant of the text is still its two integers."""
        real, _ = places
        return self.constant(places) if isinstance(real, int) else real

    def _step(self, name: str, site: Site, *operands: tuple[Any, ...]) -> tuple[Any, Any]:
        result = take_step(name, [self._element(each) for each in operands])
        return result, result

    def call(self, function: Function, bits: int, *lists: Sequence[Any]) -> list[Any]:
        """For a function of some bits and then of lists of elements, which returns one list."""
        rows = [tuple(place for x in each for place in (x, x)) for each in lists]
        [row] = self._evaluator.call(function, [bits, *rows])
        return [self._element(row[at : at + 2]) for at in range(0, len(row), 2)]
