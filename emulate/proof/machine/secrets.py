"""Where a run has left secrets, for a manifest that says its kernels wipe."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ...isa.folders import facts_of
from ...model.manifest import Remains
from ..kernel.polynomial import Word, atoms_in
from ..outcome import Refuted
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
        self.state, self.atoms, self.memory = state, state.atoms, state.memory
        # The atoms of counts, which are unknown but public.
        self.public: set[int] = set()

    def is_secret(self, word: Word) -> bool:
        return not self.atoms.foreign.issuperset(set(atoms_in(word)) - self.public)

    def _words(self) -> Iterator[tuple[str, Word]]:
        """What each register holds, unless nothing is known of it and it is not soiled."""
        state = self.state
        yield from ((name, source(cell)) for name, cell in state.registers.items())
        yield from state.vectors.words()
        known = {*state.registers, *state.vectors.registers, *state.vectors.masks}
        yield from ((name, self.atoms.secret) for name in self.atoms.soiled - known)

    def registers(self) -> frozenset[str]:
        return frozenset(name for name, word in self._words() if self.is_secret(word))

    def places(self) -> Places:
        stack = (at for at, word in self.memory.abandoned.items() if self.is_secret(word))
        return Places(self.registers(), frozenset(stack))

    def _secret_flag(self) -> Word:
        return self.atoms.secret

    @property
    def has_soiled_flags(self) -> bool:
        return self._secret_flag in self.state.flags.values()

    def soil(self, registers: Iterable[str], flags: bool) -> None:
        """Of the registers that were just forgotten, these and no others may hold secrets."""
        self.atoms.soiled = set(map(vector_named, registers))
        names = facts_of(self.state.machine.isa).flags if flags else ""
        self.state.flags |= dict.fromkeys(names, self._secret_flag)

    def require_wiped(self, spared: Collection[str]) -> None:
        left = {name: word for name, word in self._words() if self.is_secret(word)}
        left |= {f"the {name} flag": self.state.flag(name) for name in self.state.flags}
        left |= {f"the stack at {at}": word for at, word in self.memory.abandoned.items()}
        for name, word in left.items():
            if name not in spared and self.is_secret(word):
                raise Refuted(f"it leaves a secret in {name}, though the manifest says it wipes")

    def _may_be_secret(self, register: str, word: Word) -> bool:
        """What another register held on entry may be a secret of the caller's."""
        atoms = (self.atoms.all[index] for index in atoms_in(word))
        is_moved = any(atom.kind == "undefined" and atom.name != register for atom in atoms)
        return is_moved or self.is_secret(word)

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
