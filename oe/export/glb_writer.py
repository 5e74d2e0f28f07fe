"""The container of a `.glb`: one JSON document, and one buffer."""

import json
from collections import defaultdict
from typing import Any

import numpy as np
from PIL import Image

from oe.core import images
from oe.core.arrays import Array

VERTICES, INDICES = 34962, 34963
COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
SHAPES = {(): "SCALAR", (2,): "VEC2", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}


class GlbWriter:
    def __init__(self) -> None:
        self._lists, self._buffer = defaultdict[str, list[dict[str, Any]]](list), bytearray()
        self.extensions: set[str] = set()  # that are used
        self._images: dict[int, tuple[int, Image.Image]] = {}

    def add(self, kind: str, **entry: Any) -> int:
        """Add an entry to one of the document's lists, and return its index. Keys set to None or [] are left out."""
        self._lists[kind].append({key: value for key, value in entry.items() if value is not None and value != []})
        return len(self._lists[kind]) - 1

    def accessor(self, values: Array, target: int | None = None, bounded: bool = False) -> int:
        values = values.astype(np.float32) if values.dtype.kind == "f" else values
        limits = {"min": np.ravel(values.min(0)).tolist(), "max": np.ravel(values.max(0)).tolist()} if bounded else {}
        layout = {"componentType": COMPONENTS[values.dtype.name], "type": SHAPES[values.shape[1:]]}
        view = self._view(values.tobytes(), target)
        return self.add("accessors", bufferView=view, count=len(values), **layout, **limits)

    def texture(self, picture: Image.Image, sampler: int | None = None) -> dict[str, int]:
        if id(picture) not in self._images:
            plain = Image.fromarray(np.asarray(picture))  # Without any colour profile, which glTF does not allow.
            image = self.add("images", bufferView=self._view(images.encoded(plain)), mimeType="image/png")
            self._images[id(picture)] = image, picture  # It is kept, so that no other takes its id.
        return {"index": self.add("textures", source=self._images[id(picture)][0], sampler=sampler)}

    def finished(self, roots: list[int]) -> bytes:
        self.add("scenes", nodes=roots)
        self.add("buffers", byteLength=len(self._buffer))
        document = {"asset": {"version": "2.0", "generator": "OE"}, "scene": 0, **self._lists}
        document |= {"extensionsUsed": sorted(self.extensions)} if self.extensions else {}
        text = json.dumps(document, allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        chunks = (b"JSON", text), (b"BIN\0", bytes(self._buffer))
        body = b"".join(len(chunk).to_bytes(4, "little") + kind + chunk for kind, chunk in chunks)
        return b"glTF" + (2).to_bytes(4, "little") + (12 + len(body)).to_bytes(4, "little") + body

    def _view(self, content: bytes, target: int | None = None) -> int:
        view = self.add("bufferViews", buffer=0, byteOffset=len(self._buffer), byteLength=len(content), target=target)
        self._buffer += content + bytes(-len(content) % 4)
        return view
