"""The lab's left panel: the selected joint's actuator, and the lab's gravity, masses and furniture."""

import math
from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import movement_edits
from oe.blueprint.movement import Actuator, JointAxis, Load, sensor_node
from oe.blueprint.parameters import Parameter, parameters
from oe.blueprint.parts import Solid
from oe.body.components import AXES, BODIES, BONES, SENSORS
from oe.body.growth.legs import bone_spans
from oe.control.wiring import joint_axes, stops, usual_spring
from oe.core.world import NO_ROW
from oe.editor.lab.gestures import LabGestures
from oe.editor.lab.model import LabModel, Row
from oe.editor.lab.network import node_title
from oe.editor.lab.plots import torque_text
from oe.editor.widgets.controls import SliderRange, number_parameter
from oe.editor.widgets.fields import Fields
from oe.tasks.baking import bake
from oe.ui import theme
from oe.ui.widgets import Ui

SENSING = ("effect", "shift", "threshold")
PROPS = {
    "Ramp": "A slope up and down again.",
    "Steps": "Three steps up and down again.",
    "Wall": "Something to bump into, or to sense.",
    "Ball": "It drops, rolls, and can be pushed.",
}


class LabFields(Fields):
    """Sliders keep within what suits this creature. A typed number can go further."""

    def __init__(self, ui: Ui, model: LabModel) -> None:
        super().__init__(ui, model.bench)
        self._model = model

    def slider_range(self, parameter: Parameter) -> SliderRange:
        model, mover = self._model, self._model.run.mover
        size, pendulum_time = model.run.size, math.sqrt(mover.build["hip_height"] / 9.81)
        axis = model.axis_of(model.run.body, model.actuator.joint) if model.actuator else NO_ROW
        if parameter.name in ("spring", "damper") and axis != NO_ROW:
            usual = usual_spring(model.run.body, axis) * (1 if parameter.name == "spring" else 0.1)
            return SliderRange(usual / 100, usual * 30, lambda value: math.log(max(value, usual / 100)), math.exp)
        if parameter.unit == "m" and parameter.low > 0:
            return SliderRange(size / 50, 12 * size, math.log, math.exp)
        if parameter.unit == "m":
            return SliderRange(-12 * size, 12 * size)
        if parameter.label == "Load":
            return SliderRange(0, float(model.run.body[BODIES]["mass"][0]))
        return SliderRange(0, 6 * pendulum_time) if parameter.name == "delay" else super().slider_range(parameter)


def joints_tab(fields: Fields, model: LabModel) -> None:
    ui, bench = fields.ui, model.bench
    if model.row and (actuator := model.actuator):
        imgui.push_id(actuator.id)
        _actuator(fields, model, model.row, actuator)
        imgui.pop_id()
    else:
        ui.note(
            "Click a link to choose its joint. An actuator takes that joint over, and the rest go on by themselves."
        )
    ui.heading("Actuators")
    for joint in _free_axes(model):
        label = f"{icons.ICON_FA_PLUS}  Actuate it about {joint.axis.upper()}"
        if ui.button(f"Actuate {joint.axis}", "Drive the selected joint by keys.", label, -1, lit=True):
            model.add_actuator(joint)
    if ui.begin_combo("any joint", "Actuate another joint"):
        taken = {model.axis_of(model.run.body, own.joint) for own in model.movement.actuators}
        for axis, joint in enumerate(joint_axes(model.run.body)):
            if axis not in taken and imgui.selectable(f"{model.name_of(joint)}##{axis}", False)[0]:
                model.add_actuator(joint)
            ui.name_last(f"axis {axis}")
        imgui.end_combo()
    bake_help = "Record its automatic movement, at this pace, as keys."
    pressed = fields.buttons({"Bake its gait": bake_help, "Remove all": "Let every joint move by itself again."})
    if pressed == "Bake its gait":
        model.row = model.bone = None
        bench.apply(lambda b: bake(b, b.movement.lab.element, model.run.effort))
    elif pressed:
        bench.apply(lambda b: movement_edits.remove_actuators(b, [own.id for own in b.movement.actuators]))


def _free_axes(model: LabModel) -> list[JointAxis]:
    """The selected bone's joint axes that have no actuator yet."""
    if model.bone is None:
        return []
    world, bone = model.run.body, model.run.body[BONES][model.bone]
    first = int(((world[BONES]["part"] == bone["part"]) & (world[BONES]["copy"] == bone["copy"])).argmax())
    own = JointAxis(part=int(bone["part"]), copy=int(bone["copy"]), bone=model.bone - first)
    spans = bone_spans(world)[model.bone]
    joints = [own.changed(axis=letter) for letter, span in zip("xyz", spans, strict=True) if span.any()]
    taken = {model.axis_of(world, actuator.joint) for actuator in model.movement.actuators} - {NO_ROW}
    return [joint for joint in joints if model.axis_of(world, joint) not in taken]


def _actuator(fields: Fields, model: LabModel, row: Row, actuator: Actuator) -> None:
    ui, bench, setter = fields.ui, model.bench, partial(movement_edits.set_actuator, actuator_id=actuator.id)
    ui.text(model.name_of(actuator.joint), size=theme.BODY_SIZE + 2, bold=True)
    imgui.same_line(imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - 30)
    if ui.button("Remove actuator", "Let this joint move by itself again.", icons.ICON_FA_TRASH, 30):
        bench.apply(lambda b: movement_edits.remove_actuators(b, [actuator.id]))
    if (axis := model.axis_of(model.run.body, actuator.joint)) == NO_ROW:
        ui.text("Its joint is gone, fused, or out of the plane, so it does nothing.", theme.WARNING, wrap=0)
        return
    unused = (*SENSING, *("noise_rate",) * (not actuator.noise), *("steer",) * model.movement.planar)
    fields.all_of(actuator, setter, lambda name: name not in unused)
    fields.fact("Limit", torque_text(model.run.body[AXES]["strength"][axis]), "The most that its muscle gives.")
    if sensors := [sensor_node(*own) for own in model.run.body[SENSORS][["part", "copy"]].tolist()]:
        _sensor_chooser(fields, model, actuator, sensors)
    if actuator.sensor:
        fields.all_of(actuator, setter, ("effect", "threshold" if actuator.switches else "shift").__contains__)
    keys = movement_edits.keys_of(bench.blueprint, *row)
    if (index := model.key) is not None and index < len(keys):
        ui.heading("Key")
        others, (time, angle) = keys[:index] + keys[index + 1 :], keys[index]
        when = number_parameter("Time", "Within the cycle.", "s", 0, 0.999 * actuator.cycle)
        turn = number_parameter("Angle", "From the rest pose.", "rad", *stops(model.run.body, axis))

        def set_key(blueprint: Blueprint, time: float, angle: float) -> Blueprint:
            return movement_edits.set_keys(blueprint, *row, [*others, (when.conform(time), turn.conform(angle))])

        fields.label(when.label, when.about)
        fields.number("key time", when, time, lambda b, value: set_key(b, value, angle), -1)
        fields.row("key angle", turn, angle, lambda b, value: set_key(b, time, value))


def _sensor_chooser(fields: Fields, model: LabModel, actuator: Actuator, sensors: list[str]) -> None:
    about = "A sensor that shifts its target, or switches it to other keys."
    fields.label("Sensor", about)
    if not fields.ui.begin_combo("sensor", node_title(model, actuator.sensor or "none"), about):
        return
    for name in ("", *sensors):
        if imgui.selectable(node_title(model, name or "none"), name == actuator.sensor)[0]:
            model.bench.apply(partial(movement_edits.set_actuator, actuator_id=actuator.id, sensor=name))
        fields.ui.name_last(f"choose {name or 'none'}")
    imgui.end_combo()


def lab_tab(fields: Fields, model: LabModel, gestures: LabGestures) -> None:
    ui, lab = fields.ui, model.movement.lab
    fields.all_of(lab, movement_edits.set_lab)
    fields.all_of(model.movement, movement_edits.set_movement, "planar".__eq__)
    ui.heading("Selected link")
    if model.bone is None:
        ui.note("Click a link to change its weight.")
    else:
        part_id, copy = model.run.body[BONES][["part", "copy"]][model.bone].tolist()
        if isinstance(part := model.bench.blueprint.find(part_id), Solid):
            fields.all_of(part, partial(edits.set_values, part_id=part_id), ("mass", "motor").__contains__)
        mass = next((load.mass for load in lab.loads if (load.part, load.copy) == (part_id, copy)), 0.0)
        fields.row("load", parameters(Load)["mass"], mass, lambda b, kg: movement_edits.set_load(b, part_id, copy, kg))
    ui.heading("Furniture")
    for name, about in PROPS.items():
        carrying = bool(gestures.carried and gestures.carried.form == name.lower())
        ui.button(name, f"{about} Drag it onto the floor.", width=58, lit=carrying)
        if imgui.is_item_activated():
            gestures.take(name.lower())
        imgui.same_line()
    imgui.new_line()
    if (index := model.prop) is not None and index < len(lab.props):
        unused = ("heading", "length", "width") if lab.props[index].form == "ball" else ()
        setter = partial(movement_edits.set_prop, index=index)
        fields.all_of(lab.props[index], setter, lambda name: name not in unused, "prop ")
        if ui.button("Take it away", "Delete does the same.", width=-1):
            model.delete()
