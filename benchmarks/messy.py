"""How many messy bodies hold the crater's course, and how truly the report card foretells it.

Each body gets the card's land trials, on the card's own hillside, and then one course in the crater with no assist.
One that fails is given the card's first fix for a way of moving on land, and the same course again.
"""

import argparse
from collections import Counter
from typing import NamedTuple

from game.crater.courses import crater_trial
from oe.analysis.card import report_card
from oe.blueprint.blueprint import Blueprint, shape_only
from oe.checkup import causes
from oe.checkup.causes import Fault
from oe.checkup.results import checkup_of, with_next_fix, with_trials
from oe.checkup.strain import StrainRecord
from oe.checkup.trials import Subject, run_land_trials
from oe.habitat.conditions import EARTH
from oe.search.workers import Workers, cores
from oe.sim.simulation import BlewUpError, rigged
from oe.tasks.autopilot import body_length
from oe.tasks.course_trial import time_allowed
from oe.tasks.episode import TICKS_A_SECOND
from scenarios.messy import messy

PATIENCE = 3600.0  # seconds for one body


class Row(NamedTuple):
    held: bool
    clean: bool  # Whether its card had no problem, leaving flight aside.
    walks: bool  # Whether its card said that it can walk.
    faults: tuple[str, ...] = ()  # Of the causes on its card.
    fault: str = ""  # Of the cause that the HUD would give in the crater.
    fix: str = ""
    rescued: bool = False


def failure_in_the_crater(blueprint: Blueprint, seed: int) -> Fault | None:
    """The cause that the HUD would give, or None if the body holds the course. The run ends at its first fall."""
    world = rigged(blueprint)
    trial = crater_trial([world], seed, 0.0, "land")
    strain = StrainRecord(world, trial.simulation)
    try:
        for _ in range(round(time_allowed(body_length(world)) * TICKS_A_SECOND)):
            (result,) = trial.run(1 / TICKS_A_SECOND)
            strain.record(1 / TICKS_A_SECOND)
            if result.fell:
                return causes.cause_of_fall(strain).fault
    except BlewUpError:
        return Fault.BLEW_UP
    if result.held_course:
        return None
    return (causes.cause_of_death(strain) or causes.cause_of_slowness(strain, "walk")).fault


def judge(job: tuple[int, argparse.Namespace]) -> Row:
    seed, options = job
    blueprint = messy(seed).blueprint
    fault = failure_in_the_crater(blueprint, seed)
    if options.failures_only and not fault:
        return Row(held=True, clean=True, walks=True)
    subject, untried = Subject(shape_only(blueprint), EARTH), report_card(blueprint)
    checkup = checkup_of(subject, run_land_trials(subject))
    card = with_trials(untried, checkup)
    faults = tuple(cause.fault.name for task in checkup.troubles if (cause := checkup.outcomes[task].cause))
    clean = all(problem.stops == "fly" for problem in card.problems)
    row = Row(not fault, clean, card.body.can.walk, faults, fault.name if fault else "")
    if row.held or options.no_fixes:
        return row
    while checkup.unsearched and not any(checkup.fixes.values()):
        checkup = with_next_fix(checkup)
    for problem in with_trials(untried, checkup).problems:
        if problem.mend and problem.automatic:
            return row._replace(fix=problem.fix, rescued=not failure_in_the_crater(problem.mend(blueprint), seed))
    return row


def say_share(what: str, outcomes: list[bool], aim: str = "") -> None:
    share = f", {sum(outcomes) / len(outcomes):.0%}" if outcomes else ""
    print(f"{what}: {sum(outcomes)} of {len(outcomes)}{share}{f' (aim: {aim})' if aim else ''}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0, help="Tune only on seeds from 10000 up.")
    parser.add_argument("--workers", type=int, default=cores(), help="With 0, all runs in this process.")
    parser.add_argument("--no-fixes", action="store_true", help="Leave out the search for fixes, which is slow.")
    parser.add_argument("--failures-only", action="store_true", help="Leave out the cards of those that hold.")
    arguments, rows = parser.parse_args(), []
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.count)
    batch = 5 * arguments.workers or 1
    with Workers(arguments.workers, PATIENCE) as workers:
        for some in (seeds[k : k + batch] for k in range(0, len(seeds), batch)):
            for seed, row in zip(some, workers.map(judge, [(s, arguments) for s in some]), strict=True):
                rows.append(row := row or Row(False, False, False, fault="CRASHED"))
                if not (row.held and row.clean):
                    card = "clean" if row.clean else ", ".join(row.faults) or "a problem of anatomy"
                    card += "" if row.walks else ", cannot walk"
                    fix = f"; '{row.fix}' {'rescues it' if row.rescued else 'does not'}" if row.fix else ""
                    outcome = "holds" if row.held else f"fails, {row.fault}"
                    print(f"{seed} {messy(seed)}: {outcome}; card: {card}{fix}", flush=True)
    failed = [row for row in rows if not row.held]
    say_share("Hold the course", [row.held for row in rows], "90%")
    if not arguments.failures_only:
        say_share("With a clean card, hold it", [row.held for row in rows if row.clean], "97%")
        say_share("  With a card that says that they walk, hold it", [row.held for row in rows if row.walks])
        say_share("  Hold it, and are told that they cannot walk", [not row.walks for row in rows if row.held])
    say_share("Fail, with the same cause on the card", [row.fault in row.faults for row in failed], "90%")
    say_share("  Fail, with any cause on the card", [bool(row.faults) for row in failed])
    if not arguments.no_fixes:
        say_share("Fail, and are rescued by the card's fix", [row.rescued for row in failed], "80%")
        say_share("  Of those that were offered one", [row.rescued for row in failed if row.fix])
    print("Causes in the crater:", dict(Counter(row.fault for row in failed).most_common()))


if __name__ == "__main__":
    main()
