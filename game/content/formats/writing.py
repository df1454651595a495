"""Writing the TOML files that players may go on to edit."""

import re
from pathlib import Path
from typing import Any

import tomli_w

from game.content.errors import ContentError
from game.content.folders import confine, unused_file
from game.content.formats.fields import plain
from game.content.formats.syntax import has_comments
from game.content.formats.text import decoded, read_bytes, write_atomically

_LIST_OF_NUMBERS = re.compile(r"\[\n((?: *[-+.\de]+,\n)+) *\]")
_WHOLE_FLOATS = 2**53
_BASE64 = re.compile(r"[A-Za-z0-9+/=]{1000,}")
_SET_ASIDE = re.compile(r'"\\u0000(\d+)"')


def as_toml(path: Path, record: Any) -> str:
    """A picture is put in afterwards, as a literal string: both writing and reading any other kind are slow."""
    pictures: list[str] = []
    try:
        text = tomli_w.dumps(_as_typed(plain(record), pictures))
    except (TypeError, ValueError) as error:
        raise ContentError(f"cannot be written: it holds a value that TOML cannot ({error})", path) from None
    text = _LIST_OF_NUMBERS.sub(lambda found: f"[{' '.join(found[1].split()).removesuffix(',')}]", text)
    return _SET_ASIDE.sub(lambda found: f"'{pictures[int(found[1])]}'", text) if pictures else text


def keep_if_commented(path: Path) -> str:
    """Copies a file that is about to be written afresh, if comments would be lost. Returns what to tell the player."""
    if not path.is_file():
        return ""
    confine(path, path.parent)
    typed = read_bytes(path)
    if not has_comments(decoded(typed)):
        return ""
    copy = unused_file(path.parent, path.stem, ".toml.bak")
    write_atomically(copy, typed)
    return f"Comments are not saved, so the file as you typed it is kept as {copy.name}."


def _as_typed(value: Any, pictures: list[str]) -> Any:
    """24 for 24.0, and no key for what is not set."""
    if isinstance(value, dict):
        return {key: _as_typed(item, pictures) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_as_typed(item, pictures) for item in value]
    if isinstance(value, str) and _BASE64.fullmatch(value):
        pictures.append(value)
        return f"\0{len(pictures) - 1}"
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < _WHOLE_FLOATS else value
