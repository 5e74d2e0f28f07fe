"""Telling one copy of OE from another."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def source_digest() -> str:
    """A short hash of the `oe` package's code. Two clones can differ and still have the same version number."""
    package = Path(__file__).parents[1]
    sources = {path.relative_to(package).as_posix(): path for path in package.rglob("*.py")}
    return hashlib.sha256(b"".join(sources[name].read_bytes() for name in sorted(sources))).hexdigest()[:10]
