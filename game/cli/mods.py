"""The commands that make, check and install mods."""

from pathlib import Path
from typing import Annotated

import typer

from game.cli.output import AsJson, say, say_json, say_table, warn
from oe.core.errors import InputError
from oe.mods import authoring
from oe.mods.catalogue import Catalogue, Package, load_catalogue, with_zip_name

app = typer.Typer(help="Make, check and install mods.", no_args_is_help=True, rich_markup_mode=None)
Mod = Annotated[Path, typer.Argument(metavar="PATH", help="A mod's folder or zip.")]


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    mesh: Annotated[Path | None, typer.Option(metavar="FILE", help="Your .glb or .gltf. By default, a horn.")] = None,
) -> None:
    """Write a working mod with one part."""
    authoring.new_mod(folder, mesh)
    say(f"Wrote {folder / 'mod.toml'}. To use it, run: oe mod install {folder}", error=True)


@app.command()
def check(path: Mod, as_json: AsJson = False) -> None:
    """Load a mod, try each of its parts on a body, lay out its challenges, and list what it adds."""
    package, mod = authoring.checked(path)
    for mesh, _ in mod.meshes.values():
        authoring.refuse_lacking(mesh)
    _check_challenges(package, mod)
    parts = [authoring.item_summary(mod, item) for item in mod.items]
    others = {"creatures": list(mod.starters), "coats": list(mod.coats), "behaviours": list(mod.behaviours)}
    others["challenges"] = list(mod.challenges)
    if as_json:
        say_json({"id": package.manifest.id, "version": package.manifest.version, "parts": parts, **others})
        return
    verdict = "is sound" if all(part.looks_right for part in parts) else "loads, but will not look as it was made"
    say(f"{package.manifest.id} {package.manifest.version} {verdict}.")
    rows = {}
    for part in parts:
        size = " x ".join(f"{side:.3g}" for side in part.size_m or ())
        rows[part.id] = f"{part.triangles:,} triangles, {size} m" if size else "no mesh"
        rows[part.id] += f". Ignored: {'; '.join(part.ignored)}" if part.ignored else ""
    say_table(rows | {kind: ", ".join(names) for kind, names in others.items() if names})


def _check_challenges(package: Package, mod: Catalogue) -> None:
    if mod.challenges:
        from game.challenges.course import check_course
        from game.challenges.loading import load_challenge

        try:
            for challenge_id in mod.challenges:
                check_course(load_challenge(challenge_id, mod))
        except InputError as error:
            raise with_zip_name(error, package.path, package.folder) from None


@app.command()
def install(path: Mod) -> None:
    """Check a mod, and copy it into your mods folder. It replaces any with its id."""
    _check_challenges(*authoring.checked(path))
    package = authoring.install(path)
    mod = authoring.checked(package.path)[1]
    for part in (authoring.item_summary(mod, item) for item in mod.items):
        if not part.looks_right:
            warn(f"{part.id} will not look as it was made. Ignored: {'; '.join(part.ignored)}.")
    say(f"Installed {package.manifest.id} {package.manifest.version} in {package.path}", error=True)


@app.command("list")
def list_mods(as_json: AsJson = False) -> None:
    """List the installed mods, and what is wrong with any."""
    mods = load_catalogue().mods.values()
    if as_json:
        say_json({"mods": [{"id": m.id, "version": m.version, "on": m.on, "error": m.error or None} for m in mods]})
    else:
        say_table({f"{mod.id} {mod.version}": mod.error or (mod.name if mod.on else "switched off") for mod in mods})
