"""What each block of an SIDH exchange computes, by its name.

A block applies steps of the bundled program `sidh` to fixed variables. The kernel's multiples wait
on a stack, above the points that a first round carries. An isogeny maps them all, and its image of
the top one becomes the working point.
"""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import Any, Protocol

from ..errors import BadInput, quoted
from ..model.programs.graph import Function
from ..model.towers import quadratic
from ..sike.parameters import Parameters
from ..sike.sidh import sidh_program
from .design import LADDER

BASIS, CARRIED, KEY = (tuple(f"{name} {i}" for i in range(3)) for name in ("basis", "x", "key"))
PARTIES = {"Alice": 2, "Bob": 3}
_POINT, _DOUBLED, _DIFFERENCE = ((name, f"{name} z") for name in BASIS)
_CURVE = ("curve a", "curve c")


class Block(Protocol):
    """Every read gives the value from before the block. A later phase waits for the earlier."""

    def constant(self, value: Fraction | int) -> Any: ...

    def read(self, *names: str, phase: int = 0) -> list[Any]: ...

    def write(self, names: Sequence[str], values: Sequence[Any]) -> None: ...

    def apply(self, function: Function, *inputs: Any) -> list[Any]: ...


def variables(depth: int) -> list[str]:
    """With so many points on the stack."""
    stack = (name for index in range(depth) for name in _slot(index))
    return [*_POINT, *_DOUBLED, *_DIFFERENCE, *_CURVE, "a24", *KEY, "j", *stack]


def _slot(index: int) -> tuple[str, str]:
    return f"x {index}", f"z {index}"


@cache
def _step(parameters: Parameters, name: str, *shapes: Any) -> Function:
    return sidh_program(parameters).specialised(name, *shapes)


class _Meanings:
    def __init__(self, parameters: Parameters, overlap: bool) -> None:
        self._parameters = parameters
        self._overlap = overlap

    def _take(self, block: Block, step: str, *arguments: Any) -> list[Any]:
        """Each argument is a known integer, an element, or a list of elements."""
        fp2 = quadratic(self._parameters.p, -1)
        shapes: list[Any] = []
        elements = []
        for each in arguments:
            if isinstance(each, int):
                shapes.append(each)
            elif isinstance(each, list):
                shapes.append((fp2,) * len(each))
                elements += each
            else:
                shapes.append(fp2)
                elements.append(each)
        return block.apply(_step(self._parameters, step, *shapes), *elements)

    def start(self, party: int, is_first: bool, block: Block) -> None:
        a = block.constant(self._parameters.starting_a)
        if not is_first:
            [a] = self._take(block, "_a_of", block.read(*BASIS))
        block.write([*_CURVE, "a24"], self._take(block, "_start", party, a))
        carried = map(_slot, range(len(CARRIED) if is_first else 0))
        points = (_POINT, _DOUBLED, _DIFFERENCE, *carried)
        block.write([z for _, z in points], [block.constant(1)] * len(points))

    def ladder(self, bit: int, block: Block) -> None:
        moving, fixed = (_POINT, _DIFFERENCE) if bit else (_DIFFERENCE, _POINT)
        points = [block.read(*each) for each in (_DOUBLED, moving, fixed)]
        results = self._take(block, "_ladder_step", *points, *block.read("a24"))
        block.write([*_DOUBLED, *moving], results)

    def multiply(self, degree: int, block: Block) -> None:
        point = block.read(*_POINT)
        block.write(_POINT, self._take(block, "_multiplied", degree, point, block.read(*_CURVE)))

    def push(self, slot: int, block: Block) -> None:
        block.write(_slot(slot), block.read(*_POINT))

    def isogeny(self, degree: int, points: int, block: Block) -> None:
        stack = []
        for index in range(points):
            stack += block.read(*_slot(index), phase=0 if self._overlap else index + 1)
        results = self._take(block, "_isogeny", degree, stack, block.read(*_POINT))
        below_top = [name for index in range(points - 1) for name in _slot(index)]
        block.write([*below_top, *(_POINT if points else ()), *_CURVE], results)

    def finish(self, party: int, is_first: bool, block: Block) -> None:
        if is_first:
            block.write(KEY, self._take(block, "_key", block.read(*_slot(0), *_slot(1), *_POINT)))
        else:
            block.write(["j"], self._take(block, "_j_invariant", party, block.read(*_CURVE)))


def meaning_of(name: str, parameters: Parameters, overlap: bool = True) -> Callable[[Block], None]:
    """Without `overlap`, an isogeny maps one point after another."""
    meanings = _Meanings(parameters, overlap)
    if found := re.fullmatch("(start|finish) (Alice|Bob) ([12])", name):
        write = meanings.start if found[1] == "start" else meanings.finish
        return partial(write, PARTIES[found[2]], found[3] == "1")
    if found := re.fullmatch("isogeny of degree ([234]) on ([0-9]{1,2}) points", name):
        return partial(meanings.isogeny, int(found[1]), int(found[2]))
    numbered: dict[str, Callable[[int, Block], None]] = {
        f"{LADDER} ([01])": meanings.ladder,
        "multiply by ([234])": meanings.multiply,
        "push ([0-9]{1,2})": meanings.push,
    }
    for pattern, meaning in numbered.items():
        if found := re.fullmatch(pattern, name):
            return partial(meaning, int(found[1]))
    raise BadInput(f"an exchange has no block {quoted(name)}")
