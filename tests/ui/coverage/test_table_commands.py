from xml.etree import ElementTree

import pygame
import pytest

from game import catalog, coverage
from game.cli.main import main
from game.saves import write_save
from tests import toy
from tests.ui.player import Player


def status(*words):
    with pytest.raises(SystemExit) as stop:
        main([str(word) for word in words])
    return stop.value.code


@pytest.fixture
def window(with_toy, monkeypatch):
    player = Player()
    monkeypatch.setattr("game.ui.app.run", lambda opening: (opening(player.app), player.hover((0, 0))))
    return player


def test_table_opens_a_scenario_a_save_with_its_moments_or_a_saved_table(window, tmp_path):
    write_save(tmp_path / "save.json", toy.play(toy.battle(), answers=8), None)
    coverage.write_table(tmp_path / "table.json", catalog.open_table("toy-scrap"))
    for source in ("toy-scrap", tmp_path / "save.json", tmp_path / "table.json"):
        assert status("table", source) == 0
        assert window.sees("Scrap at the Café")
        assert window.sees("Earlier") == (source == tmp_path / "save.json")

    assert status("render", tmp_path / "table.json", "-o", tmp_path / "it.png", "--size", "400x300") == 0
    assert pygame.image.load(tmp_path / "it.png").size == (400, 300)


def test_svg_writes_templates_or_arcs(with_toy, tmp_path):
    for words, title in ((["titans-duel"], "templates"), (["toy-scrap", "--arcs", "anvil"], "Anvil: arcs of fire")):
        assert status("svg", *words, "-o", tmp_path / "it.svg") == 0
        assert title in ElementTree.parse(tmp_path / "it.svg").getroot()[0].text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("table toy-scarp", "did you mean 'toy-scrap'"),
        ("svg toy-scrap -o it.png", "must end in .svg"),
        ("svg toy-scrap -o it.svg", "has no templates"),
        ("svg toy-scrap -o it.svg --arcs Anvel", "did you mean 'Anvil'"),
        ("svg toy-scrap -o it.svg --arcs Anvil --out-to nan", "a length above 0"),
    ],
)
def test_bad_input_is_explained(with_toy, tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    assert status(*words.split()) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.glob("it.*"))
