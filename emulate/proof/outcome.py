"""The prover's three answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal["proved", "refuted", "not proved"]


class Stuck(Exception):
    """The proof cannot go on. The code may still be right."""

    def __init__(self, reason: str, address: int | None = None) -> None:
        super().__init__(reason)
        self.address = address


class Refuted(Stuck):
    """The code breaks a rule whatever its operands are."""


@dataclass(frozen=True)
class Proof:
    verdict: Verdict
    detail: str = ""
    # The kernels whose contracts the proof assumes.
    relies_on: frozenset[str] = frozenset()
    # The address of the instruction that `detail` names, if it names one.
    address: int | None = field(default=None, compare=False)
    # The sections whose code a proof of the contract ran, once any first call had been made.
    sections: frozenset[int] = field(default=frozenset(), compare=False)


def with_callees(proofs: Mapping[str, Proof]) -> dict[str, Proof]:
    """Withdraw each proof that rests on a kernel without one, or on itself."""
    sound: set[str] = set()
    for _ in proofs:
        sound |= {n for n, p in proofs.items() if p.verdict == "proved" and p.relies_on <= sound}
    result = dict(proofs)
    for name, proof in proofs.items():
        if proof.verdict == "proved" and name not in sound:
            callee = min(proof.relies_on - sound)
            result[name] = Proof(
                "not proved", f"it calls {callee}, which is not proved", proof.relies_on
            )
    return result
