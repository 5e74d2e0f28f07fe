"""Playing sounds through OpenAL, which is started when the first is wanted. With no sound card, it is silent."""

import io
import os
import wave
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property, partial
from itertools import count

from panda3d.core import AudioManager, AudioSound, Filename, VirtualFileMountRamdisk, VirtualFileSystem

from game.audio import synthesis
from game.audio.voices import CRY, VOICES
from oe.core.arrays import Array

FOLDER, OVERLAPS, MOST_KEPT = "/oe-sounds", 3, 48  # in memory; copies of one sound; and sounds
Way = tuple[float, float, float]  # A unit vector from the ear to a sound: right, ahead and up.
AHEAD = (0.0, 1.0, 0.0)


class Speaker:
    def __init__(self, connected: bool) -> None:
        self.volume, self._connected = 1.0, connected
        self._sounds: dict[Hashable, list[AudioSound]] = {}
        self._looping: set[str] = set()
        self._numbers = count()

    def play(self, name: str, loudness: float = 1.0, rate: float = 1.0, way: Way = AHEAD) -> None:
        self._start(name, synthesis.SOUNDS[name], loudness, rate, way)

    def call(
        self, mass: float, name: str, kind: str = CRY, loudness: float = 0.7, rate: float = 1.0, way: Way = AHEAD
    ) -> None:
        """`kind` is one of VOICES."""
        key = (name, kind, round(synthesis.voice_pitch(mass)))
        self._start(key, partial(VOICES[kind], mass, name), loudness, rate, way)

    def hold(self, loops: Mapping[str, tuple[float, float]]) -> None:
        """Set the loudness and rate of each loop that should be playing, and stop the rest. Call this once a frame."""
        loops = loops if self._connected and self.volume else {}
        for name in self._looping | set(loops):
            sound, (loudness, rate) = self._copies(name, synthesis.SOUNDS[name])[0], loops.get(name, (0.0, 1.0))
            sound.set_volume(self.volume**2 * min(loudness, 1))
            sound.set_play_rate(rate)
            if (name in loops) != (name in self._looping):
                sound.set_loop(True)
                sound.play() if name in loops else sound.stop()
        self._looping = set(loops)
        if self._sounds:
            self._manager.update()

    def close(self) -> None:
        if self._sounds:
            self._manager.stop_all_sounds()
            VirtualFileSystem.get_global_ptr().unmount_point(FOLDER)

    @cached_property
    def _manager(self) -> AudioManager:
        os.environ.setdefault("ALSOFT_LOGLEVEL", "0")
        VirtualFileSystem.get_global_ptr().mount(VirtualFileMountRamdisk(), FOLDER, 0)
        manager = AudioManager.create_AudioManager()
        manager.audio_3d_set_listener_attributes(0, 0, 0, 0, 0, 0, *AHEAD, 0, 0, 1)
        return manager

    def _start(self, key: Hashable, make: Callable[[], Array], loudness: float, rate: float, way: Way) -> None:
        if self._connected and self.volume and loudness > 0.01:
            copies = self._copies(key, make)
            copies.append(sound := copies.pop(0))
            sound.set_volume(self.volume**2 * min(loudness, 1))
            sound.set_play_rate(rate)
            sound.set_3d_attributes(*way, 0, 0, 0)
            sound.play()

    def _copies(self, key: Hashable, make: Callable[[], Array]) -> list[AudioSound]:
        if key not in self._sounds:
            if len(self._sounds) >= MOST_KEPT:
                del self._sounds[next(old for old in self._sounds if old not in synthesis.SOUNDS)]
            manager, disk = self._manager, VirtualFileSystem.get_global_ptr()
            path = Filename.binary_filename(f"{FOLDER}/{next(self._numbers)}.wav")
            disk.write_file(path, as_wav(make()), False)
            self._sounds[key] = [manager.get_sound(path, True, AudioManager.SM_sample) for _ in range(OVERLAPS)]
        return self._sounds[key]


def as_wav(samples: Array) -> bytes:
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, synthesis.RATE, 0, "NONE", ""))
        file.writeframes((samples * 30_000).astype("<i2").tobytes())
    return content.getvalue()
