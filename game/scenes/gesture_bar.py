"""The buttons and keys by which a player has a creature eat, drink, sleep, call or display."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.control.gesture.kinds import CALLING, DISPLAYING, DRINKING, GRAZING, NO_GESTURE, SLEEPING
from oe.sim import Keys
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Ui

RIGHT_MARGIN, BOTTOM_MARGIN = 14, 58  # points
CHOICES = {  # GRAZING stands for any meal.
    GRAZING: ("Eat", icons.ICON_FA_SEEDLING, "Graze, or browse the leaves in front of it", "U"),
    DRINKING: ("Drink", icons.ICON_FA_DROPLET, "Drink at the water's edge, to get its stamina back sooner", "I"),
    SLEEPING: ("Sleep", icons.ICON_FA_MOON, "Lie down and sleep, until it is asked to move", "O"),
    CALLING: ("Call", icons.ICON_FA_BULLHORN, "Raise its head and call", "K"),
    DISPLAYING: ("Display", icons.ICON_FA_FEATHER, "Show off, as to a mate", "M"),
}
NO_WATER = "There is no water under its mouth. Walk to the water's edge."


class GestureBar:
    def __init__(self, ui: Ui) -> None:
        self._ui, self.asked = ui, NO_GESTURE
        self.remark = ""  # Why it is not doing as it was asked.
        self._actions = [
            Action(name, icon, about, partial(self._switch, gesture), (key,), lit=partial(self._is_asked, gesture))
            for gesture, (name, icon, about, key) in CHOICES.items()
        ]

    def steered(self, keys: Keys) -> None:
        """Going anywhere ends a meal, a drink or a sleep."""
        moving = keys.forward or keys.sideways or keys.turn or keys.rise
        if moving and self.asked in (GRAZING, DRINKING, SLEEPING):
            self.asked = NO_GESTURE

    def frame(self) -> float:
        """Draw it in the lower right corner, and run what is clicked or pressed. Returns the Y of its top."""
        ui = self._ui
        with ui.card("gestures", ui.screen.width - RIGHT_MARGIN, ui.screen.height - BOTTOM_MARGIN, (1, 1)):
            if self.remark:
                ui.text(ui.in_units(self.remark), theme.WARNING, theme.SMALL_SIZE + 1, wrap=380)
            for action in self._actions:
                if ui.action_button(action) | ui.keys.pressed(action, imgui.get_io().want_text_input):
                    action.run()
                imgui.same_line()
            return imgui.get_window_pos().y - 4

    def _is_asked(self, gesture: int) -> bool:
        return self.asked == gesture

    def _switch(self, gesture: int) -> None:
        self.asked = NO_GESTURE if self.asked == gesture else gesture
