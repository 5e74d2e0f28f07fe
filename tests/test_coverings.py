"""Skin, fur, details, faces, webs, feathers and cloth."""

import numpy as np
import pytest

from game.crater.expressions import mood_of
from oe.blueprint import edits
from oe.blueprint.parts import Detail, Drape, Feathers, Membrane, Wing, Wrap
from oe.body import flight
from oe.body.components import BONES, FITTINGS, LINKS, SURFACES, WEBS
from oe.body.flight_feathers import add_flight_feathers
from oe.body.grow import grow
from oe.body.pose import bone_motions
from oe.control.components import FLIGHTS
from oe.core.errors import InputError
from oe.editor.model.wing_preview import OPENING_SECONDS
from oe.geometry.frames import rigid_motions
from oe.habitat.conditions import DRY
from oe.mesh.coverings.cloth import Weather
from oe.mesh.coverings.face import BALL, BROW, EXPRESSIONS, UPPER, Face, blinking
from oe.mesh.coverings.outfit import NO_MOTION, FrameState
from oe.physics.tether import Hold
from oe.sim.simulation import rigged
from scenarios.bodies import CATALOGUE, drop, enclosed_volume, of_kind, on_flat
from scenarios.dressing import FOREARM, dab, long_armed, outfit_of, point_on, sprint_in_cloth, stretch, webbed_flyer
from scenarios.trials import height_lost, in_element
from tests.bench import Sculptor

THIGH, SHIN, FORE_SHIN = 3, 5, 10


def still(world):
    return NO_MOTION.repeat(len(world[BONES]), axis=0)


def test_tight_skin_sinks_loose_skin_hangs_and_bare_skin_can_be_covered_again(walker):
    plain, tight, loose, bare = (
        outfit_of(dab(walker, 1, 0.52, (0, 0, -1), 0.4, effect=effect)).skin
        for effect in ("paint", "tighten", "loosen", "bare")
    )
    assert (plain.triangles == tight.triangles).all()
    assert enclosed_volume(tight) < 0.99 * enclosed_volume(plain) < 0.97 * enclosed_volume(loose)
    assert (plain.vertices["vertex"] - loose.vertices["vertex"])[:, 2].max() > 0.04
    assert bare.vertices["trim"][:, 0].max() == 1
    covered = dab(dab(walker, 1, 0.52, (0, 0, -1), 0.3, effect="bare"), 1, 0.52, (0, 0, -1), 0.5, effect="cover")
    assert outfit_of(covered).skin.vertices["vertex"] == pytest.approx(plain.vertices["vertex"], abs=1e-6)


def test_fur_grows_where_it_is_brushed_on_both_sides_and_can_be_lengthened_combed_and_shaved(walker):
    def furred(**brush):
        return dab(walker, 1, 0.55, (1, 0, 0), 0.2, effect="fur", softness=0, **brush)

    short, long = (outfit_of(furred(length=length)).fur.vertices for length in (0.4, 1.2))
    roots = short["vertex"] - short["lift"]
    assert np.linalg.norm(abs(roots) - point_on(walker, 1, 0.55, (1, 0, 0)), axis=1).max() < 0.21
    assert 0.4 < (roots[:, 0] > 0).mean() < 0.6
    assert np.abs(long["lift"]).max() > 2 * np.abs(short["lift"]).max()
    assert not len(outfit_of(dab(furred(), 1, 0.55, (1, 0, 0), 0.3, effect="shave", softness=0)).fur.vertices)
    sculptor = Sculptor(furred())
    sculptor.bench.brush.apply(lambda brush: brush.changed(size=0.2))
    sculptor.tools.select_tool("Comb")
    sculptor.stroke([sculptor.on_part(1, at, (1, 0, 0)) for at in (0.42, 0.55, 0.68)])
    assert short["lift"][:, 1].mean() < 0 < outfit_of(sculptor.blueprint).fur.vertices["lift"][:, 1].mean()


def test_there_are_over_30_details_and_one_stays_on_a_wing_or_a_limb_that_grows():
    items = [item for item in CATALOGUE.items.values() if isinstance(item.pieces[0], Detail)]
    assert len({item.pieces[0].form for item in items}) >= 30
    sculptor = Sculptor(CATALOGUE.creature("bird"))
    (wing,) = of_kind(sculptor.blueprint, Wing)
    spike = sculptor.place("thorn", sculptor.on_part(wing.id, 0.5))
    assert spike.parent == wing.id

    def places(blueprint):
        fittings = grow(blueprint)[FITTINGS]
        return np.unique(fittings["start"][fittings["part"] == spike.id, 0].round(4))

    before, after = (
        places(sculptor.blueprint),
        places(edits.set_values(sculptor.blueprint, wing.id, length=2 * wing.length)),
    )
    assert before[0] == -before[1]
    assert after[1] > 1.7 * before[1]


def test_eyes_turn_to_what_they_watch_and_each_mood_has_its_own_lids_brows_and_jaw(strider):
    world = grow(strider)
    face, eye = Face(world, 0), world[FITTINGS][world[FITTINGS]["part"] == 31][0]
    gaze = eye["frame"][:, 1]
    for target in (gaze + (0, 0.3, 0), gaze + (0, -0.3, 0.2)):
        turn = rigid_motions(face.motions(still(world), EXPRESSIONS["calm"], eye["start"] + target))[0][BALL]
        assert (turn @ gaze) @ target > gaze @ target + 0.005
    for bone in (UPPER, BROW):
        assert (
            len({face.motions(still(world), mood, None)[bone].round(3).tobytes() for mood in EXPRESSIONS.values()}) == 4
        )
    assert len({face.with_jaws(still(world), mood.jaw).round(3).tobytes() for mood in EXPRESSIONS.values()}) == 4
    shut = np.array([blinking(EXPRESSIONS["calm"], t).upper < 0 for t in np.arange(0, 60, 0.02)])
    assert 10 < np.diff(shut.astype(int)).clip(0).sum() < 20
    assert shut.mean() < 0.05


def test_a_face_tires_with_the_body_and_is_afraid_when_held(strider):
    simulation = on_flat(strider)
    mover, life = simulation.movers.of(0), simulation.vitals[0]
    assert [mood_of(mover, life, held, "calm") for held in (False, True)] == ["calm", "fear"]
    mover.energy["reserve"] = 0.1
    assert mood_of(mover, life, False, "calm") == "tiredness"


@pytest.mark.parametrize("name", ["bat", "bird"])
def test_a_flyer_falls_without_its_webs_or_feathers(name):
    flyer = CATALOGUE.creature(name)
    (wing,) = of_kind(flyer, Wing)
    assert height_lost(flyer, DRY, 6) < 5
    simulation = in_element(edits.set_values(flyer, wing.id, covering="bare"), "air", needs=False)
    simulation.movers.controls["forward"] = simulation.movers.controls["rise"] = 1
    simulation.advance(6)
    assert simulation.movers.now["centre"][0, 2] < 360


def test_a_fledged_arm_carries_the_creature_and_folds_when_it_walks():
    fledged, feathers = add_flight_feathers(long_armed(2.6), FOREARM)
    assert height_lost(fledged, DRY, 12) < 10
    assert height_lost(edits.delete(fledged, feathers), DRY, 1) == 400
    simulation = on_flat(fledged)
    simulation.movers.controls["forward"] = 1
    simulation.advance(2)
    world = simulation.world
    rotations, shifts = rigid_motions(bone_motions(world[BONES], world[LINKS], world[LINKS]["pose"], np.zeros(1)))
    bones, tips = world[WEBS]["bone"], world[WEBS]["corners"][:, 1]
    assert np.ptp(((rotations[bones] @ tips[..., None])[..., 0] + shifts[bones])[:, 0]) < 0.4 * np.ptp(tips[:, 0])


def test_a_web_between_arm_and_body_is_a_wing():
    assert height_lost(webbed_flyer(), DRY, 12) < 10


@pytest.mark.parametrize(
    ("make", "part", "why"),
    [
        (lambda: CATALOGUE.creature("raptor"), FOREARM, r"weighs 11\d kg"),
        (lambda: long_armed(0.8), FOREARM, "Make the limb .* long"),
        (lambda: long_armed(1), 1, "grow on a limb"),
    ],
)
def test_the_feather_tool_says_why_no_feathers_would_do(make, part, why):
    with pytest.raises(InputError, match=why):
        add_flight_feathers(make(), part)


def test_fledging_is_one_step_and_the_wing_then_folds_spreads_and_tries_flaps_that_beat_differently():
    sculptor = Sculptor(long_armed(2.6))
    sculptor.tools.select_tool("Fledge")
    sculptor.click(sculptor.on_part(FOREARM, 0.5))
    bench, spans, tried = sculptor.bench, [], set()
    assert (sculptor.steps, type(bench.selected_part)) == (1, Feathers)
    bones, tips = bench.world[WEBS]["bone"], bench.world[WEBS]["corners"][:, 1]
    for _ in range(60):
        bench.tick(OPENING_SECONDS / 10)
        rotations, shifts = rigid_motions(bench.wing_preview.pose(bench.world))
        spans.append(np.ptp(((rotations[bones] @ tips[..., None])[..., 0] + shifts[bones])[:, 0]))
        tried.add(bench.wing_preview.flap)
    assert spans[4] < 0.4 * spans[9]
    assert tried == {None, *flight.FLAPS}
    deep, quick = (rigged(bench.blueprint.changed(flap=flap))[FLIGHTS]["wingbeat"][0] for flap in ("deep", "quick"))
    assert quick > 1.4 * deep


def test_a_web_is_stretched_by_dragging_has_its_real_area_and_a_loose_one_sags_and_swings(walker):
    sculptor = Sculptor(walker)
    sculptor.tools.select_tool("Web")
    sculptor.drag(sculptor.on_part(SHIN, 0.5), sculptor.on_part(FORE_SHIN, 0.5))
    web = sculptor.bench.selected_part
    assert (type(web), sculptor.steps) == (Membrane, 1)
    tight, loose = (edits.set_values(sculptor.blueprint, web.id, tightness=t, scallop=0) for t in (1, 0.5))
    hip, knee, elbow = (point_on(walker, *place) for place in ((THIGH, 0), (SHIN, 0.5), (FORE_SHIN, 0.5)))
    whole = 2 * (hip[2] - knee[2]) * (elbow[1] - knee[1])
    assert 0.4 * whole < grow(tight)[SURFACES]["area"].sum() < min(whole, grow(loose)[SURFACES]["area"].sum())
    lowest, swung = [], []
    for blueprint in (tight, loose):
        outfit, rest = outfit_of(blueprint), still(grow(blueprint))
        lowest.append(outfit.outer.vertices["vertex"][outfit.outer.vertices["mark"][:, 0] == web.id, 2].min())
        motions = [outfit.move(rest, FrameState(0.03, weather=Weather(wind=(9, 0, 0)))) for _ in range(30)]
        swung.append(rigid_motions(motions[-1])[1][-1, 0])
    assert lowest[1] < lowest[0] - 0.1
    assert swung[0] < 1e-6 < 0.05 < swung[1]
    sculptor.bench.selection = None
    sculptor.click(sculptor.at((knee + elbow) / 2 + (0, 0, 0.18)))
    assert sculptor.bench.selected_part == web


def test_a_web_pushes_on_water(walker):
    def glide(blueprint):
        simulation = in_element(blueprint, "water", needs=False)
        simulation.movers.controls["limp"] = True
        for body in simulation.rigs[0].bodies:
            body.set_linear_velocity((2, 0, 0))
        simulation.advance(0.3)
        return simulation.movers.now["velocity"][0, 0]

    assert glide(stretch(walker, Membrane, (SHIN, 0.9), (FORE_SHIN, 0.9))) < 0.95 * glide(walker)


@pytest.mark.parametrize("item", ["mane", "hair", "ribbon", "cape"])
def test_a_loose_thing_hangs_blows_in_the_wind_and_lags_behind_a_move(walker, item):
    blueprint = drop(walker, item, at=0.85, offset=(item == "ribbon", 0, 1))[0]
    blueprint = edits.replace(blueprint, of_kind(blueprint, Drape)[0].changed(sides="right"))
    outfit, rest = outfit_of(blueprint, 2000), still(grow(blueprint))
    hung = outfit.cloth.points.copy()
    assert hung[:, 2].mean() < hung[outfit.cloth.reaches == 0, 2].mean()
    for drop_by in (0.025, 0.1, 0.225):
        outfit.move(rest, FrameState(0.03, weather=Weather(air=0), origin=(0, 0, -drop_by)))
    assert (outfit.cloth.points - hung)[:, 2].mean() > -0.9 * 0.225
    for _ in range(60):
        outfit.move(rest, FrameState(0.03, weather=Weather(wind=(12, 0, 0))))
    assert (outfit.cloth.points - hung)[:, 0].mean() > 0.1 * of_kind(blueprint, Drape)[0].length


def test_a_wrap_follows_the_flesh_or_keeps_its_girth_and_a_loose_one_drapes(walker):
    def widths(**values):
        cloth = outfit_of(stretch(walker, Wrap, (THIGH, 0.4), (SHIN, 0.8), **values), 2000).cloth
        rings = cloth.points[cloth.grids[0]][-6:]
        return np.linalg.norm(rings - np.roll(rings, 1, axis=1), axis=2).sum(1) / (2 * np.pi)

    tight, loose, fixed = widths(tightness=1), widths(tightness=0), widths(fit="fixed girth", girth=0.15)
    assert (loose > 1.3 * tight).all()
    assert fixed == pytest.approx(0.15, rel=0.35)
    cloth = outfit_of(stretch(walker, Wrap, (1, 0.4), (1, 0.65), tightness=0.2), 2000).cloth
    assert (cloth.points - cloth.pieces[0].points.reshape(-1, 3))[:, 2].mean() < -0.02


@pytest.mark.long
def test_cloth_stays_finite_and_outside_the_body_through_a_60_s_sprint(strider):
    caped = drop(strider, "cape", at=0.7, offset=(0, 0, 1))[0]
    deepest, farthest = sprint_in_cloth(stretch(caped, Wrap, (1, 0.45), (1, 0.6), tightness=0.4), 60)
    assert deepest < 0.2
    assert farthest < 2


def test_the_hand_lifts_a_creature_but_a_slack_line_does_nothing(strider):
    def height(slack):
        simulation = on_flat(strider)
        mover, tether = simulation.movers.of(0), simulation.tether
        tether.hold, tether.target = (
            Hold(int(mover.build["trunk"]), np.array((0, 0, 0.2)), slack),
            np.array((0, 0, 4.0)),
        )
        simulation.advance(4)
        assert simulation.joint_gaps()[0] < 0.04
        return mover.now["centre"][2]

    assert height(5) < 1.2 < 3 < height(0) < 4
