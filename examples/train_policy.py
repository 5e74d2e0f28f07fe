"""Teach a creature to run on its bare motors, with an evolution strategy. It needs `pip install organism-editor[gym]`.

python train_policy.py [CREATURE] [ROUNDS]
"""

import sys

import gymnasium
import numpy as np

STEPS, POPULATION, ELITE, STEPS_A_CYCLE = 150, 32, 8, 14


def act(policy, observation, step):
    """Each motor pulls its joint towards a sine wave. A policy is each wave's middle, sine and cosine."""
    phase = 2 * np.pi * step / STEPS_A_CYCLE
    targets = np.array((1, np.sin(phase), np.cos(phase))) @ policy
    angles = observation[13 : 13 + len(targets)]
    return np.clip(3 * (targets - angles), -1, 1)


def play(env, choose, seed):
    """The return of one episode, and the metres that it went."""
    (observation, _), total = env.reset(seed=seed), 0.0
    for step in range(STEPS):
        observation, reward, fell, _, info = env.step(choose(observation, step))
        total += reward
        if fell:
            break
    return total, info["distance"]


def score(env, policy, seeds):
    return np.mean([play(env, lambda observation, step: act(policy, observation, step), seed) for seed in seeds], 0)


def train(creature="strider", rounds=50):
    env, rng, exam = gymnasium.make("oe.gym:OE/Run-v0", creature=creature), np.random.default_rng(0), range(1000, 1010)
    env.action_space.seed(0)
    total, metres = np.mean([play(env, lambda *_: env.action_space.sample(), seed) for seed in exam], 0)
    print(f"random policy: return {total:.1f}, {metres:.1f} m")
    mean = np.zeros((3, env.action_space.shape[0]))
    mean[0] = env.reset(seed=0)[0][13 : 13 + mean.shape[1]]  # It starts by holding the pose that it stands in.
    spread = np.full(mean.shape, 0.12)
    for seed in range(int(rounds)):
        policies = rng.normal(mean, spread, (POPULATION, *mean.shape))
        returns = np.array([score(env, policy, [seed])[0] for policy in policies])
        elite = policies[returns.argsort()[-ELITE:]]
        mean, spread = elite.mean(0), 0.9 * spread + 0.1 * elite.std(0)
        print(f"round {seed + 1}: mean return {returns.mean():.1f}, best {returns.max():.1f}", flush=True)
    total, metres = score(env, mean, exam)
    print(f"trained policy: return {total:.1f}, {metres:.1f} m")


if __name__ == "__main__":
    train(*sys.argv[1:])
