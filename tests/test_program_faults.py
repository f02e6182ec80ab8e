"""Wrong code for a program is not proved, with no help from the tests."""

import json

import pytest
from programs import SAMPLES, build_program
from support import edit_manifest, edit_source

import emulate
from emulate.model.programs.program import program_on
from emulate.model.rings import PlainModulus
from emulate.proof import attempt_proof, with_callees
from emulate.run.assemble import build_image

SQUARES = "def f(a: Fp, b: Fp):\n    return a * b + a"


def proof_of(path, name="f"):
    manifest = emulate.load_manifest(path)
    image, kernels = build_image(manifest), manifest.kernels.items()
    return with_callees({x: attempt_proof(manifest, image, each) for x, each in kernels})[name]


def retell(path, old, new):
    """Give the manifest another text than the code was compiled from."""

    def change(document):
        kernel = document["kernels"]["f"]
        del kernel["digest"], kernel["contract"]["formula"]
        assert old in "\n".join(kernel["formula"])
        kernel["formula"] = "\n".join(kernel["formula"]).replace(old, new).split("\n")

    edit_manifest(path, change)


@pytest.mark.parametrize(
    ("sample", "old", "new"),
    [
        ("ladder", "range(12)", "range(11)"),
        ("ladder", "reversed(range(12))", "range(12)"),
        ("ladder", "Bit(0)", "Bit(1)"),
        ("ladder", "swap = k[i]", "swap = ~k[i]"),
        ("windows", "range(3)", "range(4)"),
        ("windows", "x^j + j", "x^j + j % 7"),
        ("arrays", "reversed(range(n))", "range(n)"),
        ("arrays", "each * total", "each * x"),
        ("rounds", "C[2 * r + 1]", "C[2 * r]"),
        ("rounds", "(i + 50)", "(i % 39 + 50)"),
    ],
)
def test_code_is_not_proved_against_a_text_that_differs(tmp_path, sample, old, new):
    retell(path := build_program(tmp_path, SAMPLES[sample]), old, new)
    assert proof_of(path).verdict != "proved"


@pytest.mark.parametrize(
    ("kernel", "pattern", "replacement"),
    [
        ("lookup_3_1", r"(csel +\w+, \w+, \w+, )(lo|hs|cc|cs)", r"\1ne"),
        ("bits_at_15_3", r"lsl #8", "lsl #7"),
        ("bits_at_15_3", r"(lsr +\w+, \w+, )#3", r"\1#2"),
    ],
)
def test_a_fault_in_a_lookup_or_a_window_is_not_proved(tmp_path, kernel, pattern, replacement):
    path = build_program(tmp_path, SAMPLES["windows"])
    assert proof_of(path).verdict == "proved"
    within = rf"(?s)(?P<head>function p_program_{kernel},.*?)"
    edit_source(path, within + pattern, r"\g<head>" + replacement.replace(r"\1", r"\2"))
    assert proof_of(path, kernel).verdict != "proved"


def test_a_lookup_that_reads_at_the_secret_index_is_refuted(tmp_path):
    path = build_program(tmp_path, SAMPLES["windows"], wipe=False)
    direct = "ldrb w3, [x2]; and x3, x3, #7; lsl x3, x3, #3; ldr x3, [x1, x3]; str x3, [x0]; ret"
    edit_source(path, r"(?s)(function p_program_lookup_3_1,.*?bti c \*/)", rf"\1\n{direct}")
    assert "not constant time" in proof_of(path, "lookup_3_1").detail


def test_a_fault_in_the_method_for_an_extension_is_not_proved(tmp_path, monkeypatch):
    text = "K = extension(Fp, 3, 5)\ndef f(a: K, b: K):\n    return a * b"
    # With no prices, it takes Karatsuba's method.
    monkeypatch.setattr("generator.compiler.kernels.Compiler.step_prices", lambda _: ())
    assert proof_of(build_program(tmp_path, text)).verdict == "proved"
    monkeypatch.setattr(
        "generator.algebra.extensions.combinations", lambda *_: [(0, 1), (1, 2), (1, 2)]
    )
    assert proof_of(build_program(tmp_path, text)).verdict != "proved"


def test_two_functions_of_one_name_are_not_taken_for_each_other():
    text = "def _g(x):\n    return x^2\n_h = _g\n_g = 0\ndef _g(x):\n    return x^3\n"
    text += "def f(a: Fp):\n    return _h(a) * _g(a)"
    family = program_on(text, PlainModulus(2**61 - 1)).signature("f").function.family
    assert len({each.key for each in family}) == 3


def test_a_prefetch_from_what_a_callee_left_is_refuted(tmp_path):
    path = build_program(tmp_path, SQUARES, target="x86-64", wipe=False)
    edit_source(path, r"(call +\S+mul\S+)", r"\1; prefetcht0 [rsi]")
    assert proof_of(path).verdict == "refuted"


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"room": {"r0": 48}}, "result in room"),
        ({"arguments": ["r0=in_x", "r1", "in_n", "in_a"]}, "one of its own type"),
    ],
)
def test_terms_that_no_proof_of_an_array_models_are_refused(tmp_path, terms, cause):
    document = json.loads((path := build_program(tmp_path, SAMPLES["arrays"])).read_text())
    document["kernels"]["f"]["contract"] |= terms
    path.write_text(json.dumps(document))
    with pytest.raises(emulate.BadInput, match=cause):
        emulate.load_manifest(path)


def test_a_result_that_covers_two_unlike_inputs_before_it_reads_them_is_not_proved(tmp_path):
    """Writing r early is harmless where it is one input, and wrong where it is both."""

    def call(kernel, *places):
        moves = (f"add x{at}, {place}" for at, place in enumerate(places))
        return f"{'; '.join(moves)}; bl p_program_{kernel}; "

    r, x, t = (f"x{number}, #0" for number in (19, 20, 21))
    kept_x, kept_t, product, dx, dt = (f"sp, #{48 + 8 * at}" for at in range(5))
    path = build_program(
        tmp_path,
        "def f(x: Fp, t: Fp[2]):\n    return x * t[0], x + x, x - t[1], x",
        plain=True,
        wipe=False,
    )
    body = "stp x19, x30, [sp, #-96]!; stp x20, x21, [sp, #16]; mov x19, x0; mov x20, x1; "
    body += "mov x21, x2; " + call("copy", kept_x, x) + call("copy", kept_t, t)
    body += call("mul", product, kept_x, kept_t) + call("copy", r, product)
    body += call("sub", dx, x, kept_x) + call("sub", dt, t, kept_t) + call("mul", dx, dx, dt)
    body += call("add", r, product, dx) + "ldp x20, x21, [sp, #16]; ldp x19, x30, [sp], #96; ret"
    edit_source(path, r"(?s)(function p_f,.*?bti c \*/)", rf"\1\n{body}")

    def with_one_result(document):
        text = ["def f(x: Fp, t: Fp[2]):", "    return x * t[0]"]
        document["kernels"]["f"] = {"symbol": "p_f", "formula": text}

    edit_manifest(path, with_one_result)
    assert "cannot show it for r = in_x = in_t" in proof_of(path).detail
