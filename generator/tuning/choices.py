"""The decisions that shape one candidate kernel."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeVar

from emulate.errors import unknown

T = TypeVar("T", bound=Hashable)
Answers = Mapping[str, Any]
# The questions whose answers together name a kernel's method.
METHOD_QUESTIONS = ("fp2 method", "product method", "reduction method")
FP2_METHOD, PRODUCT_METHOD, REDUCTION_METHOD = METHOD_QUESTIONS
# The questions on which a unit has its own likely answers, for a stage of a formula in lanes.
BAND, APART, KARATSUBA = "band", "halves apart", "karatsuba"
# Any kernel takes this pin. It answers every question with its default.
USUAL = "choices=usual"


class Infeasible(Exception):
    """These choices give no kernel; others may."""


class Choices:
    """Answers a builder's questions, and keeps them so that the tuner can vary each one."""

    def __init__(self, wanted: Mapping[str, Any] | None = None) -> None:
        self._wanted = wanted or {}
        self.offered: dict[str, tuple[Any, ...]] = {}
        self.taken: dict[str, Any] = {}
        self.only_timed: set[str] = set()
        self.left_to_last: set[str] = set()

    def __call__(self, question: str, options: Iterable[T]) -> T:
        """One of the options. The first is the default."""
        offered = tuple(dict.fromkeys(options))
        wanted = self._wanted.get(question, offered[0])
        answer: T = wanted if wanted in offered else offered[0]
        self.offered.setdefault(question, offered)
        self.taken.setdefault(question, answer)
        return answer

    def by_timing(self, question: str, options: Iterable[T]) -> T:
        """For a choice that timing tables cannot judge. Only a native search varies it."""
        self.only_timed.add(question)
        return self(question, options)

    def last(self, question: str, options: Iterable[T]) -> T:
        """For a choice that hardly bears on the others. It is varied once they are settled."""
        self.left_to_last.add(question)
        return self(question, options)

    @property
    def open_to_model(self) -> dict[str, tuple[Any, ...]]:
        closed = self.only_timed | self.left_to_last
        return {q: options for q, options in self.offered.items() if q not in closed}

    @property
    def changed(self) -> dict[str, Any]:
        """The answers that differ from the defaults."""
        return {q: answer for q, answer in self.taken.items() if answer != self.offered[q][0]}

    def as_pins(self) -> list[str]:
        """Texts from which `Pinned` gives the same answers. There is at least one."""
        return [f"{slug(q)}={slug(self.taken[q])}" for q in self.changed or list(self.taken)[:1]]


def slug(value: object) -> str:
    text = "+".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return text.lower().replace(" ", "-")


class Pinned(Choices):
    """Answers that a user wrote down."""

    def __init__(self, pins: Mapping[str, str]) -> None:
        super().__init__()
        self._pins = pins

    def __call__(self, question: str, options: Iterable[T]) -> T:
        offered = {slug(option): option for option in options}
        if (answer := self._pins.get(slug(question))) in offered:
            self._wanted = {**self._wanted, question: offered[answer]}
        return super().__call__(question, offered.values())

    def require_all_used(self) -> None:
        questions = {slug(question): question for question in self.taken}
        for name, answer in self._pins.items():
            if name not in questions:
                raise unknown("choice to pin", name, questions)
            if answer != slug(self.taken[questions[name]]):
                raise unknown(name, answer, map(slug, self.offered[questions[name]]))
