import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oe.geometry import curves, frames, noise
from oe.geometry.surface_nets import surface_net

angles = st.floats(-np.pi, np.pi)


@given(angles, angles, angles)
def test_a_limbs_angles_are_recovered_from_its_frame(swing, spread, roll):
    frame = frames.limb_frame(swing, spread, roll)
    assert frames.limb_frame(*frames.limb_angles(frame)) == pytest.approx(frame, abs=1e-6)


@given(angles, angles, angles)
def test_a_dual_quaternion_moves_a_point_as_its_matrix_does(a, b, c):
    rotation, shift, point = frames.limb_frame(a, b, c), np.array([1.0, -2, 3]), np.array([0.3, 0.5, -0.7])
    real, dual = frames.dual_quaternions(rotation[None], shift[None])[0]
    turned = point + 2 * np.cross(real[:3], np.cross(real[:3], point) + real[3] * point)
    moved = turned + 2 * (real[3] * dual[:3] - dual[3] * real[:3] + np.cross(real[:3], dual[:3]))
    assert moved == pytest.approx(rotation @ point + shift)


def test_a_curve_passes_through_its_knots_and_a_profile_never_overshoots():
    knots = np.array([(0, 0, 0), (0, 1, 1), (0, 1.1, 1), (0, 4, 0)], dtype=float)
    assert curves.bezier(knots, *curves.automatic_handles(knots), np.linspace(0, 1, 4)) == pytest.approx(knots)
    girths = curves.smooth_profile(np.array([0.01, 1, 0.01, 0.02]), np.array([1, 0.1, 3]), np.linspace(0, 1, 301))
    assert (girths.min(), girths.max()) == pytest.approx((0.01, 1))


def test_a_surface_net_of_a_ball_is_closed_round_and_faces_outwards():
    (points, normals, triangles), _ = surface_net(np.linalg.norm(np.indices((24,) * 3) - 11.3, axis=0) - 9)
    assert np.linalg.norm(points - 11.3, axis=1) == pytest.approx(9, abs=0.06)
    assert ((points - 11.3) / 9 * normals).sum(1).min() > 0.98
    edges = {tuple(edge) for edge in triangles[:, (0, 1, 1, 2, 2, 0)].reshape(-1, 2).tolist()}
    assert edges == {(b, a) for a, b in edges}


@pytest.mark.parametrize("period", [7.0, 1024.0])
def test_noise_in_numpy_matches_the_noise_package(period):
    pytest.importorskip("noise")
    x, y = np.random.default_rng(0).uniform(0, period, (2, 20_000))
    assert noise.fractal_in_numpy(x, y, 5, period) == pytest.approx(noise.fractal(x, y, 5, period), abs=1e-5)
