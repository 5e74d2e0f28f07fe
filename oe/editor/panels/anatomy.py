"""The parts panel's tabs for muscle and for organs, and the inspector's sections for what they hold."""

from collections.abc import Callable, Mapping
from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.analysis.wording import tendon_figure
from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import organ_edits
from oe.blueprint.parameters import parameters
from oe.blueprint.parts import Organ, Tube
from oe.blueprint.parts.organs import SYSTEMS, Brain, System
from oe.body.components import AXES, BONES, JOINTS, LINKS, ORGANS
from oe.core.quantities import format_quantity
from oe.editor.model.workbench import Selection
from oe.editor.tools.dispatcher import ToolDispatcher
from oe.editor.widgets.controls import choice_parameter
from oe.editor.widgets.fields import Fields
from oe.editor.widgets.tool_buttons import tool_buttons
from oe.mods.catalogue import load_catalogue
from oe.mods.manifest import Item
from oe.physiology.components import MUSCLES
from oe.physiology.fit import fit_organs
from oe.physiology.organs import USUAL_MASS
from oe.physiology.systems import BASAL_SCALING
from oe.physiology.tubes import TUBE_NAMES
from oe.ui import theme

FIT_ABOUT = "Give it a working set of organs that suits its body and its diet, in place of any that it has"
SYSTEM_ICONS: dict[System, str] = {
    "circulatory": icons.ICON_FA_HEART,
    "respiratory": icons.ICON_FA_LUNGS,
    "digestive": icons.ICON_FA_UTENSILS,
    "nervous": icons.ICON_FA_BRAIN,
    "reproductive": icons.ICON_FA_EGG,
}


def muscle_tab(fields: Fields, tools: ToolDispatcher) -> None:
    ui, blueprint, physique = fields.ui, fields.bench.blueprint, fields.bench.latest_card.physique
    ui.heading("Muscle")
    tool_buttons(ui, tools, "Grow", "Shrink")
    tool_buttons(ui, tools, "Add muscle")
    fields.fact("Muscle", fields.ui.quantity(physique.muscle_kg, "kg"), "It sets the creature's power and its upkeep.")
    ui.note("Muscle wraps bones and fills wormacles by itself. A bone's Strength tab has its joint's torque.")
    ui.heading("Tendons")
    tool_buttons(ui, tools, "Thicken", "Thin")
    fields.fact(*tendon_figure(fields.bench.latest_card))
    ui.heading("Fat")
    tool_buttons(ui, tools, "Fatten", "Slim")
    fatness = parameters(Blueprint)["fatness"]
    fields.row("fatness", fatness, blueprint.fatness, lambda b, value: b.changed(fatness=value))
    fields.fact("Fat", fields.ui.quantity(physique.fat_kg, "kg"), "Fat floats, and feeds it when it cannot eat.")
    ui.note("Brushed places swell as it eats and shrink as it starves.")


def organs_tab(
    fields: Fields, tools: ToolDispatcher, items: Mapping[str, Item], tiles: Callable[[Mapping[str, Item]], None]
) -> None:
    ui, bench = fields.ui, fields.bench
    width = (imgui.get_content_region_avail().x - 4 * len(SYSTEMS)) / (len(SYSTEMS) + 1)
    for system in (None, *SYSTEMS):
        name = system.capitalize() if system else "All"
        label = SYSTEM_ICONS[system] if system else name
        if ui.button(f"{name} tab", f"{name} organs", label, width, lit=bench.system == system):
            bench.system = system
        imgui.same_line(0, 4)
    imgui.new_line()
    tool_buttons(ui, tools, "Tube", slots=2)
    imgui.same_line(0, 4)
    if ui.button("Fit organs", FIT_ABOUT, f"{icons.ICON_FA_WAND_MAGIC_SPARKLES} Fit organs", -1):
        tools.cancel()
        bench.apply(fit_organs)
    if bench.system is None:
        _organ_list(fields)
        return
    ui.heading(bench.system)
    tiles({name: item for name, item in items.items() if getattr(item.pieces[0], "system", None) == bench.system})
    if bench.system == "circulatory":
        fields.all_of(bench.blueprint.blood, edits.set_blood)


def _organ_list(fields: Fields) -> None:
    ui, bench, organs = fields.ui, fields.bench, organ_edits.organs_of(fields.bench.blueprint)
    ui.heading("Its organs")
    ui.note("Pick a system above for organs to drag in.")
    for organ in sorted(organs, key=lambda organ: SYSTEMS.index(organ.system)):
        if imgui.selectable(f"##organ {organ.id}", organ is bench.selected_part)[0]:
            bench.selection = Selection(organ.id)
        ui.name_last(f"organ {organ.tier.name}")
        imgui.same_line(14)
        ui.text(SYSTEM_ICONS[organ.system], theme.QUIET)
        imgui.same_line(40)
        ui.text(organ.tier.name)


def organ_section(fields: Fields, organ: Organ, selection: Selection) -> None:
    ui, bench, systems = fields.ui, fields.bench, fields.bench.rough_systems
    roots = (item.pieces[0] for item in load_catalogue().items.values())
    tiers = {organ.tier.name: organ.tier}
    tiers |= {o.tier.name: o.tier for o in roots if isinstance(o, Organ) and type(o) is type(organ)}
    ui.heading(organ.label)
    if len(tiers) > 1:
        grade = choice_parameter("Grade", "Better grades weigh or burn more.", tuple(sorted(tiers)))
        fields.row("grade", grade, organ.tier.name, lambda b, name: edits.set_values(b, organ.id, tier=tiers[name]))
    rows = systems.world[ORGANS][systems.world[ORGANS]["part"] == organ.id]
    if not len(rows):  # It is too new for the worker, or a button above has removed it during this frame.
        return
    upkeep = rows["mass"].sum() * organ.tier.upkeep * (systems.mass / USUAL_MASS) ** BASAL_SCALING
    fields.fact("Efficiency", f"{organ.tier.efficiency:.0%}", "What each kilogram of it does, against the usual.")
    mass = f"{len(rows)} × " * (len(rows) > 1) + ui.quantity(rows["mass"][0], "kg")
    fields.fact("Mass", mass, "It takes this from the trunk's muscle.")
    fields.fact("Upkeep", format_quantity(upkeep, "W"), "What it burns at rest.")
    working = "yes" if rows["working"].all() else "no"
    fields.fact("Working", working, "It must be in place, with the tubes that it needs.")
    if not isinstance(organ, Brain):
        return
    ui.heading("Balls of tissue")
    index = len(organ.balls) - 1 if selection.point is None else selection.point
    if selection.point is not None:
        fields.all_of(organ.balls[index], lambda b, **values: edits.replace(b, organ.with_ball(index, **values)))
    tooltips = {"Add a ball": "Beside the selected one.", "Remove a ball": "The selected one, or the last."}
    pressed = fields.buttons(tooltips)
    edit = organ_edits.add_ball if pressed == "Add a ball" else organ_edits.remove_ball
    if pressed and bench.apply(lambda b: edit(b, organ.id, index)):
        bench.selection = selection._replace(point=len(organ.balls) if pressed == "Add a ball" else None)


def tube_section(fields: Fields, tube: Tube) -> None:
    plumbing = fields.bench.systems.plumbing
    other = plumbing.organs.get(tube.to)
    fields.fact("Kind", TUBE_NAMES[plumbing.cargoes[tube.id]].capitalize(), "It follows from the organs that it joins.")
    fields.fact("From", plumbing.organs[tube.parent].tier.name, "")
    fields.fact("To", other.tier.name if other else "nothing", "Drag its end to lead it elsewhere.")
    label = f"{icons.ICON_FA_SCISSORS}  Cut it"
    if fields.ui.button(
        "Cut", "Leave it dangling.", label, -1, enabled=other is not None, why_not="It dangles already."
    ):
        fields.bench.apply(partial(organ_edits.cut, tube_id=tube.id))


def torque_facts(fields: Fields, owner: int) -> None:
    """Show the torque of the part's strongest joint, as it is in the simulation."""
    world = fields.bench.latest_card.systems.world
    joints = world[JOINTS][(world[JOINTS]["owner"] == owner) & (world[JOINTS]["bone"] >= 0)]
    axes, links = world[AXES], world[BONES]["link"][joints["bone"]]
    own = [
        row for row, link in enumerate(axes["link"]) if link in links and world[LINKS]["bone"][link] in joints["bone"]
    ]
    if not own:
        fields.ui.note("The physics has no joint here: it is fused, or too small to matter.")
    else:
        row = max(own, key=lambda k: axes["strength"][k])
        muscle, about = world[MUSCLES][row], "Its muscle's cross-section, times 350 kPa, times its lever."
        fields.fact("Torque", f"{format_quantity(axes['strength'][row], '')} N m", about)
        section, lever = format_quantity(1e4 * muscle["section"], ""), fields.ui.quantity(muscle["lever"], "m")
        fields.fact("From", f"{section} cm² pulling at {lever}", about)
