"""What the player is shown must be what the referee does, under any rules."""

import math

import pytest
import shapely

from game.content.paths import assets_dir
from game.dice.streams import SeededDice
from game.engine.answers import Spot
from game.engine.components import Footprint, Group, Placement, base_of, group_of, pieces_of, side_of
from game.engine.decisions import Choose, Place
from game.engine.overlays import Area
from game.engine.setup import SIDES
from tests.conformance.games import RULES, games, positions, some, where

TRIALS = 100


def final_chart(forecast):
    *_, chart = (chart for chart in forecast.work() if chart)
    return chart


def aims(battle):
    """What a click on some of the pieces would mean, with each setting of each dial."""
    decision = battle.decision
    if not (isinstance(decision, Place) and decision.mode == "target"):
        return []
    dials = [{dial.id: option.id} for dial in decision.dials for option in dial.options if not option.refusal]
    views = battle.ruleset.pieces(battle.world)
    legal = [answer.piece for answer in decision.candidates() if isinstance(answer, Spot)]
    pieces = [*some(views, 20), *some([view for view in views if view.id in legal], 5)]
    return [
        (piece, settings, decision.aim(piece.at, piece.id, None, settings))
        for settings in dials or [{}]
        for piece in pieces
    ]


def forecasts(scenario):
    """A shot from each of the decisions that offer odds."""
    for _, _, battle in positions(scenario):
        previews = ((answer, battle.decision.preview(answer)) for answer in battle.decision.candidates())
        for answer, preview in some([pair for pair in previews if pair[1].forecast], 1):
            yield battle, answer, preview


def condition(battle, group):
    """All that the player can see of a group's health, apart from its shields."""
    world, ruleset = battle.world, battle.ruleset
    strength = [entry.strength for entry in ruleset.roster(world, side_of(world, group)) if entry.group == group]
    return strength, [gauge for gauge in ruleset.card(world, group).gauges if gauge.mood != "shield"]


def is_delayed(battle, answer):
    """A launch at a point, such as a torpedo's, whose action ends with no dice: they fall in a later phase."""
    if not isinstance(answer, Spot) or answer.piece:
        return False
    fork = battle.fork(SeededDice("delayed"))
    fork.answer(answer)
    ends = fork.history.marks[len(battle.history.marks) :]
    return bool(ends) and not any(it.dice for it in fork.history.events[len(battle.history.events) : ends[0].events])


def is_asking(battle):
    return isinstance(battle.decision, Choose) and bool(battle.decision.question)


def test_previews_and_views_change_nothing_and_cite_real_rules(scenario):
    for _, _, battle in positions(scenario):
        decision, world, ruleset = battle.decision, battle.world, battle.ruleset
        before = battle.digest(), world.version, battle.history.copy(), decision.candidates()
        decision.guides({})
        options = [*decision.exits, *getattr(decision, "options", ()), *(o for d in decision.dials for o in d.options)]
        citing = [option.refusal for option in options]
        for answer in [*some(before[-1], 8), *some([spot for _, _, spot in aims(battle) if spot], 12)]:
            preview = decision.preview(answer)
            citing += [*preview.lines, preview.total, decision.check(answer)]
            if preview.forecast:
                next(preview.forecast.work())
        for side in SIDES:
            for entry in ruleset.roster(world, side):
                card = ruleset.card(world, entry.group)
                citing += [*card.stats, *card.weapons, *card.notes, *(n for gauge in card.gauges for n in gauge.notes)]
                assert all(0 <= share <= 1 for gauge in card.gauges for share in (entry.strength, *gauge.fills))
        assert {each.rule for each in citing if each and each.rule} - RULES.keys() == set(), where(battle)
        assert (battle.digest(), world.version, battle.history, decision.candidates()) == before, where(battle)


def test_every_piece_on_the_table_is_drawn_with_art_that_exists(scenario):
    art = {path.stem for path in (assets_dir() / "art").glob("*.svg")}
    for game in games(scenario):
        for battle in (game.at(0), game.battle):
            views = battle.ruleset.pieces(battle.world)
            assert {view.id for view in views} >= set(battle.world.having(Footprint, Placement))
            assert {sprite.art for view in views for sprite in view.sprites} - art == set()
            assert all(battle.world.has(view.group, Group) for view in views if view.group)


def test_odds_sum_to_one(scenario):
    found = list(forecasts(scenario))
    assert found
    for battle, _, preview in some(found, 3):
        chart = final_chart(preview.forecast)
        assert chart.final, where(battle)
        assert sum(bar.chance for bar in chart.bars) == pytest.approx(1), where(battle)


def test_odds_agree_with_sampled_play(scenario):
    """The chart's chance of harm, against how often the action logs harm and the target's data sheet shows it."""
    for battle, answer, preview in some([it for it in forecasts(scenario) if not is_delayed(*it[:2])], 2):
        promised = sum(bar.chance for bar in final_chart(preview.forecast).bars if bar.mood in ("damage", "kill"))
        group, harmed = group_of(battle.world, preview.target), 0
        for trial in range(TRIALS):
            fork = battle.fork(SeededDice(f"trial {trial}"))
            fork.answer(answer)
            # The defender may be asked something before the dice fall. The odds suppose that it declines.
            while len(fork.history.marks) == len(battle.history.marks) and is_asking(fork):
                fork.answer(fork.decision.candidates()[0])
            ends = [mark.events for mark in fork.history.marks[len(battle.history.marks) :]]
            action = fork.history.events[len(battle.history.events) : ends[0] if ends else None]
            logged = any(event.tone in ("damage", "kill") for event in action)
            harmed += logged and condition(fork, group) != condition(battle, group)
        allowed = 4 * math.sqrt(max(0, promised * (1 - promised)) / TRIALS) + 0.03
        assert harmed / TRIALS == pytest.approx(promised, abs=allowed), f"{answer}, {where(battle)}"


def test_a_target_that_may_be_shot_is_inside_the_overlay(scenario):
    judged = 0
    for _, _, battle in positions(scenario):
        for piece, settings, spot in aims(battle):
            if spot is None or spot.piece != piece.id or battle.decision.check(spot):
                continue
            areas = [it.geometry for it in battle.decision.guides(settings) if isinstance(it, Area)]
            if areas:
                judged += 1
                # A click on any model of a squad means the squad.
                models = pieces_of(battle.world, piece.group) if piece.group else [piece.id]
                bases = [base_of(battle.world, it).polygon for it in models]
                assert any(shapely.dwithin(areas, base, 0.02).any() for base in bases), f"{spot}, {where(battle)}"
    assert judged
