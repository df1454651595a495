"""A board with a camera. It knows no decisions, so the free table uses it too."""

from collections.abc import Hashable, Sequence

import pygame
from pygame import FRect

from game.engine.overlays import Ghost, Overlay
from game.engine.ruleset import RuleSet
from game.engine.setup import Setup
from game.engine.world import World
from game.geometry.plane import Point
from game.ui import lengths
from game.ui.board.camera import Camera
from game.ui.board.fields import Battery, Fields
from game.ui.board.renderer import BoardRenderer, Scene
from game.ui.input.bindings import WAYS
from game.ui.input.held import Held
from game.ui.kit.painter import Painter

TOGGLES = {"arcs": "Arc and sight", "scatter": "Scatter"}
_HIDES = {"arcs": ("arc", "dead"), "scatter": ("scatter",)}
_PAN_SPEED = 1.1  # viewport heights a second
_SWIPE_PIXELS = 40
_TOP_MARGIN = 10


class _RoomyCamera(Camera):
    """A fitted table leaves `spare` pixels of the viewport's height free, so that the tray hides none of it."""

    spare = 0

    @property
    def fitted_scale(self) -> float:
        return min(super().fitted_scale, max(1, self.viewport.height - self.spare) / self.table_size[1])


class Viewer:
    def __init__(self, ruleset: RuleSet, setup: Setup, spare: float) -> None:
        lengths.spare(setup.scenario)
        self._spare = spare
        self.ruleset = ruleset
        self.camera = _RoomyCamera(setup.scenario.table.size, pygame.Rect(0, 0, 800, 600))
        self.renderer = BoardRenderer(setup, ruleset.length_unit)
        self.on = set(TOGGLES)
        self.held = Held()  # the keys that pan
        self._arcs: tuple[Hashable, tuple[Fields, ...]] = None, ()

    @property
    def busy(self) -> bool:
        return bool(self.held.ways) or self.renderer.refining

    def length(self, value: float) -> str:
        unit = self.ruleset.length_unit
        return f"{value:.1f}".removesuffix(".0") + ('"' if unit == "in" else f" {unit}")

    def flip(self, toggle: str) -> None:
        self.on ^= {toggle}

    def notice(self, event: pygame.Event) -> None:
        self.held.notice(event)

    def fit(self) -> None:
        """The table sits high in its viewport, which leaves the spare room to the choices that appear below it."""
        camera = self.camera
        camera.fit()
        camera.pan(0, max(-camera.spare / 2, min(0, camera.viewport.top + _TOP_MARGIN - camera.table_rect.top)))

    def zoom(self, pixel: Point, steps: float) -> None:
        self.camera.zoom_at(pixel, steps)
        if steps < 0 and self.camera.scale == self.camera.fitted_scale:
            self.fit()

    def wheel(self, event: pygame.Event, pixel: Point) -> None:
        if abs(event.precise_x) > abs(event.precise_y):
            self.camera.pan(-event.precise_x * _SWIPE_PIXELS, 0)
        else:
            self.zoom(pixel, event.precise_y)

    def key(self, action: str, event: pygame.Event) -> bool:
        if action in TOGGLES:
            self.flip(action)
        elif way := WAYS.get(action.removeprefix("pan-")):
            self.held.press(event.key, way)
        elif action in ("zoom-in", "zoom-out"):
            self.zoom(self.camera.viewport.center, 1 if action == "zoom-in" else -1)
        elif action == "fit":
            self.fit()
        else:
            return False
        return True

    def update(self, dt: float) -> None:
        reach = _PAN_SPEED * dt * self.camera.viewport.height
        for across, down in self.held.ways.values():
            self.camera.pan(-across * reach, -down * reach)

    def arcs(self, world: World, piece: str) -> tuple[Fields, ...]:
        key = world, world.version, piece
        if "arcs" in self.on and self._arcs[0] != key:
            self._arcs = key, (Fields(Battery.of(self.ruleset, world, piece, self.ruleset.coverage.man_height)),)
        return self._arcs[1] if "arcs" in self.on else ()

    def visible(self, overlays: Sequence[Overlay]) -> tuple[Overlay, ...]:
        """Those that the toggles allow."""
        hidden = {ink for toggle, inks in _HIDES.items() if toggle not in self.on for ink in inks}
        return tuple(overlay for overlay in overlays if isinstance(overlay, Ghost) or overlay.ink not in hidden)

    def draw(self, ui: Painter, box: FRect, scene: Scene) -> None:
        camera, viewport = self.camera, ui.pixels(box)
        if viewport != camera.viewport:
            camera.spare = ui.px(self._spare)
            camera.resize(viewport)
            if camera.scale == camera.fitted_scale:
                self.fit()
        self.renderer.draw(ui.surface, camera, scene, ui.scale)
