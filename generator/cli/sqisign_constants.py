from pathlib import Path

import click

from emulate.errors import BadInput, quoted
from emulate.system.files import require_utf8_source

from ..emit.output import write_whole


def _converted(path: Path, data: bytes) -> bytes:
    """The file keeps its line ends."""
    from ..profiles.sqisign_constants import saturated

    require_utf8_source(path, data)
    result = saturated(data.decode().replace("\r\n", "\n")).encode()
    return result.replace(b"\n", b"\r\n") if b"\r\n" in data else result


@click.command("sqisign-constants")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def sqisign_constants(files: tuple[str, ...]) -> None:
    """Add saturated 32-bit values to SQIsign's constants.

    Each file is rewritten in place. The new values apply only where SQISIGN_GF_IMPL_BROADWELL is
    defined, so other builds stay as they are.

    \b
    Example, in src/precomp/ref/lvl1:
      fieldsmith sqisign-constants e0_basis.c hd_splitting_transforms.c
    """
    originals: dict[Path, bytes] = {}
    converted: dict[Path, bytes] = {}
    for path in map(Path, files):
        try:
            originals[path] = path.read_bytes()
            converted[path] = _converted(path, originals[path])
        except (OSError, ValueError, BadInput) as error:
            reason = getattr(error, "strerror", error)
            raise BadInput(f"cannot convert {quoted(str(path), 200)}: {reason}") from None
    for path, data in converted.items():
        if path.read_bytes() not in (originals[path], data):
            raise BadInput(f"{quoted(str(path), 200)} changed during the run; run it again")
        # A link stays a link.
        real = path.resolve()
        write_whole(real.parent, {real.name: data})
        click.echo(f"Rewrote {path}")
