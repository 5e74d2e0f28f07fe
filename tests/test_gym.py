import math

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import oe

TASKS = ["Run", "Swim", "Fly"]


def make(task="Run", **options):
    return gymnasium.make(f"oe.gym:OE/{task}-v0", **options)


def rollout(env, seed, steps=20):
    env.action_space.seed(0)
    return np.array([env.reset(seed=seed)[0], *(env.step(env.action_space.sample())[0] for _ in range(steps))])


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("actions", ["motors", "controls"])
@pytest.mark.parametrize("task", TASKS)
def test_every_environment_passes_the_checker_and_repeats_by_seed(task, actions):
    env = make(task, actions=actions)
    check_env(env.unwrapped, skip_render_check=True)
    first, other = rollout(env, 1), rollout(env, 2)
    assert np.array_equal(first, rollout(make(task, actions=actions), 1))
    assert np.array_equal(first, rollout(env, 1))
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("task", TASKS)
def test_going_forward_earns_more_than_turning(task):
    env, returns = make(task, actions="controls"), []
    for action in ((1, 0, 0, 0, 0), (1, 0, 1, 0, 0)):
        env.reset(seed=0)
        returns.append(sum(env.step(np.array(action))[1] for _ in range(300)))
    assert returns[0] > returns[1]


def test_a_fall_ends_the_episode():
    env = make()
    env.reset(seed=0)
    assert any(env.step(np.ones(env.action_space.shape))[2] for _ in range(100))


@pytest.mark.parametrize("context", [None, "spawn"])
def test_environments_in_other_processes_give_the_same_observations(context):
    alone = rollout(make(), 5, steps=0)
    options = {"vectorization_mode": "async", "vector_kwargs": {"context": context}}
    envs = gymnasium.make_vec("oe.gym:OE/Run-v0", 2, creature=oe.starter("strider"), **options)
    try:
        assert np.array_equal(envs.reset(seed=5)[0][0], alone[0])
        assert envs.step(envs.action_space.sample())[0].shape == (2, alone.shape[1])
    finally:
        envs.close()


def test_a_frame_shows_the_creature_and_changes_as_it_moves(tmp_path):
    oe.save(oe.starter("raptor"), tmp_path / "mine.creature")
    env = make(creature=tmp_path / "mine.creature", actions="controls", render_mode="rgb_array", width=160, height=120)
    check_env(env.unwrapped)
    env.reset(seed=0)
    before = env.render()
    for _ in range(20):
        env.step(np.array((1, 0, 0, 0, 0)))
    assert (before.shape, before.dtype) == ((120, 160, 3), np.uint8)
    assert np.abs(env.render().astype(int) - before).mean() > 1
    env.close()


@pytest.mark.parametrize(
    ("misuse", "words"),
    [
        (lambda: make("Fly", creature="strider"), "no wings"),
        (lambda: make(creature="tree"), "rooted"),
        (lambda: make(actions="torques"), "actions must be one of"),
        (lambda: ((env := make().unwrapped).reset(), env.step(np.zeros(3))), "must have shape"),
        (lambda: ((env := make(actions="controls").unwrapped).reset(), env.step(np.full(5, math.nan))), "NaN"),
    ],
)
def test_misuse_gets_a_plain_error(misuse, words):
    with pytest.raises(oe.InputError, match=words):
        misuse()
