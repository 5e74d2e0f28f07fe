"""Sensors, drawn over the lab's view as they fire."""

from functools import partial

import numpy as np
from imgui_bundle import imgui

from oe.blueprint.sensor_kinds import KIND_BY_NUMBER, Stimulus
from oe.body.components import SENSORS
from oe.control.components import NODES
from oe.geometry.frames import about_axis, cross, unit, vec
from oe.render.cameras import Orbit
from oe.tasks.experiment import Experiment
from oe.ui import theme
from oe.ui.widgets import Box

FAN = 0.3  # of the body's size


def draw_senses(run: Experiment, camera: Orbit, view: Box) -> None:
    draw = imgui.get_background_draw_list()
    pixels = partial(view.project, camera)
    draw.push_clip_rect(*view.corners)
    for sensor in run.world[SENSORS] if run.time else ():
        kind, reading = KIND_BY_NUMBER[sensor["sense"]], float(run.world[NODES]["value"][sensor["node"]])
        place, aim, tint = sensor["place"], sensor["aim"], kind.tint
        (at,), strong = pixels(place), theme.packed(tint, 0.35 + 0.65 * abs(reading))
        if kind.stimulus == Stimulus.CONTACT:
            draw.add_circle_filled(at, 16, theme.packed(tint, 0.45 * reading))
            draw.add_circle(at, 7 + 9 * reading, strong, 0, 2)
        elif kind.stimulus == Stimulus.JOINT:
            draw.add_circle(at, 13, theme.packed(tint, 0.25), 0, 3)
            draw.path_arc_to(at, 13, -np.pi / 2, -np.pi / 2 + np.pi * reading)
            draw.path_stroke(theme.packed(tint), thickness=3.5)
        elif kind.stimulus == Stimulus.RAY:
            (end,) = pixels(place + aim * sensor["reach"] * (1 - reading))
            draw.add_line(at, end, strong, 1.5)
            draw.add_circle_filled(end, 5 * bool(reading), theme.packed(tint))
        elif kind.stimulus == Stimulus.TARGET:
            hinge = vec(1, 0, 0) if run.mover.build["planar"] else unit(cross(aim, vec(aim[1], -aim[0], 0)) + 1e-9)
            edge = np.array([about_axis(hinge, turn) @ aim for turn in np.linspace(-1, 1, 17) * sensor["field"]])
            fan = [at, *pixels(place + edge * FAN * run.size), at]
            draw.add_polyline(fan, theme.packed(tint, 0.1 + 0.5 * reading), 1.2, 0)
            if reading and run.pace == "chase":
                draw.add_line(at, pixels(run.target)[0], theme.packed(tint, 0.8 * reading), 1 + 2 * reading)
    draw.pop_clip_rect()
