"""AArch64 cores. docs/timing.md says where each figure comes from, and which are assumed."""

from ..core import pipelined_cores
from ..forwarding import Forwarding
from ..pipeline import Pipeline, Timing

Units = tuple[str, ...]


def _timings(
    alus: Units, low: Timing, high: Timing, load: Timing, stores: Units
) -> dict[str, Timing]:
    return {
        "alu": Timing(alus, 1, 1),
        "move": Timing(alus, 1, 1),
        "mul": low,
        "long multiply": high,
        "load": load,
        "store": Timing(stores, 1, 0),
    }


def _neon(multipliers: int, shifters: int, latency: int, load: Timing) -> dict[str, Timing]:
    """Each pipe adds, and either multiplies or shifts. A store also takes a turn in one."""
    multiplying = tuple(f"vector multiplier {index}" for index in range(multipliers))
    shifting = tuple(f"vector shifter {index}" for index in range(shifters)) or multiplying
    pipes = tuple(dict.fromkeys(shifting + multiplying))
    return {
        "short multiply": Timing(_MULTIPLIER, 1, latency),
        "vector": Timing(pipes, 1, latency),
        "vector permute": Timing(pipes, 1, latency),
        "vector multiply": Timing(multiplying, 1, 4, forwarded=2),
        "vector shift": Timing(shifting, 1, latency),
        "vector shift and add": Timing(shifting, 1, 4),
        "vector load": load._replace(latency=load.latency + 1),
        "vector store": Timing(pipes, 1, 0),
    }


# Where a multiplier is also an ALU it is listed last, so that additions try the others first.
_ALUS = ("alu 0", "alu 1")
_MULTIPLIER, _MULTIPLIERS = ("multiplier 0",), ("multiplier 0", "multiplier 1")
_LOAD_STORE = ("load/store 0", "load/store 1")

_NEOVERSE_V1 = _timings(
    alus=_ALUS + _MULTIPLIERS,
    low=Timing(_MULTIPLIERS, 1, 2),
    high=Timing(_MULTIPLIERS, 1, 3),
    load=Timing(("load", *_LOAD_STORE), 1, 4),
    stores=_LOAD_STORE,
)
_NEOVERSE_N1 = _timings(
    alus=_ALUS + _MULTIPLIER,
    low=Timing(_MULTIPLIER, 3, 4),
    high=Timing(_MULTIPLIER, 4, 5),
    load=Timing(_LOAD_STORE, 1, 4),
    stores=_LOAD_STORE,
)
_CORTEX_A72 = _timings(
    alus=_ALUS,
    low=Timing(_MULTIPLIER, 3, 5),
    high=Timing(_MULTIPLIER, 4, 6),
    load=Timing(("load",), 1, 4),
    stores=("store",),
)
_CORTEX_A55 = _CORTEX_A72 | {"load": Timing(("load",), 1, 3)}
_NEOVERSE_V1 |= _neon(2, 2, 2, _NEOVERSE_V1["load"])
_NEOVERSE_N1 |= _neon(1, 1, 2, _NEOVERSE_N1["load"])
_CORTEX_A72 |= _neon(1, 1, 3, _CORTEX_A72["load"])
_CORTEX_A55 |= _neon(1, 0, 2, _CORTEX_A55["load"])
_NEOVERSE_V2 = _timings(
    alus=("alu 2", "alu 3", *_ALUS, *_MULTIPLIERS),
    low=Timing(_MULTIPLIERS, 1, 2),
    high=Timing(_MULTIPLIERS, 1, 3),
    load=Timing(("load", *_LOAD_STORE), 1, 4),
    stores=_LOAD_STORE,
)
_NEOVERSE_V2 |= _neon(2, 2, 2, _NEOVERSE_V2["load"])
_NEOVERSE_V2 |= {
    "carry": Timing(_ALUS + _MULTIPLIERS, 1, 1),
    "vector load": Timing(("load", *_LOAD_STORE), 1, 6),
    "vector store": Timing(_LOAD_STORE, 1, 0),
}
_A64FX = _timings(
    alus=("EXB", "EXA"),
    low=Timing(("EXA",), 1, 5),
    high=Timing(("EXA",), 1, 5),
    load=Timing(("EAGA", "EAGB"), 1, 5),
    # Each stored word passes through the multiplier's pipe.
    stores=("EXA",),
)

_FL = ("FLB", "FLA")
_A64FX |= {
    "vector": Timing(_FL, 1, 4),
    "vector multiply": Timing(_FL, 1, 9),
    "vector shift": Timing(_FL, 1, 4),
    "vector shift and add": Timing(_FL, 1, 7),
    "vector permute": Timing(("FLA",), 1, 6),
    "vector compare": Timing(("FLA",), 1, 5),
    "vector count": Timing(("FLB",), 1, 4),
    # A prefix is merged into the next instruction.
    "vector copy": Timing(("prefix 0", "prefix 1"), 1, 0),
    "mask": Timing(("PRX",), 1, 6),
    "vector load": Timing(("EAGA",), 1, 11),
    "vector store": Timing(("FLA",), 1, 0),
}

# The first core is the default.
PIPELINES = {
    "neoverse-v1": Pipeline(_NEOVERSE_V1, width=6, window=128, core_words=1, vector_words=2),
    "neoverse-n1": Pipeline(_NEOVERSE_N1, width=4, window=64, core_words=1, vector_words=2),
    "cortex-a72": Pipeline(_CORTEX_A72, width=3, window=64, core_words=2, vector_words=2),
    "cortex-a55": Pipeline(_CORTEX_A55, width=2, window=1, core_words=1, vector_words=2),
    "a64fx": Pipeline(_A64FX, width=4, window=64, core_words=1, vector_words=2),
    "neoverse-v2": Pipeline(
        _NEOVERSE_V2,
        width=8,
        window=160,
        core_words=2,
        vector_words=2,
        fetches_in_order=True,
        forwarding=Forwarding(word=5, vector=8, failed=11),
    ),
}
SLOW_MULTIPLIERS = [name for name, core in PIPELINES.items() if core.timings["mul"].issue > 1]
CORES = pipelined_cores(PIPELINES)
