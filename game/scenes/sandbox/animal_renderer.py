"""Drawing a sandbox's animals. Those that Bullet moves have Bullet's poses, and the others replay recorded gaits.

Both are poses of a body type, which are then fitted to the proportions that each animal's own genes give it.
"""

import math
from typing import NamedTuple

import numpy as np

from game.ecosystem import rates
from game.ecosystem.body_types import BodyType
from game.ecosystem.genes.coats import PLAIN, fur_lengths
from game.ecosystem.genes.genome import SIZE
from game.ecosystem.nearby import attitudes
from game.ecosystem.sandbox import Sandbox
from game.ecosystem.species import SpeciesRegistry
from game.scenes.sandbox import appearance
from game.scenes.sandbox.animated_model import AnimatedModel
from game.scenes.sandbox.hand_overs import Pose, eased
from game.scenes.sandbox.model_store import ModelStore
from oe.blueprint.blueprint import Blueprint
from oe.core.arrays import Array, Table, kept
from oe.core.elements import LAND
from oe.geometry.frames import quaternions, smoothstep
from oe.mesh.coverings.outfit import NO_MOTION
from oe.render.cameras import Orbit
from oe.render.canvas import Canvas
from oe.render.crowd import CrowdView

MOST_NEAR, MOST_MIDDLING = 6, 40  # At the lowest quality.
NEAR, MIDDLING, UNSEEN = 130.0, 36.0, 2.5  # The pixels across at which each level of detail ends.
SHORTEST_TUFTS = (0.0, 0.33, math.inf)  # At each level, a pelt has tufts only if it is longer than this.
COLLAPSING = 0.9  # seconds to fall dead
SHRUNKEN = 0.55  # The scale of a carcass that is nearly gone.


class Drawn(NamedTuple):
    motions: Array  # of its bones, in its own frame
    place: Array  # This and the next are measured from the picture's origin.
    mouth: Array


class Template(NamedTuple):
    """The body type whose model some animals are drawn with, and the genes that it was measured at."""

    body_type: BodyType
    genes: Array


class Herd(NamedTuple):
    """The animals in view that share a model. Each array has a row for each."""

    body_type: BodyType  # the model's
    model: AnimatedModel
    animals: Table
    factors: Array  # Its genes, against the model's.
    weights: Array  # of the model's morph targets for those genes
    fur: Array  # The length of its pelt.
    places: Array
    turns: Array
    levels: Array  # of detail


class AnimalRenderer:
    def __init__(self, canvas: Canvas, models: ModelStore) -> None:
        self._canvas, self.models = canvas, models
        self.tints: appearance.Tints | None = None  # An animal that is in this has that colour in place of its coat.
        self._views: dict[Blueprint, CrowdView] = {}
        self._templates: dict[tuple[int, Blueprint], Template] = {}  # As last drawn, by strain and unexpressed body.
        self._poses: dict[int, Pose] = {}  # As last drawn, by id.

    def show(self, sandbox: Sandbox, share: float, camera: Orbit, origin: Array) -> dict[int, Drawn]:
        """Draw the animals `share` of the way through the last tick. Returns those in view, by id."""
        animals, registry, (places, headings) = sandbox.animals, sandbox.registry, interpolated(sandbox, share)
        (seen, levels), templates = self._in_view(animals, places, camera), self._choose_templates(registry)
        self.models.keep_only(
            {body.look for body in (*registry.bodies, *(each.body_type for each in templates.values()))}
        )
        looks: dict[Blueprint, list[int]] = {}
        for row, template in templates.items():
            looks.setdefault(template.body_type.look, []).append(row)
        for look in self._views.keys() - looks.keys():
            self._views.pop(look).root.remove_node()
        before, drawn = self._poses, dict[int, Drawn]()
        dead = animals["id"][animals["death"] > 0].tolist()
        self._poses = {number: before[number] for number in dead if number in before}
        for look, body_types in looks.items():
            own, body_type = np.isin(animals["body_type"][seen], body_types), templates[body_types[0]].body_type
            if not own.any():
                if look in self._views:
                    self._views[look].root.stash()
                continue
            rows, model = seen[own], self.models.made[look]
            group = kept(animals, rows)
            factors, fur = group["genes"].copy(), np.zeros(len(rows))
            for row in body_types:
                alike = group["body_type"] == row
                fur[alike] = fur_lengths(registry.unexpressed[row].pelt, factors[alike])
                factors[alike] /= templates[row].genes
            turns = attitudes(places[rows], headings[rows], group, body_type.row, sandbox.crater.land.ground)
            weights = model.proportions.weights(factors)
            herd = Herd(body_type, model, group, factors, weights, fur, places[rows], turns, levels[own])
            motions, spots = self._pose(sandbox, herd, share, before)
            spots = spots - (*origin, 0)
            self._draw(sandbox, herd, motions, spots, sandbox.time - (1 - share) * rates.TICK)
            mouths = model.proportions.retargeter.mouth.posed(motions, weights)
            mouths = spots[:, :3] + (mouths @ turns.transpose(0, 2, 1))[:, 0] * spots[:, 3:]
            drawn |= zip(group["id"].tolist(), map(Drawn, motions, spots[:, :3], mouths), strict=True)
        return drawn

    def close(self) -> None:
        for view in self._views.values():
            view.root.remove_node()

    def _in_view(self, animals: Table, places: Array, camera: Orbit) -> tuple[Array, Array]:
        """The rows of those that can be seen, and each one's level of detail."""
        offsets, detail = places - camera.eye, self._canvas.quality.preset.detail
        depths, widest = offsets @ camera.frame[:, 1], math.hypot(*camera.size) / 2 / camera.focal_length
        aside = np.linalg.norm(offsets - depths[:, None] * camera.frame[:, 1], axis=1)
        pixels = animals["size"] * camera.focal_length / np.maximum(depths, 0.3 * animals["size"])
        seen = np.flatnonzero((aside < depths * widest + 1.5 * animals["size"]) & (pixels > UNSEEN))
        seen = seen[np.argsort(-pixels[seen], kind="stable")]
        ranks = np.arange(len(seen)) / detail**2
        beyond_near = (pixels[seen] * detail < NEAR) | (ranks >= MOST_NEAR)
        return seen, beyond_near.astype(int) + ((pixels[seen] * detail < MIDDLING) | (ranks >= MOST_MIDDLING))

    def _choose_templates(self, registry: SpeciesRegistry) -> dict[int, Template]:
        """By row of body types. Until its own model is ready, one keeps the last, or borrows a relative's."""
        keys = [(registry.strain_at(row).number, body) for row, body in enumerate(registry.unexpressed)]
        templates = {row: self._templates[key] for row, key in enumerate(keys) if key in self._templates}
        for row, body_type in enumerate(registry.bodies):
            if self.models.is_ready(body_type):
                templates[row] = Template(body_type, registry.measured_genes[row])
        species = registry.body_types["species"].tolist()
        for row in set(range(len(keys))) - templates.keys():
            kin = [other for other in templates if registry.root_of(species[other]) == registry.root_of(species[row])]
            if kin:
                templates[row] = templates[next((other for other in kin if species[other] == species[row]), kin[0])]
        self._templates = {keys[row]: template for row, template in templates.items()}
        return templates

    def _pose(self, sandbox: Sandbox, herd: Herd, share: float, before: dict[int, Pose]) -> tuple[Array, Array]:
        """The bones' motions in each animal's own frame, and each animal's place and scale."""
        animals, model, late = herd.animals, herd.model, (1 - share) * rates.TICK
        time, scales = (
            sandbox.time - late,
            animals["stature"] * herd.factors[:, SIZE] * appearance.unfolded(sandbox, animals),
        )
        motions = model.replayed(animals, herd.body_type.row, late, time)
        before_tick, depths = animals["shown_before"][:, 0], animals["recording_depth"]
        resting = (before_tick + (depths - before_tick) * share) * herd.body_type.row["leans"][0]
        if len(dead := np.flatnonzero(animals["death"])):
            fallen = smoothstep(0, COLLAPSING, time - animals["died"][dead]) * animals["death_recorded"][dead]
            motions[dead] = model.collapsed(motions[dead], animals[dead], fallen)
            resting[dead] = np.maximum(resting[dead], fallen)
            left = (animals["meat"][dead] / (0.5 * rates.MEAT_ENERGY * animals["mass"][dead])).clip(0, 1)
            scales[dead] *= SHRUNKEN + (1 - SHRUNKEN) * np.sqrt(left)
        places, ashore = herd.places.copy(), animals["element"] == LAND
        rigs, stand_heights = _pose_from_bullet(sandbox, herd, share, motions, places)
        motions, lifts = model.proportions.retargeter.fitted(motions, herd.weights, ashore, resting)
        places[:, 2] += ashore * ((herd.body_type.row["stand_height"][0] + lifts) * scales - stand_heights)
        spots, look = np.column_stack([places, scales]), hash(herd.body_type.look)
        for k, (number, rig) in enumerate(zip(animals["id"].tolist(), rigs.tolist(), strict=True)):
            last, now = before.get(number), Pose(time, look, rig, motions[k], spots[k])
            if (
                last
                and (last.rig or rig or last.fade or last.model != look)
                and last.motions.shape == now.motions.shape
            ):
                if last.rig and not rig and animals["death"][k]:  # A carcass stays as Bullet left it.
                    motions[k], now = last.motions_for(now), now._replace(rig=last.rig)
                    if ashore[k]:
                        ground = sandbox.crater.land.ground.height_at(*places[k, :2])
                        shrinking = scales[k] / last.spot[3] if last.model == look else 1
                        spots[k, 2] = ground + (last.spot[2] - ground) * shrinking
                else:
                    now = eased(last, now, bool(animals["recording_depth"][k] > 0))
            self._poses[number] = now
        return motions, spots

    def _draw(self, sandbox: Sandbox, herd: Herd, motions: Array, spots: Array, time: float) -> None:
        look, model, proportions = herd.body_type.look, herd.model, herd.model.proportions
        if look not in self._views:
            markings = [layer.pattern not in PLAIN for layer in look.coat.layers]
            self._views[look] = CrowdView(
                self._canvas, model.likeness, model.tiles, model.paint, proportions.variations, markings
            )
        self._views[look].root.unstash()
        heads = proportions.retargeter.head.posed(motions, herd.weights)[:, 0]
        states = appearance.body_states(sandbox, herd.animals, model.likeness, heads, time)
        appearance.colour(states, herd.animals, self.tints)
        weights = np.hstack([herd.weights, proportions.fur_weights(herd.fur)])
        furriest_first = np.argsort(-herd.fur, kind="stable")
        for level, batch in enumerate(self._views[look].levels):
            at = furriest_first[herd.levels[furriest_first] == level]
            shown, furred = motions[at], int((herd.fur[at] > SHORTEST_TUFTS[level]).sum())
            if level == 0 and len(at):
                faces = appearance.face_motions(
                    sandbox, herd.animals[at], model.likeness, shown, herd.turns[at], herd.places[at], time
                )
                faces = proportions.retargeter.fitted_faces(shown, faces, herd.weights[at])
                shown = np.concatenate([shown, NO_MOTION[None].repeat(len(at), 0), faces], axis=1)
            batch.show(shown, quaternions(herd.turns[at]), spots[at], states[at], weights[at], furred)


def _pose_from_bullet(sandbox: Sandbox, herd: Herd, share: float, motions: Array, places: Array) -> tuple[Array, Array]:
    """Overwrite the places of those that Bullet moves, and their motions unless their rigs are of another look.

    Returns the scale of each rig that gave a pose, or 0, and how high over the ground each place is when it stands.
    """
    animals, nearby = herd.animals, sandbox.nearby
    scales, stand_heights = np.zeros(len(animals)), animals["stand_height"].copy()
    for k in np.flatnonzero(np.isin(animals["id"], list(nearby.reports))):
        report, rig = nearby.reports[animals["id"][k]], nearby.shown_rigs[animals["id"][k]]
        places[k], stand_heights[k] = _between(report.centres, share), rig.scale * rig.body_type.row["stand_height"][0]
        if rig.body_type.look == herd.body_type.look and len(report.poses[0]) == len(herd.body_type.profile.dead.poses):
            poses, scales[k] = _between(report.poses, share), rig.scale
            poses[:, 3, :3] = (poses[:, 3, :3] - places[k]) / rig.scale
            poses[..., :3] = poses[..., :3] @ herd.turns[k]
            motions[k] = herd.model.posed(poses, report.furls, float(animals["biting"][k]))
    return scales, stand_heights


def interpolated(sandbox: Sandbox, share: float) -> tuple[Array, Array]:
    """Every animal's place and heading, between the last two ticks."""
    animals = sandbox.animals
    now = animals["previous"] + (np.column_stack([animals["place"], animals["heading"]]) - animals["previous"]) * share
    return now[:, :3], now[:, 3]


def _between(samples: Array, share: float) -> Array:
    k = min(int(at := share * (len(samples) - 1)), len(samples) - 2)
    blend: Array = samples[k] + (samples[k + 1] - samples[k]) * (at - k)
    return blend
