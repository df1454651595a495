"""What the lab is to play, and the controls that choose it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from game import catalog
from game.bots.players import USUAL_BOT, levels
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES, SIDES, Setup
from game.lab.experiment import Experiment
from game.lab.sweeps import USUAL_STEPS, Setting, Sweep, settings_of, spelled, spread
from game.ui import theme
from game.ui.kit.forms import CONTROL, Form, Item, labelled
from game.ui.kit.type import SMALL
from game.ui.kit.widgets import Column
from game.ui.menus.house_rules import house_note
from game.ui.newbattle.choices import unit_count

if TYPE_CHECKING:
    from game.ui.app import App

_MOST_GAMES, _MOST_STEPS, _LAST_SEED = 2000, 15, 10**9
_USUAL_GAMES, _USUAL_SWEEP_GAMES = 100, 20
_HEADINGS = {"force": "Forces", "rounds": "Mission", "mission": "Mission", "switch": "Optional rules and rulings"}


class LabForm:
    def __init__(self, app: "App") -> None:
        self._form, self._house = Form(app), catalog.house_rules()
        rulesets, own = catalog.rulesets(), catalog.own_scenarios()
        shipped = sorted(catalog.shipped(), key=lambda it: (list(rulesets).index(it.scenario.ruleset), unit_count(it)))
        self._setups, self._left_out = [*shipped, *own.good.values()], len(own.faults)
        self._scenarios = [
            Item(index, it.scenario.title, "", rulesets[it.scenario.ruleset].title if index < len(shipped) else "Yours")
            for index, it in enumerate(self._setups)
        ]
        self.players = [USUAL_BOT, USUAL_BOT]
        self.games, self.seed, self.steps = _USUAL_GAMES, 0, USUAL_STEPS
        self.low = self.high = 0.0
        self.setting: Setting | None = None
        self.pick(0)

    @property
    def setup(self) -> Setup:
        return self._setups[self._index]

    @property
    def ruleset(self) -> RuleSet:
        return catalog.rulesets()[self.setup.scenario.ruleset]

    def pick(self, index: int) -> None:
        self._index = index
        self.settings = settings_of(self.setup)
        self.players = [player if player in levels(self.ruleset) else USUAL_BOT for player in self.players]
        self.vary(self.setting.id if self.setting else "")

    def vary(self, setting_id: str) -> None:
        """An id that this scenario lacks means no sweep."""
        self.setting = setting = self.settings.get(setting_id)
        if self.games in (_USUAL_GAMES, _USUAL_SWEEP_GAMES):
            self.games = _USUAL_SWEEP_GAMES if setting and not setting.choices else _USUAL_GAMES
        if setting and setting.kind == "force":
            self.low, self.high = (max(1, round(setting.usual * share, -1)) for share in (0.5, 1.5))
        elif setting:
            self.low, self.high = setting.usual, min(setting.most, max(1.5 * setting.usual // 1, setting.usual + 4))

    def experiment(self) -> Experiment:
        sweep = None
        if setting := self.setting:
            sweep = Sweep(setting, setting.choices or spread(setting, self.low, self.high, self.steps))
        return Experiment(self.setup, (self.players[0], self.players[1]), self.games, self.seed, sweep)

    def draw(self, column: Column) -> None:
        form = self._form
        column.caption("Scenario")
        form.choice(column.take(CONTROL), "Scenario", self._scenarios, self._index, self.pick)
        column.gap(6)
        if note := house_note(self.setup, self._house):
            column.paragraph(note, SMALL.tinted(theme.GOLD))
        if self._left_out:
            column.paragraph(f"Scenarios of yours that have faults are left out: {self._left_out}.", SMALL)
        bots = [Item(level, level.capitalize()) for level in levels(self.ruleset)]
        for side in SIDES:
            name, points = SIDE_NAMES[side], self.settings[SIDE_NAMES[side].lower()].usual
            column.gap(6)
            army = self.setup.scenario.armies[side].name
            column.pair(army, f"{points:,.0f} points", SMALL.tinted(theme.SIDE_TEXT[side]), SMALL)
            column.gap(4)
            seat = partial(self.players.__setitem__, side)
            form.choice(labelled(column, f"{name}'s bot"), f"{name}'s bot", bots, self.players[side], seat)
        column.divider()
        self._sweep(column)
        column.divider()
        label = "Games a value" if self.setting else "Games"
        form.number(labelled(column, label), "Games", self.games, self._setter("games"), 1, _MOST_GAMES, 10)
        seed = labelled(column, "First seed", tip="The same seeds give the same games")
        form.number(seed, "First seed", self.seed, self._setter("seed"), 0, _LAST_SEED, 1)

    def _sweep(self, column: Column) -> None:
        form, setting = self._form, self.setting
        column.caption("Vary")
        ordered = sorted(self.settings.values(), key=lambda it: list(_HEADINGS).index(it.kind))
        items = [Item("", "Nothing"), *(Item(it.id, it.label, "", _HEADINGS[it.kind]) for it in ordered)]
        form.choice(column.take(CONTROL), "Vary", items, setting.id if setting else "", self.vary)
        column.gap(8)
        if setting is None:
            column.paragraph("Vary a force or a setting to find where the sides break even.", SMALL)
        elif setting.choices:
            column.paragraph(f"Compares {', '.join(map(spelled, setting.choices))}.", SMALL)
        else:
            stride = (50 if setting.usual >= 100 else 1) if setting.whole else 0.5
            for label, name in (("From", "low"), ("To", "high")):
                value, change = getattr(self, name), self._setter(name)
                form.number(labelled(column, label), label, value, change, setting.least, setting.most, stride)
            form.number(labelled(column, "Values"), "Values", self.steps, self._setter("steps"), 2, _MOST_STEPS, 1)

    def _setter(self, name: str) -> Callable[[Any], None]:
        return partial(setattr, self, name)
