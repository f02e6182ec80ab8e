"""Run a kernel symbolically, along the one path that constant-time code has."""

from collections.abc import Callable, Mapping

from ...model.manifest import Kernel, Manifest
from ...model.signatures import FLAG_BITS, Argument
from ..kernel.polynomial import Word, atoms_in
from ..outcome import Refuted, Stuck
from ..tactics.shortcuts import Shortcuts
from .atoms import Atoms
from .code import Code
from .memory import Memory, Region
from .secrets import Secrets
from .state import State
from .steps import step
from .wrapped import Cell

# Instructions, on top of what the operation may take.
_LONGEST_WIPE = 40_000


class LowBit(int):
    """All that is known of a condition. The rest of its register may be anything."""


class Execution:
    """One call of a kernel, with its buffers shared as `buffers` says."""

    def __init__(
        self,
        manifest: Manifest,
        code: Code,
        kernel: Kernel,
        buffers: Mapping[str, int],
        known: Mapping[str, int | range] | None = None,
    ) -> None:
        """`known` holds the values of word arguments; for a count, that may be a range."""
        self._known = known or {}
        # The start and end of each stretch of code that ran with no jump.
        self.path: list[tuple[int, int]] = []
        self.has_returned = False
        # If a jump to this place is dealt with as a call, it gives the address to go on from.
        self.on_jump: Callable[[int], Word | None] = lambda target: None
        self.stretch_start = self.position = code.image.symbols[kernel.symbol]
        self.manifest = manifest
        self.code = code
        self.kernel = kernel
        self.convention = convention = manifest.convention
        self.atoms = atoms = Atoms(manifest.layout.word_bits)
        atoms.advisor = Shortcuts(atoms)
        self.memory = memory = Memory(atoms, code.image, manifest.execute_only)
        vector_bits = manifest.vector_bits
        self.state = state = State(memory, manifest.machine, manifest.reserved, vector_bits)
        self.secrets = Secrets(state)
        state.names_factors = not manifest.layout.signed and bool(kernel.needs)
        self.return_address = atoms.new("address", 0, atoms.word_max, name="the return address")
        memory.red_zone = manifest.red_zone
        memory.return_bytes = convention.return_bytes
        memory.stack_alignment = min(memory.stack_alignment, convention.stack_alignment)
        if convention.return_bytes:
            self._pass_on_stack(self.return_address)
            for _ in range(0, convention.shadow_bytes, convention.word_bytes):
                self._pass_on_stack(atoms.undefined("the shadow space"))
        else:
            state.registers["lr"] = self.return_address
        memory.stack.gaps = set(range(convention.callers_bytes))
        memory.stack.readable += convention.callers_bytes
        kept = (name for name in convention.kept if name not in kernel.contract.changes)
        self._entry = {name: state.whole(name) for name in kept}
        self._entry["sp"] = [memory.stack.base + convention.return_bytes]
        self.regions = self._regions(buffers)
        self.words: dict[str, Word] = {}
        # What the caller passes, in the order of the C parameters.
        self.parameters: list[Word] = []
        for index, names in enumerate(kernel.contract.parameters):
            value = self._parameter(names[0]) if names else atoms.undefined(f"parameter {index}")
            self.parameters.append(value)
            if kernel.contract.places:
                if (place := kernel.contract.places[index]).register:
                    self._give(place.register, value - place.offset)
            elif index < len(convention.arguments):
                state.registers[convention.arguments[index]] = value
            else:
                self._pass_on_stack(value)
        for _ in range(0, kernel.contract.clobbers_stack, convention.word_bytes):
            self._pass_on_stack(atoms.undefined("the caller's frame"))
        # Whoever makes the call fills the buffers first, so these wait for the first instruction.
        self._to_load = kernel.contract.held(on_entry=True)
        self._result_slot: Word | None = None
        is_standard = not kernel.contract.places
        if convention.returns_on_stack and kernel.contract.operation.flag and is_standard:
            self._result_slot = memory.stack.base + memory.stack.readable
            self._pass_on_stack(atoms.undefined("its result"))
        # A Windows entry point passes on two stack arguments, whether or not the kernel has them.
        writable = memory.stack.writable
        for _ in range(2 if convention.shadow_bytes else 0):
            self._pass_on_stack(atoms.undefined("the caller's frame"))
        memory.stack.writable = writable
        self._on_arrival = dict(state.registers)
        memory.footprint = code.footprint
        # So far there are atoms for the kept registers, but for no scratch register.
        first_scratch = len(atoms.all)
        if not kernel.leaves:
            self.secrets.is_harmless = lambda x: x < first_scratch or convention.copies_scratch

    def tell_arrays_apart(self) -> None:
        """Let the code compare its two arrays. The caller must also check the call that has both in
        one buffer."""
        if frozenset(self.regions) in self.kernel.contract.arrays_in_place:
            self.memory.told_apart = frozenset(self.regions.values())

    def _give(self, register: str, value: Cell) -> None:
        self.state.registers[register] = value
        if register in self._entry:
            self._entry[register] = [value]

    def _load_held_inputs(self) -> None:
        for held in self._to_load:
            address = self.regions[held.argument.name].base + held.offset
            self._give(held.register, self.memory.load(address, self.convention.word_bytes, False))
        self._to_load = []

    def _store_held_results(self) -> None:
        size = self.convention.word_bytes
        if self._result_slot is not None:
            flag = self.memory.load(self._result_slot, FLAG_BITS // 8, False)
            self.state.registers[self.convention.result] = flag
        for held in self.kernel.contract.held(on_entry=False):
            address = self.regions[held.argument.name].base + held.offset
            cell = self.state.cell(held.register)
            if not held.is_copy:
                self.memory.store(address, size, cell, False)
            elif self.memory.load(address, size, False) != cell:
                word = f"word {held.offset // size} of {held.argument.name}"
                raise Stuck(f"cannot show that {held.register} holds {word}")

    def _pass_on_stack(self, value: Word) -> None:
        stack = self.memory.stack
        size = self.convention.word_bytes
        stack.cells[stack.readable] = size, value
        stack.readable = stack.writable = stack.readable + size

    def _regions(self, buffers: Mapping[str, int]) -> dict[str, Region]:
        contract = self.kernel.contract
        regions: dict[str, Region] = {}
        for number in sorted(set(buffers.values())):
            sharing = [a for a in contract.operation.arguments if buffers.get(a.name) == number]
            region = self.memory.region(
                " = ".join(argument.name for argument in sharing),
                max(contract.layout.size(a) for a in sharing),
                max((contract.layout.size(a) for a in sharing if a.writable), default=0),
                any(a.kind != "bytes" for a in sharing),
            )
            if sharing[0].offsets:
                region.gaps = set(range(region.writable)) - contract.layout.footprint(sharing[0])
            data = contract.layout.fixed_bytes(sharing[0])
            size = self.convention.word_bytes
            for at in range(0, len(data), size):
                region.cells[at] = size, int.from_bytes(data[at : at + size], "little")
            regions |= {argument.name: region for argument in sharing}
        return regions

    def _parameter(self, argument: Argument) -> Word:
        if argument.kind != "word":
            return self.regions[argument.name].base
        if argument.name in self._known:
            known = self._known[argument.name]
            if isinstance(known, LowBit):
                self.words[argument.name] = int(known)
                return int(known) + 2 * self.atoms.new("input", 0, self.atoms.word_max // 2)
            self.words[argument.name] = self.new_count(known) if isinstance(known, range) else known
            return self.words[argument.name]
        if argument.value is not None:
            return argument.value
        most = self.kernel.contract.bound(argument) - 1
        self.words[argument.name] = self.atoms.new("input", 0, most, name=argument.name)
        # A caller may leave anything in the register above a short argument.
        unit = 256 ** self.manifest.layout.part_bytes(argument)
        above = self.atoms.word_max // unit
        return self.words[argument.name] + (
            self.atoms.new("input", 0, above) * unit if above else 0
        )

    def new_count(self, values: range) -> Word:
        """An unknown number that is public, so that no wipe has to clear it."""
        if values[0] == values[-1]:
            return values[0]
        start = values[0] % values.step
        steps = self.atoms.new("input", values[0] // values.step, values[-1] // values.step)
        self.atoms.public.update(atoms_in(steps))
        return steps * values.step + start

    def advance(self) -> bool:
        """Run one instruction, and say whether the call goes on."""
        state = self.state
        if self._to_load:
            self._load_held_inputs()
        step(state, self.code, self.position)
        self.position = state.following
        if state.jump is not None:
            self.path.append((self.stretch_start, self.position))
            return self._go_to(state.jump)
        return True

    def _go_to(self, target: Word) -> bool:
        if target == self.return_address:
            self._check_exit()
            self._store_held_results()
            self.has_returned = True
            return False
        self.position = self.stretch_start = self._destination(target)
        link = self.on_jump(self.position)
        return link is None or self._go_to(link)

    def run(self, limit: int, until: int | None = None) -> bool:
        """Go on to the return, or to the next arrival at `until`. Say whether it arrived."""
        for _ in range(limit + _LONGEST_WIPE):
            if not self.advance():
                return False
            if self.position == until:
                return True
        raise Stuck(
            f"it did not return in {limit + _LONGEST_WIPE} instructions, the prover's limit"
        )

    def returns(self, flag: Word, whole: Word) -> bool:
        """Whether it has returned a callee's flag, which filled the register as `whole`."""
        accepted = (whole,) if self.convention.extends_results else (whole, flag)
        return self.state[self.convention.result] in accepted

    def skip_to(self, position: int) -> None:
        """The caller has put in the state what the code up to there does."""
        self.position = position

    def _destination(self, target: Word) -> int:
        if target in self.state.signatures:
            raise Refuted("it returns to an address that is still signed")
        place = self.memory.in_image(target)
        if place is None:
            return self.state.public(target)
        is_thumb = place != self.code.image.even(place)
        if not is_thumb and place % self.code.image.facts.code_alignment:
            raise Refuted("it branches to a misaligned address")
        return place

    def _check_exit(self) -> None:
        state = self.state
        for name, value in self._entry.items():
            if state.whole(name) != value:
                raise Refuted(f"it does not restore the callee-saved register {name}")
        if not self.manifest.wipe:
            return
        self.memory.abandon(-self.memory.red_zone, self.memory.stack.writable)
        spared = set[str]()
        if self.kernel.contract.operation.flag:
            # Where a flag must be sign-extended, its contract already fixes the upper half.
            if not self.convention.extends_results:
                self.secrets.require_only_a_flag(self.convention.result)
            spared.add(self.convention.result)
        if leaves := self.kernel.leaves:
            untouched = (
                x for x, cell in self._on_arrival.items() if state.registers.get(x) == cell
            )
            spared |= {*untouched, *self.kernel.contract.clobbers}
            self.secrets.require_only(leaves, spared)
        else:
            self.secrets.require_wiped(lambda name, _: name in spared)
