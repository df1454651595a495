"""The builder's screen: the army and its limits, the catalogue or the designer, and a unit's card."""

from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game import catalog
from game.content import forces
from game.engine.hooks.recruiting import Offer, Units, carrier_of
from game.engine.setup import SIDE_NAMES, SIDES
from game.slices import Job
from game.ui import theme
from game.ui.armies.bench import POINTS_STEP, Bench, Breach, Terms, sentence
from game.ui.armies.catalogue import Catalogue
from game.ui.armies.designer import Designer
from game.ui.armies.poses import Poses
from game.ui.kit.dialogs import Choice, Message
from game.ui.kit.forms import CONTROL, Form, Item, segments
from game.ui.kit.page import Page
from game.ui.kit.painter import Action, Painter
from game.ui.kit.signs import sign, tick
from game.ui.kit.type import QUIET, SMALL, STRONG, Style
from game.ui.kit.widgets import Column, Scroll, button, meter, plate
from game.ui.layer import Layer, commanded, neighbour
from game.ui.newbattle.picker import Picker
from game.ui.viewing.sheets import draw_card

if TYPE_CHECKING:
    from game.ui.app import App

_ARMY, _CARD, _ROW = 320, 330, 54
_NOTES = 900
_SLICE = 0.01
_LEGAL = (150, 214, 130)


class Builder(Layer):
    takes_tab = True
    keys = (
        (
            "The army builder",
            (
                ("Up, Down", "Choose a unit"),
                ("Tab", "Between adding units and the unit's options"),
                ("Ctrl+D", "Copy the unit"),
                ("Delete", "Remove the unit"),
                ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
                ("Esc", "Back to your armies"),
            ),
        ),
    )

    def __init__(self, app: "App", bench: Bench, back: Action) -> None:
        super().__init__(app)
        self.bench, self._back, self._form = bench, back, Form(app)
        self._poses = Poses(bench.ruleset, bench.yard)
        self._catalogue, self._designer = Catalogue(bench, self._poses, self._add), Designer(app, bench, self._poses)
        self.adding = not bench.units
        self._army, self._limits, self._card = Scroll(), Scroll(), Scroll()
        self._filling: tuple[Units, Job[Units]] | None = None
        self._revealed: tuple[int | None, int] = bench.chosen, len(bench.units)

    @property
    def busy(self) -> bool:
        return self._filling is not None

    def update(self, dt: float) -> None:
        if self.bench.notice:
            self.app.toast(self.bench.notice)
            self.bench.notice = ""
        if self._filling is None:
            return
        (before, job), self._filling = self._filling, None
        job.work(_SLICE)
        if before != self.bench.units:
            return  # the player has edited the army meanwhile
        if job.result is None:
            self._filling = before, job
        elif len(job.result) == len(before):
            self.app.toast(f"Nothing more fits within {self.bench.target:,} points and the limits.")
        else:
            self.bench.recruit(job.result, len(before))

    def key(self, event: pygame.Event) -> None:
        bench, chosen = self.bench, self.bench.chosen
        if event.key == pygame.K_ESCAPE:
            self._leave_for(self._back)
        elif commanded(event) and event.key in (pygame.K_z, pygame.K_y):
            (bench.redo if event.key == pygame.K_y or event.mod & pygame.KMOD_SHIFT else bench.undo)()
        elif commanded(event) and event.key == pygame.K_s:
            bench.save()
            self.app.toast(bench.unsaved or f"Saved as {bench.path.name}")
        elif chosen is None:
            return
        elif event.key in (pygame.K_UP, pygame.K_DOWN):
            self._choose(neighbour(range(len(bench.units)), chosen, event))
        elif event.key == pygame.K_TAB:
            self.adding = not self.adding
        elif event.key == pygame.K_DELETE:
            bench.remove(chosen)
        elif commanded(event) and event.key == pygame.K_d:
            bench.copy(chosen)

    def leave(self) -> None:
        if self.bench.unsaved:
            self.bench.save()

    def _leave_for(self, onward: Action) -> None:
        self.leave()
        if self.bench.unsaved:
            choices = Choice("Stay"), Choice("Leave without saving", onward)
            self.app.open(Message(self.app, "The army could not be saved", self.bench.unsaved, choices))
        else:
            onward()

    def _add(self, offer: Offer) -> None:
        self.bench.add(offer.unit)
        self.adding = not self._designer.has_mounts(offer.unit)

    def _choose(self, number: int) -> None:
        self.bench.chosen, self.adding = number, False

    def _fill(self) -> None:
        bench, shown = self.bench, self._catalogue.faction
        faction = shown if shown in forces.factions(bench.ruleset, bench.yard) else ""
        self._filling = bench.units, Job(bench.filled(faction, catalog.new_seed()))

    def _show_notes(self) -> None:
        notes = Message(self.app, self.bench.army.name, self.bench.army.notes, (Choice("Close"),))
        notes.width = _NOTES
        self.app.open(notes)

    def _fight(self) -> None:
        bench, picker = self.bench, Picker(self.app)
        scenario = None if bench.terms.scenario is None else bench.scenarios[bench.terms.scenario].scenario
        picker.bring(bench.path, bench.army, bench.terms.side, bench.points, scenario)
        self.app.show(picker)

    def draw(self, ui: Painter) -> None:
        page, area, bench = Page(ui), ui.area, self.bench
        self._poses.new_frame()
        body = page.body
        for left, width in ((-1, _ARMY), (area.right - _CARD, _CARD)):
            ui.fill(FRect(left, body.top - 1, width + 1, body.height + 2), theme.PANEL, edge=theme.EDGE)
        self._head(ui)
        self._foot(ui, page)
        self._roll(ui, FRect(0, body.top + 8, _ARMY, body.height - 8))
        middle = FRect(_ARMY, body.top + 12, area.width - _ARMY - _CARD, body.height - 16)
        shown = (
            bench.units[bench.chosen] if bench.chosen is not None and bench.costs[bench.chosen] is not None else None
        )
        if self.adding or bench.chosen is None:
            self._catalogue.draw(ui, middle)
            shown = self._catalogue.pointed.unit if self._catalogue.pointed else shown
        else:
            self._designer.draw(ui, middle, bench.chosen)
        with self._card.pane(ui, FRect(middle.right, middle.top, _CARD, middle.height)) as column:
            if shown is None:
                column.paragraph("Point at a unit to see its card, and click to add it.", QUIET)
            else:
                draw_card(column, self._poses.of(shown).card, self._poses.of(shown).figure, self.app.show_rule)
                column.gap(14)

    def _head(self, ui: Painter) -> None:
        bench, right = self.bench, ui.area.right
        self._form.text(FRect(16, 14, _ARMY - 32, 36), "Army name", bench.army.name, bench.rename)
        tabs = [Item(True, "Add units"), *[Item(False, "Design and options")] * bool(bench.units)]
        box = FRect(_ARMY + 16, 14, 160 * len(tabs), 36)
        segments(ui, box, tabs, self.adding or not bench.units, partial(setattr, self, "adding"))
        button(ui, FRect(right - _CARD - 178, 14, 78, 36), "Undo", bench.undo if bench.undos else None, tip="Ctrl+Z")
        button(ui, FRect(right - _CARD - 94, 14, 78, 36), "Redo", bench.redo if bench.redos else None, tip="Ctrl+Y")
        state = FRect(right - _CARD - 300, 14, 110, 36)
        ui.hot(state, "Save", bench.save, bench.unsaved or f"Every change is saved at once, in {bench.path}")
        ui.text(
            "Not saved" if bench.unsaved else "Saved",
            state,
            STRONG.tinted(theme.DANGER) if bench.unsaved else SMALL,
            "right",
        )
        total = FRect(right - _CARD + 16, 10, _CARD - 32, 30)
        ui.text(f"{bench.points:,} points", total, Style(22, theme.GOLD, bold=True))
        ui.text(f"of {bench.target:,}", total.move(0, 2), QUIET, "right")
        colour = theme.DANGER if bench.terms.capped and bench.points > bench.target else theme.GOLD
        meter(ui, FRect(total.left, 46, total.width, 6), bench.points / bench.target, colour)

    def _foot(self, ui: Painter, page: Page) -> None:
        bench, top = self.bench, page.foot.top
        page.left_button("Back", partial(self._leave_for, self._back))
        ui.text(bench.ruleset.title, FRect(150, top, _ARMY - 150, 44), SMALL)
        ui.text("Size of game", FRect(_ARMY + 16, top, 92, 44), QUIET)
        size = FRect(_ARMY + 112, top + 3, 150, 38)
        self._form.number(
            size, "Size of game", bench.target, partial(bench.judge, bench.terms), 50, 50_000, POINTS_STEP
        )
        label, tip = f"Fill to {bench.target:,} points", "Adds units of the faction that the catalogue shows"
        fill = self._fill if bench.points < bench.target and not self.busy else None
        button(ui, FRect(size.right + 10, top + 3, 190, 38), "Choosing…" if self.busy else label, fill, tip=tip)
        if bench.army.notes:
            tip = "The army's notes, with any warnings from its import"
            button(ui, FRect(size.right + 210, top + 3, 90, 38), "Notes", self._show_notes, tip=tip)
        fight = partial(self._leave_for, self._fight) if bench.units else None
        page.main_button("Take it to battle", fight)

    def _roll(self, ui: Painter, box: FRect) -> None:
        bench, height = self.bench, min(self._limits.content, box.height * 0.4)
        limits = FRect(box.left, box.bottom - height, box.width, height)
        terms = FRect(box.left + 16, limits.top - CONTROL - 8, box.width - 32, CONTROL)
        ui.rule(box.left, terms.top - 32, box.width - 1, 0, theme.EDGE)
        Column(ui, terms.move(0, -26)).caption("Limits")
        self._form.choice(terms, "Limits", self._terms(), bench.terms, bench.judge)
        with self._limits.pane(ui, limits) as column:
            for breach in bench.breaches:
                self._breach(ui, column, breach)
            if not bench.breaches and bench.units:
                row = column.take(24)
                tick(ui, (row.left + 8, row.centery), _LEGAL)
                ui.text("No limit is broken", row.move(22, 0), Style(14, _LEGAL))
            column.gap(8)
        with self._army.pane(ui, FRect(box.topleft, (box.width, terms.top - 36 - box.top)), 12) as column:
            for number in range(len(bench.units)):
                self._unit(ui, column.take(_ROW), number)
            if not bench.units:
                column.gap(8)
                column.paragraph("No units yet. Click them in the catalogue, or let Fill choose a force.", QUIET)
        if self._revealed != (bench.chosen, len(bench.units)):
            self._revealed, ui.unsettled = (bench.chosen, len(bench.units)), True
            self._army.reveal((bench.chosen or 0) * _ROW, ((bench.chosen or 0) + 1) * _ROW)

    def _terms(self) -> list[Item[Terms]]:
        bench, roles = self.bench, self.bench.recruiting.roles
        items = [
            Item(Terms(side, None, capped), f"{role}: {label.lower()}" if role else label, heading="Any scenario")
            for side, role in enumerate(roles or [""])
            for capped, label in ((False, "No agreed limits"), (True, f"A game of {bench.target:,} points"))
        ]
        return items + [
            Item(
                Terms(side, number),
                setup.scenario.title,
                (roles or SIDE_NAMES)[side] * bool(roles),
                "One scenario's limits",
            )
            for number, setup in enumerate(bench.scenarios)
            for side in (SIDES if roles else SIDES[:1])
        ]

    def _breach(self, ui: Painter, column: Column, breach: Breach) -> None:
        name = "" if breach.unit is None else self.bench.units[breach.unit].name
        words = sentence(breach.cause if name in breach.cause else f"{name}: {breach.cause}")
        column.paragraph(
            words, Style(13.5, theme.DANGER), None if breach.unit is None else partial(self._choose, breach.unit)
        )
        if breach.rule:
            column.paragraph("Read the rule", SMALL.tinted(theme.GOLD), partial(self.app.show_rule, breach.rule))
        column.gap(6)

    def _unit(self, ui: Painter, row: FRect, number: int) -> None:
        if not ui.shows(row):
            return
        bench, unit, cost = self.bench, self.bench.units[number], self.bench.costs[number]
        row.height -= 4
        broken = any(breach.unit == number for breach in bench.breaches)
        over = ui.hot(row, unit.name, partial(self._choose, number))
        plate(ui, row, number == bench.chosen or broken, over, theme.DANGER if broken else theme.GOLD)
        if cost is not None:
            self._poses.picture(ui, FRect(row.left + 5, row.top + 4, 42, 42), unit)
        words = FRect(row.left + 54, row.top + 5, row.width - 90, 21)
        used = ui.text("" if cost is None else f"{cost:,}", words, STRONG.tinted(theme.GOLD), "right") + 8
        ui.text(unit.name, FRect(words.topleft, (words.width - used, words.height)), STRONG)
        offer = next((offer for offer in bench.offers if offer.unit.profile == unit.profile), None)
        kind = unit.profile if offer is None else offer.category if offer.unit.name in unit.name else offer.unit.name
        ui.text(f"Aboard {carrier_of(unit)}" if carrier_of(unit) else kind, words.move(0, 20), SMALL)
        cross = FRect(row.right - 30, row.top, 30, row.height)
        lit = ui.hot(cross, f"Remove {unit.name}", partial(bench.remove, number), "Remove")
        for slope in (-4, 4):
            sign(ui, cross.center, ((-4, -slope), (4, slope)), theme.DANGER if lit else theme.MUTED, 1.5)
