from functools import partial
from typing import TYPE_CHECKING, Any

import click

from emulate.errors import BadInput, unknown

from ..reports.tables import as_table
from .delivery import Delivery, output_options
from .microcode import circuit_options, deliver_microcode, measured_area, wants_area
from .shared import Progress, file_options, kernel_options, machine_option

if TYPE_CHECKING:
    from emulate.model.formulas import Formula

    from ..emit.output import Output
    from ..spec import Spec

_FOR_THE_ACCELERATOR = ("machine", "multipliers", "rtl", "area")


def _refuse(options: dict[str, Any], target: str) -> None:
    if stray := next((name for name, value in options.items() if value is not None), None):
        raise BadInput(f"--{stray.replace('_', '-')} does not apply to {target}")


def _microcode(source: "Formula", spec: "Spec", delivery: Delivery, own: dict[str, Any]) -> None:
    from ..accelerator.files import compile_microcode, formula_claim
    from ..accelerator.reports import formula_rows

    has_area = wants_area(own.pop("area"))
    rtl = bool(own.pop("rtl") or has_area)
    delivery.expect(formula_claim(source, spec, own["prefix"], rtl))
    microcode = compile_microcode(source, spec, rtl=rtl, **own)
    delivery.stop_if_comparing(microcode)
    rows, written = formula_rows(microcode.design), deliver_microcode(microcode, delivery)
    click.echo(f"{source.name} on the accelerator, simulated and right in every row\n")
    click.echo(f"{as_table(rows)}\n\n{written}")
    if has_area:
        click.echo(f"\n{as_table(measured_area(microcode))}")


@click.command()
@click.argument("sources", metavar="FILE|NAME...", nargs=-1, required=True)
@click.option("--prime", metavar="PRIME", help="A name, a spec or an expression.")
@click.option("--target", "-t", required=True, metavar="TARGET", help="A CPU, or accelerator.")
@click.option("--points", type=int, default=1, metavar="N", help="Map so many points; default 1.")
@click.option("--plain", is_flag=True, default=None, help="CPU: only call the standard kernels.")
@click.option("--repeat", is_flag=True, default=None, help="CPU: take n, and apply it n times.")
@click.option("--inline/--no-inline", default=None, help="CPU: give hot loops code of their own.")
@click.option("--multipliers", type=int, metavar="N", help="Accelerator: so many; default 6.")
@machine_option
@circuit_options
@output_options
@kernel_options
@file_options
def formula(
    sources: tuple[str, ...], prime: str | None, target: str, points: int, **options: Any
) -> None:
    """Compile a formula or a program, to fused routines or to microcode.

    Several formulas each get their routine, and also routines that share one state.

    `fieldsmith list` names the bundled ones. A program is a file of functions, which may state its
    prime; see docs/programs.md. A formula's file looks like this:

    \b
      field fp2
      in X, Z, A24
      out X, Z
      t = (X + Z)^2 - (X - Z)^2
      X = (X + Z)^2 * (X - Z)^2
      Z = t * A24

    \b
    Examples:
      fieldsmith formula x25519 --target x86-64 -o build
      fieldsmith formula xdbladd --prime p434 --target cortex-m4f -o build
      fieldsmith formula theta_dbl --prime p248_5 --target x86-64 --simd --repeat -o build
      fieldsmith formula isog4 --prime p503 --target accelerator --points 8 --rtl -o build
    """
    from emulate.model.formulas import Formula, load_formula, load_source
    from emulate.model.machines import ACCELERATOR, MACHINES

    from ..compiler.formulas import Request, compile_formula, spec_for
    from ..compiler.provable import fastest_proved
    from ..compiler.resident import compile_resident
    from .claims import formula_claims

    if target not in (*MACHINES, ACCELERATOR):
        raise unknown("target", target, (*MACHINES, ACCELERATOR))
    parsed = list(map(load_source, sources))
    spec = spec_for(parsed, prime)
    own: dict[str, Any] = {name: options.pop(name) for name in _FOR_THE_ACCELERATOR}
    delivery, progress = Delivery(options, *sources, prime, own["machine"]), Progress()
    if target == ACCELERATOR:
        own["prefix"] = options.pop("prefix")
        _refuse(options, target)
        if len(parsed) > 1:
            raise BadInput("the accelerator takes one formula at a time")
        _microcode(load_formula(parsed[0]).for_points(points), spec, delivery, own)
        return
    _refuse(own, target)
    request = Request(parsed, spec, target, {**options, "points": points})
    delivery.expect(*formula_claims(request))

    def compiled(given: dict[str, Any]) -> list["Output"]:
        outputs = []
        if len(request.formulas) > 1:
            shared = {**given, "repeat": False, "points": points}
            formulas = [each for each in parsed if isinstance(each, Formula)]
            outputs.append(compile_resident(formulas, spec, target, progress=progress, **shared))
        for source in request.sources:
            outputs.append(compile_formula(source, spec, target, progress=progress, **given))
        return outputs

    delivery.stop_if_comparing(*(outputs := compiled(options)))
    check = partial(delivery.report, progress=progress)
    delivery.checked(*fastest_proved(outputs, lambda **more: compiled(options | more), check))
