import click

from .sike import sike
from .twins import twins
from .zero_words import zero_words


@click.group(commands=[zero_words, twins, sike], invoke_without_command=True)
@click.pass_context
def search(context: click.Context) -> None:
    """Find primes with cheap arithmetic, or with smooth neighbours.

    \b
    Examples:
      fieldsmith search zero-words --bound 13 --min-bits 353 --max-bits 479
      fieldsmith search twins --bound 100 --primes
      fieldsmith search sike --bits 384
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())
