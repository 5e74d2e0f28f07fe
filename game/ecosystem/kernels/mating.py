"""The seven ways in which genes get from a male to a female."""

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.kernels.index import nearest
from game.ecosystem.kernels.places import gap
from game.ecosystem.kernels.senses import FEW, PARCELS, SIRES, Scene
from oe.core.compiler import kernel
from oe.core.vectors import Row

TOUCHING, SPRAY_IN_AIR, SPRAY_IN_WATER, DEPOSITING = 0.8, 1.5, 4.0, 4.0  # in their mean size
SHEDDING_DAYS = 0.5
SECONDS = rates.TICK * rates.THINK_EVERY
WINDBORNE = 0.3  # Pollen drifts at this share of the wind.


@kernel
def court(scene: Scene, state: Row, medium: Row) -> None:
    for parcel in scene.parcels:
        if parcel.method == c.POLLEN:
            parcel.place[0] += WINDBORNE * medium.wind[0] * SECONDS
            parcel.place[1] += WINDBORNE * medium.wind[1] * SECONDS
    for animal in scene.animals:
        form = scene.forms[animal.form]
        if animal.ready and form.male and not animal.busy:
            near = animal.action == c.BREED and gap(animal.place, animal.spot) < DEPOSITING * animal.size
            ways = form.male & (c.POLLEN | c.SPORES | c.DEPOSITED * near)
            animal.shedding = ways & -ways
            animal.busy = SHEDDING_DAYS * form.day if ways else 0.0
        if animal.ready and form.female and (animal.biting or not animal.driven):
            _receive(scene, animal, form, state)


@kernel
def _receive(scene: Scene, dam: Row, form: Row, state: Row) -> None:
    found, x, y = scene.found, dam.place[0], dam.place[1]
    for k in range(nearest(scene.lookup, SIRES + dam.species, x, y, 2 * SPRAY_IN_WATER * dam.size, found, FEW)):
        sire = scene.animals[int(found[k, 1])]
        ways, away = form.female & scene.forms[sire.form].male, 2 * gap(dam.place, sire.place) / (dam.size + sire.size)
        willing = sire.action == c.BREED and (sire.biting or not sire.driven)
        sprayed = willing and away < (SPRAY_IN_WATER if dam.way == sire.way == 1 else SPRAY_IN_AIR)
        met = c.ANY_CONTACT | c.ORGAN_CONTACT * (willing and dam.action == c.BREED) if away < TOUCHING else 0
        if sire.id != dam.id and ways & (met | c.SPRAYED * sprayed):
            _conceive(dam, form, state, sire.id, sire.strain, sire.generation, sire.genes)
            return
    for k in range(nearest(scene.lookup, PARCELS + dam.species, x, y, 40 * form.size, found, FEW)):
        parcel = scene.parcels[int(found[k, 1])]
        if parcel.method & form.female and found[k, 0] < parcel.reach and parcel.sire != dam.id and parcel.until:
            _conceive(dam, form, state, parcel.sire, parcel.sire_strain, parcel.sire_generation, parcel.sire_genes)
            parcel.until *= parcel.method != c.DEPOSITED  # She takes the packet.
            return
    if form.female & form.male & c.SELF:
        _conceive(dam, form, state, dam.id, dam.strain, dam.generation, dam.genes)


@kernel
def _conceive(dam: Row, form: Row, state: Row, sire: int, strain: int, generation: int, genes: Row) -> None:
    dam.ready, dam.due = False, state.time + rates.CARRYING_DAYS * form.day
    dam.sire, dam.sire_strain, dam.sire_generation = sire, strain, generation
    for k in range(len(genes)):
        dam.sire_genes[k] = genes[k]
