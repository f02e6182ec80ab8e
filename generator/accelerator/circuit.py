"""A design as Verilog, with its test bench."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from emulate.accelerator.checks import Outcome
from emulate.accelerator.design import LADDER, Design, joined, memory_image
from emulate.accelerator.machine import Accelerator
from emulate.accelerator.packing import PORTS
from emulate.accelerator.radix import DIGIT_BITS, Radix
from emulate.errors import BadInput

from ..emit.templating import render

# A script names a block by its number, and these two stand for the end and for the ladder.
_END, _LADDER = 0, 1
# The test bench takes only the first cases of a formula, since Icarus Verilog is slow.
_MOST_RUNS = 4


def require_buildable(machine: Accelerator, p: int) -> None:
    """The circuit pads a latency that is longer than it needs."""
    radix = Radix(p)
    if machine.ports != PORTS:
        raise BadInput(
            f"no circuit meets ports = {machine.ports}, since block RAM has {PORTS}; "
            f"the least that works is {PORTS}, and the most too"
        )
    fewest_cycles = {
        "read_cycles": 1,
        "adder_latency": radix.slices + 1,
        "multiplier_latency": 2 * radix.r_digits + radix.register_digits + 2,
        # A multiplier starts only in every second cycle, which makes this one more.
        "multiplier_interval": 2 * radix.r_digits + 1,
    }
    for key, least in fewest_cycles.items():
        if (value := getattr(machine, key)) < least:
            raise BadInput(
                f"no circuit meets {key} = {value} for this prime; the least that works is {least}"
            )


class _Script(NamedTuple):
    file: str
    words: Sequence[int]
    bits: int
    # By block, its number. By round, the place of its second block.
    numbers: Mapping[str, int]
    places: Mapping[str, int]
    secret_digits: int


def _script(design: Design, file: str) -> _Script:
    rests = {name: blocks[1:] for name, blocks in design.rounds.items()}
    named = dict.fromkeys(block for rest in rests.values() for block in rest if block != LADDER)
    numbers = {name: number for number, name in enumerate(named, _LADDER + 1)}
    words, places = joined(
        {name: [*(numbers.get(x, _LADDER) for x in rest), _END] for name, rest in rests.items()}
    )
    secret_digits = -(-max(rest.count(LADDER) for rest in rests.values()) // DIGIT_BITS)
    return _Script(file, words, max(words).bit_length(), numbers, places, secret_digits)


def _steps(design: Design, outcome: Outcome) -> Iterator[tuple[str, int, int, str]]:
    """Each is a kind, a register or a round, a number and a remark."""
    radix = Radix(design.p)
    encode = radix.encode
    for register, value in design.constants.items():
        yield "LOAD", register, encode(value), "a constant"
    for index, (trial, cycles) in enumerate(outcome.runs[:_MOST_RUNS]):
        # The later runs get the greatest numbers that stand for their operands.
        lift = radix.below - design.p if index >= _MOST_RUNS // 2 else 0
        for name, register, value in trial.given:
            yield "LOAD", register, encode(value) + lift, name
        if design.rounds:
            yield "SECRET", 0, trial.secret, "the secret"
        yield "RUN", [*design.rounds, trial.round].index(trial.round), cycles, f"{cycles} cycles"
        for name, register, value in trial.wanted:
            yield "EXPECT", register, encode(value), f"{name}, {trial.when}"


def circuit_names(prefix: str) -> tuple[str, str, str]:
    """The files of the circuit, of its test bench and of an exchange's script."""
    stem = f"{prefix}_accelerator"
    return f"{stem}.v", f"{stem}_tb.v", f"{stem}_script.rom"


def circuit_files(
    design: Design, outcome: Outcome, prefix: str, rom_file: str, command: str
) -> dict[str, str]:
    """By their names. The first is the circuit."""
    require_buildable(design.machine, design.p)
    radix = Radix(design.p)
    verilog, bench, script_file = circuit_names(prefix)
    script = _script(design, script_file) if design.rounds else None
    values = {
        "design": design,
        "radix": radix,
        "script": script,
        "prefix": prefix,
        "rom_file": rom_file,
        "command": command,
        "digit_bits": (radix.register_digits - 1).bit_length(),
        "number": lambda value: f"{DIGIT_BITS * radix.register_digits}'h{value:x}",
    }
    files = {verilog: render("rtl/accelerator.v.j2", **values)}
    files[bench] = render("rtl/bench.v.j2", **values, steps=[*_steps(design, outcome)])
    return files | ({script.file: memory_image(script.words, script.bits)} if script else {})


def roms_in_use(folder: Path) -> dict[str, str]:
    """By each circuit in the folder, the file that it loads its ROM from."""
    found = {}
    for path in filter(Path.is_file, sorted(folder.glob("*_accelerator.v"))):
        if match := re.search(r'parameter ROM_FILE = "(\w+\.rom)"', path.read_text("latin-1")):
            found[path.name] = match[1]
    return found
