"""What the best bot would do in a player's place, in words."""

from typing import Any

from msgspec import Struct

from game.bots.players import levels, think
from game.engine.answers import Answer, Pick, Picks, Route, Shares
from game.engine.battle import Battle
from game.engine.components import Name
from game.engine.decisions import Decision, Place
from game.engine.world import World
from game.slices import Sliced


class Advice(Struct, frozen=True):
    answer: Answer
    words: str
    reason: str


def advise(battle: Battle) -> Sliced[Advice]:
    """Asking changes nothing."""
    decision = battle.decision
    assert decision is not None
    thought = yield from think(battle, levels(battle.ruleset)[-1])
    return Advice(thought.answer, put_in_words(battle.world, decision, thought.answer), thought.reason)


def put_in_words(world: World, decision: Decision[Any], answer: Answer) -> str:
    """A legal answer as a short phrase, with the settings that it changes and whom it is about."""
    words = _action(decision, answer)
    settings = getattr(answer, "settings", {})
    for dial in decision.dials:
        label = next(option.label for option in dial.options if option.id == decision.setting(settings, dial.id))
        if settings.get(dial.id, dial.default) != dial.default and label.lower() not in words.lower():
            words += f" ({dial.label.lower()}: {label})"
    subject = world.find(decision.subject, Name)
    return f"{subject.text}: {words}" if subject and subject.text not in words else words


def _action(decision: Decision[Any], answer: Answer) -> str:
    labels = {option.id: option.label for option in (*decision.exits, *getattr(decision, "options", ()))}
    match answer:
        case Pick(option):
            return labels[option]
        case Picks(options):
            return ", ".join(labels[option] for option in options) or "None of them"
        case Shares(amounts):
            return ", ".join(f"{amount} to {labels[option]}" for option, amount in amounts.items() if amount) or "None"
    if title := decision.preview(answer).title:
        return title
    if isinstance(answer, Route):
        return "Move" if answer.points else "Turn on the spot"
    assert isinstance(decision, Place)
    return {"target": "Aim", "facing": "Turn", "position": "Place"}[decision.mode]
