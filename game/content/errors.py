"""The one error that bad input raises. Its text is written for the player."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path

from game.content.names import likeness, plain_lines, plain_text

KeyPath = tuple[str | int, ...]
_FEW = 12
_LONGEST_QUOTED = 100
# Players' words that look nothing like ours.
_MEANT = {"turns": "rounds", "cost": "points", "pts": "points", "name": "title", "title": "name", "story": "blurb"}


class ContentError(Exception):
    """Reads as `file, line 12, armies[0].name: cause`, with whichever parts are known."""

    def __init__(self, cause: str, file: Path | str = "", place: KeyPath = (), line: int | None = None) -> None:
        super().__init__(cause, file, place, line)
        self.cause = cause
        self.file = file
        self.place = place
        self.line = line

    def __str__(self) -> str:
        keys = "".join(
            f"[{key}]" if isinstance(key, int) else f".{key[:_LONGEST_QUOTED]}" for key in self.place
        ).removeprefix(".")
        where = ", ".join(filter(None, (str(self.file), f"line {self.line}" if self.line else "", keys)))
        return plain_lines(f"{plain_text(where)}: {self.cause}" if where else self.cause)


def unknown(kind: str, name: object, known: Iterable[object]) -> str:
    """A cause that suggests the nearest known name, or else lists them if they are few."""
    names = [str(each) for each in known]
    given, spellings = plain_text(str(name)[:_LONGEST_QUOTED]), {each.lower(): each for each in names}
    cause = f"unknown {kind} '{given}'"
    meant = _id_of(given, known).lower() or _MEANT.get(given.lower(), "")
    if nearest := get_close_matches(meant if meant in spellings else given.lower(), spellings, n=1):
        return f"{cause}; did you mean '{spellings[nearest[0]]}'?"
    return f"{cause}; choose from {', '.join(names)}" if 0 < len(names) <= _FEW else cause


def _id_of(shown: str, known: Iterable[object]) -> str:
    """Players see an entry's name, which may be nothing like its id."""
    for key, entry in known.items() if isinstance(known, Mapping) else ():
        name = entry.get("name") if isinstance(entry, dict) else getattr(entry, "name", None)
        if isinstance(name, str) and likeness(name) == likeness(shown):
            return str(key)
    return ""


def disk_error(verb: str, path: Path, error: OSError) -> ContentError:
    return ContentError(f"cannot be {verb}: {(error.strerror or str(error)).lower()}", path)
