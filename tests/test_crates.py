"""`integrate` on a toy Rust crate."""

import pytest
from support import needs_host, run_tool
from test_extras import require_rust
from test_forks import edit, learn, left, work_on, write

from generator.cli.integrate import _contents

FILES = {
    "Cargo.toml": "",
    "src/field.rs": """/// The prime.
pub const P: u64 = 0x1fffffffffffffff;

pub fn add(a: u64, b: u64) -> u64 { (a + b) % P }

pub fn shift(mut x: u64, n: usize) -> u64 {
    for _ in 0..n { x = add(x, x); }
    x
}
""",
    "src/main.rs": """mod field;
fn main() { print!("{:x}", field::shift(field::P - 1, 3)); }
""",
}
BESIDE = {
    "known.toml": "",
    "steps.program": """def shift(x: Fp, n: Count) -> Fp:
    for _ in range(n):
        x = 3 * x
    return x

def unwanted(x: Fp) -> Fp:
    return -x
""",
    "toy.toml": r"""
reduced = true
kernels = { add = { symbol = "{prefix}_add" } }

[library]
name = "Toy"
version = "1"
language = "rust"
targets = ["x86-64", "aarch64"]
marks = { "Cargo.toml" = "" }
version_marks = {}
known = "known.toml"
sources = ["src/*.rs"]
values = { module = "crate::made" }
formulas = { steps = { source = "steps.program", functions = ["shift"] } }

[[library.sets]]
if_present = "src/field.rs"
folder = "src/made"
prime_in = "src/field.rs"
prime_at = '^pub const P: u64 = (.*);'

[[library.edits]]
file = "src/main.rs"
changes = [{ put = "mod made;\n" }]

[[library.edits]]

[[library.edits.changes]]
function = "shift"
at = 'for _'
drop = "block"
put = "let at = &mut x as *mut u64; unsafe { {{ module }}::shift(at, at, n) };"
""",
}


@pytest.fixture
def crate(tmp_path):
    write(tmp_path, BESIDE)
    write(tree := tmp_path / "toy", FILES)
    learn(tree)
    return tree


@pytest.mark.parametrize(
    ("old", "new", "causes"),
    [
        ("a + b", "a /* } */ +\n b", {}),
        ("a + b", "a - b", {"shift": "add differs"}),
        ("pub fn add", "use other::sum as add;\npub fn add", {"shift": "add differs"}),
        ("0..n", "0..=n", {"shift": "shift differs"}),
        ("pub fn add", "#[cfg(test)]\npub fn add", {"shift": "add differs"}),
    ],
)
def test_a_rust_function_is_left_if_it_or_its_callee_has_changed(crate, old, new, causes):
    edit(crate / "src/field.rs", old, new)
    assert left(crate) == causes


@needs_host("x86-64")
def test_the_crate_needs_only_rustc(crate):
    """The program triples where the crate doubles, so the result tells whose ran."""
    require_rust("x86_64-unknown-linux-gnu")
    work = work_on(crate, target="x86-64")
    work.tree.change(_contents(work, checks=False), "")
    assert "unwanted" not in (crate / "src/made/mod.rs").read_text()
    run_tool("rustc", "--edition=2021", "-Adead_code", "src/main.rs", cwd=crate)
    assert run_tool(crate / "main") == f"{2**61 - 1 - 27:x}"
