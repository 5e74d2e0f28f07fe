"""Seeded random creatures. Nothing here simulates, so no body is picked for how well it moves."""

from typing import Literal, get_args

import numpy as np

from oe.blueprint.blueprint import Blueprint
from oe.core.errors import InputError
from oe.physiology.fit import fit_stock_organs
from oe.search.generators.freeform import FreeformBuilder
from oe.search.generators.legged import LeggedBuilder
from oe.search.generators.legless import LeglessBuilder
from oe.search.generators.plants import PlantBuilder
from oe.search.generators.themes import ThemeApplier
from oe.search.generators.winged import WingedBuilder

Plan = Literal["biped", "quadruped", "many-legged", "crawler", "swimmer", "flyer", "plant", "tangle", "trunk-and-limbs"]
ALL_PLANS: tuple[Plan, ...] = get_args(Plan)
PLANS, LEGGED_PLANS = ALL_PLANS[:6], ALL_PLANS[:3]  # Those that are drawn to move well, and those of them with legs.


def random_creature(seed: int, plan: Plan | None = None) -> Blueprint:
    """A random creature, the same for the same seed and plan. With no plan, the seed picks one that moves well."""
    if seed < 0:
        raise InputError(f"A seed must be 0 or more, not {seed}.")
    plan = plan or PLANS[int(np.random.default_rng(seed).integers(len(PLANS)))]
    if plan not in ALL_PLANS:
        raise InputError(f"'{plan}' is not a plan. The plans are: {', '.join(ALL_PLANS)}.")
    rng = np.random.default_rng([seed, ALL_PLANS.index(plan)])
    match plan:
        case "plant":
            return PlantBuilder(rng).build(seed)
        case "tangle":
            return fit_stock_organs(FreeformBuilder(rng).tangle())
        case "trunk-and-limbs":
            return fit_stock_organs(FreeformBuilder(rng).trunk_and_limbs())
        case "flyer":
            body = WingedBuilder(rng).build()
        case "crawler":
            body = LeglessBuilder(rng).crawler()
        case "swimmer":
            body = LeglessBuilder(rng).swimmer()
        case _:
            body = LeggedBuilder(rng, plan).build()
    return ThemeApplier(rng, body, plan).apply()
