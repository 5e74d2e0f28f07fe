"""Gymnasium environments: `gymnasium.make("oe.gym:OE/Run-v0", creature="strider")`. They need the extra `[gym]`."""

import gymnasium

from oe.gym.environment import CreatureEnv

__all__ = ["CreatureEnv"]

EPISODE_STEPS = 500

for _name, _element in (("Run", "land"), ("Swim", "water"), ("Fly", "air")):
    gymnasium.register(
        f"OE/{_name}-v0", "oe.gym:CreatureEnv", max_episode_steps=EPISODE_STEPS, kwargs={"element": _element}
    )
