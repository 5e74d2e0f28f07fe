"""Plants and fungi: how they grow, what they weigh and earn, and how they are drawn."""

import itertools

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from oe.analysis.card import report_card
from oe.blueprint import edits
from oe.blueprint.edits import joint_edits, placing
from oe.blueprint.edits.plant_edits import new_plant
from oe.blueprint.formats import creature_file
from oe.blueprint.layout import lay_out
from oe.blueprint.parts import Blossom, Bough, Foliage, Ground, Stem
from oe.blueprint.parts.foliage import Leaf
from oe.body import sizing
from oe.body.components import BODIES, PLANTS
from oe.body.grow import grow
from oe.botany import flowers
from oe.botany.boughs import MOST_LEAVES, MOST_TWIGS
from oe.botany.growth import grow_plants
from oe.botany.outlines import repair_outline
from oe.core.errors import InputError
from oe.habitat.conditions import DRY
from oe.mesh.coverings.outfit import NO_MOTION, FrameState
from oe.mesh.coverings.plants import make_plant_meshes
from oe.mesh.skin import make_skin
from oe.mods.leaves import save_leaf, saved_leaves
from oe.render import shots
from oe.render.cameras import Orbit
from oe.render.display import offscreen_host
from oe.render.portraits import PortraitRenderer
from oe.render.quality import Quality
from oe.render.studio import Studio, outline_points
from oe.search.generators.plans import random_creature
from oe.sim.simulation import rigged
from scenarios.bodies import CATALOGUE, drop, of_kind, on_flat
from scenarios.dressing import dab
from scenarios.lives import days_to_starve, stored
from tests.bench import Sculptor

TRUNK, CROWN = 2, 3
tree, walking_garden = CATALOGUE.creature("tree"), CATALOGUE.creature("walking-garden")


def drawn(blueprint):
    wood, leaves, _ = make_plant_meshes(blueprint, grow(blueprint))
    return np.concatenate([wood.vertices, leaves.vertices])


def on_pole(kind, **values):
    pole, stem = placing.graft(new_plant(), [Stem(id=1, at=0, length=2, girth=0.05, gnarl=0, lean=0, taper=1)], 1)
    return placing.graft(pole, [kind(id=1).changed(**values)], stem)[0]


@pytest.fixture(scope="module")
def photographer():
    photographer = PortraitRenderer(offscreen_host(), Quality.LOW)
    yield photographer
    photographer.close()


@pytest.mark.parametrize("name", ["tree", "mushroom"])
def test_a_rooted_starter_is_an_ordinary_file_that_thrives_and_cannot_be_driven(name):
    plant = CATALOGUE.creature(name)
    assert creature_file.to_text(plant) == CATALOGUE.starters[name].read_text(encoding="utf-8")
    card = report_card(plant)
    assert (card.problems, card.physique.lives.land, card.body.can.walk) == ((), True, False)
    assert report_card(sizing.resize(plant, "mass", 40)).body.mass_kg == pytest.approx(40, rel=0.01)
    with pytest.raises(InputError, match="rooted"):
        rigged(plant)


def test_one_number_always_gives_one_plant_whatever_its_ids_and_another_gives_another():
    renumbered = tree.changed(
        parts=tuple(p.changed(id=p.id + 10, parent=p.parent and p.parent + 10) for p in tree.parts)
    )
    assert (drawn(renumbered)["vertex"] == drawn(tree)["vertex"]).all()
    other = edits.set_values(tree, TRUNK, code=2719)
    assert np.abs(grow(other)[PLANTS]["hull"] - grow(tree)[PLANTS]["hull"]).max() > 0.5
    assert random_creature(77, "plant") == random_creature(77, "plant") != random_creature(90, "plant")


def test_24_random_plants_thrive_and_no_two_look_alike(photographer):
    plants = [random_creature(seed, "plant") for seed in range(24)]
    assert [report_card(plant).problems for plant in plants] == [()] * 24
    pictures = [np.asarray(photographer.portrait(plant, (96, 96)).reduce(4)).astype(int) for plant in plants]
    assert min((np.abs(a - b).max(2) > 20).mean() for a, b in itertools.combinations(pictures, 2)) > 0.04


def test_a_stems_measures_and_section_set_its_mass():
    def mass(**values):
        plants = grow(edits.set_values(edits.delete(on_pole(Foliage), CROWN), TRUNK, tissue="green", **values))[PLANTS]
        return plants["mass"][plants["part"] == TRUNK].sum()

    assert mass() == pytest.approx(900 * np.pi * 0.05**2 * 2, rel=0.05)
    assert [mass(length=4), mass(girth=0.1), mass(width=0.5)] == pytest.approx(np.array((2, 4, 0.5)) * mass(), rel=0.05)
    assert mass(section="triangular") < mass(section="square") < 0.9 * mass()


def test_roots_reach_their_depth_and_spread_can_sprout_and_an_animal_has_none():
    world = grow(edits.set_values(tree, 1, depth=5, spread=1.5))
    (hull,) = world[PLANTS]["hull"][world[PLANTS]["buried"]]
    assert (-hull[:, 2].min(), np.linalg.norm(hull[:, :2], axis=1).max()) == pytest.approx((5, 1.5), rel=0.05)
    sprouting = drawn(edits.set_values(tree, 1, suckers=True, spread=9))["vertex"]
    assert np.linalg.norm(sprouting[sprouting[:, 2] < 0.1, :2], axis=1).max() > 5
    assert not grow(walking_garden)[PLANTS]["buried"].any()


@pytest.mark.parametrize(("layout", "nodes"), [("alternate", 30), ("opposite", 15), ("whorled", 6)])
def test_a_layout_puts_so_many_at_each_node_of_its_region(layout, nodes):
    heights = grow_plants(on_pole(Foliage, many=30, at=0.7, extent=0.4, layout=layout))[1].seats[:, 2]
    assert len(np.unique(heights.round(4))) == nodes
    assert 1 < heights.min() < heights.max() < 1.8


def test_clumps_keep_to_one_side_and_each_type_of_branch_has_its_own_habit():
    seats = grow_plants(on_pole(Foliage, many=12, at=0.5, extent=0.8, layout="clumped"))[1].seats
    assert np.linalg.norm(seats[:6, :2].mean(0)) > 0.03
    habits = {
        h: grow_plants(on_pole(Bough, habit=h, at=0.9, length=1, forks=0, droop=0))[1]
        for h in ("woody", "grassy", "frond", "vine")
    }
    ends = {habit: growth.tubes[0].points[0, -1, 2] - 1.8 for habit, growth in habits.items()}
    assert ends["vine"] < -0.3 < ends["frond"] < ends["grassy"]
    assert habits["woody"].tubes[0].girths.max() > 2.5 * habits["grassy"].tubes[0].girths.max()
    faces = habits["frond"].leaves[0][1].frames[:, 2, 2]
    assert (len(faces), faces.min() > 0.5) == (12, True)


def test_runaway_branching_stops_at_the_limit_and_the_card_says_so():
    runaway = edits.set_values(tree, CROWN, many=400, forks=5, twigs=12, leaves=40, flowering=1)
    assert (
        sum(len(t.points) for growth in grow_plants(runaway) if growth.part == CROWN for t in growth.tubes)
        <= MOST_TWIGS
    )
    card = report_card(runaway)
    assert MOST_LEAVES / 2 < card.physique.leaves <= MOST_LEAVES
    assert f"limit of {MOST_TWIGS:,} twigs" in card.problems[0].sentence
    assert card.problems[0].mend(runaway).part(CROWN).forks == 4


def test_there_are_over_12_clearly_different_flowers_and_each_ripens_into_a_fruit_of_its_own(photographer):
    items = [item for item in CATALOGUE.items.values() if isinstance(item.pieces[0], Blossom)]
    pictures = [np.asarray(photographer.draw(shots.of_item(item, (96, 96))).reduce(4)).astype(int) for item in items]
    assert len(items) > 12
    assert min((np.abs(a - b).max(2) > 25).mean() for a, b in itertools.combinations(pictures, 2)) > 0.1
    for bloom in (item.pieces[0].bloom for item in items):
        for number, name in enumerate(bloom.fruits):
            ((shape, pieces),) = grow_plants(on_pole(Blossom, many=3, bloom=bloom.changed(ripe=1, fruit=number)))[
                1
            ].shapes
            assert (shape is flowers.fruit(name, bloom.peel), len(pieces.sizes)) == (True, 3)


@pytest.mark.parametrize(
    ("line", "mirrored", "repair"),
    [
        ([(0, 0), (3, 4), (0, 9), (-3, 4), (0, 0)], False, ""),
        ([(0, 0), (3, 4), (0, 9)], True, ""),
        ([(0, 0), (3, 4), (0, 9), (-3, 4)], False, "open"),
        ([(0, 0), (3, 4), (3, 9)], True, "open"),
        ([(-3, 0), (3, 9), (-3, 9), (3, 0), (-3, 0)], False, "crossed"),
        ([(0, 0), (5, 5), (1, 6), (4, 2), (6, 8), (0, 9)], True, "crossed"),
    ],
)
def test_an_open_or_crossed_outline_is_repaired_and_the_player_is_told(line, mirrored, repair):
    outline, repairs = repair_outline(np.array(line, dtype=float), mirrored)
    assert shapely.Polygon(outline).is_valid
    assert [repair in said for said in repairs] == [True] * bool(repair)
    assert not mirrored or abs(shapely.Polygon(outline).centroid.x) < 0.01


@pytest.mark.parametrize(
    ("line", "why"), [([], "empty"), ([(1, 1)] * 5, "empty"), ([(0, 0), (0, 4), (0, 9)], "no area")]
)
@pytest.mark.parametrize("mirrored", [False, True])
def test_an_outline_with_nothing_in_it_is_refused(line, why, mirrored):
    with pytest.raises(InputError, match=why):
        repair_outline(np.array(line, dtype=float), mirrored)


@given(st.lists(st.tuples(st.integers(-200, 200), st.integers(-30, 370)), max_size=60), st.booleans())
def test_any_scribble_becomes_a_leaf_that_saves_or_is_refused(line, mirrored):
    try:
        outline, _ = repair_outline(np.array(line, dtype=float), mirrored)
    except InputError:
        return
    plant = on_pole(Foliage, leaf=Leaf(outline=outline))
    assert creature_file.from_text(creature_file.to_text(plant)) == plant


def test_leaves_of_one_name_are_all_kept_and_a_broken_file_is_named(home):
    for tint in ("#ff0000", "#00ff00"):
        save_leaf("葉/one", Leaf(tint=tint))
    (home / "leaves" / "bad.leaf").write_text("{")
    items, refusals = saved_leaves()
    assert {item.pieces[0].leaf.tint for item in items.values()} == {"#ff0000", "#00ff00"}
    assert "bad.leaf: line 1" in refusals[0]


def test_a_tree_of_10000_leaves_is_two_draw_calls_sways_less_when_stiffened_and_takes_paint():
    studio, camera = Studio(offscreen_host(), (240, 240), Quality.LOW), Orbit(size=(240, 240), yaw=0, pitch=0)
    camera.fit(outline_points(grow(tree)), 0.7)

    def shoot(blueprint, wind=0.0):
        studio.creature.show(blueprint, world := grow(blueprint), make_skin(world))
        studio.creature.pose(NO_MOTION, FrameState(breeze=(wind, 0, 0, 0)))
        studio.stand(world, -9)
        studio.look(camera)
        return np.asarray(studio.canvas.snapshot()).astype(int)

    def lean(blueprint):
        still, blown = (
            np.argwhere(p[..., 1] > p[..., 2] + 30)[:, 1].mean() for p in (shoot(blueprint), shoot(blueprint, 1))
        )
        return blown - still

    assert grow(tree)[PLANTS]["leaves"].sum() > 10_000
    rigid = joint_edits.stiffen(joint_edits.stiffen(tree, TRUNK, 0, 1, 1), CROWN, 0, 1, 1)
    assert lean(rigid) < 0.15 * lean(tree) > 0.5
    assert sum(path.node().get_num_geoms() for path in studio.creature.root.find_all_matches("**/+GeomNode")) == 2
    painted = shoot(dab(tree, TRUNK, 1, (0, 0, 0), 2.5, tint="#2020ff"))
    assert (painted[..., 2] > painted[..., 1] + 60).mean() > 0.03
    studio.canvas.close()
    soft = joint_edits.stiffen(tree, TRUNK, 0, 1, -1)
    assert lay_out(soft).rails[TRUNK].points[-1, 2] < 0.7 * lay_out(tree).rails[TRUNK].points[-1, 2]


def test_a_stem_is_dragged_out_a_region_is_filled_and_a_flower_dropped_on_a_branch_grows_there(monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda most: 5)
    sculptor = Sculptor(new_plant())
    sculptor.bench.camera.yaw = np.pi / 2
    for item, start, end in (("trunk", (0, 0, 0), (0, 0.5, 3)), ("woody-branch", None, None)):
        sculptor.tools.start_placing(CATALOGUE.items[f"base:{item}"])
        ends = [sculptor.at(p) for p in (start, end)] if start else [sculptor.on_part(TRUNK, at) for at in (0.4, 0.9)]
        sculptor.drag(*ends)
    assert lay_out(sculptor.blueprint).rails[TRUNK].points[-1] == pytest.approx((0, 0.5, 3), abs=0.05)
    bough = sculptor.blueprint.part(CROWN)
    assert (bough.many > 4, bough.at, bough.extent) == (
        True,
        pytest.approx(0.65, abs=0.03),
        pytest.approx(0.5, abs=0.05),
    )
    leaves = grow_plants(sculptor.blueprint)[1].leaves[0][1]
    on_leaf = sculptor.at(
        (leaves.points + leaves.frames[:, :, 1] * leaves.sizes[:, None] / 2)[leaves.points[:, 0].argmax()]
    )
    sculptor.place("rose", on_leaf)
    assert sculptor.blueprint.part(CROWN).bloom == CATALOGUE.items["base:rose"].pieces[0].bloom
    sculptor.tools.select_tool("Stiffen")
    sculptor.click(sculptor.on_part(TRUNK, 0.04))
    assert sculptor.blueprint.part(TRUNK).firmness[::7] == (0.5, 0)
    assert sculptor.steps == 4


def test_on_an_animal_a_plant_is_mirrored_off_the_centre_line_and_nothing_on_it_is(walker):
    for offset, copies in (((0, 0, 1), 1), ((1, 0, 0.5), 2)):
        planted, stem = drop(walker, "sapling", offset=offset)
        assert [len(lay_out(planted).copies[part.id]) for part in planted.branch(stem)] == [copies] * 2
    with pytest.raises(InputError, match="cannot sit on the stem"):
        drop(tree, "leg", TRUNK)
    assert not of_kind(planted, Ground)


def test_the_walking_garden_carries_the_weight_of_its_plants():
    bare = walking_garden.changed(parts=tuple(part for part in walking_garden.parts if not part.is_plant))
    laden, light = (on_flat(blueprint) for blueprint in (walking_garden, bare))
    weight = grow(walking_garden)[PLANTS]["mass"].sum()
    in_bullet = [sum(body.get_mass() for body in s.rigs[0].bodies) * s.rigs[0].space.mass_unit for s in (laden, light)]
    assert in_bullet[0] - in_bullet[1] == pytest.approx(weight, rel=0.01)
    assert grow(walking_garden)[BODIES]["centre"][0, 2] > grow(bare)[BODIES]["centre"][0, 2] + 0.03 < weight
    laden.movers.controls["forward"] = 1
    laden.advance(8)
    assert (laden.movers.now["centre"][0, 1] > 5, laden.movers.status["falls"][0]) == (True, 0)


def test_it_starves_more_slowly_in_light_than_in_the_dark():
    (lit_fate, lit), (dark_fate, dark) = (
        days_to_starve(walking_garden, DRY.changed(daylight=light)) for light in (1, 0)
    )
    assert (lit_fate, dark_fate) == ("starved", "starved")
    assert lit > 1.12 * dark


def test_its_harvest_follows_depth_and_co2_and_the_ledger_still_balances():
    def harvest(conditions, **placement):
        simulation = on_flat(walking_garden, conditions, **placement)
        life = simulation.vitals[0]
        before = stored(life)
        simulation.advance(0.5)
        assert life["eaten"] == pytest.approx(stored(life) - before + life["spent"] + life["excreted"], abs=1e-3)
        return life["harvest"]

    sea, rich, poor = (
        DRY.changed(water_level=200),
        *(DRY.changed(air=DRY.air.adjusted("co2", c)) for c in (0.002, 0.0001)),
    )
    assert harvest(rich) > 1.3 * harvest(DRY) > 2.5 * harvest(poor)
    assert harvest(DRY) > harvest(sea, z=190) > harvest(sea, z=175) > harvest(sea, z=100) == 0


def test_leaves_shade_each_other_flesh_shades_them_and_fungi_recycle_an_animals_dung(walker, strider):
    def lit_share(blueprint):
        plants = grow(blueprint)[PLANTS]
        return plants["lit_area"].sum() / plants["leaf_area"].sum()

    assert lit_share(edits.set_values(tree, CROWN, leaves=1)) > 2 * lit_share(tree)
    above, below = (drop(walker, "oval-leaf", offset=(0, 0, z))[0] for z in (1, -1))
    assert lit_share(above) > 3 * lit_share(below)
    mouldy, patch = drop(strider, "mycelium")
    mouldy = edits.set_values(mouldy, patch, many=30, extent=0.5)
    assert report_card(mouldy).physique.daily_food_kg < 0.99 * report_card(strider).physique.daily_food_kg
