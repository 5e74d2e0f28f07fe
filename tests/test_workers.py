"""Background processes, with jobs that crash and hang them."""

import os
import sys
import time

import pytest

from oe.core.priority import NICENESS
from oe.search.workers import Workers


def job(what):
    if what == "crash":
        os._exit(3)
    time.sleep(1000 * (what == "hang"))
    return what


def test_a_job_that_crashes_gives_nothing_and_the_rest_are_done():
    with Workers(2) as workers:
        assert workers.map(job, ["a", "crash", "b", "c"]) == ["a", None, "b", "c"]


@pytest.mark.long
def test_so_does_one_that_hangs():
    with Workers(2, timeout=1.0) as workers:
        assert workers.map(job, ["a", "hang", "b"]) == ["a", None, "b"]


@pytest.mark.skipif(sys.platform == "win32", reason="`./check --windows` reads the priority there")
def test_workers_give_way_to_the_window():
    with Workers(1) as workers:
        assert workers.map(os.nice, [0]) == [min(os.nice(0) + NICENESS, 19)]


def test_windows_gets_no_more_workers_than_its_pool_takes(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        counts = [Workers(wanted).count for wanted in (8, 128)]
    assert counts == [8, 61]
