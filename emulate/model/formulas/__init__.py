"""Formulas: short texts of assignments over Fp or Fp2."""

import math
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from ...errors import BadInput, quoted, unknown
from ...system.files import file_argument, read_text
from ...system.schema import parsed
from ..manifest_schema import TextTable
from ..programs.files import ProgramFile, bundled_programs
from ..programs.source import is_program
from .formula import Formula
from .parser import LONGEST_TEXT, parse_formula
from .slips import doubts, require_no_lost_result

__all__ = [
    "Formula",
    "bundled",
    "bundled_formulas",
    "formula_in",
    "load_formula",
    "load_source",
    "parse_formula",
]


def bundled_formulas() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.formula"))}


@cache
def bundled(name: str, points: int = 1) -> Formula:
    return load_formula(name).for_points(points)


def formula_in(name: str, table: object, p: int, nonresidue: int = -1) -> Formula:
    """Read the formula that a table of a manifest holds."""
    embedded = parsed(table, TextTable)
    formula = parse_formula(name, "\n".join(embedded.formula))
    formula.require_fit_for(p, nonresidue)
    # The limit on steps is for compiling, and this code is already written.
    formula = formula.for_points(embedded.points, most_steps=math.inf)
    return formula.in_a_loop() if embedded.repeat else formula


def load_source(source: Formula | ProgramFile | str | Path) -> Formula | ProgramFile:
    """From a bundled name or a file. A text that defines a function is a program."""
    if isinstance(source, Formula | ProgramFile):
        return source
    known = bundled_formulas() | bundled_programs()
    path = known.get(source, Path(source)) if isinstance(source, str) else source
    if re.fullmatch(r"\w{1,40}", str(path)) and not path.exists():
        raise unknown("formula", str(source), known)
    text = read_text(path, 4 * LONGEST_TEXT)
    name = re.sub(r"[^A-Za-z0-9]+", "_", path.stem)[:40] or "formula"
    argument = str(source) if source in known else file_argument(path)
    if is_program(text):
        return ProgramFile(name, text, argument, str(source)).with_its_imports()
    try:
        formula = parse_formula(name, text)
        require_no_lost_result(formula)
    except BadInput as error:
        raise BadInput(f"{quoted(str(path), 200)}, {error}") from None
    return replace(
        formula,
        argument=argument,
        doubts=tuple(f"{quoted(str(path), 200)}: {doubt}" for doubt in doubts(formula)),
    )


def load_formula(source: Formula | ProgramFile | str | Path) -> Formula:
    if isinstance(loaded := load_source(source), ProgramFile):
        raise BadInput(f"{quoted(loaded.path, 200)} is a program, and only a formula will do here")
    return loaded
