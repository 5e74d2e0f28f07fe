"""What a sandbox's animals show besides their poses: the shape of their bodies, their wounds and their faces."""

import numpy as np

from game.crater.breathing import flank_swell
from game.ecosystem import components as c
from game.ecosystem import condition
from game.ecosystem.genes.coats import colour_matrices
from game.ecosystem.genes.genome import MARKINGS
from game.ecosystem.sandbox import Sandbox
from game.scenes.sandbox.gesture_clips import gapes
from oe.body.pose import pinched
from oe.control.gesture import rhythms
from oe.control.gesture.kinds import SLEEPING
from oe.core.arrays import Array, Table
from oe.geometry.frames import smoothstep
from oe.mesh.coverings.face import ASLEEP, EXPRESSIONS, blinks
from oe.mesh.coverings.morphs import BODY_STATE
from oe.mesh.coverings.simplified import LodModel

HEAD_SCALING = -0.45  # A head's share of the body's length goes with stature to this power.
UNFOLDING, FOLDED = 1.2, 0.4  # A newborn takes this many seconds to unfold, from this share of its size.
OFFSET = 1.7  # seconds between one animal's blink and the next's
FRIGHT, WEARY = 0.2, 0.6  # The pain and the panting that show in the face.
Tints = dict[int, tuple[float, float, float]]  # red, green and blue from 0 to 1, by animal id


def unfolded(sandbox: Sandbox, animals: Table) -> Array:
    """The share of its size at which each is drawn, which is 1 but for a moment after its birth."""
    seconds = animals["age"] * sandbox.registry.body_types["day_length"][animals["body_type"]]
    return np.where(animals["stature"] < 1, FOLDED + (1 - FOLDED) * smoothstep(0, UNFOLDING, seconds), 1.0)


def body_states(sandbox: Sandbox, animals: Table, model: LodModel, heads: Array, time: float) -> Table:
    """A row of BODY_STATE for each of these animals, which share a model. `heads` are the middles of theirs."""
    states, youth = np.zeros(len(animals), BODY_STATE), condition.youth(animals)
    if not len(animals):
        return states
    adult = sandbox.registry.body_types[animals["body_type"][0]]
    states["fat"] = (condition.fatness(animals) - model.blueprint.fatness) * (1 - youth) * adult["mortal"]
    states["brood"], states["youth"] = condition.belly(sandbox, animals, time), youth
    if adult["moment"]:  # Each is a whole number of pants out of step, so that its flanks keep time with its jaws.
        moments = time / (adult["moment"] * animals["stature"] ** 0.25) + rhythms.PANT * animals["id"]
        states["breath"] = flank_swell(moments, animals["panting"]) * (animals["death"] == 0)
    states["wounds"] = animals["marks"]
    if model.head and youth.any():
        states["head"] = heads
        states["head_growth"] = animals["stature"] ** HEAD_SCALING - 1
    return states


def colour(states: Table, animals: Table, tints: Tints | None) -> None:
    """Give each animal's row of BODY_STATE the coat that its genes make, or its tint if it has one."""
    states["colour_change"][..., :3] = colour_matrices(animals["genes"]) - np.eye(3)
    states["markings_change"] = animals["genes"][:, MARKINGS] - 1
    if tints and (tinted := {k: tints[number] for k, number in enumerate(animals["id"].tolist()) if number in tints}):
        states["colour_change"][list(tinted), :, :3] = -np.eye(3)
        states["colour_change"][list(tinted), :, 3] = list(tinted.values())


def face_motions(
    sandbox: Sandbox, animals: Table, model: LodModel, motions: Array, turns: Array, places: Array, time: float
) -> Array:
    """The motions of the face's extra bones. Each animal has its row of `turns` and of `places`."""
    assert model.face
    sights = (animals["attention"] - places) / animals["stature"][:, None]
    sights[~animals["attending"] | (animals["death"] > 0)] = np.nan
    skeletons = pinched(motions.reshape(-1, 2, 4), 0.0).reshape(motions.shape)
    moods = expressions(animals, model, time)
    moods[:, -1] = gapes(
        animals, sandbox.registry.body_types["moment"][animals["body_type"]], time, sandbox.time - time
    )
    return model.face.crowd_motions(skeletons, moods, (sights[:, None] @ turns)[:, 0])


def expressions(animals: Table, model: LodModel, time: float) -> Array:
    """Each animal's `Expression`, as a row."""
    faces = np.tile(EXPRESSIONS[model.blueprint.mood], (len(animals), 1))
    faces[animals["panting"] > WEARY] = EXPRESSIONS["tiredness"]
    faces[animals["action"] == c.BITE] = EXPRESSIONS["anger"]
    faces[(animals["action"] == c.FLEE) | (animals["held"] > 0) | (animals["pain"] > FRIGHT)] = EXPRESSIONS["fear"]
    shut = np.maximum(blinks(time + OFFSET * animals["id"]), animals["death"] > 0)
    shut = np.maximum(shut, animals["recording_depth"] * (animals["recording"] == SLEEPING))
    return np.asarray(faces + (np.array(ASLEEP) - faces) * shut[:, None])
