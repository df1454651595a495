"""The orders, which of them a formation may take, and what they do to its shooting."""

from msgspec import Struct

from game.dice.rolls import Modifier
from game.engine.decisions import Option, Refusal
from game.engine.events import Note
from game.engine.turns import Procedure
from game.engine.world import World
from game.geometry.plane import TOLERANCE
from game.rules.epic.components import Declared, Overwatch
from game.rules.epic.movement.room import SCOUTS_CONTROL, zones_of
from game.rules.epic.units import (
    base,
    bases,
    carried_by,
    enemies_near,
    faults_of,
    flies,
    force_of,
    is_limb,
    morale_of,
    nearest,
    order_of,
    sections_of,
    standing,
    title,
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
    "marshal-move": Kind("Marshal (move)", 1, then=("regroup",)),
    "marshal-shoot": Kind("Marshal (shoot)", 0, -1, ("regroup",)),
    "sustained": Kind("Sustained Fire", 0, 1),
    "overwatch": Kind("Overwatch", then=("watch",)),
    "hold-move": Kind("Hold (move)", 1),
    "hold-shoot": Kind("Hold (shoot)", 0, 0),
    "hold-regroup": Kind("Hold (regroup)", then=("regroup",)),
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
    """The order of a section's Chassis. A broken one counts as holding on the move, unless it was going faster."""
    chassis = whole(world, formation)
    declared = world.find(chassis, Declared)
    if declared is None or (morale_of(world, chassis).broken and declared.order not in ("double", "march")):
        return "hold-move"
    return declared.order


def end_unsteady_watch(world: World, chassis: str) -> Procedure:
    """A section stays on overwatch only while its Chassis's order would let it go on overwatch."""
    allowed, rule = FOLLOWING[stance(world, chassis)]
    for section in sections_of(world, chassis)[1:]:
        if world.has(section, Overwatch) and "overwatch" not in allowed:
            world.drop(section, Overwatch)
            yield Note(rule, f"{title(world, section)} comes off overwatch, since its Chassis may move")


def label_of(world: World, formation: str, order: str) -> str:
    if order == "stand-down" and carried_by(world, formation):
        return "Stay on the pad"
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
    near = (unit for foe in enemies_near(world, formation, SCOUTS_CONTROL) for unit in standing(world, foe))
    held = zones_of(world, {unit: base(world, unit) for unit in near}).values()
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
        if morale_of(world, whole(world, formation)).broken and chassis == "hold-move":
            return Refusal(rule, "The Chassis is broken.")
        return Refusal(rule, f"The Chassis is on {ORDERS[chassis].label}.")
    still = order in (*_STILL, "marshal-shoot", "hold-shoot", "hold-regroup")
    if still and carried_by(world, formation):
        return Refusal("epic.warmonger.lysander", "It must move to launch.")
    if still and not is_immobile(world, formation) and in_enemy_zone(world, formation):
        return Refusal("epic.base.movement", "It must leave the enemy's zone of control, or charge.")
    return None


def aim_modifiers(world: World, formation: str, order: str) -> tuple[Modifier, ...]:
    """What it will add to every hit roll under an order, whatever the target; nothing if it will not shoot."""
    by_order, faults = to_hit(world, formation, order), faults_of(world, formation)
    if by_order is None or (is_limb(world, formation) and "link" in faults):
        return ()
    damaged = faults.count("targeting")
    return by_order, *[Modifier("Targeting damaged", -damaged, "epic.critical.targeting")] * bool(damaged)


def summary(world: World, formation: str, order: str) -> str:
    steps, modifiers = steps_of(world, formation, order), aim_modifiers(world, formation, order)
    moves, words = steps.count("move"), []
    if (moves or "charge" in steps) and is_immobile(world, formation):
        words.append("cannot move")
    elif moves:
        words.append(("move", "two moves", "three moves")[moves - 1])
    words += ["charge and assault"] * ("charge" in steps)
    if modifiers:
        words.append(f"{'wait, shoot' if order == 'overwatch' else 'shoot'} {sum(m.value for m in modifiers):+}")
    elif is_limb(world, formation) and order != "hold-regroup":
        words.append("no shooting")
    return ", ".join(words + ["regroup"] * ("regroup" in steps)).capitalize()


def order_options(world: World, formation: str, orders: tuple[str, ...] = CHOSEN) -> list[Option]:
    if flies(world, formation):
        return [Option("ground-attack", "Ground attack", "Fly in and shoot"), Option("stand-down", "Stand down")]
    limb, chosen = is_limb(world, formation), orders == CHOSEN
    options = [
        Option(order, label_of(world, formation, order), summary(world, formation, order), refusal=refusal)
        for order in (*orders, *["stand-down"] * (chosen and bool(carried_by(world, formation))))
        if not (limb and order.endswith("-move"))
        for refusal in [refusal_of(world, formation, order)]
    ]
    return options + [Option("hold", "Hold", refusal=Refusal(RULE, "Only by failing the test."))] * chosen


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
