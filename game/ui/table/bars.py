"""The bar that steps through a battle's moments, and the handles of the selected thing."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.engine.decisions import Option
from game.geometry.plane import Point, bearing, step
from game.ui.board.camera import Camera
from game.ui.coverage.controls import chooser
from game.ui.coverage.icons import icon
from game.ui.kit.desk import panel
from game.ui.kit.painter import Painter
from game.ui.kit.widgets import button
from game.ui.table.hand import Grip
from game.ui.table.moments import Moments
from game.ui.theme import BACKDROP, GOLD, SHIELD, TEXT, Colour

if TYPE_CHECKING:
    from game.ui.app import App

_GRIPS: dict[Grip, Colour] = {"turn": GOLD, "twist": SHIELD, "size": TEXT}


def moment_bar(app: "App", box: FRect, moments: Moments, go: Callable[[int], None]) -> None:
    ui, index = app.ui, moments.index
    panel(ui, box, "moment bar", "bottom")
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
