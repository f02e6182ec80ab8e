"""Test a kernel against integers in the emulator, and count what it executes."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf
from multiprocessing import current_process
from typing import Protocol

from ..errors import Fault
from ..isa.folders import emulator_of
from ..isa.operands import Instruction
from ..isa.usage import MULTIPLY_CLASSES, class_of
from ..model.contract import describe_aliasing
from ..model.contract_terms import LARGEST_ARGUMENT
from ..model.layout import Packed, Redundant
from ..model.limits import POWERS, counts_to_test, is_too_long_to_run, most_references
from ..model.manifest import Kernel, Manifest
from ..model.programs.meaning import ProgramOperation
from .assemble import Image
from .cases import Cases
from .counts import Counts, Trace
from .interpreter import Interpreter
from .native.host import in_child, obstacle
from .native.library import Library, loaded_once
from .reference import mismatch
from .runner import Call, Outcome, Runner
from .watch import watch

# Long routines get fewer cases: as many as fit in this many emulated instructions.
_INSTRUCTION_BUDGET = 20_000_000
_INTERPRETED_BUDGET = 15_000
_FEWEST_CASES, _MOST_CASES, _CASES_IN_ANOTHER_BUILD = 8, 480, 8
# The carries of a program that only calls other kernels lie in those, which have their own tests.
_CASES_OF_A_CALLER = 48
_CARRYING = ("adc", "adox", "sbb", "sbc")
# Above this, the stack of a routine is watched only through the runs of the kernels it calls.
_WATCHED_INSTRUCTIONS = 100_000
_OTHER_COUNTS = (0, 1, 35)
_MOST_ALIASINGS = 64


@dataclass(frozen=True)
class Verification:
    cases: int
    counts: Counts | None = None
    failure: str | None = None
    # How it ran, if not in the emulator.
    how: str = ""


class Caller(Protocol):
    def call(self, kernel: Kernel, call: Call) -> Outcome: ...


def calls(kernel: Kernel, seed: int = 0) -> Iterator[Call]:
    """Yield each set of operands in separate buffers, and some again with buffers shared."""
    cases, words = (
        Cases(kernel.contract, seed),
        [a.name for a in kernel.contract.inputs if a.kind == "word"],
    )
    separate, *shared = itertools.islice(kernel.contract.aliasings(), _MOST_ALIASINGS)
    shared += kernel.contract.pairings() if len(shared) == _MOST_ALIASINGS - 1 else []
    rotation = itertools.cycle(shared)
    counts = counts_to_test(kernel.contract)

    def packed(lanes: Iterable[Mapping[str, int]], buffers: Mapping[str, int]) -> dict[str, int]:
        each = [cases.shared(values, buffers) for values in lanes]
        return {k: v if k in words else Packed.of([x[k] for x in each]) for k, v in each[0].items()}

    for index, lanes in enumerate(zip(*[iter(cases)] * kernel.contract.layout.lanes, strict=False)):
        # Every kind of case comes to every lane in turn.
        lanes = lanes[index % len(lanes) :] + lanes[: index % len(lanes)]
        count = counts[index % len(counts)]
        yield Call(packed(lanes, separate) | count, separate, index // 4 % 4)
        if shared and index % 3 == 0:
            buffers = next(rotation)
            yield Call(packed(lanes, buffers) | count, buffers, index // 4 % 4)


def run_cases(runner: Caller, kernel: Kernel, cases: Iterable[Call]) -> None:
    """Raise Fault, with the operands, at the first call that goes wrong."""
    for call in cases:
        kind = Fault
        try:
            outcome = runner.call(kernel, call)
            problem = mismatch(kernel.contract, call.values, outcome.values, outcome.returned)
        except Fault as fault:
            problem, kind = str(fault), type(fault)
        if problem:
            aliasing = describe_aliasing(call.buffers)
            lines = [problem + (f" (with {aliasing})" if aliasing else "")]
            for name, value in call.values.items():
                limbs = f", as the limbs {value.limbs}" if isinstance(value, Redundant) else ""
                shown = ", ".join(map(hex, getattr(value, "each", [value])))
                lines.append(f"  operand {name} = {shown}{limbs}")
            raise kind("\n".join(lines))


def _run_other_counts(runner: Caller, kernel: Kernel) -> None:
    contract = kernel.contract
    lengths = [each for each in contract.operation.counts if not each.read]
    for count in _OTHER_COUNTS if lengths else ():
        own = contract.with_lengths({each.name: count for each in lengths})
        fits = max(map(own.layout.size, own.operation.arguments)) <= LARGEST_ARGUMENT
        other = replace(kernel, contract=own)
        if (
            fits
            and all(count in own.values_of(x) for x in lengths)
            and not is_too_long_to_run(other)
        ):
            run_cases(runner, other, itertools.islice(calls(other), 1, 3))


def _check_instructions(manifest: Manifest, image: Image, code: Iterable[Instruction]) -> None:
    for instruction in code:
        problem = emulator_of(image.isa).objection(manifest.machine, instruction)
        taken = [name for name in manifest.reserved if name in instruction.usage.writes]
        if taken and not problem:
            problem = f"{taken[0]} is reserved"
        if problem:
            where = image.locate(instruction.address)
            raise Fault(f"{problem}, but {where} is {instruction.text}")


def safe_caller(manifest: Manifest, image: Image) -> Caller:
    """Return a caller that wrong code cannot crash."""
    return (Runner if manifest.machine.has_emulator else Interpreter)(manifest, image)


def count_kernel(manifest: Manifest, image: Image, kernel: Kernel) -> Counts:
    manifest, image = manifest.for_kernel(kernel, image)
    if manifest.machine.has_emulator:
        trace = Trace.emulated(Runner(manifest, image), kernel, next(calls(kernel)))
    else:
        interpreter = Interpreter(manifest, image)
        interpreter.call(kernel, next(calls(kernel)))
        trace = interpreter.trace
    return trace.counts(trace.code())


def _computes_itself(trace: Trace, entries: Collection[int]) -> bool:
    """Whether the kernel's own code, which lies before the next entry, has arithmetic on words."""
    start = trace.runs[0][0]
    end = min((each for each in entries if each > start), default=inf)
    own = replace(trace, runs=[run for run in trace.runs if start <= run[0] < end])
    names = (each.usage.name for code in own.code().values() for each in code)
    return any(class_of(name) in MULTIPLY_CLASSES or name.startswith(_CARRYING) for name in names)


def _cases_for(trace: Trace, kernel: Kernel, affordable: int) -> int:
    image = trace.image
    others = (x for x in trace.manifest.kernels.values() if x.symbol != kernel.symbol)
    entries = {image.even(image.symbols[each.symbol]) for each in others}
    is_program = isinstance(kernel.contract.operation, ProgramOperation)
    is_a_caller = is_program and any(start in entries for start, _, _ in trace.runs)
    most = (
        _CASES_OF_A_CALLER if is_a_caller and not _computes_itself(trace, entries) else _MOST_CASES
    )
    return min(most, max(_FEWEST_CASES, min(affordable, most_references(kernel))))


def _verify_without_emulator(whole: Manifest, built: Image, kernel: Kernel) -> Verification:
    """The records always run once, since they also watch every access and count."""
    manifest, image = whole.for_kernel(kernel, built)
    interpreter, stream = Interpreter(manifest, image), calls(kernel)
    try:
        run_cases(interpreter, kernel, [next(stream)])
        counts = interpreter.trace.counts(interpreter.trace.code())
        # A daemonic process may start no child.
        is_private = manifest.scratch or kernel.contract.places
        if obstacle(manifest.machine) or is_private or current_process().daemon:
            number = min(_MOST_CASES, _INTERPRETED_BUDGET // counts.instructions)
            run_cases(interpreter, kernel, itertools.islice(stream, number))
            return Verification(1 + number, counts, how="by records")
        number = _cases_for(interpreter.trace, kernel, _MOST_CASES)
        cases = itertools.islice(stream, number)
        code = loaded_once(manifest, built)
        in_child(lambda: run_cases(Library(manifest, code), kernel, cases))
    except Fault as fault:
        return Verification(0, failure=str(fault))
    return Verification(1 + number, counts, how="natively")


def verify_kernel(manifest: Manifest, image: Image, kernel: Kernel) -> Verification:
    if not manifest.with_units_for(kernel).machine.has_emulator:
        return _verify_without_emulator(manifest, image, kernel)
    manifest, image = manifest.for_kernel(kernel, image)
    runner, stream = Runner(manifest, image), calls(kernel)
    first = list(itertools.islice(stream, 4))
    try:
        run_cases(runner, kernel, first)
        trace = Trace.emulated(runner, kernel, first[0])
        runs = trace.code()
        counts = trace.counts(runs)
        code = {instruction.address: instruction for run in runs.values() for instruction in run}
        _check_instructions(manifest, image, code.values())
        short = counts.instructions < _WATCHED_INSTRUCTIONS
        for other in first[2 : 4 if short else 3]:
            if Trace.emulated(runner, kernel, other).runs != trace.runs:
                raise Fault("its path depends on the operands, so it is not constant time")
        for shift in (1, 2) if short else (1,):
            watch(runner, kernel, Call(first[0].values, first[0].buffers, shift), code, short)
        number = _cases_for(trace, kernel, _INSTRUCTION_BUDGET // counts.instructions)
        run_cases(runner, kernel, itertools.islice(stream, number - len(first)))
        _run_other_counts(runner, kernel)
    except Fault as fault:
        return Verification(0, failure=str(fault))
    return Verification(number, counts)


def failure_in_a_few_cases(manifest: Manifest, image: Image, kernel: Kernel) -> str | None:
    """Test another build of a kernel briefly, once the first build has passed in full."""
    manifest, image = manifest.for_kernel(kernel, image)
    number = 1 if kernel.contract.operation.name in POWERS else _CASES_IN_ANOTHER_BUILD
    try:
        if manifest.machine.has_emulator:
            run_cases(Runner(manifest, image), kernel, itertools.islice(calls(kernel), number))
        elif kernel.contract.operation.name not in POWERS:  # the records would take minutes
            run_cases(Interpreter(manifest, image), kernel, [next(calls(kernel))])
    except Fault as fault:
        return str(fault)
    return None


def wrong_constants(manifest: Manifest, image: Image) -> list[str]:
    layout, problems = manifest.layout, []
    for name, symbol in manifest.constants.items():
        wanted = layout.constant_bytes(layout.constants()[name])
        found = image.read(image.symbols[symbol], len(wanted))
        if found != wanted:
            problems.append(f"{symbol} = 0x{found[::-1].hex()}, expected 0x{wanted[::-1].hex()}")
    return problems
