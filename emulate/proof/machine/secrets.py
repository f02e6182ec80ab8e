"""Where a run has left secrets, for a manifest that says its kernels wipe."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from ...isa.folders import facts_of
from ...model.manifest import Remains
from ...model.signatures import FLAG_BITS
from ..kernel.polynomial import Word, atoms_in
from ..outcome import Refuted, Stuck
from .pieces import cut
from .state import State
from .vectors import vector_named
from .wrapped import source


class Places(NamedTuple):
    registers: frozenset[str] = frozenset()
    # Offsets in the stack, of bytes that the code can no longer read.
    stack: frozenset[int] = frozenset()

    def joined(self, other: "Places") -> "Places":
        return Places(self.registers | other.registers, self.stack | other.stack)


class Secrets:
    def __init__(self, state: State) -> None:
        self.state = state
        self.atoms = state.atoms
        self.memory = state.memory
        # Says by its atom whether an unknown value from the caller may be copied, and left.
        self.is_harmless: Callable[[int], bool] = lambda index: False
        # Whole registers in which callees returned flags, with nothing secret above those.
        self.returned: set[Word] = set()

    def is_secret(self, word: Word) -> bool:
        return not self.atoms.is_public(word)

    def _words(self) -> Iterator[tuple[str, Word]]:
        """What each register holds, unless nothing is known of it and it is not soiled."""
        state = self.state
        yield from ((name, source(cell)) for name, cell in state.registers.items())
        yield from state.vectors.words()
        known = {*state.registers, *state.vectors.registers, *state.vectors.masks}
        yield from ((name, self.atoms.secret) for name in self.atoms.soiled - known)

    def _may_be_secret(self, place: str, word: Word) -> bool:
        """What another register held on entry may be a secret of the caller's."""
        if isinstance(word, int):
            return False
        if word is self.atoms.secret or self.is_secret(word):
            return True
        atoms = (self.atoms.all[index] for index in atoms_in(word) if not self.is_harmless(index))
        return any(atom.kind == "undefined" and atom.name != place for atom in atoms)

    def registers(self) -> frozenset[str]:
        return frozenset(name for name, word in self._words() if self._may_be_secret(name, word))

    def places(self) -> Places:
        abandoned = self.memory.abandoned
        secrets = {word for word in set(abandoned.values()) if self._may_be_secret("", word)}
        stack = (at for at, word in abandoned.items() if word in secrets)
        return Places(self.registers(), frozenset(stack))

    def _secret_flag(self) -> Word:
        return self.atoms.secret

    @property
    def has_soiled_flags(self) -> bool:
        try:
            return any(self.is_secret(flag()) for flag in self.state.flags.values())
        except Stuck:
            return True

    def soil(self, registers: Iterable[str], flags: bool) -> None:
        """Of the registers that were just forgotten, these and no others may hold secrets."""
        self.atoms.soiled = set(map(vector_named, registers))
        names = facts_of(self.state.machine.isa).flags if flags else ""
        self.state.flags |= dict.fromkeys(names, self._secret_flag)

    def left(self) -> Iterator[tuple[str, Word]]:
        """Each place that holds a secret and that no buffer covers, with what it holds."""
        flags = ((f"the {name} flag", self.state.flag(name)) for name in self.state.flags)
        abandoned = self.memory.abandoned.items()
        stack = ((f"the stack at {at}", word) for at, word in abandoned if word != 0)
        words = (*self._words(), *flags, *stack)
        return ((name, word) for name, word in words if self._may_be_secret(name, word))

    def require_wiped(self, is_spared: Callable[[str, Word], bool]) -> None:
        for name, word in self.left():
            if not is_spared(name, word):
                raise Refuted(f"it leaves a secret in {name}, though the manifest says it wipes")

    def require_only_a_flag(self, register: str) -> None:
        """A caller reads the low 32 bits. The rest may tell no more than those do."""
        word = self.state[register]
        unit = 1 << FLAG_BITS
        if word in self.returned or self.atoms.interval(word)[1] < unit:
            return
        choice = self.atoms.as_bit_function(word)
        if choice and (choice[1] - choice[2]) % unit:
            return
        if self.is_secret(source(cut(self.atoms, self.state.cell(register), FLAG_BITS)[1])):
            raise Stuck(f"cannot show that the upper half of {register} holds no secret")

    def require_only(self, remains: Remains, spared: Collection[str]) -> None:
        allowed = {*map(vector_named, remains.registers), *spared}
        for name, word in self._words():
            if name not in allowed and self._may_be_secret(name, word):
                raise Refuted(f"it may leave a secret in {name}, which its `leaves` does not name")
        pushed = (self.memory.abandoned.get(at, 0) for at in range(self.memory.return_bytes))
        if any(self._may_be_secret("", word) for word in pushed):
            raise Refuted("it may leave a secret where its return address was")
        depth = self.memory.return_bytes - min(self.memory.abandoned, default=0)
        if depth > max(remains.stack_bytes, self.memory.return_bytes):
            raise Refuted(f"it writes {depth} bytes of stack, more than its `leaves` says")
