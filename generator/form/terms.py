"""Build a field form: each value is computed once, and a small multiple is taken by additions.

The checks read the text anew, and never see this graph.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from emulate.model.integers import Integers
from emulate.model.programs.evaluation import STEPS, Site
from emulate.model.programs.graph import Function, Node, Position
from emulate.model.programs.types import BIT, Row, Type, width_of
from emulate.model.rings import PlainModulus
from emulate.model.towers import Tower, centred, quadratic

# A multiple that takes no more additions than this is cheaper than a product.
MOST_ADDITIONS = 8
# A product before its reduction.
WIDE = Row(2)
_COMMUTING = ("add", "mul", "mul_wide", "add_wide", "and", "or", "xor")


def additions_for(factor: int) -> int:
    return factor.bit_length() + factor.bit_count() - 2


class Form(Function):
    def __init__(self, name: str, modulus: PlainModulus, most_additions: int) -> None:
        super().__init__(name)
        self.modulus, self.most_additions, self.line = modulus, most_additions, 0
        self.fp2 = quadratic(modulus.p, modulus.nonresidue)
        self.fp = self.fp2.floors[0]
        self.indices: dict[tuple[Node, Type], int] = {}
        # By a value and a constant multiple of it, the constant. Their product is made as a square.
        self.multiples: dict[tuple[int, int], int] = {}

    @cached_property
    def order(self) -> list[int]:
        """A loop stays even if its results go unused, since the proof follows the text's loops."""
        loops = (index for index, node in enumerate(self.nodes) if node.step == "loop")
        return self.needed_for([*self.results, *loops])

    def known(self, index: int) -> Any:
        step, _, value = self.nodes[index]
        return value if step == "constant" else None

    def width(self, index: int) -> int:
        return width_of(self.types[index])

    def shared(self, step: str, operands: Any, kind: Type, detail: Any = None) -> int:
        """The node, as it stands."""
        operands = tuple(sorted(operands) if step in _COMMUTING else operands)
        node = Node(step, operands, detail)
        key = node, Row(width_of(kind)) if isinstance(kind, Tower) else kind
        if key not in self.indices:
            self.indices[key] = self.add(node, kind, self.line)
        return self.indices[key]

    def constant(self, value: Any, kind: Type) -> int:
        return self.shared("constant", (), kind, value)

    def folded(self, step: str, operands: Any, kind: Type, detail: Any = None) -> int:
        """The node, or its value if its operands are known."""
        values = list(map(self.known, operands))
        if step not in STEPS or None in values:
            return self.shared(step, operands, kind, detail)
        site = Site(Integers(self.modulus), kind, [self.types[each] for each in operands], detail)
        return self.constant(STEPS[step](site, *values), kind)

    def _view(self, index: int) -> tuple[int, int]:
        """The value that it is a fixed part of, and where it starts there."""
        step, operands, position = self.nodes[index]
        return (operands[0], position.start) if step == "part" and not operands[1:] else (index, 0)

    def part(self, whole: int, start: int, kind: Type) -> int:
        width = width_of(kind)
        if width == self.width(whole):
            return whole
        if self.nodes[whole].step != "pack":
            base, offset = self._view(whole)
            return self.folded("part", [base], kind, Position(offset + start))
        pieces, at = [], -start
        for each in self.nodes[whole].operands:
            low, high = max(0, -at), min(self.width(each), width - at)
            pieces += [self.part(each, low, Row(high - low))] if low < high else []
            at += self.width(each)
        return self.pack(pieces, kind)

    def pack(self, pieces: Any, kind: Type) -> int:
        """Neighbours that already lie side by side are joined."""
        joined: list[int] = []
        nested = (self.nodes[x].operands if self.nodes[x].step == "pack" else [x] for x in pieces)
        for piece in (each for group in nested for each in group):
            base, start = self._view(joined[-1]) if joined else (-1, 0)
            if joined and self._view(piece) == (base, start + self.width(joined[-1])):
                piece = self.part(base, start, Row(self.width(joined.pop()) + self.width(piece)))
            joined.append(piece)
        return joined[0] if len(joined) == 1 else self.folded("pack", joined, kind)

    def select(self, bit: int, if_set: int, if_clear: int, kind: Type) -> int:
        if self.known(bit) is not None or if_set == if_clear:
            return if_set if self.known(bit) else if_clear
        if self.nodes[bit].step == "not" and width_of(kind):
            return self.select(self.nodes[bit].operands[0], if_clear, if_set, kind)
        return self.shared("select", [bit, if_set, if_clear], kind)

    def is_zero(self, x: int) -> int:
        step, operands, _ = self.nodes[x]
        if step == "add" and self.types[x] == self.fp:
            constant, other = sorted(operands, key=lambda each: self.known(each) is None)
            if self.known(constant) is not None:
                return self.shared("is_equal", [other, (-Term(self, constant, self.fp)).index], BIT)
        if step == "sub" and self.types[x] == self.fp:
            return self.shared("is_equal", operands, BIT)
        return self.folded("is_zero", [x], BIT)


@dataclass(frozen=True)
class Term:
    """An element of Fp, or of the field's own Fp2."""

    form: Form
    index: int
    kind: Tower

    def _new(self, step: str, *others: "Term") -> "Term":
        operands = [self.index, *(each.index for each in others)]
        return Term(self.form, self.form.folded(step, operands, self.kind), self.kind)

    def alike(self, other: "Term | int") -> "Term":
        if isinstance(other, Term):
            return other
        value = self.kind.embedded([other % self.kind.p])
        return Term(self.form, self.form.constant(value, self.kind), self.kind)

    @property
    def known(self) -> tuple[int, ...] | None:
        return self.form.known(self.index)  # type: ignore[no-any-return]

    @property
    def integer(self) -> int | None:
        """Its value nearest to 0, if it is known and lies in Fp."""
        return (
            centred(self.known[0], self.kind.p) if self.known and not any(self.known[1:]) else None
        )

    def is_zero(self) -> bool:
        return self.integer == 0

    @property
    def _negated(self) -> "Term | None":
        step, operands, _ = self.form.nodes[self.index]
        is_whole = step == "neg" and self.form.types[self.index] == self.kind
        return Term(self.form, operands[0], self.kind) if is_whole else None

    def __add__(self, addend: "Term | int") -> "Term":
        other = self.alike(addend)
        if 0 in (self.integer, other.integer):
            return other if self.integer == 0 else self
        for x, y in ((self, other), (other, self)):
            if (less := y._negated) and x != y:
                return x._new("sub", less)
        return self._new("add", other)

    def __neg__(self) -> "Term":
        return self._negated or self._new("neg")

    def __sub__(self, subtrahend: "Term | int") -> "Term":
        other = self.alike(subtrahend)
        if other == self:
            return self.alike(0)
        if self.integer == 0 or other.known or other._negated:
            return self + -other
        return self._new("sub", other)

    def __rsub__(self, other: int) -> "Term":
        return self.alike(other) - self

    def _times(self, factor: int) -> "Term":
        if factor < 2:
            return self if factor else self.alike(0)
        half = self._times(factor // 2)
        return half + half + self if factor % 2 else half + half

    def is_cheap_factor(self) -> bool:
        return (
            self.integer is not None
            and additions_for(abs(self.integer)) <= self.form.most_additions
        )

    def __mul__(self, factor: "Term | int") -> "Term":
        other = self.alike(factor)
        if self.known:
            return self._new("mul", other) if other.known else other * self
        if other.known and other.known[1:] and not other.known[0] and other.known[1]:
            scaled = self * other.known[1]
            return Term(
                self.form, self.form.shared("times_i", [scaled.index], self.kind), self.kind
            )
        if other.integer is not None:
            return self._scaled(other.integer)
        for x, y in ((self, other), (other, self)):
            if y._negated == x:
                return -(x * x)
            if (times := self.form.multiples.get((x.index, y.index))) is not None:
                return x * x * times
        return self._new("sqr") if other.index == self.index else self._new("mul", other)

    def _scaled(self, factor: int) -> "Term":
        if additions_for(abs(factor)) > self.form.most_additions:
            scaled = self._new("mul", self.alike(factor))
        else:
            scaled = self._times(factor) if factor >= 0 else -self._times(-factor)
        if factor not in (0, 1) and self.form.most_additions:
            self.form.multiples[self.index, scaled.index] = factor
        return scaled

    __radd__, __rmul__ = __add__, __mul__


@dataclass(frozen=True)
class Double:
    """A sum of products in Fp that is not yet reduced, plus an element."""

    plain: Term
    wide: int | None = None
    sign: int = 1

    @staticmethod
    def product(x: Term, y: Term) -> "Double":
        if x.is_cheap_factor() or y.is_cheap_factor() or (x.known and y.known):
            return Double(x * y)
        step, operands = ("sqr_wide", [x.index]) if x == y else ("mul_wide", [x.index, y.index])
        return Double(x.alike(0), x.form.shared(step, operands, WIDE))

    def reduced(self) -> Term:
        form, fp = self.plain.form, self.plain.kind
        if self.wide is None:
            return self.plain
        step, operands, _ = form.nodes[self.wide]
        if step in ("mul_wide", "sqr_wide"):
            whole = form.shared(step.removesuffix("_wide"), operands, fp)
        else:
            whole = form.shared("redc", [self.wide], fp)
        return self.plain + Term(form, whole, fp) * self.sign

    def __add__(self, other: "Double | int") -> "Double":
        if isinstance(other, int):
            return Double(self.plain + other, self.wide, self.sign)
        plain = self.plain + other.plain
        if self.wide is None or other.wide is None:
            return Double(
                plain, *((other.wide, other.sign) if self.wide is None else (self.wide, self.sign))
            )
        if self.sign == other.sign:
            return Double(
                plain, plain.form.shared("add_wide", [self.wide, other.wide], WIDE), self.sign
            )
        pair = [self.wide, other.wide][:: self.sign]
        return Double(plain, plain.form.shared("sub_wide", pair, WIDE))

    def __neg__(self) -> "Double":
        return Double(-self.plain, self.wide, -self.sign)

    def __sub__(self, other: "Double") -> "Double":
        return self + -other

    def __mul__(self, factor: int) -> "Double":
        """By a constant of a tower."""
        if additions_for(abs(factor)) > MOST_ADDITIONS:
            return Double.product(self.reduced(), self.plain.alike(factor))
        if factor < 0:
            return -self * -factor
        if factor < 2:
            return self if factor else Double(self.plain.alike(0))
        half = self * (factor // 2)
        return half + half + self if factor % 2 else half + half

    __radd__ = __add__
