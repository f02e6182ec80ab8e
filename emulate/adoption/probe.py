"""Call a function that has no contract yet, and see what it does with each parameter."""

import random
from dataclasses import dataclass, field
from typing import Any

import unicorn

from ..errors import Fault
from ..model.image import Image
from ..model.manifest import Manifest
from ..run.runner import BUFFER_STRIDE, BUFFERS, ENTRY_SP, RETURN_ADDRESS, Runner
from .registers import Private

PARAMETERS = 6
_FILLED_BYTES = 4096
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
    # Only a power takes so long.
    is_long: bool = False
    clobbers: tuple[str, ...] = ()
    # The addresses of the constants and variables that it reads.
    data_read: set[int] = field(default_factory=set)
    # Where its parameters lie, if not as the standard convention says.
    private: Private | None = None


class Probe:
    def __init__(self, manifest: Manifest, image: Image) -> None:
        self._runner, self._image, self._layout = Runner(manifest, image), image, manifest.layout
        self._noise = random.Random(0).randbytes(_FILLED_BYTES * PARAMETERS)

    def _filling(self, index: int) -> bytes:
        return self._noise[index * _FILLED_BYTES :][:_FILLED_BYTES]

    def _run(self, symbol: str, count_at: int | None, limit: int) -> bool:
        """Return whether the function returned."""
        runner, words = self._runner, []
        for index in range(PARAMETERS):
            runner.cpu.mem_write(start := BUFFERS + index * BUFFER_STRIDE, self._filling(index))
            words.append(self._layout.limbs if index == count_at else start)
        runner.start(self._image.symbols[symbol], words, limit)
        return bool(runner.cpu.reg_read(runner.ids["pc"]) == RETURN_ADDRESS)

    def _finish(self, symbol: str) -> Shape:
        """Find a way to call the function so that it returns."""
        per_product = 20 * self._layout.limbs**2 + 500
        short, long = 100 * per_product, (100 + 4 * self._layout.p.bit_length()) * per_product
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
        last = self._image.sections[-1]
        span = self._image.sections[0].address, last.address + len(last.data)
        with (
            runner.hooked(both, on_buffer, BUFFERS, BUFFERS + PARAMETERS * BUFFER_STRIDE - 1),
            runner.hooked(unicorn.UC_HOOK_MEM_READ, on_data, *span),
        ):
            self._run(symbol, shape.count_at, 1 << 30)

    def shape_of(self, symbol: str) -> Shape:
        """Raises Fault if the function crashes or never returns."""
        runner, shape = self._runner, self._finish(symbol)
        if runner.cpu.reg_read(runner.ids["sp"]) != ENTRY_SP:
            raise Fault("it does not restore the stack pointer")
        shape.clobbers = tuple(runner.changed_registers())
        step = self._layout.word_bits // 8
        # This finds the writes that come after the watch has stopped.
        for index, use in enumerate(shape.uses if shape.is_long else ()):
            before = self._filling(index)
            after = runner.cpu.mem_read(BUFFERS + index * BUFFER_STRIDE, _FILLED_BYTES)
            ends = range(step, _FILLED_BYTES + 1, step)
            changed = (end for end in ends if before[end - step : end] != after[end - step : end])
            use.written = max(changed, default=0)
        self._watch(symbol, shape)
        return shape
