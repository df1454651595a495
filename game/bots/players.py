"""Who may sit at the table, and how a bot is asked for its answer."""

from random import Random
from typing import Any

from game.dice.streams import side_stream
from game.engine.answers import Answer
from game.engine.battle import Battle
from game.engine.decisions import Decision
from game.engine.ruleset import RuleSet, Thinking
from game.engine.world import World

HUMAN = "human"
RANDOM = "random"


def levels(ruleset: RuleSet) -> tuple[str, ...]:
    """The bots that can play a rule set, weakest first."""
    return RANDOM, *ruleset.tactics


def think(battle: Battle, level: str) -> Thinking:
    """A bot's work on the waiting decision, in slices. It depends on the position alone, so a save needs no plan."""
    assert battle.decision is not None
    bot = at_random if level == RANDOM else battle.ruleset.tactics[level]
    return bot(battle.world, battle.decision, side_stream("bot", battle.seed, battle.answers))


def decide(battle: Battle, level: str) -> Answer:
    thinking = think(battle, level)
    try:
        while True:
            next(thinking)
    except StopIteration as done:
        answer: Answer = done.value
        return answer


def at_random(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    yield
    candidates = decision.candidates()
    return candidates[int(stream.random() * len(candidates))]
