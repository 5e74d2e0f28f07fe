"""Seeded damage to each kind of file that OE reads: `python -m tests.fuzzing KIND FIRST COUNT`.

It runs under a cap on memory and on each file's time. Anything but success or an InputError ends it with a traceback.
"""

import copy
import json
import random
import resource
import shutil
import signal
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

import tomli_w
from PIL import Image

from oe.blueprint.formats import card_file, creature_file
from oe.body.grow import grow
from oe.core.errors import InputError
from oe.mods.authoring import checked
from oe.mods.gltf import read_model
from scenarios.bodies import CATALOGUE, EXAMPLE_MOD

MOST_BYTES, MOST_SECONDS = 2 << 30, 20
ODD = (
    0,
    -1,
    1,
    2,
    3,
    5,
    255,
    2**31,
    10**12,
    1e-30,
    1e300,
    0.5,
    float("nan"),
    "",
    "../x",
    "\0",
    "é" * 300,
    [],
    {},
    [[]],
    True,
)


def mangled(document, chance):
    """One to three values are dropped, repeated, swapped, scaled or replaced."""
    document = copy.deepcopy(document)
    for _ in range(chance.randint(1, 3)):
        slots, waiting = [], [document]
        while waiting:
            holder = waiting.pop()
            for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
                slots.append((holder, key))
                waiting += [holder[key]] * isinstance(holder[key], dict | list)
        (holder, key), (other, its), way = chance.choice(slots), chance.choice(slots), chance.randrange(6)
        if way == 0:
            del holder[key]
        elif way == 1 and isinstance(holder, list):
            holder += [copy.deepcopy(holder[key])] * chance.choice((1, 50))
        elif way < 4 and type(holder[key]) in (int, float):
            holder[key] = holder[key] * chance.choice((0, -1, 2, 1000)) + chance.choice((0, 0, 1))
        else:
            holder[key] = copy.deepcopy(other[its] if way == 4 else chance.choice(ODD))
    return document


def scratched(content, chance):
    content = bytearray(content)
    for _ in range(chance.choice((1, 2, 20))):
        at = chance.randrange(min(len(content), chance.choice((40, 2000, 10**9))))
        content[at : at + 4] = chance.choice((b"\xff" * 4, bytes(4), chance.randbytes(4), b"\0\0\xc0\x7f"))
    return bytes(content[: chance.choice((None, None, None, chance.randrange(len(content))))])


def gltf(folder, chance):
    content = (EXAMPLE_MOD / "meshes" / chance.choice(("horn.glb", "sail.glb"))).read_bytes()
    end = 20 + int.from_bytes(content[12:16], "little")
    text = json.dumps(mangled(json.loads(content[20:end]), chance)).encode()
    body = len(text := text + b" " * (-len(text) % 4)).to_bytes(4, "little") + b"JSON" + text + content[end:]
    rebuilt = content[:8] + (12 + len(body)).to_bytes(4, "little") + body
    (folder / "a.glb").write_bytes(rebuilt if chance.random() < 0.7 else scratched(content, chance))
    read_model(folder / "a.glb")


def mod(folder, chance):
    shutil.copytree(EXAMPLE_MOD / "meshes", folder / "mod" / "meshes")
    manifest = tomllib.loads(text := (EXAMPLE_MOD / "mod.toml").read_text(encoding="utf-8"))
    manifest |= {"items": chance.sample(manifest["items"], 2), "aliases": {}}
    way = chance.random()
    content = scratched(text.encode(), chance) if way < 0.1 else tomli_w.dumps(mangled(manifest, chance)).encode()
    (folder / "mod" / "mod.toml").write_bytes(content)
    if way > 0.8:
        packed = Path(shutil.make_archive(folder / "mod", "zip", folder / "mod"))
        packed.write_bytes(scratched(packed.read_bytes()[::-1], chance)[::-1])  # A zip's index is at its end.
    checked(folder / ("mod.zip" if way > 0.8 else "mod"))


def _creature_text(chance):
    path = chance.choice(list(CATALOGUE.starters.values()))
    return json.dumps(mangled(json.loads(path.read_bytes()), chance))


def creature(folder, chance):
    content = _creature_text(chance).encode()
    (folder / "a.creature").write_bytes(content if chance.random() < 0.9 else scratched(content, chance))
    grow(creature_file.load(folder / "a.creature"))


def card(folder, chance):
    content = card_file.packed(Image.new("RGB", (4, 4)), card_file.Contents(_creature_text(chance), {}))
    (folder / "a.png").write_bytes(content if chance.random() < 0.3 else scratched(content, chance))
    creature_file.load(folder / "a.png")


READERS = {reader.__name__: reader for reader in (gltf, mod, creature, card)}

if __name__ == "__main__":
    kind, first, count, outcomes = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), Counter()
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    for seed in range(first, first + count):
        signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
        with tempfile.TemporaryDirectory() as scratch:
            try:
                READERS[kind](Path(scratch), random.Random(seed))
                outcomes["read"] += 1
            except InputError:
                outcomes["refused"] += 1
            except BaseException as error:
                error.add_note(f"with seed {seed}")
                raise
    print(json.dumps(outcomes))
