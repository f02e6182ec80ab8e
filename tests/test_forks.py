"""`integrate` on forks of a toy library: what it replaces, what it leaves, and what it refuses."""

from pathlib import Path

import pytest
from support import fieldsmith, needs_host, run_tool

from emulate import BadInput
from emulate.system.cache import Cache
from generator.cli.integrate import _contents, _integrate
from generator.integration import recognition
from generator.integration.tree import Tree
from generator.integration.work import Integration

FILES = {
    "src/types.h": """#include <stdint.h>
#define WORDS /* of an
    element */ 1
enum side { LEFT, RIGHT };
typedef struct { uint64_t words[WORDS]; } element;
static const uint8_t FIRST = 0;
void toy_add(element *r, const element *a, const element *b);
void twice(element *x);
void shift(element *x, int n);
""",
    "src/curve.c": """#include "types.h"
static void step(element *x) { toy_add(x, x, x + LEFT); }

void twice(element *x) { toy_add(x + FIRST, x, x); }

void shift(element *x, int n) {
    for (int i = 0; i < n; i++) { step(x); }
    for (int i = 0; i < 0; i++) { step(x); }
}

int spare(void) { return 1; }
""",
    "sets/one/field.c": """#include "types.h"
const uint64_t p[] = { 0x1fffffffffffffff };
void toy_add(element *r, const element *a, const element *b) {
    r->words[0] = (a->words[0] + b->words[0]) % 0x1fffffffffffffff;
}
""",
    "sets/one/size.h": "#define SIZE 1\n",
}
PROFILE = r"""
reduced = true

[kernels]
add = { symbol = "toy_add" }
twice = { symbol = "twice", operation = "neg", arguments = ["r=a"], weak = true }

[library]
name = "Toy"
version = "1"
targets = ["x86-64", "aarch64"]
marks = { "sets/*/*.c" = "toy_add" }
version_marks = {}
known = "known.toml"
sources = ["src/*.[ch]"]
superseded = ["sets/*/field.c"]
needs = ["element"]
files = { "ours.h" = "ours.h.j2" }
formulas = { steps = { source = "steps.program" } }
requires = [{ file = "sets/{{ name }}/size.h", at = 'SIZE {{ words }}\b', otherwise = "is amiss" }]

[[library.sets]]
if_present = "sets/*"
folder = "sets/{name}/made"
prime_in = "sets/{name}/*.c"
prime_at = 'p\[\] = \{([^}]*)'

[[library.edits]]
changes = [
    { function = "twice", drop = "function" },
    { function = "shift", at = 'for \(', drop = "block", put = "ours(x, n);", helpers = "use.j2" },
]
"""
BESIDE = {
    "use.j2": '#include "ours.h"\n',
    "ours.h.j2": """#include "{{ prefix }}_formulas.h"
int spare(void);
static void ours(element *x, int n) {
    {{ prefix }}_formulas_shift(x->words, x->words, n * spare());
}
""",
    "steps.program": """def shift(x: Fp, n: Count) -> Fp:
    for _ in range(n):
        x = x + x
    return x
""",
    "known.toml": "",
    "toy.toml": PROFILE,
}
OPTIONS = {"effort": 0, "simd": False}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def work_on(tree, *primes, target="aarch64"):
    return Integration(Tree(tree), target, str(tree.parent / "toy.toml"), OPTIONS, primes)


def learn(tree):
    (tree.parent / "known.toml").write_text(work_on(tree).editor.knowledge.as_toml())


def left(tree):
    work = work_on(tree)
    work.edited()
    return {name: cause for name, cause in work.editor.verdicts.items() if cause}


@pytest.fixture
def toy(tmp_path):
    write(tmp_path, BESIDE)
    write(tree := tmp_path / "toy", FILES)
    learn(tree)
    return tree


@pytest.mark.parametrize(
    ("file", "old", "new", "causes"),
    [
        ("curve.c", "x + LEFT", "x + 1", {"shift": "step differs"}),
        ("curve.c", "i < n", "i <= n", {"shift": "shift differs"}),
        ("curve.c", "void twice", "void doubled", {"twice": "twice is missing"}),
        ("curve.c", "static void step", "#define n 3\nstatic void step", {"shift": "n is new"}),
        # Only the profile's own header calls this.
        ("curve.c", "return 1", "return 2", {"shift": "spare differs"}),
        ("curve.c", "{\n    for", "{ // skip \\\n    for", {"shift": "shift differs"}),
        ("curve.c", "for (int", "for(int", {"shift": "its layout hides the place of a change"}),
        ("types.h", "LEFT, RIGHT", "RIGHT, LEFT", {"shift": "LEFT differs"}),
        ("types.h", "uint8_t FIRST", "int8_t FIRST", {"twice": "FIRST differs"}),
    ],
)
def test_a_change_leaves_just_the_functions_that_depend_on_it(toy, file, old, new, causes):
    edit(toy / "src" / file, old, new)
    assert left(toy) == causes
    text = work_on(toy).edited()["src/curve.c"].decode()
    assert ("ours(x, n)" in text) == ("shift" not in causes)


def test_comments_layout_line_ends_and_moves_do_not_count(toy):
    text = FILES["src/curve.c"].replace("x, x, x", "x, /* } */ x ,\n\tx // too\n")
    (toy / "src/curve.c").unlink()
    (toy / "src/moved.c").write_bytes(("\ufeff" + text).replace("\n", "\r\n").encode())
    assert left(toy) == {}
    assert b"ours(x, n);\r\n" in work_on(toy).edited()["src/moved.c"]


def test_one_changed_copy_of_a_callee_is_enough(toy):
    write(toy, {"src/other.c": "static void step(element *x) {}"})
    assert left(toy) == {"shift": "step differs"}


def test_a_named_file_is_judged_even_if_it_is_not_among_the_sources(toy):
    extra = '[[library.edits]]\nfile = "*.c"\nchanges = [{ function = "far", drop = "body" }]'
    write(toy.parent, {"toy.toml": PROFILE + extra})
    write(toy, {"far.c": "void far(void) { f(); }", "near.c": ""})
    learn(toy)
    assert left(toy) == {}
    edit(toy / "far.c", "f()", "g()")
    assert left(toy) == {"far": "far differs"}


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("toy/src/types.h", "*/ 1", "*/ 2", "WORDS differs"),
        ("toy/src/types.h", "uint64_t words", "uint32_t words", "element differs"),
        ("toy/sets/one/field.c", "] + b", "] - b", "toy_add differs"),
        (
            "toy/sets/one/field.c",
            "void toy",
            "int more(void) { return 0; }\nvoid toy",
            "more is new",
        ),
        ("toy/sets/one/field.c", "fff }", "ffd }", "unusable: .* composite"),
        ("toy/sets/one/field.c", "0x1fffffffffffffff", "9" * 5000, "unusable: the limit"),
        ("toy/sets/one/field.c", "const", "#if 0\nint p[] = {7};\n#endif\nconst", "are several"),
        ("toy/sets/one/field.c", "p[]", "q[]", "name its prime with --prime"),
        ("toy/sets/one/size.h", "SIZE 1", "SIZE 2 /* SIZE 1 */", "size.h' is amiss"),
        ("toy.toml", "*/field.c", "*/gone.c", "gone.c is missing"),
        ("toy.toml", "src/*.[ch]", "src/**.c", "is no path"),
        ("known.toml", "WORDS = ", "WORDS = 1 #", "a list of digests"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fork_whose_field_is_in_doubt_is_refused(toy, file, old, new, cause):
    edit(toy.parent / file, old, new)
    with pytest.raises(BadInput, match=cause):
        left(toy)


def test_only_the_name_counts_of_a_function_that_each_prime_rewrites(toy):
    edit(toy.parent / "toy.toml", "needs = ", 'rewritten = ["toy_add", "step"]\nneeds = ')
    edit(toy / "sets/one/field.c", "] + b", "] + 0 + b")
    edit(toy / "src/curve.c", "x + LEFT", "x + 1")
    assert left(toy) == {"shift": "step differs"}


def test_a_function_cannot_be_left_if_a_kernel_would_take_its_symbol(toy):
    edit(toy.parent / "toy.toml", ", weak = true", "")
    assert left(toy) == {}
    edit(toy / "src/curve.c", "x + FIRST", "x")
    with pytest.raises(BadInput, match="left alone: twice differs"):
        left(toy)


def with_a_second_set(toy, words, size=1):
    field = FILES["sets/one/field.c"].replace("% 0x1", "% 0x7").replace("0x1fffffffffffffff", words)
    field = "/* p[] = { 0x1fffffffffffffff } */\n" + field
    write(toy, {"sets/two/field.c": field, "sets/two/size.h": f"#define SIZE {size}"})


def test_each_set_has_its_own_prime(toy):
    with_a_second_set(toy, "0xffffffffffffffffULL, /* 2^64 times */ 33554431", size=2)
    assert [(x.values["name"], x.spec.p) for x in work_on(toy).sets] == [
        ("one", 2**61 - 1),
        ("two", 2**89 - 1),
    ]
    assert left(toy) == {}


def test_two_primes_of_one_size_in_one_folder_get_different_prefixes(toy):
    with_a_second_set(toy, hex(2**61 - 31))
    change = '{ at = "^#define", put = "// {{ prefix }}" }'
    extra = f'[[library.edits]]\nfile = "sets/{{{{ name }}}}/size.h"\nchanges = [{change}]'
    profile = PROFILE.replace("sets/{name}/made", "made") + extra + "\neach_set = true"
    write(toy.parent, {"toy.toml": profile})
    edited = work_on(toy).edited()
    assert edited["sets/one/size.h"].startswith(b"// p61#")
    assert edited["sets/two/size.h"].startswith(b"// p61_1#")


def test_a_prime_is_read_from_rust_below_its_documentation(toy):
    edit(toy.parent / "toy.toml", '{name}/*.c"', '{name}/p.rs"')
    edit(toy.parent / "toy.toml", r"p\[\] = \{([^}]*)", "^const P: u64 = (.*);")
    write(toy, {"sets/one/p.rs": "/*\nconst P: u64 = 7;\n*/\n/// It is\nconst P: u64 = 8191;"})
    assert work_on(toy).sets[0].spec.p == 8191


def test_a_prime_that_is_given_must_be_one_that_the_tree_holds(toy):
    edit(toy / "sets/one/field.c", "p[]", "q[]")
    assert work_on(toy, "2^61-1").sets[0].spec.p == 2**61 - 1
    with pytest.raises(BadInput, match="does not hold the prime"):
        work_on(toy, "2^61-31")
    with pytest.raises(BadInput, match="no parameter set"):
        work_on(toy, "2^61-1", "2^61-31")


def test_a_bound_that_a_later_prime_cannot_have_is_refused_before_any_code(toy):
    edit(
        toy.parent / "toy.toml", '"toy_add" }\ntwice', '"toy_add", below = { r = "2^61" } }\ntwice'
    )
    work_on(toy)
    with_a_second_set(toy, hex(2**64 - 59))
    with pytest.raises(BadInput, match="give r p or more"):
        work_on(toy)


def test_the_refusal_names_a_library_one_folder_down(toy):
    with pytest.raises(BadInput, match=r"one folder down: give '.*/toy' as DIR"):
        Integration(Tree(toy.parent), "aarch64", str(toy.parent / "toy.toml"), OPTIONS)


def test_digests_are_printed_and_nothing_is_written(toy):
    known = (toy.parent / "known.toml").read_text()
    write(toy.parent, {"known.toml": ""})
    profile = toy.parent / "toy.toml"
    result = fieldsmith("integrate", toy, "-t", "aarch64", "--profile", profile, "--digests")
    assert result.stdout == known
    assert {"step", "element", "toy_add"} <= {line.split()[0] for line in known.splitlines()}
    assert {x.relative_to(toy).as_posix() for x in toy.rglob("*.*")} == {*FILES}


def test_a_second_run_restores_a_function_whose_callee_has_changed(toy, monkeypatch, capsys):
    """As for a bundled profile, whose run may be up to date."""
    profile = toy.parent / "toy.toml"
    monkeypatch.setattr("generator.profiles.bundled_profiles", lambda: {"toy": Path(profile)})
    monkeypatch.setattr(recognition, "bundled_profiles", lambda: ["toy"])
    monkeypatch.setattr("generator.integration.identity.digest_of", lambda files: "")
    monkeypatch.setattr("generator.cli.integrate.use_cache", lambda: None)
    monkeypatch.setattr(Integration, "outputs", lambda *_: [])

    def run():
        usual = {"no_verify": True, "profile": None, "digests": False, "prime": ()}
        _integrate(Tree(toy), "aarch64", False, OPTIONS | usual)
        return capsys.readouterr().out

    assert "Replaced: twice, shift." in run()
    assert "up to date" in run()
    edit(toy / "src/types.h", "LEFT,", "LEFT = 1,")
    assert "Replaced: twice.\nLeft as they are:\n  shift, since LEFT differs" in run()
    assert "ours" not in (toy / "src/curve.c").read_text()


def test_a_second_tree_takes_only_the_same_sets_from_the_cache(toy, monkeypatch):
    cache = Cache(toy.parent / "cache", "1", lambda: True)
    made = []
    monkeypatch.setattr("generator.cli.integrate.use_cache", lambda: cache)
    monkeypatch.setattr(Integration, "outputs", lambda _, own, __: made.append(own) or [])

    def is_made_anew(checks=False, is_bundled=True, **given):
        work = work_on(toy, **given)
        work.is_bundled = is_bundled
        made.clear()
        assert "sets/one/made/ours.h" in _contents(work, checks)
        return bool(made)

    assert is_made_anew()
    assert not is_made_anew()
    assert is_made_anew(checks=True)
    assert is_made_anew(target="x86-64")
    assert is_made_anew(is_bundled=False)
    write(toy, {"sets/one/made/ours.h": "mine"})
    with pytest.raises(BadInput, match="is in the way"):
        is_made_anew()
    (toy / "sets/one/made/ours.h").unlink()
    edit(toy / "sets/one/field.c", "0x1fffffffffffffff", hex(2**61 - 31))
    assert is_made_anew()


MAIN = """#include <stdio.h>
#include "types.h"
int main(void) {
    element x = {{0x1ffffffffffffffe}}, y = {{5}};
    shift(&x, 3);
    twice(&y);
    printf("%llx %llx", (unsigned long long)x.words[0], (unsigned long long)y.words[0]);
}
"""


@pytest.mark.long
@needs_host("x86-64")
@pytest.mark.parametrize(("is_forked", "y"), [(False, 2**61 - 6), (True, 10)])
def test_on_any_cpu_a_function_that_is_left_wins_and_results_are_reduced(toy, is_forked, y):
    """The kernel for `twice` negates, so the result tells whose ran."""
    edit(toy.parent / "toy.toml", "known = ", "any_cpu = true\nknown = ")
    if is_forked:
        edit(toy / "src/curve.c", "x + FIRST", "x")
    work = work_on(toy, target="x86-64")
    work.tree.change(_contents(work, checks=True), "")
    write(toy, {"main.c": MAIN})
    made, program = toy / "sets/one/made", toy / "main"
    sources = *made.glob("*_any_cpu.*"), toy / "src/curve.c", toy / "main.c"
    flags = "-DFIELDSMITH_NO_LAYOUT_CHECK", f"-I{made}", f"-I{toy / 'src'}"
    run_tool("gcc", *flags, *sources, "-o", program)
    assert run_tool(program) == f"{2**61 - 9:x} {y:x}"
    assert run_tool("qemu-x86_64", "-cpu", "qemu64", program) == f"{2**61 - 9:x} {y:x}"
