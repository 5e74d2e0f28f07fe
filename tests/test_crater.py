from itertools import pairwise

import numpy as np
import pytest
from panda3d.bullet import BulletWorld

from game.crater.courses import pick_course
from game.crater.terrain import crater_ground
from oe.physics.ground import ground_body


def test_a_300_m_island_lies_in_a_lake_inside_a_900_m_rim():
    radii, turns = np.arange(0, 600, 2.0), np.linspace(0, 2 * np.pi, 60)[:, None]
    heights = crater_ground().height_at(radii * np.cos(turns), radii * np.sin(turns))
    assert 2 * radii[(heights < 0).argmax(1)].mean() == pytest.approx(300, rel=0.05)
    assert (heights[:, radii == 260] < -10).all()
    assert 2 * radii[heights.argmax(1)].mean() == pytest.approx(900, rel=0.03)
    assert heights.max(1).min() > 30


def test_bullets_ground_is_the_ground_that_is_drawn():
    ground, physics = crater_ground(), BulletWorld()
    physics.attach(ground_body(ground, crust=0.05))
    for x, y in np.random.default_rng(0).uniform(-500, 500, (200, 2)):
        sheet = physics.ray_test_closest((x, y, 300), (x, y, -100)).get_hit_pos().z
        assert sheet + 0.05 == pytest.approx(float(ground.height_at(x, y)), abs=2e-3)


def test_waypoints_are_on_land_five_lengths_apart_with_turns_both_ways():
    course = pick_course(crater_ground(), 2.0, seed=4)
    legs = np.diff(np.vstack([course.start[:2], course.waypoints[:, :2]]), axis=0) @ (1, 1j)
    turns = np.angle([after / before for before, after in pairwise(legs)], deg=True)
    assert np.abs(legs) == pytest.approx(10)
    assert -90.01 < turns.min() < -70 < 70 < turns.max() < 90.01
    assert course.waypoints[:, 2].min() > 0
    assert pick_course(crater_ground(), 2.0, seed=4).start == course.start != pick_course(crater_ground(), 2.0, 5).start
