"""Every benchmark in turn, each in a process of its own: `python -m benchmarks [NAME...]`. All take five hours."""

import os
import subprocess
import sys
import time

RUNS = (
    "starting",
    "editor",
    "editing",
    "driving",
    "endurance",
    "drawing",
    "frames",
    "meshing",
    "scaling",
    "stepping",
    "walking_cost",
    "solid",
    "hosting",
    "anatomy",
    "coverings",
    "plants",
    "elements",
    "flying",
    "swimming",
    "walkers",
    "running",
    "getting_up",
    "gestures",
    "climbing",
    "fighting",
    "lab",
    "sandbox stand_in",
    "sandbox speed",
    "sandbox adaptation",
    "selection breeder drift grazers scaling memory",
    "selection experiments accuracy",
    "selection persistence",
    "challenges stock",
    "challenges glitches",
    "challenges lines",
    "courses",
    "messy",
    "learning sprint",
    "learning rescue",
    "peer",
    "evolution",
    "interrupts",
)
IN_A_WINDOW = ("starting", "driving")


def main() -> None:
    names, failed = {run.split()[0] for run in RUNS}, []
    if unknown := set(sys.argv[1:]) - names:
        sys.exit(f"There is no benchmark {', '.join(unknown)}. They are: {', '.join(sorted(names))}.")
    for run in (run for run in RUNS if run.split()[0] in (sys.argv[1:] or names)):
        print(f"\n== {run}", flush=True)
        screen = ["xvfb-run", "-a"] * (run in IN_A_WINDOW and sys.platform == "linux" and not os.environ.get("DISPLAY"))
        began = time.monotonic()
        failed += [run] * bool(subprocess.run([*screen, sys.executable, "-m", *f"benchmarks.{run}".split()]).returncode)
        print(f"({time.monotonic() - began:.0f} s)", flush=True)
    sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
