"""Compile a portable Rust file with the user's rustc."""

import os
import subprocess
from functools import cache
from pathlib import Path

from ..errors import BadInput, MissingTool
from ..model.machines import Machine
from .toolchain import require_success

RUST_OPTIMISATION = "-Copt-level=3"
# The file is a module. With this cfg, each of its functions keeps its name and is called.
_CRATE = '#![no_std]\ninclude!(env!("FIELDSMITH_SOURCE"));\n'
_FLAGS = (
    RUST_OPTIMISATION,
    "--cfg=fieldsmith_checks",
    '--cfg=fieldsmith_multiplier="full"',
    "--edition=2021",
    "--crate-type=lib",
    "--crate-name=checked",
    "--cap-lints=allow",
    "--error-format=short",
    "--emit=obj",
    "-Ccodegen-units=1",
    "-Cpanic=abort",
    "-Cno-vectorize-loops",
    "-Cno-vectorize-slp",
)
_ADVICE = "or pass --no-verify to write the code unchecked"


def _rustc(*arguments: str | Path, source: Path | None = None) -> str:
    command = [os.environ.get("RUSTC") or "rustc", *arguments]
    try:
        done = subprocess.run(
            command,
            input=_CRATE,
            env=os.environ | {"FIELDSMITH_SOURCE": str(source)},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        cause = f"the checks of Rust need rustc, which cannot be run ({error.strerror})"
        raise MissingTool(f"{cause}; install it, {_ADVICE}") from None
    require_success(done, "rustc")
    return done.stdout


@cache
def _has_core(target: str) -> bool:
    folder = _rustc("--print=target-libdir", f"--target={target}").strip()
    return any(Path(folder).glob("libcore-*"))


def rust_target(machine: Machine) -> str:
    """Raises MissingTool if rustc cannot compile for the machine."""
    if not machine.rust_targets:
        raise BadInput(f"a source in Rust needs a Rust target, and not {machine.name}")
    if found := next(filter(_has_core, machine.rust_targets), None):
        return found
    first = machine.rust_targets[0]
    cause = f"the checks of {machine.name} need Rust's core library for {first}"
    raise MissingTool(f"{cause}; run `rustup target add {first}`, {_ADVICE}")


def compile_rust(machine: Machine, source: Path, compiled: Path) -> Path:
    flags = (*_FLAGS, f"--target={rust_target(machine)}", *machine.rust_flags)
    _rustc(*flags, "-", "-o", compiled, source=source.resolve())
    return compiled
