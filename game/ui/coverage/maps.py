"""The heat maps of an army's fire: your own coverage, and the enemy's threat."""

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from game import coverage
from game.engine.components import side_of
from game.engine.setup import SIDE_NAMES
from game.engine.world import World
from game.geometry.plane import Point
from game.ui.board.heat import Heat, Ramp, amount_steps, counting_steps
from game.ui.coverage.controls import FIGURE, LABEL, chips, chooser, named_row
from game.ui.coverage.legend import Legend
from game.ui.coverage.lens import Lens
from game.ui.kit.type import SMALL
from game.ui.kit.widgets import Column
from game.ui.theme import Colour
from game.ui.viewing.pointing import Pointer

if TYPE_CHECKING:
    from game.ui.app import App

_FINE_CELL = 0.25  # inches: a map that is left alone goes on to sharpen its edges


class HeatLens(Lens):
    single = True
    hint = "Point at any spot to read the map. Pin it to keep it while you use another tool."
    ramp: ClassVar[Ramp]
    by_damage = False
    after_move = False
    against = ""  # a piece
    _bands: tuple[tuple[Colour, str], ...] = ()
    _facts = 0.0, 0.0  # the share of the table under fire, and the greatest value
    _sharpening = False
    _at: Point | None = None
    _shown: coverage.HeatMap | None = None

    @property
    def side(self) -> int:
        """Whose fire it is."""
        return self.focus.side if self.ramp == "own" else 1 - self.focus.side

    @property
    def victim(self) -> str:
        """The model that damage is reckoned against, if the map is of damage and there is one."""
        study, enemy = self.study, 1 - self.side
        if not self.by_damage:
            return ""
        if self.against in study.models and side_of(study.world, self.against) == enemy:
            return self.against
        return self.remembered("victim", enemy, partial(study.largest, enemy))

    @property
    def title(self) -> str:
        when = ", after its next move" if self.after_move else ""
        if victim := self.victim:
            return f"{SIDE_NAMES[self.side]}'s expected damage to {self.name_of(victim)}{when}"
        return f"{SIDE_NAMES[self.side]}'s weapons that bear{when}{self.at_height}"

    @property
    def identity(self) -> Hashable:
        return self.name

    @property
    def state(self) -> Hashable:
        return super().state, self.reading(self._at)

    @property
    def working(self) -> bool:
        return self.busy and not self._sharpening

    def pick(self, piece: str) -> None:
        super().pick(piece)
        if side_of(self.study.world, piece) != self.side:
            self.against = piece

    def hover(self, pointer: Pointer) -> None:
        self._at = pointer.at

    def refresh(self) -> None:
        ruleset, side, victim, height, after = self.study.ruleset, self.side, self.victim, self.height, self.after_move

        def work(world: World) -> coverage.Work[coverage.HeatMap]:
            if victim:
                maps = coverage.damage_map(ruleset, world, side, victim, after_move=after)
            else:
                maps = coverage.weapons_map(ruleset, world, side, height, after_move=after)
            # A map that is only being brought up to date must not flicker through its half-finished states.
            first, self._sharpening = self._shown is None, False
            yield from (found if found and (first or found.final) else None for found in maps)
            if not (victim or after):
                self._sharpening = True
                finer = coverage.weapons_map(ruleset, world, side, height, cell=ruleset.inch * _FINE_CELL)
                yield from (found if found and found.final else None for found in finer)

        inquiry = self.inquiry("map")
        inquiry.ask((side, victim or height, after), self.study.world, work)
        if inquiry.result is not self._shown:
            self._show(inquiry.result)
        self.legend = Legend(self.title, self._bands, working=self.working, readable=True)

    def _show(self, found: coverage.HeatMap | None) -> None:
        self._shown, self.heat, self._bands = found, None, ()
        if found:
            most = float(found.values.max(initial=0))
            self._facts = float((found.values > 0).mean()), most
            self.heat = Heat(
                found.values, found.grid.cell, self.ramp, (amount_steps if self.victim else counting_steps)(most)
            )
            self._bands = tuple(zip(self.heat.colours, self.heat.labels("{:g}".format), strict=True))

    def reading(self, at: Point | None) -> str:
        """The map's value at a spot, in words."""
        value = self.heat.at(at) if self.heat and at else None
        if value is None or self._shown is None:
            return ""
        if self.victim:
            return f"about {value:.1f}" if value else "no damage"
        return f"{value:g} {SIDE_NAMES[self.side]} weapon{'' if value == 1 else 's'}"

    def panel(self, app: "App", column: Column) -> None:
        ui, study = app.ui, self.study
        sides = list(enumerate(SIDE_NAMES))
        chips(ui, named_row(column, "Your side"), sides, self.focus.side, lambda side: study.look(side=side))
        measures = (False, "Weapons"), (True, "Damage")
        chips(ui, named_row(column, "Shows"), measures, self.by_damage, partial(setattr, self, "by_damage"))
        times = (False, "Now"), (True, "After a move")
        chips(ui, named_row(column, "When"), times, self.after_move, partial(setattr, self, "after_move"))
        if victim := self.victim:
            units, pick = partial(study.units, 1 - self.side), partial(setattr, self, "against")
            chooser(app, named_row(column, "Against"), "Against", units, self.name_of(victim), pick)
        else:
            self.height_rows(app, column)
        column.gap(6)
        if self.by_damage and not victim:
            column.paragraph(f"Damage needs a target, and {SIDE_NAMES[1 - self.side]} has no piece.", SMALL)
        if found := self._shown:
            share, most = self._facts
            for label, value in (
                ("Table under fire", f"{share:.0%}"),
                ("Heaviest", f"about {most:.1f} {found.unit}" if victim else f"{most:g} {found.unit}"),
                ("At the cursor", self.reading(self._at)),
            ):
                column.pair(label, value, LABEL, FIGURE)
                column.gap(3)
        column.gap(4)
        if victim:
            column.paragraph("For a target that stands alone on each spot. What its shields soak up counts too.", SMALL)
        if self.after_move:
            column.paragraph("Each piece counts for the most that it can bring to bear after any one move.", SMALL)


class Army(HeatLens):
    name, icon, ramp = "Coverage", "coverage", "own"
    purpose = "How much of your army's fire bears on each spot"


class Threat(HeatLens):
    name, icon, ramp = "Threat", "threat", "enemy"
    purpose = "How much of the enemy's fire bears on each spot, now or after their next move"
