"""What every search does on the command line."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...emit.output import Destination
from ...emit.ownership import Claim
from ...search.extras import require_extra
from ..shared import PATH, format_option, together

if TYPE_CHECKING:
    from ...search.run import Search
    from ...search.workers import Workers

Found = dict[str, Any]
COUNT, BITS = click.IntRange(1, 1 << 62), click.IntRange(1, 1024)
run_options = together(
    click.option("--limit", type=COUNT, metavar="N", help="Stop after N results."),
    format_option("text", "json"),
    click.option("--checkpoint", type=PATH, metavar="FILE", help="Save here, and resume."),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    click.option("--force", is_flag=True, help="Run for over a month; replace specs that differ."),
)


def say(line: str) -> None:
    click.echo(line, err=True)


def write_specs(folder: Path, texts: Mapping[str, str], force: bool) -> None:
    """A spec is there to be edited, so one that differs stays."""
    files = {f"{name}.toml": text.encode() for name, text in texts.items()}
    claim = Claim(None, files, stranger="exists and differs")
    if files:
        Destination(folder, force, elsewhere="--specs").write(files, claim)


def _workers(wanted: "Search", scheduler: str | None, on_gpu: bool) -> "Workers":
    from ...search.workers import LocalWorkers

    if not scheduler:
        return LocalWorkers(on_gpu)
    require_extra("cluster", "--scheduler", "distributed")
    from ...search.cluster import Cluster

    return Cluster(scheduler, needs_fpylll=wanted.identity["method"] == "lattice")


def shown(
    wanted: "Search",
    describe: Callable[[int], tuple[Found, str] | None],
    *,
    limit: int | None,
    style: str,
    checkpoint: Path | None,
    scheduler: str | None,
    force: bool,
    on_gpu: bool = False,
) -> Iterator[Found]:
    """Print each result as it is found."""
    from ...search.checkpoint import Checkpoint
    from ...search.run import Run, announce

    count = 0
    with ExitStack() as stack:
        workers = _workers(wanted, scheduler, on_gpu)
        stack.callback(workers.close)
        announce(wanted, workers, say, must_finish=not (limit or force))
        saved = None
        if checkpoint:
            saved = stack.enter_context(closing(Checkpoint(checkpoint, wanted.identity)))
        described = filter(None, map(describe, wanted.found(Run(workers, saved, say))))
        for fields, text in islice(described, limit):
            print(json.dumps(fields) if style == "json" else text, flush=True)
            count += 1
            yield fields
    for line in (*wanted.summary(), f"{count} found"):
        say(line)
