"""What the commands for the accelerator share."""

import warnings
from typing import TYPE_CHECKING

import click

from emulate.checks.junit import Case
from emulate.errors import DoubtfulInput

from ..reports.tables import Row, as_table
from .costs import CHECK_FAILED
from .delivery import Delivery
from .manifests import Cases
from .shared import together

if TYPE_CHECKING:
    from emulate.accelerator.design import Design
    from emulate.proof import Proof

    from ..accelerator.files import Microcode

circuit_options = together(
    click.option("--rtl", is_flag=True, default=None, help="Accelerator: also write Verilog."),
    click.option("--area", is_flag=True, default=None, help="As --rtl, and synthesise it too."),
)


def _failures(proofs: dict[str, "Proof"]) -> Cases:
    return {
        name: Case([] if x.verdict == "proved" else [f"{name} {x.verdict}: {x.detail}"])
        for name, x in proofs.items()
    }


def prove_microcode(design: "Design", time_limit: float) -> Cases:
    from emulate.accelerator.proof import prove_design
    from emulate.accelerator.radix import Radix

    proofs, bound = prove_design(design, time_limit), Radix(design.p).below // design.p
    click.echo(as_table([{"block": name, "answer": x.verdict} for name, x in proofs.items()]))
    scope = f"\nA proof holds on the machine's timing, for all registers below {bound}p."
    click.echo(scope)
    if design.rounds:
        click.echo("Not covered: the order of the blocks in the manifest, which `verify` tests.")
    if design.is_packed:
        files = "the Verilog and the script's file" if design.rounds else "the Verilog"
        click.echo(f"Not read: {files}, which only the test bench runs.")
    return _failures(proofs)


def deliver_microcode(microcode: "Microcode", delivery: Delivery) -> str:
    """Prove the files as they will be written, write them, and return a message."""
    from emulate.accelerator.design import load_design
    from emulate.accelerator.proof import prove_design

    if delivery.proves:
        with microcode.staged() as manifest:
            design = load_design(manifest)
        assert design
        cases = _failures(prove_design(design)).values()
        if failures := [each for case in cases for each in case.failures]:
            click.echo("\n".join([*failures, "Nothing was written."]), err=True)
            click.get_current_context().exit(CHECK_FAILED)
    losses, written = [*microcode.spoils(delivery.folder)], delivery.write(microcode)
    for loss in losses:
        warnings.warn(loss, DoubtfulInput, stacklevel=2)
    count, proved = microcode.design.machine.multipliers, " and proved" if delivery.proves else ""
    return f"{written}, for {count} multipliers, tested{proved}"


def wants_area(area: bool | None) -> bool:
    """Fail now, rather than after a long run, if there is no Yosys."""
    from ..accelerator.area import yosys_command

    return bool(area and yosys_command())


def measured_area(microcode: "Microcode") -> list[Row]:
    from ..accelerator.area import area_rows

    click.echo("Yosys is synthesising the circuit, which may take minutes.", err=True)
    return area_rows(microcode)
