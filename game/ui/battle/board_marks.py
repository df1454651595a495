"""What the screen itself draws over the board: a ghost's handle, banners and messages."""

import pygame
from pygame import FRect

from game.engine.events import Event
from game.geometry.plane import Point, bearing, step
from game.ui.board.camera import Camera
from game.ui.kit.dice import die_width, draw_die
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import BODY, SMALL, STRONG, Style
from game.ui.kit.widgets import Column
from game.ui.theme import BACKDROP, DANGER, GOLD, PANEL, SIDE_TEXT, SIDES

_DIE, _MOST_DICE = 30, 12


def draw_handle(ui: Painter, camera: Camera, handle: tuple[Point, Point] | None) -> None:
    if handle is None:
        return
    heading, knob = bearing(*handle), camera.to_screen(handle[1])
    pygame.draw.aaline(ui.surface, GOLD, step(knob, heading, -ui.px(24)), knob, ui.px(2))
    ui.disc(ui.units(knob), 10, BACKDROP)
    ui.disc(ui.units(knob), 8.5, GOLD)
    arrow = [step(knob, heading + angle, ui.px(far)) for angle, far in ((0, 6), (130, 5), (230, 5))]
    pygame.draw.polygon(ui.surface, BACKDROP, arrow)


def draw_banner(ui: Painter, board: FRect, event: Event | None) -> None:
    """A new turn's name, or the dice that have just been thrown."""
    if event is None or not (event.tone == "phase" or event.dice):
        return
    style = STRONG if event.dice else Style(22, SIDE_TEXT[event.side], bold=True)
    dice = [(die, die_width(ui, die, _DIE)) for die in event.dice] if len(event.dice) <= _MOST_DICE else []
    words = min(ui.measure(event.text, style), board.width * 0.4)
    box = FRect(0, 0, words + sum(width + 5 for _, width in dice) + (42 if dice else 40), 48)
    box.midtop = board.centerx, board.top + 40
    ui.fill(box, PANEL, 10, SIDES[event.side])
    ui.text(event.text, FRect(box.left + 20, box.top, words, box.height), style)
    x = box.left + words + 32
    for die, width in dice:
        draw_die(ui, die, FRect(x, box.centery - _DIE / 2, width, _DIE))
        x += width + 5


def draw_message(ui: Painter, board: FRect, words: str, dismiss: Action) -> None:
    width = min(620, board.width - 40)
    box = FRect(0, 0, width, len(ui.wrap(words, BODY, width - 28)) * BODY.line + SMALL.line + 20)
    box.midtop = board.centerx, board.top + 96
    ui.fill(box, PANEL, 10, DANGER)
    ui.hot(box, "message", dismiss)
    column = Column(ui, box.inflate(-28, -20))
    column.paragraph(words)
    column.paragraph("Click to dismiss.", SMALL)
