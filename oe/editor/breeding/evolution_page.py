"""The evolution page: its settings, the generation's race, the curve and the archive, and a creature's lineage."""

from collections.abc import Callable

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.blueprint.blueprint import Blueprint
from oe.core.errors import InputError
from oe.editor.breeding import race_view
from oe.editor.breeding.canvases import PreviewCanvases
from oe.editor.breeding.evolution_job import EvolutionJob, saved_runs
from oe.editor.breeding.family_tree import family_tree
from oe.editor.breeding.preview import LONGEST_FRAME, Preview
from oe.editor.breeding.race import Race
from oe.editor.breeding.text import score_text, wrapped_height
from oe.editor.widgets.charts import Chart, next_item_box
from oe.editor.widgets.controls import ParameterControls
from oe.editor.widgets.thumbnails import Thumbnails
from oe.search.evolution.goals import EvolutionConfig
from oe.search.evolution.run_folder import ANCESTOR, Checkpoint, Member
from oe.ui import theme
from oe.ui.widgets import Box, Ui, grid

TABS, TREE, STRIP, CURVE, TILE, MOST_RACERS = 38, 150, 76, 130, (128, 104), 4
HINT = "Click a portrait or a dot: see it   Right-click: enter it in the race   Right-drag: orbit   Wheel: zoom"


class EvolutionPage:
    def __init__(self, ui: Ui, job: EvolutionJob, thumbnails: Thumbnails, edit: Callable[[Blueprint], None]) -> None:
        self._ui, self._job, self._thumbnails, self._edit = ui, job, thumbnails, edit
        self._config, self._run_length = ParameterControls(ui, job.config), ParameterControls(ui, job.run_length)
        self._evolution = job.evolution
        self.chosen: int | None = None  # None follows the champion.
        self.step: int | None = None  # Of its lineage. None is the last.
        self.racers: list[int] = []
        self.racing, self.hint = False, HINT
        self.race_view, self.shows_generation = race_view.RaceView(ui, edit), True
        self._load_error = ""
        self.preview: Preview | None = None
        self._preview_key: tuple[object, ...] = ()

    def settings(self, ancestor: Blueprint, crater_config: EvolutionConfig) -> None:
        ui, job, evolution = self._ui, self._job, self._job.evolution
        imgui.begin_disabled(job.is_busy)
        if job.objective:
            self._config.fact("Goal", job.objective.title, "The challenge that you have taken up, within its budget.")
        self._config.all_of(job.config.value, EvolutionConfig.changed, lambda name: name != "goal" or not job.objective)
        self._run_length.all_of(job.run_length.value, lambda run_length, **values: run_length.changed(**values))
        imgui.end_disabled()
        if job.is_busy and evolution:
            if ui.button("Stop", "Every finished generation is kept, and it can go on later.", width=-1):
                job.stop()
            done = evolution.checkpoint.generations
            imgui.progress_bar(done / job.last_generation, ImVec2(-1, 6), "")
            ui.text(f"Breeding generation {done + 1} of {job.last_generation}", theme.QUIET)
            return
        name_fits = ui.shortened(ancestor.name, 160) == ancestor.name
        if not name_fits:
            ui.note(f"From {ancestor.name}")
        label = f"{icons.ICON_FA_DNA}  Evolve {ancestor.name if name_fits else 'it'}"
        about = "A new run" + ", under the crater's water, air and gravity as you have set them" * (not job.objective)
        if ui.button("Start", about, label, -1, lit=True):
            job.begin(ancestor, crater_config)
        if evolution and ui.button("Go on", "More generations of the run on show.", "Go on with this run", -1):
            job.resume()
            self.shows_generation = True
        shown = evolution.folder.path.name if evolution else "Earlier runs"
        shown = shown.encode(errors="replace").decode()
        if ui.shortened(shown, 210) != shown:
            ui.note(f"On show: {shown}")
            shown = "Earlier runs"
        if ui.begin_combo("runs", shown, "Every run is kept in your folder."):
            for k, path in enumerate(saved_runs()):
                if imgui.selectable(f"{path.name.encode(errors='replace').decode()}###run {k}", False)[0]:
                    job.open(path)
                ui.name_last(f"run {k}")
            imgui.end_combo()

    def draw(
        self,
        canvases: PreviewCanvases,
        middle: Box,
        right: Box,
        ancestor: Blueprint,
        crater_config: EvolutionConfig,
        seconds: float,
    ) -> None:
        ui, evolution, self.hint = self._ui, self._job.evolution, HINT
        if evolution is not self._evolution:
            self._evolution, self.chosen, self.step, self.racers, self.racing = evolution, None, None, [], False
            self.race_view, self.shows_generation = race_view.RaceView(ui, self._edit), True
        checkpoint = evolution.checkpoint if evolution and evolution.checkpoint.members else None
        self.race_view.playback.tick(min(seconds, LONGEST_FRAME), self._job.races)
        race = self.race_view.playback.race if self.shows_generation else None
        with ui.panel("archive", right, scrolls=True):
            if checkpoint:
                self._curve(checkpoint)
                if race:
                    self.race_view.draw_card(canvases, race, checkpoint.config, checkpoint.ancestor.name)
                self._archive(checkpoint)
            else:
                ui.note("The fitness curve will grow here, over portraits of the best of each kind of body.")
        with ui.panel("evolving", middle):
            if checkpoint:
                self._tabs(race, middle)
                below = middle._replace(y=middle.y + TABS, height=max(middle.height - TABS, 1))
                if race:
                    self.hint = race_view.HINT
                    self.race_view.draw_track(canvases, race, checkpoint.config, below)
                else:
                    self._lineage(canvases, checkpoint, below, seconds)
            else:
                config = crater_config.changed(goal=self._job.config.value.goal)
                config = config.aimed_at(self._job.objective) if self._job.objective else config
                canvases.show(0, "creature", self._preview([ancestor], config), middle, seconds)

    def _tabs(self, race: Race | None, box: Box) -> None:
        """Draw the choice between the generation and the family tree. `race` is the one on show, if any."""
        ui, has_race = self._ui, self.race_view.playback.race is not None
        imgui.set_cursor_screen_pos(ImVec2(box.x, box.y + 8))
        about = "Every offspring, in the trial that scores it."
        why_not = "Go on with this run to see a generation race."
        if ui.button("Generation", about, width=104, lit=bool(race), enabled=has_race, why_not=why_not):
            self.shows_generation = True
        imgui.same_line()
        if ui.button("Family tree", "The fittest, and those that they descend from.", width=104, lit=not race):
            self.shows_generation = False
        if race:
            imgui.same_line(0, 14)
            ui.text(f"Generation {race.generation}", bold=True)
            imgui.same_line(0, 10)
            to_beat = score_text(race.to_beat, race.unit)
            ui.text(f"{race.judged} of {len(race.lanes)} judged. The score to beat is {to_beat}.", theme.QUIET)

    def _creature(self, number: int) -> Blueprint:
        """Load a member of the run. If its file has been pruned or deleted, the ancestor is shown instead."""
        assert self._evolution
        try:
            return self._evolution.folder.creature(number)
        except InputError as error:
            self._load_error = str(error)
            return self._evolution.checkpoint.ancestor

    def _preview(self, blueprints: list[Blueprint], config: EvolutionConfig) -> Preview:
        if self.preview is None or self._preview_key != (*blueprints, config):
            like = self.preview.camera if self.preview and len(self.preview.runs) == len(blueprints) else None
            self.preview, self._preview_key = Preview(blueprints, config, like), (*blueprints, config)
        return self.preview

    def _lineage(self, canvases: PreviewCanvases, checkpoint: Checkpoint, box: Box, seconds: float) -> None:
        ui, self._load_error = self._ui, ""
        self.racers = [number for number in self.racers if checkpoint.member(number)]
        chosen = checkpoint.member(-1 if self.chosen is None else self.chosen) or checkpoint.champion
        line = checkpoint.lineage(chosen.number)
        step = len(line) - 1 if self.step is None else min(self.step, len(line) - 1)
        shown = line[step]
        field = list(dict.fromkeys([*self.racers, *(ANCESTOR, shown.number) * (len(self.racers) < 2)]))
        cast = list(map(self._creature, field if self.racing else [shown.number]))
        about = self._load_error or self._about(checkpoint, shown)
        name, about_height = self._creature(shown.number).name, wrapped_height(about, box.width - 20)
        name_height = wrapped_height(name, box.width - 260, font=ui.bold_font)
        strip = STRIP - theme.BODY_SIZE + name_height + max(about_height, 2 * theme.BODY_SIZE)
        view = box._replace(height=max(box.height - TREE - strip - 8, 1))
        canvases.show(0, "creature", preview := self._preview(cast, checkpoint.config), view, seconds)
        if self.racing:
            self._standings(preview, view)

        imgui.set_cursor_screen_pos(ImVec2(box.x + 10, view.y + view.height + 8))
        imgui.begin_group()
        imgui.align_text_to_frame_padding()
        ui.text(name, bold=True, wrap=box.width - 260)
        imgui.same_line(box.width - 236)
        tooltip = "Right-click portraits to enter them. With none, it races its ancestor."
        if ui.button("Race", tooltip, f"{icons.ICON_FA_FLAG_CHECKERED}  Race", 104, self.racing):
            self.racing = not self.racing
        imgui.same_line()
        if ui.button("Edit it", "Open it in the editor.", f"{icons.ICON_FA_PEN}  Edit it", 104):
            self._edit(self._creature(shown.number))
        ui.text(about, theme.WARNING if self._load_error else theme.QUIET, wrap=box.width - 20)
        ui.name_last("about")
        imgui.set_cursor_screen_pos(ImVec2(box.x + 10, view.y + view.height + strip - 31))
        imgui.align_text_to_frame_padding()
        ui.text("Ancestor", theme.QUIET)
        imgui.same_line()
        imgui.set_next_item_width(box.width - 176)
        changed, slid = imgui.slider_int("##lineage", step, 0, len(line) - 1, "", imgui.SliderFlags_.no_input)
        ui.name_last("lineage", "Each step is one birth.")
        if changed:
            self.chosen, self.step, self.racing = chosen.number, slid, False
        imgui.same_line()
        ui.text("Descendant", theme.QUIET)
        imgui.end_group()
        tree = Box(box.x + 10, view.y + view.height + strip, box.width - 20, TREE)
        if near := family_tree(ui, checkpoint, tree, chosen.number, shown.number, self.racers):
            self._point_at(checkpoint, near)

    def _standings(self, preview: Preview, view: Box) -> None:
        draw, distances = imgui.get_window_draw_list(), preview.distances
        for place, k in enumerate(np.argsort(np.negative(distances)).tolist()):
            run, tint = preview.runs[k], theme.packed(theme.TEXT if place else theme.ACCENT)
            words = f"{place + 1}   {run.blueprint.name}   {self._ui.quantity(distances[k], 'm')}"
            draw.add_text(ImVec2(view.x + 12, view.y + 10 + 20 * place), tint, words)
            x, y = preview.camera.project(run.mover.now["centre"] + (0, 0, 0.45 * run.size)).tolist()
            if 0 < x < view.width and 0 < y < view.height:
                draw.add_text(ImVec2(view.x + x, view.y + y), tint, str(place + 1))

    @staticmethod
    def _about(checkpoint: Checkpoint, member: Member) -> str:
        born = f"generation {member.generation}: {member.changes}" if member.parents else "the ancestor"
        return f"{score_text(member.fitness, checkpoint.config.unit)}, {born}"

    def _point_at(self, checkpoint: Checkpoint, member: Member) -> None:
        if imgui.begin_tooltip():
            self._ui.text(f"Number {member.number}: {self._about(checkpoint, member)}", wrap=300)
            self._ui.name_last("pointed at")
            imgui.end_tooltip()
        if imgui.is_mouse_clicked(0):
            self.shows_generation = False
            self.chosen, self.step, self.racing = None if member == checkpoint.champion else member.number, None, False
        elif imgui.is_mouse_clicked(1):
            others = [number for number in self.racers if number != member.number]
            self.racers = (others if others != self.racers else [*others, member.number])[-MOST_RACERS:]

    def _curve(self, checkpoint: Checkpoint) -> None:
        ui, start, unit = self._ui, checkpoint.members[0].fitness, checkpoint.config.unit
        objective = self._evolution.objective if self._evolution else None
        ui.heading(f"Fitness: {objective.title if objective else checkpoint.config.goal}")
        box, (best, median) = next_item_box(CURVE), np.array([(start, start), *checkpoint.curve]).T
        imgui.dummy(ImVec2(box.width, box.height))
        ui.name_last("curve", "The champion, and the median of each generation.")
        last = max(self._job.last_generation * self._job.is_busy, checkpoint.generations, 1)
        top = best[-1] or 1.0
        chart = Chart(box, (0, last), (-0.2 * top, 1.25 * top))  # with room for the captions
        chart.level(start, theme.AXIS_TINTS[2], 0.7)
        chart.line(np.arange(len(best)), median, theme.QUIET)
        chart.line(np.arange(len(best)), best, theme.ACCENT, width=2)
        chart.caption(f"Best {score_text(best[-1], unit)}", theme.ACCENT)
        chart.caption(f"Ancestor {score_text(start, unit)}", theme.AXIS_TINTS[2], right=True)
        chart.caption(f"Generation {checkpoint.generations}", right=True, bottom=True)

    def _archive(self, checkpoint: Checkpoint) -> None:
        ui, size, chosen = self._ui, ImVec2(*TILE), checkpoint.champion.number if self.chosen is None else self.chosen
        ui.heading("The best of each kind of body")
        for k, member in grid(enumerate(checkpoint.archive), 2):
            visible = imgui.is_rect_visible(size)
            picture = self._thumbnails.of_creature(self._creature(member.number)) if visible else None
            flag = f"{icons.ICON_FA_FLAG_CHECKERED} " if member.number in self.racers else ""
            crown = "" if k else f"{icons.ICON_FA_CROWN} "
            caption = f"{flag}{crown}{score_text(member.fitness, checkpoint.config.unit)}"
            ui.tile(f"portrait {k}", caption, picture, size, "", lit=member.number == chosen)
            if imgui.is_item_hovered():
                self._point_at(checkpoint, member)
