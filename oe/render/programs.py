"""Shader programs from files."""

import re
from functools import cache
from pathlib import Path

from panda3d.core import Shader

from oe.render.quality import Quality

SHADERS = Path(__file__).with_name("shaders")
_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)


@cache
def program(vertex: str, fragment: str, quality: Quality, *defines: str, folder: Path = SHADERS) -> Shader:
    """The shader of `NAME.vert` and `NAME.frag`."""
    sources = (stage_source(name, quality, *defines, folder=folder) for name in (f"{vertex}.vert", f"{fragment}.frag"))
    return Shader.make(Shader.SL_GLSL, *sources)


def stage_source(file_name: str, quality: Quality, *defines: str, folder: Path = SHADERS) -> str:
    """One stage's GLSL, as the driver gets it. The file and its `#include`s are sought in `folder`, then `SHADERS`."""

    def source(name: str) -> str:
        path = folder / name if (folder / name).exists() else SHADERS / name
        return _INCLUDE.sub(lambda match: source(match[1]), path.read_text(encoding="utf-8"))

    header = f"#version 330\n#define QUALITY {quality.preset.level}\n" + "".join(f"#define {s}\n" for s in defines)
    return header + source(file_name)
