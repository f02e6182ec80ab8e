"""Inverses and tests for squares by divsteps: the mathematics, the code, and planted faults."""

import shutil
from unittest import mock

import gmpy2
import pytest
from support import assert_sound, build, edit_manifest, edit_source

import emulate
from emulate.model.divsteps import FIRST_ZETA, run_divsteps, steps_needed
from emulate.proof import attempt_proof
from emulate.run.assemble import build_image
from generator.algebra import gcd
from generator.algebra.field import Field

PRIME = 2**127 - 2**61 + 31
while not gmpy2.is_prime(PRIME):
    PRIME += 2


def by_batches(p, a, steps):
    """The last f and g, and the symbol, worked out from the low bits as the kernels do it."""
    zeta, f, g, turns = FIRST_ZETA % 2**32, p, a, 0
    for _ in range(-(-steps_needed(p) // steps)):
        low = 2 ** (steps + 2)
        m = run_divsteps(steps, zeta, f % low, g % low, 32)
        u, v, q, r = (m[name] * (1 - 2 * m[f"{name}_sign"]) for name in "uvqr")
        assert (u * f + v * g) % 2**steps == (q * f + r * g) % 2**steps == 0
        assert max(abs(u) + abs(v), abs(q) + abs(r)) <= 2**steps
        zeta, f, g = m["zeta"], (u * f + v * g) >> steps, (q * f + r * g) >> steps
        turns += m["turns"]
        turns += (turns + (f < 0)) % 2
    return f, g, 1 if turns % 4 in (0, 3) else -1


@pytest.mark.parametrize("steps", [2, 6, 10])
def test_the_trusted_lemmas_hold_for_every_residue_of_small_primes(steps):
    for p in filter(gmpy2.is_prime, range(3, 300)):
        for a in range(p):
            f, g, symbol = by_batches(p, a, steps)
            assert (abs(f), g, symbol) == (1 if a else p, 0, gmpy2.jacobi(a, p) or 1), (p, a)


def test_the_bound_gives_the_published_count_for_256_bits():
    assert steps_needed(2**256 - 189) == 590


def test_the_power_stays_where_it_is_cheaper_or_smaller(tmp_path):
    assert gcd.is_cheaper(Field(PRIME)) and not gcd.is_cheaper(Field(2**31 - 1))
    assert "divsteps" not in build(tmp_path, PRIME, ops="inv", optimize="size").read_text()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    made = {}

    def copy(folder, target, operation):
        if (target, operation) not in made:
            made[target, operation] = tmp_path_factory.mktemp(target)
            build(made[target, operation], PRIME, target, ops=operation)
        return shutil.copytree(made[target, operation], folder, dirs_exist_ok=True) / "f.json"

    return copy


def unproved(manifest):
    rows = emulate.prove(manifest).kernels
    return {name for name, row in rows.items() if row.proof.verdict != "proved"}


@pytest.mark.long
@pytest.mark.parametrize(
    ("target", "operation", "pattern", "replacement", "culprit"),
    [
        ("aarch64", "inv", r"cinv( +\w+, \w+, )mi", r"cneg\1mi", "divsteps"),
        ("x86-64", "inv", r"cmovne", "cmove", "divsteps"),
        ("x86-64", "inv", r"(mov +\w+, )-2\n", r"\1-3\n", "divsteps"),
        ("aarch64", "is_square", r"cneg( +\w+, \w+, )mi", r"cneg\1pl", "jacobi_steps"),
        (
            "cortex-m4f",
            "inv",
            r"(?s)(function f_transform_cofactor.*?)umaal",
            r"\1umlal",
            "transform",
        ),
        ("aarch64", "inv", r"(point_at +x\d, \.Lf_first_)e", r"\1d", "inv"),
        ("aarch64", "is_square", r"bl +f_add_turns\w+", "nop", "is_square"),
    ],
)
def test_a_planted_fault_is_not_proved(
    original, tmp_path, target, operation, pattern, replacement, culprit
):
    manifest = original(tmp_path, target, operation)
    edit_source(manifest, pattern, replacement)
    names = unproved(manifest)
    assert operation in names
    assert any(name.startswith(culprit) for name in names)


@pytest.mark.parametrize("operation", ["inv", "is_square"])
@pytest.mark.long
def test_too_few_steps_pass_the_tests_and_are_not_proved(tmp_path, operation):
    """Random operands need about 2.03 steps for each bit, and the worst need 2.3."""
    with mock.patch.object(gcd, "steps_needed", lambda p: steps_needed(p) - 40):
        manifest = build(tmp_path, "nistp256", "cortex-m4f", ops=operation)
    assert emulate.verify(manifest).passed
    assert "divsteps are enough" in "".join(emulate.prove(manifest).failures)


@pytest.mark.long
def test_a_test_for_a_square_must_return_the_flag_that_its_contract_states(tmp_path):
    path = build(tmp_path, "2^89-1", "aarch64", ops="is_square")
    edit_manifest(
        path, lambda manifest: manifest["kernels"]["is_square"]["contract"].update(true_is=1)
    )
    manifest = emulate.load_manifest(path)
    proof = attempt_proof(manifest, build_image(manifest), manifest.kernels["is_square"])
    assert proof.verdict == "not proved"


@pytest.mark.parametrize("target", ["cortex-m4f", "armv7-a", "aarch64", "x86-64"])
@pytest.mark.parametrize("prime", ["2^89-1", "nistp256", "nistp521"])
@pytest.mark.long
def test_both_operations_are_proved(tmp_path, prime, target):
    with mock.patch.object(gcd, "is_cheaper", lambda field: True):
        report = assert_sound(build(tmp_path, prime, target, ops="inv,is_square"))
    assert sum("steps" in name for name in report.kernels) == 2


@pytest.mark.long
def test_a_last_step_that_needs_its_cases_is_proved(tmp_path):
    p = 0xB69375A0159CCD43BE887A5D84B1483D0E459B91094552F528E75C4561A691D69F80051764AA0943F2B8C725
    p = p << 224 | 0x7CE1BDBEF7B38EE5159A105EA86027B906677AF1E30BDF0246680001
    assert_sound(build(tmp_path, p, "riscv64", ops=["inv"]))
