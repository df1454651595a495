"""What a player is told of an exception, and the report that keeps its details."""

import platform
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from game.content.errors import ContentError
from game.content.paths import user_dir


def describe(error: Exception, context: str = "") -> str:
    """Write a report, and give the words for a dialog."""
    path = user_dir() / "reports" / f"fault-{datetime.now():%Y%m%d-%H%M%S-%f}.txt"
    heading = f"Titanfield on Python {platform.python_version()}, {platform.platform()}\n{context}\n\n"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(heading + "".join(traceback.format_exception(error)), encoding="utf-8")
        where = f"The details are in {path}"
    except OSError as failure:
        where = f"No report could be written to {path}: {failure.strerror}."
    return f"This is a fault in the program ({type(error).__name__}: {error}).\n\n{where}"


@contextmanager
def last_chance(work: str) -> Iterator[None]:
    """Around the keeping of a screen's work as it is left, which is tried only once."""
    try:
        yield
    except ContentError as error:
        raise ContentError(f"This {work} cannot be kept. {error}\n\nIf you leave again, it is lost.") from error
