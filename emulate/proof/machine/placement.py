"""Where the caller's stack lies, for code that aligns its frame more than the convention does."""

from collections.abc import Iterator

from ..outcome import Stuck

_LARGEST_ALIGNMENT = 128


class StackPlacement:
    """A proof that has looked at the low bits of the stack pointer holds only for their present
    value, so it must be repeated for each value that the convention allows."""

    def __init__(self) -> None:
        # The low bits of the stack pointer before the call.
        self._residue = 0
        # The largest alignment that the code has asked about, and the one that it is promised.
        self._asked = self._promised = 1

    def residue(self, alignment: int, promised: int) -> int:
        if alignment > _LARGEST_ALIGNMENT:
            raise Stuck(f"it aligns the stack to more than {_LARGEST_ALIGNMENT} bytes")
        self._asked = max(self._asked, alignment)
        self._promised = promised
        return self._residue % alignment

    def each(self) -> Iterator[None]:
        """Go through every placement that the code can tell apart."""
        self._residue = 0
        while self._residue < self._asked:
            yield
            self._residue += self._promised
