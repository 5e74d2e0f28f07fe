"""Fractal flesh: a rough, rounded cylinder on each of a part's bones, in place of its smooth skin."""

from typing import Annotated, Literal

from oe.blueprint.parameters import Record, number, option
from oe.blueprint.sketch import KERATIN, ConeRow, FleshRow, Role, Shape, Sketch, Skinning
from oe.core.arrays import Array
from oe.geometry.frames import frame_along, length

Meshes = Literal["one for all", "one for each"]
REPLACED = (Shape.SEGMENT, Shape.LINK, Shape.BLOCK)


class Flesh(Record, frozen=True, kw_only=True):
    length: Annotated[float, number("Length", "", 0.5, 1.5, "Against its bone's.")] = 1.0
    thickness: Annotated[float, number("Thickness", "", 0.4, 2.5, "Against smooth flesh. Its weight follows.")] = 1.0
    roughness: Annotated[float, number("Roughness", "%", 0, 1, "From a plain cylinder to crags.")] = 0.6
    seed: Annotated[int, number("Seed", "", 0, 999, "Another seed gives other lumps.")] = 0
    meshes: Annotated[Meshes, option("Meshes", "One shape fitted to every bone, or a new one for each.")] = (
        "one for all"
    )

    def cover(self, sketch: Sketch) -> None:
        """Replace the skin of the part that has just grown. Its cones stay, for mass and collisions."""
        runs: dict[tuple[int, int], list[ConeRow]] = {}
        for row, cone in enumerate(sketch.cones):
            if cone.part == sketch.part and cone.density != KERATIN and not _is_sheet(sketch, cone):
                near, far = cone.radii
                sketch.cones[row] = cone = cone._replace(radii=(near * self.thickness, far * self.thickness))
                runs.setdefault((cone.bone, cone.lobe), []).append(cone)
        for (bone, lobe), cones in runs.items():
            sketch.lobes[lobe] = sketch.lobes[lobe]._replace(shell=Skinning.HARD)
            for run in _straight_runs(cones):
                chord, first = _end(run[-1]) - run[0].start, run[0]
                start, frame = first.start + chord * (1 - self.length) / 2, frame_along(chord, first.frame[:, 0])
                own = 0 if self.meshes == "one for all" else 1 + bone - next(iter(runs))[0] + 127 * sketch.part
                shape = (self.length * length(chord), (first.radii[0], run[-1].radii[1]), first.squash)
                sketch.fleshes.append(FleshRow(sketch.part, bone, start, frame, *shape, self.roughness, self.seed, own))
        sketch.fittings[:] = [f for f in sketch.fittings if f.part != sketch.part or f.inner or f.shape not in REPLACED]


def _is_sheet(sketch: Sketch, cone: ConeRow) -> bool:
    """Whether a cone only stands for the mass of a wing's or a fin's web."""
    return sketch.lobes[cone.lobe].shell == Skinning.HARD and sketch.bones[cone.bone].role in (Role.WING, Role.FIN)


def _end(cone: ConeRow) -> Array:
    end: Array = cone.start + cone.frame[:, 1] * cone.length
    return end


def _straight_runs(cones: list[ConeRow]) -> list[list[ConeRow]]:
    """Split cones into runs that lie in line, so that a toe gets a mesh apart from its foot's."""
    runs = [[cones[0]]]
    for cone in cones[1:]:
        last = runs[-1][-1]
        if length(cone.start - _end(last)) < 0.01 * cone.radii[0] and cone.frame[:, 1] @ last.frame[:, 1] > 0.9:
            runs[-1].append(cone)
        else:
            runs.append([cone])
    return runs
