"""The table by which a walker is asked to crouch, or to tip its trunk."""

from oe.core.world import Column, Component, vector

POSTURES = Component(  # One row for each creature.
    "postures",
    crouch=Column("Asked of it: the share of its standing height by which to lower its hips"),
    tip=Column("Asked of it: how far to tip its trunk, nose down", "rad"),
    gesture_crouch=Column("The same as `crouch`, as its gesture needs. The deeper of the two counts"),
    gesture_tip=Column("The same as `tip`, as its gesture needs. The two add up", "rad"),
    gesture_lean=Column("How far its gesture rolls its trunk to the right", "rad"),
    crouched=Column("Now: the crouch, eased"),
    tipped=Column("Now: the tip, eased", "rad"),
    leant=Column("Now: the lean, eased", "rad"),
    usual_height=Column("While it is crouched, tipped or leaning: its build's `stand_height` as it was", "m"),
    usual_up=vector("And its build's `stance_up` as it was"),
)
