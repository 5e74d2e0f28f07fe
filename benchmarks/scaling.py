"""What a drag costs on a creature of 300 bones, against one of 30: an edit, growing, and the draft skin."""

from benchmarks.meshing import edited
from benchmarks.timing import median_seconds
from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint
from oe.blueprint.edits import placing
from oe.blueprint.layout import lay_out
from oe.body.components import BONES, FITTINGS
from oe.body.grow import grow
from oe.geometry.frames import vec
from oe.mesh.fittings import make_fittings
from oe.mesh.skin import DRAFT_TRIANGLES, make_skin
from oe.mods.catalogue import load_catalogue


def centipede(pairs: int, vertebrae: int) -> Blueprint:
    """Each pair of legs is a part of its own, so symmetry saves no more work than it does for the small body."""
    leg, blueprint = load_catalogue().items["base:leg"], edits.set_values(edits.new_creature(), 1, bones=vertebrae)
    blueprint = edits.replace(
        blueprint,
        blueprint.spine.changed(points=tuple(p.changed(y=p.y * max(pairs / 4, 1)) for p in blueprint.spine.points)),
    )
    for k in range(pairs):
        point = lay_out(blueprint).rails[1].site(0.3 + 0.45 * k / (pairs - 1), vec(1, 0, -0.2)).position
        blueprint, _ = placing.attach(blueprint, leg.pieces, 1, point, leg.fit)
    return blueprint


def drag(blueprint: Blueprint) -> None:
    world = edited(blueprint)
    make_skin(world, DRAFT_TRIANGLES)
    make_fittings(world[FITTINGS][~world[FITTINGS]["inner"]])


if __name__ == "__main__":
    small, large = centipede(2, 18), centipede(30, 120)
    times = median_seconds([lambda: drag(small), lambda: drag(large)], 15)
    for blueprint, seconds in zip((small, large), times, strict=True):
        print(f"{len(grow(blueprint)[BONES])} bones: {1e3 * seconds:.0f} ms")
    print(f"ratio {times[1] / times[0]:.1f}")
