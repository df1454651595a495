"""Writing the TOML files that players may go on to edit."""

import re
from pathlib import Path
from typing import Any

import tomli_w

from game.content.errors import ContentError
from game.content.fields import plain

_LIST_OF_NUMBERS = re.compile(r"\[\n((?: *[-+.\de]+,\n)+) *\]")
_WHOLE_FLOATS = 2**53


def as_toml(path: Path, record: Any) -> str:
    try:
        text = tomli_w.dumps(_as_typed(plain(record)))
    except (TypeError, ValueError) as error:
        raise ContentError(f"cannot be written: it holds a value that TOML cannot ({error})", path) from None
    return _LIST_OF_NUMBERS.sub(lambda found: f"[{' '.join(found[1].split()).removesuffix(',')}]", text)


def _as_typed(value: Any) -> Any:
    """24 for 24.0, and no key for what is not set."""
    if isinstance(value, dict):
        return {key: _as_typed(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_as_typed(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < _WHOLE_FLOATS else value
