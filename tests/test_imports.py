"""The import linter catches wrong imports, and the instruction sets stay in their folders."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

from emulate.isa import FOLDERS
from emulate.isa.cores import CORES
from emulate.isa.folders import emulator_of, facts_of, machines_of, semantics_of
from emulate.model.machines import MACHINES

WRONG_IMPORTS = {
    "emulate/errors.py": "import generator.search.sizes",
    "emulate/model/primes.py": "from ..run import toolchain",
    "emulate/isa/x86/semantics.py": "from ...proof import tactics",
    "generator/passes/prune.py": "from ..targets import thumb",
    "generator/search/smooth.py": "def f():\n    from . import saved_twins",
}


def lint_copy(folder, additions):
    for package in ("emulate", "generator"):
        shutil.copytree(ROOT / package, folder / package, ignore=lambda *_: ["__pycache__"])
    shutil.copy(ROOT / "pyproject.toml", folder)
    for name, text in additions.items():
        (folder / name).write_text(f"{(folder / name).read_text()}{text}\n")
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return done.returncode, " ".join(done.stdout.split())


def test_the_imports_are_right(tmp_path):
    status, report = lint_copy(tmp_path, {})
    assert status == 0, report


def test_wrong_imports_are_caught(tmp_path):
    status, report = lint_copy(tmp_path, WRONG_IMPORTS)
    assert status == 1
    assert "emulate never imports generator BROKEN" in report
    assert "emulate.model.primes -> emulate.run.toolchain" in report
    assert "emulate.isa.x86.semantics -> emulate.proof.tactics" in report
    assert "generator.passes.prune -> generator.targets.thumb" in report
    assert "generator.search has no circles BROKEN" in report


def names_an_instruction_set(text):
    # The folder for C is left out, since "c" is also an operand.
    names = "|".join(map(re.escape, {*FOLDERS, *MACHINES, *CORES} - {"c"}))
    return re.search(rf'"({names})"|^\s*from [\w.]*\.({names})\b', text, re.MULTILINE)


def test_no_shared_file_names_an_instruction_set():
    isa = ROOT / "emulate/isa"
    shared = (path for path in (ROOT / "emulate").rglob("*.py") if path.parent.parent != isa)
    naming = [path for path in shared if names_an_instruction_set(path.read_text())]
    assert naming == [isa / "__init__.py"]
    assert names_an_instruction_set("from ..isa.x86.decode import parse_x86")


def test_no_shared_part_of_the_compiler_names_a_target():
    parts = ("algebra", "arithmetic", "schedules", "ir", "passes", "tuning", "compiler", "emit")
    shared = [path for part in parts for path in (ROOT / "generator" / part).rglob("*.py")]
    shared += (ROOT / "generator/targets").glob("*.py")
    asks = re.compile(r"\.(isa [!=]=|has_neon|has_fpu|microcontroller)")
    texts = {path.name: path.read_text() for path in shared}
    naming = [name for name, x in texts.items() if names_an_instruction_set(x) or asks.search(x)]
    assert naming == ["registry.py"]


@pytest.mark.parametrize("isa", FOLDERS)
def test_a_folder_has_every_part(isa):
    for each in machines_of(isa):
        assert each.isa == isa or each.is_portable
        assert facts_of(each.isa) and emulator_of(each.isa) and semantics_of(each.isa)
        assert {*each.cpus} <= {*CORES}


def test_reading_a_manifest_loads_no_tool():
    code = "import sys, emulate.model.manifest, emulate.isa.cores; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"unicorn", "capstone", "emulate.proof"} & {*loaded}
