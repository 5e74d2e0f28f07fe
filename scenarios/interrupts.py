"""Long commands, interrupted as a terminal or a scheduler would: by a signal to all of their processes."""

import os
import subprocess
import sys
import time

import oe
from game.ecosystem import world_file
from oe.core.errors import InputError
from oe.search.evolution.run_folder import RunFolder
from scenarios.worlds import job_queue

PATIENCE = 180  # seconds
COMMANDS = {
    "sandbox": ("sandbox", "beetle", "--headless", "--seconds", "1e6", "--new-bodies", "0.2", "--save", "a.world"),
    "learn": ("learn", "beetle", "--rounds", "9999", "--workers", "2", "-o", "a.creature"),
    "evolve": ("evolve", "beetle", "--generations", "9999", "--population", "4", "--workers", "2", "--run", "run"),
}


def interrupted(command, number, after, folder):
    """Signal a command `after` seconds from its first line of progress. Returns what went wrong, if anything."""
    arguments = [sys.executable, "-c", "from game.cli import main; main()", *COMMANDS[command]]
    with subprocess.Popen(
        arguments, cwd=folder, start_new_session=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        process.stderr.readline()
        time.sleep(after)
        os.killpg(process.pid, number)
        try:
            errors = process.communicate(timeout=PATIENCE)[1]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, 9)
            return "it did not stop"
    try:
        if command == "sandbox":
            world_file.load(folder / "a.world", job_queue())
        elif command == "learn":
            oe.load(folder / "a.creature")
        else:
            RunFolder(folder / "run").read()
            oe.load(folder / "run" / "best.creature")
    except InputError as error:
        return f"{error} It said: {errors[-500:]}"
    if "Traceback" in errors or "went wrong" in errors or list(folder.rglob("*.tmp")):
        return f"it left a draft or a traceback: {errors[-500:]}"
    return ""
