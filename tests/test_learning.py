"""Training, its exam, and the processes that it runs in."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest

from oe.blueprint import edits
from oe.blueprint.edits import movement_edits
from oe.blueprint.formats import creature_file
from oe.blueprint.movement import Skill
from oe.control.skills import retained, shape_of
from oe.core.errors import InputError
from oe.search.training.parameters import MANY_LEGGED_HINT
from oe.search.training.run import Training, TrainingConfig
from oe.search.training.scoring import EpisodeSpec, body_of, score_episode
from oe.search.workers import Workers
from oe.tasks.scenarios import PracticeGround
from scenarios.bodies import CATALOGUE
from scenarios.machines import following_error, inchworm

GROUND = PracticeGround(turns=0.6)


def train(blueprint, workers=None, **config):
    result = Training(blueprint, TrainingConfig(**config), GROUND, workers or Workers(0)).run()
    return blueprint.changed(movement=result.movement), result


def speed(blueprint, element="land", seconds=10, layout="straight"):
    return score_episode(EpisodeSpec(blueprint, blueprint.movement, GROUND, element, layout, 7, 1.0, seconds)).speed


@pytest.mark.long
def test_a_trained_walker_is_faster_and_keeps_that_in_its_file(strider):
    trained, result = train(strider, rounds=3)
    assert result.won
    saved = creature_file.from_text(creature_file.to_text(trained))
    assert speed(saved, seconds=30, layout="course") > 1.1 * speed(strider, seconds=30, layout="course")
    assert speed(saved) > speed(strider)


@pytest.mark.parametrize(
    ("name", "element", "way"), [("serpent", "land", "crawl"), ("fish", "water", "swim"), ("bird", "air", "fly")]
)
def test_every_way_of_moving_has_dials_that_change_it(name, element, way):
    body = CATALOGUE.creature(name)
    skill = Skill(way=way, dials=(("rate", -2.0), ("dash", -3.0)), shape=shape_of(body_of(body)))
    assert 0 < speed(movement_edits.set_skill(body, skill), element, 5) < 0.95 * speed(body, element, 5)


@pytest.mark.long
def test_a_result_that_loses_its_exam_is_not_kept(strider, monkeypatch):
    monkeypatch.setattr("oe.search.training.parameters.RUNNING_HINT", {"cornering": -4.0, "running daring": -4.0})
    monkeypatch.setattr(Training, "_scores", lambda self, marks: -np.array([self._value(own) for own in marks]))
    trained, result = train(strider, rounds=1)
    assert result.after < result.before
    assert (result.won, trained) == (False, strider)


def test_a_skill_survives_resizing_and_fades_as_the_body_changes(strider):
    skill = Skill(way="walk", dials=tuple(MANY_LEGGED_HINT.items()), shape=shape_of(body_of(strider)))
    skilled = movement_edits.set_skill(strider, skill)
    stretched = [edits.replace(skilled, skilled.spine.scaled(k, 1)) for k in (1.15, 2.0)]
    shares = [retained(body_of(body), skill) for body in (edits.scale(skilled, 0.5), *stretched)]
    assert shares[0] > 0.99 > shares[1] > 0.5 > shares[2]
    assert speed(stretched[0]) > speed(movement_edits.set_movement(stretched[0], skills=()))


@pytest.mark.long
def test_a_learned_network_moves_three_links():
    trained, result = train(inchworm(), controller="network", rounds=2)
    assert result.won
    assert not any(actuator.keys for actuator in trained.movement.actuators)
    assert 20 * speed(trained, seconds=20) > 2 * 0.9
    assert abs(speed(movement_edits.set_movement(trained, wires=()))) < 0.01


@pytest.mark.long
def test_a_network_that_was_learned_with_eyes_follows_a_moving_target():
    """`benchmarks.lab` learns it afresh, which takes too long for a test."""
    learned = creature_file.load(Path(__file__).with_name("follower.creature"))
    assert following_error(learned) < 0.4
    blind = tuple(wire for wire in learned.movement.wires if wire.source not in ("sensor 9.0", "sensor 10.0"))
    assert following_error(movement_edits.set_movement(learned, wires=blind)) > 0.8


def test_what_cannot_be_trained_is_refused(strider):
    with pytest.raises(InputError, match="no wings"):
        train(strider, element="air")


@pytest.mark.long
def test_keys_are_learned_from_nothing_and_a_killed_worker_loses_nothing():
    class Sabotaged(Workers):
        def map(self, work, jobs):
            if self._pool and self._pool._processes and not self.replaced:
                os.kill(next(iter(self._pool._processes)), signal.SIGKILL)
            return super().map(work, jobs)

    with Sabotaged(2) as workers:
        trained, result = train(inchworm(), workers, controller="keys", rounds=1)
    assert (workers.replaced, result.won) == (1, True)
    assert speed(trained) > 0.05
    assert (trained, result) == train(inchworm(), controller="keys", rounds=1)


@pytest.mark.long
def test_training_for_steadiness_tells_tries_apart_by_shoving_them(strider):
    spec = EpisodeSpec(strider, strider.movement, GROUND, "land", "straight", 7, 0.0, 6)
    assert score_episode(spec._replace(shoving=0.8)).lean > 1.5 * score_episode(spec).lean
    trained, result = train(CATALOGUE.creature("raptor"), goal="steadiness", rounds=1)
    assert bool(trained.movement.skills) == result.won
