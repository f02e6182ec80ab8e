"""What a function may compute: an operation, a formula, or a function of a program."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from ..errors import BadInput
from ..model.buffers import MOST_BUFFERS
from ..model.formulas import Formula, bundled, bundled_formulas, load_source
from ..model.layout import Layout
from ..model.manifest import parse_kernel
from ..model.operations import CHECKABLE
from ..model.programs.files import ProgramFile, bundled_programs
from ..model.programs.source import parsed
from ..model.signatures import Operation

# This is a contract as a manifest writes it.
Terms = dict[str, Any]
_BUFFER_NAMES = "abcde"


@dataclass(frozen=True)
class Meaning:
    name: str
    # An operation has no text.
    text: str = ""
    # Only a formula has these: the names of its outputs and of its inputs, and the elements of Fp
    # in each value.
    outputs: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    degree: int = 1
    # If a formula's inputs lie in several buffers, the number of them in each.
    cut: tuple[int, ...] = ()
    is_users: bool = False
    is_linear: bool = False

    def cut_into(self, sizes: Sequence[int]) -> "Meaning | None":
        """The same formula with its inputs in buffers of so many elements of Fp, if they fit."""
        cut = tuple(size // self.degree for size in sizes)
        is_whole = sum(cut) == len(self.inputs) and sum(cut) * self.degree == sum(sizes)
        return replace(self, cut=cut) if is_whole and 1 < len(cut) < MOST_BUFFERS else None

    def _buffers(self, below: Mapping[str, str], layout: Layout) -> dict[str, Any]:
        groups = (self.inputs[start:end] for start, end in pairwise((0, *accumulate(self.cut))))
        buffers = {}
        for name, names in [("r", self.outputs), *zip(_BUFFER_NAMES, groups, strict=False)]:
            numbers = len(names) * self.degree
            bound = below.get(name, "p")
            buffers[name] = {
                "names": list(names),
                "offsets": [index * layout.element_bytes for index in range(numbers)],
                "below": [f"2^{8 * layout.element_bytes}" if bound == "any" else bound] * numbers,
            }
        return buffers

    def keys(self, terms: Terms, layout: Layout) -> dict[str, Any]:
        """Those of a kernel that has this meaning and that contract."""
        if not self.text:
            return {"operation": self.name, "contract": terms}
        keys: dict[str, Any] = {"formula": self.text.splitlines()}
        if not self.outputs:
            keys["function"] = self.name
        if self.cut:
            below = terms.get("below", {})
            keys["buffers"] = buffers = self._buffers(below, layout)
            terms = terms | {"below": {x: text for x, text in below.items() if x not in buffers}}
        return keys | {"contract": terms}

    def operation(self, layout: Layout) -> Operation | None:
        """None if it makes no sense in that field or that layout."""
        return _operation(self, layout) if self.text else CHECKABLE[self.name]


@lru_cache(1024)
def _operation(meaning: Meaning, layout: Layout) -> Operation | None:
    entry = {"symbol": "", **meaning.keys({}, layout)}
    try:
        return parse_kernel(meaning.name, entry, layout, helper=False).contract.operation
    except BadInput:
        return None


def _of_formula(formula: Formula) -> Meaning:
    names = tuple(formula.outputs), tuple(formula.inputs)
    return Meaning(formula.name, formula.text, *names, degree=2 if formula.in_fp2 else 1)


def users_meanings(sources: Iterable[Path | str], layout: Layout) -> list[Meaning]:
    """Raise BadInput for a text that no manifest could hold."""
    meanings = []
    for source in map(load_source, sources):
        if isinstance(source, ProgramFile):
            meanings += [Meaning(name, source.text) for name in source.operations(layout)]
        else:
            source.require_fit_for(layout.p, layout.nonresidue)
            source.warn_of_doubts()
            meanings.append(_of_formula(source))
    return [replace(each, is_users=True) for each in meanings]


def _usual() -> Iterator[Meaning]:
    """Each function comes with only the helpers that it calls. No helper calls another."""
    source = parsed((Path(__file__).parent / "usual.program").read_text(encoding="utf-8"))
    lines = source.text.splitlines()
    functions = {x.name: x for x in source.tree.body if isinstance(x, ast.FunctionDef)}
    for name in (name for name in functions if not name.startswith("_")):
        used = {node.id for node in ast.walk(functions[name]) if isinstance(node, ast.Name)}
        needed = (each for each in functions.values() if each.name in {*used, name})
        texts = ("\n".join(lines[each.lineno - 1 : each.end_lineno]) for each in needed)
        yield Meaning(name, "\n\n".join(texts))


@cache
def short_texts() -> list[Meaning]:
    return [*_usual(), *(_of_formula(bundled(name)) for name in bundled_formulas())]


@cache
def whole_algorithms(p: int) -> list[Meaning]:
    """The functions of the bundled programs that state this prime."""
    meanings = []
    for program in map(load_source, bundled_programs()):
        with suppress(BadInput):
            if isinstance(program, ProgramFile) and program.prime == p:
                meanings += [Meaning(name, program.text) for name in program.functions]
    return meanings
