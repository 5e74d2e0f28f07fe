"""Giving any body a working set of organs, and joining its organs with tubes."""

from typing import Literal, NamedTuple

from oe.blueprint import edits
from oe.blueprint.blood import Blood
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import organ_edits, placing
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Fat, Organ
from oe.blueprint.parts import organs as kinds
from oe.blueprint.parts.organs import Cargo
from oe.body import flight
from oe.body.components import BODIES, LEGS, SURFACES
from oe.body.grow import grow
from oe.body.jets import only_jets
from oe.body.report import hindrances
from oe.body.swimming import beats_upwards
from oe.core.errors import InputError
from oe.geometry.frames import length
from oe.habitat.conditions import EARTH
from oe.mods.catalogue import load_catalogue
from oe.physiology.diet import diet_of, set_diet, suited_diet
from oe.physiology.organ_sites import OrganSites
from oe.physiology.species import systems_of
from oe.physiology.tubes import Plumbing

TINY_BODY = 0.002  # kg. A lighter body breathes as an insect does.
LIGHTEST_WHALE = 20.0  # kg. A heavier swimmer whose tail beats up and down is given lungs, as whales have.
HEAVY = 300.0  # kg. Past this, heart and lungs are made larger, since each kilogram of them does less.
BELLY_FAT = Fat(id=1, at=0.5, offset_z=-1.0, spread=1.6, thickness=0.4)


class UsualSite(NamedTuple):
    """Where a kind of organ belongs. Offsets are in the radii of the flesh."""

    where: float | Literal["skull", "snout"]  # or a share of the belly, from its rear
    right: float = 0.0
    ahead: float = 0.0
    up: float = 0.0


USUAL_SITES: dict[type[Organ], UsualSite] = {
    kinds.Pump: UsualSite(0.84, up=-0.42),
    kinds.Filter: UsualSite(0.36, 0.42, up=0.5),
    kinds.Gill: UsualSite(0.95, 1.0, up=-0.15),
    kinds.Lung: UsualSite(0.78, 0.42, up=0.22),
    kinds.Tracheae: UsualSite(0.75, up=0.25),
    kinds.Nostril: UsualSite("snout", ahead=0.6, up=0.8),
    kinds.Mouth: UsualSite("snout", ahead=0.75, up=-0.65),
    kinds.Stomach: UsualSite(0.5, -0.3, up=0.1),
    kinds.Liver: UsualSite(0.6, 0.15, up=-0.38),
    kinds.Intestine: UsualSite(0.27, up=-0.2),
    kinds.Vent: UsualSite(0.0, up=-1.0),
    kinds.Brain: UsualSite("skull", up=0.2),
    kinds.Gland: UsualSite(0.12, 0.42, up=0.35),
    kinds.BroodSac: UsualSite(0.38, up=-0.45),
    kinds.Transfer: UsualSite(0.06, up=-1.0),
}
# Each organ is joined to the first of these kinds that the body has.
FEEDERS: dict[type[Organ], tuple[Cargo, tuple[type[Organ], ...]]] = {
    kinds.Lung: ("air", (kinds.Nostril, kinds.Mouth)),
    kinds.Nostril: ("air", (kinds.Lung,)),
    kinds.Stomach: ("food", (kinds.Mouth,)),
    kinds.Intestine: ("food", (kinds.Stomach, kinds.Mouth)),
    kinds.Liver: ("food", (kinds.Stomach, kinds.Intestine)),
    kinds.Vent: ("food", (kinds.Intestine, kinds.Stomach)),
    kinds.Mouth: ("food", (kinds.Stomach, kinds.Intestine)),
    kinds.Gland: ("seed", (kinds.BroodSac, kinds.Transfer)),
    kinds.BroodSac: ("seed", (kinds.Transfer,)),
    kinds.Transfer: ("seed", (kinds.Gland,)),
}


def stock_organ(name: str) -> Organ:
    organ = load_catalogue().items[f"base:{name}"].pieces[0]
    assert isinstance(organ, Organ)
    return organ


def new_animal() -> Blueprint:
    """What a player starts from: a bare spine with organs, and a place to store more than a day's food."""
    animal = fit_organs(edits.new_creature())
    return placing.graft(animal, [BELLY_FAT], animal.root.id)[0]


def fit_organs(blueprint: Blueprint) -> Blueprint:
    """As `fit_stock_organs`, with the gut set for the diet that it had, or else for one that suits its body."""
    fitted = fit_stock_organs(blueprint)
    diet = diet_of(systems_of(blueprint)) if organ_edits.organs_of(blueprint) else None
    return set_diet(fitted, diet or suited_diet(systems_of(fitted)))


def fit_stock_organs(blueprint: Blueprint) -> Blueprint:
    """Replace a body's organs with a set that suits where it can go: the air, the water or the land."""
    if blueprint.is_rooted:
        raise InputError("A plant needs no organs: its leaves are its gut, lungs and blood.")
    blueprint = blueprint.changed(parts=tuple(p for p in blueprint.parts if not p.is_internal))
    world = grow(blueprint)
    cannot, mass = hindrances(world, EARTH), float(world[BODIES]["mass"][0])
    flies, legless = len(flight.flapping_shoulders(world)) > 1, not len(world[LEGS])
    swims = legless and not flies and not cannot["swim"] and len(blueprint.parts) > 1
    finned, jets = swims and len(world[SURFACES]) > 0, swims and only_jets(world)
    whale = finned and beats_upwards(world) and not jets and mass > LIGHTEST_WHALE
    fish = (finned or jets) and not whale
    names = ["great-heart" if flies else "simple-heart" if fish else "heart", "kidney"]
    if mass < TINY_BODY and not fish:
        names = ["tube-heart", "tubules", "tracheae", "nostril"]
    elif not fish:
        names += ["bird-lung" if flies else "lung", "nostril"]
    names += ["gill"] * (swims and not whale)
    names += ["mouth", "stomach", "liver", "intestine", "cloaca", "brain", "ovary", "sprayer" if fish else "genitals"]
    size = max(mass / HEAVY, 1) ** 0.1
    sites = OrganSites(blueprint)
    blueprint = blueprint.changed(blood=Blood(circulation="open" if "tracheae" in names else "closed"))
    for organ in map(stock_organ, names):
        sized = organ.changed(size=min(size, 1.5)) if organ.supplies_oxygen else organ
        blueprint, _ = add_organ(blueprint, sized, sites)
    return connect_organs(blueprint)


def at_usual_site(organ: Organ, sites: OrganSites) -> Organ:
    where, right, ahead, up = USUAL_SITES[type(organ)]
    site = getattr(sites, where) if isinstance(where, str) else sites.belly(where)
    up = up if organ.superficial else min(max(up, -0.5), 0.5)
    placed: Organ = site.holding(organ, right, ahead, up)
    return placed


def add_organ(blueprint: Blueprint, organ: Organ, sites: OrganSites | None = None) -> tuple[Blueprint, int]:
    organ = at_usual_site(organ, sites or OrganSites(blueprint))
    return placing.graft(blueprint, [organ], organ.parent)


def move_to_usual_site(blueprint: Blueprint, organ_id: int) -> Blueprint:
    organ = blueprint.part(organ_id)
    assert isinstance(organ, Organ)
    return edits.replace(blueprint, at_usual_site(organ, OrganSites(blueprint)))


def connect_organs(blueprint: Blueprint) -> Blueprint:
    """Take out the tubes that are wrong, and lay those that are missing."""
    for tube in Plumbing(blueprint).flaws:
        blueprint = edits.delete(blueprint, tube)
    organs, sites = organ_edits.organs_of(blueprint), lay_out(blueprint).sites
    wanted = [(o, *FEEDERS[kind]) for kind in FEEDERS for o in organs if isinstance(o, kind)]
    if blueprint.blood.circulation == "open":
        wanted += [(o, "blood", (kinds.Pump,)) for o in organs if o.needs_conduit]
    for organ, cargo, feeders in wanted:
        others = next((found for kind in feeders if (found := [o.id for o in organs if isinstance(o, kind)])), [])
        if others and not Plumbing(blueprint).reaches(organ.id, cargo, others):
            nearest = min(others, key=lambda k: length(sites[k].position - sites[organ.id].position))
            blueprint, _ = organ_edits.join(blueprint, organ.id, nearest)
    return blueprint
