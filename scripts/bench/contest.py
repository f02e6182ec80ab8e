"""Check that the two sides of a row agree, and time them."""

import ctypes
import random
import sys
import tempfile
import time
from pathlib import Path

from . import ours, peers
from .native import Call, shared_library

OURS = "fieldsmith"
_CHECKS = 16
# A batch is short enough to fall between interruptions, and long enough to hide the clock's cost.
_BATCH_SECONDS = 200e-6
_TOTAL_SECONDS = 15


def _joined(lanes):
    """The lanes share a number that is passed by value."""
    return lanes[0] if isinstance(lanes[0], int) else b"".join(lanes)


def _our_call(row, samples):
    """Also, for each lane, the function that reads it."""
    library, layout = ours.built(row.command)
    contents, readers = zip(*(row.work.ours(each, layout) for each in samples), strict=True)
    joined = [_joined(lanes) for lanes in zip(*contents, strict=True)]
    return Call(library[f"f_{row.function}"], joined, row.work.is_in_place), readers


def checked_calls(row):
    """By name, each candidate, ready to be timed."""
    source = random.Random(row.label)
    functions = {k: x for name in row.peers.split() for k, x in peers.variants(name).items()}
    if not functions:
        sys.exit(f"{row.label}: no peer has {row.peers}")
    for _ in range(_CHECKS):
        samples = [row.work.sample(source) for _ in range(row.lanes)]
        call, readers = _our_call(row, samples)
        calls = {OURS: call}
        results, returned = call.outcome()
        size = len(results) // row.lanes
        for lane, sample in enumerate(samples):
            found = readers[lane](results[lane * size : (lane + 1) * size], returned)
            for symbol, function in functions.items():
                contents, read = row.work.theirs(sample, symbol)
                calls[symbol] = Call(function, contents, row.work.is_in_place)
                expected = read(*calls[symbol].outcome()) if read else row.work.expected(sample)
                if found != expected:
                    judge = symbol if read else "the program's text"
                    sys.exit(f"{row.label}: our result is not that of {judge}, for {sample}")
    return calls


def least_times(calls):
    """By call, its seconds. They take turns, so that a busy spell falls on all of them alike."""
    with tempfile.TemporaryDirectory() as folder:
        library = shared_library(Path(folder, "timer.so"), Path(__file__).with_name("timer.c"))
    timer = library.seconds_for_each
    timer.restype = ctypes.c_double
    timer.argtypes = (ctypes.c_void_p, ctypes.c_void_p, ctypes.c_long)
    least = {call: timer(call.function, call.pointers, 100) for call in calls}
    deadline = time.monotonic() + _TOTAL_SECONDS
    while time.monotonic() < deadline:
        for call in calls:
            # One call first brings its code and tables back into the caches.
            timer(call.function, call.pointers, 1)
            count = 1 + int(_BATCH_SECONDS / least[call])
            least[call] = min(least[call], timer(call.function, call.pointers, count))
    return least
