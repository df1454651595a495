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
from game.geometry.plane import Point, bearing, distance, middle, turn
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
    settings, changed = getattr(answer, "settings", {}), []
    for dial in decision.dials:
        label = next(option.label for option in dial.options if option.id == decision.setting(settings, dial.id))
        if settings.get(dial.id, dial.default) != dial.default and _bare(label).lower() not in words.lower():
            changed.append(f"{_bare(dial.label).lower()}: {_bare(label)}")
    words += f" ({'; '.join(changed)})" if changed else ""
    subject = world.find(decision.subject, Name)
    return f"{subject.text}: {words}" if subject and subject.text not in words else words


def difference(one: Answer, other: Answer, length_unit: str) -> str:
    """What sets `other` apart, for two answers that come to the same words. It may be empty."""
    ends, (faced, faces) = [_end_of(it) for it in (one, other)], (getattr(it, "facing", None) for it in (one, other))
    if ends[0] and ends[1] and (gap := round(distance(ends[0], ends[1]), 1)):
        length = f'{gap:g}"' if length_unit == "in" else f"{gap:g}{length_unit}"
        return f"ending {length} {_compass(bearing(ends[0], ends[1]))} of where it did"
    if faced is not None and faces is not None and (angle := round(turn(faced, faces))):
        return f"turned {abs(angle)}° more to the {'right' if angle > 0 else 'left'}"
    return "" if faces is None or faces == faced else f"facing {_compass(faces)}"


def _end_of(answer: Answer) -> Point | None:
    return answer.points[-1] if isinstance(answer, Route) and answer.points else getattr(answer, "at", None)


def _compass(heading: float) -> str:
    return _WAYS[round(heading / 45) % len(_WAYS)]


def _bare(label: str) -> str:
    """Without its aside, as brackets inside brackets are hard to read."""
    return label.partition(" (")[0]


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
        case Pick(option) if _pieces(decision, option) and (deed := decision.preview(answer).title).isalpha():
            return f"{deed} {labels[option]}"  # a bare verb, such as Charge
        case Pick(option):
            return labels[option]
        case Picks(options):
            return ", ".join(labels[option] for option in options) or "None of them"
        case Shares(amounts):
            return ", ".join(f"{amount} to {labels[option]}" for option, amount in amounts.items() if amount) or "None"
    preview = decision.preview(answer)
    title = preview.title
    if isinstance(answer, Route) and not (title and preview.target):
        way = way_of(world, decision, answer)
        if len(way) < 2 or way[0] == way[-1]:
            return "Turn on the spot"
        return f"{title or 'Move'} {_compass(bearing(way[0], way[-1]))}"
    if title:
        return title
    assert isinstance(decision, Place)
    return {"target": "Aim", "facing": "Turn", "position": "Place"}[decision.mode]
