"""The endings that keep a package's symbols apart from those of another with the same prefix."""

import hashlib
from collections.abc import Sequence

from emulate.model.manifest import Manifest

from ..emit.render import link_name
from .parts import Part

_DIGITS = 12


def exported(manifest: Manifest) -> list[str]:
    symbols = [each.symbol for each in manifest.kernels.values() if not each.helper]
    return [*symbols, *manifest.constants.values()]


def symbol_endings(parts: Sequence[Part]) -> dict[str, str]:
    """By plain name, for each symbol that is not local. An ending follows from what the code
    computes, and not from the code, so a library can be tuned again under the programs that use it.
    """
    endings: dict[str, str] = {}
    portable = [part.manifests for part in parts if part.machine.is_c]
    # The field comes first, and then each formula.
    for index, manifests in enumerate(zip(*portable, strict=True)):
        digest = hashlib.sha256(" ".join(map(link_name, manifests)).encode()).hexdigest()
        for part in parts:
            names = exported(part.manifests[index])
            if part.machine.features:
                names.append(f"{part.outputs[index].prefix}_cpu_supported")
            if part.machine.is_c and index == 0:
                names.append(f"{part.outputs[index].prefix}_implementation")
            endings |= dict.fromkeys(names, f"_for_{digest[:_DIGITS]}")
    return endings


def endings_by_bits(parts: Sequence[Part]) -> dict[int, dict[str, str]]:
    """A header and a library that took different sizes of word must not link."""
    endings = symbol_endings(parts)
    sizes = sorted({part.machine.word_bits for part in parts}, reverse=True)
    implementation = f"{parts[0].outputs[0].prefix}_implementation"
    return {
        bits: {name: f"{ending}_{bits}_bits" for name, ending in endings.items()}
        | {implementation: endings[implementation]}
        for bits in sizes
    }
