"""What a shell offers for each kind of argument. The names are loaded only when it asks."""

from collections.abc import Iterable
from itertools import pairwise
from pkgutil import resolve_name

import click
from click.shell_completion import BashComplete, CompletionItem, add_completion_class

# By parameter, the table or the function that has its names.
_SOURCES = {
    **dict.fromkeys(("prime", "primes"), "generator.spec:bundled_specs"),
    "target": "emulate.model.machines:MACHINES",
    "cpu": "emulate.isa.cores:CORES",
    "ops": "emulate.model.operations:OPERATIONS",
    "reserve": "emulate.model.manifest:RESERVABLE",
    "profile": "generator.profiles:bundled_profiles",
    **dict.fromkeys(("sources", "formula"), "emulate.model.formulas:bundled_formulas"),
}
# These take a file where no name fits.
_FILES = {"prime", "primes", "profile", "formula"}
_FILES |= {"manifest", "manifests", "files", "sources", "against", "file", "folder", "include"}


@add_completion_class
class _Bash(BashComplete):
    def get_completion_args(self) -> tuple[list[str], str]:
        """Bash cuts --option=value into three words, and Click would take = for the value."""
        words, typed = super().get_completion_args()
        kept = [
            word
            for before, word in pairwise(("", *words))
            if not (word == "=" and before.startswith("--"))
        ]
        return kept, typed


def _names(parameter: str) -> Iterable[str]:
    from ..spec.options import NAMED

    if parameter in NAMED:
        return NAMED[parameter][1]
    source = resolve_name(_SOURCES[parameter]) if parameter in _SOURCES else ()
    return list(source() if callable(source) else source)


def _complete(
    context: click.Context, parameter: click.Parameter, typed: str
) -> list[CompletionItem]:
    name = parameter.name or ""
    # Adopt's sources are only files.
    name = "files" if (context.command.name, name) == ("adopt", "sources") else name
    more = ["accelerator"] if (context.command.name, name) == ("formula", "target") else []
    # Only the last of a list is being typed.
    before, comma, last = typed.rpartition(",")
    known = (each for each in (*_names(name), *more) if each.startswith(last))
    if items := [CompletionItem(before + comma + each) for each in known]:
        return items
    if name in _FILES:
        return [CompletionItem(typed, type="file")]
    return parameter.type.shell_complete(context, parameter, typed)


def add_completion(command: click.Command) -> None:
    for subcommand in getattr(command, "commands", {}).values():
        add_completion(subcommand)
    for parameter in command.params:
        parameter._custom_shell_complete = _complete
