"""Bringing old saves up to today's format."""

from collections.abc import Callable
from typing import Any

Plain = dict[str, Any]

# The first turns a version 1 save into version 2, and so on. Add one whenever a stored tag, key or default changes.
MIGRATIONS: list[Callable[[Plain], Plain]] = []


def newest_version() -> int:
    return len(MIGRATIONS) + 1


def migrated(save: Plain) -> Plain:
    for migration in MIGRATIONS[save["version"] - 1 :]:
        save = migration(save)
    return save | {"version": newest_version()}
