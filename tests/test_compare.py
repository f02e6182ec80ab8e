import csv
import json
import re
import shutil

import pytest
from support import ROOT, assert_refused, fieldsmith, run_tool

from generator import load_spec
from generator.reports import tables
from generator.reports.comparison import by_measure, with_ratios
from generator.reports.published import published_rows

SMALL = ("compare", "2^61-1", "--target", "cortex-m4", "--ops", "mul", "--effort", 0)


@pytest.mark.long
def test_compare_gives_the_umaal_papers_table():
    methods = ("--redc", "product-scanning,large-radix", "--effort", 0)
    result = fieldsmith(
        "compare",
        "p751",
        "p765",
        "p765z",
        "--target",
        "armv7-a",
        "--ops",
        "redc",
        *methods,
        "--format",
        "csv",
    )
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert [int(row["multiplies"]) for row in rows] == [312, 312, 288, 288, 264, 264]


def test_text_stays_text_in_every_format():
    rows = [{"prime": "=a|b_{c}", "cycles": 12}]
    assert "'=a|b_{c},12" in tables.as_csv(rows)
    assert r"=a\|b" in tables.as_markdown(rows)
    assert r"b\_\{c\}" in tables.as_latex(rows)
    assert json.loads(tables.FORMATS["json"](rows)) == rows


def test_published_figures_have_a_source_a_basis_and_a_ratio_to_ours():
    options = ("--ops", "add", "--effort", 0, "--published", "--ratio-to", "cortex-m4f")
    done = fieldsmith("compare", "5*2^248-1", "-t", "cortex-m4f", *options, "--format", "json")
    ours, peer = json.loads(done.stdout)
    assert (ours["cycle_ratio"], ours["basis"], peer["basis"]) == (1, "modelled", "modelled")
    assert peer["cycle_ratio"] == round(84 / ours["modelled_cycles_fitted"], 3)
    assert "m4-modarith" in peer["source"]


def test_each_measure_has_its_own_table_and_ours_is_for_the_others_core():
    options = ("--ops", "mul", "--effort", 0, "--published", "--format", "markdown")
    text = fieldsmith("compare", "p434", "-t", "aarch64,x86-64", *options).stdout
    headings = [line for line in text.splitlines() if line.startswith("| prime")]
    assert [re.findall(r"modelled cycles \w+|llvm-mca|ticks", line) for line in headings] == [
        ["modelled cycles n1"],
        ["modelled cycles icelake"],
        ["llvm-mca"],
        ["ticks"],
    ]
    assert re.search(r"PQCrypto-SIDH \[1\] +\| mul +\| +- \| +292 \| +77 \|", text)
    assert "[1] github.com/microsoft/PQCrypto-SIDH, commit be19cd9" in text


def test_a_figure_has_one_source_and_no_ratio_to_another_cores():
    rows = published_rows(load_spec("p434").p, ["cortex-m4f"], ["add"])
    theirs = [{"prime": "p434", **row} for row in rows]
    found = [(r["code"], r["modelled_cycles_fitted"], r["modelled_cycles_manual"]) for r in theirs]
    assert found == [("pqm4", 219, 219), ("m4-modarith", 240, 218)]
    assert [row["source"].count("github.com") for row in theirs] == [1, 1]
    ours = {"prime": "p434", "target": "cortex-m4f", "code": "fieldsmith", "kernel": "add"}
    ours |= {"modelled_cycles_m7": 70, "measure": "cycles modelled for cortex-m7"}
    rows = with_ratios([ours, *theirs], "fieldsmith")
    assert [row["cycle_ratio"] for row in rows] == [1, None, None]
    assert not any("modelled_cycles_fitted" in row for row in by_measure(rows)[ours["measure"]])


@pytest.mark.parametrize("form", ["table", "markdown", "csv", "latex"])
def test_a_columns_fractions_have_even_digits(form):
    text = tables.FORMATS[form]([{"ratio": 1.0}, {"ratio": 1.546}, {"ratio": 12.5}])
    assert re.findall(r"\d+\.\d+", text) == ["1.000", "1.546", "12.500"]


def test_pdflatex_sets_a_table_of_awkward_names(tmp_path):
    names = ["[a]_b", "*c", r"\undefined{", "100% & $#", '~^<>|"`', "--ops", "é×ß", "π数þ"]
    rows = [{"code": name, "modelled_cycles_a15": 1} for name in names]
    table = tables.as_text(tables.Table(rows, names[3], [f"[1] {names[2]}"]), "latex")
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}\noindent"
    (tmp_path / "t.tex").write_text(f"{start}\n{table}\n\\end{{document}}\n", encoding="utf-8")
    run_tool(
        "pdflatex",
        "-draftmode",
        "-interaction=nonstopmode",
        "-halt-on-error",
        "t.tex",
        cwd=tmp_path,
    )
    log = (tmp_path / "t.log").read_text(errors="replace")
    assert not re.search("Missing character|Overfull", log)


@pytest.mark.long
def test_a_specs_operations_are_costed_and_a_baseline_of_the_usual_ones_stays_in_force(tmp_path):
    (tmp_path / "s.toml").write_text('prime = "2^61-1"\nops = ["neg", "add"]\neffort = 0\n')

    def compared(*options):
        command = ("compare", "s.toml", "-t", "cortex-m4", "--format", "json")
        done = fieldsmith(*command, *options, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done, {row["kernel"] for row in json.loads(done.stdout)}

    assert compared()[1] == {"neg", "add"}
    usual, kernels = compared("--ops", "mul,sqr,add,sub")
    assert kernels == {"mul", "sqr", "add", "sub"}
    (tmp_path / "usual.json").write_text(usual.stdout)
    gated, both = compared("--baseline", "usual.json")
    assert both == kernels | {"neg"}
    assert "The baseline lacks rows for neg," in gated.stderr


@pytest.mark.long
@pytest.mark.parametrize("form", ["json", "csv"])
def test_a_count_that_grows_or_a_row_that_goes_fails_the_baseline(tmp_path, form):
    saved, text = tmp_path / "costs", fieldsmith(*SMALL, "--no-wipe", "--format", form).stdout
    saved.write_text(text)
    assert fieldsmith(*SMALL, "--no-wipe", "--baseline", saved).returncode == 0
    slower = fieldsmith(*SMALL, "--baseline", saved)
    assert (slower.returncode, "mul: instructions grew from" in slower.stderr) == (1, True)
    other = fieldsmith(*SMALL, "--ops", "add", "--baseline", saved)
    assert (other.returncode, "not in this run" in other.stderr) == (1, True)


def test_the_page_has_three_kinds_of_chart_loads_nothing_and_escapes_names(tmp_path):
    shutil.copy(ROOT / "docs/example/add127.S", tmp_path / "<b>.S")
    manifest = json.loads((ROOT / "docs/example/add127.json").read_text())
    (tmp_path / "m.json").write_text(json.dumps(manifest | {"source": "<b>.S"}))
    options = ("--ops", "mul,add", "--against", "m.json", "--format", "html")
    page = fieldsmith(*SMALL, "2^127-1", *options, cwd=tmp_path).stdout
    assert (page.count("<h2>"), page.count("<svg"), page.count("<circle")) == (3, 2, 5)
    assert re.findall(r"\d+ / (\d+) = ", page) == ["6", "20"]
    for chart in page.split("<svg")[1:]:
        heights = re.findall(r'<circle cx="[^"]*" cy="([^"]*)"', chart)
        assert len(set(heights)) == len(heights)
    assert "&lt;b&gt;.S" in page
    assert not re.search(r"<b>\.S|src=|href=|url\(|<script", page)


def test_refusals(tmp_path):
    (tmp_path / "notes").write_text("[1]")
    assert_refused(fieldsmith(*SMALL, "--baseline", tmp_path / "notes"), "is not from `compare")
    assert_refused(fieldsmith(*SMALL, "--ratio-to", "cortex-m5"), "did you mean 'cortex-m4'")
