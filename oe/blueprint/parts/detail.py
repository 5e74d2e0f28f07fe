"""A detail: a small ornament that stands anywhere on any surface, and weighs nothing."""

from typing import Annotated, Literal, Self, get_args

from oe.blueprint.origin import MeshMeasures
from oe.blueprint.parameters import angle, colour, number, option, rgb
from oe.blueprint.parts.base import CENTRE_SNAP, Part
from oe.blueprint.parts.ornaments import Ornament
from oe.blueprint.parts.traits import Sensation, Thumbnail, WeaponKind
from oe.blueprint.rails import Rail, Site
from oe.blueprint.sketch import Shape, Sketch
from oe.core.arrays import Array
from oe.geometry.frames import about_y, length, vec

Form = Literal[
    "nostril", "nose", "gill slits", "whiskers", "antenna", "club antenna", "feather antenna", "lure",
    "plume", "peacock plume", "crest", "tuft", "quills", "spike", "thorn", "spiral horn",
    "antler", "plate", "scute", "frill", "comb", "lump", "warts", "barnacles",
    "skin tag", "wattle", "barbel", "frond", "moss", "pointed ear", "round ear", "floppy ear",
]  # fmt: skip
FORMS: tuple[Form, ...] = get_args(Form)
SPIKED: tuple[Form, ...] = ("spike", "thorn", "spiral horn", "antler", "quills")
SENSES: dict[Form, tuple[Sensation, ...]] = {
    "nostril": ("smell",),
    "nose": ("smell",),
    "whiskers": ("touch",),
    **dict.fromkeys(("antenna", "club antenna", "feather antenna", "barbel"), ("smell", "touch")),
}
USUAL_GIRTH = 0.2  # of its length, at which a form has its own proportions
FARTHEST, ABOUT_OFFSET = 100.0, "From the parent's axis (0), through its skin (1)."


class Detail(Ornament, frozen=True, kw_only=True, tag="detail"):
    offset_x: Annotated[float, number("Offset X", "", -FARTHEST, FARTHEST, ABOUT_OFFSET)] = 0.0
    offset_y: Annotated[float, number("Offset Y", "", -FARTHEST, FARTHEST, ABOUT_OFFSET)] = 0.0
    offset_z: Annotated[float, number("Offset Z", "", -FARTHEST, FARTHEST, ABOUT_OFFSET)] = 0.0
    form: Annotated[Form, option("Form", "What it is.")] = "spike"
    twist: Annotated[float, angle("Twist", "About its own length.")] = 0.0
    coated: Annotated[bool, option("In the coat", "Give it the coat's colours, in place of its own.")] = False
    tint: Annotated[str, colour("Colour", "Its own colour.")] = "#e6dbbd"
    accent: Annotated[str, colour("Accent", "The colour of its tips or its lining.")] = "#8a4a3a"

    label = "Detail"
    drops_on_mesh = True
    takes_mesh = True
    sprouts_as_ornament = True
    thumbnail = Thumbnail("back", close_up=True)
    sits_anywhere = True
    can_leave_skin = True

    @property
    def weapon(self) -> WeaponKind | None:
        return "horns" if self.form in SPIKED else None

    @property
    def senses(self) -> tuple[Sensation, ...]:
        return SENSES.get(self.form, ())

    def seated(self, parent: Part, rail: Rail, point: Array) -> Self:
        at, offset = rail.locate(point)
        offset = rail.snapped_to_centre(offset, CENTRE_SNAP)
        site = rail.site(at)
        # Far from the axis it is on a wing or a fin, and stands out of that sheet.
        outward = site.frame @ (offset / site.radii) if 0 < length(offset) < 2 else site.frame[:, 2]
        return self.seated_at(parent, at, 0.97 * offset).aimed(outward)

    def bulked(self, factor: float, at: float) -> Self:
        return self.scaled(factor, factor)

    def grow(self, site: Site, sketch: Sketch) -> Rail:
        frame, wide = self.frame @ about_y(self.twist), self.girth / USUAL_GIRTH
        for piece, tint in enumerate((self.tint, self.accent)):
            form, extent = (FORMS.index(self.form), piece, 0), vec(wide, self.length, wide)
            sketch.fitting(site.bone, Shape.DETAIL, site.position, frame, extent, rgb(tint), form=form)
            sketch.fittings[-1] = sketch.fittings[-1]._replace(coated=self.coated and not piece)
        return self.axis(site)

    def mesh_box(self, mesh: MeshMeasures, site: Site, sketch: Sketch) -> tuple[Array, Array, Array]:
        frame, _, bend = super().mesh_box(mesh, site, sketch)
        return frame, vec(self.girth, self.length, self.girth), bend
