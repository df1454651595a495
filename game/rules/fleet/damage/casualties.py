"""Plays an attack out on the table: asks who braces, applies the harm, and deals with the dead."""

from typing import Any, TypeVar

from game.dice.rolls import Rolls, Total
from game.engine.components import Member, Placement, name_of, side_of
from game.engine.decisions import Steps
from game.engine.events import Cue, Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.plane import TOLERANCE, distance
from game.rules.common.wording import counted, inches
from game.rules.fleet import markers
from game.rules.fleet.components import Boarding, Drained, Holding, Hulk, Hull, Lost, Orders
from game.rules.fleet.damage.hits import RULE
from game.rules.fleet.damage.scenes import Harmed, Scene, Spent, Threat
from game.rules.fleet.orders import offer_brace
from game.rules.fleet.profiles import INCHES_A_PIP
from game.rules.fleet.ships import THREE_D6, TWO_D6, afloat, at_of, halved, profile_of
from game.rules.fleet.shooting.guns import spend_barrel
from game.rules.fleet.shooting.shots import explosion
from game.rules.fleet.shooting.sightings import sight
from game.rules.fleet.victory import score_loss

T = TypeVar("T")
_DRIFTS, _BLAZES, _PLASMA = 6, 8, 11  # the highest roll for each end; above them the warp drive goes


def enact(world: World, attacker: str, attack: Rolls[T]) -> Steps[T]:
    """Ships that it destroys stay where they are until `clear_wreckage`."""
    reply: Any = None
    while True:
        try:
            request, reply = attack.send(reply), None
        except StopIteration as done:
            result: T = done.value
            return result
        if isinstance(request, Threat):
            reply = yield from offer_brace(world, request.ship, attacker, request.danger)
        elif isinstance(request, Harmed):
            _apply(world, request)
        elif isinstance(request, Spent):
            yield from spend_barrel(world, attacker, request.barrel, request.jammed)
        else:
            reply = yield request


def resolve(world: World, attacker: str, attack: Rolls[Any]) -> Procedure:
    yield from enact(world, attacker, attack)
    yield from clear_wreckage(world)


def _apply(world: World, harm: Harmed) -> None:
    piece = harm.victim.id
    if harm.victim.is_ordnance:
        world.delete(piece)
        return
    world.set(piece, harm.after.hull)
    if harm.after.drained:
        world.set(piece, Drained(harm.after.drained))
    for _ in range(harm.after.markers - harm.before.markers):
        markers.place_against(world, harm.victim.base, harm.source)


def retire(world: World, ship: str, lost: Lost, cues: tuple[Cue, ...] = ()) -> Procedure:
    """Take a ship out of the fight, and free whatever held it or was held by it."""
    world.drop(ship, Member, Orders, Holding, Boarding)
    world.set(ship, lost)
    for kraken, hold in world.each(Holding):
        if hold.victim == ship:
            world.drop(kraken, Holding)
    for boarder, fight in world.each(Boarding):
        if fight.target == ship:
            world.drop(boarder, Boarding)
    if cues:
        yield Note(RULE, "", cues=cues)
    yield from score_loss(world, ship)


def clear_wreckage(world: World, taken_by_boarders: str = "") -> Procedure:
    while ship := next((each for each in afloat(world) if not world.get(each, Hull).hits), None):
        cue = Cue("break-up", (at_of(world, ship),), profile_of(world, ship).radius, ship)
        yield from retire(world, ship, Lost("destroyed"), () if ship == taken_by_boarders else (cue,))
        if profile_of(world, ship).is_escort:
            markers.drop(world, at_of(world, ship))
            world.drop(ship, Placement)
            yield Note(RULE, f"{name_of(world, ship)} leaves a blast marker", side=side_of(world, ship))
        elif ship == taken_by_boarders:
            yield from _hulk(world, ship, blazing=False)
        else:
            yield from catastrophe(world, ship)


def catastrophe(world: World, ship: str) -> Procedure:
    name, profile, at = name_of(world, ship), profile_of(world, ship), at_of(world, ship)
    roll = yield from Total(f"The end of {name}:", RULE, TWO_D6)
    if roll <= _BLAZES:
        yield from _hulk(world, ship, blazing=roll > _DRIFTS)
        return
    strength = halved(profile.hits) if roll <= _PLASMA else profile.hits
    reach = INCHES_A_PIP * (yield from Total("Blast radius in centimetres:", RULE, THREE_D6))
    near = [each for each in afloat(world) if distance(at, at_of(world, each)) <= reach + TOLERANCE]
    caught = [sight(world, ship, each) for each in near]
    world.drop(ship, Placement, Hulk)
    text = f"{name} explodes, with {counted(strength, 'lance')} on every ship within {inches(reach)}"
    yield Note(RULE, text, "kill", (Cue("meltdown", (at,), reach / 2, ship),), side=side_of(world, ship))
    yield from enact(world, ship, explosion(Scene(), caught, strength, at))
    markers.place_cloud(world, at, strength)


def _hulk(world: World, ship: str, blazing: bool) -> Procedure:
    world.set(ship, Hulk(blazing))
    text = f"{name_of(world, ship)} is a {'blazing' if blazing else 'drifting'} hulk"
    yield Note(RULE, text, side=side_of(world, ship))
