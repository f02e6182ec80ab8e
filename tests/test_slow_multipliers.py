"""Products for the cores whose multiplier is slow. Each way to spare it is pinned, and proved."""

import json
import re

import pytest
from support import assert_sound, build, edit_source, llvm_mca

import emulate

N1 = {"cpu": "neoverse-n1"}
KARATSUBA = "product-method=karatsuba"
CONSTANTS = "products-of-halves=squares-and-constants"


def pinned(folder, prime, kernel, *choices, **options):
    pins = [f"{kernel}:{choice}" for choice in choices]
    return build(folder, prime, "aarch64", ops=kernel, pin=pins, **N1, **options)


def count(manifest, mnemonic):
    return len(re.findall(rf"^ +{mnemonic} ", manifest.with_suffix(".S").read_text(), re.MULTILINE))


@pytest.mark.parametrize(("words", "selections"), [(0, 0), (1, 6), (2, 9)])
def test_products_of_differences(tmp_path, words, selections):
    choices = KARATSUBA, "karatsuba-depth=2", f"differences-of-words={words}"
    manifest = pinned(tmp_path, "p248_5", "mul", *choices, "products-of-halves=every-third")
    assert (count(manifest, "csel"), count(manifest, "umaddl")) == (selections, 6)
    assert_sound(manifest)


def test_a_lost_sign_is_not_proved(tmp_path):
    manifest = pinned(tmp_path, "2^127-1", "mul", KARATSUBA)
    edit_source(manifest, r"(csel .*\n +csel +\w+, xzr, )\w+", r"\1xzr")
    assert not emulate.prove(manifest).passed


@pytest.mark.parametrize("prime", ["p25519", "secp256k1"])
def test_a_row_by_a_short_constant(tmp_path, prime):
    manifest = pinned(tmp_path, prime, "mul", CONSTANTS, form="plain")
    assert count(manifest, "umaddl") >= 2 and count(manifest, "umulh") <= 17
    assert_sound(manifest)


@pytest.mark.parametrize("kernel", ["mul", "sqr"])
def test_short_top_words_stay_out_of_the_recursion(tmp_path, kernel):
    manifest = pinned(tmp_path, "2^130-5", kernel, KARATSUBA, CONSTANTS)
    assert "the rows of the top words" in manifest.with_suffix(".S").read_text()
    assert_sound(manifest)


# The operands of these are sums, differences and multiples of the inputs.
@pytest.mark.parametrize(
    ("prime", "kernel"), [("p324_3", "fp2_sqr"), ("p248_5", "fp2_mul"), ("2^192-399", "fp2_sqr")]
)
def test_karatsuba_on_halves_in_fp2(tmp_path, prime, kernel):
    assert_sound(pinned(tmp_path, prime, kernel, KARATSUBA, "products-of-halves=all"))


@pytest.mark.long
@pytest.mark.parametrize(("kernel", "most"), [("mul", 79), ("sqr", 57)])
def test_the_search_reaches_its_modelled_cycles(tmp_path, kernel, most):
    manifest = build(tmp_path, "nistp256", "aarch64", ops=kernel, effort=1, wipe=False, **N1)
    assert json.loads(manifest.read_text())["kernels"][kernel]["choices"]
    assert llvm_mca(manifest, kernel, "aarch64", "neoverse-n1") <= most
    assert_sound(manifest)
