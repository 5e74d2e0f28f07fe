from itertools import pairwise

import numpy as np
import pytest
from panda3d.bullet import BulletWorld

from game.crater import crater as craters
from game.crater.courses import crater_trial, line_up, pick_course
from game.crater.crater import load_crater
from game.crater.flora import KINDS
from game.crater.setup import WATER_LEVELS
from game.crater.sky import sky_of
from game.crater.terrain import cave_bend
from game.scenes.cameras import FollowCamera
from oe.body.flight import wing_span
from oe.geometry.frames import vec, wrap_angle
from oe.habitat.conditions import AIRS, EARTH, GASES
from oe.physics.land_shapes import land_bodies, patch_cell
from oe.sim.landscape import LandscapeSimulation
from oe.sim.placement import Placement
from oe.sim.simulation import rigged
from oe.tasks.autopilot import body_length


def rings():
    radii, turns = np.arange(0, 600, 2.0), np.linspace(0, 2 * np.pi, 60)[:, None]
    return radii, load_crater().land.tops.height_at(radii * np.cos(turns), radii * np.sin(turns))


def test_a_300_m_island_lies_in_a_lake_inside_a_900_m_rim():
    radii, heights = rings()
    assert 2 * radii[(heights < 0).argmax(1)].mean() == pytest.approx(300, rel=0.05)
    assert (heights[:, radii == 260] < -10).all()
    assert 2 * radii[heights.argmax(1)].mean() == pytest.approx(900, rel=0.03)
    assert heights.max(1).min() > 30


def test_the_water_presets_leave_the_crater_dry_with_an_island_just_covered_and_drowned():
    radii, heights = rings()
    assert WATER_LEVELS["dry"] < heights.min() < WATER_LEVELS["island"]
    assert 0 < WATER_LEVELS["shallow"] - heights[:, radii < 300].max() < 3
    assert heights.max() < WATER_LEVELS["deep"]


@pytest.mark.parametrize("size", [0.005, 2.0])
def test_bullets_ground_is_the_ground_that_is_drawn(size):
    land, chance = load_crater().land, np.random.default_rng(0)
    cell = patch_cell(land, size)
    for spot in np.round(chance.uniform(420, 500, (10, 2)) / cell) * cell:
        physics, origin = BulletWorld(), vec(*spot, float(land.ground.height_at(*spot)))
        for body in land_bodies(land, land.solids[:0], origin, size, size, 0.05 * size):
            physics.attach(body)
        for x, y in chance.uniform(-5 * cell, 5 * cell, (10, 2)):
            sheet = physics.ray_test_closest((x / size, y / size, 50), (x / size, y / size, -50)).get_hit_pos().z
            drawn = float(land.ground.height_at(origin[0] + x, origin[1] + y))
            assert sheet + 0.05 == pytest.approx((drawn - origin[2]) / size, abs=2e-3)


def test_the_same_seed_gives_the_same_crater_and_the_second_visit_reads_the_cache(monkeypatch, tmp_path):
    usual = load_crater()
    monkeypatch.setenv("OE_CACHE", str(tmp_path))
    craters.cache_path(7).parent.mkdir()
    craters.cache_path(7).write_bytes(b"PK cut short")
    first = load_crater(7)
    assert np.abs(first.terrain.floor - usual.terrain.floor).max() > 10
    assert all(len(first.flora[kind]) > 20 for kind in KINDS)
    load_crater.cache_clear()
    assert (craters.make_terrain(first.sites, 7).floor == first.terrain.floor).all()
    monkeypatch.setattr(craters, "make_terrain", None)
    assert (load_crater(7).land.solids == first.land.solids).all()


@pytest.mark.parametrize(
    ("name", "place", "axis", "seconds"), [("strider", "Cave", 0, 45), ("fish", "Sea cave", 1, 30)]
)
def test_a_creature_passes_under_a_caves_roof_and_the_camera_stays_out_of_the_rock(
    catalogue, name, place, axis, seconds
):
    crater, world = load_crater(), rigged(catalogue.creature(name))
    land, middle = crater.land, crater.sites.headland if axis else crater.sites.crag
    simulation = LandscapeSimulation([(world, line_up([world], [crater.places[place]], land, EARTH)[0])], land, EARTH)
    mover = simulation.movers.of(0)
    while mover.now["centre"][axis] < middle[axis] and simulation.time < seconds:
        along = mover.now["centre"][axis] + 4 - middle[axis]
        x, y = middle + np.roll((along, cave_bend(along)), axis) - mover.now["centre"][:2]
        mover.controls["forward"], mover.controls["effort"] = 1, 0.5 * axis
        mover.controls["turn"] = np.clip(2 * wrap_angle(np.arctan2(-x, y) - mover.now["heading"]), -1, 1)
        simulation.advance(0.1)
    x, y, z = mover.now["centre"]
    assert mover.now["centre"][axis] >= middle[axis]
    assert land.tops.height_at(x, y) > z + 5
    assert land.clear_share(vec(x, y, z), vec(x, y, z + 30)) < 0.4
    camera = FollowCamera(2.0, mover)
    for camera.orbit.yaw in np.linspace(0, 6, 7):
        camera.orbit.distance, camera.orbit.pitch = 25, -0.4
        eye = camera.clear_of(land, 0).eye
        assert land.ground.height_at(*eye[:2]) < eye[2]
        assert land.clear_share(vec(x, y, z), eye) == 1


@pytest.mark.parametrize("kind", ["boulder", "tree"])
def test_rocks_and_trees_are_solid(catalogue, kind):
    crater = load_crater()
    x, y, z, size, _ = max((row for row in crater.flora[kind] if row[2] > 1), key=lambda row: row[3])
    simulation = LandscapeSimulation(
        [(rigged(catalogue.creature("fish")), Placement(x, y, z=z + 1.1 * size + 0.3))], crater.land
    )
    simulation.movers.controls["limp"] = True
    simulation.advance(0.5 * size**0.5)
    assert simulation.movers.now["centre"][0, 2] > z + 0.6 * size


def test_a_caves_roof_can_be_stood_on(strider):
    crater = load_crater()
    x, y = crater.sites.crag
    top = float(crater.land.tops.height_at(x, y))
    simulation = LandscapeSimulation([(rigged(strider), Placement(x, y, z=top + 0.9))], crater.land)
    simulation.advance(3)
    assert simulation.movers.now["centre"][0, 2] - top == pytest.approx(
        simulation.movers.build["stand_height"][0], abs=0.15
    )


@pytest.mark.parametrize(("name", "start"), [("strider", "land"), ("fish", "water"), ("bird", "air")])
def test_waypoints_suit_their_element_with_the_stated_spacing_and_turns_both_ways(catalogue, name, start):
    land, world = load_crater().land, rigged(catalogue.creature(name))
    course = pick_course(land, EARTH, world, start, seed=4)
    legs = np.diff(np.vstack([course.start[:2], course.waypoints[:, :2]]), axis=0) @ (1, 1j)
    turns, (x, y, z) = np.angle([after / before for before, after in pairwise(legs)], deg=True), course.waypoints.T
    assert np.abs(legs) == pytest.approx(100 * wing_span(world) if start == "air" else 5 * body_length(world))
    assert -90.01 < turns.min() < -70 < 70 < turns.max() < 90.01
    assert {"land": z > 0, "water": (land.ground.height_at(x, y) < z) & (z < 0), "air": z >= (course.start.z or 0)}[
        start
    ].all()
    assert (
        pick_course(land, EARTH, world, start, 4).start
        == course.start
        != pick_course(land, EARTH, world, start, 5).start
    )


@pytest.mark.parametrize(("name", "seed"), [("fish", 0), ("dolphin", 5)])
def test_a_swimmer_that_starts_just_over_a_steep_bed_is_not_caught_in_it(catalogue, name, seed):
    (result,) = crater_trial([rigged(catalogue.creature(name))], seed).run(4)
    assert result.progress_m > 1 and not result.torn_muscles


def test_gases_and_heat_change_the_airs_density_at_one_pressure():
    air = AIRS["earth"]
    assert air.pressure == pytest.approx(101_325, rel=0.005)
    assert air.adjusted("co2", 1).density == pytest.approx(1.872, rel=0.01)
    assert air.adjusted("he", 1).density == pytest.approx(0.169, rel=0.01)
    assert air.adjusted("temperature", 303.15).density == pytest.approx(1.225 / 2, rel=0.01)
    for name in GASES:
        assert sum(getattr(air.adjusted("n2", 1).adjusted(name, 0.3), gas) for gas in GASES) == pytest.approx(1)
    assert EARTH.pressure_at(-10) - EARTH.pressure_at(0) == pytest.approx(100_650, rel=0.01)
    assert EARTH.air_density_at(900) < 0.92 * air.density


def test_the_air_colours_the_sky():
    earth, titan, vacuum = (sky_of(AIRS[name]).zenith for name in ("earth", "titan", "vacuum"))
    assert earth.argmax() == 2
    assert titan.argmax() == 0
    assert not vacuum.any()
