"""Scenery from glTF files, in the crater's light."""

import tempfile
from pathlib import Path

import gltf
from panda3d.core import Filename, NodePath

from game.crater.scenery import SHADERS
from oe.export.glb_materials import mesh_as_glb
from oe.mods.gltf import ImportedMesh
from oe.render.canvas import Canvas
from oe.render.programs import program


def prop_model(mesh: ImportedMesh, canvas: Canvas) -> NodePath:
    """panda3d-gltf trusts its input, so it is given what our reader has checked, and never a mod's own file."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "prop.glb").write_bytes(mesh_as_glb(mesh))
        model = NodePath(gltf.load_model(Filename.from_os_specific(str(path))))
    model.set_shader(program("props", "props", canvas.quality, *canvas.defines, folder=SHADERS))
    return model
