"""Saves of every released version must open for ever. Never remake a released version's samples."""

import gzip

import pytest

from game import catalog
from game.bots.players import decide
from game.engine.components import Clock
from game.engine.world import World
from game.saves.migrations import newest_version
from tests.saves.shapes import SAMPLE_ROUND, SAMPLES, SCENARIOS, shapes


@pytest.mark.parametrize("version", range(1, newest_version() + 1))
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_save_of_each_rule_set_opens_whole_and_is_played_to_its_end(scenario, version, tmp_path):
    path = tmp_path / "save.json"
    path.write_bytes(gzip.decompress((SAMPLES / f"{scenario}-{version}.json.gz").read_bytes()))
    game = catalog.open_battle(path)
    battle = game.battle
    assert (battle.notice, game.players, battle.world.the(Clock).round) == ("", ("human", "normal"), SAMPLE_ROUND)
    for mark in battle.history.marks[::10]:
        assert battle.ruleset.pieces(World(battle.setup, battle.history.state(mark.events)))
    while battle.decision:
        battle.answer(decide(battle, "baseline"))
    assert battle.outcome


def test_what_saves_hold_changes_only_with_their_version():
    """New components and new fields with defaults are harmless. Anything else needs a migration."""
    stored = set((SAMPLES / f"shapes-{newest_version()}.txt").read_text(encoding="utf-8").splitlines())
    now = shapes()
    assert sorted(stored - now) == []
    tables = stored | {line.split()[0].rpartition(".")[0] for line in stored}
    needed = [line for line in now - stored if line.endswith(" is needed")]
    assert [line for line in needed if line.split()[0].rpartition(".")[0] in tables] == []
