"""Helpers that the scripts share with one another and with the tests."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

import emulate
import generator
from emulate.run.assemble import build_image
from emulate.run.builds import Coverage, survey
from emulate.run.counts import Trace
from emulate.run.runner import Runner
from emulate.run.testing import calls
from generator.emit.declarations import c_parameters, rust_signature
from generator.targets.portable.rust import rust_parameter

ROOT = Path(__file__).parent.parent
# The scripts check the generator, so the commands that they start must do all their work.
os.environ["FIELDSMITH_CACHE"] = "off"


def build(folder, prime, target="cortex-m4f", **options):
    """Generate with no search, and return the manifest's path."""
    output = generator.generate(prime, target, **{"effort": 0, "prefix": "f", **options})
    return output.write(folder, force=True)


def assert_sound(manifest, every_build=False):
    """The proof covers every input, so an eighth of the usual test cases will do."""
    with (
        mock.patch("emulate.run.testing._MOST_CASES", 60),
        mock.patch("emulate.run.testing._INSTRUCTION_BUDGET", 500_000),
        mock.patch(
            "emulate.checks.report.survey", survey if every_build else lambda _: ([], Coverage())
        ),
    ):
        report = emulate.check(manifest)
    assert report.failures == [], report.failures
    assert all(row.proof.verdict == "proved" for row in report.kernels.values())
    return report


def callable_from_c(manifest):
    """Rust that gives each exported function of a portable Rust file its symbol."""
    lines = [f"mod {manifest.source.stem};"]
    for kernel in (each for each in manifest.kernels.values() if not each.helper):
        names = ", ".join(rust_parameter(name) for _, name in c_parameters(kernel))
        call = f"{manifest.source.stem}::{kernel.symbol}({names})"
        lines.append(f'#[no_mangle] unsafe extern "C" {rust_signature(kernel)} {{ {call} }}')
    return "\n".join(lines)


def fieldsmith(*arguments, cwd=None):
    command = [sys.executable, "-m", "generator", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, check=False)


def run_tool(*command, cwd=None):
    """A tool that only gives a second opinion. It must succeed with no warning."""
    if not shutil.which(str(command[0])):
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, cwd=cwd, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def llvm_mca(manifest, kernel, triple, cpu):
    """The cycles of one call among ten back to back, with the return removed."""
    body = manifest.with_suffix(".S").read_text().split(f"function f_{kernel}")[1]
    lines = re.findall(r"^ +(?!ehabi|seh |end_|bx |ret|hint )[a-z].*", body, re.MULTILINE)
    text = re.sub(r"#:\w+:.*", "#1", "\n".join(lines)).replace("pc", "lr")
    text = re.sub(r"point_at +(\w+),.*", r"adr \1, .\nadd \1, \1, #0", text)
    (straight := manifest.with_name("body.s")).write_text(text + "\n")
    output = run_tool(
        "llvm-mca-19", f"-mtriple={triple}", f"-mcpu={cpu}", "-iterations=10", straight
    )
    return round(int(re.search(r"Total Cycles: +(\d+)", output)[1]) / 10)


def random_formula(generator):
    """Any mix of steps, with results that may be inputs, constants or repeats."""
    names = [f"v{index}" for index in range(generator.randint(1, 4))]
    lines = [f"field {generator.choice(('fp', 'fp2'))}", f"in {', '.join(names)}"]
    forms = (
        "{} + {}",
        "{} - {}",
        "{} * {}",
        "{}^2",
        "-{}",
        "5 * {}",
        "{} + 77",
        "{} * {} - {} * {}",
    )
    forms += ("({0} + {1}) * ({0} - {1})", "{} * 1001 / 3", "{}", "4")
    for index in range(generator.randint(1, 9)):
        operands = generator.choices(names[-5:], k=4)
        lines.append(f"t{index} = {generator.choice(forms).format(*operands)}")
        names.append(f"t{index}")
    results = {names[-1], *generator.choices(names, k=3)}
    return "\n".join([*lines, f"out {', '.join(generator.sample(sorted(results), len(results)))}"])


def random_step(generator, in_fp2):
    """A formula that can repeat, with enough independent products for lanes to pay."""
    names = [f"v{index}" for index in range(generator.randint(2, 9))]
    lines = [f"field {'fp2' if in_fp2 else 'fp'}", f"in {', '.join(names)}", "bit b"]
    factors = ["{}", "{}", "({} + {})", "({} - {})", "(2 * {} - 7)", "-{}", "({} / 2)"]
    factors += ["conj({})", "(i * {})"] * in_fp2
    forms = (*["{} * {}"] * 4, "{}^2", "{} * {} - {} * {}", "{} + {}", "select(b, {}, {})")
    state = names
    for level in range(generator.randint(1, 3)):
        made = [f"t{level}_{index}" for index in range(generator.randint(2, 8))]
        for name in made:
            parts = (
                x.format(*generator.choices(names, k=2)) for x in generator.choices(factors, k=4)
            )
            lines.append(f"{name} = {generator.choice(forms).format(*parts)}")
        names = made + generator.sample(names, 2)
    fed = generator.sample(state, generator.randint(1, len(state)))
    lines += [f"new_{x} = {' + '.join(generator.sample(names, 2))}" for x in fed]
    return "\n".join([*lines, *(f"{x} = new_{x}" for x in fed), f"out {', '.join(fed)}"])


def traced_mca(path, kernel, triple, cpu):
    """The cycles of one call with its callees, among three back to back, without the branches."""
    manifest = emulate.load_manifest(path)
    own = manifest.kernels[kernel]
    runner = Runner(*manifest.for_kernel(own, build_image(manifest)))
    trace = Trace.emulated(runner, own, next(calls(own)))
    code = trace.code()
    lines = (each.text for run in trace.runs for each in code[run])
    text = "\n".join(line for line in lines if not re.match(r"(b|bne|bl|bx|ret|bti|cbn?z)\b", line))
    text = re.sub(r"adrp? (\w+), .*", r"adr \1, .", text).replace("pc", "lr")
    (straight := path.with_name(f"{kernel}.s")).write_text(text + "\n")
    output = run_tool(
        "llvm-mca-19", f"-mtriple={triple}", f"-mcpu={cpu}", "-iterations=3", straight
    )
    return round(int(re.search(r"Total Cycles: +(\d+)", output)[1]) / 3)
