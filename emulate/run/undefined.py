"""An undefined symbol matters only to a kernel that reaches a reference to it.

Constant-time code has one path, so one call shows all that a kernel can reach.
"""

from bisect import bisect_left
from contextlib import suppress

import unicorn

from ..errors import BadInput, Fault, quoted
from ..model.image import Image
from ..model.manifest import Kernel, Manifest
from .interpreter import Interpreter
from .runner import Call, Runner


def _spans_used(manifest: Manifest, image: Image, kernel: Kernel) -> set[tuple[int, int]]:
    """Return the start and end of each stretch of the image that a call runs or reads."""
    contract, spans = kernel.contract, set[tuple[int, int]]()
    # A count of 3 goes round any loop.
    small = {part: 3 for argument in contract.inputs for part in argument.parts}
    call = Call(small, contract.separate)
    if not manifest.machine.has_emulator:
        interpreter = Interpreter(manifest, image)
        with suppress(Fault):
            interpreter.call(kernel, call)
        return set(interpreter.path)
    runner = Runner(manifest, image)
    with (
        runner.hooked(unicorn.UC_HOOK_BLOCK, lambda _, at, size, __: spans.add((at, at + size))),
        runner.hooked(
            unicorn.UC_HOOK_MEM_READ,
            lambda _, __, at, size, *___: spans.add((at, at + size)),
            min(image.unresolved),
            max(image.unresolved),
        ),
        suppress(Fault),
    ):
        runner.call(kernel, call)
    return spans


def symbols_needed(manifest: Manifest, image: Image, kernel: Kernel) -> list[str]:
    """The undefined symbols that the kernel refers to, up to the point at which it fails."""
    if not image.unresolved:
        return []
    places = sorted(image.unresolved)
    reached = (
        place
        for start, end in sorted(_spans_used(manifest, image, kernel))
        for place in places[bisect_left(places, start) : bisect_left(places, end)]
    )
    return list(dict.fromkeys(image.unresolved[place] for place in reached))


def require_defined(manifest: Manifest, image: Image) -> None:
    for kernel in manifest.kernels.values():
        if needed := symbols_needed(*manifest.for_kernel(kernel, image), kernel):
            raise BadInput(
                f"{manifest.source}: {kernel.symbol} uses the undefined symbol {quoted(needed[0])};"
                " name its file in 'sources', or give its value in 'data'"
            )
