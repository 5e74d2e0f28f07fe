import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from game.audio import synthesis
from game.audio.foley import Foley, Soundscape
from oe.habitat.conditions import DRY, EARTH
from scenarios import trials
from scenarios.bodies import CATALOGUE, on_flat

PLAY = """
import time
from game.audio.speaker import Speaker
from oe.core.panda_config import configure
configure()
speaker = Speaker(True)
speaker.call(1.0, "Rex")
for _ in range(12):
    speaker.hold({"wind": (0.02, 1.0)})
    time.sleep(0.05)
speaker.close()
"""


class Ear:
    def __init__(self):
        self.soundscape, self.loops = Counter(), {}

    def play(self, name, loudness, rate):
        self.soundscape[name] += loudness > 0.01

    def call(self, mass, name, kind):
        self.soundscape["call"] += 1

    def hold(self, loops):
        self.loops = loops


def listen(simulation, seconds, **controls):
    foley, mover = Foley(ear := Ear()), simulation.movers.of(0)
    for tick in range(round(60 * seconds)):
        for name, value in controls.items():
            mover.controls[name] = value * (tick > 1)
        simulation.advance(1 / 60)
        foley.listen(Soundscape(simulation.conditions, mover.now["centre"] + mover.build["size"], simulation, ["A"], 0))
    return ear


def strongest_pitch(samples, rate=synthesis.RATE):
    return np.abs(np.fft.rfft(samples - samples.mean())).argmax() * rate / len(samples)


@pytest.mark.parametrize("name", synthesis.SOUNDS)
def test_a_sound_is_level_and_has_no_click_where_it_ends_or_loops(name):
    samples = synthesis.SOUNDS[name]()
    assert np.abs(samples).max() == pytest.approx(1) and samples.std() > 0.05
    assert abs(samples[0] - samples[-1]) <= np.abs(np.diff(samples)).max() and abs(samples.mean()) < 0.05


def test_a_larger_body_has_a_deeper_voice():
    mouse, cat, strider, elephant = (strongest_pitch(synthesis.voice(kg, "Rex")) for kg in (0.02, 4, 130, 4000))
    assert mouse > 2500 and mouse > 3 * cat and cat > 2 * strider > 3 * elephant and elephant < 130


def test_what_a_body_does_is_heard(strider):
    assert not listen(on_flat(strider), 1).soundscape["step"]
    walking = listen(simulation := on_flat(strider), 4, forward=1, bite=1).soundscape
    assert 2 <= walking["step"] / simulation.movers.status["phase"][0] <= 4.5 and walking["call"] == 1
    assert listen(on_flat(strider, DRY.changed(water_level=6), z=8), 1.5).soundscape["splash"]
    flying = listen(trials.in_element(CATALOGUE.creature("bird"), "air"), 2, forward=1)
    assert 8 < flying.soundscape["wingbeat"] < 18 and flying.loops["wind"][0] > 0.25
    assert "buzz" in listen(trials.in_element(CATALOGUE.creature("fly"), "air"), 0.2, forward=1).loops


def test_water_muffles_the_wind_and_a_vacuum_is_silent():
    foley = Foley(ear := Ear())
    foley.listen(Soundscape(EARTH, np.array((0, 0, -5))))
    assert list(ear.loops) == ["depths"]
    foley.listen(Soundscape(trials.SPACE, np.array((0, 0, 5))))
    assert ear.loops["wind"][0] == 0


@pytest.mark.skipif(sys.platform != "linux", reason="it needs OpenAL Soft's file output")
def test_a_voice_comes_out_of_openal(tmp_path):
    (tmp_path / "al.conf").write_text(
        f"channels = mono\nsample-type = int16\nfrequency = 44100\n[wave]\nfile = {tmp_path}/out.wav"
    )
    environment = os.environ | {"ALSOFT_DRIVERS": "wave", "ALSOFT_CONF": str(tmp_path / "al.conf")}
    subprocess.run([sys.executable, "-c", PLAY], env=environment, cwd=Path(__file__).parents[1], check=True)
    samples = np.frombuffer((tmp_path / "out.wav").read_bytes()[100:], "<i2").astype(float)
    assert strongest_pitch(samples, 44100) == pytest.approx(synthesis.voice_pitch(1.0), rel=0.2)
