"""Routines whose field operations are inlined are proved against a text, with no hints."""

import json
from itertools import product

import pytest
from programs import build_program
from support import assert_sound, edit_manifest, hand_written
from test_blocks import blocks_of, edit_cuts, looped, verdict_of_block

import emulate
from emulate.model.rings import PlainModulus
from emulate.proof import attempt_proof
from emulate.proof.contracts.ledger import Ledger
from emulate.proof.contracts.pieces import Span, Split
from emulate.proof.kernel.expansion import Expansion
from emulate.proof.kernel.facts import BadStep
from emulate.proof.kernel.polynomial import variable
from emulate.proof.machine.atoms import Atoms
from emulate.proof.outcome import Stuck
from emulate.run.assemble import build_image

# An element is one word, in Montgomery form. x4 holds p, and x5 holds -1/p.
P = 2**61 - 1
START = f"mov x4, #{P}; mov x5, #1; add x5, x5, x5, lsl #61"


def reduced(r):
    return f"subs x7, {r}, x4; csel {r}, {r}, x7, lo"


def mul(r, a, b):
    product = f"mul x6, {a}, {b}; umulh {r}, {a}, {b}; mul x7, x6, x5; mul x8, x7, x4"
    return f"{product}; umulh x7, x7, x4; cmn x6, x8; adc {r}, {r}, x7; {reduced(r)}"


def add(r, a, b):
    return f"add {r}, {a}, {b}; {reduced(r)}"


def sub(r, a, b):
    return f"subs {r}, {a}, {b}; csel x7, x4, xzr, lo; add {r}, {r}, x7"


def steps(*each):
    return "; ".join(each)


# It leaves (x^2 - z^2)^2 in x9, and x z (x + z) in x10.
ROUND = steps(
    add("x11", "x9", "x10"),
    sub("x12", "x9", "x10"),
    mul("x12", "x11", "x12"),
    mul("x13", "x9", "x10"),
    mul("x9", "x12", "x12"),
    mul("x10", "x13", "x11"),
)
LOAD, STORE = f"{START}; ldp x9, x10, [x1]", "stp x9, x10, [x0]; ret"
STRAIGHT = steps(LOAD, ROUND, STORE)
# Of the code's products, this has only x z.
TEXT = [
    "def f(P: Fp[2]):",
    "    x, z = P",
    "    xx, zz = x^2, z^2",
    "    return [xx^2 - 2 * xx * zz + zz^2, xx * z + zz * x]",
]


def written(folder, body, text, **contract):
    path = hand_written(folder, body, "f", P, "aarch64", contract=contract)
    edit_manifest(path, lambda manifest: manifest["kernels"]["f"].update(formula=text))
    return path


def proof_of(path):
    manifest = emulate.load_manifest(path)
    return attempt_proof(manifest, build_image(manifest), manifest.kernels["f"], 20)


def changed(text, old, new):
    assert any(old in line for line in text)
    return [line.replace(old, new) for line in text]


def test_the_code_need_not_form_the_products_of_the_text(tmp_path):
    assert_sound(written(tmp_path, STRAIGHT, TEXT))


@pytest.mark.parametrize(("factor", "verdict"), [(6, "proved"), (5, "not proved")])
def test_nor_need_code_that_calls_listed_kernels(tmp_path, factor, verdict):
    def callee(name, operation):
        head = f".global {name}; .type {name}, %function; {name}: {START}"
        return f"{head}; ldr x9, [x1]; ldr x10, [x2]; {operation}; str x11, [x0]; ret"

    square = "mov x0, x19; mov x1, x19; mov x2, x19; bl times"
    body = steps(
        "stp x19, lr, [sp, #-16]!; mov x19, x0; add x2, x1, #8; bl plus",
        steps(square, square, "ldp x19, lr, [sp], #16; ret"),
        callee("plus", add("x11", "x9", "x10")),
        callee("times", mul("x11", "x9", "x10")),
    )
    text = [*TEXT[:3], f"    return x * (x * (x * (x + 4 * z) + {factor} * zz) + 4 * z^3) + zz^2"]
    path = written(tmp_path, body, text)
    listed = {"add": {"symbol": "plus"}, "mul": {"symbol": "times"}}
    edit_manifest(path, lambda manifest: manifest["kernels"].update(listed))
    assert proof_of(path).verdict == verdict


def test_a_formula_serves_as_well_as_a_program(tmp_path):
    text = ["field fp", "in x, z", "out u, v", "u = (x^2 - z^2)^2", "v = x * z * (x + z)"]
    assert proof_of(written(tmp_path, STRAIGHT, text)).verdict == "proved"


def test_a_routine_that_differs_from_its_text_is_refuted_with_operands(tmp_path):
    path = written(tmp_path, STRAIGHT, changed(TEXT, "2 * xx", "3 * xx"))
    assert proof_of(path).verdict == "not proved"
    [failure] = emulate.prove(path).failures
    assert "refuted" in failure
    assert "operand in_P.1 = " in failure


def test_the_first_value_that_was_not_found_is_named(tmp_path):
    text = ["def f(P: Fp[2]):", "    x, z = P", "    d = (x + z) * (x - z)", "    e = x * z"]
    text += ["    square = d^2", "    return [square, e * (x + z)]"]
    # The square is of something else, which is no element.
    body = STRAIGHT.replace(mul("x9", "x12", "x12"), "rev x12, x12; " + mul("x9", "x12", "x12"))
    proof = proof_of(written(tmp_path, body, text))
    assert proof.verdict == "not proved"
    assert "cannot find how it forms r.0" in proof.detail
    assert "the value of line 5" in proof.detail


@pytest.mark.parametrize(
    ("operation", "fault"),
    [
        (add("x11", "x9", "x10"), "cmp x11, #77; cinc x11, x11, eq"),
        (mul("x13", "x9", "x10"), "cmp x13, #9; cneg x13, x13, eq"),
        (mul("x10", "x13", "x11"), "cmp x10, #0; csel x10, x4, x10, eq"),
    ],
)
def test_a_fault_for_one_value_of_one_piece_is_not_proved(tmp_path, operation, fault):
    assert operation in STRAIGHT
    body = STRAIGHT.replace(operation, steps(operation, fault))
    assert proof_of(written(tmp_path, body, TEXT)).verdict == "not proved"


def test_an_inner_value_need_not_be_reduced_but_a_result_must(tmp_path):
    lazy_sum = STRAIGHT.replace(add("x11", "x9", "x10"), "add x11, x9, x10")
    assert proof_of(written(tmp_path, lazy_sum, TEXT)).verdict == "proved"
    lazy_result = STRAIGHT.replace(reduced("x10"), "nop")
    assert "r.1 is in its range" in proof_of(written(tmp_path, lazy_result, TEXT)).detail
    assert proof_of(written(tmp_path, lazy_result, TEXT, below={"r": "2p"})).verdict == "proved"


def test_each_aliasing_is_proved(tmp_path):
    late = steps(mul("x9", "x12", "x12"), "str x9, [x0]; ldr x14, [x1]", add("x11", "x14", "x10"))
    body = STRAIGHT.replace(mul("x9", "x12", "x12"), late)
    assert proof_of(written(tmp_path, body, TEXT, in_place=False)).verdict == "proved"
    assert proof_of(written(tmp_path, body, TEXT)).detail.startswith("with r = in_P")


CHOSEN = [
    "def f(P: Fp[2], c: Bit):",
    "    x, z = P",
    "    Q = [(x^2 - z^2)^2, x * z * (x + z)]",
    "    return select(c & ~is_zero(z), Q, P)",
]
CHOICE = "ldp x14, x15, [x1]; tst x2, #1; ccmp x15, #0, #4, ne; csel x9, x9, x14, ne"
CHOOSING = steps(LOAD, ROUND, CHOICE, "csel x10, x10, x15, ne", STORE)


def test_bits_and_tests_for_zero_may_choose_the_results(tmp_path):
    assert_sound(written(tmp_path, CHOOSING, CHOSEN))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ccmp x15, #0", "ccmp w15, #0"),
        ("ccmp x15, #0", "ccmp x14, #0"),
        ("ccmp x15, #0, #4", "ccmp x15, #0, #0"),
        ("tst x2, #1", "tst x2, #3"),
        ("tst x2, #1", "tst x2, #0x100000001"),
    ],
)
def test_a_wrong_choice_is_not_proved(tmp_path, old, new):
    assert proof_of(written(tmp_path, CHOOSING.replace(old, new), CHOSEN)).verdict == "not proved"


def test_words_that_are_zero_say_nothing_of_an_element_that_may_be_p(tmp_path):
    path = written(tmp_path, CHOOSING, CHOSEN, below={"in_P": "p+1", "r": "p+1"})
    assert proof_of(path).verdict == "not proved"


def repeating(count, parameter=""):
    head = [f"def f(P: Fp[2]{parameter}):", "    x, z = P", f"    for _ in range({count}):"]
    return [*head, "        x, z = (x^2 - z^2)^2, x^2 * z + x * z^2", "    return [x, z]"]


def test_a_loop_of_a_fixed_count_is_matched_round_by_round(tmp_path):
    body = steps(LOAD, "mov x3, #12; 3:", ROUND, "subs x3, x3, #1; b.ne 3b", STORE)
    assert proof_of(written(tmp_path, body, repeating(12))).verdict == "proved"
    assert proof_of(written(tmp_path, body, repeating(11))).verdict == "not proved"


def test_a_loop_whose_count_is_an_argument_is_proved_for_every_count(tmp_path):
    body = steps(LOAD, "cbz x2, 9f; 3:", ROUND, "subs x2, x2, #1; b.ne 3b; 9:", STORE)
    text = repeating("n", ", n: Count")
    assert_sound(written(tmp_path, body, text))
    wrong = body.replace("subs x2, x2, #1", "subs w2, w2, #1")
    assert proof_of(written(tmp_path, wrong, text)).verdict == "not proved"


@pytest.mark.long
@pytest.mark.parametrize("target", ["x86-64", "aarch64", "cortex-m4f"])
def test_a_generated_block_is_proved_without_its_hints(tmp_path, target):
    path = build_program(tmp_path, looped(), "2^191-19", target)
    edit_cuts(path, lambda cuts: [])
    assert blocks_of(path)
    assert "line " not in json.dumps(json.loads(path.read_text())["helpers"])
    assert verdict_of_block(path) == "proved"


def test_the_ledger_takes_no_false_cut():
    atoms = Atoms(64)
    ledger = Ledger(atoms, P)
    word = atoms.new("input", 0, P - 1)
    given = ledger.given(Span((word,), 64, P, (P - 1,)))
    double = Span((atoms.stand_in(word * 2),), 64, 2 * P, (2**64 - 1,))
    assert ledger.cut("it", double, [given], {(): variable(0) * 2}).sources == (given,)
    with pytest.raises(Stuck, match="right value"):
        ledger.cut("it", double, [given], {(): variable(0) * 3})
    with pytest.raises(Stuck, match="range"):
        ledger.cut("it", double._replace(below=2 * P - 2), [given], {(): variable(0) * 2})
    with pytest.raises(Stuck):
        ledger.comparison(atoms.split(word, 1)[0], given, (0, 0))
    stranger = Ledger(atoms, P).given(Span((word,), 64, 1, (0,)))
    with pytest.raises(BadStep):
        ledger.cut("it", double, [stranger], {(): 0})


def test_only_a_bit_is_its_own_square_and_only_a_tested_value_vanishes():
    ring = Expansion(PlainModulus(P))
    x, y = ring.unknown("x"), ring.unknown("y")
    bit = ring.residue(ring.bit("b"))
    assert bit * bit == bit
    assert x * x != x
    assert (x + y) * (x - y) * x == x * x * x - y * (y * x)
    assert x * ring.is_zero(x) == ring.residue(0)
    assert y * ring.is_zero(x) != ring.residue(0)
    assert x * ring.is_zero(x * y) != ring.residue(0)
    assert x * ring.is_zero(x + 1) != ring.residue(0)


# An element is two words. Its code compares them one by one, as C does.
WIDE = 2**127 - 1
TOP = "mov x4, #0x7fffffffffffffff"
WORD_BY_WORD = {
    "a sum": (
        ["def f(a: Fp, b: Fp):", "    return a + b"],
        steps(
            f"{TOP}; ldp x5, x6, [x1]; ldp x7, x8, [x2]; adds x5, x5, x7; adc x6, x6, x8",
            "cmp x6, x4; cset x9, hi; cset x10, eq; cmn x5, #1; cset x11, eq",
            "and x10, x10, x11; orr x9, x9, x10; adds x5, x5, x9; adc x6, x6, xzr",
            "and x6, x6, x4; stp x5, x6, [x0]; ret",
        ),
        [("cmn x5, #1", "cmn w5, #1"), ("and x10, x10, x11", "mov x10, #0")],
    ),
    "a negation": (
        ["def f(a: Fp):", "    return -a"],
        steps(
            f"{TOP}; ldp x5, x6, [x1]; orr x7, x5, x6; cmp x7, #0; csetm x7, ne",
            "and x4, x4, x7; subs x5, x7, x5; sbc x6, x4, x6; stp x5, x6, [x0]; ret",
        ),
        [("orr x7, x5, x6", "eor x7, x5, x6"), ("orr x7, x5, x6", "add x7, x5, x6")],
    ),
    "a test": (
        ["def f(a: Fp):", "    return a == 1"],
        "ldp x5, x6, [x0]; eor x5, x5, #1; orr x5, x5, x6; cmp x5, #0; csetm w0, eq; ret",
        [("cmp x5, #0", "cmp w5, #0"), ("csetm w0", "cset w0"), ("orr x5, x5, x6", "nop")],
    ),
}


@pytest.mark.parametrize("name", WORD_BY_WORD)
def test_logic_on_whole_words_is_followed_by_cases(tmp_path, name):
    text, body, faults = WORD_BY_WORD[name]

    def verdict(code):
        path = hand_written(tmp_path, code, "f", WIDE, "aarch64", montgomery_bits=0)
        edit_manifest(path, lambda manifest: manifest["kernels"]["f"].update(formula=text))
        return proof_of(path).verdict

    assert verdict(body) == "proved"
    for old, new in faults:
        assert old in body
        assert verdict(body.replace(old, new)) == "not proved"


def test_the_boxes_of_a_split_hold_each_value_once():
    atoms = Atoms(64)
    words = tuple(atoms.new("input", 0, 7) for _ in range(3))
    number = Ledger(atoms, P).given(Span(words, 2, 1000, (5, 3, 7)))
    boxes = Split(number, [0, 27, 30, 63, 500]).boxes()
    points = [point for box in boxes for point in product(*(range(x, y + 1) for x, y in box))]
    assert sorted(points) == list(product(range(6), range(4), range(8)))


def test_a_flag_that_is_always_clear_may_enter_a_sum_whose_low_word_cancels(tmp_path):
    def verdict(addend):
        clear = f"mul x11, x6, x6; {addend}; mvn x11, x11; cmn x11, x12"
        multiplied = mul("x13", "x9", "x10").replace("cmn x6, x8", f"{clear}; adcs x6, x6, x8")
        body = steps(START, "ldr x9, [x1]; ldr x10, [x2]", multiplied, "str x13, [x0]; ret")
        # The low word is 0, and the code takes it for that.
        body = body.replace("adc x13, x13, x7", "adc x13, x13, x7; add x13, x13, x6, lsl #1")
        manifest = emulate.load_manifest(hand_written(tmp_path, body, "mul", P, "aarch64"))
        return attempt_proof(manifest, build_image(manifest), manifest.kernels["mul"], 20).verdict

    assert verdict("lsr x12, x11, #1") == "proved"
    assert verdict("lsr x12, x11, #1; add x12, x12, #1") == "not proved"


@pytest.mark.parametrize(
    ("other", "added", "is_right"), [(9, 6, True), (9, 7, False), (10, 6, False)]
)
def test_the_low_word_of_a_square_has_room_for_six(tmp_path, other, added, is_right):
    """It is a copy, unless the sum carries."""
    carry = f"mul x11, x9, x{other}; cmn x11, #{added}"
    body = steps("ldr x9, [x1]; eor x10, x9, #2", carry, "adc x9, x9, xzr; str x9, [x0]; ret")
    manifest = emulate.load_manifest(hand_written(tmp_path, body, "copy", P, "aarch64"))
    proof = attempt_proof(manifest, build_image(manifest), manifest.kernels["copy"], 20)
    assert (proof.verdict == "proved") is is_right


def test_a_result_in_limbs_of_its_own_is_not_read_as_words(tmp_path):
    body = "ldr x9, [x1]; lsl x10, x9, #4; lsr x11, x9, #60; stp x10, x11, [x0]; ret"
    limbs = {"bits": 60, "count": 2, "size": 8, "stride": 8, "montgomery_bits": 0}
    path = hand_written(tmp_path, body, "f", P, "aarch64", montgomery_bits=0)
    kernel = {
        "formula": ["field fp", "in x", "out u", "u = 16 * x"],
        "buffers": {
            "r": {"names": ["u"], "offsets": [0], "below": ["2^123"], "limbs": limbs},
            "a": {"names": ["x"], "offsets": [0], "below": ["p"]},
        },
        "contract": {"in_place": False},
    }
    edit_manifest(path, lambda manifest: manifest["kernels"]["f"].update(kernel))
    assert proof_of(path).verdict == "not proved"


@pytest.mark.parametrize("is_exported", [True, False])
def test_a_call_that_a_dynamic_linker_could_bind_is_an_assumption(tmp_path, is_exported):
    body = "mov x12, lr; bl g; ret x12; g: ldr x9, [x1]; str x9, [x0]; ret; .global g"
    path = hand_written(
        tmp_path, body.replace("; .global g", "; .global g" * is_exported), "copy", P, "aarch64"
    )
    assert emulate.verify(path).needs_direct_calls is is_exported
