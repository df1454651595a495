"""A unit's options, beside a live picture of the model and its arcs."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from pygame import FRect

from game.engine.hooks.recruiting import Amount, Entry, OneOf, Setting, Tick
from game.ui.armies.arcs import ArcPictures, ink_of
from game.ui.armies.bench import Bench, sentence
from game.ui.armies.poses import Poses
from game.ui.kit.forms import CONTROL, Form, Item, button_row, check_box, labelled, segments
from game.ui.kit.painter import Painter
from game.ui.kit.type import BODY, QUIET, SMALL, STRONG
from game.ui.kit.widgets import Column, Scroll
from game.ui.theme import DANGER

if TYPE_CHECKING:
    from game.ui.app import App

_LABELS = 0.33
_MOST_SEGMENTS = 4


class Designer:
    def __init__(self, app: "App", bench: Bench, poses: Poses) -> None:
        self._app, self._bench, self._poses, self._form = app, bench, poses, Form(app)
        self._scroll, self._arcs = Scroll(), ArcPictures(bench.ruleset.length_unit)
        self._settings: tuple[object, list[tuple[Setting, list[Item[int]], int | None]]] = None, []
        self._shown: int | None = None

    def has_mounts(self, unit: Entry) -> bool:
        settings = self._bench.recruiting.settings(self._bench.yard, unit, ())
        return any(isinstance(setting, OneOf) and setting.mount for setting in settings)

    def draw(self, ui: Painter, box: FRect, number: int) -> None:
        bench, unit = self._bench, self._bench.units[number]
        if number != self._shown:
            self._shown, self._scroll.offset = number, 0
        form = FRect(box.topleft, (max(430, box.width * 0.52), box.height))
        with self._scroll.pane(ui, form) as column:
            rename = partial(self._rename, number)
            self._form.text(labelled(column, "Name", _LABELS), "Unit name", unit.name, rename)
            if bench.costs[number] is None:
                for breach in (breach for breach in bench.breaches if breach.unit == number):
                    opener = partial(self._app.show_rule, breach.rule) if breach.rule else None
                    column.paragraph(sentence(breach.cause), BODY.tinted(DANGER), opener)
                column.paragraph("It may come from a house rule that has since been removed.", QUIET)
            else:
                self._options(ui, column, number)
            self._buttons(column, number)
        if bench.costs[number] is not None:
            picture = FRect(form.right, box.top, box.right - form.right - 14, box.height - 6)
            self._arcs.draw(ui, picture, self._poses.of(unit))

    def _rename(self, number: int, name: str) -> None:
        self._bench.change(number, replace(self._bench.units[number], name=name))

    def _buttons(self, column: Column, number: int) -> None:
        bench = self._bench
        column.gap(10)
        button_row(
            column,
            ("Copy", "", partial(bench.copy, number)),
            ("Up", "", partial(bench.move, number, -1) if number else None),
            ("Down", "", partial(bench.move, number, 1) if number + 1 < len(bench.units) else None),
            ("Remove", "", partial(bench.remove, number)),
        )
        column.gap(4)

    def _listed(self, number: int) -> list[tuple[Setting, list[Item[int]], int | None]]:
        """Each setting, with its variants priced and the present one's place among them."""
        bench, unit = self._bench, self._bench.units[number]
        if self._settings[0] != (bench.units, number):
            listed = []
            for setting in bench.recruiting.settings(bench.yard, unit, bench.sound):
                variants = setting.variants if isinstance(setting, OneOf) else ()
                items = [
                    Item(place, it.label, " · ".join(filter(None, (it.detail, self._price(unit, it.unit)))), it.heading)
                    for place, it in enumerate(variants)
                ]
                listed.append((setting, items, next((n for n, it in enumerate(variants) if it.unit == unit), None)))
            self._settings = (bench.units, number), listed
        return self._settings[1]

    def _price(self, old: Entry, new: Entry) -> str:
        extra = self._bench.cost(new) - self._bench.cost(old)
        return f"{extra:+,} points" if extra else ""

    def _options(self, ui: Painter, column: Column, number: int) -> None:
        unit, change, heading = self._bench.units[number], partial(self._bench.change, number), ""

        def take(setting: OneOf, place: int) -> None:
            change(setting.variants[place].unit)

        def count(setting: Amount, value: int) -> None:
            change(setting.changed(value))

        def flip(setting: Tick, _: bool) -> None:
            change(setting.flipped)

        for setting, items, present in self._listed(number):
            if setting.heading != heading:
                heading = setting.heading
                column.gap(4)
                column.caption(heading)
            name = f"{heading}: {setting.label}".removeprefix(": ")
            if isinstance(setting, Tick):
                price = self._price(unit, setting.flipped)
                check_box(ui, column.take(CONTROL), setting.label, setting.on, partial(flip, setting), price)
                continue
            rule = partial(self._app.show_rule, setting.rule) if setting.rule else None
            box = labelled(column, setting.label, _LABELS, "Click to read the rule" if rule else "", rule)
            if isinstance(setting, Amount):
                self._form.number(
                    box, name, setting.value, partial(count, setting), setting.low, setting.high, setting.step
                )
                column.paragraph(setting.note, SMALL)
                column.gap(6 * bool(setting.note))
            elif isinstance(setting, OneOf):
                if ink := ink_of(self._poses.of(unit).guns, setting.mount):
                    ui.disc((box.left - 11, box.centery), 4.5, ink)
                wanted = sum(ui.measure(item.label, STRONG) + 14 for item in items)
                if present is not None and 1 < len(items) <= _MOST_SEGMENTS and wanted < box.width:
                    segments(ui, box, items, present, partial(take, setting))
                else:
                    self._form.choice(box, name, items, present, partial(take, setting), setting.prompt or "Choose")
