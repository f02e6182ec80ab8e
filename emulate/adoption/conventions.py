"""Guess a private convention: which registers are pointers, and which hold operands or the result.

A guess comes as a `Shape`, with a parameter for each place. The operation is then identified as
that of any other function is.
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations, islice, permutations
from typing import NamedTuple

from ..errors import Fault
from ..model.contract import Contract
from ..model.image import Image
from ..model.limits import POWERS
from ..model.manifest import Manifest
from ..model.operations import CHECKABLE
from ..model.places import Place, registers_text
from ..run.reference import expected
from .probe import PARAMETERS, Shape, Use
from .registers import SMALL_COUNT, Ending, Habits, Private, RegisterProbe, constants_in, copies_in

NOTHING_FITS = "it is local, and no operation fits under any convention that was tried"
_MOST_WORDS = 2
# An operand of so few words is tried in every order.
_MOST_PERMUTED = 4
_USUAL_ORDERS = 6
_MOST_ORDERS = 160
# So many orders get a full trial even if no known result shows.
_ORDERS_ON_TRUST = 2
# A result may be a few multiples of p above its residue.
_MULTIPLES = 8
# Enough for a last subtraction to go both ways.
_RUNS = 12
# The operations whose one result shows where a result lies.
_TELLING = [
    operation
    for operation in CHECKABLE.values()
    if not (operation.name in POWERS or operation.flag or operation.lengths or operation.wraps)
    and all(each.kind in ("element", "wide", "fp2", "word") for each in operation.arguments)
    and sum(len(each.parts) for each in operation.arguments if each.written) == 1
    and not any(each.read and each.written for each in operation.arguments)
]


@dataclass(frozen=True)
class _Entry:
    """What the registers that are no pointers may hold on entry."""

    operands: tuple[tuple[str, ...], ...]
    words: tuple[str, ...]
    constants: Mapping[str, int]
    # By pointer, the registers that hold the first words behind it.
    copies: Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class _Sample:
    # The bytes of each operand, in memory or in registers.
    operands: list[bytes]
    ending: Ending


class _Match(NamedTuple):
    # The registers of the result, or none if it is in memory.
    result: tuple[str, ...]
    # The pointer, or the first register of the operand, that holds p itself, if any does.
    prime: str = ""
    # The most multiples of p that the result was seen to have above its residue.
    excess: int = 0


def _rank(habits: Habits, match: _Match) -> tuple[list[int], bool, int]:
    """What was finished last comes first, since the rest may be steps on the way to it. With p for
    an operand, a difference passes for a negation, and a reduced sum for a lazy difference."""
    return [-habits.lateness(name) for name in match.result[::-1]], bool(match.prime), match.excess


def _splits(orders: Sequence[Sequence[str]], limbs: int) -> Iterator[tuple[tuple[str, ...], ...]]:
    """Ways to make operands of some registers, the most usual first."""
    size = len(orders[0])
    if not size:
        yield ()
    for order in map(tuple, orders):
        if size >= 2 * limbs and not size % 2:
            yield order[: size // 2], order[size // 2 :]
            # A sum reads a word of each in turn.
            yield order[::2], order[1::2]
        if size >= limbs:
            yield (order,)
    if limbs <= size <= _MOST_PERMUTED:
        yield from ((order,) for order in permutations(orders[0]))


class Conventions:
    def __init__(self, manifest: Manifest, image: Image) -> None:
        self._probe = RegisterProbe(manifest, image)
        self._image = image
        self._layout = layout = manifest.layout
        self._convention = manifest.machine.convention
        self._step = self._convention.word_bytes
        # Code that is given the prime is often given this too, and it is as good a factor as any.
        self._word = -pow(layout.p, -1, 1 << layout.word_bits) % (1 << layout.word_bits)
        words = self._numbers(layout.p.to_bytes(layout.element_bytes, "little"), self._step)
        # An instruction can hold a word that is all zeros or all ones.
        self._prime_words = [x for x in dict.fromkeys(words) if 0 < x < 256**self._step - 1]
        layouts = (layout, replace(layout, montgomery_bits=0))
        self._contracts = [Contract.standard(x, y) for x in layouts for y in _TELLING]

    def _entries_with(
        self, habits: Habits, constants: Mapping[str, int], copies: Mapping[str, Sequence[str]]
    ) -> Iterator[_Entry]:
        known = {*constants, *(name for names in copies.values() for name in names)}
        rest = [name for name in habits.data if name not in known]
        for number in range(min(_MOST_WORDS, len(rest)) + 1):
            # A reduction comes last, and reads the words of p from the lowest.
            last = rest[len(rest) - number :]
            for values in combinations(self._prime_words, number) if number else ():
                named = {**constants, **dict(zip(last, values, strict=True))}
                for operands in islice(self._operands(rest[:-number]), _USUAL_ORDERS):
                    yield _Entry(operands, (), named, copies)
            for words in combinations(rest[::-1], number):
                for operands in self._operands([name for name in rest if name not in words]):
                    yield _Entry(operands, words, constants, copies)

    def _operands(self, as_read: Sequence[str]) -> Iterable[tuple[tuple[str, ...], ...]]:
        by_name = sorted(as_read, key=self._convention.general.index)
        return dict.fromkeys(_splits((by_name, as_read), self._layout.limbs))

    def _entries(self, habits: Habits) -> list[_Entry]:
        """Its callers show which constants and copies it expects, if any of them reaches it."""
        callers = sorted(self._image.exports)
        sightings = self._probe.sightings(habits, callers) if habits.data else []
        constants = constants_in(sightings, habits.data)
        others = [name for name in habits.data if name not in constants]
        copies: dict[str, list[str]] = {}
        for pointer in (name for name, each in habits.buffers.items() if each.read):
            copies[pointer] = copies_in(sightings, pointer, others)
            others = [name for name in others if name not in copies[pointer]]
        entries = list(islice(self._entries_with(habits, constants, copies), _MOST_ORDERS))
        if others != habits.data:
            entries += islice(self._entries_with(habits, {}, {}), _MOST_ORDERS)
        return entries

    def _numbers(self, data: bytes, size: int) -> list[int]:
        return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]

    def _sample(self, habits: Habits, entry: _Entry, prime: str, seed: int) -> _Sample:
        """One run on operands below p."""
        source, layout = random.Random(seed), self._layout
        size = layout.element_bytes

        def operand(length: int) -> bytes:
            numbers = (source.randrange(layout.p) for _ in range(0, length, size))
            return b"".join(each.to_bytes(size, "little") for each in numbers)

        contents = {name: operand(each.read) for name, each in habits.buffers.items() if each.read}
        contents |= {names[0]: operand(len(names) * self._step) for names in entry.operands}
        operands = [data for name, data in contents.items() if name != prime]
        contents |= {prime: layout.p.to_bytes(size, "little")} if prime else {}
        held = {names: contents.pop(names[0]) for names in entry.operands}
        registers = {**entry.constants, **dict.fromkeys(entry.words, self._word)}
        copied = ((names, contents[pointer]) for pointer, names in entry.copies.items())
        for names, data in (*held.items(), *copied):
            registers |= zip(names, self._numbers(data, self._step), strict=False)
        return _Sample(operands, self._probe.run(habits, registers, contents))

    def _meanings(self, sizes: Sequence[int]) -> Iterator[tuple[Contract, tuple[int, ...]]]:
        """Each operation with inputs of those sizes, and the operand that each input would be."""
        for contract in self._contracts:
            wanted = [self._layout.size(each) for each in contract.inputs if each.kind != "word"]
            orders = permutations(range(len(sizes))) if sorted(wanted) == sorted(sizes) else ()
            yield from ((contract, x) for x in orders if wanted == [sizes[index] for index in x])

    def _results(self, contract: Contract, order: Sequence[int], sample: _Sample) -> list[bytes]:
        """What the result could be, the least first."""
        layout, values = self._layout, {}
        operands = (sample.operands[index] for index in order)
        for each in contract.inputs:
            if each.kind == "word":
                values[each.name] = SMALL_COUNT if each.is_count else self._word
            else:
                numbers = self._numbers(next(operands), layout.part_bytes(each))
                values |= zip(each.parts, numbers, strict=True)
        [value] = expected(contract, values)[0].values()
        [result] = contract.outputs
        numbers = [*(value % layout.p + k * layout.p for k in range(_MULTIPLES)), value]
        fitting = (each for each in numbers if 0 <= each < layout.capacity(result))
        return [each.to_bytes(layout.size(result), "little") for each in fitting]

    def _holders(self, habits: Habits, result: bytes, ending: Ending) -> list[set[str]] | None:
        """For each of its words, the registers that hold it. None says that it is not all there."""
        if habits.writes_memory:
            return [] if any(x.startswith(result) for x in ending.memory.values()) else None
        words = self._numbers(result, self._step)
        found = [{x for x, held in ending.registers.items() if held == word} for word in words]
        return found if all(found) else None

    def _match(
        self, habits: Habits, meaning: tuple[Contract, tuple[int, ...]], samples: Iterator[_Sample]
    ) -> _Match | None:
        """Where every sample has the result that this meaning gives."""
        holders: list[set[str]] = []
        most = 0
        for sample in samples:
            options = (
                self._holders(habits, x, sample.ending) for x in self._results(*meaning, sample)
            )
            excess, found = next(
                ((k, x) for k, x in enumerate(options) if x is not None), (0, None)
            )
            if found is None:
                return None
            holders = [x & y for x, y in zip(holders or found, found, strict=True)]
            if not all(holders):
                return None
            most = max(most, excess)
        result = tuple(max(sorted(each), key=habits.lateness) for each in holders)
        # An operand that is only kept is no result.
        is_made = not result or any(name in habits.written for name in result)
        return _Match(result, excess=most) if is_made else None

    def _matches(self, habits: Habits, entry: _Entry) -> list[_Match]:
        """Where the results of known operations lie, the likeliest first."""
        size = self._layout.element_bytes
        primes = [x for x, each in habits.buffers.items() if (each.read, each.written) == (size, 0)]
        primes += (names[0] for names in entry.operands if len(names) * self._step == size)
        found: list[_Match] = []
        for prime in ("", *primes):
            sample = cache(partial(self._sample, habits, entry, prime))
            for meaning in self._meanings(list(map(len, sample(0).operands))):
                if match := self._match(habits, meaning, map(sample, range(_RUNS))):
                    found.append(match._replace(prime=prime))
        return sorted(found, key=partial(_rank, habits))

    def _shape(self, habits: Habits, entry: _Entry, match: _Match) -> Shape | None:
        result = match.result
        parameters: list[tuple[Place, Use]] = []
        if result:
            parameters.append((Place(words=result), Use(written=len(result) * self._step)))
        for names in entry.operands:
            parameters.append((Place(words=names), Use(read=len(names) * self._step)))
        for name, each in habits.buffers.items():
            place = Place(name, each.offset, tuple(entry.copies.get(name, ())))
            parameters.append((place, Use(each.read, each.written)))
        for name in filter(None, (*entry.words, habits.count)):
            parameters.append((Place(name, is_word=True), Use()))
        if len(parameters) > PARAMETERS:
            return None
        lost = [x for x in self._convention.kept if x in habits.changed and x not in result]
        inputs = (place for place, use in parameters if use.read)
        private = Private(
            tuple(str(place) for place, _ in parameters),
            {hex(value): name for name, value in entry.constants.items()},
            registers_text(lost),
            habits.stack_bytes,
            needs_all=habits.writes_memory,
            prime=next((str(x) for x in inputs if x.registers[0] == match.prime), ""),
        )
        shape = Shape(private=private, data_read=habits.data_read)
        shape.uses[: len(parameters)] = (use for _, use in parameters)
        shape.count_at = len(parameters) - 1 if habits.count else None
        # A word may reach a register that is no result, but what reaches memory counts.
        places = (at for at, (place, _) in enumerate(parameters) if place.register in entry.words)
        shape.steering = tuple(places) if habits.writes_memory else ()
        return shape

    def _is_standard(self, habits: Habits) -> bool:
        usual = {*self._convention.arguments}
        has_words = len(habits.data) <= _MOST_WORDS and usual.issuperset(habits.data)
        return habits.writes_memory and has_words and usual.issuperset(habits.buffers)

    def _shapes(self, habits: Habits) -> Iterator[Shape | None]:
        entries = self._entries(habits)
        trusted = entries[:_ORDERS_ON_TRUST]
        if not habits.writes_memory:
            # Its result may be a flag.
            yield from (self._shape(habits, entry, _Match(())) for entry in trusted)
        for entry in entries:
            yield from (self._shape(habits, entry, x) for x in self._matches(habits, entry))
        # A result that nothing has recognised may be in memory, or may have replaced an operand.
        for entry in trusted:
            for result in [()] if habits.writes_memory else entry.operands:
                yield self._shape(habits, entry, _Match(result))

    def shapes(self, symbol: str, may_be_standard: bool) -> Iterator[Shape]:
        """The likeliest come first. The standard convention is among them only if asked for."""
        seen: list[Shape] = []
        with suppress(Fault):
            habits = self._probe.pointers_of(symbol)
            self._probe.narrow_data(habits)
            if not may_be_standard and self._is_standard(habits):
                return
            for shape in self._shapes(habits):
                if shape and shape not in seen:
                    seen.append(shape)
                    yield shape
