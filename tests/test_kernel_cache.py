import os
import subprocess
import sys

import pytest

KERNEL = """
from oe.core.compiler import system
{imports}

@system
def answer():
    return {value}
"""
HELPER = """
from oe.core.compiler import kernel
from toy.constants import RATE

@kernel
def rate():
    return RATE
"""


@pytest.mark.parametrize(
    ("imports", "value"),
    [
        ("from toy.constants import RATE", "RATE"),
        ("from toy import constants", "constants.RATE"),
        ("import toy.constants as numbers", "numbers.RATE"),
        ("from toy.helper import rate", "rate()"),
    ],
)
def test_a_cached_kernel_follows_a_constant_however_it_is_imported(tmp_path, imports, value):
    (toy := tmp_path / "toy").mkdir()
    (toy / "__init__.py").touch()
    (toy / "helper.py").write_text(HELPER)
    (toy / "answer.py").write_text(KERNEL.format(imports=imports, value=value))
    command = [sys.executable, "-B", "-c", "from toy.answer import answer; print(answer())"]
    environment = {**os.environ, "OE_CACHE": str(tmp_path / "cache")}
    for rate in (3, 4):
        (toy / "constants.py").write_text(f"RATE = {rate}")
        assert int(subprocess.check_output(command, cwd=tmp_path, env=environment)) == rate
    assert len(list(tmp_path.rglob("*.nbc"))) == 2
