"""What a target must say about itself. Nothing outside its folder asks which target it is."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from emulate.errors import BadInput
from emulate.isa.cores import CORES, PIPELINES
from emulate.model.machines import Machine

from ..algebra.field import DIGIT_BITS, Field
from ..arithmetic.words.modular import Modular
from ..arithmetic.words.multipliers import Multiplier, WordUnit
from ..ir.program import Op, Program, Type
from ..passes.allocation.steps import Allocation, Bank, RegisterFile
from ..profiles import Profile
from ..spec.options import Options
from ..tuning.choices import Answers, Choices
from .listing import Listing
from .representation import Representation, field_in_words
from .syntax import Syntax
from .writer import Writer

# The answer is how many instructions the scheduler looks at, where 0 leaves the order alone.
LOOKAHEAD, LOOKAHEADS = "lookahead", (10, 24, 4)


def with_lanes(words: Bank, names: Mapping[Type, Sequence[str]]) -> RegisterFile:
    """For a kernel in lanes, which needs words only for its pointers."""
    banks = {key: Bank(each, range(len(each)), rotates=True) for key, each in names.items()}
    return RegisterFile(words, len(words.usable), lanes=banks)


@dataclass(frozen=True)
class Target(ABC):
    machine: Machine
    cpu: str
    reserved: tuple[str, ...] = ()

    writer: ClassVar[type[Writer]]
    syntax: ClassVar = Syntax()
    multiplier: ClassVar[type[Multiplier]] = Multiplier
    modular: ClassVar[type[Modular]] = Modular
    carry_flags: ClassVar = 1
    table_needs_pointer: ClassVar = True
    # What to tell a user who asks to reserve a register, if the machine lets none be reserved.
    reserving_advice: ClassVar = ""
    # The registers in which a routine keeps what must survive its calls.
    kept: ClassVar[tuple[str, ...]]
    # The search leaves the defaults only for a kernel whose modelled cost is below this share.
    clear_gain: ClassVar = 1.0
    # The vectors in a frame are quicker at this alignment, if it is more than a stack's own.
    frame_alignment: ClassVar = 0
    # A routine that aligns its frame keeps it by these, so no callee may change them.
    frame_pointers: ClassVar[tuple[str, ...]] = ()
    # With no core named, these have an equal say in whether lanes pay.
    also_judged_on: ClassVar[Sequence[str]] = ()
    searches: ClassVar = True
    # So many word products fit in the instruction cache, or in a fair share of the flash.
    inlined_word_products: ClassVar = 1800

    def __post_init__(self) -> None:
        reservable = self.machine.reservable
        if foreign := [name for name in self.reserved if name not in reservable]:
            advice = self.reserving_advice or f"it can reserve {' and '.join(reservable)}"
            raise BadInput(
                f"--reserve {foreign[0]} does not apply to {self.machine.name}: {advice}"
            )

    # How it holds numbers.

    @property
    def word_unit(self) -> WordUnit:
        return WordUnit(CORES[self.cpu].quick_multiplier, self.writer.divstep_form)

    def in_words(self, field: Field, options: Options) -> Representation:
        starts = self.promising_starts(field)
        return Representation(field, options, self.multiplier, self.modular, self.word_unit, starts)

    def representation(self, p: int, options: Options, profile: Profile | None) -> Representation:
        if options.limb_bits >= DIGIT_BITS:
            raise BadInput(f"limb_bits must be below {DIGIT_BITS} on {self.machine.name}")
        if options.limb_bits or options.packed:
            raise BadInput(f"--limb-bits and --packed are for NEON, not for {self.machine.name}")
        return self.in_words(field_in_words(p, options, profile, self.machine.word_bits), options)

    def new_program(self) -> Program:
        size, registers = self.machine.word_bits // 8, len(self.machine.convention.arguments)
        return Program(size, self.carry_flags, self.table_needs_pointer, registers)

    # What the search should try, and how it should price that.

    def promising_starts(self, field: Field) -> list[Answers]:
        """Answers to try before any method on its own."""
        return []

    def instructions_per_fetch_cycle(self, program: Program) -> int | None:
        """The timing tables leave out fetch and decode, which long code does pay for."""
        return 4

    @property
    def wipes_slowly(self) -> bool:
        """Whether to wipe a temporary costs more than to address a result's buffer in its place."""
        return False

    @property
    def overlaps_calls(self) -> bool:
        """Whether the core can start on a call before the last one has ended."""
        return self.cpu in PIPELINES and PIPELINES[self.cpu].window > 1

    def calls_priced(self, program: Program) -> int:
        """So many calls are priced back to back, where the units that one leaves idle matter."""
        return 1

    def charge_for_other_cores(self, listing: Listing) -> int:
        """Cycles that settle a near tie in favour of what also suits the target's other cores."""
        return 0

    def _reordering(self, program: Program, choose: Choices) -> str:
        """For word code. Registers that rotate cost more to save, but free the scheduler."""
        if self.cpu not in PIPELINES or program.uses_lanes:
            return "none"
        # Where the tables can be trusted only with large gains, they cannot judge an order.
        ask = choose.last if self.clear_gain == 1 else choose.by_timing
        return ask("reordering", ("none", "scheduled", "rotated"))

    def rotates(self, program: Program, choose: Choices) -> bool:
        return self._reordering(program, choose) == "rotated"

    def lookahead(self, program: Program, choose: Choices) -> int:
        return 0 if self._reordering(program, choose) == "none" else LOOKAHEADS[0]

    # Its registers and its instructions.

    @abstractmethod
    def select(self, program: Program, ops: list[Op]) -> list[Op]:
        """The ops in forms that the target has, with constants folded in where they fit."""

    def order(self, program: Program, ops: list[Op], choose: Choices) -> list[Op]:
        """The order in which the ops get their registers."""
        return ops

    def as_source(self, program: Program) -> Listing | None:
        """A target that is a language gives its statements here, and needs nothing below."""
        return None

    def registers(self, program: Program, choose: Choices) -> RegisterFile:
        """For a function that makes no call."""
        raise NotImplementedError

    def register_file(self, program: Program, choose: Choices) -> RegisterFile:
        if not program.makes_calls:
            return self.registers(program, choose)
        names = [name for name in self.kept if name not in self.reserved]
        return RegisterFile(Bank(names, range(len(names))), len(names))

    @property
    def callee_saved(self) -> tuple[str, ...]:
        """Those that its kernels use."""
        return tuple(name for name in self.kept if name not in self.reserved)

    def spare_names(self, count: int) -> list[str]:
        return []

    def registers_in_use(self, program: Program, allocation: Allocation) -> Iterable[str]:
        return (*allocation.names.values(), *self.spare_names(allocation.spare_registers))

    def saving(self, used: Collection[str], calls: bool) -> tuple[tuple[str, ...], int]:
        """The registers that a function saves, and the bytes that they take."""
        raise NotImplementedError

    def finish(self, listing: Listing, for_size: bool) -> Listing:
        """A last pass over each function, which the search does not run."""
        return listing
