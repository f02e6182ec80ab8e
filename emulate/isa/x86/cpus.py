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
# macOS keeps its own answer at this address, in every process.
_COMMPAGE = 0x7FFFFFE00010


@dataclass(frozen=True)
class _Cpu(Cpu):
    """With nothing that it lacks, each answer is unknown. Otherwise it has all but one thing."""

    lacks: str = ""
    highest_leaf: int = _ONES
    features: int = _ONES
    has_xgetbv: bool = True
    saved_states: int = _ONES

    def _word(self, state: State, value: int) -> Word:
        return value if self.lacks else state.atoms.new("input", 0, _ONES, name=self.ANSWER)

    def _cpuid(self, state: State) -> dict[str, int]:
        leaf = state.public(state["rax"]) & _ONES
        if leaf == _FEATURE_LEAF and state.public(state["rcx"]) & _ONES:
            raise Refuted("it asks for a subleaf that does not list the features")
        answers = {
            0: {"rax": self.highest_leaf},
            1: {"rcx": _ONES ^ (not self.has_xgetbv) << _OSXSAVE},
            _FEATURE_LEAF: {"rbx": self.features},
        }
        return dict.fromkeys(("rax", "rbx", "rcx", "rdx"), _ONES) | answers.get(leaf, {})

    def _xgetbv(self, state: State) -> dict[str, int]:
        if not self.has_xgetbv or state.public(state["rcx"]) & _ONES:
            raise Refuted("it runs an xgetbv that faults")
        return {"rax": self.saved_states, "rdx": _ONES}

    def answer(self, state: State, instruction: Instruction) -> bool:
        question = {"cpuid": self._cpuid, "xgetbv": self._xgetbv}.get(instruction.text)
        for register, value in question(state).items() if question else ():
            state[register] = self._word(state, value)
        return question is not None

    def apple_words(self, state: State) -> dict[tuple[int, int], Word]:
        has_all = self.has_xgetbv and self.saved_states == _ONES
        halves = [self._word(state, _ONES * has_all) for _ in range(2)]
        return {(_COMMPAGE, 8): halves[0] + halves[1] * (_ONES + 1)}


def cpus(usual: Machine, wider: Machine) -> Iterator[Cpu]:
    yield _Cpu()
    if missing := [WITH_IFMA[name] for name in wider.features if name not in usual.features]:
        yield _Cpu("CPUID's leaf 7", highest_leaf=_FEATURE_LEAF - 1)
        yield from (_Cpu(each.title, features=_ONES ^ each.mask) for each in missing)
        yield _Cpu("OSXSAVE", has_xgetbv=False)
        yield from (_Cpu(f"bit {x} of XCR0", saved_states=_ONES ^ 1 << x) for x in _SAVED_STATES)
