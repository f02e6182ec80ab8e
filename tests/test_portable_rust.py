"""The Rust targets: proved as rustc compiles them, and right in other builds."""

import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from common import callable_from_c
from programs import SAMPLES, build_program
from support import assert_refused, assert_sound, build, fieldsmith, first_is_quick, run_tool
from test_pairings import source_of
from test_programs import VECTORS
from test_small_cores import OPERATIONS, P, assert_right_in_constant_time
from test_wiping import LOOKING

import emulate
from generator import compile_formula

pytestmark = pytest.mark.skipif(not shutil.which("rustc"), reason="rustc is not installed")

HOST, M4 = "x86_64-unknown-linux-gnu", "thumbv7em-none-eabihf"
CHECKED_AS = {"rust32": M4, "rust64": HOST}
SOME = "mul,add,sub,is_equal,cswap,from_bytes"
BARE = """#![no_std]
#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
#[no_mangle] extern "C" fn rust_eh_personality() {}
"""
# It does what the driver of test_small_cores.py does.
ON_A_BOARD = """mod f;
use f::*;
#[export_name = "bytes"] static mut BYTES: [u8; 32] = [0; 32];
#[no_mangle] unsafe extern "C" fn start() {
    let mut room = core::mem::MaybeUninit::<[[u64; 2]; 4]>::uninit();
    let at = room.as_mut_ptr().cast::<[u64; 2]>();
    let (x, y) = (at.cast(), at.wrapping_add(1).cast());
    let (s, t) = (at.wrapping_add(2).cast(), at.wrapping_add(3).cast());
    let bytes = (&raw mut BYTES).cast::<u8>();
    f_from_bytes(x, bytes);
    f_from_bytes(y, bytes.wrapping_add(16));
    f_sqr(s, x);
    f_sub(s, s, y);
    f_add(t, x, y);
    f_neg(t, t);
    f_half(t, t);
    f_cswap(s, t, bytes.read() as u32);
    f_cmov(s, x, f_is_equal(x, y));
    f_cmov(t, y, f_is_equal(x, y));
    f_mul(s, s, t);
    f_to_bytes(bytes, s);
}
"""
IN_NODE = """const code = new WebAssembly.Module(fs.readFileSync("root.wasm"));
const {memory, bytes, start} = new WebAssembly.Instance(code).exports;
const buffer = Buffer.from(memory.buffer, bytes.value, 32);
buffer.write(process.argv[1], "hex");
start();
console.log(buffer.toString("hex", 0, 16));
"""
# Each result takes the place of an operand, and the bytes are not aligned.
IN_PLACE = """include!("f.rs");
fn main() { unsafe {
    let (mut room, mut encoded) = ([0u64; 4], [0u8; 17]);
    let (x, y) = (room.as_mut_ptr(), encoded.as_mut_ptr().add(1));
    let (x, y, bytes) = (x.cast(), x.add(2).cast(), y);
    bytes.write(3);
    f_from_bytes(x, bytes);
    f_mul(x, x, x);
    f_add(y, x, x);
    f_cswap(x, x, 1);
    f_batch_inv(x, x, 2);
    f_sub(x, x, y);
    f_to_bytes(bytes, x);
    print!("{}", u128::from_le_bytes(bytes.cast::<[u8; 16]>().read()));
} }
"""


def require_core(triple):
    folder = run_tool("rustc", "--print=target-libdir", f"--target={triple}").strip()
    if not any(Path(folder).glob("libcore-*")):
        pytest.skip(f"Rust's core library for {triple} is not installed")


def require_rustup(*command):
    known = shutil.which("rustup") and subprocess.run(command, capture_output=True, check=False)
    if not known or known.returncode:
        pytest.skip(f"{' '.join(command)} does not run")


def rustc(folder, root, *flags, toolchain=()):
    (folder / "root.rs").write_text(root)
    run_tool("rustc", *toolchain, "--edition=2021", "-Dwarnings", *flags, "root.rs", cwd=folder)


def bare_library(folder, root, triple, *flags):
    require_core(triple)
    outputs = "--crate-type=staticlib", "--emit=link,obj", "-Ccodegen-units=1", "-Cpanic=abort"
    rustc(folder, BARE + root, f"--target={triple}", *outputs, *flags)
    return folder / "libroot.a"


@pytest.mark.parametrize("target", CHECKED_AS)
def test_some_operations_are_proved(tmp_path, target):
    require_core(CHECKED_AS[target])
    assert_sound(build(tmp_path, "2^89-1", target, ops=SOME))
    assert {each.name for each in tmp_path.iterdir()} == {"f.rs", "f.json"}


@pytest.mark.long
@pytest.mark.parametrize("name", SAMPLES)
def test_each_kind_of_loop_and_call_is_proved(tmp_path, name):
    target = list(CHECKED_AS)[list(SAMPLES).index(name) % 2]
    require_core(CHECKED_AS[target])
    assert_sound(build_program(tmp_path, SAMPLES[name], target=target))


@pytest.mark.long
def test_a_pairing_is_proved(tmp_path):
    require_core(HOST)
    source = replace(source_of("bls, d"), wanted=("pairing",))
    assert_sound(compile_formula(source, None, "rust64", prefix="f").write(tmp_path))


@pytest.mark.parametrize("bits", [32, 64])
def test_the_symbols_and_layout_are_those_of_the_c(tmp_path, bits):
    def interface(name):
        manifest = emulate.load_manifest(build(tmp_path / name, "2^61-1", name))
        public = (kernel for kernel in manifest.kernels.values() if not kernel.helper)
        return manifest.layout, {x.symbol: x.contract for x in public}

    assert interface(f"rust{bits}") == interface(f"c{bits}")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("_subborrow_u64(c as u8", "_subborrow_u64(0", "refuted"),
        ("    x\n}", "    if x == 0 { core::hint::black_box(()) }\n    x\n}", "not constant time"),
        ("= [\n    0xffffffffffffffff,", "= [\n    0xfffffffffffffffd,", "f_p "),
    ],
)
def test_a_fault_in_the_rust_is_refuted(tmp_path, old, new, cause):
    require_core(HOST)
    manifest = build(tmp_path, "2^89-1", "rust64", ops="add")
    source = manifest.with_suffix(".rs")
    source.write_text(source.read_text().replace(old, new))
    assert cause in emulate.prove(manifest).failures[0]


@pytest.mark.long
def test_without_rustc_the_code_can_only_be_written_unchecked(tmp_path, monkeypatch):
    monkeypatch.setenv("RUSTC", str(tmp_path / "missing"))
    command = "generate", "2^61-1", "-t", "rust64", "--ops", "add"
    assert_refused(refused := fieldsmith(*command, cwd=tmp_path), "need rustc")
    assert "--no-verify" in refused.stderr
    assert "not checked" in fieldsmith(*command, "--no-verify", cwd=tmp_path).stdout
    assert (tmp_path / "p61.rs").exists()


def test_without_the_core_for_a_cortex_m4_rust32_is_only_tested(tmp_path, monkeypatch):
    require_core(HOST)
    lacking = tmp_path / "rustc"
    lacking.write_text('#!/bin/sh\ncase "$*" in *thumb*) echo /none;; *) exec rustc "$@";; esac\n')
    lacking.chmod(0o755)
    monkeypatch.setenv("RUSTC", str(lacking))
    done = fieldsmith("generate", "2^61-1", "-t", "rust32", "--ops", "add", cwd=tmp_path)
    assert "and not proved" in done.stderr
    assert "verified" in done.stdout
    assert "proved" not in done.stdout
    assert_refused(fieldsmith("prove", "p61.json", cwd=tmp_path), "rustup target add thumbv7em")
    source = tmp_path / "p61.rs"
    source.write_text(source.read_text().replace(".wrapping_sub(c as u64)", ""))
    assert fieldsmith("verify", "p61.json", cwd=tmp_path).returncode == 1


@pytest.mark.parametrize("flag", ["--selftest", "--profile=csidh", "--tune"])
def test_options_for_other_languages_are_refused(tmp_path, flag):
    result = fieldsmith("generate", "p248_5", "-t", "rust64", flag, cwd=tmp_path)
    assert_refused(result, "does not apply to rust64")


def test_a_parameter_may_have_the_name_of_a_keyword_or_a_helper(tmp_path):
    require_core(HOST)
    text = "def f(fn: Fp, frame: Fp, room: Fp) -> Fp:\n    return fn * frame * room\n"
    assert_sound(build_program(tmp_path, text, target="rust64"))


def test_a_normal_build_exports_no_symbol_and_checks_for_no_overflow(tmp_path):
    build(tmp_path, "2^89-1", "rust64", ops=f"{SOME},batch_inv")
    root = "#![no_std]\nmod f;\npub unsafe fn g(x: *mut u64) { f::f_batch_inv(x, x, 1) }"
    rustc(tmp_path, root, "--crate-type=lib", "--emit=obj")
    symbols = run_tool("nm", tmp_path / "root.o")
    assert "f_mul_unwiped" in symbols
    assert not re.search(r" f_\w+$|panic_const|bounds_check", symbols, re.MULTILINE)


@pytest.mark.parametrize("target", first_is_quick(CHECKED_AS))
def test_a_debug_build_takes_little_stack(tmp_path, target):
    manifest = emulate.load_manifest(build(tmp_path, "2^521-1", target, ops="mul,inv", wipe=False))
    require_core(HOST)
    flags = "--crate-type=lib", "--emit=asm", "-g", f"--target={HOST}"
    rustc(tmp_path, callable_from_c(manifest), *flags)
    frames = re.findall(r"subq\s+\$(\d+), %rsp", (tmp_path / "root.s").read_text())
    assert 0 < max(map(int, frames)) < 1500


@pytest.mark.parametrize(
    ("target", "toolchain"), first_is_quick([("rust64", ()), ("rust32", ("+1.82",))])
)
def test_a_debug_build_of_x25519_gives_the_standards_answer(tmp_path, target, toolchain):
    if toolchain:
        require_rustup("rustup", "run", toolchain[0][1:], "rustc", "--version")
    _, *texts = VECTORS["x25519"]
    k, u, expected = (list(bytes.fromhex(text)) for text in texts)
    output = compile_formula("x25519", None, target, prefix="f")
    output.write(tmp_path)
    call = f"f_x25519(r.as_mut_ptr(), {k}.as_ptr(), {u}.as_ptr())"
    main = f'fn main() {{ let mut r = [0; 32]; unsafe {{ {call} }}; print!("{{r:?}}") }}'
    rustc(tmp_path, f'include!("{output.prefix}.rs");\n{main}', toolchain=toolchain)
    assert run_tool(tmp_path / "root") == str(expected)


@pytest.mark.long
@pytest.mark.parametrize("target", CHECKED_AS)
def test_miri_finds_nothing_wrong_when_results_replace_operands(tmp_path, target):
    require_rustup("rustup", "run", "nightly", "cargo", "miri", "--version")
    build(tmp_path, P, target, ops=f"{SOME},to_bytes,batch_inv")
    (tmp_path / "main.rs").write_text(IN_PLACE)
    package = '[package]\nname = "m"\nedition = "2021"\n[[bin]]\nname = "m"\npath = "main.rs"\n'
    (tmp_path / "Cargo.toml").write_text(package)
    done = subprocess.run(
        ["cargo", "+nightly", "miri", "run"],
        cwd=tmp_path,
        env=os.environ | {"MIRIFLAGS": "-Zmiri-strict-provenance"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout == str(pow(18, -1, P)), done.stderr


@pytest.mark.parametrize(
    ("triple", "multiplier", "target", "level"),
    first_is_quick(
        [
            ("thumbv6m-none-eabi", "short", "rust32", "s"),
            ("thumbv6m-none-eabi", "short", "rust32", "0"),
            ("thumbv6m-none-eabi", "", "rust64", "3"),
            ("thumbv7m-none-eabi", "short", "rust32", "3"),
            ("thumbv7m-none-eabi", "", "rust32", "z"),
            ("thumbv7m-none-eabi", "short", "rust64", "2"),
            ("riscv32i-unknown-none-elf", "none", "rust32", "3"),
            ("riscv32i-unknown-none-elf", "", "rust32", "0"),
            ("riscv32i-unknown-none-elf", "", "rust64", "s"),
            ("riscv32imac-unknown-none-elf", "", "rust32", "3"),
            ("riscv32imac-unknown-none-elf", "", "rust64", "s"),
            ("riscv64imac-unknown-none-elf", "", "rust64", "3"),
        ]
    ),
)
def test_a_small_core_takes_one_path_for_every_operand(tmp_path, triple, multiplier, target, level):
    build(tmp_path, P, target, ops=OPERATIONS)
    stated = [f'--cfg=fieldsmith_multiplier="{multiplier}"'] if multiplier else []
    library = bare_library(tmp_path, ON_A_BOARD, triple, f"-Copt-level={level}", *stated)
    run_tool("ld.lld-19", "--gc-sections", "-e", "start", library, "-o", tmp_path / "all")
    assert "mul" not in run_tool("llvm-nm-19", "--undefined-only", tmp_path / "root.o")
    assert_right_in_constant_time(tmp_path / "all")


@pytest.mark.parametrize("target", first_is_quick(CHECKED_AS))
def test_webassembly_is_right_and_calls_no_library_to_multiply(tmp_path, target):
    require_core(triple := "wasm32-unknown-unknown")
    build(tmp_path, P, target, ops=OPERATIONS)
    flags = f"--target={triple}", "--crate-type=cdylib", "--emit=link,obj", "-Ccodegen-units=1"
    rustc(tmp_path, BARE + ON_A_BOARD, *flags, "-O")
    assert "__mul" not in run_tool("llvm-nm-19", tmp_path / "root.o")
    x, y = 3**80, P - 5**54
    given = (x | y << 128).to_bytes(32, "little").hex()
    found = bytes.fromhex(run_tool("node", "-e", IN_NODE, given, cwd=tmp_path))
    assert int.from_bytes(found, "little") == (y - x * x) * (x + y) * pow(2, -1, P) % P


@pytest.mark.long
@pytest.mark.parametrize(
    ("target", "triple", "level", "linker", "emulator"),
    [
        ("rust64", HOST, "3", "gcc", ""),
        ("rust64", HOST, "0", "gcc", ""),
        ("rust32", HOST, "s", "gcc", ""),
        ("rust64", "aarch64-unknown-linux-gnu", "3", "aarch64-linux-gnu-gcc", "qemu-aarch64"),
        ("rust32", "armv7-unknown-linux-gnueabihf", "3", "arm-linux-gnueabihf-gcc", "qemu-arm"),
    ],
)
def test_nothing_is_left_on_the_stack(tmp_path, target, triple, level, linker, emulator):
    operations = "mul,add,inv,fp2_mul"
    build(tmp_path / "c", "bn254", target.replace("rust", "c"), ops=operations)
    (tmp_path / "main.c").write_text(LOOKING)

    def differences(wipe):
        path = build(tmp_path, "bn254", target, ops=operations, wipe=wipe)
        root = callable_from_c(emulate.load_manifest(path))
        flags = (
            f"-Copt-level={level}",
            f"-Cdebuginfo={2 * (level == '0')}",
            '--cfg=fieldsmith_multiplier="full"',
        )
        library = bare_library(tmp_path, root, triple, *flags)
        options = "-O2", "-w", "-static", "-Ic", "-DFIELDSMITH_NO_LAYOUT_CHECK"
        run_tool(linker, *options, "main.c", library, cwd=tmp_path)
        return int(run_tool(*emulator.split(), tmp_path / "a.out"))

    assert differences(wipe=True) == 0
    assert differences(wipe=False) > 4
