"""Run the bundled program `sidh` over any implementation of Fp2."""

from collections.abc import Sequence
from typing import Any

from ..model.programs.files import bundled_programs
from ..model.programs.graph import Function
from ..model.programs.program import Program, exported_names, program_on
from ..model.rings import PlainModulus
from .parameters import Parameters
from .running import Compiler, Field, FieldRunner, as_written

# These are the elements of a basis or of a key.
Values = list[Any]


def sidh_program(parameters: Parameters) -> Program:
    """The text finds the two exponents from the prime."""
    text = bundled_programs()["sidh"].read_text(encoding="utf-8")
    return program_on(text, PlainModulus(parameters.p))


def sidh_functions(parameters: Parameters) -> dict[str, Function]:
    """Those that it exports. Only the first call for a parameter set takes time."""
    program = sidh_program(parameters)
    return {name: program.signature(name).function for name in exported_names(program.source)}


class Sidh:
    """A party is named by its prime, 2 or 3."""

    def __init__(
        self, parameters: Parameters, field: Field, compiler: Compiler = as_written
    ) -> None:
        self._parameters = parameters
        self._field = field
        self._functions = sidh_functions(parameters)
        self._runner = FieldRunner(PlainModulus(parameters.p), field, compiler)

    def elements(self, parts: Sequence[int]) -> Values:
        return [self._field.element(*parts[at : at + 2]) for at in range(0, len(parts), 2)]

    def _run(self, name: str, secret: int, *arguments: Values) -> Values:
        return self._runner.call(self._functions[name], secret, *arguments)

    def public_key(self, party: int, secret: int) -> Values:
        own, other = map(self.elements, self._parameters.bases(party))
        a = self._runner.constant((self._parameters.starting_a, 0))
        return self._run(f"public_key_{party}", secret, [a], own, other)

    def shared(self, party: int, secret: int, key: Values) -> Any:
        """The j-invariant."""
        [j] = self._run(f"shared_{party}", secret, key)
        return j
