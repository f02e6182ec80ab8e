"""From a spec and options to the text of the files."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from emulate.model.manifest import Kernel, Manifest, manifest_text
from emulate.system.parallel import parallel_map
from emulate.system.progress import Progress

from ..emit.output import Output
from ..emit.render import Function, Source
from ..emit.selftest import render_selftest
from ..spec import Spec, load_spec
from .arrays import LanesForArrays, kernels_for_lanes
from .kernels import Compiler, compiler_for
from .long_products import for_lanes, has_long_products, with_long_products
from .plan import UNWIPED, Plan, make_plan
from .tuned import Tuned


def _manifest(command: str, compiler: Compiler, kernels: Mapping[str, Kernel]) -> Manifest:
    options, target = compiler.options, compiler.target
    layout = compiler.representation.field.layout
    return Manifest(
        layout,
        target.machine,
        target.cpu,
        Path(options.prefix + target.machine.source_suffix),
        kernels,
        {name: f"{options.prefix}_{name}" for name in layout.constants()},
        options.reserve,
        # What a compiler leaves behind cannot be promised.
        options.wipe and not target.machine.is_portable,
        execute_only=not target.machine.is_portable,
        command=command,
        windows_entries=bool(target.machine.windows),
    )


def generate(
    prime: Spec | str | int | Path,
    target: str,
    *,
    progress: Progress | None = None,
    **given: Any,
) -> Output:
    """Write the kernels for a prime, without checking them. Options are as on the command line."""
    spec = prime if isinstance(prime, Spec) else load_spec(prime)
    compiler = compiler_for(spec.p, options := spec.options(target, **given))
    plan = make_plan(compiler.representation, options)
    flags = replace(options, profile=plan.profile.name if plan.profile else "").flags()
    command = " ".join(["fieldsmith generate", spec.argument, *flags])
    if has_long_products(compiler):
        return rendered(compiler, *compile_long_products(compiler, plan, progress), command)
    with_unit = compiler_for(spec.p, options, may_choose_lanes=True)
    if arrays := kernels_for_lanes(with_unit, plan):
        assert with_unit.simd
        lanes = LanesForArrays(with_unit, plan)
        for kernel in arrays:
            lanes.take(kernel)
        in_lanes = replace(with_unit, target=with_unit.simd)
        functions = _compile_for_both(with_unit, in_lanes, plan, progress)
        return rendered(with_unit, plan, functions, command)
    return rendered(compiler, plan, compile_plan(compiler, plan, progress), command)


def _compile_for_both(
    compiler: Compiler,
    in_lanes: Compiler,
    plan: Plan,
    progress: Progress | None,
    done: Mapping[str, Function] = {},
) -> dict[str, Function]:
    """The second compiler takes the functions that need the vector unit."""
    on_words = {name: kernel for name, kernel in plan.kernels.items() if not kernel.needs}
    made = compile_plan(compiler, replace(plan, kernels=on_words), progress, done)
    return compile_plan(in_lanes, plan, progress, {**done, **made})


def compile_long_products(
    compiler: Compiler, scalar: Plan, progress: Progress | None, done: Mapping[str, Function] = {}
) -> tuple[Plan, dict[str, Function]]:
    plan = with_long_products(compiler, scalar)
    return plan, _compile_for_both(compiler, for_lanes(compiler), plan, progress, done)


def compile_plan(
    compiler: Compiler, plan: Plan, progress: Progress | None, done: Mapping[str, Function] = {}
) -> dict[str, Function]:
    """Compile each function that is not already done."""
    made = {name: done[name] for name in plan.kernels if name in done}
    twins: dict[str, list[Kernel]] = defaultdict(list)
    for name, kernel in plan.kernels.items():
        if name not in made and name not in plan.routines:
            twins[name.removesuffix(UNWIPED)].append(kernel)
    longest_first = sorted(twins.values(), key=lambda each: compiler.budget(each[0]), reverse=True)
    tuned = Tuned(compiler, plan, longest_first)
    left = []
    for kernels in longest_first:
        if known := tuned.known(kernels):
            made |= {kernel.name: x for kernel, x in zip(kernels, known, strict=True)}
        else:
            left.append(kernels)
    results = parallel_map(partial(compiler.straight, plan), left)
    for kernels, functions in zip(left, results, strict=True):
        tuned.keep(kernels, functions)
        made |= {kernel.name: x for kernel, x in zip(kernels, functions, strict=True)}
        if progress:
            progress("tuning", len(made), len(plan.kernels))
    for name in TopologicalSorter({x: plan.callees_of(x) for x in plan.kernels}).static_order():
        if name not in made:
            made[name] = compiler.routine(plan, plan.kernels[name], made)
    return {name: made[name] for name in plan.kernels}


def rendered(
    compiler: Compiler, plan: Plan, functions: Mapping[str, Function], command: str
) -> Output:
    options, prefix, kernels, listed = compiler.options, compiler.options.prefix, {}, {}
    for name, function in functions.items():
        hints = plan.routines[name].hints if name in plan.routines else {}
        found = partial(replace, method=function.method, choices=function.choices, hints=hints)
        found = partial(found, cuts=function.cuts)
        kernels[name] = found(plan.kernels[name], needs=function.needs or plan.kernels[name].needs)
        is_portable = compiler.target.machine.is_portable
        if options.wipe and plan.is_called(kernels[name]) and not is_portable:
            kernels[name] = replace(kernels[name], leaves=function.leaves)
        if entry := plan.listed_as.get(name, kernels[name]):
            listed[name] = found(entry)
    manifest = _manifest(command, compiler, listed)
    elements = {key: x for each in plan.routines.values() for key, x in each.constants.items()}
    tables = {key: x for each in plan.routines.values() for key, x in each.tables.items()}
    field_prefix = plan.field_prefix or prefix
    source = Source(
        manifest,
        options,
        kernels,
        functions,
        field_prefix,
        elements,
        plan.weak,
        plan.profile,
        tables,
    )
    extras = source.extras()
    texts = source.assembly(), source.header(), manifest_text(manifest)
    output = Output(prefix, *texts, extras, manifest.machine.source_suffix, source.tag)
    if options.selftest:
        with output.staged() as path:
            return replace(output, extras=extras | {"_selftest.c": render_selftest(path, prefix)})
    return output
