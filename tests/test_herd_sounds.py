"""The sounds of the sandbox's animals, and voices by anatomy."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from game.audio import herds
from game.audio.herds import HerdSounds
from game.audio.voices import VOICES, voice_kind
from oe.control.gesture.kinds import CALLING
from oe.render.cameras import Orbit
from scenarios.bodies import animal
from scenarios.worlds import minded, world_of

PLAY = """
import time
from game.audio.speaker import Speaker
from oe.core.panda_config import configure
configure()
speaker = Speaker(True)
speaker.call(1.0, "Rex", way=(-1.0, 0.0, 0.0))
for _ in range(8):
    speaker.hold({})
    time.sleep(0.05)
speaker.close()
"""


def listen(world, seconds, distance=4.0, speed=1, aside=0.0, each_tick=lambda: None):
    """From a camera that keeps with the first animal, and looks north."""
    ear, heard = HerdSounds(), []
    for _ in range(round(10 * seconds)):
        each_tick()
        world.tick()
        camera = Orbit(world.animals["place"][0] - (aside, 0, 0), distance, 0.0, -0.2)
        heard += ear.hear(world, world.time, camera, speed)
    return heard


def names(sounds):
    return Counter("call" if sound.voice else sound.name for sound in sounds)


def walkers(count):
    return world_of((minded("strider", ("wander", (), {})), count))


def test_anatomy_picks_the_kind_of_voice():
    kinds = {"beetle": "rasp", "bird": "song", "serpent": "hiss", "dolphin": "whistle", "fish": "knock"}
    kinds |= {"raptor": "roar", "horse": "cry", "ostrich": "song", "crab": "rasp"}
    assert {name: voice_kind(animal(name)) for name in kinds} == kinds


@pytest.mark.parametrize("kind", VOICES)
def test_each_voice_is_level_ends_in_silence_and_is_deeper_in_a_larger_body(kind):
    def brightness(samples):
        power = np.abs(np.fft.rfft(samples)) ** 2
        return np.average(np.fft.rfftfreq(len(samples)), weights=power)

    small, large = (VOICES[kind](mass, "Rex") for mass in (0.5, 500))
    for samples in (small, large):
        assert np.abs(samples).max() == pytest.approx(1) and abs(samples[0]) + abs(samples[-1]) < 0.05
    assert brightness(small) > 1.1 * brightness(large)


def test_a_walkers_footfalls_keep_time_and_come_from_where_it_is():
    world = walkers(1)
    began = float(world.animals["phase"][0])
    steps = [sound for sound in listen(world, 6, aside=3) if sound.name == "step"]
    assert len(steps) == pytest.approx(4 * (world.animals["phase"][0] - began), abs=3) and len(steps) > 10
    assert min(sound.way[0] for sound in steps) > 0.4
    far = [sound.loudness for sound in listen(world, 3, distance=25) if sound.name == "step"]
    assert 0 < max(far) < 0.4 * max(sound.loudness for sound in steps)
    assert not listen(world, 2, distance=2000)


def test_a_herd_makes_only_so_many_sounds():
    assert 40 < len(listen(walkers(150), 4, distance=10)) <= 40 * herds.MOST_IN_A_TICK


def test_a_call_is_heard_higher_from_the_young_faintly_at_four_times_and_not_beyond():
    def calls(speed, stature=1.0):
        world = walkers(1)
        world.animals["stature"] = stature

        def call():
            if world.ticks == 5:
                world.animals["gesture"], world.animals["gesture_time"] = CALLING, 0

        heard = listen(world, 2, speed=speed, each_tick=call)
        assert speed == 1 or all(sound.voice for sound in heard)
        return [sound for sound in heard if sound.voice]

    adult, young, hurried = calls(1)[0], calls(1, 0.5)[0], calls(4)[0]
    assert young.rate > 1.4 * adult.rate and hurried.loudness < 0.5 * adult.loudness and not calls(16)


def test_grazing_and_hunting_are_heard():
    assert names(listen(world_of(("strider", 1), forage=1), 12))["chew"] > 3
    hunt = names(listen(world_of((minded("strider", ("rest", (), {})), 1), ("raptor", 1), forage=0), 20))
    assert hunt["snap"] and hunt["thud"]


def test_wings_and_water_are_heard():
    assert (
        names(
            listen(world_of((minded("bird", ("after", (), {}), ("take off", (1,), {}), ("wander", (), {})), 1)), 12, 1)
        )["wingbeat"]
        > 5
    )
    world = walkers(1)
    world.set_conditions(world.setup.conditions.changed(water_level=float(world.animals["place"][0, 2]) - 0.4))
    assert names(listen(world, 3))["splash"] > 2


@pytest.mark.skipif(sys.platform != "linux", reason="it needs OpenAL Soft's file output")
def test_a_sound_on_the_left_comes_out_of_the_left_speaker(tmp_path):
    (tmp_path / "al.conf").write_text(f"channels = stereo\nsample-type = int16\n[wave]\nfile = {tmp_path}/out.wav")
    environment = os.environ | {"ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(tmp_path / "al.conf")}
    subprocess.run([sys.executable, "-c", PLAY], env=environment, cwd=Path(__file__).parents[1], check=True)
    content = (tmp_path / "out.wav").read_bytes()
    left, right = np.frombuffer(content[content.index(b"data") + 8 :], "<i2").reshape(-1, 2).T.astype(float).std(1)
    assert left > 2 * right and left > 100
