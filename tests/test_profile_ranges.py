"""A profile's bounds steer the generator, or are refused before anything is compiled."""

from unittest import mock

import pytest
from support import assert_sound, build, edit_source, first_is_quick

import emulate
from emulate import BadInput

ROOMY, ONE_MOD_EIGHT = "2^61-1", "2^61-31"
ROUTINES = "inv sqrt exp3div4 to_mont fp2_inv fp2_sqrt sqrt_ratio"
STRAIGHT = "mul sqr redc add sub neg half add_wide sub_wide fp2_mul fp2_sqr fp2_conj"


def built(folder, entries, prime=ROOMY, target="aarch64"):
    (folder / "own.toml").write_text("[kernels]\n" + "\n".join(entries))
    return build(folder, prime, target, profile=str(folder / "own.toml"))


def entry(name, below, more=""):
    return f'{name} = {{ symbol = "my_{name}", below = {{ {below} }}{more} }}'


@pytest.mark.parametrize(
    ("names", "below", "prime", "target"),
    first_is_quick(
        [
            ("sqrt to_mont add_wide", 'r = "p"', "2^13-1", "aarch64"),
            (f"{ROUTINES} {STRAIGHT}", 'r = "p"', ROOMY, "aarch64"),
            (f"{ROUTINES} {STRAIGHT}", 'r = "2^61", a = "any"', ROOMY, "x86-64"),
            ("inv sqrt fp2_sqrt fp2_mul", 'r = "p", a = "4p"', ONE_MOD_EIGHT, "cortex-m4"),
            ("mul redc inv fp2_mul", 'r = "p"', "2^107-1", "armv7-neon"),
            ("batch_inv", 'r = "p", a = "p"', ROOMY, "aarch64"),
        ]
    ),
)
def test_a_bound_is_met_and_proved(tmp_path, names, below, prime, target):
    manifest = built(tmp_path, [entry(name, below) for name in names.split()], prime, target)
    kernels = assert_sound(manifest).manifest.kernels
    for contract in (kernels[name].contract for name in names.split()):
        assert contract.bound(contract.outputs[0]) <= contract.layout.p + 1


@pytest.mark.long
def test_a_root_that_is_passed_on_must_be_that_of_the_operand(tmp_path):
    entries = [entry("sqrt", 'r = "p"')]
    manifest = built(tmp_path, entries, "2^13-1")
    edit_source(manifest, r"(bl\s+\S*)f_reduce", r"\1f_sqr")
    assert emulate.check(manifest, test=False).kernels["sqrt"].proof.verdict != "proved"


@pytest.mark.parametrize(
    ("name", "below", "advice"),
    [
        ("mul", 'r = "2^60"', "give r p or more"),
        ("inv", 'r = "2^60"', "give r p or more"),
        ("add_plain", 'r = "2p"', "give it the bound 4p"),
        ("sqr_wide", 'r = "p^2"', r"give it the bound 2\^124"),
        ("copy", 'r = "p", a = "3p"', "give it the bound 3p"),
        ("add_plain", 'a = "any"', "not reduced; lower the bounds"),
        ("batch_inv", 'r = "p"', "give a the same bound"),
        ("batch_inv", 'r = "4p", a = "4p"', "give a the bound 2p"),
    ],
)
def test_a_bound_that_cannot_be_met_is_refused_at_once(tmp_path, name, below, advice):
    compiles = mock.patch("generator.compiler.pipeline.compile_plan", side_effect=AssertionError)
    with compiles, pytest.raises(BadInput, match=advice):
        built(tmp_path, [entry(name, below)])
