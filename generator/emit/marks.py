"""Read what a file says of itself: that fieldsmith wrote it, and for which prime."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from emulate.errors import BadInput
from emulate.system.files import encoding_of

# A banner with the longest prime fits in this.
_HEAD_BYTES = 1 << 15
_COMMAND = r"(?P<command>fieldsmith (?:generate|formula|exchange|package|integrate) [^\n]*)"
# Each is matched at the very start, so a file that only mentions fieldsmith has no mark.
_BANNERS = (
    rf"/\*(?:(?!\*/).)*?(?:Do not edit; this made it:\n \*\n \*     |Made by: ){_COMMAND}",
    # A manifest, a listing or an intermediate form, and a chart.
    rf'\{{\s*"format": \d+,\s*"command": "{_COMMAND}",\s*"source": "(?P<source>[\w.]+)"',
    rf"; {_COMMAND}",
    rf"<svg [^\n]*\n<title>{_COMMAND}</title>",
    # An intermediate form that was saved with no banner.
    r"function \w+\([\w, ]*\)\n    (?:; |call |receive |store |\w[^\n]* = )",
    # A package's README, and its files for CMake and Cargo.
    rf"# \w+\n.*?\nIt was generated, so change it by running this command again:\s*{_COMMAND}",
    r"(?://![^\n]*\n)*(?:#|//!?) fieldsmith generated this (?:package|crate|file)\.",
)
_STATED_PRIME = re.compile(
    r'(?:"prime": "|^(?:/| )\* p = |-bit prime\n\n    )0x([0-9a-f]+)'
    r"|most significant digit first:\n((?: \*     [0-9a-f ]+\n)+)",
    re.MULTILINE,
)
_PRIME_ARGUMENT = re.compile(r'(?:^fieldsmith (?:generate|exchange|package)|--prime) "?([^\s"]+)')


class Mark(NamedTuple):
    """Some kinds of file leave the command or the prime to the files beside them."""

    command: str
    prime: int | None


def _text(data: bytes) -> str:
    return data[:_HEAD_BYTES].decode(encoding_of(data), "replace").replace("\r\n", "\n")


def head_of(path: Path) -> str:
    """The start of a file, whatever a checkout has done to its line ends."""
    with path.open("rb") as file:
        return _text(file.read(_HEAD_BYTES))


def _prime(head: str, command: str) -> int | None:
    from ..spec import bundled_specs, load_spec

    if stated := _STATED_PRIME.search(head):
        return int(re.sub(r"[\s*]", "", stated[1] or stated[2]) or "0", 16)
    argument = _PRIME_ARGUMENT.search(command.replace("&#34;", '"'))
    # A spec file may have changed since, so only a name or a number says anything.
    if argument and (argument[1] in bundled_specs() or argument[1][0].isdigit()):
        with suppress(BadInput):
            return load_spec(argument[1]).p
    return None


def _banner(head: str) -> re.Match[str] | None:
    return next(filter(None, (re.match(each, head, re.DOTALL) for each in _BANNERS)), None)


def has_banner(data: bytes) -> bool:
    return bool(_banner(_text(data)))


def _is_hand_written(source: Path) -> bool:
    if source.suffix == ".rom" or not source.is_file():
        return False
    return bool(head := head_of(source)) and not _banner(head)


def mark_of(path: Path) -> Mark | None:
    if not (banner := _banner(head := head_of(path))):
        return None
    fields = banner.groupdict()
    # People start a manifest for their own code from a copy of a generated one.
    if "source" in fields and _is_hand_written(path.parent / fields["source"]):
        return None
    command = fields.get("command", "")
    return Mark(command, _prime(head, command))
