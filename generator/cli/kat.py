from functools import cache, partial
from typing import Any

import click

from ..reports.tables import Row, as_table
from .costs import CHECK_FAILED
from .shared import Progress


@click.command()
@click.argument("file")
@click.option("--target", "-t", required=True, metavar="TARGET", help="See `fieldsmith list`.")
@click.option("--count", type=click.IntRange(1), default=1, metavar="N", help="Records; default 1.")
@click.option("--cpu", metavar="CORE", help="The core whose timing table prices the run.")
@click.option("--effort", type=int, metavar="N", help="Search N times as long; 0 for none.")
def kat(file: str, target: str, count: int, **options: Any) -> None:
    """Run SIKE known answers on the kernels: in the emulator, or natively for x86-64-ifma.

    It derives each record's public key and decapsulates its ciphertext, and compares pk, ct and ss.

    \b
    Example:
      fieldsmith kat PQCkemKAT_374.rsp --target cortex-m4f
    """
    from emulate.model.machines import machine_named
    from emulate.model.rings import PlainModulus
    from emulate.sike import KERNELS, KernelField, read_records, require_processor, wrong_fields
    from emulate.sike.sidh import sidh_functions

    from ..compiler.pipeline import generate
    from ..form.rewriting import Style, field_form

    require_processor(machine_named(target))
    parameters, records = read_records(file)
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
