"""Gives each event to the shortcuts, or else to the widget under the pointer, or else to the topmost layer."""

from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from game.geometry.plane import Point, distance
from game.ui.input.shortcuts import MOUSE, Shortcuts
from game.ui.kit.painter import Hotspot

if TYPE_CHECKING:
    from game.ui.app import App

_DOUBLE_CLICK_PIXELS = 8


class Router:
    def __init__(self, app: "App") -> None:
        self.app = app
        self.same_spot = False  # whether the last press was where the one before it had been
        self._shortcuts = Shortcuts(app)
        self._pressed: Hotspot | None = None
        self._last_press: Point = (-99, -99)

    def route(self, event: pygame.Event) -> None:
        if self._shortcuts.take(event):
            return
        app, top, ui = self.app, self.app.top, self.app.ui
        top.notice(event)
        app.speaker.notice(event)
        zooming = event.type == pygame.MOUSEWHEEL and not app.modifiers and ui.under_pointer() is None
        ui.inputs += event.type != pygame.MOUSEMOTION and not zooming  # these leave the panels as they are
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN):
            app.toast("")
        if event.type in MOUSE:
            app.pixel = event.pos
            ui.pointer = ui.units(event.pos)
            self._mouse(event, ui.under_pointer())
        elif event.type == pygame.MOUSEWHEEL:
            if wheel := next((wheel for box, wheel in reversed(ui.wheels) if box.collidepoint(ui.pointer)), None):
                ui.inputs += 1
                wheel(event.precise_y)
            elif ui.under_pointer() is None:
                top.mouse(event)
        elif event.type == pygame.DROPFILE:
            from game.ui.importing.arrivals import receive

            receive(app, Path(event.file))
        elif event.type == pygame.WINDOWFOCUSLOST:
            app.modifiers = 0
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
            app.modifiers = event.mod
            if event.type == pygame.KEYDOWN:
                top.key(event)

    def _mouse(self, event: pygame.Event, spot: Hotspot | None) -> None:
        app, top, pressed = self.app, self.app.top, self._pressed
        if event.type == pygame.MOUSEBUTTONDOWN:
            self.same_spot = distance(event.pos, self._last_press) <= _DOUBLE_CLICK_PIXELS
            self._last_press = event.pos
            if spot is None:
                top.mouse(event)
            elif event.button == pygame.BUTTON_LEFT and not (spot.answers and app.stray_click):
                self._pressed = spot
                if spot.drag:
                    spot.drag()
            return
        top.mouse(event)
        if event.type == pygame.MOUSEMOTION:
            if follow := (pressed.drag if pressed else spot and spot.hover):
                app.ui.inputs += 1
                follow()
        elif event.button == pygame.BUTTON_LEFT:
            self._pressed = None
            if pressed and spot and spot.name == pressed.name and spot.box.colliderect(pressed.box) and spot.action:
                app.speaker.play("click")
                spot.action()
