"""Input as people paste it, save it and type it."""

import json
import os
import pty
import select
import shutil
import subprocess
import sys
import warnings

import pytest
from support import ROOT, build, fieldsmith

import emulate
from emulate import BadInput
from emulate.errors import DoubtfulInput
from emulate.sike.parameters import parameter_sets
from emulate.sike.records import read_records
from emulate.system.files import read_text
from generator import load_spec
from generator.search.saved_twins import read_twins

QUICK = ("--effort", 0, "--no-verify")
WIDE_ENCODINGS = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"]


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("5·2 248 − 1", "'2 248' was read as 2248; for a power, write 2\\^248"),
        ("5·2\n248 − 1", "'2 248' was read as 2248"),
        ("5·2\u2009248 − 1", "'2 248' was read as 2248"),
        ("5·2248 − 1", "2248 was read as one number; .* 2\\^248"),
    ],
)
def test_a_prime_whose_superscript_was_lost_is_warned_about(tmp_path, text, reading):
    (tmp_path / "s.toml").write_text(f"prime = {json.dumps(text)}")
    for source in (text, tmp_path / "s.toml"):
        with pytest.warns(DoubtfulInput, match=f"the prime is 11239: {reading}"):
            assert load_spec(source).p == 11239


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("2 255 − 19", "2236 is even.*write 2\\^255"),
        ("2255 − 19", "2236 is even.*as in 2\\^255"),
        ("2 216·3 137 − 1", "composite.*write 2\\^216"),
        ("2 216 3 137 − 1", "for a power, write \\^"),
        ("2 61 − 1", "for a power, write \\^"),
    ],
)
def test_a_refusal_says_how_the_digits_were_read(text, advice):
    with pytest.raises(BadInput, match=advice):
        load_spec(text)


def test_a_cofactor_whose_superscript_was_lost_is_named(tmp_path):
    (tmp_path / "s.toml").write_text('x = 216\nm = "3 137"')
    with pytest.raises(BadInput, match="'3 137' was read as 3137"):
        load_spec(tmp_path / "s.toml")


@pytest.mark.parametrize(
    ("text", "p"),
    [
        ("65 537", 65537),
        ("2 305 843 009 213 693 951", 2**61 - 1),
        ("2305843009\n213693951", 2**61 - 1),
        ("2^64 - 4 294 967 295", 2**64 - 2**32 + 1),
        ("FFFFFFFF 00000001", 2**64 - 2**32 + 1),
        ("2^31 - 2^24 + 1", 2**31 - 2**24 + 1),
    ],
)
def test_groups_of_digits_draw_no_warning(text, p):
    with warnings.catch_warnings(action="error"):
        assert load_spec(text).p == p


def test_a_warning_is_one_line_on_standard_error():
    done = fieldsmith("inspect", "5·2 248 − 1")
    assert done.returncode == 0
    assert done.stderr.startswith("fieldsmith: warning: the prime is 11239: '2 248' was read")
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    "command",
    [
        ("generate", "-t", "cortex-m4", "--ops", "copy", *QUICK),
        ("formula", ROOT / "docs/example/norm.formula", "-t", "accelerator", "--prime"),
    ],
    ids=["kernels", "microcode"],
)
def test_refusing_to_replace_another_primes_files_names_both_and_the_prefix(tmp_path, command):
    first, second = 2**61 - 1, 2**61 - 229
    assert fieldsmith(*command, first, cwd=tmp_path).stderr == ""
    done = fieldsmith(*command, second, cwd=tmp_path)
    assert done.returncode == 2
    assert all(part in done.stderr for part in ("--force", hex(first), hex(second), "--prefix"))


@pytest.mark.parametrize("encoding", WIDE_ENCODINGS)
def test_text_is_read_in_any_unicode_encoding(tmp_path, encoding):
    def saved(text):
        (tmp_path / "file").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        return tmp_path / "file"

    lengths = parameter_sets()["SIKEp434"].lengths
    fields = "".join(f"{name} = {'A5' * length}\n" for name, length in lengths.items())
    _, [record] = read_records(saved("# SIKEp434\n\ncount = 7\n" + fields))
    assert (record.count, record.ss) == (7, b"\xa5" * 16)
    assert load_spec(saved('prime = "2⁶¹ − 1"\n')).p == 2**61 - 1
    assert read_twins(saved("8\n\n80\n"), 5) == [8, 80]


def test_what_cannot_be_read_names_its_encoding(tmp_path):
    (tmp_path / "cut").write_bytes("count".encode("utf-16")[:-1])
    with pytest.raises(BadInput, match="is not UTF-16"):
        read_text(tmp_path / "cut", 100)
    source = build(tmp_path, "2^61-1", ops="copy").with_suffix(".S")
    source.write_bytes(source.read_text().encode("utf-16-le"))
    with pytest.raises(BadInput, match="is UTF-16-LE text; save it as UTF-8"):
        emulate.verify(source.with_suffix(".json"))


def test_bash_completes_after_an_equals_sign(tmp_path):
    if not shutil.which("bash"):
        pytest.skip("bash is not installed")
    (tmp_path / "fieldsmith").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m generator "$@"\n')
    (tmp_path / "fieldsmith").chmod(0o755)
    # The function takes the program's place after the completions are known, and shows the line.
    keys = (
        'eval "$(_FIELDSMITH_COMPLETE=bash_source fieldsmith)"\n'
        'fieldsmith() { echo "got $*"; }\n'
        "fieldsmith generate --target=x86-64-\t --lang=r\t p43\t\nexit\n"
    )
    terminal, bash_end = pty.openpty()
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "HISTFILE": ""}
    ends = {"stdin": bash_end, "stdout": subprocess.PIPE, "stderr": bash_end}
    with subprocess.Popen(
        ["bash", "--norc", "-i"], env=environment, start_new_session=True, **ends
    ) as bash:
        # Bash takes keys one by one only once it has shown a prompt.
        select.select([terminal], [], [], 60)
        os.write(terminal, keys.encode())
        printed = bash.communicate(timeout=120)[0].decode()
    os.close(terminal)
    os.close(bash_end)
    assert "got generate --target=x86-64-ifma --lang=rust p434" in printed
