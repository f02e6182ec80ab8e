"""SVE at a fixed vector length."""

from ..aarch64 import AArch64
from ..unsigned import UnsignedTarget
from .unit import SveUnit
from .writer import FORMS, SveWriter


class Sve(UnsignedTarget, AArch64):
    writer = SveWriter
    unit = SveUnit
    forms = FORMS
    limb_bits = range(40, 60)
    has_loose_limbs = True
    vector_names = tuple(f"z{number}" for number in (*range(8), *range(16, 32)))
    mask_names = ("p1", "p2", "p3")
