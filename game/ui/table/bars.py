"""The bars above and below the free table, and the handles of the selected thing."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.engine.decisions import Option
from game.geometry.plane import Point, bearing, step
from game.ui.board.camera import Camera
from game.ui.coverage.controls import chooser
from game.ui.coverage.icons import icon
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import HEADING, QUIET, SMALL
from game.ui.kit.widgets import Column, button, button_width
from game.ui.table.hand import Grip
from game.ui.table.moments import Moments
from game.ui.theme import BACKDROP, EDGE, GOLD, PANEL, SHIELD, TEXT, Colour

if TYPE_CHECKING:
    from game.ui.app import App

Link = tuple[str, str, Action | None]  # label, tip, action
_GRIPS: dict[Grip, Colour] = {"turn": GOLD, "twist": SHIELD, "size": TEXT}


def top_bar(ui: Painter, box: FRect, title: str, links: Sequence[Link], heading: str = "Coverage table") -> None:
    ui.fill(box, PANEL)
    ui.rule(box.left, box.bottom - 1, box.width, 0, EDGE)
    ui.hot(box, "top bar")
    right = box.right - 8
    for label, tip, action in reversed(links):
        width = button_width(ui, label) - 6
        right -= width
        button(ui, FRect(right, box.centery - 16, width, 32), label, action, "quiet", tip=tip)
    left = 16 + ui.text(heading, FRect(16, box.top, 200, box.height), HEADING) + 20
    ui.text(title, FRect(left, box.top + 1, right - left - 12, box.height), QUIET)


def hint_bar(ui: Painter, box: FRect, hints: tuple[str, str], buttons: Sequence[Link]) -> None:
    """The first button is the gold one."""
    ui.fill(box, PANEL)
    ui.rule(box.left, box.top, box.width, 0, EDGE)
    ui.hot(box, "hint bar")
    right = box.right - 4
    for index, (label, tip, action) in enumerate(buttons):
        width = button_width(ui, label)
        right -= width + 8
        button(ui, FRect(right, box.centery - 18, width, 36), label, action, "plain" if index else "primary", tip=tip)
    width = right - box.left - 28
    lines = [(line, SMALL.tinted(TEXT)) for line in ui.wrap(hints[0], SMALL, width)]
    lines += [(line, SMALL) for line in ui.wrap(hints[1], SMALL, width) if line]
    column = Column(ui, FRect(box.left + 16, box.centery - len(lines[:4]) * 8.5, width, 0))
    for line, style in lines[:4]:
        ui.text(line, column.take(17), style)


def moment_bar(app: "App", box: FRect, moments: Moments, go: Callable[[int], None]) -> None:
    ui, index = app.ui, moments.index
    ui.fill(box, PANEL)
    ui.rule(box.left, box.bottom - 1, box.width, 0, EDGE)
    ui.hot(box, "moment bar")
    row = box.inflate(-24, -14)
    button(
        ui, FRect(row.topleft, (78, row.height)), "Earlier", (lambda: go(index - 1)) if index else None, tip="Page Up"
    )
    later = (lambda: go(index + 1)) if index + 1 < len(moments.all) else None
    button(ui, FRect(row.right - 78, row.top, 78, row.height), "Later", later, tip="Page Down")

    def options() -> list[Option]:
        return [Option(str(place), f"{it.when}: {it.what}") for place, it in enumerate(moments.all)]

    now = moments.all[index]
    chooser(app, row.inflate(-168, 0), "Moment", options, f"{now.when}: {now.what}", lambda place: go(int(place)))


def draw_grips(ui: Painter, camera: Camera, centre: Point, grips: dict[Grip, Point]) -> None:
    for grip in ("twist", "turn"):
        if grip in grips:
            knob = camera.to_screen(grips[grip])
            stalk = step(knob, bearing(grips[grip], centre), ui.px(50 if grip == "twist" else 24))
            pygame.draw.aaline(ui.surface, _GRIPS[grip], stalk, knob, ui.px(2))
    for grip, at in grips.items():
        x, y = ui.units(camera.to_screen(at))
        ui.image(_knob(grip, ui.px(11)), FRect(x - 11, y - 11, 22, 22))


@lru_cache(maxsize=12)
def _knob(grip: Grip, radius: int) -> pygame.Surface:
    knob = pygame.Surface((2 * radius + 2, 2 * radius + 2), pygame.SRCALPHA)
    middle = knob.get_rect().center
    pygame.draw.aacircle(knob, BACKDROP, middle, radius)
    pygame.draw.aacircle(knob, _GRIPS[grip], middle, 0.86 * radius)
    picture = icon(grip, round(1.3 * radius), BACKDROP)
    knob.blit(picture, picture.get_rect(center=middle))
    return knob
