"""The tool that charts a volley."""

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, Literal

from game import coverage
from game.engine.components import base_of, side_of
from game.engine.decisions import Option, Refusal
from game.engine.hooks.coverage import Aim, Gun
from game.engine.overlays import Outline, Overlay, Tag, Trail
from game.engine.world import World
from game.geometry.plane import between
from game.ui.coverage.charts import draw_comparison, draw_volley
from game.ui.coverage.controls import chips, chooser, named_row
from game.ui.coverage.lens import Lens, draw_lines, draw_refusal
from game.ui.kit.type import QUIET
from game.ui.kit.widgets import Column, button

if TYPE_CHECKING:
    from game.ui.app import App

Mode = Literal["volley", "best", "compare"]
_MODES: tuple[tuple[Mode, str], ...] = (("volley", "Volley"), ("best", "Best order"), ("compare", "Two weapons"))


class Odds(Lens):
    name, icon = "Odds", "odds"
    purpose = "A whole volley's odds shot by shot, its best order, and two weapons side by side"
    hint = "Click the attacker, then an enemy. Click a shot to see its rolls; its arrow fires it earlier."
    mode: Mode = "volley"
    pair = ("", "")  # guns' names
    opened = -1  # the shot whose rolls are shown
    _order: tuple[Hashable, tuple[int, ...]] = None, ()

    @property
    def title(self) -> str:
        return self.target and f"{self.name_of(self.piece)} at {self.name_of(self.target)}"

    @property
    def guns(self) -> tuple[Gun, Gun] | None:
        """The two that are compared."""
        guns = self.unit_guns()
        if not guns:
            return None
        named = {gun.name: gun for gun in guns}
        return named.get(self.pair[0], guns[0]), named.get(self.pair[1], guns[1 % len(guns)])

    def pick(self, piece: str) -> None:
        world, attacker = self.study.world, self.piece
        if side_of(world, piece) == side_of(world, attacker):
            self.study.look(piece=piece)
        else:
            self.study.look(piece=attacker, target=piece)

    def refresh(self) -> None:
        study, piece, target, mode, inquiry = self.study, self.piece, self.target, self.mode, self.inquiry("odds")
        if not target:
            inquiry.drop()
            self.marks = ()
            return
        # An order is of the shots that bear now, so any change to the table ends it.
        order = self._order[1] if self._order[0] == self._situation else ()
        guns = self.guns if mode == "compare" else None

        def work(world: World) -> coverage.Work[object]:
            if guns:
                return coverage.compare(study.ruleset, world, *guns, Aim(target))
            if mode == "best":
                return coverage.best_order(study.ruleset, world, piece, Aim(target))
            return coverage.volley_odds(study.ruleset, world, piece, Aim(target), order=order)

        inquiry.ask((piece, target, mode, guns and (guns[0].id, guns[1].id)), study.world, work, order)
        refused = inquiry.result.overlays if isinstance(inquiry.result, Refusal) else ()
        self.marks = refused or self.remembered("marks", (piece, target), self._line_of_fire)

    @property
    def _situation(self) -> Hashable:
        return self.study.world, self.study.world.version, self.piece, self.target

    def _line_of_fire(self) -> tuple[Overlay, ...]:
        own, enemy = (base_of(self.study.world, piece) for piece in (self.piece, self.target))
        ends = own.nearest_edge(enemy.at), enemy.nearest_edge(own.at)
        gap = f"gap {self.study.length(max(0, own.gap(enemy)))}"
        return Trail("sight", ends), Outline("hit", enemy), Tag("sight", between(*ends, 0.5), gap)

    def _earlier(self, order: tuple[int, ...], place: int) -> None:
        moved = list(order)
        moved[place - 1 : place + 1] = order[place], order[place - 1]
        self.mode, self.opened, self._order = "volley", -1, (self._situation, tuple(moved))

    def _open(self, place: int) -> None:
        self.opened = -1 if place == self.opened else place

    def panel(self, app: "App", column: Column) -> None:
        study, piece, target = self.study, self.piece, self.target
        if not target:
            column.paragraph("Odds need a piece on each side.", QUIET)
            return
        self.piece_row(app, column, "Attacker")
        row = named_row(column, "Target")
        swap = row.copy()
        row.width -= 67
        swap.width, swap.left = 62, row.right + 5
        enemies = partial(study.units, side_of(study.world, target))
        chooser(app, row, "Target", enemies, self.name_of(target), self.pick)
        button(app.ui, swap, "Swap", lambda: study.look(piece=target, target=piece))
        chips(app.ui, named_row(column, ""), _MODES, self.mode, partial(setattr, self, "mode"))
        if self.mode == "compare" and (guns := self.guns):
            self._pair_rows(app, column, guns)
        column.gap(2)
        found = self.inquiry("odds").result
        if isinstance(found, Refusal):
            draw_refusal(app, column, found)
        elif isinstance(found, tuple):
            draw_comparison(column, found)
            for refusal in dict.fromkeys(it for it in found if isinstance(it, Refusal)):
                draw_refusal(app, column, refusal)
        elif found:
            earlier = None if self.busy and not found.final else partial(self._earlier, found.order)
            draw_volley(column, found, self.opened, self._open, earlier, partial(draw_lines, app))
        else:
            column.paragraph("Trying each order…" if self.mode == "best" else "Working it out…", QUIET)

    def _pair_rows(self, app: "App", column: Column, guns: tuple[Gun, Gun]) -> None:
        options = [Option(gun.name, gun.name) for gun in self.unit_guns()]

        def pick(place: int, name: str) -> None:
            self.pair = (name, guns[1].name) if place == 0 else (guns[0].name, name)

        for place, label in enumerate(("Weapon A", "Weapon B")):
            chooser(app, named_row(column, label), label, lambda: options, guns[place].name, partial(pick, place))
