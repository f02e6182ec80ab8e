"""Add the steps of a text to a function's graph, or work them out if their operands are known."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ...errors import BadInput
from ..integers import Integers
from ..rings import PlainModulus
from ..towers import Tower, quadratic
from .evaluation import STEPS, Site
from .graph import Function, Node
from .limits import MOST_NODES, MOST_STEPS, require_at_most
from .types import Several, Type, width_of
from .values import Value

# These only arrange values. Each goes where its operands are, so that no loop repeats it.
_ARRANGEMENTS = ("pack", "part", "wire", "result")


class Scope:
    """A function that is being built. A loop's body can use the values of the scopes around it."""

    def __init__(self, function: Function) -> None:
        self.function = function
        # By the value outside, the parameter that stands for it.
        self.captured: dict[Value, int] = {}


class Builder:
    def __init__(self, modulus: PlainModulus | None) -> None:
        """With no modulus, it can only work on integers."""
        self._ring = modulus and Integers(modulus)
        self.scopes: list[Scope] = []
        self.line = 0
        # The products in the nodes so far, roughly, with those of the functions that they call.
        self.weight = 0
        self.start_anew()

    def start_anew(self, most_steps: float = MOST_STEPS) -> None:
        """The limits hold for each exported function."""
        self._nodes_added = self._steps_taken = 0
        self._most_steps = most_steps

    @property
    def ring(self) -> Integers:
        if not self._ring:
            raise BadInput("the field is used before the line that sets `prime`")
        return self._ring

    @property
    def fp(self) -> Tower:
        return self.fp2.floors[0]

    @property
    def fp2(self) -> Tower:
        return quadratic(self.ring.p, self.ring.nonresidue)

    def spend(self, steps: int) -> None:
        self._steps_taken += steps
        if self._steps_taken > self._most_steps:
            require_at_most(
                self._steps_taken, MOST_STEPS, "the work done at compile time, in steps,"
            )

    @contextmanager
    def inside(self, scope: Scope, is_closed: bool = False) -> Iterator[None]:
        """A closed function gets nothing but its arguments."""
        outer = self.scopes
        self.scopes = [*([] if is_closed else outer), scope]
        try:
            yield
        finally:
            self.scopes = outer

    def parameter(self, kind: Type, function: Function | None = None) -> Value:
        function = function or self.scopes[-1].function
        return Value(kind, None, function, function.add_parameter(kind, self.line))

    def _depth_of(self, value: Value) -> int:
        return [scope.function for scope in self.scopes].index(value.function)  # type: ignore[arg-type]

    def node_of(self, value: Value, depth: int | None = None) -> int:
        """In the scope at that depth, or else in the innermost."""
        depth = len(self.scopes) - 1 if depth is None else depth
        scope = self.scopes[depth]
        if value.is_known:
            return scope.function.add(Node("constant", (), value.known), value.kind, self.line)
        if value.function is scope.function:
            return value.node
        if value not in scope.captured:
            scope.captured[value] = scope.function.add_parameter(value.kind, self.line)
        return scope.captured[value]

    def add(self, step: str, operands: Sequence[Value], kind: Type, detail: Any = None) -> Value:
        depth = len(self.scopes) - 1
        if step in _ARRANGEMENTS:
            depth = max(self._depth_of(each) for each in operands if not each.is_known)
        else:
            self.weight += max(1, width_of(kind))
        self._nodes_added += 1 + len(operands) // 8
        require_at_most(self._nodes_added, MOST_NODES, "the number of steps in its code")
        function = self.scopes[depth].function
        node = Node(step, tuple(self.node_of(each, depth) for each in operands), detail)
        return Value(kind, None, function, function.add(node, kind, self.line))

    def several(self, whole: Value) -> Iterator[Value]:
        """The results of a call or a loop."""
        assert isinstance(whole.kind, Several)
        return iter([self.add("result", [whole], x, at) for at, x in enumerate(whole.kind.types)])

    def apply(self, step: str, operands: Sequence[Value], kind: Type, detail: Any = None) -> Value:
        if not all(each.is_known for each in operands):
            return self.add(step, operands, kind, detail)
        is_long = step in ("inv", "power", "is_square")
        self.spend(width_of(kind) ** (2 if isinstance(kind, Tower) else 0))
        self.spend(is_long * (self.ring.p.bit_length() // 100) ** 3)
        site = Site(self.ring, kind, [each.kind for each in operands], detail)
        return Value(kind, STEPS[step](site, *(each.known for each in operands)))
