"""The metadata is in pyproject.toml. This puts `models/` and `config.prc` into the wheel, as `oe/_data/`."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithData(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            here, data = Path(__file__).parent, Path(self.build_lib, "oe", "_data")
            shutil.rmtree(data, ignore_errors=True)
            shutil.copytree(here / "models", data / "models")
            shutil.copy(here / "config.prc", data)


setup(cmdclass={"build_py": BuildWithData})
