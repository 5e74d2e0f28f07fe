"""Preparing a manifest's items for the editor: checking them, and measuring their meshes."""

import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from oe.blueprint import edits
from oe.blueprint.blueprint import Blueprint, check_tree
from oe.blueprint.edits import placing
from oe.blueprint.edits.link_edits import new_blocks
from oe.blueprint.edits.plant_edits import new_plant
from oe.blueprint.layout import lay_out
from oe.blueprint.origin import MeshMeasures, Origin
from oe.blueprint.parameters import parameters, tidy
from oe.blueprint.parts import KINDS, Blossom, Foliage, Part
from oe.blueprint.parts.base import NO_PARENT
from oe.core import files, strict
from oe.core.arrays import Array
from oe.core.errors import InputError
from oe.geometry.frames import frame_along, unit, vec
from oe.mods.gltf import ImportedMesh, read_model
from oe.mods.manifest import Item, Manifest, MeshUse
from oe.mods.seating import root_of

SHEET = 0.02  # An open mesh weighs as a sheet this thick, as a share of its longest side.
SHADOW_SIDE = 96  # pixels across the picture in which a mesh's outline is measured
TAKEN_TABS = ("Muscle", "Skin", "Paint")  # These show tools, and no items.
TAKERS = "only a horn, tooth, detail, digit-end, segment, fin, wing, organ, leaves or flowers takes a mesh."
OUTLINE_ROWS = 14  # across a leaf's mesh, at which its outline is taken
MeshKey = tuple[str, int]  # an item's whole id, and its piece's


def kind_of(part: Part | type[Part]) -> str:
    return str(part.__struct_config__.tag)


def prepare_item(
    item: Item, manifest: Manifest, folder: Path, known: Mapping[str, Item]
) -> tuple[Item, dict[MeshKey, tuple[ImportedMesh, ImportedMesh]]]:
    """Check an item and fill in its pieces. Also returns each of its meshes, as read and in its unit box."""
    name, stock = f"{manifest.id}:{item.id}", manifest.id == "base"
    if item.like:
        if item.like not in known:
            raise InputError(f"like: {strict.unknown('item', item.like, list(known))}. Its mod must be in 'depends'.")
        like = known[item.like]
        item = item.changed(pieces=item.pieces or like.pieces, tab=item.tab or like.tab)
        fit = like.fit if item.fit == "parent" else item.fit
        item = item.changed(fit=fit, tool=like.tool if item.tool == "drop" else item.tool)
    _check(item, stock)
    pieces, meshes = {piece.id: piece for piece in item.pieces}, {}
    if not stock:
        for k, piece in pieces.items():
            own_origin = Origin(item=name, version=manifest.version, piece=k)
            origin = piece.origin if piece.origin and piece.origin.mesh else own_origin
            pieces[k] = piece.changed(origin=origin.changed(adjustable=item.adjustable))
    for use in item.meshes:
        takers = [p for p in pieces.values() if p.takes_mesh and use.piece in (None, p.id)]
        takers.sort(key=lambda piece: piece.is_plant or piece.mesh_is_only_a_look)  # Older mods never meant these.
        if not takers:
            raise InputError(f"{use.file}: {TAKERS}")
        piece, model = takers[0], read_model(files.found_inside(folder, use.file), folder)
        boxed, moulding = _fit_to_unit_box(model, use, piece)
        if piece.is_internal and not all(material.is_plain for material in model.materials):
            model = model._replace(ignored=(*model.ignored, "all of an organ's material but each vertex's colour"))
        origin = Origin(item=name, version=manifest.version, piece=piece.id, adjustable=item.adjustable, mesh=moulding)
        pieces[piece.id] = _resembling(piece, boxed, moulding).changed(origin=origin)
        meshes[name, piece.id] = (model, boxed)
    tool = "grow" if item.pieces[0].is_plant else item.tool
    item = item.changed(pieces=tuple(pieces.values()), tab=item.tab or "Mods", tool=tool)
    if not stock:
        lay_out(on_test_body(item))
    return item, meshes


def on_test_body(item: Item) -> Blueprint:
    """A plain body with the item attached, to check that the item grows."""
    root = item.pieces[0]
    body = new_plant() if root.is_plant else new_blocks() if root.is_machine_part else edits.new_creature()
    if not (root.needs_joint or root.can_sit_on(body.root)):
        raise InputError(f"a {kind_of(root)} cannot be the first of its pieces.")
    point = lay_out(body).rails[body.root.id].site(0.6, vec(0.8, 0, 0.6) * (not root.is_plant)).position
    return placing.attach(body, item.pieces, body.root.id, point, item.fit)[0]


def _check(item: Item, stock: bool) -> None:
    if not item.pieces:
        raise InputError("it needs 'pieces', or 'like' to name an item whose pieces it takes.")
    root = item.pieces[0]
    if root.parent != NO_PARENT or any(piece.can_be_root for piece in item.pieces):
        raise InputError("it must start with a piece that has no parent, and hold no spine.")
    check_tree(item.pieces, root)
    if item.tab in TAKEN_TABS:
        raise InputError(f"the {item.tab} tab has no room for parts.")
    if not (stock or item.tool in ("drop", root.own_tool)):
        raise InputError(f"the tool '{item.tool}' does not suit a {kind_of(root)}.")
    for noun, words, known in (
        ("kind of part", item.sits_on, [*map(kind_of, KINDS)]),
        ("parameter", item.adjustable or (), [name for piece in item.pieces for name in parameters(type(piece))]),
    ):
        for word in words:
            if word not in known:
                raise InputError(f"{strict.unknown(noun, word, known)}.")


def _resembling(piece: Part, boxed: ImportedMesh, measures: MeshMeasures) -> Part:
    """The piece with its mesh's proportions. A plant's also takes its colour and outline, for the far view."""
    if not piece.is_plant:
        return piece.in_proportions_of(measures)
    areas = np.linalg.norm(boxed.faces, axis=1)
    levels = np.average(boxed.flat_colours[boxed.triangles].mean(1), axis=0, weights=areas)
    tint = "#" + bytes((255 * levels).round().astype(int).tolist()).hex()
    if isinstance(piece, Blossom):
        return piece.changed(bloom=piece.bloom.changed(tint=tint, throat=tint))
    assert isinstance(piece, Foliage)
    shadow = _silhouette(boxed)
    along = np.linspace(0, 1, OUTLINE_ROWS)
    halves = np.interp(along, np.linspace(0, 1, SHADOW_SIDE), shadow.mean(1)) * measures.wide / measures.slender
    right = [(tidy(x), tidy(y)) for x, y in zip(halves.clip(0.01, 1).tolist(), along.tolist(), strict=True)]
    outline = (*right, *((-x, y) for x, y in reversed(right)))
    return piece.changed(leaf=piece.leaf.changed(outline=outline, tint=tint, fringe=tint))


def _fit_to_unit_box(model: ImportedMesh, use: MeshUse, piece: Part) -> tuple[ImportedMesh, MeshMeasures]:
    """Scale a mesh to 1 along Y and 2 across, with its root at the origin, and measure it.

    A sheet's broad face is turned to Z. A wing, a segment and an organ fill their boxes, so they are centred instead.
    """
    flat = piece.is_sheet or piece.mesh_has_top
    longest, axis, sign = float(model.size.max()), "xyz".index(use.along[1]), 1 if use.along[0] == "+" else -1
    axis = axis if model.size[axis] > SHEET * longest else int(model.size.argmax())  # It lies flat.
    across = np.delete(np.eye(3), axis, 0)
    frame = frame_along(np.eye(3)[axis] * sign, across[int((across @ model.size).argmax()) * flat])
    if piece.mesh_has_top and frame[2, 2] < 0:  # Its upper face stays up, which makes a left wing a right one.
        frame, model = frame * (1, 1, -1), model._replace(triangles=model.triangles[:, ::-1])
    points = model.points @ frame / longest
    size, middle = np.maximum(np.ptp(points, axis=0), SHEET), (points.min(0) + points.max(0)) / 2
    boxed = model._replace(
        points=(points - middle) / size * (2, 1, 2) + (0, 0.5, 0),
        normals=unit(model.normals @ frame * size / (2, 1, 2)),
    )
    small = model._replace(points=points - middle)
    sheet = SHEET * float(np.linalg.norm(small.faces, axis=1).sum())
    volume, width = max(abs(small.volume), 0.1 * sheet) if _is_closed(small) else sheet, max(size[0], size[2])
    share = partial(np.clip, a_min=1e-3, a_max=1)
    measures = {
        "wide": size[0] / width,
        "deep": size[2] / width,
        "fill": volume / size.prod(),
        "cover": _silhouette(boxed).mean(),
    }
    if piece.mesh_has_root:
        boxed = boxed._replace(points=(points - root_of(points, model.triangles)) / size * (2, 1, 2))
    digest = _digest(boxed)
    shares = {name: tidy(float(share(value))) for name, value in measures.items()}
    slender = tidy(2 * size[1] / width)
    return boxed, MeshMeasures(digest=digest, slender=slender, density=use.density, collider=use.collider, **shares)


def _digest(boxed: ImportedMesh) -> str:
    digest = hashlib.sha256(b"".join(np.asarray(column).tobytes() for column in boxed[:5]))
    for material in boxed.materials:
        digest.update(repr([*material[1:], *(own and own[1:] for own in material.maps)]).encode())
        digest.update(b"".join(own.picture.tobytes() for own in material.maps if own))
    return digest.hexdigest()[:12]


def _is_closed(model: ImportedMesh) -> bool:
    """Whether each edge is run as often one way as the other, once corners that coincide are taken as one."""
    _, welded = np.unique(model.points.round(6) + 0.0, axis=0, return_inverse=True)
    starts = welded.ravel()[model.triangles].astype(np.int64)
    ends = np.roll(starts, 1, axis=1)
    return bool((np.sort((starts << 32 | ends).ravel()) == np.sort((ends << 32 | starts).ravel())).all())


def _silhouette(boxed: ImportedMesh) -> Array:
    shadow = Image.new("1", (SHADOW_SIDE, SHADOW_SIDE))
    draw, pixels = ImageDraw.Draw(shadow), (boxed.points - boxed.points.min(0))[:, :2] * (0.5, 1) * (SHADOW_SIDE - 1)
    for corners in pixels[boxed.triangles].reshape(-1, 6).tolist():
        draw.polygon(corners, 1)
    return np.asarray(shadow)
