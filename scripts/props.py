"""Model the scenery of the stock challenges and the test drive's finds: `python -m scripts.props`."""

import math

import numpy as np

from oe.botany.shapes import PlantShape, ball, blend, lathed, merged
from oe.core import folders
from oe.export.glb_materials import mesh_as_glb
from oe.geometry.frames import about_x, about_y, about_z, frame_along, length, unit, vec
from oe.mods.gltf import ImportedMesh

FOLDER = folders.shipped("models") / "base" / "props"
UPRIGHT = about_x(math.pi / 2)  # The shapes of `oe.botany` stand along Y.
STRATA = np.array([(0.62, 0.44, 0.31), (0.71, 0.55, 0.39), (0.55, 0.38, 0.28), (0.76, 0.63, 0.46), (0.65, 0.47, 0.33)])
ROCK, BARK, LEAF, BONE = (0.5, 0.47, 0.44), (0.45, 0.33, 0.22), (0.3, 0.52, 0.22), (0.92, 0.88, 0.76)
GAPS, RUN_UP, STACK = (0.4, 0.8, 1.2, 1.6, 2.0, 2.5, 3.0), 9.0, 7.0  # of the gorge, in metres


def write(name, *shapes):
    points, normals, colours, triangles = merged(shapes)
    colours = np.column_stack([colours.clip(0, 1), np.ones(len(points))])
    mesh = ImportedMesh(points, normals, colours, np.zeros((len(points), 3)), triangles)
    (FOLDER / f"{name}.glb").write_bytes(mesh_as_glb(mesh))


def faceted(points, triangles, colours):
    """Flat faces, with a colour for each."""
    corners = points[triangles]
    normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    order = np.arange(triangles.size).reshape(-1, 3)
    return PlantShape(corners.reshape(-1, 3), normals.repeat(3, 0), np.repeat(colours, 3, 0), order)


def block(middle, size, rng, colours=(ROCK,), layers=1, rough=0.0):
    """A rock with a level top. Its sides are in layers, which are set in by up to `rough` metres below the top."""
    edge = np.linspace(-1, 1, 5 if layers > 3 else 2)[:-1]
    ring = np.array(
        [(x, -1) for x in edge] + [(1, y) for y in edge] + [(-x, 1) for x in edge] + [(-1, -y) for y in edge]
    )
    rings, count = [], len(ring)
    for k, z in enumerate(np.linspace(0.5, -0.5, layers + 1)):
        inset = rough * rng.random((count, 1)) * (0 < k < layers)
        rings.append(np.column_stack([ring * (np.array(size[:2]) / 2 - inset), np.full(count, z * size[2])]))
    points = np.vstack([*rings, (0, 0, size[2] / 2), (0, 0, -size[2] / 2)]) + middle
    a, b, last = np.arange(count), (np.arange(count) + 1) % count, layers * count
    faces = [(np.column_stack([a, b, 0 * a + last + count]), colours[0])]
    faces.append((np.column_stack([b + last, a + last, 0 * a + last + count + 1]), colours[0]))
    for k in range(layers):
        sides = np.column_stack([a, a + count, b, b, a + count, b + count]).reshape(-1, 3) + k * count
        faces.append((sides, colours[(k + 1) % len(colours)]))
    tints = np.vstack([np.outer(rng.uniform(0.93, 1.05, len(own)), colour) for own, colour in faces])
    return faceted(points, np.vstack([own for own, _ in faces]), tints)


def limb(start, end, radii, colour, sides=8):
    way = np.subtract(end, start)
    outline = [(0, 0), (0, radii[0]), (length(way), radii[1]), (length(way), 0)]
    return lathed(outline, sides, colour).moved(frame_along(unit(way), vec(1, 0.01, 0.02)), start)


def gorge(rng):
    """Stacks in a row along Y, with ever wider gaps. The first one's far edge is at the origin."""
    stacks, near = [block((0, -RUN_UP / 2, 1.5), (6, RUN_UP, 5), rng, STRATA, 7, 0.25)], 0.0
    for gap in GAPS:
        stacks.append(block((0, near + gap + STACK / 2, 1.5), (6, STACK, 5), rng, STRATA, 7, 0.25))
        near += gap + STACK
    write("gorge", *stacks)


def rockfall(rng):
    """A wall across X, with a way through it along Y that is 0.9 m wide and 0.5 m high."""
    blocks = [block((0, 0, 0.85), (2.2, 2.4, 0.7), rng, layers=2, rough=0.08)]
    for side in (-1, 1):
        blocks.append(block((side * 0.75, 0, 0), (0.6, 2.0, 0.99), rng, layers=2, rough=0.04))
        for k in range(6):
            size = vec(1.3, *rng.uniform((1.6, 2.2), (2.4, 3.6)))
            rock = block((0, 0, 0), size, rng, layers=3, rough=0.2)
            turn = about_z(rng.uniform(-0.2, 0.2)) @ about_y(rng.uniform(-0.1, 0.1))
            blocks.append(rock.moved(turn, (side * (1.9 + 1.15 * k), rng.uniform(-0.2, 0.2), 0.6)))
    for k in range(9):
        rock = block((0, 0, 0), rng.uniform(1.3, 2.0, 3), rng, layers=2, rough=0.25)
        turn = about_z(rng.uniform(-0.6, 0.6)) @ about_y(rng.uniform(-0.4, 0.4))
        blocks.append(rock.moved(turn, (1.35 * (k - 4), rng.uniform(-0.2, 0.2), 2.3)))
    write("rockfall", *blocks)


def fruit_tree(rng):
    """Its trunk stands 2.5 m along Y from the origin, and its crown hangs over the origin."""
    bends = [vec(0, 2.5, -0.3), vec(0.1, 2.4, 2.2), vec(-0.1, 2.0, 4.6), vec(0, 1.1, 6.6), vec(0, 0.1, 7.4)]
    girths = (0.3, 0.23, 0.18, 0.13, 0.08)
    shapes = [limb(bends[k], bends[k + 1], girths[k : k + 2], BARK) for k in range(4)]
    shapes += [ball(bends[k], (girths[k],) * 3, BARK, 8) for k in range(1, 4)]
    for k in range(16):
        end = bends[3] + about_z(2.4 * k)[:, 0] * rng.uniform(0.7, 2.3) + vec(0, -0.6, rng.uniform(0.7, 1.9))
        tint = blend(LEAF, (0.52, 0.66, 0.26), rng.random())
        shapes += [
            limb(bends[3], end, (0.07, 0.03), BARK, 5),
            ball(end, rng.uniform(0.6, 0.95) * vec(1, 1, 0.6), tint, 8),
        ]
    for k, x in enumerate((-0.5, 0.0, 0.5)):  # The vines that the fruit hangs on.
        shapes.append(limb((x, 0, 2 + k), (x, 0, 7.4), (0.012, 0.02), LEAF, 5))
    write("fruit-tree", *shapes)
    gourd = lathed([(-0.2, 0), (-0.17, 0.1), (-0.06, 0.16), (0.06, 0.13), (0.16, 0.06), (0.24, 0)], 12, (1, 0.62, 0.12))
    write("fruit", gourd.moved(UPRIGHT), ball((0.08, 0, 0.26), (0.1, 0.05, 0.02), LEAF))


def shell_half(colour):
    """A scallop 2 m across, hinged on the X axis, and hollow side up."""
    out, turn = np.meshgrid(np.linspace(0.02, 1, 7), np.linspace(0.15, math.pi - 0.15, 41), indexing="ij")
    ribs = np.cos(20 * (turn - math.pi / 2))
    reach = out * (1.0 + 0.55 * np.sin(turn)) * (1 + 0.025 * ribs)
    points = np.dstack([reach * np.cos(turn), reach * np.sin(turn), (0.04 * ribs - 0.3) * np.sin(math.pi * out**0.9)])
    corner = (np.arange(6)[:, None] * 41 + np.arange(40)).reshape(-1, 1)
    triangles = (corner + np.array((0, 41, 1, 1, 41, 42))).reshape(-1, 3)
    tints = blend((0.95, 0.9, 0.92), colour, (out * (0.75 + 0.25 * ribs)).ravel()[triangles[:, 0]])
    return faceted(points.reshape(-1, 3), triangles, tints)


def oyster():
    lower, upper = shell_half((0.55, 0.35, 0.65)), shell_half((0.6, 0.38, 0.7))
    lid = about_x(1.1) @ about_y(math.pi)
    write("oyster", lower.moved(np.eye(3), (0, -0.8, 0.35)), upper.moved(lid, (0, -0.8, 0.35)))
    write("pearl", ball((0, 0, 0), (0.25,) * 3, (1, 0.98, 0.95), 20))


def markers(rng):
    pole = limb((0, 0, -0.5), (0, 0, 2.6), (0.035, 0.025), (0.9, 0.88, 0.82))
    flag = faceted(np.array([(0, 0, 2.55), (0, 0, 2.0), (0.9, 0.1, 2.3)]), np.array([(0, 1, 2)]), [(0.95, 0.3, 0.2)])
    write("flag", pole, flag, ball((0, 0, 2.64), (0.06,) * 3, (1, 0.75, 0.3)))
    bands = [(0.9, 0.25, 0.2)] * 3 + [(0.95, 0.95, 0.9)] * 2 + [(0.9, 0.25, 0.2)] * 2
    outline = [(-0.4, 0), (-0.3, 0.4), (0.15, 0.45), (0.16, 0.45), (0.6, 0.25), (0.61, 0.25), (1.2, 0)]
    write("buoy", lathed(outline, 14, bands).moved(UPRIGHT))
    stones = [block((0, 0, 0), (0.22, 0.5, 0.5), rng, ((0.85, 0.82, 0.75),)) for _ in range(48)]
    turns = [about_z(math.tau * k / 48) for k in range(48)]
    write("ring", *(stone.moved(turn, 5 * turn[:, 0] - (0, 0, 0.1)) for stone, turn in zip(stones, turns, strict=True)))
    write("stone", block((0, 0, 0), (1, 1, 1), rng, layers=3, rough=0.06))


def finds(rng):
    """Each is about 1 m across."""
    t = np.linspace(0, 1, 70)
    coil = zip(0.04 * np.exp(2.4 * t), 5 * math.pi * t, strict=True)
    whorls = [
        ball((r * math.cos(a), 0, 0.5 + r * math.sin(a)), (0.36 * r,) * 3, blend(BONE, BARK, 0.5 * (k % 2)), 8)
        for k, (r, a) in enumerate(coil)
    ]
    write("ammonite", *whorls)
    prisms = []
    for k in range(9):
        size, tint = rng.uniform(0.5, 1), blend((0.45, 0.3, 0.9), (0.5, 0.9, 1), rng.random())
        prism = lathed(size * np.array([(-0.1, 0), (-0.1, 0.11), (0.75, 0.14), (1, 0)]), 6, tint)
        prism = prism.moved(about_z(2.4 * k) @ about_x(math.pi / 2 - 0.22 * math.sqrt(k)))
        prisms.append(faceted(prism.points, prism.triangles[6:-1], [tint] * (len(prism.triangles) - 7)))
    write("crystals", *prisms)
    twigs = []
    for k in range(60):
        start, end = (about_z(2.4 * k + turn)[:, 0] * rng.uniform(0.3, 0.5) for turn in (0, 1.1))
        twigs.append(
            limb(start + (0, 0, rng.uniform(0, 0.2)), end + (0, 0, rng.uniform(0, 0.2)), (0.015, 0.01), BARK, 4)
        )
    eggs = [
        ball(0.13 * about_z(2.1 * k)[:, 0] + (0, 0, 0.16), (0.1, 0.1, 0.14), (0.6, 0.85, 0.85), 12) for k in range(3)
    ]
    write("nest", *twigs, *eggs)
    bones = [ball((0, y, 0.42 - 0.3 * y * y), (0.035, 0.04, 0.035), BONE) for y in np.linspace(-0.9, 0.55, 20)]
    bones += [
        ball((0, 0.72, 0.2), (0.11, 0.17, 0.11), BONE, 10),
        limb((0, 0.8, 0.18), (0, 1.1, 0.06), (0.08, 0.04), BONE),
    ]
    for side, y in ((side, y) for side in (-1, 1) for y in np.linspace(-0.35, 0.4, 7)):
        arc = [
            vec(side * (0.3 - 0.3 * y * y) * math.sin(a), y, (0.42 - 0.3 * y * y) * math.cos(a)) for a in t[::17] * 1.7
        ]
        bones += [limb(arc[k], arc[k + 1], (0.016, 0.014), BONE, 5) for k in range(4)]
    write("skeleton", *bones)


def main():
    FOLDER.mkdir(exist_ok=True)
    for model in (gorge, rockfall, fruit_tree, markers, finds):
        model(np.random.default_rng(0))
    oyster()


if __name__ == "__main__":
    main()
