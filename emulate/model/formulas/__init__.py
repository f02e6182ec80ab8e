"""Formulas: short texts of assignments over Fp or Fp2."""

import math
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from msgspec import Struct

from ...errors import BadInput, quoted, unknown
from ...system.files import file_argument, read_text
from ...system.schema import parsed
from .formula import Formula
from .parser import LONGEST_TEXT, parse_formula
from .slips import doubts, require_no_lost_result

__all__ = ["Formula", "bundled", "bundled_formulas", "formula_in", "load_formula", "parse_formula"]


def bundled_formulas() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.formula"))}


@cache
def bundled(name: str, points: int = 1) -> Formula:
    return load_formula(name).for_points(points)


class _Embedded(Struct):
    formula: list[str]
    points: int = 1
    repeat: bool = False


def formula_in(name: str, table: object, p: int, nonresidue: int = -1) -> Formula:
    """Read the formula that a table of a manifest holds."""
    embedded = parsed(table, _Embedded)
    formula = parse_formula(name, "\n".join(embedded.formula))
    formula.require_fit_for(p, nonresidue)
    # The limit on steps is for compiling, and this code is already written.
    formula = formula.for_points(embedded.points, most_steps=math.inf)
    return formula.in_a_loop() if embedded.repeat else formula


def load_formula(source: str | Path) -> Formula:
    """From a bundled name or a file."""
    known = bundled_formulas()
    path = known.get(source, Path(source)) if isinstance(source, str) else source
    if re.fullmatch(r"\w{1,40}", str(path)) and not path.exists():
        raise unknown("formula", str(source), known)
    text = read_text(path, 4 * LONGEST_TEXT)
    try:
        formula = parse_formula(re.sub(r"[^A-Za-z0-9]+", "_", path.stem)[:40] or "formula", text)
        require_no_lost_result(formula)
    except BadInput as error:
        raise BadInput(f"{quoted(str(path), 200)}, {error}") from None
    return replace(
        formula,
        argument=str(source) if source in known else file_argument(path),
        doubts=tuple(f"{quoted(str(path), 200)}: {doubt}" for doubt in doubts(formula)),
    )
