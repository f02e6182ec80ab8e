"""A product in a tall tower is long, so a program with many of them calls one copy of each kind.

Each copy is a small program of its own, and is proved like any other.
"""

import hashlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count

from emulate.model.programs.graph import Function
from emulate.model.programs.meaning import ProgramOperation, exported_operation
from emulate.model.programs.program import program_on
from emulate.model.programs.types import width_of
from emulate.model.rings import PlainModulus
from emulate.model.towers import Tower

EXPRESSIONS = {"mul": "{} * {}", "sqr": "{}^2", "inv": "1 / {}"}
# With more products in Fp than this, inlined copies crowd the caches.
_MOST_INLINED = 400


@lru_cache(4096)
def _products(function: Function) -> int:
    """Roughly those in Fp, for its steps in towers above Fp2."""
    steps = (index for index in function.order if function.nodes[index].step in EXPRESSIONS)
    widths = (width_of(function.types[index]) for index in steps)
    inner = sum(_products(each) for _, each in function.inner())
    return inner + sum(width**2 for width in widths if width > 2)


def has_many_products(functions: Sequence[Function]) -> bool:
    return sum(map(_products, functions)) > _MOST_INLINED


def widest_inlined(functions: Sequence[Function]) -> int:
    """Products in Fp2, or in a floor of a tower, share work with their neighbours."""
    kinds = {kind for root in functions for each in root.family for kind in each.types}
    lower = (floor.width for x in kinds if isinstance(x, Tower) for floor in x.floors[:-1])
    return max([2, *lower])


def _name(tower: Tower) -> str:
    return f"K{tower.width}" if tower.base else "Fp"


def _built(tower: Tower, numbers: Iterator[str]) -> str:
    if not tower.base:
        return next(numbers)
    coefficients = [_built(tower.base, numbers) for _ in range(tower.degree)]
    return f"{_name(tower)}({', '.join(coefficients)})"


def _parameter(tower: Tower, name: str, zeros: Sequence[bool]) -> str:
    return f"{name}: Fp[{zeros.count(False)}]" if any(zeros) else f"{name}: {_name(tower)}"


def _operand(tower: Tower, name: str, zeros: Sequence[bool]) -> str:
    given = (f"{name}[{index}]" for index in count())
    return _built(tower, ("0" if x else next(given) for x in zeros)) if any(zeros) else name


def operation_for(
    step: str, tower: Tower, zeros: Sequence[Sequence[bool]], modulus: PlainModulus
) -> ProgramOperation:
    """`zeros` says, for each operand, which of its numbers in Fp are known to be 0. Only the
    others are passed."""
    lines = []
    for floor in tower.floors[1:]:
        assert floor.base
        constant = _built(floor.base, map(str, floor.constant))
        lines.append(f"{_name(floor)} = extension({_name(floor.base)}, {floor.degree}, {constant})")
    names = "ab"[: len(zeros)]
    operands = (_operand(tower, *each) for each in zip(names, zeros, strict=True))
    expression = EXPRESSIONS[step].format(*operands)
    digest = hashlib.sha256(f"{lines} {expression}".encode()).hexdigest()
    name = f"fp{tower.width}_{step}_{digest[:8]}"
    parameters = ", ".join(_parameter(tower, *each) for each in zip(names, zeros, strict=True))
    lines += [f"def {name}({parameters}):", f"    return {_name(tower)}({expression})"]
    return exported_operation(program_on("\n".join(lines), modulus), name)
