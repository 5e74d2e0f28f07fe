"""Caps, brackets and puffballs. Each has a radius of about 1."""

from functools import lru_cache

import numpy as np

from oe.blueprint.parameters import rgb
from oe.blueprint.parts import Fungus
from oe.botany.shapes import PlantShape, ball, blend, lathed, merged, spiral_directions
from oe.geometry.frames import frame_along, vec

MOST_WARTS = 60


@lru_cache(maxsize=32)
def fungus_shape(fungus: Fungus, sides: int) -> PlantShape:
    tint, fringe, flesh = (np.array(rgb(name)) for name in (fungus.tint, fungus.fringe, fungus.pulp))
    turns = np.linspace(np.pi / 2, 0, max(sides // 4, 4))
    out, dome = np.sin(turns), fungus.dome * (0.4 if fungus.form == "bracket" else 1)
    up = dome * (np.cos(turns) ** 1.15 - 0.7) + 0.16
    if fungus.form == "puffball":
        turns = np.linspace(2.7, 0, max(sides // 3, 6))
        out, up = np.sin(turns) * (1 - 0.2 * (turns > 2)), (0.6 + 0.5 * abs(dome)) * (np.cos(turns) + 0.88)
        shapes = [lathed(np.column_stack([up, out]), sides, blend(tint, fringe, turns / 2.7))]
    else:
        bands = 1 + 0.16 * np.cos(np.pi * np.arange(len(out))) * (fungus.form == "bracket")
        top = lathed(np.column_stack([up, out]), sides, blend(tint, fringe, out**4) * bands[:, None])
        at_stalk = min(up[-1] - 0.3, -0.1 + 0.2 * dome)
        midway = min(up[0], np.interp(0.7, out[::-1], up[::-1])) - 0.12
        gills = lathed([(at_stalk, 0.1), (midway, 0.7), (up[0] - 0.05, 0.97), (up[0], 1)], 2 * sides, flesh)
        ridges = 0.8 + 0.2 * (np.arange(len(gills.points)) % (2 * sides + 1) % 2)
        shapes = [top, gills._replace(colours=gills.colours * ridges[:, None])]
    warts = round(MOST_WARTS * fungus.spots * min(sides / 32, 1))
    for k, way in enumerate(spiral_directions(warts, 1.4) if warts else ()):
        radius, rows = np.hypot(way[0], way[2]) * 0.96, slice(int(out.argmax()), None)
        slopes = np.gradient(up) / np.gradient(out).clip(max=-0.05)
        height, slope = (np.interp(radius, out[rows][::-1], v[rows][::-1]) for v in (up, slopes))
        normal, size = vec(-slope * way[0] / radius, 1, -slope * way[2] / radius), 0.04 + 0.045 * (k * k * 0.37 % 1)
        wart = ball(0, (size, 0.5 * size, size), flesh, 8 if sides > 20 else 5)
        shapes.append(wart.moved(frame_along(normal, vec(1, 0, 0.1)), (0.96 * way[0], height, 0.96 * way[2])))
    whole = merged(shapes)
    if fungus.form != "bracket":
        return whole
    waves = 1 + 0.06 * np.sin(7 * np.arctan2(whole.points[:, :1], whole.points[:, 2:])) * (1, 0, 1)
    return whole._replace(points=whole.points * waves)
