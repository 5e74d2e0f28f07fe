"""Builds the Windows zip: a folder with Python, OE, its libraries and its compiled kernels. `./build-zip` runs this."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from game.platform.portable import NUMBA_SETTINGS
from scripts.wine import new_windows, windows_path

ROOT = Path(__file__).parents[1]
ZIP = ROOT / "dist" / "OE-windows.zip"
LAUNCHERS = Path(__file__).with_name("windows")
PYTHON_VERSION = "3.12"
PINS = ("typer==0.19.*",)  # Later ones need pydantic-core, which does not load under Wine 8 and so cannot be checked.
# What Python's own extension modules need, of all that conda keeps in a folder of its own.
CONDA_LIBRARIES = ("ffi-*", "libbz2", "libcrypto-*", "libexpat", "liblzma", "libssl-*", "sqlite3")
UNUSED = (
    "DLLs/_wmi.pyd",  # It crashes under Wine, and `platform` does without it.
    "DLLs/_t[ek]*",
    *(f"Lib/{name}" for name in ("test", "idlelib", "tkinter", "turtledemo", "ensurepip", "lib2to3")),
    *(f"Lib/site-packages/{name}" for name in ("bin", "Scripts", "deploy_libs", "panda3d_tools", "**/tests")),
    "Lib/site-packages/imgui_bundle/demos_*",
    # FMOD may not be passed on, and OE plays no films and has no software renderer.
    *(f"Lib/site-packages/panda3d/{name}.dll" for name in ("*fmod*", "*ffmpeg*", "av*", "sw*", "*tinydisplay*")),
)


def run(*command: object, **variables: str) -> None:
    subprocess.run([str(word) for word in command], check=True, env=os.environ | variables, stdout=sys.stderr)


def fetch_python(work: Path, python: Path) -> None:
    conda, channel = work / "conda", ("--channel", "conda-forge", "--override-channels")
    create = ("micromamba", "create", "--yes", "--quiet", "--platform", "win-64", "--prefix", conda, *channel)
    run(*create, f"python={PYTHON_VERSION}", CONDA_OVERRIDE_WIN="10")
    for folder in ("DLLs", "Lib"):
        shutil.copytree(conda / folder, python / folder, ignore=shutil.ignore_patterns("*.pdb", "site-packages"))
    for path in (conda / "python.exe", *conda.glob("*.dll")):
        shutil.copy(path, python)
    for name in CONDA_LIBRARIES:
        shutil.copy(next(conda.glob(f"Library/bin/{name}.dll")), python / "DLLs")
    for record in (json.loads(path.read_bytes()) for path in conda.glob("conda-meta/*.json")):
        if (licences := Path(record["extracted_package_dir"], "info", "licenses")).exists():
            shutil.copytree(licences, python / "licences" / record["name"])
    # With this file, Python ignores the registry, the variables and the packages of any other Python on the computer.
    (python / f"python{PYTHON_VERSION.replace('.', '')}._pth").write_text("DLLs\nLib\nLib/site-packages\n")


def install_oe(work: Path, python: Path) -> None:
    """uv is used because pip would choose the dependencies of the system that it runs on."""
    run(sys.executable, "-m", "build", "--quiet", "--outdir", work / "wheel", ROOT)
    target = ("--target", python / "Lib" / "site-packages", "--python", sys.executable, "--link-mode", "copy")
    system = ("--python-platform", "windows", "--python-version", PYTHON_VERSION, "--only-binary", ":all:")
    run(sys.executable, "-m", "uv", "pip", "install", "--quiet", *target, *system, *work.glob("wheel/*.whl"), *PINS)
    for path in [path for pattern in UNUSED for path in python.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    for path in python.glob("Lib/site-packages/*.dist-info/direct_url.json"):
        path.unlink()  # It names the builder's folders.


def compile_ahead(work: Path, python: Path) -> None:
    """Compile the bytecode and the kernels, and make the first crater."""
    cache = python / "cache"
    with new_windows(work / "wine") as wine:
        # Unpacking changes each file's time, so the bytecode must not depend on that.
        options = ("-q", "-f", "-j", "2", "--invalidation-mode", "unchecked-hash", "-s", python)
        wine.run(python / "python.exe", "-B", "-m", "compileall", *options, python / "Lib")
        wine.run(
            python / "python.exe", "-m", "game.platform.precompile", OE_CACHE=windows_path(cache), **NUMBA_SETTINGS
        )
    for marker in cache.glob("kernels/ready-*"):
        marker.unlink()


def add_launchers(folder: Path) -> None:
    shutil.copy(LAUNCHERS / "start.py", folder / "python")
    for path in (*LAUNCHERS.glob("*.bat"), *LAUNCHERS.glob("*.txt")):
        (folder / path.name).write_text(path.read_text(encoding="ascii"), encoding="ascii", newline="\r\n")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        python = work / "OE" / "python"
        steps = {"Fetching Python": fetch_python, "Installing OE": install_oe, "Compiling, for minutes": compile_ahead}
        for doing, step in steps.items():
            print(doing, file=sys.stderr)
            step(work, python)
        add_launchers(python.parent)
        ZIP.parent.mkdir(exist_ok=True)
        shutil.move(shutil.make_archive(str(work / "packed"), "zip", work, "OE"), ZIP)
    print(f"{ZIP}: {ZIP.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
