"""A body's whole outside: its meshes, and the extra bones and particles that move them."""

import copy
import math
from typing import NamedTuple

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import mark_edits
from oe.blueprint.sketch import Shape
from oe.body.components import BONES, FITTINGS, MEMBRANES, WEBS
from oe.body.growth.depots import swollen
from oe.body.growth.membranes import make_membranes
from oe.body.growth.webs import make_webs
from oe.body.pose import after, pinched
from oe.core.arrays import Array
from oe.core.world import World
from oe.geometry.frames import dual_quaternions, length, rigid_motions, vec
from oe.geometry.mesh import Mesh, joined
from oe.habitat.conditions import EARTH_GRAVITY
from oe.mesh.coverings.cloth import Cloth, Weather
from oe.mesh.coverings.face import EXPRESSIONS, Expression, Face
from oe.mesh.coverings.fur import make_fur
from oe.mesh.coverings.garments import Garments
from oe.mesh.coverings.plants import make_plant_meshes
from oe.mesh.coverings.plates import is_plated
from oe.mesh.coverings.tailoring import cut_pieces
from oe.mesh.coverings.tightness import shaped
from oe.mesh.fittings import make_fittings
from oe.mesh.models import make_models
from oe.mesh.skin_attributes import paint_coat
from oe.mods.catalogue import load_catalogue

NO_MOTION = np.array([[(0, 0, 0, 1.0), (0, 0, 0, 0)]])  # the motion of a bone that has not moved
SWING_DAMPING = 0.25
BENDING_WIND = 9.0  # m/s, at which plants lean half as far as they can


class FrameState(NamedTuple):
    """All that moves the face, cloth, webs and plants in one frame, besides the skeleton."""

    seconds: float = 0.0  # since the last frame
    expression: Expression = EXPRESSIONS["calm"]
    watching: Array | None = None
    weather: Weather = Weather()
    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)  # Where the motions' own origin is, in the weather's frame.
    breeze: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)  # on plants, as `sway.glsl` takes it


def breeze(flow: Array, wet: bool, seconds: float) -> tuple[float, float, float, float]:
    """The `breeze` input of `sway.glsl`, for a flow of air or water. Water always surges, slowly."""
    x, y, _ = (1.5 * flow / (length(flow) + BENDING_WIND / (12 if wet else 1))).tolist()
    return x, y, 0.7 if wet else 0.12 + 0.25 * float(np.hypot(x, y)), seconds * (0.7 if wet else 1.9)


class Outfit:
    """All of a creature's outer meshes.

    Extra bones come after the skeleton's: one that never moves, then the face's, then one for each web's slack.
    """

    def __init__(self, blueprint: Blueprint, world: World, skin: Mesh, plated: bool = False) -> None:
        """A `plated` outfit leaves out the skin, fur and shells, which the plated style draws as sprites."""
        self.still_bone, self._webs, fittings = len(world[BONES]), world[MEMBRANES], world[FITTINGS]
        self.face = face = Face(world, self.still_bone + 1)
        self.has_eyes = face.has_eyes
        outer = ~fittings["inner"] & (fittings["shape"] != Shape.EYEBALL.value) & ~(is_plated(world) & plated)
        self.models, self.materials, replaced = make_models(blueprint, world)
        moulded, outer = fittings["part"][fittings["shape"] == Shape.MODEL.value], outer & ~replaced
        shells = make_fittings(fittings[outer & fittings["coated"]])
        gloss = shells.vertices["paint"][:, 3].copy()
        paint_coat(shells.vertices, world[BONES])
        shells.vertices["paint"][:, 1], shells.vertices["trim"][:, 0] = 0.9, -gloss
        fattened = swollen(shaped(skin, blueprint, world), world, blueprint.fatness)
        body_skin = joined([] if plated else [fattened])
        hard = make_fittings(fittings[outer & ~fittings["coated"]])
        self.fur = (
            joined([]) if plated else make_fur(body_skin, blueprint, world, make_fittings(fittings[is_plated(world)]))
        )
        self.skin = joined([face.chins.bind(face.bind_brows(body_skin)), shells, face.lids()])
        webs = make_membranes(self._webs, self.still_bone + 1 + face.bone_count)
        own_webs = make_webs(world[WEBS][~np.isin(world[WEBS]["part"], moulded)])
        self.outer = joined([hard, face.eyeballs(), own_webs, webs])
        self.wood, self.leaves, self.outlines = make_plant_meshes(blueprint, world)
        pieces = list(cut_pieces(blueprint, world, fattened.vertices))
        self.cloth = Cloth(pieces, world, fattened.vertices) if pieces else None
        self._garments = Garments(self.cloth, self.still_bone) if self.cloth else None
        self.garments = self._garments.mesh if self._garments else joined([])
        self._slack_state: tuple[Array, Array] | None = None  # Where each web's slack is, and how fast it moves.

    def copy(self) -> "Outfit":
        """An outfit that shares this one's meshes, but whose cloth and webs move by themselves."""
        twin = copy.copy(self)
        twin.cloth, twin._garments, twin.garments = copy.deepcopy((self.cloth, self._garments, self.garments))
        return twin

    def reset(self) -> None:
        """Hang cloth and webs afresh at the next `move`. Call this when the body teleports."""
        self._slack_state = None
        if self.cloth:
            self.cloth.reset()

    def move(self, skeleton: Array, frame_state: FrameState) -> Array:
        """Returns the motions of all bones, and brings `garments` up to date."""
        skeleton, origin = self.face.with_jaws(skeleton, frame_state.expression.jaw), np.array(frame_state.origin)
        if self.cloth and self._garments:
            self.cloth.advance(pinched(skeleton, 0.0), origin, frame_state.seconds, frame_state.weather)
            self._garments.follow(origin)
        face = self.face.motions(pinched(skeleton, 0.0), frame_state.expression, frame_state.watching)
        return np.concatenate([skeleton, NO_MOTION, face, self._web_motions(skeleton, frame_state, origin)])

    def _web_motions(self, skeleton: Array, frame_state: FrameState, origin: Array) -> Array:
        """The slack of a web is a pendulum, which hangs from the middle of its free edge."""
        webs = self._webs
        if not len(webs):
            return NO_MOTION[:0]
        ends = skeleton[webs["bones"][:, :, -1]]
        ends[:, 1] *= np.sign((ends[:, 0, 0] * ends[:, 1, 0]).sum(1) + 1e-12)[:, None, None]
        carriers, sags = ends.mean(1), webs["sag"][:, None] + 1e-12
        rotations, shifts = rigid_motions(carriers)
        middles = (rotations @ webs["ribs"][:, :, -1].mean(1)[..., None])[..., 0] + shifts + origin
        places, speeds = self._slack_state or (middles - vec(0, 0, 1) * sags, np.zeros_like(middles))
        if seconds := frame_state.seconds:
            weather = frame_state.weather
            drag = 1 - np.exp(-SWING_DAMPING * seconds * np.sqrt(EARTH_GRAVITY / sags) * math.sqrt(weather.air))
            speeds = speeds + (weather.wind - speeds) * drag - vec(0, 0, weather.gravity * seconds)
            hanging = places + speeds * seconds - middles
            moved = middles + hanging * np.minimum(sags / (np.linalg.norm(hanging, axis=1, keepdims=True) + 1e-30), 1)
            places, speeds = moved, (moved - places) / seconds
        self._slack_state, swung = (places, speeds), places - middles + rotations[:, :, 2] * sags
        return after(dual_quaternions(np.tile(np.eye(3), (len(webs), 1, 1)), swung), carriers)


def outfit_key(blueprint: Blueprint, world: World) -> tuple[object, ...]:
    """All that an outfit's meshes depend on, besides the skin. Paint and the coat's colours are not in it."""
    unpainted = mark_edits.clear_marks(blueprint, ("paint", "erase"))
    return load_catalogue(), world, unpainted.parts, unpainted.pelt, unpainted.blood, unpainted.fatness


class OutfitCache:
    """Keeps the last outfit, at rest, for as long as only its colours change."""

    def __init__(self, plated: bool = False) -> None:
        self._plated = plated
        self._last: tuple[tuple[object, ...], Mesh, Outfit] | None = None

    def get(self, blueprint: Blueprint, world: World, skin: Mesh, rough: bool = False) -> Outfit:
        """In a `rough` one, cloth starts from how it last hung, which is quicker than settling it afresh."""
        key, last = outfit_key(blueprint, world), self._last
        if last and last[0] == key and last[1] is skin:
            return last[2]
        outfit = Outfit(blueprint, world, skin, self._plated)
        if last and last[1] is skin:  # The body is the same, so its cloth hangs as it did.
            outfit.cloth, outfit._garments, outfit.garments = last[2].cloth, last[2]._garments, last[2].garments
        elif rough and last and last[2].cloth and outfit.cloth:
            outfit.cloth.start_from(last[2].cloth)
        outfit.move(NO_MOTION.repeat(len(world[BONES]), axis=0), FrameState(expression=EXPRESSIONS[blueprint.mood]))
        self._last = key, skin, outfit
        return outfit
