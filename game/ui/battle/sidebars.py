"""The panels beside the board: forces and log at the left; preview, data sheet and overlay toggles at the right."""

from functools import partial

from msgspec.structs import replace
from pygame import FRect

from game.content.names import capitalised
from game.engine.components import Placement
from game.engine.setup import SIDE_NAMES
from game.engine.views import Card, RosterEntry
from game.ui.battle.board_tools import AimTool
from game.ui.battle.control import Control
from game.ui.battle.log import Log
from game.ui.battle.option_tools import ChooseTool, option_at
from game.ui.battle.studies import Studies, Toggles
from game.ui.input.bindings import key_of, with_keys
from game.ui.kit.desk import panel
from game.ui.kit.painter import Painter
from game.ui.kit.panels import Kept
from game.ui.kit.type import CAPTION, QUIET, STRONG, Style
from game.ui.kit.widgets import FADED, Column, Scroll, button, meter, toggle
from game.ui.theme import EDGE, GOLD, MUTED, PANEL, RAISED, SIDE_TEXT, SIDES, TEXT, mix
from game.ui.viewing.pointing import Pointer
from game.ui.viewing.sheets import draw_card, draw_chart, draw_preview
from game.ui.viewing.viewer import TOGGLES, Viewer

_ROW, _TOGGLES, _PAGE = 44, 110, 320
_ROSTER_SHARE = 0.44
_SWITCHES = (("arcs", "scatter", "ruler"), (0.41, 0.31, 0.28)), (("threat", "coverage", "tools"), (0.3, 0.36, 0.34))


class Forces:
    def __init__(self, control: Control, viewer: Viewer) -> None:
        self.control = control
        self.viewer = viewer
        self.log = Log(control.app.show_rule)
        self.hovered = ""  # the group under the cursor
        self._scroll = Scroll()
        self._rosters: tuple[object, list[list[RosterEntry]]] = None, []
        self._followed: object = None

    def draw(self, ui: Painter, box: FRect) -> None:
        control = self.control
        panel(ui, box, "forces", "right")
        world = control.playback.world
        if self._rosters[0] != (world, world.version):
            self._rosters = (
                (world, world.version),
                [list(control.battle.ruleset.roster(world, side)) for side in (0, 1)],
            )
        rosters = self._rosters[1]
        height = min(sum(_ROW * len(roster) + 28 for roster in rosters), box.height * _ROSTER_SHARE)
        ready = {control.group_of(piece) for piece in control.selectable()}
        self.hovered = ""
        with self._scroll.pane(ui, FRect(box.left, box.top + 4, box.width, height)) as column:
            top = column.y
            for side in (control.viewer, 1 - control.viewer):
                army = control.battle.setup.scenario.armies[side].name
                column.gap(6)
                ui.text(f"{SIDE_NAMES[side]}: {army}".upper(), column.take(22), CAPTION.tinted(SIDE_TEXT[side]))
                for entry in rosters[side]:
                    if entry.group == control.subject and self._followed != entry.group:
                        self._followed, ui.unsettled = entry.group, True
                        self._scroll.reveal(column.y - top - 28, column.y - top + _ROW)
                    self._row(ui, column.take(_ROW), entry, side, entry.group in ready)
        below = Column(ui, FRect(box.left + 16, box.top + 4 + height, box.width - 32, 0))
        below.divider(6)
        below.caption("Battle log")
        reasons = control.app.settings.reasons
        if len(control.session.humans) < len(control.session.players):
            flip = partial(control.app.change_settings, reasons=not reasons)
            switch = FRect(below.x + below.width - 72, below.y - 23, 72, 22)
            toggle(ui, switch, "Why", reasons, flip, tip="Show the computer's reason for each action")
        self.log.follow(control.battle.history.events, control.playback.logged, control.battle.restores, reasons)
        self.log.draw(ui, FRect(box.left, below.y, box.width, box.bottom - below.y - 54))
        self._ways_back(ui, FRect(below.x, box.bottom - 46, below.width, 34))

    def _ways_back(self, ui: Painter, box: FRect) -> None:
        """They keep their place, so that repeated clicks cannot land on anything else."""
        control, session = self.control, self.control.session
        if len(session.humans) == 1:
            box.width = box.width / 2 - 4
            rewind = control.rewind if session.can_rewind else None
            button(
                ui,
                box.move(box.width + 8, 0),
                "Rewind",
                rewind,
                tip=with_keys("Back to your last answer, past dice ({rewind})"),
            )
        if session.humans:
            undo = None if session.undoer() is None else control.undo
            button(ui, box, "Undo", undo, tip=with_keys("Back one answer, but not past dice ({undo})"))

    def _row(self, ui: Painter, row: FRect, entry: RosterEntry, side: int, ready: bool) -> None:
        if not ui.shows(row):
            return
        plate, group = row.inflate(16, -2), entry.group
        over = ui.hot(plate, entry.name, partial(self._click, group), hover=partial(self._hover, group), answers=True)
        if group == self.control.subject:
            ui.fill(plate, mix(PANEL, SIDES[side], 0.2), 6)
            ui.fill(FRect(plate.topleft, (3, plate.height)), SIDES[side], 1)
        elif over or group == self.control.inspected:
            ui.fill(plate, RAISED, 6)
        if over:
            self.hovered = group
        colour = TEXT if entry.strength else FADED
        name = FRect(row.left + 2, row.top + 4, row.width - 50, 20)
        fits = ui.measure(entry.name, STRONG) <= name.width
        ui.text(entry.name, name, STRONG.tinted(colour) if fits else Style(12, colour, bold=True))
        meter(ui, FRect(row.right - 42, name.centery - 2, 40, 5), entry.strength, SIDES[side])
        status = FRect(name.left, name.bottom, row.width - 4, 18)
        if ready:
            ui.disc((status.left + 3.5, status.centery), 3.5, GOLD)
            status = FRect(status.left + 12, status.top, status.width - 12, status.height)
        style, words = Style(12.5, GOLD if ready else MUTED if entry.strength else FADED), entry.status
        if ", " in words and ui.measure(words, style) > status.width:
            words = words.partition(", ")[2]  # what it is doing matters more than what it is
            words = capitalised(words)
        ui.text(words, status, style)

    def _pointer(self, group: str) -> Pointer | None:
        """A row stands for its group's piece on the board: one that the decision lists, if it lists any."""
        control = self.control
        pieces, ready = control.pieces_of(group), control.tool.ready() if control.tool else ()
        piece = next((piece for piece in pieces if piece in ready), pieces[0] if pieces else None)
        return Pointer(control.playback.world.get(piece, Placement).at, piece) if piece else None

    def _hover(self, group: str) -> None:
        tool, pointer = self.control.tool, self._pointer(group)
        aiming = isinstance(tool, AimTool) and tool.decision.mode == "target"
        if tool and pointer and (isinstance(tool, ChooseTool) or (aiming and group != self.control.subject)):
            tool.hover(pointer)

    def _click(self, group: str) -> None:
        control, tool, pointer = self.control, self.control.tool, self._pointer(group)
        control.inspected = group
        if pointer:
            self.viewer.camera.reveal(pointer.at)
        if control.select(group) or not (tool and pointer):
            return
        if option_at(getattr(tool.decision, "options", ()), pointer.piece):
            tool.click(pointer)


def _ground(ui: Painter, box: FRect) -> None:
    panel(ui, box, "inspector", "left")


class Inspector:
    def __init__(self, control: Control, viewer: Viewer, studies: Studies) -> None:
        self.control = control
        self.viewer = viewer
        self.studies = studies
        self._scroll = Scroll()
        self._kept = Kept(), Kept(), Kept()
        self._card: tuple[object, Card | None] = None, None

    def draw(self, ui: Painter, box: FRect, hovered: str, shown: object) -> None:
        """`shown` stands for the state of the battle."""
        control = self.control
        sheet = FRect(box.topleft, (box.width, box.height - _TOGGLES))
        toggles = FRect(sheet.bottomleft, (box.width, _TOGGLES))
        preview = control.tool.preview if control.tool else None
        chart = control.forecaster.chart(preview.forecast) if preview and preview.forecast else None
        key = shown, hovered, control.inspected, preview and replace(preview, overlays=(), forecast=None), chart
        self._kept[0].draw(ui, sheet, key, partial(self._sheet, ui, sheet, hovered))
        self._kept[1].draw(ui, toggles, None, partial(self._toggles, ui, toggles))

    def _sheet(self, ui: Painter, box: FRect, hovered: str) -> None:
        control, show_rule = self.control, self.control.app.show_rule
        _ground(ui, box)
        with self._scroll.pane(ui, FRect(box.left, box.top + 1, box.width, box.height - 3), 18) as column:
            column.gap(10)
            preview = control.tool.preview if control.tool else None
            if preview and (preview.title or preview.lines or preview.forecast or preview.warning):
                draw_preview(column, preview, show_rule)
                if preview.forecast:
                    draw_chart(column, control.forecaster.chart(preview.forecast), show_rule)
                column.divider(9)
            target = control.group_of(preview.target) if preview else ""
            group = control.group_of(hovered or target or control.inspected) or self._first_own()
            caption = FRect(column.x, column.y, column.width, 22)
            column.caption("Target" if group and group == target else "Data sheet")
            if group:
                piece = next((piece for piece in control.playback.scene.pieces if piece.group == group), None)
                card = self._card_of(group)
                ui.text(SIDE_NAMES[card.side].upper(), caption, CAPTION.tinted(SIDE_TEXT[card.side]), "right")
                self._kept[2].rows(column, (card, piece), lambda rows: draw_card(rows, card, piece, show_rule))
            else:
                column.paragraph("Point at any piece to see its data sheet, and click to keep it here.", QUIET)
            column.gap(8)

    def _first_own(self) -> str:
        control = self.control
        roster = () if control.has_failed else control.battle.ruleset.roster(control.playback.world, control.viewer)
        return next((control.group_of(entry.group) for entry in roster if entry.strength), "")

    def turn_page(self, way: int) -> None:
        self._scroll.by(way * _PAGE)

    def _card_of(self, group: str) -> Card:
        world = self.control.playback.world
        key, card = self._card
        if card is None or key != (world, world.version, group):
            card = self.control.battle.ruleset.card(world, group)
            self._card = (world, world.version, group), card
        return card

    def _toggles(self, ui: Painter, box: FRect) -> None:
        _ground(ui, box)
        column = Column(ui, box.inflate(-36, 0))
        ui.rule(column.x, box.top, column.width, 0, EDGE)
        column.gap(5)
        column.caption("Overlays")
        viewer = self.viewer
        toggles: Toggles = {key: (label, key in viewer.on, partial(viewer.flip, key)) for key, label in TOGGLES.items()}
        switches = {**toggles, **self.studies.toggles()}
        for keys, widths in _SWITCHES:
            row = column.take(32)
            x = row.left
            for key, share in zip(keys, widths, strict=True):
                cell = FRect(x, row.top, (row.width + 6) * share - 6, row.height)
                toggle(ui, cell, *switches[key], key_of(key))
                x = cell.right + 6
            column.gap(6)
