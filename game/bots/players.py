"""Who may sit at the table, and how a bot is asked for its answer."""

from itertools import takewhile
from random import Random
from typing import Any

from msgspec import Struct

from game.dice.streams import side_stream
from game.engine.answers import Answer, Pick
from game.engine.battle import Battle
from game.engine.components import Name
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


def for_the_log(battle: Battle, thought: Thought) -> str:
    """Ask before it is played. A rule for who goes next is given once a phase, and a choice says whose it is."""
    decision, answer, reason = battle.decision, thought.answer, thought.reason
    if decision is None or not reason or not isinstance(answer, Pick):
        return reason
    if subject := battle.world.find(decision.subject, Name):
        return reason if subject.text in reason else f"{reason} ({subject.text})"
    unit = next((it.label for it in getattr(decision, "options", ()) if it.id == answer.option and it.pieces), "")
    if not unit or unit not in reason:
        return reason
    opening, _, ending = reason.partition(unit)
    this_phase = takewhile(lambda event: event.tone != "phase", reversed(battle.history.events))
    given = (event.text for event in this_phase if event.tone == "reason")
    return "" if any(text.startswith(opening) and text.endswith(ending) for text in given) else reason


def decide(battle: Battle, level: str) -> Answer:
    return finished(think(battle, level)).answer


def at_random(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    yield None
    candidates = decision.candidates()
    return candidates[int(stream.random() * len(candidates))]
