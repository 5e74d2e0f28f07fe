"""Bodies with one gross fault each, which no controller could make up for."""

from oe.blueprint import edits
from oe.blueprint.edits import movement_edits
from oe.blueprint.movement import Skill
from oe.blueprint.parts import Bone, Foot, Joint
from oe.blueprint.ranges import even_ranges
from oe.control.skills import shape_of
from oe.physiology.fit import fit_organs
from oe.sim.simulation import rigged
from scenarios.bodies import four_legged, of_kind


def sound():
    return fit_organs(four_legged())


def hips(blueprint):
    """The hind pair's joint, and the front pair's."""
    return sorted((part for part in blueprint.children(1) if isinstance(part, Joint)), key=lambda joint: joint.at)


def feeble():
    """Its legs have a tenth of the usual muscle, under a body of eighteen tonnes."""
    body = edits.scale(sound(), 5)
    return edits.replace(body, *(bone.changed(muscle=0.1) for bone in of_kind(body, Bone)))


def front_heavy():
    """All four legs are on its tail, further from its weight than they can reach."""
    hind, front = hips(body := sound())
    return edits.replace(body, hind.changed(at=0.02), front.changed(at=0.12))


def stiff_legged():
    """No joint of a leg turns more than a degree."""
    body = sound()
    return edits.replace(body, *(joint.changed(ranges=even_ranges(x=1, z=1)) for joint in of_kind(body, Joint)))


def statue(body):
    """Nothing turns more than a degree, so whether it stays up depends on its shape alone."""
    stiff = (part.changed(ranges=even_ranges(x=1, z=1)) for part in of_kind(body, Joint | Foot))
    return edits.replace(body, *stiff, body.spine.changed(ranges=body.spine.ranges.as_class("fused")))


def narrow_statue():
    """Its feet are almost in one line."""
    body = sound()
    body = edits.replace(body, *(hip.changed(offset_x=0.12) for hip in hips(body)))
    return statue(edits.replace(body, *(bone.changed(spread=0) for bone in of_kind(body, Bone))))


def front_heavy_statue():
    """Its weight is a little ahead of its toes, and it has a thick tail."""
    hind, front = hips(body := sound())
    tip, *others = body.spine.points
    body = edits.set_values(body, 1, points=(tip.changed(girth=0.15), *others))
    return statue(edits.replace(body, hind.changed(at=0.25, offset_x=1), front.changed(at=0.39, offset_x=1)))


def dawdler():
    """It has learned to walk at a third of its pace."""
    body = sound()
    skill = Skill(way="walk", dials=(("walking speed", -7.0),), shape=shape_of(rigged(body)))
    return movement_edits.set_skill(body, skill)
