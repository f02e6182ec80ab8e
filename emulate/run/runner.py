"""Call a kernel in Unicorn as a C program would, and notice when it breaks the convention."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import unicorn

from ..errors import Endless, Fault
from ..isa.folders import emulator_of
from ..model.contract import Contract
from ..model.contract_terms import LARGEST_ARGUMENT
from ..model.image import Image
from ..model.layout import Layout
from ..model.limits import instruction_limit
from ..model.machines import Machine
from ..model.manifest import Kernel, Manifest
from ..model.programs.limits import MOST_PARAMETERS
from ..model.signatures import FLAG_BITS, FLAG_MASK, Argument

PAGE = 0x1000
# Each buffer ends at an unmapped page, less the shift that a call asks for.
BUFFERS, BUFFER_STRIDE, MAX_BUFFERS, MARGIN = 0x30000000, 0x20000, MOST_PARAMETERS, 32
STACK_END, STACK_BYTES, CALLER_BYTES = 0x40100000, 0x40000, 256
ENTRY_SP = STACK_END - CALLER_BYTES
# This lies below the code, because a Cortex-M never executes from the higher regions.
RETURN_ADDRESS = 0x80000
PAINT = random.Random(0).randbytes(PAGE)
_UNSET_RESULT = 0x5A5A5A5A
_BUFFER_BYTES = LARGEST_ARGUMENT + PAGE
_BUFFER_PAINT = PAINT * (_BUFFER_BYTES // PAGE)


def new_cpu(machine: Machine, vector_bits: int = 0) -> Any:
    emulator = emulator_of(machine.isa)
    cpu: Any = unicorn.Uc(emulator.architecture, emulator.mode_for(machine))
    if (model := emulator.cpu_model(machine, vector_bits)) is not None:
        cpu.ctl_set_cpu_model(model)
    # Each start leaks translation memory until this cap.
    cpu.ctl_set_tcg_buffer_size(64 << 20)
    emulator.enable_units(cpu, machine, vector_bits)
    return cpu


@dataclass(frozen=True)
class Call:
    """Operands by part name, a buffer number by argument name, and the buffers' misalignment."""

    values: Mapping[str, int]
    buffers: Mapping[str, int]
    shift: int = 0


@dataclass(frozen=True)
class Outcome:
    values: dict[str, int]
    returned: int


def fill(layout: Layout, argument: Argument, call: Call, buffer: memoryview) -> None:
    """Put in the buffer what the caller must."""
    fixed = layout.fixed_bytes(argument)
    buffer[: len(fixed)] = fixed
    if argument.read:
        layout.write(argument, call.values, buffer)


class Runner:
    def __init__(self, manifest: Manifest, image: Image) -> None:
        self.manifest, self.image = manifest, image
        self.convention = convention = manifest.machine.convention
        self.cpu = cpu = new_cpu(manifest.machine, manifest.vector_bits)
        self.emulator = emulator = emulator_of(image.isa)
        names = [*filter(emulator.has_register, (*convention.scratch, *convention.kept)), "pc"]
        self.ids = {name: emulator.register_id(name) for name in names}
        self._return_to = RETURN_ADDRESS | image.facts.thumb_bit
        pages: dict[int, int] = {}
        code = unicorn.UC_PROT_EXEC | (0 if manifest.execute_only else unicorn.UC_PROT_READ)
        for section in image.sections:
            for page in range(section.address & -PAGE, section.address + len(section.data), PAGE):
                rights = code if section.executable else unicorn.UC_PROT_READ
                pages[page] = pages.get(page, 0) | rights
        starts = [page for page in sorted(pages) if pages.get(page - PAGE) != pages[page]]
        for start in starts:
            end = start
            while pages.get(end) == pages[start]:
                end += PAGE
            cpu.mem_map(start, end - start, pages[start])
        for section in image.sections:
            cpu.mem_write(section.address, section.data)
        data = unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE
        for number in range(MAX_BUFFERS):
            cpu.mem_map(BUFFERS + number * BUFFER_STRIDE, _BUFFER_BYTES, data)
        cpu.mem_map(STACK_END - STACK_BYTES, STACK_BYTES, data)
        cpu.mem_write(STACK_END - STACK_BYTES, PAINT * (STACK_BYTES // PAGE))
        cpu.mem_map(RETURN_ADDRESS, PAGE)
        noise = random.Random(1)
        for name in names[:-1]:
            cpu.reg_write(self.ids[name], noise.getrandbits(convention.word_bits))
        cpu.reg_write(self.ids["sp"], ENTRY_SP)
        self._kept_ids = [self.ids[name] for name in convention.kept]
        self._kept_values = cpu.reg_read_batch(self._kept_ids)
        self._entry_state = cpu.context_save()
        self._given: Mapping[str, int] = {}

    @contextmanager
    def hooked(self, kind: int, hook: Callable[..., None], *span: int) -> Iterator[None]:
        handle = self.cpu.hook_add(kind, hook, None, *span)
        self.cpu.ctl_flush_tb()  # code that is already translated would miss the hook
        try:
            yield
        finally:
            self.cpu.hook_del(handle)
            self.cpu.ctl_flush_tb()

    def address_of(self, kernel: Kernel, call: Call, argument: Argument) -> int:
        number, contract = call.buffers[argument.name], kernel.contract
        sharing = [a for a in contract.operation.arguments if call.buffers.get(a.name) == number]
        size = max(contract.layout.size(a) for a in sharing)
        start = BUFFERS + number * BUFFER_STRIDE + _BUFFER_BYTES - size
        if all(a.kind == "bytes" for a in sharing):
            return start - call.shift
        step = self.convention.word_bytes
        return start // step * step - step * call.shift

    def call(self, kernel: Kernel, call: Call) -> Outcome:
        contract, layout, cpu = kernel.contract, self.manifest.layout, self.cpu
        pointers = [a for a in contract.operation.arguments if a.kind != "word"]
        addresses = {a.name: self.address_of(kernel, call, a) for a in pointers}
        windows = {
            at: bytearray(_BUFFER_PAINT[(at - MARGIN) % BUFFER_STRIDE :])
            for at in addresses.values()
        }
        for argument in pointers:
            buffer = memoryview(windows[addresses[argument.name]])[MARGIN:]
            fill(layout, argument, call, buffer)
        for at, window in windows.items():
            cpu.mem_write(at - MARGIN, bytes(window))
        words = [
            addresses.get(names[0].name, self._word(call, names[0])) if names else 0
            for names in contract.parameters
        ]
        if contract.places:
            self._run(kernel, [], self._in_places(contract, words, addresses))
            self._store_held_results(contract, addresses)
        elif self.convention.returns_on_stack and contract.operation.flag:
            self._run(kernel, [*words, _UNSET_RESULT], {})
            self._fetch_result(len(words))
        else:
            self._run(kernel, words, {})

        after = {at: cpu.mem_read(at - MARGIN, len(window)) for at, window in windows.items()}
        results: dict[str, int] = {}
        for argument in contract.outputs:
            both = (memoryview(each[addresses[argument.name]]) for each in (after, windows))
            results |= layout.take(argument, *(each[MARGIN:] for each in both))
        for argument in (each for each in pointers if each.destroyed):
            at, span = addresses[argument.name], slice(MARGIN, MARGIN + layout.size(argument))
            windows[at][span] = after[at][span]
        for argument in pointers:
            if after[addresses[argument.name]] != windows[addresses[argument.name]]:
                where = "outside" if argument.writable else "in or beside its input"
                raise Fault(f"it wrote {where} {argument.name}")
        whole = cpu.reg_read(self.ids[self.convention.result])
        is_extended = whole >> FLAG_BITS - 1 in (0, (2 << FLAG_BITS) - 1)
        if contract.operation.flag and self.convention.extends_results and not is_extended:
            raise Fault(f"it returned {whole:#x}, which is not sign-extended from 32 bits")
        return Outcome(results, whole & FLAG_MASK)

    def _in_places(
        self, contract: Contract, words: list[int], addresses: Mapping[str, int]
    ) -> dict[str, int]:
        """What each register holds on entry, under a private convention."""
        pairs = zip(contract.places, words, strict=True)
        registers = {x.register: word - x.offset for x, word in pairs if x.register}
        for held in contract.held(on_entry=True):
            at = addresses[held.argument.name] + held.offset
            data = self.cpu.mem_read(at, self.convention.word_bytes)
            registers[held.register] = int.from_bytes(data, "little")
        return registers

    def _store_held_results(self, contract: Contract, addresses: Mapping[str, int]) -> None:
        size = self.convention.word_bytes
        for held in contract.held(on_entry=False):
            at = addresses[held.argument.name] + held.offset
            data = self.cpu.reg_read(self.ids[held.register]).to_bytes(size, "little")
            if not held.is_copy:
                self.cpu.mem_write(at, data)
            elif self.cpu.mem_read(at, size) != data:
                word = f"word {held.offset // size} of {held.argument.name}"
                raise Fault(f"it did not leave {word} in {held.register}")

    def _fetch_result(self, index: int) -> None:
        slot = ENTRY_SP + self.convention.callers_bytes + index * self.convention.word_bytes
        flag = int.from_bytes(self.cpu.mem_read(slot, FLAG_BITS // 8), "little")
        self.cpu.reg_write(self.ids[self.convention.result], flag)

    def _word(self, call: Call, argument: Argument) -> int:
        """A caller may leave anything in the register above a short argument."""
        if argument.value is not None:
            return argument.value
        above = -(256 ** self.manifest.layout.part_bytes(argument)) % (
            1 << self.convention.word_bits
        )
        return call.values.get(argument.name, 0) | above if argument.kind == "word" else 0

    def enter(self, words: Iterable[int]) -> None:
        """Set the argument registers and the return address."""
        for name, word in zip(self.convention.arguments, words, strict=False):
            self.cpu.reg_write(self.ids[name], word)
        if pushed := self.convention.return_bytes:
            self.cpu.mem_write(ENTRY_SP - pushed, self._return_to.to_bytes(pushed, "little"))
            self.cpu.reg_write(self.ids["sp"], ENTRY_SP - pushed)
        else:
            self.cpu.reg_write(self.ids["lr"], self._return_to)

    def start(
        self,
        entry: int,
        words: list[int],
        limit: int,
        registers: Mapping[str, int] = {},
        spare_bytes: int = 0,
    ) -> None:
        """Run a function until it returns, or for so many instructions. The words are passed by
        the standard convention, and the registers by name. It may write the spare bytes at the top
        of its caller's stack."""
        cpu = self.cpu
        cpu.context_restore(self._entry_state)
        self.enter(words)
        for name, word in registers.items():
            cpu.reg_write(self.ids[name], word)
        self._given = registers
        size, rest = self.convention.word_bytes, words[len(self.convention.arguments) :]
        below = PAINT[: self.convention.callers_bytes]
        on_stack = below + bytes(self.convention.shadow_bytes)
        on_stack += b"".join(word.to_bytes(size, "little") for word in rest)
        on_stack += PAINT[:spare_bytes]
        callers = PAINT[len(on_stack) : CALLER_BYTES]
        cpu.mem_write(ENTRY_SP, on_stack + callers)
        try:
            cpu.emu_start(entry, RETURN_ADDRESS, count=limit)
        except unicorn.UcError as error:
            raise Fault(f"it crashed near {self.here()}: {error}") from None
        frame = cpu.mem_read(ENTRY_SP, CALLER_BYTES)
        if not (frame.startswith(below) and frame.endswith(callers)):
            raise Fault("it wrote to its caller's stack frame")

    def changed_registers(self) -> list[str]:
        """The callee-saved registers that the last run did not restore."""
        now = self.cpu.reg_read_batch(self._kept_ids)
        each = zip(self.convention.kept, self._kept_values, now, strict=True)
        return [name for name, before, after in each if self._given.get(name, before) != after]

    def _run(self, kernel: Kernel, words: list[int], registers: Mapping[str, int]) -> None:
        cpu, limit = self.cpu, instruction_limit(kernel)
        entry = self.image.symbols[kernel.symbol]
        self.start(entry, words, limit, registers, kernel.contract.clobbers_stack)
        if cpu.reg_read(self.ids["pc"]) != RETURN_ADDRESS:
            raise Endless(f"it did not return in {limit} instructions; stopped at {self.here()}")
        for name in self.changed_registers():
            if name not in kernel.contract.changes:
                raise Fault(f"it did not restore the callee-saved register {name}")

    def here(self) -> str:
        return self.image.locate(self.cpu.reg_read(self.ids["pc"]))
