"""The seven methods in which genes get from a male to a female."""

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.kinship import can_interbreed
from game.ecosystem.kernels.places import distance
from game.ecosystem.kernels.senses import FEW, GAMETES, LIVING, SIRES, Surroundings, group_of
from game.ecosystem.kernels.spatial_index import AWAY, ROW, nearest
from oe.core.elements import WATER
from oe.core.vectors import Row, clamp

TOUCHING, SPRAY_IN_AIR, SPRAY_IN_WATER, DEPOSITING = 0.8, 1.5, 4.0, 4.0  # Ranges, in the pair's mean size.
GAMETE_SEARCH = 40  # in the female's adult size
SHEDDING_DAYS = 0.5  # between two releases of gametes
WINDBORNE = 0.3  # Pollen drifts at this share of the wind.


@kernel
def court(scene: Surroundings, state: Row, medium: Row) -> None:
    """Drift pollen, mark the males that shed gametes, and fertilise the females that sperm has reached."""
    for gamete in scene.gametes:
        if gamete.method == c.POLLEN:
            gamete.place[0] += WINDBORNE * medium.wind[0] * rates.THINK_SECONDS
            gamete.place[1] += WINDBORNE * medium.wind[1] * rates.THINK_SECONDS
    for animal in scene.animals:
        body = scene.body_types[animal.body_type]
        if animal.can_breed and body.male and not animal.cooldown:
            near = animal.action == c.BREED and distance(animal.place, animal.target_place) < DEPOSITING * animal.size
            methods = body.male & (c.POLLEN | c.SPORES | c.DEPOSITED * near)
            animal.shedding = methods & -methods  # The lowest bit.
            animal.cooldown = SHEDDING_DAYS * body.day_length if methods else 0.0
        if animal.can_breed and body.female and (animal.biting or not animal.driven):
            _seek_fertilisation(scene, animal, body, state)


@kernel
def lacks_territory(scene: Surroundings, animal: Row, state: Row) -> bool:
    """Whether a hunter has too many of its own kind round it to breed. It counts itself among the FEW."""
    if not (state.territory and scene.body_types[animal.body_type].hunts):
        return False
    group, reach = group_of(LIVING, animal.species), state.territory * animal.size
    return nearest(scene.spatial, group, animal.place[0], animal.place[1], reach, scene.found, FEW) == FEW


@kernel
def _seek_fertilisation(scene: Surroundings, dam: Row, body: Row, state: Row) -> None:
    found, x, y = scene.found, dam.place[0], dam.place[1]
    for k in range(
        nearest(scene.spatial, group_of(SIRES, dam.species), x, y, 2 * SPRAY_IN_WATER * dam.size, found, FEW)
    ):
        sire = scene.animals[int(found[k, ROW])]
        methods = body.female & scene.body_types[sire.body_type].male
        away = 2 * distance(dam.place, sire.place) / (dam.size + sire.size)
        willing = sire.action == c.BREED and (sire.biting or not sire.driven)
        sprayed = willing and away < (SPRAY_IN_WATER if dam.element == sire.element == WATER else SPRAY_IN_AIR)
        met = c.ANY_CONTACT | c.ORGAN_CONTACT * (willing and dam.action == c.BREED) if away < TOUCHING else 0
        reached = sire.id != dam.id and methods & (met | c.SPRAYED * sprayed)
        if reached and can_interbreed(dam.genes, sire.genes, state):
            _conceive(dam, body, state, sire.id, sire.strain, sire.generation, sire.genes)
            return
    for k in range(nearest(scene.spatial, group_of(GAMETES, dam.species), x, y, GAMETE_SEARCH * body.size, found, FEW)):
        gamete = scene.gametes[int(found[k, ROW])]
        reached = gamete.method & body.female and found[k, AWAY] < gamete.reach and gamete.sire != dam.id
        if reached and gamete.expiry and can_interbreed(dam.genes, gamete.sire_genes, state):
            _conceive(dam, body, state, gamete.sire, gamete.sire_strain, gamete.sire_generation, gamete.sire_genes)
            gamete.expiry *= gamete.method != c.DEPOSITED  # She takes the packet.
            return
    if body.female & body.male & c.SELF:
        _conceive(dam, body, state, dam.id, dam.strain, dam.generation, dam.genes)


@kernel
def _conceive(dam: Row, body: Row, state: Row, sire: int, strain: int, generation: int, genes: Row) -> None:
    dam.can_breed, dam.due = False, state.time + rates.GESTATION_DAYS * body.day_length
    dam.provision = 1.0 if body.hunts else clamp((1 - dam.hunger) / (1 - rates.FED_ENOUGH), rates.LEAST_PROVISION, 1.0)
    dam.sire, dam.sire_strain, dam.sire_generation = sire, strain, generation
    for k in range(len(genes)):
        dam.sire_genes[k] = genes[k]
