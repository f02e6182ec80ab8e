"""A routine: a fixed sequence of calls to other kernels."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from emulate.model.contract import Contract
from emulate.model.shaped import shaped_operation

from ..ir.program import Diversion
from .field import Field, words_needed
from .protocol import parameter_names


class Ref(NamedTuple):
    """An argument of a call: a buffer, a number, or a word that the routine keeps in its frame."""

    kind: Literal["parameter", "temporary", "constant", "flag", "cursor", "number"]
    # The position of the parameter, flag or cursor, the constant's name, or the number itself.
    key: int | str = 0
    offset: int = 0

    def plus(self, offset: int) -> "Ref":
        return self._replace(offset=self.offset + offset)

    @property
    def other(self) -> "Ref":
        return self._replace(key=int(self.key) + 1)


# A routine that returns a flag returns this one.
FLAG = Ref("flag")


@dataclass(frozen=True, eq=False)
class Loop:
    # A word in the frame is used up, and may be 0.
    rounds: int | Ref


@dataclass(frozen=True)
class Invocation:
    kernel: str
    arguments: tuple[Ref, ...]
    times: int
    # Where the routine keeps the returned flag.
    flag: Ref | None
    stage: str
    # Neighbours with the same loop run in it together.
    loop: Loop | None = None


@dataclass(frozen=True)
class Assignment:
    """It sets a cursor or a parameter. An operator shifts or masks the source first."""

    target: Ref
    source: Ref
    operator: str
    amount: int
    stage: str
    loop: Loop | None


class Routine:
    def __init__(self, field: Field, contract: Contract) -> None:
        self.field, self.element_bytes = field, field.layout.element_bytes
        self.parameters = [
            Ref("parameter", contract.positions[a.name]) for a in contract.operation.arguments
        ]
        self.parameter_names = parameter_names(contract)
        self.word_parameters = {a.name for a in contract.operation.arguments if a.kind == "word"}
        self.returns_flag = contract.operation.flag is not None
        self.contract, self.steps = contract, list[Invocation | Assignment]()
        self.frame_bytes = self.cursors = 0
        self.diversions: list[Diversion] = []
        # Constants beyond the field's public ones, and facts that help the prover.
        self.constants: dict[str, tuple[int, ...]] = {}
        self.tables: dict[str, bytes] = {}
        self.hints: dict[str, int] = {}
        # By the name that calls give: kernels with contracts of their own, for this routine alone.
        self.helpers: dict[str, Contract] = {}
        self.stage = ""
        self.loop: Loop | None = None
        self._released: dict[int, list[Ref]] = defaultdict(list)

    @property
    def calls(self) -> list[Invocation]:
        return [step for step in self.steps if isinstance(step, Invocation)]

    @property
    def operand_below(self) -> int:
        return self.contract.bound(self.contract.inputs[0])

    def _bytes(self, bits: int) -> int:
        return words_needed((1 << bits) - 1, self.field.word_bits) * self.field.word_bits // 8

    def scratch(self, bits: int) -> Ref:
        self.frame_bytes += self._bytes(bits)
        return Ref("temporary", 0, self.frame_bytes - self._bytes(bits))

    def digits(self, name: str, value: int, bits: int) -> Ref:
        """A constant that is not an element."""
        self.tables[name] = value.to_bytes(self._bytes(bits), "little")
        return Ref("constant", name)

    def helper(self, operation: str, shared: tuple[str, ...] = (), **shape: int) -> str:
        """The name by which to call it. The `shared` arguments are one parameter."""
        layout, name = self.field.layout, "_".join([operation, *map(str, shape.values())])
        contract = Contract.standard(layout, shaped_operation(operation, shape, layout))
        first = tuple(each for each in contract.operation.arguments if each.name in shared)
        rest = tuple(each for each in contract.parameters if each[0] not in first)
        parameters = (first, *rest) if first else rest
        self.helpers[name] = replace(contract, parameters=parameters, in_place=False)
        return name

    @contextmanager
    def repeated(self, rounds: int | Ref) -> Iterator[None]:
        self.loop = None if rounds == 1 else Loop(rounds)
        yield
        self.loop = None

    def _assign(self, target: Ref, source: Ref, operator: str = "", amount: int = 0) -> Ref:
        self.steps.append(Assignment(target, source, operator, amount, self.stage, self.loop))
        return target

    def cursor(self, source: Ref, operator: str = "", amount: int = 0) -> Ref:
        """A pointer or a count that can change."""
        self.cursors += 1
        return self._assign(Ref("cursor", self.cursors - 1), source, operator, amount)

    def change(self, count: Ref, operator: str, amount: int) -> Ref:
        return self._assign(count, count, operator, amount)

    def advance(self, distance: int, *pointers: Ref) -> None:
        for pointer in pointers:
            self._assign(pointer, pointer.plus(distance))

    def temporary(self, elements: int = 1) -> Ref:
        if self._released[elements]:
            return self._released[elements].pop()
        self.frame_bytes += elements * self.element_bytes
        return Ref("temporary", 0, self.frame_bytes - elements * self.element_bytes)

    def has_released(self, elements: int) -> bool:
        """Whether a temporary can be had with no larger frame."""
        return bool(self._released[elements])

    def release(self, temporary: Ref, elements: int = 1) -> None:
        self._released[elements].append(temporary)

    def constant(self, name: str, *elements: int) -> Ref:
        if elements:
            self.constants[name] = elements
        return Ref("constant", name)

    def halves(self, pair: Ref) -> tuple[Ref, Ref]:
        return pair, pair.plus(self.element_bytes)

    def call(
        self, kernel: str, *arguments: Ref, times: int = 1, keeps_flag: bool | Ref = False
    ) -> None:
        flag = FLAG if keeps_flag is True else keeps_flag or None
        if times:
            self.steps.append(Invocation(kernel, arguments, times, flag, self.stage, self.loop))
