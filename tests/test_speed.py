"""Counts and modelled cycles."""

import importlib.util
import random
import re

import pytest
from reached import KERNELS, REACHED, REACHED_WITHOUT_FPU
from support import ROOT, build

import emulate
from emulate.run.assemble import run_zig


def _cycles(manifest):
    rows = emulate.check(manifest, test=False, prove=False).kernels
    return {name: row.counts.modelled_cycles["fitted"] for name, row in rows.items()}


@pytest.mark.long
def test_no_kernel_is_slower_than_it_has_been(tmp_path):
    prime = "p434"
    cycles = _cycles(build(tmp_path, prime, effort=1, ops=KERNELS, wipe=False))
    bounds = dict(zip(KERNELS, REACHED[prime], strict=True))
    assert {name: cycles[name] for name, most in bounds.items() if cycles[name] > most} == {}


def test_a_correction_of_one_word_is_one_selection(tmp_path):
    path = build(tmp_path, "p25519", "aarch64", form="plain", ops=("sub",))
    selections = re.findall(r"^ +csel .*", path.with_suffix(".S").read_text(), re.MULTILINE)
    assert ["xzr" in each for each in selections] == [True]


@pytest.mark.long
def test_mul_without_an_fpu(tmp_path):
    cycles = _cycles(build(tmp_path, "p248_5", "cortex-m4", effort=1, ops="mul", wipe=False))
    assert cycles["mul"] <= REACHED_WITHOUT_FPU["p248_5"]


@pytest.mark.long
@pytest.mark.parametrize("redc", ["strips", "large-radix", "inline", "product-scanning"])
def test_a_zero_word_of_m_costs_no_multiply(tmp_path, redc):
    report = emulate.verify(build(tmp_path, "p957z", ops="redc,mul,sqr", redc=redc))
    multiplies = {name: row.counts.multiplies for name, row in report.kernels.items()}
    words, nonzero = 30, 14
    reduction = words * nonzero
    assert multiplies == {
        "mul": words**2 + reduction,
        "sqr": words * (words + 1) // 2 + reduction,
        "redc": reduction,
    }


@pytest.mark.parametrize("target", ["cortex-m4f", "cortex-m4"])
@pytest.mark.long
def test_cycles_agree_with_the_counter_that_measured_the_peers(tmp_path, target):
    path = ROOT.parent / "shared" / "yardstick.py"
    if not path.exists():
        pytest.skip("the reference counter is not here")
    spec = importlib.util.spec_from_file_location("yardstick", path)
    yardstick = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(yardstick)
    report = emulate.check(build(tmp_path, "p434", target), test=False, prove=False)
    flags = report.manifest.machine.assembler_flags
    run_zig("clang", *flags, "-c", tmp_path / "f.S", "-o", tmp_path / "f.o")
    run_zig("ld.lld", "-e", "f_mul", tmp_path / "f.o", "-o", tmp_path / "f.elf")
    machine = yardstick.Machine(tmp_path / "f.elf")
    for row in report.kernels.values():
        buffers = [
            yardstick.Buf(256, random.Random(0).getrandbits(400))
            for _ in row.kernel.contract.parameters
        ]
        if len(buffers) <= 4 and not (row.kernel.helper or row.kernel.contract.operation.lengths):
            theirs = machine.call(row.kernel.symbol, *buffers)
            assert row.counts.modelled_cycles == {
                "fitted": theirs.m4_cycles_store2,
                "manual": theirs.m4_cycles,
            }
            assert row.counts.instructions == theirs.instructions
