"""The referee's panels: both forces and the changes so far at the left, and a unit's settings at the right."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from pygame import FRect

from game.coverage.ruling import Ruling
from game.engine.hooks.refereeing import Setting
from game.engine.setup import SIDE_NAMES, SIDES
from game.engine.world import BATTLE
from game.ui import theme
from game.ui.kit.forms import CONTROL, Form, Item, check_box
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import BODY, CAPTION, QUIET, SMALL, STRONG
from game.ui.kit.widgets import FADED, Column, Scroll, meter
from game.ui.theme import mix

_ROW, _NUMBER, _CHOICE, _TICK = 28, 108, 190, 28
_FORCES_SHARE = 0.64
BATTLE_TITLE = "The battle"


def draw_forces(
    ui: Painter, box: FRect, scrolls: Sequence[Scroll], ruling: Ruling, subject: str, pick: Callable[[str], None]
) -> None:
    """Every unit is listed, so that the dead, passengers and reserves can be picked too."""
    upper = FRect(box.left, box.top + 6, box.width, box.height * _FORCES_SHARE)
    with scrolls[0].pane(ui, upper) as column:
        if ruling.settings():
            _row(column, BATTLE_TITLE, subject == BATTLE, partial(pick, BATTLE), theme.TEXT)
        for side in SIDES:
            column.gap(6)
            title = f"{SIDE_NAMES[side]}: {ruling.setup.scenario.armies[side].name}".upper()
            ui.text(title, column.take(22), CAPTION.tinted(theme.SIDE_TEXT[side]))
            for entry in ruling.ruleset.roster(ruling.world, side):
                colour = theme.TEXT if entry.strength else FADED
                row = _row(column, entry.name, entry.group == subject, partial(pick, entry.group), colour)
                meter(ui, FRect(row.right - 40, row.centery - 2, 40, 5), entry.strength, theme.SIDES[side])
    column = Column(ui, FRect(box.left + 16, upper.bottom, box.width - 32, 0))
    column.divider(6)
    column.caption("For the log")
    with scrolls[1].pane(ui, FRect(box.left, column.y, box.width, box.bottom - column.y - 6)) as column:
        if not ruling.steps:
            column.paragraph("Nothing has been changed yet.", QUIET)
        for age, step in enumerate(reversed(ruling.steps)):
            column.paragraph(step.words, SMALL if age else SMALL.tinted(theme.TEXT))
            column.gap(6)


def _row(column: Column, name: str, chosen: bool, pick: Action, colour: theme.Colour) -> FRect:
    ui, row = column.ui, column.take(_ROW)
    if ui.hot(plate := row.inflate(16, -2), name, pick) or chosen:
        ui.fill(plate, mix(theme.PANEL, theme.GOLD, 0.2) if chosen else theme.RAISED, 6)
    ui.text(name, FRect(row.topleft, (row.width - 48, row.height)), BODY.tinted(colour))
    return row


def draw_settings(
    form: Form, column: Column, settings: Sequence[Setting], piece: str, change: Callable[[Setting, int], None]
) -> None:
    """A control is named "HEADING: LABEL". The heading of the selected `piece` is gold."""
    ui, headed = column.ui, False
    for heading, together in groupby(settings, key=lambda setting: setting.heading):
        rows = list(together)
        colour = theme.GOLD if piece and any(setting.piece == piece for setting in rows) else theme.TEXT
        if heading and len(rows) == 1 and rows[0].kind == "flag":
            if headed:
                column.divider(6)
            row, setting, headed = column.take(_TICK), rows[0], False
            width = max(84, ui.measure(setting.label, BODY) + 34)
            ui.text(heading, FRect(row.topleft, (row.width - width - 6, row.height)), BODY.tinted(colour))
            _tick(ui, FRect(row.right - width, row.top, width, row.height), setting, change)
            continue
        if heading or headed:
            column.divider(6)
        if headed := bool(heading):
            ui.text(heading, column.take(24), STRONG.tinted(colour))
        for setting in rows:
            _setting(form, column, setting, change)
        column.gap(4)


def _name(setting: Setting) -> str:
    return f"{setting.heading}: {setting.label}".removeprefix(": ")


def _tick(ui: Painter, box: FRect, setting: Setting, change: Callable[[Setting, int], None]) -> None:
    check_box(ui, box, setting.label, bool(setting.value), lambda on: change(setting, int(on)))
    ui.hot(box, _name(setting), partial(change, setting, 1 - setting.value))


def _setting(form: Form, column: Column, setting: Setting, change: Callable[[Setting, int], None]) -> None:
    ui, name, to = column.ui, _name(setting), partial(change, setting)
    if setting.kind == "flag":
        _tick(ui, column.take(_TICK), setting, change)
        return
    row, items = column.take(CONTROL), [Item(index, label) for index, label in enumerate(setting.names)]
    column.gap(4)
    if setting.kind == "offer":
        form.choice(row, name, items, None, to, f"{setting.label}…")
        return
    width = _NUMBER if setting.kind == "count" else _CHOICE
    control = FRect(row.right - width, row.top, width, row.height)
    whole = f" (of {setting.most})" if setting.piece else ""
    words = FRect(row.topleft, (row.width - width - 4, row.height))
    ui.text(setting.label + whole, words, QUIET if ui.measure(setting.label + whole, QUIET) <= words.width else SMALL)
    if setting.kind == "count":
        form.number(control, name, setting.value, to, 0, setting.most, 1)
    else:
        form.choice(control, name, items, setting.value, to)
