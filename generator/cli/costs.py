"""A report as rows of figures."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import click

from emulate.isa.usage import CLASSES, MULTIPLY_CLASSES

from ..reports.tables import Cell, Row, as_table, wrapped

if TYPE_CHECKING:
    from emulate.checks.report import KernelReport, Report

CHECK_FAILED = 1

_MOST_HELPERS = 60


def _checked(row: "KernelReport") -> str:
    if row.verification and row.verification.failure:
        return "FAILED"
    outcomes = [f"verified {row.verification.how}".strip()] if row.verification else []
    outcomes += [row.proof.verdict] if row.proof else []
    outcomes += ["no pad"] if row.missing_pad else []
    return ", ".join(outcomes) or "not checked"


def figures(row: "KernelReport", has_vectors: bool) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    if counts := row.counts:
        cells |= {f"modelled_cycles_{model}": n for model, n in counts.modelled_cycles.items()}
        cells |= {"instructions": counts.instructions, "multiplies": counts.multiplies}
        cells["multiply_floor"] = counts.multiply_floor
        cells |= {name: n for name, n in counts.classes.items() if name != "vmul" or has_vectors}
        cells |= {"code_bytes": counts.code_bytes, "stack_bytes": counts.stack_bytes}
    return cells | {"checked": _checked(row), "method": row.kernel.method}


def unused_multiplies(rows: Sequence[Row]) -> list[str]:
    """Most kinds of multiply exist on only some targets."""
    return [name for name in MULTIPLY_CLASSES if not any(row.get(name) for row in rows)]


def without(columns: Collection[str], rows: Sequence[Row]) -> list[Row]:
    return [{name: cell for name, cell in row.items() if name not in columns} for row in rows]


def _unlisted(report: "Report") -> set[str]:
    """Of very many helpers, only those that failed or that serve a CPU without lanes are shown."""
    rows = report.kernels.items()
    sound = {name for name, x in rows if x.kernel.helper and not (x.kernel.when or x.failures)}
    return sound if len(sound) > _MOST_HELPERS else set()


def show(report: "Report") -> None:
    from emulate.model.programs.meaning import ProgramOperation

    manifest, layout = report.manifest, report.manifest.layout
    unit = "words" if layout.saturated else f"limbs of {layout.limb_bits} bits"
    heading = (
        f"{manifest.source.name}: a {layout.p.bit_length()}-bit prime in {layout.limbs} {unit}, "
        f"elements below {layout.bound_text(layout.element_below)}, on {manifest.machine.name}"
    )
    unlisted = _unlisted(report)
    rows: list[Row] = [
        {"kernel": f"{name}*" if row.kernel.helper else name, **figures(row, has_vectors=True)}
        for name, row in report.kernels.items()
        if name not in unlisted
    ]
    totals = without((*CLASSES, "multiplies", "multiply_floor"), rows)
    parts = [wrapped(heading), as_table(totals, narrowing=("method", "kernel", "checked"))]
    if counted := [row for row in rows if "instructions" in row]:
        mix: list[Row] = [{name: row[name] for name in ("kernel", *CLASSES)} for row in counted]
        mix = without(unused_multiplies(mix), mix)
        parts += ["Instructions by kind:", as_table(mix, narrowing=("kernel",))]
    notes = [
        f"Cycles are modelled for {manifest.cpu}, not timed.",
        f"A kernel's figures include its callees; the file has {report.code_bytes} bytes of code.",
    ]
    notes = notes if report.code_bytes else ["There are no figures, since nothing here builds it."]
    exported = (x.contract.operation for x in manifest.kernels.values() if not x.helper)
    digests = dict.fromkeys(x.digest for x in exported if type(x) is ProgramOperation)
    notes += (f"The checks are against the program whose digest is {each}." for each in digests)
    if unlisted:
        outcomes = " or ".join(sorted({_checked(report.kernels[name]) for name in unlisted}))
        notes.append(f"{len(unlisted)} more helpers are not shown. Each is: {outcomes}.")
    if any(row.kernel.helper for name, row in report.kernels.items() if name not in unlisted):
        notes.append("* A helper of the others, not exported.")
    click.echo("\n\n".join((*parts, "\n".join(map(wrapped, notes)))))


def stop_on_failure(report: "Report", consequence: str = "") -> None:
    for failure in report.failures:
        click.echo(failure, err=True)
    if report.failures:
        if consequence:
            click.echo(consequence, err=True)
        click.get_current_context().exit(CHECK_FAILED)
