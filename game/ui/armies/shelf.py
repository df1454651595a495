"""The player's saved armies: new, copy, rename, and delete with a way back."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pygame
from msgspec.structs import replace
from pygame import FRect

from game import catalog
from game.content.armies import ArmyList, army_of
from game.content.errors import disk_error
from game.content.folders import armies_dir, unused_file
from game.engine.hooks.recruiting import free_name
from game.engine.setup import SIDES, Setup
from game.ui import lengths, theme
from game.ui.armies.bench import Bench
from game.ui.armies.builder import Builder
from game.ui.armies.poses import Poses
from game.ui.kit.forms import Form, Item
from game.ui.kit.page import Page
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import HEADING, QUIET, SMALL, Style
from game.ui.kit.widgets import Column, Scroll, button, plate
from game.ui.layer import Layer, commanded, neighbour

if TYPE_CHECKING:
    from game.ui.app import App

_ROW, _WIDEST, _FIGURE = 92, 1240, 56
_BIN = ".deleted"


def open_armies(app: "App", path: Path | None = None) -> None:
    """The list, or with a path that army in the builder."""
    shelf = Shelf(app)
    if path:
        shelf.edit(path)
    else:
        app.show(shelf)


class Shelf(Layer):
    keys = (
        (
            "Your armies",
            (("Left, Right", "Another rule set"), ("Ctrl+Z", "Bring back a deleted army"), ("Esc", "Menu")),
        ),
    )

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self._form, self._scroll = Form(app), Scroll()
        self._shipped = catalog.shipped()
        self._tabs = {
            name: ruleset.title
            for name, ruleset in catalog.rulesets().items()
            if any(it.scenario.ruleset == name and ruleset.recruiting.offers(it.profiles) for it in self._shipped)
        }
        self._deleted: list[tuple[Path, ArmyList[Any]]] = []
        self._fresh = ""  # the name that the latest new army was given
        self._reload()
        self.tab = next((army.ruleset for army in self.armies.values()), next(iter(self._tabs)))

    @cached_property
    def _scenarios(self) -> Sequence[Setup]:
        return [*self._shipped, *catalog.own_scenarios().good.values()]

    def _reload(self) -> None:
        listing = catalog.own_armies()
        self.armies, self._faults = listing.good, listing.faults
        self._benches: dict[Path, tuple[Bench, Poses]] = {}

    def _return(self, bench: Bench) -> None:
        if bench.army == ArmyList(ruleset=bench.army.ruleset, name=self._fresh):  # begun, and left as it was
            _moved(bench.path, bench.path.parent / _BIN)
        self._reload()
        self.app.show(self)

    def edit(self, path: Path) -> None:
        army = catalog.load_army(path)
        self.tab = army.ruleset
        bench = Bench(path, army, self._scenarios)
        self.app.show(Builder(self.app, bench, partial(self._return, bench)))

    def _store(self, army: ArmyList[Any]) -> Path:
        army = replace(army, name=free_name(army.name, self.armies.values()))
        path = catalog.store_army(army, unused_file(armies_dir(), army.name))
        self._reload()
        return path

    def _new(self) -> None:
        self._fresh = free_name("New army", self.armies.values())
        self.edit(self._store(ArmyList(ruleset=self.tab, name=self._fresh)))

    def _borrow(self, source: tuple[int, int]) -> None:
        self.edit(self._store(army_of(catalog.rulesets()[self.tab], self._scenarios[source[0]], source[1])))

    def _offer_armies(self, under: FRect) -> None:
        items = [
            Item(
                (number, side), army.name, f"{len(army.units)} unit{'s' * (len(army.units) != 1)}", setup.scenario.title
            )
            for number, setup in enumerate(self._scenarios)
            for side, army in zip(SIDES, setup.scenario.armies, strict=True)
            if setup.scenario.ruleset == self.tab
        ]
        self._form.offer(under, items, self._borrow)

    def _rename(self, bench: Bench, name: str) -> None:
        bench.rename(name)
        self._reload()
        self.app.toast(bench.unsaved or bench.notice)

    def _delete(self, path: Path) -> None:
        self._deleted.append((_moved(path, path.parent / _BIN), self.armies[path]))
        self._reload()

    def _restore(self) -> None:
        if self._deleted:
            path, army = self._deleted[-1]
            _moved(path, armies_dir())
            self._deleted.pop()
            self.tab = army.ruleset
            self._reload()

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.app.to_menu()
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self.tab = neighbour(list(self._tabs), self.tab, event)
        elif event.key == pygame.K_z and commanded(event):
            self._restore()

    def draw(self, ui: Painter) -> None:
        page = Page(ui, "Your armies")
        page.tabs([Item(name, title) for name, title in self._tabs.items()], self.tab, partial(setattr, self, "tab"))
        with self._scroll.pane(ui, page.body, max(24, (page.body.width - _WIDEST) / 2)) as column:
            self._list(ui, column)
        page.left_button("Back", self.app.to_menu)
        page.main_button("New army", self._new)
        box: FRect = page.right_button("Start from a scenario's army", lambda: self._offer_armies(box))
        if self._deleted:
            page.left_button(f"Bring back {self._deleted[-1][1].name}", self._restore)

    def _list(self, ui: Painter, column: Column) -> None:
        column.gap(18)
        paths = [path for path, army in self.armies.items() if army.ruleset == self.tab]
        for path in paths:
            self._row(ui, column.take(_ROW), path)
        if not paths:
            column.gap(160)
            column.paragraph(f"You have no army for {self._tabs[self.tab]} yet", HEADING, align="centre")
            column.paragraph("Build one from nothing, or start from the army of any scenario.", QUIET, align="centre")
            column.gap(40)
        if self._faults:
            column.caption("Files that could not be read")
        for fault in self._faults:
            column.paragraph(str(fault), Style(13.5, theme.DANGER))
            column.gap(6)

    def _row(self, ui: Painter, row: FRect, path: Path) -> None:
        if not ui.shows(row):
            return
        if path not in self._benches:
            bench = Bench(path, self.armies[path], self._shipped)
            self._benches[path] = bench, Poses(bench.ruleset, bench.yard)
        bench, poses = self._benches[path]
        lengths.spare(bench.army)
        name, row.height = bench.army.name, row.height - 10
        plate(ui, row, False, ui.hot(row, name, partial(self.edit, path)))
        ui.text(name, FRect(row.left + 20, row.top + 14, 360, 28), HEADING)
        facts = FRect(row.left + 20, row.top + 44, 360, 22)
        used = ui.text(
            f"{bench.points:,} points · {len(bench.units)} unit{'s' * (len(bench.units) != 1)}", facts, QUIET
        )
        ui.text("breaks a limit" * bool(bench.breaches), facts.move(used + 12, 0), SMALL.tinted(theme.DANGER))
        poses.new_frame()
        kinds = {unit.profile: unit for unit in sorted(bench.sound, key=bench.cost, reverse=True)}
        for place, unit in enumerate(list(kinds.values())[: int((row.width - 750) // (_FIGURE + 4))]):
            poses.picture(ui, FRect(row.left + 390 + place * (_FIGURE + 4), row.top + 13, _FIGURE, _FIGURE), unit)
        field = FRect(row.left + 12, row.top + 10, 368, 34)
        actions: dict[str, Action] = {
            "Edit": partial(self.edit, path),
            "Rename": self._form.field(field, "Army name", name, partial(self._rename, bench)),
            "Copy": partial(self._store, bench.army),
            "Delete": partial(self._delete, path),
        }
        for place, (label, action) in enumerate(actions.items()):
            box = FRect(row.right - 352 + place * 86, row.centery - 18, 80, 36)
            button(ui, box, label, action, "quiet" if place else "plain")


def _moved(path: Path, folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return path.rename(unused_file(folder, path.stem))
    except OSError as error:
        raise disk_error("moved", path, error) from error
