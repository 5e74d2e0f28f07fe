"""Creatures in a host's Bullet world, with Panda3D's default settings: speed, climbing, memory, and Gymnasium."""

import argparse
import gc
import statistics
import time
from pathlib import Path

import gymnasium
from panda3d.core import NodePath, load_prc_file_data

import oe
from game.crater.courses import crater_trial
from oe.control.mover import mover_of
from oe.mods.catalogue import load_catalogue
from oe.sim import rigged
from scenarios import hosts

HIPS = (0.05, 2.0)  # metres
FRAME_RATES = (30, 60, 144)
CRATER_SEEDS = (71, 72)


def land_starters() -> dict[str, oe.Blueprint]:
    animals = {name: b for name in load_catalogue().starters if not (b := oe.starter(name)).is_rooted}
    builds = {name: mover_of(rigged(blueprint)).build for name, blueprint in animals.items()}
    return {n: animals[n] for n, b in builds.items() if b["leg_count"] and HIPS[0] <= b["hip_height"] <= HIPS[1]}


def crater_speed(blueprint: oe.Blueprint, seed: int) -> float:
    """Straight on from the start of a land course, for as long as in the host's world."""
    simulation = crater_trial([rigged(blueprint)], seed=seed, start="land").simulation
    (creature,), (_, _, beat) = simulation.creatures, hosts.measures(blueprint)
    creature.controls.forward, creature.controls.turn = 1, 0
    simulation.advance(14 * beat)
    start = creature.position
    simulation.advance(20 * beat)
    return (creature.position - start).xy.length() / (20 * beat)


def walking() -> None:
    for name, blueprint in land_starters().items():
        crater = statistics.mean(crater_speed(blueprint, seed) for seed in CRATER_SEEDS)
        ratios = [hosts.level_speed(blueprint, hosts.host_world(), rate) / crater for rate in FRAME_RATES]
        ramps = sum(hosts.climbs_ramp(blueprint, hosts.host_world(), rate=rate) for rate in FRAME_RATES)
        stairs = sum(hosts.climbs_stairs(blueprint, hosts.host_world(), distance=1.3 + k / 20) for k in range(10))
        shares, climbed = ", ".join(f"{ratio:.2f}" for ratio in ratios), f"ramp {ramps} of 3; stairs {stairs} of 10"
        print(f"{name}: {shares} of its {crater:.2f} m/s in the crater; {climbed}", flush=True)


def memory() -> None:
    simulation, scene, strider, sizes = oe.Simulation(hosts.host_world()), NodePath("scene"), oe.starter("strider"), []
    for count in range(1, 1001):
        creature = simulation.spawn(strider)
        creature.attach_to(scene, quality="low")
        simulation.update(0.05)
        simulation.despawn(creature)
        if count in (100, 500, 1000):
            gc.collect()
            sizes.append(int(Path("/proc/self/statm").read_text().split()[1]))
    print(f"Memory after 500 and 1,000 spawns, against 100: {sizes[1] / sizes[0]:.3f} and {sizes[2] / sizes[0]:.3f}")


def crowd() -> None:
    costs = {}
    for count in (1, 50):
        simulation = oe.Simulation(hosts.host_world())
        for k in range(count):
            simulation.spawn(oe.starter("strider"), (3 * (k % 10), 5 * (k // 10), 0)).controls.forward = 1
        start = time.process_time()
        simulation.update(4)
        costs[count] = (time.process_time() - start) / 4
    print(f"A second takes {costs[1]:.3f} s for one strider, and {costs[50] / costs[1]:.0f} times that for 50")


def environments() -> None:
    rates = {}
    for name in ("Ant-v5", "oe.gym:OE/Run-v0", "oe.gym:OE/Swim-v0", "oe.gym:OE/Fly-v0"):
        env = gymnasium.make(name)
        env.reset(seed=0)
        env.action_space.seed(0)
        start, steps = time.process_time(), 3000
        for _ in range(steps):
            if any(env.step(env.action_space.sample())[2:4]):
                env.reset()
        rates[name] = steps / (time.process_time() - start)
        share, motors = rates[name] / rates["Ant-v5"], env.action_space.shape[0]
        print(f"{name}: {motors} motors, {rates[name]:.0f} steps of {env.unwrapped.dt:.3f} s a second; {share:.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (walking, memory, crowd, environments)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    load_prc_file_data("a host's defaults", "transform-cache true\ngarbage-collect-states true")
    for part in [parts[name]] if (name := parser.parse_args().part) else parts.values():
        part()
