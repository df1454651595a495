"""Quick battle: a rule set, a points total and an opponent, and the game picks the forces and the table."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game import catalog
from game.bots.players import HUMAN, usual_bot
from game.catalog import Game
from game.content.errors import ContentError
from game.content.forces import cost
from game.drafts import shelf
from game.drafts.quick import quick_battle
from game.engine.ruleset import RuleSet
from game.engine.setup import SIDE_NAMES, SIDES, Setup
from game.slices import Job
from game.ui import theme
from game.ui.editor.screen import edit
from game.ui.kit.forms import CONTROL, Form, Item, labelled, segments
from game.ui.kit.page import Page
from game.ui.kit.painter import Painter
from game.ui.kit.type import QUIET, SMALL, STRONG, TITLE, Style
from game.ui.kit.widgets import Column, Scroll
from game.ui.layer import ENTER, Layer
from game.ui.menus.house_rules import house_note
from game.ui.newbattle.choices import player_items, seated, table_size
from game.ui.viewing.thumbnail import Thumbnail

if TYPE_CHECKING:
    from game.ui.app import App

_CHOICES, _FORCES = 330, 320
_SLICE = 0.025  # seconds of each frame
_FEWEST_POINTS, _MOST_SEED = 250, 999_999


class QuickBattle(Layer):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.form = Form(app)
        self.setup: Setup | None = None
        self.side, self.seed = 0, 0
        self._job: Job[Setup] | None = None
        self._trouble, self._house = "", catalog.house_rules(())
        self._map = Thumbnail()
        self._choices, self._forces = Scroll(), Scroll()
        self.ruleset = next(iter(catalog.rulesets().values()))
        self.opponent = usual_bot(self.ruleset)
        self.choose(self.ruleset)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def choose(self, ruleset: RuleSet) -> None:
        self.ruleset, self.points = ruleset, ruleset.drafting.totals[1]
        self.opponent = seated(self.opponent, ruleset)
        self.reroll()

    def reroll(self) -> None:
        self._make(self.points, catalog.new_seed() % _MOST_SEED)

    def _make(self, points: int, seed: int) -> None:
        self.points, self.seed, self.setup, self._trouble = points, seed, None, ""
        self._job = Job(quick_battle(self.ruleset, points, seed))

    def update(self, dt: float) -> None:
        job, self._job = self._job, None
        if job is None:
            return
        try:
            job.work(_SLICE)
        except ContentError as error:
            self._trouble = str(error)
        self.setup, self._job = job.result, None if job.done else job

    def start(self) -> None:
        if self.setup:
            players = (self.opponent, HUMAN) if self.side else (HUMAN, self.opponent)
            self.app.play(Game(catalog.new_battle(self.setup), players))

    def _edit(self) -> None:
        assert self.setup is not None
        edit(self.app, shelf.copy_of(self.setup, loose=True))

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.app.to_menu()
        elif event.key in ENTER:
            self.start()
        elif event.key == pygame.K_r:
            self.reroll()

    def draw(self, ui: Painter) -> None:
        page, setup = Page(ui, "Quick battle"), self.setup
        page.tabs([Item(ruleset, ruleset.title) for ruleset in catalog.rulesets().values()], self.ruleset, self.choose)
        body = page.body.inflate(0, -28)
        with self._choices.pane(ui, FRect(8, body.top, _CHOICES, body.height)) as column:
            self._draw_choices(ui, column)
        middle = FRect(_CHOICES + 16, body.top, body.width - _CHOICES - _FORCES - 24, body.height)
        if setup:
            self._draw_table(ui, middle, setup)
            with self._forces.pane(ui, FRect(middle.right, body.top, _FORCES, body.height)) as column:
                self._draw_forces(column, setup)
        else:
            words = Column(ui, FRect(middle.left + 40, middle.centery - 20, middle.width - 80, 0))
            words.paragraph(self._trouble or "Mustering the forces…", Style(16, theme.MUTED), align="centre")
        page.left_button("Back", self.app.to_menu)
        page.main_button("Start battle", self.start if setup else None, key="Enter")
        page.right_button("Reroll", self.reroll, "R", "Other forces and table")
        tip = "Open it in the scenario editor, to change it or to save it"
        page.right_button("Edit", self._edit if setup else None, tip=tip)

    def _draw_choices(self, ui: Painter, column: Column) -> None:
        def spend(points: int) -> None:
            self._make(points, self.seed)

        column.caption("Points")
        totals = [Item(total, f"{total:,}") for total in self.ruleset.drafting.totals]
        segments(ui, column.take(CONTROL + 4), totals, self.points, spend)
        column.gap(6)
        self.form.number(
            labelled(column, "Or exactly"), "Points", self.points, spend, _FEWEST_POINTS, 2 * totals[-1].value, 250
        )
        column.gap(10)
        column.caption("You play")
        roles = self.ruleset.recruiting.roles
        sides = [
            Item(side, f"{SIDE_NAMES[side]}: {roles[side].lower()}" if roles else SIDE_NAMES[side]) for side in SIDES
        ]
        segments(ui, column.take(CONTROL + 4), sides, self.side, partial(setattr, self, "side"))
        column.gap(16)
        column.caption("Against")
        players = player_items(self.ruleset)
        self.form.choice(column.take(CONTROL), "Opponent", players, self.opponent, partial(setattr, self, "opponent"))
        column.gap(16)
        column.caption("Seed")
        self.form.number(column.take(CONTROL), "Seed", self.seed, partial(self._make, self.points), 0, _MOST_SEED, 1)
        column.gap(6)
        column.paragraph("The same points and seed always give the same table and forces. The dice are new.", SMALL)

    def _draw_table(self, ui: Painter, box: FRect, setup: Setup) -> None:
        scenario, column = setup.scenario, Column(ui, box)
        table = scenario.table
        picture = column.take(min(box.height - 56, box.width * table.depth / table.width))
        self._map.draw(ui, picture, self.ruleset, setup)
        facts = f"{table_size(setup)}, {scenario.rounds} turns"
        Column(ui, FRect(box.left + 16, column.y + 8, box.width - 32, 0)).pair(scenario.title, facts, TITLE, QUIET)

    def _draw_forces(self, column: Column, setup: Setup) -> None:
        names = {offer.unit.profile: offer.unit.name for offer in self.ruleset.recruiting.offers(setup.profiles)}
        if note := house_note(setup, self._house):
            column.paragraph(note, SMALL.tinted(theme.GOLD))
            column.gap(12)
        for side, army in enumerate(setup.scenario.armies):
            heading = STRONG.tinted(theme.SIDE_TEXT[side])
            points = cost(self.ruleset, setup, army.units)
            column.pair(f"{SIDE_NAMES[side]}: {army.name}", f"{points:,} points", heading, SMALL)
            column.gap(4)
            for name, count in Counter(names.get(unit.profile, unit.name) for unit in army.units).items():
                column.pair(name, f"\N{MULTIPLICATION SIGN} {count}" * (count > 1), Style(13.5), SMALL)
            column.gap(18)
