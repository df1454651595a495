"""What can be played. This is the only module that names the rule sets."""

from collections.abc import Mapping
from pathlib import Path
from secrets import randbelow

from msgspec.structs import replace

from game.bots.players import HUMAN, levels
from game.content.documents import Document
from game.content.errors import ContentError, unknown
from game.content.paths import maps_dir
from game.content.scenarios import check_setup, read_scenario, setup_from
from game.content.text import read_text
from game.coverage import FreeTable, is_table, read_table
from game.engine.battle import Battle
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.rules import epic, fleet, siege, titans
from game.saves import Game
from game.saves.files import game_from, is_json

__all__ = [
    "Game",
    "check_players",
    "load",
    "load_setup",
    "new_battle",
    "new_seed",
    "open_battle",
    "open_table",
    "rulesets",
    "shipped",
    "with_options",
]

_RULESETS: tuple[RuleSet, ...] = (titans.RULESET, epic.RULESET, siege.RULESET, fleet.RULESET)


def rulesets() -> dict[str, RuleSet]:
    return {ruleset.id: ruleset for ruleset in _RULESETS}


def shipped() -> list[Setup]:
    return [read_scenario(path, rulesets()) for path in _shipped_files().values()]


def load(source: str | Path) -> Setup | Game:
    """A shipped scenario's id, or else a scenario file, a save or an autosave, told apart by what is in it."""
    path, text = _read(source)
    if is_table(text):
        raise ContentError("this is a coverage table, not a battle: open it with `titanfield table`", path)
    return game_from(text, path, rulesets()) if is_json(text) else setup_from(Document(path, text), rulesets())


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
    files = _shipped_files()
    path = files.get(source, Path(source)) if isinstance(source, str) else source
    try:
        return path, read_text(path)
    except ContentError as error:
        if error.cause.startswith("cannot be read") and str(source) == path.stem:
            raise ContentError(unknown("scenario or file", source, files)) from None
        raise


def load_setup(id_or_path: str | Path) -> Setup:
    """Of a save, the setup that it began from."""
    loaded = load(id_or_path)
    return loaded.battle.setup if isinstance(loaded, Game) else loaded


def with_options(setup: Setup, options: Mapping[str, bool]) -> Setup:
    """The setup with these switches changed. Raises ContentError if that makes it illegal."""
    scenario = replace(setup.scenario, options={**setup.scenario.options, **options})
    changed = replace(setup, scenario=scenario)
    check_setup(rulesets()[scenario.ruleset], changed, lambda place, cause: ContentError(cause, scenario.id, place))
    return changed


def new_seed() -> int:
    return randbelow(10**9)


def new_battle(setup: Setup, seed: int | None = None) -> Battle:
    return Battle(rulesets()[setup.scenario.ruleset], setup, new_seed() if seed is None else seed)


def open_battle(source: str | Path, seed: int | None = None) -> Game:
    """A scenario starts with this seed, or a fresh one. A save always resumes with its own."""
    loaded = load(source)
    if isinstance(loaded, Game):
        return loaded
    try:
        return Game(new_battle(loaded, seed))
    except Exception as error:
        raise ContentError(f"the battle cannot start ({type(error).__name__}: {error})", source) from error


def check_players(ruleset: RuleSet, players: tuple[str, ...], humans: bool = True) -> None:
    known = (HUMAN, *levels(ruleset)) if humans else levels(ruleset)
    for player in players:
        if player not in known:
            kind = "player" if humans else "bot"
            raise ContentError(f"'{player}' is not a {kind} for {ruleset.id}; choose from {', '.join(known)}")


def _shipped_files() -> dict[str, Path]:
    """Each is named after its scenario's id."""
    return {path.stem: path for path in sorted(maps_dir().glob("*.toml"), key=lambda path: path.stem)}
