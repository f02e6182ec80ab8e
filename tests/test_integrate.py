"""`integrate`, on a toy library with a profile of its own."""

import shutil
import subprocess

import pytest
from support import assert_refused, fieldsmith, needs_host, run_tool

from emulate import BadInput
from generator.cli.integrate import _contents
from generator.integration.changes import changed
from generator.integration.tree import RECORD, Tree, digest
from generator.integration.work import Integration
from generator.profiles.library import Change

MAIN = """#include <stdint.h>
#include <stdio.h>
typedef uint64_t word;

static void
toy_add(word *r, const word *a, const word *b)
{
    if (a) { *r = 0; /* } is wrong on purpose */ }
}

int main(void) {
    word x[2] = {3, 4};
    toy_add(x, x, x + 1);
    for (int i = 0; i < 5; i++) { x[0] = 0; }
    printf("%d", (int)x[0]);
}
"""
PROFILE = """
[kernels]
add = { symbol = "toy_add" }

[library]
name = "Toy"
version = "1"
targets = ["x86-64", "aarch64"]
marks = { NAME = "toy" }
version_marks = { NAME = "toy 1" }
digests = { "src/main.c" = "%s" }
formulas = { climb = { source = "climb.formula", form = "repeat" } }
sets = [
    { prime = "2^61-1", prefix = "small", if_present = "src", folder = "src/made/here" },
    { prime = "2^89-1", if_present = "absent", folder = "absent" },
]

[[library.edits]]
file = "src/main.c"

[[library.edits.changes]]
function = "toy_add"
drop = "function"
put = '''
#include "made/here/{{ prefix }}.h"
#include "made/here/{{ prefix }}_formulas.h"
'''

[[library.edits.changes]]
function = "main"
at = "for "
drop = "block"
put = "{{ prefix }}_formulas_climb(x, x, 5);"

[[library.edits.changes]]
simd = true
put = "#error this is only for a build in lanes"

[[library.edits]]
file = "old.c"
changes = [{ drop = "file" }]
"""
FORMULA = 'climb = { source = "climb.formula", form = "repeat" }'
PROGRAM = """def climb(x: Fp, n: Count) -> Fp:
    for _ in range(n):
        x = x + x
    return x
"""


@pytest.fixture
def toy(tmp_path):
    (tree := tmp_path / "toy tree/src").mkdir(parents=True)
    (tree / "main.c").write_bytes(MAIN.replace("\n", "\r\n").encode())
    (tree / "main.c").chmod(0o750)
    (tree.parent / "NAME").write_text("toy 1")
    (tree.parent / "old.c").write_bytes(b"caf\xe9, with no end of line")
    (tmp_path / "toy.toml").write_text(PROFILE % digest(MAIN.encode()))
    (tmp_path / "climb.formula").write_text("field fp\nin x, step\nout x\nx = x + step")
    return tree.parent


def integrate(tree, *more, target="x86-64"):
    quick = "--effort", 0, "--no-simd", "--profile", tree.parent / "toy.toml"
    return fieldsmith("integrate", tree, "--target", target, *quick, *more)


def state(tree):
    paths = (path for path in tree.rglob("*") if path.name != RECORD)
    return {x.relative_to(tree): x.is_dir() or (x.read_bytes(), x.stat().st_mode) for x in paths}


@needs_host("x86-64")
def test_the_library_builds_and_undo_restores_every_byte(toy):
    before = state(toy)
    assert "tested and proved" in integrate(toy).stdout
    run_tool("gcc", "-Wall", toy / "src/main.c", *toy.rglob("*.S"), "-o", toy.parent / "main")
    assert run_tool(toy.parent / "main") == "27"
    after, record = state(toy), (toy / RECORD).read_bytes()
    assert b"\n" not in (toy / "src/main.c").read_bytes().replace(b"\r\n", b"")
    assert integrate(toy).returncode == 0
    assert (state(toy), (toy / RECORD).read_bytes()) == (after, record)
    assert integrate(toy, "--no-verify", target="aarch64").returncode == 0
    assert state(toy) != after
    assert fieldsmith("integrate", toy, "--undo").returncode == 0
    assert state(toy) == before
    assert not (toy / RECORD).exists()
    assert "nothing to undo" in fieldsmith("integrate", toy, "--undo").stdout


def with_a_program(toy, text, keys=""):
    """In place of the formula."""
    (toy.parent / "own.program").write_text(text)
    profile = toy.parent / "toy.toml"
    use = f'own = {{ source = "own.program"{keys} }}'
    profile.write_text(profile.read_text().replace(FORMULA, use))


@pytest.mark.long
@needs_host("x86-64")
def test_a_program_goes_into_the_library_on_its_own_targets(toy):
    with_a_program(toy, PROGRAM, ', targets = ["x86-64"], simd = false')
    assert "tested and proved" in integrate(toy).stdout
    run_tool("gcc", "-Wall", toy / "src/main.c", *toy.rglob("*.S"), "-o", toy.parent / "main")
    assert run_tool(toy.parent / "main") == str(7 * 2**5)
    assert integrate(toy, "--no-verify", target="aarch64").returncode == 0
    assert [path.name for path in toy.rglob("*.S")] == ["small.S"]


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        (PROGRAM, ', form = "repeat"', "own is a program, which takes no points and no form"),
        (PROGRAM.replace("climb", "one"), "", "small_formulas.h needs the name one for itself"),
    ],
    ids=["form", "name"],
)
def test_a_program_that_does_not_fit_is_refused(toy, text, keys, cause):
    with_a_program(toy, text, keys)
    before = state(toy)
    assert_refused(integrate(toy), cause)
    assert state(toy) == before


def test_a_dry_run_writes_nothing_and_its_patch_does_the_same(toy):
    (toy / "old.c").write_text("no end of line")
    (toy / "src/main.c").write_text(MAIN)
    before, patch = state(toy), integrate(toy, "--dry-run").stdout
    assert state(toy) == before
    patched = shutil.copytree(toy, toy.parent / "patched")
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=patched, check=True)
    integrate(toy, "--no-verify")
    texts = [{x: y is True or y[0] for x, y in state(each).items()} for each in (patched, toy)]
    assert texts[0] == texts[1]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("NAME", "other", "not the top folder of a known library"),
        ("NAME", "toy 2", "a version of Toy that was not tried; use 1"),
        ("src/main.c", MAIN + "/* mine */", "main.c' differs from that of Toy 1"),
        ("src/made/here/small.S", "mine", "small.S' is in the way"),
        (RECORD, "{", "is damaged"),
    ],
    ids=["library", "version", "edited", "taken", "record"],
)
def test_a_tree_that_is_not_as_expected_is_left_alone(toy, name, text, cause):
    (toy / name).parent.mkdir(parents=True, exist_ok=True)
    (toy / name).write_text(text)
    before = state(toy)
    assert_refused(integrate(toy), cause)
    assert state(toy) == before


def test_a_later_edit_of_the_users_is_never_lost(toy):
    integrate(toy, "--no-verify")
    (toy / "src/main.c").write_text("mine")
    before = state(toy)
    assert_refused(integrate(toy), "main.c' has changed since")
    assert_refused(integrate(toy, "--undo"), "main.c' has changed since")
    assert state(toy) == before


def test_a_link_out_of_the_tree_is_not_followed(toy):
    (toy / "old.c").rename(toy.parent / "outside.c")
    (toy / "old.c").symlink_to(toy.parent / "outside.c")
    assert_refused(integrate(toy), "leads out of")


def test_an_interrupted_run_can_be_undone(toy, monkeypatch):
    before, move, moved = state(toy), shutil.move, []

    def fail_later(*paths):
        if len(moved) == 3:
            raise OSError
        moved.append(move(*paths))

    work = Integration(tree := Tree(toy), "x86-64", str(toy.parent / "toy.toml"), {"effort": 0})
    contents = _contents(work, checks=False)
    with monkeypatch.context() as patched, pytest.raises(OSError):
        patched.setattr(shutil, "move", fail_later)
        tree.change(contents, "run")
    assert state(toy) != before
    assert fieldsmith("integrate", toy, "--undo").returncode == 0
    assert state(toy) == before


def test_other_refusals(toy):
    assert_refused(integrate(toy, target="cortex-m4"), "Toy cannot take cortex-m4")
    assert_refused(fieldsmith("integrate", toy, "-t", "x86-64"), "SQIsign")
    assert_refused(fieldsmith("integrate", toy / "NAME", "-t", "x86-64"), "is not a folder")
    assert_refused(fieldsmith("integrate", toy), "give --target")


@pytest.mark.parametrize(
    ("change", "result"),
    [
        (Change(function="f", drop="body", put="new\n"), "void f(void) {\nnew\n}\nint g;\n"),
        (Change(function="f", at="a", nth=2, put="b"), 'void f(void) { a("a}"); ba(); }\nint g;\n'),
        (Change(at="a", nth=0, drop="match", put="b"), 'void f(void) { b("b}"); b(); }\nint g;\n'),
    ],
)
def test_changes(change, result):
    assert changed('void f(void) { a("a}"); a(); }\nint g;\n', change) == result


def test_a_place_that_is_missing_is_named():
    with pytest.raises(BadInput, match="does not define g"):
        changed("void g(void);\n", Change(function="g"))
