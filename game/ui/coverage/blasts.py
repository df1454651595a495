"""The tools that lay a template, and show where a shot's template may come down."""

from collections.abc import Hashable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from game import coverage
from game.content.names import capitalised
from game.engine.components import base_of, group_of, side_of
from game.engine.decisions import Option, Refusal
from game.engine.hooks.coverage import Aim, Gun
from game.engine.overlays import Ink, Outline, Overlay, Tag, Trail
from game.engine.views import Line
from game.geometry.plane import bearing, middle
from game.geometry.templates import Template
from game.ui.board.heat import Heat, amount_steps
from game.ui.coverage.controls import chips, chooser, named_row, stepper
from game.ui.coverage.fire import NO_PIECES
from game.ui.coverage.legend import Legend
from game.ui.coverage.lens import SpotLens, draw_lines, draw_refusal
from game.ui.kit.type import QUIET, SMALL
from game.ui.kit.widgets import Column, button
from game.ui.viewing.pointing import Drag, Pointer
from game.ui.viewing.sheets import percent

if TYPE_CHECKING:
    from game.ui.app import App

_TURN_STEP = 15
_LABEL_GAP = 18
_FEWEST_MODELS = 0.05  # fewer would read as 0.0
_CLOSE_UP = 36  # layout units to a length of 1: from here each model has room for its own chance


class Templates(SpotLens):
    name, icon = "Template", "template"
    purpose = "Lay any template, and count the models and locations under it"
    hint = "Point to lay the template; click to put it down. {turn-left turn-right} turn it; right-click lifts it."
    wanted = ""  # a template's name
    heading = 0.0

    @property
    def choices(self) -> dict[str, Template]:
        def listed() -> dict[str, Template]:
            rules, world = self.study.ruleset.coverage, self.study.world
            carried = (gun.template for piece in sorted(self.study.models) for gun in rules.guns(world, piece))
            return {it.name: it for it in rules.templates(world) or filter(None, carried)}

        return self.remembered("choices", None, listed)

    @property
    def template(self) -> Template | None:
        choices = self.choices
        return choices.get(self.wanted) or next(iter(list(choices.values())[len(choices) // 3 :]), None)

    @property
    def title(self) -> str:
        return capitalised(self.template.name) if self.template and self.at else ""

    @property
    def identity(self) -> Hashable:
        return super().identity, self.heading

    @property
    def _turns(self) -> bool:
        template = self.template
        return bool(template and (template.length or template.outline or template.extras))

    @property
    def _laid(self) -> coverage.Laid | None:
        study, template, at = self.study, self.template, self.at
        if template is None or at is None:
            return None
        lay = partial(coverage.lay, study.ruleset, study.world, template, at, self.heading)
        return self.remembered("laid", (template, at, self.heading), lay)

    def turn(self, angle: float) -> bool:
        self.heading = (self.heading + angle * self._turns) % 360
        return self._turns

    def grab(self, pointer: Pointer) -> Drag | None:
        """A template that is down can be dragged by any part of it."""
        template, at = self.template, self.at
        if not (self.fixed and template and at):
            return None
        if not any(shape.contains(pointer.at) for shape in template.cluster(at, self.heading)):
            return super().grab(pointer)
        return lambda now: self.put(Pointer((at[0] + now.at[0] - pointer.at[0], at[1] + now.at[1] - pointer.at[1])))

    def refresh(self) -> None:
        laid = self._laid
        self.marks = laid.overlays if laid else ()
        self.legend = Legend(self.title, inks=(("hit", "Hit"), ("partial", "May be hit"))) if laid else None

    def panel(self, app: "App", column: Column) -> None:
        if (template := self.template) is None:
            column.paragraph("These rules have no templates.", QUIET)
            return
        options = [Option(name, capitalised(name)) for name in self.choices]
        pick = partial(setattr, self, "wanted")
        chooser(app, named_row(column, "Template"), "Shape", lambda: options, capitalised(template.name), pick)
        if self._turns:
            row = named_row(column, "Heading")
            stepper(app.ui, row, "Heading", f"{self.heading:.0f}°", lambda way: self.turn(way * _TURN_STEP))
        column.gap(4)
        if laid := self._laid:
            draw_lines(app, column, laid.lines)
        else:
            column.paragraph("Point at the table.", QUIET)


class Scatter(SpotLens):
    name, icon = "Scatter", "scatter"
    purpose = "Where a shot's template may land, whom it may hit, and the best place to aim"
    hint = "Click the firer, then point at an enemy and click to fix the aim. A right-click frees it."
    wanted = ""  # a gun's name
    of_centre = False  # the map is of where its centre lands, and not of the ground that it covers
    seeking = False  # the aim is Best aim's
    _shown: tuple[object, ...] = ()

    @property
    def gun(self) -> Gun | None:
        guns = self.unit_guns()
        likeliest = max(guns, key=lambda gun: gun.template.radius if gun.template else -1, default=None)
        return next((gun for gun in guns if gun.name == self.wanted), likeliest)

    @property
    def aim(self) -> Aim | None:
        """At the enemy nearest to the spot, or with no spot yet at the target."""
        gun, study, best = self.gun, self.study, self._best
        if isinstance(best, coverage.BestAim) and best.ranked[0].aim.piece in study.models:
            return best.ranked[0].aim
        if gun is None or not self.target:
            return None

        def nearest() -> Aim:
            world, at = study.world, self.at or base_of(study.world, self.target).at
            enemies = (it for it in sorted(study.models) if side_of(world, it) != side_of(world, gun.piece))
            piece = min(enemies, key=lambda it: base_of(world, it).distance_to(at))
            base = base_of(world, piece)
            return Aim(piece, at=at if base.contains(at) else base.at, heading=bearing(gun.zone.pivot, at))

        return self.remembered("aim", (gun, self.at, self.target), nearest)

    @property
    def title(self) -> str:
        gun, aim = self.gun, self.aim
        return f"{gun.name} of {self.name_of(gun.piece)} at {self.name_of(aim.piece)}" if gun and aim else ""

    @property
    def _best(self) -> coverage.BestAim | Refusal | None:
        return self.inquiry("best").result if self.seeking else None

    def pick(self, piece: str) -> None:
        if side_of(self.study.world, piece) == side_of(self.study.world, self.piece):
            super().pick(piece)

    def put(self, pointer: Pointer) -> None:
        super().put(pointer)
        self.seeking = False

    def click(self, pointer: Pointer) -> bool:
        world, piece = self.study.world, pointer.piece
        if piece and piece in self.study.models and side_of(world, piece) == side_of(world, self.piece):
            return False
        return super().click(pointer)

    def _seek(self) -> None:
        self.seeking = self.fixed = True

    def refresh(self) -> None:
        ruleset, world, gun = self.study.ruleset, self.study.world, self.gun
        if gun and self.seeking:
            self.inquiry("best").ask((gun.piece, gun.id), world, lambda copy: coverage.best_aim(ruleset, copy, gun))
        else:
            self.inquiry("best").drop()
        inquiry, aim = self.inquiry("scatter"), self.aim
        if gun and aim:
            inquiry.ask(
                (gun.piece, gun.id, aim.piece), world, lambda copy: coverage.scatter(ruleset, copy, gun, aim), aim
            )
        else:
            inquiry.drop()
        shown = inquiry.result, self._best, self.of_centre, self.study.zoom > _CLOSE_UP
        if not self._shown or any(now is not was for now, was in zip(shown, self._shown, strict=True)):
            self._shown = shown
            self._draw(inquiry.result, gun, aim)

    def _draw(self, found: coverage.Scatter | Refusal | None, gun: Gun | None, aim: Aim | None) -> None:
        marks: tuple[Overlay, ...] = found.overlays if found else ()
        self.heat = self.legend = None
        if isinstance(found, coverage.Scatter) and gun and aim:
            # The ink of a fault would paint over a friend that runs only a slight risk.
            marks = tuple(
                Outline("threat", it.shape) if isinstance(it, Outline) and it.ink == "fault" else it for it in marks
            )
            marks = (*(it for it in marks if not isinstance(it, Tag)), *self._chances(found, gun))
            chances = found.density if self.of_centre else found.cover
            # One certain spot would wash out all the rest of the scale, so the bands are fitted to the strays.
            lit = chances.values[chances.values > 0]
            strays = lit[lit < 0.6 * lit.max(initial=0)]
            top = float(strays.max() if strays.size else lit.max(initial=0))
            self.heat = heat = Heat(chances.values, chances.grid.cell, "landing", amount_steps(min(1, 1.2 * top)))
            bands = zip(heat.colours, heat.labels(lambda it: f"{round(100 * it, 3):g}%"), strict=True)
            what = "that its centre lands in each cell" if self.of_centre else "that it covers each spot"
            self.legend = Legend(f"{gun.name}: chance {what}", tuple(bands))
            marks += (Trail("sight", (gun.zone.pivot, aim.at or base_of(self.study.world, aim.piece).at)),)
        self.marks = marks

    def _units(self, found: coverage.Scatter) -> list[dict[str, float]]:
        """The chances to be hit, of each unit's models."""
        units: dict[str, dict[str, float]] = {}
        for piece, chance in found.hits.items():
            if piece in self.study.models:
                units.setdefault(group_of(self.study.world, piece), {})[piece] = chance
        return list(units.values())

    def _chances(self, found: coverage.Scatter, gun: Gun) -> Iterator[Tag]:
        """A squad's labels would bury it, so from afar it has one for all."""
        world, zoom = self.study.world, self.study.zoom
        for unit in self._units(found):
            bases = {piece: base_of(world, piece) for piece in unit}
            ink: Ink = "fault" if side_of(world, min(unit)) == side_of(world, gun.piece) else "scatter"
            if len(unit) > 1 and zoom > _CLOSE_UP:
                yield from (Tag(ink, bases[piece].at, _short(chance)) for piece, chance in unit.items())
                continue
            if len(unit) > 1 and sum(unit.values()) < _FEWEST_MODELS:
                continue
            top = min(base.bounds()[1] for base in bases.values()) - _LABEL_GAP / zoom
            words = f"{sum(unit.values()):.1f} models hit" if len(unit) > 1 else _short(sum(unit.values()))
            yield Tag(ink, (middle([base.at for base in bases.values()])[0], top), words)

    def panel(self, app: "App", column: Column) -> None:
        if not self.piece:
            column.paragraph(NO_PIECES, QUIET)
            return
        self.piece_row(app, column, "Firer")
        if (gun := self.gun) is None:
            column.paragraph("It has no weapon that fires.", QUIET)
            return
        options = [Option(it.name, it.name, it.template.name if it.template else "") for it in self.unit_guns()]
        chooser(app, named_row(column, "Weapon"), "Weapon", lambda: options, gun.name, partial(setattr, self, "wanted"))
        maps = (False, "Ground covered"), (True, "Centre")
        chips(app.ui, named_row(column, "Map of"), maps, self.of_centre, partial(setattr, self, "of_centre"))
        tip = "Find the aim that costs the enemy most and your own side least"
        button(app.ui, column.take(32), "Best aim", self._seek, "primary" if self.seeking else "plain", tip=tip)
        column.gap(8)
        best, found = self._best, self.inquiry("scatter").result
        if isinstance(best, Refusal):
            draw_refusal(app, column, best)
        elif best:
            column.caption("Best aims: enemy's loss, own risk")
            draw_lines(app, column, [replace(line, label=f"{n}. {line.label}") for n, line in enumerate(best.lines, 1)])
            column.gap(4)
        if (aim := self.aim) is None:
            column.paragraph("There is no enemy to aim at.", QUIET)
        elif isinstance(found, Refusal):
            draw_refusal(app, column, found)
        elif found:
            column.caption(f"One shot at {self.name_of(aim.piece)}")
            draw_lines(app, column, found.lines or (Line("It hits nobody."),))
            for unit in self._units(found):
                if len(unit) > 1:
                    each = ", ".join(map(_short, unit.values()))
                    column.paragraph(f"{self.name_of(min(unit))}, model by model: {each}", SMALL)
            if not found.exact:
                column.paragraph("Scatter directions are sampled.", SMALL)


def _short(chance: float) -> str:
    return percent(chance, exact=True)
