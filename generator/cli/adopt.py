from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from emulate.errors import BadInput, Fault, quoted

from ..emit.marks import head_of
from ..emit.output import Destination, require_writable
from ..emit.ownership import Claim
from ..reports.tables import as_table, wrapped
from .prove import ranges_of
from .shared import Progress

if TYPE_CHECKING:
    from emulate import Adoption
    from emulate.model.manifest import Kernel


def _pairs(texts: tuple[str, ...], default: str) -> dict[str, str]:
    parts = (text.partition("=") for text in texts)
    return {name: value if sign else default for name, sign, value in parts}


def _require_manifest(path: Path) -> None:
    """Not even --force replaces a file that is plainly something else, such as the source."""
    require_writable(path.parent)
    is_other = path.exists() and (not path.is_file() or head_of(path).lstrip()[:1] not in ("", "{"))
    if is_other or not path.name:
        raise BadInput(f"{quoted(str(path), 200)} is no manifest, so adopt will not replace it")


def _may_be_unchanged(path: Path, p: int) -> bool:
    from emulate.model.documents import prime_in

    try:
        return prime_in(path) == p
    except BadInput:
        return False


def _claim(entry: Mapping[str, Any], kernel: "Kernel") -> str:
    """A text of one statement says more than its name does."""
    lines = entry.get("formula", ())
    if len(lines) == 2 and "function" in entry:
        return str(lines[1].strip().removeprefix("return "))
    return kernel.contract.operation.formula.partition(", of the program")[0]


def _show(adoption: "Adoption") -> None:
    from emulate.checks.assumptions import assumptions

    manifest = adoption.manifest
    rows = [
        {
            "symbol": kernel.symbol,
            "claim": _claim(adoption.document["kernels"][kernel.name], kernel),
            "arguments": kernel.contract.parameters_text,
            "ranges": ranges_of(kernel.contract),
        }
        for kernel in manifest.kernels.values()
    ]
    click.echo(f"{manifest.source.name}: R = 2^{manifest.layout.montgomery_bits}\n")
    click.echo(as_table(rows, narrowing=("claim", "ranges")) + "\n")
    click.echo("\n".join(map(wrapped, assumptions(manifest))))


@click.command()
@click.argument("file")
@click.option("--prime", required=True, metavar="PRIME", help="A name, a spec or an expression.")
@click.option("--target", required=True, metavar="T", help="What the code runs on.")
@click.option("-o", "--output", "manifest", metavar="MANIFEST", help="Default: FILE, with .json.")
@click.option("-I", "--include", multiple=True, metavar="DIR", help="A folder of included files.")
@click.option("-D", "--define", multiple=True, metavar="NAME[=VALUE]", help="A macro.")
@click.option("--source", "sources", multiple=True, metavar="FILE", help="A further file to link.")
@click.option("--data", multiple=True, metavar="SYMBOL=VALUE", help="An undefined symbol's value.")
@click.option("--symbol", "symbols", multiple=True, metavar="PATTERN", help="Only these functions.")
@click.option("--formula", multiple=True, metavar="FILE|NAME", help="Try it first; repeatable.")
@click.option("--force", is_flag=True, help="Replace a manifest that differs.")
def adopt(
    file: str,
    prime: str,
    target: str,
    manifest: str | None,
    include: tuple[str, ...],
    define: tuple[str, ...],
    sources: tuple[str, ...],
    data: tuple[str, ...],
    symbols: tuple[str, ...],
    formula: tuple[str, ...],
    force: bool,
) -> None:
    """Write a manifest for assembly that you already have.

    It tries each function in an emulator, to see which operation or program, argument
    order and ranges fit, and marks what it guessed. It exits 1 if it identifies none.

    \b
    Example:
      fieldsmith adopt fp.S --prime p434 --target x86-64 -D _MULX_ -D _ADX_
    """
    import emulate

    from ..spec import load_spec

    path = Path(file).parent / f"{Path(file).stem}.json" if manifest is None else Path(manifest)
    _require_manifest(path)
    p = load_spec(prime).p
    destination = Destination(path.parent, force, (file, prime, *sources, *formula), elsewhere="-o")
    claim = Claim(None, [path.name], stranger="exists and differs")
    if not _may_be_unchanged(path, p):
        destination.require(claim)
    adoption = emulate.adopt(
        file,
        p,
        target,
        include=include,
        defines=_pairs(define, "1"),
        sources=sources,
        data=_pairs(data, ""),
        symbols=symbols,
        formulas=formula,
        progress=Progress(),
    )
    if has_kernels := adoption.document["kernels"]:
        _require_manifest(path)
        destination.write({path.name: adoption.text(path.parent).encode()}, claim)
        _show(adoption)
    for symbol in adoption.unchained:
        click.echo(wrapped(f"Cannot be chained: {symbol} gives wider results than it takes."))
    for name in adoption.unmatched:
        click.echo(wrapped(f"Not matched: no function was found to compute {name}, of --formula."))
    for symbol, reason in adoption.unidentified.items():
        click.echo(wrapped(f"Not identified: {symbol}: {reason}."))
    if any("nothing fits" in reason for reason in adoption.unidentified.values()):
        click.echo("Where nothing fits, --formula takes your own text of what a function computes.")
    for symbol, failure in adoption.failing.items():
        click.echo(f"{symbol} is in the manifest, but fails a test: {failure}", err=True)
    if not has_kernels:
        raise Fault("no function was identified, so no manifest was written; is the prime right?")
    click.echo(f"Wrote {path}. Give it to `fieldsmith prove`.")
