"""Call a function that has no contract yet, and see what it does with each parameter."""

import random
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import unicorn

from ..errors import Fault
from ..model.image import Image
from ..model.manifest import Manifest
from ..model.signatures import FLAG_MASK
from ..run.runner import BUFFER_STRIDE, BUFFERS, ENTRY_SP, RETURN_ADDRESS, Runner
from .registers import Private

PARAMETERS = 8
# Values for symbols of the manifest's `data`.
Data = tuple[tuple[str, int], ...]
_FILLED_BYTES = 4096
_ANSWERS = 4
_WORDS_FOR_AN_ANSWER = 12
# Watching is slow, and a long routine has touched all of its buffers well before this.
_MOST_ACCESSES = 10_000


@dataclass
class Use:
    """How far into a buffer a function writes, and how far it reads bytes that it did not write."""

    read: int = 0
    written: int = 0


@dataclass
class Shape:
    uses: list[Use] = field(default_factory=lambda: [Use() for _ in range(PARAMETERS)])
    # The function returns only if this parameter is the number of words in an element.
    count_at: int | None = None
    # The other parameters that are no pointers, and on which its results depend.
    steering: tuple[int, ...] = ()
    # Only a power or a whole algorithm takes so long.
    is_long: bool = False
    # It writes nothing, and returns a word that can only be an answer of a bit or two.
    only_answers: bool = False
    clobbers: tuple[str, ...] = ()
    # The addresses of the constants and variables that it reads.
    data_read: set[int] = field(default_factory=set)
    # Where its parameters lie, if not as the standard convention says.
    private: Private | None = None


@dataclass(frozen=True)
class Subject:
    """A function, or one of the paths among which it chooses by that data."""

    symbol: str
    data: Data
    shape: Shape = field(compare=False)


class Probe:
    def __init__(self, manifest: Manifest, image: Image) -> None:
        self._runner, self._image, self._layout = Runner(manifest, image), image, manifest.layout
        self._noise = random.Random(0).randbytes(_FILLED_BYTES * PARAMETERS)
        last = image.sections[-1]
        self._span = image.sections[0].address, last.address + len(last.data)
        self._per_product = 20 * self._layout.limbs**2 + 500
        self._short = 100 * self._per_product

    def _filling(self, index: int) -> bytes:
        return self._noise[index * _FILLED_BYTES :][:_FILLED_BYTES]

    def _run(
        self, symbol: str, count_at: int | None, limit: int, given: Mapping[int, int] = {}
    ) -> bool:
        """Return whether the function returned. Some parameters may be given as words."""
        runner, words = self._runner, []
        for index in range(PARAMETERS):
            runner.cpu.mem_write(start := BUFFERS + index * BUFFER_STRIDE, self._filling(index))
            words.append(self._layout.limbs if index == count_at else given.get(index, start))
        runner.start(self._image.symbols[symbol], words, limit)
        return bool(runner.cpu.reg_read(runner.ids["pc"]) == RETURN_ADDRESS)

    def _finish(self, symbol: str) -> Shape:
        """Find a way to call the function so that it returns."""
        short = self._short
        long = (100 + 4 * self._layout.p.bit_length()) * self._per_product
        try:
            if self._run(symbol, None, short):
                return Shape()
            if self._run(symbol, None, long):
                return Shape(is_long=True)
            problem = f"it did not return in {long} instructions"
        except Fault as fault:
            problem = str(fault)
        for index in reversed(range(PARAMETERS)):
            try:
                if self._run(symbol, index, short):
                    return Shape(count_at=index)
            except Fault:
                continue
        raise Fault(problem)

    def _watch(self, symbol: str, shape: Shape) -> None:
        runner, written, accesses = self._runner, set[int](), 0

        def on_buffer(cpu: Any, access: int, address: int, size: int, *_: object) -> None:
            nonlocal accesses
            index, offset = divmod(address - BUFFERS, BUFFER_STRIDE)
            use = shape.uses[index]
            if access == unicorn.UC_MEM_WRITE:
                written.update(range(address, address + size))
                use.written = max(use.written, offset + size)
            elif address not in written:
                use.read = max(use.read, offset + size)
            if (accesses := accesses + 1) > _MOST_ACCESSES:
                cpu.emu_stop()

        def on_data(cpu: Any, access: int, address: int, *_: object) -> None:
            shape.data_read.add(address)

        both = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
        with (
            runner.hooked(both, on_buffer, BUFFERS, BUFFERS + PARAMETERS * BUFFER_STRIDE - 1),
            runner.hooked(unicorn.UC_HOOK_MEM_READ, on_data, *self._span),
        ):
            self._run(symbol, shape.count_at, 1 << 30)

    def _returned(self) -> int:
        runner = self._runner
        return int(runner.cpu.reg_read(runner.ids[runner.convention.result])) & FLAG_MASK

    def _written(self, symbol: str, shape: Shape, given: Mapping[int, int]) -> list[bytes] | None:
        """Or its answer, if it writes nothing. None if it does not return."""
        with suppress(Fault):
            if self._run(symbol, shape.count_at, self._short, given):
                if shape.only_answers:
                    return [self._returned().to_bytes(4, "little")]
                places = ((BUFFERS + at * BUFFER_STRIDE, x) for at, x in enumerate(shape.uses))
                return [self._runner.cpu.mem_read(at, x.written) for at, x in places if x.written]
        return None

    def _steering(self, symbol: str, shape: Shape) -> tuple[int, ...]:
        """A pointer is even and not 0, so 0 and 1 differ from it in each way that a word counts."""
        uses = enumerate(shape.uses)
        words = [at for at, use in uses if not (use.read or use.written or at == shape.count_at)]
        usual = self._written(symbol, shape, {})
        # An answer is often the same by chance.
        tried = range(_WORDS_FOR_AN_ANSWER if shape.only_answers else 2)

        def steer(places: list[int]) -> bool:
            each = (self._written(symbol, shape, dict.fromkeys(places, word)) for word in tried)
            return any(written != usual for written in each)

        return tuple(at for at in words if steer([at])) if steer(words) else ()

    def put(self, address: int, data: bytes) -> None:
        self._runner.cpu.mem_write(address, data)

    def trace(self, symbol: str) -> tuple[frozenset[int], set[int]]:
        """The blocks that a short call runs, and the bytes of the image that it reads."""
        runner = self._runner
        blocks: set[int] = set()
        read: set[int] = set()

        def on_data(cpu: Any, access: int, address: int, size: int, *_: object) -> None:
            read.update(range(address, address + size))

        with (
            runner.hooked(unicorn.UC_HOOK_BLOCK, lambda _, address, *__: blocks.add(address)),
            runner.hooked(unicorn.UC_HOOK_MEM_READ, on_data, *self._span),
            suppress(Fault),
        ):
            self._run(symbol, None, self._short)
        return frozenset(blocks), read

    def shape_of(self, symbol: str) -> Shape:
        """Raises Fault if the function crashes or never returns."""
        runner, shape = self._runner, self._finish(symbol)
        if runner.cpu.reg_read(runner.ids["sp"]) != ENTRY_SP:
            raise Fault("it does not restore the stack pointer")
        shape.clobbers = tuple(runner.changed_registers())
        returned = self._returned()
        step = self._layout.word_bits // 8
        # This finds the writes that come after the watch has stopped.
        for index, use in enumerate(shape.uses if shape.is_long else ()):
            before = self._filling(index)
            after = runner.cpu.mem_read(BUFFERS + index * BUFFER_STRIDE, _FILLED_BYTES)
            ends = range(step, _FILLED_BYTES + 1, step)
            changed = (end for end in ends if before[end - step : end] != after[end - step : end])
            use.written = max(changed, default=0)
        self._watch(symbol, shape)
        is_small = returned < _ANSWERS or returned == FLAG_MASK
        shape.only_answers = is_small and not any(use.written for use in shape.uses)
        shape.steering = () if shape.is_long else self._steering(symbol, shape)
        return shape
