"""The arena's scene: the entrants and their minds, the contest, and the ring or the track."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from panda3d.core import NodePath

from game.audio.foley import Soundscape
from game.audio.voices import voice_kind
from game.crater.stage import Actor, Stage
from game.ecosystem.arena import CONTESTS, LANE, MOST_ENTRANTS, TRACK, Arena, Match
from game.ecosystem.damage import LEAST_SHOWN
from game.scenes.cameras import FIELD_OF_VIEW, clear_of
from game.scenes.creature_picker import choice_buttons
from game.scenes.drive import LONGEST_FRAME
from game.scenes.driving import PACE_HINT, on_foot, walk_action, with_mouse
from game.scenes.ground_camera import orbit_by_mouse
from game.scenes.hud import GOING, MARGIN
from game.scenes.refusals import SteeringFeedback
from game.scenes.steering_feedback import why_not_in_arena
from oe.blueprint.blueprint import Blueprint
from oe.body.components import LINKS
from oe.control.components import WALKING
from oe.editor.scene import TOP, EditorScene
from oe.geometry.frames import about_x, about_z
from oe.geometry.lathe import lathe
from oe.render.cameras import Orbit
from oe.render.programs import program
from oe.render.uploads import attach, make_geom, vertex_table
from oe.sim import BlewUpError
from oe.ui import theme
from oe.ui.actions import Action
from oe.ui.widgets import Box

WIDTH, MOST_TICKS, STAKES = 250, 90, 40  # the panel's pixels, ticks in one frame, and stakes round the ring
FLASH = 0.9  # seconds for which a wound is marked
MINDS = {
    "Contender": "It makes for the line, or for its rival.",
    "Own map": "It behaves as it would in the wild.",
    "You": "You steer it.",
}
RULES = {
    "fight": "The last one that has not died, yielded, fled or stayed down wins.",
    "push": "The last one on its feet in the ring wins.",
    "race": "The first over the line wins.",
    "mingle": "They meet, with no winner. They can still hurt each other.",
}
STAKE = np.array(((-0.3, 0.13), (0.7, 0.1), (0.74, 0.19), (0.9, 0.19), (1.0, 0.0)))  # heights and radii


class ArenaScene:
    def __init__(
        self,
        editor: EditorScene,
        stage: Stage,
        match: Match,
        arena: Arena,
        actors: list[Actor],
        restart: Callable[[Match], None],
        leave: Callable[[], None],
    ) -> None:
        self._editor, self._ui, self._stage = editor, editor.ui, stage
        self.match, self.arena, self._restart = match, arena, restart
        arena.driven = next((k for k, (_, mind) in enumerate(match.entrants) if mind == "You"), None)
        self.paused, self._wanted = True, list[Callable[[], object]]()
        self._orbit = self.camera = Orbit(arena.middle.copy(), fov=FIELD_OF_VIEW)
        self._zoom, self._span = Orbit(distance=1.0), 0.0
        stage.cast(actors)
        stage.plant(())
        self._feedback = SteeringFeedback(editor.ui)
        self._stakes = self._put_up_stakes()
        on_legs = arena.driven is not None and arena.simulation.movers.build["leg_count"][arena.driven]
        self._driving_actions = [walk_action(editor.ui.keys)] if on_legs else []
        about = "Start or stop time"
        self._actions = [
            Action("Start", icons.ICON_FA_PLAY, about, self._pause, ("P", "Enter"), lit=lambda: self.paused),
            Action("Again", icons.ICON_FA_ROTATE_LEFT, "Put them back at the start", lambda: restart(match), ("R",)),
            Action("Editor", icons.ICON_FA_PEN, "Back to the editor", leave, ("Tab", "Escape")),
        ]

    def frame(self, seconds: float) -> None:
        ui, arena, stage = self._ui, self.arena, self._stage
        busy = ui.is_busy
        if not (self.paused or self._editor.dialogs.stack):
            self._advance(min(seconds, LONGEST_FRAME, MOST_TICKS * arena.tick))
        why_not = partial(why_not_in_arena, actors=stage.actors, arena=arena, paused=self.paused)
        keys = with_mouse(ui.keys.steering()) if arena.driven is not None else ui.keys.steering()
        self._feedback.frame(keys, seconds, why_not)
        self._move_camera(seconds)
        stage.canvas.resize(ui.pixels(ui.screen, stage.sharpness))
        stage.canvas.set_active(True)
        stage.wounds = arena.sandbox.animals["marks"]
        largest = int(arena.simulation.movers.build["size"].argmax())
        stage.show(arena.simulation, arena.simulation.world[LINKS]["pose"], self.camera, largest)
        ui.backdrop(stage.canvas.texture, ui.screen)
        self._draw_wounds()
        self._draw_top_bar(Box(0, 0, ui.screen.width, TOP))
        self._draw_entrants()
        self._draw_result()
        actions = *self._actions, *self._driving_actions
        self._wanted += [action.run for action in actions if not busy and ui.keys.pressed(action)]
        if not (busy or self._driving_actions):
            ui.keys.attempted(walk_action(ui.keys).only_if(bool, "No entrant on legs is yours to steer."))
        if imgui.is_key_pressed(imgui.Key.escape, False):
            imgui.internal.close_popups_except_modals()
        wanted, self._wanted = self._wanted[:1], []
        for run in wanted:
            run()

    @property
    def soundscape(self) -> Soundscape:
        simulation = self.arena.simulation
        names = [body.name for body, _ in self.match.entrants]
        voices = [voice_kind(body) for body, _ in self.match.entrants]
        return Soundscape(simulation.conditions, self.camera.eye, simulation, names, voices=voices)

    def close(self) -> None:
        self._stakes.remove_node()

    def _advance(self, seconds: float) -> None:
        arena, keymap = self.arena, self._ui.keys
        arena.keys = with_mouse(keymap.steering())
        if arena.driven is not None and (mover := arena.simulation.movers.of(arena.driven)).status["mode"] == WALKING:
            arena.keys = on_foot(arena.keys, keymap.walking, float(mover.energy["reserve"]))
        try:
            arena.advance(seconds)
        except BlewUpError as error:
            self._ui.notify(str(error))
            self.paused = True
            self._change(self.match)

    def _pause(self) -> None:
        self.paused = not self.paused

    def _change(self, match: Match) -> None:
        self._wanted.append(lambda: self._restart(match))

    def _move_camera(self, seconds: float) -> None:
        """Move the camera to keep every entrant in view, but one that is beaten and has made off."""
        arena, orbit, ease = self.arena, self._orbit, 1 - math.exp(-3 * seconds) if self._span else 1
        centres = np.nan_to_num(arena.simulation.movers.now["centre"])
        gone = np.linalg.norm(centres - arena.middle, axis=1) > 2 * arena.radius
        centres = centres[[not (gone[k] and arena.referee.has_left(k)) for k in range(len(centres))]]
        orbit_by_mouse(self._zoom, 0.1, 6)
        orbit.yaw, orbit.pitch = arena.place.heading + self._zoom.yaw - 0.9, self._zoom.pitch - 0.1
        orbit.target += ((centres.min(0) + centres.max(0)) / 2 - orbit.target) * ease
        self._span += (float(np.ptp(centres, axis=0).max()) + 1.3 * arena.size - self._span) * ease
        orbit.distance = 0.95 * self._span * self._zoom.distance
        orbit.size = (self._ui.screen.width, self._ui.screen.height)
        self.camera = clear_of(orbit, arena.size, arena.simulation.land, arena.simulation.conditions.water_level)

    def _put_up_stakes(self) -> NodePath:
        arena, root, canvas = self.arena, self._stage.scenery.root.attach_new_node("stakes"), self._stage.canvas
        turns, wide = np.linspace(0, math.tau, STAKES, endpoint=False), LANE * len(arena.entrants) / 2 + 0.3
        places = np.zeros((0, 3))
        if arena.contest == "push":
            places = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns]) * arena.radius
        elif arena.contest == "race":
            along = np.linspace(-0.5, 0.5, 13) * TRACK
            places = np.array([(side * wide, y, 0) for side in (-1, 1) for y in along]) * arena.size
        points, normals, triangles = lathe(STAKE, 10)
        upright = about_x(math.pi / 2).T
        geom = make_geom(triangles, vertex_table(vertex=points @ upright, normal=normals @ upright))
        for k, (x, y, z) in enumerate((arena.middle + places @ about_z(arena.place.heading).T).tolist()):
            stake, finish = attach(root, "stake", geom), arena.contest == "race" and k % 13 == 12
            floor = float(arena.simulation.land.ground.height_at(x, y))
            stake.set_pos(x, y, z - arena.size / 2 if arena.simulation.conditions.water_level > z else floor)
            stake.set_scale(arena.size * (0.55 if finish else 0.14))
            colour = (0.85, 0.2, 0.15) if k % 2 or finish else (0.95, 0.92, 0.85)
            stake.set_shader_inputs(paint=(*colour, 0), glow=0.0)
        root.set_shader(program("solid", "prop", canvas.quality))
        root.set_two_sided(True)
        return root

    def _draw_wounds(self) -> None:
        draw = imgui.get_background_draw_list()
        for time, hit in self.arena.damage.recent:
            if (age := self.arena.time - time) < FLASH and self.arena.contest != "push":
                (x, y), tint = self.camera.project(hit.place).tolist(), theme.packed(theme.WARNING, 1 - age / FLASH)
                draw.add_circle((x, y), 6 + 60 * age * min(hit.share * 8, 1), tint, 0, 2.5)
                if hit.share > 0.02:
                    for shift, colour in ((1, theme.PANEL), (0, theme.TEXT)):  # Its shadow first.
                        place, ink = (x + 10 + shift, y - 18 - 40 * age + shift), theme.packed(colour, 1 - age / FLASH)
                        draw.add_text(place, ink, f"{hit.kind} {hit.share:.0%}")

    def _draw_top_bar(self, box: Box) -> None:
        ui = self._ui
        with ui.panel("top", box):
            ui.title("Arena", 100)
            for k, contest in enumerate(CONTESTS):
                imgui.same_line(0 if k else box.width / 2 - 170)
                if ui.button(contest.capitalize(), RULES[contest], width=80, lit=contest == self.match.contest):
                    self._change(self.match._replace(contest=contest))
            for action in self._driving_actions:
                imgui.same_line(box.width - 422)
                if ui.action_button(action, 98):
                    self._wanted.append(action.run)
            for k, action in enumerate(self._actions):
                imgui.same_line(0 if k else box.width - 318)
                label = f"{icons.ICON_FA_PAUSE}  Pause" if not k and not self.paused else ""
                if ui.action_button(action, 98, label):
                    self._wanted.append(action.run)

    def _draw_entrants(self) -> None:
        ui, arena, entrants = self._ui, self.arena, self.match.entrants
        imgui.set_next_window_size_constraints((0, 0), (WIDTH + 40, ui.screen.height - TOP - 2 * MARGIN))
        with ui.card("entrants", MARGIN, TOP + MARGIN, (0, 0)):
            for k, (body, mind) in enumerate(entrants):
                imgui.align_text_to_frame_padding()
                beaten = k in arena.out and arena.contest != "race"
                ui.text(ui.shortened(body.name, 100), theme.QUIET if beaten else theme.TEXT, bold=True)
                imgui.same_line(WIDTH - 122)
                if ui.button(f"mind {k}", f"{MINDS[mind]} Click for the next.", mind, 100):
                    new = list(MINDS)[(list(MINDS).index(mind) + 1) % len(MINDS)]
                    others = [(b, "Contender" if m == new == "You" else m) for b, m in entrants]
                    self._change(self.match._replace(entrants=(*others[:k], (body, new), *others[k + 1 :])))
                imgui.same_line()
                can_go, why_not = len(entrants) > 2, "A contest takes two."
                if ui.button(f"withdraw {k}", "Withdraw it", icons.ICON_FA_XMARK, 28, enabled=can_go, why_not=why_not):
                    self._change(self.match._replace(entrants=entrants[:k] + entrants[k + 1 :]))
                if arena.contest == "race":
                    label = f"{arena.out[k]:.1f} s" if k in arena.out else "Track"
                    ui.meter(label, min(max(arena.progress[k], 0), 1), theme.ACCENT, WIDTH - 66)
                elif arena.contest != "push":
                    ui.meter(
                        "Held" if k + 1 in arena.combat.held() else "Health", arena.health[k], theme.WARNING, WIDTH - 66
                    )
                    shares = sorted(arena.damage.shares[k].items(), key=lambda pair: -pair[1])
                    dealt = ", ".join(f"{kind} {share:.0%}" for kind, share in shares if share > LEAST_SHOWN)
                    ui.text(f"Dealt: {dealt or 'nothing'}", theme.QUIET, theme.SMALL_SIZE, wrap=WIDTH)
                imgui.separator()
            if len(entrants) < MOST_ENTRANTS:
                choice_buttons(self._editor, WIDTH, self._add_entrant)

    def _add_entrant(self, body: Blueprint) -> None:
        self._change(self.match._replace(entrants=(*self.match.entrants, (body, "Contender"))))

    def _draw_result(self) -> None:
        ui, arena = self._ui, self.arena
        if arena.winner is not None or arena.is_over:
            with ui.card("verdict", ui.screen.width / 2, TOP + 2 * MARGIN, (0.5, 0), solid=False):
                text = "A draw" if arena.winner is None else f"{self.match.entrants[arena.winner][0].name} wins"
                ui.text(f"{icons.ICON_FA_TROPHY}  {text}", theme.ACCENT, theme.TITLE_SIZE + 5, bold=True)
                ui.name_last("verdict")
                for k, verdict in arena.referee.verdicts.items():
                    ui.text(f"{ui.shortened(self.match.entrants[k][0].name, 200)} {verdict}.", theme.TEXT)
        with ui.card("keys", ui.screen.width / 2, ui.screen.height - MARGIN, (0.5, 1), solid=False):
            driving = f"{GOING}   {PACE_HINT}   <Rise>: jump   <Bite> or click: strike, and hold to seize"
            ui.hint((RULES[arena.contest] if arena.driven is None else driving) + "   Right-drag: look   Wheel: zoom")
