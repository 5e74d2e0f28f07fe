"""Keeping each strain's trials near to its living members, so that the slopes never have far to scale them."""

import math

import numpy as np

from game.ecosystem import rates
from game.ecosystem.components import CRUISING, SPRINTING
from game.ecosystem.evolution.phenotypes import adults_of
from game.ecosystem.genes.genome import SIZE, SPREADS
from game.ecosystem.slopes import GAIT_GENES, SPEED, offsets_to
from game.ecosystem.species import Calibration, SpeciesRegistry, Strain, measured_part
from oe.core.arrays import Array, Table
from oe.core.elements import LAND, WATER

FEWEST = 8  # A strain with fewer alive keeps the trials that it has.
FIRST_SLOPES = 1.5  # The mean generation at which a released species' slopes are measured in Bullet.
# In a gene's spreads: how far the living may drift before the body is tried again, and before its slopes are. Genes
# that only change its look or scale it whole may go this many times as far.
BODY_DRIFT, SLOPE_DRIFT, LENIENCE = 2.5, 6.0, 2.0
TOLERANCES = SPREADS * np.where(GAIT_GENES & (np.arange(len(SPREADS)) != SIZE), 1, LENIENCE)
SLOPE_SHARE = 1 / 3  # Slopes take 16 trials, so they are measured again only for this share of a species, or more.
# They are also measured again once they have changed the logarithm of a sprint on land by this much. More muscle
# helps a weak runner greatly and a strong one hardly at all, so steep slopes soon stop being true.
SPRINT_DRIFT = 0.3
PACE_DRIFT = 0.2  # The body is also tried again when the slopes say that a speed's logarithm has changed by this much.
BODY_SECONDS, SLOPE_SECONDS = 20.0, 90.0  # of play, for the trials to run in the background
# A trial whose speeds are this far from what the slopes foretold, as a logarithm, is most often a chance stumble. It
# is believed once this many before it have said so too.
SURPRISE, MOST_DOUBTS = 0.2, 2
FORETOLD_SHARE = 0.5  # Any other trial has its own luck too, so what was foretold keeps this share of the say.
# A body that no longer reaches the ground, or has under this share of the top speed that was foretold, is first given
# to the second share of its strain: those that have drifted most.
CRIPPLED, PIONEERS = 0.65, 0.25
PIONEER_DRIFT = 1.25  # While the rest stay within this many spreads of that body, its trials stand for theirs.


def calibrate(registry: SpeciesRegistry, animals: Table, time: float, selection: bool) -> bool:
    """Start the trials that are needed, and adopt those that are due. Returns whether any body type has changed."""
    changed, is_alive = False, animals["death"] == 0
    for strain in list(registry.strains.values()):
        members = animals[(animals["strain"] == strain.number) & is_alive]
        if strain.pending and strain.pending.due <= time:
            registry.add_strain(_calibrated(registry, strain, strain.pending, animals))
            changed = True
        elif not strain.pending and len(members) >= FEWEST:
            share_of_species = len(members) / np.count_nonzero((animals["species"] == strain.species) & is_alive)
            needed = _needed(strain, members, share_of_species, time, selection)
            registry.strains[strain.number] = strain.changed(pending=needed)
        if pending := registry.strains[strain.number].pending:
            registry.job_queue.send(registry.job_for(strain, pending), pending.due)
    return changed


def _needed(
    strain: Strain, members: Table, share_of_species: float, time: float, selection: bool
) -> Calibration | None:
    genes, mean = np.array(strain.genes), measured_part(members["genes"].mean(0))
    if not strain.gait_slopes:
        varies = np.ptp(members["genes"][:, GAIT_GENES], axis=0).any()
        ready = varies and members["generation"].mean() >= FIRST_SLOPES
        return Calibration(due=time + SLOPE_SECONDS) if ready else None
    if share_of_species >= SLOPE_SHARE and _has_stale_slopes(strain):
        return Calibration(due=time + SLOPE_SECONDS)
    pace_drift = np.abs(np.tensordot(np.log(mean / genes), strain.slopes[:, SPEED], 1)).max()
    if not selection or (_drift(mean, genes) <= BODY_DRIFT and pace_drift <= PACE_DRIFT):
        return None
    if strain.pioneer_genes and _drift(mean, np.array(strain.pioneer_genes)) < PIONEER_DRIFT:
        return Calibration(due=time + BODY_SECONDS, genes=strain.pioneer_genes)
    return Calibration(due=time + BODY_SECONDS, genes=tuple(mean.round(3).tolist()))


def _has_stale_slopes(strain: Strain) -> bool:
    genes, measured_at = np.array(strain.genes), np.array(strain.slopes_at)
    sprint_drift = abs(np.log(genes / measured_at) @ strain.slopes[:, SPEED, LAND, SPRINTING])
    return bool(sprint_drift > SPRINT_DRIFT) or _drift(genes, measured_at, GAIT_GENES) > SLOPE_DRIFT


def _drift(genes: Array, others: Array, counted: Array | slice = np.s_[:]) -> float:
    return float(np.abs(np.log(genes / others) / TOLERANCES)[counted].max())


def _calibrated(registry: SpeciesRegistry, strain: Strain, pending: Calibration, animals: Table) -> Strain:
    job, strain = registry.job_for(strain, pending), strain.changed(pending=None)
    if not pending.genes:
        fit = registry.job_queue.gait_fit(job)
        offsets = offsets_to(fit.paces, registry.castes(strain.number)[0].row[0])
        return strain.changed(gait_slopes=_stored(fit.slopes), slopes_at=strain.genes, gait_offsets=_stored(offsets))
    if not (body_types := registry.job_queue.body_types(job)):
        return strain
    adult = adults_of(registry, registry.rows_of(strain.number)[:1], np.array([pending.genes]))[0]
    foretold, found = np.array([adult["adult_speeds"], adult["adult_powers"]]), body_types[0].row[0]
    home = foretold[SPEED, :, SPRINTING].argmax()
    errors = np.log((found["speeds"] + 1e-9) / (foretold[SPEED] + 1e-9))[home, [CRUISING, SPRINTING]]
    lowest = [own[0].row["lowest_bite"][0] for own in (registry.castes(strain.number), body_types)]
    lost_ground = lowest[0] < rates.TURF_HEIGHT <= lowest[1]
    is_surprise = np.abs(errors).max() > SURPRISE
    if (lost_ground or is_surprise) and strain.doubts < MOST_DOUBTS:
        return strain.changed(doubts=strain.doubts + 1)
    offsets = FORETOLD_SHARE * offsets_to(foretold, found) * (not is_surprise)
    if found["afloat"]:
        offsets[:, WATER] = 0  # A swimmer's trial has little luck in it, so it is believed whole.
    tried = strain.changed(genes=pending.genes, gait_offsets=_stored(offsets), doubts=0, pioneer_genes=())
    lost_ground = lost_ground and not _thrive_off_the_ground(registry, animals, strain.species)
    if lost_ground or errors[1] < math.log(CRIPPLED):
        _give_to_pioneers(registry, strain, tried, animals)
        return strain.changed(doubts=0, pioneer_genes=pending.genes)
    return tried


def _stored(figures: Array) -> tuple[float, ...]:
    return tuple(figures.ravel().round(4).tolist())


def _thrive_off_the_ground(registry: SpeciesRegistry, animals: Table, species: int) -> bool:
    """Whether most of a species already live without reaching the ground."""
    own = animals[(animals["species"] == species) & (animals["death"] == 0)]
    lowest = registry.body_types["lowest_bite"][registry.body_type_rows(own)]
    return 2 * int((lowest >= rates.TURF_HEIGHT).sum()) > len(own)


def _give_to_pioneers(registry: SpeciesRegistry, old: Strain, tried: Strain, animals: Table) -> None:
    """Make a tried body a strain of its own, so that selection can judge it.

    No slope foretells the loss of the ground, or of a gait. If it came to all at once, a species could be wiped out.
    """
    rows = np.flatnonzero((animals["strain"] == old.number) & (animals["death"] == 0))
    drift = np.log(np.divide(tried.genes, old.genes)) / TOLERANCES
    ahead = np.log(animals["genes"][rows]) / TOLERANCES @ drift
    animals["strain"][rows[np.argsort(-ahead)[: round(PIONEERS * len(rows))]]] = registry.strain_like(tried)
