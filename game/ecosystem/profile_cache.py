"""Recorded gaits, kept in the cache folder so that a body's trials are run once and not in every game."""

import contextlib
import hashlib
import pickle
from pathlib import Path

import numpy as np

from oe.blueprint.formats import creature_file
from oe.core import files, folders
from oe.core.version import source_digest
from oe.tasks.locomotion import LocomotionProfile, ProfileJob

MOST_KEPT = 60  # files


def cache_path(job: ProfileJob) -> Path:
    """It is named by a hash of the job and of the code that does it, so that it is never stale."""
    described = f"{source_digest()} {np.__version__} {job.conditions!r} {creature_file.to_text(job.body)}"
    return folders.cache() / "gaits" / f"{hashlib.sha256(described.encode()).hexdigest()[:24]}.pickle"


def recall(job: ProfileJob) -> LocomotionProfile | None:
    with contextlib.suppress(Exception):  # Unpickling a damaged file can raise anything. The trials are then run again.
        profile: LocomotionProfile = pickle.loads(cache_path(job).read_bytes())
        return profile
    return None


def remember(job: ProfileJob, profile: LocomotionProfile) -> None:
    files.write_to_cache(cache_path(job), pickle.dumps(profile), MOST_KEPT)
