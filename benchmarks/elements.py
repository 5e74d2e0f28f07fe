"""What water, air and gravity allow, and the starters' speeds and rhythms beside nature's."""

import math

from oe.blueprint import edits
from oe.body import flight
from oe.body.grow import grow
from oe.body.report import report
from oe.habitat.conditions import DRY, EARTH_GRAVITY, WATER_DENSITY
from scenarios import trials
from scenarios.bodies import ANIMALS, CATALOGUE

starter = CATALOGUE.creature
ELEMENTS = {"fish": "water", "leviathan": "water", "octopus": "water", "bird": "air", "bat": "air", "fly": "air"}
# Hirt and others, 2017: the top speed in km/h is a M^b (1 - exp(-h M^i)).
HIRT = {"land": (25.5, 0.26, 22, -0.6), "water": (11.2, 0.36, 19.5, -0.56), "air": (142.8, 0.24, 2.4, -0.72)}


def limits() -> None:
    circuits = [trials.circuit(starter("bird"), turn / 10) for turn in range(2, 11)]
    landed = sum(flown.standing and flown.turned > 6 for flown in circuits)
    print(f"bird takes off, circles and ends standing in {landed} of {len(circuits)} circuits, from wide to tight")
    for name, body, conditions in (
        ("bird on Earth", starter("bird"), DRY),
        ("bird in a tenth of Earth's air", starter("bird"), trials.TENTH),
        ("70 kg on 1 m2, on Earth", trials.heavy_flyer(), DRY),
        ("70 kg on 1 m2, in Titan's air and gravity", trials.heavy_flyer(), trials.TITAN),
    ):
        print(f"{name}: {trials.height_lost(body, conditions, 60):.0f} m lost in 60 s, from 400")
    for trunk in (900, 1000, 1040, 1090):
        risen, density = trials.drift_when_limp(edits.set_values(starter("fish"), 1, density=trunk), 10)
        print(f"a limp fish of {density:.0f} kg/m3, in water of {WATER_DENSITY:.0f}: {risen:+.2f} m in 10 s")
    for name in ("strider", "serpent", "fish", "octopus", "bird", "fly"):
        fastest, work = trials.thrash(starter(name), 5)
        print(f"{name} thrashing in vacuum: {work:.2g} J of work, {fastest:.1e} m/s at most")


def starters() -> None:
    for name in ANIMALS:
        element, measures = ELEMENTS.get(name, "land"), report(grow(starter(name)))
        mass, (a, b, h, i) = measures.mass_kg, HIRT[element]
        nature = a * mass**b * (1 - math.exp(-h * mass**i)) / 3.6
        cruise, sprint = (trials.straight_run(starter(name), element, effort) for effort in (0, 1))
        replay = trials.straight_run(starter(name), element, 0, refinement=4)
        line = f"{name}, {mass:.3g} kg: {cruise.speed:.2f} m/s ({replay.speed / cruise.speed - 1:+.0%} replayed)"
        line += f", top {sprint.speed:.2f} against {nature:.1f}; {cruise.rate:.3g} Hz, {cruise.power:.1f} W/kg"
        if element == "air":
            line += f"; Pennycuick {flight.wingbeat(mass, measures.wing_span_m, measures.wing_area_m2):.3g} Hz"
        if measures.legs and element == "land":
            line += f"; Froude {sprint.speed**2 / (EARTH_GRAVITY * measures.hip_height_m):.2f}"
        print(line + (f"; Strouhal {cruise.strouhal:.2f}" if element != "land" else ""), flush=True)


if __name__ == "__main__":
    limits()
    starters()
