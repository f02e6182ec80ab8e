"""The C targets are proved from the object file, as other compilers build it."""

import pytest
from support import assert_refused, assert_sound, build, fieldsmith, run_tool

import emulate
from emulate.proof import attempt_proof, with_callees
from emulate.run.assemble import build_image
from generator import compile_formula

M4 = "-mcpu=cortex-m4 -mthumb -ffreestanding"
COMPILERS = [
    ("c64", "x86_64-linux-gnu-gcc"),
    ("c64", "aarch64-linux-gnu-gcc"),
    ("c32", f"arm-none-eabi-gcc {M4}"),
    ("c64", "clang-19 --target=x86_64-linux-gnu -ffreestanding"),
    ("c64", "clang-19 --target=aarch64-linux-gnu -ffreestanding"),
    ("c32", f"clang-19 --target=thumbv7em-none-eabi {M4}"),
]
PROGRAM = """
def walk(x: Fp, y: Fp, k: Bits[12]) -> (Bit, Fp):
    for bit in k:
        a, b = select(bit, x, y), select(bit, y, x)
        x, y = a * a + b, a * b - a
    return x == y, x / y
"""


@pytest.fixture(scope="module")
def manifests(tmp_path_factory):
    """By target, that of a field and that of a program."""
    found = {}
    for target in ("c32", "c64"):
        folder = tmp_path_factory.mktemp(target)
        (folder / "walk.program").write_text(PROGRAM)
        program = compile_formula(folder / "walk.program", "2^127-1", target, effort=0)
        field = build(folder, "2^61-1", target, ops="sqrt,batch_inv", wipe=False)
        found[target] = field, program.write(folder)
    return found


def compiled(manifest, command, folder):
    run_tool(*command.split(), "-c", manifest.with_suffix(".c"), "-o", folder / "built.o")
    return folder / "built.o"


@pytest.mark.long
@pytest.mark.parametrize("level", ["-O2", "-Os"])
@pytest.mark.parametrize(("target", "compiler"), COMPILERS)
def test_each_compilers_code_is_proved(tmp_path, manifests, target, compiler, level):
    for path in manifests[target]:
        manifest = emulate.load_manifest(path, compiled(path, f"{compiler} {level}", tmp_path))
        image = build_image(manifest)
        proofs = {name: attempt_proof(manifest, image, x) for name, x in manifest.kernels.items()}
        assert [each.detail for each in with_callees(proofs).values() if each.detail] == []


@pytest.mark.long
@pytest.mark.parametrize("prime", ["2^89-1", "2^137-13", "2^160-47", "2^521-1"])
def test_bytes_that_a_compiler_reverses_its_own_way_are_proved(tmp_path, prime):
    path = build(tmp_path, prime, "c64", ops="to_bytes_be")
    for compiler in (command for target, command in COMPILERS if target == "c64"):
        manifest = emulate.load_manifest(path, compiled(path, f"{compiler} -O2", tmp_path))
        assert not emulate.check(manifest, test=False).failures


@pytest.mark.long
def test_the_object_is_what_is_checked(tmp_path):
    path = build(tmp_path, "2^61-1", "c64", ops="add")
    command = "aarch64-linux-gnu-gcc -O2"
    assert_sound(emulate.load_manifest(path, compiled(path, command, tmp_path)))
    right = (source := path.with_suffix(".c")).read_text()
    source.write_text(right.replace(" - c;", " - c - 1;"))
    wrong = compiled(path, command, tmp_path)
    source.write_text(right)
    done = fieldsmith("prove", path, "--object", wrong)
    assert (done.returncode, "f_add refuted" in done.stderr) == (1, True)


def test_an_object_of_another_word_size_is_refused(tmp_path):
    path = build(tmp_path, "2^61-1", "c32", ops="copy")
    built = compiled(path, "x86_64-linux-gnu-gcc", tmp_path)
    assert_refused(fieldsmith("prove", path, "--object", built), "generate c64")
    assert_refused(fieldsmith("verify", path, "--object", tmp_path / "none.o"), "cannot read")
