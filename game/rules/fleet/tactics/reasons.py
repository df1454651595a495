"""How the bots put their reasons, and the answers that they all give alike."""

from collections.abc import Mapping
from typing import Any

from game.engine.answers import Answer, Pick, Spot
from game.engine.components import Placement, name_of
from game.engine.decisions import Allocate, Choose, Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import bearing, turn
from game.rules.common.wording import counted, inches
from game.rules.fleet.components import Holding, Order
from game.rules.fleet.movement.courses import Course, Helm
from game.rules.fleet.orders import TERMS, chance_of, command_test
from game.rules.fleet.ships import aspect_of, profile_of
from game.rules.fleet.shooting.phase import ALL, Fire

NO_SHOT = "Holds fire: nothing that it has left is worth firing"
_GAINS: dict[Order, str] = {
    "lock-on": "it need not turn, so it can re-roll its misses",
    "reload": "its tubes are empty",
    "new-heading": "one turn is not enough",
    "burn-retros": "it does best to slow down or to turn on the spot",
    "all-ahead-full": "speed is worth more than its guns this turn",
}


def points(worth: float) -> str:
    return "under a point" if worth < 0.5 else f"about {counted(round(worth), 'point')}"


def explained(answer: Answer, reason: str) -> Thinking:
    yield reason
    return answer


def as_usual(decision: Decision[Any]) -> Thinking:
    """For repairs and deployment, whose first candidates are already the sensible ones."""
    repairs = isinstance(decision, Allocate)
    reason = "Repairs fires first, then engines, then guns" if repairs else "Takes its place in the fleet's formation"
    return explained(decision.candidates()[0], reason)


def best_option(decision: Choose, worths: Mapping[str, float]) -> Thinking:
    """Doing nothing must come first among the `worths`, and be worth 0."""
    best = max(worths, key=worths.__getitem__)
    label = next(option.label for option in decision.options if option.id == best)
    why = f"the odds favour it by {points(worths[best])}" if worths[best] else "the odds promise no gain"
    return explained(Pick(best), f"{label}: {why}")


def bracing(braces: bool, danger: float) -> str:
    if braces:
        return f"Braces against about {danger:.1f} hull damage"
    return f"Does not brace: about {danger:.1f} hull damage is not worth half its fire"


def keeping_hold(world: World, ship: str) -> str:
    return f"Keeps its hold on {name_of(world, world.get(ship, Holding).victim)}, to bite again"


def trying(world: World, ship: str, order: Order, rams: bool = False) -> str:
    gain = _GAINS[order]
    if order == "all-ahead-full" and rams:
        gain = "there is an enemy dead ahead to ram"
    elif order == "all-ahead-full" and profile_of(world, ship).field == "holofield":
        gain = "speed doubles its holofield"
    return f"Tries {TERMS[order].name} ({chance_of(command_test(world, ship, order)):.0%}): {gain}"


def course_words(helm: Helm, course: Course) -> str:
    swing = turn(helm.start.facing, course.facing)
    turned = f"{abs(swing):.0f}° to {'starboard' if swing > 0 else 'port'}"
    if not course.length:
        return f"Turns {turned} on the spot" if round(swing) else "Holds station"
    return f"Runs {inches(course.length)} " + (f"and turns {turned}" if round(swing) else "ahead")


def bearing_on(world: World, course: Course, target: str) -> str:
    place, at = world.get(target, Placement), course.path[-1]
    off = turn(course.facing, bearing(at, place.at))
    guns = "its prow" if abs(off) < 45 else f"its {'starboard' if off > 0 else 'port'} side"
    part = {"closing": "bow", "away": "stern", "abeam": "beam"}[aspect_of(place.at, place.facing, at)]
    return f"to bring {guns} to bear on the {part} of {name_of(world, target)}"


def firing_at(decision: Fire, answer: Spot) -> str:
    assert answer.piece
    weapon, name = decision.setting(answer.settings, "weapon"), name_of(decision.world, answer.piece)
    return f"Fires at {name}" if weapon == ALL else f"Fires {decision.guns[weapon].name} at {name}"
