"""The tools that show one piece's arcs and its reach, and who can shoot one spot."""

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING

from game import coverage
from game.engine.components import base_of, side_of
from game.engine.decisions import Option
from game.engine.overlays import Area, Ink, Outline, Overlay, Tag, Trail
from game.engine.setup import SIDE_NAMES, SIDES
from game.engine.views import Line
from game.geometry.shapes import Shape
from game.ui.board.fields import Battery, Fields
from game.ui.coverage.controls import LABEL, chips, chooser, named_row
from game.ui.coverage.legend import Inks, Legend
from game.ui.coverage.lens import Lens, SpotLens, draw_lines
from game.ui.kit.type import QUIET, SMALL
from game.ui.kit.widgets import Column, plate
from game.ui.theme import GOLD, MUTED, TEXT

if TYPE_CHECKING:
    from game.ui.app import App

_FIRE: tuple[Ink, Ink] = ("route", "threat")
_LABEL_ROOM = 34  # layout units: a label nearer than this would hide the piece and its reach
NO_PIECES = "There is no piece on the table yet."


class Arcs(Lens):
    name, icon = "Arcs", "arcs"
    purpose = "Each weapon's field of fire, and the ground hidden from it"
    hint = "Click a piece to see its arcs. Pick one weapon to see its own alone."
    wanted = ""  # a gun's id

    @property
    def gun(self) -> str:
        carried = self.wanted and any((gun.piece, gun.id) == (self.piece, self.wanted) for gun in self.unit_guns())
        return self.wanted if carried else ""

    @property
    def title(self) -> str:
        what = next(gun.name for gun in self.unit_guns() if gun.id == self.wanted) if self.gun else "Arcs"
        return self.piece and f"{what} of {self.name_of(self.piece)}{self.at_height}"

    @property
    def state(self) -> Hashable:
        return self.piece, self.title

    def refresh(self) -> None:
        question = self.piece, self.height, self.wanted, self.study.hurried
        self.remembered("arcs", question, self._survey)

    def _survey(self) -> None:
        study, piece, gun = self.study, self.piece, self.gun
        battery = Battery.of(study.ruleset, study.world, piece, self.height, gun) if piece else None
        if battery is None or not (battery.firing or battery.bands):
            self.fields, self.legend, self.marks = None, None, ()
            return
        inks: Inks = ("arc", "Can fire" if gun else "Can fire (brighter: more weapons)"), ("dead", "Dead ground")
        band: Inks = (("band", "Range band"),) if battery.bands else ()
        self.legend = Legend(self.title, inks=inks + band)
        if self.fields and self.fields.battery == battery and (study.hurried or not self.fields.hurried):
            return
        self.fields, self.marks = Fields(battery, study.hurried), ()
        if not study.hurried:
            least = {zone.minimum for zone, _ in battery.firing}
            limits = battery.limits(study.world.setup.scenario.table.size).items()
            self.marks = tuple(Tag("band", at, "min " * (it in least) + study.length(it)) for (it, _), at in limits)

    def panel(self, app: "App", column: Column) -> None:
        if not self.piece:
            column.paragraph(NO_PIECES, QUIET)
            return
        self.piece_row(app, column)
        self.height_rows(app, column)
        column.gap(4)
        guns, length = self.unit_guns(), self.study.length
        column.caption("Weapons" if guns else "It has no weapon that fires")
        if len(guns) > 1:
            self._row(column, "All weapons", "", self.piece, "")
        for gun in guns:
            zone = gun.zone
            facts = f"{zone.width:g}°, {f'{length(zone.minimum)} to ' if zone.minimum else ''}{length(zone.long)}"
            self._row(column, gun.name, "not ready" if gun.idle else facts, gun.piece, gun.id, gun.idle)

    def _row(self, column: Column, label: str, facts: str, piece: str, gun: str, tip: str = "") -> None:
        def take() -> None:
            self.wanted = gun
            self.study.look(piece=piece)

        ui, on = column.ui, (piece, gun) == (self.piece, self.gun)
        beside = ui.measure(label, LABEL) + ui.measure(facts, SMALL) + 24 <= column.width
        row = column.take(28 if beside else 46)
        column.gap(4)
        plate(ui, row, on, ui.hot(row, label, take, tip))
        inner = row.inflate(-18, 28 - row.height).move_to(top=row.top)
        ui.text(facts, inner.move_to(bottom=row.bottom), SMALL, "right")
        ui.text(label, inner, LABEL.tinted(TEXT if on or not self.gun else MUTED))


class Reach(Lens):
    name, icon = "Reach", "reach"
    purpose = "Where a piece can end its next move, and what it can charge or stomp"
    hint = "Click a piece to see where its centre can end its next move."
    only = ""  # a move's name

    @property
    def title(self) -> str:
        return self.piece and f"{self._only or 'Reach'} of {self.name_of(self.piece)}"

    @property
    def _found(self) -> coverage.Reach | None:
        found: coverage.Reach | None = self.inquiry("reach").result
        return found

    @property
    def _only(self) -> str:
        found = self._found
        return self.only if found and (self.only in found.ends or self.only in found.touches) else ""

    def refresh(self) -> None:
        study, piece, inquiry = self.study, self.piece, self.inquiry("reach")
        if not piece:
            inquiry.drop()
        else:
            inquiry.ask(piece, study.world, lambda world: coverage.reach(study.ruleset, world, piece))
        found = self._found
        self.marks = self.remembered(
            "marks", (piece, inquiry.results, bool(found), self._only, study.zoom), lambda: self._marks(found)
        )
        inks: Inks = ("reach", "Its centre can end here"), ("band", "Charge or stomp")
        self.legend = Legend(self.title, inks=inks[: 1 + bool(found and found.touches)]) if self.marks else None

    def _marks(self, found: coverage.Reach | None) -> tuple[Overlay, ...]:
        if found is None:
            return ()
        if not (only := self._only):
            base, room = base_of(self.study.world, self.piece), _LABEL_ROOM / self.study.zoom
            return tuple(it for it in found.overlays if not isinstance(it, Tag) or base.distance_to(it.at) > room)
        area = Area("reach", found.ends[only]) if only in found.ends else Area("band", found.touches[only])
        return area, *(mark for mark in found.overlays if isinstance(mark, Tag) and mark.text == only)

    def panel(self, app: "App", column: Column) -> None:
        if not self.piece:
            column.paragraph(NO_PIECES, QUIET)
            return
        self.piece_row(app, column)
        if found := self._found:
            options = [Option("", "Every move"), *(Option(name, name) for name in {**found.ends, **found.touches})]
            pick = partial(setattr, self, "only")
            chooser(app, named_row(column, "Show"), "Show", lambda: options, self._only or "Every move", pick)
            column.gap(4)
            draw_lines(app, column, found.lines)
            if found.final and found.ends and not found.overlays:
                column.paragraph("It is hemmed in, partly off the table, or on forbidden ground.", SMALL.tinted(GOLD))


class Probe(SpotLens):
    name, icon = "Probe", "probe"
    purpose = "Who can see and shoot a spot, and what blocks the rest"
    hint = "Point at any spot. A click puts the probe down, and a right-click picks it up again."
    side: int | None = None

    @property
    def title(self) -> str:
        if self.at is None:
            return ""
        whose = "Fire" if self.side is None else f"{SIDE_NAMES[self.side]}'s fire"
        return f"{whose} at one spot{self.at_height}"

    def refresh(self) -> None:
        study, at, height, side = self.study, self.at, self.height, self.side
        if at is None:
            self.inquiry("probe").drop()
        else:
            report = partial(coverage.who_can_shoot, study.ruleset, at=at, target_height=height, side=side)
            self.inquiry("probe").ask((height, side), study.world, report, at)
        found: coverage.SpotReport | None = self.inquiry("probe").result
        self.marks = self.remembered("marks", (self.inquiry("probe").results, bool(found)), lambda: self._marks(found))
        shooters: Inks = tuple((_FIRE[each], f"{SIDE_NAMES[each]} can shoot") for each in SIDES if side in (None, each))
        self.legend = Legend(self.title, inks=(*shooters, ("partial", "In the way"))) if found else None

    def _marks(self, found: coverage.SpotReport | None) -> tuple[Overlay, ...]:
        """Lines of fire take their side's colour, and what blocks one is only ringed, so that it stays in view."""
        if found is None or self.at is None:
            return ()
        world, present = self.study.world, self.study.models
        sides = {it.gun.zone.pivot: side_of(world, it.gun.piece) for it in found.sightlines if it.gun.piece in present}

        def recoloured(mark: Overlay) -> Overlay:
            if isinstance(mark, Trail) and mark.ink == "threat":
                return Trail(_FIRE[sides.get(mark.points[0], 1)], mark.points)
            return Outline("partial", mark.shape) if isinstance(mark, Outline) else mark

        return *map(recoloured, found.overlays), Outline("template", Shape(self.at, self.study.ruleset.inch))

    def panel(self, app: "App", column: Column) -> None:
        sides: list[tuple[int | None, str]] = [(None, "Both"), *enumerate(SIDE_NAMES)]
        chips(app.ui, named_row(column, "Fire of"), sides, self.side, partial(setattr, self, "side"))
        self.height_rows(app, column)
        column.gap(4)
        found: coverage.SpotReport | None = self.inquiry("probe").result
        if found is None:
            column.paragraph("Point at the table.", QUIET)
        else:
            draw_lines(app, column, found.lines or (Line("No weapon is on the table."),))
