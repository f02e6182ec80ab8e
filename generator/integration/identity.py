"""Tell whether two runs would write the same files."""

from importlib.metadata import version

from ..compiler.own_files import digest_of, own_files
from ..spec import bundled_specs


def identity(*choices: object) -> str:
    digest = digest_of([*own_files(), *bundled_specs().items()])
    return " ".join(map(str, (version("fieldsmith"), digest[:16], *choices)))
