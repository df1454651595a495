"""A file that is dropped on the window, or picked in the browser: what it is, and what can be done with it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from game import catalog
from game.content.armies import ARMY_FORMAT, ArmyList, army_from
from game.content.errors import ContentError
from game.content.folders import armies_dir, house_rules_dir, unused_file
from game.content.formats.documents import Document
from game.content.formats.text import read_text, write_atomically
from game.content.names import plain_text
from game.content.profile_data import PROFILES_FORMAT
from game.content.profiles import check_profiles
from game.content.scenarios import SCENARIO_FORMAT, draft_from, problems_of, ruleset_of
from game.coverage import is_table
from game.drafts import shelf
from game.engine.hooks.recruiting import free_name
from game.engine.hooks.rosters import Roster
from game.importing.imports import FORMATS, USUAL_CELL, army_of, aside, read
from game.importing.vtt import Map
from game.saves.files import is_json
from game.slices import Sliced
from game.ui.armies.shelf import open_armies
from game.ui.editor.screen import edit
from game.ui.importing.results import ArmyResult, MapResult, made_table
from game.ui.importing.waiting import Waiting
from game.ui.kit.dialogs import Choice, Dialog, Message
from game.ui.menus.house_rules import HouseRulesDialog

if TYPE_CHECKING:
    from game.ui.app import App

_NOT_NOW = Choice("Not now")
_OURS = '"titanfield-'  # each of our files names its format near its start


def receive(app: "App", path: Path) -> None:
    if app.top.floats:
        app.top.leave()
    app.open(Waiting(app, plain_text(path.name), _arrival(app, path), app.open))


def _arrival(app: "App", path: Path) -> Sliced[Dialog]:
    source = yield from aside(partial(_foreign, path))
    if isinstance(source, Roster):
        army = yield from army_of(source, path)
        kept, stored = _keep(army.army)
        return ArmyResult(app, replace(army, army=kept), stored)
    if isinstance(source, Map):
        table, stored = yield from made_table(source, path, "", USUAL_CELL, None)
        return MapResult(app, table, path, stored, USUAL_CELL)
    return _offer(app, path)


def _keep(army: ArmyList[Any]) -> tuple[ArmyList[Any], Path]:
    """Among the player's armies: once only, and under a name that no other has."""
    own = catalog.own_armies().good
    for path, other in own.items():
        if replace(other, name=army.name) == army and other.name.startswith(army.name.rstrip("0123456789 ")):
            return other, path
    army = replace(army, name=free_name(army.name, own.values()))
    return army, catalog.store_army(army, unused_file(armies_dir(), army.name))


def _foreign(path: Path) -> Roster | Map | None:
    try:
        return read(path)
    except ContentError:
        if _is_ours(path):  # an autosave is many lines of JSON
            return None
        raise


def _is_ours(path: Path) -> bool:
    try:
        return _OURS in read_text(path).lower().replace("'", '"')
    except ContentError:
        return False


def _offer(app: "App", path: Path) -> Dialog:
    if not _is_ours(path):
        raise ContentError(f"this is not a Titanfield file, nor {FORMATS}", path)
    text = read_text(path)
    if is_table(text):
        onward = Choice("Open it", partial(app.open_table, catalog.open_table(path)))
        return Message(app, "A coverage table", plain_text(path.name), (_NOT_NOW, onward))
    if is_json(text):
        game = catalog.open_battle(path)
        choices = _NOT_NOW, Choice("Resume", partial(app.play, game)), Choice("Watch", partial(app.watch, game))
        return Message(app, "A saved battle", game.battle.setup.scenario.title, choices)
    document = Document(path, text)
    offers = {ARMY_FORMAT: _army, SCENARIO_FORMAT: _scenario, PROFILES_FORMAT: _house_rules}
    if document.format not in offers:
        raise ContentError("this is no save, scenario, army or file of house rules", path)
    return offers[document.format](app, document)


def _scenario(app: "App", document: Document) -> Dialog:
    setup = draft_from(document, catalog.rulesets())
    scenario = setup.scenario
    choices = [_NOT_NOW, Choice("Open a copy in the editor", lambda: _edit(app, shelf.copy_of(setup)))]
    if problems := problems_of(catalog.rulesets()[scenario.ruleset], setup):
        words = f"It cannot be played yet: {problems[0].cause}."
    else:
        words = scenario.blurb
        choices.insert(1, Choice("Play", lambda: app.play(catalog.begun(setup, None, document.path))))
    return Message(app, "A scenario", f"{scenario.title}\n\n{words}".strip(), choices)


def _edit(app: "App", work: shelf.Work) -> None:
    edit(app, work)


def _army(app: "App", document: Document) -> Dialog:
    army: ArmyList[Any] = army_from(document, catalog.rulesets())

    def keep() -> None:
        open_armies(app, _keep(army)[1])

    words = f"{army.name}, for {catalog.rulesets()[army.ruleset].title}."
    return Message(app, "An army", words, (_NOT_NOW, Choice("Add it to your armies", keep)))


def _house_rules(app: "App", document: Document) -> Dialog:
    ruleset = ruleset_of(document, catalog.rulesets())
    check_profiles(document, ruleset)

    def adopt() -> None:
        if document.path.resolve().parent != house_rules_dir().resolve():
            write_atomically(unused_file(house_rules_dir(), document.path.stem), document.text.encode())
        app.open(HouseRulesDialog(app))

    words = f"{plain_text(document.path.name)} changes {ruleset.title}. A battle that has begun keeps its own rules."
    return Message(app, "House rules", words, (_NOT_NOW, Choice("Add it to your house rules", adopt)))
