"""A way to every screen and dialog of the window, for the storm and the screenshots."""

import importlib
import json
import pkgutil
import time
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache, partial
from pathlib import Path
from random import Random

import pygame
from sandbox import Sandbox

import game.ui
from game import catalog, coverage
from game.bots.players import HUMAN, RANDOM, USUAL_BOT, decide
from game.content.armies import ArmyList, write_army
from game.content.paths import maps_dir
from game.engine.battle import Battle
from game.engine.setup import Setup
from game.saves import saves_dir, write_save
from game.ui.battle.screen import BattleScreen
from game.ui.importing import results
from game.ui.kit.dialogs import Dialog
from game.ui.kit.popups import Popup
from game.ui.kit.widgets import SCROLL_BAR
from game.ui.layer import Layer
from tests.importing.files import company, hall, roster
from tests.ui.player import TICK, Player

PATIENCE = 60  # processor seconds for the window to come to rest
_BASES = (Dialog, Popup, results.Result)  # only their subclasses are ever opened
_HOUSE_RULE = Path(__file__).resolve().parents[1] / "tests" / "content" / "versions" / "house-rule-1.toml"
_WAITING_TICK = 0.0002


class StuckError(Exception):
    pass


def name_of(kind: type) -> str:
    return f"{kind.__module__.removeprefix('game.ui.')}.{kind.__name__}"


def layer_names() -> set[str]:
    """Of every screen and dialog that the source defines, whether or not the tour knows of it."""
    for module in pkgutil.walk_packages(game.ui.__path__, "game.ui."):
        importlib.import_module(module.name)
    kinds = [Layer]
    for kind in kinds:
        kinds += kind.__subclasses__()
    return {name_of(kind) for kind in kinds[1:] if kind not in _BASES and kind.__module__.startswith("game.")}


@cache
def scenarios(ruleset: str) -> list[Setup]:
    """The smallest first."""
    own = [setup for setup in catalog.shipped() if setup.scenario.ruleset == ruleset]
    return sorted(own, key=lambda setup: sum(len(army.units) for army in setup.scenario.armies))


@cache
def _finished(ruleset: str) -> Battle:
    """Blue plays at random, so that a debrief has mistakes to show."""
    battle = catalog.new_battle(scenarios(ruleset)[0], 1)
    while decision := battle.decision:
        battle.answer(decide(battle, (RANDOM, USUAL_BOT)[decision.player]))
    return battle


class Visitor(Player):
    """A player of one rule set, with a file of every kind among the downloads."""

    hurried = False  # whether to play on before a battle's heat maps are finished

    def __init__(self, box: Sandbox, ruleset: str, chance: Random, size: tuple[int, int]) -> None:
        self.box, self.chance, self.ruleset = box, chance, catalog.rulesets()[ruleset]
        self.setup = chance.choice(scenarios(ruleset))
        self.downloads = box.folder / "Downloads"
        self._download()
        super().__init__(size=size)

    def _download(self) -> None:
        folder, scenario = self.downloads, self.setup.scenario
        texts = {
            "company.ros": roster(company()),
            "company.json": roster(company(), "json"),
            "hall.dd2vtt": json.dumps(hall()),
            "scenario.toml": (maps_dir() / f"{scenario.id}.toml").read_text(encoding="utf-8"),
            "house-rule.toml": _HOUSE_RULE.read_text(encoding="utf-8"),
            "torn.ros": roster(company())[:900],
            "empty.json": "",
        }
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8")
        army = ArmyList(ruleset=scenario.ruleset, name=scenario.armies[0].name, units=scenario.armies[0].units)
        write_army(folder / "army.toml", army, catalog.rulesets())
        small = scenarios(scenario.ruleset)[0]
        write_save(folder / "save.json", catalog.new_battle(small), (HUMAN, USUAL_BOT))
        coverage.write_table(folder / "table.json", table=coverage.FreeTable.from_setup(self.ruleset, small))

    def wait(self) -> None:
        """With no patience for animation. A battle that nobody plays is at rest as long as it goes on."""
        app, deadline = self.app, time.process_time() + PATIENCE
        usual, self.box.tick = self.box.tick, _WAITING_TICK
        began = self._spectacle()
        while not app.idle and (began is None or self._spectacle() == began):
            if time.process_time() > deadline:
                raise StuckError(f"{name_of(type(app.top))} never comes to rest")
            if isinstance(app.top, BattleScreen) and self.control.playback.backlog:
                self.control.skip_animation()
            app.frame(TICK)
            began = self._spectacle() if began is None else began
            if self.hurried and isinstance(app.top, BattleScreen) and not self.control.busy:
                break
        self.box.tick = usual
        app.frame(1)

    def _spectacle(self) -> int | None:
        watching = isinstance(self.app.top, BattleScreen) and not self.control.session.humans
        return self.control.playback.logged if watching else None

    def offered(self, *patterns: str) -> str | None:
        """The first control on view whose name is one of these. A * stands for any text."""
        names = [spot.name for spot in self.app.ui.hotspots if spot.action]
        return next((name for pattern in patterns for name in names if fnmatchcase(name, pattern)), None)

    def use(self, name: str, wait: bool = True) -> None:
        """Click a control, scrolling to it if need be."""
        for bar in [spot.box for spot in self.app.ui.hotspots if spot.name == SCROLL_BAR]:
            for notches in (100, *[-3] * 12):
                if not self.offered(name):
                    self.wheel(self.app.ui.pixels(bar).center, notches)
        if not (found := self.offered(name)):
            raise StuckError(f"{name_of(type(self.app.top))} offers no '{name}'")
        spot = next(spot for spot in self.spots(found) if spot.action)
        self.tap(self.app.ui.pixels(spot.box).center)
        if wait:
            self.wait()

    def go(self, stop: str) -> None:
        for step in STOPS[stop]:
            self.take(step)

    def take(self, step: "Step") -> None:
        if isinstance(step, str):
            self.use(step)
        else:
            step(self)

    def resize(self, size: tuple[int, int]) -> None:
        pygame.display.set_mode(size)
        self.send(pygame.WINDOWSIZECHANGED, x=size[0], y=size[1])
        self.app.redraw()

    def look(self) -> None:
        """Take the pointer away, and let the picture settle, unless it is of work in progress."""
        self.move((-1, -1))
        if self.app.dialogs and self.app.top.busy:
            self.app.toast("")
            self.app.redraw()
        else:
            self.wait()


Step = str | Callable[[Visitor], object]


def _own_tab(visitor: Visitor) -> None:
    visitor.use(visitor.ruleset.title)


def _own_scenario(visitor: Visitor) -> None:
    visitor.use(visitor.setup.scenario.title)


def _drop(name: str, wait: bool = True) -> Step:
    def drop(visitor: Visitor) -> None:
        visitor.send(pygame.DROPFILE, file=str(visitor.downloads / name))
        if wait:
            visitor.wait()

    return drop


def _fight(visitor: Visitor, players: tuple[str, str] = (HUMAN, USUAL_BOT), most: int = 120) -> None:
    """Join a battle that bots have begun."""
    battle, answers = catalog.new_battle(visitor.setup), visitor.chance.randrange(most)
    while (decision := battle.decision) and (battle.answers < answers or decision.player != 0):
        battle.answer(decide(battle, USUAL_BOT))
    if battle.outcome:
        battle = catalog.new_battle(visitor.setup)
    visitor.app.play(catalog.Game(battle), players)
    visitor.wait()


def _if_offered(name: str) -> Step:
    return lambda visitor: visitor.offered(name) and visitor.use(name)


def _take_hints(until: Callable[[Visitor], object]) -> Step:
    def follow(visitor: Visitor) -> None:
        while not (until(visitor) or visitor.battle.outcome):
            if visitor.app.dialogs:
                visitor.use(visitor.offered("Do it anyway") or "Close")
            else:
                visitor.use(visitor.offered("Show me", "Next", "Play it") or "Hint")

    return follow


def _to_a_roll(visitor: Visitor) -> None:
    battle = visitor.battle
    while battle.decision and not battle.awaited_roll:
        visitor.control.session.answer(decide(battle, USUAL_BOT))
    visitor.control.skip_animation()
    visitor.app.redraw()
    visitor.wait()


def _save_finished(visitor: Visitor) -> None:
    write_save(saves_dir() / "The last battle.json", _finished(visitor.ruleset.id), (HUMAN, USUAL_BOT))


def _any_exercise(visitor: Visitor) -> None:
    visitor.use(visitor.chance.choice(visitor.app.screen.shelf).title)


def _lab_scenario(visitor: Visitor) -> None:
    visitor.use(scenarios(visitor.ruleset.id)[0].scenario.title)


def _titled(*titles: str) -> Callable[[Visitor], bool]:
    return lambda visitor: getattr(visitor.app.top, "title", "").startswith(titles)


_PICKER = "New battle", _own_tab, _own_scenario
_RESULT = _save_finished, "Load", "The last battle"
_REPLAY = _save_finished, "Load", "Watch", lambda visitor: visitor.press(pygame.K_PAGEDOWN)
_PUZZLES = "Puzzles", _own_tab, _any_exercise
_LESSON = "Learn to play", _own_tab, "Start"
_TABLE = "Coverage table", "New", _own_tab, _own_scenario
_PICTURE = *_TABLE, "Export", "Picture with legend (PNG)"
_LAB = "Balance lab", "Scenario", _lab_scenario
_BUILDER = _drop("army.toml"), "Add it to your armies"
_EDITOR = "Scenario editor", _own_tab, _own_scenario
_TOOLS = "Coverage", "Threat", "Probe", "Reach", "Template", "Scatter", "Odds"

STOPS: dict[str, tuple[Step, ...]] = {
    "menu": (),
    "picker": _PICKER,
    "open-list": (*_PICKER, "Blue army"),
    "quick-battle": ("Quick battle", _own_tab),
    "deployment": (*_PICKER, _if_offered("Players deploy*"), "Start battle"),
    "battle": (_fight,),
    "hot-seat": (partial(_fight, players=(HUMAN, HUMAN)),),
    "hint": (_fight, "Hint"),
    "battle-tools": (_fight, "Threat"),
    "real-dice": (partial(_fight, players=(HUMAN, HUMAN), most=30), "Menu", "Real dice: off", _to_a_roll),
    "referee": (*_PICKER, "Start battle", "Menu", "Referee mode"),
    "paused": (_fight, "Menu"),
    "save": (_fight, "Menu", "Save"),
    "keys": (_fight, "Keys"),
    "rule": (_fight, "prompt"),
    "load": (_save_finished, _fight, "Menu", "Load"),
    "result": _RESULT,
    "debrief": (*_RESULT, "Debrief"),
    "replay": _REPLAY,
    "puzzles": _PUZZLES,
    "puzzle": (*_PUZZLES, "Start"),
    "puzzle-verdict": (*_PUZZLES, "Start", _take_hints(_titled("Solved", "Not the best"))),
    "lessons": _LESSON[:-1],
    "lesson": _LESSON,
    "lesson-won": (*_LESSON, _take_hints(_titled("Victory"))),
    "table": _TABLE,
    **{f"table-{tool.lower()}": (*_TABLE, tool) for tool in _TOOLS},
    "table-terrain": (*_TABLE, _if_offered("Terrain")),
    "table-list": (*_TABLE, "Kind of piece"),
    "table-new": _TABLE[:-1],
    "table-open": (_save_finished, *_TABLE, "Open"),
    "table-save": (*_TABLE, "Save"),
    "table-start": (*_TABLE, "Start battle"),
    "table-export": _PICTURE,
    "table-drawing": (*_PICTURE, partial(Visitor.use, name="Save", wait=False)),
    "lab": _LAB,
    "lab-report": (*_LAB, "Is it fair?"),
    "armies": (*_BUILDER, "Back"),
    "new-army": ("Armies", _own_tab, "New army"),
    "builder": _BUILDER,
    "typing": (*_BUILDER, "Army name"),
    "editor-open": _EDITOR[:-1],
    "editor": _EDITOR,
    **{f"editor-{page.lower()}": (*_EDITOR, page) for page in ("Table", "Armies", "Rules")},
    "import": ("Import",),
    "importing": (_drop("company.ros", wait=False),),
    "imported-army": (_drop("company.ros"),),
    "imported-map": (_drop("hall.dd2vtt"),),
    "import-refused": (_drop("torn.ros"),),
    "house-rules": (_drop("house-rule.toml"), "Add it to your house rules"),
    "settings": ("Settings",),
    "change-keys": ("Settings", "Change keys"),
    "new-key": ("Settings", "Change keys", "next key 1"),
    "rulebook": ("Rulebook", _own_tab),
}
