"""Mutations that add, remove, duplicate and swap limbs, segments, fins and wings, and grafts between two parents."""

from collections.abc import Callable, Sequence

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import placing
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Bone, Detail, Fin, Joint, Link, Part, Pin, Segment, Wing
from oe.blueprint.parts.base import Seated, joint_count
from oe.blueprint.parts.skeleton.bone import Limb
from oe.geometry.frames import about_x, vec
from oe.geometry.shells import FORMS
from oe.mods.catalogue import load_catalogue
from oe.search.mutation.mutator import Mutator, limb_name, limbs_of
from oe.search.mutation.swaps import as_bone, as_segment

FLANK, BACK, TIP = (1.0, 0.0, -0.2), (0.0, 0.0, 1.0), (0.0, 0.0, 0.0)
# By element: the catalogue's limbs that may sprout, and where on the body's section each does.
SPROUTS = {
    "land": dict.fromkeys(("leg", "foreleg", "runner-leg", "sprawled-leg", "spider-leg", "arm", "tentacle"), FLANK),
    "water": {"tail-fin": TIP, "flukes": TIP, "flipper": FLANK, "side-fin": FLANK, "back-fin": BACK},
    "air": {"feathered-wing": (0.8, 0.0, 0.6), "skin-wing": (0.8, 0.0, 0.6), "tail-fan": TIP},
}
SITES = {"flank": FLANK, "back": BACK, "tail": TIP}
ORNAMENTS = ("plate", "spike-detail", "thorn", "scute", "quills", "plume", "crest", "frill", "lump")
OWN_ELEMENT = 0.8  # How often a new limb is one for the element that it is bred in.


def add_limb(m: Mutator, at: float | None = None) -> str:
    element = m.element if m.element and m.happens(OWN_ELEMENT) else m.pick(list(SPROUTS))
    sprouts = [(f"base:{name}", offset) for name, offset in SPROUTS[element].items()]
    sprouts += _modded(lambda root: root.limb_element == element)
    name, offset = ("base:box-link", (0.0, 0.0, -1.0)) if m.blueprint.is_machine else m.pick(sprouts)
    item, root = load_catalogue().items[name], m.blueprint.root.id
    rail, size = lay_out(m.blueprint).rails[root], m.factor(0.2) * (1.6 if isinstance(item.pieces[0], Wing) else 1)
    site = rail.site(0.0 if offset == TIP else _roomy_place(m) if at is None else at, vec(*offset))
    if offset == TIP:  # A tail fin replaces any other, and is sized by the body, not by the tail's tip.
        size *= 0.4 * rail.radii[:, 1].max() / site.radii[1]
        for old in (limb[0] for limb in m.limbs(True) if isinstance(limb[0], Fin) and limb[0].at < 0.1):
            m.blueprint = edits.delete(m.blueprint, old.id)
    pieces = [piece.scaled(size, size) for piece in item.pieces]
    if pieces[0].is_sheet:
        layers = m.blueprint.coat.layers
        pieces[0] = pieces[0].changed(tint=layers[0].colour, fringe=layers[-1].second)
    m.blueprint, _ = placing.attach(m.blueprint, pieces, root, site.position, item.fit)
    return f"new {item.name.lower()}" + "s" * (offset[0] > 0)


def _modded(suits: Callable[[Part], bool]) -> list[tuple[str, tuple[float, float, float]]]:
    """The items that mods offer to evolution, each with the place on the body where it sprouts."""
    items = (pair for pair in load_catalogue().items.items() if suits(pair[1].pieces[0]))
    return [(name, SITES[item.sprouts]) for name, item in items if item.sprouts != "never"]


def _roomy_place(m: Mutator) -> float:
    taken = [getattr(limb[0], "at", 0.5) for limb in m.limbs(locked_too=True)]
    places: list[float] = m.rng.uniform(0.28, 0.78, 3).tolist()
    return max(places, key=lambda at: min((abs(at - other) for other in taken), default=0))


def remove_limb(m: Mutator) -> str:
    name = m.name_of(limb := m.pick(m.limbs()))
    m.blueprint = edits.delete(m.blueprint, limb[0].id)
    return f"lost its {name}"


def duplicate_limb(m: Mutator) -> str:
    limb = placing.self_contained(m.pick(m.limbs(locked_too=True)))
    twin = [limb[0].changed(at=getattr(limb[0], "at", 0.5) + m.step(0.12)), *limb[1:]]
    m.blueprint, _ = placing.graft(m.blueprint, [part.changed(locked=False) for part in twin], limb[0].parent)
    return f"doubled {m.name_of(limb)}"


def swap_limb(m: Mutator) -> str:
    """Replace a limb by a copy of another of the creature's own, or by a new one."""
    name, others = m.name_of(limb := m.pick(m.limbs())), m.limbs(locked_too=True)
    m.blueprint, at = edits.delete(m.blueprint, limb[0].id), getattr(limb[0], "at", 0.5)
    if m.happens(0.6) or m.blueprint.is_machine:
        return f"{add_limb(m, max(at, 0.2))} for its {name}"
    other = m.pick([other for other in others if other != limb and type(other[0]) is type(limb[0])])
    _graft(m, other, 1.0, limb[0])
    return f"{name} like its others"


def _long_bone(m: Mutator) -> Part:
    """A limb's bone, segment or link, but not a chain of many bones."""
    return m.pick([part for limb in m.limbs() for part in limb[:7] if part.needs_joint and not joint_count(part)])


def add_segment(m: Mutator) -> str:
    """Split a bone in two, with a new joint between the halves."""
    bone, bend = _long_bone(m), m.step(0.3)
    carried = m.blueprint.children(bone.id)
    hinge = Pin(id=1) if isinstance(bone, Link) else Joint(id=1, ranges=placing.ELBOW)
    upper, lower = (bone.scaled(0.55, 1).rotated(about_x(turn)) for turn in (bend, -bend))
    if isinstance(upper, Bone) and isinstance(lower, Bone):
        upper = upper.changed(taper=upper.taper**0.5)
        lower = lower.changed(taper=upper.taper, girth=upper.girth * upper.taper)
    m.change(upper)
    m.blueprint, joint = placing.graft(m.blueprint, [hinge, lower.changed(id=2, parent=1, marks=())], bone.id)
    new = m.blueprint.children(joint)[0].id
    m.change(*(part.changed(parent=new) for part in carried if getattr(part, "at", 1) > 0.5))
    m.blueprint = edits.square_hinges(m.blueprint, [new])
    return "a new limb segment"


def remove_segment(m: Mutator) -> str:
    """Remove a bone, and stretch the bone above to take its place."""
    bone = _long_bone(m)
    joint = m.blueprint.part(bone.parent)
    above = m.pick([part for part in m.blueprint.parts if part.id == joint.parent and part.needs_joint])
    if isinstance(above, Limb) and isinstance(bone, Limb):
        layout = lay_out(m.blueprint)
        tip = layout.rails[bone.id].points[-1]
        handle = above.handles(layout.sites[above.id], layout.rails[above.id], None)[0]
        m.change(above.dragged(handle, tip, layout.sites[above.id]))
    m.change(*(part.changed(parent=above.id) for part in m.blueprint.children(bone.id)))
    m.blueprint = edits.delete(m.blueprint, joint.id)
    return "lost a limb segment"


def swap_segments(m: Mutator) -> str:
    limb, form = m.pick(m.limbs()), int(m.rng.integers(FORMS // 2))
    shells = [part for part in limb if isinstance(part, Segment)]
    m.change(*map(as_bone, shells) if shells else (as_segment(p, form) for p in limb[:7] if isinstance(p, Bone)))
    return f"{'soft' if shells else 'shelled'} {m.name_of(limb)}"


def change_ornament(m: Mutator) -> str:
    if (worn := m.free(Detail)) and m.happens(0.25 * len(worn)):
        m.blueprint = edits.delete(m.blueprint, (lost := m.pick(worn)).id)
        return f"lost its {lost.form}"
    stock = [(f"base:{name}", BACK) for name in ORNAMENTS]
    name, offset = m.pick(stock + _modded(lambda root: root.sprouts_as_ornament))
    item, root = load_catalogue().items[name], m.blueprint.spine.id
    point = lay_out(m.blueprint).rails[root].site(m.rng.uniform(0.5, 0.8) * any(offset), vec(*offset)).position
    m.blueprint, new = placing.attach(m.blueprint, item.pieces, root, point)
    m.change(m.blueprint.part(new).changed(symmetry="repeated", count=m.rng.integers(1, 7), spacing=-0.06))
    return f"new {item.name.lower()}"


def graft_from(m: Mutator, donor: Blueprint) -> str:
    """Graft on one of the donor's limbs, sized to suit. It replaces the nearest limb of its kind, if that is near."""
    limb = m.pick([limb for limb in limbs_of(donor) if limb not in m.limbs(locked_too=True)])
    at, own = getattr(limb[0], "at", 0.5), lay_out(m.blueprint).rails[m.blueprint.root.id]
    rivals = [other[0] for other in m.limbs(locked_too=True) if type(other[0]) is type(limb[0])]
    nearest = min(rivals, key=lambda rival: abs(getattr(rival, "at", 0.5) - at), default=None)
    if nearest and abs(getattr(nearest, "at", 0.5) - at) < (0.2 if isinstance(nearest, Joint) else 0.12):
        m.blueprint = edits.delete(m.blueprint, nearest.id)
    else:
        nearest = None
    size = float(own.radii[:, 1].max() / lay_out(donor).rails[donor.root.id].radii[:, 1].max())
    _graft(m, limb, 1.0 if 0.7 < size < 1.4 else size, nearest)
    return f"its other parent's {limb_name(donor, limb)}"


def _graft(m: Mutator, limb: Sequence[Part], size: float, place: Part | None) -> None:
    pieces = [part.scaled(size, size).changed(locked=False) for part in placing.self_contained(limb)]
    if isinstance(place, Seated):
        pieces[0] = pieces[0].changed(at=place.at)
    m.blueprint, _ = placing.graft(m.blueprint, pieces, m.blueprint.root.id)
