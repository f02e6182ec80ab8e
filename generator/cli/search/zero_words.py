from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from emulate.errors import BadInput

from ...emit.output import require_writable
from ...search.extras import require_extra, require_fpylll
from ...search.smooth import factors_text
from ..shared import PATH
from .running import BITS, COUNT, Found, run_options, say, shown, write_specs

if TYPE_CHECKING:
    from ...search.moduli import Filter


def _require_gpu() -> None:
    from numba import config, cuda

    if not config.ENABLE_CUDASIM:
        require_extra("cuda", "--device cuda", "numba_cuda")
    if not cuda.is_available():
        raise BadInput("--device cuda finds no GPU with a working driver")


def _write_specs(
    choice: "Filter", found: list[Found], folder: Path, best: int, target: str, force: bool
) -> None:
    ranked = choice.ranked(((int(row["m"], 16), x) for row in found for x in row["x"]), target)
    write_specs(folder, dict(map(choice.spec, ranked[:best])), force)
    for row in ranked[:best]:
        name, _ = choice.spec(row)
        cost = f"{row.cycles} modelled cycles for an untuned mul on {target}"
        say(f"Wrote {folder / name}.toml: {cost}; the factors of m sum to {row.factor_sum}")


@click.command("zero-words")
@click.option("--bound", required=True, type=click.IntRange(3, 1020), help="On m's prime factors.")
@click.option("--min-bits", required=True, type=BITS, metavar="L", help="Of m, inclusive.")
@click.option("--max-bits", required=True, type=BITS, metavar="H", help="Of m, inclusive.")
@click.option("--zeros", type=BITS, default=1, metavar="K", help="At least so many; default 1.")
@click.option("--word-bits", type=click.Choice(["32", "64"]), default="32", help="Default 32.")
@click.option(
    "--method",
    type=click.Choice(["exhaustive", "lattice"]),
    help="Default: exhaustive for one 32-bit word, else lattice.",
)
@click.option("--device", type=click.Choice(["cpu", "cuda"]), default="cpu", help="Default cpu.")
@click.option("--primes", is_flag=True, help="Keep only m with a prime 2^x * m - 1.")
@click.option("--aligned", is_flag=True, help="The same, with x on a word boundary.")
@click.option("--x", type=BITS, metavar="X", help="The same, with this x.")
@click.option("--specs", type=PATH, metavar="DIR", help="Write the best primes as specs.")
@click.option("--best", type=COUNT, default=5, metavar="N", help="So many specs; default 5.")
@click.option("--target", "-t", metavar="TARGET", help="Rank for it. Default: cortex-m4f, aarch64.")
@run_options
def zero_words(
    method: str | None, device: str, specs: Path | None, best: int, **options: Any
) -> None:
    """Find smooth odd m with zero words inside, which cost no multiply in a reduction.

    \b
    Examples:
      fieldsmith search zero-words --bound 13 --min-bits 353 --max-bits 479
      fieldsmith search zero-words --bound 127 --min-bits 353 --max-bits 382 \\
          --zeros 2 --x 384 --limit 5 --specs found
    """
    from emulate.model.machines import machine_named

    from ...search.lattice import Lattice
    from ...search.moduli import Filter
    from ...search.zero_words import Goal

    goal = Goal(*(int(options.pop(name)) for name in Goal.__dataclass_fields__))
    choice = Filter(goal.bound, goal.word_bits, options.pop("aligned"), options.pop("x"))
    filters = options.pop("primes") or specs or choice.aligned or choice.x
    target = options.pop("target") or ("cortex-m4f" if goal.word_bits == 32 else "aarch64")
    machine_named(target)
    method = method or ("exhaustive" if goal.zeros * goal.word_bits == 32 else "lattice")
    if method == "lattice":
        if device == "cuda":
            raise BadInput("--device cuda is for --method exhaustive")
        require_fpylll()
    extra = "cuda" if device == "cuda" else "search"
    require_extra(extra, "this search", "numba")
    from ...search.exhaustive import Exhaustive

    if on_gpu := device == "cuda" and not options["scheduler"]:
        _require_gpu()
    if specs:
        require_writable(specs)

    def describe(m: int) -> tuple[Found, str] | None:
        factors, zeros = factors_text(m, goal.bound), goal.zero_words(m)
        fields = {"m": hex(m), "bits": m.bit_length(), "factors": factors, "zero_words": zeros}
        text = f"{factors}  ({m.bit_length()} bits, zero words {zeros}"
        if not filters:
            return fields, text + ")"
        exponents = choice.exponents(m)
        return (fields | {"x": exponents}, f"{text}, x in {exponents})") if exponents else None

    wanted = Lattice(goal) if method == "lattice" else Exhaustive(goal, device)
    found = [row for row in shown(wanted, describe, on_gpu=on_gpu, **options) if specs]
    if specs:
        _write_specs(choice, found, specs, best, target, options["force"])
