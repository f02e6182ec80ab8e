"""What processors answer when code asks which instructions they have."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...proof.kernel.polynomial import Word
from ...proof.machine.state import State
from ...proof.outcome import Refuted
from ..interface import Cpu
from ..machine import Machine
from ..operands import Instruction
from .features import WITH_IFMA

_ONES = (1 << 32) - 1
_FEATURE_LEAF, _OSXSAVE = 7, 27
# In XCR0: the system saves SSE's, AVX's and AVX-512's registers.
_SAVED_STATES = (1, 2, 5, 6, 7)
# macOS keeps its own answer at this address, in every process, with this bit for IFMA.
_COMMPAGE, _APPLE_IFMA = 0x7FFFFFE00010, 42


@dataclass(frozen=True)
class _Cpu(Cpu):
    """Nothing is known of its answers but for the one thing that it lacks."""

    lacks: str = ""
    highest_leaf: int = _ONES
    # These are masks of the bits that it may have.
    features: int = _ONES
    has_xgetbv: bool = True
    saved_states: int = _ONES

    def _up_to(self, state: State, most: int) -> Word:
        return state.atoms.new("input", 0, most, name=self.ANSWER)

    def _within(self, state: State, mask: int) -> Word:
        if mask == _ONES:
            return self._up_to(state, mask)
        return sum(self._up_to(state, 1) * (1 << bit) for bit in range(32) if mask >> bit & 1)

    def _cpuid(self, state: State) -> dict[str, Word]:
        leaf = state.public(state["rax"]) & _ONES
        if leaf == _FEATURE_LEAF and state.public(state["rcx"]) & _ONES:
            raise Refuted("it asks for a subleaf that does not list the features")
        answers = {name: self._up_to(state, _ONES) for name in ("rax", "rbx", "rcx", "rdx")}
        if leaf == 0:
            answers["rax"] = self._up_to(state, self.highest_leaf)
        elif leaf == 1:
            answers["rcx"] = self._within(state, _ONES ^ (not self.has_xgetbv) << _OSXSAVE)
        elif leaf == _FEATURE_LEAF:
            answers["rbx"] = self._within(state, self.features)
        return answers

    def _xgetbv(self, state: State) -> dict[str, Word]:
        if not self.has_xgetbv or state.public(state["rcx"]) & _ONES:
            raise Refuted("it runs an xgetbv that faults")
        return {"rax": self._within(state, self.saved_states), "rdx": self._up_to(state, _ONES)}

    def answer(self, state: State, instruction: Instruction) -> bool:
        question = {"cpuid": self._cpuid, "xgetbv": self._xgetbv}.get(instruction.text)
        for register, word in question(state).items() if question else ():
            state[register] = word
        return question is not None

    def apple_words(self, state: State) -> dict[tuple[int, int], Word]:
        has_states = self.has_xgetbv and self.saved_states == _ONES
        upper = self._within(state, _ONES ^ (not has_states) << _APPLE_IFMA - 32)
        return {(_COMMPAGE, 8): self._up_to(state, _ONES) + upper * (_ONES + 1)}


def cpus(usual: Machine, wider: Machine) -> Iterator[Cpu]:
    yield _Cpu()
    if missing := [WITH_IFMA[name] for name in wider.features if name not in usual.features]:
        yield _Cpu("CPUID's leaf 7", highest_leaf=_FEATURE_LEAF - 1)
        yield from (_Cpu(each.title, features=_ONES ^ each.mask) for each in missing)
        yield _Cpu("OSXSAVE", has_xgetbv=False)
        yield from (_Cpu(f"bit {x} of XCR0", saved_states=_ONES ^ 1 << x) for x in _SAVED_STATES)
