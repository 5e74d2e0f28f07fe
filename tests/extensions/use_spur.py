"""Run by `test_extending.py`, against the copy of `oe` that has the spur."""

import json
import sys

import oe
from game.app.application import App
from oe.blueprint.edits import placing
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Spur
from oe.body.components import FITTINGS
from oe.geometry.frames import vec
from oe.mods.catalogue import load_catalogue
from oe.physiology.vitals import living_body
from oe.physiology.weapons import weaponry_of
from scenarios.player import Player


def horns(blueprint):
    return sum(weapon.kind == "horns" for weapon in weaponry_of(living_body(blueprint)).weapons)


def use_spur(path):
    plain = load_catalogue().creature("strider")
    flank = lay_out(plain).rails[plain.root.id].site(0.5, vec(1, 0, 0.5)).position
    spurred, spur = placing.attach(plain, [Spur(id=1)], plain.root.id, flank)
    player = Player(App(spurred, offscreen=True))
    player.select(spur)
    player.enter("prongs", "3")
    oe.save(player.bench.blueprint, path)
    player.app.close()
    loaded = oe.load(path)
    return {
        "prongs": loaded.part(spur).prongs,
        "spikes grown": int((living_body(loaded).world[FITTINGS]["part"] == spur).sum()),
        "weapons gained": horns(loaded) - horns(plain),
    }


if __name__ == "__main__":
    print(json.dumps(use_spur(sys.argv[1])))
