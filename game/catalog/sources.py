"""Opening whatever a player names: a shipped scenario's id, or any file that holds a battle or a table."""

from pathlib import Path

from game.catalog.built_in import shipped_files, shipped_setup
from game.catalog.installed import rulesets
from game.content.armies import ARMY_FORMAT
from game.content.errors import ContentError, unknown
from game.content.formats.documents import Document
from game.content.formats.text import read_text
from game.content.names import word
from game.content.scenarios import (
    setup_from,
)
from game.coverage import FreeTable, is_table, read_table
from game.engine.setup import Setup
from game.saves import Game
from game.saves.files import game_from, is_json


def load(source: str | Path) -> Setup | Game:
    """A shipped scenario's id, or else a scenario file, a save or an autosave, told apart by what is in it."""
    path, text = _read(source)
    if is_table(text):
        raise ContentError("this is a coverage table, not a battle: open it with `titanfield table`", path)
    if path in shipped_files().values():
        return shipped_setup(path)[0]
    if is_json(text):
        return game_from(text, path, rulesets())
    document = Document(path, text)
    if document.format == ARMY_FORMAT:
        raise ContentError("this is an army, not a battle: give it to a scenario with --blue or --orange", path)
    return setup_from(document, rulesets())


def load_setup(id_or_path: str | Path) -> Setup:
    """Of a save, the setup that it began from."""
    loaded = load(id_or_path)
    return loaded.battle.setup if isinstance(loaded, Game) else loaded


def open_table(source: str | Path) -> FreeTable:
    """A saved coverage table, or the position of anything that `load` reads."""
    path, text = _read(source)
    if is_table(text):
        return read_table(path, rulesets())
    loaded = load(source)
    if isinstance(loaded, Game):
        return FreeTable.from_battle(loaded.battle)
    return FreeTable.from_setup(rulesets()[loaded.scenario.ruleset], loaded)


def _read(source: str | Path) -> tuple[Path, str]:
    files = shipped_files()
    path = files.get(word(source), Path(source)) if isinstance(source, str) else source
    try:
        return path, read_text(path)
    except ContentError as error:
        if error.cause.startswith("cannot be read") and str(source) == path.stem:
            raise ContentError(unknown("scenario or file", source, files)) from None
        raise
