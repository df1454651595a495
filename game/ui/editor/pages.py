"""The editor's left panel: pages for what goes on the board, the scenario itself, the armies and the rules."""

from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import FRect, Surface

from game import catalog
from game.content.armies import ArmyList
from game.content.forces import cost
from game.drafts import edits, shelf
from game.drafts.layout import unit_thing
from game.engine.components import Terrain
from game.engine.hooks.drafting import Term
from game.engine.hooks.recruiting import carrier_of
from game.engine.setup import SIDE_NAMES, SIDES
from game.ui.editor.fields import SHARE, term_row, text_row, thing_row
from game.ui.editor.hand import Tool
from game.ui.kit.forms import CONTROL, Form, Item, button_row, labelled, segments
from game.ui.kit.painter import Painter
from game.ui.kit.type import BODY, SMALL, STRONG
from game.ui.kit.widgets import Column, Scroll, button, toggle
from game.ui.newbattle.choices import player_items
from game.ui.table.palette import ACROSS, PICTURE, TILE, draw_tile, terrain_picture
from game.ui.theme import SIDE_TEXT

if TYPE_CHECKING:
    from game.ui.editor.screen import Editor

_STYLES = (
    Item("stamp", "Place", "Put down the usual shape"),
    Item("outline", "Outline", "Click its corners, or drag round it"),
    Item("line", "Line", "Click or drag along a road, a river or a wall"),
)


class Pages:
    def __init__(self, screen: "Editor") -> None:
        self.screen, self.app, self.hand, self.draft = screen, screen.app, screen.hand, screen.draft
        self.form = Form(screen.app)
        self._pages = {"Board": self._board, "Table": self._table, "Armies": self._armies, "Rules": self._rules}
        self._scrolls = {name: Scroll() for name in self._pages}
        self._pictures: dict[tuple[str, str, int], Surface] = {}
        self.page, self.side = "Board", 0
        self.seed: int | None = None  # of the latest random table

    def draw(self, ui: Painter, box: FRect) -> None:
        tabs = FRect(box.left + 12, box.top + 12, box.width - 24, 36)
        segments(ui, tabs, [Item(name, name) for name in self._pages], self.page, partial(setattr, self, "page"))
        pane = FRect(box.left, tabs.bottom + 10, box.width, box.bottom - tabs.bottom - 10)
        with self._scrolls[self.page].pane(ui, pane, 14) as column:
            self._pages[self.page](ui, column)
            column.gap(8)

    def generate(self, seed: int | None = None) -> None:
        self.seed = catalog.new_seed() % 100_000 if seed is None else seed
        self.hand.take(None)
        self.hand.select(None)
        had_picture = self.draft.scenario.table.picture is not None
        self.draft.generate(self.seed)
        if had_picture:
            self.app.toast("The random table replaces the map's picture and walls. Undo brings them back.")

    def _board(self, ui: Painter, column: Column) -> None:
        hand, drafting = self.hand, self.draft.drafting
        row, tip = column.take(CONTROL), "A fair table of this size, in place of the terrain, objectives and zones (G)"
        button(ui, FRect(row.topleft, (row.width - 126, CONTROL)), "Random table", self.generate, tip=tip)
        seed = "From a seed" if self.seed is None else f"Seed {self.seed}"
        self.form.text(FRect(row.right - 120, row.top, 120, CONTROL), "Seed", "", self._seeded, seed, 9)
        column.gap(8)
        column.caption("Draw")
        walls = drafting.fortress
        tools = {
            f"{SIDE_NAMES[side]} zone": Tool("zone", side=side) for side in SIDES if not walls or side != walls.side
        }
        tools |= {"Fortress": Tool("fortress")} if walls else {}
        tools |= {"Objective": Tool("objective")} if drafting.objective_radius else {}
        row = column.take(CONTROL)
        spare, left = (row.width + 5 - sum(ui.measure(label, BODY) for label in tools)) / len(tools), row.left
        for label, tool in tools.items():
            cell = FRect(left, row.top, ui.measure(label, BODY) + spare - 5, CONTROL)
            toggle(ui, cell, label, hand.tool == tool, partial(hand.take, None if hand.tool == tool else tool))
            left = cell.right + 5
        column.gap(8)
        column.caption("Terrain")
        if not (kinds := list(self.draft.ruleset.terrain_heights)):
            column.paragraph("This rule set has none.", SMALL)
            return
        segments(ui, column.take(CONTROL), _STYLES, hand.style, self._set_style)
        column.gap(6)
        pitch, painted = (column.width + 4) / ACROSS, len(self._pictures)
        for start in range(0, len(kinds), ACROSS):
            row = column.take(TILE + 4)
            for place, kind in enumerate(kinds[start : start + ACROSS]):
                tile, tool = FRect(row.left + place * pitch, row.top, pitch - 4, TILE), Tool("terrain", kind)
                if ui.shows(tile):
                    picture = self._picture(kind, ui.px(PICTURE), len(self._pictures) == painted)
                    label = kind.replace("-", " ").capitalize()
                    draw_tile(ui, tile, label, picture, hand.tool == tool, partial(hand.take, tool))

    def _seeded(self, typed: str) -> None:
        if typed.isdecimal():
            self.generate(int(typed))
        else:
            self.app.toast("A seed is a whole number. The same one always gives the same table.")

    def _set_style(self, style: Any) -> None:
        self.hand.style, self.hand.corners = style, []

    def _picture(self, kind: str, pixels: int, may_paint: bool) -> Surface | None:
        table, ruleset = self.draft.scenario.table, self.draft.ruleset
        key = kind, table.theme, pixels
        if key not in self._pictures and may_paint:  # each takes a while, so a frame adds one
            shape = edits.usual_feature(kind, (table.width / 2, table.depth / 2), ruleset.drafting.scale).shape()
            terrain = Terrain(kind, kind, shape, ruleset.terrain_heights[kind])
            self._pictures[key] = terrain_picture(terrain, table, pixels)
        return self._pictures.get(key)

    def _table(self, ui: Painter, column: Column) -> None:
        app, draft, form, scenario = self.app, self.draft, self.form, self.draft.scenario
        table, unit = scenario.table, draft.ruleset.length_unit
        stride = 6.0 if unit == "in" else 10.0
        text_row(app, column, "Title", scenario.title, partial(draft.set, ("title",)))
        story, tell = " ".join(scenario.blurb.split()), partial(draft.set, ("blurb",))
        form.text(labelled(column, "Story", 0.24), "Story", story, tell, "What is at stake", max(400, len(story)))
        column.paragraph(story, SMALL)
        column.gap(4)
        box = labelled(column, "Turns", SHARE)
        form.number(box, "Turns", scenario.rounds, partial(draft.set, ("rounds",)), 1, 50, 1)
        for name, value, size in (
            ("Width", table.width, lambda width: (width, table.depth)),
            ("Depth", table.depth, lambda depth: (table.width, depth)),
        ):
            resize = partial(lambda size, value: draft.resize_table(size(value)), size)
            form.length(
                labelled(column, name, SHARE), f"Table {name.lower()}", value, resize, 12.0, 1000.0, stride, unit
            )
        themes = [Item(theme, theme.capitalize()) for theme in dict.fromkeys((*draft.drafting.themes, table.theme))]
        form.choice(
            labelled(column, "Theme", SHARE), "Theme", themes, table.theme, partial(draft.set, ("table", "theme"))
        )
        column.paragraph("On a table of another size, everything keeps its share of the way across.", SMALL)

    def _armies(self, ui: Painter, column: Column) -> None:
        app, draft, side = self.app, self.draft, self.side
        army, players = draft.scenario.armies[side], self.screen.players
        sides = [Item(each, SIDE_NAMES[each]) for each in SIDES]
        segments(ui, column.take(CONTROL), sides, side, partial(setattr, self, "side"))
        column.gap(8)
        text_row(app, column, "Army", army.name, partial(draft.set, ("armies", side, "name")))
        seats = player_items(draft.ruleset)
        self.form.choice(
            labelled(column, "Player", 0.24), "Player", seats, players[side], partial(players.__setitem__, side)
        )
        under = FRect(column.x, column.y, column.width, CONTROL)
        button_row(
            column, ("Choose an army", "One that you have saved, or any scenario's", partial(self._offer, under))
        )
        loose = side in draft.loose
        Form(app).switch(column, "It deploys itself", "", loose, partial(draft.set_loose, side, not loose))
        column.divider(4)
        points = cost(draft.ruleset, draft.setup, army.units)
        column.pair(
            f"{len(army.units)} unit{'s' * (len(army.units) != 1)}",
            f"{points:,} points",
            STRONG.tinted(SIDE_TEXT[side]),
            SMALL,
        )
        column.gap(4)
        for number, unit in enumerate(army.units):
            thing = unit_thing(side, number)
            where = "" if draft.layout.pieces(thing) else "aboard" if carrier_of(unit) else "off the table"
            thing_row(self.screen, column, thing, where)

    def _offer(self, under: FRect) -> None:
        items: list[Item[ArmyList[Any]]] = [
            Item(army, army.name, title, "From the scenarios" if title else "Your armies")
            for title, army in shelf.armies_on_offer(self.draft.ruleset)
        ]
        self.form.offer(under, items, partial(self.draft.set_army, self.side))

    def _rules(self, ui: Painter, column: Column) -> None:
        app, draft = self.app, self.draft
        if draft.drafting.settings:
            column.caption("Mission")
        for term in draft.drafting.settings:
            term_row(app, column, term, draft.setting(term), partial(self._set_term, term))
        column.gap(6)
        column.caption("Optional rules and rulings")
        for switch in draft.ruleset.switches:
            on = switch.on(draft.setup)
            Form(app).switch(column, switch.label, switch.rule, on, partial(draft.set, ("options", switch.id), not on))
        column.paragraph("Click a name to read its rule.", SMALL)

    def _set_term(self, term: Term, value: Any) -> None:
        if term.kind == "spot":
            _, top, right, _ = self.draft.scenario.armies[1].zone
            left = self.draft.scenario.armies[1].zone[0]
            value = ((left + right) / 2, top + 6 + term.step) if value else None
            self.hand.select(("mission", term.key))
        self.draft.set_setting(term, value)
