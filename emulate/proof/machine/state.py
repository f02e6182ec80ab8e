"""The symbolic processor that instruction records act on."""

from collections.abc import Callable
from typing import NamedTuple

from ...isa.operands import Part
from ...model.machines import Machine
from ..kernel.polynomial import Polynomial, Word
from ..outcome import Refuted
from .atoms import Atoms
from .bitwise import Bitwise, Operator
from .memory import Memory
from .pieces import cut, join
from .placement import StackPlacement
from .vectors import Vectors
from .wrapped import Cell, Wrapped, plain, source

# A flag is worked out only if something reads it.
Flag = Callable[[], Word]


class HighPart(NamedTuple):
    """What the first of two instructions makes of an address."""

    made_at: int
    target: int
    value: Word


class State:
    def __init__(
        self, memory: Memory, machine: Machine, reserved: tuple[str, ...] = (), vector_bits: int = 0
    ) -> None:
        self.memory = memory
        self.machine = machine
        self.reserved = reserved
        self.atoms: Atoms = memory.atoms
        self.bitwise = Bitwise(self.atoms)
        self.vectors = Vectors(memory, self.bitwise, vector_bits)
        self.registers: dict[str, Cell] = {"sp": memory.stack.base, "xzr": 0}
        self.flags: dict[str, Flag] = {}
        # Both are places in the image: what reading pc gives, and the next instruction's position.
        self.pc = self.following = 0
        # Where the last instruction sent control, if not to the next.
        self.jump: Word | None = None
        # The secret condition under which the current instruction writes, if it has one.
        self.guard: Word | None = None
        # By register: what the last such write left in it, the condition, and the value if it held.
        self._last_guarded: dict[str, tuple[Cell, Word, Word]] = {}
        # Says whether a call to this place has been dealt with, and so is not to be followed.
        self.on_call: Callable[[int], bool] = lambda target: False
        # Gives the value of a word that steers a branch, if the code may branch on it.
        self.on_branch: Callable[[Word], Word] = lambda word: word
        self.placement = StackPlacement()
        # Named factors give tighter intervals, and others let terms cancel. Either is sound.
        self.names_factors = False
        # Each signed address maps to the plain one, and the key and stack pointer that signed it.
        self.signatures: dict[Word, tuple[Word, str, Word]] = {}
        # Each of these words stands for a high part, until its low part is added.
        self.high_parts: dict[Cell, HighPart] = {}
        # All that is known of each is that it is not 0.
        self.gaps: list[Word] = []
        # The C and Z flags of the last plain subtraction, its difference less 1, and its width.
        self._subtraction: tuple[Flag, Flag, Word, int] | None = None

    def __getitem__(self, register: str | Part) -> Word:
        return plain(self.atoms, self.cell(register))

    def width(self, register: object) -> int:
        return register.bits if isinstance(register, Part) else self.atoms.word_bits

    def cell(self, register: str | Part) -> Cell:
        if isinstance(register, Part):
            return cut(self.atoms, self.cell(register.register), register.bits)[0]
        if register not in self.registers:
            if register == "pc":
                return self.memory.image_base + self.pc
            if lanes := self.vectors.low_lanes(register):
                return lanes[0]
            self.memory.footprint.reads_unset = True
            self.registers[register] = self.atoms.unread(register)
        return self.registers[register]

    def whole(self, register: str) -> list[Cell]:
        """Every word of a register that a calling convention names."""
        return self.vectors.low_lanes(register) or [self.cell(register)]

    def __setitem__(self, register: str | Part, value: Cell) -> None:
        """Writing 32 bits of a register clears the rest, and writing fewer keeps the rest."""
        if isinstance(register, Part):
            if register.bits < 32:
                above = cut(self.atoms, self.cell(register.register), register.bits)[1]
                value = join(value, above, register.bits)
            register = register.register
        if register in self.reserved:
            raise Refuted(f"it writes {register}, which is reserved")
        self.memory.footprint.written.add(register)
        if self.guard is not None:
            value = self._under_guard(self.guard, register, plain(self.atoms, value))
        if register == "pc":
            self.jump = plain(self.atoms, value)
        elif register != "xzr":
            if register == "sp":
                self.memory.move_stack_pointer(plain(self.atoms, value))
            if self.atoms.names_words and isinstance(value, Polynomial):
                value = self.atoms.as_written(value)
            self.registers[register] = value

    def _under_guard(self, guard: Word, register: str, value: Word) -> Cell:
        """Writes under a condition and then under its opposite leave nothing of the old value."""
        self.atoms.require_data(guard)
        old = self.cell(register)
        if (old, 1 - guard) == self._last_guarded.get(register, (0, 0, 0))[:2]:
            old = self._last_guarded[register][2]
        result: Cell
        if self.atoms.is_data(source(old)):
            result = self.bitwise.select(guard, plain(self.atoms, old), value)
        else:
            # It cannot be read, but it still shows a wipe what it depends on.
            result = Wrapped(guard + self.atoms.undefined(f"the old value of {register}"))
        self._last_guarded[register] = result, guard, value
        return result

    def flag(self, name: str) -> Word:
        if name not in self.flags:
            raise Refuted(f"it uses the {name} flag, which is uninitialised")
        return self.flags[name]()

    def note_subtraction(self, x: Word, complement: Word, bits: int) -> None:
        """The flags have just been set by x - y, and this is the complement of y."""
        self._subtraction = self.flags["C"], self.flags["Z"], x + complement, bits

    def is_above(self, otherwise: Flag) -> Word:
        """Whether x > y. One carry says so more simply than two flags do."""
        if self._subtraction:
            carry, zero, total, bits = self._subtraction
            is_current = self.flags.get("C") is carry and self.flags.get("Z") is zero
            if is_current and not self.atoms.is_public(total) and self.atoms.is_data(total):
                return self.atoms.split(total, bits)[1]
        return otherwise()

    def bit(self, word: Word, position: int) -> Word:
        above = self.atoms.split(word, position)[1] if position else word
        return self.atoms.split(above, 1)[0]

    def nonzero(self, word: Word) -> Word:
        if word in self.gaps:
            return 1
        return self.atoms.split(word + self.atoms.word_max, self.atoms.word_bits, shared=True)[1]

    def data(self, register: str | Part) -> Word:
        """Read a register for an instruction that has no meaning on an address."""
        self.atoms.require_data(word := self[register])
        return word

    def add(self, x: Word, y: Word, carry_in: Word, bits: int) -> tuple[Word, Word]:
        """The sum and its carry. Two pointers have an order only inside one buffer."""
        if self.atoms.as_bit_function(y) and self.atoms.is_secret(y):
            x = self.memory.as_number(x)
        if (
            self.memory.told_apart
            and bits == self.atoms.word_bits
            and self.memory.is_gap(x + y + carry_in)
        ):
            gap = self.atoms.new("address", 1, self.atoms.word_max, name="a gap between buffers")
            self.gaps.append(gap)
            return gap, self.atoms.new("address", 0, 1, name="an address's carry")
        result, carry = self.atoms.split(x + y + carry_in, bits)
        if isinstance(carry, int) and any(map(self.memory.may_wrap, (x, y, carry_in))):
            carry = self.atoms.new("address", 0, 1, name="an address's carry")
        return result, carry

    def logic(self, operator: Operator, x: Word, y: Word) -> Word:
        """An AND with a constant may take or clear the low bits of an address in the stack."""
        if isinstance(x, int):
            x, y = y, x
        offset = x - self.memory.stack.base
        if operator != "and" or not isinstance(offset, int) or not isinstance(y, int):
            return self.bitwise.apply(operator, x, y)
        keeps_the_rest = y > self.atoms.word_max // 2
        alignment = 1 << (self.atoms.word_max - y if keeps_the_rest else y).bit_length()
        self.memory.footprint.needs_alignment = True
        start = self.placement.residue(alignment, self.machine.convention.call_alignment)
        low = (start - self.memory.return_bytes + offset) % alignment
        return (low & y) + (x - low if keeps_the_rest else 0)

    def public(self, word: Word) -> int:
        """Require that a value which decides a branch is a known number, and return it."""
        if self.atoms.is_secret(word := self.on_branch(word)):
            raise Refuted("a branch depends on an operand, so it is not constant time")
        self.atoms.require_data(word)
        assert isinstance(word, int)
        return word

    def calls_by_contract(self, target: Word) -> bool:
        place = self.memory.in_image(target)
        return place is not None and self.on_call(place)

    def names_in_use(self) -> set[str]:
        """The registers and the vectors of which anything is known."""
        return {*self.registers, *self.vectors.names_in_use()}

    def forget_scratch(self, kept: tuple[str, ...]) -> None:
        """After a call, nothing is known of the flags or of any register but these."""
        self.registers = {n: x for n, x in self.registers.items() if n in kept or n == "xzr"}
        self.flags.clear()
        self.vectors.forget_all_but(kept)
