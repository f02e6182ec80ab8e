"""What the folder of an instruction set gives to the rest of `emulate`.

    machines.py   MACHINES, a tuple of Machine
    timing.py     CORES, a Core for each name in a machine's `cpus`
    facts.py      FACTS, for decoding, linking, other builds and watching a call
    emulator.py   EMULATOR, for Unicorn
    dispatch.py   SEMANTICS, for the prover

Shared code calls the stack pointer `sp`, the program counter `pc` and the link register `lr`. A
folder whose registers have other names translates them in its parser and in `register_id`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from .machine import Feature, Machine
from .operands import Instruction, Parsed

if TYPE_CHECKING:
    from ..proof.kernel.polynomial import Word
    from ..proof.machine.code import Code
    from ..proof.machine.state import State

# A record applies one instruction to the prover's state. It takes the state and the operands.
Record = Callable[..., None]


class Link(NamedTuple):
    """A place in a linked function that refers to something outside it."""

    offset: int
    # The relocation that would fill it in, by name, and what that adds to the target.
    kind: str
    target: int
    addend: int = 0


@dataclass(frozen=True, kw_only=True)
class GoFacts:
    # It takes a function's bytes and address, blanks each link in them, and lists those.
    unlink: Callable[[bytearray, int], list[Link]]
    # This matches the text of the instructions that check for room on the stack, joined by "; ".
    # Its one group is where they branch to if there is none.
    stack_check: str
    nop: bytes


@dataclass(frozen=True, kw_only=True)
class Facts:
    # These name Capstone's constants for the architecture and the mode.
    capstone: tuple[str, str]
    # The parser takes the mnemonic and the operand text that Capstone prints.
    parse: Callable[[str, str], Parsed]
    # Where there is a Thumb state, this bit of a code address selects it.
    thumb_bit: int = 0
    # How many of the following instructions an instruction makes conditional.
    guarded_count: Callable[[Instruction], int] = lambda instruction: 0

    # No instruction, and no access to a buffer, may need more alignment than these.
    code_alignment: int
    data_alignment: int
    # A linker may refuse to address data that has less alignment, so then no program can be wrong.
    linked_alignment: int = 1
    # The processor needs this alignment of the stack pointer, whatever the convention.
    stack_alignment: int
    # Whether an instruction faults on this address. Unicorn itself never checks alignment.
    is_misaligned: Callable[[Instruction, int], bool] = lambda instruction, address: False

    # The condition flags that the prover follows, each by one letter.
    flags: str = "NZCV"
    # The names of the instructions that call, and of those that leave a function for good.
    calls: tuple[str, ...]
    exits: tuple[str, ...]
    # Whether a jump's operand is its distance, and not its target.
    jumps_by_distance: bool = False
    # How a register for a vector's low word is named, where code may keep a pointer in one.
    low_vector: str = ""
    # These store below the stack pointer and then move it, with no writeback in their operands.
    pushes: tuple[str, ...] = ()

    # The name of the ELF header's e_machine, and what `platform.machine()` says on a native host.
    elf_machine: str
    host: str | None = None
    # This names the folder of the C library's headers in the ziglang wheel. It may hold {bits}.
    c_headers: str
    # The features that machines name, if the CPU is asked for each by one bit.
    features: Mapping[str, Feature] = field(default_factory=dict)
    # These let a C file use the intrinsics that the machine has.
    c_flags: Callable[[Machine], list[str]] = lambda machine: []
    # By the number of a relocation, how much of an address it puts in an instruction.
    address_parts: Mapping[int, Literal["high", "low", "whole"]] = field(default_factory=dict)
    # The linker drops the sections whose names start with these.
    unwind_sections: tuple[str, ...] = ()
    # Bit 0 of this GNU property promises that each exported function starts with a landing pad.
    landing_pad_property: int | None = None
    landing_pads: tuple[str, ...] = ()
    go: GoFacts | None = None

    # The target triple for each of Linux, Apple and Windows that can build the machine's code.
    triples: Callable[[Machine], Mapping[str, str]]
    # Each of these flags gives another Linux build to check.
    hardening_flags: tuple[str, ...] = ()
    # This pattern starts a comment in what the assembler prints for any of those systems.
    comment: str
    # Each pattern is a Mach-O spelling, and comes with its replacement for ELF.
    elf_spellings: tuple[tuple[str, str], ...] = ()
    # In Mach-O, these directives mark a symbol as a function.
    function_marks: tuple[str, ...] = ()


class Emulator(ABC):
    """How Unicorn runs the instruction set."""

    architecture: int
    mode: int

    def mode_for(self, machine: Machine) -> int:
        return self.mode

    @abstractmethod
    def register_id(self, name: str) -> int: ...

    def has_register(self, name: str) -> bool:
        """Whether Unicorn has a number for a register that the calling convention names."""
        return True

    def cpu_model(self, machine: Machine, vector_bits: int) -> int | None:
        """Return None to keep Unicorn's default."""
        return None

    def enable_units(self, cpu: Any, machine: Machine, vector_bits: int) -> None:
        """Switch on the units that are off after a reset."""
        return

    def is_in_thumb(self, cpu: Any, machine: Machine) -> bool:
        return False

    def objection(self, machine: Machine, instruction: Instruction) -> str | None:
        """Say why a passing run means nothing if it executed this instruction."""
        return None


class Cpu(ABC):
    """A processor, or any processor at all, as code that asks for its features sees it."""

    # The name of each atom that stands for an unknown answer.
    ANSWER: ClassVar = "the CPU's answer"
    # What keeps it from running a wider target's code. It is empty for any processor at all.
    lacks: str

    @abstractmethod
    def answer(self, state: "State", instruction: Instruction) -> bool:
        """Apply the instruction if it asks the CPU, and say whether it does."""

    @abstractmethod
    def apple_words(self, state: "State") -> dict[tuple[int, int], "Word"]:
        """By address and size, the answers that Apple's systems keep in memory."""


@dataclass(frozen=True)
class Semantics:
    """How the prover runs the instruction set."""

    form_of: Callable[[Instruction], str]
    # The tables of the forms that a machine has.
    form_tables: Callable[[Machine], Iterable[str]]
    # This applies an instruction whose form is accepted.
    apply: Callable[["State", Instruction], None]
    # This runs first. It refutes an instruction that the machine does not have at all.
    require_on_core: Callable[["State", Instruction], None] = lambda state, instruction: None
    # The instructions from a position on that must run together, such as an IT and its block.
    unit_at: Callable[["Code", int], Sequence[Instruction]] = lambda code, at: (code.at(at),)
    # Any processor of the first machine, and then those that just fall short of the second.
    cpus: Callable[[Machine, Machine], Iterable[Cpu]] = lambda usual, wider: ()
