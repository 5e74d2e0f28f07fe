"""A whole crater, made from its seed or read back from the cache."""

import hashlib
import io
import math
import zipfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.crater.flora import KINDS, model, scatter, solids_of, species_file
from game.crater.maps import Maps, make_maps
from game.crater.rocks import ROCKS
from game.crater.terrain import CELL, RIM_RADIUS, Sites, TerrainGrids, cave_bend, make_terrain, roof_prisms
from oe.core import files, folders
from oe.core.arrays import Array
from oe.geometry.heightfield import Heightfield
from oe.habitat.landscape import Landscape, Stand, make_solids

THERMAL_RADIUS, UPDRAUGHT = 0.9, 0.14  # In a vent's radii, and in m/s for each metre of the vent's radius.
MOST_CACHED = 4


class Place(NamedTuple):
    x: float
    y: float
    heading: float  # radians anticlockwise from north
    aloft: bool = False  # Whether a flyer arrives there in the air.


@dataclass(frozen=True, eq=False)
class Crater:
    seed: int
    terrain: TerrainGrids
    sites: Sites
    flora: dict[str, Array]
    maps: Maps
    land: Landscape
    places: dict[str, Place]


@lru_cache(maxsize=1)
def load_crater(seed: int = 0) -> Crater:
    sites, path = Sites.pick(np.random.default_rng(seed)), cache_path(seed)
    try:
        with np.load(path) as stored:
            terrain = TerrainGrids(*(stored[name] for name in TerrainGrids._fields))
            maps = Maps(*(stored[name] for name in Maps._fields))
            flora, solids = {name: stored[name] for name in KINDS}, stored["solids"]
            woods = {name: stored[f"{name} wood"] for name in KINDS}
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        terrain = make_terrain(sites, seed)
        spots = {name: place[:2] for name, place in _places(sites, terrain).items()}
        flora = scatter(terrain, np.array(list(spots.values())), np.array(spots["Reef"]), seed)
        maps = make_maps(terrain, flora)
        standing = [solids for name, rows in flora.items() for solids in solids_of(model(name), rows)]
        solids = np.concatenate([make_solids(roof_prisms(terrain).reshape(-1, 6, 3)), *standing])
        woods = {name: model(name).wood for name in KINDS}
        made = {"solids": solids} | {f"{name} wood": wood for name, wood in woods.items()}
        _write_cache(path, terrain._asdict() | maps._asdict() | flora | made)
    thermals = np.column_stack([sites.vents[:, :2], sites.vents[:, 2:] * (THERMAL_RADIUS, UPDRAUGHT)])
    stands = tuple(Stand(wood, flora[name]) for name, wood in woods.items() if len(wood))
    land = Landscape(Heightfield(terrain.floor, CELL), Heightfield(terrain.tops, CELL), solids, thermals, stands)
    return Crater(seed, terrain, sites, flora, maps, land, _places(sites, terrain))


def cache_path(seed: int) -> Path:
    """The cache file of a crater, named by a hash of the code and plants that make it so that it is never stale."""
    makers = [Path(__file__).with_name(f"{n}.py") for n in ("crater", "terrain", "flora", "maps", "models", "rocks")]
    makers += [species_file(name) for name in KINDS if name not in ROCKS]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in makers)).hexdigest()
    return folders.cache() / "craters" / f"{seed}-{digest[:16]}.npz"


def _write_cache(path: Path, arrays: dict[str, Array]) -> None:
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    files.write_to_cache(path, packed.getvalue(), MOST_CACHED)


def _places(sites: Sites, terrain: TerrainGrids) -> dict[str, Place]:
    """The crater's named places. The first is where a drive on land starts."""
    ground = Heightfield(terrain.floor, CELL)

    def outwards(bearing: float, level: float, heading: float) -> Place:
        """The farthest spot on the island's flank that is above a level."""
        out = np.arange(100.0, 240)
        x, y = -out * math.sin(bearing), out * math.cos(bearing)
        last = int((ground.height_at(x, y) > level).nonzero()[0].max(initial=0))
        return Place(float(x[last]), float(y[last]), heading)

    crag_x, crag_y = sites.crag.tolist()
    head_x, head_y = sites.headland.tolist()
    vent_x, vent_y, _ = sites.vents[0].tolist()
    rim = np.outer(np.arange(RIM_RADIUS - 30, RIM_RADIUS + 10), np.exp(1j * np.linspace(0, math.tau, 400))).ravel()
    peak = complex(rim[ground.height_at(rim.real, rim.imag).argmax()])
    return {
        "Meadow": Place(-52, 78, 0.1),
        "Beach": outwards(0.75, 0.7, 0.75),
        "Cave": Place(crag_x - 36, crag_y + float(cave_bend(-36)), -math.pi / 2),
        "Headland": Place(head_x - 24, head_y, -math.pi / 2),
        "Sea cave": Place(head_x + float(cave_bend(-34)), head_y - 34, 0),
        "Lava field": Place(vent_x + 13, vent_y - 42, 0.3),
        "Thermal": Place(vent_x, vent_y + 42, math.pi, aloft=True),
        "Reef": outwards(1.5, -3.5, -0.2),
        "The deep": Place(0, 257, math.pi / 2),
        "Rim": Place(peak.real, peak.imag, math.atan2(peak.real, -peak.imag)),
    }
