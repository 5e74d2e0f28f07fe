"""The inspector of one animal: its figures and bars, and its behaviour map as it runs."""

from imgui_bundle import imgui

from game.ecosystem import components as c
from game.ecosystem import condition
from game.ecosystem.components import DEATHS, NODE_KINDS
from game.ecosystem.genetics.expression import express
from game.ecosystem.genetics.genome import GENES
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.gestures import gesture_doing, going_without
from game.scenes.sandbox.graphs import clock_text
from game.scenes.vitals import BREATH, ENERGY, FAT, POISON, STAMINA
from oe.blueprint import castes
from oe.blueprint.blueprint import MAX_NAME, Blueprint
from oe.core.arrays import Table
from oe.editor.behaviour.chart import MapChart
from oe.physiology.species import map_of
from oe.ui import theme
from oe.ui.widgets import Box, Ui

BAR, FIGURE = 198, 62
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


def name_of(sandbox: Sandbox, animal: Table) -> str:
    return f"{sandbox.registry.species[animal['species']].founder.name[: MAX_NAME - 12]} {animal['id']}"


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
    body_type, record = sandbox.registry.bodies[animal["body_type"]], animal
    ui.text(ui.shortened(name_of(sandbox, animal), 150), size=theme.TITLE_SIZE, bold=True)
    imgui.same_line(0, 10)
    imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 3)
    ui.text(activity(animal), theme.WARNING if animal["death"] else theme.ACCENT)
    notes = {
        body_type.blueprint.caste.name: True,
        **dict.fromkeys(looks_of(sandbox, animal), True),
        "carrying food": animal["load"].any(),
        "in Bullet" if animal["near"] else "by its trials": not animal["death"],
    }
    ui.text(", ".join(note for note, applies in notes.items() if applies), theme.QUIET, theme.SMALL_SIZE, wrap=0)
    figures = {
        "Age": f"{animal['age']:.0f} day" + "s" * (round(float(animal["age"])) != 1),
        "Gen.": str(animal["generation"]),
        "Mass": ui.quantity(float(animal["mass"]), "kg"),
        "Speed": ui.quantity(round(abs(float(animal["speed"])), 1), "m/s"),
    }
    for k, (label, value) in enumerate(figures.items()):
        if k:
            imgui.same_line()
        ui.figure(label, value, FIGURE)
    bars = {"Health": (animal["health"], theme.WARNING), "Fed": (1 - animal["hunger"], ENERGY)}
    bars |= {"Fat": (animal["fat"] / animal["fat_capacity"], FAT)} if animal["fat_capacity"] else {}
    bars |= {"Stamina": (animal["reserve"], STAMINA), "Breath": (animal["oxygen"], BREATH)}
    bars |= {"Poison": (animal["poison"], POISON)} if animal["poison"] > 0.01 else {}
    bars |= {"Water": (animal["refreshed"], BREATH)} if animal["refreshed"] else {}
    if not animal["death"]:
        for label, (share, tint) in bars.items():
            ui.meter(label, share, tint, BAR)
        if lacking := going_without(body_type.row[0], animal):
            ui.text(ui.in_units(lacking), theme.WARNING, theme.SMALL_SIZE, wrap=0)
    ui.heading("Inherited")
    upkeeps = body_type.row["upkeeps"][0]
    present = [(name, gene) for name, gene, has in zip(GENES, animal["genes"], upkeeps, strict=False) if has]
    for k, (name, gene) in enumerate(present):
        if k:
            imgui.same_line()
        ui.figure(name, f"{gene:.0%}", 264 / len(present) - 6)
    changes = sandbox.registry.strains[int(animal["strain"])].changes
    descent = f"Its line has gained: {'; '.join(changes[-4:])}." if changes else "It has its founder's body."
    ui.text(descent, theme.QUIET, theme.SMALL_SIZE, wrap=0)
    lineage = sandbox.records.lineage
    young = int(((lineage["mother"] == animal["id"]) | (lineage["father"] == animal["id"])).sum())
    born = "Released by you"
    if record["mother"]:
        how = "Laid" if body_type.lays_eggs else "Born"
        born = f"{how} at {clock_text(record['born'])} to {record['mother']} and {record['father']}"
    ui.text(f"{born}. It has had {young or 'no'} young.", theme.QUIET, theme.SMALL_SIZE, wrap=0)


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
