"""Still pictures of creatures and of the catalogue's parts."""

from panda3d.core import GraphicsOutput
from PIL import Image, ImageDraw

from oe.blueprint.blueprint import Blueprint
from oe.body.components import BONES
from oe.mesh.coverings.face import EXPRESSIONS
from oe.mesh.coverings.outfit import NO_MOTION, FrameState
from oe.mesh.skin import FINE_TRIANGLES
from oe.physiology.systems import OrganSystems
from oe.render import fonts, palette, shots
from oe.render.cameras import Orbit
from oe.render.creature import ANY_COAT
from oe.render.labels import organ_labels
from oe.render.layers import Layer, Style
from oe.render.quality import Quality
from oe.render.shots import Shot
from oe.render.studio import Studio


class PortraitRenderer:
    def __init__(self, host: GraphicsOutput, quality: Quality = Quality.HIGH) -> None:
        self._studio = Studio(host, (8, 8), quality, ANY_COAT)
        self._studio.canvas.set_active(False)

    def portrait(
        self,
        blueprint: Blueprint,
        size: tuple[int, int],
        layer: Layer = Layer.SKIN,
        triangles: int = 2 * FINE_TRIANGLES,
        style: Style = Style.NATURAL,
    ) -> Image.Image:
        shot = shots.of_creature(blueprint, size, layer, triangles, style)
        picture = self.draw(shot)
        return (
            _labelled(picture, OrganSystems(blueprint, shot.world), shot.camera) if layer == Layer.ORGANS else picture
        )

    def draw(self, shot: Shot) -> Image.Image:
        studio, creature, (width, height) = self._studio, self._studio.creature, shot.camera.size
        studio.canvas.resize((int(width), int(height)))
        studio.canvas.set_active(False)
        creature.show_meshes(shot.world, shot.meshes, shot.layer, shot.style, shot.outfit)
        creature.coat.show_tiles(shot.tiles)
        creature.coat.show_coat(shot.blueprint.coat, shot.world)
        creature.coat.show_paint(shot.paint)
        creature.set_shaders()
        at_rest = NO_MOTION.repeat(len(shot.world[BONES]), axis=0)
        creature.pose(at_rest, FrameState(0, EXPRESSIONS[shot.blueprint.mood], shot.camera.eye))
        studio.stand(shot.world, shot.floor)
        studio.plinth.show() if shot.has_plinth else studio.plinth.hide()
        studio.look(shot.camera)
        return studio.canvas.snapshot()

    def close(self) -> None:
        self._studio.canvas.close()


def _labelled(picture: Image.Image, systems: OrganSystems, camera: Orbit) -> Image.Image:
    """Add the organs' labels. They are drawn larger and then reduced, which smooths the lines."""
    height, fine = max(min(picture.height / 40, picture.width / 64), 8), 3
    font = fonts.picture_font(0.85 * height * fine, text="".join(organ.tier.name for organ in systems.parts))
    sheet = Image.new("RGBA", (picture.width * fine, picture.height * fine))
    draw = ImageDraw.Draw(sheet)
    for label in organ_labels(systems, camera, None, lambda text: font.getlength(text) / fine, height):
        red, green, blue = (round(255 * share) for share in (palette.TEXT if label.works else palette.WARNING))
        draw.line((label.line * fine).ravel().tolist(), (red, green, blue, 110), fine)
        draw.circle((label.line[1] * fine).tolist(), 1.6 * fine, (red, green, blue))
        draw.text(tuple(label.corner * fine), label.text, (red, green, blue), font)
    return Image.alpha_composite(picture.convert("RGBA"), sheet.reduce(fine)).convert("RGB")
