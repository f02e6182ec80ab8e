"""Check what was generated, and only then write it."""

import json
import os
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from emulate.errors import BadInput, DoubtfulInput

from ..emit.output import Files, Output, require_writable
from ..reports.tables import LINE_WIDTH
from .costs import CHECK_FAILED, show, stop_on_failure
from .shared import Progress, together

if TYPE_CHECKING:
    from emulate.checks.report import Report

output_options = together(
    click.option("--output", "-o", "folder", default=".", metavar="DIR", help="Default: here."),
    click.option("--prefix", metavar="P", help="Of files and symbols. Default: the spec's name."),
    click.option("--no-verify", is_flag=True, help="Neither test nor prove the code."),
    click.option("--no-prove", is_flag=True, help="Test the code, but do not prove it."),
    click.option("--check", is_flag=True, help="Write nothing; exit 1 if DIR differs."),
    click.option("--mul", metavar="METHOD", help="How to multiply. Default: auto."),
    click.option("--redc", metavar="METHOD", help="How to reduce. Default: auto."),
    click.option("--cpu", metavar="CORE", help="The core whose timing table guides the search."),
    click.option("--lanes", type=int, metavar="N", help="SVE, IFMA: elements packed together."),
    click.option("--optimize", metavar="speed|size", help="With size, kernels share subroutines."),
)


class Delivery:
    def __init__(self, options: dict[str, Any], *inputs: object) -> None:
        """Remove the delivery's own options from `options`. It never overwrites the inputs."""

        self.folder, self._only_compares = Path(options.pop("folder")), options.pop("check", False)
        self._inputs = {os.path.realpath(str(each)) for each in inputs if "\0" not in str(each)}
        self._tests = not options.pop("no_verify", False)
        self.proves = not options.pop("no_prove", False) and self._tests
        if not self._only_compares:
            require_writable(self.folder)

    def stop_if_comparing(self, *outputs: Files) -> None:
        if self._only_compares:
            differences = [line for each in outputs for line in each.differences(self.folder)]
            same = (f"{self.folder / each.prefix}.* are up to date" for each in outputs)
            click.echo("\n".join(differences or same))
            click.get_current_context().exit(CHECK_FAILED if differences else 0)

    def write(self, output: Files) -> str:
        """Write the files, and return a message that lists them."""
        from emulate.model.documents import prime_in

        for name in output.files:
            if os.path.realpath(self.folder / name) in self._inputs:
                raise BadInput(f"{self.folder / name} is an input; give another -o or --prefix")
        manifest = self.folder / f"{output.prefix}.json"
        before = None
        with suppress(BadInput):
            before = prime_in(manifest) if manifest.is_file() else None
        output.write(self.folder)
        if before not in (None, now := int(json.loads(output.texts[".json"])["prime"], 16)):
            message = (
                f"{self.folder / output.prefix}.* were for the prime {before:#x}, and are now "
                f"for {now:#x}; to keep both, generate each with its own --prefix"
            )
            warnings.warn(message, DoubtfulInput, stacklevel=2)
        paths = [str(self.folder / name) for name in output.files]
        line = "Wrote " + ", ".join(paths)
        return line if len(line) <= LINE_WIDTH else "Wrote " + ",\n      ".join(paths)

    def report(self, output: Output, progress: Progress) -> "Report":
        from emulate.checks.report import check

        self.stop_if_comparing(output)
        with output.staged() as manifest:
            return check(manifest, test=self._tests, prove=self.proves, progress=progress)

    def kernels(self, outputs: Sequence[Output], progress: Progress) -> None:
        self.stop_if_comparing(*outputs)
        self.checked(outputs, [self.report(output, progress) for output in outputs])

    def checked(self, outputs: Sequence[Output], reports: Sequence["Report"]) -> None:
        """If any failed its checks, none is written."""
        written = list(map(self.write, outputs)) if all(each.passed for each in reports) else []
        for report in reports:
            show(report)
            stop_on_failure(report, "Nothing was written.")
        click.echo("\n".join(written))
