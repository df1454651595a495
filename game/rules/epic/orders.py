"""The orders, which of them a formation may take, and what they do to its shooting."""

from msgspec import Struct

from game.dice.rolls import Modifier
from game.engine.decisions import Option, Refusal
from game.engine.world import World
from game.geometry.plane import TOLERANCE
from game.rules.epic.components import Declared
from game.rules.epic.movement.room import zones
from game.rules.epic.units import (
    bases,
    carried_by,
    faults_of,
    flies,
    force_of,
    is_limb,
    morale_of,
    nearest,
    order_of,
    sections_of,
    whole,
)

RULE, TURN, AIRCRAFT = "epic.base.orders", "epic.base.turn", "epic.base.aircraft"


class Kind(Struct, frozen=True):
    label: str
    moves: int = 0
    to_hit: int | None = None  # None: it does not shoot
    then: tuple[str, ...] = ()

    @property
    def steps(self) -> tuple[str, ...]:
        return ("move",) * self.moves + ("shoot",) * (self.to_hit is not None) + self.then


ORDERS = {
    "advance": Kind("Advance", 1, 0),
    "double": Kind("Double", 2, -1),
    "march": Kind("March", 3),
    "engage": Kind("Engage", then=("charge",)),
    "marshal-move": Kind("Marshal: move", 1, then=("regroup",)),
    "marshal-shoot": Kind("Marshal: shoot", 0, -1, ("regroup",)),
    "sustained": Kind("Sustained Fire", 0, 1),
    "overwatch": Kind("Overwatch", then=("watch",)),
    "hold-move": Kind("Hold: move", 1),
    "hold-shoot": Kind("Hold: shoot", 0, 0),
    "hold-regroup": Kind("Hold: regroup", then=("regroup",)),
    "ground-attack": Kind("Ground attack", then=("approach", "shoot")),
    "stand-down": Kind("Stand down"),
    "spent": Kind("No action"),  # it fired on overwatch, loaded troops or disembarked
}
CHOSEN = ("advance", "double", "march", "engage", "marshal-move", "marshal-shoot", "sustained", "overwatch")
HOLDS = ("hold-move", "hold-shoot", "hold-regroup")
_STILL = ("sustained", "overwatch")
# By the Chassis's order: what else a section may take besides Marshal, and the rule that says so.
FOLLOWING = {
    "advance": (("advance",), "epic.orders.moving"),
    "double": (("double",), "epic.orders.moving"),
    "march": (("march",), "epic.orders.moving"),
    "engage": (("advance",), "epic.orders.engage"),
    "sustained": (_STILL, "epic.orders.stationary"),
    "overwatch": (_STILL, "epic.orders.stationary"),
    "marshal-move": (("advance",), "epic.orders.marshal"),
    "marshal-shoot": (_STILL, "epic.orders.marshal"),
    "hold-move": (("advance",), "epic.orders.hold"),
    "hold-shoot": (_STILL, "epic.orders.hold"),
    "hold-regroup": (_STILL, "epic.orders.hold"),
}


def stance(world: World, formation: str) -> str:
    """The order of a section's Chassis. One that was too broken to declare counts as holding on the move."""
    declared = world.find(whole(world, formation), Declared)
    return declared.order if declared else "hold-move"


def label_of(world: World, formation: str, order: str) -> str:
    return "Marshal" if order == "marshal-shoot" and is_limb(world, formation) else ORDERS[order].label


def steps_of(world: World, formation: str, order: str) -> tuple[str, ...]:
    steps = ORDERS[order].steps
    return tuple(step for step in steps if step != "move") if is_limb(world, formation) else steps


def to_hit(world: World, formation: str, order: str) -> Modifier | None:
    """What an order does to a formation's hit rolls; None if it may not shoot at all."""
    kind, label = ORDERS[order], label_of(world, formation, order)
    if order in ("overwatch", "ground-attack"):
        return Modifier(label, 0, RULE if order == "overwatch" else AIRCRAFT)
    if kind.to_hit is None:
        return None
    if not is_limb(world, formation) or order not in ("marshal-shoot", "hold-shoot"):
        return Modifier(label, kind.to_hit, RULE)
    chassis = stance(world, formation)
    label, doubling = f"{label}, Chassis on {ORDERS[chassis].label}", chassis == "double"
    if chassis == "march":
        return None
    if order == "hold-shoot":
        return Modifier(label, -doubling, "epic.section.hold")
    return Modifier(label, -doubling - (FOLLOWING[chassis][0] != _STILL), "epic.section.marshal")


def has_marched(world: World, formation: str) -> bool:
    """A section marches with its Chassis, and passengers with their section."""
    formation = carried_by(world, formation) or formation
    return "march" in (order_of(world, formation), order_of(world, whole(world, formation)))


def is_immobile(world: World, formation: str) -> bool:
    return "link" in faults_of(world, whole(world, formation))


def in_enemy_zone(world: World, formation: str) -> bool:
    held = zones(world, formation).values()
    return any(nearest(shape, held) < -TOLERANCE for shape in bases(world, formation))


def refusal_of(world: World, formation: str, order: str) -> Refusal | None:
    if is_limb(world, formation):
        chassis = stance(world, formation)
        allowed, rule = FOLLOWING[chassis]
        if order in ("marshal-shoot", "hold-regroup", *allowed):
            return None
        if order == "hold-shoot":
            return Refusal("epic.section.hold", "The Chassis is on March.") if chassis == "march" else None
        if order == "engage" == chassis:
            return Refusal(rule, "It did not join the Chassis's Engage.")
        return Refusal(rule, f"The Chassis is on {ORDERS[chassis].label}.")
    still = order in (*_STILL, "marshal-shoot")
    if still and carried_by(world, formation):
        return Refusal("epic.warmonger.lysander", "It must move to launch.")
    if still and not is_immobile(world, formation) and in_enemy_zone(world, formation):
        return Refusal("epic.base.movement", "It must leave the enemy's zone of control, or charge.")
    return None


def summary(world: World, formation: str, order: str) -> str:
    steps, modifier = steps_of(world, formation, order), to_hit(world, formation, order)
    moves = steps.count("move")
    words = [("", "move", "two moves", "three moves")[moves]] if moves else []
    words += ["charge and assault"] * ("charge" in steps)
    if modifier:
        words.append(f"{'wait to shoot' if order == 'overwatch' else 'shoot'} {modifier.value:+}")
    elif is_limb(world, formation) and order != "hold-regroup":
        words.append("no shooting")
    return ", ".join(words + ["regroup"] * ("regroup" in steps)).capitalize()


def order_options(world: World, formation: str, orders: tuple[str, ...] = CHOSEN) -> list[Option]:
    if flies(world, formation):
        return [Option("ground-attack", "Ground attack", "Fly in and shoot"), Option("stand-down", "Stand down")]
    limb = is_limb(world, formation)
    options = [
        Option(order, label_of(world, formation, order), summary(world, formation, order), refusal=refusal)
        for order in orders
        if not (limb and order.endswith("-move"))
        for refusal in [refusal_of(world, formation, order)]
    ]
    by_failure = Option("hold", "Hold", refusal=Refusal(RULE, "Only by failing the test."))
    return options + [by_failure] * (orders == CHOSEN)


def action_modifiers(world: World, party: tuple[str, ...], order: str, retaining: bool) -> tuple[Modifier, ...]:
    """For the action test of a formation and any that Engage with it."""
    formation, markers = party[0], sum(morale_of(world, each).markers for each in party)
    marker_rule = "epic.assault.joint" if len(party) > 1 and sections_of(world, formation) else TURN
    eager = force_of(world, formation).mob and order in ("engage", "double", "ground-attack")
    modifiers = (
        Modifier("Blast markers", -markers, AIRCRAFT)
        if flies(world, formation)
        else Modifier("Blast markers", -bool(markers), marker_rule),
        Modifier("Retaining", -retaining, TURN),
        Modifier("Waaagh!", 2 * eager, "epic.base.abilities"),
    )
    return tuple(modifier for modifier in modifiers if modifier.value)


def action_need(world: World, party: tuple[str, ...], order: str, retaining: bool) -> int:
    modifiers = action_modifiers(world, party, order, retaining)
    return max(1, force_of(world, party[0]).initiative - sum(modifier.value for modifier in modifiers))
