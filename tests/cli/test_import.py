import json
import os
from pathlib import Path

import pytest

from game.cli.main import main
from tests.importing.files import company, hall, roster

# Real files, which are other people's and so are kept beside the checkout.
SAMPLES = Path(os.environ.get("TITANFIELD_SAMPLES", Path(__file__).parents[3] / "shared" / "samples"))
RIGHT = {
    "rosters/40k7_new_roster.rosz": {"ruleset": "siege", "points": 0, "models": 1},
    "rosters/hh1_ps_traitor.ros": {"points": 1500, "models": 32},
    "rosters/hh1_ps_dark_angels.ros": {"points": 840, "models": 28},
    "rosters/hh1_ps_hh_test.ros": {"points": 1715, "models": 54},
    "maps/mbround_red_tower.dd2vtt": {"cells": [10, 12], "walls": 7, "doors": 4},
    "maps/mbround_azheim_meeting.dd2vtt": {"cells": [8, 8], "walls": 0},
    "maps/oganm_test.reencoded.dd2vtt": {"cells": [20, 20], "walls": 9, "doors": 3},
    "maps/imagix_sample.reencoded.dd2vtt": {"cells": [10, 10], "walls": 4, "doors": 2},
}
OTHER_GAMES = {
    "rosters/other_hh2_dark_angels.rosz": "Horus Heresy (2022)",
    "rosters/other_40k8_notzipped.rosz": "8th Edition",
    "rosters/other_aos4_newrecruit.json": "Age of Sigmar",
}
with_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="there are no sample files")


@pytest.fixture
def titanfield(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert (ended.value.code or 0) == status, printed.err
        return printed.err if status else printed.out

    return run


def test_a_list_is_imported_and_its_warnings_are_printed(titanfield):
    Path("list.ros").write_text(roster(company()), encoding="utf-8")
    facts = json.loads(titanfield("import", "list.ros", "-o", "army.toml", "--json"))
    assert list(facts) == ["kind", "ruleset", "points", "models", "warnings"]
    printed = titanfield("import", "list.ros", "-o", "army.toml")
    assert all(words in printed for words in ("560", *facts["warnings"]))
    assert "a good siege army" in titanfield("check", "army.toml")
    assert "would be lost" in titanfield("import", "list.ros", "-o", "./list.ros", status=2)


def test_a_map_is_imported_for_a_rule_set(titanfield):
    Path("hall.uvtt").write_text(json.dumps(hall()))
    options = "--ruleset", "Siege", "--cell-size", "2in", "--json"
    facts = json.loads(titanfield("import", "hall.uvtt", "-o", "hall.toml", *options))
    assert list(facts) == ["kind", "cells", "walls", "doors", "warnings"]
    assert 'The map is 24" by 16"' in facts["warnings"][-1]
    assert "a good siege scenario, 'Hall'" in titanfield("check", "hall.toml")


@with_samples
@pytest.mark.parametrize("name", RIGHT)
def test_a_sample_gives_its_listed_result(titanfield, name):
    facts = json.loads(titanfield("import", SAMPLES / name, "-o", "out.toml", "--json"))
    assert {key: facts[key] for key in RIGHT[name]} == RIGHT[name]
    assert "a good" in titanfield("check", "out.toml")


@with_samples
@pytest.mark.parametrize("name", OTHER_GAMES)
def test_a_sample_for_another_game_is_refused_by_name(titanfield, name):
    assert OTHER_GAMES[name] in titanfield("import", SAMPLES / name, "-o", "out.toml", status=2)
    assert not Path("out.toml").exists()


@pytest.mark.parametrize("command", [("check",), ("simulate",), ("simulate", "siege-outpost", "--blue")])
def test_a_list_that_is_given_to_another_command_is_sent_to_import(titanfield, command):
    Path("mine.ros").write_text(roster(company()), "utf-8")
    assert "mine.ros: this is another program's file" in titanfield(*command, "mine.ros", status=2)
