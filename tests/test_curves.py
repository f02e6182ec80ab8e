"""The texts of the bundled curve programs, against affine arithmetic and the standards."""

import hashlib
import random
from functools import partial
from itertools import count
from typing import NamedTuple

import gmpy2
import pytest
from support import assert_sound

from emulate.model.formulas import load_source
from emulate.model.integers import Integers
from emulate.model.programs.evaluation import Evaluator
from emulate.model.programs.program import program_on
from emulate.model.rings import PlainModulus
from generator import compile_formula


class Curve(NamedTuple):
    size: int
    p: int
    order: int
    # From RFC 5903, section 8: the scalar i, the other party's point, and x of their product.
    k: int
    point: tuple[int, int]
    shared: int

    @property
    def b(self):
        x, y = self.point
        return (y * y - x**3 + 3 * x) % self.p


CURVES = {
    "p256": Curve(
        32,
        2**256 - 2**224 + 2**192 + 2**96 - 1,
        0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551,
        0xC88F01F510D9AC3F70A292DAA2316DE544E9AAB8AFE84049C62A9C57862D1433,
        (
            0xD12DFB5289C8D4F81208B70270398C342296970A0BCCB74C736FC7554494BF63,
            0x56FBF3CA366CC23E8157854C13C58D6AAC23F046ADA30F8353E74F33039872AB,
        ),
        0xD6840F6B42F6EDAFD13116E0E12565202FEF8E9ECE7DCE03812464D04B9442DE,
    ),
    "p384": Curve(
        48,
        2**384 - 2**128 - 2**96 + 2**32 - 1,
        2**384 - 0x389CB27E0BC8D220A7E5F24DB74F58851313E695333AD68D,
        0x099F3C7034D4A2C699884D73A375A67F7624EF7C6B3C0F160647B67414DCE655E35B538041E649EE3FAEF896783AB194,
        (
            0xE558DBEF53EECDE3D3FCCFC1AEA08A89A987475D12FD950D83CFA41732BC509D0D1AC43A0336DEF96FDA41D0774A3571,
            0xDCFBEC7AACF3196472169E838430367F66EEBE3C6E70C416DD5F0C68759DD1FFF83FA40142209DFF5EAAD96DB9E6386C,
        ),
        0x11187331C279962D93D604243FD592CB9D0A926F422E47187521287E7156C5C4D603135569B9E9D09CF5D4A270F59746,
    ),
}
ED_PRIME = 2**255 - 19
ED_ORDER = 2**252 + 0x14DEF9DEA2F79CD65812631A5CF5D3ED
ED_D = -121665 * pow(121666, -1, ED_PRIME) % ED_PRIME
ED_BASE = (
    0x216936D3CD6E53FEC0A4E231FDD6DC5C692CC7609525A7B2C9562D608F25D51A,
    4 * pow(5, -1, ED_PRIME) % ED_PRIME,
)
# From RFC 8032, 7.1: by secret key, the public key.
ED_KEYS = {
    "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60": (
        "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"
    ),
    "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb": (
        "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c"
    ),
}
DEPTHS = ["quick", pytest.param("wide", marks=pytest.mark.long)]


def evaluated(name, *arguments):
    source = load_source(name)
    modulus = PlainModulus(source.prime, -1 if source.prime % 4 == 3 else 2)
    function = program_on(source.text, modulus).signature(*source.functions).function
    return Evaluator(Integers(modulus)).call(function, arguments)


def ecdh(name, k, point):
    def as_bits(*numbers):
        encoded = b"".join(int(x).to_bytes(size, "big") for x in numbers)
        return int.from_bytes(encoded, "little")

    size = CURVES[name].size
    flag, result = evaluated(name, as_bits(k), as_bits(*point))
    return flag, divmod(int.from_bytes(result.to_bytes(2 * size, "little"), "big"), 256**size)


def weierstrass_sum(p, one, other):
    """None is at infinity."""
    if not one or not other:
        return one or other
    (x1, y1), (x2, y2) = one, other
    if x1 == x2 and y1 != y2:
        return None
    rise, run = (3 * x1 * x1 - 3, 2 * y1) if one == other else (y2 - y1, x2 - x1)
    slope = rise * gmpy2.invert(run, p)
    x3 = (slope * slope - x1 - x2) % p
    return x3, (slope * (x1 - x3) - y1) % p


def edwards_sum(one, other):
    (x1, y1), (x2, y2) = one, other
    t = ED_D * x1 * x2 * y1 * y2
    x3 = (x1 * y2 + y1 * x2) * gmpy2.invert(1 + t, ED_PRIME)
    y3 = (y1 * y2 + x1 * x2) * gmpy2.invert(1 - t, ED_PRIME)
    return x3 % ED_PRIME, y3 % ED_PRIME


def multiple(add, total, k, point):
    for bit in f"{k:b}":
        total = add(total, total)
        if bit == "1":
            total = add(total, point)
    return total


def expected_of_ecdh(curve, k, point):
    result = multiple(partial(weierstrass_sum, curve.p), None, k, point)
    return (1, result) if result else (0, (0, 0))


def points_from(curve, start):
    for x in count(start):
        square = (x**3 - 3 * x + curve.b) % curve.p
        y = pow(square, (curve.p + 1) // 4, curve.p)
        if y * y % curve.p == square:
            yield x, y


def wide_scalars(order, bits):
    source = random.Random(bits)
    centres = (0, order // 2, 2 ** (bits - 1), order, 2**bits // order * order, 2**bits)
    near = {centre + offset for centre in centres for offset in range(-6, 7)}
    near |= {*range(66), *range(order - 64, order + 65, 2)}
    return [k for k in near if 0 <= k < 2**bits] + [source.getrandbits(bits) for _ in range(20)]


@pytest.mark.parametrize("name", CURVES)
def test_ecdh_gives_the_shared_value_of_rfc_5903(name):
    curve = CURVES[name]
    flag, (x, _) = ecdh(name, curve.k, curve.point)
    assert (flag, x) == (1, curve.shared)


@pytest.mark.parametrize("depth", DEPTHS)
@pytest.mark.parametrize("name", CURVES)
def test_ecdh_is_right_where_an_addition_could_be_exceptional(name, depth):
    curve = CURVES[name]
    # The last addition is a doubling for n + 2 on P-256, and for n - 2 on P-384.
    scalars = [0, 2, curve.order - 2, curve.order, curve.order + 2, 256**curve.size - 4]
    if depth == "wide":
        scalars = wide_scalars(curve.order, 8 * curve.size)
    for k, point in zip(scalars, points_from(curve, curve.k // 2), strict=False):
        assert ecdh(name, k, point) == expected_of_ecdh(curve, k, point), hex(k)


@pytest.mark.parametrize("name", CURVES)
def test_ecdh_takes_a_zero_x_and_refuses_what_is_not_a_point(name):
    curve = CURVES[name]
    x, y = next(points_from(curve, 0))
    assert x == 0
    assert ecdh(name, curve.k, (x, y)) == expected_of_ecdh(curve, curve.k, (x, y))
    for point in ((x + curve.p, y), (x, y + 1), (0, 0)):
        assert ecdh(name, curve.k, point) == (0, (0, 0))


def test_base_mul_gives_the_public_keys_of_rfc_8032():
    for secret, public in ED_KEYS.items():
        hashed = int.from_bytes(hashlib.sha512(bytes.fromhex(secret)).digest()[:32], "little")
        [found] = evaluated("ed25519", hashed & (2**254 - 8) | 2**254)
        assert found.to_bytes(32, "little").hex() == public


@pytest.mark.parametrize("depth", DEPTHS)
def test_base_mul_takes_any_scalar(depth):
    scalars = [0, 1, ED_ORDER - 1, 15 * ED_ORDER, 2**256 - 1]
    if depth == "wide":
        scalars = wide_scalars(ED_ORDER, 256)
    for k in scalars:
        x, y = multiple(edwards_sum, (0, 1), k, ED_BASE)
        assert evaluated("ed25519", k) == [y | x % 2 << 255], hex(k)


@pytest.mark.long
@pytest.mark.parametrize(("name", "target"), [("p384", "aarch64"), ("ed25519", "cortex-m4f")])
def test_the_code_is_proved(tmp_path, name, target):
    assert_sound(compile_formula(name, None, target, effort=0).write(tmp_path))
