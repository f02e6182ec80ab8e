"""What an auditor reads first in an assembly file."""

import re

import pytest

import generator
from emulate.model.machines import MACHINES


def assembly(prime, target, ops="add"):
    return generator.generate(prime, target, ops=ops, effort=0, prefix="f").assembly


@pytest.mark.parametrize(
    ("prime", "shape"),
    [
        ("2^255-19", "2^255 - 19"),
        ("p248_5", "5 * 2^248 - 1"),
        ("15*2^27+1", "15 * 2^27 + 1"),
        ("p434", "m * 2^216 - 1, for an odd m of 218 bits"),
    ],
)
def test_a_file_opens_with_its_prime(prime, shape):
    banner = assembly(prime, "aarch64").partition("*/")[0]
    assert f" * p = {shape}. " in banner
    digits = "".join(re.findall(r"^ \* {5}([\da-f ]+)$", banner, re.MULTILINE))
    assert int(digits.replace(" ", ""), 16) == generator.load_spec(prime).p


@pytest.mark.parametrize("target", [name for name, x in MACHINES.items() if not x.is_portable])
def test_every_contract_comes_before_the_build_support(target):
    opening, rest = assembly("p248_5", target, "add,inv").split("/* ==== BUILD SUPPORT")
    functions = rest.split("/* ==== FUNCTIONS")[1]
    assert not re.sub(r"(?s)/\*.*?\*/", "", opening).strip()
    assert "f_add(r, a, b): r = a + b mod p; r < 2p, a < 2p, b < 2p\n" in opening
    listed = re.findall(r"(\w+)\([\w, ]+\):", opening)
    assert listed == re.findall(r"^    function (\w+)", functions, re.MULTILINE)
