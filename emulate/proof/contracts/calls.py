"""The rule for a call: all that the convention lets a callee assume, and all that it may change."""

from ...isa.machine import Convention
from ...model.manifest import Kernel
from ...model.signatures import FLAG_BITS
from ..kernel.polynomial import Word
from ..machine.execution import Execution
from ..machine.footprint import Footprint
from ..machine.memory import Region
from ..machine.wrapped import Wrapped, plain, source
from ..outcome import Refuted, Stuck


def as_returned(convention: Convention, flag: Word, sign: Word) -> Word:
    """The whole register for a 32-bit result, where the convention says what that is."""
    return flag + sign * ((1 << convention.word_bits) - (1 << FLAG_BITS))


def _footprint_of(run: Execution, callee: Kernel) -> Footprint | None:
    return None if run.manifest.is_generated_assembly else run.code.footprint_of(callee)


def suits_the_stack(run: Execution, callee: Kernel, top: int) -> bool:
    """Whether the callee's proof holds for a call with the stack pointer at this offset."""
    convention = run.convention
    if not (top + convention.return_bytes) % convention.call_alignment:
        return True
    footprint = None if top % convention.word_bytes else _footprint_of(run, callee)
    return footprint is not None and not footprint.needs_alignment


def return_address_at_jump(run: Execution) -> Word | None:
    """Where a function that the code has just jumped to will return, if that is known."""
    memory, pushed = run.memory, run.convention.return_bytes
    if pushed:
        size, link = memory.stack.cells.get(memory.stack.start, (0, None))
        link = link if size == pushed else None
    else:
        link = run.state.registers.get("lr")
    if link is None or isinstance(link, Wrapped):
        return None
    return link if link == run.return_address or memory.in_image(link) is not None else None


class Call:
    """Making one takes the arguments and gives up the callee's part of the stack, before any
    operand is read. `finish` then gives up the registers.

    With a `convention`, the code that is called is not that at the callee's symbol.
    """

    def __init__(
        self, run: Execution, callee: Kernel, convention: Convention | None = None
    ) -> None:
        if callee.contract.places or run.manifest.machine.is_go:
            raise Stuck(f"it calls {callee.name}, which does not follow the standard convention")
        self.run, self.callee = run, callee
        self.convention = convention or run.manifest.with_units_for(callee).convention
        memory, registers = run.memory, self.convention.arguments
        top = memory.stack.start
        is_aligned = not (top + self.convention.return_bytes) % self.convention.call_alignment
        if not (is_aligned or (convention is None and suits_the_stack(run, callee, top))):
            raise Refuted("it calls with the stack out of alignment")
        self._is_at_its_symbol = convention is None
        self._require_no_secret_to_copy()
        self._require_the_same_cpu()
        # By the callee's parameter, with 0 for one that it does not use.
        self.arguments = [
            self._argument(index) if names else 0
            for index, names in enumerate(callee.contract.parameters)
        ]
        on_stack = max(0, len(self.arguments) - len(registers)) * self.convention.word_bytes
        # The callee owns its shadow space, its arguments, and all below them.
        self._floor = top + self.convention.shadow_bytes + on_stack
        if self._floor > memory.stack.writable:
            raise Refuted("its callee may write in its caller's frame")
        memory.abandon(top - memory.red_zone, self._floor)
        if callee.leaves:
            memory.soil(range(top - callee.leaves.stack_bytes, top - self.convention.return_bytes))
            memory.soil(range(top, self._floor))

    def _require_the_same_cpu(self) -> None:
        manifest = self.run.manifest
        if not {*manifest.with_units_for(self.callee).machine.features} <= {
            *manifest.machine.features
        }:
            raise Refuted(f"it calls {self.callee.name}, which needs {self.callee.needs}")

    def _require_no_secret_to_copy(self) -> None:
        """A callee that wipes is proved to copy no scratch register, but it saves the others."""
        if not self.run.manifest.wipe or self.callee.leaves:
            return
        if self.run.kernel.leaves:
            raise Stuck(f"it calls {self.callee.name}, which may save its caller's secrets unseen")
        kept = (cell for name in self.convention.kept for cell in self.run.state.whole(name))
        if any(self.run.secrets.is_secret(source(cell)) for cell in kept):
            raise Refuted("it leaves a secret in a register that its callee may save on the stack")
        others = self.run.secrets.registers() - self._registers_of_its_secrets()
        if others and self.convention.copies_scratch:
            raise Stuck(f"it leaves a secret in {min(others)}, which {self.callee.name} may copy")

    def _argument(self, index: int) -> Word:
        state, convention = self.run.state, self.convention
        if index < len(convention.arguments):
            return state[convention.arguments[index]]
        above = convention.word_bytes * (index - len(convention.arguments))
        address = state["sp"] + convention.shadow_bytes + above
        return plain(self.run.atoms, self.run.memory.load(address, convention.word_bytes, True))

    def require_out_of_its_way(self, region: Region, offset: int) -> None:
        if region is self.run.memory.stack and offset < self._floor:
            raise Stuck(f"it passes a buffer that lies where {self.callee.name} may keep its frame")

    def _registers_of_its_secrets(self) -> set[str]:
        """A callee that wipes is proved to clear these, since it knows what they hold."""
        pairs = zip(self.convention.arguments, self.callee.contract.parameters, strict=False)
        words = ((name, own[0]) for name, own in pairs if own and own[0].kind == "word")
        return {name for name, own in words if own.value is None and not own.is_public}

    def _unwritten(self) -> set[str]:
        """The registers that the callee is shown never to write. Its footprint joins ours."""
        run, own = self.run, self.run.code.footprint
        if not (run.code.keeps_unwritten and self._is_at_its_symbol):
            own.is_partial = True
            return set()
        if (footprint := _footprint_of(run, self.callee)) is None:
            raise Stuck(f"it calls {self.callee.name}, which is not proved")
        own.needs_alignment |= footprint.needs_alignment
        written = {*footprint.written, *self.convention.linkers_own}
        own.written |= written
        return run.state.names_in_use() - written

    def finish(self, also_forgotten: tuple[str, ...] = ()) -> tuple[Word, Word] | None:
        """For a callee with a flag, return its 32 bits, and the whole register that holds them."""
        run, callee, secrets = self.run, self.callee, self.run.secrets
        lost = (*callee.contract.clobbers, *also_forgotten)
        kept = tuple(x for x in (*self.convention.kept, *self._unwritten()) if x not in lost)
        if run.manifest.wipe:
            # A callee need not touch a register, so a secret that was there may still be.
            soiled = secrets.registers()
            if callee.leaves:
                soiled |= {*callee.leaves.registers, *callee.contract.clobbers}
            else:
                soiled -= self._registers_of_its_secrets()
            flags = bool(callee.leaves) or secrets.has_soiled_flags
            run.state.forget_scratch(kept)
            secrets.soil(soiled, flags)
        else:
            run.state.forget_scratch(kept)
        return self._flag() if callee.contract.operation.flag else None

    def _flag(self) -> tuple[Word, Word]:
        atoms, contract, convention = self.run.atoms, self.callee.contract, self.convention
        is_a_mask = contract.layout.lanes > 1
        answer = atoms.new("input", 0, contract.largest_flag if is_a_mask else 1)
        flag = answer if is_a_mask else answer * contract.largest_flag
        if convention.extends_results:
            whole = as_returned(convention, flag, answer * (contract.largest_flag >> FLAG_BITS - 1))
        elif above := atoms.word_max >> FLAG_BITS:
            whole = flag + atoms.new("input", 0, above) * (1 << FLAG_BITS)
        else:
            whole = flag
        self.run.state[convention.result] = whole
        self.run.secrets.returned.add(whole)
        return flag, whole
