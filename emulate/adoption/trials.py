"""Try a guessed contract in the emulator."""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ..errors import BadInput, Fault
from ..model.image import Image
from ..model.layout import Layout
from ..model.limits import POWERS, most_references
from ..model.manifest import Kernel, Manifest, parse_kernel
from ..model.signatures import Operation
from ..run.runner import Call, Outcome, Runner
from ..run.testing import calls, run_cases
from .meanings import Meaning, Terms
from .probe import Data, Subject

_CALLS_OF_A_POWER = 6
_SMALL_RESULTS = 12
_SMALL_COUNT = 2
_FEW_REFERENCES = 100


@dataclass(frozen=True)
class Guess:
    subject: Subject
    meaning: Meaning
    layout: Layout
    terms: Terms

    @property
    def name(self) -> str:
        """That of its operation, if it has no text."""
        return "" if self.meaning.text else self.meaning.name

    @property
    def operation(self) -> Operation:
        operation = self.meaning.operation(self.layout)
        assert operation
        return operation

    @property
    def is_slow(self) -> bool:
        return self.name in POWERS or self.subject.shape.is_long

    @property
    def is_valid(self) -> bool:
        """Whether a manifest could hold it."""
        try:
            self.kernel()
        except BadInput:
            return False
        return True

    def having(self, **terms: object) -> "Guess":
        return replace(self, terms=self.terms | terms)

    def below(self, bounds: Mapping[str, str]) -> "Guess":
        return self.having(below=self.terms.get("below", {}) | bounds)

    def entry(self) -> dict[str, Any]:
        data = {name: hex(value) for name, value in self.subject.data}
        own = {"symbol": self.subject.symbol, **({"data": data} if data else {})}
        private = self.subject.shape.private
        terms = private.restated(self.terms) if private else self.terms
        return own | self.meaning.keys(terms, self.layout)

    def kernel(self) -> Kernel:
        """The tests read the very text that the manifest will hold."""
        kernel = parse_kernel(self.subject.symbol, self.entry(), self.layout, helper=False)
        clobbers = (*kernel.contract.clobbers, *self.subject.shape.clobbers)
        return replace(kernel, contract=replace(kernel.contract, clobbers=clobbers))


def _apart(kernel: Kernel) -> dict[str, int]:
    return kernel.contract.separate


def _count(kernel: Kernel) -> dict[str, int]:
    """A random count would never finish."""
    return {each.name: _SMALL_COUNT for each in kernel.contract.inputs if each.is_count}


def random_calls(kernel: Kernel, number: int) -> Iterator[Call]:
    """Uniform operands in separate buffers, which even code with a rare fault gets right."""
    contract, source, buffers = kernel.contract, random.Random(0), _apart(kernel)
    for _ in range(number):
        values = {p: source.randrange(contract.bound(a)) for a in contract.inputs for p in a.parts}
        yield Call(values | _count(kernel), buffers)


def sparse_calls(kernel: Kernel, number: int) -> Iterator[Call]:
    """Random operands, of which some are 0."""
    source = random.Random(1)
    for call in random_calls(kernel, number):
        values = {part: x * source.getrandbits(1) for part, x in call.values.items()}
        yield Call(values | _count(kernel), call.buffers)


def _small_squares(kernel: Kernel) -> Iterator[Call]:
    """A lazy square passes p only if its residue is tiny, which no random operand gives."""
    contract, layout, buffers = kernel.contract, kernel.contract.layout, _apart(kernel)
    root = 1 if "_mod" in contract.operation.name else 1 << layout.montgomery_bits // 2
    for small in range(1, _SMALL_RESULTS) if "sqr" in contract.operation.name else ():
        value = (-1) ** small * small * root % layout.p
        parts = [part for argument in contract.inputs for part in argument.parts]
        for others in {0, value} if len(parts) > 1 else (0,):
            yield Call(dict.fromkeys(parts, others) | {parts[0]: value} | _count(kernel), buffers)


def _large_operands(kernel: Kernel, number: int) -> Iterator[Call]:
    """A product is largest when its operands and its quotient all are, which takes many tries."""
    contract, source, buffers = kernel.contract, random.Random(0), _apart(kernel)
    bounds = {part: contract.bound(a) for a in contract.inputs for part in a.parts}
    for _ in range(number if bounds else 0):
        near = {part: source.randrange(1 + (bound >> 10)) for part, bound in bounds.items()}
        # A difference of products is largest when one operand is small.
        small = source.choice([*bounds, *[""] * len(bounds)])
        values = {p: x if p == small else bounds[p] - 1 - x for p, x in near.items()}
        yield Call(values | _count(kernel), buffers)


def hard_calls(kernel: Kernel, number: int) -> Iterator[Call]:
    is_slow = kernel.contract.operation.name in POWERS or most_references(kernel) < _FEW_REFERENCES
    number = min(number, _CALLS_OF_A_POWER) if is_slow else number
    yield from _small_squares(kernel)
    yield from islice(calls(kernel), number)
    yield from _large_operands(kernel, number // 4)


class Trials:
    def __init__(self, manifest: Manifest, image: Image) -> None:
        self._manifest, self._image = manifest, image
        self._runners: dict[Data, Runner] = {}

    def _runner_for(self, kernel: Kernel) -> Runner:
        """One emulator serves every layout, since a new one takes as long as many calls."""
        if (data := tuple(kernel.data.items())) not in self._runners:
            self._runners[data] = Runner(self._manifest, self._image.with_data(kernel.data))
        runner = self._runners[data]
        runner.manifest = replace(self._manifest, layout=kernel.contract.layout)
        return runner

    def outcome(self, kernel: Kernel, call: Call) -> Outcome | None:
        try:
            return self._runner_for(kernel).call(kernel, call)
        except Fault:
            return None

    def failure(self, kernel: Kernel, cases: Iterable[Call]) -> str | None:
        try:
            run_cases(self._runner_for(kernel), kernel, cases)
        except Fault as fault:
            return str(fault)
        return None

    def passes(self, guess: Guess, number: int, is_hard: bool = True) -> bool:
        """A guess that no manifest could hold does not pass."""
        try:
            kernel = guess.kernel()
        except BadInput:
            return False
        return not self.failure(kernel, (hard_calls if is_hard else random_calls)(kernel, number))
