"""What hair and cloth slide over: ellipsoids that enclose the drawn skin."""

from typing import NamedTuple

import numpy as np

from oe.body.components import CONES
from oe.core.arrays import Array, Table
from oe.core.world import World
from oe.geometry.frames import lengths
from oe.mesh.coverings.ellipsoids import Ellipsoids, fit_ellipsoids

CLEARANCE, MOST_GROWTH = 1.03, 1.4  # Each ellipsoid is this much larger than the skin, and at most than its flesh.
SKIN_SAMPLES = 2500
THINNEST = 0.05  # Cloth passes through flesh that is thinner than this, against the thickest.
MOST_INFLATION = 3.0
NEAR = 1.35  # Pairs that are this near, in the ellipsoid's radii, may come to touch within a step.
PASSES, TOUCHING = 5, 0.99
SQUARES = ((0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2))


class Contacts(NamedTuple):
    """Candidate collisions, each of a point and an ellipsoid near it."""

    points: Array
    centres: Array
    inverses: Array  # Into the space where the ellipsoid, as large as it is for that point, is the unit sphere.

    def only(self, kept: Array) -> "Contacts":
        return Contacts(*(column[kept] for column in self))


def enclosing_ellipsoids(world: World, skin: Table) -> Ellipsoids:
    """Ellipsoids along the flesh, each grown to hold the skin nearest to it, with its fillets, corners and fat."""
    body = fit_ellipsoids(world[CONES])
    radii = np.linalg.norm(body.axes, axis=1).min(1)
    body, radii = body.only(stout := radii > THINNEST * radii.max()), radii[stout]
    points = skin["vertex"][:: len(skin) // SKIN_SAMPLES + 1].astype(float)
    sizes = np.sqrt(squared_sizes(body.centres, np.linalg.inv(body.axes), points).clip(0))
    nearest = ((sizes - 1) * radii[:, None]).argmin(0)
    needed, growths = sizes[nearest, np.arange(len(points))], np.ones(len(radii))
    np.maximum.at(growths, nearest, needed * (needed < MOST_GROWTH))
    return body._replace(axes=body.axes * CLEARANCE * growths[:, None, None])


def inflations(body: Ellipsoids, spans: Array) -> Array:
    """(ellipsoids, points): how much larger each ellipsoid is for each point.

    A chord whose ends are at sqrt(r² + s²) from a sphere's centre clears it, if it is no longer than 2 s. So a point
    keeps that far out, where s is its `span`, and the cloth between it and its neighbours stays outside too.
    """
    radii = np.linalg.norm(body.axes, axis=1).min(1)
    return np.asarray(np.minimum(np.hypot(1, spans / radii[:, None]), MOST_INFLATION))


def squared_sizes(centres: Array, inverses: Array, points: Array) -> Array:
    """(ellipsoids, points): the square of each point's distance from each centre, in that ellipsoid's radii."""
    # Each ellipsoid's equation is a sum of ten terms, so all pairs take one product.
    origin = points[:1].sum(0)
    forms, centres, own = inverses.transpose(0, 2, 1) @ inverses, centres - origin, points - origin
    pulls = (forms @ centres[..., None])[..., 0]
    terms = np.column_stack([forms[:, *SQUARES] * (1, 1, 1, 2, 2, 2), -2 * pulls, (pulls * centres).sum(1)])
    values = np.column_stack([own[:, SQUARES[0]] * own[:, SQUARES[1]], own, np.ones(len(own))])
    return np.asarray(terms @ values.T)


def find_contacts(centres: Array, inverses: Array, points: Array, inflated: Array) -> Contacts:
    """`inflated` is as `inflations` gives it, with 0 for a pair that never collides."""
    near = squared_sizes(centres, inverses, points) < (NEAR * inflated) ** 2
    solids, rows = np.divmod(np.flatnonzero(near), max(len(points), 1))
    return Contacts(rows, centres[solids], inverses[solids] / (inflated[solids, rows, None, None] + 1e-9))


def keep_out(points: Array, near: Contacts) -> None:
    """Push points out of the ellipsoids, out of all at once so that none goes from one into the next."""
    for _ in range(PASSES):
        local = np.einsum("nij,nj->ni", near.inverses, points.take(near.points, 0) - near.centres)
        sizes = lengths(local) + 1e-9
        inside = np.flatnonzero(sizes < TOUCHING)
        if not len(inside):
            return
        normals = np.einsum("nji,nj->ni", near.inverses[inside], local[inside] / sizes[inside])
        rows = near.points[inside]
        pushes = normals * (1 - sizes[inside]) / (lengths(normals) ** 2 + 1e-30)
        total = np.column_stack([np.bincount(rows, way, len(points)) for way in pushes.T])
        deepest = np.zeros(len(points))
        np.maximum.at(deepest, rows, lengths(pushes)[:, 0])
        points += total * (deepest[:, None] / (lengths(total) + 1e-30))
        near = near.only(deepest[near.points] > 0)
