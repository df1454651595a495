"""The battle screen, with a replay's controls in place of the prompt bar."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.bots.players import HUMAN, USUAL_BOT
from game.catalog import Game
from game.engine.setup import SIDE_NAMES, SIDES
from game.geometry.plane import Point
from game.ui import theme
from game.ui.battle.bars import verdict
from game.ui.battle.guide import Guide
from game.ui.battle.screen import BattleScreen
from game.ui.coach.debrief import Debrief
from game.ui.input.bindings import action_of, with_keys
from game.ui.kit.desk import panel
from game.ui.kit.dialogs import Choice, ListMenu, Message
from game.ui.kit.forms import slider
from game.ui.kit.painter import Action, Painter
from game.ui.kit.signs import sign
from game.ui.kit.type import QUIET, Style
from game.ui.kit.widgets import button, plate
from game.ui.menus.keys import LOOKING
from game.ui.replay.reel import Reel

if TYPE_CHECKING:
    from game.ui.app import App

Sign = Sequence[Sequence[Point]]
_STEP: Sign = (((-3, -6), (3, 0), (-3, 6)),)
_TURN: Sign = (((-6, -6), (0, 0), (-6, 6)), ((1, -6), (7, 0), (1, 6)))
_PLAY: Sign = (((-3, -6), (6, 0), (-3, 6), (-3, -6)), ((-1, -3), (3, 0), (-1, 3), (-1, -2)))
_PAUSE: Sign = (((-3.5, -6), (-3.5, 6)), ((3.5, -6), (3.5, 6)))
_KEYS = (
    ("{play}", "Play or pause"),
    ("{step-back step-on}", "One action back or forward"),
    ("{earlier later}", "One turn back or forward"),
    ("{start end}", "The start or the end"),
    ("{play-on}", "Play on from here"),
)


class _Recording(Guide):
    @property
    def halted(self) -> bool:
        return True


class ReplayScreen(BattleScreen):
    scope = "replay"
    tray_room = 0
    keys = (("Watching", _KEYS), ("Looking", LOOKING))

    def __init__(self, app: "App", game: Game) -> None:
        super().__init__(app, game.battle, (USUAL_BOT, USUAL_BOT), _Recording(game.battle))
        self.players = game.players or (HUMAN, USUAL_BOT)
        self.reel = Reel(game.battle, self.control.playback)

    @property
    def busy(self) -> bool:
        return super().busy or self.reel.playing

    def update(self, dt: float) -> None:
        self.reel.update()
        super().update(dt)

    def key(self, event: pygame.Event) -> None:
        reel = self.reel
        actions: dict[str, Action] = {
            "play": reel.play_or_pause,
            "step-back": partial(reel.step, False),
            "step-on": partial(reel.step, True),
            "earlier": partial(reel.skip_turn, False),
            "later": partial(reel.skip_turn, True),
            "start": partial(reel.seek, reel.stops[0]),
            "end": partial(reel.seek, reel.stops[-1]),
            "play-on": self._offer_seats,
        }
        if act := actions.get(action_of(event, self.scope)):
            act()
        else:
            super().key(event)

    def pause(self) -> None:
        app, battle = self.app, self.control.battle
        debrief = Choice("Debrief", lambda: app.show(Debrief(app, battle, self.players)))
        choices = [
            Choice("Resume"),
            *([debrief] if battle.outcome else []),
            Choice("Open on the coverage table", self.studies.open_table),
            Choice("Settings", app.open_settings),
            Choice("Main menu", app.to_menu),
            Choice("Quit", app.quit),
        ]
        app.open(ListMenu(app, "Replay", choices))

    def draw_prompt(self, ui: Painter, box: FRect, shown: object) -> None:
        reel, outcome = self.reel, self.control.battle.outcome
        panel(ui, box, "replay bar", "top")
        self._timeline(ui, FRect(box.left + 12, box.top + 2, box.width - 24, 36))
        row = FRect(box.left + 20, box.top + 42, 42, 34)
        for name, strokes, action in (
            ("A turn back ({earlier})", _mirrored(_TURN), partial(reel.skip_turn, False)),
            ("An action back ({step-back})", _mirrored(_STEP), partial(reel.step, False)),
            (
                "Pause ({play})" if reel.playing else "Play ({play})",
                _PAUSE if reel.playing else _PLAY,
                reel.play_or_pause,
            ),
            ("An action forward ({step-on})", _STEP, partial(reel.step, True)),
            ("A turn forward ({later})", _TURN, partial(reel.skip_turn, True)),
        ):
            plate(ui, row, strokes in (_PLAY, _PAUSE), ui.hot(row, name.partition(" (")[0], action, with_keys(name)))
            for line in strokes:
                sign(ui, row.center, line, theme.TEXT, 2.6)
            row = row.move(48, 0)
        play_on = FRect(box.right - 196, row.top, 180, 34)
        button(ui, play_on, "Play on from here", self._offer_seats if reel.can_branch else None, "primary")
        words = f"Action {reel.index} of {len(reel.stops) - 1}"
        if reel.at_end and outcome:
            words = f"{verdict(outcome.winner)}. {outcome.reason}"
        room = FRect(row.left + 10, row.top, play_on.left - row.left - 22, 34)
        ui.text(self.studies.hint or words, room, QUIET)

    def _timeline(self, ui: Painter, box: FRect) -> None:
        reel, last, written = self.reel, len(self.reel.stops) - 1, 0.0
        track = FRect(box.left, box.top + 14, box.width, 22)
        for place, number in reel.turns.items():
            x = track.left + 9 + (track.width - 18) * reel.stops.index(place) / last
            ui.rule(x, box.top + 6, 0, 18, theme.MUTED)
            if written < x < box.right - 24:
                written = x + 6 + ui.text(str(number), FRect(x + 4, box.top + 3, 24, 14), Style(11.5, theme.MUTED))
        slider(ui, track, "Timeline", reel.index, lambda index: reel.seek(reel.stops[index]), 0, last, 1)

    def _offer_seats(self) -> None:
        self.reel.playing = False
        bot = next((player for player in self.players if player != HUMAN), USUAL_BOT)
        seats = {f"As {SIDE_NAMES[side]}, against {bot}": (bot, HUMAN) if side else (HUMAN, bot) for side in SIDES}
        seats["Hot-seat"] = HUMAN, HUMAN
        usual_first = sorted(seats.items(), key=lambda seat: seat[1] != self.players)
        choices = [Choice(label, partial(self._play_on, players)) for label, players in usual_first]
        self.app.open(ListMenu(self.app, "Play on from here", [*choices, Choice("Cancel")]))

    def _play_on(self, players: tuple[str, str]) -> None:
        if battle := self.reel.branch():
            self.app.play(Game(battle, players))
        else:
            self.app.open(Message(self.app, "Nothing is left to decide", "Step back, and play on from there."))


def _mirrored(strokes: Sign) -> Sign:
    return [[(-x, y) for x, y in line] for line in strokes]
