"""A C program that checks and times the kernels on real hardware."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from emulate.errors import Fault
from emulate.model.limits import POWERS
from emulate.model.manifest import Kernel, load_manifest
from emulate.run.assemble import build_image
from emulate.run.runner import Call
from emulate.run.testing import Caller, calls, run_cases, safe_caller

from .templating import render

_VECTORS = 3


class Parameter(NamedTuple):
    """A word passed by value; or a buffer, with what it holds before and after."""

    word: int | None
    before: bytes = b""
    after: bytes = b""


def _parameters(runner: Caller, kernel: Kernel, call: Call) -> tuple[list[Parameter], int]:
    layout, outcome, parameters = kernel.contract.layout, runner.call(kernel, call), []
    for names in kernel.contract.parameters:
        if not names or names[0].kind == "word":
            parameters.append(
                Parameter(call.values.get(names[0].name, names[0].value) if names else 0)
            )
            continue
        before = (layout.encode(a, call.values[p]) for a in names if a.read for p in a.parts)
        after = (layout.encode(a, outcome.values[p]) for a in names if a.written for p in a.parts)
        parameters.append(Parameter(None, b"".join(before), b"".join(after)))
    return parameters, outcome.returned if kernel.contract.operation.flag else 0


def render_selftest(path: Path, prefix: str) -> str:
    """A lazy result has several right spellings, so the expected bytes are the emulator's, once
    they have been checked against integers."""
    manifest = load_manifest(path)
    runner, vectors = safe_caller(manifest, build_image(manifest)), []
    for kernel in (kernel for kernel in manifest.kernels.values() if not kernel.helper):
        separate = kernel.contract.separate
        is_slow = not manifest.machine.has_emulator and kernel.contract.operation.name in POWERS
        apart = (call for call in calls(kernel) if call.buffers == separate)
        for call in islice(apart, 1 if is_slow else _VECTORS):
            try:
                run_cases(runner, kernel, [call])
            except Fault:  # the checks that follow generation report it
                continue
            vectors.append((kernel, *_parameters(runner, kernel, call)))
    sizes = (max(len(each.before), len(each.after)) for _, given, _ in vectors for each in given)
    words = max(
        2 * manifest.layout.element_words, max(sizes, default=0) * 8 // manifest.layout.word_bits
    )
    return render("selftest.c.j2", manifest=manifest, prefix=prefix, vectors=vectors, words=words)
