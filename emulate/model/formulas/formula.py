"""A parsed formula, and how to evaluate it."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from ...errors import BadInput, DoubtfulInput
from .graph import Graph, Node

MOST_POINTS = 64
MOST_STEPS = 4000
# The method of its first operand that takes a step, where that has another name.
_METHODS = {name: f"__{name}__" for name in ("add", "sub", "neg", "mul")}
_METHODS |= {"sqr": "square", "inv": "inverse"}


def take_step(step: str, operands: Sequence[Any]) -> Any:
    first, *others = operands
    return getattr(first, _METHODS.get(step, step))(*others)


def residue(value: Fraction, p: int) -> int:
    return value.numerator * pow(value.denominator, p - 2, p) % p


# A routine takes at most six arguments.
_MOST_BITS_WITH_A_COUNT = 3


class Assignment(NamedTuple):
    """A statement of the text. Only a swap has two names."""

    names: tuple[str, ...]
    line: int
    # The positions of the earlier assignments whose values it reads.
    reads: frozenset[int]
    is_constant: bool


@dataclass(frozen=True, eq=False)
class Formula:
    name: str
    text: str
    in_fp2: bool
    graph: Graph
    # These map each name to its node, in the order of declaration.
    inputs: Mapping[str, int]
    outputs: Mapping[str, int]
    # The repeated inputs come once for each point, and `points` counts the copies.
    repeated: tuple[str, ...] = ()
    points: int = 1
    # An unrolled formula keeps its original in `rolled`. A command line names it by `argument`.
    rolled: "Formula | None" = None
    argument: str = "FILE"
    # Whether its routine takes a count, and applies it so many times.
    repeats: bool = False
    # The conditions, which come as words of their own.
    bits: Mapping[str, int] = field(default_factory=dict)
    assignments: Sequence[Assignment] = ()
    # Whether the text has a `field` line, or something that only Fp2 has.
    shows_its_field: bool = True
    # What may be slips in a user's file.
    doubts: tuple[str, ...] = ()

    def warn_of_doubts(self) -> None:
        """Call it once the formula is accepted, so that a refusal stays a single line."""
        for doubt in self.doubts:
            warnings.warn(doubt, DoubtfulInput, stacklevel=1)

    def in_a_loop(self) -> "Formula":
        """Each output feeds the input of its name, and the other inputs stay."""
        if stray := next((name for name in self.outputs if name not in self.inputs), None):
            raise BadInput(f"{self.name} cannot repeat: its output {stray} is not an input too")
        if len(self.bits) > _MOST_BITS_WITH_A_COUNT:
            raise BadInput(f"{self.name} cannot repeat with over {_MOST_BITS_WITH_A_COUNT} bits")
        return replace(self, repeats=True)

    def require_fit_for(self, p: int, nonresidue: int = -1) -> None:
        if self.in_fp2 and nonresidue == -1 and p % 4 != 3:
            raise BadInput(f"{self.name} is over Fp2, where i^2 = -1 needs p = 3 mod 4")
        for divisor, line in (self.rolled or self).graph.divisors.items():
            if divisor.numerator % p == 0:
                raise BadInput(f"{self.name}, line {line}: it divides by a multiple of p")

    def require_no_choice(self, machine: str) -> None:
        if self.bits or self.count("sqrt"):
            raise BadInput(f"{self.name} has a bit or a square root, which {machine} cannot take")

    @cached_property
    def order(self) -> list[int]:
        """The nodes that the outputs need."""
        return self.graph.needed_for(list(self.outputs.values()))

    def count(self, *steps: str) -> int:
        return sum(self.graph.nodes[index].step in steps for index in self.order)

    def evaluate(
        self,
        inputs: Sequence[Any],
        constant: Callable[[Fraction], Any],
    ) -> list[Any]:
        """Evaluate it on any values that have a method for each step. The bits come last."""
        values = dict(zip((*self.inputs.values(), *self.bits.values()), inputs, strict=True))
        for index in self.order:
            step, operands, value = self.graph.nodes[index]
            if isinstance(value, Fraction):
                values[index] = constant(value)
            elif operands:
                values[index] = take_step(step, [values[operand] for operand in operands])
        return [values[index] for index in self.outputs.values()]

    def for_points(self, points: int, most_steps: float = MOST_STEPS) -> "Formula":
        """Unroll the formula. The points' inputs and outputs are numbered, and come first."""
        if points == self.points:
            return self
        if self.rolled:
            return self.rolled.for_points(points, most_steps)
        if not self.repeated:
            raise BadInput(f"{self.name} has no `each` line, so it takes one point")
        if not 0 <= points <= MOST_POINTS:
            raise BadInput(f"the number of points must be from 0 to {MOST_POINTS}")
        graph, own = type(self.graph)(), {self.inputs[name] for name in self.repeated}
        copies: dict[tuple[int | None, int], int] = {}
        for index, node in enumerate(self.graph.nodes):
            if own.intersection(node.operands):
                own.add(index)
        shared = len(self.graph.nodes) - len(own)
        if (steps := shared + points * len(own)) > most_steps:
            size = f"{steps} steps for {points} points, and the limit is {most_steps}"
            fitting = (most_steps - shared) // len(own)
            raise BadInput(f"{self.name} has {size}; give --points {fitting} or fewer")
        for point in (None, *range(points)):
            for index, (step, operands, value) in enumerate(self.graph.nodes):
                if (index in own) == (point is not None):
                    graph.line = self.graph.lines[index]
                    earlier = tuple(copies[point if at in own else None, at] for at in operands)
                    value = f"{value} {point}" if step == "input" else value
                    copies[point, index] = graph.add(Node(step, earlier, value)).index

        def renamed(named: Mapping[str, int]) -> dict[str, int]:
            pairs = [
                (name if point is None else f"{name}_{point}", copies[point, index])
                for point in (*range(points), None)
                for name, index in named.items()
                if (point, index) in copies
            ]
            if len(dict(pairs)) < len(pairs) or not pairs:
                raise BadInput(f"for {points} points, {self.name} has no names or the same twice")
            return dict(pairs)

        inputs, outputs = renamed(self.inputs), renamed(self.outputs)
        bits = {name: copies[None, index] for name, index in self.bits.items()}
        unrolled = replace(self, graph=graph, inputs=inputs, outputs=outputs, bits=bits)
        return replace(unrolled, points=points, rolled=self)
