"""Prove an inverse or a test for a square from its calls, by the invariant of its loop.

After batch j, the routine holds the zeta, f and g that j batches of divsteps make of (p, a). For an
inverse it also holds d and e, with d a = f s and e a = g s modulo p for a known constant s. For a
test it holds the turns so far. The published bound says that g ends as 0, so f ends as 1 or -1.
"""

from collections.abc import Callable
from math import inf

from ...model.contract import Contract
from ...model.divsteps import FIRST_ZETA, JACOBI_BITS, ROWS, STEP_OPERATIONS, steps_needed
from ..outcome import Stuck
from .dataflow import Dataflow, KernelCall
from .numbers import Number

# A role is a name, and the number of batches after which the number has that meaning.
Role = tuple[str, int]


def _require(condition: object, what: str) -> None:
    if not condition:
        raise Stuck(f"cannot show that {what}")


class _Loop:
    def __init__(self, flow: Dataflow, contract: Contract) -> None:
        self.layout, self.p = contract.layout, contract.layout.p
        # Each number's role, and how many of its low bits are right.
        self.known: dict[Number | None, tuple[Role, float]] = {flow.inputs["a"]: (("a", 0), inf)}
        self.rows: dict[tuple[Number, ...], tuple[int, int]] = {}
        self.batches: list[int] = []
        # The widths of f and of d, and the first e. Each is set by the first call that shows it.
        self.fixed: dict[str, int] = {}

    def _same(self, name: str, value: int) -> int:
        _require(self.fixed.setdefault(name, value) == value, f"{name} stays the same")
        return value

    def _bits_of_constant(self, value: int, name: str) -> float:
        if name == "e":
            self._same("the first e", (value - (1 << self.fixed["the width of d"] - 2)) % self.p)
            return inf
        if name == "d":
            return 0 if (value - (1 << self.fixed["the width of d"] - 2)) % self.p else inf
        first = {"zeta": FIRST_ZETA % (1 << self.layout.word_bits), "turns": 0}
        first |= {"f": self.p + (1 << self.fixed.get("the width of f", 1) - 1)}
        if name not in first:
            return 0
        error = value - first[name]
        return (error & -error).bit_length() - 1 if error else inf

    def bits(self, number: Number | None, role: Role) -> float:
        """How many of its low bits are those of the role. It is infinite if it is just that."""
        if number and isinstance(number.constant, int):
            return 0 if role[1] else self._bits_of_constant(number.constant, role[0])
        if number and len(number.pieces) == 1:
            whole, start, length = number.pieces[0]
            return 0 if start else min(length, self.bits(whole, role))
        found, bits = self.known.get(number, (None, 0))
        return bits if found == role else 0

    def _is(self, number: Number | None, role: Role) -> None:
        _require(self.bits(number, role) == inf, f"it has {role[0]} after {role[1]} batches")

    def _low_bits(self, call: KernelCall, batch: int) -> float:
        """Those that a and b share with f and g, below any bias."""
        each = (self.bits(call.inputs[x], (name, batch)) for x, name in ("af", "bg"))
        return min(*each, self.fixed.get("the width of f", 1) - 1)

    def _row(self, call: KernelCall, steps: int) -> tuple[int, int]:
        row = tuple(call.inputs[f"m.{name}"] for name in ROWS[0])
        _require(row in self.rows, "it applies a row of its divsteps' matrix")
        _require(self.batches[self.rows[row][1]] == steps, "it divides by the right power of two")
        return self.rows[row]

    def reduce(self, call: KernelCall) -> None:
        self._is(call.inputs["a"], ("a", 0))
        self.known[call.outputs["r"]] = ("a", 0), inf

    def lift(self, call: KernelCall, bits: int) -> None:
        self._is(call.inputs["a"], ("a", 0))
        _require(call.inputs["a"].most < self.p < 1 << bits - 1, "g starts below f, and both fit")
        self._same("the width of f", bits)
        self.known[call.outputs["r"]] = ("g", 0), inf

    def divsteps(self, call: KernelCall, steps: int, ahead: int = 0) -> None:
        batch = len(self.batches)
        self._is(call.inputs["z"], ("zeta", batch))
        _require(self._low_bits(call, batch) >= steps + ahead, f"batch {batch + 1} has f and g")
        for index, names in enumerate(ROWS):
            self.rows[tuple(call.outputs[f"r.{name}"] for name in names)] = index, batch
        self.known[call.outputs["r.zeta"]] = ("zeta", batch + 1), inf
        self.batches.append(steps)

    def jacobi_steps(self, call: KernelCall, steps: int) -> None:
        self.known[call.outputs["r.turns"]] = ("new turns", len(self.batches)), inf
        self.divsteps(call, steps, JACOBI_BITS)

    def transform(self, call: KernelCall, steps: int, bits: int, kept: int) -> None:
        """A row's magnitudes sum to at most 2^steps, so f and g never grow."""
        index, batch = self._row(call, steps)
        right = min(min(self._low_bits(call, batch), bits - 1) - steps, kept)
        are_whole = all(self.bits(call.inputs[x], (name, batch)) == inf for x, name in ("af", "bg"))
        is_whole = are_whole and bits == kept == self.fixed["the width of f"]
        self.known[call.outputs["r"]] = ("fg"[index], batch + 1), inf if is_whole else right

    def transform_cofactor(self, call: KernelCall, steps: int, bits: int) -> None:
        index, batch = self._row(call, steps)
        self._same("the width of d", bits)
        self._is(call.inputs["a"], ("d", batch))
        self._is(call.inputs["b"], ("e", batch))
        self.known[call.outputs["r"]] = ("de"[index], batch + 1), inf

    def settle(self, call: KernelCall, bits: int) -> None:
        """For a = 0, every matrix has v = 0, so d stays 0."""
        count, total = len(self.batches), sum(self.batches)
        self._same("the width of d", bits)
        self._is(call.inputs["a"], ("d", count))
        right = min(self.bits(call.inputs["b"], ("f", count)), self.fixed["the width of f"] - 1)
        _require(count and right >= 2, "it has the sign of the last f")
        scale = self.fixed["the first e"] * pow(2, total - count * self.layout.word_bits, self.p)
        _require((scale - self.layout.radix**2) % self.p == 0, "its first e gives the right factor")
        self.known[call.outputs["r"]] = ("the inverse", count), inf

    def add_turns(self, call: KernelCall, bits: int) -> None:
        """The symbol changes each time that f turns negative, so 0 or 3 turns leave it 1."""
        batch = self.known.get(call.inputs["b"], (("", 0), 0))[0][1]
        self._same("the width of f", bits)
        for name, role in zip(
            "abc", (("turns", batch), ("new turns", batch), ("f", batch + 1)), strict=True
        ):
            self._is(call.inputs[name], role)
        self.known[call.outputs["r"]] = ("turns", batch + 1), inf
        self.known[call.flag] = ("the symbol", batch + 1), inf


_CALLEES = ("reduce", "lift", "transform", "transform_cofactor", "settle", "add_turns")


def require_gcd(flow: Dataflow, contract: Contract) -> None:
    name = contract.operation.name
    _require(name in ("inv", "is_square"), f"divsteps give {name}")
    loop = _Loop(flow, contract)
    for call in flow.calls:
        operation = call.callee.contract.operation
        _require(
            operation.name in (*_CALLEES, *STEP_OPERATIONS), f"{operation.name} keeps the invariant"
        )
        follow: Callable[..., None] = getattr(loop, operation.name)
        follow(call, **dict(operation.shape))
    count, total = len(loop.batches), sum(loop.batches)
    _require(total >= steps_needed(loop.p), f"{total} divsteps are enough")
    if name == "inv":
        _require(loop.bits(flow.outputs["r"], ("the inverse", count)) == inf, "r is the inverse")
    else:
        # For a = 0, each step counts the symbol of 2, so an even number of steps gives true.
        is_symbol = loop.bits(flow.flag, ("the symbol", count)) == inf
        _require(is_symbol and total % 2 == 0, "it returns the Jacobi symbol")
        is_as_stated = flow.flag is not None and flow.flag.most == contract.largest_flag
        _require(is_as_stated, "it returns the right flag")
