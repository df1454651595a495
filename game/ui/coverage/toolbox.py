"""The tool in hand and the pinned ones: what they put on the board, and their panel."""

import dataclasses
import time
from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING

import pygame
from msgspec.structs import replace
from pygame import FRect

from game.engine.overlays import Tag
from game.engine.ruleset import RuleSet
from game.engine.world import World
from game.geometry.plane import Point
from game.ui.board.scene import Scene
from game.ui.coverage.blasts import Scatter, Templates
from game.ui.coverage.controls import LABEL, fitted, icon_button
from game.ui.coverage.fire import Arcs, Probe, Reach
from game.ui.coverage.icons import icon
from game.ui.coverage.legend import Legend, draw_legend, laid_out
from game.ui.coverage.lens import Lens, Study
from game.ui.coverage.maps import Army, HeatLens, Threat
from game.ui.coverage.measures import Protractor, Ruler
from game.ui.coverage.odds import Odds
from game.ui.input.bindings import PICKS, action_of, key_of, shifted
from game.ui.kit.desk import panel
from game.ui.kit.painter import Painter
from game.ui.kit.type import HEADING, QUIET, SMALL, Style
from game.ui.kit.widgets import Column, Scroll, plate, toggle
from game.ui.theme import EDGE, GOLD, MUTED, TEXT
from game.ui.viewing.pointing import Pointer

if TYPE_CHECKING:
    from game.ui.app import App

KINDS: tuple[type[Lens], ...] = (Arcs, Army, Threat, Probe, Reach, Templates, Scatter, Odds, Ruler, Protractor)
_ACROSS, _TILE, _PIN_ROW, _MOST_PIN_ROWS, _MOST_LEGENDS = 5, 50, 28, 5, 4
_NAME = Style(11.5, MUTED)
TURN_STEP, FINE_TURN_STEP = 15, 1


def turn_of(event: pygame.Event, verb: str = "turn") -> float:
    """The angle that a key turns, or twists, something by; or 0."""
    way = {f"{verb}-left": -1, f"{verb}-right": 1}.get(action_of(event, "table"), 0)
    return float(way * (FINE_TURN_STEP if shifted(event) else TURN_STEP))


class Toolbox:
    def __init__(self, ruleset: RuleSet, world: World) -> None:
        self.study = Study(ruleset, world)
        self.tools = {kind: kind(self.study) for kind in KINDS}
        self.active: Lens | None = None
        self.pins: list[Lens] = []
        self._scroll, self._pin_scroll = Scroll(), Scroll()
        self._turn = 0

    @property
    def shown(self) -> list[Lens]:
        """A pin that shows the same as the tool in hand is left out."""
        twin = self._twin()
        return [*(lens for lens in self.pins if lens is not twin), *filter(None, [self.active])]

    @property
    def busy(self) -> bool:
        return any(lens.busy for lens in self.shown)

    @property
    def legends(self) -> list[Legend]:
        """Those of one kind share a key, so only the latest is given."""
        return list(self._legends().values())

    def _legends(self) -> dict[Lens, Legend]:
        shown = self.shown
        found = dict({lens.name: (lens, lens.legend) for lens in shown if lens.legend}.values())
        for lens in [lens for lens in shown if lens.heat and lens.heat.whole][1:]:
            found[lens] = dataclasses.replace(found[lens], title=f"Stripes: {found[lens].title}")
        return found

    @property
    def state(self) -> Hashable:
        """All that can change the panel with no click or key."""
        return self.active and self.active.state, tuple(lens.title for lens in self.pins)

    def put_away(self) -> None:
        """After a fault: let go of all that might raise it again at the next frame."""
        self.tools = {kind: kind(self.study) for kind in KINDS}
        self.active, self.pins = None, []

    def take(self, kind: type[Lens] | None) -> None:
        self.active = self.tools[kind] if kind else None
        self._scroll.offset = 0

    def flip(self, kind: type[Lens]) -> None:
        self.take(None if self.active is self.tools[kind] else kind)

    def is_on(self, kind: type[Lens]) -> bool:
        return self.tools[kind] in self.shown

    def flip_map(self, kind: type[HeatLens]) -> None:
        """Turn a heat map on or off, and leave any other tool in hand."""
        lens = self.tools[kind]
        if not self.is_on(kind):
            self.pins.append(lens)
            return
        self.pins = [pin for pin in self.pins if pin is not lens]
        if self.active is lens:
            self.take(None)

    def pin(self) -> None:
        """Keep what the tool in hand shows, or stop keeping it."""
        if twin := self._twin():
            self.pins.remove(twin)
        elif (lens := self.active) and lens.title:
            self.pins.append(lens if lens.single else lens.pinned())

    def pick(self, piece: str | None) -> None:
        if piece and piece in self.study.models:
            (self.active or self.tools[Arcs]).pick(piece)

    def hover(self, pointer: Pointer) -> None:
        if self.active:
            self.active.hover(pointer)

    def key(self, event: pygame.Event) -> bool:
        if (action := action_of(event, "table")) in PICKS:
            self.flip(KINDS[PICKS.index(action)])
        elif action == "pin":
            self.pin()
        else:
            return bool(self.active and turn_of(event) and self.active.turn(turn_of(event)))
        return True

    def work(self, seconds: float) -> None:
        """Slow work gets about this long. The inquiries take turns, so that a long one starves no other."""
        deadline = time.perf_counter() + seconds
        self.refresh()
        if inquiries := [inquiry for lens in self.shown for inquiry in lens.inquiries.values() if inquiry.busy]:
            self._turn += 1
            inquiries[self._turn % len(inquiries)].run(deadline)

    def finish(self) -> None:
        self.refresh()
        while self.busy:
            self.work(1)
            self.refresh()

    def refresh(self) -> None:
        for lens in self.shown:
            lens.refresh()

    def over(self, scene: Scene) -> Scene:
        self.refresh()
        shown = self.shown
        # The board would pull a label that is out of view to its edge, where it would seem to mean something else.
        marks = (it for lens in shown for it in lens.marks if not isinstance(it, Tag) or self.study.in_view(it.at))
        heats = sorted((lens.heat for lens in shown if lens.heat), key=lambda heat: not heat.whole)
        fields = (*(lens.fields for lens in shown if lens.fields), *scene.fields)
        return replace(scene, overlays=(*marks, *scene.overlays), heats=tuple(heats), fields=fields)

    def draw_legends(self, ui: Painter, corner: Point, width: float, at: Point | None) -> None:
        """From their bottom left corner. A map's legend also reads out the spot that the cursor is `at`."""
        legends = list(self._legends().items())[-_MOST_LEGENDS:]
        boxes = laid_out(ui, [legend for _, legend in legends], width)
        for (lens, legend), box in zip(legends, boxes, strict=True):
            reading = lens.reading(at) if isinstance(lens, HeatLens) else ""
            draw_legend(ui, box.move(corner[0], corner[1] - boxes[-1].bottom), legend, reading)

    def draw_panel(self, app: "App", box: FRect) -> None:
        ui = app.ui
        panel(ui, box, "tools", "left")
        head = Column(ui, FRect(box.left + 16, box.top + 12, box.width - 32, 0))
        self._tiles(ui, head)
        pins = FRect(box.left, 0, box.width, 38 + _PIN_ROW * min(len(self.pins), _MOST_PIN_ROWS) if self.pins else 0)
        pins.bottom = box.bottom
        if lens := self.active:
            row = head.take(42)
            used = ui.text(lens.name, row, HEADING)
            if lens.working:
                ui.text("working…", row.move(used + 10, 1), SMALL.tinted(GOLD))
            tip = "Keep this on the table while you use other tools"
            pin = FRect(row.right - 92, row.centery - 14, 92, 28)
            toggle(ui, pin, "Pinned" if self._twin() else "Pin", self._twin() is not None, self.pin, key_of("pin"), tip)
        with self._scroll.pane(ui, FRect(box.left, head.y, box.width, pins.top - head.y)) as column:
            if lens:
                lens.panel(app, column)
            else:
                column.gap(10)
                column.paragraph("Pick a tool. Pin it to keep it on the table while you use another.", QUIET)
            column.gap(8)
        if self.pins:
            self._pin_list(ui, pins)

    def _tiles(self, ui: Painter, column: Column) -> None:
        pitch = (column.width + 4) / _ACROSS
        for index, kind in enumerate(KINDS):
            row, place = divmod(index, _ACROSS)
            tile = FRect(column.x + place * pitch, column.y + row * (_TILE + 4), pitch - 4, _TILE)
            on = self.active is self.tools[kind]
            plate(
                ui,
                tile,
                on,
                ui.hot(tile, kind.name, partial(self.flip, kind), f"{kind.purpose} ({key_of(PICKS[index])})"),
            )
            ui.image(icon(kind.icon, ui.px(24), GOLD if on else TEXT), FRect(tile.left, tile.top + 5, tile.width, 24))
            words = FRect(tile.left, tile.top + 31, tile.width, 16)
            ui.text(kind.name, words, _NAME.tinted(TEXT) if on else _NAME, "centre")
            if any(type(pin) is kind for pin in self.pins):
                ui.disc((tile.right - 8, tile.top + 8), 3, GOLD)
        column.gap(2 * _TILE + 6)

    def _pin_list(self, ui: Painter, box: FRect) -> None:
        ui.rule(box.left + 16, box.top, box.width - 32, 0, EDGE)
        Column(ui, box.inflate(-32, -12)).caption("Pinned")
        with self._pin_scroll.pane(ui, FRect(box.left, box.top + 28, box.width, box.height - 36)) as column:
            for number, lens in enumerate(self.pins, 1):
                row = column.take(_PIN_ROW)
                ui.image(icon(lens.icon, ui.px(16), GOLD), FRect(row.topleft, (16, row.height)))
                words = FRect(row.left + 24, row.top, row.width - 50, row.height)
                fitted(ui, lens.title or f"{lens.name}: its piece has left the table", words, LABEL)
                cross = FRect(row.right - 22, row.top, 24, row.height)
                icon_button(ui, cross, f"Remove pin {number}", "close", partial(self.pins.remove, lens))

    def _twin(self) -> Lens | None:
        lens = self.active
        return next(
            (pin for pin in self.pins if type(pin) is type(lens) and lens and pin.identity == lens.identity), None
        )
