"""The HUD's card of breath, stamina, energy and injuries, with the switches for needs."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from oe.analysis.wording import injury_words
from oe.control.mover import Mover
from oe.core.arrays import Table
from oe.core.quantities import format_quantity
from oe.physiology.components import DEATHS, POISONED
from oe.physiology.muscles import injuries
from oe.sim import LandscapeSimulation, gesturer_of
from oe.ui import theme
from oe.ui.widgets import Ui

WIDTH, LABEL = 306, 66
# How fast a body of 1 kg digests, rests and heals. A larger one lives more slowly, so its clock runs faster still.
CLOCKS = {"Real time": 0.0, "Brisk": 100.0, "Fast": 3000.0}
BREATH = (0.45, 0.75, 1.0)
STAMINA = (0.5, 0.86, 0.5)
ENERGY = theme.ACCENT
FAT = (0.95, 0.87, 0.6)
POISON = (0.75, 0.5, 0.95)


class NeedsSettings:
    """The player's two switches, which last from one drive to the next."""

    def __init__(self) -> None:
        self.on, self.clock = True, "Brisk"

    def switch(self) -> None:
        self.on = not self.on

    def apply(self, simulation: LandscapeSimulation) -> None:
        simulation.set_needs(self.on)
        simulation.vitals["clock"] = (CLOCKS[self.clock] * simulation.movers.build["mass"] ** 0.25).clip(min=1)


def draw_vitals(ui: Ui, needs: NeedsSettings, simulation: LandscapeSimulation, entity: int, x: float, y: float) -> None:
    life, mover = simulation.vitals[entity], simulation.movers.of(entity)
    with ui.card("vitals", x, y, (0, 0)):
        bars = [
            ("Breath", life["oxygen"], BREATH),
            ("Stamina", mover.energy["reserve"], STAMINA),
            ("Energy", energy(life), ENERGY),
        ]
        bars += [("Stomach", life["gut"].sum() / life["gut_capacity"], ENERGY)] if life["gut"].any() else []
        bars += [("Fat", life["fat"] / life["fat_capacity"], FAT)] if life["fat_capacity"] else []
        drunk = 0.0 if (own := gesturer_of(simulation.world, entity)) is None else own["refreshed"]
        bars += [("Water", drunk, BREATH)] if drunk else []
        bars += [("Poison", life["poison"], POISON)] if life["poison"] > 0.01 else []
        for name, share, tint in bars if needs.on else bars[1:2]:
            ui.meter(name, share, tint, WIDTH - LABEL)
        if life["lit_area"]:
            _caption(ui, "Leaves")
            given, burnt = (format_quantity(float(life[key]), "W") for key in ("harvest", "basal"))
            ui.text(f"give {given}, of {burnt} burnt at rest", theme.QUIET, theme.SMALL_SIZE - 1)
        if needs.on:
            hurt = injuries(simulation.world, entity)
            _caption(ui, "Injuries")
            ui.text(injury_words(*hurt), theme.WARNING if any(hurt) else theme.QUIET, theme.SMALL_SIZE - 1)
        about = "With needs off it takes no air or food, and nothing hurts it (V)"
        label = f"{icons.ICON_FA_HEART_PULSE}  Needs {'on' if needs.on else 'off'}"
        if ui.button("Needs", about, label, WIDTH / 2 - 3, lit=needs.on):
            needs.switch()
        imgui.same_line()
        about = f"How fast it digests, grows hungry and heals. A minute now stands for {_span(60 * life['clock'])}"
        if ui.button(
            "Clock",
            about,
            f"{icons.ICON_FA_CLOCK}  {needs.clock}",
            WIDTH / 2 - 3,
            enabled=needs.on,
            why_not="With needs off, it has no clock.",
        ):
            needs.clock = list(CLOCKS)[(list(CLOCKS).index(needs.clock) + 1) % len(CLOCKS)]


def energy(life: Table) -> float:
    """Its sugar is the upper half of the bar, and the flesh that it can spare is the lower."""
    return float(life["sugar"] / life["sugar_capacity"] + 1 - life["wasted"] / life["flesh_capacity"]) / 2


def vital_warnings(life: Table, mover: Mover) -> list[str]:
    """Their keys are left for `Keymap.filled`."""
    if life["death"]:
        how = f"been {DEATHS[life['death']]}" if life["death"] == POISONED else DEATHS[life["death"]]
        return [f"It has {how}. <Reset R> starts again, and <Needs V> turns needs off."]
    found = []
    if life["needy"] and life["supply"] < life["basal"] and life["oxygen"] < 0.9:
        why = "Its lungs or gills get too little oxygen here."
        if not life["breather_count"]:
            why = "It has no lungs or gills that work. See its report card."
        elif life["submerged"]:
            why = "Its air holes are under water: <Rise> rises."
        found.append(f"It cannot breathe. {why}")
    if life["needy"] and life["toxicity"]:
        found.append("This air is poisoning it.")
    if life["needy"] and not life["sugar"] + life["fat"] + life["gut"].sum():
        food = "hunt small fry" if mover.now["wet"] > 0.5 else "graze or browse"
        cure = f"Hold <Bite> to {food}." if life["digestion"] else "Its gut does not work."
        found.append(f"It is starving. {cure}")
    return found


def _caption(ui: Ui, text: str) -> None:
    ui.text(text.upper(), theme.QUIET, theme.SMALL_SIZE - 2)
    imgui.same_line(LABEL + 12)


def _span(seconds: float) -> str:
    size, name = next(((s, n) for s, n in ((86400, "days"), (3600, "hours")) if seconds > 2 * s), (60, "minutes"))
    return f"{seconds / size:.0f} {name}" if seconds >= 90 else "a minute"
