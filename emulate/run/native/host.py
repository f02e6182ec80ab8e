"""What this machine can run, and a child process to run it in."""

import ctypes
import faulthandler
import multiprocessing
import platform
import signal
import sys
from collections.abc import Callable
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TypeVar, cast

from ...errors import BadInput, Fault
from ...isa.folders import facts_of
from ...model.machines import Machine
from ...system.children import bound_children

T = TypeVar("T")
_PR_SVE_GET_VL = 51
_PR_SVE_VL_LEN_MASK = 0xFFFF


@cache
def _cpu_facts() -> dict[str, str]:
    try:
        lines = Path("/proc/cpuinfo").read_text().splitlines()
    except OSError:
        return {}
    return {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in lines)}


def cpu_name() -> str:
    facts = _cpu_facts()
    family = (
        f" (family {facts['cpu family']}, model {facts['model']})" if "cpu family" in facts else ""
    )
    return facts.get("model name", platform.machine()) + family


def obstacle(machine: Machine) -> str | None:
    """Why this host cannot run the target's code, if it cannot."""
    if sys.platform != "linux":
        return "native runs need Linux"
    if platform.machine() != facts_of(machine.isa).host:
        return f"it is {platform.machine()}"
    present = (_cpu_facts().get("flags") or _cpu_facts().get("Features", "")).split()
    missing = [feature for feature in machine.features if feature not in present]
    return f"its CPU lacks {', '.join(missing)}" if missing else None


def _other_vector_length(machine: Machine, vector_bits: int) -> str | None:
    if "sve" not in machine.features or not vector_bits:
        return None
    own = 8 * (ctypes.CDLL(None).prctl(_PR_SVE_GET_VL, 0, 0, 0, 0) & _PR_SVE_VL_LEN_MASK)
    return None if own == vector_bits else f"its vectors have {own} bits, and not {vector_bits}"


def require_runnable(machine: Machine, vector_bits: int = 0) -> None:
    if reason := obstacle(machine) or _other_vector_length(machine, vector_bits):
        raise BadInput(
            f"this host cannot run {machine.name} code: {reason}; `compare` gives modelled cycles"
        )


def _serve(start_child: Callable[[], None], work: Callable[[], object], pipe: Connection) -> None:
    start_child()
    # The parent reports a crash, and Python's stack would not explain it.
    faulthandler.disable()
    try:
        pipe.send(work())
    except (BadInput, Fault) as error:
        pipe.send(error)


def in_child(work: Callable[[], T]) -> T:
    """Do the work in a child process, so that wrong machine code can crash nothing else."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    with bound_children() as start_child:
        child = context.Process(target=_serve, args=(start_child, work, theirs))
        child.start()
        theirs.close()
        try:
            result = ours.recv()
        except EOFError:
            child.join()
            status = child.exitcode or 0
            cause = signal.Signals(-status).name if status < 0 else f"status {status}"
            raise Fault(f"the code crashed when run natively, with {cause}") from None
        finally:
            child.kill()
            child.join()
    if isinstance(result, BadInput | Fault):
        raise result
    return cast(T, result)
