"""The terms that describe other people's code are checked, and cannot hide a fault."""

import json

import pytest

import emulate
from emulate.errors import BadInput

P = 2**61 - 1
IN_LIMBS = {"limb_bits": 31, "limbs": 2, "montgomery_bits": 0, "magnitudes": True}


def manifest_of(folder, code, kernels, **keys):
    text = "".join(f".globl {name}; {name}: {body}; ret;" for name, body in code.items())
    (folder / "field.S").write_text(text.replace(";", "\n") + "\n")
    document = {"format": 1, "target": "aarch64", "prime": hex(P), "kernels": kernels, **keys}
    (folder / "field.json").write_text(json.dumps(document))
    return folder / "field.json"


def is_proved(folder, body, operation, contract, **keys):
    kernels = {operation: {"symbol": "f", "contract": contract}}
    return emulate.check(manifest_of(folder, {"f": body}, kernels, **keys), test=False).passed


@pytest.mark.parametrize(
    ("contract", "holds"),
    [
        ({"below": {"c": "0x2"}, "whole_words": ["c"]}, True),
        ({"below": {"c": "0x2"}}, False),
        ({"whole_words": ["c"]}, False),
    ],
)
def test_a_condition_fills_its_register_only_if_the_contract_says_so(tmp_path, contract, holds):
    body = "ldr x4, [x0]; ldr x5, [x1]; cmp x2, #0; csel x4, x5, x4, ne; str x4, [x0]"
    assert is_proved(tmp_path, body, "cmov", contract) == holds


@pytest.mark.parametrize(
    ("ending", "contract", "holds"),
    [("cset", {"true_is": 1}, True), ("cset", {}, False), ("csetm", {"true_is": 1}, False)],
)
def test_true_is_what_the_contract_says(tmp_path, ending, contract, holds):
    body = f"ldr x4, [x0]; cmp x4, #0; {ending} w0, eq"
    assert is_proved(tmp_path, body, "is_zero", contract) == holds


@pytest.mark.parametrize(
    ("load", "move", "holds"),
    [
        ("ldr x4, [x1]", "", True),
        # A limb of magnitude 4 has 33 bits.
        ("ldr w4, [x1]", "", False),
        # The value is right and in range, but the low limb is not.
        ("ldr x4, [x1]", "add x4, x4, x5, lsl #31; mov x5, #0", False),
    ],
)
def test_limbs_have_the_range_of_their_magnitude(tmp_path, load, move, holds):
    body = f"{load}; ldr x5, [x1, #8]; {move}; stp x4, x5, [x0]"
    contract = {"below": {"a": "2^63", "r": "2^63"}}
    assert is_proved(tmp_path, body, "reduce", contract, **IN_LIMBS) == holds


@pytest.mark.parametrize(("callee", "holds"), [({}, True), ({"data": {"choice": "0x1"}}, False)])
def test_a_callee_is_trusted_only_with_the_same_data(tmp_path, callee, holds):
    wanted = 1 if callee else 0
    code = {
        "inner": f"adrp x9, choice; ldr w9, [x9, :lo12:choice]; ldr x4, [x1]; cmp w9, #{wanted};"
        "csel x4, x4, xzr, eq; str x4, [x0]",
        "outer": "stp x29, x30, [sp, #-16]!; bl inner; ldp x29, x30, [sp], #16",
    }
    kernels = {name: {"symbol": name, "operation": "copy"} for name in code}
    kernels["inner"] |= callee
    path = manifest_of(tmp_path, code, kernels, data={"choice": "0x0"})
    rows = emulate.check(path, test=False).kernels
    assert rows["inner"].proof.verdict == "proved"
    assert (rows["outer"].proof.verdict == "proved") == holds


@pytest.mark.parametrize(
    ("kernel", "keys", "cause"),
    [
        ({"contract": {"true_is": 1}}, {}, "returns one flag"),
        ({"operation": "is_zero", "contract": {"true_is": 2}}, {}, "must be 1"),
        ({"data": {"x": "0x1"}}, {}, "lacks"),
        ({"data": {"x": "-0x1"}}, {"data": {"x": "0x0"}}, "fit in 64 bytes"),
        ({"layout": {"limbs": 40}}, {}, "the prime takes 1"),
        ({"layout": {}}, {"target": "x86-64-ifma", "limb_bits": 52}, "no vector unit"),
        ({}, {"magnitudes": True}, "spare bits"),
    ],
)
def test_senseless_terms_are_refused(tmp_path, kernel, keys, cause):
    with pytest.raises(BadInput, match=cause):
        emulate.load_manifest(manifest_of(tmp_path, {}, {"add": {"symbol": "f", **kernel}}, **keys))


def test_a_kernel_keeps_its_own_layout_in_a_file_with_an_undefined_symbol(tmp_path):
    code = {"f": "ldr x4, [x1]; str x4, [x0]", "unlisted": "bl elsewhere"}
    kernels = {"copy": {"symbol": "f", "layout": {"montgomery_bits": 0}}}
    assert emulate.check(manifest_of(tmp_path, code, kernels, **IN_LIMBS)).passed


@pytest.mark.parametrize("index", [9, 10, 15])
def test_a_byte_moved_within_a_vector_is_seen_at_every_index(tmp_path, index):
    def is_a_copy(origin):
        body = f"ldr q0, [x1]; mov v0.b[{index}], v0.b[{origin}]; str q0, [x0]"
        return is_proved(tmp_path, body, "copy", {}, prime=hex(2**127 - 1))

    assert not is_a_copy(0)
    assert is_a_copy(index)
