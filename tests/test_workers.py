"""Background processes, with jobs that crash and hang them."""

import os
import time

from oe.search.workers import Workers


def job(what):
    if what == "crash":
        os._exit(3)
    time.sleep(1000 * (what == "hang"))
    return what


def test_a_job_that_crashes_gives_nothing_and_the_rest_are_done():
    with Workers(2) as workers:
        assert workers.map(job, ["a", "crash", "b", "c"]) == ["a", None, "b", "c"]


def test_so_does_one_that_hangs():
    with Workers(2, timeout=1.0) as workers:
        assert workers.map(job, ["a", "hang", "b"]) == ["a", None, "b"]
