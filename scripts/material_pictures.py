"""Draw each feature of a glTF material beside Blender's view of it: `python -m scripts.material_pictures`.

It needs `blender` on the path. Blender runs this file too, and is given the folder of meshes after `--`.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SIDE, COLUMNS, CAPTION = 130, 5, 22  # pixels, pairs and pixels


def in_blender(folder: Path) -> None:
    import bpy
    import numpy

    vars(numpy).setdefault("bool", bool)  # Older importers use this name.
    for path in folder.glob("*.gltf"):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        bpy.ops.import_scene.gltf(filepath=str(path))
        scene = bpy.context.scene
        bpy.ops.object.camera_add(location=(0, -6, 0.5), rotation=(1.5708, 0, 0))
        scene.camera, bpy.context.object.data.angle = bpy.context.object, 0.2
        bpy.ops.object.light_add(type="SUN", rotation=(0.8, 0, -0.7))
        bpy.context.object.data.energy, scene.world = 2.5, bpy.data.worlds.new("grey")
        scene.world.color, scene.view_settings.view_transform = (0.25, 0.26, 0.3), "Standard"
        scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 48, False
        scene.render.resolution_x = scene.render.resolution_y = SIDE
        scene.render.filepath = str(path.with_suffix(".png"))
        bpy.ops.render.render(write_still=True)


def main() -> None:
    import numpy as np
    from PIL import Image, ImageDraw

    from oe.mods.gltf import read_model
    from oe.render import fonts
    from oe.render.display import offscreen_host
    from scenarios.meshes import features, mesh_picture

    documents, host = features(), offscreen_host()
    sheet = Image.new("RGB", (COLUMNS * (2 * SIDE + 8), -(-len(documents) // COLUMNS) * (SIDE + CAPTION)), "#20242b")
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: document.save(Path(folder, f"{name}.gltf")) for name, document in documents.items()}
        plain = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"} | {"PATH": os.defpath}
        subprocess.run(["blender", "-b", "-P", __file__, "--", folder], check=True, capture_output=True, env=plain)
        for k, (name, path) in enumerate(paths.items()):
            x, y = np.multiply(divmod(k, COLUMNS)[::-1], (2 * SIDE + 8, SIDE + CAPTION)).tolist()
            sheet.paste(mesh_picture(host, read_model(path), SIDE), (x, y + CAPTION))
            sheet.paste(Image.open(path.with_suffix(".png")), (x + SIDE, y + CAPTION))
            ImageDraw.Draw(sheet).text((x + 4, y + 3), name[0].upper() + name[1:], "#d8dce4", fonts.picture_font(14))
    sheet.save(Path(__file__).parents[1] / "docs" / "pictures" / "materials.png", optimize=True)


if __name__ == "__main__":
    in_blender(Path(sys.argv[-1])) if "--" in sys.argv else main()
