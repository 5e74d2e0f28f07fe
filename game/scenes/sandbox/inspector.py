"""The inspector of one animal: its figures, bars and genes, its behaviour map as it runs, and its record once dead."""

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from game.ecosystem import climate, condition
from game.ecosystem import components as c
from game.ecosystem.components import DEATHS, NODE_KINDS
from game.ecosystem.genes.expression import express
from game.ecosystem.genes.genome import GENES, SPREADS
from game.ecosystem.kernels import warmth
from game.ecosystem.kernels.far_motion import SPEED_SCALING
from game.ecosystem.life_stories import LifeStory, name_of, young_of
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.gestures import gesture_doing, going_without
from game.scenes.sandbox.graphs import clock_text
from game.scenes.vitals import BREATH, ENERGY, FAT, POISON, STAMINA
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Table
from oe.core.elements import WATER
from oe.editor.behaviour.chart import MapChart
from oe.physiology.species import map_of
from oe.ui import theme
from oe.ui.widgets import Box, Ui, grid

BAR, GENE_BAR, FIGURE = 76, 22, 62  # points
COLD = (0.5, 0.78, 1.0)
NOTICED = 0.1  # The chill, or the share of its resting burn spent on its temperature, that an animal feels.
SCABBED = 0.1  # A mark of less severity is drawn as a scar.
NEWLY_BORN, PLUMP, LEAN, OUT_OF_BREATH = 0.75, 0.8, 0.2, 0.3  # The youth, fatness and panting that earn a word.
ACTIVITIES = {
    "wander": "wandering",
    "seek": "seeking",
    "flee": "fleeing",
    "follow": "following",
    "eat": "after food",
    "bite": "attacking",
    "grab": "grabbing",
    "mate": "courting",
    "rest": "resting",
    "surface": "surfacing",
}


def activity(animal: Table) -> str:
    if animal["death"]:
        return f"dead: {DEATHS[animal['death']]}"
    if (doing := gesture_doing(animal)) and not animal["held"]:
        return doing
    if animal["held"] or animal["driven"]:
        return "held fast" if animal["held"] else "yours to steer"
    if animal["action"] == c.FOLLOW and animal["chosen_node"] < 0:
        return "following a parent" if animal["stature"] < 1 else "keeping to its nest"
    if animal["stalking"] or animal["seized"]:
        return "stalking" if animal["stalking"] else "struggling to get free"
    eating = animal["action"] == c.EAT and animal["biting"]
    return "eating" if eating else ACTIVITIES.get(NODE_KINDS[animal["action"]], "")


def looks_of(sandbox: Sandbox, animal: Table) -> list[str]:
    """What can be seen of an animal's state, in a word or two for each thing."""
    fatness, youth = condition.fatness(animal[None])[0], condition.youth(animal[None])[0]
    shows_fat = youth < NEWLY_BORN and sandbox.registry.body_types["mortal"][animal["body_type"]]
    words = {
        "newborn" if youth >= NEWLY_BORN else "young": youth > 0,
        "fat": shows_fat and fatness > PLUMP,
        "thin" if fatness >= 0 else "wasting away": shows_fat and fatness < LEAN,
        "wounded" if animal["marks"][:, 3].max() > SCABBED else "scarred": animal["marks"][:, 3].any(),
        "panting": animal["panting"] > OUT_OF_BREATH and not animal["death"],
    }
    return [word for word, applies in words.items() if applies] + _brood_words(sandbox, animal)


def comfort(animal: Table) -> tuple[str, theme.Tint]:
    """How an animal feels the temperature round it, in a word and a colour."""
    if animal["exposure"]:
        return ("freezing", COLD) if animal["exposure"] > 0 else ("too hot", theme.WARNING)
    if abs(animal["chill"]) > NOTICED:
        return ("chilled", COLD) if animal["chill"] > 0 else ("hot", theme.WARNING)
    if animal["warming"] > NOTICED * animal["basal"]:
        return ("hot", theme.WARNING) if _has_heat_to_shed(animal) else ("cold", COLD)
    return "at ease", theme.TEXT


def _has_heat_to_shed(animal: Table) -> bool:
    """Whether it makes more heat than its flushed skin can lose to the air."""
    radius = 2 * animal["adult_mass"] / warmth.FLESH_DENSITY / animal["adult_surface"]
    surface = animal["adult_surface"] * animal["flesh_capacity"] / animal["adult_flesh_capacity"]
    resistance = climate.FUR_RESISTANCE * animal["fur"] * radius + climate.STILL_AIR
    lost = surface * (warmth.FEVER - animal["temperature"]) / resistance
    return bool(animal["element"] != WATER and warmth.DAILY_HEAT * animal["basal"] > lost)


def gene_shifts(sandbox: Sandbox, animal: Table) -> dict[int, float]:
    """For each of GENES that works in its species: how far an animal's is from the founder's, as a share."""
    kind = sandbox.registry.species[animal["species"]]
    return {k: float(animal["genes"][k] / kind.genes[k] - 1) for k in np.flatnonzero(kind.working_genes).tolist()}


def eggs_text(sandbox: Sandbox, clutch: Table) -> str:
    if clutch["hatched"]:
        return "empty shells"
    eggs = "1 egg hatches" if clutch["count"] == 1 else f"{clutch['count']} eggs hatch"
    return f"{eggs} in {clock_text(clutch['due'] - sandbox.time)}"


def _brood_words(sandbox: Sandbox, animal: Table) -> list[str]:
    if not animal["due"]:
        return []
    if len(own := sandbox.clutches[(sandbox.clutches["id"] == animal["id"]) & ~sandbox.clutches["hatched"]]):
        return [f"its {eggs_text(sandbox, own[0])}"]
    if sandbox.registry.bodies[animal["body_type"]].lays_eggs:
        return ["carrying eggs"]
    return [f"pregnant, due in {clock_text(animal['due'] - sandbox.time)}"]


def blueprint_of(sandbox: Sandbox, animal: Table) -> Blueprint:
    """An animal's species as it has inherited it, genes included, with its own caste on show."""
    species = sandbox.registry.strains[int(animal["strain"])].blueprint
    body = sandbox.registry.unexpressed[animal["body_type"]]
    species = castes.with_active(species, body.caste.id) if species.other_castes else species.changed(parts=body.parts)
    inherited = castes.each_caste(species, lambda caste: express(caste, animal["genes"]))
    return inherited.changed(name=name_of(sandbox, animal))


def inspect(ui: Ui, sandbox: Sandbox, animal: Table) -> None:
    body_type, doing = sandbox.registry.bodies[animal["body_type"]], activity(animal)
    room = imgui.get_content_region_avail().x - imgui.calc_text_size(doing).x - 14
    ui.text(ui.shortened(name_of(sandbox, animal), room, theme.TITLE_SIZE), size=theme.TITLE_SIZE, bold=True)
    imgui.same_line(0, 10)
    imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 3)
    ui.text(doing, theme.WARNING if animal["death"] else theme.ACCENT)
    notes = {
        body_type.blueprint.caste.name: True,
        **dict.fromkeys(looks_of(sandbox, animal), True),
        "carrying food": animal["load"].any(),
        "protected": animal["protected"],
        "irradiated": animal["irradiated"],
    }
    ui.note(", ".join(note for note, applies in notes.items() if applies), theme.SMALL_SIZE)
    figures = _life_figures(ui, animal) | {"Speed": ui.quantity(round(abs(float(animal["speed"])), 1), "m/s")}
    top_speed = animal["adult_speeds"].max() * animal["stature"] ** SPEED_SCALING
    figures["Top speed"] = ui.quantity(round(float(top_speed), 1), "m/s")
    if animal["adult_highest_bite"]:
        figures["Reach"] = ui.quantity(float(animal["adult_highest_bite"] * animal["stature"]), "m")
    for label, value in grid(figures.items(), 4):
        ui.figure(label, value, FIGURE)
    if not animal["death"]:
        feeling, tint = comfort(animal)
        imgui.same_line()
        imgui.begin_group()
        ui.text("FEELS", theme.QUIET, theme.SMALL_SIZE - 2)
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 5)
        ui.text(f"{feeling}, {round(float(animal['temperature']))} °C", tint, theme.BODY_SIZE + 1, bold=True)
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 6)
        imgui.dummy((0, 0))
        imgui.end_group()
        _bars(ui, animal)
        if lacking := going_without(body_type.row[0], animal):
            ui.text(ui.in_units(lacking), theme.WARNING, theme.SMALL_SIZE, wrap=0)
    _notable_genes(ui, sandbox, animal)


def show_story(ui: Ui, sandbox: Sandbox, story: LifeStory, young_alive: int) -> None:
    """The record of an animal that died while it was being watched."""
    animal = story.animal
    ui.text(icons.ICON_FA_SKULL, theme.QUIET, theme.TITLE_SIZE)
    imgui.same_line(0, 10)
    ui.text(ui.shortened(story.name, 236, theme.TITLE_SIZE), size=theme.TITLE_SIZE, bold=True)
    ui.name_last("life story")
    ui.text(f"It {story.end} at {clock_text(story.died)}.", theme.WARNING, wrap=0)
    for label, value in grid((_life_figures(ui, animal) | {"Young": str(len(story.young))}).items()):
        ui.figure(label, value, FIGURE)
    survivors = f" {young_alive or 'None'} of its young {'are' if young_alive > 1 else 'is'} alive."
    ui.note(_birth_text(animal) + survivors * bool(len(story.young)), theme.SMALL_SIZE)
    _notable_genes(ui, sandbox, animal)


def show_genes(ui: Ui, sandbox: Sandbox, animal: Table, box: Box) -> None:
    """Each gene as a bar to one side of the founder's, and then the animal's family."""
    imgui.set_next_window_size(box[2:])
    with ui.card("genes", box.x, box.y, (0, 0)):
        shifts, draw, width = gene_shifts(sandbox, animal), imgui.get_window_draw_list(), (box.width - 36) / 3
        imgui.push_style_var(imgui.StyleVar_.item_spacing, ImVec2(6, 3))
        for gene, shift in grid(shifts.items(), 3):
            corner = imgui.get_cursor_screen_pos()
            imgui.dummy((width, 13))
            ui.name_last(f"gene {GENES[gene]}", f"{shift:+.0%} on its founder")
            label, middle = GENES[gene].capitalize(), corner + ImVec2(width - GENE_BAR - 4, 7)
            draw.add_text(imgui.get_font(), theme.SMALL_SIZE, corner, theme.packed(theme.TEXT), label)
            reach = GENE_BAR * float(np.tanh(2.5 * np.log1p(shift)))
            for left, right, tint in (
                (-GENE_BAR, GENE_BAR, theme.CONTROL),
                (min(reach, 0), max(reach, 0), _tint_of(shift)),
            ):
                draw.add_rect_filled(middle + ImVec2(left, -3), middle + ImVec2(right, 3), theme.packed(tint), 1)
            draw.add_line(middle - ImVec2(0, 5), middle + ImVec2(0, 5), theme.packed(theme.QUIET))
        imgui.pop_style_var()
        imgui.spacing()
        changes = sandbox.registry.strains[int(animal["strain"])].changes
        young = len(young_of(sandbox, int(animal["id"])))
        descent = f" Its line has gained: {'; '.join(changes[-4:])}." * bool(changes)
        ui.note(f"{_birth_text(animal)} It has had {young or 'no'} young.{descent}", theme.SMALL_SIZE)


def _life_figures(ui: Ui, animal: Table) -> dict[str, str]:
    return {
        "Age": f"{animal['age']:.0f} day" + "s" * (round(float(animal["age"])) != 1),
        "Gen.": str(animal["generation"]),
        "Mass": ui.quantity(float(animal["mass"]), "kg"),
    }


def _birth_text(animal: Table) -> str:
    when = clock_text(float(animal["born"]))
    return (
        f"Born at {when} to {animal['mother']} and {animal['father']}." if animal["mother"] else f"Released at {when}."
    )


def _bars(ui: Ui, animal: Table) -> None:
    bars = {"Health": (animal["health"], theme.WARNING), "Fed": (1 - animal["hunger"], ENERGY)}
    bars |= {"Fat": (animal["fat"] / animal["fat_capacity"], FAT)} if animal["fat_capacity"] else {}
    bars |= {"Stamina": (animal["reserve"], STAMINA), "Breath": (animal["oxygen"], BREATH)}
    bars |= {"Poison": (animal["poison"], POISON)} if animal["poison"] > 0.01 else {}
    bars |= {"Water": (animal["refreshed"], BREATH)} if animal["refreshed"] else {}
    bars |= {"Cold": (animal["chill"], COLD)} if animal["chill"] > 0.01 else {}
    bars |= {"Heat": (-animal["chill"], theme.WARNING)} if animal["chill"] < -0.01 else {}
    corner = imgui.get_cursor_pos() + ImVec2(0, 3)
    for k, (label, (share, tint)) in enumerate(bars.items()):
        imgui.set_cursor_pos(corner + ImVec2(k % 2 * 2 * (FIGURE + 6), k // 2 * 17))
        imgui.begin_group()
        ui.meter(label, share, tint, BAR, 50)
        imgui.end_group()


def _notable_genes(ui: Ui, sandbox: Sandbox, animal: Table) -> None:
    """Those that are furthest from the founder's, against how much each usually varies."""
    shifts = gene_shifts(sandbox, animal)
    ranked = sorted(shifts, key=lambda k: -abs(np.log1p(shifts[k])) / SPREADS[k])
    ui.heading("Against its founder")
    if not (notable := [k for k in ranked if abs(shifts[k]) >= 0.01][:4]):
        ui.note("It has the same genes.", theme.SMALL_SIZE)
    for gene in grid(notable):
        ui.figure(GENES[gene].replace("middle", "mid"), f"{shifts[gene]:+.0%}", FIGURE)


def _tint_of(shift: float) -> theme.Tint:
    return theme.ACCENT if shift > 0 else COLD


def active_nodes(sandbox: Sandbox, animal: Table) -> tuple[set[int], int]:
    """The ids of the nodes of an animal's map that are on, and the id of the one that it obeys."""
    nodes, chosen = sandbox.registry.bodies[animal["body_type"]].nodes, animal["chosen_node"]
    active = {node.id for k, node in enumerate(nodes) if animal["active_nodes"] >> k & 1}
    return active, nodes[chosen].id if 0 <= chosen < len(nodes) else 0


def show_mind(ui: Ui, sandbox: Sandbox, animal: Table, box: Box) -> None:
    plan, chart = map_of(sandbox.registry.bodies[animal["body_type"]].blueprint), MapChart(ui)
    imgui.set_next_window_size(box[2:])
    with ui.card("mind", box.x, box.y, (0, 0), solid=False):
        chart.fit(plan, box)
        chart.draw(plan, *active_nodes(sandbox, animal))
        imgui.dummy((box.width - 24, box.height - 20))
        ui.name_last("mind")
