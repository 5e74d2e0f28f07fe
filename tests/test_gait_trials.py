"""The trials from which the sandbox takes a body's speeds, and the queue that keeps their answers."""

import weakref

import numpy as np
import pytest

from game.ecosystem import job_queue, recipes
from game.ecosystem.genes.genome import genes_with
from game.ecosystem.job_queue import JobQueue
from oe.core.elements import LAND, WATER
from oe.geometry.frames import vec
from oe.habitat.conditions import DRY, EARTH
from oe.sim.simulation import rigged
from oe.tasks.locomotion import SPRINT, GaitRecorder
from scenarios.worlds import world_of


def test_a_swimmer_that_gathers_way_slowly_is_timed_at_its_full_speed():
    paddler = recipes.blueprint_of(recipes.experiment("shore").releases[0])
    recorder = GaitRecorder(rigged(paddler), DRY, WATER)
    first, later = recorder.measure(0)[0], recorder.measure(0)[0]
    assert first == pytest.approx(later, rel=0.1)


def test_a_runner_that_falls_is_timed_at_a_pace_that_it_can_hold(strider):
    recorder = GaitRecorder(rigged(strider), DRY, LAND)
    mover = recorder.mover

    def trip():
        if mover.now["velocity"][1] > 8:
            recorder.simulation.rigs[0].twist_trunk(vec(0, 0.3 * mover.build["mass"], 0))

    recorder.simulation.add_system("read back", trip)
    gait = recorder.held_gait(1.0)
    assert 5 < gait.speed < 8
    assert gait.effort < 0.6
    assert not mover.status["falls"]


def test_an_animal_in_bullet_runs_no_harder_than_its_trials_allowed():
    world, speeds = world_of(("strider", 1)), []
    body_type, animal = world.registry.bodies[0], world.animals[0]
    for effort in (1.0, 0.0):
        on_land = (
            *body_type.profile.gaits[LAND][:SPRINT],
            body_type.profile.gaits[LAND][SPRINT]._replace(effort=effort),
        )
        profile = body_type.profile._replace(gaits=(on_land, *body_type.profile.gaits[1:]))
        world.registry.bodies[0], world.nearby.focus.room = body_type._replace(profile=profile), 1
        world.nearby.clear(world.animals)
        animal["speed"], animal["throttle"], animal["effort"] = 0, 1, 1
        animal["aim"] = animal["place"] + 50 * vec(-np.sin(animal["heading"]), np.cos(animal["heading"]), 0)
        world.nearby.focus.eye = animal["place"].copy()
        for tick in range(20):
            world.nearby.begin(world.animals, world.plants, world.registry, EARTH, tick)
            world.nearby.finish(world.animals, world.registry.body_types)
        speeds.append(float(animal["speed"]))
    assert speeds[0] > 1.5 * speeds[1] > 0


def test_the_queue_lets_go_of_old_answers(strider, monkeypatch):
    monkeypatch.setattr(job_queue, "MOST_KEPT", 2)
    queue = JobQueue()
    row = weakref.ref(queue.body_type(strider, EARTH).row)
    assert queue.body_type(strider, EARTH).row is row()
    for name in ("Second", "Third"):
        queue.body_type(strider.changed(name=name), EARTH)
    assert row() is None


@pytest.mark.long
def test_an_answer_is_kept_until_it_is_long_overdue(strider):
    queue, job = JobQueue(1), job_queue.StrainJob(strider, tuple(genes_with()), EARTH)
    queue.send(job, due=10)
    assert queue.is_behind(10)
    queue._sent[job].result()
    queue.forget_abandoned(10)
    assert job in queue._sent
    assert not queue.is_behind(10)
    queue.forget_abandoned(11 + job_queue.ABANDONED)
    assert not queue._sent
    queue.close()
