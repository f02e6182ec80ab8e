import pytest

from emulate import BadInput
from generator import generate, load_spec
from generator.algebra.field import Field
from generator.spec import bundled_specs

P434 = 2**216 * 3**137 - 1
GROUPED_HEX = "\n".join(
    " ".join(f"{P434:0112X}"[i + j : i + j + 8] for j in range(0, 56, 8)) for i in (0, 56)
)


@pytest.mark.parametrize(
    "text",
    [
        "2^216*3^137-1",
        "2**216 * 3**137 - 1",
        r"2^{216} \cdot 3^{137} - 1",
        r"$2^{216}\times 3^{137}-1$",
        "2²¹⁶·3¹³⁷ − 1",
        "\ufeff2^216\u00a0×\u20093^137 – 1\n",
        "(2^108)^2 * 3^(137) * 5 / 5 - 1",
        "p = 2²¹⁶3¹³⁷ − 1",
        GROUPED_HEX,
        hex(P434),
        "0x" + GROUPED_HEX,
        str(P434),
        f"{P434:_}",
        f"{P434:,}",
    ],
)
def test_every_spelling_gives_the_same_spec(text):
    assert load_spec(text) == load_spec(P434)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "p"),
    [
        ("7f:ff:ff:ff", 2**31 - 1),
        ("01:00:01", 65537),
        ("FF:FF:FF:FB", 2**32 - 5),
        ("Prime:\n    00:ff:ff:ff:ff:00:\r\n    00:00:01\n", 2**64 - 2**32 + 1),
        ("(1<<255)-19", 2**255 - 19),
        ("(5 << 248) - 1", 5 * 2**248 - 1),
        ("(1ULL << 61) - 1", 2**61 - 1),
        ("2^224 (2^32 - 1) + 2^192 + 2^96 - 1", 2**256 - 2**224 + 2**192 + 2**96 - 1),
        ("(2^32 - 1)2^32 + 1", 2**64 - 2**32 + 1),
        ("2(2^30 - 1) + 1", 2**31 - 1),
    ],
)
def test_a_prime_may_be_pasted_from_code_a_standard_or_openssl(tmp_path, text, p):
    (tmp_path / "s.toml").write_text(f"prime = '''{text}'''")
    assert load_spec(text).p == load_spec(tmp_path / "s.toml").p == p


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2^", "expected a number"),
        ("x+1", "found 'x'"),
        ("", "expected a number"),
        ("(2^61-1", "expected ')'"),
        ("2^61 1", "expected an operator"),
        ("1<<255-19", "put it in brackets"),
        ("19+1<<255", "put it in brackets"),
        ("(1<<5*3)-1", "put it in brackets"),
        ("(1<<99999999999)-1", "too large"),
        ("(1<<(0-1))-1", "negative"),
        ("12/2(3)+1", "two ways"),
        ("7f:ff:ff:", "expected an operator"),
        ("7/2", "remainder"),
        ("7/0", "zero"),
        ("2^(1-2)", "negative"),
        ("9^9^9^9", "too large"),
        ("9" * 5000, "limit is 9216"),
        ("9" * 7000, "too large"),
        ("(" * 5000 + "3" + ")" * 5000, "nested"),
        ("2^9689-1", "limit is 9216"),
        ("2^64", "even"),
        ("2^67-1", "composite"),
        ("3215031751", "composite"),
        ("1", "not prime"),
        ("-7", "not prime"),
        ("p4434", "did you mean 'p434'"),
        ("__import__('os')", "cannot read the expression"),
        ("missing.toml", "No such file"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_primes_are_refused_with_the_reason(text, cause):
    with pytest.raises(BadInput) as refusal:
        load_spec(text)
    assert cause in str(refusal.value)
    assert "\n" not in str(refusal.value)


BN_SEED, BLS_SEED = 4965661367192848881, -0xD201000000010000
CURVE_PRIMES = {
    "nistp256": 0xFFFFFFFF00000001000000000000000000000000FFFFFFFFFFFFFFFFFFFFFFFF,
    "nistp384": 2**384 - 2**128 - 2**96 + 2**32 - 1,
    "nistp521": 2**521 - 1,
    "secp256k1": 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEFFFFFC2F,
    "p25519": 2**255 - 19,
    "p448": 2**448 - 2**224 - 1,
    "bn254": 36 * BN_SEED**4 + 36 * BN_SEED**3 + 24 * BN_SEED**2 + 6 * BN_SEED + 1,
    "bls12_381": (BLS_SEED - 1) ** 2 * (BLS_SEED**4 - BLS_SEED**2 + 1) // 3 + BLS_SEED,
}


def test_bundled_primes_have_their_names_shapes():
    fields = {name: Field(load_spec(name).p) for name in bundled_specs()}
    assert len(fields) == 29
    for name, p in CURVE_PRIMES.items():
        assert fields.pop(name).p == p
    for name, field in fields.items():
        if "_" in name:
            assert name == f"p{field.x}_{field.m}"
        elif "ctidh" in name:
            assert field.p.bit_length() == 2047
        elif name not in ("csidh512", "csidh1024", "p964"):
            assert field.p.bit_length() == int(name.strip("pz"))
    assert fields["p765z"].zero_mask == 0b100
    assert fields["p957z"].zero_mask == 1 << 12
    assert fields["p434"].element_below == 2 * P434
    assert fields["csidh512"].element_below == fields["csidh512"].p


SPEC = 'name = "mine"\nx = 248\nm = "5"\nops = ["add"]\n[target.cortex-m4]\nreduced = true\n'


def test_byte_order_mark_and_line_ends_change_nothing(tmp_path):
    outputs = []
    for index, data in enumerate((SPEC.encode(), SPEC.replace("\n", "\r\n").encode("utf-8-sig"))):
        (tmp_path / f"{index}.toml").write_bytes(data)
        outputs.append(generate(tmp_path / f"{index}.toml", "cortex-m4"))
    assert outputs[0] == outputs[1]
    assert outputs[0].prefix == "mine"


def test_the_caller_overrides_the_target_table_which_overrides_the_rest(tmp_path):
    (tmp_path / "s.toml").write_text("effort = 5\n" + SPEC + "effort = 2\n")
    spec = load_spec(tmp_path / "s.toml")
    assert (spec.options("armv7-a").effort, spec.options("armv7-a").reduced) == (5, False)
    assert (spec.options("cortex-m4").effort, spec.options("cortex-m4").reduced) == (2, True)
    assert not spec.options("cortex-m4", reduced=False).reduced


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("zero_mask = 1\n" + SPEC, "zero_mask is wrong"),
        ("nmae = 1\n" + SPEC, "did you mean 'name'"),
        (SPEC + "reduce = true\n", "did you mean 'reduced'"),
        (SPEC + "[target.cortex-m5]\n", "unknown target"),
        (SPEC + "effort = true\n", "must be an integer"),
        (SPEC + 'mul = "strip"\n', "did you mean 'strips'"),
        ("x = 248\n", "both x and m"),
        ("x = 99999999999\nm = 5\n", "x must be"),
        ("x = 2.5\nm = 5\n", "must be an integer"),
        ('x = 248\nm = 5\nprime = "7"\n', "one or the other"),
        ("x = ", "not valid TOML"),
    ],
)
def test_bad_specs_are_refused_with_the_reason(tmp_path, text, cause):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(BadInput, match=cause):
        load_spec(tmp_path / "s.toml")
