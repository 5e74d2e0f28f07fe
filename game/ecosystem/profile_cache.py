"""Recorded gaits and measured figures, cached so that a body's trials are run once and not in every game."""

import contextlib
import hashlib
import pickle
from pathlib import Path

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import creature_file
from oe.core import files, folders
from oe.core.arrays import Array
from oe.core.version import source_digest
from oe.tasks.locomotion import LocomotionProfile, ProfileJob

MOST_KEPT, MOST_FIGURES = 120, 1000  # files of gaits, and of figures, which are small


def cache_path(job: ProfileJob) -> Path:
    return _path("gaits", repr(job.conditions), [job.body])


def recall_profile(job: ProfileJob) -> LocomotionProfile | None:
    profile = _recall(cache_path(job))
    return profile if isinstance(profile, LocomotionProfile) else None


def remember_profile(job: ProfileJob, profile: LocomotionProfile) -> None:
    files.write_to_cache(cache_path(job), pickle.dumps(profile), MOST_KEPT)


def recall_figures(label: str, bodies: list[Blueprint]) -> Array | None:
    """The figures that were measured on these bodies. `label` says how."""
    figures = _recall(_path("slopes", label, bodies))
    return figures if isinstance(figures, np.ndarray) else None


def remember_figures(label: str, bodies: list[Blueprint], figures: Array) -> None:
    files.write_to_cache(_path("slopes", label, bodies), pickle.dumps(figures), MOST_FIGURES)


def _path(folder: str, label: str, bodies: list[Blueprint]) -> Path:
    """It is named by a hash of the job and of the code that does it, so that it is never stale."""
    described = " ".join([source_digest(), np.__version__, label, *map(creature_file.to_text, bodies)])
    return folders.cache() / folder / f"{hashlib.sha256(described.encode()).hexdigest()[:24]}.pickle"


def _recall(path: Path) -> object:
    with contextlib.suppress(Exception):  # Unpickling a damaged file can raise anything. The trials are then run again.
        return pickle.loads(path.read_bytes())
    return None
