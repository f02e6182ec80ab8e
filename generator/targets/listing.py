"""A function's instructions, as records."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from emulate.isa.operands import Part
from emulate.isa.usage import Usage
from emulate.model.manifest import Cut, Origin, Remains

from ..ir.program import Place, Program, Shift, Value
from ..passes.frame import Frame

# It follows each symbol that the code names. The file puts its tag there, if it has one.
TAG = "\0"


class Memory(NamedTuple):
    base: str
    offset: int = 0
    # "before" or "after" if the base moves by the offset; "past" if it moves past the data.
    advances: str = ""
    # What the base is offset by as well: a register or a symbol.
    plus: str = ""
    # The size, where the other operands do not show it.
    unit: str = ""

    def span(self, size: int) -> tuple[int, int] | None:
        """For the usage of an access to so many bytes."""
        return None if self.advances or self.plus else (self.offset, self.offset + size)


class Registers(NamedTuple):
    names: tuple[str, ...]


# A string is a register, a label or a condition, and an int is an immediate.
Operand = str | int | Memory | Registers | Shift | Part


@dataclass(slots=True)
class Instruction:
    # It is empty for the second of two instructions that one macro writes.
    mnemonic: str
    operands: tuple[Operand, ...]
    usage: Usage
    # Loads, stores and moves belong to no stage.
    stage: str = ""
    # What it loads or stores.
    place: Place | None = None
    label: str = ""
    # Directives that describe it, and so follow it wherever it goes. Those for only some systems
    # start with the macro that applies them, such as `seh`.
    notes: tuple[str, ...] = ()
    stays_with_next: bool = False
    # The values that it finishes, each with its register.
    makes: tuple[tuple[Value, str], ...] = ()

    @property
    def memory(self) -> Memory | None:
        return next((each for each in self.operands if isinstance(each, Memory)), None)


@dataclass(frozen=True)
class Listing:
    instructions: list[Instruction]
    program: Program
    # For the register map.
    registers: Collection[str]
    frame: Frame
    # Where it and its callees would leave secrets, if it did not wipe.
    leaves: Remains

    @property
    def usages(self) -> list[Usage]:
        return [instruction.usage for instruction in self.instructions]

    @property
    def cuts(self) -> tuple[Cut, ...]:
        """Those of the program's whose every word some instruction makes."""
        origins = {
            value: Origin(index, register)
            for index, instruction in enumerate(self.instructions if self.program.cuts else ())
            for value, register in instruction.makes
        }
        return tuple(
            Cut(line, below, tuple(origins[word] for word in words), lane)
            for line, (below, words, lane) in sorted(self.program.cuts.items())
            if words and all(word in origins for word in words)
        )
