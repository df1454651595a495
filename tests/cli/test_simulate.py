import csv
import json
import signal

import pygame
import pytest

from game import catalog
from game.cli.main import main
from game.lab import simulation
from tests import toy

pytestmark = pytest.mark.usefixtures("with_toy")


@pytest.fixture
def simulate(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(words, status=0):
        with pytest.raises(SystemExit) as ended:
            main(["simulate", *words.split(), "--jobs", "1"])
        printed = capsys.readouterr()
        assert ended.value.code == status, printed.err
        return printed

    return run


@pytest.fixture
def ctrl_c(monkeypatch):
    """Presses it at the first decision for which the test says so."""

    def when(due):
        think, pressed = simulation.think, []

        def interrupted(battle, level):
            if due(battle) and not pressed:
                pressed.append(True)
                signal.raise_signal(signal.SIGINT)
            return think(battle, level)

        monkeypatch.setattr(simulation, "think", interrupted)

    return when


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_batch_prints_each_units_worth_and_writes_its_files(simulate, tmp_path):
    out = simulate("toy-scrap --games 3 --csv games.csv --units-csv out/units.csv --chart chart.png").out
    assert all(words in out for words in ("95% intervals", "Game length", "DEALT/COST", "Sprocket"))
    assert [row["digest"] for row in rows(tmp_path / "games.csv")] == [
        toy.play(toy.battle(s)).digest() for s in range(3)
    ]
    assert [row["unit"] for row in rows(tmp_path / "out" / "units.csv")] == ["Anvil", "Sprocket", "Mangle", "Rivet"]
    assert pygame.image.load(tmp_path / "chart.png").width == 1600
    assert not list(tmp_path.rglob("*.tmp"))


def test_a_sweep_takes_its_values_in_turn_and_any_game_can_be_played_again(simulate):
    report = json.loads(simulate("toy-scrap --games 2 --seed 5 --sweep orange=100,350 --json --chart a.png").out)
    expected = [(5, 100, [200, 100]), (6, 350, [200, 300]), (7, 100, [200, 100]), (8, 350, [200, 300])]
    assert [(game["seed"], game["value"], game["points"]) for game in report["games"]] == expected
    assert report["sweep"]["setting"] == "orange"
    again = json.loads(simulate("toy-scrap --seed 8 --sweep orange=350 --save one.json --json").out)
    assert again["games"][0]["digest"] == report["games"][3]["digest"]
    assert "BLUE WINS, OF DECIDED GAMES" in simulate("toy-scrap --sweep rounds=1,2").out


def test_ctrl_c_prints_and_writes_the_games_so_far(simulate, ctrl_c, tmp_path):
    handler = signal.getsignal(signal.SIGINT)
    ctrl_c(lambda battle: battle.seed == 2)
    printed = simulate("toy-scrap --games 50 --json --csv games.csv --chart chart.png", status=130)
    assert [game["seed"] for game in json.loads(printed.out)["games"]] == [0, 1]
    assert "stopped with 2 of 50 games played" in printed.err
    assert len(rows(tmp_path / "games.csv")) == 2 and (tmp_path / "chart.png").exists()
    assert signal.getsignal(signal.SIGINT) is handler


def test_ctrl_c_before_any_game_spares_an_earlier_file(simulate, ctrl_c, tmp_path):
    (tmp_path / "games.csv").write_text("earlier")
    ctrl_c(lambda battle: True)
    assert "no game was played" in simulate("toy-scrap --games 5 --csv games.csv", status=130).out
    assert (tmp_path / "games.csv").read_text() == "earlier"


def test_a_saved_game_holds_the_bots_reasons_for_its_replay(simulate):
    simulate("titans-duel --seed 1 --stop-after 6 --save one.json")
    assert any(event.tone == "reason" for event in catalog.load("one.json").battle.history.events)


def test_ctrl_c_saves_the_one_game_to_be_resumed(simulate, ctrl_c):
    ctrl_c(lambda battle: battle.answers == 9)
    assert "unfinished" in simulate("toy-scrap --save part.json", status=130).out
    assert toy.play(toy.battle(0)).digest() in simulate("part.json").out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--csv mine.toml", "--csv: this would overwrite the scenario itself"),
        ("--csv a --units-csv ./a", "would overwrite the file of --csv"),
        ("--csv mine.toml/a.csv", "a.csv: cannot be written"),
        ("--csv .", "it is a folder"),
        ("--chart a.svg", "must end in .png"),
        ("--sweep fog", "--sweep: unknown setting 'fog'"),
        ("--sweep rounds=2,3 --save a.json", "one game only"),
        ("--scheduler=", "expected an address"),
        ("--scheduler unused --stop-after 3", "not on a cluster"),
    ],
)
def test_bad_flags_are_refused_before_any_game(simulate, tmp_path, monkeypatch, words, message):
    (tmp_path / "mine.toml").write_bytes(toy.SCENARIO.read_bytes())
    monkeypatch.setattr(simulation, "play", lambda *_, **__: pytest.fail("a game was played"))
    assert message in simulate(f"mine.toml {words}", status=2).err
    assert (tmp_path / "mine.toml").read_bytes() == toy.SCENARIO.read_bytes()
