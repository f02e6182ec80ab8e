"""Hot loop bodies become blocks, whatever the order of their text, and are proved by cuts."""

import json
import random
import re

import pytest
from programs import build_program
from support import assert_sound, edit_manifest, edit_source

import emulate
from emulate import BadInput
from emulate.errors import DoubtfulInput
from emulate.model.programs.files import ProgramFile
from emulate.proof import attempt_proof
from emulate.run.assemble import build_image
from generator import compile_formula
from generator.compiler.provable import fastest_proved

P = "2^191-19"
LINES = [
    "s = a + b",
    "t = select(c, a, b) - 7",
    "u = s^2",
    "v = t * a",
    "w = u + 12345 * v",
    "x = 3 * u - 5 * v + s / 2",
]


def looped(lines=LINES):
    body = "".join(f"        {line}\n" for line in [*lines, "a, b = w * x, u * t - s * v"])
    return f"def f(a: Fp, b: Fp, c: Bit):\n    for _ in range(20):\n{body}    return a, b\n"


def blocks_of(path):
    kernels = emulate.load_manifest(path).kernels
    return [kernel for name, kernel in kernels.items() if name.startswith("block")]


def verdict_of_block(path):
    manifest = emulate.load_manifest(path)
    [block] = blocks_of(path)
    return attempt_proof(manifest, build_image(manifest), block, 20).verdict


def edit_cuts(path, change):
    def edit(manifest):
        [block] = [x for name, x in manifest["helpers"].items() if name.startswith("block")]
        block["cuts"] = change(block["cuts"])

    edit_manifest(path, edit)


@pytest.mark.parametrize(
    ("target", "form"), [("x86-64", "plain"), ("aarch64", "montgomery"), ("cortex-m4f", "plain")]
)
def test_a_hot_body_is_one_block_that_is_proved(tmp_path, target, form):
    path = build_program(tmp_path, looped(), P, target, form=form)
    [block] = blocks_of(path)
    assert len(block.cuts) >= len(LINES)
    assert_sound(path)


def test_a_cold_body_and_no_inline_keep_their_calls(tmp_path):
    assert not blocks_of(build_program(tmp_path, looped().replace("20", "5"), P))
    assert not blocks_of(build_program(tmp_path, looped(), P, inline=False))


def test_the_order_of_the_text_does_not_matter(tmp_path):
    def mnemonics(lines):
        source = build_program(tmp_path, looped(lines), P, "x86-64").with_suffix(".S").read_text()
        return re.findall(r"^ +(mulx|imul|cmov\w+) ", source, re.MULTILINE)

    assert mnemonics([LINES[at] for at in (1, 3, 0, 2, 5, 4)]) == mnemonics(LINES)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [(r"adcs ", "adds "), (r"umulh ", "mul "), (r"(csel .*), (lo|hs|cc|cs)", r"\g<2>, vs")],
)
def test_a_fault_in_a_block_is_not_proved(tmp_path, pattern, replacement):
    path = build_program(tmp_path, looped(), "2^127-1")
    within = r"(?s:(?P<head>function p_program_block\w+,.*?))"
    edit_source(path, within + pattern, r"\g<head>" + replacement)
    assert verdict_of_block(path) != "proved"


def _with_a_bound_too_low(cuts):
    return [re.sub(r"below \S+:", "below 0x10000:", cuts[0]), *cuts[1:]]


def _with_two_lines_swapped(cuts):
    (one, rest), (other, more) = (each.split(" below") for each in cuts[:2])
    return [f"{other} below{rest}", f"{one} below{more}", *cuts[2:]]


def _with_one_cut_twice(cuts):
    return [cuts[0].replace(cuts[0].split(":")[1], cuts[-1].split(":")[1]), *cuts]


@pytest.mark.parametrize(
    "change", [_with_a_bound_too_low, _with_two_lines_swapped, _with_one_cut_twice]
)
def test_a_false_cut_is_not_proved(tmp_path, change):
    edit_cuts(path := build_program(tmp_path, looped(), "2^127-1"), change)
    assert verdict_of_block(path) != "proved"


@pytest.mark.parametrize("text", ["line 4", "line 4 below 0x0: x1@2", "line 4 below p: x1@-1"])
def test_a_cut_that_cannot_be_read_is_refused(tmp_path, text):
    edit_cuts(path := build_program(tmp_path, looped()), lambda cuts: [text])
    with pytest.raises(BadInput, match="the cut"):
        emulate.load_manifest(path)


@pytest.mark.long
def test_a_block_that_is_not_proved_gives_way_to_calls():
    def compiled(inline=True):
        program = ProgramFile("program", looped())
        return [compile_formula(program, "2^61-1", "aarch64", effort=0, inline=inline)]

    def with_false_cuts(output):
        with output.staged() as path:
            if blocks_of(path):
                edit_cuts(path, _with_a_bound_too_low)
            return emulate.check(path, test=False)

    with pytest.warns(DoubtfulInput, match="code of --no-inline"):
        [output], [report] = fastest_proved(compiled(), compiled, with_false_cuts)
    assert report.passed
    assert "block" not in output.manifest


def test_a_program_on_bits_alone_takes_the_quicker_form_and_shares_no_layout():
    def compiled(signature, result):
        program = ProgramFile("program", f"def f({signature}):\n    return {result}")
        return compile_formula(program, "2^255-19", "x86-64", effort=0, prefix="f")

    closed = compiled("k: Bits[8]", "bits(Fp(k)^2)")
    assert json.loads(closed.manifest)["montgomery_bits"] == 0
    assert "f_must_have_one_layout" not in closed.assembly
    assert "f_must_have_one_layout" in compiled("x: Fp", "bits(x^2)").assembly


def test_a_value_is_squared_before_it_is_scaled(tmp_path):
    path = build_program(tmp_path, "def f(a: Fp):\n    return 3 * a * a")
    assert not [name for name in assert_sound(path).kernels if name.startswith("mul")]


@pytest.mark.long
@pytest.mark.parametrize("target", ["x86-64", "aarch64", "cortex-m4f"])
def test_random_loops(tmp_path, target):
    from sweep import SHAPES, in_blocks, random_prime

    for shape in SHAPES:
        p = random_prime(random.Random(f"{shape} {target}"), shape, 260)
        assert_sound(in_blocks(tmp_path / shape, p, target))
