"""Find the undefined symbols by which functions choose their code, such as a CPU's features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..model.image import Image
from ..model.manifest import Manifest
from ..model.sources import OWN_DATA_BYTES
from .probe import Data, Probe

_MOST_BYTES = 16


@dataclass
class Dispatch:
    symbols: set[str] = field(default_factory=set)
    # By function, values of those symbols for each path that was found.
    paths: dict[str, list[Data]] = field(default_factory=dict)


class _Explorer:
    """A setting is a set of bits that are 1, each given by its symbol and its place."""

    def __init__(self, probe: Probe, function: str, addresses: Mapping[str, int]) -> None:
        self._probe = probe
        self._function = function
        self._addresses = addresses
        # By symbol, the offsets of the bytes that any run has read.
        self.read: dict[str, set[int]] = {}

    def values(self, setting: frozenset[tuple[str, int]]) -> dict[str, int]:
        return {x: sum(1 << at for name, at in setting if name == x) for x in self._addresses}

    def path(self, setting: frozenset[tuple[str, int]]) -> frozenset[int]:
        for name, value in self.values(setting).items():
            self._probe.put(self._addresses[name], value.to_bytes(OWN_DATA_BYTES, "little"))
        blocks, read = self._probe.trace(self._function)
        for name, start in self._addresses.items():
            if offsets := {at - start for at in read if 0 <= at - start < OWN_DATA_BYTES}:
                self.read.setdefault(name, set()).update(offsets)
        return blocks

    def _bits(self, most_bytes: int) -> frozenset[tuple[str, int]]:
        small = {name: offsets for name, offsets in self.read.items() if len(offsets) <= most_bytes}
        return frozenset((x, 8 * at + bit) for x in small for at in small[x] for bit in range(8))

    def settings(self, most_bytes: int) -> list[frozenset[tuple[str, int]]]:
        """One for each path that is reached with at most one bit set, or at most one clear."""
        found = {self.path(frozenset()): frozenset[tuple[str, int]]()}
        bits = frozenset[tuple[str, int]]()
        while bits < (more := self._bits(most_bytes)):
            bits = more
            singles = [frozenset({bit}) for bit in sorted(bits)]
            for setting in (*singles, bits, *(bits - each for each in singles)):
                found.setdefault(self.path(setting), setting)
        return [self._fewest(setting, path) for path, setting in found.items()]

    def _fewest(
        self, setting: frozenset[tuple[str, int]], path: frozenset[int]
    ) -> frozenset[tuple[str, int]]:
        for bit in sorted(setting):
            setting = setting - {bit} if self.path(setting - {bit}) == path else setting
        return setting


def find_dispatch(
    manifest: Manifest, image: Image, functions: Sequence[str], symbols: Sequence[str]
) -> Dispatch:
    """The image defines each of the symbols as data. One that is read as a whole element is a
    constant of the field, even if a power branches on it."""
    probe = Probe(manifest, image.with_data(dict.fromkeys(symbols, 0)))
    addresses = {name: image.symbols[name] for name in symbols}
    most_bytes = min(_MOST_BYTES, manifest.layout.element_bytes - 1)
    found = Dispatch()
    for function in functions:
        explorer = _Explorer(probe, function, addresses)
        settings = explorer.settings(most_bytes)
        if steering := sorted({name for setting in settings for name, _ in setting}):
            found.symbols.update(steering)
            each = map(explorer.values, settings)
            found.paths[function] = [tuple((x, values[x]) for x in steering) for values in each]
    return found
