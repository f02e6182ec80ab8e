"""The Rust API, called as its users would: from a module, and from a crate on several machines."""

import hashlib
import os
import re
import shutil
import subprocess

import pytest
from support import ROOT, assert_refused, build, fieldsmith, needs_host, run_tool
from test_extras import require_rust

from generator.algebra.generators import constants_of

SOURCES = ROOT / "tests" / "rust"
QUICK = ("--lang", "rust", "--effort", 0, "--no-verify")
BN254_SCALARS = 0x30644E72E131A029B85045B68181585D2833E84879B9709143E1F593F0000001
SHARED_OPS = """mul,sqr,add,sub,neg,half,mul_small,inv,is_equal,sum_of_products,sqrt_ratio,reduce,
    pack,unpack,to_mont,from_mont,from_bytes,to_bytes,from_bytes_be,to_bytes_be,from_bytes_wide,
    mul_wide,sqr_wide,add_wide,sub_wide,redc,fp2_add,fp2_sub,fp2_mul,fp2_sqr,fp2_neg,fp2_conj,
    fp2_inv,fp2_sqrt,vec_add,vec_sub,vec_mul,vec_scale,vec_inv,dot,butterflies"""
USER = """[package]
name = "user"
version = "0.1.0"
edition = "2021"
[dependencies]
"""
FOR_TESTS = """f = { path = "../f", features = ["bits", "serde"] }
ff-group-tests = "0.13"
rand_core = "0.6"
rand_xorshift = "0.3"
serde_json = "1"
subtle = "2.5"
zeroize = "1.5"
"""


def expand_message_xmd(message, tag, length):
    """Section 5.3.1 of RFC 9380, with SHA-512."""

    def digest(data):
        return hashlib.sha512(data + tag + bytes([len(tag)])).digest()

    seed = digest(bytes(128) + message + length.to_bytes(2, "big") + b"\0")
    blocks = [bytes(64)]
    for index in range(1, length // 64 + 2):
        blocks.append(digest(bytes(map(int.__xor__, seed, blocks[-1])) + bytes([index])))
    return b"".join(blocks[1:])[:length]


@pytest.fixture(scope="module")
def cargo(tmp_path_factory):
    """All the builds share what they depend on."""
    run_tool("cargo", "--version")
    built = os.environ.get("CARGO_TARGET_DIR") or str(tmp_path_factory.mktemp("target"))

    def run(folder, *arguments):
        if subprocess.run(["cargo", "fetch"], cwd=folder, capture_output=True).returncode:
            pytest.skip("the crates that it depends on cannot be fetched")
        return run_tool("env", f"CARGO_TARGET_DIR={built}", "cargo", *arguments, cwd=folder)

    return run


@pytest.fixture(scope="module")
def crate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crate") / "f"
    options = "--prefix", "f", "--ops", SHARED_OPS, "-t", "x86-64,cortex-m4f,riscv32", "-o", folder
    formulas = "--formula", "xdbl", "--formula", SOURCES / "own.program", "--nonresidue", 2
    result = fieldsmith("package", "p25519", *QUICK, *options, *formulas)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="module")
def user(crate):
    folder = crate.with_name("user")
    shutil.copytree(SOURCES, folder / "tests", ignore=shutil.ignore_patterns("bare*", "shared*"))
    (folder / "tests/shared_api").mkdir()
    shutil.copy(SOURCES / "shared_api.rs", folder / "tests/shared_api/mod.rs")
    tag = b"QUUX-V01-CS02-with-edwards25519_XMD:SHA-512_ELL2_RO_"
    (folder / "tests/expanded.bin").write_bytes(expand_message_xmd(b"", tag, 96))
    (folder / "Cargo.toml").write_text(USER + FOR_TESTS)
    return folder


def passes(printed):
    return sum(map(int, re.findall(r"(\d+) passed; 0 failed", printed)))


@pytest.mark.long
@pytest.mark.parametrize("features", ["", "f/portable"])
def test_a_users_calls_of_the_crate(cargo, user, features):
    assert passes(cargo(user, "test", "--quiet", f"--features={features}")) == 16


@pytest.mark.long
def test_the_crate_passes_its_own_tests_and_can_be_published(cargo, crate):
    assert passes(cargo(crate, "test", "--quiet", "--tests")) > 30
    assert "native/rust32/f.rs" in cargo(crate, "package", "--list", "--quiet")
    assert not [*crate.rglob("*.c")] and "build-dep" not in (crate / "Cargo.toml").read_text()


@pytest.mark.long
def test_miri_runs_the_portable_code(cargo, crate):
    run_tool("cargo", "--version")
    if subprocess.run(["cargo", "+nightly", "miri", "setup"], capture_output=True).returncode:
        pytest.skip("Miri is not installed")
    names = (f"known_answers_of_{name}" for name in ("mul", "butterflies", "cubic_sum"))
    command = "+nightly", "miri", "test", "--quiet", "--test", "field", "--", "--exact", *names
    assert passes(cargo(crate, *command)) == 3


@pytest.mark.long
@pytest.mark.parametrize(
    ("triple", "assembly", "multiplier"),
    [
        ("wasm32-unknown-unknown", None, None),
        ("thumbv6m-none-eabi", None, "short"),
        ("thumbv7em-none-eabihf", "cortex-m4f", "full"),
        ("thumbv8m.main-none-eabihf", "cortex-m4f", "full"),
        ("riscv32imafc-unknown-none-elf", "riscv32", None),
    ],
)
def test_a_program_for_bare_metal_links_with_no_flags(cargo, crate, triple, assembly, multiplier):
    require_rust(triple)
    (folder := crate.with_name("bare") / "src").mkdir(parents=True, exist_ok=True)
    shutil.copy(SOURCES / "bare_metal.rs", folder / "main.rs")
    dependency = 'f = { path = "../f", default-features = false }'
    (folder.parent / "Cargo.toml").write_text(USER + dependency)
    printed = cargo(folder.parent, "build", "--quiet", "--target", triple, "--message-format=json")
    chosen = dict(re.findall(r'fieldsmith_(\w+)=\\"([\w-]+)', printed))
    assert (chosen.get("assembly"), chosen.get("multiplier")) == (assembly, multiplier)
    [program] = re.findall(r'"executable":"([^"]+)"', printed)
    assert ("f_mul.h" in run_tool("llvm-nm-19", program)) == bool(assembly)


@pytest.mark.long
def test_the_example_exchanges_keys(cargo, tmp_path):
    folder = shutil.copytree(ROOT / "docs/example/rust", tmp_path / "example")
    [command] = re.findall(r"# fieldsmith (.*)", (folder / "Cargo.toml").read_text())
    result = fieldsmith(*command.split(), *QUICK[2:], "-t", "x86-64", "--no-simd", cwd=folder)
    assert result.returncode == 0, result.stderr
    assert passes(cargo(folder, "test", "--quiet")) == 1


@pytest.mark.long
@needs_host("x86-64")
def test_the_module_has_the_same_api(tmp_path):
    require_rust("x86_64-unknown-linux-gnu")
    build(tmp_path, BN254_SCALARS, "x86-64", lang="rust", ops=SHARED_OPS, generator=7)
    shutil.copy(SOURCES / "shared_api.rs", tmp_path)
    root = f'f::Element::const_from_str("{pow(7, BN254_SCALARS >> 28, BN254_SCALARS)}")'
    check = f"#[test] fn root() {{ assert_eq!(f::Element::root_of_unity(1 << 28), Some({root})) }}"
    (tmp_path / "main.rs").write_text(f"mod f;\nmod shared_api;\n{check}")
    run_tool("rustc", "--edition=2024", "--test", "-Copt-level=1", "main.rs", cwd=tmp_path)
    assert passes(run_tool(tmp_path / "main")) == 8


@pytest.mark.long
@pytest.mark.parametrize(("features", "asks"), [("+sse2", True), ("+adx,+bmi2", False)])
def test_a_build_that_promises_the_features_never_asks(tmp_path, features, asks):
    require_rust("x86_64-unknown-linux-gnu")
    build(tmp_path, BN254_SCALARS, "x86-64", lang="rust", ops="vec_mul")
    call = "f::Element::vec_mul(&mut [f::Element::ZERO], &[f::Element::ONE], &[f::Element::ONE])"
    (tmp_path / "main.rs").write_text(f"mod f;\nfn main() {{ {call} }}")
    run_tool("rustc", "--edition=2021", f"-Ctarget-feature={features}", "main.rs", cwd=tmp_path)
    functions = run_tool("objdump", "-d", tmp_path / "main").split("\n\n")
    assert any("cpuid" in each for each in functions if re.match(r"\w+ <f_", each)) == asks


def test_seven_gives_the_constants_of_halo2curves():
    constants = constants_of(BN254_SCALARS, 7)
    found = constants.elements["ROOT_OF_UNITY"], constants.elements["DELTA"], constants.zeta
    assert found == (
        0x03DDB9F5166D18B798865EA93DD31F743215CF6DD39329C8D34F1ED960C37C9C,
        0x09226B6E22C6F0CA64EC26AAD4C86E715B5F898E5E963F25870E56BBE533E9A2,
        0x30644E72E131A029048B6E193FD84104CC37A73FEC2BC5E9B8CA0B2D36636F23,
    )
    assert constants_of(BN254_SCALARS).elements["MULTIPLICATIVE_GENERATOR"] == 5


@pytest.mark.parametrize("command", ["package", "generate -t aarch64"])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--lang rust --generator 4", "4 is a square modulo p"),
        ("--lang rust --generator 343", "343 is a cube modulo p"),
        ("--lang rust --generator 0", "0 is a square"),
        (f"--lang rust --generator {BN254_SCALARS + 7}", "from 2 to p - 1"),
        ("--lang c --generator 7", "give --lang rust"),
    ],
)
def test_an_unfit_generator_is_refused(tmp_path, command, options, cause):
    result = fieldsmith(*command.split(), BN254_SCALARS, *options.split(), cwd=tmp_path)
    assert_refused(result, cause)
    assert not list(tmp_path.iterdir())
