"""Compare an x86-64 core's modelled cycles with times on this machine, which should have that core.

    python scripts/prices.py zen5 [--effort N] [--keep DIR]

Each kernel is generated twice, for that core and for the default one, and both are timed.
"""

import argparse
import json
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

import emulate
import generator
from emulate.model.machines import MACHINES
from emulate.run.assemble import build_image
from emulate.run.native.host import cpu_name, obstacle
from emulate.run.native.timing import Subject, measure
from emulate.run.testing import count_kernel
from generator.compiler.formulas import compile_formula

WORDS, IFMA = "x86-64", "x86-64-ifma"
DEFAULT = MACHINES[WORDS].cpus[0]
OPERATIONS = "mul,sqr,add,fp2_mul"
ROUNDS = 5001
ADDITIONS = 4000
# A copy of one word through a chain of additions, which take a cycle each on any core.
CLOCK = f"""
    .intel_syntax noprefix
    .globl clock
clock:
    mov rax, [rsi]
    mov ecx, {ADDITIONS // 100}
1:  .rept 50
    add rax, rsi
    sub rax, rsi
    .endr
    dec ecx
    jnz 1b
    mov [rdi], rax
    ret
"""


class Case(NamedTuple):
    group: str
    prime: str
    target: str = WORDS
    options: dict = {}  # noqa: RUF012
    formula: str = ""


CASES = [
    *(Case("words", x) for x in ("p25519", "p248_5", "bls12_381", "p434", "p503", "p751")),
    *(Case("words, plain", x, options={"form": "plain"}) for x in ("p25519", "p448", "nistp521")),
    *(Case("IFMA", x, IFMA) for x in ("p434", "p751")),
    *(Case("IFMA, 8 lanes", x, IFMA, {"lanes": 8}) for x in ("p248_5", "p434")),
    Case("--simd", "p25519", options={"simd": True}, formula="x25519_step"),
    Case("--simd", "p248_5", options={"simd": True}, formula="theta_dbl"),
    Case("--simd", "p434", options={"simd": True}, formula="xdbladd"),
    Case("--simd", "p751", options={"simd": True}, formula="xtpl"),
]


class Row(NamedTuple):
    group: str
    name: str
    modelled: int
    measured: float
    # What the default core's table says of the same code.
    by_default_table: int
    # Measured, for the code that the default core gives.
    default_code: float


def clock(folder):
    (folder / "clock.S").write_text(CLOCK)
    kernels = {"copy": {"symbol": "clock"}}
    document = {"format": 1, "target": WORDS, "prime": hex(2**61 - 1), "kernels": kernels}
    (folder / "clock.json").write_text(json.dumps(document))
    manifest = emulate.load_manifest(folder / "clock.json")
    return Subject(manifest, manifest.kernels["copy"])


def generated(case, cpu, effort, folder):
    options = {"cpu": cpu, "effort": effort, **case.options}
    if not (found := list(folder.glob("*.json"))):
        if case.formula:
            output = compile_formula(case.formula, case.prime, case.target, **options)
        else:
            output = generator.generate(case.prime, case.target, ops=OPERATIONS, **options)
        found = [output.write(folder)]
    return emulate.load_manifest(found[0])


def modelled(subject, cpus):
    image = build_image(subject.manifest)
    for cpu in cpus:
        counts = count_kernel(replace(subject.manifest, cpu=cpu), image, subject.kernel)
        yield from counts.modelled_cycles.values()


def least(samples):
    """Other work only adds to a time. But each sample has an empty call's time taken off, so the
    very least are those in which that call was interrupted."""
    return statistics.quantiles(samples.times, n=100)[0]


def rivals(case, cpu, effort, folder):
    """Each kernel as it is for that core, and as it is for the default one."""
    place = folder / f"{case.prime}_{CASES.index(case)}_{effort}"
    own, usual = (generated(case, each, effort, place / each) for each in (cpu, DEFAULT))
    names = [name for name, kernel in own.kernels.items() if not kernel.helper]
    return [[Subject(each, each.kernels[name]) for each in (own, usual)] for name in names]


def rows_of(cases, cpu, effort, folder):
    pairs = [(case, pair) for case in cases for pair in rivals(case, cpu, effort, folder)]
    # All take turns in one long run, so that each has its share of the machine's quiet moments.
    subjects = [clock(folder), *(each for _, pair in pairs for each in pair)]
    tick, *times = map(least, measure(subjects, ROUNDS))
    cycles = [time * ADDITIONS / tick for time in times]
    for (case, (own, _)), ours, theirs in zip(pairs, cycles[::2], cycles[1::2], strict=True):
        price, other = modelled(own, (cpu, DEFAULT))
        name = own.kernel.name
        group = "add" if name == "add" else case.group
        yield Row(group, f"{case.prime} {name}, {case.group}", price, ours, other, theirs)


def spread(ratios):
    ratios = list(ratios)
    return f"{statistics.geometric_mean(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def summary(group, rows):
    return (
        group,
        len(rows),
        spread(row.modelled / row.measured for row in rows),
        spread(row.by_default_table / row.measured for row in rows),
        spread(row.measured / row.default_code for row in rows),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cpu", choices=MACHINES[WORDS].cpus)
    parser.add_argument("--effort", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="reuse the code that is there")
    given = parser.parse_args()
    if reason := obstacle(MACHINES[WORDS]):
        parser.error(f"this host cannot run {WORDS} code: {reason}")
    has_ifma = given.cpu in MACHINES[IFMA].cpus and not obstacle(MACHINES[IFMA])
    cases = [case for case in CASES if has_ifma or case.group.startswith("words")]
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.keep or Path(scratch)
        rows = list(rows_of(cases, given.cpu, given.effort, folder))
    headers = ("Kernel", "Modelled", "Measured", f"By {DEFAULT}'s table", f"{DEFAULT}'s code")
    print(tabulate([row[1:] for row in rows], headers, "github", floatfmt=".1f"), end="\n\n")
    groups = dict.fromkeys(row.group for row in rows)
    lines = [summary(group, [row for row in rows if row.group == group]) for group in groups]
    headers = ("Kernels", "Count", f"{given.cpu} table", f"{DEFAULT} table", "Time of the code")
    print(tabulate(lines, headers, "github"))
    print(f"\nMeasured on {cpu_name()}.")


if __name__ == "__main__":
    main()
