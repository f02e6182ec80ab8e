"""What `verify` and `prove` share: many manifests, one report file and one exit status."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from emulate.checks.junit import Case, as_junit
from emulate.errors import BadInput, Fault, quoted

from ..emit.marks import head_of
from ..emit.output import require_writable, write_whole
from ..reports.tables import wrapped
from .costs import CHECK_FAILED
from .shared import together

if TYPE_CHECKING:
    from emulate.accelerator.design import Design
    from emulate.checks.report import Report

Cases = Mapping[str, Case]
_REPORT_START = re.compile(r"\s*(<[?!][^>]*>\s*)*(<testsuites?\b|\Z)")

manifest_options = together(
    click.argument("manifests", metavar="MANIFEST...", nargs=-1, required=True),
    click.option(
        "--object",
        "source",
        metavar="FILE",
        help="Check this object file from your build, in place of the manifest's source.",
    ),
    click.option(
        "--junit",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE",
        help="Also write the results as JUnit XML.",
    ),
)


def design_in(manifest: str, source: str | None) -> "Design | None":
    from emulate.accelerator.design import load_design

    design = load_design(manifest)
    if design and source is not None:
        raise BadInput(f"{manifest} is for microcode, so it takes no --object")
    return design


def cases_of(report: "Report") -> Cases:
    constants = {"the constants": Case(report.wrong_constants)} if report.manifest.constants else {}
    return constants | {name: Case(x.failures, x.warnings) for name, x in report.kernels.items()}


def show_coverage(report: "Report") -> None:
    from emulate.checks.assumptions import assumptions

    for line in assumptions(report.manifest):
        click.echo(wrapped(line))
    if report.needs_direct_calls:
        how = "as in a static link or with -Bsymbolic"
        click.echo(wrapped(f"Assumed: its exported functions call one another directly, {how}."))
    if report.left_out:
        exports = ", ".join(report.left_out)
        click.echo(wrapped(f"Not covered: {exports}, which the manifest does not list."))
    coverage = report.coverage
    if not coverage.builds:
        return
    lines = [f"Builds covered: {'; '.join(coverage.builds)}."]
    if names := dict.fromkeys(name for branch in coverage.taken for name in branch.names):
        count = len(coverage.taken)
        lines.append(f"They take {count} conditional branches, on {', '.join(names)}.")
    lines += [f"Not covered: {branch}" for branch in coverage.missed]
    click.echo("\n".join(map(wrapped, lines)))


def _require_replaceable(junit: Path) -> None:
    """The user names this file, so any earlier report gives way, but nothing else does."""
    require_writable(junit.parent)
    if junit.exists() and not (junit.is_file() and _REPORT_START.match(head_of(junit))):
        cause = "is not XML in JUnit's form, so --junit will not replace it"
        raise BadInput(f"{quoted(str(junit), 200)} {cause}; give another name")


def check_each(manifests: Sequence[str], junit: Path | None, check: Callable[[str], Cases]) -> None:
    """A manifest that cannot be used does not keep the others from being checked."""
    if junit:
        _require_replaceable(junit)
    suites: dict[str, Cases] = {}
    errors: list[BadInput | Fault] = []
    for manifest in dict.fromkeys(manifests):
        if suites:
            click.echo()
        try:
            suites[manifest] = check(manifest)
        except (BadInput, Fault) as error:
            suites[manifest] = {"the manifest and its code": Case([str(error)])}
            errors.append(error)
            continue
        for warning in (each for case in suites[manifest].values() for each in case.warnings):
            click.echo(f"fieldsmith: warning: {warning}", err=True)
        for failure in (each for case in suites[manifest].values() for each in case.failures):
            click.echo(failure, err=True)
    if junit:
        stems = [Path(manifest).stem for manifest in suites]
        names = stems if len(set(stems)) == len(stems) else suites
        report = as_junit(dict(zip(names, suites.values(), strict=True)))
        _require_replaceable(junit)
        write_whole(junit.parent, {junit.name: report})
    if errors:
        *others, worst = sorted(errors, key=lambda error: isinstance(error, BadInput))
        for other in others:
            click.echo(f"fieldsmith: {other}", err=True)
        raise worst
    if any(case.failures for cases in suites.values() for case in cases.values()):
        click.get_current_context().exit(CHECK_FAILED)
