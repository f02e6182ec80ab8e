"""A routine: a fixed sequence of calls to other kernels."""

from collections.abc import Iterator, Sequence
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
# A long run of one call has so many in each lap, which makes the loop's own cost small.
_UNROLL = 4
_LONG_RUN = 24


@dataclass(frozen=True, eq=False)
class Loop:
    # A word in the frame is used up, and may be 0.
    rounds: int | Ref
    # How many laps it takes, if that is known.
    laps: int | None


@dataclass(frozen=True)
class Invocation:
    kernel: str
    arguments: tuple[Ref, ...]
    # Where the routine keeps the returned flag.
    flag: Ref | None
    stage: str
    # Outermost first. Neighbours with the same loop run in it together.
    loops: tuple[Loop, ...] = ()


@dataclass(frozen=True, eq=False)
class Assignment:
    """It sets a word of the frame. An operator shifts or masks the source first; or, with a count,
    so many times the amount is added to it."""

    target: Ref
    source: Ref
    operator: str
    amount: int
    stage: str
    loops: tuple[Loop, ...]
    count: Ref | None = None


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
        # Whether r and a that are not one buffer should go to the routine that needs them apart.
        self.is_quicker_apart = False
        # Constants beyond the field's public ones, and facts that help the prover.
        self.constants: dict[str, tuple[int, ...]] = {}
        self.tables: dict[str, bytes] = {}
        self.hints: dict[str, int] = {}
        # By the name that calls give: kernels with contracts of their own, for this routine alone.
        self.helpers: dict[str, Contract] = {}
        # Those of them that are routines too.
        self.subroutines: dict[str, Routine] = {}
        self.stage = ""
        self.loops: tuple[Loop, ...] = ()
        # The offsets in the frame at which an element's room is free again.
        self._released: set[int] = set()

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
    def repeated(self, rounds: int | Ref, laps: int | None = None) -> Iterator[None]:
        outer = self.loops
        self.loops += (
            () if rounds == 1 else (Loop(rounds, rounds if isinstance(rounds, int) else laps),)
        )
        yield
        self.loops = outer

    def assign(self, target: Ref, source: Ref, operator: str = "", amount: int = 0) -> Ref:
        self.steps.append(Assignment(target, source, operator, amount, self.stage, self.loops))
        return target

    def add_to(self, target: Ref, word: Ref) -> None:
        self.steps.append(Assignment(target, target, "", 1, self.stage, self.loops, word))

    def new_cursor(self) -> Ref:
        self.cursors += 1
        return Ref("cursor", self.cursors - 1)

    def cursor(self, source: Ref, operator: str = "", amount: int = 0) -> Ref:
        """A pointer or a count that can change."""
        return self.assign(self.new_cursor(), source, operator, amount)

    def change(self, count: Ref, operator: str, amount: int) -> Ref:
        return self.assign(count, count, operator, amount)

    def advance(self, distance: int, *pointers: Ref) -> None:
        for pointer in pointers:
            self.assign(pointer, pointer.plus(distance))

    def _room_for(self, elements: int) -> int:
        """The first place that is free. It may reach past the end of the frame."""
        size, free = self.element_bytes, self._released
        for start in sorted(free):
            places = range(start, min(start + elements * size, self.frame_bytes), size)
            if free.issuperset(places):
                return start
        return self.frame_bytes

    def temporary(self, elements: int = 1) -> Ref:
        start = self._room_for(elements)
        end = start + elements * self.element_bytes
        self._released.difference_update(range(start, end, self.element_bytes))
        self.frame_bytes = max(self.frame_bytes, end)
        return Ref("temporary", 0, start)

    def has_released(self, elements: int) -> bool:
        """Whether a temporary can be had with no larger frame."""
        return self._room_for(elements) + elements * self.element_bytes <= self.frame_bytes

    def release(self, temporary: Ref, elements: int = 1) -> None:
        self._released.update(temporary.offset + at * self.element_bytes for at in range(elements))

    def constant(self, name: str, *elements: int) -> Ref:
        if elements:
            self.constants[name] = elements
        return Ref("constant", name)

    def elements(self, name: str, values: Sequence[int]) -> Ref:
        """A constant, from values that have no Montgomery factor yet."""
        if tuple(values) == (1,):
            return self.constant("one")
        layout = self.field.layout
        return self.constant(name, *(each * layout.radix % layout.p for each in values))

    def halves(self, pair: Ref) -> tuple[Ref, Ref]:
        return pair, pair.plus(self.element_bytes)

    def call(self, kernel: str, *arguments: Ref, keeps_flag: bool | Ref = False) -> None:
        flag = FLAG if keeps_flag is True else keeps_flag or None
        self.steps.append(Invocation(kernel, arguments, flag, self.stage, self.loops))

    def call_repeatedly(self, times: int, kernel: str, *arguments: Ref) -> None:
        in_a_lap = _UNROLL if times >= _LONG_RUN else 1
        laps = times // in_a_lap if times > 2 else 0
        for _ in range(times - laps * in_a_lap):
            self.call(kernel, *arguments)
        with self.repeated(laps):
            for _ in range(in_a_lap if laps else 0):
                self.call(kernel, *arguments)
