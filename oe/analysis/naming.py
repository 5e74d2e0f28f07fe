"""What a player would call the joints and parts of a rigged body. The World holds that one creature."""

from oe.blueprint.sketch import Role
from oe.body.components import BONES, LEGS, LINKS
from oe.body.growth.legs import limb_path
from oe.body.reduction import hip_vertebrae, spine_count
from oe.core.arrays import Table
from oe.core.world import World

SIDES = {1: "right ", -1: "left ", 0: ""}
RANKS = {1: ("",), 2: ("front ", "hind "), 3: ("front ", "middle ", "hind ")}  # by how many legs a side has
LEG_JOINTS = ("hip", "knee", "ankle")
NECK_START, TAIL_END = 0.8, 0.3  # along the spine, where there are no legs to tell by
ROLES = {
    Role.HEAD: "head",
    Role.LIMB: "arm",
    Role.FOOT: "wrist",
    Role.HAND: "wrist",
    Role.JAW: "jaw",
    Role.TENTACLE: "tentacle",
    Role.WING: "wing",
    Role.FIN: "fin",
}


def part_of(world: World, link: int) -> int:
    """The id of the blueprint part that a link begins with."""
    return int(world[BONES]["part"][world[LINKS]["bone"][link]])


def joint_name(world: World, link: int, sided: bool = True) -> str:
    """The name of the joint that turns a link, such as "left hind knee", or if it is not `sided`, "hind knee"."""
    name = link_name(world, link, SIDES if sided else dict.fromkeys(SIDES, ""))
    return "neck" if name == "head" else name


def underside_name(world: World, link: int) -> str:
    """The name of a link of the head or trunk, as seen from the ground."""
    name = link_name(world, link)
    return "chest" if name == "back" else name


def link_name(world: World, link: int, sides: dict[int, str] = SIDES) -> str:
    """A link of a leg goes by the joint at its top."""
    bones, row = world[BONES], int(world[LINKS]["bone"][link])
    for leg in world[LEGS]:
        path = limb_path(world, int(leg["last"]))
        if row == leg["foot"]:
            return leg_name(world, leg, "ankle", sides)
        if row in path:
            return leg_name(world, leg, LEG_JOINTS[min(path.index(row), len(LEG_JOINTS) - 1)], sides)
    role, side = Role(bones["role"][row]), int(bones["side"][row])
    if role == Role.SPINE:
        return _stretch_of_spine(world, row)
    if not side and role in (Role.LIMB, Role.TENTACLE):
        behind = bones["centre"][row, 1] < bones["centre"][: spine_count(world), 1].mean()
        return "tail" if behind else "trunk" if role == Role.TENTACLE else "neck"
    return sides[side] + ROLES[role]


def leg_name(world: World, leg: Table, joint: str = "leg", sides: dict[int, str] = SIDES) -> str:
    count, rank, side = int((world[LEGS]["side"] == leg["side"]).sum()), int(leg["rank"]), sides[int(leg["side"])]
    if count in RANKS:
        return f"{side}{RANKS[count][rank]}{joint}"
    return f"{_ordinal(rank + 1)} {side}{joint}"


def _stretch_of_spine(world: World, bone: int) -> str:
    count, hips = spine_count(world), hip_vertebrae(world)
    if bone >= count:  # on a fork
        return "neck" if world[BONES]["frame"][bone, 1, 1] > 0 else "tail"
    if bone <= (hips.min() if len(hips) else TAIL_END * count):
        return "tail"
    return "neck" if bone > (hips.max() if len(hips) > 2 else NECK_START * count) else "back"


def _ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
