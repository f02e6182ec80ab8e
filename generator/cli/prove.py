from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..reports.tables import as_table, wrapped
from .manifests import Cases, cases_of, check_each, design_in, manifest_options, show_coverage
from .microcode import prove_microcode
from .shared import Progress

if TYPE_CHECKING:
    from emulate.model.contract import Contract


def ranges_of(contract: "Contract") -> str:
    """Write the contract's ranges in a form such as `a, b < 2p; r < p`."""
    layout, names = contract.layout, dict[str, list[str]]()
    for argument in dict.fromkeys((*contract.inputs, *contract.outputs)):
        bound = contract.bound(argument)
        is_power_of_two = bound > 2 and bound.bit_count() == 1
        text = f"2^{bound.bit_length() - 1}" if is_power_of_two else layout.bound_text(bound)
        if text.startswith("0x") and bound > 1 and (bound - 1) % layout.p == 0:
            text = f"{layout.bound_text(bound - 1)}+1"
        is_signed = layout.least(argument, bound) < 0
        names.setdefault(text, []).append(f"|{argument.name}|" if is_signed else argument.name)
    ranges = [f"{', '.join(group)} < {text}" for text, group in names.items()]
    ranges += [f"n >= {contract.least_count}"] if contract.least_count else []
    ranges += [f"{name} not in place" for name in contract.apart]
    ranges += [
        f"{a.name} has {a.size} bytes"
        for a in contract.operation.arguments
        if a.size and a.destroyed
    ]
    ranges += [f"{a.name} is destroyed" for a in contract.inputs if a.destroyed]
    return "; ".join(ranges if contract.in_place else [*ranges, "not in place"])


def _narrow_inputs(contract: "Contract") -> list[str]:
    fields = (each for each in contract.inputs if each.kind != "word")
    return [each.name for each in fields if contract.bound(each) < contract.layout.p]


def _prove(manifest: str, source: str | None, time_limit: float | None) -> Cases:
    from emulate.checks.report import check
    from emulate.model.manifest import load_manifest
    from emulate.proof.deadline import DEFAULT_TIME_LIMIT

    seconds = DEFAULT_TIME_LIMIT if time_limit is None else time_limit
    if design := design_in(manifest, source):
        return prove_microcode(design, seconds)
    report = check(load_manifest(manifest, source), progress=Progress(), time_limit=seconds)
    rows = [
        {
            "kernel": name,
            "answer": row.proof.verdict + ", no pad" * bool(row.missing_pad),
            "claim": row.kernel.contract.operation.formula,
            "ranges": ranges_of(row.kernel.contract),
        }
        for name, row in report.kernels.items()
        if row.proof
    ]
    file, layout = report.manifest.source.name, report.manifest.layout
    click.echo(
        wrapped(f"{file}: p has {layout.p.bit_length()} bits, and R = 2^{layout.montgomery_bits}")
    )
    click.echo(f"\n{as_table(rows, narrowing=('claim', 'ranges', 'kernel'))}\n")
    for name, row in report.kernels.items():
        if narrow := _narrow_inputs(row.kernel.contract):
            click.echo(wrapped(f"Not covered: {name} on every {' and '.join(narrow)} below p."))
    show_coverage(report)
    return cases_of(report)


@click.command()
@manifest_options
@click.option(
    "--time-limit",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="The CPU time that the proof of one kernel may take.  [default: 120]",
)
def prove(
    manifests: tuple[str, ...], source: str | None, junit: Path | None, time_limit: float | None
) -> None:
    """Prove the kernels right and constant time for all inputs.

    It assembles the source that each MANIFEST names, as it is now, and runs the tests of `verify`.
    Each kernel is proved, refuted or not proved; anything but proved exits 1. The verdict names the
    ranges and the builds that it holds for.

    \b
    Example:
      fieldsmith prove build/p434.json
    """
    check_each(manifests, junit, partial(_prove, source=source, time_limit=time_limit))
