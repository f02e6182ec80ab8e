"""A function before it has registers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from emulate.model.manifest import Remains
from emulate.model.signatures import Argument

# A value is a number that names one word, carry, vector, mask or pointer. Each is assigned once.
Value = int
# These stand for pointers that need no register: to the arguments that the caller left on the
# stack, to the function's own frame, and to a table that is addressed from pc.
STACK_ARGUMENTS, FRAME, TABLE = -1, -2, -3
FIXED_POINTERS = {STACK_ARGUMENTS: "stack", FRAME: "frame", TABLE: "table"}
# The number of the constant that is the address of the function's table.
TABLE_ADDRESS = -1


class Kind(Enum):
    WORD = "w"
    POINTER = "p"
    CARRY = "c"
    VECTOR = "v"
    MASK = "m"


class Type(NamedTuple):
    kind: Kind
    # In bytes.
    size: int

    @property
    def is_in_lanes(self) -> bool:
        return self.kind is Kind.VECTOR or self.kind is Kind.MASK


CARRY = Type(Kind.CARRY, 0)


class Place(NamedTuple):
    pointer: Value
    offset: int
    size: int
    aligned: bool = True


class Shift(NamedTuple):
    kind: str
    amount: int


class Address(NamedTuple):
    """The base is a pointer, the symbol of a constant, or the place of a word in the frame. With
    none, the offset is itself the argument."""

    base: Value | str | Place | None
    offset: int = 0


class Call(NamedTuple):
    symbol: str
    # By the callee's parameter. None stands for one that it does not use.
    arguments: tuple[Address | None, ...]
    # Where the word that it returns is kept.
    result: Place | None = None
    # By parameter, the arguments of the callee's contract that it stands for.
    parameters: tuple[tuple[Argument, ...], ...] = ()


class Diversion(NamedTuple):
    """On entry, a jump to another function, if a parameter is 0 or else if a variable is 1.

    With `unlike`, it is taken if the parameter differs from that other one.
    The variable starts at 0, for which the function `VARIABLE_choose` is called to set it.
    """

    symbol: str
    parameter: int = 0
    variable: str = ""
    unlike: int | None = None


@dataclass(slots=True, eq=False)
class Op:
    """The name of an op on lanes starts with `v`."""

    name: str
    outs: tuple[Value, ...]
    ins: tuple[Value, ...]
    # What it is a part of, in words. It stays with the op wherever that moves.
    stage: str
    # A subtraction's carry is its borrow.
    carry_in: Value | None = None
    carry_out: Value | None = None
    # It applies to the last input.
    shift: Shift | None = None
    # It stands for a last input that the instruction encodes. For a repeat, it is the count.
    immediate: int | None = None
    place: Place | None = None
    # So many of the first inputs are overwritten by the outputs.
    updates: int = 0
    # Whether the last input may stay in memory, and whether it may trade places with the first.
    reads_memory: bool = False
    commutes: bool = False
    # For each output and then each input, the part of the vector that is meant; "" is all of it.
    views: tuple[str, ...] = ()
    call: Call | None = None
    # What `assign` puts in its place, after any shift, or any AND with the immediate.
    source: Address | None = None
    # A count in the frame, and the bytes that `assign` adds to the source for each.
    stride: tuple[Place, int] | None = None
    # What a repeat runs. One round hands its results to the next through memory.
    body: list["Op"] | None = None

    @property
    def is_on_lanes(self) -> bool:
        return self.name[0] == "v"


def every_op(ops: Sequence[Op]) -> Iterator[Op]:
    for op in ops:
        yield op
        if op.body:
            yield from every_op(op.body)


class CutValue(NamedTuple):
    below: int
    # The lowest first. If they are vectors, the number is in this lane.
    words: Sequence[Value]
    lane: int | None = None


class Program:
    def __init__(
        self, word_bytes: int, carry_flags: int, table_needs_pointer: bool, argument_registers: int
    ) -> None:
        self.word_bytes, self.word_max = word_bytes, (1 << 8 * word_bytes) - 1
        self.word, self.pointer = Type(Kind.WORD, word_bytes), Type(Kind.POINTER, word_bytes)
        # How many carries may be live at once, and how many arguments arrive in registers.
        self.carry_flags, self.argument_registers = carry_flags, argument_registers
        self.ops: list[Op] = []
        # By value: its type; and for a word, the most that it can be.
        self.types: list[Type] = []
        self.limits: list[int] = []
        # The values that arrive in the argument registers, and the names of all the parameters.
        self.arguments: list[Value] = []
        self.names: dict[Value, str] = {}
        # By the name of each argument in a kernel's contract, its word or its pointer.
        self.parameters: dict[str, Value] = {}
        # Constants and inputs have no op: the allocator fetches them wherever it needs them. An
        # input is what its place held at the function's entry, or at the last edge of a repeat.
        self.constants: dict[Value, int] = {}
        self.inputs: dict[Value, Place] = {}
        # A store can hit the inputs whose offsets equal its own, modulo this; None if it hits none.
        self.overlay_bytes: int | None = self.word_max + 1
        # Whether it can hit only those that are read through its own pointer.
        self.buffers_are_apart = False
        # The start of the frame, which the program lays out itself. Spills come after it.
        self.local_bytes = 0
        # If it is not 0, the frame starts at a multiple of this.
        self.frame_alignment = 0
        # Whether it makes that alignment, or only keeps its caller's.
        self.aligns_frame = False
        self.diversions: Sequence[Diversion] = ()
        self.table = bytearray()
        self.makes_calls = self.uses_lanes = self.repeats = False
        # Callee-saved registers that it saves for its callees; and those that its caller saves.
        self.also_saves: Sequence[str] = ()
        self.may_clobber: Sequence[str] = ()
        # The offsets of the words that the caller passes on the stack. A wipe clears them too.
        self.stacked_words: list[int] = []
        # Whether it clears its secrets before it returns, and those that its callees left.
        self.wipes = False
        self.callees_leave = Remains()
        # Where a routine keeps the flags that its callees return.
        self.flag_places: Sequence[Place] = ()
        # For a formula: by line, where the line's value is.
        self.cuts: dict[int, CutValue] = {}
        # For a routine, what starts the symbols of its file.
        self.prefix = ""
        self._table_offsets: dict[tuple[int, int], int] = {}
        self._table_pointer = None if table_needs_pointer else TABLE

    def new_value(self, value_type: Type, limit: int = 0) -> Value:
        self.types.append(value_type)
        self.limits.append(limit)
        return len(self.limits) - 1

    def new_word(self, limit: int | None = None) -> Value:
        most = self.word_max
        return self.new_value(self.word, most if limit is None or limit > most else limit)

    def table_offset(self, number: int, size: int) -> int:
        if (number, size) not in self._table_offsets:
            self._table_offsets[number, size] = len(self.table)
            self.table += number.to_bytes(size, "little")
        return self._table_offsets[number, size]

    @property
    def table_pointer(self) -> Value:
        if self._table_pointer is None:
            self._table_pointer = self.new_value(self.pointer)
            self.constants[self._table_pointer] = TABLE_ADDRESS
        return self._table_pointer

    def move_to_table(self, constant: Value) -> None:
        """From now on it is loaded, and not built."""
        size = self.types[constant].size
        offset = self.table_offset(self.constants.pop(constant), size)
        self.inputs[constant] = Place(self.table_pointer, offset, size)

    def is_buffer(self, pointer: Value) -> bool:
        """Whether it is one of the caller's, which may be the same as another."""
        return pointer >= 0 and pointer not in self.constants

    def store(self, value: Value, place: Place) -> None:
        self.ops.append(Op("store", (), (value, place.pointer), "", place=place))

    @contextmanager
    def repeat(self, count: int | Place, stage: str = "") -> Iterator[None]:
        """The ops that are added inside the block run so many times. A count that is in the frame
        may be 0, and is used up."""
        outer, self.ops = self.ops, []
        yield
        immediate, place = (count, None) if isinstance(count, int) else (None, count)
        outer.append(Op("repeat", (), (), stage, immediate=immediate, place=place, body=self.ops))
        self.ops, self.repeats = outer, True
