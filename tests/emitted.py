"""Assembly that between its files has every instruction that the generator writes for a target."""

import warnings
from functools import cache

from support import ROOT

import generator
from emulate.errors import DoubtfulInput
from emulate.model.machines import MACHINES

# One has headroom and zero words. The other has neither.
ROOMY, FULL = "2^181*3^43-1", "2^192-237"
SEVEN_BYTES = "2^55-55"
LADDER = ROOT / "tests/ladder.formula"


@cache
def sources(target, simd):
    machine = MACHINES[target]
    options = {"effort": 0, "prefix": "f"}
    if simd:
        options |= {"simd": True, "cpu": "cortex-a72" if target == "aarch64" else None}
        with warnings.catch_warnings(action="error", category=DoubtfulInput):
            return [
                generator.compile_formula(formula, prime, target, **options, **more).assembly
                for formula, prime, more in (
                    ("theta_dbl", "p248_5", {"repeat": True, "wipe": True}),
                    (LADDER, "p434", {}),
                )
            ]
    method = {} if machine.has_neon else {"mul": "karatsuba"}
    variant = {"lanes": 2} if machine.vector_bits else method
    return [
        generator.generate(ROOMY, target, wipe=True, **variant, **options).assembly,
        generator.generate(FULL, target, **options).assembly,
        generator.generate(
            SEVEN_BYTES, target, ops="from_bytes_be,to_bytes_be", **options
        ).assembly,
    ]
