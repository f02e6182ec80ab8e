"""Compile a portable Rust file with the user's rustc."""

import os
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..errors import BadInput, MissingTool
from ..model.machines import MACHINES, Machine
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
_ADVICE = "or generate the code with --no-verify"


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


def _installed_target(machine: Machine) -> str | None:
    return next(filter(_has_core, machine.rust_targets), None)


def lack_of_core(machine: Machine) -> str:
    first = machine.rust_targets[0]
    return f"Rust's core library for {first} is missing; run `rustup target add {first}`"


def stand_in_for(machine: Machine) -> Machine | None:
    """If rustc cannot compile for the machine, a wider one on which the same words can be tested.

    The prover needs words that fill their registers, so nothing can be proved there.
    """
    if not machine.rust_targets or _installed_target(machine):
        return None
    wider = (each for each in MACHINES.values() if each.word_bits > machine.word_bits)
    found = next(filter(_installed_target, wider), None)
    return found and replace(found, name=machine.name)


def compile_rust(machine: Machine, source: Path, compiled: Path) -> Path:
    if not machine.rust_targets:
        raise BadInput(f"{source.name} is Rust, which the target {machine.name} does not take")
    if not (target := _installed_target(machine)):
        raise MissingTool(f"{machine.name} cannot be checked: {lack_of_core(machine)}, {_ADVICE}")
    flags = (*_FLAGS, f"--target={target}", *machine.rust_flags)
    _rustc(*flags, "-", "-o", compiled, source=source.resolve())
    return compiled
