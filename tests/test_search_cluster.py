"""Searches on a Dask cluster that the tests start on loopback."""

import logging
import os
import signal
import subprocess
import sys
from contextlib import closing

import dask
import pytest
from distributed import LocalCluster
from support import ROOT, fieldsmith

from emulate.errors import Fault
from generator.search.cluster import Cluster

PELL = ("search", "twins", "--method", "pell", "--bound")
# It has no workers, and dies once it has been given a piece.
DYING_SCHEDULER = """
import asyncio, os, distributed

async def serve():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "dashboard": False}
    async with distributed.Scheduler(port=0, **options) as scheduler:
        print(scheduler.address, flush=True)
        while not scheduler.tasks:
            await asyncio.sleep(0.3)
        os._exit(1)

asyncio.run(serve())
"""


@pytest.fixture(scope="module")
def cluster():
    """Its scheduler gives a piece up at the first death, so every retry is ours."""
    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(n_workers=1, **options) as started,
    ):
        yield started


@pytest.mark.long
def test_a_cluster_finishes_though_a_worker_is_killed(cluster):
    options = ("41", "--scheduler", cluster.scheduler_address)
    command = [sys.executable, "-m", "generator", *PELL, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        first = run.stdout.readline()
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        lines = (first + run.stdout.read()).splitlines()
    assert (run.returncode, len(lines), len(set(lines))) == (0, 869, 869)


def test_a_piece_that_kills_every_worker_is_given_up(cluster, monkeypatch):
    monkeypatch.setattr("generator.search.cluster._MOST_DEATHS", 2)
    monkeypatch.setattr(logging, "disable", lambda: None)
    with (
        closing(Cluster(cluster.scheduler_address, needs_fpylll=False)) as workers,
        pytest.raises(Fault, match="2 workers died under one piece"),
    ):
        workers.submit(os._exit, workers.share(1)).result(timeout=120)


def test_a_worker_can_load_fpylll(cluster, monkeypatch):
    monkeypatch.setattr(logging, "disable", lambda: None)
    with closing(Cluster(cluster.scheduler_address, needs_fpylll=True)) as workers:
        assert workers.submit(lambda: __import__("fpylll").__name__).result(120) == "fpylll"


def test_a_scheduler_that_dies_gives_one_line_and_the_checkpoint_is_kept(tmp_path):
    lines = (ROOT / "tests/released/checkpoints/pell.checkpoint").read_text().splitlines(True)
    (saved := tmp_path / "saved").write_text("".join(lines[:3]))
    with subprocess.Popen([sys.executable, "-c", DYING_SCHEDULER], stdout=subprocess.PIPE) as dying:
        try:
            address = dying.stdout.readline().decode().strip()
            done = fieldsmith(*PELL, 31, "--checkpoint", saved, "--scheduler", address)
        finally:
            dying.kill()
    [line] = (line for line in done.stderr.splitlines() if not line.startswith("solving"))
    assert (done.returncode, f"lost the scheduler '{address}'" in line) == (2, True)
    assert saved.read_text() == "".join(lines[:3])
