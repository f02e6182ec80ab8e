import click

from ...reports.tables import FORMATS
from ..shared import format_option
from .running import say


@click.command()
@click.option("--bits", required=True, type=click.IntRange(32, 2048), metavar="N", help="Of p.")
@click.option(
    "--imbalance",
    type=click.IntRange(0),
    default=16,
    metavar="N",
    help="The bits by which 2^a and 3^b may differ; default 16.",
)
@click.option("--limit", type=click.IntRange(1), default=6, metavar="N", help="Primes; default 6.")
@click.option("--target", "-t", default="aarch64", metavar="TARGET", help="Default aarch64.")
@format_option(*FORMATS)
def sike(bits: int, imbalance: int, limit: int, target: str, style: str) -> None:
    """List the primes 2^a * 3^b - 1 that are nearest to a size, cheapest first.

    The price is the modelled cycles of one whole SIDH exchange on the target.

    \b
    Example:
      fieldsmith search sike --bits 384 --target x86-64
    """
    from emulate.model.machines import machine_named

    from ...search.sike_primes import cheapest_first, nearest

    machine_named(target)
    rows = cheapest_first(nearest(bits, imbalance, limit), target)
    click.echo(FORMATS[style](rows))
    say(f"{len(rows)} found. The cycles are modelled, for one exchange on {target}.")
