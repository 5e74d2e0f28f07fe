"""What genes do to the picture of a sandbox's animals and plants, and its lava, snow and eruptions."""

import numpy as np
import pytest

from game.ecosystem import climate, reports
from game.ecosystem import components as c
from game.ecosystem.genes.expression import express
from game.ecosystem.genes.genome import PLANT_GENES, SIZE, genes_with
from game.ecosystem.genes.plant_expression import express_plant
from game.ecosystem.species import measured_part
from game.scenes.sandbox.animated_model import AnimatedModel
from game.scenes.sandbox.proportions import Proportions, furred
from oe.body.components import BODIES, BONES, PLANTS
from oe.body.grow import grow
from oe.control.gesture.kinds import GRAZING
from oe.geometry.frames import rigid_motions
from oe.mesh.coverings.simplified import make_lod_model
from oe.render.cameras import Orbit
from oe.render.display import offscreen_host
from oe.render.quality import Quality
from oe.sim import rigged
from scenarios.bodies import CATALOGUE
from scenarios.families import Photographer, standing
from scenarios.worlds import MEADOW, empty_world, world_of

PIXELS = (320, 240)
LANKY = genes_with(legs=1.4, front_legs=1.05, neck=1.8, tail=0.6, horns=1.8, head=0.85, trunk=0.9, size=0.9)
STOUT = genes_with(legs=0.75, girth=1.2, muscle=1.5, fat=1.8, head=1.25, jaws=1.3, ears=1.7, fins=1.5, wings=1.3)


@pytest.fixture(scope="module")
def look():
    """Draws a world from the side of a place, as an array of pixels."""
    host = offscreen_host()
    photographer = Photographer(host, PIXELS, Quality.LOW)

    def draw(*view, **angles):
        return np.asarray(photographer.shoot(*view, **angles), int)

    draw.picture, draw.animals = photographer.picture, photographer.picture.animal_renderer
    yield draw
    host.get_engine().remove_all_windows()


def changed(one, other):
    return np.abs(one - other).max(2) > 24


def portrait(look, world, distance=3.6):
    """The picture of a world's first animal, and the pixels that it covers or shades."""
    own = world.animals[0]
    place = own["place"].copy()
    target = (*place[:2], world.crater.land.ground.height_at(*place[:2]) + 0.9)
    own["place"][0] += 1e3
    without = look(world, target, distance)
    own["place"] = place
    shown = look(world, target, distance)
    return shown, changed(shown, without)


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


def measure_again(world, genes):
    strain = world.registry.strains[0]
    world.registry.add_strain(strain.changed(genes=tuple(measured_part(genes).tolist())))
    world.develop()


def drawn(look, world, share=1.0):
    camera = Orbit(world.animals["place"][0].copy(), 5, np.pi / 2, -0.15, 0.7, PIXELS)
    return look.animals.show(world, share, camera, np.zeros(3))[1]


def outside(model, offsets=None):
    """The vertices of the skin and of what is fixed to it."""
    return np.vstack(
        [model.levels[0][name].vertices["vertex"] + (offsets[name] if offsets else 0) for name in ("skin", "outer")]
    )


def gaps(points, others):
    """From some of the points to the nearest of the others."""
    some = points[::7]
    return np.sqrt(((some**2).sum(1) + ((others**2).sum(1) - 2 * some @ others.T).min(1)).clip(0))


def morph_errors(body, genes):
    """How far from a model made afresh the morphed one is, and the unmorphed one, in the body's size."""
    model = make_lod_model(furred(body), rigged(body), 4000, True)
    proportions, offsets = Proportions.of(model, None), {}
    weights = np.hstack([proportions.weights(genes[None]), proportions.fur_weights(np.zeros(1))])[0]
    for name, (vertices, texels) in proportions.variations[0].items():
        counts, offsets[name] = vertices["variation"][:, 1].astype(int), np.zeros((len(vertices), 3))
        texels = texels.reshape(-1, 4)[: counts.sum()]
        moves = texels[:, :3] * weights[texels[:, 3].astype(int), None]
        np.add.at(offsets[name], np.arange(len(counts)).repeat(counts), moves)
    own, scale = express(body, genes), genes[SIZE]
    world = grow(own)
    fresh, size = outside(make_lod_model(own, world, 12000)), (world[BODIES]["high"] - world[BODIES]["low"]).max()
    return [
        np.quantile(gaps(scale * points, fresh), 0.98) / size for points in (outside(model, offsets), outside(model))
    ]


@pytest.mark.parametrize(
    ("name", "genes"),
    [
        ("strider", LANKY),
        *(pytest.param(name, STOUT, marks=pytest.mark.long) for name in ("strider", "bird", "fish", "elephant")),
        *(pytest.param(name, LANKY, marks=pytest.mark.long) for name in ("ant", "monkey", "serpent", "dragon")),
    ],
)
def test_a_morphed_model_lies_on_one_made_afresh_from_the_genes(name, genes):
    morphed, unmorphed = morph_errors(CATALOGUE.creature(name), genes)
    assert morphed < 0.02 and morphed < unmorphed / 3


@pytest.mark.long
def test_an_animal_keeps_its_look_while_its_strain_is_measured_again_and_modelled_afresh(look, monkeypatch):
    world, own = standing("strider")
    usual = portrait(look, world)[1]
    own["genes"] = LANKY
    morphed, old = portrait(look, world)[1], world.registry.bodies[0].look
    measure_again(world, LANKY)
    with monkeypatch.context() as patch:
        patch.setattr(look.animals.models, "is_ready", lambda body_type: body_type.look == old)
        assert overlap(portrait(look, world)[1], morphed) > 0.99
    afresh = portrait(look, world)[1]
    assert list(look.animals.models.made) == [world.registry.bodies[0].look] != [old]
    assert overlap(afresh, morphed) > 0.8 > 2 * overlap(afresh, usual)


@pytest.mark.parametrize("genes", [LANKY, STOUT], ids=["lanky", "stout"])
@pytest.mark.parametrize("doing", ["walking", "grazing", "dead"])
def test_joints_stay_whole_and_the_body_rests_on_the_ground(look, genes, doing):
    world, own = standing("strider")
    model = look.animals.models.make(world.registry.bodies[0])
    fit, parents = model.proportions.retargeter, model.likeness.world[BONES]["parent"][1:]
    if doing == "walking":
        own["speed"], own["phase"] = own["adult_speeds"][0, c.CRUISING], 0.3
    elif doing == "grazing":
        own["recording"], own["recording_depth"], own["shown_before"][0] = GRAZING, 1, 1
    else:
        own["death"], own["died"], own["death_recorded"], own["meat"] = c.OLD_AGE, -5, True, 1e12

    def measures():
        """The widest gap at a joint, and the heights of the lowest supports behind and ahead, and of the mouth."""
        weights, shown = model.proportions.weights(own["genes"][None]), drawn(look, world)
        (turns, shifts), joints = rigid_motions(shown.motions), fit.joints.points + fit.joints.shifts(weights)[0]
        parted = ((turns[1:] - turns[parents]) @ joints[1:, :, None])[..., 0] + shifts[1:] - shifts[parents]
        scale, floor = own["genes"][SIZE], own["place"][2] - own["stand_height"]
        radii = fit.support_radii[0] + weights[0] @ fit.support_radii[1:]
        heights = shown.place[2] - floor + scale * (fit.supports.posed(shown.motions[None], weights)[0, :, 2] - radii)
        ahead = fit.supports.points[:, 1] > fit.centre.points[0, 1]
        mouth = shown.place[2] - floor + scale * fit.mouth.posed(shown.motions[None], weights)[0, 0, 2]
        return np.abs(parted).max(), heights[~ahead].min(), heights[ahead].min(), mouth

    usual = measures()
    own["genes"] = genes
    gap, behind, ahead, mouth = measures()
    assert gap < usual[0] + 0.01
    assert (behind, ahead) == pytest.approx(usual[1:3], abs=0.05)
    assert doing != "grazing" or mouth == pytest.approx(usual[3], abs=0.03)


@pytest.mark.long
def test_a_large_animal_has_a_large_rig_which_changes_with_its_body_type(look):
    world, own = standing("strider")
    own["genes"], world.nearby.focus.eye, world.nearby.focus.room = genes_with(size=1.3), own["place"].copy(), 1
    world.develop()
    world.advance(0.6)
    before = drawn(look, world).place
    assert world.nearby.shown_rigs[1].scale == 1.25
    measure_again(world, LANKY)
    world.animals["genes"][0] = LANKY
    world.develop()
    world.advance(0.6)
    rig = world.nearby.shown_rigs[1]
    assert (rig.scale, rig.body_type.blueprint) == (1, world.registry.bodies[0].blueprint)
    assert drawn(look, world).place[:2] == pytest.approx(before[:2], abs=0.3)


@pytest.mark.parametrize("distance", [3.6, 11, 30])
def test_fur_and_colour_show_at_every_level_of_detail_even_without_selection(look, distance):
    world, own = standing("strider")
    world.set_rules(world.rules.changed(selection=False))

    def seen(**genes):
        own["genes"] = genes_with(**genes)
        world.develop()
        return portrait(look, world, distance)

    usual, outline = seen()
    assert seen(fur=3.5)[1].sum() > 1.08 * outline.sum()
    assert seen(lightness=0.5)[0][outline].mean() < 0.85 * usual[outline].mean()
    assert changed(seen(hue=2)[0], usual).sum() > 0.3 * outline.sum()
    assert seen(markings=0.1)[0][outline].mean() > 1.02 * usual[outline].mean()


def test_a_tint_replaces_the_coat_and_is_still_shaded(look):
    world, _ = standing("strider")
    usual, outline = portrait(look, world)
    look.animals.tints = {1: (0.1, 0.2, 0.9)}
    tinted = portrait(look, world)[0]
    blue = tinted[outline & (tinted[..., 2] > 1.5 * tinted[..., 0])]
    assert len(blue) > 0.5 * outline.sum() and blue[:, 2].std() > 10
    look.animals.tints = None
    assert changed(portrait(look, world)[0], usual).sum() < 5


@pytest.mark.long
def test_a_machine_has_no_morph_targets():
    model = AnimatedModel.of(world_of(("windup", 1)).registry.bodies[0], 600)
    assert not len(model.proportions.genes) and not model.proportions.fur


def plant_genes(**factors):
    return np.array([factors.get(name, 1.0) for name in PLANT_GENES])


def test_each_gene_of_a_plant_shows_on_that_plant_alone(look):
    world = world_of(("tree", 1))
    plant = world.plants[0]
    view = plant["place"] + (0, 0, 0.6 * plant["height"]), 2.2 * plant["height"]
    usual = look(world, *view)
    for name in PLANT_GENES:
        plant["genes"] = plant_genes(**{name: 1.8})
        assert changed(look(world, *view), usual).sum() > 300, name
    plant["genes"] = plant_genes(thorns=0.5, poison=0.5)
    assert changed(look(world, *view), usual).sum() < 5


def test_a_typical_plant_is_a_blueprint_that_grows_as_its_genes_say():
    world = world_of(("tree", 2))
    founder = world.registry.species[0].founder
    usual = grow(founder)
    world.plants["genes"] = plant_genes(height=1.5, poison=2)
    assert reports.body_between(world, 0, 0) == founder
    typical = grow(reports.body_between(world, 0, 1))
    assert typical[BODIES]["high"][0, 2] == pytest.approx(1.5 * usual[BODIES]["high"][0, 2], rel=0.02)
    leafy = grow(express_plant(founder, plant_genes(leaves=1.6)))
    assert leafy[PLANTS]["leaf_area"].sum() == pytest.approx(1.6 * usual[PLANTS]["leaf_area"].sum(), rel=0.02)
    assert len(grow(express_plant(founder, plant_genes(thorns=2)))[PLANTS]) > len(usual[PLANTS])


def test_lava_snow_and_an_eruption_are_drawn_and_leave_with_the_sandbox(look):
    world = empty_world()
    place = (*MEADOW, world.crater.land.ground.height_at(*MEADOW))

    def ground(distance=5):
        return look(world, place, distance, pitch=-1.2)

    turf = ground()
    world.pasture.cover_with_lava(*MEADOW, 40)
    assert ground().mean() < 0.7 * turf.mean() and (ground()[..., 1] - ground()[..., 0]).mean() < 3
    cool = ground(90)
    world.records.log(world.time, "eruption", "It erupted.", place=np.array(MEADOW))
    world.advance(3)
    assert ground(90)[..., 0].mean() > 1.2 * cool[..., 0].mean()
    world.advance(18)
    assert changed(ground(90), cool).mean() < 0.02
    warmth = world.pasture.ground.warmth[:] = 2.0
    world.state["air_temperature"] = 0.1 - warmth
    assert ground().mean() < 80
    world.state["air_temperature"] = climate.SNOW_LIES - warmth
    assert ground().mean() > 190
    look.picture.close()
    assert look.picture.stage.canvas.snapshot().resize((1, 1)).getpixel((0, 0)) == pytest.approx(
        turf.mean((0, 1)), abs=8
    )
