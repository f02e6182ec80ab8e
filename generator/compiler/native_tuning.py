"""Choose among candidate kernels by timing them on this machine."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from emulate.errors import BadInput
from emulate.model.manifest import Kernel, Manifest
from emulate.run.native.host import require_runnable
from emulate.run.native.timing import Subject, measure
from emulate.system.progress import Progress
from emulate.system.scratch import scratch_folder

from ..emit.render import Function, Source
from ..spec.options import Options
from ..tuning.choices import Answers, Choices, Infeasible
from .kernels import TIMED_OPERATIONS, Compiler, compiler_for
from .plan import UNWIPED, make_plan

_CLIMBS, _OPTIONS_TRIED, _ROUNDS = 6, 4, 101
# A rival that the model finds this much dearer is not timed. A smaller gain could be noise.
_HOPELESS, _WORTH_A_CHANGE = 1.3, 0.995


def _neighbours(starts: list[Answers], best: Choices) -> Iterator[Answers]:
    yield best.taken
    yield from starts
    for question, options in best.offered.items():
        yield from ({**best.taken, question: option} for option in options[:_OPTIONS_TRIED])


def _rivals(
    compiler: Compiler, kernel: Kernel, best: Choices
) -> dict[str, tuple[Choices, Function]]:
    """By name. The best so far comes first."""
    rivals: dict[str, tuple[Choices, Function]] = {}
    seen, costs = set(), []
    for answers in _neighbours(compiler.representation.starts(kernel.contract), best):
        name, choices = f"rival{len(rivals)}", Choices(answers)
        try:
            cost, _, listing = compiler.candidate(rival := replace(kernel, name=name), choices)
        except Infeasible:
            continue
        costs.append(cost[0])
        if tuple(listing.usages) not in seen and cost[0] <= _HOPELESS * costs[0]:
            seen.add(tuple(listing.usages))
            rivals[name] = choices, compiler.printed(rival, listing, choices)
    return rivals


def _fastest(compiler: Compiler, kernel: Kernel, best: Choices) -> Choices:
    rivals, target = _rivals(compiler, kernel, best), compiler.target
    functions = {name: function for name, (_, function) in rivals.items()}
    kernels = {name: replace(kernel, name=name, symbol=name) for name in rivals}
    with scratch_folder() as folder:
        source = Path(folder, "rivals.S")
        manifest = Manifest(kernel.contract.layout, target.machine, target.cpu, source, kernels)
        options = replace(compiler.options, prefix="rivals", lang="c")
        source.write_text(
            Source(manifest, options, manifest.kernels, functions, "rivals").assembly()
        )
        samples = measure([Subject(manifest, each) for each in kernels.values()], _ROUNDS)
    ratio, name = min(zip((own.over(samples[0]) for own in samples), rivals, strict=True))
    return rivals[name][0] if ratio < _WORTH_A_CHANGE else best


def tuned_pins(p: int, options: Options, progress: Progress | None) -> list[str]:
    """From the model's choice, take the fastest single change until none gains."""
    compiler = compiler_for(p, options)
    if not compiler.target.searches:
        raise BadInput(f"--tune does not apply to {options.target}: your compiler makes the code")
    require_runnable(compiler.target.machine)
    plan, pins = make_plan(compiler.representation, options), list(options.pin)
    kernels = [
        kernel
        for name, kernel in plan.kernels.items()
        if kernel.contract.operation.name in TIMED_OPERATIONS
        and name not in plan.routines
        and not compiler.pins(kernel)
        and (name == (own := name.removesuffix(UNWIPED)) or own in plan.routines)
    ]
    for done, kernel in enumerate(kernels, 1):
        best = compiler.best(kernel).choices
        for _ in range(_CLIMBS):
            best, before = _fastest(compiler, kernel, best), best
            if best is before:
                break
        pins += [f"{kernel.name}:{pin}" for pin in best.as_pins()]
        if progress:
            progress("timing", done, len(kernels))
    return pins
