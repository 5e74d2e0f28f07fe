"""What a body can do harm with, and how much harm it can take."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from oe.blueprint.parts import Block, Head
from oe.blueprint.parts.organs import Mouth
from oe.blueprint.sketch import Role, Shape
from oe.body.components import AXES, BODIES, BONES, COLLIDERS, FITTINGS, LEGS, LINKS, ORGANS
from oe.body.reduction import spine_count
from oe.body.rig import carried_links
from oe.control import components as stretches
from oe.control.components import HABITS
from oe.control.grip.tables import GRIPS
from oe.control.strike import tables
from oe.control.strike.tables import HARMS, SPIKES, WEAPONS
from oe.core.arrays import Array
from oe.core.world import NO_ROW, World
from oe.geometry.frames import length
from oe.physiology.faculties import faculties, is_hunter
from oe.physiology.grips import JAW_MUSCLE
from oe.physiology.muscles import STRESS
from oe.physiology.systems import OrganSystems

# These are set for play, so that a hunter kills its own weight in about five bites, and a horse in about twelve kicks.
TOUGHNESS = 10.0  # joules of blows that kill, for each kilogram
BITE_WORK, GUMS = 40.0, 0.15  # The joules of a bite for each kilogram of head, and the share of that with no teeth.
BEAK_KEENNESS = 0.5  # The least share of a full bite that a beak gives.
PURCHASE = 2.0  # Full teeth sink in, and so hold with this many times the force that closes the jaws.
BLOW_WORK = 8.0  # The joules of a blunt blow for each kilogram of the limb, neck or tail that swings it.
HEAVIEST_SWUNG = 0.07  # No more than this share of a body's mass counts for that.
SHARPNESS = {"feet": 1.0, "arms": 1.0, "tail": 0.5, "hooves": 2.0, "claws": 2.5, "horns": 2.0, "club": 2.5}
VENOM = 3.0  # The joules of a full sting, for each kilogram of the body that makes the venom.
# The lengths that give a full effect: teeth and horns against the head's size, claws against their limb's reach, and
# a sting or a club against the body's size.
KEENEST, LONGEST_HORN, LONGEST_CLAW, LONGEST_STING = 0.16, 1.0, 0.08, 0.04
TUSK, STUB = 0.7, 0.3  # Of the head's size: a longer tooth is a tusk, which gores, and a shorter horn is no weapon.
# A contact is a weapon's within these distances: of the head's size, and of a limb's or a tail's reach.
JAW_ZONE, HORN_ZONE, LIMB_ZONE = 1.2, 1.5, 0.4
THINNEST_HORN = 0.06  # in its radius against its length. A thinner one is a bristle.
# A weapon, and a mouth, go unused below these shares of the harm of the best one at the same end of the body.
WORTH_USING, WORTH_BITING = 0.4, 0.2
LIMB_ROLES = (Role.LIMB.value, Role.HAND.value, Role.TENTACLE.value)

WeaponRow = dict[str, Any]


class Weapon(NamedTuple):
    """One tooth, claw, hoof, horn, sting or club."""

    kind: str  # a WeaponKind
    link: int
    tip: Array  # in the rest pose
    length: float


class Weaponry(NamedTuple):
    weapons: list[Weapon]
    bite: float = 0.0  # J
    mouth: Array = np.zeros(3)  # Where it bites, in the rest pose,
    head: float = 0.0  # and the size of the head round that, in metres.
    head_link: int = 0
    bite_kind: int = tables.JAWS  # TEETH, BEAK or JAWS
    keenness: float = 0.0  # The bite's share of what that head would give with full teeth.


def weaponry_of(systems: OrganSystems) -> Weaponry:
    """The hard parts that a rigged body is armed with, and its bite."""
    world, parts, weapons = systems.world, systems.blueprint.parts, _hard_parts(systems)
    mouths = [row for row, organ in zip(world[ORGANS], systems.parts, strict=True) if isinstance(organ, Mouth)]
    if not mouths:
        return Weaponry(weapons)
    bones, mouth = world[BONES], mouths[0]["start"]
    link = int(bones["link"][mouths[0]["bone"]])
    while world[LINKS]["role"][link] == Role.JAW:
        link = int(world[LINKS]["parent"][link])
    on_head = (bones["link"] == link) | (world[LINKS]["parent"][bones["link"]] == link)  # A shell may be a block too.
    skull = np.isin(bones["role"], (Role.HEAD.value, Role.JAW.value)) & on_head
    skull[mouths[0]["bone"]] = True
    head = float(bones["volume"][skull].sum() ** (1 / 3))
    jaws = any(isinstance(part, Head) for part in parts) or Role.JAW.value in bones["role"]
    teeth = [weapon.length for weapon in weapons if weapon.kind == "teeth" and weapon.length < TUSK * head]
    mandibles = [weapon.length for weapon in weapons if weapon.link == link and not jaws]
    keenness = GUMS + (1 - GUMS) * min(max(teeth + mandibles, default=0) / (KEENEST * head), 1) ** 2
    keenness, kind = keenness if faculties(systems).jawed else GUMS, tables.TEETH if teeth else tables.JAWS
    bare = any(isinstance(part, Block) and part.is_bare for part in parts)
    if not teeth and (bare or any(_is_beak(weapon, link, mouth) for weapon in weapons)):
        keenness, kind = max(keenness, BEAK_KEENNESS), tables.BEAK
    return Weaponry(
        weapons, BITE_WORK * keenness * float(bones["mass"][skull].sum()), mouth, head, link, kind, keenness
    )


def add_weapons(systems: OrganSystems) -> None:
    """Give a rigged body with grips its rows of WEAPONS and SPIKES."""
    world, can = systems.world, faculties(systems)
    swings = _Swings(world, arms := weaponry_of(systems))
    own = [weapon for weapon in arms.weapons if weapon.kind in ("horns", "sting")]
    world.add(SPIKES, 0, len(own), **{key: [getattr(spike, key) for spike in own] for key in ("link", "tip", "length")})
    found = [*swings.mouth(can.jawed), *swings.horns(), *swings.legs(), *swings.arms(), *swings.ends()]
    used = [row for row in found if _is_worth_using(row, found, is_hunter(can))]
    for row, weapon in zip(world.add(WEAPONS, 0, len(used)), used, strict=True):
        for key, value in weapon.items():
            row[key] = value


def strongest_hold(world: World) -> float:
    """The most newtons with which the one body in a World holds another."""
    return float(world[WEAPONS]["hold"].max(initial=0))


def best_blows(world: World) -> list[float]:
    """The joules of its best bite or blow at what is ahead of it, and at what is behind."""
    weapons = world[WEAPONS]
    return [float(weapons["work"][weapons["facing"] == facing].max(initial=0)) for facing in (1, -1)]


def _is_worth_using(row: WeaponRow, found: list[WeaponRow], hunts: bool) -> bool:
    """A hunter uses all that can seize. Any other animal does not bite if it has hooves, or horns and no teeth."""
    share = row["work"] / max(other["work"] for other in found if other["facing"] == row["facing"])
    if row["hold"] and (hunts or row["kind"] not in tables.MOUTHS):
        return True
    if row["kind"] in tables.MOUTHS:
        kinds = {other["kind"] for other in found}
        gores = row["kind"] == tables.JAWS and tables.HORNS in kinds and share < 1
        return share > WORTH_BITING and not (gores or tables.HOOVES in kinds)
    return bool(share > WORTH_USING)


def _hard_parts(systems: OrganSystems) -> list[Weapon]:
    world, parts = systems.world, {part.id: part for part in systems.blueprint.parts}
    bones, fittings = world[BONES], world[FITTINGS]
    pointed_detail = (fittings["shape"] == Shape.DETAIL.value) & (fittings["form"][:, 1] == 0)
    hard = np.isin(fittings["shape"], (Shape.SPIKE.value, Shape.MODEL.value, Shape.HOOF.value)) | pointed_detail
    weapons = []
    for row in fittings[hard & ~fittings["inner"]]:
        kind = parts[int(row["part"])].weapon
        if kind and (kind != "horns" or row["size"][2] > THINNEST_HORN * row["size"][1]):
            tip = row["start"] + row["frame"][:, 1] * row["size"][1] + row["bend"]
            named = "hooves" if row["shape"] == Shape.HOOF else kind
            weapons.append(Weapon(named, int(bones["link"][row["bone"]]), tip, length=float(row["size"][1])))
    return weapons


def _is_beak(weapon: Weapon, head_link: int, mouth: Array) -> bool:
    """Whether it is a horn that points straight ahead from the mouth."""
    across, ahead, up = weapon.tip - mouth
    in_line = abs(across) < 0.01 * weapon.length and ahead > 0 and abs(up) < 0.6 * weapon.length
    return bool(weapon.kind == "horns" and weapon.link == head_link and in_line)


class _Swings:
    """Each method gives the rows of WEAPONS for one way of striking."""

    def __init__(self, world: World, arms: Weaponry) -> None:
        self._world, self._arms, self._links, self._carried = world, arms, world[LINKS], carried_links(world)
        self._size = float((world[BODIES]["high"] - world[BODIES]["low"]).max())
        jointed, stretch, trunk = world[AXES]["link"], world[HABITS]["stretch"], int(world[BODIES]["trunk"][0])
        neck = jointed[stretch == stretches.NECK]
        self._shoulders = max(int(self._links["parent"][neck.min()]), 0) if len(neck) else len(self._links)
        self._hips = min(int(jointed[stretch == stretches.TAIL].max(initial=0)), trunk)
        self._skull = arms.head_link

    def mouth(self, jawed: bool) -> Iterator[WeaponRow]:
        if (arms := self._arms).bite:
            hold = STRESS * JAW_MUSCLE * arms.head**2 * PURCHASE * arms.keenness**0.75 * jawed
            row = self._chain(self._skull, arms.mouth, arms.bite_kind) | {"facing": 1}
            yield row | {"radius": JAW_ZONE * arms.head, "work": arms.bite, "hold": hold}

    def horns(self) -> Iterator[WeaponRow]:
        """Horns and tusks are swung by the neck."""
        arms = self._arms
        own = [weapon for weapon in arms.weapons if self._on_head(weapon) and weapon.kind in ("horns", "teeth")]
        own = [weapon for weapon in own if weapon.length > (TUSK if weapon.kind == "teeth" else STUB) * arms.head]
        if own := [weapon for weapon in own if not _is_beak(weapon, self._skull, arms.mouth) or weapon.kind == "teeth"]:
            longest = max(own, key=lambda weapon: weapon.length)
            brow = self._surface(self._skull, longest.tip * (0, 1, 1))
            row = self._blow(self._skull, brow, "horns", longest.length / (LONGEST_HORN * arms.head))
            yield row | {"radius": HORN_ZONE * arms.head, "facing": 1, "tip": longest.tip * (0, 1, 1)}

    def legs(self) -> Iterator[WeaponRow]:
        """The front legs strike ahead, and the hind ones behind. A biped kicks ahead."""
        legs = self._world[LEGS]
        for number, leg in enumerate(legs):
            if leg["rank"] in (0, legs["rank"].max()) and len(legs) > 1 and leg["limb_axes"]:
                link = int(leg["tip_link"])
                row = self._limb_blow(link, leg["tip"], "feet")
                yield row | {"leg": number, "facing": 1 if leg["rank"] == 0 else -1}

    def arms(self) -> Iterator[WeaponRow]:
        """The limbs and tentacles that it does not stand on. One with a hand or suckers can seize."""
        links, grips = self._links, self._world[GRIPS]
        tips = ~np.isin(np.arange(len(links)), links["parent"]) & np.isin(links["role"], LIMB_ROLES)
        for link in np.flatnonzero(tips).tolist():
            first = self._limb_root(link)
            if not self._carried[first, [*self._world[LEGS]["tip_link"], self._skull]].any():
                point = self._surface(link, 2 * links["centre"][link] - links["pivot"][link])
                hold = grips["on_thing"][self._carried[first, grips["link"]]].max(initial=0)
                trails = not self._world[BONES]["side"][links["bone"][first]] and point[1] < links["pivot"][first, 1]
                yield self._limb_blow(link, point, "tail" if trails and not hold else "arms") | {"hold": hold}

    def ends(self) -> Iterator[WeaponRow]:
        """Stings and clubs, wherever they are, and the tail."""
        armed = (weapon for weapon in self._arms.weapons if weapon.kind in ("sting", "club"))
        own = {weapon.link: weapon for weapon in sorted(armed, key=lambda weapon: weapon.length)}
        for link, weapon in own.items():
            point, share = self._surface(link, weapon.tip), min(weapon.length / (LONGEST_STING * self._size), 1)
            if weapon.kind == "club":
                yield self._blow(link, point, "club", share)
            else:
                yield self._chain(link, point, tables.STING) | {"work": VENOM * share * self._links["mass"].sum()}
        if self._hips > 1 and min(own, default=self._hips) >= self._hips:
            spikes = [weapon.length for weapon in self._arms.weapons if weapon.kind == "horns" and weapon.link == 0]
            point = self._surface(0, 2 * self._links["centre"][0] - self._links["pivot"][1])
            share = max(spikes, default=0) / (LONGEST_STING * self._size)
            yield self._blow(0, point, "horns", share) if share > STUB else self._blow(0, point, "tail")

    def _on_head(self, weapon: Weapon) -> bool:
        return bool(self._arms.bite) and weapon.link == self._skull

    def _limb_blow(self, link: int, point: Array, blunt: str) -> WeaponRow:
        own = [weapon for weapon in self._arms.weapons if self._carried[link, weapon.link] or weapon.link == link]
        if any(weapon.kind == "hooves" for weapon in own):
            return self._blow(link, point, "hooves")
        claws = max((weapon.length for weapon in own if weapon.kind == "claws"), default=0)
        share = claws / (LONGEST_CLAW * self._chain(link, point, 0)["reach"])
        return self._blow(link, point, "claws", share) if claws else self._blow(link, point, blunt)

    def _blow(self, link: int, point: Array, name: str, share: float = 1.0) -> WeaponRow:
        """`share` is how much of the full sharpness of its kind it has."""
        row, bones = self._chain(link, point, HARMS.index(name)), self._world[BONES]
        first = max(self._path(row["base"], link)[:2])
        swung = bones["mass"][self._carried[first, bones["link"]]].sum() if row["base"] != link else np.inf
        sharpness = 1 + (SHARPNESS[name] - 1) * min(share, 1)
        return row | {"work": BLOW_WORK * sharpness * min(swung, HEAVIEST_SWUNG * bones["mass"].sum())}

    def _chain(self, link: int, point: Array, kind: int) -> WeaponRow:
        path = self._path(base := self._base(link), link)
        corners = np.vstack([self._links["pivot"][np.maximum(path[:-1], path[1:]).astype(int)], point])
        reach = max(np.linalg.norm(np.diff(corners, axis=0), axis=1).sum(), 0.05 * self._size)
        behind = point[1] < self._world[BODIES]["centre"][0, 1] and base <= self._hips
        place = {"link": link, "point": point, "base": base, "root": corners[0], "reach": reach, "leg": NO_ROW}
        place["tip"] = point
        return place | {"kind": kind, "radius": LIMB_ZONE * reach, "facing": -1 if behind else 1, "hold": 0.0}

    def _base(self, link: int) -> int:
        """A limb swings from its own root. Anything else swings with the neck or the tail that it is on."""
        links = self._links
        if links["role"][link] in (*LIMB_ROLES, Role.FOOT) and link != self._skull:
            return max(int(links["parent"][self._limb_root(link)]), 0)
        while links["bone"][link] >= spine_count(self._world):
            link = int(links["parent"][link])
        return max(min(link, self._shoulders), self._hips)

    def _limb_root(self, link: int) -> int:
        links = self._links
        while link and links["role"][parent := int(links["parent"][link])] in (*LIMB_ROLES, Role.FOOT) and parent:
            link = parent
        return link

    def _path(self, base: int, link: int) -> list[int]:
        """The links from one to another, with both."""
        if base == link:
            return [base]
        if link > base:
            return [*self._path(base, int(self._links["parent"][link])), link]
        return [base, *self._path(int(self._links["parent"][base]), link)]

    def _surface(self, link: int, towards: Array) -> Array:
        """The point of a link's colliders that is nearest to a point."""
        own = self._world[COLLIDERS][self._world[COLLIDERS]["link"] == link]
        if not len(own):
            return towards
        centres, radii = own["ends"].reshape(-1, 3), own["radii"].ravel()
        nearest = (np.linalg.norm(towards - centres, axis=1) - radii).argmin()
        way = towards - centres[nearest]
        return np.array(centres[nearest] + way * min(radii[nearest] / (length(way) + 1e-12), 1))
