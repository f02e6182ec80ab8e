"""Eight instances of a program at once, with a fallback for a CPU without IFMA."""

import ctypes
import subprocess

import pytest
from programs import ON_BITS, build_program
from support import assert_sound, edit_manifest, edit_source, needs_host

import emulate
from emulate import BadInput
from emulate.proof import attempt_proof
from emulate.run.assemble import build_image
from generator import compile_formula

P = 2**89 - 1


def expected(k, x, c):
    y = x + 3 * (k >> 16 & 1)
    z = [x, y, x * x, 7][k & 3]
    for i in range(16):
        y, z = (y if k >> i & 1 != c else z - 1) ** 2 % P, y * z % P
    return k >> 9 & c, (y + z) % P


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    path = build_program(tmp_path_factory.mktemp("x8"), ON_BITS, P, "x86-64", lanes=8)
    return {each.name: each.read_text() for each in path.parent.iterdir() if each.is_file()}


@pytest.fixture
def path(files, tmp_path):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return next(tmp_path.glob("*.json"))


def verdict_of(path, start):
    manifest = emulate.load_manifest(path)
    kernel = next(each for name, each in manifest.kernels.items() if name.startswith(start))
    return attempt_proof(manifest, build_image(manifest), kernel, 30).verdict


@pytest.mark.parametrize("kernel", ["f_x8", "f_x8_scalar", "x8_block", "x8_lookup_2"])
def test_the_new_kinds_of_kernel_are_proved(path, kernel):
    assert verdict_of(path, kernel) == "proved"


@pytest.mark.long
def test_all_of_it_is_sound(path):
    assert_sound(path)


@needs_host("x86-64")
@pytest.mark.parametrize("function", ["p_f_x8", "fallback"])
def test_each_instance_gets_its_own_result(path, function):
    source = path.with_suffix(".S")
    with source.open("a") as file:
        file.write("\n.text\n.globl fallback\nfallback: jmp .L.p_f_x8_scalar\n")
    subprocess.run(["cc", "-shared", source, "-o", library := path.with_suffix(".so")], check=True)
    ks = [0x1ABCD * (lane + 1) % 2**17 for lane in range(8)]
    us = [3 ** (40 + lane) for lane in range(8)]
    k, u = (b"".join(x.to_bytes(n, "little") for x in xs) for xs, n in ((ks, 3), (us, 11)))
    r, conditions = ctypes.create_string_buffer(8 * 12), 0b10110111
    flags = getattr(ctypes.CDLL(library), function)(r, k, u, conditions)
    for lane in range(8):
        found = flags >> lane & 1, int.from_bytes(r.raw[12 * lane :][:12], "little")
        assert found == expected(ks[lane], us[lane], conditions >> lane & 1)


@pytest.mark.parametrize(
    ("kernel", "symbol", "pattern", "replacement"),
    [
        ("f_x8_scalar", "p_f_x8_scalar", r"\+ 33\]", "+ 22]"),
        ("f_x8_scalar", "p_f_x8_scalar", r"(shr +\w+, )5", r"\g<2>4"),
        ("f_x8_scalar", "p_f_x8_scalar", r"(and +\w+, )64", r"\g<2>32"),
        ("x8_block", r"\w+_x8_block\w+", r"vpcmpnltuq", "vpcmpnleuq"),
        ("x8_lookup_2", r"\w+_x8_lookup_2_1", r"vpcmpnltuq", "vpcmpnleuq"),
    ],
)
def test_a_fault_is_not_proved(path, kernel, symbol, pattern, replacement):
    edit_source(path, rf"(?s)(function {symbol},.*?){pattern}", r"\g<1>" + replacement)
    assert verdict_of(path, kernel) != "proved"


def test_a_lookup_that_follows_another_lanes_index_is_not_proved(path):
    """It is right whenever all the lanes have one index."""
    table = r"(?s)(_x8_lookup_2_1_table:.*?)"
    for number in (3, 1, 2, 3):
        edit_source(path, table + f"0x00000{number}00", rf"\g<1>0x0000000{number}")
    assert verdict_of(path, "x8_lookup_2") != "proved"


def test_a_callee_in_the_other_layout_is_not_taken_on_trust(path):
    edit_manifest(path, lambda manifest: manifest["helpers"]["x8_copy"].pop("packed"))
    assert verdict_of(path, "x8_copy") != "proved"


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("xdbl", {"lanes": 8}, "takes and gives only Bits"),
        ("x25519", {"lanes": 4}, "lanes must be 1 or 8"),
        ("x25519", {"lanes": 8, "simd": False}, "cannot go with --no-simd"),
    ],
)
def test_what_cannot_have_instances_is_refused(source, options, cause):
    with pytest.raises(BadInput, match=cause):
        compile_formula(source, "p25519", "x86-64", **options)


def test_a_program_on_elements_is_refused(tmp_path):
    with pytest.raises(BadInput, match="for others use x86-64-ifma"):
        build_program(tmp_path, "def f(a: Fp):\n    return a^2\n", P, "x86-64", lanes=8)


@pytest.mark.long
def test_a_block_with_more_choices_than_masks_is_still_made(tmp_path):
    choices = " + ".join(f"select(c, a, b + {n})" for n in range(1, 12))
    loop = f"    for _ in range(16):\n        a, b = ({choices})^2, a * b\n"
    text = f"def f(a: Fp, b: Fp, c: Bit):\n{loop}    return a\n"
    path = build_program(tmp_path, text, P, "x86-64-ifma", lanes=8)
    assert verdict_of(path, "block") == "proved"
