"""Reduction by a prime's shape, the plain form, nonresidues, and long primes."""

import json

import gmpy2
import pytest
from support import assert_sound, build, edit_manifest, fieldsmith

import emulate
from emulate import BadInput
from generator.algebra.shapes import Gap, signed_powers

SCALAR = ("cortex-m4f", "aarch64", "x86-64")
KERNELS = "mul,sqr,add,sub,redc,from_bytes"


def test_signed_powers_sum_to_the_value():
    for value in range(1, 2000):
        powers = signed_powers(value)
        assert sum(sign << exponent for sign, exponent in powers) == value
        assert len(powers) <= value.bit_count()
    assert signed_powers(2**64 - 2**32 + 1) == [(1, 64), (-1, 32), (1, 0)]


def test_a_shape_is_found_from_the_digits():
    assert Gap.of(2**251 - 9) == (251, 9)
    assert not Gap.of(2**448 - 2**224 - 1).obstacle
    assert "c has 250 bits" in Gap.of(5 * 2**248 - 1).obstacle


@pytest.mark.parametrize("target", SCALAR)
@pytest.mark.parametrize("prime", ["2^251-9", "secp256k1", "2^192-2^64-1", "p448"])
def test_the_plain_form_is_proved(tmp_path, prime, target):
    report = assert_sound(build(tmp_path, prime, target, form="plain", ops="mul,sqr,to_bytes"))
    assert report.manifest.layout.radix == 1
    assert report.kernels["mul"].kernel.method.endswith("fold")


@pytest.mark.parametrize(
    ("prime", "target"), [("p25519", "cortex-m4f"), ("p448", "x86-64"), ("2^127-1", "aarch64")]
)
@pytest.mark.long
def test_every_operation_in_the_plain_form(tmp_path, prime, target):
    assert_sound(build(tmp_path, prime, target, form="plain", wipe=prime == "2^127-1"))


def multiplies(folder, prime, **options):
    rows = assert_sound(build(folder, prime, "aarch64", ops="mul", **options)).kernels
    return rows["mul"].counts.multiplies


@pytest.mark.parametrize("prime", ["nistp256", "2^224-2^96+1"])
def test_words_of_few_powers_cost_fewer_multiplies(tmp_path, prime):
    assert multiplies(tmp_path, prime) < multiplies(tmp_path, prime, redc="product-scanning")


def test_the_default_stays_in_montgomery_form(tmp_path):
    assert json.loads(build(tmp_path, "p25519", ops="mul").read_text())["montgomery_bits"] == 256


def test_inspect_recommends_the_plain_form_only_where_it_wins():
    assert "recommended on cortex-m4f" in fieldsmith("inspect", "2^251-9").stdout
    assert "recommended" not in fieldsmith("inspect", "nistp256").stdout
    assert "2^256 - 2^32 - 977" in fieldsmith("inspect", "secp256k1").stdout


@pytest.mark.parametrize(
    ("prime", "target", "given", "nonresidue"),
    [
        ("p25519", "cortex-m4f", None, 2),
        ("2^127+29", "x86-64", None, 2),
        ("2^127+45", "aarch64", -5, -5),
        ("2^127+45", "armv7-neon", 7, 7),
        # Its products are reduced by an estimate whose top word is the sum of many carries.
        ("2^127+123", "x86-64", None, -1),
    ],
)
def test_fp2_for_every_prime(tmp_path, prime, target, given, nonresidue):
    manifest = build(tmp_path, prime, target, ops="fp2_mul,fp2_sqr", nonresidue=given)
    assert assert_sound(manifest).manifest.layout.nonresidue == nonresidue


def test_code_for_another_nonresidue_is_refuted(tmp_path):
    manifest = build(tmp_path, "2^127+45", ops="fp2_mul", nonresidue=7)
    edit_manifest(manifest, lambda document: document.update(nonresidue=3))
    assert emulate.prove(manifest).kernels["fp2_mul"].proof.verdict == "refuted"


@pytest.mark.parametrize(
    ("prime", "target", "options", "cause"),
    [
        ("p25519", "aarch64", {"nonresidue": 4}, "4 is a square"),
        ("p25519", "aarch64", {"nonresidue": 0}, "0 is a square"),
        ("p25519", "aarch64", {"nonresidue": 2**31}, "below 2\\^31"),
        ("p25519", "armv7-neon", {"form": "plain"}, "for the scalar targets"),
        ("p25519", "aarch64", {"form": "plain", "redc": "strips"}, "always folds"),
        ("p25519", "aarch64", {"redc": "fold"}, "needs --form plain"),
        ("2^2203-1", "aarch64", {"operands_below": 4}, "up to 2048 bits"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, prime, target, options, cause):
    with pytest.raises(BadInput, match=cause):
        build(tmp_path, prime, target, ops="mul", **options)


@pytest.mark.parametrize("target", SCALAR)
@pytest.mark.long
def test_a_long_prime_is_proved_and_its_code_is_short(tmp_path, target):
    prime = int(gmpy2.next_prime(3**1400))
    report = assert_sound(build(tmp_path, prime, target, ops="mul,sqr,sub,inv"))
    words = report.manifest.layout.limbs
    straight = (row for row in report.kernels.values() if row.kernel.method != "calls")
    assert max(row.counts.multiplies for row in straight) < words**2


@pytest.mark.parametrize("target", ["aarch64", "x86-64"])
def test_an_estimate_is_proved_when_minus_p_has_two_words_of_ones(tmp_path, target):
    assert_sound(build(tmp_path, "nistp256", target, ops="mul_small,sum_of_products"))


@pytest.mark.parametrize("target", ["aarch64", "x86-64"])
def test_a_prime_just_above_half_of_its_words(tmp_path, target):
    """Twice p needs one more word, which the samples of a proof almost never set."""
    assert_sound(build(tmp_path, "2^191+95", target, ops="fp2_sqr,mul_small"))
