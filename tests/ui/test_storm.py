"""A short storm finds nothing wrong, and it does find the faults that are planted for it."""

import importlib
import os
import subprocess
import sys

import pytest
from pygame import FRect

from game.ui.battle.hints import Hints
from game.ui.kit.dialogs import Dialog
from game.ui.kit.type import BODY
from game.ui.menus.menu import Menu
from game.ui.menus.settings import SettingsDialog


@pytest.fixture
def tool(pytestconfig, monkeypatch):
    monkeypatch.syspath_prepend(pytestconfig.rootpath / "tools")
    return importlib.import_module


@pytest.fixture
def storm(tool):
    return tool("storm")


@pytest.mark.parametrize(("number", "start"), [(0, "hot-seat"), (1, "table"), (2, "builder"), (3, "editor")])
def test_a_storm_of_input_breaks_nothing(storm, home, number, start):
    outcome = storm.play_round(number, 100, start)

    assert outcome.faults == []
    assert outcome.events.total() == 100
    assert not home.exists()


def test_an_exception_that_the_window_swallows_is_a_fault(storm, monkeypatch):
    monkeypatch.setattr(SettingsDialog, "notice", lambda self, event: 1 / 0)

    assert "ZeroDivisionError" in storm.play_round(0, 5, "settings").faults[0]


def test_a_dialog_without_buttons_is_a_dead_end(storm, monkeypatch):
    monkeypatch.setattr(Dialog, "draw", lambda self, ui: None)

    assert "the menu cannot be reached" in storm.play_round(0, 0, "settings").faults[0]


def test_a_decision_that_takes_no_answer_is_a_dead_end(storm, monkeypatch):
    monkeypatch.setattr(Hints, "ask", lambda self, tool: None)

    assert "decision cannot be answered" in storm.play_round(3, 0, "deployment").faults[0]


def test_a_window_that_never_rests_is_a_dead_end(storm, tool, monkeypatch):
    monkeypatch.setattr(tool("tour"), "PATIENCE", 0.05)
    monkeypatch.setattr(Menu, "busy", True)

    assert "never comes to rest" in storm.play_round(0, 0, "menu").faults[0]


def test_the_sandbox_stops_whatever_would_leave_it(tool, tmp_path):
    with tool("sandbox").sandbox(0) as box:
        (box.folder / "inside").write_text("kept")
        for leave in ((tmp_path / "outside").touch, lambda: subprocess.run([sys.executable, "-V"])):
            with pytest.raises(PermissionError):
                leave()
        with pytest.raises(PermissionError):
            os.scandir(tmp_path)

    assert len(box.faults) == 2
    assert not (tmp_path / "outside").exists() and not box.folder.exists()


def test_a_whole_storm_fails_on_a_layer_that_it_never_reached_and_resumes(storm, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(storm, "ROUNDS", 1)
    monkeypatch.setattr(storm, "FREEZE", float("inf"))
    monkeypatch.setattr("sys.argv", ["storm", "--events", "1", "--journal", str(tmp_path / "journal")])

    assert storm.main() == 1
    said = capsys.readouterr().out
    assert "1 menus.menu.Menu" in said and "BattleScreen" in said.partition("Never reached")[2]
    monkeypatch.setattr(storm, "play_round", None)
    assert (storm.main(), capsys.readouterr().out) == (1, said)


def test_the_screenshots_report_text_that_cannot_be_read(tool, tmp_path, monkeypatch, capsys):
    def careless(self, ui):
        for words, box in (("Under", (9, 9, 99, 20)), ("Over", (9, 9, 99, 20)), ("Far too long", (9, 50, 40, 20))):
            ui.text(words, FRect(box), BODY)
        with ui.clipped(FRect(9, 90, 20, 20)):
            ui.text("Half hidden", FRect(9, 90, 200, 20), BODY)

    def survey():
        return tool("screenshots").survey(["menu"], [], [(1280, 720)], tmp_path)[0]

    assert survey() == 0 and (tmp_path / "1280x720-menu-titans.jpg").exists()
    monkeypatch.setattr(Menu, "draw", careless)
    assert survey() == 3
    said = capsys.readouterr().out
    assert "('Under', 'Over')" in said and "cut short: 'Far too long'" in said and "clipped: 'Half hidden'" in said
