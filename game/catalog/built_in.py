"""The shipped scenarios, and what the player's house rules do to them."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from game.catalog.installed import rulesets
from game.content.errors import ContentError
from game.content.formats.documents import Document
from game.content.house import HouseFile, HouseRules, entries_in, house_files
from game.content.paths import maps_dir
from game.content.profiles import shipped_profiles, under_house_rules
from game.content.scenarios import (
    ruleset_of,
    setup_from,
)
from game.engine.setup import Setup


def shipped() -> list[Setup]:
    return [shipped_setup(path)[0] for path in shipped_files().values()]


def shipped_files() -> dict[str, Path]:
    """Each is named after its scenario's id."""
    return {path.stem: path for path in sorted(maps_dir().glob("*.toml"), key=lambda path: path.stem)}


def shipped_setup(path: Path) -> tuple[Setup, ContentError | None]:
    """Without the house rules, and with the reason, if they make it illegal."""
    return _checked_under(tuple(house_files().good.values()), path)


@lru_cache(maxsize=64)
def _checked_under(files: tuple[Document, ...], path: Path) -> tuple[Setup, ContentError | None]:
    """The files are only the cache's key."""
    document = Document(path)
    try:
        return setup_from(document, rulesets()), None
    except ContentError as error:
        return setup_from(document, rulesets(), shipped_profiles(ruleset_of(document, rulesets()))), error


def house_rules(scenarios: Collection[str] | None = None) -> HouseRules:
    """It never raises for a player's file. Only these shipped scenarios are tried under them, by default all."""
    found = house_files()
    rules = HouseRules([], list(found.faults), [])
    for path, document in found.good.items():
        try:
            ruleset = ruleset_of(document, rulesets())
        except ContentError as error:
            rules.faults.append(error)
            continue
        amended = under_house_rules(ruleset)
        rules.faults.extend(fault for fault in amended.faults if fault.file == path)
        if document in amended.files:
            rules.files.append(HouseFile(path, ruleset, entries_in(document)))
    changed = tuple(f"{file.ruleset.id}-" for file in rules.files)
    for name, path in shipped_files().items():
        if name.startswith(changed) and (scenarios is None or name in scenarios):
            setup, fault = shipped_setup(path)
            rules.set_aside.extend([(setup, fault)] if fault else [])
    return rules
