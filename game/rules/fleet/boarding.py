"""Boarding actions, which are declared on contact and fought in the End phase."""

from collections.abc import Iterable

from msgspec import Struct

from game.dice.expressions import Expression
from game.dice.odds import work_out
from game.dice.rolls import Check, Modifier, Rolls, Total
from game.engine.components import name_of, side_of
from game.engine.events import Cue, Note
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.rules.fleet import markers
from game.rules.fleet.components import Boarding, Hull, Ship
from game.rules.fleet.damage.casualties import clear_wreckage, enact
from game.rules.fleet.damage.hits import critical, lose
from game.rules.fleet.damage.scenes import Scene, Victim, victim_of
from game.rules.fleet.ships import crippled, disc_of, order_of, profile_of, turrets_of

RULE = "fleet.base.boarding"
BONERAM_BONUS = MARINES_BONUS = 2
_RATIOS = {1: "Higher", 2: "Double", 3: "Triple", 4: "Quadruple"}
# By margin: what the loser and the winner need to suffer a critical. 1 is certain, and 7 is never.
_CRITICALS = {1: (5, 5), 2: (4, 5), 3: (3, 6), 4: (2, 6), 5: (1, 7)}


class Party(Struct, frozen=True):
    ship: Victim
    value: int
    modifiers: tuple[Modifier, ...]

    @property
    def bonus(self) -> int:
        return sum(modifier.value for modifier in self.modifiers)


def parties(world: World, boarder: str, target: str) -> tuple[Party, Party]:
    values = {boarder: world.get(boarder, Hull).hits, target: world.get(target, Hull).hits + turrets_of(world, target)}

    def party(ship: str, enemy: str) -> Party:
        profile, ratio = profile_of(world, ship), min(4, values[ship] // values[enemy]) * (values[ship] > values[enemy])
        modifiers = (
            Modifier(f"{_RATIOS.get(ratio)} boarding value, {values[ship]} to {values[enemy]}", ratio, RULE),
            Modifier("Enemy touching blast markers", int(markers.touching(world, enemy) > 0), RULE),
            Modifier("Enemy crippled", 2 * crippled(world, enemy), RULE),
            Modifier("Enemy on special orders", int(bool(order_of(world, enemy))), RULE),
            Modifier(f"{profile.fleet} crew", profile.boarding, RULE),
            Modifier("Space Marines", MARINES_BONUS * world.get(ship, Ship).marines, RULE),
            Modifier("Boneram", BONERAM_BONUS * ("boneram" in profile.gear), "fleet.boneram"),
        )
        return Party(victim_of(world, ship), values[ship], tuple(modifier for modifier in modifiers if modifier.value))

    return party(boarder, target), party(target, boarder)


def margin_of(attacker: Party, defender: Party) -> Rolls[int]:
    scores = []
    for party in (attacker, defender):
        scores.append(
            (yield from Total(f"Boarding: {party.ship.name}", RULE, Expression(party.bonus, (6,)), party.modifiers))
        )
    return scores[0] - scores[1]


def margins(attacker: Party, defender: Party) -> dict[int, float]:
    return work_out(0, [lambda _: margin_of(attacker, defender)]).stages[-1]


def fight(attacker: Party, defender: Party) -> Rolls[tuple[int, str]]:
    """The attacker's margin, and the ship, if any, that the fighting itself leaves with no hits."""
    margin = yield from margin_of(attacker, defender)
    if not margin:
        return 0, ""
    winner, loser = (attacker.ship, defender.ship) if margin > 0 else (defender.ship, attacker.ship)
    yield Note(RULE, f"{winner.name} wins by {abs(margin)}", side=winner.side)
    scene = yield from lose(Scene(), loser, abs(margin), RULE)
    taken = "" if scene.of(loser).hull.hits else loser.id
    for ship, need in zip((loser, winner), _CRITICALS[min(5, abs(margin))], strict=True):
        at_risk = scene.of(ship).hull.hits and need <= 6
        if at_risk and (need == 1 or (yield from Check(f"Criticals on {ship.name}:", RULE, need))):
            scene = yield from critical(scene, ship)
    return margin, taken


class BoardingActions(EachOnce):
    name = "boarding"

    def due(self, world: World) -> Iterable[str]:
        return world.having(Boarding)

    def run(self, world: World, entity: str) -> Procedure:
        action, name, side = world.get(entity, Boarding), name_of(world, entity), side_of(world, entity)
        base, enemy = disc_of(world, action.target), name_of(world, action.target)
        if not (action.grappled or base.touches(disc_of(world, entity))):
            world.drop(entity, Boarding)
            yield Note(RULE, f"{name} is no longer in contact with {enemy}", side=side)
            return
        yield Note(
            RULE,
            f"{name} boards {enemy}",
            "action",
            (Cue("strike", (base.at,), base.radius),),
            side=side,
            by=(entity, action.target),
        )
        margin, taken = yield from enact(world, entity, fight(*parties(world, entity, action.target)))
        if not margin:
            world.set(entity, Boarding(action.target, grappled=True))
            yield Note(RULE, f"{name} and {enemy} are grappled, and will fight until one is dead", side=side)
        elif not action.grappled:
            world.drop(entity, Boarding)
        yield from clear_wreckage(world, taken)
