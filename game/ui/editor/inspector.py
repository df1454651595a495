"""The editor's right panel: the selected thing's settings, and every problem with its rule."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import FRect

from game.content.rulebook import rulebook
from game.drafts import edits
from game.drafts.layout import Thing, kind_of
from game.engine.hooks.recruiting import carrier_of
from game.engine.setup import Feature
from game.geometry.plane import turn
from game.ui.editor.fields import SHARE, term_row, text_row, thing_row
from game.ui.input.bindings import key_of, with_keys
from game.ui.kit.forms import Form, Item, button_row, labelled
from game.ui.kit.painter import Painter
from game.ui.kit.type import HEADING, QUIET, SMALL, STRONG, Style
from game.ui.kit.widgets import Column, Scroll
from game.ui.theme import DANGER, EDGE, GOLD, SIDE_TEXT, TEXT
from game.ui.viewing.sheets import draw_card

if TYPE_CHECKING:
    from game.ui.editor.screen import Editor

_READY = (150, 226, 190)
_PROBLEMS_SHARE, _PROBLEMS_HEAD = 0.4, 42
_CONTENTS = {
    "Zones": ("zone",),
    "Objectives": ("objective", "marker"),
    "Fortress": ("section",),
    "Terrain": ("terrain",),
}


class Inspector:
    def __init__(self, screen: "Editor") -> None:
        self.screen, self.app, self.hand, self.draft = screen, screen.app, screen.hand, screen.draft
        self.form = Form(screen.app)
        self._settings, self._problems = Scroll(), Scroll()

    def draw(self, ui: Painter, box: FRect) -> None:
        faults, thing = self.screen.faults, self.hand.selected
        most = box.height * (_PROBLEMS_SHARE if thing else 0.8)
        below = FRect(box.left, 0, box.width, min(most, _PROBLEMS_HEAD + self._problems.content + 2))
        below.bottom = box.bottom
        with self._settings.pane(ui, FRect(box.left, box.top + 10, box.width, below.top - box.top - 10), 14) as column:
            if thing:
                self._selection(column, thing)
            else:
                self._contents(column)
        ui.rule(below.left, below.top, below.width, 0, EDGE)
        head = FRect(below.left + 32, below.top + 2, below.width - 44, _PROBLEMS_HEAD - 2)
        ui.disc((below.left + 19, head.centery), 5, DANGER if faults else _READY)
        verdict = f"{len(faults)} problem{'s' * (len(faults) > 1)}" if faults else "Ready to play"
        ui.text("Deploying…" if self.draft.waiting else verdict, head, STRONG)
        with self._problems.pane(
            ui, FRect(below.left, head.bottom, below.width, below.bottom - head.bottom), 14
        ) as column:
            for fault in faults:
                column.paragraph(
                    fault.text, Style(13.5), (fault.thing and partial(self.screen.reveal, fault.thing)) or None
                )
                if rule := rulebook().get(fault.rule):
                    words = f"Rule: {rule.title}"
                    column.paragraph(words, SMALL.tinted(GOLD), partial(self.app.show_rule, fault.rule))
                column.gap(10)

    def _contents(self, column: Column) -> None:
        """All but the units, which their armies list. It reaches what lies under something else."""
        layout, length = self.draft.layout, self.screen.viewer.length
        column.gap(4)
        column.paragraph("Click anything, on the table or here, to set it up.", QUIET)
        for caption, kinds in _CONTENTS.items():
            if things := [thing for thing in layout.shapes if kind_of(thing) in kinds]:
                column.gap(8)
                column.caption(caption)
            for thing in things:
                height = self.screen.board.scene.terrain[int(thing[1])].height if "terrain" in kinds else 0
                thing_row(self.screen, column, thing, f"{length(height)} high" if height else "")

    def _selection(self, column: Column, thing: Thing) -> None:
        kind, record = self.hand.kind, edits.value_at(self.draft.scenario, thing)
        if kind != "unit":
            colour = SIDE_TEXT[int(thing[1])] if kind == "zone" else TEXT
            column.ui.text(self.draft.layout.name(thing), column.take(30), HEADING.tinted(colour))
            column.gap(6)
        {
            "terrain": self._terrain,
            "objective": self._objective,
            "zone": self._zone,
            "unit": self._unit,
            "section": self._section,
            "marker": self._marker,
        }[str(kind)](column, thing, record)
        column.gap(8)

    def _length(
        self,
        column: Column,
        name: str,
        value: float,
        change: Callable[[float], object],
        low: float = 0,
        high: float = 1000,
    ) -> None:
        unit = self.draft.ruleset.length_unit
        self.form.length(labelled(column, name, SHARE), name, value, change, low, high, self.hand.stride, unit)

    def _position(self, column: Column, thing: Thing) -> None:
        (x, y), move, table = self.draft.place(thing), partial(self.draft.move, thing), self.draft.scenario.table
        self._length(column, "From the left", x, lambda across: move((across, y)), high=table.width)
        self._length(column, "From the top", y, lambda down: move((x, down)), high=table.depth)

    def _facing(self, column: Column, thing: Thing, facing: float) -> None:
        def face(heading: float) -> None:
            self.draft.turn(thing, turn(facing, heading))

        self.form.number(
            labelled(column, "Facing", SHARE), "Facing", round(facing % 360, 1), face, -360, 720, 15.0, "°"
        )

    def _copies(self, column: Column) -> None:
        hand = self.hand
        button_row(
            column,
            ("Copy", key_of("copy"), hand.copy),
            ("Mirror", "Copy it to the matching spot of a fair table (M)", partial(hand.copy, True)),
            ("Remove", key_of("remove"), hand.remove),
        )

    def _terrain(self, column: Column, thing: Thing, feature: Feature) -> None:
        draft, heights, (length, width) = self.draft, self.draft.ruleset.terrain_heights, edits.size_of(feature)

        most = max(*draft.scenario.table.size, length, width)

        def resize(length: float, width: float) -> None:
            draft.set(thing, edits.resized(feature, (length, width)))

        self._copies(column)
        text_row(self.app, column, "Name", feature.name, partial(draft.set, (*thing, "name")), "Optional")
        kinds = [Item(kind, kind.replace("-", " ").capitalize()) for kind in heights]
        self.form.choice(
            labelled(column, "Kind", 0.24), "Kind", kinds, feature.kind, partial(draft.set, (*thing, "kind"))
        )
        height = heights.get(feature.kind, 0) if feature.height is None else feature.height
        self._length(column, "Height", height, partial(draft.set, (*thing, "height")))
        self._length(column, "Across" if feature.radius else "Length", length, lambda it: resize(it, width), 0.2, most)
        if not feature.radius:
            self._length(column, "Width", width, partial(resize, length), 0.2, most)
        if feature.size:
            self._facing(column, thing, feature.facing)
        self._position(column, thing)

    def _objective(self, column: Column, thing: Thing, goal: Any) -> None:
        self._copies(column)
        text_row(self.app, column, "Name", goal.name, partial(self.draft.set, (*thing, "name")))
        self._length(column, "Held within", goal.radius, partial(self.draft.set, (*thing, "radius")), 0.5)
        self._position(column, thing)

    def _zone(self, column: Column, thing: Thing, zone: Any) -> None:
        def set_edge(edge: int, value: float) -> None:
            self.draft.set_zone(int(thing[1]), edits.with_value(zone, (edge,), value))

        for edge, name in enumerate(("Left edge", "Top edge", "Right edge", "Bottom edge")):
            self._length(
                column, name, zone[edge], partial(set_edge, edge), high=self.draft.scenario.table.size[edge % 2]
            )
        if (walls := self.draft.drafting.fortress) and walls.side == thing[1]:
            words = "This zone is the fortress. When it changes, the walls are built afresh."
            column.paragraph(words, SMALL, partial(self.app.show_rule, walls.rule))

    def _unit(self, column: Column, thing: Thing, unit: Any) -> None:
        draft, layout = self.draft, self.draft.layout
        is_blamed = any(fault.thing == thing for fault in self.screen.faults)
        links: list[Any] = [
            ("Remove", with_keys("Take it out of the army, with any passengers ({remove})"), self.hand.remove)
        ]
        if draft.drafting.has_reserves and layout.pieces(thing):
            links.insert(0, ("Hold in reserve", "", partial(draft.move, thing, None)))
        elif not (layout.pieces(thing) or carrier_of(unit)) and (draft.drafting.has_reserves or is_blamed):
            middle = layout.shapes["armies", thing[1], "zone"][0].at
            links.insert(0, ("Put on table", "", partial(draft.move, thing, middle)))
        button_row(column, *links)
        if unit.at:
            self._facing(column, thing, unit.facing)
            self._position(column, thing)
        column.divider(6)
        view = next((view for view in self.screen.board.scene.pieces if view.id in layout.pieces(thing)), None)
        draw_card(column, draft.ruleset.card(layout.world, layout.groups[thing]), view, self.app.show_rule)

    def _section(self, column: Column, thing: Thing, _: Any) -> None:
        draft, walls, index = self.draft, self.draft.drafting.fortress, int(thing[2])
        assert walls is not None

        def change(key: str, value: Any) -> None:
            draft.apply(walls.changed(draft.setup, index, key, value))

        button_row(
            column,
            ("Split", "Cut it into two walls", lambda: draft.apply(walls.split(draft.setup, index))),
            ("Remove", with_keys("The walls beside it close the gap ({remove})"), self.hand.remove),
        )
        section = draft.layout.sections[thing]
        text_row(self.app, column, "Name", section.name, partial(change, "name"))
        for term, value in section.settings:
            term_row(self.app, column, term, value, partial(change, term.key))

    def _marker(self, column: Column, thing: Thing, _: Any) -> None:
        button_row(column, ("Remove", key_of("remove"), self.hand.remove))
        self._position(column, thing)
