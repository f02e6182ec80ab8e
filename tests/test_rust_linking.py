"""The Rust module among other crates, and on CPUs and systems that it was not written for."""

import subprocess

import pytest
from support import assert_sound, build, run_tool
from test_extras import require_rust

P = 2**127 - 1
TRIPLES = {
    "x86-64": "x86_64-unknown-linux-gnu",
    "aarch64": "aarch64-unknown-linux-gnu",
    "armv7": "armv7-unknown-linux-gnueabihf",
}
TOOLS = {
    "x86-64": ("x86_64-linux-gnu-gcc", "qemu-x86_64"),
    "aarch64": ("aarch64-linux-gnu-gcc", "qemu-aarch64"),
    "armv7": ("arm-linux-gnueabihf-gcc", "qemu-arm"),
}
LIBRARY = """#![no_std]
pub mod f;

#[inline]
pub fn inverse_of_seven() -> u128 {
    let mut bytes = [0; f::BYTES];
    bytes[0] = 7;
    u128::from_le_bytes(f::Element::from_bytes(&bytes).unwrap().invert().to_bytes())
}
"""
# Without std, link-time optimisation takes a fraction of the time.
THREE_CRATES = """#![no_std]
#![no_main]
#[link(name = "c")]
#[link(name = "gcc_s")]
unsafe extern "C" {
    fn f_to_bytes(bytes: *mut u8, a: *const u64);
    static f_p: [u32; 4];
    fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { abort() }
}

#[no_mangle]
extern "C" fn rust_eh_personality() {}

#[no_mangle]
extern "C" fn main() -> i32 {
    let mut bytes = [1; 16];
    unsafe { f_to_bytes(bytes.as_mut_ptr(), [0; 3].as_ptr()) };
    assert!(bytes == [0; 16] && unsafe { f_p[3] } == 0x7fffffff);
    assert!([a::inverse_of_seven(), b::inverse_of_seven(), c::inverse_of_seven()] == [INVERSE; 3]);
    0
}
"""
# Each is valid only in the section and the mode that Rust starts with.
LATER = {
    "x86-64": "mov eax, 5; ret",
    "aarch64": "mov w0, #5; ret",
    "armv7": "mov r0, #5; rsc r1, r1, r1; bx lr",
}
ONE_CRATE = """
mod f;
core::arch::global_asm!(".p2align 2", ".globl later", "later:", "BODY");
unsafe extern "C" {
    fn later() -> u32;
}

fn main() {
    assert!(unsafe { later() } == 5);
    assert!((f::Element::ONE + f::Element::ONE).to_bytes()[0] == 2);
}
"""
WITHOUT_DIT = "mod f; fn main() { assert!(f::with_dit(|| true)) }"
WITH_DIT = """mod f;
fn is_set() -> bool {
    let dit: u64;
    unsafe { core::arch::asm!("mrs {}, s3_3_c4_c2_5", out(reg) dit) };
    dit != 0
}

fn main() {
    assert!(f::with_dit(|| f::with_dit(is_set) && is_set()) && !is_set());
}
"""


def family(target):
    return next(name for name in TRIPLES if target.startswith(name))


def rustc(target, *arguments, cwd):
    triple, (linker, _) = TRIPLES[family(target)], TOOLS[family(target)]
    require_rust(triple)
    run_tool(linker, "--version")
    flags = (f"--target={triple}", f"-Clinker={linker}")
    run_tool("rustc", "--edition=2021", *flags, *arguments, cwd=cwd)


def run_on(cpu, target, program):
    linker, qemu = TOOLS[family(target)]
    run_tool(qemu, "--version")
    command = [qemu, "-L", f"/usr/{linker.removesuffix('-gcc')}", "-cpu", cpu, program]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("target", "flags"),
    [("x86-64", "-Cpanic=abort -O -Clto=fat"), ("armv7-a", "-Cpanic=abort -O -Ccodegen-units=4")],
)
def test_crates_with_one_prime_and_prefix_link_and_each_calls_its_own_code(tmp_path, target, flags):
    for crate in "abc":
        options = {"ops": "from_bytes,to_bytes,inv", "extra_word": crate == "c"}
        build(tmp_path / crate, P, target, lang="rust", **options)
        (tmp_path / crate / f"{crate}.rs").write_text(LIBRARY)
        rustc(target, *flags.split(), "--crate-type=rlib", f"{crate}/{crate}.rs", cwd=tmp_path)
    (tmp_path / "main.rs").write_text(THREE_CRATES.replace("INVERSE", str(pow(7, -1, P))))
    externs = (f"--extern={crate}=lib{crate}.rlib" for crate in "abc")
    rustc(target, *flags.split(), *externs, "main.rs", cwd=tmp_path)
    assert run_on("max", target, tmp_path / "main").returncode == 0


@pytest.mark.parametrize(
    ("target", "options", "good", "bad", "cause"),
    [
        # With AVX2, the C library itself takes BMI1 for granted.
        ("x86-64", {}, ["max"], ["Nehalem", "max,-adx", "max,-bmi1,-avx2"], "ADX, BMI1 and BMI2"),
        ("x86-64-ifma", {}, [], ["max"], "ADX, BMI1, BMI2, AVX-512 F"),
        ("armv7-neon", {}, ["cortex-a15"], ["cortex-a15,neon=off"], "NEON"),
        (
            "aarch64-sve",
            {"vector_bits": 256},
            ["max,sve256=on"],
            ["max,sve512=on", "cortex-a72"],
            "SVE with a vector length of 256 bits",
        ),
    ],
)
def test_safe_code_names_what_the_cpu_lacks_and_later_assembly_runs(
    tmp_path, target, options, good, bad, cause
):
    build(tmp_path, P, target, lang="rust", ops="add,to_bytes", **options)
    body = LATER[family(target)].replace("; ", "\\n")
    (tmp_path / "main.rs").write_text(ONE_CRATE.replace("BODY", body))
    rustc(target, "-Ccodegen-units=1", "main.rs", cwd=tmp_path)
    for cpu in good:
        assert run_on(cpu, target, tmp_path / "main").returncode == 0
    for cpu in bad:
        done = run_on(cpu, target, tmp_path / "main")
        assert done.returncode == 101
        assert f"f needs {cause}" in done.stderr


@pytest.mark.parametrize(
    ("cpu", "program"), [("max", WITH_DIT), ("cortex-a72", WITHOUT_DIT)], ids=["with", "without"]
)
def test_dit_is_set_for_the_work_and_then_restored(tmp_path, cpu, program):
    build(tmp_path, P, "aarch64", lang="rust", ops="add")
    (tmp_path / "main.rs").write_text(program)
    rustc("aarch64", "main.rs", cwd=tmp_path)
    assert run_on(cpu, "aarch64", tmp_path / "main").returncode == 0


@pytest.mark.long
def test_a_routine_is_proved_under_the_names_that_rust_calls(tmp_path):
    assert_sound(build(tmp_path, 2**61 - 1, "x86-64", lang="rust", ops="sgn0"), every_build=True)


@pytest.mark.long
def test_two_modules_that_choose_lanes_can_share_an_object(tmp_path):
    for name, ops in ("a", "vec_mul"), ("b", "vec_mul,add"):
        build(tmp_path / name, 2**254 - 245, "x86-64", lang="rust", ops=ops)
        assert ".lcomm" in (tmp_path / name / "f.S").read_text()
    (tmp_path / "lib.rs").write_text("pub mod a { pub mod f; } pub mod b { pub mod f; }")
    rustc("x86-64", "--crate-type=lib", "-Ccodegen-units=1", "lib.rs", cwd=tmp_path)


def test_another_architecture_is_one_compile_error(tmp_path):
    require_rust(TRIPLES["x86-64"])
    build(tmp_path, P, "aarch64", lang="rust", ops="add")
    (tmp_path / "lib.rs").write_text("pub mod f;")
    command = ["rustc", f"--target={TRIPLES['x86-64']}", "--crate-type=lib", "lib.rs"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=False)
    assert "needs little-endian AArch64" in done.stderr
    assert "due to 1 previous error" in done.stderr


@pytest.mark.parametrize("target", ["x86-64", "aarch64"])
def test_copies_link_as_rust_embeds_them_for_windows_and_apple(tmp_path, target):
    """Rust's libraries for those systems may be missing, so LLVM gets the same text directly."""
    architecture = {"x86-64": "x86_64", "aarch64": "arm64"}[target]
    for copy in "abc":
        build(tmp_path / copy, P, target, lang="rust", ops="inv", extra_word=copy == "c")
    apple = f"-dylib -arch {architecture} -platform_version macos 11 11"
    for symbol, system, linker in (
        (".Lcoff", "pc-windows-msvc", "lld-link-19 -dll -noentry -out:all.dll"),
        (".Lmacho", "apple-macos11", f"ld64.lld-19 {apple}"),
    ):
        for copy in "abc":
            text = (tmp_path / copy / "f.S").read_text()
            (tmp_path / "f.s").write_text(f".set .Lembedded, 1\n.set {symbol}, 1\n{text}")
            flags = (f"--triple={architecture}-{system}", "--filetype=obj")
            run_tool("llvm-mc-19", *flags, "f.s", "-o", f"{copy}.o", cwd=tmp_path)
        assert run_tool(*linker.split(), "a.o", "b.o", "c.o", cwd=tmp_path) == ""
