"""Seeded random creatures. Nothing here simulates, so no body is picked for how well it moves."""

from typing import Literal, get_args

import numpy as np

from oe.anatomy.fit import fit_organs
from oe.blueprint.blueprint import Blueprint
from oe.errors import InputError
from oe.evolution.legged import Legged
from oe.evolution.legless import Legless
from oe.evolution.plants import Gardener
from oe.evolution.winged import Winged

Plan = Literal["biped", "quadruped", "many-legged", "crawler", "swimmer", "flyer", "plant"]
PLANS: tuple[Plan, ...] = get_args(Plan)[:6]  # Those that move.
LEGGED_PLANS = PLANS[:3]


def random_creature(seed: int, plan: Plan | None = None) -> Blueprint:
    """The same seed and plan always give the same creature. With no plan, the seed picks one that moves."""
    if seed < 0:
        raise InputError(f"A seed must be 0 or more, not {seed}.")
    plan = plan or PLANS[int(np.random.default_rng(seed).integers(len(PLANS)))]
    if plan == "plant":
        return Gardener(np.random.default_rng([seed, len(PLANS)])).sculpt(seed)
    if plan not in PLANS:
        raise InputError(f"'{plan}' is not a plan. The plans are: {', '.join(get_args(Plan))}.")
    chance = np.random.default_rng([seed, PLANS.index(plan)])
    if plan in LEGGED_PLANS:
        return fit_organs(Legged(chance, plan).sculpt())
    if plan == "flyer":
        return fit_organs(Winged(chance).sculpt())
    return fit_organs(Legless(chance).crawler() if plan == "crawler" else Legless(chance).swimmer())
