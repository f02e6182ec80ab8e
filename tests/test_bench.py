"""Native runs. Nothing here depends on how long a kernel takes."""

import json
import re

import pytest
from bench.__main__ import PAGE
from bench.rows import TABLES
from support import assert_refused, build, edit_source, fieldsmith, needs_host

from emulate.run.native.timing import gmp_path

QUICK = ("--target", "x86-64", "--effort", "0", "--ops", "mul")


@needs_host("x86-64")
def test_bench_puts_our_code_beside_a_users_and_gmp(tmp_path):
    theirs = build(tmp_path, "p434", "x86-64", ops="mul,add", mul="product-scanning")
    done = fieldsmith(
        "bench", "p434", *QUICK, "--against", theirs, "--rounds", 5, "--format", "json"
    )
    rows = json.loads(done.stdout)
    assert [row["code"] for row in rows] == ["fieldsmith", "f.S", *["GMP"] * bool(gmp_path())]
    assert rows[0]["ratio"] == 1
    assert all(row["median_ns"] > 0 and row["spread_percent"] >= 0 for row in rows)
    assert_refused(fieldsmith("bench", "p503", *QUICK, "--against", theirs), "another prime")


@needs_host("x86-64")
def test_code_that_is_wrong_or_crashes_is_not_timed(tmp_path):
    for replacement, cause in (("adcx ", "f_mul failed"), ("ud2\nadox ", "SIGILL")):
        theirs = build(tmp_path, "p434", "x86-64", ops="mul")
        edit_source(theirs, "adox ", replacement)
        done = fieldsmith("bench", "p434", *QUICK, "--against", theirs)
        assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
        assert cause in done.stderr


def test_a_target_that_the_host_cannot_run_is_refused(tmp_path):
    assert_refused(fieldsmith("bench", "p434", "-t", "cortex-m4"), "cannot run cortex-m4")
    assert_refused(
        fieldsmith("generate", "p434", "-t", "armv7-a", "--tune", cwd=tmp_path), "cannot run"
    )


@pytest.mark.long
@needs_host("x86-64")
def test_what_tune_prints_reproduces_its_output(tmp_path):
    spec = tmp_path / "mine.toml"
    spec.write_text('prime = "2^255-19"\n')
    done = fieldsmith("generate", spec, *QUICK, "--tune", "-o", tmp_path)
    spec.write_text(spec.read_text() + re.search(r"\[target[\s\S]*?\n\]\n", done.stdout)[0])
    assert fieldsmith("generate", spec, *QUICK, "--check", "-o", tmp_path).returncode == 0


def test_pins_are_obeyed_or_refused(tmp_path):
    manifest = build(tmp_path, "p434", "x86-64", ops="mul", pin="mul:product-method=blocks")
    assert json.loads(manifest.read_text())["kernels"]["mul"]["method"].startswith("blocks")
    for pin, cause in (
        ("mul", "kernel:choice=answer"),
        ("mull:streamed=x", "did you mean 'mul'"),
        ("mul:streemed=x", "did you mean 'streamed'"),
        ("mul:streamed=z", "choose from x, y"),
    ):
        assert_refused(fieldsmith("generate", "p434", *QUICK, "--pin", pin, cwd=tmp_path), cause)


@pytest.mark.parametrize("name", TABLES)
def test_the_page_has_every_row_that_make_bench_times(name):
    marked = re.search(rf"<!-- timed: {name} -->[\s\S]*?<!-- end -->", PAGE.read_text("utf-8"))
    _, rows = TABLES[name]
    assert [row.label for row in rows if f"| {row.label} |" not in marked[0]] == []
