"""The moves with which a fallen body rolls over and stands, as one flat list of numbers."""

import numpy as np

BEATS = 3
POSES = 2 * BEATS
LEG_MOVES = 0
SPINE_MOVES = LEG_MOVES + POSES * 2 * 3
TIMING = SPINE_MOVES + POSES * 3 * 3
RISING = TIMING + 2
SIZE = RISING + 7

_legs = [[(0.1,0,-0.35),(0.1,0,-0.35)], [(-0.1,0,-0.4),(0.4,0,-0.1)], [(-0.3,0,-0.8),(0.9,0,0.0)]] * 2
_spine = np.zeros((POSES,3,3))
MOVES = np.concatenate([np.ravel(_legs), _spine.ravel(), [2.0, 0.3], [0.7, 9, 2, 0.3, 0.1, 1.0, 0.0]])
BIPED = MANY_LEGGED = MOVES
