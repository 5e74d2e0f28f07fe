"""From numpy arrays to Panda3D geometry and textures, with one copy each."""

from typing import Any

import numpy as np
import panda3d.core as p3d

from oe.core.arrays import Array, Table

_TEXTURE_FORMATS: dict[tuple[str, int], Any] = {
    ("uint8", 4): (p3d.Texture.T_unsigned_byte, p3d.Texture.F_rgba8),
    ("float32", 4): (p3d.Texture.T_float, p3d.Texture.F_rgba32),
    ("float32", 1): (p3d.Texture.T_float, p3d.Texture.F_r32),
}


def vertex_table(**columns: Array) -> Table:
    """Pack (n, k) arrays as vertices. Each name is a shader input, and `vertex` is the position."""
    table = np.zeros(len(columns["vertex"]), [(name, np.float32, values.shape[1:]) for name, values in columns.items()])
    for name, values in columns.items():
        table[name] = values
    return table


def make_geom(triangles: Array, *tables: Table) -> p3d.Geom:
    """Each table, whose fields are all float32, becomes one vertex array."""
    layout = p3d.GeomVertexFormat()
    for table in tables:
        array = p3d.GeomVertexArrayFormat()
        for name in table.dtype.names or ():
            contents: Any = p3d.Geom.C_point if name == "vertex" else p3d.Geom.C_other
            components = table.dtype[name].itemsize // 4
            array.add_column(p3d.InternalName.make(name), components, p3d.Geom.NT_float32, contents)
        layout.add_array(array)
    vertices = p3d.GeomVertexData("", p3d.GeomVertexFormat.register_format(layout), p3d.Geom.UH_static)
    for index, table in enumerate(tables):
        vertices.modify_array_handle(index).copy_data_from(np.ascontiguousarray(table).view(np.uint8).data)
    primitive = p3d.GeomTriangles(p3d.Geom.UH_static)
    short = len(tables[0]) < 0xFFFF
    primitive.set_index_type(p3d.Geom.NT_uint16 if short else p3d.Geom.NT_uint32)
    primitive.modify_vertices().modify_handle().set_data(triangles.astype(np.uint16 if short else np.uint32).tobytes())
    geom = p3d.Geom(vertices)
    geom.add_primitive(primitive)
    return geom


def attach(
    parent: p3d.NodePath, name: str, geom: p3d.Geom | None = None, unbounded: bool = False
) -> "p3d.NodePath[p3d.GeomNode]":
    """Add a GeomNode. An `unbounded` one is never culled, which suits geometry that a shader moves."""
    node = p3d.GeomNode(name)
    if geom:
        node.add_geom(geom)
    if unbounded:
        node.set_bounds(p3d.OmniBoundingVolume())
        node.set_final(True)
    return parent.attach_new_node(node)


def screen_triangle(parent: p3d.NodePath, name: str) -> "p3d.NodePath[p3d.GeomNode]":
    """One triangle that covers the view, drawn behind everything."""
    corners = vertex_table(vertex=np.array([(-1, -1, 0), (3, -1, 0), (-1, 3, 0)]))
    path = attach(parent, name, make_geom(np.array([(0, 1, 2)]), corners), unbounded=True)
    path.set_bin("background", 0)
    path.set_depth_write(False)
    return path


def make_texture_array(pixels: Array, into: p3d.Texture) -> None:
    """Fill a texture array from (pictures, rows, columns, 4) bytes."""
    count, rows, columns, _ = pixels.shape
    into.setup_2d_texture_array(columns, rows, count, p3d.Texture.T_unsigned_byte, p3d.Texture.F_rgba8)
    into.set_ram_image(pixels.take((2, 1, 0, 3), axis=3).data)
    into.set_minfilter(p3d.SamplerState.FT_linear_mipmap_nearest)
    into.set_magfilter(p3d.SamplerState.FT_linear)


def make_texture(
    pixels: Array, repeat: bool = False, mipmaps: bool = False, into: p3d.Texture | None = None
) -> p3d.Texture:
    """Make or refill a texture from (rows, columns, channels), RGBA or one channel. Row 0 is at v = 0."""
    texture = into or p3d.Texture()
    rows, columns, channels = pixels.shape
    component, layout = _TEXTURE_FORMATS[pixels.dtype.name, channels]
    if (texture.get_x_size(), texture.get_y_size(), texture.get_format()) != (columns, rows, layout):
        texture.setup_2d_texture(columns, rows, component, layout)
        wrap: Any = p3d.SamplerState.WM_repeat if repeat else p3d.SamplerState.WM_clamp
        texture.set_wrap_u(wrap)
        texture.set_wrap_v(wrap)
        texture.set_minfilter(p3d.SamplerState.FT_linear_mipmap_linear if mipmaps else p3d.SamplerState.FT_linear)
        texture.set_magfilter(p3d.SamplerState.FT_linear)
    texture.set_ram_image((pixels[..., (2, 1, 0, 3)] if channels == 4 else pixels).tobytes())  # Panda3D keeps BGRA.
    return texture
