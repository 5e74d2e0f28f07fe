"""Ctrl+C and SIGTERM at random moments of `oe sandbox`, `oe learn` and `oe evolve`. Not on Windows."""

import argparse
import random
import signal
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from scenarios.interrupts import COMMANDS, interrupted

LATEST = 5.0  # seconds after a command's first line of progress


def trial(seed):
    chance, command = random.Random(seed), list(COMMANDS)[seed % len(COMMANDS)]
    number, after = chance.choice((signal.SIGINT, signal.SIGTERM)), chance.uniform(0, LATEST)
    with tempfile.TemporaryDirectory() as folder:
        if fault := interrupted(command, number, after, Path(folder)):
            print(f"{command}, {number.name} after {after:.2f} s: {fault}", flush=True)
    return not fault


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    count = parser.parse_args().count
    with ProcessPoolExecutor() as pool:
        print(f"{sum(pool.map(trial, range(count)))} of {count} stopped and left an output that opens (aim: all)")
