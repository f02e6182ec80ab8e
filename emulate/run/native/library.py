"""A manifest's kernels, loaded into this process. Use it in a child process only."""

import ctypes
import mmap
from collections.abc import Callable, Mapping
from functools import partial

from ...errors import BadInput, Fault
from ...model.manifest import Kernel, Manifest
from ...model.programs.limits import MOST_PARAMETERS
from ...model.signatures import FLAG_MASK
from ..assemble import Image, build_image
from ..runner import Call, Outcome, fill

_PAINT = b"\xa5"
# A gap of painted bytes surrounds each buffer, and leaves room for a call's misalignment.
# It also keeps buffers from being a whole number of pages apart, which would slow their loads.
_GAP_BYTES = 576
_CODE_BYTES, _GUARD_BYTES = 1 << 26, 1 << 20
_NO_ACCESS = 0
_Entry = ctypes.CFUNCTYPE(ctypes.c_uint64, *[ctypes.c_uint64] * MOST_PARAMETERS)


def address_of(memory: mmap.mmap | memoryview) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


def _in_whole_pages(size: int) -> int:
    return size + -size % mmap.PAGESIZE


def _protect(start: int, length: int, rights: int) -> None:
    if ctypes.CDLL(None).mprotect(ctypes.c_void_p(start), ctypes.c_size_t(length), rights):
        raise BadInput("this host does not let a program run code that it has loaded")


def guarded_memory(least_bytes: int) -> memoryview:
    """Map whole pages between guards, so that a stray access crashes instead of going unseen."""
    size = _in_whole_pages(least_bytes)
    memory = mmap.mmap(-1, size + 2 * _GUARD_BYTES)
    for start in (0, _GUARD_BYTES + size):
        _protect(address_of(memory) + start, _GUARD_BYTES, _NO_ACCESS)
    return memoryview(memory)[_GUARD_BYTES : _GUARD_BYTES + size]


class LoadedCode:
    def __init__(self, link_at: Callable[[int], Image]) -> None:
        self._memory = mmap.mmap(-1, _CODE_BYTES, access=mmap.ACCESS_COPY)
        base = address_of(self._memory)
        image = link_at(base)
        self.symbols = image.symbols
        for section in image.sections:
            if not 0 <= section.address - base <= _CODE_BYTES - len(section.data):
                raise BadInput("the code and its data are too large to run natively")
            ctypes.memmove(section.address, section.data, len(section.data))
        for section in (section for section in image.sections if section.executable):
            start = section.address & -mmap.PAGESIZE
            length = section.address + len(section.data) - start
            _protect(start, length, mmap.PROT_READ | mmap.PROT_EXEC)


# The last code that `loaded_once` gave, after the image and the target that it was for.
_latest: list[tuple[Image, str, LoadedCode]] = []


def loaded_once(manifest: Manifest, image: Image) -> LoadedCode:
    """The code of that image, linked for this process. Each child gets a copy of its own."""
    if not any(x is image and y == manifest.machine.name for x, y, _ in _latest):
        _latest[:] = [(image, manifest.machine.name, LoadedCode(partial(build_image, manifest)))]
    return _latest[0][2]


class Library:
    def __init__(self, manifest: Manifest, code: LoadedCode | None = None) -> None:
        if manifest.scratch:
            raise BadInput(f"code that may change {manifest.scratch[0]} cannot be called natively")
        self.manifest = manifest
        self._code = code or LoadedCode(partial(build_image, manifest))
        contracts = [kernel.contract for kernel in manifest.kernels.values()]
        arguments = [argument for each in contracts for argument in each.operation.arguments]
        self._stride = _in_whole_pages(max(map(manifest.layout.size, arguments))) + _GAP_BYTES
        buffers = max(len(contract.parameters) for contract in contracts)
        self._memory = guarded_memory(_GAP_BYTES + buffers * self._stride)

    def entry(self, kernel: Kernel) -> int:
        if self.manifest.machine.is_go:
            raise BadInput(f"{kernel.symbol} is Go's, so it cannot be called natively")
        if kernel.contract.places:
            raise BadInput(f"{kernel.symbol} has 'registers', so it cannot be called natively")
        if kernel.data:
            raise BadInput(f"{kernel.symbol} has its own 'data', so it cannot be called natively")
        return self._code.symbols[kernel.symbol]

    def place(self, kernel: Kernel, call: Call) -> dict[str, int]:
        """Write the operands, and return each argument's offset in the memory."""
        layout, offsets = self.manifest.layout, {}
        if kernel.contract.layout != layout:
            raise BadInput(
                f"{kernel.symbol} has a layout of its own, so it cannot be called natively"
            )
        self._memory[:] = _PAINT * len(self._memory)
        for argument in kernel.contract.operation.arguments:
            if argument.kind != "word":
                start = _GAP_BYTES + call.buffers[argument.name] * self._stride
                at = offsets[argument.name] = start + layout.word_bits // 8 * call.shift
                fill(layout, argument, call, self._memory[at:])
        for symbol, value in kernel.when.items():
            ctypes.c_uint32.from_address(self._code.symbols[symbol]).value = value
        return offsets

    def words(self, kernel: Kernel, call: Call, offsets: Mapping[str, int]) -> list[int]:
        """The arguments as the registers will hold them."""
        given = {**call.values, **{n: address_of(self._memory) + at for n, at in offsets.items()}}
        arguments = kernel.contract.operation.arguments
        given = {a.name: a.value for a in arguments if a.value is not None} | given
        words = [given[names[0].name] if names else 0 for names in kernel.contract.parameters]
        return words + [0] * (MOST_PARAMETERS - len(words))

    def call(self, kernel: Kernel, call: Call) -> Outcome:
        layout, offsets = self.manifest.layout, self.place(kernel, call)
        expected = bytearray(self._memory)
        returned = _Entry(self.entry(kernel))(*self.words(kernel, call, offsets))
        results: dict[str, int] = {}
        for argument in kernel.contract.outputs:
            at = offsets[argument.name]
            results |= layout.take(argument, self._memory[at:], memoryview(expected)[at:])
        for argument in (a for a in kernel.contract.operation.arguments if a.destroyed):
            span = slice(offsets[argument.name], offsets[argument.name] + layout.size(argument))
            expected[span] = self._memory[span]
        if bytes(self._memory) != expected:
            raise Fault("it wrote outside its result")
        return Outcome(results, returned & FLAG_MASK)
