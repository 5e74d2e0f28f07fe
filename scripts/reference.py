"""Write the modding reference and the manifest's JSON Schema from the declarations: `python -m scripts.reference`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from game.challenges.definition import Challenge
from oe.mods.manifest import Manifest

FOLDER = Path(__file__).parents[1] / "docs"
INTRO = """\
# Modding reference

Every key of a `mod.toml`, of the parts in it and in a `.creature`, and of [a challenge](#challenge).
Lengths are in metres, and angles in radians unless they say otherwise.
This page and [the JSON Schema](mod.schema.json) are made from the code by `python -m scripts.reference`.
Start with [the tutorial](modding.md).
"""
Schema = dict[str, Any]


def schema() -> Schema:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **json.loads(_portable(msgspec.json.schema(Manifest))),
    }


def _portable(made: Schema) -> str:
    """Other languages' regular expressions lack Python's mark for the end."""
    return msgspec.json.encode(made).decode().replace("\\\\Z", "$")


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):.10g}"


def takes(key: Schema) -> str:
    if "$ref" in key:
        name = key["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if "discriminator" in key:
        return "[a part](#kinds-of-part)"
    if "anyOf" in key:
        return " or ".join(takes(choice) for choice in key["anyOf"] if choice.get("type") != "null")
    if "enum" in key:
        return ", ".join(f"`{choice}`" for choice in key["enum"] if choice != "")
    if key.get("type") == "array":
        return f"list of {takes(key['items'])}" if key.get("items") else f"{len(key.get('prefixItems', ()))} values"
    if "minimum" in key and "maximum" in key:
        return (
            f"{figure(key['minimum'])} to {figure(key['maximum'])}"
            if key["maximum"] < 1e9
            else f"from {key['minimum']}"
        )
    return "`#rrggbb`" if "pattern" in key else {"object": "table"}.get(key.get("type", ""), key.get("type", ""))


def rows(record: Schema, keys: list[str]) -> Iterator[str]:
    yield "\n| Key | Takes | Default | Meaning |\n|---|---|---|---|"
    for name in keys:
        key = record["properties"][name]
        default = key.get("default")
        shown = figure(default) if isinstance(default, float) else json.dumps(default)
        shown = (
            "required"
            if name in record["required"]
            else ""
            if default in (None, [], "") or len(shown) > 24
            else f"`{shown}`"
        )
        yield f"| `{name}` | {takes(key)} | {shown} | {key.get('description', '')} |"


def page() -> str:
    records = schema()["$defs"]
    pieces = records["Item"]["properties"]["pieces"]["items"]["discriminator"]["mapping"]
    kinds = {kind: records.pop(reference.rpartition("/")[2]) for kind, reference in sorted(pieces.items())}
    usual = kinds["horn"]["properties"]
    shared = [
        k for k, key in usual.items() if sum(r["properties"].get(k) == key for r in kinds.values()) > len(kinds) / 2
    ]
    shared += [k for k in ("offset_x", "offset_z") if k not in shared]
    lines = [INTRO.rstrip()]
    for name in ("Manifest", "Item", "MeshUse", "ReadyCoat"):
        lines += [f"\n## {name}", *rows(record := records.pop(name), list(record["properties"]))]
    lines += ["\n## Kinds of part\n\nEach has a `kind`, and most have these keys.", *rows(kinds["horn"], shared)]
    for kind, record in kinds.items():
        own = [k for k, key in record["properties"].items() if k != "kind" and (k not in shared or key != usual[k])]
        lines += [f"\n### `{kind}`", *(rows(record, own) if own else ())]
    lines.append("\n## Tables within them")
    for name, record in sorted(records.items()):
        lines += [f"\n### {name}", *rows(record, list(record["properties"]))]
    tables = msgspec.json.schema(Challenge)["$defs"]
    lines += [
        "\n## Challenge\n\nA file in a mod's `challenges/`.",
        *rows(top := tables.pop("Challenge"), list(top["properties"])),
    ]
    for name, record in tables.items():
        lines += [f"\n### {name}", *rows(record, list(record["properties"]))]
    return "\n".join(lines) + "\n"


def documents() -> dict[Path, str]:
    return {
        FOLDER / "mod-reference.md": page(),
        FOLDER / "mod.schema.json": json.dumps(schema(), separators=(",", ":")) + "\n",
    }


if __name__ == "__main__":
    for path, text in documents().items():
        path.write_text(text, encoding="utf-8")
