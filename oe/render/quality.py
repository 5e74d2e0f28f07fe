"""The graphics presets."""

from enum import StrEnum
from typing import NamedTuple

from panda3d.core import GraphicsOutput

SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class Preset(NamedTuple):
    level: int  # QUALITY in the shaders
    samples: int
    shadow_size: int
    detail: float  # Multiplies how far fine terrain and grass reach.
    sharpness: float  # The crater is drawn at this share of the window's resolution.


class Quality(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    @property
    def preset(self) -> Preset:
        return {
            "low": Preset(0, 0, 512, 1.0, 0.62),
            "medium": Preset(1, 4, 1024, 1.7, 1.0),
            "high": Preset(2, 4, 2048, 2.6, 1.0),
        }[self]


def default_quality(host: GraphicsOutput) -> Quality:
    renderer = host.get_gsg().get_driver_renderer().lower()
    return Quality.LOW if any(name in renderer for name in SOFTWARE_RENDERERS) else Quality.HIGH
