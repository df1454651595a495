"""The free table's dialogs: another table, saving this one, and starting a battle from it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import FRect

from game import catalog, coverage
from game.bots.players import HUMAN, levels
from game.catalog import Game
from game.content.errors import ContentError
from game.coverage import FreeTable
from game.engine.setup import SIDE_NAMES, SIDES, Setup
from game.saves import list_saves
from game.ui import lengths
from game.ui.coverage.controls import named_row, segments
from game.ui.input.bindings import with_keys
from game.ui.kit.dialogs import Choice, Dialog
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import QUIET, SMALL, STRONG
from game.ui.kit.widgets import Column, plate
from game.ui.menus.saves import NameDialog, progress
from game.ui.newbattle.picker import usual_bot

if TYPE_CHECKING:
    from game.ui.app import App


def list_entry(column: Column, label: str, detail: str, action: Action) -> None:
    lengths.spare(label)
    ui, row = column.ui, column.take(36)
    column.gap(5)
    plate(ui, row, False, ui.hot(row, label, action))
    inner = row.inflate(-24, 0)
    used = ui.text(label, inner, STRONG) + 12
    ui.text(detail, FRect(inner.left + used, row.top, inner.width - used, row.height), SMALL, "right")


def first_table() -> FreeTable:
    """A middling scenario of the first rule set: enough to look at, and no crowd."""
    ruleset = next(iter(catalog.rulesets().values()))
    own = sorted((setup for setup in catalog.shipped() if setup.scenario.ruleset == ruleset.id), key=_units)
    if not own:
        raise ContentError("No scenarios are installed.")
    return FreeTable.from_setup(ruleset, own[len(own) // 2])


def _units(setup: Setup) -> int:
    return sum(len(army.units) for army in setup.scenario.armies)


class NewTable(Dialog):
    width = 680

    def __init__(self, app: "App", ruleset: str) -> None:
        super().__init__(app, "A new table", (Choice("Cancel"),))
        self.setups = catalog.shipped()
        self.ruleset = ruleset

    def _lay(self, setup: Setup, empty: bool = False) -> None:
        self.app.open_table(FreeTable.from_setup(catalog.rulesets()[setup.scenario.ruleset], setup, empty))

    def body(self, ui: Painter, column: Column) -> None:
        known = [(name, ruleset.title) for name, ruleset in catalog.rulesets().items()]
        column.caption("Rule set")
        for start in range(0, len(known), 2):
            pick = partial(setattr, self, "ruleset")
            segments(ui, named_row(column, ""), known[start : start + 2], self.ruleset, pick)
        column.gap(6)
        column.caption("Start from")
        own = [setup for setup in self.setups if setup.scenario.ruleset == self.ruleset]
        if own:
            roomiest = max(own, key=lambda setup: setup.scenario.table.width * setup.scenario.table.depth)
            list_entry(column, "An empty table", self._size(roomiest), partial(self._lay, roomiest, True))
        for setup in own:
            facts = f"{_units(setup)} units, {self._size(setup)}"
            list_entry(column, setup.scenario.title, facts, partial(self._lay, setup))

    def _size(self, setup: Setup) -> str:
        table = setup.scenario.table
        return lengths.by(table.size, catalog.rulesets()[self.ruleset].length_unit)


class OpenTable(Dialog):
    width = 680

    def __init__(self, app: "App") -> None:
        super().__init__(app, "Open on the table", (Choice("Cancel"),))
        self.tables, self.saves = coverage.list_tables(), list_saves()

    def _open(self, path: Path) -> None:
        self.app.open_table(catalog.open_table(path))

    def _open_battle(self, path: Path) -> None:
        self.app.open_table(catalog.open_battle(path))

    def body(self, ui: Painter, column: Column) -> None:
        column.caption("Saved tables")
        if not self.tables:
            column.paragraph(with_keys("There are none yet. {save} saves this one."), QUIET)
        for path in self.tables:
            list_entry(column, path.stem, "", partial(self._open, path))
        if self.saves:
            column.gap(8)
            column.caption("Saved battles, at any moment")
        for save in self.saves:
            list_entry(column, save.path.stem, progress(save), partial(self._open_battle, save.path))


class SaveTable(NameDialog):
    def __init__(self, app: "App", table: FreeTable) -> None:
        write = partial(coverage.write_table, table=table)
        super().__init__(app, "Save the table", table.setup.scenario.title, coverage.tables_dir(), write)


class StartBattle(Dialog):
    def __init__(self, app: "App", table: FreeTable) -> None:
        super().__init__(app, "Start a battle from this table", (Choice("Start", self._start), Choice("Cancel")))
        self.table = table
        self.players = [HUMAN, usual_bot(table.ruleset)]

    def _start(self) -> None:
        self.app.play(Game(self.table.start_battle(catalog.new_seed()), (self.players[0], self.players[1])))

    def body(self, ui: Painter, column: Column) -> None:
        column.paragraph("It begins at the first turn, with every piece where it stands and as it is.", QUIET)
        column.gap(10)
        players = [(player, player.capitalize()) for player in (HUMAN, *levels(self.table.ruleset))]
        for side in SIDES:
            seat = partial(self.players.__setitem__, side)
            segments(ui, named_row(column, SIDE_NAMES[side]), players, self.players[side], seat)
