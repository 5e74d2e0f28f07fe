"""The start of `session.py` in the zip's own Python, which finds OE in the zip and only the tests in the clone."""

import sys
from pathlib import Path

from game.platform import portable

if __name__ == "__main__":
    python = Path(sys.executable).parent
    assert Path(portable.__file__).is_relative_to(python)
    portable.prepare(python / "cache")
    sys.path.append(str(Path(__file__).parents[2]))

    from tests.windows import session

    session.main(*map(Path, sys.argv[1:]))
