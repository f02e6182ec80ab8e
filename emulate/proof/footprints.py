"""Find out what a callee's code does with the registers and the stack, where a caller relies on it.

A compiler that sees a callee may keep a value in a register that the callee never writes, or leave
the stack unaligned. The callee's proof is then made again, less the claims on its results. That
takes every path that the whole proof does, so its footprint holds for any call within the contract.
"""

from collections.abc import Callable

from ..model.image import Image
from ..model.manifest import Kernel, Manifest
from .machine.code import Code
from .machine.footprint import Footprint
from .outcome import Stuck


class Footprints:
    def __init__(
        self, manifest: Manifest, image: Image, prove: Callable[[Manifest, Code, Kernel], object]
    ) -> None:
        self._manifest = manifest
        self._image = image
        self._prove = prove
        self._known: dict[str, Footprint | None] = {}

    def __call__(self, callee: Kernel) -> Footprint | None:
        if callee.name not in self._known:
            # A kernel that comes to call itself has none.
            self._known[callee.name] = None
            self._known[callee.name] = self._surveyed(callee)
        return self._known[callee.name]

    def _surveyed(self, callee: Kernel) -> Footprint | None:
        manifest, image = self._manifest.for_kernel(callee, self._image)
        code = Code(image)
        code.footprint_of = self
        code.keeps_unwritten = code.is_surveyed = True
        try:
            for _ in code.stack_placement.each():
                self._prove(manifest, code, callee)
        except Stuck:
            return None
        return None if code.footprint.is_partial else code.footprint
