from functools import partial
from pathlib import Path

import click

from emulate.checks.junit import Case

from .costs import show
from .manifests import Cases, cases_of, check_each, design_in, manifest_options, show_coverage
from .shared import Progress


def _verify(manifest: str, source: str | None) -> Cases:
    from emulate.accelerator.checks import simulate
    from emulate.checks.report import check
    from emulate.model.manifest import load_manifest

    if design := design_in(manifest, source):
        cycles = simulate(design).cycles.total()
        click.echo(f"The microcode agrees with integers, with no hazard, in {cycles} cycles.")
        return {"microcode": Case()}
    show(report := check(load_manifest(manifest, source), prove=False, progress=Progress()))
    show_coverage(report)
    return cases_of(report)


@click.command()
@manifest_options
def verify(manifests: tuple[str, ...], source: str | None, junit: Path | None) -> None:
    """Run the kernels in an emulator against integers.

    It assembles the source that each MANIFEST names, as it is now, and shows what each kernel
    costs.

    \b
    Example:
      fieldsmith verify build/p434.json --junit results.xml
    """
    check_each(manifests, junit, partial(_verify, source=source))
