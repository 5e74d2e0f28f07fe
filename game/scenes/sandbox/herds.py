"""Drawing a world's animals. One that Bullet moves has Bullet's pose, and the others replay their own trials."""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from game.ecosystem import rates
from game.ecosystem.nearby import attitudes
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.species import Form
from game.scenes.sandbox.figures import Figure, aligned, mixed
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Array, Table, kept
from oe.core.elements import LAND
from oe.geometry.frames import quaternions, smoothstep
from oe.render.cameras import Orbit
from oe.render.canvas import Canvas
from oe.render.crowd import CrowdView

TRIANGLES, MOST_NEAR, MOST_MIDDLING = 9000, 6, 40  # At the lowest quality.
NEAR, MIDDLING, UNSEEN = 130.0, 36.0, 2.5  # pixels across
FADING, COLLAPSING, SHRUNKEN = 0.4, 0.9, 0.55  # seconds, and the size of a carcass that is nearly gone


class Shown(NamedTuple):
    """How one that Bullet moves, or lately did, was last drawn."""

    source: float  # The scale of its rig, or 0 for a replay.
    motions: Array
    place: Array
    fade: tuple[float, Array, Array] | None  # Since a hand-over: when, from what motions, and how far off it was.


class Herds:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._thread = canvas, ThreadPoolExecutor(1, "figures")
        self._figures: dict[Blueprint, Future[Figure]] = {}
        self._views: dict[Blueprint, CrowdView] = {}
        self._shown: dict[int, Shown] = {}

    def prepare(self, form: Form) -> Future[Figure]:
        if form.look not in self._figures:
            triangles = round(TRIANGLES * self._canvas.quality.preset.detail)
            self._figures[form.look] = self._thread.submit(Figure.of, form, triangles)
        return self._figures[form.look]

    def show(self, world: Sandbox, share: float, camera: Orbit, origin: Array) -> dict[int, tuple[Array, Array]]:
        """`share` is how far it is from the tick before to the last. Returns each drawn one's motions and place."""
        animals, forms, (places, headings) = world.animals, world.stock.forms, whereabouts(world, share)
        offsets, detail = places - camera.eye, self._canvas.quality.preset.detail
        depths, widest = offsets @ camera.frame[:, 1], math.hypot(*camera.size) / 2 / camera.focal_length
        aside = np.linalg.norm(offsets - depths[:, None] * camera.frame[:, 1], axis=1)
        pixels = animals["size"] * camera.focal_length / np.maximum(depths, 0.3 * animals["size"])
        seen = np.flatnonzero((aside < depths * widest + 1.5 * animals["size"]) & (pixels > UNSEEN))
        seen = seen[np.argsort(-pixels[seen], kind="stable")]
        ranks = np.arange(len(seen)) / detail**2
        levels = ((pixels[seen] * detail < NEAR) | (ranks >= MOST_NEAR)) * 1 + (
            (pixels[seen] * detail < MIDDLING) | (ranks >= MOST_MIDDLING)
        )
        looks = [self._look_for(form, forms) for form in forms]
        for look in set(self._figures) - {form.look for form in forms}:
            del self._figures[look]
        for look in set(self._views) - set(self._figures):
            self._views.pop(look).root.remove_node()
        before, self._shown = self._shown, {k: shown for k, shown in self._shown.items() if self._lies_dead(world, k)}
        drawn: dict[int, tuple[Array, Array]] = {}
        for look in filter(None, dict.fromkeys(looks)):
            own = np.isin(animals["form"][seen], [k for k, other in enumerate(looks) if other == look])
            rows, figure, form = seen[own], self._figures[look].result(), next(f for f in forms if f.look == look)
            group = kept(animals, rows)
            turns = attitudes(places[rows], headings[rows], group, form.row, world.crater.land.ground)
            motions, spots = self._poses(world, figure, form, group, places[rows], turns, share, before)
            self._views[look] = self._views.get(look) or CrowdView(self._canvas, figure.likeness)
            spots[:, :3] -= origin
            self._views[look].show(levels[own], motions, quaternions(turns), spots)
            drawn |= zip(group["id"].tolist(), zip(motions, spots[:, :3], strict=True), strict=True)
        return drawn

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        for view in self._views.values():
            view.root.remove_node()

    def _look_for(self, form: Form, forms: list[Form]) -> Blueprint | None:
        """Until a new body's is ready, it borrows that of another of its species."""
        kin = (form, *(other for other in forms if other.row["species"] == form.row["species"]))
        return next((other.look for other in kin if self.prepare(other).done()), None)

    @staticmethod
    def _lies_dead(world: Sandbox, animal: int) -> bool:
        return (row := world.row_of(animal)) is not None and bool(world.animals["death"][row])

    def _poses(
        self,
        world: Sandbox,
        figure: Figure,
        form: Form,
        animals: Table,
        places: Array,
        turns: Array,
        share: float,
        before: dict[int, Shown],
    ) -> tuple[Array, Array]:
        """Motions within each animal's own frame, and each one's place and scale."""
        late, scales = (1 - share) * rates.TICK, animals["stature"].copy()
        time, motions = world.time - late, figure.replayed(animals, form.row, late)
        if len(dead := np.flatnonzero(animals["death"])):
            record = world.records.lineage[animals["id"][dead] - 1]
            fallen = smoothstep(0, COLLAPSING, time - record["died"]) * (record["death"] > 0)
            motions[dead] = mixed(motions[dead], aligned(figure.dead[None], motions[dead]), fallen)
            left = (animals["meat"][dead] / (0.5 * rates.MEAT_FOOD * animals["mass"][dead])).clip(0, 1)
            scales[dead] *= SHRUNKEN + (1 - SHRUNKEN) * np.sqrt(left)
        places, standing = places.copy(), (animals["way"] == LAND) * form.row["stand"][0]
        places[:, 2] -= standing * (animals["stature"] - scales)
        for k, number in enumerate(animals["id"].tolist()):
            report, last, source = world.nearby.reports.get(number), before.get(number), 0.0
            if (
                report
                and world.stock.forms[animals["form"][k]].look == form.look
                and len(report.poses[0]) == len(form.reel.dead.poses)
            ):
                source, replayed = (
                    world.nearby.shown_scales[number],
                    Shown(0.0, motions[k].copy(), places[k].copy(), None),
                )
                poses, centre = _between(report.poses, share), _between(report.centres, share)
                poses[:, 3, :3] = (poses[:, 3, :3] - centre) / source
                poses[..., :3] = poses[..., :3] @ turns[k]
                motions[k], places[k], last = (
                    figure.posed(poses, report.furls, float(animals["biting"][k])),
                    centre,
                    last or replayed,
                )
                places[k, 2] += standing[k] * (scales[k] - source)
            elif last and last.source and animals["death"][k] and last.motions.shape == motions[k].shape:
                motions[k], source, ground = (
                    last.motions,
                    last.source,
                    world.crater.land.ground.height_at(*places[k, :2]),
                )
                places[k, 2] = (
                    ground + (last.place[2] - ground) * scales[k] / animals["stature"][k]
                    if standing[k]
                    else places[k, 2]
                )
                self._shown[number] = last
                continue
            if last and last.motions.shape == motions[k].shape:
                self._hand_over(number, last, source, motions[k], places[k], time)
        return motions, np.column_stack([places, scales])

    def _hand_over(self, number: int, last: Shown, source: float, motions: Array, place: Array, time: float) -> None:
        """Ease `motions` and `place` from what was last drawn, after any change in what moves it."""
        fade = (time, last.motions, (last.place - place) * (0, 0, 1)) if source != last.source else last.fade
        fade = fade if fade and 0 <= time - fade[0] < FADING else None
        if fade:
            old = 1 - float(smoothstep(0, FADING, np.array(time - fade[0])))
            motions += (aligned(fade[1], motions) - motions) * old
            place += fade[2] * old
        if source or fade:
            self._shown[number] = Shown(source, motions.copy(), place.copy(), fade)


def whereabouts(world: Sandbox, share: float) -> tuple[Array, Array]:
    """Every animal's place and heading, between the last two ticks."""
    animals = world.animals
    now = animals["was"] + (np.column_stack([animals["place"], animals["heading"]]) - animals["was"]) * share
    return now[:, :3], now[:, 3]


def _between(looks: Array, share: float) -> Array:
    k = min(int(at := share * (len(looks) - 1)), len(looks) - 2)
    blend: Array = looks[k] + (looks[k + 1] - looks[k]) * (at - k)
    return blend
