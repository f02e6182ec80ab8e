"""Check what was generated, and only then write it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..emit.output import Destination, Files, Output
from ..emit.ownership import Claim
from ..reports.tables import LINE_WIDTH
from .caching import use_cache
from .costs import CHECK_FAILED, show, stop_on_failure
from .shared import Progress, force_option, together

if TYPE_CHECKING:
    from emulate.checks.report import Report

output_options = together(
    click.option("--output", "-o", "folder", default=".", metavar="DIR", help="Default: here."),
    click.option("--prefix", metavar="P", help="Of files and symbols. Default: the spec's name."),
    force_option,
    click.option("--no-verify", is_flag=True, help="Neither test nor prove the code."),
    click.option("--no-prove", is_flag=True, help="Test the code, but do not prove it."),
    click.option("--check", is_flag=True, help="Write nothing; exit 1 if DIR differs."),
    click.option("--mul", metavar="METHOD", help="How to multiply. Default: auto."),
    click.option("--redc", metavar="METHOD", help="How to reduce. Default: auto."),
    click.option("--cpu", metavar="CORE", help="The core whose timing table guides the search."),
    click.option("--lanes", type=int, metavar="N", help="SVE, IFMA: elements packed together."),
    click.option("--optimize", metavar="speed|size", help="With size, kernels share subroutines."),
)


def _listed(paths: Sequence[str]) -> str:
    line = "Wrote " + ", ".join(paths)
    return line if len(line) <= LINE_WIDTH else "Wrote " + ",\n      ".join(paths)


class Delivery:
    def __init__(
        self, options: dict[str, Any], *inputs: object, elsewhere: str = "-o or --prefix"
    ) -> None:
        """Remove the delivery's own options from `options`. It never overwrites the inputs."""
        self.folder = Path(options.pop("folder"))
        self._destination = Destination(self.folder, options.pop("force"), inputs, elsewhere)
        self._only_compares = options.pop("check", False)
        self._tests = not options.pop("no_verify", False)
        self.proves = not options.pop("no_prove", False) and self._tests
        # To compare is to ask what the generator makes now.
        self._cache = None if self._only_compares else use_cache()

    def expect(self, *claims: Claim) -> None:
        """Refuse now, rather than after a long run, if these files could not be written."""
        for claim in () if self._only_compares else claims:
            self._destination.require(claim)

    def stop_if_comparing(self, *outputs: Files) -> None:
        if self._only_compares:
            differences = [line for each in outputs for line in each.differences(self.folder)]
            same = (f"{self.folder / each.prefix}.* are up to date" for each in outputs)
            click.echo("\n".join(differences or same))
            click.get_current_context().exit(CHECK_FAILED if differences else 0)

    def write(self, *outputs: Files) -> str:
        """Write the files, and return a message that lists them."""
        files = {name: data for output in outputs for name, data in output.files.items()}
        self._destination.write(files, *(output.claim for output in outputs))
        return "\n".join(_listed([str(self.folder / x) for x in each.files]) for each in outputs)

    def report(self, output: Output, progress: Progress) -> "Report":
        from emulate.checks.report import check

        self.stop_if_comparing(output)
        with output.staged() as manifest:
            return check(
                manifest,
                test=self._tests,
                prove=self.proves,
                progress=progress,
                cache=self._cache,
                may_skip_proofs=True,
            )

    def checked(self, outputs: Sequence[Output], reports: Sequence["Report"]) -> None:
        """If any failed its checks, none is written."""
        written = self.write(*outputs) if all(each.passed for each in reports) else ""
        for report in reports:
            show(report)
            stop_on_failure(report, "Nothing was written.")
        click.echo(written)
