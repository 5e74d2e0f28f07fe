import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's limits")
@pytest.mark.parametrize("kind", ["gltf", "mod", "creature", "card"])
def test_a_damaged_file_is_read_or_plainly_refused(kind, tmp_path, monkeypatch):
    monkeypatch.setenv("OE_CACHE", str(tmp_path))
    command = [sys.executable, "-m", "tests.fuzzing", kind, "0", "120"]
    outcomes = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1]))
    assert outcomes["read"] > 2 and outcomes["refused"] > 20
