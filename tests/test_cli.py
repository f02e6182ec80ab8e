import json
import re
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from click.shell_completion import ShellComplete
from support import assert_refused, build, edit_source, fieldsmith

from generator.cli import commands as cli

QUICK = ("--target", "cortex-m4f", "--effort", "0")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_generate_verify_prove_and_check(tmp_path, with_workers):
    command = ("generate", "5*2^248-1", *QUICK, "--ops", "mul,inv", "-o", tmp_path)
    result = fieldsmith(*command)
    assert result.returncode == 0
    assert re.search(r"^mul .* verified, proved", result.stdout, re.MULTILINE)
    assert "modelled" in result.stdout
    assert sorted(contents(tmp_path)) == ["p251.S", "p251.h", "p251.json"]
    manifest = tmp_path / "p251.json"
    document = json.loads(manifest.read_text())
    assert (document["format"], document["limbs"], document["montgomery_bits"]) == (1, 8, 256)
    assert list(document["kernels"]) == ["mul", "inv"]
    runs = (("verify", manifest), ("prove", manifest), (*command, "--check"))
    assert [fieldsmith(*run).returncode for run in runs] == [0, 0, 0]

    edit_source(manifest, "umaal", "umull")
    before = contents(tmp_path)
    assert [fieldsmith(*run).returncode for run in runs] == [1, 1, 1]
    assert contents(tmp_path) == before


def test_the_command_in_the_output_makes_it_again(tmp_path):
    options = ("--ops", "sub,mul", "--reserve", "r9", "--wipe", "--prefix", "fe", "--effort", 0)
    fieldsmith("generate", "2^127 − 1", "--target", "cortex-m4", *options, "-o", tmp_path)
    command = shlex.split(json.loads((tmp_path / "fe.json").read_text())["command"])
    assert fieldsmith(*command[1:], "--check", cwd=tmp_path).returncode == 0


def test_a_failed_check_writes_nothing(tmp_path):
    script = (
        "import generator.algebra.operations as o, generator.cli as c;"
        "o.STRAIGHT_LINE['add'] = o.STRAIGHT_LINE['sub']; c.main()"
    )
    arguments = ("generate", "p248_5", *QUICK, "--ops", "add", "-o", tmp_path / "new")
    result = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=False
    )
    assert result.returncode == 1
    assert "p248_5_add refuted" in result.stderr
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("2^64+1", *QUICK), "composite"),
        (("p434", "--target", "cortex-m4x"), "did you mean"),
        (("p434", *QUICK, "--ops", "mull"), "did you mean 'mul'"),
        (("p434", *QUICK, "--cpu", "cortex-a8"), "unknown cpu"),
        (("csidh512", *QUICK, "--redc", "large-radix"), "x is 2"),
        (("2^61-1", *QUICK, "--mul", "karatsuba"), "4 words"),
        (("2^255-19", *QUICK, "--ops", "exp3div4"), "3 mod 4"),
        (("p25519", *QUICK, "--nonresidue", "-1"), "-1 is a square modulo p; 2 is a nonresidue"),
        (("p434", *QUICK, "--form", "plain"), "here k is 434 and c has 433 bits"),
        (("2^9689-1", *QUICK), "the limit is 9216"),
        (("p434", *QUICK, "--prefix", "a-b"), "not a C identifier"),
        (("p434", *QUICK, "--prefix", "x\n"), "not a C identifier"),
        (("p434", *QUICK, "-o", "file/below"), "cannot write"),
        (("p434", *QUICK, "--effort", "much"), "not a valid integer"),
        (("p434",), "--target"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(tmp_path, arguments, cause):
    (tmp_path / "file").write_text("kept")
    assert_refused(fieldsmith("generate", *arguments, cwd=tmp_path), cause)
    assert contents(tmp_path) == {"file": b"kept"}


@pytest.mark.parametrize("command", ["verify", "prove"])
def test_a_truncated_manifest(tmp_path, command):
    (tmp_path / "m.json").write_text('{"format": 1, "ker')
    assert_refused(fieldsmith(command, tmp_path / "m.json"), "not complete")


def test_inspect_and_list():
    shape = fieldsmith("inspect", "p765z").stdout
    assert all(
        fact in shape for fact in ("2^384 * m - 1", "zero_mask = 0b100", "3 bits", "264 multiplies")
    )
    assert "does not apply" in fieldsmith("inspect", "csidh512").stdout
    listed = fieldsmith("list").stdout
    assert all(name in listed for name in ("p957z", "armv7-a", "karatsuba", "fp2_inv"))


def test_help_loads_nothing_heavy():
    script = "import sys, generator.cli.commands; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"unicorn", "capstone", "jinja2", "gmpy2"} & set(loaded.stdout.split())


def test_every_command_has_an_example_and_there_is_a_version():
    commands = [
        *cli.fieldsmith.commands.values(),
        *cli.fieldsmith.commands["search"].commands.values(),
    ]
    assert [command.name for command in commands if "Example" not in command.help] == []
    assert re.fullmatch(r"fieldsmith \d+\.\d+\.\d+\n", fieldsmith("--version").stdout)


@pytest.mark.parametrize(
    ("words", "typed", "offered"),
    [
        ("", "ver", ["verify"]),
        ("generate", "p76", ["p765", "p765z"]),
        ("compare p434 --target", "aarch64,x86-64-", ["aarch64,x86-64-ifma"]),
        ("formula xdbl --target", "acc", ["accelerator"]),
    ],
)
def test_completion(words, typed, offered):
    shell = ShellComplete(cli.fieldsmith, {}, "fieldsmith", "")
    assert [item.value for item in shell.get_completions(words.split(), typed)] == offered


@pytest.mark.parametrize("command", ["verify", "prove"])
def test_junit_has_a_case_for_each_kernel_and_names_the_failure(tmp_path, command):
    manifest = build(tmp_path, "2^61-1", ops="mul,add")
    edit_source(manifest, "umaal", "umull")
    done = fieldsmith(command, manifest, "--junit", tmp_path / "new" / "r.xml")
    suite = ElementTree.parse(tmp_path / "new" / "r.xml").find("testsuite")
    assert (done.returncode, suite.get("tests"), suite.get("failures")) == (1, "3", "1")
    assert "f_mul" in suite.find("testcase[@name='mul']/failure").get("message")


def test_junit_replaces_only_a_report_and_never_leaves_a_stale_one(tmp_path):
    manifest, report = build(tmp_path, "2^61-1", ops="add"), tmp_path / "r.xml"
    before = manifest.read_text()
    assert_refused(fieldsmith("verify", manifest, "--junit", manifest), "is not XML")
    assert manifest.read_text() == before
    report.write_text('<testsuites failures="0"/>')
    edit_source(manifest, "umaal", "nonsense")
    assert fieldsmith("verify", manifest, "--junit", report).returncode == 2
    assert ElementTree.parse(report).getroot().get("failures") == "1"


def test_a_spec_is_never_written_over(tmp_path):
    (tmp_path / "f.json").write_text("prime = 7")
    assert_refused(fieldsmith("generate", "f.json", *QUICK, "--ops", "add", cwd=tmp_path), "input")
    assert contents(tmp_path) == {"f.json": b"prime = 7"}


def test_a_bad_number_of_jobs_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("FIELDSMITH_JOBS", "many")
    assert_refused(fieldsmith("generate", "p434", *QUICK, cwd=tmp_path), "FIELDSMITH_JOBS must be")
