"""A table of the wrong shape gets one line that names the key, what it must be and what it is."""

from typing import Annotated

import pytest
from msgspec import UNSET, Meta, Struct, UnsetType
from support import edit_manifest, hand_written

from emulate import BadInput, load_manifest
from emulate.system.schema import parsed


class Table(Struct, forbid_unknown_fields=True):
    name: str
    size: Annotated[int, Meta(ge=1, le=4)] = 1
    count: int | UnsetType = UNSET
    rows: dict[str, list[int]] | UnsetType = UNSET
    number: Annotated[int | str, Meta(description="a number or a sum")] | UnsetType = UNSET


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ([], "expected a table with 'name', found []"),
        ({}, "'name' is missing"),
        ({"nmae": ""}, "unknown key 'nmae'; did you mean 'name'?"),
        ({"name": 1}, "name must be a string, not 1"),
        ({"name": "", "size": "2"}, "size must be an integer from 1 to 4, not '2'"),
        ({"name": "", "size": 2**70}, f"size must be from 1 to 4, not {2**70}"),
        ({"name": "", "count": True}, "count must be an integer, not True"),
        ({"name": "", "count": None}, "count must be an integer, not None"),
        ({"name": "", "rows": []}, "rows must be a table, not []"),
        ({"name": "", "rows": {"a": 1}}, "'a' in rows must be a list, not 1"),
        ({"name": "", "rows": {"a": [""]}}, "each item of 'a' in rows must be an integer, not ''"),
        ({"name": "", "number": 0.5}, "number must be a number or a sum, not 0.5"),
    ],
)
def test_complaints(table, complaint):
    with pytest.raises(BadInput) as refusal:
        parsed(table, Table)
    assert str(refusal.value) == complaint


def test_integers_have_any_size():
    assert parsed({"name": "", "number": 2**500}, Table).number == 2**500


def test_keys_that_no_check_reads_may_hold_anything(tmp_path):
    manifest = hand_written(tmp_path, "bx lr", "copy", windows_entries="no")
    edit_manifest(manifest, lambda m: m["kernels"]["copy"].update(points="x", choices=None))
    assert not load_manifest(manifest).windows_entries
