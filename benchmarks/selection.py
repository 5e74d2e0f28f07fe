"""Natural selection in the sandbox: the experiments against their controls, and the laws that heredity must obey."""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import median_seconds
from game.ecosystem import recipes, reports, world_file
from game.ecosystem.components import CRUISING, SPRINTING
from game.ecosystem.evolution.traits import TRAIT_KEYS, traits_shown
from game.ecosystem.genes.genome import GENES
from game.ecosystem.slopes import POWER, SPEED
from oe.core import folders
from oe.core.elements import LAND, WATER
from oe.physiology.faculties import faculties
from oe.physiology.species import systems_of
from scenarios import selection, worlds
from scenarios.bodies import CATALOGUE

LEAST_CHANGE, LEAST_LEAD, GENERATIONS = 0.25, 0.15, 100


def _experiment(keep: Path, job: tuple[str, int, bool]) -> tuple[float, int]:
    """The change in the trait, and how many species the subject has become."""
    (name, seed, control), began = job, time.process_time()
    world = recipes.start(recipe := recipes.experiment(name), control, seed, worlds.job_queue())
    world.advance(recipe.seconds)
    subject, change = selection.subject_of(world), selection.change_in(world, recipe.trait)
    kinds = sum(world.registry.root_of(species) == subject for species in np.unique(world.living["species"]))
    label, seconds = f"{name}{' control' * control}", time.process_time() - began
    print(
        f"{label}, seed {seed}: {change:+.0%}, {kinds} species, {len(world.living)} alive, {seconds:.0f} s", flush=True
    )
    if not control:
        world_file.save(world, keep / f"{name} {seed}{world_file.EXTENSION}")
    return change, kinds


def experiments(options: argparse.Namespace) -> None:
    """Each run has one core, and its time is that core's."""
    chosen = {name: recipes.experiment(name) for name in options.only or recipes.experiments()}
    jobs = [
        (name, seed, control)
        for seed in options.seeds
        for name, recipe in chosen.items()
        for control in (False, True)[: 1 if recipe.expected == "splits" else 2]
    ]
    with ProcessPoolExecutor(options.workers) as pool:
        results = dict(zip(jobs, pool.map(partial(_experiment, options.keep), jobs), strict=True))
    for name, recipe in chosen.items():
        sign, met = -1 if recipe.expected == "falls" else 1, 0
        for seed in options.seeds:
            change, kinds = results[name, seed, False]
            if recipe.expected == "splits":
                met += kinds > 1
            else:
                met += sign * change >= LEAST_CHANGE and sign * (change - results[name, seed, True][0]) >= LEAST_LEAD
        print(f"{name}: as expected in {met} of {len(options.seeds)} (aim 4 of 5)")


def accuracy(options: argparse.Namespace) -> None:
    """Random members of the worlds that `experiments --keep` has left, against fresh trials of their own bodies.

    A twin, whose genes differ by about a thousandth, shows how well Bullet itself foretells such a trial.
    """
    errors, rng = [], np.random.default_rng(0)
    for path in sorted(options.keep.glob(f"* {options.seeds[0]}{world_file.EXTENSION}")):
        world = world_file.load(path, worlds.job_queue())
        for animal in world.living[rng.choice(len(world.living), 6, replace=False)]:
            element = WATER if world.registry.body_types["afloat"][animal["body_type"]] else LAND
            fresh, twin = (selection.fresh_trial(world, animal, rng.normal(1, by, len(GENES))) for by in (0, 0.001))
            ratios = (np.array([selection.far_paces(animal), twin]) / fresh)[:, :, element][..., [CRUISING, SPRINTING]]
            ratios = np.column_stack([ratios[:, SPEED], ratios[:, POWER], ratios[:, POWER] / ratios[:, SPEED]])
            print(f"{path.stem}:", *(f"{ratio:.2f}" for ratio in ratios[0]), flush=True)
            errors.append(np.abs(ratios - 1))
    figures = [f"{figure}, {pace}" for figure in ("speed", "power", "cost a metre") for pace in ("easy", "flat out")]
    for figure, (own, twins) in zip(figures, np.transpose(errors), strict=True):
        within = f"{(own <= 0.15).sum()} of {len(own)} within 15%, and {(twins <= 0.15).sum()} twins"
        print(f"{figure}: median error {np.nanmedian(own):.0%}, {within}")


def _persistence(rules: dict[str, float], seed: int) -> tuple[bool, bool]:
    world, began = recipes.ready_made(seed, worlds.job_queue(), **rules), time.process_time()
    registry, reached, held = world.registry, 0.0, True
    while held and reached < GENERATIONS:
        world.advance(500)
        hunts = registry.body_types["hunts"][world.living["body_type"]]
        if held := bool(len(world.plants) and hunts.any() and not hunts.all()):
            reached = min(world.living["generation"][own].mean() for own in (hunts, ~hunts))
        if round(world.time) % 5000 == 0:
            print(f"seed {seed}: generation {reached:.0f} after {time.process_time() - began:.0f} s", flush=True)
    new = [f"{kind.name} at {kind.began:.0f} s" for kind in registry.species if kind.parent is not None]
    alive = {kind["name"]: kind["alive"] for kind in reports.summary(world)["species"]}
    spent = f"{world.time:.0f} s of play in {time.process_time() - began:.0f} s"
    print(
        f"seed {seed}: generation {reached:.0f}, {spent}, {alive}, new: {new}, {registry.strain_count} strains",
        flush=True,
    )
    return held, bool(new)


def persistence(options: argparse.Namespace) -> None:
    rules = {"new_bodies": 0.0} if options.no_new_bodies else {}
    with ProcessPoolExecutor(options.workers) as pool:
        held, gained = np.sum(list(pool.map(partial(_persistence, rules), options.seeds)), axis=0)
    print(f"of {len(options.seeds)}, {held} keep all three for {GENERATIONS} generations, and {gained} gain a species")


def grazers(options: argparse.Namespace) -> None:
    """Each starter that eats plants, alone for 200 of its days. All are alike, so that no slopes need measuring."""
    for name in options.only or CATALOGUE.starters:
        if not (body := CATALOGUE.creature(name)).is_rooted and faculties(systems_of(body)).eats_plants:
            world = worlds.empty_world(options.seeds[0])
            recipes.settle(world, body)
            world.advance(200 * world.registry.body_types["day_length"][0])
            deaths, most = world.records.deaths(), world.records.census["alive"].max()
            aged = deaths["old age"] / max(sum(deaths.values()), 1)
            print(f"{name}: {aged:.0%} of deaths of old age, at most {most}, {len(world.living)} left", flush=True)


def breeder(options: argparse.Namespace) -> None:
    for trait in ("mass_kg", "reach_m", "coat_lightness"):
        trials = [selection.truncation(trait, seed) for seed in options.seeds]
        print(f"{trait}: response over differential", *(f"{t.response / t.differential:.2f}" for t in trials))


def drift(options: argparse.Namespace) -> None:
    """The giraffes' world with selection off. A trend would put every seed on one side, far from the founder."""
    shifts = []
    for seed in options.seeds:
        world = recipes.start(recipes.experiment("giraffes"), False, seed, worlds.job_queue(), selection=False)
        subject = selection.subject_of(world)
        shown = traits_shown(world.registry, subject)
        world.advance(1500)  # By now the slopes have been measured.
        before = reports.trait_statistics(world, subject)[0]
        world.advance(3500)
        shifts.append(reports.trait_statistics(world, subject)[0][shown] / before[shown] - 1)
    means, errors = np.mean(shifts, 0), np.std(shifts, 0, ddof=1) / np.sqrt(len(shifts))
    for k in np.argsort(-np.abs(means / errors))[:3]:
        print(f"{TRAIT_KEYS[shown[k]]}: {means[k]:+.1%}, {means[k] / errors[k]:+.1f} standard errors")
    print(f"of {len(shown)} traits, the largest mean change is {np.abs(means).max():.1%}")


def scaling(options: argparse.Namespace) -> None:
    """On the same island, so ten times the numbers are ten times as crowded."""
    crowds = []
    for count in (200, 2000, 20_000):
        crowds.append(world := worlds.empty_world(options.seeds[0], variation=1, mutation=0.25))
        world.release(CATALOGUE.creature("mouse"), count, 0, 0, 135)
        world.advance(1)
    costs = median_seconds([partial(world.advance, 2.5) for world in crowds], 4)
    for world, cost, tenth in zip(crowds[1:], costs[1:], costs, strict=False):
        print(f"{len(world.living)} alive: {cost / tenth:.1f} times the cost of a tenth as many (aim 12)")


def memory(options: argparse.Namespace) -> None:
    """The whole process, on Linux, with a small herd of mice that evolves."""
    world = worlds.empty_world(options.seeds[0], variation=1, mutation=0.25, forage=1, max_population=150)
    world.release(CATALOGUE.creature("mouse"), 100, *worlds.MEADOW, 6)
    for generation in range(100, 501, 100):
        while len(world.living) and world.living["generation"].mean() < generation:
            world.advance(100)
        megabytes = _resident_megabytes()
        print(f"generation {generation}: {megabytes:.0f} MB, {world.records.next_id - 1:,} have lived", flush=True)


def _resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


if __name__ == "__main__":
    measures = {m.__name__: m for m in (experiments, accuracy, persistence, grazers, breeder, drift, scaling, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="+", choices=list(measures))
    parser.add_argument("--seeds", nargs="+", type=int, default=[51, 52, 53, 54, 55], help="nothing was tuned on these")
    parser.add_argument("--only", nargs="+", help="these experiments, or these starters")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--keep", type=Path, default=folders.cache() / "experiments", help="a folder for their worlds")
    parser.add_argument("--no-new-bodies", action="store_true", help="for persistence")
    arguments = parser.parse_args()
    arguments.keep.mkdir(parents=True, exist_ok=True)
    for what in arguments.what:
        measures[what](arguments)
