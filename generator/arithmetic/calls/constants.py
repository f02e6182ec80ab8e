"""The place of a value that is known. Its name follows from the value, so routines share it."""

import hashlib
from typing import Any

from emulate.model.programs.types import BIT, Bit, Bits, Count, Type, size_of

from ...algebra.routine import Ref, Routine


def constant_for(routine: Routine, value: Any, kind: Type) -> Ref:
    layout = routine.field.layout
    if isinstance(kind, Bit | Count):
        return Ref("number", value * ((1 << layout.lanes) - 1 if kind == BIT else 1))
    digits = ",".join(map(hex, value if isinstance(value, tuple) else [value]))
    digest = hashlib.sha256(f"{digits} {size_of(kind)}".encode()).hexdigest()
    name = f"constant_{digest[:16]}"
    if isinstance(kind, Bits):
        bits = kind.size + -kind.size % 8
        in_each_lane = sum(value << bits * lane for lane in range(layout.lanes))
        return routine.digits(name, in_each_lane, bits * layout.lanes)
    return routine.elements(name, value)
