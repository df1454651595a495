"""Reading the KEY=VALUE arguments of the `odds` command. Each raises ValueError, in words for the player."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from game.content.errors import unknown

T = TypeVar("T")


def check_keys(what: str, given: Mapping[str, str], known: tuple[str, ...]) -> None:
    if stray := [key for key in given if key not in known]:
        raise ValueError(unknown(f"{what} key", stray[0], known))


def converted(what: str, fields: dict[str, Any], schema: type[T]) -> T:
    try:
        return msgspec.convert(fields, schema, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"the {what} is wrong: {error}".replace("$.", "")) from None
