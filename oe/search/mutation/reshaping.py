"""Mutations that keep a body's parts, and change their proportions, joints, muscle, tendons, organs and coat."""

import colorsys
import math

from oe.blueprint import edits
from oe.blueprint.coat import CoatLayer
from oe.blueprint.edits import coat_edits, tissue_edits
from oe.blueprint.layout import lay_out
from oe.blueprint.parameters import parameters, rgb
from oe.blueprint.parts import Joint, Organ, Part, Solid, Spine
from oe.blueprint.parts.base import Seated, ranges_of
from oe.blueprint.parts.organs import Gill
from oe.blueprint.parts.skeleton.joint_runs import TAIL_MOTIONS
from oe.body.grow import grow
from oe.body.report import leg_parts
from oe.core.errors import InputError
from oe.geometry.frames import vec
from oe.mods.catalogue import load_catalogue
from oe.physiology.fit import add_organ, connect_organs, stock_organ
from oe.search.mutation.mutator import Mutator
from oe.search.mutation.swaps import with_tier_of

UNSHAPED = {*parameters(Seated), "muscle", "tendon", "motor", "mass", "x", "y", "z"}
SIDEWAYS = ("heading", "spread", "roll")  # These would turn a part on the centre line into a pair.


def _more(factor: float, more: str, less: str) -> str:
    return more if factor > 1 else less


def stretch_limbs(m: Mutator) -> str:
    """Change the length or girth of one limb, or of all jointed limbs together so that a walker stays level."""
    limb, factor, lengthwise = m.pick(m.limbs()), m.factor(0.19), m.happens(0.55)
    together = isinstance(limb[0], Joint) and m.happens(0.6)
    parts = [part for other in m.limbs() if isinstance(other[0], Joint) for part in other] if together else limb
    m.change(*(part.scaled(factor, 1) if lengthwise else part.scaled(1, factor) for part in parts))
    word = _more(factor, "longer", "shorter") if lengthwise else _more(factor, "thicker", "thinner")
    return f"{word} {'limbs' if together else m.name_of(limb)}"


def move_limb(m: Mutator) -> str:
    root = (limb := m.pick(m.limbs()))[0]
    if not 0 < (at := getattr(root, "at", 0)) < 1:
        raise InputError("It sits on an end.")
    m.change(root.changed(at=at + (step := m.step(0.035))))
    return f"{m.name_of(limb)} set {'forward' if step > 0 else 'back'}"


def reshape_part(m: Mutator) -> str:
    """Change any one number of a part, within its declared range."""
    part = m.pick([part for part in m.blueprint.parts if part.mutates_shape and not part.locked])
    centred = lay_out(m.blueprint).is_central(part.id) or m.blueprint.movement.planar
    fixed = {*UNSHAPED, *part.fixed, *(SIDEWAYS if centred else ())}
    declared = m.pick([p for p in parameters(type(part)).values() if p.kind is float and p.name not in fixed])
    value = getattr(part, declared.name)
    if declared.unit == "m":
        value *= m.factor(0.2)
    else:
        value += m.step(0.14 if declared.unit == "rad" else 0.08 * (declared.high - declared.low))
    m.change(part.changed(**{declared.name: value}))
    return f"new {part.label.lower()} {declared.label.lower()}"


def _stretch_of(m: Mutator) -> tuple[Spine, float, str]:
    spine, at = m.pick(m.free(Spine)), float(m.rng.random())
    return spine, at, "tail" if at < 0.3 else "body" if at < 0.75 else "neck"


def _weights(spine: Spine, at: float) -> list[float]:
    last = len(spine.points) - 1
    return [math.exp(-(((k / last - at) / max(0.22, 0.7 / last)) ** 2)) for k in range(last + 1)]


def swell_body(m: Mutator) -> str:
    spine, at, where = _stretch_of(m)
    factor = m.factor(0.2)
    name = m.pick(("girth", "girth", "width", "top", "bottom"))
    shares = zip(spine.points, _weights(spine, at), strict=True)
    m.change(spine.changed(points=tuple(p.changed(**{name: getattr(p, name) * factor**share}) for p, share in shares)))
    words = {"girth": ("stouter", "slimmer"), "width": ("wider", "narrower")}.get(name, ("deeper", "flatter"))
    return f"{_more(factor, *words)} {where}"


def stretch_body(m: Mutator) -> str:
    (spine, at, where), factor, rise = _stretch_of(m), m.factor(0.25), m.step(0.2) * m.happens(0.3)
    places = [spine.points[0].place]
    for before, point, share in zip(spine.points, spine.points[1:], _weights(spine, at)[1:], strict=False):
        chord = point.place - before.place
        places.append(places[-1] + (chord + vec(0, -chord[2], chord[1]) * rise * share) * factor**share)
    shift = spine.points[middle := len(places) // 2].place - places[middle]
    m.change(spine.changed(points=tuple(p.moved(place + shift) for p, place in zip(spine.points, places, strict=True))))
    return f"{_more(factor, 'longer', 'shorter')} {where}"


def change_joint(m: Mutator) -> str:
    jointed = [(p, r) for p in m.blueprint.parts if not p.locked and (r := ranges_of(p)) and r.joint_class != "fused"]
    near = [(part, ranges) for part, ranges in jointed if len(m.blueprint.branch(part.id)) > 3 or part.parent < 2]
    (part, ranges), factor = m.pick(near or jointed), m.factor(0.25)
    if m.happens(0.5):
        m.change(part.changed(ranges=ranges.changed(lever=ranges.lever * factor)))
        return _more(factor, "a stronger joint", "a quicker joint")
    for axis, span in enumerate(ranges.spans):
        ranges = ranges.with_stop(axis, 0, span[0] * factor).with_stop(axis, 1, span[1] * factor)
    m.change(part.changed(ranges=ranges))
    return _more(factor, "a looser joint", "a tighter joint")


def change_tail(m: Mutator) -> str:
    spine = m.pick(m.free(Spine))
    m.change(spine.changed(tail=max(spine.tail, 0.2) + m.step(0.04), tail_motion=m.pick(TAIL_MOTIONS)))
    return "a new tail motion"


def change_muscle(m: Mutator) -> str:
    factor = m.factor(0.25)
    if m.happens(0.35):
        spine, at, where = _stretch_of(m)
        shares = zip(spine.points, _weights(spine, at), strict=True)
        m.change(spine.changed(points=tuple(p.changed(muscle=p.muscle * factor**share) for p, share in shares)))
        return f"{_more(factor, 'more', 'less')} muscle in its {where}"
    parts: list[Part] = [p for limb in m.limbs() for p in limb] if m.happens(0.5) else m.pick(m.limbs())
    m.change(*(p.changed(**{k: getattr(p, k) * factor}) for p in parts for k in ("muscle", "motor") if hasattr(p, k)))
    return f"{_more(factor, 'more', 'less')} muscle in its limbs"


def change_tendons(m: Mutator) -> str:
    step, limbs = m.step(0.5), m.limbs() if m.happens(0.5) else [m.pick(m.limbs())]
    in_legs = {part.id for limb in limbs for part in limb} & {*leg_parts(grow(m.blueprint))}
    m.blueprint = tissue_edits.add_tendon(m.blueprint, in_legs, step)
    return f"{'thicker' if step > 0 else 'thinner'} tendons"


def add_gills(m: Mutator) -> str:
    """Only for a body that is bred in water, and has none."""
    if m.element != "water" or any(isinstance(part, Gill) for part in m.blueprint.parts):
        return ""
    m.blueprint = connect_organs(add_organ(m.blueprint, stock_organ("gill"))[0])
    return "gills"


def change_organ(m: Mutator) -> str:
    organ = m.pick([part for part in m.blueprint.parts if isinstance(part, Organ) and not part.locked])
    if gills := add_gills(m):
        return gills
    if m.happens(0.6):
        m.change(organ.changed(size=organ.size * (factor := m.factor(0.25))))
        return f"a {_more(factor, 'larger', 'smaller')} {organ.tier.name.lower()}"
    stock = (item.pieces[0] for item in load_catalogue().items.values())
    new = m.pick([other for other in stock if isinstance(other, Organ) and type(other) is type(organ)])
    m.change(with_tier_of(organ, new))
    return f"a new {new.tier.name.lower()}"


def change_coat(m: Mutator) -> str:
    turn, layers = m.step(0.06), m.blueprint.coat.layers

    def turned(colour: str) -> str:
        hue, saturation, value = colorsys.rgb_to_hsv(*rgb(colour))
        return coat_edits.hex_colour(hue + turn, saturation, value)

    if m.blueprint.is_machine:
        m.change(*(link.changed(tint=turned(link.tint)) for link in m.blueprint.parts if isinstance(link, Solid)))
        return "new paint"
    if m.happens(0.55):
        new: list[CoatLayer] = [
            own
            if own.pattern == "countershading"
            else own.changed(colour=turned(own.colour), second=turned(own.second))
            for own in layers
        ]
        m.blueprint = coat_edits.with_layers(m.blueprint, new)
        return "a new hue"
    if m.happens(0.2):
        m.blueprint = edits.set_pelt(m.blueprint, grows=(grows := m.pick(("nothing", "fur", "feathers"))), length=0.3)
        return grows.replace("nothing", "bare skin")
    pattern, top = m.pick(coat_edits.BOLD), layers[-1]
    fresh = coat_edits.new_layer(pattern, layers[0].colour).changed(seed=m.rng.integers(1000))
    kept = layers[:-1] if top.pattern in coat_edits.BOLD and len(layers) > 1 else layers
    m.blueprint = coat_edits.with_layers(m.blueprint, [*kept, fresh.changed(scale=fresh.scale * m.factor(0.3))])
    return f"new {pattern}"
