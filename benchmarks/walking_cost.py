"""The CPU time that a simulated second of walking takes: now, in the first release, and in MuJoCo on the same rig.

The release is taken from git, and runs in a process of its own. The three take turns, so a busy machine slows them
alike.
"""

import argparse
import io
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import mujoco

from benchmarks.oscillators import model_of
from oe.sim.simulation import rigged
from scenarios.bodies import CATALOGUE

RELEASE, ROOT = "df49a76", Path(__file__).parents[1]
STARTERS = ("strider", "human", "beetle", "raptor", "elephant", "mouse", "ant", "walking-garden")
ROUNDS = 15  # of a second each
# For each line that it is sent, it walks a starter's crater course for a second, and answers with the CPU's seconds.
WALKER = """
import sys, time
from game.crater.courses import crater_trial
from {0} import configure
from {1} import load_catalogue
from {2} import rigged
configure()
trials = dict()
for name in map(str.strip, sys.stdin):
    if name not in trials:
        trials[name] = crater_trial([rigged(load_catalogue().creature(name))], seed=0)
    trial, began = trials[name], time.process_time()
    trial.run(1)
    print(time.process_time() - began, flush=True)
"""
NOW = ("oe.core.panda_config", "oe.mods.catalogue", "oe.sim.simulation")
THEN = ("oe.settings", "oe.catalogue.mods", "oe.physics.simulation")


def start_walker(folder: Path, modules: tuple[str, ...]) -> "subprocess.Popen[str]":
    command = [sys.executable, "-c", WALKER.format(*modules)]
    return subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def second_of(walker: "subprocess.Popen[str]", name: str) -> float:
    assert walker.stdin
    assert walker.stdout
    print(name, file=walker.stdin, flush=True)
    return float(walker.stdout.readline())


def compare(name: str, now: "subprocess.Popen[str]", then: "subprocess.Popen[str]") -> float:
    """MuJoCo only holds the body standing on a plane, with no controller and no self-collision."""
    model = model_of(rigged(CATALOGUE.creature(name)))
    data, rounds = mujoco.MjData(model), []
    for _ in range(ROUNDS + 1):
        began = time.process_time()
        mujoco.mj_step(model, data, round(1 / model.opt.timestep))
        rounds.append((time.process_time() - began, second_of(then, name), second_of(now, name)))
    ratio, to_peer = (statistics.median(times[2] / times[k] for times in rounds[1:]) for k in (1, 0))
    before, taken = statistics.median(t[1] / t[0] for t in rounds[1:]), statistics.median(t[2] for t in rounds[1:])
    print(
        f"{name}: {1e3 * taken:.0f} ms, {ratio:.2f} of the release's; {to_peer:.1f} times MuJoCo's, from {before:.1f}"
    )
    return ratio


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("starters", nargs="*", default=STARTERS)
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        with start_walker(ROOT, NOW) as now, start_walker(Path(folder), THEN) as then:
            ratios = [compare(name, now, then) for name in parser.parse_args().starters]
    print(f"median {statistics.median(ratios):.2f}, worst {max(ratios):.2f} (aim 0.75, and 2.5 times MuJoCo's)")
