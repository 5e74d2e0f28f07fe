"""A creature as a Panda3D `.bam`, which loads as an `Actor` with neither OE nor panda3d-gltf installed.

It is the glTF model, converted by panda3d-gltf and then suited to Panda3D's own pipeline. It faces +Y.
"""

import tempfile
from pathlib import Path

import gltf
import numpy as np
import panda3d.core as p3d

from oe.export.clips import FRAMES
from oe.export.glb import Conventions, make_glb
from oe.export.model import ExportedModel

# panda3d-gltf turns these axes back into OE's. Panda3D's own pipeline takes colours as they are on the screen.
PANDA3D = Conventions(axes=np.array([(1.0, 0, 0), (0, 0, 1), (0, -1, 0)]), gamma=1.0)
TABLES = "xyzhprijk"  # An animated joint's position, rotation and scale.


def make_bam(host: p3d.GraphicsOutput, exported: ExportedModel) -> bytes:
    """A rooted plant is a plain model, with no skeleton."""
    # panda3d-gltf samples all clips at one rate, which would miss a wingbeat. So each goes in as one second long.
    stretched = exported._replace(clips=[clip._replace(seconds=1.0) for clip in exported.clips])
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "model.glb"), Path(folder, "model.bam")
        source.write_bytes(make_glb(host, stretched, PANDA3D))
        settings = gltf.GltfSettings(no_srgb=True, animation_fps=FRAMES)
        model = p3d.NodePath(gltf.load_model(p3d.Filename.from_os_specific(str(source)), settings))
        model.name = exported.lod_model.blueprint.name
        _restore_durations(model, {clip.name: clip.seconds for clip in exported.clips})
        _use_own_colours(model)
        if not model.write_bam_file(p3d.Filename.from_os_specific(str(target))):
            raise OSError(f"Could not write {target}")
        return target.read_bytes()


def _restore_durations(model: p3d.NodePath, seconds: dict[str, float]) -> None:
    for path in model.find_all_matches("**/+AnimBundleNode"):
        node = path.node()
        assert isinstance(node, p3d.AnimBundleNode)
        clip = node.get_bundle()
        retimed = p3d.AnimBundle(clip.name, clip.get_num_frames() / seconds[clip.name], clip.get_num_frames())
        _copy_channels(clip, retimed)
        path.get_parent().attach_new_node(p3d.AnimBundleNode(clip.name, retimed))
        path.remove_node()


def _copy_channels(source: p3d.AnimGroup, target: p3d.AnimGroup) -> None:
    for child in source.children:
        if isinstance(child, p3d.AnimChannelMatrixXfmTable):
            channel = p3d.AnimChannelMatrixXfmTable(target, child.name)
            for table in TABLES:
                channel.set_table(table, child.get_table(table))
            _copy_channels(child, channel)
        else:
            _copy_channels(child, p3d.AnimGroup(target, child.name))


def _use_own_colours(model: p3d.NodePath) -> None:
    """Under Panda3D's lights, a glTF material's white would replace the vertices' colours."""
    for path in model.find_all_matches("**/+GeomNode"):
        node = path.node()
        assert isinstance(node, p3d.GeomNode)
        for index, state in enumerate(node.get_geom_states()):
            coloured = state.remove_attrib(p3d.MaterialAttrib).add_attrib(p3d.ColorAttrib.make_vertex())
            node.set_geom_state(index, coloured)
    for texture in model.find_all_textures():
        texture.set_minfilter(p3d.SamplerState.FT_linear_mipmap_linear)
