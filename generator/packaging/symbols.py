"""The endings that keep a package's symbols apart from those of another with the same prefix."""

import hashlib
from collections.abc import Sequence

from ..emit.render import link_name
from .parts import Part

_DIGITS = 12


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
            manifest = part.manifests[index]
            names = [each.symbol for each in manifest.kernels.values() if not each.helper]
            names += manifest.constants.values()
            if part.machine.features:
                names.append(f"{part.outputs[index].prefix}_cpu_supported")
            if part.machine.is_c and index == 0:
                names.append(f"{part.outputs[index].prefix}_implementation")
            endings |= dict.fromkeys(names, f"_for_{digest[:_DIGITS]}")
    return endings
