import click


@click.command("list")
def list_all() -> None:
    """List the primes, targets, methods, operations, formulas and profiles.

    \b
    Example:
      fieldsmith list
    """
    from emulate.model.formulas import bundled, bundled_formulas, load_source
    from emulate.model.formulas.meaning import summary_of
    from emulate.model.machines import MACHINES
    from emulate.model.operations import OPERATIONS
    from emulate.model.programs.files import bundled_programs

    from ..algebra.field import Field
    from ..compiler.formulas import names_in
    from ..profiles import bundled_profiles, load_profile
    from ..schedules import PRODUCT_METHODS, REDUCTION_METHODS, UNSIGNED_REDUCTIONS
    from ..spec import bundled_specs, load_spec

    auto = {"auto": "search the others, and keep the cheapest"}
    fields = {name: Field(load_spec(name).p) for name in bundled_specs()}
    reductions = REDUCTION_METHODS | UNSIGNED_REDUCTIONS
    sections = {
        "Primes": {n: f"{f.p.bit_length()} bits, 2^{f.x} * m - 1" for n, f in fields.items()},
        "Targets": {n: f"{m.summary} (--cpu {', '.join(m.cpus)})" for n, m in MACHINES.items()},
        "Product methods (--mul)": auto | {n: m.summary for n, m in PRODUCT_METHODS.items()},
        "Reduction methods (--redc)": auto | {n: m.summary for n, m in reductions.items()},
        "Operations": {name: operation.formula for name, operation in OPERATIONS.items()},
        "Formulas": {name: summary_of(bundled(name)) for name in bundled_formulas()},
        "Programs": {name: ", ".join(names_in(load_source(name))) for name in bundled_programs()},
        "Profiles": {name: load_profile(name).summary for name in bundled_profiles()},
    }
    blocks = (
        "\n".join([title, *(f"  {name:<21}{text}" for name, text in entries.items())])
        for title, entries in sections.items()
    )
    click.echo("\n\n".join(blocks))
