"""The cards and the waymarks over a life."""

import math

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.ecosystem import components as c
from game.lineage.bearings import nearest_food, nearest_hunter, nearest_mate
from game.lineage.life import Life
from game.lineage.milestones import MILESTONES
from game.scenes.hud import MARGIN
from game.scenes.sandbox.tools.markers import draw_ring
from game.scenes.vitals import BREATH, ENERGY, FAT, STAMINA, energy
from game.scenes.waymarks import draw_waymark
from oe.core.arrays import Table
from oe.core.elements import WATER
from oe.render.cameras import Orbit
from oe.ui import theme
from oe.ui.widgets import Ui

WIDTH, BELOW_SWITCHES, HUNGRY = 250, 70, 0.25  # points, and the hunger from which food is pointed out
MATE: theme.Tint = (0.98, 0.6, 0.78)
AT_HAND = {c.EAT: "eat", c.BREED: "mate", c.BITE: "bite"}


def draw_vitals(ui: Ui, life: Life, animal: Table) -> None:
    newborn = float(life.sandbox.registry.body_types["newborn"][animal["body_type"]])
    with ui.card("readouts", MARGIN, MARGIN, (0, 0), solid=False):
        ui.text(ui.shortened(life.line.body.name, 130), size=theme.TITLE_SIZE, bold=True)
        imgui.same_line(0, 10)
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 3)
        ui.text(f"generation {len(life.line.generations)}", theme.QUIET)
        ui.figure("Mass", ui.quantity(float(animal["mass"]), "kg"), 76)
        imgui.same_line()
        ui.figure("Your kind", f"{len(life.kin):,}", 76)
        bars = (
            ("Energy", energy(animal), ENERGY),
            ("Stomach", animal["gut"].sum() / animal["gut_capacity"], ENERGY),
            ("Growth", (animal["stature"] - newborn) / (1 - newborn + 1e-9), FAT),
            ("Health", animal["health"], theme.WARNING),
            ("Stamina", animal["reserve"], STAMINA),
            ("Breath", animal["oxygen"], BREATH),
            ("Life", 1 - animal["age"] / animal["lifespan"], theme.QUIET),
        )
        for label, share, tint in bars:
            ui.meter(label, float(share), tint, WIDTH - 66)
        ui.text(ui.keys.filled(next_step(life, animal)), theme.ACCENT, wrap=WIDTH)
        ui.name_last("next step")


def next_step(life: Life, animal: Table) -> str:
    body, is_wet = life.sandbox.registry.body_types[animal["body_type"]], animal["element"] == WATER
    steps = {
        f"Get out of the ring: {math.ceil(life.hazard.due - life.sandbox.time) if life.hazard else 0} s.": life.hazard,
        "You cannot live here. Go back!": not body["afloat" if is_wet else "ashore"],
        "Come up for air.": is_wet and animal["oxygen"] < 0.4,
        "A hunter is near. Keep away from it.": nearest_hunter(life.sandbox, animal) is not None,
        "Win a mate: go right up to one, and hold <Bite>.": animal["can_breed"],
        "Find food, and hold <Bite> at it.": animal["hunger"] > HUNGRY,
        "Stay fed and safe until you are grown.": animal["stature"] < 1,
    }
    return next((step for step, applies in steps.items() if applies), "Eat well, and you will be ready to breed.")


def draw_milestones(ui: Ui, life: Life) -> None:
    with ui.card("milestones", ui.screen.width - MARGIN, BELOW_SWITCHES, (1, 0)):
        for key, (title, how) in MILESTONES.items():
            is_reached = key in life.line.now.milestones
            icon = icons.ICON_FA_CIRCLE_CHECK if is_reached else icons.ICON_FA_CIRCLE_DOT
            ui.text(f"{icon}  {title}", theme.ACCENT if is_reached else theme.QUIET)
            ui.name_last(f"milestone {key}", how)


def draw_waymarks(ui: Ui, life: Life, animal: Table, camera: Orbit) -> None:
    sandbox, own = life.sandbox, animal["place"]
    marks = (
        (nearest_food(sandbox, animal) if animal["hunger"] > HUNGRY else None, icons.ICON_FA_UTENSILS, STAMINA),
        (nearest_mate(sandbox, animal), icons.ICON_FA_HEART, MATE),
        (nearest_hunter(sandbox, animal), icons.ICON_FA_SKULL, theme.WARNING),
    )
    for place, icon, tint in marks:
        if place is not None:
            draw_waymark(ui, camera, place, icon, tint, math.dist(own, place))
    if hazard := life.hazard:
        draw_ring(camera, sandbox.crater.land.ground, hazard.place, hazard.radius, theme.WARNING)
        offset = own[:2] - hazard.place + 1e-6 * np.array((-np.sin(animal["heading"]), np.cos(animal["heading"])))
        if (inside := hazard.radius - math.hypot(*offset)) > 0:
            way_out = own + np.append(offset / math.hypot(*offset) * inside, 0)
            draw_waymark(ui, camera, way_out, icons.ICON_FA_VOLCANO, theme.ACCENT, inside)
