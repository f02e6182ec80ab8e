"""Kernels whose arguments lie where their contracts' `registers` say."""

import json

import pytest
from support import fieldsmith, needs_host

import emulate
from emulate.checks.assumptions import assumptions
from emulate.checks.refutation import Refutation
from emulate.errors import BadInput
from emulate.model.machines import MACHINES
from emulate.proof import attempt_proof
from emulate.run.assemble import build_image
from emulate.run.native.library import Library
from emulate.run.testing import verify_kernel

P61, P127 = 2**61 - 1, 2**127 - 1
# Each adds an element in two registers to one in memory, and changes one callee-saved register.
SUMS = {
    "cortex-m4": (
        "ldm r8, {r2, r6}; adds r0, r5, r2; adc r1, r4, r6; lsr r2, r1, #29; bic r1, #7 << 29;"
        "adds r0, r2; adc r7, r1, #0; bx lr",
        {"a": "r5 r4", "b": "*r8", "r": "r0 r7"},
        "r6",
    ),
    "aarch64": (
        "ldp x2, x22, [x19]; adds x0, x21, x2; adc x1, x20, x22; lsr x2, x1, #63;"
        "and x1, x1, #(1 << 63) - 1; adds x0, x0, x2; adc x23, x1, xzr; ret",
        {"a": "x21 x20", "b": "*x19", "r": "x0 x23"},
        "x22",
    ),
    "x86-64": (
        "mov rax, r13; mov r14, r12; add rax, [rbx + 128]; adc r14, [rbx + 136]; mov rbp, r14;"
        "shr rbp, 63; shl r14, 1; shr r14, 1; add rax, rbp; adc r14, 0; ret",
        {"a": "r13 r12", "b": "*rbx+128", "r": "rax r14"},
        "rbp",
    ),
    "riscv32": (
        "lw t0, 0(s1); lw s4, 4(s1); add a0, s3, t0; sltu t0, a0, t0; add a1, s2, s4;"
        "add a1, a1, t0; srli t0, a1, 29; slli a1, a1, 3; srli a1, a1, 3; add a0, a0, t0;"
        "sltu t0, a0, t0; add s5, a1, t0; ret",
        {"a": "s3 s2", "b": "*s1", "r": "a0 s5"},
        "s4",
    ),
}
M4_SUM, M4_PLACES, _ = SUMS["cortex-m4"]
LAZY = {"a": "p", "b": "p", "r": "2p"}


@pytest.fixture(autouse=True)
def fewer_calls(monkeypatch):
    monkeypatch.setattr("emulate.run.testing._MOST_CASES", 20)


def source_of(folder, target, exported=(), **functions):
    dialects = {"arm": ".syntax unified; .thumb;", "x86": ".intel_syntax noprefix;"}
    text = dialects.get(MACHINES[target].isa, "") + ".text;"
    text += "".join(f".globl {name};" for name in exported)
    text += "".join(f".type {x}, %function; {x}: {body};" for x, body in functions.items())
    (folder / "f.S").write_text(text.replace(";", "\n"))
    return folder / "f.S"


def manifest_of(folder, target, kernels, **keys):
    prime = P61 if MACHINES[target].word_bits == 32 else P127
    document = {"format": 1, "target": target, "prime": hex(prime), "kernels": kernels}
    (folder / "f.json").write_text(json.dumps(document | keys))
    return folder / "f.json"


def private(registers, clobbers="", symbol="f", **terms):
    contract = {"registers": registers, "clobbers": clobbers, "below": LAZY}
    return {"symbol": symbol, "contract": contract | terms}


def objections(path, name="add"):
    """What the tests say, and what the proof says with no help from them."""
    manifest = emulate.load_manifest(path)
    checked = manifest, build_image(manifest), manifest.kernels[name]
    return verify_kernel(*checked).failure or "", attempt_proof(*checked).detail


@pytest.mark.parametrize("target", SUMS)
def test_a_contract_says_where_each_argument_lies(tmp_path, target):
    body, places, clobber = SUMS[target]
    source_of(tmp_path, target, f=body)

    def with_changes(clobbers=clobber, **changed):
        kernels = {"add": private(places | changed, clobbers)}
        return objections(manifest_of(tmp_path, target, kernels))

    assert with_changes() == ("", "")
    for name in "ar":
        assert all(with_changes(**{name: " ".join(places[name].split()[::-1])}))
    assert all(f"callee-saved register {clobber}" in each for each in with_changes(clobbers=""))


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"a": "r5 r3"}, "it uses r4, which is uninitialised"),
        ({"b": "*r9"}, "it uses r8, which is uninitialised"),
        ({"b": "*r8+4"}, "it reads outside b"),
        ({"r": "r3 r7"}, "it uses r3, which is uninitialised"),
        ({"r": "r0 r1"}, "callee-saved register r7"),
        ({"r": "*r3 r0 r7"}, "uninitialised memory in r"),
    ],
)
def test_a_register_that_is_not_given_holds_nothing(tmp_path, changed, cause):
    source_of(tmp_path, "cortex-m4", f=M4_SUM)
    path = manifest_of(tmp_path, "cortex-m4", {"add": private(M4_PLACES | changed, "r6")})
    failure, detail = objections(path)
    assert failure
    assert cause in detail


@pytest.mark.parametrize("register", ["r4", "r8"])
def test_a_callee_saved_register_that_brings_an_argument_must_keep_it(tmp_path, register):
    source_of(tmp_path, "cortex-m4", f=M4_SUM.replace("bx lr", f"add {register}, #4; bx lr"))
    for clobbers, is_right in (("r6", False), ("r4-r8", True)):
        path = manifest_of(tmp_path, "cortex-m4", {"add": private(M4_PLACES, clobbers)})
        assert [not each for each in objections(path)] == [is_right] * 2


@pytest.mark.parametrize(
    ("access", "declared", "is_right"),
    [("strd r0, r7, [sp]", 8, True), ("strd r0, r7, [sp]", 4, False), ("ldr r7, [sp]", 8, False)],
)
def test_it_may_write_just_the_declared_top_of_its_callers_stack(
    tmp_path, access, declared, is_right
):
    source_of(tmp_path, "cortex-m4", f=M4_SUM.replace("bx lr", f"{access}; bx lr"))
    kernel = private(M4_PLACES, "r6", clobbers_stack=declared)
    found = objections(manifest_of(tmp_path, "cortex-m4", {"add": kernel}))
    assert [not each for each in found] == [is_right] * 2


@pytest.mark.parametrize(("ending", "is_right"), [("", True), ("mov x0, x1;", False)])
def test_registers_may_hold_constants_and_copies_of_a_buffers_words(tmp_path, ending, is_right):
    body = (
        "ldr x1, [x9, #8]; adds x0, x3, x4; adc x1, x1, x5; lsr x2, x1, #63; and x1, x1, x12;"
        f"adds x0, x0, x2; adc x1, x1, xzr; stp x0, x1, [x10]; {ending} ret"
    )
    source_of(tmp_path, "aarch64", f=body)
    places = {"a": "*x9 x3", "b": "x4 x5", "r": "*x10 x0 x1", hex(2**63 - 1): "x12"}
    found = objections(manifest_of(tmp_path, "aarch64", {"add": private(places)}))
    assert all(not each if is_right else "word 0 of r" in each for each in found)


def test_the_search_finds_a_rare_carry_between_registers(tmp_path):
    source_of(tmp_path, "cortex-m4", f=M4_SUM.replace("adc r7, r1, #0", "mov r7, r1"))
    path = manifest_of(tmp_path, "cortex-m4", {"add": private(M4_PLACES, "r6")})
    manifest = emulate.load_manifest(path)
    search = Refutation(manifest, build_image(manifest), manifest.kernels["add"])._search
    values = next(search.wrong_calls()).values
    total = values["a"] + values["b"]
    assert total >> 61 and total % 2**32 == 2**32 - 1


@pytest.mark.parametrize(("operand", "is_right"), [("r3", True), ("r2", False)])
@pytest.mark.parametrize("list_name", ["kernels", "helpers"])
def test_a_caller_cannot_rely_on_the_standard_convention(tmp_path, operand, is_right, list_name):
    """The callee takes b in r3, where the standard convention has it in r2."""
    inner = "ldm r1, {r1, r2}; ldm r3, {r3, r12}; adds r1, r3; adc r2, r12; stm r0, {r1, r2}; bx lr"
    outer = f"push {{r4, lr}}; mov {operand}, r2; bl f; pop {{r4, pc}}"
    source_of(tmp_path, "cortex-m4", ["g"], f=inner, g=outer)
    lists = {"kernels": {"add": {"symbol": "g", "contract": {"below": LAZY}}}, "helpers": {}}
    lists[list_name]["inner"] = private({"r": "*r0", "a": "*r1", "b": "*r3"}) | {"operation": "add"}
    path = manifest_of(tmp_path, "cortex-m4", **lists)
    assert objections(path, "inner") == ("", "")
    assert [not each for each in objections(path)] == [is_right] * 2


def test_an_entry_is_not_taken_to_pass_its_call_on_to_a_private_twin(tmp_path):
    """It sets the standard registers, and loses the b that its callee takes in r3."""
    inner = "ldm r1, {r1, r2}; ldm r3, {r3, r12}; adds r1, r3; adc r2, r12; stm r0, {r1, r2}; bx lr"
    outer = "push {r4, lr}; mov r2, r3; mov r3, r1; bl f; pop {r4, pc}"
    source_of(tmp_path, "cortex-m4", f=inner, g=outer)
    places = {"r": "*r0", "a": "*r1", "b": "*r3"}
    helpers = {"inner": private(places) | {"operation": "add"}}
    path = manifest_of(tmp_path, "cortex-m4", {"add": private(places, symbol="g")}, helpers=helpers)
    assert all(objections(path))


def test_the_verdict_states_the_convention_and_counts_only_the_code(tmp_path):
    source_of(tmp_path, "cortex-m4", f=M4_SUM)
    report = emulate.prove(manifest_of(tmp_path, "cortex-m4", {"add": private(M4_PLACES, "r6")}))
    assert report.passed
    assert report.kernels["add"].counts.instructions == M4_SUM.count(";") + 1
    [line] = assumptions(report.manifest)
    assert "only from assembly, with (a in r5 r4, b in *r8, r in r0 r7)" in line
    assert "no caller needs r6 to be kept" in line


@pytest.mark.parametrize(
    ("kernel", "keys", "cause"),
    [
        (private({"a": "r0 r1", "r": "r0 r1"}), {}, "'registers' must name each of r, a, b"),
        (private({}), {}, "'registers' must name each"),
        (private(M4_PLACES, arguments=["r", "a", "b"]), {}, "cannot have both"),
        (private(M4_PLACES | {"b": "r8"}), {}, r"a pointer is written '\*r8'"),
        (private(M4_PLACES | {"b": "*r8 r0-r2"}), {}, "b has 2 words"),
        (private(M4_PLACES | {"b": " "}), {}, "no register"),
        (private(M4_PLACES | {"b": "*r4"}), {}, "two things on entry"),
        (private(M4_PLACES | {"r": "r0 r0"}), {}, "two things on return"),
        (private(M4_PLACES | {"b": "*sp"}), {}, "register 'sp'"),
        (private(M4_PLACES | {"r": "r0 lr"}), {}, "register 'lr'"),
        (private(M4_PLACES | {"_": "r3"}), {}, "no unused argument"),
        (private(M4_PLACES | {"6": "*r3"}), {}, "is a word"),
        (private(M4_PLACES, destroys=["a"]), {}, "in memory alone"),
        (private(M4_PLACES, clobbers_stack=6), {}, "whole words"),
        ({"symbol": "f", "contract": {"clobbers_stack": 8}}, {}, "only a kernel with 'registers'"),
        (private(M4_PLACES, "sp"), {}, "may not clobber 'sp'"),
        (private(M4_PLACES), {"reserved": ["r7"]}, "register 'r7'"),
        (private(M4_PLACES), {"wipe": True}, "cannot go with 'wipe'"),
    ],
)
def test_a_convention_that_makes_no_sense_is_refused(tmp_path, kernel, keys, cause):
    with pytest.raises(BadInput, match=cause):
        emulate.load_manifest(manifest_of(tmp_path, "cortex-m4", {"add": kernel}, **keys))


@needs_host("x86-64")
@pytest.mark.long
def test_it_is_never_called_natively(tmp_path):
    body, places, clobber = SUMS["x86-64"]
    source_of(tmp_path, "x86-64", f=body)
    path = manifest_of(tmp_path, "x86-64", {"add": private(places, clobber)})
    manifest = emulate.load_manifest(path)
    with pytest.raises(BadInput, match="cannot be called natively"):
        Library(manifest).entry(manifest.kernels["add"])
    options = "--target", "x86-64", "--ops", "add", "--effort", "0", "--rounds", "3"
    done = fieldsmith("bench", hex(P127), *options, "--against", path)
    assert done.returncode == 0, done.stderr
    assert "Not timed: f" in done.stderr
