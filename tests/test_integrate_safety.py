"""`integrate` loses nothing to another run, to an edit or to a full disk."""

import errno
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import assert_refused, fieldsmith
from test_integrate import state, toy  # noqa: F401

from emulate import BadInput
from generator.cli.commands import fieldsmith as commands
from generator.integration import identity, recognition
from generator.integration.tree import RECORD, Tree
from generator.profiles import load_profile

PAUSED_RUN = """
import sys, generator.cli, generator.integration.tree as tree
change = tree.Tree.change
def paused(*arguments):
    print("paused", flush=True)
    input()
    change(*arguments)
tree.Tree.change = paused
generator.cli.main()
"""
QUICK = "-t", "x86-64", "--effort", "0", "--no-simd", "--no-verify"


@pytest.fixture
def tree(toy, monkeypatch):  # noqa: F811
    """In this process, the toy's profile passes for a bundled one."""
    profile = str(toy.parent / "toy.toml")
    monkeypatch.setattr("generator.profiles.bundled_profiles", lambda: {"toy": Path(profile)})
    monkeypatch.setattr(recognition, "bundled_profiles", lambda: ["toy"])
    assert load_profile("toy").library
    return toy


def run(tree, *more):
    arguments = ["integrate", str(tree), *(more if "--undo" in more else (*QUICK, *more))]
    return CliRunner().invoke(commands, arguments, catch_exceptions=False).output


@pytest.mark.parametrize("is_killed", [True, pytest.param(False, marks=pytest.mark.long)])
def test_one_run_at_a_time_and_no_lock_is_left(tree, is_killed):
    before = state(tree)
    command = [sys.executable, "-c", PAUSED_RUN, "integrate", tree, *QUICK]
    command += ["--profile", tree.parent / "toy.toml"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        assert first.stdout.readline() == b"paused\n"
        for more in ((), ("--undo",)):
            with pytest.raises(BadInput, match="another integrate is at work"):
                run(tree, *more)
        if is_killed:
            first.kill()
        first.communicate(b"\n")
    assert ("nothing to undo" if is_killed else "Restored") in run(tree, "--undo")
    assert state(tree) == before


@pytest.mark.parametrize("name", ["src/main.c", "old.c", "NAME", RECORD, "src/made/here/small.S"])
def test_an_edit_saved_during_the_run_stays(tree, monkeypatch, name):
    change, saved = Tree.change, {}

    def edit_first(*arguments):
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text("mine")
        saved.update(state(tree))
        change(*arguments)

    monkeypatch.setattr(Tree, "change", edit_first)
    with pytest.raises(BadInput, match=f"{name}' changed during this run"):
        run(tree)
    assert state(tree) == saved
    assert (tree / name).read_text() == "mine"


def test_an_edit_saved_during_undo_stays(tree):
    run(tree)
    (opened := Tree(tree)).protect_edits(force=False)
    (tree / "src/main.c").write_text("mine")
    before = state(tree)
    with pytest.raises(BadInput, match="changed during this run"):
        opened.undo()
    assert state(tree) == before


def test_the_advice_after_an_edit_works(tree):
    before = state(tree)
    run(tree)
    (tree / "src/main.c").write_text("mine")
    assert_refused(fieldsmith("integrate", tree, "--undo"), "move it away")
    (tree / "src/main.c").rename(tree.parent / "moved.c")
    run(tree, "--undo")
    assert state(tree) == before


def test_force_keeps_every_edit(tree):
    before = state(tree)
    run(tree)
    (tree / "src/main.c").write_text("first")
    assert "main.c.edited" in run(tree, "--force")
    (tree / "src/main.c").write_text("second")
    edited = state(tree)
    run(tree, "--undo", "--force", "--dry-run")
    assert state(tree) == edited
    assert "main.c.edited2" in run(tree, "--undo", "--force")
    after = state(tree)
    assert after.pop(Path("src/main.c.edited"))[0] == b"first"
    assert after.pop(Path("src/main.c.edited2"))[0] == b"second"
    assert after == before


@pytest.mark.parametrize("text", ["", "{", '{"format":1,"made_by":"0.1.0","files":{}}'])
def test_a_lost_record_gets_advice(tree, text):
    (tree / RECORD).write_text(text)
    for more in ((), ("--undo",)):
        with pytest.raises(BadInput, match=r"is damaged.*fresh copy.*delete this file"):
            run(tree, *more)


def test_a_record_of_another_runs_files_gets_advice(tree):
    run(tree)
    (tree / RECORD).unlink()
    name = "src/made/here/small.S"
    Tree(tree).change({name: (tree / name).read_bytes() + b"\n"}, "a second run")
    with pytest.raises(BadInput, match="another run's files"):
        run(tree, "--undo")


def test_only_the_same_fieldsmith_finds_a_tree_up_to_date(tree, monkeypatch):
    run(tree)
    assert "up to date" in run(tree)
    record = json.loads((tree / RECORD).read_text())
    options = [("cpu", None), ("effort", 0), ("simd", False)]
    (tree / RECORD).write_text(json.dumps(record | {"made_by": f"0.1.0 x86-64 {options} False 1"}))
    assert "now has code" in run(tree)
    own = dict(identity.own_files())
    assert {"generator/profiles/sqisign.toml", "generator/templates/banner.j2"} <= {*own}
    own["generator/profiles/sqisign.toml"] = tree / "NAME"
    monkeypatch.setattr(identity, "own_files", own.items)
    assert "now has code" in run(tree)


def test_a_file_that_a_later_run_leaves_alone_is_the_users_again(tree):
    original = (tree / "old.c").read_bytes()
    run(tree)
    profile = tree.parent / "toy.toml"
    profile.write_text(profile.read_text().rpartition("[[library.edits]]")[0])
    run(tree, "--profile", str(profile))
    assert (tree / "old.c").read_bytes() == original
    (tree / "old.c").write_text("mine")
    run(tree, "--undo")
    assert (tree / "old.c").read_text() == "mine"


def test_a_full_disk_names_the_file_and_changes_nothing(tree, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "full")

    before = state(tree)
    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises(OSError, match=f"toy tree/{RECORD}"):
        Tree(tree).change({"old.c": b"new"}, "run")
    assert state(tree) == before
