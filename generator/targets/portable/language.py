"""What a language must say about itself. Its statements go in the records for instructions."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from emulate.isa.usage import Usage

from ...ir.program import Program
from ..listing import Instruction
from ..syntax import Syntax


def statement(text: str, stage: str = "", kind: str = "add") -> Instruction:
    return Instruction(text, (), Usage(kind), stage)


class Statements(Syntax):
    def lines(self, instructions: Sequence[Instruction]) -> Iterator[str]:
        heading, depth = "", 1
        for each in instructions:
            depth -= each.mnemonic == "}"
            if each.stage and each.stage != heading:
                yield f"{'    ' * depth}/* {(heading := each.stage)} */"
            yield "    " * depth + each.mnemonic
            depth += each.mnemonic.endswith("{")


class Variable(NamedTuple):
    """One of a routine's. Counts and cursors are volatile, so that the prover finds them."""

    name: str
    # "flag", "count" or "cursor"
    kind: str
    # For a cursor, whether anything is written through it.
    writes: bool = False


class Language(ABC):
    """It spells one function. The methods that are not abstract hold for C and Rust alike."""

    def __init__(self, program: Program) -> None:
        self.program, self.bits = program, 8 * program.word_bytes
        self.parameters = {
            value: self.parameter(f"unused{index}" if name == "_" else name.replace("=", "_"))
            for index, (value, name) in enumerate(program.names.items())
        }

    def parameter(self, name: str) -> str:
        return name

    def helper(self, name: str, *arguments: str) -> str:
        """A call of one of the functions on words that the file's template defines."""
        return f"{name}{self.bits}({', '.join(arguments)})"

    @abstractmethod
    def kept_in_use(self, parameter: str) -> str:
        """A compiler warns of a parameter that nothing reads, and its callers may not pass it."""

    # For kernels.

    @abstractmethod
    def word_variables(self, names: Sequence[str]) -> str: ...

    @abstractmethod
    def never_read(self, variable: str) -> list[str]:
        """What keeps a compiler from warning of it."""

    @abstractmethod
    def constant(self, digits: str) -> str: ...

    @abstractmethod
    def as_word(self, parameter: str) -> str: ...

    @abstractmethod
    def load(self, pointer: str, index: str, size: int) -> str: ...

    @abstractmethod
    def store(self, pointer: str, index: str, size: int, word: str) -> str: ...

    @abstractmethod
    def combined(self, operator: str, *words: str) -> str:
        """The operator is C's, and wraps round."""

    @abstractmethod
    def inverted(self, word: str) -> str: ...

    @abstractmethod
    def two_results(self, first: str, second: str, helper: str, *arguments: str) -> str: ...

    @abstractmethod
    def returning(self, word: str) -> str: ...

    # For routines.

    @abstractmethod
    def frame(self, words: int) -> list[str]:
        """Declare the pointer `frame`."""

    @abstractmethod
    def declaration(self, variable: Variable) -> str: ...

    @abstractmethod
    def value_of(self, variable: Variable) -> str: ...

    @abstractmethod
    def assignment(self, variable: Variable, value: str) -> str: ...

    @abstractmethod
    def number(self, number: int) -> str: ...

    @abstractmethod
    def passed(self, value: str) -> str:
        """The value as the type that a callee or a variable has."""

    @abstractmethod
    def address_of(self, constant: str) -> str: ...

    @abstractmethod
    def as_bytes(self, pointer: str) -> str: ...

    @abstractmethod
    def added(self, count: str, amount: int) -> str: ...

    @abstractmethod
    def moved(self, pointer: str, distance: int, unit: int, stays_within: bool) -> str:
        """The distance is in bytes, and so is the unit that the pointer has."""

    @abstractmethod
    def indexed(self, pointer: str, count: str, stride: int) -> str: ...

    @abstractmethod
    def fixed_loop(self, laps: int, depth: int, body: list[Instruction]) -> list[Instruction]:
        """`depth` is that of the loops within it."""

    @abstractmethod
    def if_unequal(self, one: str, other: str) -> str:
        """It opens a block."""

    @abstractmethod
    def counted_loop(self, count: Variable, body: list[Instruction]) -> list[Instruction]: ...

    @abstractmethod
    def wiper(self, stack_bytes: int) -> str: ...

    @abstractmethod
    def frame_wipe(self, words: int) -> list[str]: ...

    def lap_variables(self, depths: int) -> list[str]:
        """Declare them, if the loops do not."""
        return []

    def to_be_wiped(self, calls: list[Instruction]) -> list[Instruction]:
        """The part of a routine that comes before its wiper."""
        return calls

    def after_calls(self) -> list[str]:
        """What ends a routine, before it returns."""
        return []
