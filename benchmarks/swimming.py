"""Sea courses, speeds and Strouhal numbers, replays at a finer step, jets in vacuum, dives, and wading out."""

import argparse
import math

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.physiology.fit import fit_organs
from scenarios import swims, trials
from scenarios.bodies import CATALOGUE, WALKERS, animal

ZOO = ("dolphin", "squid", "jellyfish", "penguin", "frog", "crocodile")
STARTERS = ("dolphin", "squid", "jellyfish", "penguin", "fish")
TAILED = ("dolphin", "crocodile", "fish")
SECTIONS = ("courses", "speeds", "vacuum", "air", "wading", "beaches")


def swimmers() -> dict[str, Blueprint]:
    return {f"zoo {name}": animal(name) for name in ZOO} | {name: CATALOGUE.creature(name) for name in STARTERS}


def courses(seeds: range) -> None:
    for name, body in swimmers().items():
        results = [swims.sea_course(body, seed) for seed in seeds]
        held, torn = sum(result.held_course for result in results), sum(result.torn_muscles for result in results)
        fewest = min(result.waypoints for result in results)
        print(f"{name}: holds {held} of {len(seeds)}, with {fewest} waypoints at least and {torn} tears", flush=True)


def speeds() -> None:
    for name, body in swimmers().items():
        cruise, top = (math.hypot(*swims.steady_velocity(body, effort=effort)) for effort in (0, 1))
        replay, kind = math.hypot(*swims.steady_velocity(body, refinement=4)), name.split()[-1]
        line = f"{name}: cruises at {cruise:.2f} m/s ({replay / cruise - 1:+.0%} replayed), top {top:.2f}"
        line += f" against {swims.REAL_SPEEDS[kind]}" if kind in swims.REAL_SPEEDS else ""
        line += f"; Strouhal {trials.straight_run(body, 'water', 0).strouhal:.2f}" if kind in TAILED else ""
        print(line, flush=True)


def vacuum() -> None:
    for name, body in swimmers().items():
        if name.endswith(("squid", "jellyfish")):
            drift = swims.jet_out_of_water(body, 5, trials.SPACE)
            print(f"{name} after 5 s of pulses in vacuum: {drift.speed:.0e} m/s and {drift.spin:.0e} rad/s")


def air() -> None:
    divers = {"zoo dolphin, refitted": fit_organs(animal("dolphin")), "zoo penguin": animal("penguin")}
    for name, body in (divers | {name: CATALOGUE.creature(name) for name in ("dolphin", "penguin")}).items():
        dives, leap = swims.dives(body, 300, 6), swims.breach(body)
        line = f"{name}: {'alive' if dives.is_alive else 'dead'} after 300 s, {dives.under_water:.0%} of it under water"
        line += f", with {dives.breaths} breaths and dives of up to {dives.longest:.0f} s"
        print(f"{line}; breaches {leap.height:.1f} m high, for {leap.airborne:.1f} s", flush=True)


def wading() -> None:
    wades = {name: swims.wade_out(animal(name)) for name in WALKERS}
    stuck, fell = [name for name in wades if not wades[name].is_out], sum(bool(w.falls) for w in wades.values())
    print(f"{len(wades) - len(stuck)} of {len(wades)} walkers wade out, and {fell} fall. These do not: {stuck}")


def beaches() -> None:
    slopes = np.linspace(0.75, 1.35, 12) * swims.BEACH_SLOPE
    for name in ("kangaroo", "frog", "gorilla", "penguin", "crocodile"):
        out = sum(swims.wade_out(animal(name), slope).is_out for slope in slopes)
        print(f"{name} wades out of {out} of {len(slopes)} beaches", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=SECTIONS, help=f"Of {', '.join(SECTIONS)}.")
    parser.add_argument("--first-seed", type=int, default=4100)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + 5)
    sections = dict(zip(SECTIONS, (lambda: courses(seeds), speeds, vacuum, air, wading, beaches), strict=True))
    if unknown := [name for name in arguments.sections if name not in sections]:
        parser.error(f"there is no section called {unknown[0]!r}. There are {', '.join(SECTIONS)}.")
    for name in arguments.sections:
        sections[name]()


if __name__ == "__main__":
    main()
