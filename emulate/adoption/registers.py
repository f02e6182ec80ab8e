"""Call a function whose convention is not known, and see what it does with each register."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple

import unicorn

from ..errors import BadInput, Fault
from ..model.contract_terms import MOST_CLOBBERED_BYTES
from ..model.image import Image
from ..model.manifest import Manifest
from ..run.runner import BUFFER_STRIDE, BUFFERS, ENTRY_SP, RETURN_ADDRESS, STACK_END, Runner

# A register points into the middle of a slot, since its buffer may start on either side.
_SLOT_BYTES, _BYTES_BEFORE, _SLOTS_IN_A_BUFFER = 4096, 1024, 16
SMALL_COUNT = 2
# Some registers matter only after a borrow.
_TRIES_FOR_A_REGISTER = 24
_MOST_CALLS_SEEN = 8


class Buffer(NamedTuple):
    """Where it starts from its pointer, and how far from there it is read and written."""

    offset: int
    read: int
    written: int


class Ending(NamedTuple):
    registers: dict[str, int]
    # By pointer, what each buffer that is written holds.
    memory: dict[str, bytes]


class Sighting(NamedTuple):
    """What a caller in the file passed: each register, and the words behind each pointer."""

    registers: dict[str, int]
    words: dict[str, list[int]]


@dataclass
class Habits:
    """What one function does with the general registers."""

    symbol: str
    # It returns only if this register holds a small number.
    count: str | None = None
    # It writes up to so many bytes at the top of its caller's stack.
    stack_bytes: int = 0
    buffers: dict[str, Buffer] = field(default_factory=dict)
    # The other registers that bear on what it leaves, in the order that it first reads them.
    data: list[str] = field(default_factory=list)
    # The registers that it writes, in the order that it last does.
    written: list[str] = field(default_factory=list)
    # The callee-saved registers that it has been seen to change.
    changed: set[str] = field(default_factory=set)
    # The addresses of the constants and variables that it reads.
    data_read: set[int] = field(default_factory=set)

    def lateness(self, register: str) -> int:
        return self.written.index(register) if register in self.written else -1

    @property
    def writes_memory(self) -> bool:
        return any(each.written for each in self.buffers.values())


@dataclass(frozen=True)
class Private:
    """A private convention, for a function whose parameters are numbered as a C function's are."""

    # By parameter, as a manifest writes them.
    places: tuple[str, ...]
    # By number, the register in which every caller passes it.
    constants: Mapping[str, str]
    clobbers: str
    clobbers_stack: int
    # Whether each place is known to bear on the result, and not just on a register that is spent.
    needs_all: bool
    # The place of p, if that is known. Otherwise any pointer may point to it.
    prime: str

    def _fits(self, registers: Mapping[str, str]) -> bool:
        if not all(registers.values()) or (self.needs_all and len(registers) < len(self.places)):
            return False
        if self.prime:
            return registers.get("&p") == self.prime
        return all("*" in place for name, place in registers.items() if name.startswith("&"))

    def restated(self, terms: Mapping[str, Any]) -> dict[str, Any]:
        """The contract with `registers` for its `arguments`. Raises BadInput if it has none."""
        pairs = zip_longest(terms["arguments"], self.places, fillvalue="")
        registers = {name: place for name, place in pairs if name not in ("", "_")}
        if not self._fits(registers):
            raise BadInput("its arguments do not fit the places that were found")
        rest = {key: value for key, value in terms.items() if key != "arguments"}
        lost = {"clobbers": self.clobbers, "clobbers_stack": self.clobbers_stack}
        clobbers = {key: value for key, value in lost.items() if value}
        return {"registers": {**registers, **self.constants}, **clobbers, **rest}


class RegisterProbe:
    def __init__(self, manifest: Manifest, image: Image) -> None:
        self.layout = manifest.layout
        self.convention = manifest.machine.convention
        self._runner = Runner(manifest, image)
        self._image = image
        self._limit = 100 * (20 * self.layout.limbs**2 + 500)
        self._random = random.Random(0)
        self._pointers: dict[str, int] = {}
        for index, name in enumerate(self.convention.general):
            number, slot = divmod(index, _SLOTS_IN_A_BUFFER)
            start = BUFFERS + number * BUFFER_STRIDE + slot * _SLOT_BYTES
            self._pointers[name] = start + _BYTES_BEFORE

    def _fill_slots(self) -> None:
        for pointer in self._pointers.values():
            self._runner.cpu.mem_write(pointer - _BYTES_BEFORE, self._random.randbytes(_SLOT_BYTES))

    def _registers(self) -> dict[str, int]:
        ids = [self._runner.ids[name] for name in self._pointers]
        return dict(zip(self._pointers, self._runner.cpu.reg_read_batch(ids), strict=True))

    def _start(self, habits: Habits, registers: Mapping[str, int]) -> None:
        runner = self._runner
        count = {habits.count: SMALL_COUNT} if habits.count else {}
        entry = self._image.symbols[habits.symbol]
        runner.start(entry, [], self._limit, {**registers, **count}, habits.stack_bytes)
        if runner.cpu.reg_read(runner.ids["pc"]) != RETURN_ADDRESS:
            raise Fault(f"it did not return in {self._limit} instructions")
        habits.changed.update(runner.changed_registers())
        if "sp" in habits.changed:
            raise Fault("it does not restore the stack pointer")

    def run(
        self, habits: Habits, registers: Mapping[str, int], contents: Mapping[str, bytes]
    ) -> Ending:
        """`contents` are by pointer. Raises Fault if it crashes or never returns."""
        cpu = self._runner.cpu
        starts = {name: self._pointers[name] + x.offset for name, x in habits.buffers.items()}
        for name, data in contents.items():
            cpu.mem_write(starts[name], data)
        self._start(habits, {**registers, **{name: self._pointers[name] for name in starts}})
        sizes = {name: each.written for name, each in habits.buffers.items() if each.written}
        memory = {name: bytes(cpu.mem_read(starts[name], size)) for name, size in sizes.items()}
        return Ending(self._registers(), memory)

    def _returning(self, symbol: str) -> Habits:
        """Find a way to call it so that it returns, with a pointer in every other register."""
        faults: list[Fault] = []
        for count in (None, *self._pointers):
            try:
                self._start(habits := Habits(symbol, count, MOST_CLOBBERED_BYTES), self._pointers)
            except Fault as fault:
                faults.append(fault)
            else:
                return habits
        raise faults[0]

    def _buffer(self, reads: Sequence[int], writes: Sequence[int]) -> Buffer:
        """From the offsets of the bytes that were touched. The first words of a buffer may come
        in registers, and then only its end shows where it starts."""
        first, end = min((*reads, *writes)), max((*reads, *writes)) + 1
        size = self.layout.element_bytes
        start = 0 if 0 <= first < size else end + (first - end) // size * size
        return Buffer(start, *(max(x) + 1 - start if x else 0 for x in (reads, writes)))

    def _watch(self, habits: Habits) -> None:
        runner, image = self._runner, self._image
        read: set[int] = set()
        written: set[int] = set()
        stack_ends = [0]
        blocks: list[tuple[int, int, bool]] = []

        def on_buffer(cpu: Any, access: int, address: int, size: int, *_: object) -> None:
            if access == unicorn.UC_MEM_WRITE:
                written.update(range(address, address + size))
            elif address not in written:
                read.update(range(address, address + size))

        def on_stack(cpu: Any, access: int, address: int, size: int, *_: object) -> None:
            stack_ends.append(address + size - ENTRY_SP)

        def on_data(cpu: Any, access: int, address: int, *_: object) -> None:
            habits.data_read.add(address)

        def on_block(cpu: Any, address: int, size: int, _: object) -> None:
            blocks.append(
                (address, size, runner.emulator.is_in_thumb(cpu, runner.manifest.machine))
            )

        both = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
        image_end = image.sections[-1].address + len(image.sections[-1].data)
        with (
            runner.hooked(both, on_buffer, BUFFERS, max(self._pointers.values()) + _SLOT_BYTES),
            runner.hooked(unicorn.UC_HOOK_MEM_READ, on_data, image.sections[0].address, image_end),
            runner.hooked(unicorn.UC_HOOK_MEM_WRITE, on_stack, ENTRY_SP, STACK_END),
            runner.hooked(unicorn.UC_HOOK_BLOCK, on_block),
        ):
            self._start(habits, self._pointers)
        habits.stack_bytes = max(stack_ends) + -max(stack_ends) % self.convention.word_bytes
        slot = range(-_BYTES_BEFORE, _SLOT_BYTES - _BYTES_BEFORE)
        for name, pointer in self._pointers.items():
            reads, writes = (
                [x - pointer for x in y if x - pointer in slot] for y in (read, written)
            )
            if reads or writes:
                habits.buffers[name] = self._buffer(reads, writes)
        usages = {x: [each.usage for each in image.instructions(*x)] for x in set(blocks)}
        path = [usage for block in blocks for usage in usages[block]]
        used = dict.fromkeys(name for usage in path for name in (*usage.reads, *usage.address))
        others = {*self._pointers} - {*habits.buffers, habits.count}
        habits.data = [name for name in (*used, *sorted(others - {*used})) if name in others]
        latest = dict.fromkeys(name for usage in path[::-1] for name in usage.writes[::-1])
        habits.written = [name for name in reversed(latest) if name in self._pointers]

    def _bears_on_it(self, habits: Habits, name: str) -> bool:
        """A word that is only kept, or moved to another register, bears on nothing."""
        bits = self.layout.word_bits
        for attempt in range(_TRIES_FOR_A_REGISTER):
            registers = {each: self._random.getrandbits(bits) for each in self._pointers}
            if attempt % 2:
                # A word of an operand may come out as it went in, unless a carry runs through it.
                registers = {each: self._random.choice((0, 2**bits - 1)) for each in registers}
            contents = {x: self._random.randbytes(y.read) for x, y in habits.buffers.items()}
            other = self._random.getrandbits(bits)
            before = self.run(habits, registers, contents)
            after = self.run(habits, registers | {name: other}, contents)
            if before.memory != after.memory:
                return True
            pairs = zip(before.registers.values(), after.registers.values(), strict=True)
            if not habits.writes_memory and any(x != y != other for x, y in pairs):
                return True
        return False

    def pointers_of(self, symbol: str) -> Habits:
        """Its `data` is still every register that might be. Raises Fault if it cannot be run."""
        self._fill_slots()
        habits = self._returning(symbol)
        self._watch(habits)
        return habits

    def narrow_data(self, habits: Habits) -> None:
        habits.data = [name for name in habits.data if self._bears_on_it(habits, name)]

    def _words_at(self, address: int) -> list[int]:
        size = self.convention.word_bytes
        try:
            data = self._runner.cpu.mem_read(address, self.layout.element_bytes)
        except unicorn.UcError:
            return []
        return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]

    def sightings(self, habits: Habits, callers: Iterable[str]) -> list[Sighting]:
        """Call each of the callers twice, as C would, with other pointers each time."""
        runner, symbols = self._runner, self._image.symbols
        seen: list[Sighting] = []
        most = 0

        def on_entry(cpu: Any, *_: object) -> None:
            registers = self._registers()
            starts = {name: registers[name] + x.offset for name, x in habits.buffers.items()}
            seen.append(Sighting(registers, {x: self._words_at(at) for x, at in starts.items()}))
            if len(seen) >= most:
                cpu.emu_stop()

        entry = self._image.even(symbols[habits.symbol])
        pointers = list(self._pointers.values())
        number = len(self.convention.arguments)
        with runner.hooked(unicorn.UC_HOOK_CODE, on_entry, entry, entry):
            for caller in (x for x in callers if symbols[x] != symbols[habits.symbol]):
                for arguments in (pointers[:number], pointers[-number:]):
                    most = len(seen) + _MOST_CALLS_SEEN
                    self._fill_slots()
                    with suppress(Fault):
                        runner.start(symbols[caller], arguments, self._limit)
        return seen


def constants_in(sightings: Sequence[Sighting], names: Iterable[str]) -> dict[str, int]:
    """The registers that held the same word in every call."""
    values = {name: {each.registers[name] for each in sightings} for name in names}
    return {name: min(own) for name, own in values.items() if len(own) == 1 and sightings[1:]}


def copies_in(sightings: Sequence[Sighting], pointer: str, names: Sequence[str]) -> list[str]:
    """The registers that held the first words behind the pointer in every call."""

    def holders() -> Iterator[str]:
        for words in zip(*(each.words[pointer] for each in sightings), strict=False):
            alike = (x for x in names if tuple(each.registers[x] for each in sightings) == words)
            yield next(alike, "")

    return list(takewhile(bool, holders()))
