"""Generate and check. Where the fastest candidate is not proved, take the usual one."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

from emulate.checks.report import Report
from emulate.errors import BadInput, DoubtfulInput
from emulate.system.progress import Progress

from ..emit.output import Output
from ..spec import Spec
from ..tuning.choices import USUAL
from .pipeline import generate

Check = Callable[[Output], Report]
# By option, words in the names of the kernels that only it makes.
_MAKES = {"simd": {"enter", "stage", "leave"}, "inline": {"block"}}


def _are_only_unproved(reports: Sequence[Report]) -> bool:
    """A wrong result is a fault of the generator, which other choices would only hide."""
    failed = [row for report in reports for row in report.kernels.values() if row.failures]
    return bool(failed) and all(row.proof and row.proof.verdict == "not proved" for row in failed)


def _to_turn_off(reports: Sequence[Report]) -> list[str]:
    """The options that made the kernels which failed, or else any that made some kernel."""
    rows = [row for report in reports for row in report.kernels.values()]
    causes = [row for row in rows if row.failures and not (row.proof and row.proof.relies_on)]
    for suspects in (causes, rows):
        words = {word for row in suspects for word in row.kernel.name.split("_")[:2]}
        if options := [option for option, kinds in _MAKES.items() if words & kinds]:
            return options
    return []


def lanes_are_unproved(report: Report) -> bool:
    """If so, nothing was found wrong, and the scalar code may yet be proved."""
    return _are_only_unproved([report]) and "simd" in _to_turn_off([report])


def fastest_proved(
    outputs: Sequence[Output], again: Callable[..., Sequence[Output]], check: Check
) -> tuple[Sequence[Output], list[Report]]:
    """`again` compiles the same routines with some options changed."""
    first = outputs, list(map(check, outputs))
    plainer, reports = first
    changes: dict[str, bool] = {}
    while _are_only_unproved(reports) and (more := {*_to_turn_off(reports)} - changes.keys()):
        changes |= dict.fromkeys(sorted(more), False)
        try:
            reports = list(map(check, plainer := again(**changes)))
        except BadInput:  # another option rules that out
            return first
    if not changes or not all(each.passed for each in reports):
        return first
    flags = " ".join(f"--no-{option}" for option in changes)
    message = f"the fastest code was not proved, so this is the code of {flags}"
    warnings.warn(message, DoubtfulInput, stacklevel=2)
    return plainer, reports


def provable(
    spec: Spec, target: str, given: dict[str, Any], check: Check, progress: Progress | None
) -> tuple[Output, Report]:
    """The second try records its pins in the files, so that their command repeats it."""
    output = generate(spec, target, progress=progress, **given)
    report, options = check(output), spec.options(target, **given)
    if options.simd is None and lanes_are_unproved(report):

        def again(**changes: Any) -> list[Output]:
            return [generate(spec, target, progress=progress, **given | changes)]

        [output], [report] = fastest_proved([output], again, check)
        return output, report
    pinned = {pin.partition(":")[0] for pin in options.pin}
    failed = {name: row for name, row in report.kernels.items() if row.failures}
    if not _are_only_unproved([report]) or not options.effort or pinned & failed.keys():
        return output, report
    pins = [f"{name}:{USUAL}" for name in failed]
    plainer = generate(spec, target, progress=progress, **given | {"pin": (*options.pin, *pins)})
    if not (second := check(plainer)).passed:
        return output, report
    message = f"the fastest code for {target} was not proved, so this took --pin {','.join(pins)}"
    warnings.warn(message, DoubtfulInput, stacklevel=2)
    return plainer, second
