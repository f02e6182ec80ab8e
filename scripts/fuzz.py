"""Mutate good input for each parser. It must give a result or one clear line, and soon.

python scripts/fuzz.py [CASES PER PARSER] [SEED]
"""

import json
import random
import re
import sys
import tempfile
import traceback
from pathlib import Path

from common import ROOT, build

from emulate import BadInput, load_manifest
from emulate.accelerator.checks import simulate
from emulate.accelerator.design import load_design
from emulate.errors import Fault
from emulate.model.formulas import bundled, load_formula
from emulate.sike.parameters import parameter_sets
from emulate.sike.records import read_records
from generator import compile_formula, load_spec
from generator.accelerator.blocks import design_for
from generator.accelerator.description import load_machine
from generator.accelerator.files import compile_microcode
from generator.compiler.kernels import compiler_for
from generator.compiler.plan import make_plan
from generator.reports.comparison import growth, read_baseline
from generator.search.saved_twins import read_twins

P = 2**61 - 1
PIECES = (
    *"()[]{}^*/-+=,;:.#\"'\\\n\r\t\0 0192xepR_²·−\ufeff\u2028٣½",
    *("0x", "**", "9^9", "-1", "1e999", "nan", "true", "null", "9" * 5000, "(" * 2000, "\\u0000"),
    *("\\ud800", "[[", "in ", "out ", "each ", "count = ", "[target.x86-64]\n", "../"),
)
VALUES = (
    None,
    True,
    -1,
    0,
    1,
    7,
    2**31,
    10**400,
    0.5,
    "",
    "p",
    "0x0",
    "-0x5",
    "\0",
    "a\nb",
    "\ud800",
)
VALUES += ([], [[]], [None], ["r"], {}, {"": None}, "9" * 5000, "r4", "0p", "any", "..")


def mutated_text(text, source):
    for _ in range(source.choice((1, 1, 2, 4))):
        tokens = list(re.finditer(r"\w+|\S|\n", text)) or [re.match("", "")]
        start, end = source.choice(tokens).span()
        other = source.choice(tokens)[0]
        piece = source.choice((source.choice(PIECES), source.choice(PIECES), other, ""))
        text = text[: source.choice((start, end))] + piece + text[end:] * (source.random() < 0.97)
    return text


def mutated_json(text, source):
    if source.random() < 0.2:
        return mutated_text(text, source)
    document, places = json.loads(text), []
    waiting = [document]
    for holder in waiting:
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            waiting += [holder[key]] * isinstance(holder[key], dict | list)
    holder, key = source.choice(places)
    if isinstance(holder, dict) and source.random() < 0.3:
        holder |= {source.choice(("x", "", "a\nb", "mul", "formula")): holder.pop(key)}
    else:
        holder[key] = source.choice(VALUES)
    return json.dumps(document)


def _plan(spec, **options):
    compiler = compiler_for(spec.p, spec.options("cortex-m4", **options))
    return make_plan(compiler.representation, compiler.options)


def _microcode(path):
    if design := load_design(path):
        simulate(design)


def _formula(path):
    design_for(load_formula(path), P, load_machine(P))


def subjects(folder):
    """By name: good input, how to mutate it, and what reads a file of it."""
    lengths = parameter_sets()["SIKEp434"].lengths
    record = "count = 0\n" + "".join(f"{name} = {'ab' * size}\n" for name, size in lengths.items())
    spec = 'name = "n"\nx = 248\nm = "5"\nzero_mask = 0\n'
    spec += 'ops = ["add"]\n[target.cortex-m4]\neffort = 0\n'
    manifests = (
        build(folder, P, "cortex-m4", ops="mul,sub_plain,to_bytes"),
        build(folder, P, "aarch64-sve", ops="add", prefix="g"),
        compile_formula("xdbl", P, "cortex-m4", effort=0).write(folder),
    )
    microcode = compile_microcode(bundled("xdbl"), load_spec(P), None, None, "m").write(folder)
    row = {"prime": "p", "target": "t", "code": "c", "kernel": "k", "instructions": 5}
    return {
        "prime": (
            "2^{216} \\cdot 3^137 - 0x1",
            mutated_text,
            lambda path: load_spec(path.read_text()),
        ),
        "spec": (spec, mutated_text, lambda path: _plan(load_spec(path))),
        "profile": (
            re.sub(r"\[files]\n.*", "", (ROOT / "generator/profiles/pqm4-sike.toml").read_text()),
            mutated_text,
            lambda path: _plan(load_spec(2**55 - 169), profile=str(path)),
        ),
        **{path.name: (path.read_text(), mutated_json, load_manifest) for path in manifests},
        "microcode": (microcode.read_text(), mutated_json, _microcode),
        "machine": (
            'ports = 2\nmultipliers = 4\nadder_latency = "2 * s"\n',
            mutated_text,
            lambda path: load_machine(P, path),
        ),
        "formula": (
            bundled("isog2").text.partition("\n")[2] + " * 1000 / 3",
            mutated_text,
            _formula,
        ),
        "known answers": (record, mutated_text, read_records),
        "baseline": (
            json.dumps([row]),
            mutated_json,
            lambda path: [*growth([row], read_baseline(path))],
        ),
        "twins": ('1\n{"n": "8"}\n80 p\n', mutated_text, lambda path: read_twins(path, 5)),
    }


def crashes(cases, seed=0):
    """By where each was raised: the input and the error."""
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.toml")
        for name, (good, mutate, read) in subjects(folder).items():
            source = random.Random(f"{seed} {name}")
            for case in range(cases):
                text = mutate(good, source) if case else good
                path.write_text(text, errors="replace")
                try:
                    read(path)
                except (BadInput, Fault) as refusal:
                    if not case or not 0 < len(str(refusal)) < 2000:
                        found[name, "message"] = f"{text[:300]!r}: {str(refusal)[:300]}"
                except Exception as error:
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    found[name, place.name] = f"{text[:300]!r}: {traceback.format_exc(limit=-3)}"
    return found


if __name__ == "__main__":
    results = crashes(*map(int, sys.argv[1:] or ["3000"]))
    for key, report in results.items():
        print(*key, report)
    sys.exit(bool(results))
