"""AVX-512 IFMA."""

from ..unsigned import UnsignedTarget
from .frames import VECTOR_BYTES, AlignedFrames
from .unit import IfmaUnit
from .writer import FORMS, IfmaWriter


class Ifma(UnsignedTarget, AlignedFrames):
    writer = IfmaWriter
    unit = IfmaUnit
    forms = FORMS
    frame_alignment = VECTOR_BYTES
    limb_bits = range(52, 53)
    has_loose_limbs = False
    # A Windows entry point saves xmm6 to xmm15.
    vector_names = tuple(f"zmm{number}" for number in (*range(16, 32), *range(16)))
    mask_names = tuple(f"k{number}" for number in range(1, 8))
