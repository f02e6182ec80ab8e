"""A program calls a bundled formula by its name.

`formulas` is built on this package, so it is imported only when a text needs it.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...errors import BadInput
from .shapes import fitted
from .types import BIT
from .values import Items

if TYPE_CHECKING:
    from ..formulas import Formula
    from .expressions import Expressions


def formula_names() -> list[str]:
    from ..formulas import bundled_formulas

    return list(bundled_formulas())


@dataclass(frozen=True)
class BundledFormula:
    name: str

    def _taking(self, count: int) -> "Formula":
        """The number of arguments says how many points there are."""
        from ..formulas import bundled

        formula = bundled(self.name)
        each = formula.repeated
        once = [name for name in (*formula.inputs, *formula.bits) if name not in each]
        points, stray = divmod(count - len(once), len(each)) if each else (1, count - len(once))
        if stray or points < 0:
            first = f"{', '.join(each)} for each point, and then " if each else ""
            found = f"{count} argument{'s' * (count != 1)}"
            raise BadInput(f"{self.name} takes {first}{', '.join(once)}, not {found}")
        return bundled(self.name, points)

    def call(self, reader: "Expressions", given: list[Any], keywords: dict[str, Any]) -> Any:
        """Its steps join those of the caller, on the caller's line."""
        from ..formulas.functions import outputs_of

        if keywords:
            raise BadInput(f"{self.name} is a formula, so its arguments go in order, with no names")
        builder = reader.builder
        formula = self._taking(len(given))
        formula.require_fit_for(builder.ring.p, builder.ring.nonresidue)
        tower = builder.fp2 if formula.in_fp2 else builder.fp
        named = {}
        for name, value in zip((*formula.inputs, *formula.bits), given, strict=True):
            try:
                named[name] = fitted(builder, value, BIT if name in formula.bits else tower)
            except BadInput as error:
                raise type(error)(f"for {name} of {self.name}, {error}") from None
        outputs = tuple(outputs_of(reader, formula, named).values())
        return outputs[0] if len(outputs) == 1 else Items(outputs, True)
