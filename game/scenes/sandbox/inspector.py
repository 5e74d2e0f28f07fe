"""One animal in words and bars, and its mind as it runs."""

from imgui_bundle import imgui

from game.ecosystem import components as c
from game.ecosystem.components import DEATHS, GENES, NODE_KINDS
from game.ecosystem.forms import expressed
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.graphs import clock
from game.scenes.vitals import BREATH, ENERGY, FAT, POISON, STAMINA
from oe.blueprint import castes
from oe.blueprint.blueprint import MAX_NAME, Blueprint
from oe.core.arrays import Table
from oe.editor.behaviour.chart import MapChart
from oe.physiology.species import map_of
from oe.render import theme
from oe.ui.widgets import Box, Ui

BAR, FIGURE = 198, 62
DOINGS = {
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


def name_of(world: Sandbox, animal: Table) -> str:
    return f"{world.stock.species[animal['species']].founder.name[: MAX_NAME - 12]} {animal['id']}"


def doing(animal: Table) -> str:
    if animal["death"]:
        return f"dead: {DEATHS[animal['death']]}"
    if animal["held"] or animal["driven"]:
        return "held fast" if animal["held"] else "yours to steer"
    return "eating" if animal["action"] == c.EAT and animal["biting"] else DOINGS.get(NODE_KINDS[animal["action"]], "")


def blueprint_of(world: Sandbox, animal: Table) -> Blueprint:
    """Its species as it has inherited it, turned to its own caste."""
    species, body = world.stock.strains[int(animal["strain"])].blueprint, world.stock.forms[animal["form"]].body
    species = castes.with_active(species, body.caste.id) if species.other_castes else species.changed(parts=body.parts)
    return castes.each_caste(species, lambda caste: expressed(caste, animal["genes"])).changed(
        name=name_of(world, animal)
    )


def inspect(ui: Ui, world: Sandbox, animal: Table) -> None:
    form, record = world.stock.forms[animal["form"]], world.records.lineage[animal["id"] - 1]
    ui.text(ui.shortened(name_of(world, animal), 150), size=theme.TITLE_SIZE, bold=True)
    imgui.same_line(0, 10)
    imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 3)
    ui.text(doing(animal), theme.WARNING if animal["death"] else theme.ACCENT)
    notes = [
        form.body.caste.name,
        *["young"] * bool(animal["stature"] < 1),
        *[f"due in {clock(animal['due'] - world.time)}"] * bool(animal["due"]),
    ]
    notes += ["carrying food"] * bool(animal["load"].any()) + ["in Bullet" if animal["near"] else "by its trials"] * (
        not animal["death"]
    )
    ui.text(", ".join(notes), theme.QUIET, theme.SMALL_SIZE, wrap=0)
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
    bars |= {"Fat": (animal["fat"] / animal["fat_room"], FAT)} if animal["fat_room"] else {}
    bars |= {"Stamina": (animal["reserve"], STAMINA), "Breath": (animal["oxygen"], BREATH)}
    bars |= {"Poison": (animal["poison"], POISON)} if animal["poison"] > 0.01 else {}
    for label, (share, tint) in () if animal["death"] else bars.items():
        ui.meter(label, share, tint, BAR)
    ui.heading("Inherited")
    present = [
        (name, gene) for name, gene, has in zip(GENES, animal["genes"], form.row["upkeeps"][0], strict=True) if has
    ]
    for k, (name, gene) in enumerate(present):
        if k:
            imgui.same_line()
        ui.figure(name, f"{gene:.0%}", 264 / len(present) - 6)
    changes = world.stock.strains[int(animal["strain"])].changes
    ui.text(
        f"Its line has gained: {'; '.join(changes[-4:])}." if changes else "It has its founder's body.",
        theme.QUIET,
        theme.SMALL_SIZE,
        wrap=0,
    )
    lineage = world.records.lineage
    young = int(((lineage["mother"] == animal["id"]) | (lineage["father"] == animal["id"])).sum())
    born = (
        f"Born at {clock(record['born'])} to {record['mother']} and {record['father']}"
        if record["mother"]
        else "Released by you"
    )
    ui.text(f"{born}. It has had {young or 'no'} young.", theme.QUIET, theme.SMALL_SIZE, wrap=0)


def lit_nodes(world: Sandbox, animal: Table) -> tuple[set[int], int]:
    """The ids of the nodes of its map that are on, and of the one that it obeys."""
    nodes = world.stock.forms[animal["form"]].nodes
    return {node.id for k, node in enumerate(nodes) if animal["lit"] >> k & 1}, nodes[
        animal["chosen"]
    ].id if 0 <= animal["chosen"] < len(nodes) else 0


def show_mind(ui: Ui, world: Sandbox, animal: Table, box: Box) -> None:
    plan, chart = map_of(world.stock.forms[animal["form"]].body), MapChart(ui)
    imgui.set_next_window_size(box[2:])
    with ui.card("mind", box.x, box.y, (0, 0), solid=False):
        chart.fit(plan, box)
        chart.draw(plan, *lit_nodes(world, animal))
        imgui.dummy((box.width - 24, box.height - 20))
        ui.name_last("mind")
