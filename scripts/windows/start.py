"""The `oe` command of the Windows zip."""

from pathlib import Path

from game.platform import portable

if __name__ == "__main__":
    portable.prepare(Path(__file__).with_name("cache"))

    from game.cli import main

    main()
