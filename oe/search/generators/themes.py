"""Applying a theme to a random body: a matching head, feet, ornaments, coat and organs from the catalogue."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.coat import shaded
from oe.blueprint.edits import placing
from oe.blueprint.edits.coat_edits import hex_colour, random_coat
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Bone, Detail, Eye, Fin, Foot, Head, Horn, Link, Wing
from oe.blueprint.parts.detail import Form
from oe.blueprint.parts.fractal_flesh import Flesh
from oe.blueprint.parts.ornaments import Ornament
from oe.blueprint.parts.skeleton.wings_and_fins import Vane
from oe.geometry.frames import vec
from oe.mods.catalogue import load_catalogue
from oe.physiology.fit import add_organ, connect_organs, fit_stock_organs, stock_organ
from oe.search.mutation.swaps import as_segment, with_tier_of

T = TypeVar("T")


class Spot(NamedTuple):
    on_head: bool
    at: float
    offset: tuple[float, float, float]
    size: float = 1.0
    repeats: int = 1


SPOTS = {
    "crown": Spot(True, 0.05, (0, 0, 1)),
    "brow": Spot(True, 0.05, (0.45, 0, 0.9), 0.9),
    "ears": Spot(True, 0.0, (0.72, -0.3, 0.6), 0.9),
    "nose": Spot(True, 1.0, (0, 0.8, 0.55), 1.5),
    "cheeks": Spot(True, 0.85, (1, 0, -0.1), 1.5),
    "chin": Spot(True, 0.6, (0, 0, -1), 1.2),
    "neck": Spot(False, 0.9, (0, 0, 1), 1.3),
    "throat": Spot(False, 0.93, (1, 0, 0)),
    "ridge": Spot(False, 0.74, (0, 0, 1), 0.9, 8),
    "flanks": Spot(False, 0.68, (0.65, 0, 0.75), 0.8, 5),
    "back": Spot(False, 0.52, (0, 0, 1)),
    "tail": Spot(False, 0.0, (0, -0.9, 0.4), 0.8),
}


class Theme(NamedTuple):
    """A look for a creature. Each string lists choices, of which one is picked at random. "-" is none."""

    coats: str  # "-" is a new one
    trims: dict[str, str]  # by spot
    head: str = "-"
    feet: str = "-"
    pelt: str = "nothing"
    pupil: str = "round"
    organs: str = "-"


THEMES = {
    "grazer": Theme(
        "Giraffe Zebra Fawn -",
        {"brow": "antler spiral-horn -", "ears": "pointed-ear floppy-ear", "neck": "mane -", "tail": "tuft -"},
        feet="hoof-foot stump-foot",
        pelt="nothing fur",
        pupil="bar",
        organs="rumen",
    ),
    "hunter": Theme(
        "Tiger Leopard - -",
        {"ears": "pointed-ear round-ear", "nose": "nose", "cheeks": "whiskers", "neck": "mane - -", "tail": "tuft -"},
        feet="paw-foot -",
        pelt="fur",
        pupil="slit round",
        organs="brood-sac short-gut",
    ),
    "saurian": Theme(
        "Dragon - -",
        {"ridge": "plate spike-detail thorn", "flanks": "scute - -", "neck": "frill - -", "tail": "sphere-link - -"},
        head="skull",
        feet="talon-foot -",
        pupil="slit",
        organs="gas-vent -",
    ),
    "sailback": Theme("Dragon Velvet -", {"back": "back-fin", "chin": "wattle -"}, head="skull -", pupil="slit"),
    "plumed": Theme(
        "- - Velvet",
        {"nose": "beak", "crown": "crest plume comb -", "chin": "wattle - -", "tail": "peacock-plume plume"},
        pelt="feathers",
        organs="crop",
    ),
    "shelled": Theme(
        "Dart_frog Velvet - -",
        {"brow": "antenna club-antenna feather-antenna", "ridge": "scute thorn -"},
        feet="segments",
        pupil="compound",
        organs="depositor -",
    ),
    "damp": Theme(
        "Dart_frog Koi -", {"flanks": "warts lump quills", "brow": "eye-stalk - -", "chin": "barbel -"}, pupil="bar"
    ),
    "overgrown": Theme(
        "Lichen", {"flanks": "moss frond", "back": "cap daisy fern-branch"}, feet="fractal", pupil="bead"
    ),
    "reef": Theme(
        "Koi Mackerel Dart_frog -", {"throat": "gill-slits", "cheeks": "barbel - -", "ridge": "spike-detail - -"}
    ),
    "abyss": Theme("Velvet Fractal -", {"crown": "lure", "flanks": "barnacles frond -"}, pupil="bead round"),
    "bat": Theme("Fawn -", {"ears": "pointed-ear round-ear", "nose": "nose"}, pelt="fur", pupil="bead"),
    "songbird": Theme(
        "- - Velvet", {"nose": "beak", "crown": "crest plume -"}, pelt="feathers", pupil="bead round", organs="crop"
    ),
    "gnat": Theme("Tiger Dart_frog -", {"brow": "antenna feather-antenna"}, pupil="compound"),
}
SUITED = {
    "biped": "saurian plumed plumed hunter damp sailback",
    "quadruped": "grazer grazer hunter hunter saurian sailback damp overgrown",
    "many-legged": "shelled shelled shelled saurian damp overgrown hunter",
    "crawler": "damp saurian shelled overgrown abyss",
    "swimmer": "reef reef abyss",
}
BRIGHT: tuple[Form, ...] = ("plate", "plume", "crest", "frill", "comb", "wattle", "warts")  # These take one accent.
SIZES = {"back-fin": 2.6, "beak": 0.85, "cap": 2.0, "daisy": 2.0, "eye-stalk": 0.7}
BY_WING = {"feathers": "songbird", "skin": "bat", "film": "gnat"}


class ThemeApplier:
    def __init__(self, rng: np.random.Generator, blueprint: Blueprint, plan: str) -> None:
        self._rng, self._blueprint = rng, blueprint
        wings = [BY_WING[wing.covering] for wing in self._all(Wing)]
        self._theme = THEMES[wings[0] if wings else self._pick(SUITED[plan])]
        self._hue, self._drags_tail = float(rng.random()), plan == "crawler"

    def apply(self) -> Blueprint:
        theme, catalogue = self._theme, load_catalogue()
        coat_name = self._pick(theme.coats).replace("_", " ")
        coat = catalogue.coats.get(coat_name) or random_coat(int(self._rng.integers(10**6)))
        self._blueprint = edits.set_pelt(self._blueprint.changed(coat=coat), grows=self._pick(theme.pelt), length=0.28)
        self._fit_head(self._pick(theme.head))
        self._fit_feet(self._pick(theme.feet))
        for spot, choices in theme.trims.items():
            if (item := self._pick(choices)) and not (spot == "tail" and self._drags_tail):
                self._trim(item, SPOTS[spot])
        pupil, accent = self._pick(theme.pupil), self._accent()
        self._change([eye.changed(pupil=pupil, lids=pupil != "compound") for eye in self._all(Eye)])
        vanes = self._all(Vane)
        self._change([vane.changed(tint=shaded(coat.layers[0].colour, 0.9), fringe=accent) for vane in vanes])
        return self._with_organ(fit_stock_organs(self._blueprint), self._pick(theme.organs))

    def _fit_head(self, item: str) -> None:
        for head in self._all(Head):
            if self._theme.trims.get("nose") == "beak":
                self._change([head.changed(teeth=0, length=0.55 * head.girth, snout=0.6, jaw=0.7)])
            if item:
                self._blueprint = edits.delete(self._blueprint, head.id)
                self._drop(item, 1, Spot(False, 1.0, (0, 1, 0), 1.15))
            elif "ears" in self._theme.trims or "brow" in self._theme.trims or "crown" in self._theme.trims:
                for part in self._blueprint.children(head.id):
                    if isinstance(part, Ornament):
                        self._blueprint = edits.delete(self._blueprint, part.id)

    def _fit_feet(self, item: str) -> None:
        bones = self._all(Bone)
        if item == "fractal":
            flesh = Flesh(meshes="one for each", roughness=0.8, seed=int(self._rng.integers(1000)))
            self._change([bone.changed(flesh=flesh) for bone in bones])
        elif item == "segments":
            form = int(self._rng.choice((1, 2, 3, 7, 9, 13, 14, 15)))
            self._change([as_segment(bone, form) for bone in bones])
        elif item and len(feet := [foot for foot in self._all(Foot) if foot.use != "hand"]) > 1:
            for foot in feet:
                self._blueprint = edits.delete(self._blueprint, foot.id)
                self._drop(item, foot.parent, Spot(False, 1.0, (0, 0, 0)))

    def _trim(self, item: str, spot: Spot) -> None:
        heads = [part.id for part in self._blueprint.children(1) if part.is_skull]
        if (spot.on_head and not heads) or (spot.repeats > 1 and spot.offset[0] == 0 and self._has_crest()):
            return
        number = self._drop(item, heads[0] if spot.on_head else 1, spot)
        part = self._blueprint.part(number)
        if spot.repeats > 1:
            part = part.changed(symmetry="repeated", count=spot.repeats, spacing=-0.5 / spot.repeats)
        if isinstance(part, Detail) and part.form in BRIGHT:
            part = part.changed(tint=shaded(self._accent(), 0.7), accent=self._accent())
        elif isinstance(part, Fin):
            part = part.changed(length=0.6 * part.length, base=1.15 * part.base, fan=0.7, rake=0.1, sweep=0.15)
        self._change([part])

    def _has_crest(self) -> bool:
        return any(isinstance(part, Horn) for part in self._blueprint.children(1))

    def _drop(self, name: str, parent: int, spot: Spot) -> int:
        item, rail = load_catalogue().items[f"base:{name}"], lay_out(self._blueprint).rails[parent]
        site, size = rail.site(spot.at, vec(*spot.offset)), spot.size * SIZES.get(name, 1.0)
        if spot.at == 0 and not spot.on_head:  # A tail's tip is too thin to size anything by.
            size *= 0.5 * rail.radii[:, 1].max() / site.radii[1]
        pieces = [piece.scaled(size, size) for piece in item.pieces]
        if isinstance(pieces[0], Link):
            pieces[0] = pieces[0].changed(tint=shaded(self._blueprint.coat.layers[0].colour, 0.6), flesh=Flesh())
        self._blueprint, number = placing.attach(self._blueprint, pieces, parent, site.position, item.fit)
        if isinstance(pieces[0], Link):
            self._blueprint = edits.set_ranges(self._blueprint, self._blueprint.part(number).parent, None)
        return number

    def _with_organ(self, blueprint: Blueprint, name: str) -> Blueprint:
        if not name:
            return blueprint
        organ = stock_organ(name)
        same = [part for part in blueprint.parts if type(part) is type(organ) and name != "gas-vent"]
        fitted = edits.replace(blueprint, with_tier_of(same[0], organ)) if same else add_organ(blueprint, organ)[0]
        return connect_organs(fitted)

    def _accent(self) -> str:
        return hex_colour(self._hue, 0.6, 0.88)

    def _all(self, kind: type[T]) -> list[T]:
        return [part for part in self._blueprint.parts if isinstance(part, kind)]

    def _change(self, parts: Sequence[Any]) -> None:
        self._blueprint = edits.replace(self._blueprint, *parts)

    def _pick(self, choices: str) -> str:
        return str(self._rng.choice(choices.split())).strip("-")
