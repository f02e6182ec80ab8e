from dataclasses import replace
from pathlib import Path

import click

from emulate.errors import BadInput, quoted

from ..reports.tables import FORMATS
from .delivery import Delivery
from .microcode import circuit_options, deliver_microcode, measured_area, wants_area
from .shared import force_option, format_option, machine_option


@click.command()
@click.argument("prime")
@click.option("--multipliers", metavar="N,...", help="A row for each. Default: the machine's.")
@machine_option
@circuit_options
@click.option("--seed", type=int, default=0, metavar="N", help="Of the secrets.")
@click.option("--output", "-o", "folder", metavar="DIR", help="Also write each ROM here.")
@force_option
@format_option(*FORMATS)
def exchange(
    prime: str,
    multipliers: str | None,
    machine: Path | None,
    rtl: bool | None,
    area: bool | None,
    seed: int,
    folder: str | None,
    force: bool,
    style: str,
) -> None:
    """Simulate a whole SIDH exchange on the accelerator, and count its cycles.

    Both parties' keys and j-invariants must equal those from integers. PRIME is 2^a*3^b-1.
    The gain is in the cycles of the isogeny chains, over mapping one point after another.

    \b
    Examples:
      fieldsmith exchange p503 --multipliers 6,8,10
      fieldsmith exchange p503 --rtl -o build
    """
    from emulate.sike.parameters import parameter_sets, parameters_for
    from emulate.system.files import file_argument

    from ..accelerator.circuit import require_buildable
    from ..accelerator.description import load_machine
    from ..accelerator.files import Microcode, microcode_claim
    from ..accelerator.reports import exchange_rows
    from ..spec import load_spec

    texts = [text.strip() for text in multipliers.split(",")] if multipliers is not None else []
    if not all(text.isdecimal() and len(text) < 9 for text in texts):
        raise BadInput(f"--multipliers takes numbers, not {quoted(multipliers)}")
    parameters = parameters_for(load_spec(prime).p)
    machines = [load_machine(parameters.p, machine, int(text)) for text in dict.fromkeys(texts)]
    machines = machines or [load_machine(parameters.p, machine)]
    if rtl := wants_area(area) or bool(rtl):
        if len(machines) > 1:
            raise BadInput("--rtl writes one circuit, so give one number of --multipliers")
        require_buildable(machines[0], parameters.p)
    name = parameters.name.removeprefix("SIKE")
    argument = name if parameters.name in parameter_sets() else f'"{parameters.shape}"'
    circuit = name if rtl else ""
    prefixes = {each.multipliers: f"{name}_exchange_{each.multipliers}" for each in machines}
    delivery = None
    if folder or rtl:
        options = {"folder": folder or ".", "force": force}
        delivery = Delivery(options, prime, machine, elsewhere="-o")
        for prefix in prefixes.values():
            delivery.expect(microcode_claim(parameters.p, prefix, circuit, is_exchange=True))
    designs, rows = exchange_rows(parameters, machines, seed)
    click.echo(FORMATS[style](rows))
    click.echo("Both parties reach the j-invariant that integers give.", err=True)
    if not delivery:
        return
    for design in (replace(each, is_packed=bool(rtl)) for each in designs):
        count = design.machine.multipliers
        command = f"fieldsmith exchange {argument} --multipliers {count}"
        command += f" --machine {file_argument(machine)}" if machine else ""
        command += f" --seed {seed} --rtl" if rtl else ""
        microcode = Microcode(prefixes[count], design, command, circuit, seed)
        click.echo(deliver_microcode(microcode, delivery), err=True)
        if area:
            click.echo(f"\n{FORMATS[style](measured_area(microcode))}")
