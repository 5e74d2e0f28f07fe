"""An animal's heat balance. Heat leaves through its flesh, its fat, its fur and the air, one after the other."""

from game.ecosystem import components as c
from game.ecosystem.climate import CORE, FAT_RESISTANCE, FLESH_RESISTANCE, FUR_RESISTANCE, SKIN, STILL_AIR
from game.ecosystem.components import GroundGrids
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.places import patch_of
from oe.core.elements import WATER
from oe.core.vectors import Row
from oe.physiology.rates import FAT_ENERGY

FREEZING, FEVER = -2.0, 41.0  # C: the coldest core of a cold-blooded body, and the hottest of any
# Against its resting burn: the heat that daily life gives for nothing, the most that shivering adds to that, and the
# most that panting sheds.
DAILY_HEAT, SHIVERING, PANTING = 2.0, 2.0, 4.0
PANTING_COST = 0.15  # The share of the heat that it sheds which panting burns.
WATER_FILM, WET_FUR = 0.01, 0.15  # m2 K/W, and the share of its warmth that fur keeps under water
FLESH_DENSITY, FAT_DENSITY = 1000.0, 920.0  # kg/m3
DEADLY_DAYS, RECOVERY_DAYS = 1.5, 2.0  # to die of a shortfall of its whole resting burn, and to get over the worst


@kernel
def balance_heat(animal: Row, body: Row, ground: GroundGrids, state: Row) -> None:
    """Set what an animal burns to keep its temperature, and by how much that falls short.

    The young huddle and are brooded, so they fare as they will when grown.
    """
    wet = animal.element == WATER
    air = state.air_temperature + ground.warmth[patch_of(ground, animal.place[0], animal.place[1])]
    animal.temperature, animal.warming, animal.exposure = state.water_temperature if wet else air, 0.0, 0.0
    if not animal.needy or animal.protected:
        return
    share = animal.flesh_capacity / animal.adult_flesh_capacity  # of an adult's rates
    radius = 2 * animal.adult_mass / FLESH_DENSITY / animal.adult_surface
    fur = FUR_RESISTANCE * animal.fur * radius
    outside = WET_FUR * fur + WATER_FILM if wet else fur + STILL_AIR
    fat = FAT_RESISTANCE * animal.fat / share / FAT_ENERGY / FAT_DENSITY / animal.adult_surface
    inside = SKIN + FLESH_RESISTANCE * radius + fat
    made, surface = DAILY_HEAT * animal.basal, animal.adult_surface * share
    lacking = surface * ((CORE if body.warm_blooded else FREEZING) - animal.temperature) / (inside + outside) - made
    excess = made - surface * (FEVER - animal.temperature) / outside  # Flushed skin takes heat past flesh and fat.
    if lacking > 0:
        animal.warming = min(lacking, SHIVERING * animal.basal * animal.condition)
        animal.exposure = lacking - animal.warming
    elif excess > 0:
        shed = min(excess, PANTING * animal.basal * (not wet))
        animal.warming, animal.exposure = PANTING_COST * shed, shed - excess


@kernel
def feel_weather(animal: Row, days: float) -> int:
    """Let an animal chill, overheat or recover. Returns the cause if that kills it, and otherwise 0."""
    if animal.exposure:
        animal.chill += animal.exposure / animal.basal * days / DEADLY_DAYS
    else:
        animal.chill -= max(min(animal.chill, days / RECOVERY_DAYS), -days / RECOVERY_DAYS)
    return c.FROZE if animal.chill >= 1 else c.OVERHEATED if animal.chill <= -1 else 0
