"""SIKE for a prime of one's own: its parameters, its answers, its prices and its set in a tree."""

import json
import re
from functools import cache

import pytest
from support import ROOT, fieldsmith

from emulate.errors import BadInput
from emulate.model.formulas.integers import IntegerField
from emulate.sike.answers import known_answers
from emulate.sike.parameters import Shape, derived_parameters, parameter_sets, parameters_for
from emulate.sike.protocol import wrong_fields
from emulate.sike.records import read_records, records_text
from generator.compiler.isogenies import Prices, kernel_options
from generator.compiler.kernels import compiler_for
from generator.integration.sets import instances_in, require_fit
from generator.integration.sike.copies import Copy
from generator.integration.sike.numbers import Numbers
from generator.integration.tree import RECORD, Tree
from generator.profiles import load_profile
from generator.spec import load_spec
from generator.spec.options import Options

PUBLISHED = ROOT.parent / "shared" / "sike"
LIBRARY = load_profile("pqcrypto-sidh").library
SMALL = Shape(13, 12)
P377 = Shape(191, 117)
# It is as long as p434.
NAMESAKE = Shape(227, 130)


@pytest.mark.parametrize(
    "bits", [434, *(pytest.param(each, marks=pytest.mark.long) for each in (503, 610, 751))]
)
def test_the_published_parameters_are_derived(bits):
    published = parameter_sets()[f"SIKEp{bits}"]
    assert derived_parameters(published.shape) == published


@pytest.mark.long
def test_a_published_file_is_computed_again():
    path = PUBLISHED / "PQCkemKAT_374.rsp"
    if not path.exists():
        pytest.skip("the published answers are not here")
    parameters = parameter_sets()["SIKEp434"]
    _, _, ours = records_text(parameters, known_answers(parameters, 2)).partition("count")
    assert ours in path.read_text()


@pytest.fixture(scope="module")
def answers():
    parameters = parameters_for(SMALL.p)
    return records_text(parameters, known_answers(parameters, 1))


def test_answers_state_their_prime_and_decapsulate(tmp_path, answers):
    (tmp_path / "k.rsp").write_text(answers)
    parameters, [record] = read_records(tmp_path / "k.rsp")
    assert parameters.shape == SMALL
    assert wrong_fields(parameters, IntegerField(SMALL.p), record) == []
    # Every file of NIST's starts with this seed.
    assert "seed = 061550234D158C5EC95595FE04EF7A25" in answers


@pytest.mark.parametrize(
    ("line", "given", "cause"),
    [
        ("", None, "name the prime with --prime"),
        ("# p = 2^13*3^12-1", P377.p, "line 2: the answers are for another prime"),
        ("# p = 2^13*3^11-1", None, "line 2: .* is composite"),
    ],
)
def test_answers_for_an_unknown_or_wrong_prime_are_refused(tmp_path, answers, line, given, cause):
    (tmp_path / "k.rsp").write_text(answers.replace(f"# p = {SMALL}", line))
    with pytest.raises(BadInput, match=cause):
        read_records(tmp_path / "k.rsp", given)


@pytest.mark.long
def test_kat_and_exchange_take_a_new_prime(tmp_path, answers):
    (tmp_path / "k.rsp").write_text(answers)
    for source in ([tmp_path / "k.rsp"], ["--prime", SMALL]):
        result = fieldsmith("kat", *source, "--target", "aarch64", "--effort", "0")
        assert "SIKEp33 record 0: pk, ct and ss match" in result.stdout
    assert fieldsmith("exchange", SMALL).returncode == 0


def compiler_of(shape):
    return compiler_for(shape.p, Options("aarch64", "f", **kernel_options(shape.p)))


@pytest.fixture(scope="module")
def prices():
    return Prices(compiler_of(SMALL))


def follow(strategy, length):
    """The multiples and images that a walk takes, and the most points that wait in it."""
    moves = iter(strategy)
    waiting = []
    multiples = images = most = 0
    order = length
    while True:
        while order > 1:
            waiting.append(order)
            times = next(moves)
            order -= times
            multiples += times
        assert order == 1
        images += len(waiting)
        most = max(most, len(waiting))
        if not waiting:
            assert next(moves, None) is None
            return multiples, images, most
        *waiting, order = (each - 1 for each in waiting)


@pytest.mark.parametrize(("degree", "length"), [(4, 2), (4, 55), (3, 67)])
def test_a_strategy_is_whole_and_the_cheapest(prices, degree, length):
    multiple, _, image = prices.of_steps(degree)

    @cache
    def least(steps):
        splits = range(1, steps)
        costs = (least(n) + least(steps - n) + n * multiple + (steps - n) * image for n in splits)
        return min(costs, default=0)

    walk = prices.walk(degree, length)
    multiples, images, most = follow(walk.strategy, length)
    assert (multiples * multiple + images * image, most) == (least(length), walk.most_waiting)


def test_little_headroom_takes_a_word_more(prices):
    shape = Shape(33, 19)
    field = compiler_of(shape).representation.field
    numbers = Numbers(parameters_for(shape.p), field, prices)
    macros = numbers.internal_macros
    assert (macros["NBITS_FIELD"], macros["MAXBITS_FIELD"]) == (64, 128)
    assert (macros["MASK_ALICE"], macros["MASK_BOB"]) == ("0x01", "0x3F")
    assert numbers.constants["Montgomery_one"] == [2**128 % shape.p, 0]
    assert len(numbers.constants["A_gen"]) == 12
    assert not kernel_options(P377.p)["extra_word"]


def test_the_search_lists_the_nearest_primes_cheapest_first():
    result = fieldsmith("search", "sike", "--bits", "58", "--limit", "3", "--format", "json")
    rows = json.loads(result.stdout)
    assert all(abs(load_spec(row["prime"]).p.bit_length() - 58) <= 6 for row in rows)
    assert rows == sorted(rows, key=lambda row: row["modelled_cycles"])
    assert len(rows) == 3


def write_set(root, bits, p):
    folder = root / f"src/P{bits}"
    folder.mkdir(parents=True, exist_ok=True)
    words = ",\n".join(hex(p >> at & 2**64 - 1) for at in range(0, bits, 64))
    (folder / f"P{bits}.c").write_text(f"const uint64_t p{bits}[N] = {{ {words} }};\n")
    header = f"#define MAXBITS_FIELD {-(-bits // 64) * 64}\nvoid fpadd{bits}();\n"
    (folder / f"P{bits}_internal.h").write_text(header)


@pytest.fixture
def root(tmp_path):
    for bits in (434, 503):
        write_set(tmp_path, bits, load_spec(f"p{bits}").p)
    return tmp_path


def run(root, *primes):
    """It writes as `integrate` does, but only one empty file for each set."""
    tree = Tree(root)
    sets = instances_in(tree, LIBRARY, [load_spec(str(each)) for each in primes])
    files = {f"{each.folder}/{each.prefix}.S": b"" for each in sets}
    tree.change(files, "run", (each.spec.p for each in sets if each.added))
    return [each.prefix for each in sets]


def test_no_run_loses_or_renames_a_set(root):
    assert run(root, P377) == ["p377"]
    assert run(root, NAMESAKE, "p503") == ["p503", "p377", "p434_227"]
    assert run(root, P377) == ["p503", "p377", "p434_227"]
    assert run(root) == ["p434", "p503", "p377", "p434_227"]
    Tree(root).undo()
    assert not (root / "src/P377").exists()
    assert run(root, Shape(12, 13), SMALL) == ["p33", "p33_13"]


def test_a_record_with_no_added_primes_still_opens(root):
    run(root)
    record = json.loads((root / RECORD).read_text())
    del record["added"]
    (root / RECORD).write_text(json.dumps(record))
    assert run(root, P377) == ["p434", "p503", "p377"]


@pytest.mark.parametrize(
    ("prime", "cause"),
    [
        ("p248_5", "a factor above 3"),
        ("2^127-1", "b at least 1"),
        ("2^4*3^3-1", "below 32 bits"),
        ("2^3*3^50-1", "two steps"),
    ],
)
def test_a_prime_that_the_library_cannot_hold_is_refused(root, prime, cause):
    with pytest.raises(BadInput, match=cause):
        run(root, prime)


def test_a_fork_gets_its_own_prime_if_the_length_is_the_same(root):
    write_set(root, 434, NAMESAKE.p)
    fork, _ = instances_in(Tree(root), LIBRARY, [])
    assert (fork.prefix, fork.spec.p) == ("p434", NAMESAKE.p)
    values = {"prefix": "p434", "bits": 434, "words": 7, "word_bits": 64}
    require_fit(Tree(root), LIBRARY, values)
    with pytest.raises(BadInput, match="another length than the 430 bits"):
        require_fit(Tree(root), LIBRARY, values | {"bits": 430})


def test_a_copy_takes_new_names_and_numbers(tmp_path):
    text = "/* https://x.example */\n#define N 10 // of 610\nP610 f_SIKEp610 add610 16100\n"
    (tmp_path / "model.h").write_text(text)
    copy = Copy(Tree(tmp_path), "model.h")
    copy.rename("434_227", 434)
    copy.drop_comments()
    copy.define({"N": 7})
    assert copy.text.endswith("x.example */\n#define N 7\nP434_227 f_SIKEp434_227 add434 16100\n")
    with pytest.raises(BadInput, match=re.escape("does not define 'M'")):
        copy.define({"M": 1})
