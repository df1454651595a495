"""Who may sit at the table, and how a bot is asked for its answer."""

from random import Random
from typing import Any

from msgspec import Struct

from game.dice.streams import side_stream
from game.engine.answers import Answer
from game.engine.battle import Battle
from game.engine.decisions import Decision
from game.engine.ruleset import RuleSet, Thinking
from game.engine.world import World
from game.slices import Sliced, finished

HUMAN = "human"
RANDOM = "random"
USUAL_BOT = "normal"


class Thought(Struct, frozen=True):
    answer: Answer
    reason: str  # empty if the bot gave none


def levels(ruleset: RuleSet) -> tuple[str, ...]:
    """The bots that can play a rule set, weakest first."""
    return RANDOM, *ruleset.tactics


def usual_bot(ruleset: RuleSet) -> str:
    return USUAL_BOT if USUAL_BOT in ruleset.tactics else levels(ruleset)[-1]


def think(battle: Battle, level: str) -> Sliced[Thought]:
    """A bot's work on the waiting decision. It depends on the position alone, so a save needs no plan."""
    assert battle.decision is not None
    bot = at_random if level == RANDOM else battle.ruleset.tactics[level]
    thinking, reason = bot(battle.world, battle.decision, side_stream("bot", battle.seed, battle.answers)), ""
    while True:
        try:
            reason = next(thinking) or reason
        except StopIteration as done:
            return Thought(done.value, reason)
        yield


def decide(battle: Battle, level: str) -> Answer:
    return finished(think(battle, level)).answer


def at_random(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    yield None
    candidates = decision.candidates()
    return candidates[int(stream.random() * len(candidates))]
