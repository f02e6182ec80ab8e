from pathlib import Path
from typing import Any

import click

from .caching import use_cache
from .costs import stop_on_failure
from .shared import (
    PATH,
    Progress,
    code_options,
    field_options,
    force_option,
    generator_option,
    operation_options,
    visibility_option,
)


@click.command()
@click.argument("prime", required=False)
@click.option("--lang", required=True, type=click.Choice(("c", "rust")), help="CMake, or a crate.")
@click.option("--output", "-o", "folder", type=PATH, metavar="DIR", help="Default: the prefix.")
@click.option("--prefix", metavar="P", help="Of the library and symbols. Default: the spec's name.")
@force_option
@click.option("--formula", multiple=True, metavar="FILE|NAME", help="Include it; repeatable.")
@click.option("--target", "-t", metavar="T,...", help="Assembly for these only. Default: all.")
@operation_options
@field_options
@generator_option
@code_options
@visibility_option
@click.option("--no-verify", is_flag=True, help="Neither test nor prove the code.")
@click.option("--no-prove", is_flag=True, help="Test the code, but do not prove it.")
def package(prime: str | None, lang: str, folder: Path | None, **options: Any) -> None:
    """Write a library that builds anywhere, and takes the fastest code that the machine has.

    PRIME may be left out if a program states it.

    \b
    Examples:
      fieldsmith package p324_3 --lang c --formula theta_dbl -o field
      fieldsmith package --lang c --formula x25519 --prefix curve
      fieldsmith package p25519 --lang rust --form plain
    """
    from emulate.checks.report import Report, check
    from emulate.model.formulas import load_source

    from ..compiler.formulas import spec_for
    from ..emit.output import Destination, Output
    from ..packaging.crate import crate_files
    from ..packaging.files import library_files, usual_names
    from ..packaging.folder import require_room, write_package
    from ..packaging.inputs import Inputs
    from ..packaging.names import require_free_names
    from ..packaging.parts import IN_ASSEMBLY, command_for, parts_of

    progress, parts = Progress(), []
    sources = options.pop("formula")
    formulas = [load_source(each) for each in sources]
    spec = spec_for(formulas, prime, "a prime")
    chosen, tests = options.pop("target"), not options.pop("no_verify")
    targets = IN_ASSEMBLY if chosen is None else chosen.replace(",", " ").split()
    proves, prefix = not options.pop("no_prove"), spec.prefix(options["prefix"])
    require_free_names(prefix, formulas, lang)
    for_constants = {"lang": lang, "generator": options["generator"], "prefix": prefix}
    generator = spec.options(IN_ASSEMBLY[0], **for_constants).generator
    folder = folder or Path(prefix)
    destination = Destination(folder, options.pop("force"), (prime, *sources), elsewhere="-o")
    inputs = Inputs(folder, spec, formulas, sources)
    require_room(destination, spec.p, usual_names(prefix, lang), inputs.copies)
    cache = use_cache()

    def checked(output: Output) -> Report:
        with output.staged() as manifest:
            return check(
                manifest, prove=proves, progress=progress, cache=cache, may_skip_proofs=True
            )

    checker = checked if tests else None
    for part in parts_of(spec, inputs.formulas, targets, lang, options, checker, progress):
        for report in part.reports:
            stop_on_failure(report, f"That is for {part.machine.name}. Nothing was written.")
        parts.append(part)
        click.echo(f"{part.machine.name} is ready", err=True)
    command = command_for(inputs, lang, targets, options | {"prefix": prefix})
    files = library_files(parts, command) if lang == "c" else crate_files(parts, command, generator)
    write_package(destination, spec.p, files, inputs.copies)
    is_proved = all(report.has_proofs for part in parts for report in part.reports)
    done = "not checked" if not tests else "tested and proved" if is_proved else "tested"
    click.echo(f"Wrote {folder}, {done}, for {', '.join(x.machine.name for x in parts)}")
