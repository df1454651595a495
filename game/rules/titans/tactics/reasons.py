"""The words that the bots give for what they do."""

from collections.abc import Iterable
from typing import Any

from game.engine.answers import Answer, Pick
from game.engine.decisions import Choose, Decision, Select
from game.engine.ruleset import Thinking
from game.rules.common.activation import END
from game.rules.common.wording import inches
from game.rules.titans.combat.duels import ACCEPT, PARRY
from game.rules.titans.combat.phase import FOLLOW
from game.rules.titans.deployment import Deploy
from game.rules.titans.movement.orders import STAY
from game.rules.titans.movement.transports import Disembark
from game.rules.titans.shooting.phase import HOLD

Idea = tuple[Answer, str]  # with its reason

ALL_MOVED: Idea = Pick(END), "Ends the phase: every unit is where it should be"
ALL_FIRED: Idea = Pick(END), "Ends the phase: no useful shot is left"
NO_SHOT: Idea = Pick(HOLD), "Holds fire: no shot is left that can hurt the enemy and is safe for friends"
NO_WAY: Idea = Pick(STAY), "Stands still: it has no better move"
_BY_OPTION = {
    PARRY: "Parries: that die is more likely to fall than to rise",
    ACCEPT: "Lets the roll stand: a new die would more likely be higher",
    FOLLOW: "Follows up: an enemy in close combat cannot shoot",
}


def first_allowed(decision: Decision[Any], ideas: Iterable[Idea] = ()) -> Thinking:
    """The first idea that the referee allows. Failing that, a decision lists its soundest answer first."""
    for answer, reason in ideas:
        if decision.check(answer) is None:
            yield reason
            return answer
        yield None
    answer = decision.candidates()[0]
    yield _routine(decision, answer)
    return answer


def _routine(decision: Decision[Any], answer: Answer) -> str:
    if isinstance(decision, Deploy):
        return "Deploys where its army's plan puts it, or as near as there is room"
    if isinstance(decision, Disembark):
        return "Stays aboard: there is no room outside" if isinstance(answer, Pick) else "Gets out where there is room"
    if isinstance(decision, Select):
        return "Leaves them be, and saves its move for walking"
    if not (isinstance(decision, Choose) and isinstance(answer, Pick)):
        return "Takes the first way that is open to it"
    option = next(option for option in (*decision.options, *decision.exits) if option.id == answer.option)
    if decision.question.startswith("titans.strike"):
        return f"Strikes the {option.label.lower()}: the likeliest place for a kill ({option.detail.lower()})"
    if decision.question.startswith("titans.blade"):
        return f"Strikes with the {option.label.lower()}: it does the most damage"
    if decision.rule == "titans.melee.parry" and option.id not in _BY_OPTION:
        return f"Parries the {option.label.lower()}: it would do the most damage"
    return _BY_OPTION.get(option.id, f"Takes the first on offer: {option.label}")


def points(worth: float) -> str:
    """To no more figures than an estimate deserves."""
    rounded = round(worth, -1) if worth >= 50 else round(worth)
    return f"about {rounded:.0f} points" if rounded > 1 else "a point or so"


def going(length: float, verb: str = "Moves") -> str:
    return f"{verb} {inches(length)}" if length >= 0.05 else "Stays where it is"
