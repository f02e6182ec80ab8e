"""No command replaces a file that fieldsmith did not write, or wrote for another prime."""

import errno
import json
import os
import resource
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from support import ROOT, assert_refused, build, fieldsmith, first_is_quick

import emulate
import generator
from emulate import BadInput
from generator.accelerator.files import microcode_claim
from generator.cli.commands import fieldsmith as commands
from generator.emit.marks import mark_of
from generator.emit.ownership import objections
from generator.profiles import bundled_profiles, load_profile

P, OTHER = 2**61 - 1, 2**61 - 229
QUICK = "--effort 0 --no-verify"
PACKAGE = f"package {{}} -o . --prefix f --ops add -t riscv64 {QUICK} --lang"
RUNS = {
    "kernels": f"generate {{}} -t aarch64 --ops add --selftest --lang rust --dump-ir {QUICK}",
    "c": f"generate {{}} -t c64 --ops add {QUICK}",
    "profile": f"generate {{}} -t aarch64 --profile ../mine.toml {QUICK}",
    "formulas": f"formula ../first.formula ../second.formula --prime {{}} -t aarch64 {QUICK}",
    "circuit": "formula ../first.formula --prime {} -t accelerator --rtl --no-verify",
    "library": f"{PACKAGE} c",
    "crate": f"{PACKAGE} rust",
}
LONG_STEPS = (
    "generator.compiler.kernels.Compiler.straight",
    "generator.accelerator.files.design_for",
    "generator.accelerator.reports.exchange_rows",
    "emulate.adopt",
)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text('[files]\n"_one.c" = "one.j2"\n[kernels.add]\n')
    (tmp_path / "one.j2").write_text("int words = {{ words }};\n")
    (tmp_path / "first.formula").write_text("field fp\nin x\nout x\nx = x * x")
    (tmp_path / "second.formula").write_text("field fp\nin x\nout x\nx = x + x")
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    return tmp_path / "out"


def run(command):
    result = CliRunner().invoke(commands, command.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def contents(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def assert_stays(folder, command, cause):
    before = contents(folder)
    with pytest.raises(BadInput, match=cause):
        run(command)
    assert contents(folder) == before


def forbid_long_steps(patch):
    for name in LONG_STEPS:
        patch.setattr(name, lambda *_, **__: pytest.fail("the long run began"))


@pytest.mark.parametrize("kind", first_is_quick(RUNS))
def test_each_file_of_the_users_stays_until_forced(here, monkeypatch, kind):
    run(command := RUNS[kind].format(P))
    made = contents(here)
    # For the files with no banner, those beside them vouch.
    names = [x for x in made if not x.endswith((".in", "_one.c", "generated-files.txt", ".sha256"))]
    with monkeypatch.context() as patch:
        forbid_long_steps(patch)
        for name in names:
            (here / name).write_text("/* mine, not from fieldsmith generate p434 */")
            assert_stays(here, command, f"{name}' was not written by fieldsmith.*--force")
            (here / name).write_bytes(made[name])
    for name in made:
        (here / name).write_text("mine")
    run(f"{command} --force")
    assert contents(here) == made


@pytest.mark.parametrize("kind", first_is_quick(RUNS))
def test_only_the_same_prime_replaces_earlier_files(here, monkeypatch, kind):
    run(RUNS[kind].format(P))
    made = contents(here)
    for name, data in made.items():
        (here / name).write_bytes(data.replace(b"\n", b"\r\n") + b"\r\n")
    with monkeypatch.context() as patch:
        forbid_long_steps(patch)
        assert_stays(here, RUNS[kind].format(OTHER), f"another prime, {P:#x}.*--force")
    run(RUNS[kind].format(P))
    assert contents(here) == made
    run(RUNS[kind].format(OTHER) + " --force")
    assert contents(here) != made


@pytest.mark.parametrize("kind", first_is_quick(["kernels", "formulas", "circuit"]))
def test_each_file_alone_names_its_prime(here, kind):
    run(RUNS[kind].format(P))
    marks = (mark_of(path) for path in here.iterdir() if path.suffix != ".rom")
    assert {mark.prime for mark in marks} == {P}


def test_the_command_refuses_in_one_line(here):
    for name in ("fp.c", "fp.h", "fp.S"):
        (here / name).write_text("mine")
    done = fieldsmith("generate", P, "-t", "c64", "--prefix", "fp")
    assert_refused(done, "'fp.c' was not written by fieldsmith")
    assert set(contents(here).values()) == {b"mine"}


@pytest.mark.parametrize("name", ["p61_one.c", "f.pc.in", "generated-files.txt"])
def test_nothing_vouches_for_a_file_that_no_earlier_run_wrote(here, name):
    run(RUNS["c"].format(P))
    (here / name).write_text("mine")
    assert_stays(here, RUNS["profile" if name[-1] == "c" else "library"].format(P), name)


def test_a_file_saved_during_the_run_stays(here, monkeypatch):
    def save(*_):
        (here / "p61_second.h").write_text("mine")

    monkeypatch.setattr("generator.cli.shared.Progress.__call__", save)
    with pytest.raises(BadInput, match=r"p61_second\.h' was not written"):
        run(RUNS["formulas"].format(P))
    assert contents(here) == {"p61_second.h": b"mine"}


@pytest.mark.parametrize("folder", ["x86-64", "armv7-neon", "aarch64-sve"])
def test_released_kernels_are_replaced_for_their_own_prime(here, folder):
    shutil.copytree(ROOT / "tests/released/kernels" / folder, here, dirs_exist_ok=True)
    (here / "m61.json").unlink()
    (here / "m61.ir").write_text("function m61_add(r, a, b)\n    ; a + b\n")
    command = RUNS["kernels"] + " --prefix m61"
    assert_stays(here, command.format(OTHER), "m61.S' is for another prime")
    run(command.format(P))


@pytest.mark.parametrize("kind", first_is_quick(["formulas", "kernels"]))
def test_an_intermediate_form_with_no_banner_is_replaced(here, kind):
    run(command := RUNS[kind].format(P) + " --dump-ir")
    made = contents(here)
    for path in here.glob("*.ir"):
        path.write_text(path.read_text().partition("\n\n")[2])
    run(command)
    assert contents(here) == made


def test_released_microcode_is_replaced(here):
    shutil.copytree(ROOT / "tests/released/microcode", here, dirs_exist_ok=True)
    command = "formula xdbl --prime {} -t accelerator --prefix m61 --no-verify"
    assert_stays(here, command.format(OTHER), "another prime")
    run(command.format(P))


@pytest.mark.parametrize("name", bundled_profiles())
def test_the_extra_files_of_bundled_profiles_have_banners(here, name):
    for template in load_profile(name).files.values():
        (here / "file").write_text(template.replace("{{ command }}", "fieldsmith generate p434 "))
        assert mark_of(here / "file").prime == generator.load_spec("p434").p
    assert load_profile(name).kernels


def test_a_manifest_for_hand_written_code_stays(here):
    command = RUNS["c"].format(P) + " --prefix add127"
    for name in ("add127.S", "add127.json"):
        shutil.copy(ROOT / "docs/example" / name, here)
    assert_stays(here, command, "add127.json' was not written")
    copied = json.loads(generator.generate(P, "aarch64", ops="add", effort=0).manifest)
    (here / "add127.json").write_text(json.dumps(copied | {"source": "add127.S"}))
    assert_stays(here, command, "add127.json' was not written")


def test_not_even_force_replaces_an_input(here):
    (here / "f.h").write_text("prime = 7")
    assert_stays(here, RUNS["c"].format("f.h") + " --prefix f --force", "is an input")
    assert_stays(here, RUNS["library"].format("f.h") + " --force", "is an input")


def test_the_python_api(here):
    first, second = (generator.generate(p, "c64", ops="add", effort=0) for p in (P, OTHER))
    first.write(here)
    with pytest.raises(BadInput, match=r"another prime.*force=True"):
        second.write(here)
    assert not first.differences(here)
    second.write(here, force=True)
    assert not second.differences(here)


def test_an_exchange_is_refused_at_once(here, monkeypatch):
    forbid_long_steps(monkeypatch)
    (here / "p434_accelerator_script.rom").write_text("00\n")
    assert_stays(here, "exchange p434 --rtl", r"script\.rom' was not written.*--force")


@pytest.mark.long
def test_an_exchange_knows_its_own_files(here):
    run("exchange p434 --rtl --multipliers 2")
    claim = microcode_claim(generator.load_spec("p434").p, "p434_exchange_2", "p434", True)
    assert contents(here).keys() == {*claim.names}
    assert not list(objections(here, claim))


def test_a_package_leaves_the_users_files_alone(here):
    run(RUNS["library"].format(P))
    names = ".git/HEAD", "build/CMakeCache.txt", "target/x", "Cargo.lock", "src/riscv64/mine.c"
    own = dict.fromkeys((*names, "tests/test.c", "../outside"), b"mine")
    for name, data in own.items():
        (here / name).parent.mkdir(exist_ok=True)
        (here / name).write_bytes(data)
    with (here / "generated-files.txt").open("a") as record:
        record.write("../outside\n")
    run(RUNS["crate"].format(P))
    assert {name: (here / name).read_bytes() for name in own} == own
    assert not {"CMakeLists.txt", "f.pc.in", "src/c64/f.c"} & contents(here).keys()


def test_adopt_is_refused_at_once(here, monkeypatch):
    shutil.copy(ROOT / "docs/example/add127.S", here)
    build(here, P, ops="add")
    forbid_long_steps(monkeypatch)
    command = "adopt add127.S --prime 2^127-1 --target cortex-m4 -o f.json"
    assert_stays(here, command, "exists and differs.*--force")


def test_junit_replaces_no_other_xml(here, monkeypatch):
    build(here, P, ops="add")
    (here / "pom.xml").write_text('<?xml version="1.0"?>\n<project/>')
    assert_stays(here, "verify f.json --junit pom.xml", "will not replace")
    monkeypatch.setattr("generator.cli.verify.show", lambda _: shutil.copy("pom.xml", "new.xml"))
    with pytest.raises(BadInput, match="will not replace"):
        run("verify f.json --junit new.xml")


def test_an_edited_spec_from_a_search_stays(here):
    run(command := "search twins --bound 7 --method pell --specs . --best 1")
    run(command)
    [spec] = here.iterdir()
    spec.write_text(spec.read_text() + "reduced = true\n")
    assert_stays(here, command, "exists and differs.*--force")
    run(f"{command} --force")
    assert "reduced" not in spec.read_text()


def test_converted_constants_keep_their_line_ends_mode_and_link(here):
    table = "#elif RADIX == 32\n{1}\n#elif RADIX == 64\n"
    table += "#if defined(SQISIGN_GF_IMPL_BROADWELL)\n{0x500000007}\n"
    (real := here / "real.c").write_bytes(table.replace("\n", "\r\n").encode())
    real.chmod(0o640)
    (here / "link.c").symlink_to(real)
    run("sqisign-constants link.c")
    assert b"\r\n{0x7, 0x5}\r\n" in real.read_bytes()
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("command", "most_bytes", "place"),
    first_is_quick(
        [
            ("search twins --bound 7 --method pell --checkpoint saved", 80, "saved"),
            ("verify f.json", 600, "/temporary"),
            ("prove f.json", 4500, "/temporary"),
            (RUNS["c"].format(P), 600, "/temporary"),
        ]
    ),
)
def test_a_write_with_no_room_names_its_path(here, command, most_bytes, place):
    build(here, P, "x86-64", ops="add")
    (here / "temporary").mkdir()
    done = subprocess.run(
        [sys.executable, "-B", "-m", "generator", *command.split()],
        env=os.environ | {"TMPDIR": str(here / "temporary")},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2
    assert place in done.stderr.splitlines()[-1]
    assert os.strerror(errno.EFBIG) in done.stderr.splitlines()[-1]


def test_a_full_disk_is_no_verdict_on_the_code(here, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "full", "there")

    monkeypatch.delenv("FIELDSMITH_TRACEBACK")
    monkeypatch.setattr("emulate.checks.report.verify_kernel", fail)
    with pytest.raises(OSError, match="there"):
        emulate.verify(build(here, P, ops="add"))
