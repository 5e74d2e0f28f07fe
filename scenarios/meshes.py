"""Small glTF files as modders export them: one for each feature of a material, and horns that curve."""

import base64
import json

import numpy as np
from PIL import Image

from oe.core import images
from oe.geometry.frames import vec
from oe.geometry.lathe import grid_triangles
from oe.geometry.mesh import VERTEX, Mesh
from oe.mesh.coverings.outfit import NO_MOTION
from oe.mesh.models import clear_faces_last
from oe.render.cameras import Orbit
from oe.render.canvas import Canvas, Light
from oe.render.programs import program
from oe.render.quality import Quality
from oe.render.surfaces import GLOW, set_faces, set_pictures, surface_program
from oe.render.uploads import attach, make_geom, make_texture, screen_triangle

BACKDROP = (0.54, 0.55, 0.58)
RED, BLUE = (0.7, 0.04, 0.03, 1), (0.05, 0.15, 0.7, 1)


class Document:
    """A .gltf with everything inside it. Y is up."""

    def __init__(self):
        self.lists = {}

    def add(self, kind, **entry):
        self.lists.setdefault(kind, []).append(entry)
        return len(self.lists[kind]) - 1

    def accessor(self, values):
        values = np.asarray(values)
        values = values.astype("<f4" if values.dtype.kind == "f" else "<u4")
        buffer = self.add("buffers", byteLength=values.nbytes, uri=_uri(values.tobytes(), "application/octet-stream"))
        return self.add(
            "accessors",
            bufferView=self.add("bufferViews", buffer=buffer, byteLength=values.nbytes),
            componentType=5126 if values.dtype.kind == "f" else 5125,
            count=len(values),
            type=f"VEC{values.shape[1]}" if values.ndim > 1 else "SCALAR",
            min=np.ravel(values.min(0)).tolist(),
            max=np.ravel(values.max(0)).tolist(),
        )

    def texture(self, pixels, sampler=None, **use):
        picture = Image.fromarray(np.asarray(pixels).astype(np.uint8))
        image = self.add("images", uri=_uri(images.encoded(picture), "image/png"))
        return {"index": self.add("textures", source=image, sampler=self.add("samplers", **sampler or {})), **use}

    def place(self, triangles, material=None, node=None, targets=(), **attributes):
        primitive = {
            "attributes": {name: self.accessor(values) for name, values in attributes.items()},
            "indices": self.accessor(np.ravel(triangles)),
            **({"material": self.add("materials", **material)} if material else {}),
            **({"targets": [{"POSITION": self.accessor(moves)} for moves in targets]} if targets else {}),
        }
        self.add("nodes", mesh=self.add("meshes", primitives=[primitive]), **node or {})
        return self

    def save(self, path, **top):
        owners = [*self.lists.get("materials", ()), *self.lists["nodes"]]
        used = {name for owner in owners for name in owner.get("extensions", ())}
        used |= {"KHR_texture_transform"} if "KHR_texture_transform" in json.dumps(owners) else set()
        scenes = [{"nodes": list(range(len(self.lists["nodes"])))}]
        document = {"asset": {"version": "2.0"}, "scene": 0, "scenes": scenes, **self.lists}
        path.write_text(json.dumps(document | ({"extensionsUsed": sorted(used)} if used else {}) | top))
        return path


def _uri(content, kind):
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def ball():
    """A unit ball that stands on the origin, as the arguments of `Document.place`."""
    down, round_ = np.meshgrid(np.linspace(0, 1, 25), np.linspace(0, 1, 49), indexing="ij")
    polar, turn = np.pi * down, 2 * np.pi * round_
    normals = np.dstack([-np.sin(polar) * np.sin(turn), np.cos(polar), -np.sin(polar) * np.cos(turn)]).reshape(-1, 3)
    uvs, triangles = np.dstack([round_, down]).reshape(-1, 2), grid_triangles(25, 49)
    a, b, c = normals[triangles.T]
    triangles = triangles if (np.cross(b - a, c - a) * a).sum() > 0 else triangles[:, ::-1]
    return {"triangles": triangles, "POSITION": (normals + (0, 1, 0)) / 2, "NORMAL": normals, "TEXCOORD_0": uvs}


def horn(turn, capped=True, shift=(0, 0, 0)):
    """A horn whose root is a disc at `shift`, facing down. It curves through `turn` radians towards +X."""
    along, round_ = np.linspace(0, 1, 25)[:, None], np.linspace(0, 2 * np.pi, 13)
    angle, girth = turn * along, 0.07 * (1 - 0.97 * along)
    out = 1 / turn - girth * np.cos(round_)
    points = np.dstack([1 / turn - out * np.cos(angle), out * np.sin(angle), girth * np.sin(round_) + 0 * angle])
    points = np.concatenate([0 * points[:1], points]) if capped else points
    triangles = grid_triangles(len(points), 13)
    a, b, c = points.reshape(-1, 3)[triangles.T]
    triangles = triangles if (np.cross(b, c) * a).sum() > 0 else triangles[:, ::-1]
    return {"triangles": triangles, "POSITION": points.reshape(-1, 3) + shift}


def blade(half_width=0.2):
    """A flat, pointed sheet, one unit long up Y, with a square of texture over it."""
    along, across = np.meshgrid(np.linspace(0, 1, 13), np.linspace(-1, 1, 5), indexing="ij")
    x = half_width * across * np.sin(np.pi * (0.08 + 0.9 * along)) ** 0.8
    points, uvs = np.dstack([x, along, 0 * x]).reshape(-1, 3), np.dstack([x / half_width / 2 + 0.5, along])
    return {"triangles": grid_triangles(13, 5), "POSITION": points, "TEXCOORD_0": uvs.reshape(-1, 2)}


def matte(colour=(1, 1, 1, 1), **more):
    return {"pbrMetallicRoughness": {"baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": 0.8} | more}


def checks(one, other, count=8, side=128):
    y, x = np.indices((side, side)) * count // side
    return np.where(((x + y // 2) % 2)[..., None], one, other)


def features():
    """A document for each feature, by its name."""
    y, x = (np.indices((128, 128)) + 0.5) / 128
    ramp, white, black = np.dstack([255 * x, 255 * y, 60 + 0 * x]), (255, 255, 255), (0, 0, 0)
    slopes = 0.6 * np.sin(16 * np.pi * x), 0.6 * np.sin(8 * np.pi * y)
    bumps = 127.5 * (1 + np.dstack([*slopes, np.sqrt(1 - slopes[0] ** 2 - slopes[1] ** 2)]))
    texels = np.random.default_rng(1).integers(30, 255, (4, 8, 3))
    tiled = {"KHR_texture_transform": {"scale": (5, 3), "offset": (-2, -1)}}
    other_map = {"KHR_texture_transform": {"texCoord": 1, "rotation": 0.4, "scale": (2, 2)}}
    old = {"diffuseFactor": RED, "specularFactor": (0.04, 0.04, 0.04), "glossinessFactor": 0.7}

    def textured(pixels, sampler=None, **use):
        return lambda d: matte(baseColorTexture=d.texture(pixels, sampler, **use))

    materials = {
        "base colour": lambda d: matte(RED),
        "colour texture": textured(ramp),
        "sharp texels": textured(texels, {"magFilter": 9728, "minFilter": 9728}),
        "repeat": textured(ramp, extensions=tiled),
        "clamp": textured(ramp, {"wrapS": 33071, "wrapT": 33071}, extensions=tiled),
        "mirror": textured(ramp, {"wrapS": 33648, "wrapT": 33648}, extensions=tiled),
        "second UV map": textured(ramp, extensions=other_map),
        "smooth": lambda d: matte(BLUE, roughnessFactor=0.15),
        "metal": lambda d: matte((1, 0.7, 0.25, 1), metallicFactor=1, roughnessFactor=0.3),
        "metal texture": lambda d: matte(
            (1, 0.7, 0.25, 1), metallicFactor=1, metallicRoughnessTexture=d.texture(checks((0, 80, 255), (0, 255, 0)))
        ),
        "normal texture": lambda d: matte((0.6, 0.6, 0.6, 1)) | {"normalTexture": d.texture(bumps)},
        "occlusion": lambda d: matte((0.6, 0.6, 0.6, 1)) | {"occlusionTexture": d.texture(checks(white, black))},
        "emission": lambda d: (
            matte((0.02, 0.02, 0.02, 1))
            | {"emissiveTexture": d.texture(checks(white, black)), "emissiveFactor": (0.05, 0.4, 0.1)}
            | {"extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}}}
        ),
        "unlit": lambda d: matte(RED) | {"extensions": {"KHR_materials_unlit": {}}},
        "cut out": lambda d: (
            textured(checks((60, 160, 60, 255), (60, 160, 60, 170)))(d)
            | {"alphaMode": "MASK", "alphaCutoff": 0.8, "doubleSided": True}
        ),
        "blend": lambda d: matte((*BLUE[:3], 0.35)) | {"alphaMode": "BLEND", "doubleSided": True},
        "transmission": lambda d: (
            matte((0.6, 0.9, 0.7, 1), roughnessFactor=0.05)
            | {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}
        ),
        "specular and glossiness": lambda d: {"extensions": {"KHR_materials_pbrSpecularGlossiness": old}},
    }
    made, shape = {}, ball()
    for name, material in materials.items():
        made[name] = document = Document()
        document.place(material=material(document), TEXCOORD_1=shape["TEXCOORD_0"][:, ::-1], **shape)
    tints = np.column_stack([shape["POSITION"] + (0.5, 0, 0.5), np.ones(len(shape["POSITION"]))]) ** 2
    made["vertex colours"] = Document().place(material=matte(), COLOR_0=tints, **shape)
    squeeze = shape["POSITION"] * shape["POSITION"][:, 1:2] * (-0.8, 0, -0.8)
    made["morph weights"] = Document().place(material=matte(RED), node={"weights": [1]}, targets=[squeeze], **shape)
    made["instances"] = document = Document()
    places = {"TRANSLATION": [(-0.3, 0, 0), (0.3, 0, 0), (0, 0.5, 0)], "SCALE": np.full((3, 3), 0.5)}
    instancing = {"attributes": {key: document.accessor(np.array(values, float)) for key, values in places.items()}}
    document.place(material=matte(BLUE), node={"extensions": {"EXT_mesh_gpu_instancing": instancing}}, **shape)
    return made


def mesh_picture(host, model, side):
    """A mesh that stands on the origin and is about 1 high, drawn alone from the front, as a creature's part is."""
    canvas, vertices = Canvas(host, (side, side), Quality.MEDIUM), np.zeros(len(model.points), VERTEX)
    vertices["vertex"], vertices["normal"], vertices["weights"][:, 0] = model.points, model.normals, 1
    vertices["paint"], vertices["trim"], vertices["mark"][:, 1] = model.colours, model.uvs[:, :2], model.uvs[:, 2]
    mesh = clear_faces_last(Mesh(vertices, model.triangles), model.materials)
    path = attach(
        canvas.scene, "model", make_geom(mesh.triangles, mesh.vertices, np.zeros(len(mesh.vertices), GLOW)), True
    )
    path.set_shader(surface_program("models", canvas.quality, (), ("LAYERS",)))
    path.set_shader_inputs(bone_motions=make_texture(NO_MOTION.astype(np.float32)), breeze=(0.0, 0.0, 0.0, 0.0))
    set_pictures(path, (), model.materials)
    set_faces(path, "models", model.materials)
    backdrop = screen_triangle(canvas.scene, "backdrop")
    backdrop.set_shader(program("screen", "backdrop", Quality.LOW))
    backdrop.set_shader_input("backdrop_tint", (*BACKDROP, 1))
    canvas.look(Orbit(vec(0, 0, 0.5), 6, 0, 0, 0.2, (side, side)), 1, 20)
    light = Light(vec(-0.46, -0.55, 0.7), (2.0, 1.82, 1.58), (0.5, 0.57, 0.68), (0.3, 0.26, 0.23), (0.3, 0.42, 0.55))
    canvas.light(light, vec(0, 0, 0.5), 1)
    picture = canvas.snapshot()
    canvas.close()
    return picture
