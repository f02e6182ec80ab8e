"""The commands, and their exit statuses. Each imports what it needs only when it runs."""

import gc
import os
import sys
import warnings
from typing import NoReturn

import click

from emulate.errors import BadInput, Fault, is_full_disk, unknown

from . import INTERRUPTED
from .adopt import adopt
from .bench import bench
from .compare import compare
from .completion import add_completion
from .costs import CHECK_FAILED
from .exchange import exchange
from .formula import formula
from .generate import generate
from .inspect import inspect
from .integrate import integrate
from .kat import kat
from .listing import list_all
from .package import package
from .prove import prove
from .search import search
from .sqisign_constants import sqisign_constants
from .verify import verify

BAD_INPUT, CLOSED_PIPE = 2, 141


def _discard_output() -> None:
    """Python would try a failed write again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        """Click would turn a closed pipe into the status of a failed check."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            _discard_output()
            ctx.exit(CLOSED_PIPE)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.commands and not ctx.resilient_parsing and args[0][:1] != "-":
            raise unknown("command", args[0], self.commands)
        return super().resolve_command(ctx, args)


@click.group(
    cls=_Commands,
    commands=[
        generate,
        verify,
        prove,
        adopt,
        integrate,
        package,
        compare,
        bench,
        inspect,
        list_all,
        kat,
        search,
        formula,
        exchange,
        sqisign_constants,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    invoke_without_command=True,
)
@click.version_option(package_name="fieldsmith", message="fieldsmith %(version)s")
@click.pass_context
def fieldsmith(context: click.Context) -> None:
    """Fast, proved, constant-time field arithmetic in assembly, from a prime.

    \b
    Example:
      fieldsmith generate "2^216*3^137-1" --target cortex-m4f -o build

    Exit status: 0 done, 1 a check failed, 2 bad input.
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


add_completion(fieldsmith)


def _stop(message: str, status: int) -> NoReturn:
    click.echo("fieldsmith: " + " ".join(message.split()), err=True)
    sys.exit(status)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    click.echo(f"fieldsmith: warning: {message}", err=True)


def run() -> NoReturn:
    warnings.showwarning = _show_warning
    # The search makes millions of short-lived objects, and few of them are in cycles.
    gc.set_threshold(20_000)
    try:
        sys.exit(fieldsmith.main(prog_name="fieldsmith", standalone_mode=False))
    except BadInput as error:
        _stop(str(error), BAD_INPUT)
    except Fault as fault:
        _stop(str(fault).partition("\n")[0], CHECK_FAILED)
    except click.ClickException as error:
        _stop(error.format_message(), BAD_INPUT)
    except click.Abort:
        _stop("interrupted", INTERRUPTED)
    except OSError as error:
        _discard_output()
        # Every write to a file names it, so this one was to standard output.
        unnamed = "standard output" if is_full_disk(error) else "output"
        _stop(f"{error.filename or unnamed}: {error.strerror}", BAD_INPUT)
