"""The report card's figures in words, for the editor and the command line alike."""

from typing import NamedTuple

from msgspec.structs import asdict

from oe.analysis.card import Card, Measured, food_worth
from oe.analysis.sprint import LIMIT_WORDS
from oe.blueprint.edits.plant_edits import flowers
from oe.blueprint.parts import Ground
from oe.core.quantities import format_quantity, rounded_text
from oe.physiology import mating

ENDLESS = 3600.0  # seconds. A sprint that lasts longer is said to have no end.


class CardFigure(NamedTuple):
    label: str
    value: str
    about: str


def movement_figures(card: Card, imperial: bool = False) -> list[CardFigure]:
    """What it can do, and once there have been trials, how fast."""
    ways = ", ".join(way for way, can in asdict(card.body.can).items() if can) or "not move"
    if (measured := card.measured) is None:
        return [CardFigure("Can", ways, "Judged from its build, with no trials."), *_sprint_figures(card, imperial)]
    feats = (
        ("Stands still", measured.stands_still, "On a slope, with no key pressed."),
        ("Gets up", measured.gets_up, "After it is laid on its side."),
        ("Takes off", measured.takes_off, "From level ground in still air, with a leap or a run."),
        ("Stays up", measured.stays_up, "In level flight, without tiring."),
    )
    aids = "; or ".join(measured.would_fly_with)
    return [
        CardFigure("Can", ways, "As its trials showed."),
        *(figure for figure in speed_figures(measured, imperial) if figure.label != "Sprints"),
        *_sprint_figures(card, imperial),
        *(CardFigure(label, "yes" if done else "no", about) for label, done, about in feats if done is not None),
        *[CardFigure("Would fly with", aids, "With any one of these, it gets into the air and stays up.")] * bool(aids),
    ]


def speed_figures(measured: Measured, imperial: bool = False) -> list[CardFigure]:
    speeds = (
        ("Walks", measured.walk_m_s, "Round a turning course on a rough slope."),
        ("Sprints", measured.sprint_m_s, "Straight ahead on level ground."),
        ("Crawls", measured.crawl_m_s, "Round a turning course on a rough slope."),
        ("Swims", measured.swim_m_s, "Straight ahead in open water."),
        ("Flies", measured.fly_m_s, "Straight and level, once it is in the air."),
    )
    return [CardFigure(label, _speed(speed, imperial), about) for label, speed, about in speeds if speed is not None]


def _speed(speed: float, imperial: bool) -> str:
    return format_quantity(float(f"{speed:.2g}"), "m/s", imperial)


def _sprint_figures(card: Card, imperial: bool) -> list[CardFigure]:
    if (sprint := card.physique.sprint) is None:
        return []
    about, source = ("", "As its trial showed") if sprint.measured else ("about ", "Estimated from its legs")
    if sprint.lasts_s is None or sprint.lasts_s > ENDLESS:
        lasts = "as long as it likes"
    else:
        lasts = about + (f"{sprint.lasts_s:.0f} s" if sprint.lasts_s < 100 else f"{sprint.lasts_s / 60:.0f} min")
    speed = f"{about}{_speed(sprint.top_speed_m_s, imperial)}, {sprint.gait}"
    figures = [
        CardFigure("Top speed", speed, f"{source}: its best few seconds on level ground, and its gait."),
        CardFigure("Lasts", lasts, "At top speed, until it tires and slows. Tendons, heart and lungs add to it."),
    ]
    if sprint.limit:
        figures.append(CardFigure("Limit", LIMIT_WORDS[sprint.limit], "What keeps it from going faster."))
    return figures


def physique_figures(card: Card, imperial: bool = False) -> list[CardFigure]:
    physique, root = card.physique, card.systems.blueprint.root
    earned, burnt = (format_quantity(power, "W") for power in (physique.plant_income_w, physique.plant_upkeep_w))
    leaves, leaf_area = f"{physique.leaves:,}", f"{rounded_text(physique.leaf_area_m2)} m²"
    lit_area = f"{format_quantity(physique.lit_area_m2, '')} m²"
    sources = "From noon's light, and for a rooted fungus from dead matter. An animal gets the surplus."
    plants = [
        CardFigure("Leaves", leaves, f"They have {leaf_area} in all, with any green stems."),
        CardFigure("Lit area", lit_area, "What is not in the shade of other leaves, or of flesh."),
        CardFigure("Makes", earned, sources),
        CardFigure("Burns", burnt, "The upkeep of its leaves and wood."),
    ]
    if card.systems.blueprint.is_machine:
        actuators = str(len(card.systems.blueprint.movement.actuators))
        motors = format_quantity(physique.sustained_power_w, "W")
        return [
            CardFigure("Motors", motors, "The work that they can keep up. With no organs, it needs no air or food."),
            CardFigure("Actuators", actuators, "Set them in the motion lab. Other joints move by themselves."),
        ]
    if not isinstance(root, Ground):
        mass = format_quantity(physique.plants_kg, "kg", imperial)
        weight = CardFigure("Plants", mass, "The weight that it carries.")
        return _animal_figures(card, imperial) + _climbing_figures(card) + [weight, *plants] * bool(physique.plants_kg)
    homes = ", ".join(name for name in ("land", "water") if getattr(physique.lives, name)) or "nowhere"
    ways = ["spores"] * (root.threads == "mycelium") + ["its roots"] * root.suckers
    ways += ["seed"] * flowers(card.systems.blueprint)
    spreading = " and ".join(ways) or "your hand"
    return [
        *plants,
        CardFigure("Habitat", homes, "Where it makes more than it burns."),
        CardFigure("Spreads by", spreading, "Once it is planted in the crater. Seed needs the sandbox."),
    ]


def _climbing_figures(card: Card) -> list[CardFigure]:
    if (climbing := card.physique.climbing) is None:
        needs = "That takes three or more legs, or arms with suckers."
        return [CardFigure("Climbs", "no", needs)] if card.body.legs else []
    about = f"The steepest face that it can go up, estimated from its grips and its weight. {climbing.advice}"
    return [CardFigure("Climbs", climbing.summary, about.strip())]


def _animal_figures(card: Card, imperial: bool) -> list[CardFigure]:
    physique, mass = card.physique, card.body.mass_kg
    homes = [name for name in ("land", "water", "air") if getattr(physique.lives, name)]
    methods = sorted(mating.methods(card.systems, "female") | mating.methods(card.systems, "male"))
    bears = "its legs can hold up" if card.body.legs else "its trunk's muscle can pull"
    strength = f"{physique.strength_for_weight:.{0 if physique.strength_for_weight > 9.95 else 1}f} × its weight"
    stamina = f"{format_quantity(physique.sustained_power_w / mass, '')} W/kg"
    usual_work = "A walk takes about 5 W/kg, a run 15 and flight 20."
    resting = format_quantity(physique.basal_power_w, "W")
    tissues = f"{physique.muscle_kg / mass:.0%} and {physique.fat_kg / mass:.1%}"
    reaction, nodes = f"{physique.reaction_s * 1e3:.0f} ms", f"{physique.behaviour_nodes} nodes"
    breeds = "cannot breed"
    if methods:
        breeds = f"{'both sexes' if len(physique.sexes) > 1 else physique.sexes[0]}: {', '.join(methods)}"
    habitat = "Where it can breathe, and bear its own weight."
    if card.systems.is_diver:
        minutes = card.systems.oxygen_capacity / physique.basal_power_w / 60
        habitat += f" In water it comes up for air, and at rest one breath lasts it {minutes:.0f} min."
    mates = "Its working glands, and the types of their transfer organs. A mate's must match."
    return [
        CardFigure("Habitat", ", ".join(homes) or "nowhere", habitat),
        CardFigure("Strength", strength, f"What {bears}."),
        CardFigure("Stamina", stamina, f"The work that it can keep up for long. {usual_work}"),
        CardFigure("Daily food", _daily_food(card, imperial), "For an active day, on a food that suits its gut."),
        CardFigure("At rest", resting, "The upkeep of its muscle, organs and fat."),
        CardFigure("Muscle, fat", tissues, "As shares of its mass."),
        *[tendon_figure(card)] * bool(card.body.legs),
        CardFigure("Reaction", reaction, "From a key to its muscles. A larger brain is quicker."),
        CardFigure("Behaviour", nodes, "The largest behaviour map that its brains can hold."),
        CardFigure("Breeds as", breeds, mates),
    ]


def tendon_figure(card: Card) -> CardFigure:
    held = f"{format_quantity(card.physique.tendon_j / card.body.mass_kg, '')} J/kg"
    return CardFigure("Tendons", held, "The energy that its legs can store as they land, to give back as they push.")


def _daily_food(card: Card, imperial: bool) -> str:
    physique = card.physique
    if physique.diet is None:
        return "cannot digest"
    foods = ("plants", "meat") if physique.eats == "both" else (physique.diet,)
    masses = (format_quantity(physique.daily_food_j / food_worth(card.systems, food), "kg", imperial) for food in foods)
    return " or ".join(f"{mass} of {food}" for mass, food in zip(masses, foods, strict=True))


def injury_words(torn: int, broken: int) -> str:
    counts = (torn, "torn muscle"), (broken, "broken leg")
    return ", ".join(f"{count} {name}{'s' * (count > 1)}" for count, name in counts if count) or "none"
