import re

import pytest
from support import ROOT, assert_refused, build, fieldsmith, needs_host

from emulate.errors import BadInput, Fault
from emulate.model.formulas.integers import IntegerField
from emulate.model.machines import MACHINES
from emulate.sike import KERNELS, KernelField, require_processor
from emulate.sike.parameters import parameter_sets
from emulate.sike.protocol import Sike

PUBLISHED = ROOT.parent / "shared" / "sike"


@pytest.fixture(scope="module")
def record():
    """A p434 record from a round trip on integers, so that no published file is needed."""
    parameters, secret = parameter_sets()["SIKEp434"], 3**130
    sike = Sike(parameters, IntegerField(parameters.p))
    pk = sike.public_key(secret)
    ct, ss = sike.encapsulate(pk, bytes(range(16)))
    fields = {"pk": pk, "sk": bytes(16) + secret.to_bytes(28, "little") + pk, "ct": ct, "ss": ss}
    return "# SIKEp434\r\n\r\ncount = 0\r\n" + "".join(
        f"{k} = {v.hex()}\r\n" for k, v in fields.items()
    )


def kat(folder, text):
    (folder / "k.rsp").write_bytes(text.encode())
    return fieldsmith(
        "kat", folder / "k.rsp", "--target", "cortex-m4", "--effort", "0", "--count", "9"
    )


@pytest.mark.long
def test_a_round_trip_passes_and_wrong_records_name_their_field(tmp_path, record):
    def spoilt(name, count):
        text = re.sub(f"(?<={name} = ).", lambda d: "1" if d[0] == "0" else "0", record)
        return text.replace("count = 0", f"count = {count}")

    # The last byte of the secret has seven bits that must be 0.
    too_long = re.sub("(?<=sk = .{86}).", "8", spoilt("pk", 1))
    result = kat(tmp_path, record + too_long + spoilt("ct", 2))
    assert result.returncode == 1
    assert "record 0: pk, ct and ss match" in result.stdout
    assert re.search(r"^decapsulation +\d+ +\d+ +\d+", result.stdout, re.MULTILINE)
    wrong = re.findall(r"record (\d): wrong (.*)", result.stderr)
    assert wrong == [("1", "pk, sk"), ("2", "ct, ss")]


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        ("ct = ", "ct = zz", "line 6: ct is not hex"),
        ("ct = ", "ct = 00", "line 6: ct must have 346 bytes"),
        ("ss = .*", "", "line 3: this record has no ss"),
        ("count = 0", "", "line 4: this pk has no count"),
        ("sk = ", "key ", "line 5: expected"),
        ("(pk|sk) = ", r"\1 = 00", "line 4: the keys are not"),
        ("(?s).*", "", "no record"),
    ],
)
def test_a_malformed_file_names_the_line(tmp_path, record, pattern, replacement, cause):
    assert_refused(kat(tmp_path, re.sub(pattern, replacement, record)), cause)


@pytest.mark.parametrize(
    ("length", "target"),
    [
        (374, "cortex-m4f"),
        (524, "cortex-m4f"),
        (434, "armv7-neon"),
        pytest.param(374, "x86-64-ifma", marks=needs_host("x86-64-ifma")),
    ],
)
@pytest.mark.long
def test_published_answers(length, target):
    path = PUBLISHED / f"PQCkemKAT_{length}.rsp"
    if not path.exists():
        pytest.skip("the published answers are not here")
    result = fieldsmith("kat", path, "--target", target, "--effort", "0")
    assert (result.returncode, "pk, ct and ss match" in result.stdout) == (0, True)


@needs_host("x86-64-ifma")
def test_native_calls_are_counted_and_a_crash_is_contained(tmp_path):
    field = KernelField(build(tmp_path, "2^61-1", "x86-64-ifma", ops=KERNELS))
    assert field.run(lambda: field.parts(field.element(3, 2).square())) == (5, 12)
    assert field.costs()[""]["calls"] == 5
    with pytest.raises(Fault, match="SIGSEGV"):
        field.run(lambda: field.call("fp2_sqr", 0, 0))


def test_a_host_without_ifma_is_told_so(monkeypatch):
    monkeypatch.setattr("emulate.sike.processors.obstacle", lambda _: "its CPU lacks avx512ifma")
    require_processor(MACHINES["x86-64"])
    with pytest.raises(BadInput, match="lacks avx512ifma; `verify`"):
        require_processor(MACHINES["x86-64-ifma"])
