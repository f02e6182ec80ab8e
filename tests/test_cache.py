"""The cache spares work, and never changes a result."""

import os
import subprocess
import sys
from dataclasses import dataclass
from functools import partial

import pytest
from support import ROOT, edit_manifest, edit_source, first_is_quick

import generator
from emulate.checks import report
from emulate.checks.verdicts import Results
from emulate.model.fingerprints import Fingerprints
from emulate.model.operations import OPERATIONS
from emulate.run.builds import Coverage
from emulate.system.cache import Cache
from generator.compiler.formulas import compile_formula
from generator.compiler.kernels import Compiler
from generator.compiler.tuned import tuning_from

PRIME = 2**61 - 1
PROGRAM = """
def f(a: Fp, b: Fp) -> Fp:
    return a * b + a
"""
WITH_A_FUNCTION = """
def _step(a, b):
    for _ in range(40):
        a, b = a * b + a, b^2 - a
    return a + b

def f(a: Fp, b: Fp) -> Fp:
    return _step(_step(a, b), a) + _step(b, b)
"""


def cache_in(folder, version="1", is_current=lambda: True):
    return Cache(folder / "cache", version, is_current)


class Work:
    """Compiles and checks with a cache, and notes each kernel that is really tuned or proved."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self.cache = cache_in(folder)
        self.tuned = set()
        self.proved = set()
        straight = Compiler.straight
        prove_kernel = report.prove_kernel

        def tune(compiler, plan, kernels):
            self.tuned.add(kernels[0].name)
            return straight(compiler, plan, kernels)

        def prove(manifest, image, kernel, time_limit):
            self.proved.add(kernel.name)
            return prove_kernel(manifest, image, kernel, time_limit)

        monkeypatch.setattr(Compiler, "straight", tune)
        monkeypatch.setattr(report, "prove_kernel", prove)
        monkeypatch.setattr("emulate.run.testing._MOST_CASES", 12)

    def made(self, make, *arguments, **options):
        self.tuned.clear()
        with tuning_from(self.cache):
            return make(*arguments, **{"effort": 0, "prefix": "f", **options})

    def program(self, text, target="x86-64", **options):
        (path := self.folder / "mine.program").write_text(text)
        output = self.made(compile_formula, path, PRIME, target, **options)
        return output.write(self.folder, force=True)

    def check(self, manifest, **options):
        self.proved.clear()
        return report.check(manifest, cache=self.cache, **options)


@pytest.fixture
def in_every_build(tmp_path, monkeypatch):
    return Work(tmp_path, monkeypatch)


@pytest.fixture
def work(in_every_build, monkeypatch):
    monkeypatch.setattr(report, "survey", lambda _: ([], Coverage()))
    return in_every_build


def named(names, start):
    [name] = (each for each in names if each.startswith(start))
    return name


def test_an_edited_line_redoes_only_what_it_changes(work):
    first = work.check(work.program(PROGRAM, plain=True))
    assert first.passed
    assert (work.tuned, work.proved) == ({"mul", "add"}, {"f", "mul", "add"})
    edited = work.program(PROGRAM.replace("+", "-"), plain=True)
    second = work.check(edited)
    assert (work.tuned, work.proved) == ({"sub"}, {"f", "sub"})
    assert second.passed
    assert second.kernels["mul"] == first.kernels["mul"]


@pytest.mark.long
def test_a_function_keeps_its_proof_until_its_own_meaning_changes(in_every_build):
    work = in_every_build
    program = partial(work.program, optimize="size")
    assert work.check(program(WITH_A_FUNCTION)).passed
    step = named(work.proved, "call")
    assert work.check(program("\n" + WITH_A_FUNCTION.replace("(b, b)", "(b, a)"))).passed
    assert (work.tuned, work.proved) == (set(), {"f"})
    assert work.check(program(WITH_A_FUNCTION.replace("b^2 - a", "a - b^2"))).passed
    assert {"f", step} <= work.proved


def test_one_changed_instruction_is_checked_anew_with_its_caller(work):
    manifest = work.program(PROGRAM, plain=True)
    assert work.check(manifest).passed
    edit_source(manifest, r"(?s)(function f_mine_add,.*?)\badd ", r"\1sub ")
    for _ in range(2):
        found = work.check(manifest)
        assert work.proved == {"add", "f"}
        assert found.kernels["add"].proof.verdict == "refuted"
        assert found.kernels["f"].failures


def wrong_constant(manifest):
    edit_source(manifest, r"(?s)(constant \S*f_mine_mul_table\b.*?0x)[0-9a-f]", r"\g<1>7")


def weaker_callee(manifest):
    edit_manifest(manifest, lambda x: x["helpers"]["mul"]["contract"]["below"].update(r="any"))


def other_text(manifest):
    def change(document):
        kernel = document["kernels"]["f"]
        kernel["formula"] = [line.replace("+", "-") for line in kernel["formula"]]
        del kernel["digest"], kernel["contract"]["formula"]

    edit_manifest(manifest, change)


def wrong_on_apple(manifest):
    extra = r"\1\n#ifdef __APPLE__\n    mov rsi, rdx\n#endif\n"
    edit_source(manifest, r"(function f_mine_add,.*\n.*\n)", extra)


@pytest.mark.long
@pytest.mark.parametrize("spoil", [wrong_constant, weaker_callee, other_text, wrong_on_apple])
def test_a_verdict_does_not_outlive_what_it_rests_on(in_every_build, spoil):
    manifest = in_every_build.program(PROGRAM, plain=True)
    assert in_every_build.check(manifest).passed
    spoil(manifest)
    assert in_every_build.check(manifest).kernels["f"].failures


def test_a_test_does_not_stand_for_a_proof(work):
    manifest = work.made(generator.generate, PRIME, "x86-64", ops="add").write(work.folder)
    assert work.check(manifest, prove=False).kernels["add"].proof is None
    assert work.check(manifest).kernels["add"].proof.verdict == "proved"


LONG_PRIME = 2**127 - 1
TARGETS = [
    ("x86-64", {"ops": "mul,add", "lang": "rust", "dump_ir": True}),
    ("cortex-m4f", {"ops": "mul,fp2_mul,inv", "effort": 1}),
    ("aarch64", {"ops": "fp2_mul", "simd": True}),
    *((name, {"ops": "mul,add"}) for name in ("armv7-neon", "aarch64-sve", "x86-64-ifma", "c64")),
]


@pytest.mark.parametrize(("target", "options"), first_is_quick(TARGETS))
def test_warm_output_is_that_of_no_cache(work, target, options):
    fresh = generator.generate(LONG_PRIME, target, **{"effort": 0, "prefix": "f", **options})
    cold, warm = (work.made(generator.generate, LONG_PRIME, target, **options) for _ in range(2))
    assert work.tuned == set()
    assert fresh.files == cold.files == warm.files


@pytest.mark.parametrize(
    ("prime", "options"),
    [
        (2**61 - 31, {}),
        (PRIME, {"cpu": "zen5"}),
        (PRIME, {"wipe": False}),
        (PRIME, {"prefix": "g"}),
    ],
)
def test_another_prime_or_option_is_tuned_anew(work, prime, options):
    work.made(generator.generate, PRIME, "x86-64", ops="add")
    work.made(generator.generate, prime, "x86-64", ops="add", **options)
    assert work.tuned == {"add"}


@pytest.mark.long
def test_a_warm_run_of_a_program_with_blocks_searches_for_nothing(work, monkeypatch):
    compiled = partial(work.made, compile_formula, "x25519", None, "x86-64", effort=1)
    cold = compiled()
    assert named(work.tuned, "block")
    monkeypatch.delattr(Compiler, "_best_answers")
    assert compiled().files == cold.files
    assert work.tuned == set()


def test_fingerprints_see_into_closures_and_refuse_what_is_foreign():
    @dataclass
    class Foreign:
        value: int

    fingerprint = Fingerprints()
    values = [1, True, "1", (1,), [1], {1}, {1: 1}, ((1,), 1), (1, (1,))]
    values += [partial(generator.generate, p) for p in (3, 5)]
    values += OPERATIONS.values()
    assert len({None, *map(fingerprint, values)}) == len(values) + 1
    assert fingerprint(Foreign(1)) is None
    assert fingerprint(sys.stdout) is None
    circle = []
    circle.append(circle)
    assert fingerprint(circle) is None


DAMAGE = {
    "empty": lambda data, other: b"",
    "cut short": lambda data, other: data[:-2],
    "one digit": lambda data, other: data.replace(b"[1]", b"[7]"),
    "not text": lambda data, other: b"\xff\n\x00" * 99,
    "another's": lambda data, other: other,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_entry_is_ignored_and_replaced(tmp_path, damage):
    cache = cache_in(tmp_path)
    cache.put("key", [1])
    [entry] = (tmp_path / "cache").iterdir()
    cache.put("other", [2])
    [other] = set((tmp_path / "cache").iterdir()) - {entry}
    entry.write_bytes(damage(entry.read_bytes(), other.read_bytes()))
    assert cache.get("key", list[int]) is None
    cache.put("key", [1])
    assert cache.get("key", list[int]) == [1]


def test_an_entry_serves_only_its_own_version_and_type(tmp_path):
    cache_in(tmp_path).put("key", [1])
    assert cache_in(tmp_path).get("key", list[int]) == [1]
    assert cache_in(tmp_path).get("key", Results) is None
    assert cache_in(tmp_path, version="2").get("key", list[int]) is None


def test_nothing_is_kept_once_the_source_has_changed(tmp_path):
    cache_in(tmp_path, is_current=lambda: False).put("key", [1])
    assert cache_in(tmp_path).get("key", list[int]) is None


def test_a_folder_that_others_can_write_is_not_trusted(tmp_path):
    cache_in(tmp_path).put("key", [1])
    (tmp_path / "cache").chmod(0o777)
    assert cache_in(tmp_path).get("key", list[int]) is None


def test_a_folder_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "file").touch()
    removed = cache_in(tmp_path)
    (tmp_path / "cache").rmdir()
    for cache in (removed, cache_in(tmp_path / "file")):
        cache.put("key", [1])
        cache.trim()
        assert cache.get("key", list[int]) is None


def test_the_entries_unused_for_longest_go_first_and_no_other_file(tmp_path):
    cache = cache_in(tmp_path)
    (notes := tmp_path / "cache/notes.entry").touch()
    for key in "abc":
        cache.put(key, "x" * 10_000)
    for path in (tmp_path / "cache").iterdir():
        os.utime(path, (1, 1))
    cache.get("a", str)
    cache.trim(15_000)
    assert [key for key in "abc" if cache.get(key, str)] == ["a"]
    assert notes.exists()


@pytest.mark.long
def test_only_the_commands_that_write_code_use_the_cache(tmp_path):
    def start(*arguments, **variables):
        unset = {key: x for key, x in os.environ.items() if key != "FIELDSMITH_CACHE"}
        home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "usual")}
        command = [sys.executable, "-m", "generator", *map(str, arguments)]
        return subprocess.Popen(command, cwd=ROOT, env=unset | home | variables)

    def entries():
        return list(tmp_path.rglob("*.entry"))

    def generate(folder, *more, **variables):
        options = ("-t", "x86-64", "--ops", "add", "--prefix", "f", "-o", tmp_path / folder)
        return start("generate", PRIME, *options, *more, **variables)

    assert generate("fresh", FIELDSMITH_CACHE="off").wait() == 0
    assert generate("fresh", FIELDSMITH_CACHE="").wait() == 0
    assert generate("fresh", "--check").wait() == 0
    assert start("prove", tmp_path / "fresh/f.json").wait() == 0
    assert start("verify", tmp_path / "fresh/f.json").wait() == 0
    assert entries() == []
    assert [each.wait() for each in [generate("one"), generate("other")]] == [0, 0]
    assert len(entries()) == 2
    for entry in entries():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert generate("mended").wait() == 0
    assert generate("moved", FIELDSMITH_CACHE=str(tmp_path / "elsewhere")).wait() == 0
    assert len(list((tmp_path / "elsewhere").rglob("*.entry"))) == 2
    for folder in ("one", "other", "mended", "moved"):
        assert generate(folder, "--check").wait() == 0
