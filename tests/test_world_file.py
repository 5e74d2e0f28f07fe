"""Saving and resuming a world."""

import io
import zipfile

import numpy as np
import pytest

from game.ecosystem import world_file
from oe.core.errors import InputError
from scenarios.worlds import job_queue, world_of


@pytest.fixture(scope="module")
def packed():
    world = world_of(("tree", 6), ("strider", 10), ("raptor", 2), ("beetle", 10), forage=1)
    world.advance(150.3)
    return world_file.pack(world), world


def rewritten(packed, name, change):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(packed)) as old, zipfile.ZipFile(result, "w") as new:
        for member in old.namelist():
            if (content := change(old.read(member)) if member == name else old.read(member)) is not None:
                new.writestr(member, content)
    return result.getvalue()


def column(name, value):
    def change(content):
        table, result = np.load(io.BytesIO(content)), io.BytesIO()
        table[name][-1] = value
        np.save(result, table)
        return result.getvalue()

    return change


def test_a_reloaded_world_has_every_organism_and_goes_on_exactly_as_the_first_does(packed, tmp_path):
    world, path = packed[1], tmp_path / "été.world"
    world_file.save(world, path)
    twin = world_file.load(path, job_queue())
    assert (world.records.lineage["mother"] > 0).any()
    for _ in range(2):
        for name in ("animals", "plants", "gametes"):
            columns = [key for key in getattr(world, name).dtype.names if key != "entity"]  # Loading renumbers those.
            assert (getattr(twin, name)[columns] == getattr(world, name)[columns]).all()
        assert (twin.records.lineage == world.records.lineage).all()
        assert (twin.records.census == world.records.census).all()
        assert twin.registry.strains == world.registry.strains
        for each in (world, twin):
            each.advance(100)


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("world.json", lambda _: None, "lacks world.json"),
        ("world.json", lambda text: text.replace(b'"rules"', b'"rulez"'), "nearest is 'rules'"),
        ("strains/0.creature", lambda text: text[:900], "strains/0.creature: line"),
        ("animals.npy", lambda content: content[:300], "not an array"),
        ("animals.npy", column("strain", 77), "have no body"),
        ("animals.npy", column("id", 10**7), "not in the lineage"),
        ("animals.npy", column("element", 9), "no known state"),
        ("animals.npy", column("health", np.nan), "not finite"),
        ("plants.npy", column("species", 1), "plants have no species"),
        ("lineage.npy", column("mother", 10**6), "before their mothers"),
    ],
)
def test_a_damaged_world_is_refused_with_its_cause(packed, tmp_path, name, change, said):
    (path := tmp_path / "bad.world").write_bytes(rewritten(packed[0], name, change))
    with pytest.raises(InputError, match=f"bad.world: .*{said}"):
        world_file.load(path, job_queue())


def test_a_world_from_a_newer_format_is_refused_and_never_overwritten(packed, tmp_path):
    newer = rewritten(packed[0], "world.json", lambda text: text.replace(b'"version": 4', b'"version": 5'))
    (path := tmp_path / "new.world").write_bytes(newer)
    with pytest.raises(InputError, match="Update OE"):
        world_file.load(path)
    with pytest.raises(InputError, match="left untouched"):
        world_file.save(packed[1], path)
    assert path.read_bytes() == newer
