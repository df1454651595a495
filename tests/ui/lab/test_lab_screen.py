import multiprocessing
import time

import pygame
import pytest
from msgspec.structs import replace

from game import catalog
from game.lab.experiment import Experiment, Findings
from game.lab.simulation import Result
from game.lab.sweeps import sweep_from
from game.lab.worth import Service
from game.ui.kit.plots import Axis
from game.ui.lab import screen, trial
from tests.ui.player import Player


@pytest.fixture
def lab(monkeypatch):
    setup = catalog.load_setup("fleet-patrol")
    monkeypatch.setattr(catalog, "shipped", lambda: [setup])
    monkeypatch.setattr(trial, "cores", lambda: 1)
    player = Player()
    player.click("Balance lab")
    yield player
    player.app.screen.leave()


def enter(player, name, words):
    player.click(name)
    player.type(words)
    player.press(pygame.K_RETURN)


def test_games_run_in_other_processes_until_stopped_and_are_exported(lab, home, monkeypatch):
    before = set(multiprocessing.active_children())
    lab.click("Orange's bot")
    lab.click("Random")
    enter(lab, "Games", "500")
    lab.click("Run 500 games", wait=False)
    deadline = time.monotonic() + 120
    while lab.app.screen.trial.played < 2:
        assert time.monotonic() < deadline
        lab.app.frame(0.05)
        time.sleep(0.05)
    lab.click("Stop")
    assert lab.sees("Stopped at") and lab.sees("Orange, random") and lab.layout_faults() == []
    assert set(multiprocessing.active_children()) == before

    monkeypatch.setattr(screen, "_DEAR_SECONDS", 0)
    lab.click("Back")
    lab.click("Keep them")
    for kind in ("Chart (PNG)", "Each game (CSV)", "Each unit (CSV)"):
        lab.click("Export")
        lab.click(kind)
        lab.press(pygame.K_RETURN)
    assert sorted(path.name.split()[-1] for path in (home / "exports").iterdir()) == [
        "chart.png",
        "games.csv",
        "units.csv",
    ]
    lab.click("Back")
    assert lab.sees("TITANFIELD")


def test_the_form_makes_a_sweep(lab):
    lab.click("Vary")
    lab.click("Orange's points")
    for name, words in (("From", "100"), ("To", "400"), ("Values", "4")):
        enter(lab, name, words)
    assert lab.app.screen.form.experiment().sweep.values == (100, 200, 300, 400)
    assert lab.spots("Run 80 games") and lab.layout_faults() == []


def test_the_players_own_scenarios_are_offered(lab):
    catalog.store_scenario(replace(lab.app.screen.form.setup.scenario, id="mine", title="My own fight"))
    lab.click("Back")
    lab.click("Balance lab")
    lab.click("Scenario")
    lab.click("My own fight")
    assert lab.app.screen.form.experiment().setup.scenario.id == "mine"


@pytest.mark.parametrize("sweep", [None, "orange=100..400", "deploy"])
@pytest.mark.parametrize("games", [0, 1, 210])
def test_any_findings_fit_the_smallest_window(lab, monkeypatch, sweep, games):
    setup = lab.app.screen.form.setup
    findings = Findings(Experiment(setup, ("normal", "normal"), 210, 0, sweep and sweep_from(sweep, setup)))
    units = Service(0, "A very long name " * 4, 12_000, 15_000, 9_000, True), Service(1, "Skiff", 5, 0, 5, False)
    for seed in range(games):
        won, points = int(seed % 7 > seed // 7 % 6), (12_000, 100 + 50 * (seed % 7))
        findings.add(Result(seed=seed, finished=True, winner=won, rounds=seed % 40, points=points, units=units))
    monkeypatch.setattr(trial, "Findings", lambda experiment: findings)
    monkeypatch.setattr(trial, "cores", lambda: 0)
    lab.press(pygame.K_RETURN)
    assert lab.layout_faults() == []
    assert lab.sees("Even at") == (sweep == "orange=100..400" and games == 210)


@pytest.mark.parametrize(
    ("axis", "marks"),
    [(Axis(0, 3, whole=True), [0, 1, 2, 3]), (Axis(950, 4100), [1000, 2000, 3000, 4000]), (Axis(5, 5), [5])],
)
def test_an_axis_takes_round_ticks(axis, marks):
    assert list(axis.marks(6)) == marks
