"""What must hold of any battle, under any rules."""

import os
import subprocess
import sys
from hashlib import sha256
from itertools import pairwise

import msgspec

from game.bots.players import decide, levels
from game.dice.streams import SeededDice
from game.engine.components import Placement, Solid, solid_bases
from game.engine.history import Answered
from game.engine.world import World
from game.saves import Autosave, read_save, write_save
from tests.conformance.games import BIG_GAME_ANSWERS, RULES, RULESETS, games, positions, some, start, where

ONWARD = 3


def test_random_play_ends(scenario):
    for game in games(scenario):
        assert game.battle.outcome or game.battle.answers == BIG_GAME_ANSWERS, where(game.battle)


def test_every_candidate_passes_check_and_can_be_played(scenario):
    for _, _, battle in positions(scenario):
        candidates = battle.decision.candidates()
        assert candidates, where(battle)
        assert [answer for answer in candidates if battle.decision.check(answer)] == [], where(battle)
        for answer in some(candidates, 3):
            battle.fork(SeededDice("candidate")).answer(answer)


def test_no_solid_pieces_overlap_or_leave_the_table(scenario):
    """Checked whenever a player's action begins. In the middle of one, a Titan may be standing on somebody."""
    for game in games(scenario):
        history, world = game.battle.history, World(game.battle.setup)
        shown = 0
        for mark, following in pairwise(history.marks):
            if any(isinstance(entry, Answered) for entry in history.tape[mark.tape : following.tape]):
                changes = tuple(change for event in history.events[shown : mark.events] for change in event.changes)
                world.apply(changes)
                shown = mark.events
                moved = {change.entity for change in changes if isinstance(change.to, Placement | Solid)}
                bases = solid_bases(world)
                for piece in sorted(moved & bases.keys()):
                    place = f"seed {game.battle.seed}, event {shown}: {piece}"
                    assert bases[piece].inside(world.setup.scenario.table.size), place
                    assert [it for it in bases if it != piece and bases[it].overlaps(bases[piece])] == [], place


def test_the_events_changes_add_up_to_the_state(scenario):
    for game in games(scenario):
        assert game.battle.history.state(len(game.battle.history.events)) == game.battle.world.snapshot()


def test_saving_and_loading_at_a_decision_changes_nothing(scenario, tmp_path):
    for game, index, battle in positions(scenario):
        write_save(tmp_path / "save", battle, None)
        loaded = read_save(tmp_path / "save", RULESETS).battle
        assert (loaded.notice, loaded.digest(), loaded.setup) == ("", battle.digest(), battle.setup), where(battle)
        assert loaded.decision.candidates() == battle.decision.candidates(), where(battle)
        for onward in range(index, min(index + ONWARD, game.battle.answers)):
            assert decide(loaded, game.level) == game.answer(onward), where(loaded)
            loaded.answer(game.answer(onward))
        assert loaded.history.events == game.battle.history.events[: len(loaded.history.events)], where(battle)


def test_a_game_resumed_from_its_autosave_ends_as_an_unbroken_one(scenario):
    for game in games(scenario):
        autosave = Autosave(game.at(game.battle.answers // 2), None)
        autosave.update()
        resumed = read_save(autosave.path, RULESETS).battle
        while resumed.answers < game.battle.answers:
            resumed.answer(decide(resumed, game.level))
        assert (resumed.digest(), resumed.history) == (game.battle.digest(), game.battle.history), where(resumed)


def test_undo_restores_the_state(scenario):
    undone = 0
    for _, _, battle in positions(scenario):
        before = battle.digest(), battle.history.copy(), battle.decision.candidates()
        player = battle.decision.player
        battle.answer(before[2][-1])
        if battle.can_undo(player):
            battle.undo(player)
            undone += 1
            assert (battle.digest(), battle.history, battle.decision.candidates()) == before, where(battle)
    assert undone


def test_changing_only_future_dice_changes_no_bots_answer(scenario):
    for game, _, battle in positions(scenario):
        if game.level != "random":
            other, version = battle.fork(SeededDice("other")), battle.world.version
            for level in levels(battle.ruleset):
                answer = decide(battle, level)
                assert battle.decision.check(answer) is None, f"{level}, {where(battle)}"
                assert decide(other, level) == answer, f"{level}, {where(battle)}"
            assert battle.world.version == version, where(battle)


def test_every_rule_that_a_battle_cites_is_in_the_rulebook(scenario):
    for game in games(scenario):
        events = game.battle.history.events
        cited = {rule for event in events for rule in event.rules()} | game.cited
        cited |= {switch.rule for switch in game.battle.ruleset.switches}
        assert cited - RULES.keys() == set()
        assert [event.text for event in events if event.text and not event.rule] == []


def fingerprint(scenario):
    """The bots take turns at answering, so that each one's choices are covered."""
    battle = start(scenario, 5)
    bots = levels(battle.ruleset)
    while battle.decision and battle.answers < 120:
        battle.answer(decide(battle, bots[battle.answers % len(bots)]))
    return battle.digest() + sha256(msgspec.json.encode(battle.history, order="deterministic")).hexdigest()


def test_a_seed_gives_the_same_battle_under_any_hash_seed(scenario, pytestconfig):
    command = [sys.executable, "-c", f"from tests.conformance.test_play import *; print(fingerprint({scenario!r}))"]
    other = "1" if os.environ.get("PYTHONHASHSEED") != "1" else "2"
    printed = subprocess.check_output(command, cwd=pytestconfig.rootpath, env={**os.environ, "PYTHONHASHSEED": other})
    assert printed.strip() == fingerprint(scenario).encode()
