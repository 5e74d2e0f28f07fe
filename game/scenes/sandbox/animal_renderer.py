"""Drawing a sandbox's animals. Those that Bullet moves have Bullet's poses, and the others replay recorded gaits."""

import math
from typing import NamedTuple

import numpy as np

from game.ecosystem import rates
from game.ecosystem.body_types import BodyType
from game.ecosystem.genetics.coats import PLAIN
from game.ecosystem.nearby import attitudes
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox import appearance
from game.scenes.sandbox.animated_model import AnimatedModel
from game.scenes.sandbox.gesture_clips import aligned
from game.scenes.sandbox.model_store import ModelStore
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Array, Table, kept
from oe.core.elements import LAND
from oe.geometry.frames import quaternions, smoothstep
from oe.render.cameras import Orbit
from oe.render.canvas import Canvas
from oe.render.crowd import CrowdView

MOST_NEAR, MOST_MIDDLING = 6, 40  # At the lowest quality.
NEAR, MIDDLING, UNSEEN = 130.0, 36.0, 2.5  # The pixels across at which each level of detail ends.
FADING, COLLAPSING = 0.4, 0.9  # seconds: to blend between Bullet and a replay, and to fall dead
SHRUNKEN = 0.55  # The scale of a carcass that is nearly gone.


class LastDrawn(NamedTuple):
    """How an animal was last drawn, if Bullet moves it or lately did."""

    source: float  # The scale of its rig, or 0 for a replay.
    motions: Array
    place: Array
    fade: tuple[float, Array, Array] | None  # Since a hand-over: when, from what motions, and how far off it was.


class AnimalRenderer:
    def __init__(self, canvas: Canvas, models: ModelStore) -> None:
        self._canvas, self.models = canvas, models
        self.tints: appearance.Tints | None = None  # An animal that is in this has that colour in place of its coat.
        self._views: dict[Blueprint, CrowdView] = {}
        self._last_drawn: dict[int, LastDrawn] = {}

    def show(self, sandbox: Sandbox, share: float, camera: Orbit, origin: Array) -> dict[int, tuple[Array, Array]]:
        """Draw the animals `share` of the way through the last tick. Returns their bones' motions and places, by id."""
        animals, body_types, (places, headings) = sandbox.animals, sandbox.registry.bodies, interpolated(sandbox, share)
        offsets, detail = places - camera.eye, self._canvas.quality.preset.detail
        depths, widest = offsets @ camera.frame[:, 1], math.hypot(*camera.size) / 2 / camera.focal_length
        aside = np.linalg.norm(offsets - depths[:, None] * camera.frame[:, 1], axis=1)
        pixels = animals["size"] * camera.focal_length / np.maximum(depths, 0.3 * animals["size"])
        seen = np.flatnonzero((aside < depths * widest + 1.5 * animals["size"]) & (pixels > UNSEEN))
        seen = seen[np.argsort(-pixels[seen], kind="stable")]
        ranks = np.arange(len(seen)) / detail**2
        beyond_near = (pixels[seen] * detail < NEAR) | (ranks >= MOST_NEAR)
        levels = beyond_near.astype(int) + ((pixels[seen] * detail < MIDDLING) | (ranks >= MOST_MIDDLING))
        looks = [self._look_for(body_type, body_types) for body_type in body_types]
        self.models.keep_only({body_type.look for body_type in body_types})
        for look in self._views.keys() - self.models.made.keys():
            self._views.pop(look).root.remove_node()
        before = self._last_drawn
        self._last_drawn = {k: last for k, last in before.items() if self._lies_dead(sandbox, k)}
        drawn: dict[int, tuple[Array, Array]] = {}
        for look in filter(None, dict.fromkeys(looks)):
            own = np.isin(animals["body_type"][seen], [k for k, other in enumerate(looks) if other == look])
            rows, model = seen[own], self.models.made[look]
            body_type = next(other for other in body_types if other.look == look)
            group = kept(animals, rows)
            turns = attitudes(places[rows], headings[rows], group, body_type.row, sandbox.crater.land.ground)
            motions, spots = self._poses(sandbox, model, body_type, group, places[rows], turns, share, before)
            self._views[look] = self._views.get(look) or CrowdView(
                self._canvas,
                model.likeness,
                model.tiles,
                model.paint,
                model.variations,
                [layer.pattern not in PLAIN for layer in look.coat.layers],
            )
            time = sandbox.time - (1 - share) * rates.TICK
            states = appearance.body_states(sandbox, group, model.likeness, motions, time)
            appearance.colour(states, group, self.tints)
            spots[:, :3] -= origin
            for level, batch in enumerate(self._views[look].levels):
                at = np.flatnonzero(levels[own] == level)
                shown = motions[at]
                if level == 0:
                    shown = appearance.with_faces(
                        sandbox, group[at], model.likeness, shown, turns[at], places[rows[at]], time
                    )
                batch.show(shown, quaternions(turns[at]), spots[at], states[at])
            drawn |= zip(group["id"].tolist(), zip(motions, spots[:, :3], strict=True), strict=True)
        return drawn

    def close(self) -> None:
        for view in self._views.values():
            view.root.remove_node()

    def _look_for(self, body_type: BodyType, body_types: list[BodyType]) -> Blueprint | None:
        """The look to draw a body type with. Until its own model is ready, that is another of its species."""
        kin = (body_type, *(other for other in body_types if other.row["species"] == body_type.row["species"]))
        return next((other.look for other in kin if self.models.is_ready(other)), None)

    @staticmethod
    def _lies_dead(sandbox: Sandbox, animal: int) -> bool:
        return (row := sandbox.row_of(animal)) is not None and bool(sandbox.animals["death"][row])

    def _poses(
        self,
        sandbox: Sandbox,
        model: AnimatedModel,
        body_type: BodyType,
        animals: Table,
        places: Array,
        turns: Array,
        share: float,
        before: dict[int, LastDrawn],
    ) -> tuple[Array, Array]:
        """The bones' motions in each animal's own frame, and each animal's place and scale."""
        late, scales = (1 - share) * rates.TICK, animals["stature"] * appearance.unfolded(sandbox, animals)
        time, motions = sandbox.time - late, model.replayed(animals, body_type.row, late, sandbox.time - late)
        if len(dead := np.flatnonzero(animals["death"])):
            fallen = smoothstep(0, COLLAPSING, time - animals["died"][dead]) * animals["death_recorded"][dead]
            motions[dead] = model.collapsed(motions[dead], animals[dead], fallen)
            left = (animals["meat"][dead] / (0.5 * rates.MEAT_ENERGY * animals["mass"][dead])).clip(0, 1)
            scales[dead] *= SHRUNKEN + (1 - SHRUNKEN) * np.sqrt(left)
        places, standing = places.copy(), (animals["element"] == LAND) * body_type.row["stand_height"][0]
        places[:, 2] -= standing * (animals["stature"] - scales)
        for k, number in enumerate(animals["id"].tolist()):
            report, last, source = sandbox.nearby.reports.get(number), before.get(number), 0.0
            borrowed = report and sandbox.registry.bodies[animals["body_type"][k]].look != body_type.look
            if report and not borrowed and len(report.poses[0]) == len(body_type.profile.dead.poses):
                source = sandbox.nearby.shown_scales[number]
                resumed = source * (animals["recording_depth"][k] > 0)  # Bullet goes on from a gesture's own frame.
                last = last or LastDrawn(resumed, motions[k].copy(), places[k].copy(), None)
                poses, places[k] = _between(report.poses, share), _between(report.centres, share)
                poses[:, 3, :3] = (poses[:, 3, :3] - places[k]) / source
                poses[..., :3] = poses[..., :3] @ turns[k]
                motions[k] = model.posed(poses, report.furls, float(animals["biting"][k]))
                places[k, 2] += standing[k] * (scales[k] - source)
            elif last and last.source and animals["death"][k] and last.motions.shape == motions[k].shape:
                motions[k] = last.motions  # A carcass stays as Bullet left it.
                if standing[k]:
                    ground = sandbox.crater.land.ground.height_at(*places[k, :2])
                    places[k, 2] = ground + (last.place[2] - ground) * scales[k] / animals["stature"][k]
                self._last_drawn[number] = last
                continue
            if last and last.motions.shape == motions[k].shape:
                self._hand_over(number, last, source, motions[k], places[k], time)
        return motions, np.column_stack([places, scales])

    def _hand_over(
        self, number: int, last: LastDrawn, source: float, motions: Array, place: Array, time: float
    ) -> None:
        """Ease `motions` and `place` from what was last drawn, when an animal enters or leaves Bullet."""
        fade = (time, last.motions, (last.place - place) * (0, 0, 1)) if source != last.source else last.fade
        fade = fade if fade and 0 <= time - fade[0] < FADING else None
        if fade:
            old = 1 - float(smoothstep(0, FADING, np.array(time - fade[0])))
            motions += (aligned(fade[1], motions) - motions) * old
            place += fade[2] * old
        if source or fade:
            self._last_drawn[number] = LastDrawn(source, motions.copy(), place.copy(), fade)


def interpolated(sandbox: Sandbox, share: float) -> tuple[Array, Array]:
    """Every animal's place and heading, between the last two ticks."""
    animals = sandbox.animals
    now = animals["previous"] + (np.column_stack([animals["place"], animals["heading"]]) - animals["previous"]) * share
    return now[:, :3], now[:, 3]


def _between(samples: Array, share: float) -> Array:
    k = min(int(at := share * (len(samples) - 1)), len(samples) - 2)
    blend: Array = samples[k] + (samples[k + 1] - samples[k]) * (at - k)
    return blend
