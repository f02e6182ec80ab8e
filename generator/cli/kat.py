from functools import cache, partial
from typing import TYPE_CHECKING, Any

import click

from emulate.errors import BadInput

from ..reports.tables import Row, as_table
from .costs import CHECK_FAILED
from .shared import Progress

if TYPE_CHECKING:
    from emulate.sike.parameters import Parameters
    from emulate.sike.records import Record


def _answers(
    file: str | None, prime: str | None, count: int
) -> tuple["Parameters", list["Record"]]:
    from emulate.sike.parameters import parameters_for
    from emulate.sike.records import read_records

    from ..spec import load_spec

    parameters = None if prime is None else parameters_for(load_spec(prime).p)
    if file is not None:
        return read_records(file, parameters.p if parameters else None)
    if not parameters:
        raise BadInput("give a FILE of known answers, or --prime")
    from emulate.sike.answers import known_answers

    return parameters, list(known_answers(parameters, count))


@click.command()
@click.argument("file", required=False)
@click.option("--prime", metavar="PRIME", help="Any 2^a*3^b-1. Default: that of the file.")
@click.option("--target", "-t", required=True, metavar="TARGET", help="See `fieldsmith list`.")
@click.option("--count", type=click.IntRange(1), default=1, metavar="N", help="Records; default 1.")
@click.option("--cpu", metavar="CORE", help="The core whose timing table prices the run.")
@click.option("--effort", type=int, metavar="N", help="Search N times as long; 0 for none.")
def kat(file: str | None, prime: str | None, target: str, count: int, **options: Any) -> None:
    """Run SIKE known answers on the kernels: in the emulator, or natively for x86-64-ifma.

    It derives each record's public key and decapsulates its ciphertext, and compares pk, ct and ss.
    With --prime and no FILE, it computes the records on integers first.

    \b
    Examples:
      fieldsmith kat PQCkemKAT_374.rsp --target cortex-m4f
      fieldsmith kat --prime "2^191*3^117-1" --target aarch64
    """
    from emulate.model.machines import machine_named
    from emulate.model.rings import PlainModulus
    from emulate.sike import KERNELS, KernelField, require_processor, wrong_fields
    from emulate.sike.sidh import sidh_functions

    from ..compiler.pipeline import generate
    from ..form.rewriting import Style, field_form

    require_processor(machine_named(target))
    parameters, records = _answers(file, prime, count)
    output = generate(parameters.p, target, progress=Progress(), ops=KERNELS, **options)
    with output.staged() as manifest:
        field = KernelField(manifest)

    compiled = cache(partial(field_form, style=Style(PlainModulus(parameters.p))))
    # Read the program now, or else each record's child process would read it again.
    sidh_functions(parameters)
    failed = False
    for record in records[:count]:
        wrong = field.run(partial(wrong_fields, parameters, field, record, compiled))
        verdict = f"wrong {', '.join(wrong)}" if wrong else "pk, ct and ss match"
        click.echo(f"{parameters.name} record {record.count}: {verdict}", err=bool(wrong))
        failed = failed or bool(wrong)
    runs = len(records[:count])
    rows: list[Row] = [
        {"phase": phase, **{name: total // runs for name, total in totals.items()}}
        for phase, totals in field.costs().items()
    ]
    click.echo(f"\nSpent in the field, per record, on {target}:\n\n{as_table(rows)}")
    click.get_current_context().exit(CHECK_FAILED if failed else 0)
