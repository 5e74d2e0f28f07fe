"""At every tick, after it has acted: the gesture that each animal makes, and what it looks at.

Bullet makes a near animal's gestures. For all, this also moves `recording_depth` at the pace that was recorded there.
"""

import math

import numpy as np

from game.ecosystem import components as c
from game.ecosystem import rates
from game.ecosystem.components import GroundGrids
from game.ecosystem.kernels import rng
from game.ecosystem.kernels.compiling import kernel
from game.ecosystem.kernels.meals import close_in, food_height, go_to_water, is_feeding, seek_water, water_at_mouth
from game.ecosystem.kernels.places import bearing, distance, wrapped
from oe.control.gesture import rhythms
from oe.control.gesture.kinds import BROWSING, CALLING, DISPLAYING, DRINKING, GRAZING, NO_GESTURE, SLEEPING
from oe.control.gesture.measures import FRESH, GLANCE, SPENT, WALKING_STOOP, WIDEST_GAZE
from oe.core.arrays import Array, Table
from oe.core.compiler import system
from oe.core.elements import LAND
from oe.core.vectors import Row, clamp, eased
from oe.physiology.kernels.feeding import refresh

NIGHT = 0.2  # With less daylight than this, animals sleep.
NIGHT_HUNGER, SORE = 0.6, 0.1  # The hunger that keeps an animal up at night, and the pain that does at any time.
# In moments.
DROWSY, SHORTEST_MEAL, SHORTEST_DISPLAY = 3.0, 5.0, 2 * rhythms.SWAY
BEDTIME_SPREAD = 4.0  # Some take this much longer than others to drop off, so that a herd does not lie down as one.
SHOWING_TIME, GAZE_TIME = 0.45, 0.35  # to take up a call or a display, and to turn the head
# The chance of a call at each thought.
ALARM_CALL, MATING_CALL, YOUNG_CALL, IDLE_CALL = 0.08, 0.025, 0.02, 0.004
DISPLAY_RANGE, EARSHOT = 2.5, 12.0  # in body sizes
WAKING_PACE = 1.7  # It rises this much faster than it stoops or lies down.
ARRIVED = 0.15  # Its mouth is at the food when it is this near to the depth that it needs.
SLOW = 0.5  # It stoops no farther than a walker does while it has this share of its walking speed.
glance = kernel(rhythms.glance)


@system
def gesture(
    animals: Table, bodies: Table, plants: Table, plant_types: Table, ground: GroundGrids, states: Table, mediums: Table
) -> None:
    """`bodies` is the table of BODY_TYPES."""
    state, medium = states[0], mediums[0]
    callers = np.flatnonzero(animals["gesture"] == CALLING)
    for animal in animals:
        body = bodies[animal.body_type]
        animal.shown_before[0], animal.shown_before[1] = animal.recording_depth, animal.gaze
        if animal.death or not body.gestures:
            animal.gesture, animal.chewing, animal.attending, animal.panting = NO_GESTURE, False, False, 0.0
            continue
        animal.panting = clamp((FRESH - animal.reserve) / (FRESH - SPENT), 0.0, 1.0)
        animal.gesture_time += rates.TICK
        if animal.recording_depth and not animal.near and animal.recording in (GRAZING, BROWSING, SLEEPING):
            animal.previous[2] = animal.place[
                2
            ]  # Bullet may have left its centre low, but a replay starts from standing.
        if not state.contest:
            wanted = _choose(animal, body, animals, ground, state, medium)
            if wanted != animal.gesture and not (is_feeding(wanted) and is_feeding(animal.gesture)):
                animal.gesture, animal.gesture_time = wanted, 0.0
            _carry_out(animal, animals, bodies, plants, plant_types, ground, medium.water_level)
        _attend(animal, body, animals, callers, state)


@kernel
def _moment(animal: Row, body: Row) -> float:
    return float(body.moment * animal.stature**0.25)


@kernel
def _choose(animal: Row, body: Row, animals: Table, ground: GroundGrids, state: Row, medium: Row) -> int:
    """GRAZING stands for any meal. A gesture that has begun goes on while nothing more pressing comes up."""
    present, moments, ashore = animal.gesture, animal.gesture_time / _moment(animal, body), animal.element == LAND
    if present == CALLING and moments < rhythms.CALL:
        return CALLING
    hungry = animal.action in (c.EAT, c.GRAB) and animal.target_kind not in (c.NOTHING, c.SPOT)
    hungry = hungry and not (animal.target_kind == c.ANIMAL and not animals[animal.target].death)
    if animal.driven:  # The player has set `gesture`, and eats by biting.
        own = present if present != CALLING and not is_feeding(present) else NO_GESTURE
        return GRAZING if hungry and animal.biting and ashore else own * ashore
    alarmed = animal.action in (c.FLEE, c.SURFACE) or animal.pain > SORE or animal.held > 0 or animal.aloft
    calm = ashore and not alarmed and body.ashore
    at_night = medium.daylight < NIGHT and animal.hunger < NIGHT_HUNGER
    if calm and at_night:
        animal.action, animal.target_kind, animal.throttle, animal.biting = c.REST, c.NOTHING, 0.0, False
    elif calm and hungry and (animal.biting or (is_feeding(present) and animal.chewing and not animal.throttle)):
        return GRAZING
    resting = calm and animal.action == c.REST
    if resting and (present == SLEEPING or (is_feeding(present) and moments < SHORTEST_MEAL)):
        return int(present)
    at_leisure = calm and not at_night and animal.action != c.BITE and animal.hunger < rates.FED_ENOUGH
    if at_leisure and present == DRINKING and animal.refreshed < 1 and moments < 4 * SHORTEST_MEAL:
        return DRINKING
    courting = calm and animal.action == c.BREED and animal.target_kind == c.ANIMAL and body.male != 0
    if courting and distance(animal.place, animal.target_place) < DISPLAY_RANGE * animal.size:
        return DISPLAYING
    if calm and present == DISPLAYING and moments < SHORTEST_DISPLAY:
        return DISPLAYING
    if state.tick % rates.THINK_EVERY == 0:
        idle = animal.action in (c.REST, c.WANDER)
        if at_leisure and idle and present != DRINKING and seek_water(animal, body, ground, medium.water_level):
            return DRINKING
        if rng.draw(state, animal.id, rng.CALL) < _call_chance(animal, alarmed) and not animal.submerged:
            return CALLING
    if not resting or animal.throttle:
        animal.gesture_time *= present != NO_GESTURE  # So for one with no gesture, it is the time that it has rested.
    drowsy = present == NO_GESTURE and moments > DROWSY + BEDTIME_SPREAD * (0.618 * animal.id % 1)
    return SLEEPING if resting and drowsy else NO_GESTURE


@kernel
def _call_chance(animal: Row, alarmed: bool) -> float:
    if animal.action == c.BITE:
        return 0.0
    if alarmed or animal.action == c.BREED:
        return ALARM_CALL if alarmed else MATING_CALL
    return YOUNG_CALL if animal.stature < 1 else IDLE_CALL


@kernel
def _carry_out(
    animal: Row, animals: Table, bodies: Table, plants: Table, plant_types: Table, ground: GroundGrids, level: float
) -> None:
    """Stop or steer the animal as its gesture needs, and move it along the recording of that."""
    body = bodies[animal.body_type]
    recording, depth, there = animal.gesture, 1.0 * (animal.gesture != NO_GESTURE), True
    if animal.gesture == DRINKING:
        there = water_at_mouth(animal, body, ground, level)
        animal.food_height = 0.0
        go_to_water(animal, there)
    elif is_feeding(animal.gesture) and animal.action != c.REST:
        if not animal.chewing or animal.gesture_time < rates.TICK:
            animal.food_height = food_height(animal, body, animals, plants, plant_types)
        there = close_in(animal, animals, bodies, plants, plant_types)
    if is_feeding(animal.gesture) or animal.gesture == DRINKING:
        usual, height = body.usual_bite, animal.food_height / animal.scale
        highest = animal.adult_highest_bite / animal.adult_scale
        recording, limit = (GRAZING, body.lowest_bite) if height < usual else (BROWSING, max(highest, usual))
        depth, there = min((height - usual) / (limit - usual + 1e-9), 1.0), there and height >= body.lowest_bite - 1e-6
        animal.gesture = DRINKING if animal.gesture == DRINKING else BROWSING if height > usual / 2 else GRAZING
    going = abs(animal.speed) > SLOW * animal.adult_speeds[LAND, c.CRUISING]
    _replay(animal, body, recording, min(depth, WALKING_STOOP) if going and recording in (GRAZING, BROWSING) else depth)
    arrived = animal.recording == recording and abs(animal.recording_depth - depth) < ARRIVED
    animal.chewing = recording in (GRAZING, BROWSING) and there and (arrived or animal.chewing) and not going
    refresh(animal, animal, animal, animal.chewing and animal.gesture == DRINKING, rates.TICK)
    if animal.recording == SLEEPING and animal.recording_depth and not (animal.near or animal.driven):
        animal.throttle = 0.0  # A near one's own legs see to this.
    elif animal.gesture == SLEEPING and not animal.driven:
        animal.throttle = 0.0


@kernel
def _replay(animal: Row, body: Row, recording: int, depth: float) -> None:
    """Go towards a depth in a recording, after coming back out of any other."""
    if not (animal.recording_depth or animal.shown_before[0]):
        animal.recording = recording
    wanted, playing = depth * (animal.recording == recording), animal.recording
    seconds = SHOWING_TIME * _moment(animal, body)
    if playing in (GRAZING, BROWSING, SLEEPING):
        seconds = body.gesture_times[0 if playing == GRAZING else 1 if playing == BROWSING else 2] * animal.stature**0.5
    step = rates.TICK / seconds
    animal.recording_depth = clamp(wanted, animal.recording_depth - WAKING_PACE * step, animal.recording_depth + step)


@kernel
def _attend(animal: Row, body: Row, animals: Table, callers: Array, state: Row) -> None:
    """It looks at its target, or if it has none, at whoever is calling. With neither, it glances about."""
    animal.attending = animal.target_kind in (c.ANIMAL, c.PLANT) and animal.action not in (c.WANDER, c.REST)
    place = animal.target_place
    for row in callers:
        caller = animals[row]
        if not animal.attending and caller.id != animal.id:
            animal.attending, place = distance(animal.place, caller.place) < EARSHOT * caller.size, caller.place
    animal.attending &= animal.gesture != SLEEPING and not animal.chewing
    moment, standing = _moment(animal, body), not animal.throttle and animal.gesture == NO_GESTURE
    left = GLANCE * glance(state.time / moment + rates.FIDGET_OFFSET * animal.id) * standing
    if animal.attending:
        animal.attention[0], animal.attention[1], animal.attention[2] = place[0], place[1], place[2]
        left = clamp(wrapped(bearing(animal.place, place) - animal.heading), -WIDEST_GAZE, WIDEST_GAZE)
    animal.gaze = eased(animal.gaze, left * (1 - math.sqrt(animal.effort)), rates.TICK / (GAZE_TIME * moment))
