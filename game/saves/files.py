"""Writing, reading and listing saves."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from game.content.errors import ContentError
from game.content.formats.text import read_text, write_atomically
from game.content.names import plain_throughout
from game.content.paths import user_dir
from game.engine.battle import Battle
from game.engine.ruleset import RuleSet
from game.saves.document import (
    JOURNAL_FORMAT,
    SAVE_FORMAT,
    Game,
    Players,
    SaveInfo,
    Summary,
    check_head,
    decode,
    encode,
)
from game.saves.journal import folded, newest_first

# A save is written in ASCII, so anything that is not plain text shows as one of these.
_STRANGE = re.compile(r"\\[bfrt]|\\u(?:00[0189]|007f|00ad|061c|20[026]|d[89a-f]|f[ef])|[^\0-~]", re.IGNORECASE)


class _Glance(Struct, frozen=True):
    summary: Summary


def saves_dir() -> Path:
    return user_dir() / "saves"


def write_save(path: Path | str, battle: Battle, players: Players | None) -> None:
    """Raises ContentError on disk trouble, and then any earlier file of that name is untouched."""
    write_atomically(Path(path), encode(battle, players, SAVE_FORMAT))


def read_save(path: Path | str, rulesets: Mapping[str, RuleSet]) -> Game:
    """Reads a save or an autosave journal."""
    return game_from(read_text(Path(path)), Path(path), rulesets)


def is_json(text: str) -> bool:
    """No TOML document starts with a brace, or with a bracket and then a brace or another line."""
    start = text.lstrip()[:200]
    return start.startswith(("{", "[\n")) or "".join(start.split()).startswith("[{")


def game_from(text: str, path: Path, rulesets: Mapping[str, RuleSet]) -> Game:
    if not is_json(text):
        raise ContentError("this is not a Titanfield save", path)
    try:
        record = _checked(text, path)
        return decode(plain_throughout(record) if _STRANGE.search(text) else record, path, rulesets)
    except RecursionError:
        raise ContentError("the save is damaged: it is nested too deeply", path) from None


def _checked(text: str, path: Path) -> Any:
    record, rest = first_record(text, path)
    if isinstance(record, dict) and record.get("format") == JOURNAL_FORMAT:
        record = folded(record, rest.split("\n") if rest else [], path)
    else:
        check_head(record, path)
        if rest:
            raise ContentError("the save is damaged: there is more text after its end", path)
    return record


def list_saves() -> list[SaveInfo]:
    """Newest first. A damaged file is listed too, so that opening it can say what is wrong."""
    return [_summary(path).info(path, modified) for modified, path in newest_first(saves_dir(), "[!.]*")]


def _summary(path: Path) -> Summary:
    try:
        return msgspec.json.decode(read_text(path), type=_Glance).summary
    except (ContentError, ValueError, RecursionError):
        return Summary(path.name, 0, False)


def first_record(text: str, path: Path) -> tuple[Any, str]:
    try:
        record, end = json.JSONDecoder().raw_decode(text, len(text) - len(text.lstrip()))
    except json.JSONDecodeError as error:
        if "titanfield-" not in text[:200] and len(text) > 30:
            raise ContentError("this is not a Titanfield save, nor valid JSON", path, line=error.lineno) from None
        cut_off = error.msg.startswith("Unterminated") or len(text.rstrip()) - error.pos <= len("false")
        cause = "the save is cut off" if cut_off else f"the save is damaged at column {error.colno}"
        raise ContentError(cause, path, line=error.lineno) from None
    except (ValueError, RecursionError):
        raise ContentError("this is not a Titanfield save", path) from None
    return record, text[end:].strip()
