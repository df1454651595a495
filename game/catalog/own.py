"""The player's own armies and scenarios: listing, finding and storing them."""

import os
from pathlib import Path
from typing import Any

from game.catalog.installed import rulesets
from game.content.armies import ArmyList, read_army, write_army
from game.content.errors import ContentError, unknown
from game.content.folders import Listing, armies_dir, confine, file_for, listing, scenarios_dir
from game.content.formats.documents import Document
from game.content.names import word
from game.content.scenarios import (
    draft_from,
    read_scenario,
    write_scenario,
)
from game.engine.setup import Scenario, Setup


def own_armies() -> Listing[ArmyList[Any]]:
    """The player's armies, drafts included."""
    return listing(armies_dir(), lambda path: read_army(path, rulesets()))


def own_scenarios(drafts: bool = False) -> Listing[Setup]:
    """The player's scenarios. One that breaks a rule is a fault, unless `drafts` are wanted."""
    return listing(scenarios_dir(), load_draft if drafts else lambda path: read_scenario(path, rulesets()))


def load_draft(path: Path) -> Setup:
    return draft_from(Document(path), rulesets())


def army_file(source: str | Path) -> Path:
    """A path, or else the name of an army in the player's folder."""
    if isinstance(source, Path) or os.path.lexists(source) or "/" in source or source.lower().endswith(".toml"):
        return Path(source)
    stored = own_armies()
    for path, army in stored.good.items():
        if word(source) in (word(path.stem), word(army.name)):
            return path
    for fault in stored.faults:
        if word(source) == word(Path(fault.file).stem):
            raise fault
    raise ContentError(unknown("army or file", source, [path.stem for path in stored.good]))


def load_army(source: str | Path) -> ArmyList[Any]:
    return read_army(army_file(source), rulesets())


def store_army(army: ArmyList[Any], path: Path | None = None) -> Path:
    """By default it goes in the player's folder, in place of any army of the same name."""
    path = path or file_for(armies_dir(), army.name)
    confine(path, armies_dir())
    write_army(path, army, rulesets())
    return path


def store_scenario(scenario: Scenario[Any, Any], path: Path | None = None) -> Path:
    """By default it goes in the player's folder, in place of any scenario of the same id."""
    path = path or file_for(scenarios_dir(), scenario.id)
    confine(path, scenarios_dir())
    write_scenario(path, scenario, rulesets())
    return path
