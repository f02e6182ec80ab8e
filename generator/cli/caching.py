"""The user's cache. Only commands open it: a caller of the API may have patched the generator."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from emulate.system.cache import Cache

# Those whose versions could change a kernel or a verdict.
_LIBRARIES = ("capstone", "gmpy2", "msgspec", "pyelftools", "unicorn", "ziglang")


def _folder() -> Path | None:
    from platformdirs import user_cache_path

    if (setting := os.environ.get("FIELDSMITH_CACHE")) is None:
        folder = user_cache_path("fieldsmith", appauthor=False)
        # With no home folder, the `~` is left as it is.
        return folder if folder.is_absolute() else None
    return None if setting.strip().lower() in ("", "off") else Path(setting).expanduser().absolute()


def _stamps(paths: Sequence[Path]) -> list[tuple[int, int]] | None:
    try:
        return [(facts.st_mtime_ns, facts.st_size) for facts in map(os.stat, paths)]
    except OSError:
        return None


def _opened() -> "Cache | None":
    from importlib.metadata import PackageNotFoundError, version

    from emulate.system.cache import Cache

    from ..compiler.own_files import digest_of, own_files

    try:
        if (folder := _folder()) is None:
            return None
        files = dict(own_files())
        paths = list(files.values())
        stamps = _stamps(paths)
        made_by = [digest_of(files.items()), sys.version, *map(version, _LIBRARIES)]
    except (OSError, RuntimeError, PackageNotFoundError):
        return None
    # Modules load as they are needed, so after an edit or an upgrade a run may be of mixed code.
    return Cache(folder / "kernels", " ".join(made_by), lambda: _stamps(paths) == stamps)


def use_cache() -> "Cache | None":
    """Until the command ends, the compiler draws on it. The checks must be given it."""
    from ..compiler.tuned import tuning_from

    if cache := _opened():
        context = click.get_current_context()
        context.with_resource(tuning_from(cache))
        context.call_on_close(cache.trim)
    return cache
