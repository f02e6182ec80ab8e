"""Find the registers that hold a formula's values, by comparing samples of both."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

from ...model.integers import Integers
from ...model.programs.evaluation import WATCH
from ..contracts.cuts import Cut, Origin
from ..kernel.polynomial import Word
from ..machine.execution import Execution
from ..machine.wrapped import plain
from ..outcome import Stuck
from .samples import Input, Samples, Values

_SAMPLES = 24
# The first random one. Those before it are the ends of the ranges, where words are often alike.
_RANDOM = 2
_MOST_MULTIPLES = 64
_MOST_TRIES = 4096


class _Seen(NamedTuple):
    origin: Origin
    values: Values


def _first_origins(run: Execution, limit: int) -> dict[Word, Origin]:
    found: dict[Word, Origin] = {}
    before: dict[str, object] = {}
    for done in range(1, limit):
        if not run.advance():
            return found
        for register, cell in run.state.registers.items():
            if before.get(register) is not cell and not isinstance(cell, int):
                found.setdefault(plain(run.atoms, cell), Origin(done, register))
        before = dict(run.state.registers)
    raise Stuck(f"it did not return in {limit} instructions")


def _residues(run: Execution, operands: Mapping[str, Values]) -> dict[int, tuple[int, Values]]:
    """By line: the node that it ends with, and its samples as the code holds them."""
    layout = run.manifest.layout
    nodes: dict[int, int] = {}
    values: dict[int, Values] = defaultdict(list)

    def watch(node: int, line: int, value: Any) -> Any:
        if isinstance(value, tuple) and len(value) == 1:
            nodes[line] = node
            values[node].append(value[0] * layout.radix % layout.p)
        return value

    for turn in range(_SAMPLES):
        known = {name: each[turn] for name, each in operands.items()}
        run.kernel.contract.operation.results(Integers(layout), {**known, WATCH: watch})
    return {line: (node, values[node]) for line, node in nodes.items()}


class _Matcher:
    def __init__(self, seen: Sequence[_Seen], p: int, bits: int) -> None:
        self._p = p
        self._bits = bits
        self._by_value: dict[int, list[_Seen]] = defaultdict(list)
        for each in seen:
            self._by_value[each.values[_RANDOM]].append(each)

    def _word(self, number: int, index: int) -> int:
        return number >> self._bits * index & (1 << self._bits) - 1

    def _options(self, number: int, index: int, allowed: Sequence[range]) -> list[_Seen]:
        """The latest come first, since a correction that is seldom made changes no sample."""
        words = [{self._word(each, index) for each in numbers} for numbers in allowed]
        alike = self._by_value.get(self._word(number, index), ())
        return [x for x in reversed(alike) if all(map(set.__contains__, words, x.values))]

    def matches(self, residues: Values, below: int) -> Iterator[Sequence[_Seen]]:
        allowed = [range(each, below, self._p)[:_MOST_MULTIPLES] for each in residues]
        indices = range(-(-(below - 1).bit_length() // self._bits))
        for number in allowed[_RANDOM]:
            options = [self._options(number, index, allowed) for index in indices]
            for words in islice(product(*options), _MOST_TRIES):
                columns = zip(*(each.values for each in words), strict=True)
                wholes = (
                    sum(x << self._bits * at for at, x in enumerate(each)) for each in columns
                )
                if all(map(range.__contains__, allowed, wholes)):
                    yield words
                    break


def find_cuts(
    run: Execution, numbers: Sequence[Input], operands: Mapping[str, Word], limit: int
) -> dict[int, Cut]:
    """For the lines that the manifest names. It uses up the run."""
    layout, atoms = run.manifest.layout, run.atoms
    origins = _first_origins(run, limit)
    samples = Samples(atoms, numbers, layout.p, _SAMPLES, range(len(atoms.all)))
    secret = ((x, origin) for x, origin in origins.items() if not atoms.is_public(x))
    seen = [_Seen(origin, samples.of(word)) for word, origin in secret]
    matcher = _Matcher(seen, layout.p, layout.word_bits)
    residues = _residues(run, {name: samples.of(word) for name, word in operands.items()})
    cuts = {}
    for line, below in run.kernel.cuts.items():
        node, wanted = residues.get(line, (0, []))
        found = (
            [[x.origin for x in each] for each in matcher.matches(wanted, below)] if wanted else []
        )
        if not found:
            raise Stuck(f"cannot find the value of line {line} in its registers")
        cuts[node] = Cut(below, max(found, key=sorted))
    return cuts
