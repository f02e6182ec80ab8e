"""Time kernels in dependent chains. Rivals take turns, so that drift hits them all alike."""

import ctypes
import ctypes.util
import random
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from ...errors import BadInput, Fault
from ...model.limits import is_too_long_to_run
from ...model.machines import Machine, machine_named
from ...model.manifest import Kernel, Manifest
from ...model.signatures import COUNT
from ...system.scratch import scratch_folder
from ..assemble import link, run_zig
from ..testing import calls, run_cases
from .host import in_child, require_runnable
from .library import Library, LoadedCode

GMP_OPERATIONS = ("mul", "sqr")
# A sample is short, so that most see no interrupt.
_SAMPLE_NANOSECONDS = 50_000
_FEW_PARAMETERS = 5
_CHECKED_CASES = 12
# A repeated formula takes this count, and its time is that of one round.
_FORMULA_ROUNDS = 32
# A chain makes the given number of pairs of calls.
_Chain = Callable[[int], object]
_Loop = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 4)


@dataclass(frozen=True)
class Subject:
    manifest: Manifest
    kernel: Kernel
    # Time GMP on the kernel's operation and prime, in place of the kernel.
    by_gmp: bool = False


@dataclass(frozen=True)
class Samples:
    """The nanoseconds that one call took in each round."""

    times: Sequence[float]

    @property
    def median(self) -> float:
        return statistics.median(self.times)

    @property
    def spread(self) -> float:
        """The interquartile range, over the median."""
        first, median, third = statistics.quantiles(self.times)
        return (third - first) / median

    def over(self, other: "Samples") -> float:
        """The median of the rounds' ratios."""
        return statistics.median(x / y for x, y in zip(self.times, other.times, strict=True))


def gmp_path() -> str | None:
    return ctypes.util.find_library("gmp")


def _array(words: Sequence[int]) -> "ctypes.Array[ctypes.c_uint64]":
    return (ctypes.c_uint64 * len(words))(*words)


def _pointer(function: object) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0  # type: ignore[arg-type]


def _is_formula(kernel: Kernel) -> bool:
    return kernel.contract.operation.name == "formula"


def _rounds(kernel: Kernel) -> int:
    counts = kernel.contract.operation.counts if _is_formula(kernel) else ()
    is_taken = any(_FORMULA_ROUNDS in kernel.contract.values_of(each) for each in counts)
    return _FORMULA_ROUNDS if is_taken else 1


class _Bench:
    def __init__(self, machine: Machine) -> None:
        with scratch_folder() as folder:
            source, compiled = Path(__file__).with_name("driver.c"), folder / "driver.o"
            run_zig(
                "clang", machine.assembler_flags[0], "-O2", "-fPIC", "-c", source, "-o", compiled
            )
            self.driver = LoadedCode(partial(link, [compiled], folder, machine))
        # The key is the manifest's id, since two with one source may need different buffers.
        self._libraries: dict[int, Library] = {}
        self._kept_alive: list[object] = []

    def _chain(
        self, entry: int, there: Sequence[int], back: Sequence[int], name: str = "chain"
    ) -> _Chain:
        loop, arguments = _Loop(self.driver.symbols[name]), (_array(there), _array(back))
        return lambda rounds: loop(entry, rounds, *arguments)

    def kernel(self, manifest: Manifest, kernel: Kernel) -> _Chain:
        if id(manifest) not in self._libraries:
            self._libraries[id(manifest)] = Library(manifest)
        library = self._libraries[id(manifest)]
        try:
            run_cases(library, kernel, islice(calls(kernel), _CHECKED_CASES))
        except Fault as fault:
            raise Fault(f"{kernel.symbol} failed: {fault}") from None
        call = next(calls(kernel))
        if _rounds(kernel) > 1:
            call = replace(call, values={**call.values, COUNT.name: _rounds(kernel)})
        there = library.place(kernel, call)
        fed = call.buffers.keys() >= {"r", "a"} and there["r"] != there["a"]
        if fed and _is_formula(kernel) and kernel.contract.in_place:
            there["r"] = there["a"]  # the outputs alone may be too few to serve as inputs
        back = there | ({"r": there["a"], "a": there["r"]} if fed else {})
        one, other = (library.words(kernel, call, offsets) for offsets in (there, back))
        name = "long_chain" if kernel.contract.parameters[_FEW_PARAMETERS:] else "chain"
        return self._chain(library.entry(kernel), one, other, name)

    def gmp(self, p: int, operation: str) -> _Chain:
        gmp, count = ctypes.CDLL(gmp_path()), -(-p.bit_length() // 64)
        values = (p, *(random.Random(seed).randrange(p) for seed in range(3)))
        numbers = [_array([x >> 64 * i & (1 << 64) - 1 for i in range(count)]) for x in values]
        modulus, r, a, b = map(ctypes.addressof, numbers)
        functions = [_pointer(gmp[f"__gmpn_{name}"]) for name in ("mul_n", "sqr", "redc_1")]
        context = _array([*functions, modulus, count, pow(-p, -1, 1 << 64), *[0] * 2 * count])
        self._kept_alive += [numbers, context]
        second_factor = [b] if operation == "mul" else []
        rest = [*second_factor, ctypes.addressof(context), 0, 0]
        return self._chain(self.driver.symbols[f"gmp_{operation}"], [r, a, *rest], [a, r, *rest])


def _nanoseconds(chain: _Chain, rounds: int) -> float:
    start = time.perf_counter_ns()
    chain(rounds)
    middle = time.perf_counter_ns()
    chain(0)
    return max(1, 2 * middle - start - time.perf_counter_ns()) / (2 * rounds)


def _measure(subjects: Sequence[Subject], rounds: int) -> list[Samples]:
    bench = _Bench(subjects[0].manifest.machine)
    chains = [
        bench.gmp(each.manifest.layout.p, each.kernel.contract.operation.name)
        if each.by_gmp
        else bench.kernel(each.manifest, each.kernel)
        for each in subjects
    ]
    rough = (min(_nanoseconds(chain, 20) for _ in range(3)) for chain in chains)
    lengths = [max(1, int(_SAMPLE_NANOSECONDS / (2 * max(each, 2)))) for each in rough]
    times: list[list[float]] = [[] for _ in chains]
    for _ in range(rounds):
        for chain, length, samples in zip(chains, lengths, times, strict=True):
            chain(1 + length // 8)  # This brings the code back into the caches.
            samples.append(_nanoseconds(chain, length))
    counts = (_rounds(each.kernel) for each in subjects)
    return [Samples([x / count for x in each]) for each, count in zip(times, counts, strict=True)]


def measure(subjects: Sequence[Subject], rounds: int) -> list[Samples]:
    """Each kernel is first tested against integers, since a wrong one's time means nothing."""
    for subject in subjects:
        if is_too_long_to_run(subject.kernel):
            raise BadInput(f"{subject.kernel.symbol} is too long to run, so it cannot be timed")
        machine = machine_named(subject.kernel.needs or subject.manifest.machine.name)
        require_runnable(machine, subject.manifest.vector_bits)
    return in_child(lambda: _measure(subjects, rounds))
