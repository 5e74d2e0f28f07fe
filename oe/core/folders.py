"""Where the shipped data and the player's own files live."""

import os
from pathlib import Path

import platformdirs

APP_NAME = "organism-editor"
HOME_VARIABLE = "OE_HOME"
CACHE_VARIABLE = "OE_CACHE"


def shipped(name: str) -> Path:
    """`models` or `config.prc`: inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "_data" / name
    return installed if installed.exists() else package.parent / name


def home() -> Path:
    """The folder for everything that the player would miss."""
    return Path(os.environ.get(HOME_VARIABLE) or platformdirs.user_data_path(APP_NAME, appauthor=False))


def library() -> Path:
    return home() / "creatures"


def leaves() -> Path:
    return home() / "leaves"


def behaviours() -> Path:
    return home() / "behaviours"


def mods() -> Path:
    return home() / "mods"


def card_meshes() -> Path:
    return home() / "meshes"


def worlds() -> Path:
    return home() / "worlds"


def runs() -> Path:
    return home() / "runs"


def records() -> Path:
    return home() / "records"


def lineages() -> Path:
    return home() / "lineages"


def recovery() -> Path:
    return home() / "recovery"


def pictures() -> Path:
    return home() / "pictures"


def logs() -> Path:
    return home() / "logs"


def settings() -> Path:
    return home() / "settings.json"


def crater_setup() -> Path:
    return home() / "crater.json"


def finds() -> Path:
    return home() / "finds.json"


def cache() -> Path:
    """The folder for everything that can be made again."""
    return Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_path(APP_NAME, appauthor=False)).absolute()
