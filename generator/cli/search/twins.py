from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from emulate.errors import BadInput

from ...emit.output import require_writable
from ...search.extras import require_extra
from ...search.saved_twins import read_twins
from ...search.smooth import factors_text
from ..shared import PATH
from .running import BITS, COUNT, Found, run_options, say, shown, write_specs

if TYPE_CHECKING:
    from ...search.run import Search


def _twin_search(bound: int, method: str, options: dict[str, Any]) -> "Search":
    from ...search.pell import Pell

    own = {
        "neighbours": ("start", "ratio", "range", "min_yield"),
        "pte": ("min_bits", "max_bits", "degree"),
    }
    given = {name: options.pop(name) for names in own.values() for name in names}
    for other, names in own.items():
        if other != method and (stray := next((n for n in names if given[n] is not None), None)):
            raise BadInput(f"--{stray.replace('_', '-')} is for --method {other}")
    if method == "pell":
        return Pell(bound)
    require_extra("search", "this search", "numba")
    from ...search.neighbours import Neighbours
    from ...search.pte import ProuhetTarryEscott

    if method == "neighbours":
        if not 1 < (2 if given["ratio"] is None else given["ratio"]) < 1e9:
            raise BadInput("--ratio must be above 1 and below 1e9")
        start = read_twins(given["start"], bound) if given["start"] else []
        return Neighbours(bound, start, given["ratio"], given["range"], given["min_yield"] or 0)
    if not (given["min_bits"] and given["max_bits"]):
        raise BadInput("--method pte needs --min-bits and --max-bits")
    degree = int(given["degree"] or (4 if given["min_bits"] < 100 else 6))
    return ProuhetTarryEscott(bound, given["min_bits"], given["max_bits"], degree)


@click.command()
@click.option("--bound", required=True, type=click.IntRange(2, 1 << 24), help="On prime factors.")
@click.option("--method", type=click.Choice(["neighbours", "pell", "pte"]), default="neighbours")
@click.option("--ratio", type=float, metavar="K", help="Pair b only with B < K * b.")
@click.option("--range", type=COUNT, metavar="N", help="Pair only with the N nearest each way.")
@click.option("--min-yield", type=COUNT, metavar="N", help="Drop twins that gave fewer than N.")
@click.option("--start", type=PATH, metavar="FILE", help="Start from an earlier run's output.")
@click.option("--min-bits", type=BITS, metavar="L", help="pte: of 2n + 1, inclusive.")
@click.option("--max-bits", type=BITS, metavar="H", help="pte: of 2n + 1, inclusive.")
@click.option("--degree", type=click.Choice(["4", "6"]), help="pte: default 6 from 100 bits.")
@click.option("--primes", is_flag=True, help="Keep only twins with 2n + 1 prime.")
@click.option("--specs", type=PATH, metavar="DIR", help="Write the largest primes as specs.")
@click.option("--best", type=COUNT, default=5, metavar="N", help="So many specs; default 5.")
@run_options
def twins(
    bound: int, method: str, primes: bool, specs: Path | None, best: int, **options: Any
) -> None:
    """Find n such that n and n + 1 are both smooth, and the primes 2n + 1 among them.

    \b
    Examples:
      fieldsmith search twins --bound 200 --range 10000 --primes
      fieldsmith search twins --bound 41 --method pell
      fieldsmith search twins --bound 4096 --method pte --min-bits 80 --max-bits 90
    """
    import gmpy2

    def describe(n: int) -> tuple[Found, str] | None:
        if not gmpy2.is_prime(p := 2 * n + 1):
            return None if primes else ({"n": str(n)}, str(n))
        below, above = factors_text(p - 1, bound), factors_text(p + 1, bound)
        fields = {"n": str(n), "p": str(p), "p_minus_1": below, "p_plus_1": above}
        return fields, f"{n}  p = {p}; p - 1 = {below}; p + 1 = {above}"

    wanted = _twin_search(bound, method, options)
    if specs:
        require_writable(specs)
    found = [row for row in shown(wanted, describe, **options) if specs and "p" in row]
    if not specs:
        return
    texts = {}
    for row in sorted(found, key=lambda row: -int(row["p"]))[:best]:
        name = f"p{int(row['p']).bit_length()}_{int(row['p']) % 16**8:08x}"
        text = f'# p - 1 = {row["p_minus_1"]}\nname = "{name}"\nprime = "{row["p_plus_1"]} - 1"\n'
        texts[name] = text
    write_specs(specs, texts, options["force"])
    for name in texts:
        say(f"Wrote {specs / name}.toml")
