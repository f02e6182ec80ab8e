"""The C on small cores: right, in constant time, and with little stack in a debug build."""

import re
from collections import Counter

import pytest
import unicorn
from elftools.elf.elffile import ELFFile
from support import build, fieldsmith, first_is_quick, run_tool
from unicorn import arm_const, riscv_const

P = 2**127 - 25
OPERATIONS = "mul,sqr,add,sub,neg,half,cmov,cswap,is_equal,from_bytes,to_bytes"
# It turns two encodings into (x^2 - y) * -(x + y) / 2, or into x * y if they are equal.
DRIVER = """#include "f.h"
uint8_t bytes[2 * f_BYTES];
void start(void) {
    f_word x[f_WORDS], y[f_WORDS], s[f_WORDS], t[f_WORDS];
    f_from_bytes(x, bytes);
    f_from_bytes(y, bytes + f_BYTES);
    f_sqr(s, x);
    f_sub(s, s, y);
    f_add(t, x, y);
    f_neg(t, t);
    f_half(t, t);
    f_cswap(s, t, bytes[0]);
    f_cmov(s, x, f_is_equal(x, y));
    f_cmov(t, y, f_is_equal(x, y));
    f_mul(s, s, t);
    f_to_bytes(bytes, s);
}
"""
PAIRS = [(0, 0), (0, 1), (P - 1, P - 1), (P - 1, 2**64), (3**80, 5**54), (7**45, 2**96 - 1)]
ARM_GCC = "arm-none-eabi-gcc"
RISCV_GCC = "riscv64-linux-gnu-gcc -fno-pic"
# By core: the commands of GCC and of Clang.
CORES = {
    "m0": (f"{ARM_GCC} -mcpu=cortex-m0", "clang-19 --target=thumbv6m-none-eabi"),
    "m23": (f"{ARM_GCC} -mcpu=cortex-m23", "clang-19 --target=thumbv8m.base-none-eabi"),
    "m3": (f"{ARM_GCC} -mcpu=cortex-m3", "clang-19 --target=thumbv7m-none-eabi"),
    "arm7": (f"{ARM_GCC} -mcpu=arm7tdmi", "clang-19 --target=armv4t-none-eabi"),
    "thumb5": (f"{ARM_GCC} -march=armv5te -mthumb", "clang-19 --target=thumbv5te-none-eabi"),
    "rv32i": (f"{RISCV_GCC} -march=rv32i -mabi=ilp32", "clang-19 --target=riscv32 -march=rv32i"),
    "rv32e": (f"{RISCV_GCC} -march=rv32e -mabi=ilp32e", "clang-19 --target=riscv32 -march=rv32e"),
    "rv64i": (f"{RISCV_GCC} -march=rv64i -mabi=lp64", "clang-19 --target=riscv64 -march=rv64i"),
}
BUILDS = [(core, compiler) for core in CORES for compiler in CORES[core]]
LONG_MULTIPLY = r"\t[us]m(ull|lal|aal)"
MEMORY, STACK, END = 1 << 22, 0x300000, 0x300100


@pytest.fixture(scope="module")
def fields(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fields")
    for target in ("c32", "c64"):
        build(folder / target, P, target, ops=OPERATIONS)
    return folder


def linked(folder, source, command):
    """No run-time library is given, so a call of one of its functions does not link."""
    (folder / "driver.c").write_text(DRIVER)
    flags = "-ffreestanding", "-std=c99", "-Wall", "-Wextra", "-Wconversion", "-Werror"
    run_tool(*command.split(), *flags, f"-I{source.parent}", "-c", source, "driver.c", cwd=folder)
    run_tool("ld.lld-19", "-e", "start", f"{source.stem}.o", "driver.o", "-o", "all", cwd=folder)
    return folder / "all"


def arm_code(program):
    """LLVM decodes the multiplies of the older cores only as ARMv6 code."""
    code = run_tool("llvm-objdump-19", "-d", "--no-show-raw-insn", "--mattr=+v6", program)
    assert "\tmul" in code
    return code


class Board:
    def __init__(self, program):
        with program.open("rb") as file:
            elf = ELFFile(file)
            self.is_arm = elf["e_machine"] == "EM_ARM"
            riscv = unicorn.UC_MODE_RISCV64 if elf.elfclass == 64 else unicorn.UC_MODE_RISCV32
            kind = (unicorn.UC_ARCH_ARM, 0) if self.is_arm else (unicorn.UC_ARCH_RISCV, riscv)
            self.cpu = unicorn.Uc(*kind)
            self.cpu.mem_map(0, MEMORY)
            for segment in elf.iter_segments("PT_LOAD"):
                self.cpu.mem_write(segment["p_vaddr"], segment.data())
            self.start = elf["e_entry"]
            [buffer] = elf.get_section_by_name(".symtab").get_symbol_by_name("bytes")
            self.buffer = buffer["st_value"]
        self.path = []
        self.cpu.hook_add(unicorn.UC_HOOK_BLOCK, lambda _, at, *__: self.path.append(at))

    def run(self, x, y):
        """The result, and the blocks of code that led to it."""
        self.path = []
        self.cpu.mem_write(self.buffer, (x | y << 128).to_bytes(32, "little"))
        arm = arm_const.UC_ARM_REG_SP, arm_const.UC_ARM_REG_LR
        riscv = riscv_const.UC_RISCV_REG_SP, riscv_const.UC_RISCV_REG_RA
        stack, link = arm if self.is_arm else riscv
        self.cpu.reg_write(stack, STACK)
        self.cpu.reg_write(link, END)
        self.cpu.emu_start(self.start, END)
        return int.from_bytes(self.cpu.mem_read(self.buffer, 16), "little"), tuple(self.path)


def assert_right_in_constant_time(program):
    board = Board(program)
    paths = set()
    for x, y in PAIRS:
        result, path = board.run(x, y)
        assert result == (x * y if x == y else (y - x * x) * (x + y) * pow(2, -1, P)) % P
        paths.add(path)
    assert len(paths) == 1
    assert not (board.is_arm and re.search(LONG_MULTIPLY, arm_code(program)))


@pytest.mark.parametrize("target", ["c32", pytest.param("c64", marks=pytest.mark.long)])
@pytest.mark.parametrize("level", first_is_quick(["-Os", "-O0", "-O2", "-O3"]))
@pytest.mark.parametrize(
    ("core", "compiler"),
    [
        x if x in (BUILDS[0], BUILDS[5], BUILDS[11]) else pytest.param(*x, marks=pytest.mark.long)
        for x in BUILDS
    ],
)
def test_every_operand_takes_the_same_path(fields, tmp_path, core, compiler, level, target):
    assert_right_in_constant_time(linked(tmp_path, fields / target / "f.c", f"{compiler} {level}"))


@pytest.mark.long
def test_a_package_does_so_too(tmp_path):
    options = "--prefix", "f", "--ops", OPERATIONS, "--effort", 0, "--no-verify"
    assert fieldsmith("package", P, "--lang", "c", *options, cwd=tmp_path).returncode == 0
    for _, compiler in BUILDS:
        command = f"{compiler} -O2 -I{tmp_path / 'f'}"
        assert_right_in_constant_time(linked(tmp_path, tmp_path / "f/src/portable.c", command))


@pytest.mark.parametrize("compiler", first_is_quick(CORES["arm7"]))
def test_an_old_arm_gets_no_factor_that_ends_a_multiply_early(fields, tmp_path, compiler):
    program = linked(tmp_path, fields / "c32/f.c", f"{compiler} -Os")
    code = arm_code(program)
    board = Board(program)
    top_bytes = Counter()

    def record(cpu, at, size, factors):
        for name in factors:
            top_bytes[cpu.reg_read(getattr(arm_const, f"UC_ARM_REG_{name.upper()}")) >> 24] += 1

    for at, *factors in re.findall(r"(\w+):\s+(?:mul|mla)\w*\s+\w+, (\w+), (\w+)", code):
        board.cpu.hook_add(unicorn.UC_HOOK_CODE, record, factors, int(at, 16), int(at, 16))
    for pair in PAIRS:
        board.run(*pair)
    assert set(top_bytes) == {0x80}


@pytest.mark.parametrize("machine", first_is_quick(["msp430", "avr -mmcu=atmega2560"]))
def test_narrow_cores_call_no_library_to_multiply(fields, tmp_path, machine):
    flags = f"--target={machine} -Os -w -ffreestanding -c".split()
    run_tool("clang-19", *flags, fields / "c32/f.c", cwd=tmp_path)
    assert not re.search("mul|mpy", run_tool("llvm-nm-19", "--undefined-only", tmp_path / "f.o"))


@pytest.mark.parametrize("core", ["cortex-m4", "cortex-m33+nodsp", "cortex-a7", "arm1176jzf-s"])
def test_other_cores_keep_their_long_multiply(fields, tmp_path, core):
    run_tool(ARM_GCC, f"-mcpu={core}", "-O1", "-S", fields / "c32/f.c", cwd=tmp_path)
    assert re.search(LONG_MULTIPLY, (tmp_path / "f.s").read_text())


@pytest.mark.parametrize(
    ("target", "compiler"),
    first_is_quick(
        [
            ("c64", "gcc"),
            ("c64", "clang-19"),
            ("c32", f"{ARM_GCC} -mcpu=cortex-m4"),
            ("c32", "clang-19 --target=thumbv7em-none-eabi"),
            *(("c32", compiler) for compiler in (*CORES["m0"], *CORES["rv32i"])),
        ]
    ),
)
def test_a_debug_build_takes_little_stack(tmp_path, target, compiler):
    """It adds up the frames of all the functions, which is more than any one call takes."""
    build(tmp_path, "2^521-1", target, ops="mul")
    flags = "-O0", "-ffreestanding", "-fstack-usage"
    run_tool(*compiler.split(), *flags, "-c", "f.c", cwd=tmp_path)
    frames = re.findall(r"(\w+)\t(\d+)\t", (tmp_path / "f.su").read_text())
    assert sum(int(size) for name, size in frames if "wipe" not in name) < 1200
