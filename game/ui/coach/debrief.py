"""The debrief of a finished battle. Its figures come in while it is shown."""

from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.bots.players import HUMAN
from game.catalog import Game
from game.debrief.luck import NORMAL_SHARE, LuckMeter
from game.debrief.mistakes import MOST_MISTAKES, Critic, Mistake
from game.debrief.strength import Strengths, strength_by_turn
from game.dice.streams import SeededDice
from game.engine.battle import Battle
from game.engine.overlays import Ink, Trail
from game.engine.setup import SIDE_NAMES, SIDES
from game.slices import Job, Sliced
from game.ui import theme
from game.ui.battle.bars import verdict
from game.ui.board.camera import Camera
from game.ui.board.renderer import BoardRenderer, scene_of
from game.ui.kit.page import Page
from game.ui.kit.painter import Painter
from game.ui.kit.plots import Axis, Dot, Series, interval_bar, line_chart
from game.ui.kit.type import BODY, QUIET, SMALL, STRONG, Style
from game.ui.kit.widgets import PANEL_PAD, Column, Scroll, button, meter, titled_panel
from game.ui.layer import Layer

if TYPE_CHECKING:
    from game.ui.app import App

_GAP, _LUCK = 16, 270
_INKS: tuple[Ink, Ink] = "fault", "route"  # of what was played, and of what was better
_COSTS = (
    "Against the hard bot's choice, in army points, whatever the dice then did."
    " A figure in the bot's reason is by its own yardstick, and is not the cost."
)
_PICTURE = 230, 160
_SLICE = 0.025  # seconds of each frame


class Debrief(Layer):
    """It judges the humans' decisions, or everyone's if only bots played."""

    def __init__(self, app: "App", battle: Battle, players: tuple[str, str]) -> None:
        super().__init__(app)
        self.battle = battle
        self.players = players
        self.strengths: list[Strengths] = []
        self.meter = LuckMeter(self.battle)
        self.critic = Critic(self.battle, [side for side in SIDES if players[side] == HUMAN] or SIDES)
        self._battle_screen = app.screen
        self._jobs = [Job(self._chart()), Job(self.critic.review()), Job(self.meter.measure())]
        self._scroll = Scroll()
        self._pictures: dict[object, pygame.Surface] = {}

    @property
    def busy(self) -> bool:
        return not all(job.done for job in self._jobs)

    def update(self, dt: float) -> None:
        unfinished = [job for job in self._jobs if not job.done]
        for job in unfinished:
            job.work(_SLICE / len(unfinished))

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self._back()

    def play_again(self, mistake: Mistake) -> None:
        """On a copy, with new dice, so the finished battle and its debrief stay as they are."""
        again = self.battle.fork(SeededDice(self.battle.seed))
        again.rewind(mistake.moment)
        first, second = (HUMAN if side == mistake.side else player for side, player in enumerate(self.players))
        self.app.play(Game(again, (first, second)))
        self.app.toast(f"You played “{mistake.played}” here. H shows the better play.")

    def draw(self, ui: Painter) -> None:
        page, outcome = Page(ui, "Debrief"), self.battle.outcome
        summary = f"{self.battle.setup.scenario.title}. {verdict(outcome.winner)}. {outcome.reason}" if outcome else ""
        ui.text(summary, page.head.move(0, 2), QUIET)
        body = page.body.inflate(-48, -2 * _GAP)
        chart = FRect(body.left, body.top, body.width * 0.46, body.height - _LUCK - _GAP)
        self._strength(ui, titled_panel(ui, chart, "Strength by turn"))
        self._luck(ui, titled_panel(ui, FRect(body.left, chart.bottom + _GAP, chart.width, _LUCK), "Luck"))
        rest = FRect(chart.right + _GAP, body.top, body.width - chart.width - _GAP, body.height)
        self._mistakes(ui, titled_panel(ui, rest, "The costliest decisions"))
        page.left_button("Back to the board", self._back)
        page.right_button("Main menu", self.app.to_menu)

    def _back(self) -> None:
        self.app.show(self._battle_screen)

    def _chart(self) -> Sliced[None]:
        self.strengths = yield from strength_by_turn(self.battle)

    def _strength(self, ui: Painter, box: FRect) -> None:
        if not self.strengths:
            return
        series = []
        for side in SIDES:
            line = [(turn, left[side]) for turn, left in enumerate(self.strengths)]
            dots = [Dot(x, y, tip=f"{SIDE_NAMES[side]}, {_turn(x).lower()}: {y:,.0f} points") for x, y in line]
            series.append(
                Series(theme.SIDES[side], line, dots=dots, label=self.battle.setup.scenario.armies[side].name)
            )
        turns = Axis(0, max(1, len(self.strengths) - 1), shown=_turn, whole=True)
        line_chart(ui, box, turns, Axis(0, 1.05 * max(1, *map(max, self.strengths)), "Army points left"), series)

    def _luck(self, ui: Painter, box: FRect) -> None:
        column = Column(ui, box)
        if self.meter.progress < 1:
            _progress(column, "Rolling every action again…", self.meter.progress)
            return
        sides = self.meter.sides
        reach = 1.15 * max(1, *(max(abs(luck.gain), luck.normal_reach) for luck in sides))
        for side, luck in enumerate(sides):
            style = QUIET if luck.normal else STRONG.tinted(theme.GOLD)
            column.pair(SIDE_NAMES[side], luck.verdict, STRONG.tinted(theme.SIDE_TEXT[side]), style)
            normal = -luck.normal_reach, luck.normal_reach
            interval_bar(ui, column.take(24), Axis(-reach, reach), luck.gain, normal, theme.SIDES[side], mark=0)
            harm = f"{abs(luck.gain):,.0f} points {'more' if luck.gain >= 0 else 'less'} harm than average dice"
            column.paragraph(f"It did {harm}. Up to {normal[1]:,.0f} either way is normal.", Style(13.5))
            column.gap(12)
        about = f"Each action was rolled again, saves and all. About {NORMAL_SHARE:.0%} of battles are in the band."
        column.paragraph(about, SMALL)

    def _mistakes(self, ui: Painter, box: FRect) -> None:
        critic = self.critic
        with self._scroll.pane(ui, box.inflate(2 * PANEL_PAD, 0), PANEL_PAD) as column:
            if critic.progress < 1:
                _progress(column, "Going over every decision…" + " So far:" * bool(critic.mistakes), critic.progress)
            else:
                column.paragraph(_COSTS, SMALL)
            for mistake in critic.mistakes:
                column.divider(10)
                self._mistake(ui, column, mistake)
            if critic.progress == 1 and len(critic.mistakes) < MOST_MISTAKES:
                column.divider(10)
                column.paragraph(f"No {'other ' if critic.mistakes else ''}decision cost anything.", QUIET)

    def _mistake(self, ui: Painter, column: Column, mistake: Mistake) -> None:
        whole, column = (
            column,
            Column(ui, FRect(column.x + _PICTURE[0] + 14, column.y, column.width - _PICTURE[0] - 14, 0)),
        )
        picture = FRect((whole.x, whole.y), _PICTURE)
        key = mistake.moment, ui.pixels(picture).size
        if key not in self._pictures:
            self._pictures[key] = _picture(self.battle, mistake, key[1], ui.scale)
        ui.image(self._pictures[key], picture)
        row = column.take(40)
        button(ui, FRect(row.right - 128, row.top, 128, 34), "Play it again", partial(self.play_again, mistake))
        words = FRect(row.left, row.top - 2, row.width - 136, 19)
        ui.text(f"{SIDE_NAMES[mistake.side]}: {mistake.when}", words, STRONG.tinted(theme.SIDE_TEXT[mistake.side]))
        ui.text(f"It cost about {mistake.cost:,.0f} points", words.move(0, 19), SMALL)
        for caption, colour, paragraphs in (
            ("Played", theme.DANGER, [(mistake.played, BODY)]),
            (
                "Better",
                theme.SIDE_TEXT[0],
                [(mistake.better.words, BODY), (mistake.better.reason, Style(13.5, theme.REASON))],
            ),
        ):
            ui.text(caption, FRect(column.x, column.y, 60, BODY.line), QUIET.tinted(colour))
            beside = Column(ui, FRect(column.x + 64, column.y, column.width - 64, 0))
            for text, style in paragraphs:
                beside.paragraph(text, style)
            column.y = beside.y + 3
        whole.y = max(column.y, picture.bottom)


def _picture(battle: Battle, mistake: Mistake, size: tuple[int, int], scale: float) -> pygame.Surface:
    """The position, closed in on both answers."""
    surface = pygame.Surface(size, depth=32)
    camera = Camera(battle.setup.scenario.table.size, surface.get_rect())
    marks = [Trail(ink, way) for ink, way in zip(_INKS, mistake.ways, strict=True) if len(way) > 1]
    camera.frame([point for way in mistake.ways for point in way])
    scene = scene_of(battle.ruleset, mistake.world, overlays=tuple(marks))
    BoardRenderer(battle.setup, battle.ruleset.length_unit, lettering=False).draw(surface, camera, scene, 0.8 * scale)
    return surface


def _progress(column: Column, words: str, share: float) -> None:
    column.paragraph(words, QUIET)
    column.gap(8)
    meter(column.ui, column.take(6), share, theme.GOLD)


def _turn(turn: float) -> str:
    return f"Turn {turn:.0f}" if turn else "Start"
