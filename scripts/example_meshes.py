"""Model the example mod's meshes: `python -m scripts.example_meshes`."""

from pathlib import Path

import numpy as np
from PIL import Image

from oe.export.glb_writer import INDICES, VERTICES, GlbWriter
from oe.geometry.frames import unit
from oe.geometry.lathe import grid_triangles, sheet
from oe.mods.gltf import Z_UP

FOLDER = Path(__file__).parents[1] / "models" / "example" / "meshes"


def write(name: str, grid: np.ndarray, pixels: np.ndarray, closed: bool = True) -> None:
    """A (rows, columns, 3) grid with Z up, and the picture that is stretched over it."""
    writer, (rows, columns, _) = GlbWriter(), grid.shape
    if closed:
        points, normals, triangles = sheet(grid)
    else:
        points, triangles = grid.reshape(-1, 3), grid_triangles(rows, columns)
        normals = unit(np.cross(*np.gradient(grid, axis=(0, 1)))).reshape(-1, 3)
    places = np.dstack(np.meshgrid(np.linspace(0.01, 0.99, columns), np.linspace(0.01, 0.99, rows))).reshape(-1, 2)
    texture = writer.texture(Image.fromarray((255 * pixels.clip(0, 1)).astype(np.uint8)))
    surface = {"baseColorTexture": texture, "metallicFactor": 0, "roughnessFactor": 0.5}
    primitive = {
        "attributes": {
            "POSITION": writer.accessor(points @ Z_UP, VERTICES, bounded=True),
            "NORMAL": writer.accessor(normals @ Z_UP, VERTICES),
            "TEXCOORD_0": writer.accessor(places, VERTICES),
        },
        "indices": writer.accessor(triangles.astype(np.uint16).ravel(), INDICES),
        "material": writer.add("materials", pbrMetallicRoughness=surface, doubleSided=not closed),
    }
    node = writer.add("nodes", name=name, mesh=writer.add("meshes", primitives=[primitive]))
    (FOLDER / f"{name}.glb").write_bytes(writer.finished([node]))


def blend(first: tuple[float, ...], second: tuple[float, ...], share: np.ndarray) -> np.ndarray:
    return np.add(first, np.subtract(second, first) * share.clip(0, 1)[..., None])


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    v, u = np.mgrid[0:1:64j, 0:1:64j]
    t, turn = np.mgrid[0:1:60j, 0 : 2 * np.pi : 17j]
    closing = np.minimum(60 * t, 1) * (1 - t) ** 0.7 + 1e-3

    girth, sway = 0.05 * closing * (1 + 0.1 * np.sin(58 * t)), 0.04 * np.sin(np.pi * t / 2)
    horn = [sway * np.sin(7 * t) + girth * np.cos(turn), sway * np.cos(7 * t) - girth * np.sin(turn), 0.4 * t]
    write("horn", np.dstack(horn), blend((0.36, 0.24, 0.17), (0.97, 0.91, 0.76), 1.1 * v + 0.14 * np.sin(58 * v)))

    girth = 0.05 * np.sqrt(np.sin(np.pi * t).clip(1e-4)) * (1 + 0.16 * np.sin(30 * t) + 0.08 * np.cos(5 * turn))
    bellows = [girth * np.cos(turn), -girth * np.sin(turn), 0.2 * t]
    write("bellows", np.dstack(bellows), blend((0.85, 0.4, 0.5), (0.98, 0.75, 0.7), 0.5 + 0.5 * np.sin(30 * v)))

    out, across = np.mgrid[0.05:1:8j, -0.7:0.7:37j]
    reach = 0.5 * out * (1 - 0.12 * np.abs(np.sin(across * np.pi * 3 / 0.7)))
    sail = [reach * np.sin(across), 0.006 * out * np.cos(across * np.pi * 6 / 0.7), reach * np.cos(across)]
    rays = (1 - np.abs(np.sin(6 * np.pi * u))) ** 3
    write(
        "sail", np.dstack(sail), blend((0.1, 0.35, 0.55), (1.0, 0.62, 0.25), v**2) * (1 - 0.5 * rays[..., None]), False
    )


if __name__ == "__main__":
    main()
