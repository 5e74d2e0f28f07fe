"""`prepare_venv.py NAME [EXTRAS]` makes .venv and installs OE in it, unless that is already done and up to date.

With no arguments, its exit status says whether this Python can run OE. So it keeps to what any Python 3.6 can read.
"""

import hashlib
import subprocess
import sys
from pathlib import Path

OLDEST, NEWEST = (3, 11), (3, 14)  # Panda3D has no wheels for a newer one.
ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
ADVICE = {
    "linux": "The noise package needs a C compiler: on Debian, install gcc and python3-dev.",
    "darwin": "OE needs macOS 14 or newer, and a Python for Apple silicon.",
    "win32": "OE needs a 64-bit Python for Intel or AMD processors.",
}


def succeeds(*command: object, quiet: bool = False) -> bool:
    output = subprocess.DEVNULL if quiet else sys.stderr
    return subprocess.call([str(word) for word in command], stdout=output, stderr=output) == 0


def prepare(name: str, extras: str = "") -> None:
    stamp = VENV / f"ready-for-{name}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    if not (PYTHON.exists() and succeeds(PYTHON, __file__) and succeeds(PYTHON, "-m", "pip", "--version", quiet=True)):
        print("Making .venv", file=sys.stderr)
        if not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
            sys.exit("Could not make .venv. On Debian, install python3-venv.")
    print("Installing OE and its libraries in .venv. This happens once.", file=sys.stderr)
    if not succeeds(PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--editable", f"{ROOT}{extras}"):
        sys.exit(f"The installation failed, and pip says why above. {ADVICE.get(sys.platform, '')}")
    stamp.write_text(wanted)


if __name__ == "__main__":
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        sys.exit(1)
    if sys.argv[1:]:
        prepare(*sys.argv[1:])
