"""The house rules that are in force, their faults, and where to put them."""

from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from game import catalog
from game.content.errors import ContentError, disk_error
from game.content.folders import house_rules_dir
from game.content.house import forget_house_files
from game.content.names import plain_text
from game.engine.setup import Setup
from game.ui.kit.dialogs import Choice, Dialog
from game.ui.kit.painter import Action, Painter
from game.ui.kit.type import BODY, QUIET, STRONG
from game.ui.kit.widgets import Column
from game.ui.theme import DANGER, GOLD

if TYPE_CHECKING:
    from game.ui.app import App

_ABOUT = (
    "A house rule is a TOML file that adds or changes units, weapons or tables. New battles use it, and a save keeps"
    " the rules that it began with. The manual's page docs/house-rules.md has examples."
)


class HouseRulesDialog(Dialog):
    width = 720

    def __init__(self, app: "App", reloaded: Action | None = None) -> None:
        reload, copy = Choice("Reload", self.reload, closes=False), Choice("Copy the path", self.copy, closes=False)
        super().__init__(app, "House rules", (Choice("Close"), reload, copy))
        self.reloaded = reloaded
        self.rules = catalog.house_rules()

    def reload(self) -> None:
        forget_house_files()
        self.rules = catalog.house_rules()
        if self.reloaded:
            self.reloaded()
        self.app.toast(f"Reloaded: {len(self.rules.files)} in force, {len(self.rules.faults)} left out")

    def copy(self) -> None:
        """The folder is made too, so that the path leads somewhere."""
        try:
            house_rules_dir().mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise disk_error("made", house_rules_dir(), error) from None
        pygame.scrap.put_text(str(house_rules_dir()))
        self.app.toast("The path is on the clipboard")

    def body(self, ui: Painter, column: Column) -> None:
        column.paragraph(_ABOUT, QUIET)
        _heading(column, "Folder")
        column.paragraph(plain_text(str(house_rules_dir())), BODY.tinted(GOLD))
        _heading(column, "In force")
        for file in self.rules.files:
            changes = f"{file.entries} {'entry' if file.entries == 1 else 'entries'}"
            column.pair(plain_text(file.path.name), f"{file.ruleset.title}, {changes}", STRONG, QUIET)
        if not self.rules.files:
            column.paragraph("None: every battle uses the shipped profiles and tables.", QUIET)
        if self.rules.faults:
            _heading(column, "Left out until mended")
        for fault in self.rules.faults:
            column.paragraph(plain_text(Path(fault.file).name), STRONG.tinted(DANGER))
            column.paragraph(_without_file(fault))
            column.gap(6)
        if self.rules.set_aside:
            _heading(column, "Played without house rules, which would make them illegal")
        for setup, fault in self.rules.set_aside:
            column.paragraph(setup.scenario.title, STRONG)
            column.paragraph(fault.cause.split("\n")[0], QUIET)
            column.gap(6)


def house_note(setup: Setup, rules: catalog.HouseRules) -> str:
    """For the screen on which a scenario is chosen; empty if there is nothing to say."""
    names = rules.applying_to(setup)
    if rules.spare(setup):
        note = "House rules do not apply here: they would make this scenario illegal."
    else:
        note = f"House rules apply: {', '.join(names)}." if names else ""
    return f"{note} {fault_note(len(rules.faults))}".strip()


def fault_note(faults: int) -> str:
    if faults < 2:
        return "A house-rule file has a fault, and is left out." * faults
    return f"{faults} house-rule files have faults, and are left out."


def _heading(column: Column, words: str) -> None:
    column.gap(14)
    column.caption(words)


def _without_file(fault: ContentError) -> str:
    return str(ContentError(fault.cause, "", fault.place, fault.line))
