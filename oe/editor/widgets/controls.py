"""Controls for parameters, made from their declarations. A slider's drag is one step of history."""

import math
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.blueprint.parameters import Parameter, Record, parameters, rgb
from oe.core.errors import InputError
from oe.core.quantities import parse_quantity
from oe.editor.model.history import History
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Ui, grid

LABEL_WIDTH, RATIO_RANGE = 100, 60
T = TypeVar("T")
Setter = Callable[[T, Any], T]


class SliderRange(NamedTuple):
    """A slider's ends, and how values are spread along it."""

    low: float
    high: float
    to_slider: Callable[[float], float] = float
    from_slider: Callable[[float], float] = float


class Editable(Protocol[T]):
    history: History[T]

    def apply(self, edit: Callable[[T], T], /) -> object: ...

    def draft(self, edit: Callable[[T], T], /) -> object: ...


class ParameterControls(Generic[T]):
    number_width = 66
    clamps = True  # Whether a number typed out of range is brought into it, rather than refused.

    def __init__(self, ui: Ui, edited: Editable[T]) -> None:
        self.ui, self._edited = ui, edited
        self._typed: dict[int, str] = {}  # by control, while it is being typed in

    def all_of(
        self, record: Record, setter: Callable[..., T], shown: Callable[[str], bool] = bool, prefix: str = ""
    ) -> None:
        """Draw a row for each parameter that is `shown`. A change calls `setter(edited, name=value)`."""
        for name, parameter in parameters(record.__class__).items():

            def set_one(whole: T, value: Any, name: str = name) -> T:
                return setter(whole, **{name: value})

            if shown(name):
                self.row(prefix + name, parameter, getattr(record, name), set_one)

    def row(self, name: str, parameter: Parameter, value: Any, setter: Setter[T]) -> None:
        self.label(parameter.label, parameter.about)
        if parameter.kind is bool:
            changed, value = imgui.checkbox(f"##{name}", value)
            self.ui.name_last(name, parameter.about)
            if changed:
                self._edited.apply(lambda b: setter(b, value))
        elif parameter.choices:
            self._choice(name, parameter, value, setter)
        elif parameter.kind is str:
            self._colour(name, parameter, value, setter)
        else:
            self._slider(name, parameter, value, setter)
            imgui.same_line()
            self.number(name, parameter, value, setter)

    def by(
        self, label: str, unit: str, none: float, edit: Callable[..., T], limits: tuple[float, float] = (-100, 100)
    ) -> None:
        """Draw a box for a relative change, such as "Scale by". It shows `none` again afterwards."""
        about = "Type an amount and press Enter."
        self.label(label, about)
        amount = number_parameter(label, about, unit, *limits)
        self.number(label, amount, none, lambda whole, typed: edit(whole, amount.conform(typed)), -1)

    def buttons(self, tooltips: dict[str, str]) -> str | None:
        """A row of equal buttons. Returns the one that was pressed."""
        gaps, pressed = imgui.get_style().item_spacing.x * (len(tooltips) - 1), None
        width = (imgui.get_content_region_avail().x - gaps) / len(tooltips)
        for name, tooltip in grid(tooltips.items()):
            if self.ui.button(name, tooltip, width=width):
                pressed = name
        return pressed

    def fact(self, label: str, value: str, tooltip: str) -> None:
        """Draw a read-only row."""
        self.ui.text(label, theme.QUIET)
        self.ui.name_last(f"{label} fact", tooltip)
        imgui.same_line(LABEL_WIDTH)
        self.ui.text(value, wrap=0)
        self.ui.name_last(f"{label} value", tooltip)

    def label(self, text: str, tooltip: str, tint: theme.Tint = theme.QUIET) -> None:
        imgui.align_text_to_frame_padding()
        self.ui.text(text, tint)
        self.ui.name_last(f"{text} label", tooltip)
        imgui.same_line(LABEL_WIDTH)

    def number(self, name: str, parameter: Parameter, value: float, setter: Setter[T], width: float = 0) -> None:
        """A box for an exact value, which takes units."""
        imgui.set_next_item_width(width or self.number_width)
        text = self.text(name, self.ui.quantity(value, parameter.unit), parameter.about)
        if text is None:
            return
        try:
            typed = parse_quantity(text, parameter.unit, self.ui.imperial)
        except InputError as error:
            self.ui.notify(str(error))
            return
        if not parameter.low - 1e-9 <= typed <= parameter.high + 1e-9:
            low, high = (self.ui.quantity(end, parameter.unit) for end in (parameter.low, parameter.high))
            self.ui.notify(f"{parameter.label} goes from {low} to {high}.")
            if not self.clamps:
                return
        self._edited.apply(lambda b: setter(b, typed))

    def text(self, name: str, shown: str, tooltip: str, hint: str = "") -> str | None:
        """A text box. It returns what was typed once, on Enter or when it loses the keyboard."""
        changed, text = imgui.input_text_with_hint(f"##{name}", hint, shown, imgui.InputTextFlags_.auto_select_all)
        control = imgui.get_item_id()
        self.ui.name_last(name, tooltip)
        if changed:
            self._typed[control] = text
        if imgui.is_item_active():
            return None
        typed = self._typed.pop(control, shown)
        return None if typed == shown or imgui.is_key_pressed(imgui.Key.escape) else typed

    def slider_range(self, parameter: Parameter) -> SliderRange:
        """The slider for a parameter. It is logarithmic if the range spans a wide ratio."""
        wide = 0 < RATIO_RANGE * parameter.low < parameter.high
        return SliderRange(parameter.low, parameter.high, *((math.log, math.exp) if wide else (float, float)))

    def _slider(self, name: str, parameter: Parameter, value: float, setter: Setter[T]) -> None:
        flags = imgui.SliderFlags_.no_input | imgui.SliderFlags_.no_round_to_format
        low, high, to_slider, from_slider = self.slider_range(parameter)
        room = imgui.get_content_region_avail().x - self.number_width
        imgui.set_next_item_width(room - imgui.get_style().item_spacing.x)
        ends = to_slider(low), to_slider(high)
        changed, slid = imgui.slider_float(f"##{name} slider", to_slider(value), *ends, "", flags)
        self.ui.name_last(f"{name} slider", parameter.about)
        self._follow(changed, lambda b: setter(b, from_slider(slid)))

    def _choice(self, name: str, parameter: Parameter, value: str, setter: Setter[T]) -> None:
        if not self.ui.begin_combo(name, value.capitalize(), parameter.about):
            return
        picked = value
        for choice in parameter.choices:
            if imgui.selectable(choice.capitalize(), choice == value)[0]:
                picked = choice
            self.ui.name_last(f"{name} {choice}")
        imgui.end_combo()
        if picked != value:
            self._edited.apply(lambda b: setter(b, picked))

    def _colour(self, name: str, parameter: Parameter, value: str, setter: Setter[T]) -> None:
        swatch = ImVec2(imgui.get_content_region_avail().x, 0)
        flags = imgui.ColorEditFlags_
        if imgui.color_button(f"##{name}", theme.vec4(rgb(value)), flags.no_tooltip | flags.no_drag_drop, swatch):
            imgui.open_popup(name)
        self.ui.name_last(name, parameter.about)
        if imgui.begin_popup(name):
            imgui.set_next_item_width(220)
            picker_flags = flags.no_side_preview | flags.no_small_preview | flags.display_hex
            changed, picked = imgui.color_picker3("##picker", list(rgb(value)), picker_flags)
            self.ui.name_last(f"{name} picker")
            text = "#" + bytes(round(255 * min(max(channel, 0), 1)) for channel in list(picked)[:3]).hex()
            self._follow(changed, lambda b: setter(b, text))
            imgui.end_popup()

    def _follow(self, changed: bool, edit: Callable[[T], T]) -> None:
        """Draft while the control just drawn is held, and commit when it is let go. Escape cancels."""
        if (imgui.is_item_active() or imgui.is_item_deactivated()) and imgui.is_key_pressed(imgui.Key.escape):
            imgui.internal.clear_active_id()
            self._edited.history.cancel()
            return
        if changed:
            self._edited.draft(edit)
        if imgui.is_item_deactivated():
            self._edited.history.commit()


def number_parameter(label: str, about: str, unit: str, low: float, high: float) -> Parameter:
    """A parameter that no record declares, for a control whose range depends on the creature."""
    return Parameter(label, label, about, float, float, unit, low, high, scaling="", choices=())


def choice_parameter(label: str, about: str, choices: tuple[str, ...]) -> Parameter:
    return Parameter(label, label, about, str, str, unit="", low=0, high=0, scaling="", choices=choices)


def undo_and_redo(history: Callable[[], History[T]], what: str = "") -> list[Action]:
    """`history` is a function because opening another creature replaces its history."""
    undo = Action("Undo", icons.ICON_FA_ROTATE_LEFT, f"Undo{what}", lambda: history().undo(), ("Ctrl+Z",))
    redo_keys = ("Ctrl+Y", "Ctrl+Shift+Z")
    redo = Action("Redo", icons.ICON_FA_ROTATE_RIGHT, f"Redo{what}", lambda: history().redo(), redo_keys)
    return [
        undo.only_if(lambda: history().can_undo, "There is nothing to undo.")._replace(keeps_tool=True),
        redo.only_if(lambda: history().can_redo, "There is nothing to redo.")._replace(keeps_tool=True),
    ]
