"""The manifest: everything the checks know about a file of kernels."""

from .reading import load_manifest, parse_kernel, parse_manifest
from .records import (
    FEWEST_LIMB_BITS,
    MOST_LIMBS,
    RESERVABLE,
    Cut,
    Kernel,
    Manifest,
    Origin,
    Remains,
)
from .writing import manifest_text

__all__ = [
    "FEWEST_LIMB_BITS",
    "MOST_LIMBS",
    "RESERVABLE",
    "Cut",
    "Kernel",
    "Manifest",
    "Origin",
    "Remains",
    "load_manifest",
    "manifest_text",
    "parse_kernel",
    "parse_manifest",
]
