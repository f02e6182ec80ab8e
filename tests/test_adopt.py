"""`fieldsmith adopt` guesses manifests that the checks then accept."""

import json
import shutil

import pytest
from support import ROOT, assert_refused, fieldsmith

import emulate
from emulate.adoption.constants import value_named
from emulate.checks.assumptions import assumptions
from emulate.errors import BadInput

# R is 2^64, and 4p is below it.
P = 2**61 - 31
FACTOR = -pow(P, -1, 2**64) % 2**64
SUM = "ldr x4, [{a}]; ldr x5, [{b}]; add x4, x4, x5;"
BELOW = "ldr x6, ={m}; subs x5, x4, x6; csel x4, x4, x5, lo;"
PRODUCT = "ldr x4, [x1]; ldr x5, [x2]; umulh x7, x4, x5; mul x4, x4, x5;"
REDC = "mul x5, x4, x9; umulh x5, x5, x6; cmp x4, #1; adc x4, x7, x5;"
CONSTANTS = f"ldr x6, ={P}; ldr x9, ={FACTOR};"
ADD = SUM.format(a="x1", b="x2") + BELOW.format(m=P) + "str x4, [x0];"
MUL = PRODUCT + CONSTANTS + REDC + "str x4, [x0];"
TIMES_R = f"ldr x5, ={2**128 % P}; umulh x7, x4, x5; mul x4, x4, x5;"
PLAIN_MUL = PRODUCT + CONSTANTS + REDC + TIMES_R + REDC + BELOW.format(m=P) + "str x4, [x0];"


@pytest.fixture(autouse=True)
def fewer_calls(monkeypatch):
    monkeypatch.setattr("emulate.adoption.ranges._CALLS", 60)
    monkeypatch.setattr("emulate.adoption.ranges._CALLS_FOR_A_RESULT", 60)
    monkeypatch.setattr("emulate.run.testing._MOST_CASES", 20)


def adopted(folder, after="", **functions):
    text = "".join(f".globl {name}; {name}: {body} ret;" for name, body in functions.items())
    (folder / "field.S").write_text((text + after).replace(";", "\n") + "\n")
    return emulate.adopt(folder / "field.S", P, "aarch64")


def kernels_of(adoption):
    return {
        entry["symbol"]: {"operation": entry.get("operation"), **entry["contract"]}
        for entry in adoption.document["kernels"].values()
    }


def test_operations_orders_and_ranges_are_found_beside_code_that_cannot_run(tmp_path):
    adoption = adopted(
        tmp_path,
        lazy_add=SUM.format(a="x0", b="x1") + BELOW.format(m=2 * P) + "str x4, [x2];",
        minus=f"ldr x4, [x0]; ldr x5, [x1]; ldr x6, ={2 * P}; sub x4, x4, x5; add x4, x4, x6;"
        "str x4, [x0];",
        montgomery=MUL,
        plain=PLAIN_MUL,
        crashes="mov x0, #0; str x0, [x0];",
        spins="1: b 1b;",
        calls="b absent;",
        mixes="ldr x4, [x1]; rbit x4, x4; str x4, [x0];",
    )
    found = kernels_of(adoption)
    assert found["lazy_add"] == {
        "operation": "add",
        "arguments": ["a", "b", "r"],
        "in_place": True,
        "below": dict.fromkeys("abr", "2p"),
    }
    assert (found["minus"]["arguments"], found["minus"]["offset"]) == (["r=a", "b"], "2p")
    assert found["montgomery"]["below"] == {"a": "2p", "b": "2p", "r": "2p"}
    assert [found[name]["operation"] for name in ("montgomery", "plain")] == ["mul", "mul_mod"]
    assert (found["plain"]["below"]["r"], adoption.document["montgomery_bits"]) == ("p", 64)
    reasons = {"crashes": "crashed", "spins": "not return", "calls": "'absent'", "mixes": "fits"}
    assert adoption.unidentified.keys() == reasons.keys()
    assert all(reason in adoption.unidentified[name] for name, reason in reasons.items())


def test_a_file_of_plain_products_is_in_plain_form(tmp_path):
    adoption = adopted(tmp_path, product=PLAIN_MUL)
    assert (list(adoption.document["kernels"]), adoption.document["montgomery_bits"]) == (
        ["mul"],
        0,
    )


def test_what_the_code_needs_of_its_callers_is_found_and_marked(tmp_path):
    load = "adrp x6, modulus; ldr x6, [x6, :lo12:modulus]; adrp x9, n; ldr x9, [x9, :lo12:n];"
    adoption = adopted(
        tmp_path,
        f".data; n: .quad {FACTOR}",
        messy="mov x18, #0; str xzr, [x0]; str xzr, [x0, 8]; str xzr, [x3];"
        + ADD
        + "str xzr, [x2];",
        from_data=PRODUCT + load + REDC + "str x4, [x0];",
        generic=f"ldr x6, [x3]; mov x9, x4; {PRODUCT} {REDC} str x4, [x0];",
    )
    found, document = kernels_of(adoption), adoption.document
    wanted = {"destroys": ["b"], "temporaries": {"t3": 8}, "room": {"r": 16}, "in_place": False}
    assert wanted.items() <= found["messy"].items()
    assert found["generic"]["arguments"] == ["r", "a", "b", "&p", hex(FACTOR)]
    wanted = {"scratch": ["x18"], "data": {"modulus": "p"}, "constant_data": True}
    assert wanted.items() <= document.items()
    assert wanted.keys() <= {*document["guessed"]}
    assert "Guessed" in assumptions(adoption.manifest)[-1]


def test_a_function_with_a_rare_fault_stays_in_the_manifest(tmp_path):
    adoption = adopted(tmp_path, add=ADD + "cmp x4, #1; cinc x4, x4, eq; str x4, [x0];")
    assert list(adoption.failing) == list(kernels_of(adoption)) == ["add"]


def test_the_command_writes_what_prove_accepts_and_loses_no_file(tmp_path):
    source = shutil.copy(ROOT / "docs/example/add127.S", tmp_path)
    path, options = tmp_path / "add127.json", ("--prime", "2^127-1", "--target", "cortex-m4")
    path.write_text("{}")
    assert_refused(fieldsmith("adopt", source, *options), "exists and differs")
    assert path.read_text() == "{}"
    assert fieldsmith("adopt", source, *options, "--force").returncode == 0
    assert json.loads(path.read_text())["source"] == "add127.S"
    assert emulate.prove(path).passed
    assert_refused(fieldsmith("adopt", source, *options, "-o", source, "--force"), "no manifest")


def test_a_wrong_prime_identifies_nothing(tmp_path):
    (tmp_path / "field.S").write_text(f".globl f; f: {MUL} ret".replace(";", "\n"))
    adoption = emulate.adopt(tmp_path / "field.S", 2**61 - 1, "aarch64")
    assert (adoption.document["kernels"], list(adoption.unidentified)) == ({}, ["f"])


@pytest.mark.parametrize(
    ("text", "target", "cause"),
    [
        ("", "aarch64", "exports no function"),
        ("", "x86-64-ifma", "cannot guess"),
        ("mov r0, r0, r0, r0", "aarch64", "error"),
    ],
)
def test_bad_input_is_refused(tmp_path, text, target, cause):
    (tmp_path / "field.S").write_text(text)
    with pytest.raises(BadInput, match=cause):
        emulate.adopt(tmp_path / "field.S", P, target)


def test_the_names_that_libraries_give_to_multiples_of_the_prime():
    names = ("p434", "_p434x2", "p751p1", "p2", "p_plus_1", "fp_p", "p_times_2", "memcpy", "one")
    values = ["p", "2p", "p+1", "2p", "p+1", "p", "2p", None, None]
    assert list(map(value_named, names)) == values
