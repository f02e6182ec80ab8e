"""A formula's field form, with the names of its values, for the back ends that take no loops."""

from dataclasses import dataclass, replace

from emulate.errors import BadInput
from emulate.model.formulas import Formula
from emulate.model.formulas.formula import MOST_STEPS
from emulate.model.formulas.functions import function_of
from emulate.model.rings import Modulus, PlainModulus

from .rewriting import Style, field_form
from .terms import Form


@dataclass(frozen=True)
class Straight:
    graph: Form
    in_fp2: bool
    # These map each name to its node, in the order of declaration.
    inputs: dict[str, int]
    outputs: dict[str, int]
    bits: dict[str, int]

    @property
    def order(self) -> list[int]:
        return self.graph.order

    def count(self, *steps: str) -> int:
        return sum(self.graph.nodes[index].step in steps for index in self.order)


def form_of(formula: Formula, style: Style) -> Form:
    function = function_of(formula, PlainModulus(style.modulus.p, style.modulus.nonresidue))
    try:
        return field_form(function, replace(style, most_steps=MOST_STEPS))
    except BadInput as error:
        advice = f"; give fewer --points than {formula.points}" if formula.points > 1 else ""
        raise BadInput(f"{formula.name}, {error}{advice}") from None


def straight(formula: Formula, modulus: Modulus) -> Straight:
    """For one round, if it repeats."""
    form = form_of(replace(formula, repeats=False) if formula.repeats else formula, Style(modulus))
    given = iter(form.parameters)
    inputs, bits = ({name: next(given) for name in each} for each in (formula.inputs, formula.bits))
    outputs = dict(zip(formula.outputs, form.results, strict=True))
    return Straight(form, formula.in_fp2, inputs, outputs, bits)
