"""Expressions in the operands of a kernel. They say what is computed, and nothing of how."""

from dataclasses import dataclass
from typing import Literal

Operator = Literal[
    "operand", "zero", "add", "subtract", "multiply", "scale", "reduce", "share", "halve"
]


@dataclass(frozen=True, eq=False)
class Expression:
    """A product has double width, and so has a sum of products, until it is reduced."""

    operator: Operator
    operands: tuple["Expression", ...] = ()
    name: str = ""
    factor: int = 1

    @property
    def negated(self) -> "Expression | None":
        """What it is the negative of, if it is written so."""
        is_negative = self.operator == "subtract" and self.operands[0].operator == "zero"
        return self.operands[1] if is_negative else None

    @property
    def first_name(self) -> str:
        return self.name or "".join(each.first_name for each in self.operands[:1])

    def __add__(self, other: "Expression") -> "Expression":
        return self - other.negated if other.negated else Expression("add", (self, other))

    def __sub__(self, other: "Expression") -> "Expression":
        return self + other.negated if other.negated else Expression("subtract", (self, other))

    def __mul__(self, other: "Expression") -> "Expression":
        return Expression("multiply", (self, other))

    def __neg__(self) -> "Expression":
        return Expression("zero") - self

    def with_sign_outside(self, other: "Expression") -> "Expression":
        """The product, which is subtracted rather than have a negative factor."""
        return -(self.negated * other) if self.negated else self * other

    def times(self, factor: int) -> "Expression":
        """For a positive constant."""
        return self if factor == 1 else Expression("scale", (self,), factor=factor)

    def plus(self, sign: int, other: "Expression") -> "Expression":
        return self + other if sign > 0 else self - other

    def addends(self, sign: int = 1) -> list[tuple[int, "Expression"]]:
        """What it is a sum of, each with its sign."""
        if self.operator not in ("add", "subtract"):
            return [(sign, self)]
        x, y = self.operands
        return x.addends(sign) + y.addends(sign if self.operator == "add" else -sign)


def operands(names: str) -> list[Expression]:
    return [Expression("operand", name=name) for name in names.split()]


def reduce(double: Expression) -> Expression:
    """The element that equals a double-width value over R."""
    return Expression("reduce", (double,))


def share(products: Expression) -> Expression:
    """A sum of products that is worked out once, and then added into several reductions."""
    return Expression("share", (products,))


def halve(x: Expression) -> Expression:
    return Expression("halve", (x,))
