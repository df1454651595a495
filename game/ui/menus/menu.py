"""The first screen. Each of the others is imported only when it is asked for, so that this one appears quickly."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game import catalog
from game.saves import latest_autosave
from game.ui.board.sprites import art
from game.ui.input.bindings import key_of
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import CAPTION, SMALL, Style
from game.ui.kit.widgets import FADED, Column
from game.ui.layer import ENTER, Layer, neighbour
from game.ui.menus.backdrop import backdrop
from game.ui.menus.house_rules import HouseRulesDialog, fault_note
from game.ui.menus.saves import LoadDialog, progress
from game.ui.theme import BACKDROP, DANGER, EDGE, GOLD, MUTED, PANEL, RAISED, TEXT, mix

if TYPE_CHECKING:
    from game.ui.app import App

_WIDTH, _HEIGHT, _ROW, _TILE, _GAP = 540, 680, 54, 42, 8


@dataclass(frozen=True)
class Door:
    label: str
    action: Action | None
    detail: str = ""


class Menu(Layer):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        latest = latest_autosave()
        learn = Door("Learn to play", self._lessons, "A five-minute guided battle for each rule set")
        new_battle = Door("New battle", self._picker, "Choose a scenario and an opponent")
        self.main = [
            Door("Continue", partial(app.resume, latest.path), progress(latest)) if latest else Door("Continue", None),
            learn,
            new_battle,
            Door("Quick battle", self._quick_battle, "Forces and a table for a points total"),
        ]
        self.groups = {
            "Study": [
                Door("Puzzles", self._puzzles, "Set positions with one best play"),
                Door("Coverage table", app.open_table, "Arcs, threats and odds"),
                Door("Balance lab", self._lab, "Bots play many games, to see what is fair"),
                Door("Rulebook", self._rulebook, "Every rule, and where it comes from"),
            ],
            "Make your own": [
                Door("Armies", self._armies, "Build an army, or design a Titan"),
                Door("Scenario editor", self._editor, "Tables, terrain, fortresses and missions"),
                Door("Import", self._import, "An army list from BattleScribe or New Recruit, or a Universal VTT map"),
                Door("House rules", self._house_rules, "Change or add units, weapons and tables"),
            ],
            "Game": [
                Door("Load", lambda: app.open(LoadDialog(app)), "Resume a saved battle, or watch its replay"),
                Door("Settings", app.open_settings, "Size, sound, speed, units and keys"),
                Door("Quit", app.quit),
            ],
        }
        self.focus = self.main[0] if latest else new_battle if app.settings.completed else learn
        self._count_faults()

    def _armies(self) -> None:
        from game.ui.armies.shelf import open_armies

        open_armies(self.app)

    def _picker(self) -> None:
        from game.ui.newbattle.picker import Picker

        self.app.show(Picker(self.app))

    def _quick_battle(self) -> None:
        from game.ui.newbattle.quick import QuickBattle

        self.app.show(QuickBattle(self.app))

    def _editor(self) -> None:
        from game.ui.editor.screen import open_editor

        open_editor(self.app)

    def _import(self) -> None:
        from game.ui.importing.browser import Browser

        self.app.open(Browser(self.app))

    def _lab(self) -> None:
        from game.ui.lab.screen import LabScreen

        self.app.show(LabScreen(self.app))

    def _lessons(self) -> None:
        from game.ui.coach.lessons import open_lessons

        open_lessons(self.app)

    def _puzzles(self) -> None:
        from game.ui.coach.puzzles import open_puzzles

        open_puzzles(self.app)

    def _rulebook(self) -> None:
        from game.ui.menus.rulebook import Rulebook

        self.app.open(Rulebook(self.app))

    def _house_rules(self) -> None:
        self.app.open(HouseRulesDialog(self.app, self._count_faults))

    def _count_faults(self) -> None:
        self._warning = fault_note(len(catalog.house_rules(scenarios=()).faults))

    def _doors(self) -> list[Door]:
        return [door for doors in (self.main, *self.groups.values()) for door in doors if door.action]

    def key(self, event: pygame.Event) -> None:
        doors, groups = self._doors(), [group for group in self.groups.values() if group]
        place = next((place for place, group in enumerate(groups) if self.focus in group), None)
        if event.key in (pygame.K_UP, pygame.K_DOWN):
            self.focus = neighbour(doors, self.focus, event)
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT) and place is not None:
            beside = neighbour(groups, groups[place], event)
            self.focus = beside[min(groups[place].index(self.focus), len(beside) - 1)]
        elif event.key in ENTER and self.focus.action:
            self.focus.action()

    def draw(self, ui: Painter) -> None:
        ui.surface.blit(backdrop(ui.surface.size))
        left, top = ui.area.width * 0.06, ui.area.centery - _HEIGHT / 2
        ui.image(art("emblem", ui.px(104), 0), FRect(left, top, 104, 104))
        ui.text("TITANFIELD", FRect(left + 120, top + 4, 520, 70), Style(56, bold=True))
        ui.text("Tabletop battles, with the referee built in", FRect(left + 123, top + 72, 520, 26), Style(16, MUTED))
        column = Column(ui, FRect(left, top + 136, _WIDTH, 0))
        for door in self.main:
            row = column.take(_ROW).inflate(-44, 0)
            column.gap(_GAP)
            used = self._door(ui, row.inflate(44, 0), row, door, 19) + 16
            colour = mix(GOLD, BACKDROP, 0.8) if door is self.focus else MUTED
            ui.text(door.detail, FRect(row.left + used, row.top, row.width - used, _ROW), SMALL.tinted(colour), "right")
        width = (_WIDTH + _GAP) / len(self.groups) - _GAP
        for place, (caption, doors) in enumerate(self.groups.items()):
            tiles = Column(ui, FRect(left + place * (width + _GAP), column.y + 12, width, 0))
            ui.text(caption.upper(), tiles.take(26).move(2, 0), CAPTION)
            for door in doors:
                tile = tiles.take(_TILE)
                tiles.gap(_GAP)
                self._door(ui, tile, tile.inflate(-28, 0), door, 15.5)
        warning = Column(ui, FRect(left + 2, top + _HEIGHT - 18, _WIDTH, 0))
        warning.paragraph(self._warning, Style(14, DANGER), self._house_rules)
        about = self.focus.detail if self.focus not in self.main else ""
        ui.text(
            about or f"{key_of('keys')} lists the keys",
            FRect(left + 2, top + _HEIGHT - 44, _WIDTH, 24),
            Style(14, MUTED),
        )

    def _door(self, ui: Painter, box: FRect, words: FRect, door: Door, size: float) -> float:
        """Gives its label's width."""
        ui.hot(box, door.label, door.action, hover=partial(setattr, self, "focus", door) if door.action else None)
        lit = door is self.focus
        ui.fill(box, GOLD if lit else RAISED if door.action else PANEL, 10, None if lit else EDGE)
        return ui.text(door.label, words, Style(size, BACKDROP if lit else TEXT if door.action else FADED, bold=True))
