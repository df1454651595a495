"""Why a bot does what it does, in words that serve as advice too."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any

from game.engine.answers import Answer, Pick
from game.engine.components import Objective, name_of, side_of
from game.engine.decisions import Choose, Decision
from game.engine.world import World
from game.geometry.plane import Point, distance
from game.rules.common.wording import counted
from game.rules.epic.components import Declared
from game.rules.epic.morale import shields_down
from game.rules.epic.orders import ORDERS, label_of, to_hit
from game.rules.epic.tactics.assaults import Fight
from game.rules.epic.tactics.positions import errands, firepower, is_artillery
from game.rules.epic.tactics.worth import fire_from_here, sizing
from game.rules.epic.terrain import shelter_at
from game.rules.epic.units import flies, is_limb, morale_of, sections_of, standing, title

HANDING_OVER = "Hand over: no action is urgent enough to test for at -1"
NOTHING_TO_HIT = "Hold fire: no shot would do more good than harm"
_PURPOSES = {
    "advance": "one move, and no penalty to hit",
    "double": "the second move is worth -1 to hit",
    "march": "ground matters more than shooting",
    "engage": "an assault promises more than shooting",
    "overwatch": "the enemy may yet walk into its guns",
    "hold-move": "it gains most by moving",
    "hold-shoot": "it can still shoot",
}
_USUAL = {
    "epic.first": "the side that shoots first thins the reply",
    "epic.markers": "that section can best bear it",
    "epic.reroll": "a failed test costs more than the re-roll is likely to save later",
    "epic.commander.leader": "it is lost if it is not used this turn",
    "epic.counter": "each unit fights where its values are best",
    "epic.jink": "jinking would give up the attack",
}


def points(worth: float) -> str:
    return f"about {counted(int(round(worth, -1 if worth >= 30 else 0)), 'point')}"


def lead_over(best: float, other: float, name: str) -> str:
    """The figure that decided it; nothing if there was little in it."""
    return f"; {points(best - other)} better than {name}" if isfinite(other) and best - other >= 3 else ""


def _purpose(world: World, formation: str, order: str) -> str:
    if "regroup" in ORDERS[order].steps:
        markers, shields = morale_of(world, formation).markers, sum(shields_down(world, formation).values())
        needs = [f"{counted(shields, 'shield')} to raise"] * bool(shields)
        needs += [f"{counted(markers, 'blast marker')} to shed"] * bool(markers)
        if needs:
            return f"it has {' and '.join(needs)}"
        later = sections_of(world, formation) and not is_limb(world, formation)
        return "it can regroup after the fire that is to come" if later else "no other order would do more"
    if is_limb(world, formation) and order != "overwatch":
        modifier = to_hit(world, formation, order)
        return f"it shoots at {modifier.value:+}" if modifier else "it keeps pace with its Chassis"
    if order == "sustained" and is_artillery(world, formation) and not sections_of(world, formation):
        return "it may then fire indirectly, and at +1"
    if order == "sustained":
        return "standing still gives +1 to hit" + " to every section" * bool(sections_of(world, formation))
    return _PURPOSES[order]


def for_order(world: World, formation: str, worths: Mapping[str, float], purpose: str = "") -> str:
    best, *others = sorted(worths, key=lambda order: -worths[order])
    lead = lead_over(worths[best], worths[others[0]], label_of(world, formation, others[0])) if others else ""
    why = purpose or _purpose(world, formation, best)
    return f"{label_of(world, formation, best)} for {title(world, formation)}: {why}{lead}"


def for_acting(world: World, formation: str, retaining: bool, why: str = "") -> str:
    return f"{'Retain' if retaining else 'Act'} with {title(world, formation)}: {why or _errand(world, formation)}"


def _errand(world: World, formation: str) -> str:
    if not standing(world, formation):
        return "an air strike shows the enemy nothing" if flies(world, formation) else "its mark must come first"
    declared = world.find(formation, Declared)
    if declared and declared.order == "engage":
        return "it has an assault to make"
    if declared and ORDERS[declared.order].moves:
        return "its move sets where the other sections fire from"
    if declared and "regroup" in ORDERS[declared.order].steps and shields_down(world, formation):
        return "its regroup puts shields back up"
    worth, target = max(fire_from_here(world, formation, order) for order in ("sustained", "advance"))
    if worth > 0:
        return f"it has a shot at {name_of(world, target)}"
    if is_limb(world, formation) or declared:
        return "it has no target, and passing the time makes the enemy commit first"
    return "it has no target from where it stands, so it is free to move"


def for_place(world: World, formation: str, at: Point, shoots: bool, more: Sequence[str] = ()) -> str:
    own, errand = sizing(world, formation), errands(world, side_of(world, formation)).get(formation)
    near = (each for _, each in world.each(Objective) if each.area.distance_to(at) < own.radius)
    gains = [f"within reach of {each.name}" for each in near][:1]
    if errand and not gains and errand.area.distance_to(at) < errand.area.distance_to(own.at) - 1:
        gains.append(f"nearer to {errand.name}")
    worth, target = firepower(world, formation, at, 0, everyone=True)
    if worth > 0:
        gains.append(f"with {'a shot at' if shoots else 'its guns on'} {name_of(world, target)}")
    gains += ["in cover"] * shelter_at(world, own.sample.body.profile, at)[0]
    gains += more
    length, name = distance(own.at, at), name_of(world, formation)
    deed = f"Move {name} {length:.0f}cm" if length >= 1 else f"Keep {name} where it is"
    return f"{deed}: {', '.join(gains) or 'no other place in reach looks better'}"


def odds_of(world: World, fight: Fight) -> str:
    return f"it should beat {name_of(world, fight.foes[0])} about {min(9, round(10 * fight.chance))} times in 10"


def for_charge(world: World, fight: Fight) -> str:
    return f"Charge with {name_of(world, fight.party[0])}: {odds_of(world, fight)}"


def for_withdrawal(world: World, formation: str, stands: bool) -> str:
    name = name_of(world, formation)
    return f"{name} stands: it is fearless" if stands else f"Withdraw {name} to where it can rally"


def for_usual(decision: Decision[Any], answer: Answer) -> str:
    """For the small questions, where every level gives the first answer."""
    if isinstance(decision, Choose) and isinstance(answer, Pick):
        label = next(each.label for each in (*decision.options, *decision.exits) if each.id == answer.option)
        return f"{label}: {_USUAL.get(decision.question, 'it is the usual choice')}"
    return f"The usual way to {decision.prompt.removesuffix('?')}"


def for_party(everyone: bool) -> str:
    if everyone:
        return "Send in every section: the assault needs their dice"
    return "Send in the Chassis alone: the other sections do more by shooting"
