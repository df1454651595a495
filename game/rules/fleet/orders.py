"""Leadership, the special orders, and bracing for impact."""

from msgspec import Struct

from game.dice.rolls import Against, Lookup, Modifier
from game.engine.answers import Settings
from game.engine.components import Group, Placement, active_side, name_of, player_turn, side_of
from game.engine.decisions import Choose, Option, Refusal, Steps
from game.engine.events import Note
from game.engine.overlays import Outline, Overlay, Trail
from game.engine.turns import EachOnce, Procedure
from game.engine.world import BATTLE, World
from game.rules.fleet import markers
from game.rules.fleet.components import CommandLost, EmptyTubes, FailedBrace, Leadership, Order, Orders, OrderTested
from game.rules.fleet.ships import TWO_D6, afloat, disc_of, enemies_of, leadership_of, order_of, profile_of

RULE = "fleet.base.orders"
BRACE_RULE = "fleet.brace"
BRACE, CARRY_ON = "brace", "carry-on"
_LEADERSHIP = (6, 7, 7, 8, 8, 9)
_BEST_NEED = 10


class Terms(Struct, frozen=True):
    name: str
    short: str
    summary: str
    turns: int = 1
    halves_fire: bool = False


TERMS: dict[Order, Terms] = {
    "": Terms("No special order", "", ""),
    "all-ahead-full": Terms("All Ahead Full", "Full ahead", "fast, rams", 0, True),
    "new-heading": Terms("Come To New Heading", "New heading", "two turns", 2, True),
    "burn-retros": Terms("Burn Retros", "Retros", "slow, turn", 1, True),
    "lock-on": Terms("Lock On", "Locked on", "re-rolls", 0),
    "reload": Terms("Reload Ordnance", "Reloaded", "fill the tubes"),
    "brace": Terms("Brace For Impact", "Braced", "4+ saves", 1, True),
}
MOVEMENT_ORDERS: tuple[Order, ...] = ("all-ahead-full", "new-heading", "burn-retros", "lock-on", "reload")


class Captains(EachOnce):
    name = "captains"

    def run(self, world: World, entity: str) -> Procedure:
        for ship in world.having(Group):
            if not world.has(ship, Leadership):
                value = yield from Lookup(f"Leadership of {name_of(world, ship)}", RULE, _LEADERSHIP)
                world.set(ship, Leadership(value))
                yield Note(RULE, f"{name_of(world, ship)} has Leadership {value}", side=side_of(world, ship))


def command_test(world: World, ship: str, order: Order) -> Against:
    modifiers = []
    if markers.touching(world, ship):
        modifiers.append(Modifier("Touching blast markers", -1, RULE))
    if any(world.has(enemy, Orders) for enemy in enemies_of(world, ship)):
        modifiers.append(Modifier("An enemy is on special orders", 1, RULE))
    need = min(_BEST_NEED, leadership_of(world, ship) + sum(modifier.value for modifier in modifiers))
    return Against(
        f"Leadership for {'bracing' if order == 'brace' else 'orders'}:", RULE, TWO_D6, need, True, tuple(modifiers)
    )


def chance_of(test: Against) -> float:
    return test.outcomes().get(True, 0)


def cannot_order(world: World, ship: str, order: Order) -> Refusal | None:
    name = name_of(world, ship)
    if held := order_of(world, ship):
        return Refusal(RULE, f"{name} is already on {TERMS[held].name}.")
    if failed := world.find(BATTLE, CommandLost):
        return Refusal(RULE, f"{name_of(world, failed.ship)} failed its test, so there are no more orders this turn.")
    if world.has(ship, OrderTested):
        return Refusal(RULE, f"{name} has had its test this turn.")
    if order == "reload" and not world.has(ship, EmptyTubes):
        armed = any(weapon.kind == "torpedoes" for weapon in profile_of(world, ship).weapons)
        return Refusal(RULE, "Already loaded." if armed else "No torpedoes.")
    return None


def attempt(world: World, ship: str, order: Order) -> Steps[bool]:
    name = name_of(world, ship)
    world.set(ship, OrderTested())
    yield Note(RULE, f"{name} tries {TERMS[order].name}", "action")
    if not (yield from command_test(world, ship, order)):
        world.set(BATTLE, CommandLost(ship))
        yield Note(RULE, "It fails, and its fleet gets no more orders this turn")
        return False
    world.set(ship, Orders(order, player_turn(world)))
    if order == "reload":
        world.drop(ship, EmptyTubes)
    yield Note(RULE, f"{name} is on {TERMS[order].name}")
    return True


class AskBrace(Choose):
    """`danger` is the hull damage to expect."""

    danger = 0.0
    marks: tuple[Overlay, ...] = ()

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        return self.marks


def _attack_marks(world: World, ship: str, attacker: str) -> tuple[Overlay, ...]:
    """Who is in danger, and from where. A ship that has exploded is no longer on the table."""
    base = disc_of(world, ship)
    if attacker == ship or not world.has(attacker, Placement):
        return (Outline("hit", base),)
    source = disc_of(world, attacker)
    return Outline("hit", base), Outline("threat", source), Trail("threat", (source.at, base.at))


def offer_brace(world: World, ship: str, attacker: str, danger: float) -> Steps[bool]:
    """Whether the ship is braced when the dice fall."""
    if order_of(world, ship) == "brace":
        return True
    failures = (world.find(ship, FailedBrace) or FailedBrace(())).attackers
    if attacker in failures:
        return False
    name, side, test = name_of(world, ship), side_of(world, ship), command_test(world, ship, "brace")
    options = (
        Option(CARRY_ON, "Do not brace"),
        Option(BRACE, "Brace for impact", f"{test.need} or less on 2D6: {chance_of(test):.0%}"),
    )
    decision = AskBrace(
        side,
        f"brace {name} against {'the impact' if attacker == ship else name_of(world, attacker)}?",
        options,
        f"brace:{ship}",
        rule=BRACE_RULE,
        hint=f"Expect {danger:.1f} hull damage. Bracing saves each point on 4+, but halves its next turn's fire.",
        subject=ship,
    )
    decision.danger, decision.marks = danger, _attack_marks(world, ship, attacker)
    if (yield from decision).option != BRACE:
        return False
    if not (yield from test):
        world.set(ship, FailedBrace((*failures, attacker)))
        yield Note(BRACE_RULE, f"{name} fails to brace", side=side)
        return False
    world.set(ship, Orders("brace", player_turn(world)))
    yield Note(BRACE_RULE, f"{name} braces for impact", side=side)
    return True


class OrdersLapse(EachOnce):
    """An order ends as its ship's next turn begins. Bracing ends as that turn ends."""

    def __init__(self, bracing: bool) -> None:
        self.bracing = bracing

    name = "orders-lapse"

    def run(self, world: World, entity: str) -> Procedure:
        for ship in afloat(world, active_side(world)):
            orders = world.find(ship, Orders)
            if orders and (orders.order == "brace") == self.bracing and orders.given < player_turn(world):
                world.drop(ship, Orders)
        yield from ()
