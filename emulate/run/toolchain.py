"""The LLVM tools in the ziglang wheel."""

import errno
import importlib.util
import os
import signal
import subprocess
import tempfile
from contextlib import nullcontext
from pathlib import Path

from ..errors import NO_ROOM, BadInput
from ..system.scratch import scratch_folder


def zig_folder() -> Path:
    package = importlib.util.find_spec("ziglang")
    if package is None or package.origin is None:
        raise BadInput("the assembler is missing; run: pip install ziglang")
    return Path(package.origin).parent


def _was_ended_by(name: str, failed: subprocess.CompletedProcess[str]) -> bool:
    """Clang reports the signal that ended a child of its own. Windows lacks some signals."""
    if (number := getattr(signal, name, None)) is None:
        return False
    return bool(failed.returncode == -number or f": {signal.strsignal(number)}" in failed.stderr)


def _require_room(failed: subprocess.CompletedProcess[str]) -> None:
    """A full disk must not pass for a fault of the source. The tools write only temporary files."""
    causes = [code for code in NO_ROOM if os.strerror(code) in failed.stderr]
    # The linker maps its output into memory, so for it a full disk is a bus error.
    for name, code in (("SIGBUS", errno.ENOSPC), ("SIGXFSZ", errno.EFBIG)):
        if _was_ended_by(name, failed):
            causes.append(code)
    if causes:
        raise OSError(causes[0], os.strerror(causes[0]), tempfile.gettempdir())


def require_success(done: subprocess.CompletedProcess[str], tool: str) -> None:
    if done.returncode:
        _require_room(done)
        lines = done.stderr.splitlines() or [f"{tool} ended with status {done.returncode}"]
        raise BadInput(next((line for line in lines if "error" in line), lines[0]).strip())


def zig_output(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Raises BadInput, with the tool's first error, if it fails."""
    command = [zig_folder() / "zig", *arguments]
    # Clang passes a file's bare name on, and would take `@x` for the options in a file `x` here.
    has_mark = any(Path(each).name.startswith("@") for each in arguments)
    with scratch_folder() if has_mark else nullcontext() as folder:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", check=False, cwd=folder
        )
    require_success(done, str(arguments[0]))
    return done


def run_zig(*arguments: str | Path) -> str:
    """Run a tool and return its warnings."""
    return zig_output(*arguments).stderr
