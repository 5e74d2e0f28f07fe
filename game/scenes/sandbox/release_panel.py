"""The panel that lists a sandbox's species, and releases more."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from game.ecosystem.components import MOST_SPECIES
from game.ecosystem.job_queue import StrainJob, profile_job_of
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.species import FOUNDERS, founding_strain
from game.scenes.creature_picker import choice_buttons
from game.scenes.sandbox.document import WorldDocument
from game.scenes.sandbox.graphs import tint_of
from game.scenes.sandbox.refusals import after_release
from game.scenes.sandbox.side_panel import NONE_LEFT
from oe.blueprint import castes
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.parameters import Record, number
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.editor.model.history import Setting
from oe.editor.scene import EditorScene
from oe.editor.widgets.controls import ParameterControls
from oe.physiology.species import wild_castes
from oe.ui import theme

WIDTH, MOST_ROWS = 256, 7
NEAR_CAP = 0.98  # A species that is held at its cap dips to about this share of it between births.


class ReleaseSettings(Record, frozen=True, kw_only=True):
    count: Annotated[int, number("How many", "", 1, 200, "Released at each click. Castes come by their shares.")] = 12


class ReleasePanel:
    def __init__(
        self, editor: EditorScene, document: WorldDocument, sandbox: Sandbox, find: Callable[[int], None]
    ) -> None:
        """`find` is called with a species that the player wants to see."""
        self._editor, self._ui, self._document, self._sandbox, self._find = editor, editor.ui, document, sandbox, find
        self.in_hand: Blueprint | None = None
        self._settings, self._waiting = Setting(ReleaseSettings()), list[tuple[Blueprint, int, float, float]]()
        self._trials: dict[Blueprint, StrainJob] = {}
        self._controls = ParameterControls(editor.ui, self._settings)
        self._controls.number_width = 42

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def take(self, blueprint: Blueprint) -> None:
        """Pick a species up, and start its trials so that they are over by the time that it is released."""
        registry, body = self._sandbox.registry, castes.with_active(blueprint)
        try:
            if not blueprint.is_rooted:
                for caste in wild_castes(blueprint):
                    profile_job_of(caste, registry.conditions)  # It refuses a body that is too large or too small.
                known = registry.released_species(body, False)
                genes = FOUNDERS if known is None else founding_strain(known, registry.species[known]).genes
                self._trials[blueprint] = StrainJob(body, genes, registry.conditions)
                registry.job_queue.send(self._trials[blueprint], np.inf)
            self.in_hand = blueprint
        except InputError as error:
            self._ui.notify(str(error))

    def drop(self, place: Array) -> None:
        if blueprint := self.in_hand:
            x, y = place[:2].tolist()
            self._waiting.append((blueprint, self._settings.value.count, x, y))

    def _release(self, blueprint: Blueprint, count: int, x: float, y: float) -> None:
        self._sandbox.release(blueprint, count, x, y)
        message, good_news = after_release(self._sandbox, blueprint, count)
        self._ui.notify(self._ui.keys.filled(message), good_news)

    def tick(self) -> None:
        """Carry out the next release, once its body's gaits have been measured."""
        if not self._waiting:
            return
        job_queue, trials = self._sandbox.registry.job_queue, self._trials.get(self._waiting[0][0])
        if not (trials and job_queue.is_working_on(trials)):
            self._document.change(partial(self._release, *self._waiting.pop(0)))

    def draw(self, x: float, y: float) -> None:
        ui, sandbox = self._ui, self._sandbox
        animals, kinds = sandbox.animals, sandbox.registry.species
        living = np.concatenate([animals["species"][animals["death"] == 0], sandbox.plants["species"]])
        counts = np.bincount(living, minlength=len(kinds))
        with ui.card("species", x, y, (0, 0)):
            if kinds:
                imgui.begin_child("list", (WIDTH, 29 * min(len(kinds), MOST_ROWS) - 5))
                for species in np.argsort(counts == 0, kind="stable").tolist():
                    self._row(species, int(counts[species]))
                imgui.end_child()
                self._world_caps()
            else:
                ui.text("Nothing lives here yet. Pick a species, and click the ground.", theme.QUIET, wrap=WIDTH)
            choice_buttons(self._editor, WIDTH, self.take)
            if self.in_hand:
                ui.text(f"Click the ground to release {ui.shortened(self.in_hand.name, 80)}", theme.ACCENT, wrap=WIDTH)
                self._controls.all_of(self._settings.value, ReleaseSettings.changed)
                if ui.button("Done placing", "Esc", "Done", WIDTH):
                    self.in_hand = None

    def _world_caps(self) -> None:
        ui, registry, rules = self._ui, self._sandbox.registry, self._sandbox.rules
        if len(registry.strains) >= rules.max_bodies:
            text = f"No new bodies: the cap of {rules.max_bodies} is reached. Rules sets it."
            ui.text(text, theme.WARNING, theme.SMALL_SIZE, wrap=WIDTH)
        if len(registry.species) >= MOST_SPECIES:
            ui.text(f"No new species: a world holds {MOST_SPECIES}.", theme.WARNING, theme.SMALL_SIZE, wrap=WIDTH)

    def _row(self, species: int, count: int) -> None:
        ui, founder = self._ui, self._sandbox.registry.species[species].founder
        right, rules = imgui.get_content_region_avail().x, self._sandbox.rules
        cap = rules.max_plants if founder.is_rooted else rules.max_population
        is_capped = count >= NEAR_CAP * cap
        if imgui.selectable(f"##{species}", False, 0, (right - 66, 21))[0]:
            self._find(species)
        about = f" is at its cap of {cap:,}, so it has no more young. Rules sets that" if is_capped else ": go to one"
        ui.name_last(f"species {species}", founder.name + about)
        imgui.same_line(2)
        imgui.align_text_to_frame_padding()
        ui.text(icons.ICON_FA_SEEDLING if founder.is_rooted else icons.ICON_FA_PAW, tint_of(self._sandbox, species))
        imgui.same_line(24)
        figure = f"{count:,}" + " cap" * is_capped
        start = right - 68 - imgui.calc_text_size(figure).x
        ui.text(ui.shortened(founder.name, start - 30), theme.TEXT if count else theme.QUIET)
        imgui.same_line(start)
        ui.text(figure, theme.WARNING if is_capped else theme.QUIET)
        ui.name_last(f"{'cap' if is_capped else 'count'} {species}")
        imgui.same_line(right - 60)
        if ui.button(f"more {species}", "Release more", icons.ICON_FA_PLUS, 28, self.in_hand == founder):
            self.take(founder)
        imgui.same_line(0, 4)
        tooltip = "Remove them all. It can be undone"
        if ui.button(f"remove {species}", tooltip, icons.ICON_FA_TRASH, 28, enabled=count > 0, why_not=NONE_LEFT):
            self._document.before_change()
            self._sandbox.remove(species)
