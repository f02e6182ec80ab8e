"""The rows of each timed table."""

from typing import Any, NamedTuple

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
# By the name in its marker: a table's unit, and its rows.
TABLES = {"primitives": ("µs", PRIMITIVES), "kernels": ("ns", KERNELS)}
