from functools import partial
from typing import Any

import click

from .delivery import Delivery, output_options
from .shared import Progress, file_options, generator_option, kernel_options, operation_options


@click.command()
@click.argument("prime")
@click.option("--target", "-t", required=True, metavar="TARGET", help="See `fieldsmith list`.")
@output_options
@operation_options
@click.option(
    "--profile", metavar="LIBRARY", help="A library's symbols and ranges: a name or a file."
)
@click.option("--selftest/--no-selftest", default=None, help="Also write a C test and benchmark.")
@click.option("--lang", metavar="c|rust", help="With rust, also write a no_std module.")
@generator_option
@kernel_options
@file_options
@click.option("--tune", is_flag=True, help="Choose among candidates by timing them here.")
@click.option("--pin", metavar="K:CHOICE=ANSWER,...", help="Choices that --tune printed.")
def generate(prime: str, target: str, tune: bool, **options: Any) -> None:
    """Write, test and prove the kernels for a prime.

    PRIME is a bundled name, a spec file or an expression. The files are P.S, P.h and P.json.

    \b
    Examples:
      fieldsmith generate p434 --target cortex-m4f -o build
      fieldsmith generate "2^255-19" --target armv7-a --prefix fe --ops mul,sqr,inv
    """
    from ..compiler.provable import provable
    from ..spec import load_spec
    from .claims import claim_for

    spec, progress = load_spec(prime), Progress()
    delivery = Delivery(options, prime, options["profile"])
    delivery.expect(claim_for(spec.p, spec.options(target, **options)))
    if tune:
        from ..compiler.native_tuning import tuned_pins

        options["pin"] = tuned_pins(spec.p, spec.options(target, **options), progress)
        pins = "".join(f'    "{pin}",\n' for pin in options["pin"])
        table = f"[target.{target}]\npin = [\n{pins}]"
        click.echo(f"To repeat this choice, add to the spec:\n\n{table}\n")
    check = partial(delivery.report, progress=progress)
    output, report = provable(spec, target, options, check, progress)
    delivery.checked([output], [report])
