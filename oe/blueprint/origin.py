"""What a part stores about the mod that it came from: enough for physics, so a creature moves without the mod."""

from typing import Annotated, Literal

from msgspec import Meta

from oe.blueprint.parameters import Record

Collider = Literal["none", "capsule"]
Name = Annotated[str, Meta(min_length=1, max_length=130)]
Share = Annotated[float, Meta(ge=1e-3, le=1)]


class MeshMeasures(Record, frozen=True, kw_only=True):
    """The measures of a mesh, which runs along the part from its root."""

    digest: Name  # Of the mesh, so that a change to it is noticed.
    slender: Annotated[float, Meta(ge=0.01, le=1000)]  # The length, over half of the greater width.
    wide: Share  # The width along the part's X, over the greater width.
    deep: Share  # The same along Z.
    fill: Share  # The mesh's volume, over its bounding box's.
    cover: Share  # The area of its outline, over that of its box's broad face.
    density: Annotated[float, Meta(ge=1, le=25_000)]
    collider: Collider = "none"


class Origin(Record, frozen=True, kw_only=True):
    item: Name  # `mod:name`
    version: Name
    piece: int = 1  # The part's id among the item's pieces.
    adjustable: tuple[Name, ...] | None = None  # If given, all other parameters are fixed.
    mesh: MeshMeasures | None = None

    @property
    def mod(self) -> str:
        return self.item.partition(":")[0]
