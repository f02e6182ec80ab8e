"""Edits that break a kernel in ways that its results on the usual build do not show."""

import re
import shutil
from xml.etree import ElementTree

import pytest
from support import build, edit_manifest, fieldsmith, hand_written

import emulate
from emulate.errors import DoubtfulInput

LAST_RETURN = r"\n +ret\n"
LANE_INSERT = "ldr d0, [x0]; mov x9, #1234; mov v0.h[0], w9; str d0, [x0]"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folders = {}

    def of(target):
        if target not in folders:
            folders[target] = build(tmp_path_factory.mktemp(target), "p248_5", target, ops="add")
        return folders[target]

    return of


def edited(original, folder, target, pattern, replacement):
    """The last match is the one in the kernel, where there is one in a macro too."""
    shutil.copytree(original(target).parent, folder, dirs_exist_ok=True)
    text = (folder / "f.S").read_text()
    *_, found = re.finditer(pattern, text)
    new = found.expand(replacement).replace(";", "\n")
    (folder / "f.S").write_text(text[: found.start()] + new + text[found.end() :])
    return folder / "f.json"


def under(condition, line):
    return rf";{condition};{line};#endif\g<0>"


@pytest.mark.parametrize(
    ("target", "pattern", "replacement", "cause"),
    [
        ("x86-64-ifma", r"\n +vzeroupper", r";kmovq rbx, k1\g<0>", "kmovq r64, k"),
        ("aarch64", LAST_RETURN, rf";{LANE_INSERT}\g<0>", "does not know the form"),
        ("x86-64", LAST_RETURN, under("#ifdef __linux__", "not rbx"), "as built for Linux"),
        ("x86-64", LAST_RETURN, under("#ifdef __APPLE__", "not rbx"), "as built for Apple"),
        ("x86-64", LAST_RETURN, under("#ifdef NDEBUG", "not rbx"), "register rbx"),
        ("aarch64", LAST_RETURN, under("#ifdef _WIN32", "mov x18, x0"), "as built for Windows"),
        ("x86-64", r"mov +rdx, r8", "mov rdx, r9", "does not pass b on"),
        ("armv7-neon", r"bx +lr", "mov pc, lr", "ARM state"),
        ("x86-64", LAST_RETURN, ";pop rax;jmp rax;", "return address"),
        ("x86-64", LAST_RETURN, ";", "not an instruction"),
        ("aarch64", LAST_RETURN, r";paciasp\g<0>", "still signed"),
    ],
)
def test_a_breaking_edit_is_not_proved(original, tmp_path, target, pattern, replacement, cause):
    report = emulate.prove(edited(original, tmp_path, target, pattern, replacement))
    assert report.kernels["add"].proof.verdict != "proved"
    assert cause in "".join(report.failures)


@pytest.mark.parametrize("target", ["cortex-m4f", "armv7-neon", "aarch64", "x86-64", "x86-64-ifma"])
def test_every_branch_of_a_generated_file_is_covered(original, target):
    report = emulate.prove(original(target))
    assert (report.failures, report.coverage.missed) == ([], ())
    assert {"Linux", "Apple", "Rust"} <= set(report.coverage.builds)


def test_the_verdict_names_its_ranges_and_what_it_leaves_out(tmp_path):
    body = "ldr r1, [r1];\n#ifdef FAST\nnop\n#endif\nldr r2, [r2]; add r1, r2; str r1, [r0]; bx lr"
    contract = {"below": {"a": "0x1", "b": "0x1"}}
    done = fieldsmith("prove", hand_written(tmp_path, body, "add", contract=contract))
    assert done.returncode == 0
    assert "a, b < 0x1; r < p" in done.stdout
    assert "Not covered: add on every a and b below p." in done.stdout
    assert re.search(r"Not covered: hand.S:\d+: #ifdef FAST", done.stdout)


def test_no_proof_stands_beside_a_failed_test(original, monkeypatch):
    monkeypatch.setattr("emulate.run.testing.mismatch", lambda *_: "a planted failure")
    row = emulate.check(original("cortex-m4f")).kernels["add"]
    assert (bool(row.verification.failure), row.proof.verdict) == (True, "refuted")


def test_one_command_checks_many_manifests(original, tmp_path):
    wrong = edited(original, tmp_path, "armv7-neon", r"bx +lr", "mov pc, lr")
    manifests, junit = (wrong, original("cortex-m4f")), tmp_path / "all.xml"
    assert fieldsmith("prove", *manifests, "--junit", junit).returncode == 1
    assert [suite.get("failures") for suite in ElementTree.parse(junit).getroot()] == ["1", "0"]
    done = fieldsmith("verify", tmp_path / "missing.json", manifests[1])
    assert (done.returncode, "verified" in done.stdout) == (2, True)


def test_a_misspelt_key_gets_the_nearest(tmp_path):
    manifest = hand_written(tmp_path, "bx lr", "copy")
    edit_manifest(manifest, lambda document: document.update(execute_onyl=True))
    with pytest.warns(
        DoubtfulInput, match="'execute_onyl' is ignored; did you mean 'execute_only'"
    ):
        emulate.load_manifest(manifest)
