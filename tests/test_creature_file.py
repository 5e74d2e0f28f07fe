import dataclasses
import json
import os

import pytest

import oe
from oe.blueprint import edits
from oe.blueprint.blueprint import MAX_DEPTH, MAX_PARTS
from oe.blueprint.formats import creature_file
from oe.core import files


def document_of(blueprint):
    return json.loads(creature_file.to_text(blueprint))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_files_as_people_save_them_load_like_clean_ones(walker, tmp_path, encoding):
    named = edits.rename(walker, "Żółw 亀 <&> %s")
    path = tmp_path / "my 生き物.CREATURE"
    path.write_bytes(creature_file.to_text(named).replace("\n", "\r\n").encode(encoding))
    assert oe.load(path) == named


def deep_limb(document):
    chain = [{"kind": "bone" if k % 2 else "joint", "id": k, "parent": k - 1} for k in range(2, MAX_DEPTH + 5)]
    document["parts"][1:] = chain


def many_bones(document):
    chains = [{"kind": "chain", "id": k, "parent": 2, "bones": 40} for k in range(100, 200)]
    document["parts"] += chains


DAMAGE = {
    "misspelt key": (lambda d: d["parts"][2].update(lenght=1), r"parts\[2\]: 'lenght' is not a known key.*'length'"),
    "misspelt kind": (lambda d: d["parts"][2].update(kind="boen"), r"parts\[2\].kind.*nearest is 'bone'"),
    "misspelt choice": (lambda d: d["coat"]["layers"][0].update(pattern="strips"), r"coat.layers.*pattern.*'stripes'"),
    "wrong type": (lambda d: d["parts"][2].update(length="long"), r"parts\[2\].length: expected float, got str"),
    "missing key": (lambda d: d["parts"][0].pop("points"), r"parts\[0\]: the key 'points' is missing"),
    "out of range": (lambda d: d["parts"][2].update(girth=-1), r"parts\[2\].girth: expected float >="),
    "not a number": (lambda d: d["parts"][0]["points"][1].update(z=float("nan")), r"points\[1\].z: .*not finite"),
    "infinite": (lambda d: d["parts"][1]["ranges"].update(x=[0, float("inf")]), r"ranges.x\[1\]: .*not finite"),
    "too wide a range": (lambda d: d["parts"][1]["ranges"].update(x=[-2, 2]), r"229 degrees; the most is 180"),
    "stray override": (lambda d: d["parts"][0].update(overrides=[{"joint": 99, "ranges": {}}]), "joints from 1 to"),
    "spine off centre": (lambda d: d["parts"][0]["points"][1].update(x=1), "centre plane"),
    "radial count": (lambda d: d["parts"][1].update(symmetry="radial", count=1000), r"count: expected int <= 24"),
    "colour": (lambda d: d["coat"]["layers"][0].update(colour="green"), r"coat.layers.*colour: expected a colour"),
    "loop": (lambda d: d["parts"][1].update(parent=5), "run in a loop"),
    "own parent": (lambda d: d["parts"][1].update(parent=2), "run in a loop"),
    "no parent": (lambda d: d["parts"][1].update(parent=99), "part 99, which does not exist"),
    "wrong parent": (lambda d: d["parts"][2].update(parent=1), "cannot sit on part 1"),
    "same id": (lambda d: d["parts"][2].update(id=1), "Two parts have the id 1"),
    "no parts": (lambda d: d.update(parts=[]), "exactly one"),
    "control character": (lambda d: d.update(name="a\x1b[2J"), "control character"),
    "too many parts": (lambda d: d.update(parts=[{}] * (MAX_PARTS + 1)), f"the limit is {MAX_PARTS}"),
    "too deep": (deep_limb, f"more than {MAX_DEPTH} parts away"),
    "too many bones": (many_bones, "more than .* bones"),
    "newer": (lambda d: d.update(version=99, wings=True), "version 99.*Update OE"),
    "no version": (lambda d: d.pop("version"), "at version"),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_creature_is_refused_with_its_file_place_and_cause(walker, tmp_path, name):
    damage, message = DAMAGE[name]
    document, path = document_of(walker), tmp_path / "bad.creature"
    damage(document)
    path.write_text(json.dumps(document))
    with pytest.raises(oe.InputError, match=f"bad.creature: .*{message}"):
        oe.load(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b'{"format": "oe-creature",\n"version": 1, "na', "line 2.*ends too soon"),
        (b'{"a": 1,, }', "line 1, column 9"),
        (b"[1, 2]", "not a creature"),
        (b"\x89JPG\r\n\x1a\n", "not UTF-8"),
        (b"[" * 200_000, "nested too deeply"),
        (b"9" * 10_000, "too many digits"),
        (b'{"name": "a", "name": "b"}', "'name' appears twice"),
        (b" " * (files.MAX_TEXT_BYTES + 1), "over the limit"),
    ],
    ids=range(9),
)
def test_a_file_that_is_no_creature_is_refused(tmp_path, content, message):
    (tmp_path / "bad.creature").write_bytes(content)
    with pytest.raises(oe.InputError, match=f"bad.creature: .*{message}"):
        oe.load(tmp_path / "bad.creature")


def test_every_truncation_is_refused(walker):
    text = creature_file.to_text(walker).rstrip()
    for end in range(0, len(text), 7):
        with pytest.raises(oe.InputError):
            creature_file.from_text(text[:end])


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(oe.InputError, match="no such file"):
        oe.load(tmp_path / "gone.creature")
    with pytest.raises(oe.InputError, match="not a file"):
        oe.load(tmp_path)


def test_a_newer_file_is_never_overwritten(walker, tmp_path):
    path, text = tmp_path / "future.creature", json.dumps({**document_of(walker), "version": 99})
    path.write_text(text)
    with pytest.raises(oe.InputError, match="left untouched"):
        oe.save(walker, path)
    assert path.read_text() == text


def test_an_older_file_goes_through_each_upgrade_in_turn(walker):
    old = creature_file.to_text(edits.rename(walker, "a"))
    steps = tuple(lambda d, letter=letter: {**d, "name": d["name"] + letter} for letter in "bc")
    later = dataclasses.replace(creature_file.FORMAT, upgrades=(*creature_file.FORMAT.upgrades, *steps))
    assert later.from_text(old).name == "abc"


def test_a_failed_save_leaves_the_old_file_and_nothing_else(walker, strider, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    oe.save(walker, tmp_path / "a.creature")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(oe.InputError, match="no space left"):
        oe.save(strider, tmp_path / "a.creature")
    assert oe.load(tmp_path / "a.creature") == walker
    assert [path.name for path in tmp_path.iterdir()] == ["a.creature"]


@pytest.mark.parametrize(("name", "stem"), [("../a/b", "-a-b"), ("CON", "_CON"), ("...", "creature"), ("亀 2", "亀 2")])
def test_any_name_makes_a_safe_file_name(name, stem):
    assert files.file_stem(name) == stem
