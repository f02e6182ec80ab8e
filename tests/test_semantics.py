"""Every form that the prover accepts has the effect that it has in the emulator, and on the host.

Set FIELDSMITH_ENCODINGS to try that many neighbouring encodings in each mode, on a seed of its own.
"""

import os
import re
from functools import partial

import pytest
from differential.comparison import compare
from differential.encodings import (
    X86_CONDITIONS,
    Mode,
    assemble,
    chains,
    examples,
    instructions_in,
    is_accepted,
    neighbours,
)
from support import needs_host

from emulate.isa.a64.decode_simd import SIMD
from emulate.isa.a64.sve import SVE_RECORDS
from emulate.isa.arm.semantics import RECORDS
from emulate.isa.arm_family.syntax import CONDITIONS
from emulate.isa.forms import form_of
from emulate.isa.riscv.semantics import RISCV_RECORDS
from emulate.isa.x86.semantics import X86_RECORDS
from emulate.run.native.host import in_child

NEIGHBOURS = int(os.environ.get("FIELDSMITH_ENCODINGS", "150"))
M4, THUMB, ARM = Mode("cortex-m4f", True), Mode("armv7-neon", True), Mode("armv7-neon")
A64, SVE, X86, IFMA = map(Mode, ("aarch64", "aarch64-sve", "x86-64", "x86-64-ifma"))
RV32, RV64 = Mode("riscv32"), Mode("riscv64")
# A mode that comes later leaves out the forms that an earlier one has.
BEFORE = {THUMB: M4, SVE: A64, IFMA: X86}
# The arguments that generated vector code rests on: low parts of products, and carries by counting.
_LOW_52 = "mov z3.d, #0xfffffffffffff; ptrue p0.b; and z1.d, z1.d, z3.d"
_MASKS = "vpcmpnleuq k1, zmm1, zmm3; vpcmpnltuq k2, zmm1, zmm3"
_CARRIES = "add a0, a1, a2; sltu t0, a0, a1; sub a3, a4, a5; sltu t1, a4, a5; sltu t2, a4, a3"
IDIOMS = {
    M4: [
        "adds r0, r1, r2; mrs r3, apsr; mov r4, r3; subs r0, r5, r6; msr apsr_nzcvq, r4",
        "sbc r0, r0; and r1, r0; bic r2, r0; orr r1, r2; mul r3, r1, r2",
        "sbc r0, r0; eor r3, r1, r2; and r3, r0; eor r1, r3; eor r2, r3",
        "adds r0, r1, r1; adcs r2, r3, r3; and r4, r3, r1, asr #31; umaal r4, r5, r0, r2",
    ],
    THUMB: [
        "vmull.s32 q0, d2, d3; vsra.s64 d1, d0, #28; vmov.i64 q2, #0xffffff; vand q1, q0, q2",
        "vshr.s32 q1, q1, #2; vshr.s64 q0, q0, #2; vqdmlal.s32 q0, d2, d3[0]",
    ],
    SVE: [
        "add v0.2d, v1.2d, v2.2d; fmov d1, x0; mov v2.d[1], x1",
        f"{_LOW_52}; and z2.d, z2.d, z3.d; lsl z0.d, z2.d, #11; umulh z0.d, p0/m, z0.d, z1.d;"
        "lsl z0.d, z0.d, #53; mul z1.d, p0/m, z1.d, z2.d; sub z0.d, z1.d, z0.d",
        f"{_LOW_52}; cnt z0.d, p0/m, z1.d; lsr z2.d, z2.d, #63; lsl z2.d, z2.d, #6;"
        "add z0.d, z0.d, z2.d; mov z5.d, #0xffffffffffff00; tbl z0.b, {z0.b}, z5.b;"
        "mov z6.d, #0xcbcbcbcbcbcbcbcb; add z0.d, z0.d, z6.d",
    ],
    X86: [
        "mov rax, rsp; and rax, 31; add rax, 32; sub rsp, rax",
        "lea rax, [rsp + 40]; and rax, -64",
        "or rax, -1; or ecx, -1; or dl, -1; and qword ptr [rsp + 8], 0",
    ],
    RV32: [_CARRIES],
    RV64: [_CARRIES],
    IFMA: [f"{_MASKS}; k{name}q k4, k1, k2" for name in ("add", "and", "or", "xor")],
}


def _check(mode, folder):
    forms = mode.forms - (BEFORE[mode].forms if mode in BEFORE else set())
    by_form = examples(mode, forms, folder, each=4, seed=NEIGHBOURS)
    by_form = {form: programs for form, programs in by_form.items() if form in forms}
    seeds = [programs[0] for programs in by_form.values()]
    idioms = assemble(mode, IDIOMS[mode], folder) if mode in IDIOMS else []
    others = neighbours(mode, seeds, NEIGHBOURS, NEIGHBOURS)
    others += chains(mode, folder, NEIGHBOURS // 3, NEIGHBOURS)
    if mode == SVE:  # Unicorn fails to clear the upper lanes after some Advanced SIMD instructions
        others = [p for p in others if all(x.datatype != SIMD for x in instructions_in(mode, p))]
    compared, wrong = compare(mode, seeds + idioms + others, folder, rounds=2)
    # The records may refuse one example of a form, such as one that names a register twice.
    spares = [p for programs in by_form.values() if programs[0] not in compared for p in programs]
    also_compared, also_wrong = compare(mode, spares + seeds[:1], folder, rounds=2)
    compared, wrong = compared | also_compared, wrong + also_wrong
    # ARM and Thumb each lack some forms. Another test shows that every form is in one of them.
    required = by_form if mode.machine.isa == "arm" else forms
    untested = [form for form in required if compared.isdisjoint(by_form.get(form, ()))]
    untested += [program.hex() for program in idioms if program not in compared]
    untested = [form for form in untested if not re.search("div|^rem", form)]
    return wrong, untested, len(compared) / len(seeds)


@pytest.mark.parametrize(
    "mode",
    [
        M4,
        THUMB,
        ARM,
        A64,
        SVE,
        X86,
        RV32,
        RV64,
        pytest.param(IFMA, marks=needs_host("x86-64-ifma")),
    ],
    ids=str,
)
@pytest.mark.long
def test_each_accepted_form_has_its_whole_effect(tmp_path, mode):
    """The divisions compute nothing: their records only refuse."""
    wrong, untested, share = in_child(partial(_check, mode, tmp_path))
    assert (wrong, untested) == ([], [])
    assert share > 1


def test_every_form_is_in_arm_or_in_thumb(tmp_path):
    lacking = ARM.forms
    for mode in (ARM, THUMB, M4):
        lacking -= examples(mode, lacking, tmp_path, each=1, seed=NEIGHBOURS).keys()
    assert not lacking


@pytest.mark.parametrize(
    ("mode", "text", "conditions"),
    [
        (M4, "subs r0, r1, r2; it {0}; add{0} r3, r4, r5", CONDITIONS),
        (A64, "subs x0, x1, x2; cset x3, {0}; ccmn w4, w5, #5, {0}", CONDITIONS),
        (X86, "sub rcx, rbx; set{0} al; add esi, edi; cmov{0} r8, r9", X86_CONDITIONS),
    ],
)
def test_every_condition(tmp_path, mode, text, conditions):
    programs = assemble(mode, list(map(text.format, conditions)), tmp_path)
    compared, wrong = in_child(partial(compare, mode, programs, tmp_path, rounds=12))
    assert (len(compared), wrong) == (len(conditions), [])


@pytest.mark.parametrize(
    ("mode", "records", "text", "other"),
    [
        (ARM, RECORDS, "adcs r0, r1, r2", "adds"),
        (M4, RECORDS, "ands r0, r1, r2", "and"),
        (X86, X86_RECORDS, "adox rax, rcx", "adcx"),
        (SVE, SVE_RECORDS, "umulh z0.d, p0/m, z0.d, z1.d", "mul"),
        (RV64, RISCV_RECORDS, "sltu a0, a1, a2", "slt"),
    ],
)
def test_a_wrong_record_is_noticed(tmp_path, monkeypatch, mode, records, text, other):
    monkeypatch.setitem(records, text.split()[0], records[other])
    assert compare(mode, assemble(mode, [text], tmp_path), tmp_path, rounds=8)[1]


@pytest.mark.parametrize(
    ("mode", "encoding", "misread_as"),
    [
        (M4, "50eb3081", "adcs.w r1, r0, r0, rrx"),
        (M4, "9de80400", "ldm.w sp, {r2}"),
        (M4, "6347", "bx ip"),
        (M4, "bbec006b", "vldmia fp!, {d6}"),
        (ARM, "04f01de4", "pop {pc}"),
        (SVE, "00def825", "mov z0.d, #0xf0"),
        (X86, "f7c810000000", "test eax, 0x10"),
        (IFMA, "6253856203e4ff", "valignq zmm12 {k2}, zmm31, zmm12, 0xff"),
        (IFMA, "62e3dd481ef206", "vpcmpnleuq k6, zmm4, zmm2"),
    ],
)
def test_bytes_that_only_look_like_an_accepted_form_are_refused(mode, encoding, misread_as):
    (instruction,) = instructions_in(mode, bytes.fromhex(encoding))
    assert instruction.text == misread_as
    assert not is_accepted(mode, bytes.fromhex(encoding)), form_of(mode.machine.isa, instruction)
