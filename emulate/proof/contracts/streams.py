"""The arrays of a call whose lengths are not known. Only the entries that a loop is at exist.

Both sides know an array's contents only by a name. A buffer takes the name of an array that a loop
makes if, after every lap, its entries there are that array's.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...model.signatures import Argument, Values
from ..kernel.polynomial import Word
from ..machine.memory import Region
from ..outcome import Stuck
from .dataflow import Tracer
from .numbers import NotARoutine, Number
from .values import Evaluation


@dataclass(eq=False)
class Stream:
    width: int = 0


class Contents(NamedTuple):
    """A buffer holds each of these, in numbers up to `most`."""

    streams: tuple[Stream, ...] = ()
    most: int = 0


@dataclass
class Sweep:
    """One loop through the arrays of its length."""

    made: Sequence[Stream]
    # By buffer, what it will hold when the loop ends, as far as the laps so far show.
    contents: dict[Region, Contents] = field(default_factory=dict)


class _Window(NamedTuple):
    sweep: Sweep
    # By stream, the entries that it has here.
    entries: Mapping[Stream, Sequence[tuple[Any, ...]]]
    is_last: bool


class Streams:
    def __init__(self, tracer: Tracer, values: Evaluation) -> None:
        self._tracer, self._values, self._ring = tracer, values, values.ring
        contract, run = tracer.contract, tracer.run
        arrays = [x for x in contract.operation.arguments if x.length and x.laps is None]
        self._arguments: dict[Region, list[Argument]] = {}
        for each in arrays:
            self._arguments.setdefault(run.regions[each.name], []).append(each)
        self.contents: dict[Region, Contents] = {}
        self.given: dict[str, Stream] = {}
        for region, sharing in self._arguments.items():
            region.readable = region.writable = 0
            inputs, stream = [each for each in sharing if each.read], Stream(sharing[0].width)
            self.given |= {each.name: stream for each in inputs}
            most = min(map(contract.bound, inputs), default=1) - 1
            self.contents[region] = Contents((stream,) if inputs else (), most)
        self._window: _Window | None = None
        self._is_open = False

    def entry(self, stream: Stream, position: Word) -> tuple[Any, ...]:
        return tuple(self._ring.unknown((stream, position, part)) for part in range(stream.width))

    def start(self, count: Word, made: Sequence[Stream]) -> Sweep:
        sweep, words = Sweep(made), self._tracer.run.words
        for region, (argument, *_) in self._arguments.items():
            if words[argument.length] == count:
                streams, most = self.contents[region]
                sweep.contents[region] = Contents((*streams, *made), most)
        return sweep

    def open(self, sweep: Sweep, first: Word, entries: int) -> None:
        """Let the code reach so many entries of each array, from the first on."""
        if self._is_open:
            raise Stuck("it goes through its arrays in two loops at once")
        self._is_open, size = True, self._tracer.layout.element_bytes
        for region in sweep.contents:
            sharing, (streams, most) = self._arguments[region], self.contents[region]
            region.origin = first * (sharing[0].width * size)
            region.readable = entries * sharing[0].width * size
            region.writable = region.readable * any(each.written for each in sharing)
            parts = (
                x for at in range(entries) for s in streams[:1] for x in self.entry(s, first + at)
            )
            for index, part in enumerate(parts):
                number = Number(most)
                self._values.assign(number, part * self._ring.radix)
                self._tracer.storage.write(region, index * size, sharing[0], number)

    def expect(
        self, sweep: Sweep, first: Word, made: Sequence[Sequence[tuple[Any, ...]]], is_last: bool
    ) -> None:
        """For each position from the first on, an entry of each stream that is made. The code is
        held to those when it next comes to the head of a loop, or returns."""
        entries = {stream: [each[at] for each in made] for at, stream in enumerate(sweep.made)}
        for stream in sweep.made:
            stream.width = len(entries[stream][0])
        for stream in (x for region in sweep.contents for x in self.contents[region].streams):
            entries[stream] = [self.entry(stream, first + at) for at in range(len(made))]
        self._window = _Window(sweep, entries, is_last)

    def _numbers_in(self, region: Region) -> list[Number]:
        with suppress(Stuck, NotARoutine):
            starts = range(0, region.readable, self._tracer.layout.element_bytes)
            return [
                self._tracer.storage.read(region, at, self._arguments[region][0]) for at in starts
            ]
        return []

    def settle(self) -> None:
        if not self._window:
            return
        (sweep, entries, is_last), ring = self._window, self._ring
        self._values.catch_up()
        for region, (streams, most) in sweep.contents.items():
            numbers = self._numbers_in(region)
            found = [ring.residue(self._values[each]) * ring.radix_inverse for each in numbers]
            wanted = {x: [ring.residue(y) for each in entries[x] for y in each] for x in streams}
            held = tuple(stream for stream in streams if wanted[stream] == found)
            sweep.contents[region] = Contents(held, max([most, *(each.most for each in numbers)]))
            region.cells.clear()
            region.origin = region.readable = region.writable = 0
        self.contents |= sweep.contents if is_last else {}
        self._window, self._is_open = None, False

    def require_results(self, wanted: Values) -> None:
        self.settle()
        for region, sharing in self._arguments.items():
            streams, most = self.contents[region]
            for result in (each for each in sharing if each.written):
                if wanted[result.name] not in streams:
                    raise Stuck(f"cannot show that each entry of {result.name} has the right value")
                if most >= self._tracer.contract.bound(result):
                    raise Stuck(f"cannot show that each entry of {result.name} is in its range")
