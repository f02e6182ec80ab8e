"""The rows of each timed table."""

from typing import Any, NamedTuple

from common import ROOT

from .pairing_works import (
    Curve,
    Field,
    FinalExp,
    Fp12Chain,
    MillerLoop,
    Multiple,
    Pairing,
    SubgroupTest,
)
from .works import X25519, Ecdh, Ed25519, Kernel


class Row(NamedTuple):
    label: str
    # What follows `fieldsmith`, and the function that it makes, without the prefix.
    command: str
    function: str
    work: Any
    # The peer's routines. The fastest counts, and each stands for its `_alt` variant too.
    peers: str
    # How many adjacent values each of our parameters holds. The time is for each of them.
    lanes: int = 1
    # Flags of /proc/cpuinfo, without which the row is skipped.
    needs: tuple[str, ...] = ()


IFMA = ("avx512ifma",)
S2N_X25519 = X25519(), "curve25519_x25519"
P256 = Ecdh("nistp256", 0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B)
P384 = Ecdh(
    "nistp384",
    0xB3312FA7E23EE7E4988E056BE3F82D19181D9C6EFE8141120314088F5013875AC656398D8A2ED19D2A85C8EDD3EC2AEF,
)
PRIMITIVES = (
    Row("X25519, `--no-simd`", "formula x25519 --no-simd", "x25519", *S2N_X25519),
    Row("X25519, with IFMA", "formula x25519", "x25519", *S2N_X25519, 1, IFMA),
    Row("X25519, each of eight", "formula x25519 --lanes 8", "x25519_x8", *S2N_X25519, 8, IFMA),
    Row("P-256, variable base", "formula p256", "ecdh", P256, "p256_scalarmul"),
    Row("P-384, variable base", "formula p384", "ecdh", P384, "p384_montjscalarmul"),
    Row(
        "Ed25519, fixed base",
        "formula ed25519",
        "base_mul",
        Ed25519(),
        "edwards25519_scalarmulbase",
    ),
)


def _kernels(prime, form, **peers):
    command = f"generate {prime} --form {form} --ops {','.join(peers)}"
    return [
        Row(f"{prime}, {form}, `{name}`", command, name, Kernel(prime, name), routines)
        for name, routines in peers.items()
    ]


def _of_s2n(prime, form, suffix, kernels=("mul", "sqr", "inv")):
    """The peer may use whichever form it has."""
    peers = {x: f"bignum_{x}_{suffix} bignum_mont{x}_{suffix}" for x in kernels}
    return _kernels(prime, form, **peers)


KERNELS = (
    *_of_s2n("nistp256", "montgomery", "p256"),
    *_of_s2n("nistp384", "plain", "p384"),
    *_of_s2n("nistp521", "montgomery", "p521"),
    *_of_s2n("p25519", "plain", "p25519"),
    *_of_s2n("secp256k1", "plain", "p256k1", ("mul", "sqr")),
    *_kernels(
        "bls12_381",
        "montgomery",
        mul="blst_fp_mul",
        sqr="blst_fp_sqr",
        inv="blst_fp_inverse",
        is_square="blst_fp_is_square",
    ),
)

PORTABLE_RUST = tuple(
    Row(
        f"{prime}, `mul`",
        f"generate {prime} --target rust64 --form montgomery --ops mul",
        "mul",
        Kernel(prime, "mul"),
        f"fiat_{prime}_montgomery_mul",
    )
    for prime in ("nistp256", "nistp384", "secp256k1", "p434")
)

# With the standards' generators.
BLS12_381 = Curve(
    "bls12_381_pairing",
    g1=(
        0x17F1D3A73197D7942695638C4FA9AC0FC3688C4F9774B905A14E3A3F171BAC586C55E83FF97A1AEFFB3AF00ADB22C6BB,
        0x08B3F481E3AAA0F1A09E30ED741D8AE4FCF5E095D5D00AF600DB18CB2C04B3EDD03CC744A2888AE40CAA232946C5E7E1,
    ),
    g2=(
        0x024AA2B2F08F0A91260805272DC51051C6E47AD4FA403B02B4510B647AE3D1770BAC0326A805BBEFD48056C8C121BDB8,
        0x13E02B6052719F607DACD3A088274F65596BD0D09920B61AB5DA61BBDC7F5049334CF11213945D57E5AC7D055D042B7E,
        0x0CE5D527727D6E118CC9CDC6DA2E351AADFD9BAA8CBDD3A76D429A695160D12C923AC9CC3BACA289E193548608B82801,
        0x0606C4A02EA734CC32ACD2B02BC28B99CB3E287E85A763AF267492AB572E99AB3F370D275CEC1DA1AAA9075FF05F79BE,
    ),
)
BN254 = Curve(
    "bn254_pairing",
    g1=(1, 2),
    g2=(
        0x1800DEEF121F1E76426A00665E5C4479674322D4F75EDADD46DEBD5CD992F6ED,
        0x198E9393920D483A7260BFB731FB5D25F1AA493335A9E71297E485B7AEF312C2,
        0x12C85EA5DB8C6DEB4AAB71808DCB408FE3D1E7690C43D37B4CE6CC0166FA7DAA,
        0x090689D0585FF075EC9E99AD690C3395BC4B313370B38EF355ACDADCD122975B,
    ),
)
# The tests and proofs of a whole pairing program take minutes.
_BLS12_381_COMMAND = "formula bls12_381_pairing --no-verify"
_CHAIN = "scripts/bench/fp12_chain.program"
BLST_PAIRING = "pairing", Pairing(BLS12_381), "blst_miller_loop_and_final_exp"


def _of_blst(label, function, work, routine):
    return Row(f"BLS12-381, {label}", _BLS12_381_COMMAND, function, work, routine)


PAIRINGS = (
    Row("BLS12-381, pairing, `--no-simd`", f"{_BLS12_381_COMMAND} --no-simd", *BLST_PAIRING),
    Row("BLS12-381, pairing, with IFMA", _BLS12_381_COMMAND, *BLST_PAIRING, needs=IFMA),
    _of_blst("Miller loop", "miller_loop", MillerLoop(BLS12_381), "blst_miller_loop"),
    _of_blst("final exponentiation", "final_exp", FinalExp(BLS12_381), "blst_final_exp"),
    _of_blst("G1 multiplication", "g1_mul", Multiple(BLS12_381, "g1"), "blst_p1_mult"),
    _of_blst("G2 multiplication", "g2_mul", Multiple(BLS12_381, "g2"), "blst_p2_mult"),
    _of_blst("G1 test", "g1_is_in_group", SubgroupTest(BLS12_381, "g1"), "blst_p1_affine_in_g1"),
    _of_blst("G2 test", "g2_is_in_group", SubgroupTest(BLS12_381, "g2"), "blst_p2_affine_in_g2"),
    Row(
        "BLS12-377, each Fp12 product of a chain",
        f"formula {_CHAIN} --no-verify",
        "chain",
        Fp12Chain(Field(str(ROOT / _CHAIN)), BLS12_381),
        "blst_fp12_mul",
    ),
    Row(
        "BN254, pairing",
        "formula bn254_pairing --no-verify",
        "pairing",
        Pairing(BN254),
        "halo2curves_bn254_pairing",
    ),
)
# By the name in its marker: a table's unit, and its rows.
TABLES = {
    "primitives": ("µs", PRIMITIVES),
    "kernels": ("ns", KERNELS),
    "fiat": ("ns", PORTABLE_RUST),
    "pairings": ("µs", PAIRINGS),
}
