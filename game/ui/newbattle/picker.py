"""Choosing a scenario, the armies, who plays each side, and its optional rules."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pygame
from msgspec.structs import replace
from pygame import FRect

from game import catalog
from game.bots.players import HUMAN, levels, usual_bot
from game.catalog import Game
from game.content.armies import ArmyList
from game.content.errors import ContentError
from game.content.forces import cost
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES, SIDES, Scenario, Setup, Switch
from game.engine.views import Card
from game.slices import Job
from game.ui import lengths, theme
from game.ui.kit.dialogs import Message
from game.ui.kit.forms import CONTROL, Form, Item, check_box
from game.ui.kit.page import Page
from game.ui.kit.painter import Painter
from game.ui.kit.type import BODY, HEADING, QUIET, SMALL, STRONG, TITLE, Style
from game.ui.kit.widgets import Column, Scroll, plate, toggle
from game.ui.layer import ENTER, Layer, neighbour
from game.ui.menus.house_rules import HouseRulesDialog, house_note
from game.ui.newbattle.choices import seated, table_size, unit_count
from game.ui.newbattle.matchup import Matchup, matched
from game.ui.theme import mix
from game.ui.viewing.thumbnail import Thumbnail

if TYPE_CHECKING:
    from game.ui.app import App

_LIST, _OPTIONS, _ROW = 320, 380, 66
_SLICE, _CAPTION, _MOST_REFUSALS = 0.01, 30, 6


def _unit_line(card: Card) -> str:
    """A unit that goes by its kind's name needs it only once."""
    return card.subtitle if card.title.rstrip("0123456789 ") in card.subtitle else f"{card.title}: {card.subtitle}"


class Picker(Layer):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.setups = sorted(catalog.shipped(), key=unit_count)
        if not self.setups:
            raise ContentError("No scenarios are installed.")
        self._first_own = len(self.setups)
        scenarios, armies = catalog.own_scenarios(), catalog.own_armies()
        self.setups += scenarios.good.values()
        self._own_armies, self._faults = armies.good, [*scenarios.faults, *armies.faults]
        self._brought: dict[tuple[str, int], Path] = {}  # by rule set and side
        self._lifted: bool | None = False  # None until it is known whether they must be
        self._options_changed: set[int] = set()
        self._matchup: Matchup | None = None
        self._matching: Job[Matchup] | None = None
        self._tabs = [name for name in catalog.rulesets() if self.listed(name)]
        self.index = self.listed(self._tabs[0])[0]
        self.players = [HUMAN, usual_bot(self.ruleset)]
        self._house = catalog.house_rules()
        self._list, self._details, self._options = Scroll(), Scroll(), Scroll()
        self._map = Thumbnail()
        self._forces: tuple[Setup | None, list[tuple[int, list[str]]]] = None, []

    @property
    def setup(self) -> Setup:
        return self._matchup.setup if self._matchup else self.setups[self.index]

    @property
    def busy(self) -> bool:
        return self._matching is not None

    @property
    def playable(self) -> bool:
        return not self.busy and not (self._matchup and self._matchup.refusals)

    @property
    def ruleset(self) -> RuleSet:
        return catalog.rulesets()[self.setup.scenario.ruleset]

    def listed(self, ruleset: str) -> list[int]:
        return [index for index, setup in enumerate(self.setups) if setup.scenario.ruleset == ruleset]

    def pick(self, index: int) -> None:
        self.index, self._matchup, self._lifted = index, None, False
        self._match()
        self.players = [seated(player, self.ruleset) for player in self.players]
        row = self.listed(self.ruleset.id).index(index)
        self._list.reveal(row * _ROW, (row + 1) * _ROW + _CAPTION * (index >= self._first_own))

    def _turn_to(self, ruleset: str) -> None:
        self.pick(self.listed(ruleset)[0])

    def bring(
        self, path: Path, army: ArmyList[Any], side: int, points: int, scenario: Scenario[Any, Any] | None = None
    ) -> None:
        """Open with this army on a side, in that scenario or else in the nearest in size, with limits to suit."""
        self._own_armies[path], self._brought[army.ruleset, side] = army, path

        def mismatch(index: int) -> tuple[bool, float]:
            setup = self.setups[index]
            usual = cost(catalog.rulesets()[army.ruleset], setup, setup.scenario.armies[side].units)
            return setup.scenario != scenario, max(usual, points) / max(1, min(usual, points))

        self.pick(min(self.listed(army.ruleset), key=mismatch))
        self._lift(None if scenario is None else False)
        self.players = [HUMAN if each == side else usual_bot(self.ruleset) for each in SIDES]

    def _take_army(self, side: int, path: Path | None) -> None:
        self._brought.pop((self.ruleset.id, side), None)
        if path:
            self._brought[self.ruleset.id, side] = path
        self._match()

    def _lift(self, lifted: bool | None) -> None:
        self._lifted = lifted
        self._match()

    def _chosen(self) -> dict[int, ArmyList[Any]]:
        return {side: self._own_armies[path] for (name, side), path in self._brought.items() if name == self.ruleset.id}

    def _match(self) -> None:
        armies = self._chosen()
        self._matching = Job(matched(self.ruleset, self.setups[self.index], armies, self._lifted)) if armies else None
        if not armies:
            self._matchup, self._lifted = None, False

    def update(self, dt: float) -> None:
        job, self._matching = self._matching, None
        if job:
            job.work(_SLICE)
            self._matchup, self._matching = (job.result, None) if job.done else (self._matchup, job)
        if self._lifted is None and self._matchup:
            self._lifted = self._matchup.lifted

    def flip(self, switch: Switch) -> None:
        setup, change = self.setups[self.index], {switch.id: not switch.on(self.setup)}
        if self._chosen():  # the scenario's own armies need not be legal under it
            self._options_changed.add(self.index)
            setup = replace(setup, scenario=replace(setup.scenario, options=setup.scenario.options | change))
        self.setups[self.index] = setup if self._chosen() else catalog.with_options(setup, change)
        self._match()

    def _show_house_rules(self) -> None:
        def afresh() -> None:
            self.app.screen = Picker(self.app)  # under the dialog, which stays open

        self.app.open(HouseRulesDialog(self.app, afresh))

    def start(self) -> None:
        if self.playable:
            setup = catalog.with_options(self.setup, {}) if self.index in self._options_changed else self.setup
            self.app.play(Game(catalog.new_battle(setup), (self.players[0], self.players[1])))
        elif not self.busy:
            self._options.offset = 0
            self.app.toast("The armies do not suit this scenario: the reasons are at the right.")

    def failed(self, error: Exception) -> bool:
        self.app.to_menu()  # or a scenario that cannot be drawn would fail again at every frame
        return False

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.app.to_menu()
        elif event.key in ENTER:
            self.start()
        elif event.key in (pygame.K_UP, pygame.K_DOWN):
            self.pick(neighbour(self.listed(self.ruleset.id), self.index, event))
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._turn_to(neighbour(self._tabs, self.ruleset.id, event))

    def draw(self, ui: Painter) -> None:
        page = Page(ui, "New battle")
        page.tabs([Item(name, catalog.rulesets()[name].title) for name in self._tabs], self.ruleset.id, self._turn_to)
        body = page.body.inflate(0, -28)
        with self._list.pane(ui, FRect(8, body.top, _LIST, body.height)) as column:
            self._entries(ui, column)
        details = FRect(_LIST + 8, body.top, body.width - _LIST - _OPTIONS - 16, body.height)
        with self._details.pane(ui, details) as column:
            longest = max(len(army.units) for army in self.setup.scenario.armies)
            self._scenario(ui, column, max(details.height * 0.5, details.height - 150 - 20 * longest))
        with self._options.pane(ui, FRect(details.right, body.top, _OPTIONS, body.height)) as column:
            self._settings(ui, column)
        page.left_button("Back", self.app.to_menu)
        page.main_button("Start battle", self.start, "primary" if self.playable else "greyed", "Enter")

    def _entries(self, ui: Painter, column: Column) -> None:
        listed = self.listed(self.ruleset.id)
        first_own = next((index for index in listed if index >= self._first_own), None)
        for index in listed:
            if index == first_own:
                column.gap(_CAPTION - 22)
                column.caption("Your scenarios")
            self._entry(ui, column.take(_ROW), index)
        if self._faults:
            words = f"{len(self._faults)} of your files cannot be played. See why"
            message = Message(self.app, "Files that cannot be played", "\n\n".join(map(str, self._faults)))
            column.gap(6)
            column.paragraph(words, SMALL.tinted(theme.GOLD), partial(self.app.open, message))

    def _entry(self, ui: Painter, row: FRect, index: int) -> None:
        scenario = self.setups[index].scenario
        row.height -= 6
        lengths.spare(scenario.title)
        plate(ui, row, index == self.index, ui.hot(row, scenario.title, partial(self.pick, index)))
        ui.text(scenario.title, FRect(row.left + 14, row.top + 8, row.width - 28, 22), Style(15.5, bold=True))
        facts = f"{unit_count(self.setups[index])} units · {scenario.rounds} turns"
        ui.text(facts, FRect(row.left + 14, row.top + 31, row.width - 28, 20), SMALL)

    def _scenario(self, ui: Painter, column: Column, tallest: float) -> None:
        scenario = self.setup.scenario
        table = scenario.table
        box = column.take(min(tallest, column.width * table.depth / table.width))
        self._map.draw(ui, box, self.ruleset, self.setup)
        column.gap(8)
        facts = f"{table_size(self.setup)}, {scenario.rounds} turns"
        lengths.spare(scenario.armies)
        column.pair(scenario.title, facts, TITLE, QUIET)
        column.paragraph(" ".join(scenario.blurb.split()), BODY.tinted(mix(theme.MUTED, theme.TEXT, 0.5)))
        column.gap(12)
        with column.halves(24) as halves:
            for side, part in enumerate(halves):
                part.paragraph(scenario.armies[side].name, STRONG.tinted(theme.SIDE_TEXT[side]))
                for force in self._armies()[side][1]:
                    part.paragraph(force, Style(13.5, theme.MUTED))

    def _armies(self) -> list[tuple[int, list[str]]]:
        """Each side's points, and a line for each unit."""
        if self._forces[0] is not self.setup:
            ruleset, world, forces = self.ruleset, self.ruleset.opening(self.setup), []
            for side in SIDES:
                roster = ruleset.roster(world, side)
                cards = (ruleset.card(world, entry.group) for entry in roster)
                forces.append((sum(it.points for it in roster), [_unit_line(card) for card in cards]))
            self._forces = self.setup, forces
        return self._forces[1]

    def _army_choice(self, ui: Painter, column: Column, side: int) -> None:
        roles, points = self.ruleset.recruiting.roles, self._armies()[side][0]
        row, title = column.take(30), f"{SIDE_NAMES[side]}, the {roles[side].lower()}" if roles else SIDE_NAMES[side]
        ui.text(title, row, HEADING.tinted(theme.SIDE_TEXT[side]))
        ui.text("Deploying…" if self.busy else f"{points:,} points" * bool(points), row, QUIET, "right")
        items: list[Item[Path | None]] = [
            Item(None, self.setups[self.index].scenario.armies[side].name, "the scenario's")
        ]
        items += [
            Item(path, army.name, f"{len(army.units)} unit{'s' * (len(army.units) != 1)}", "Your armies")
            for path, army in self._own_armies.items()
            if army.ruleset == self.ruleset.id
        ]
        path = self._brought.get((self.ruleset.id, side))
        Form(self.app).choice(
            column.take(CONTROL), f"{SIDE_NAMES[side]} army", items, path, partial(self._take_army, side)
        )
        column.gap(4)

    def _verdict(self, ui: Painter, column: Column, matchup: Matchup) -> None:
        for words, rule in matchup.refusals[:_MOST_REFUSALS]:
            column.paragraph(words, Style(13.5, theme.DANGER))
            column.paragraph("Read the rule" * bool(rule), SMALL.tinted(theme.GOLD), partial(self.app.show_rule, rule))
            column.gap(5)
        if len(matchup.refusals) > _MOST_REFUSALS:
            column.paragraph(f"And {len(matchup.refusals) - _MOST_REFUSALS} more.", SMALL)
        if matchup.negotiable or self._lifted:
            tip = "Raises the points and other agreed limits, and turns on any option that a unit needs"
            check_box(
                ui, column.take(CONTROL), "Agree limits that suit these armies", bool(self._lifted), self._lift, tip
            )
        for note in matchup.notes:
            column.paragraph(note, SMALL)
            column.gap(5)

    def _settings(self, ui: Painter, column: Column) -> None:
        if note := house_note(self.setups[self.index], self._house):
            column.paragraph(note, Style(14, theme.GOLD), self._show_house_rules)
            column.divider(8)
        players = (HUMAN, *levels(self.ruleset))
        for side in SIDES:
            self._army_choice(ui, column, side)
            across = 4 if len(players) <= 4 else 3
            for start in range(0, len(players), across):
                row = column.take(40)
                for place, player in enumerate(players[start : start + across]):
                    pitch = (row.width + 5) / across
                    box = FRect(row.left + place * pitch, row.top + 2, pitch - 5, 35)
                    tip = "" if player == HUMAN else f"The computer plays {SIDE_NAMES[side]}"
                    seat = partial(self.players.__setitem__, side, player)
                    toggle(ui, box, player.capitalize(), self.players[side] == player, seat, tip=tip)
            column.gap(12)
        if self._matchup:
            self._verdict(ui, column, self._matchup)
        if self.ruleset.switches:
            column.divider(6)
            column.caption("Optional rules and rulings")
            column.paragraph("Click a name to read its rule.", SMALL)
            column.gap(8)
        for switch in self.ruleset.switches:
            Form(self.app).switch(column, switch.label, switch.rule, switch.on(self.setup), partial(self.flip, switch))
