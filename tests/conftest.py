import gc
import os

import pytest

pytest.register_assert_rewrite("common", "support")
# Every program that a test compiles is checked after each pass, in child processes too.
os.environ["FIELDSMITH_VERIFY_IR"] = "1"
# An internal error must fail a test, and not pass for a kernel that is rightly not proved.
os.environ["FIELDSMITH_TRACEBACK"] = "1"
# The tests keep every core busy already.
os.environ["FIELDSMITH_JOBS"] = "1"
# A test may plant a fault in the generator, and none may depend on an earlier run.
os.environ["FIELDSMITH_CACHE"] = "off"
gc.set_threshold(50_000)


@pytest.fixture
def with_workers(monkeypatch):
    monkeypatch.delenv("FIELDSMITH_JOBS")
