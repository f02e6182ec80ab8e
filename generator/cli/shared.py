"""Options and progress lines that several commands share."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
PATH = click.Path(path_type=Path)
_QUIET_SECONDS = 2.0


def together(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


operation_options = click.option("--ops", metavar="A,B,...", help="Only these operations.")
visibility_option = click.option(
    "--visibility", metavar="default|hidden", help="Hidden: a shared library exports no symbol."
)
file_options = together(
    visibility_option,
    click.option("--dump-ir", is_flag=True, default=None, help="Also write the intermediate form."),
)
wipe_option = click.option(
    "--wipe/--no-wipe", default=None, help="Clear secrets on return. It is on by default."
)
generator_option = click.option(
    "--generator", type=int, metavar="N", help="Rust: behind the roots of unity. Default: least."
)
force_option = click.option(
    "--force", is_flag=True, help="Replace files that are not fieldsmith's, or another prime's."
)
machine_option = click.option(
    "--machine", type=PATH, metavar="FILE", help="The accelerator, in TOML."
)


def format_option(*forms: str) -> Decorator:
    return click.option("--format", "style", type=click.Choice(forms), default=forms[0])


_form_option = click.option(
    "--form", metavar="montgomery|plain", help="Plain: with no Montgomery factor."
)
_nonresidue_option = click.option(
    "--nonresidue", type=int, metavar="N", help="i^2 in Fp2. Default: -1 or least."
)
field_options = together(_form_option, _nonresidue_option)
code_options = together(
    click.option("--simd/--no-simd", default=None, help="Use the vector unit where it is faster."),
    click.option("--effort", type=int, metavar="N", help="Search N times as long; 0 for none."),
    click.option("--reserve", metavar="r7,r9|rbp", help="Registers to leave alone."),
    wipe_option,
)
_single_options = together(
    _nonresidue_option,
    click.option("--reduced/--lazy", default=None, help="Keep elements below p rather than 2p."),
    click.option("--operands-below", type=int, metavar="K", help="Products accept up to K * p."),
    click.option("--extra-word/--no-extra-word", default=None, help="Add a word of headroom."),
    click.option(
        "--limb-bits", type=int, metavar="N", help="NEON, SVE: the radix. Default: from bounds."
    ),
    click.option(
        "--packed/--no-packed", default=None, help="NEON: keep saturated words in memory."
    ),
    click.option("--vector-bits", type=int, metavar="N", help="SVE: 512 (default) or 256."),
    code_options,
)
kernel_options = together(_form_option, _single_options)


subject_options = together(
    click.argument("primes", metavar="PRIME...", nargs=-1, required=True),
    click.option("--target", "-t", required=True, multiple=True, metavar="T,...", help="Targets."),
    click.option("--form", multiple=True, metavar="montgomery,plain", help="Forms of elements."),
    click.option("--mul", multiple=True, metavar="METHOD,...", help="Product methods."),
    click.option("--redc", multiple=True, metavar="METHOD,...", help="Reduction methods."),
    click.option("--optimize", multiple=True, metavar="speed,size", help="Goals."),
    click.option("--lanes", multiple=True, metavar="N,...", help="Elements packed together."),
    click.option("--cpu", multiple=True, metavar="CORE,...", help="Cores to tune for."),
    click.option("--against", multiple=True, metavar="MANIFEST", help="Other code; repeatable."),
    click.option("--ops", metavar="A,B,...", help="Operations, and formulas by name or file."),
    _single_options,
)


class Progress:
    """Says nothing on a short run. On a long one it rewrites a line, or adds one now and then."""

    def __init__(self) -> None:
        self.subject = ""
        self._spoke_at = time.monotonic()

    def __call__(self, stage: str, done: int, total: int) -> None:
        line = f"{self.subject}{stage}: {done} of {total} kernels"
        if sys.stderr.isatty():
            click.echo("\r\033[K" + (line if done < total else ""), nl=False, err=True)
        elif time.monotonic() - self._spoke_at > _QUIET_SECONDS:
            click.echo(line, err=True)
            self._spoke_at = time.monotonic()
