"""The field's own operations that are compiled from programs."""

from functools import cache
from itertools import count
from pathlib import Path

from emulate.model.programs.graph import Function
from emulate.model.programs.kernels import kernel_function
from emulate.model.programs.program import program_on
from emulate.model.rings import PlainModulus

from ...algebra.contracts import Contracts
from ...algebra.field import trailing_zeros
from ...algebra.routine import Ref, Routine
from ...form.rewriting import Style, field_form
from .helpers import Helpers, Kernels
from .places import Setting
from .placing import place_function

# Which root these give is part of their meaning, so they come from the language's own library.
_OF_THE_LIBRARY = ("sqrt", "sqrt_ratio", "fp2_sqrt", "fp2_is_square")
OPERATIONS = ("inv", "exp3div4", "is_square", "fp2_inv", *_OF_THE_LIBRARY)
_WITH_A_COMPACT_FORM = ("inv", "sqrt")


@cache
def _text() -> str:
    return Path(__file__).with_name("operations.program").read_text(encoding="utf-8")


def _function(name: str, modulus: PlainModulus, is_compact: bool) -> Function:
    if is_compact and name in _WITH_A_COMPACT_FORM and modulus.p % 4 == 3:
        name = f"compact_{name}"
    if name in _OF_THE_LIBRARY:
        return kernel_function(name, modulus)
    return program_on(_text(), modulus).signature(name).function


def _root_of_unity(p: int) -> int:
    """The one that the library's Tonelli-Shanks starts from."""
    non_square = next(z for z in count(2) if pow(z, (p - 1) // 2, p) != 1)
    return pow(non_square, (p - 1) >> trailing_zeros(p - 1), p)


def _no_callee(function: Function) -> str:
    raise AssertionError(f"{function.name} was not inlined")


def from_its_program(
    contracts: Contracts, is_compact: bool, routine: Routine, *parameters: Ref
) -> None:
    layout, name = routine.field.layout, routine.contract.operation.name
    if name == "is_square" and layout.p % 4 == 3:
        routine.call("sqrt", routine.temporary(), *parameters, keeps_flag=True)
        return
    if name == "sqrt" and layout.p % 4 == 1:
        routine.hints["root_of_unity"] = _root_of_unity(layout.p)
    function = _function(name, PlainModulus(layout.p, layout.nonresidue), is_compact)
    form = field_form(function, Style(layout, is_a_kernel=True))
    setting = Setting(routine, _no_callee, lambda line: f"the other steps of {name}")
    place_function(setting, Helpers(Kernels(contracts), form))
