"""Generated kernels are right: each is tested in the emulator and proved."""

import itertools
import random

import gmpy2
import pytest
from support import POWERS, SCALAR_TARGETS, TARGETS, assert_sound, build, first_is_quick

from emulate import BadInput, load_manifest
from emulate.model.operations import OPERATIONS
from emulate.run.assemble import build_image
from emulate.run.runner import Call, Runner
from emulate.run.testing import run_cases
from generator.algebra.chains import addition_chain
from generator.algebra.contracts import ONLY_ON_REQUEST
from generator.compiler import kernels
from generator.schedules import PRODUCT_METHODS, REDUCTION_METHODS
from generator.tuning.choices import Choices, Infeasible
from generator.tuning.search import Candidate

PRODUCTS = ("mul", "sqr", "mul_wide", "sqr_wide", "redc")
SMALL_SHAPED = 2**96 * 0x1234567_89ABCE73 - 1
while not gmpy2.is_prime(SMALL_SHAPED):
    SMALL_SHAPED += 2**97
BALANCED = 2**100 * 3**67 - 1
while not gmpy2.is_prime(BALANCED):
    BALANCED += 2**101


@pytest.mark.parametrize("target", first_is_quick(TARGETS))
def test_every_operation_on_every_target(tmp_path, target):
    report = assert_sound(build(tmp_path, "p248_5", target))
    missing = set(OPERATIONS) - set(report.kernels) - set(ONLY_ON_REQUEST)
    assert missing == (set() if target == "armv7-neon" else {"from_words", "to_words"})


@pytest.mark.parametrize(
    "prime",
    ["3", "5", "15*2^27+1", "2^32-5", "2^32+15", "2^61-1", "2^64-2^32+1", "2^255-19", "2^256-189"],
)
@pytest.mark.long
def test_awkward_primes(tmp_path, prime):
    assert_sound(build(tmp_path, prime))


def test_a_mersenne_prime_with_a_short_top_word(tmp_path):
    assert_sound(build(tmp_path, "2^521-1", ops=[*PRODUCTS, "add", "sub", "half", "to_bytes"]))


@pytest.mark.parametrize("words", range(1, 33))
@pytest.mark.long
def test_every_length(tmp_path, words):
    generator = random.Random(words)
    prime = int(gmpy2.prev_prime(generator.getrandbits(32 * words - words % 5) | 8))
    assert_sound(build(tmp_path, prime, SCALAR_TARGETS[words % 3], ops=["mul", "sub"]))


@pytest.mark.parametrize("bits", [256, 255, 254, 253])
@pytest.mark.parametrize("method", [name for name in PRODUCT_METHODS if name != "rows"])
def test_each_method_at_the_edge_of_its_headroom(tmp_path, bits, method):
    prime = int(gmpy2.prev_prime(2**bits))
    reduction = method if method in ("strips", "product-scanning") else "inline"
    assert_sound(
        build(tmp_path, prime, mul=method, redc=reduction, ops=["mul", "sqr", "add", "sub"])
    )


FOR_ANY_SHAPE = [name for name in REDUCTION_METHODS if name not in ("sparse", "fold")]


@pytest.mark.parametrize(("mul", "redc"), list(itertools.product(PRODUCT_METHODS, FOR_ANY_SHAPE)))
@pytest.mark.long
def test_every_pair_of_methods(tmp_path, mul, redc):
    target = "aarch64" if redc == "interleaved" or mul == "rows" else "cortex-m4f"
    report = assert_sound(build(tmp_path, BALANCED, target, mul=mul, redc=redc, ops=PRODUCTS))
    assert report.kernels["mul"].kernel.method == f"{mul} / {redc}"


@pytest.mark.parametrize(
    "options",
    [
        {"reduced": True},
        {"extra_word": True, "operands_below": 19},
        {"optimize": "size"},
        {"wipe": True, "reserve": "r7,r9"},
    ],
    ids=str,
)
@pytest.mark.long
def test_options(tmp_path, options):
    assert_sound(build(tmp_path, SMALL_SHAPED, **options))


def test_wipe_covers_the_flags_of_a_tonelli_shanks_root(tmp_path):
    assert_sound(build(tmp_path, "15*2^27+1", wipe=True, ops=["sqrt"]))


class _RandomChoices(Choices):
    def __init__(self, generator):
        super().__init__()
        self.generator = generator

    def __call__(self, question, options):
        offered = tuple(options)
        self._wanted = {question: self.generator.choice(offered), **self._wanted}
        return super().__call__(question, offered)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.long
def test_any_choices_give_right_code(tmp_path, monkeypatch, seed):
    generator = random.Random(seed)

    def take_any(make, *_):
        for attempt in itertools.count():
            choices = _RandomChoices(random.Random(f"{seed} {attempt}"))
            try:
                cost, _, result = make(choices)
            except Infeasible:
                continue
            return Candidate(cost, choices, result)

    monkeypatch.setattr(kernels, "tune", take_any)
    twos, prime = generator.choice((2, 40, 100, 150)), 0
    while not gmpy2.is_prime(prime):
        prime = (generator.getrandbits(generator.randint(130, 220)) << twos) - 1
    ops = [*PRODUCTS, "sum_of_products", "fp2_mul", "fp2_sqr", "fp2_sub", "is_equal", "cswap"]
    assert_sound(build(tmp_path, prime, TARGETS[seed % 4], ops=ops))


def test_all_pairs_of_edge_values_when_p_fills_its_words(tmp_path):
    p = 2**256 - 189
    manifest = load_manifest(build(tmp_path, p))
    runner = Runner(manifest, build_image(manifest))
    edges, checked = (0, 1, p - 2, p - 1, (p + 1) // 2, 2**256 % p), 0
    for kernel in (each for each in manifest.kernels.values() if not each.helper):
        bounds = {
            part: kernel.contract.bound(a) for a in kernel.contract.inputs for part in a.parts
        }
        separate = kernel.contract.separate
        pairs = (
            zip(edges, edges, strict=True)
            if kernel.name in POWERS
            else itertools.product(edges, edges)
        )
        calls = [
            Call(
                {part: v % bounds[part] for part, v in zip(bounds, itertools.cycle(pair))}, separate
            )
            for pair in pairs
        ]
        run_cases(runner, kernel, calls)
        checked += len(calls)
    assert checked > 1000


def test_every_element_result_is_an_operand_of_every_element_operation(tmp_path):
    manifest = load_manifest(build(tmp_path, "p248_5"))
    below = manifest.layout.element_below
    for name, kernel in manifest.kernels.items():
        contract = kernel.contract
        for argument in () if kernel.helper else contract.operation.arguments:
            if argument.kind in ("element", "fp2") and name not in (
                "pack",
                "add_plain",
                "sub_plain",
            ):
                assert not argument.read or contract.bound(argument) >= below
                assert (
                    not argument.written
                    or contract.operation.moves
                    or contract.bound(argument) <= below
                )


def test_operands_that_do_not_fit_are_refused_with_the_missing_headroom(tmp_path):
    with pytest.raises(BadInput, match=r"361p <= R.* 6 more bits of headroom; --extra-word"):
        build(tmp_path, "p765z", operands_below=19)
    with pytest.raises(BadInput, match=r"add_plain does not apply.* 1 more bit of"):
        build(tmp_path, "2^256-189", ops="add_plain")


def test_size_mode_is_much_smaller(tmp_path):
    speed, size = (
        build_image(load_manifest(build(tmp_path, "p434", optimize=goal))).code_bytes
        for goal in ("speed", "size")
    )
    assert size < 0.35 * speed


def test_addition_chains_reach_their_exponents():
    generator = random.Random(0)
    for exponent in (
        *range(1, 200),
        *(generator.getrandbits(300) | (1 << i) - 1 for i in range(200)),
    ):
        powers = [1]
        for base, squarings, factor in addition_chain(exponent):
            powers.append((powers[base] << squarings) + (0 if factor is None else powers[factor]))
        assert powers[-1] == exponent
