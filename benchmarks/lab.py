"""The PD law on a loaded pendulum, `windup` on its keys, and sensor networks that are learned from nothing."""

import argparse
from pathlib import Path

from oe.blueprint.formats import creature_file
from oe.mods.catalogue import load_catalogue
from oe.search.training.run import Training, TrainingConfig
from oe.search.workers import Workers
from oe.tasks.experiment import Experiment
from oe.tasks.scenarios import PracticeGround
from scenarios.machines import following_error, inchworm, pd_error

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="A file for the one with eyes.")
    kept = parser.parse_args().keep
    for load in (1.0, 3.0, 12.0):
        errors = (
            f"{spring:g}: {pd_error(spring, spring / 10, load):.1%}" for spring in (10.0, 30.0, 100.0, 300.0, 1e3)
        )
        print(f"{load:g} kg, worst error by spring:", *errors)
    (run := Experiment(load_catalogue().creature("windup"))).advance(20)
    print(f"windup: {run.travelled / run.mover.build['length']:.1f} lengths in 20 s")
    with Workers() as workers:
        for eyes in (False, True):
            config, body = (
                TrainingConfig(controller="network", goal="agility" if eyes else "speed", rounds=14),
                inchworm(eyes),
            )
            result = Training(body, config, PracticeGround(), workers).run()
            print(f"three links{' with eyes' * eyes}: {result.after:.2f} m/s in its exam")
    body = body.changed(movement=result.movement)
    print(f"its distance from a moving target: {following_error(body):.0%} of that at rest")
    if kept:
        creature_file.save(body, kept)
