from contextlib import ExitStack
from typing import Any

import click

from ..reports.tables import FORMATS, Row
from .shared import Progress, format_option, subject_options

_USUAL_OPERATIONS = ("mul", "sqr", "add", "sub", "fp2_mul", "fp2_sqr")


@click.command()
@subject_options
@format_option(*FORMATS)
@click.option("--rounds", type=click.IntRange(3, 10**6), default=501, metavar="N", help="Samples.")
@click.option("--repeat", is_flag=True, help="Formulas: time one of 32 rounds in a call.")
def bench(rounds: int, style: str, **options: Any) -> None:
    """Time kernels on this machine, beside GMP and your own code.

    Each call waits for the one before, and all the rows take turns in one run. Spread is the
    interquartile range. Ratio is the time for one element in the first row of that prime and
    kernel, over this row's: below 1, the first is faster.

    \b
    Examples:
      fieldsmith bench p434 p751 --target x86-64
      fieldsmith bench p434 --target x86-64 --ops mul --against theirs.json
      fieldsmith bench p248_5 --target x86-64 --ops theta_dbl --simd --repeat
    """
    from emulate.run.native.host import cpu_name, require_runnable
    from emulate.run.native.timing import GMP_OPERATIONS, Subject, gmp_path, measure

    from .subjects import Subjects, row_name

    subjects, has_gmp = Subjects(options, _USUAL_OPERATIONS), gmp_path() is not None
    for machine in (*subjects.machines, *(other.machine for other in subjects.others.values())):
        require_runnable(machine)
    with ExitStack() as files:
        groups: dict[tuple[str, str], list[tuple[str, Subject]]] = {}
        for code in subjects.codes(files, Progress()):
            for kernel in code.kernels:
                if kernel.contract.places:
                    click.echo(f"Not timed: {kernel.symbol}, which C cannot call.", err=True)
                    continue
                key = code.prime, row_name(kernel)
                groups.setdefault(key, []).append((code.label, Subject(code.manifest, kernel)))
        for (_, operation), group in groups.items():
            if has_gmp and operation in GMP_OPERATIONS:
                group.append(("GMP", Subject(group[0][1].manifest, group[0][1].kernel, True)))
        times = iter(measure([each for group in groups.values() for _, each in group], rounds))
    rows: list[Row] = []
    for (prime, operation), group in groups.items():
        samples = [next(times) for _ in group]
        counts = [1 if each.by_gmp else each.manifest.layout.lanes for _, each in group]
        rows += [
            {
                "prime": prime,
                "kernel": operation,
                "target": subject.manifest.machine.name if not subject.by_gmp else None,
                "code": label,
                "lanes": lanes,
                "median_ns": round(own.median, 2),
                "spread_percent": round(100 * own.spread, 1),
                "ratio": round(samples[0].over(own) * lanes / counts[0], 3),
            }
            for (label, subject), own, lanes in zip(group, samples, counts, strict=True)
        ]
    click.echo(FORMATS[style](rows))
    missing = "" if has_gmp else " GMP is not installed."
    click.echo(f"Measured on {cpu_name()}, in {rounds} rounds.{missing}", err=True)
