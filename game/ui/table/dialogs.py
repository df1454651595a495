"""The free table's dialogs: another table, saving this one, and starting a battle from it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from game import catalog, coverage
from game.bots.players import HUMAN, usual_bot
from game.catalog import Game
from game.content.errors import ContentError
from game.coverage import FreeTable
from game.engine.setup import SIDE_NAMES, SIDES, Setup
from game.saves import list_saves
from game.ui.input.bindings import with_keys
from game.ui.kit.dialogs import Choice, Dialog
from game.ui.kit.forms import labelled, list_entry, segments
from game.ui.kit.naming import NameDialog
from game.ui.kit.painter import Painter
from game.ui.kit.type import QUIET
from game.ui.kit.widgets import Column
from game.ui.menus.saves import progress
from game.ui.newbattle.choices import player_items, ruleset_items, table_size, unit_count

if TYPE_CHECKING:
    from game.ui.app import App


def first_table() -> FreeTable:
    """A middling scenario of the first rule set: enough to look at, and no crowd."""
    ruleset = next(iter(catalog.rulesets().values()))
    own = sorted((setup for setup in catalog.shipped() if setup.scenario.ruleset == ruleset.id), key=unit_count)
    if not own:
        raise ContentError("No scenarios are installed.")
    return FreeTable.from_setup(ruleset, own[len(own) // 2])


class NewTable(Dialog):
    width = 680

    def __init__(self, app: "App", ruleset: str) -> None:
        super().__init__(app, "A new table", (Choice("Cancel"),))
        self.setups = catalog.shipped()
        self.ruleset = ruleset

    def _lay(self, setup: Setup, empty: bool = False) -> None:
        self.app.open_table(FreeTable.from_setup(catalog.rulesets()[setup.scenario.ruleset], setup, empty))

    def body(self, ui: Painter, column: Column) -> None:
        segments(ui, column.take(38), ruleset_items(), self.ruleset, partial(setattr, self, "ruleset"))
        column.gap(6)
        column.caption("Start from")
        own = [setup for setup in self.setups if setup.scenario.ruleset == self.ruleset]
        if own:
            roomiest = max(own, key=lambda setup: setup.scenario.table.width * setup.scenario.table.depth)
            list_entry(column, "An empty table", table_size(roomiest), partial(self._lay, roomiest, True))
        for setup in own:
            facts = f"{unit_count(setup)} units, {table_size(setup)}"
            list_entry(column, setup.scenario.title, facts, partial(self._lay, setup))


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
        players = player_items(self.table.ruleset)
        for side in SIDES:
            seat = partial(self.players.__setitem__, side)
            segments(ui, labelled(column, SIDE_NAMES[side], 0.14), players, self.players[side], seat)
