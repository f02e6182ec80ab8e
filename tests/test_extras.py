"""The self-test program and the Rust module, run under QEMU."""

import shutil
import subprocess
from pathlib import Path

import pytest
from support import build, edit_source, needs_host, run_tool

P = 2**127 - 1
LINUX_GCC = "arm-linux-gnueabihf-gcc"
# The least that starts a C program on QEMU's Cortex-M4 board.
BOOT = """void _start(void);
__attribute__((section(".vectors"), used))
static void *const vectors[] = {(void *)0x20010000, _start};
"""


def test_the_selftest_passes_on_linux_and_notices_a_wrong_kernel(tmp_path):
    manifest = build(tmp_path, P, "armv7-neon", selftest=True)
    command = (LINUX_GCC, "-Wall", "-Wextra", "-O2", "-static", "f_selftest.c", "f.S", "-o", "t")
    run_tool(*command, cwd=tmp_path)
    assert run_tool("qemu-arm", tmp_path / "t").endswith("144 of 144 vectors right\n")
    edit_source(manifest, "vmlal", "vmlsl")
    run_tool(*command, cwd=tmp_path)
    done = subprocess.run(["qemu-arm", tmp_path / "t"], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout.split()[:2]) == (1, ["mul", "WRONG"])


def test_the_selftest_passes_on_an_emulated_cortex_m4_board(tmp_path):
    build(tmp_path, "p434", profile="pqm4-sike", selftest=True)
    (tmp_path / "boot.c").write_text(BOOT)
    flags = ("-mcpu=cortex-m4", "-mthumb", "-Wall", "-O2", "--specs=rdimon.specs")
    layout = "-Wl,--section-start=.vectors=0,--no-warn-rwx-segments"
    run_tool(
        "arm-none-eabi-gcc",
        *flags,
        layout,
        "boot.c",
        "f_selftest.c",
        "f.S",
        "-o",
        "t",
        cwd=tmp_path,
    )
    board = (
        "-machine",
        "mps2-an386",
        "-nographic",
        "-semihosting",
        "-monitor",
        "none",
        "-serial",
        "none",
    )
    assert "39 of 39 vectors right" in run_tool(
        "qemu-system-arm", *board, "-kernel", tmp_path / "t"
    )


# These are the calls that the module of version 0.1.0 took.
RUST = """
mod f;
use f::{Element, Fp2};

fn main() {
    let mut bytes = [0; f::BYTES];
    bytes[0] = 7;
    let x = Element::from_bytes(&bytes).unwrap();
    assert!(Element::from_bytes(&[255; f::BYTES]).is_none());
    assert!(x.square().sqrt().unwrap().square() == x * x && (-x.square()).sqrt().is_none());
    let z = Fp2 { re: x, im: x + Element::ONE };
    assert!(z * z.invert() == Fp2::ONE && (z - z).re.is_zero());
    assert!(z.square().is_square() && z.square().sqrt().unwrap().square() == z.square());
    let (is_square, root) = x.square().sqrt_ratio(&z.im.square());
    assert!(is_square && (root * z.im).square() == x.square() && x.sgn0() && !z.im.sgn0());
    assert!(u128::from_be_bytes(x.to_bytes_be()) == 7);
    assert!(Element::from_bytes_be(&7u128.to_be_bytes()).unwrap() == x);
    // 2^256 - 1 is 3 modulo 2^127 - 1.
    assert!(Element::from_bytes_wide(&[255; 32]) == (x - Element::ONE).half());
    let mut all = [x; 35];
    all[17] = Element::ZERO;
    Element::batch_invert(&mut all[1..]);
    Element::batch_invert(&mut []);
    assert!(all[0] == x && all[17].is_zero() && all[34] == x.invert() && all[1] == all[34]);
    println!("{}", u128::from_le_bytes(x.invert().to_bytes()));
}
"""


def require_rust(target):
    asked = ["rustc", "--print", "target-libdir", "--target", target]
    if not shutil.which("rustc") or not Path(run_tool(*asked).strip()).exists():
        pytest.skip(f"Rust's library for {target} is not installed")


@pytest.mark.parametrize("target", ["armv7-a", "armv7-neon"])
def test_the_rust_module_runs(tmp_path, target):
    require_rust("armv7-unknown-linux-gnueabihf")
    build(tmp_path, P, target, lang="rust")
    # On NEON a constant is split into limbs.
    constant = f'main() {{ assert!(Element::const_from_str("{P - 9}") == -Element::from(9));'
    (tmp_path / "main.rs").write_text(RUST.replace("main() {", constant))
    flags = ("--edition=2021", "--target=armv7-unknown-linux-gnueabihf", f"-Clinker={LINUX_GCC}")
    run_tool("rustc", *flags, "-Ctarget-feature=+crt-static", "main.rs", cwd=tmp_path)
    assert int(run_tool("qemu-arm", tmp_path / "main")) == pow(7, -1, P)


@needs_host("x86-64")
def test_the_rust_module_runs_natively(tmp_path):
    require_rust("x86_64-unknown-linux-gnu")
    build(tmp_path, P, "x86-64", lang="rust")
    (tmp_path / "main.rs").write_text(
        RUST.replace("main() {", "main() { assert!(f::cpu_supported());")
    )
    run_tool("rustc", "--edition=2021", "main.rs", cwd=tmp_path)
    assert int(run_tool(tmp_path / "main")) == pow(7, -1, P)


def test_the_rust_module_needs_no_std(tmp_path):
    require_rust("thumbv7em-none-eabihf")
    build(tmp_path, P, lang="rust", ops="mul,from_bytes")
    (tmp_path / "lib.rs").write_text("#![no_std]\npub mod f;\n")
    flags = ("--edition=2024", "--target=thumbv7em-none-eabihf", "--crate-type=lib", "--emit=obj")
    run_tool("rustc", *flags, "lib.rs", cwd=tmp_path)
    assert "W f_mul" in run_tool("arm-none-eabi-nm", tmp_path / "lib.o")
