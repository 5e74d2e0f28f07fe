"""Reading the challenges of the mods, with the meshes and the creatures that they name."""

import tomllib
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from game.challenges.definition import Challenge
from game.challenges.scenery import MOST_SOLIDS, pieces_of
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.formats import creature_file
from oe.core import files, strict
from oe.core.errors import InputError
from oe.mods.catalogue import BASE, Catalogue, load_catalogue
from oe.mods.gltf import ImportedMesh, read_model

MOST_TRIANGLES = 1_000_000  # in all of one challenge's files


class ChallengeFile:
    """One challenge of a mod. Anything wrong in it raises an InputError that names the file, place and cause."""

    def __init__(self, challenge_id: str, path: Path, folder: Path) -> None:
        """`folder` is its mod's."""
        self.id, self.path, self._folder, text = challenge_id, path, folder, files.read_text(path)
        try:
            self.challenge = strict.convert(tomllib.loads(text), Challenge)
        except (tomllib.TOMLDecodeError, InputError) as error:
            raise InputError(f"{path}: {error}") from None
        except (RecursionError, ValueError):
            raise InputError(f"{path}: it is nested too deeply, or a number is too long.") from None

    @cached_property
    def meshes(self) -> dict[str, ImportedMesh]:
        """Those of its props, by their names in the file."""
        found, solids = dict[str, ImportedMesh](), 0
        for k, prop in enumerate(self.challenge.props):
            try:
                if prop.file not in found:
                    found[prop.file] = read_model(files.found_inside(self._folder, prop.file), self._folder)
                if sum(len(mesh.triangles) for mesh in found.values()) > MOST_TRIANGLES:
                    raise InputError(f"the props have over {MOST_TRIANGLES:,} triangles.")
                solids += len(pieces_of(found[prop.file])) if prop.solid or prop.deck else 0
                if solids > MOST_SOLIDS:
                    raise InputError(f"the solid props have over {MOST_SOLIDS:,} separate pieces.")
            except InputError as error:
                raise InputError(f"{self.path}: at props[{k}]: {error}") from None
        return found

    @cached_property
    def rival(self) -> Blueprint | None:
        if not (rival := self.challenge.rival):
            return None
        starters = load_catalogue().starters
        try:
            body = creature_file.load(starters.get(rival.creature) or files.found_inside(self._folder, rival.creature))
            if body.is_rooted:
                raise InputError(f"{body.name} is rooted in the ground.")
        except InputError as error:
            raise InputError(f"{self.path}: at rival: {error}") from None
        return body


_loaded: WeakKeyDictionary[Catalogue, dict[str, ChallengeFile]] = WeakKeyDictionary()


def load_challenge(challenge_id: str, catalogue: Catalogue | None = None) -> ChallengeFile:
    """Each is read once for as long as its catalogue is in use."""
    catalogue, key = catalogue or load_catalogue(), challenge_id.lower().removeprefix(f"{BASE}:")
    if key not in catalogue.challenges:
        raise InputError(f"{strict.unknown('challenge', challenge_id, list(catalogue.challenges))}.")
    known = _loaded.setdefault(catalogue, {})
    if key not in known:
        known[key] = ChallengeFile(key, *catalogue.challenges[key])
    return known[key]


def all_challenges() -> tuple[list[ChallengeFile], list[str]]:
    """Those that can be read, in order, and what is wrong with each of the others."""
    found, errors = [], []
    for challenge_id in load_catalogue().challenges:
        try:
            found.append(load_challenge(challenge_id))
        except InputError as error:
            errors.append(str(error))
    return sorted(found, key=lambda file: (file.challenge.order, file.id)), errors
