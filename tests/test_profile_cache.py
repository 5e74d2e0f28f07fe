import numpy as np
import pytest

from game.ecosystem import job_queue, profile_cache
from game.ecosystem.job_queue import JobQueue, profile_job_of
from oe.habitat.conditions import EARTH


def test_trials_are_run_once_unless_their_file_is_damaged_or_the_job_differs(catalogue, monkeypatch):
    job = profile_job_of(catalogue.creature("raptor"), EARTH)
    profile_cache.cache_path(job).unlink(missing_ok=True)
    measured = JobQueue().profile(job)

    monkeypatch.setattr(job_queue, "measure_profile", lambda job: 1 / 0)
    recalled = JobQueue().profile(job)
    for old, new in zip(measured.gaits[0], recalled.gaits[0], strict=True):
        assert new.speed == old.speed
        assert np.array_equal(new.frames[-1].poses, old.frames[-1].poses)
        assert new.frames[-1].mover.status == old.frames[-1].mover.status

    with pytest.raises(ZeroDivisionError):
        JobQueue().profile(profile_job_of(job.body, EARTH.changed(gravity=3.21)))
    profile_cache.cache_path(job).write_bytes(profile_cache.cache_path(job).read_bytes()[:999])
    with pytest.raises(ZeroDivisionError):
        JobQueue().profile(job)
