"""A package is made again from its own folder, and keeps what the user has put there."""

import re
import shlex
import shutil
import tomllib

import pytest
from support import assert_refused, fieldsmith

from generator.packaging.metadata import CARGO, Earlier, with_users_metadata

QUICK = ("--ops", "add", "--target", "c64", "--effort", 0, "--no-verify")
PROGRAM = b"# mine\r\nprime = 2^61 - 1\r\ndef twice(a: Fp) -> Fp:\r\n    return a + a\r\n"
IMPORTING = """seed = 1147
prime = (seed - 1)^2 * (seed^4 - seed^2 + 1) // 3 + seed
b = 1
xi = Fp2(2, 1)
twist_b = b * xi
from pairings import g1_is_on_curve
"""
LANGUAGES = ["c", pytest.param("rust", marks=pytest.mark.long)]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def run(folder, *words):
    result = fieldsmith("package", *words, cwd=folder)
    assert result.returncode == 0, result.stderr


def again(folder):
    [command] = re.findall("fieldsmith package (.*)", (folder / "README.md").read_text())
    run(folder, *shlex.split(command), "--no-verify")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def words_for(language):
    return "--lang", language, "--prefix", "f", "--formula", "own.program", *QUICK


def made(tmp_path, language="c"):
    (tmp_path / "own.program").write_bytes(PROGRAM)
    run(tmp_path, *words_for(language))
    return tmp_path / "f"


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_readmes_command_gives_the_same_files(tmp_path, language):
    (mine := tmp_path / "mine").mkdir()
    files = {
        "-a $(b) 'c'*.program": PROGRAM,
        "2 f.toml": b'prime = "2^61-1"\nreduced = true\n',
        "xdbl": b"field fp\nin a\nout b\nb = 3 * a\n",
    }
    for name, data in files.items():
        (mine / name).write_bytes(data)
    program, spec, formula = (mine / name for name in files)
    formulas = "--formula", program, "--formula", formula, "--formula", "xadd"
    run(tmp_path, spec, "--lang", language, *formulas, *QUICK, "--no-wipe", "-o", "first")
    shutil.rmtree(mine)
    first = contents(moved := (tmp_path / "first").rename(tmp_path / "moved"))
    assert {x for name, x in first.items() if name.startswith("inputs/")} == {*files.values()}
    for name in first:
        if name.endswith(".json"):
            (moved / name).unlink()
    again(moved)
    assert contents(moved) == first


@pytest.mark.long
def test_a_program_keeps_its_import(tmp_path):
    (tmp_path / "curve.program").write_text(IMPORTING)
    run(tmp_path, "--lang", "c", "--formula", "curve.program", *QUICK, "-o", "f")
    assert (tmp_path / "f/inputs/curve.program").read_text() == IMPORTING


def test_a_file_in_the_folder_is_not_copied(tmp_path):
    (tmp_path / "own.program").write_bytes(PROGRAM)
    run(tmp_path, *words_for("c"), "-o", ".")
    assert "--formula ./own.program" in (tmp_path / "README.md").read_text()
    assert not (tmp_path / "inputs").exists()


def test_a_copy_follows_its_original_until_the_user_edits_it(tmp_path):
    copy = made(tmp_path) / "inputs/own.program"
    edit(tmp_path / "own.program", "twice", "double")
    run(tmp_path, *words_for("c"))
    edit(copy, "double", "two_times")
    again(tmp_path / "f")
    assert "f_two_times(" in (tmp_path / "f/f.h").read_text()
    refused = fieldsmith("package", *words_for("c"), cwd=tmp_path)
    assert_refused(refused, "own.program' differs from the file given")
    run(tmp_path, "2^61-1", "--lang", "c", "--prefix", "f", *QUICK, "--force")
    assert "two_times" in copy.read_text()


def test_two_inputs_cannot_share_a_name(tmp_path):
    for folder, text in ("a", 'prime = "2^61-1"'), ("b", "field fp\nin a\nout b\nb = a"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "x").write_text(text)
    refused = fieldsmith("package", "a/x", "--lang", "c", "--formula", "b/x", cwd=tmp_path)
    assert_refused(refused, "would be inputs/x")


def test_a_prime_is_needed_where_no_program_states_one(tmp_path):
    assert_refused(fieldsmith("package", "--lang", "c", cwd=tmp_path), "give a prime")


def test_cmakes_project_and_a_licence_stay(tmp_path):
    folder = made(tmp_path)
    (folder / "LICENSE").write_text("Mine")
    edit(folder / "CMakeLists.txt", "VERSION 0.1.0", 'VERSION 2.5.1 # (new)\n DESCRIPTION "a (b)"')
    before = contents(folder)
    again(folder)
    assert contents(folder) == before


@pytest.mark.long
def test_cargos_metadata_stays(tmp_path):
    manifest = made(tmp_path, "rust") / CARGO
    own = 'version = "2.0.0" # mine\nlicense = "MIT"\nauthors = ["A"]'
    edit(manifest, 'version = "0.1.0"', own)
    edit(manifest, 'name = "f"', 'name = "my-field"')
    edit(manifest, "Constant-time", "My")
    edit(manifest, "[dependencies]\n", '[dependencies]\nhex = "0.4"\n')
    before = manifest.read_text()
    again(manifest.parent)
    assert manifest.read_text() == before
    run(tmp_path, *words_for("c"))
    assert manifest.read_text() == before
    manifest.write_text(before + "[")
    assert_refused(fieldsmith("package", *words_for("rust"), cwd=tmp_path), "is not valid TOML")


def test_what_the_code_needs_is_put_into_cargos_file():
    users = """[package]
        name = "old"
        version = "3.0.0"
        description = "Constant-time arithmetic modulo a 61-bit prime"
        links = "old"
        [features]
        default = []
        [dependencies]
        a = { version = "1", features = ["mine"] }
        b = { workspace = true }
        [build-dependencies]
        cc = "1"
    """
    ours = """[package]
        name = "new"
        version = "0.1.0"
        description = "Constant-time arithmetic modulo a 127-bit prime"
        [features]
        default = ["a"]
        [dependencies]
        a = { version = "2", features = ["ours"], optional = true }
        b = { version = "1" }
        c = "1"
    """
    merged = with_users_metadata(CARGO, users, ours, Earlier("old", ["native/portable.c"]))
    package = tomllib.loads(ours)["package"] | {"version": "3.0.0"}
    a = {"version": "2", "features": ["mine", "ours"], "optional": True}
    assert tomllib.loads(merged) == {
        "package": package,
        "features": {"default": []},
        "dependencies": {"a": a, "b": {"workspace": True}, "c": "1"},
    }


def test_a_list_with_no_digests_beside_it_still_serves(tmp_path):
    """Version 0.1.0 wrote only the list."""
    folder = made(tmp_path)
    fresh = contents(folder)
    shutil.rmtree(folder / "inputs")
    (folder / "generated-files.sha256").unlink()
    edit(folder / "generated-files.txt", "generated-files.sha256\n", "src/c64/gone.c\n")
    shutil.copy(folder / "src/c64/f.c", folder / "src/c64/gone.c")
    run(tmp_path, *words_for("c"))
    assert contents(folder) == fresh
