"""x86-64 cores. docs/timing.md says how sure each figure is."""

from dataclasses import replace

from ..core import pipelined_cores
from ..forwarding import Forwarding
from ..pipeline import Pipeline, Timing


def _core(width: int, window: int, carry_units: tuple[str, ...], stores: int) -> Pipeline:
    alus = ("port 0", "port 6", "port 5", "port 1")
    timings = {
        "alu": Timing(alus, 1, 1),
        "carry": Timing(carry_units, 1, 1),
        "move": Timing(("rename 0", "rename 1", "rename 2"), 1, 0),
        "mul": Timing(("port 1",), 1, 3),
        "long multiply": Timing(("port 1",), 1, 4),
        "load": Timing(("load 0", "load 1"), 1, 5),
        "store": Timing(("store 0", "store 1")[:stores], 1, 1),
        "vector": Timing(("port 5", "port 0"), 1, 1),
        "vector multiply": Timing(("port 0",), 1, 4),
        "vector shift": Timing(("port 0",), 1, 1),
        "vector permute": Timing(("port 5",), 1, 3),
        "vector compare": Timing(("port 5",), 1, 3),
        "vector copy": Timing(("rename 0", "rename 1", "rename 2"), 1, 0),
        "mask": Timing(("port 0",), 1, 1),
        "mask across": Timing(("port 5",), 1, 4),
        "vector load": Timing(("load 0", "load 1"), 1, 8),
        "vector store": Timing(("store 0",), 1, 1),
    }
    return Pipeline(timings, width, window, core_words=1, vector_words=8, fetches_in_order=True)


def _units(name: str, *numbers: int) -> tuple[str, ...]:
    """Those that can do more are listed last, so that simple instructions try the others first."""
    return tuple(f"{name} {number}" for number in numbers)


def _golden_cove() -> Pipeline:
    older = _core(6, 97, _units("port", 6, 0), 2)
    timings = {
        **older.timings,
        "alu": Timing(_units("port", 10, 5, 1, 6, 0), 1, 1),
        "move": Timing(_units("rename", *range(6)), 1, 0),
        "load": Timing(_units("load", 0, 1, 2), 1, 5),
    }
    return replace(older, timings=timings, forwarding=Forwarding(word=0, vector=11, failed=19))


def _zen4() -> Pipeline:
    alus, renames = _units("alu", 0, 2, 3, 1), _units("rename", *range(6))
    # A vector of 512 bits passes through a pipe in two halves.
    timings = {
        "alu": Timing(alus, 1, 1),
        "move": Timing(renames, 1, 0),
        "mul": Timing(_units("alu", 1), 1, 3),
        "long multiply": Timing(_units("alu", 1), 1, 4),
        "load": Timing(_units("load", 0, 1, 2), 1, 4),
        "store": Timing(_units("store", 0, 1), 1, 1),
        "vector": Timing(_units("vector", 1, 2, 0, 3), 2, 1),
        "vector multiply": Timing(_units("vector", 0, 3), 2, 4),
        "vector shift": Timing(_units("vector", 1, 2), 2, 1),
        "vector permute": Timing(_units("vector", 1, 2), 2, 4),
        "vector compare": Timing(_units("vector", 0, 1), 2, 5),
        "vector copy": Timing(renames, 1, 0),
        "mask": Timing(_units("vector", 2, 3), 1, 1),
        "mask across": Timing(_units("vector", 2, 3), 1, 1),
        "vector load": Timing(_units("load", 0, 1), 2, 8),
        "vector store": Timing(_units("store", 0), 2, 1),
    }
    forwarding = Forwarding(word=0, vector=11, failed=19)
    return Pipeline(timings, 6, 96, 1, 8, fetches_in_order=True, forwarding=forwarding)


def _zen5() -> Pipeline:
    # It has six ALUs, but beside MULX they were measured to do the work of only four.
    alus, renames = _units("alu", 3, 0, 1, 2), _units("rename", *range(8))
    timings = {
        "alu": Timing(alus, 1, 1),
        "move": Timing(renames, 1, 0),
        "mul": Timing(_units("alu", 0, 1, 2), 1, 3),
        # Each half of the product takes a turn.
        "long multiply": Timing(_units("alu", 0, 1, 2), 2, 4),
        "load": Timing(_units("load", 2, 3, 0, 1), 1, 4),
        "store": Timing(_units("store", 1, 0), 1, 1),
        "vector": Timing(_units("vector", 1, 2, 0, 3), 1, 2),
        "vector multiply": Timing(_units("vector", 0, 3), 1, 4),
        "vector shift": Timing(_units("vector", 1, 2), 1, 2),
        "vector permute": Timing(_units("vector", 1, 2), 1, 5),
        "vector compare": Timing(_units("vector", 0, 1), 1, 6),
        "vector copy": Timing(renames, 1, 0),
        "mask": Timing(_units("vector", 2, 3), 1, 1),
        "mask across": Timing(_units("vector", 2, 3), 1, 1),
        "vector load": Timing(_units("load", 0, 1), 1, 8),
        "vector store": Timing(_units("store", 0), 1, 1),
    }
    forwarding = Forwarding(word=0, vector=11, failed=17)
    return Pipeline(timings, 8, 96, 1, 8, fetches_in_order=True, forwarding=forwarding)


# The default comes first.
PIPELINES = {
    "icelake": _core(4, 97, ("port 0", "port 6"), 2),
    "skylake": _core(3, 64, ("port 0", "port 6"), 1),
    "zen3": _core(4, 80, ("port 0", "port 6", "port 5"), 2),
    "zen4": _zen4(),
    "zen5": _zen5(),
    "sapphire-rapids": _golden_cove(),
}
WITH_IFMA_UNITS = ("icelake", "zen4", "zen5", "sapphire-rapids")
CORES = pipelined_cores(PIPELINES)
