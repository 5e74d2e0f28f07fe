"""The race of a whole generation: its track with each lane's score, and a card for one racer."""

import math
from collections.abc import Callable

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from oe.blueprint.blueprint import Blueprint
from oe.editor.breeding.canvases import PreviewCanvases
from oe.editor.breeding.race import Playback, Race
from oe.editor.breeding.race_stage import Placed
from oe.editor.breeding.text import score_text
from oe.editor.breeding.track import NUMBERS, SCORES, Track
from oe.editor.widgets.charts import next_item_box
from oe.geometry.frames import vec
from oe.search.evolution.goals import EvolutionConfig
from oe.search.mutation.breeding import numbered
from oe.ui import theme
from oe.ui.widgets import Box, Ui

CLOSE_UP, MOST_MARKS = 170, 7  # points, and marks on the ruler
HINT = "Click a lane: follow its racer   Click it again: follow the leader   Wheel: more lanes, if they do not all fit"


class RaceView:
    def __init__(self, ui: Ui, edit: Callable[[Blueprint], None]) -> None:
        self._ui, self._edit = ui, edit
        self.playback = Playback()
        self.track: Track | None = None
        self._picked: tuple[int, int] | None = None  # a generation and a lane

    def followed(self, race: Race) -> int | None:
        """The lane that the player has picked in this race, or else the leader's, or else the first to be judged."""
        if self._picked and self._picked[0] == race.generation:
            return self._picked[1]
        if (leader := race.leader) is not None:
            return leader
        return next((number for number, racer in enumerate(race.lanes) if racer and racer.offspring), None)

    def draw_track(self, canvases: PreviewCanvases, race: Race, config: EvolutionConfig, box: Box) -> None:
        imgui.set_cursor_screen_pos(ImVec2(box.x, box.y))
        imgui.begin_child("track", ImVec2(box.width, box.height))
        scrolled = imgui.get_scroll_y() / max(imgui.get_scroll_max_y(), 1)
        self.track = track = Track(race, box._replace(width=imgui.get_content_region_avail().x), scrolled)
        imgui.dummy(ImVec2(1, box.height - 1 + (len(race.lanes) - len(track.numbers)) * track.lane_height))
        leader, placed = race.leader, {}
        for number in track.numbers:
            if (racer := race.lanes[number]) and racer.replay:
                frame = self.playback.frame_of(racer.replay.recording)
                placed[number] = Placed(racer.replay, frame, track.centre(number, racer.replay, frame))
        lanes = {number: track.lane(number, number == leader) for number in track.numbers}
        stage = canvases.track(track.box)
        stage.show(lanes, placed, track.camera, config.element, race.goal == "climb")

        imgui.push_font(None, theme.SMALL_SIZE)
        if race.goal != "jump" and race.recordings:
            self._ruler(track, race.goal == "climb")
        for number in track.numbers:
            self._lane(race, track.row(number), number, placed.get(number), number == leader)
        if leader is not None and (leading := placed.get(leader)):
            (tail,) = track.box.project(track.camera, leading.centre - vec(0, 0.5 * leading.replay.size, 0))
            crown = ImVec2(max(tail.x - 10, box.x + NUMBERS + 10), track.row(leader).middle[1])
            imgui.get_window_draw_list().add_circle_filled(crown, 10, theme.packed(theme.INK, 0.85))
            _write(icons.ICON_FA_CROWN, crown.x, crown.y, theme.ACCENT, 0.5)
        imgui.pop_font()
        imgui.end_child()

    def draw_card(self, canvases: PreviewCanvases, race: Race, config: EvolutionConfig, family: str) -> None:
        """A close view of the racer that is followed, with all that is known of it."""
        ui, number = self._ui, self.followed(race)
        racer = None if number is None else race.lanes[number]
        if number is None or racer is None or racer.offspring is None:
            return
        ui.heading("The leader" if number == race.leader else f"Lane {number + 1}")
        if replay := racer.replay:
            box = next_item_box(CLOSE_UP)
            imgui.dummy(ImVec2(box.width, box.height))
            frame = self.playback.frame_of(replay.recording)
            canvases.close_up(box).show(replay, frame, (box.width, box.height), config.element, race.goal == "climb")
        blueprint, changes, scores, _ = racer.offspring
        blueprint = numbered(blueprint, family, race.first_number + number)
        ui.text(blueprint.name, bold=True, wrap=0)
        own, fitness = score_text(scores.first_score, race.unit), score_text(scores.fitness, race.unit)
        ui.text(f"Scores {own} here. Fitness {fitness}.", size=theme.SMALL_SIZE, wrap=0)
        ui.note(changes.capitalize(), theme.SMALL_SIZE)
        ui.name_last("racer's changes")
        if ui.button("Edit racer", "Open it in the editor.", f"{icons.ICON_FA_PEN}  Edit it", -1):
            self._edit(blueprint)

    def _ruler(self, track: Track, climbing: bool) -> None:
        """Marks in each lane at round distances, which are written under the last."""
        unit = 0.3048 if self._ui.imperial else 1.0  # metres
        decade = unit * 10 ** math.floor(math.log10(track.farthest / unit / MOST_MARKS))
        step = next(k * decade for k in (1, 2, 5, 10) if k * decade * MOST_MARKS >= track.farthest)
        for gain in np.arange(0, track.farthest, step).tolist():
            line = theme.packed(theme.TEXT, 0.1 if gain else 0.35)
            for number in track.numbers:
                x, top, bottom = track.x_of(number, gain), track.row(number).y, track.row(number + 1).y
                imgui.get_window_draw_list().add_line(ImVec2(x, top), ImVec2(x, bottom), line)
            words = self._ui.quantity(gain, "m") + " up" * climbing if gain else "Start"
            _write(words, x, bottom + 10, theme.TEXT, 0.5)

    def _lane(self, race: Race, row: Box, number: int, placed: Placed | None, leads: bool) -> None:
        """Draw a lane's number and its score, and let the player pick it."""
        draw, racer, y = imgui.get_window_draw_list(), race.lanes[number], row.middle[1]
        scores = row._replace(x=row.x + row.width - SCORES, width=SCORES)
        for column in (row._replace(width=NUMBERS), scores):
            draw.add_rect_filled(*column.corners, theme.packed(theme.INK, 0.78))
        tint = theme.ACCENT if leads else theme.TEXT if racer else theme.QUIET
        _write(str(number + 1), row.x + NUMBERS - 7, y, tint, 1)
        self._ui.controls[f"lane {number + 1}"] = row
        if racer is None or racer.offspring is None:
            _write("failed" if racer else "waiting", row.x + row.width - 6, y, theme.QUIET, 1)
            return
        score = racer.offspring.scores.first_score
        tint = theme.AXIS_TINTS[1] if score > race.to_beat and not leads else tint
        _write(score_text(score, race.unit), row.x + row.width - 6, y, tint, 1)
        if leads:
            _write(icons.ICON_FA_CROWN, scores.x + 5, y, theme.ACCENT)
        elif placed and placed.replay.recording.fell and placed.frame == len(placed.replay.recording.poses) - 1:
            _write("fell", scores.x + 5, y, theme.WARNING)
        hovered = imgui.is_window_hovered() and imgui.is_mouse_hovering_rect(*row.corners)
        is_picked = self._picked == (race.generation, number)
        if hovered or is_picked:
            draw.add_rect(*row.corners, theme.packed(theme.TEXT, 0.9 if is_picked else 0.4))
        if hovered and imgui.is_mouse_clicked(0):
            self._picked = None if is_picked else (race.generation, number)


def _write(text: str, x: float, y: float, tint: theme.Tint, anchor: float = 0.0) -> None:
    """Draw a line of text with its middle at `y`. An `anchor` of 0 starts it at `x`, and one of 1 ends it there."""
    size = imgui.calc_text_size(text)
    imgui.get_window_draw_list().add_text(ImVec2(x - anchor * size.x, y - size.y / 2), theme.packed(tint), text)
