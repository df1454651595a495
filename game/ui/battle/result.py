"""How the battle ended, and who is left."""

from typing import TYPE_CHECKING

from pygame import FRect

from game import catalog
from game.catalog import Game
from game.engine.battle import Battle
from game.engine.components import Score
from game.engine.setup import SIDE_NAMES, SIDES
from game.ui import theme
from game.ui.battle.bars import verdict
from game.ui.board.renderer import art
from game.ui.coach.debrief import Debrief
from game.ui.kit.dialogs import Choice, Dialog
from game.ui.kit.painter import Painter
from game.ui.kit.type import BODY, HEADING, SMALL, STRONG, Style
from game.ui.kit.widgets import FADED, Column, meter

if TYPE_CHECKING:
    from game.ui.app import App


class Result(Dialog):
    width = 760

    def __init__(self, app: "App", battle: Battle, players: tuple[str, str]) -> None:
        def rematch() -> None:
            app.play(Game(catalog.new_battle(battle.setup), players))

        choices = (
            Choice("Debrief", lambda: app.show(Debrief(app, battle, players))),
            Choice("Replay", lambda: app.watch(Game(battle, players))),
            Choice("Look at the board"),
            Choice("Rematch", rematch),
            *(app.ways_back(battle.setup) or [Choice("Main menu", app.to_menu)]),
        )
        super().__init__(app, "", choices)
        self.battle = battle
        self.players = players
        self.rosters = [battle.ruleset.roster(battle.world, side) for side in SIDES]

    def body(self, ui: Painter, column: Column) -> None:
        outcome = self.battle.outcome
        assert outcome is not None
        colour = theme.TEXT if outcome.winner is None else theme.SIDE_TEXT[outcome.winner]
        ui.image(art("emblem", ui.px(84), outcome.winner), column.take(88))
        column.paragraph(verdict(outcome.winner), Style(34, colour, bold=True), align="centre")
        column.paragraph(outcome.reason, BODY.tinted(theme.MUTED), align="centre")
        column.divider(14)
        with column.halves(40) as halves:
            for side, part in enumerate(halves):
                self._side(ui, part, side)

    def _side(self, ui: Painter, column: Column, side: int) -> None:
        roster, heading = self.rosters[side], HEADING.tinted(theme.SIDE_TEXT[side])
        points = self.battle.world.the(Score).points[side]
        army = self.battle.setup.scenario.armies[side].name
        score = f"{points:,} {self.battle.ruleset.score_unit}{'s' * (points != 1)}"
        column.pair(f"{SIDE_NAMES[side]}: {army}", score, heading, STRONG)
        survivors = sum(entry.strength > 0 for entry in roster)
        column.paragraph(f"{self.players[side].capitalize()}. {survivors} of {len(roster)} survive.", SMALL)
        column.gap(8)
        for entry in roster:
            row = column.take(24)
            ui.text(
                entry.name,
                FRect(row.topleft, (row.width - 100, row.height)),
                BODY if entry.strength else BODY.tinted(FADED),
            )
            if entry.strength:
                meter(ui, FRect(row.right - 90, row.centery - 3, 90, 6), entry.strength, theme.SIDES[side])
            else:
                ui.text("lost", row, SMALL.tinted(FADED), "right")
