"""Asking what was rolled on the table."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import pygame
from pygame import FRect

from game.dice.rolls import Direction, Faces, Roll
from game.engine.events import Die, wanted
from game.geometry.plane import bearing, step
from game.ui.battle.control import Control
from game.ui.input.bindings import action_of, key_of
from game.ui.kit.dice import die_width, draw_die
from game.ui.kit.painter import Painter
from game.ui.kit.type import CAPTION, HEADING, SMALL, STRONG
from game.ui.kit.widgets import Column, button
from game.ui.theme import BACKDROP, EDGE, GOLD, MUTED, PANEL, RAISED

if TYPE_CHECKING:
    from game.ui.app import App

_WIDTH, _PAD, _SLOT, _FACE, _GAP, _DIAL = 620, 16, 28, 40, 6, 120
_MOST_SLOTS, _MOST_FACES = 54, 20
_DIGITS = {key: digit for digit in range(10) for key in (pygame.K_0 + digit, getattr(pygame, f"K_KP{digit}"))}


class DiceTray:
    """It lies on the board while the battle waits for a roll. The dice are given one at a time, in order."""

    def __init__(self, app: "App", control: Control) -> None:
        self.app = app
        self.control = control
        self.faces: list[int] = []
        self._digits = 0  # of a face that may need more of them
        self._roll: object = None
        self._height = 0.0

    @property
    def roll(self) -> Roll[Any] | None:
        control = self.control
        roll = None if control.playback.backlog else control.battle.awaited_roll
        key = control.battle.restores, len(control.battle.history.tape)
        if key != self._roll:
            self._roll, self.faces, self._digits = key, [], 0
        return roll

    def key(self, event: pygame.Event) -> bool:
        if (roll := self.roll) is None:
            return False
        if event.key in _DIGITS:
            self._type(roll, _DIGITS[event.key])
        elif action_of(event, "battle") == "remove":
            self._take_back()
        elif action_of(event, "battle") == "confirm":
            if self._digits:
                self._add(roll, self._digits)
            elif len(self.faces) == len(roll.sides()):
                self._give()
        else:
            return False
        return True

    def draw(self, ui: Painter, board: FRect) -> None:
        if (roll := self.roll) is None:
            return
        box = FRect(0, 0, min(_WIDTH, board.width - 16), self._height)
        box.bottomleft = board.left + 8, board.bottom - 6
        ui.fill(box, PANEL, 10, GOLD)
        ui.hot(box, "dice tray")
        column = Column(ui, box.inflate(-2 * _PAD, -20))
        sides, done = roll.sides(), len(self.faces)
        ui.text("REAL DICE", column.take(18), CAPTION.tinted(GOLD))
        column.pair(wanted(roll), _spelt(roll), HEADING, STRONG, partial(self.app.show_rule, roll.rule))
        column.gap(6)
        self._slots(column, roll)
        if isinstance(roll, Direction):
            self._dial(column, roll)
        else:
            self._keypad(column, roll, sides[min(done, len(sides) - 1)])
        row = column.take(34)
        button(
            ui,
            FRect(row.right - 130, row.top, 130, 34),
            "Confirm",
            self._give if done == len(sides) else None,
            "primary",
            key_of("confirm"),
        )
        button(ui, FRect(row.right - 268, row.top, 130, 34), "Roll for me", self.control.throw)
        button(ui, FRect(row.left, row.top, 110, 34), "Take back", self._take_back if done or self._digits else None)
        height = column.y - box.top + 12
        ui.unsettled |= abs(height - self._height) > 0.5
        self._height = height

    def _type(self, roll: Roll[Any], digit: int) -> None:
        sides = roll.sides()
        if len(self.faces) == len(sides):
            return
        most, names = sides[len(self.faces)], _names(roll)
        if names and most < 10:
            if str(digit) in names:
                self._add(roll, names.index(str(digit)) + 1)
            return
        face = 10 * self._digits + digit or (10 if most == 10 else 0)  # a D10 shows its ten as 0
        if 0 < face <= most:
            self._digits = face
            if 10 * face > most:
                self._add(roll, face)

    def _add(self, roll: Roll[Any], face: int) -> None:
        self._digits = 0
        if len(self.faces) < len(roll.sides()):
            self.faces.append(face)

    def _take_back(self) -> None:
        if self._digits:
            self._digits = 0
        else:
            del self.faces[-1:]

    def _give(self) -> None:
        self.control.throw(tuple(self.faces))

    def _slots(self, column: Column, roll: Roll[Any]) -> None:
        ui, sides = column.ui, roll.sides()
        first = len(self.faces) // _MOST_SLOTS * _MOST_SLOTS if len(sides) > _MOST_SLOTS else 0
        dice = [_die(roll, face, most) for face, most in zip(self.faces, sides, strict=False)]
        place = _flowing(column, _SLOT)
        for index in range(first, min(len(sides), first + _MOST_SLOTS)):
            if index < len(dice):
                draw_die(ui, dice[index], place(die_width(ui, dice[index], _SLOT)))
            else:
                box, next_up = place(_SLOT), index == len(dice)
                ui.fill(box, BACKDROP, 6, GOLD if next_up else EDGE)
                ui.text(str(self._digits) if next_up and self._digits else "", box, STRONG, "centre")
        column.gap(10)

    def _keypad(self, column: Column, roll: Roll[Any], most: int) -> None:
        ui, names = column.ui, _names(roll)
        faces = [names.index(name) + 1 for name in dict.fromkeys(names)] or range(1, most + 1)
        if len(faces) > _MOST_FACES:
            column.paragraph(f"Type a number from 1 to {most}, and press {key_of('confirm')}.", SMALL)
        else:
            column.paragraph("Click each die's face." if names else "Click each die's face, or type it.", SMALL)
            column.gap(4)
            place = _flowing(column, _FACE)
            for face in faces:
                die = _die(roll, face, most)
                box = place(die_width(ui, die, _FACE))
                if ui.hot(box, f"face {die.shows or face}", partial(self._add, roll, face)):
                    ui.fill(box.inflate(6, 6), GOLD, 10)
                draw_die(ui, die, box)
        column.gap(12)

    def _dial(self, column: Column, roll: Roll[Any]) -> None:
        ui = column.ui
        column.paragraph(
            "Click where the arrow points, as the board is shown. Or type degrees clockwise from the right.", SMALL
        )
        box = column.take(_DIAL + 12)
        dial = FRect(box.centerx - _DIAL / 2, box.top + 2, _DIAL, _DIAL)
        pointed = round(bearing(dial.center, ui.pointer)) % 360 or 360

        def point() -> None:
            self.faces, self._digits = [round(bearing(dial.center, ui.pointer)) % 360 or 360], 0

        over = ui.hot(dial, "compass", point)
        ui.disc(dial.center, _DIAL / 2, RAISED)
        for angle in range(0, 360, 30):
            ui.disc(step(dial.center, angle, _DIAL / 2 - 8), 2, MUTED)
        for angle, colour in (*([(pointed, MUTED)] if over else []), *((face, GOLD) for face in self.faces)):
            for far in range(0, _DIAL // 2 - 12, 2):
                ui.disc(step(dial.center, angle, far), 4 - 6 * far / _DIAL, colour)


def _flowing(column: Column, height: float) -> Callable[[float], FRect]:
    """Gives boxes of the widths asked for, in as many rows as they need."""
    row = column.take(height)

    def place(width: float) -> FRect:
        nonlocal row
        if width > row.width:
            column.gap(_GAP)
            row = column.take(height)
        box = FRect(row.topleft, (width, height))
        row = FRect(box.right + _GAP, row.top, row.width - width - _GAP, height)
        return box

    return place


def _names(roll: Roll[Any]) -> tuple[str, ...]:
    return getattr(roll, "names", ())


def _die(roll: Roll[Any], face: int, sides: int) -> Die:
    return Die(face, sides, shows=_names(roll)[face - 1] if _names(roll) else "")


def _spelt(roll: Roll[Any]) -> str:
    """Such as 2D6 + D4."""
    sides: Faces = roll.sides()
    if _names(roll) or isinstance(roll, Direction):
        return "One die" if len(sides) == 1 else f"{len(sides)} dice"
    return " + ".join(f"{sides.count(most) if sides.count(most) > 1 else ''}D{most}" for most in dict.fromkeys(sides))
