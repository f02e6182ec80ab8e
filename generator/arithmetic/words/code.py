"""Ops on single words. Each word has a limit, from which a needless carry can be seen."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from ...ir.program import CARRY, Op, Place, Program, Shift, Value


class WordCode(ABC):
    def __init__(self, program: Program, is_in_table: Callable[[int], bool]) -> None:
        """`is_in_table` says which constants are cheaper to load than to build."""
        self.program, self.stage = program, ""
        self.word_bits, self.word_max = 8 * program.word_bytes, program.word_max
        self.limits, self._is_in_table = program.limits, is_in_table
        # A target has few carry flags. So whoever leaves a carry for later sets this, and it is
        # called to move the carry into a word before another chain starts.
        self.put_carry_away: Callable[[], None] | None = None
        self.newest_carry: Value | None = None
        self._masks: dict[Value, Value] = {}
        self._constants: dict[int, Value] = {}
        self._inputs: dict[tuple[Place, int], Value] = {}
        # The halves of the products that are made without the usual multiply.
        self.prepared: dict[frozenset[Value], tuple[Value, Value]] = {}
        self.zero = self.constant(0)

    def emit(self, name: str, outs: tuple[Value, ...], ins: tuple[Value, ...]) -> Op:
        self.program.ops.append(op := Op(name, outs, ins, self.stage))
        return op

    def constant(self, number: int) -> Value:
        if number not in self._constants:
            value = self._constants[number] = self.program.new_word(number)
            self.program.constants[value] = number
            if self._is_in_table(number):
                self.program.move_to_table(value)
        return self._constants[number]

    def is_constant(self, value: Value) -> bool:
        return self._constants.get(self.limits[value]) == value

    def input(self, place: Place, limit: int) -> Value:
        if (place, limit) not in self._inputs:
            value = self._inputs[place, limit] = self.program.new_word(limit)
            self.program.inputs[value] = place
        return self._inputs[place, limit]

    def park(self, value: Value) -> Value:
        """A copy of an input that waits in a spare register, where it is cheaper to fetch."""
        if (place := self.program.inputs.get(value)) is None:
            return value
        parked = self.program.new_word(self.limits[value])
        self.emit("park", (parked,), (place.pointer,)).place = place
        return parked

    def prefetch(self, value: Value) -> None:
        """Have an input in a register by now, so that it loads together with its neighbours."""
        if value in self.program.inputs:
            self.emit("prefetch", (), (value,))

    def compute(
        self, name: str, *ins: Value, shift: Shift | None = None, limit: int | None = None
    ) -> Value:
        """An operation modulo a word that involves no carry."""
        self.emit(name, (out := self.program.new_word(limit),), ins).shift = shift
        return out

    def copy(self, x: Value) -> Value:
        """It reads an input now, so that no store can come before that."""
        return self.compute("and", x, self.constant(self.limits[x]), limit=self.limits[x])

    def shifted(self, x: Value, kind: str, amount: int) -> Value:
        limit = self.limits[x] >> amount if kind == "lsr" else None
        return self.compute("mov", x, shift=Shift(kind, amount), limit=limit)

    @abstractmethod
    def prepare(self, x: Value, y: Value) -> None:
        """A row calls this for each of its products, before it takes the carry."""

    def link(
        self, name: str, x: Value, y: Value, carry: Value | None, carries: bool
    ) -> tuple[Value, Value | None]:
        """One link in a chain of `add` or `sub`: its word and, if asked for, its carry."""
        if carries and carry is None and self.put_carry_away:
            self.put_carry_away()
        program, carry_out = self.program, None
        most = self.limits[x] + self.limits[y] + (carry is not None) if name == "add" else None
        if carries:
            carry_out = self.newest_carry = program.new_value(CARRY, 1)
        out = program.new_word(most)
        program.ops.append(Op(name, (out,), (x, y), self.stage, carry, carry_out))
        return out, carry_out

    def select(self, carry: Value | None, if_set: Value, otherwise: Value) -> Value:
        out = self.program.new_word(max(self.limits[if_set], self.limits[otherwise]))
        self.emit("csel", (out,), (otherwise, if_set)).carry_in = carry
        return out

    def swapped_by_products(self, bit: Value, x: Value, y: Value) -> list[Value]:
        """x and y if the bit is set, and else y and x."""
        difference = self.compute("sub", x, y)
        return [self.compute("mla", difference, bit, y), self.compute("mls", difference, bit, x)]

    def mask_of(self, bit: Value) -> Value:
        if bit not in self._masks:
            self._masks[bit] = self.compute("sub", self.zero, bit)
        return self._masks[bit]

    def low_product(self, x: Value, y: Value) -> Value:
        """A bit selects by a mask, which spares the multiplier."""
        if halves := self.prepared.get(frozenset((x, y))):
            return halves[0]
        bit, other = sorted((x, y), key=self.limits.__getitem__)
        if self.limits[bit] != 1 or x == y:
            return self.compute("mul", x, y, limit=self.limits[x] * self.limits[y])
        return self.compute("and", other, self.mask_of(bit), limit=self.limits[other])

    def high_product(self, x: Value, y: Value) -> Value:
        if halves := self.prepared.get(frozenset((x, y))):
            return halves[1]
        limit = self.limits[x] * self.limits[y] >> self.word_bits
        return self.compute("umulh", x, y, limit=limit) if limit else self.zero

    def new_halves(self, most: int) -> tuple[Value, Value]:
        return self.program.new_word(most), self.program.new_word(most >> self.word_bits)

    @abstractmethod
    def multiply(self, x: Value, y: Value, *addends: Value) -> tuple[Value, Value]:
        """The low and high words of x * y plus up to two addends, which cannot overflow."""
