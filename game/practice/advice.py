"""What the best bot would do in a player's place, in words."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from game.bots.players import levels, think
from game.engine.answers import Answer, Pick, Picks, Route, Shares, Spot
from game.engine.battle import Battle
from game.engine.components import Group, Name, Placement
from game.engine.decisions import Decision, Place
from game.engine.world import World
from game.geometry.plane import Point, bearing, middle
from game.slices import Sliced

_WAYS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")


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
    words = _action(world, decision, answer)
    settings = getattr(answer, "settings", {})
    for dial in decision.dials:
        label = next(option.label for option in dial.options if option.id == decision.setting(settings, dial.id))
        if settings.get(dial.id, dial.default) != dial.default and label.lower() not in words.lower():
            words += f" ({dial.label.lower()}: {label})"
    subject = world.find(decision.subject, Name)
    return f"{subject.text}: {words}" if subject and subject.text not in words else words


def way_of(world: World, decision: Decision[Any], answer: Answer) -> tuple[Point, ...]:
    """An answer as a line on the table: from its subject, along its route or to its target. It may be empty."""
    group = world.find(decision.subject, Group)
    start = _middle_of(world, group.pieces if group else (decision.subject,))
    match answer:
        case Route():
            return *start, *answer.points
        case Spot():
            return *start, *((answer.at,) if answer.at else _middle_of(world, (answer.piece or "",)))
        case Pick():
            return *start, *_middle_of(world, _pieces(decision, answer.option))
    return start


def _middle_of(world: World, pieces: Sequence[str]) -> tuple[Point, ...]:
    points = [place.at for piece in pieces if (place := world.find(piece, Placement))]
    return (middle(points),) if points else ()


def _pieces(decision: Decision[Any], picked: str) -> tuple[str, ...]:
    return next((option.pieces for option in getattr(decision, "options", ()) if option.id == picked), ())


def _action(world: World, decision: Decision[Any], answer: Answer) -> str:
    labels = {option.id: option.label for option in (*decision.exits, *getattr(decision, "options", ()))}
    match answer:
        case Pick(option) if not decision.subject and _pieces(decision, option):
            return f"Choose {labels[option]}"
        case Pick(option):
            return labels[option]
        case Picks(options):
            return ", ".join(labels[option] for option in options) or "None of them"
        case Shares(amounts):
            return ", ".join(f"{amount} to {labels[option]}" for option, amount in amounts.items() if amount) or "None"
    title = decision.preview(answer).title
    if isinstance(answer, Route):
        way = way_of(world, decision, answer)
        if len(way) < 2 or way[0] == way[-1]:
            return "Turn on the spot"
        return f"{title or 'Move'} {_WAYS[round(bearing(way[0], way[-1]) / 45) % 8]}"
    if title:
        return title
    assert isinstance(decision, Place)
    return {"target": "Aim", "facing": "Turn", "position": "Place"}[decision.mode]
