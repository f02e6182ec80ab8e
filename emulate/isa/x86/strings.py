"""The instructions that copy or fill memory through rsi and rdi.

Every convention clears the direction flag at a call, and the prover accepts nothing that sets it.
"""

from ...proof.machine.state import State
from ..interface import Record
from ..operands import Bytes, Operand
from .semantics import fetch, write


def _once(s: State, target: Bytes, source: Operand) -> None:
    write(s, target, fetch(s, source))
    for pointer in ("rdi", "rsi") if isinstance(source, Bytes) else ("rdi",):
        s[pointer] = s.add(s[pointer], target.size, 0, 64)[0]


def _repeated(s: State, target: Bytes, source: Operand) -> None:
    for _ in range(s.public(s["rcx"])):
        _once(s, target, source)
    s["rcx"] = 0


_NAMES = [verb + size for verb in ("movs", "stos") for size in "bdq"]
STRING_RECORDS: dict[str, Record] = {
    **dict.fromkeys(_NAMES, _once),
    **{f"rep {name}": _repeated for name in _NAMES},
    "cld": lambda s: None,
}
