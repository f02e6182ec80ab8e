"""The timing tables, on sequences that can be priced by hand."""

import pytest

from emulate.isa.a64.decode import parse_a64
from emulate.isa.cores import CORES
from emulate.isa.usage import Usage
from emulate.isa.x86.decode import parse_x86


def cycles(cpu, run):
    return CORES[cpu].cycles(run)[0]


def cost_of_six_more(cpu, step):
    return cycles(cpu, step * 12) - cycles(cpu, step * 6)


@pytest.mark.parametrize(
    ("cpu", "name", "latency", "six_independent"),
    [
        ("neoverse-v1", "mul", 2, 3),
        ("neoverse-v1", "umulh", 3, 3),
        ("neoverse-n1", "mul", 4, 18),
        ("neoverse-n1", "umulh", 5, 24),
        ("cortex-a72", "mul", 5, 18),
        ("cortex-a72", "umulh", 6, 24),
        ("cortex-a55", "mul", 5, 18),
        ("cortex-a55", "umulh", 6, 24),
        ("neoverse-v2", "mul", 2, 3),
        ("neoverse-v2", "umulh", 3, 3),
        ("a64fx", "mul", 5, 6),
        ("a64fx", "umulh", 5, 6),
    ],
)
def test_aarch64_multiplies(cpu, name, latency, six_independent):
    assert cost_of_six_more(cpu, [Usage(name, ("x0",), ("x0", "x1"))]) == 6 * latency
    assert cost_of_six_more(cpu, [Usage(name, ("x0",), ("x1", "x2"))]) == six_independent


def test_a64fx_stores_take_the_multipliers_pipe():
    step = [Usage("mul", ("x0",), ("x1", "x2")), Usage("stp", (), ("x3", "x4"), ("sp",), 2)]
    assert cost_of_six_more("a64fx", step) == 6 * 3


UMULL = Usage("umull", ("r0", "r1"), ("r2", "r3"))
UMAAL = Usage("umaal", ("r0", "r1"), ("r2", "r3", "r0", "r1"))
LOAD_FACTOR = Usage("ldr", ("r2",), (), ("sp",), 1)
SINGLES = tuple(f"s{number}" for number in range(16, 24))
# One step of a repeated sequence, and its cycles on the M33 and the M7.
STEPS = {
    "independent products": ([UMULL], 1, 1),
    "chain through a factor": ([Usage("umull", ("r0", "r1"), ("r0", "r3"))], 2, 2),
    "chain through the accumulators": ([UMAAL], 1, 1),
    "accumulator as a factor": ([Usage("umaal", ("r0", "r1"), ("r0", "r3", "r0", "r1"))], 2, 2),
    "load, then multiply by it": ([LOAD_FACTOR, UMAAL], 3, 2),
    "multiply and load": ([UMAAL, Usage("ldr", ("r4",), (), ("sp",), 1)], 2, 1),
    "multiply and store": ([UMAAL, Usage("str", (), ("r0",), ("sp",), 1)], 2, 2),
    "carry chain": ([Usage("adcs", ("r0",), ("r1", "r2"))] * 2, 2, 2),
    "independent additions": ([Usage("add", ("r0",), ("r1", "r2"))] * 2, 2, 1),
    "through the FPU": ([Usage("vmov", ("s0",), ("r0",)), Usage("vmov", ("r0",), ("s0",))], 2, 4),
    "vpush": ([Usage("vpush", (), SINGLES, ("sp",), 8)], 8, 4),
    "vldm": ([Usage("vldmia", SINGLES, (), ("r1",), 8)], 8, 4),
}


@pytest.mark.parametrize(("step", "on_m33", "on_m7"), STEPS.values(), ids=STEPS)
def test_microcontroller_steps(step, on_m33, on_m7):
    assert cost_of_six_more("cortex-m33", step) == 6 * on_m33
    assert cost_of_six_more("cortex-m7", step) == 6 * on_m7


def test_a_taken_branch_refills_only_the_m33():
    assert [cycles(cpu, [Usage("bx", (), ("lr",))]) for cpu in ("cortex-m33", "cortex-m7")] == [
        3,
        1,
    ]


def x86_run(*lines):
    return [parse_x86(*line.split(" ", 1))[-1] for line in lines]


def a64_run(*lines):
    return [parse_a64(*line.split(" ", 1))[-1] for line in lines]


VECTOR_STORE, VECTOR_LOAD = "vmovdqu64 [rdi], zmm0", "vmovdqu64 zmm0, [rdi]"
# Each of these rounds was timed on a Zen 5.
ZEN5_CHAINS = {
    "a word": (["imul rax, rax", "mov [rdi], rax", "mov rax, [rdi]"], 3),
    "a slot": (["imul rax, rax", "mov [rsp - 16], rax", "mov rax, [rsp - 16]"], 3),
    "an operand in memory": (["mov [rdi], rax", "imul rax, [rdi], 3"], 3),
    "a vector": ([VECTOR_STORE, VECTOR_LOAD], 11),
    "a vector that is wider than its store": (["vextracti32x4 [rdi], zmm0, 0", VECTOR_LOAD], 17),
    "products in lanes": (["vpmadd52luq zmm0, zmm1, zmm2"], 4),
    "a comparison and its mask": (["vpcmpltuq k1, zmm0, zmm1", "vpaddq zmm0 {k1}, zmm0, zmm1"], 8),
}


@pytest.mark.parametrize(("lines", "latency"), ZEN5_CHAINS.values(), ids=ZEN5_CHAINS)
def test_zen5_chains(lines, latency):
    assert cost_of_six_more("zen5", x86_run(*lines)) == 6 * latency


@pytest.mark.parametrize(
    "lines",
    [
        [VECTOR_STORE, "vmovdqu64 zmm0, [rdi + 64]"],
        [VECTOR_STORE, "vmovdqu64 zmm0, [rsi]"],
        [VECTOR_STORE, "add rdi, 64", VECTOR_LOAD, "add rdi, 64"],
    ],
)
def test_a_load_does_not_wait_for_a_store_elsewhere(lines):
    assert cost_of_six_more("zen5", x86_run(*lines)) <= 6 * 2


@pytest.mark.parametrize(
    ("lines", "latency"),
    [
        (["stp x0, x1, [x2, #16]", "ldr x0, [x2, #24]"], 5),
        (["str q0, [sp, #16]", "ldr q0, [sp, #16]"], 8),
        (["str w0, [x2]", "ldr x0, [x2]"], 11),
    ],
)
def test_only_the_newer_aarch64_table_forwards(lines, latency):
    assert cost_of_six_more("neoverse-v2", a64_run(*lines)) == 6 * latency
    assert cost_of_six_more("neoverse-v1", a64_run(*lines)) <= 6 * 2
