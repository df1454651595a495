"""Declaring a charge, overwatch, and the charge move."""

from collections.abc import Sequence

from game.dice.expressions import Expression, totals
from game.dice.rolls import Modifier, Total
from game.engine.answers import Pick
from game.engine.components import active_side, name_of
from game.engine.decisions import Choose, Option, Refusal
from game.engine.events import Note
from game.engine.overlays import Trail
from game.engine.turns import Procedure
from game.engine.views import Line, Preview
from game.engine.world import World
from game.geometry.formations import Going, Walk
from game.geometry.plane import path_length
from game.geometry.shapes import Shape
from game.rules.common.activation import Activations
from game.rules.common.components import Acted
from game.rules.common.wording import inches
from game.rules.siege.assault.blows import ASSAULT, best_blow
from game.rules.siege.components import (
    ATTACKER,
    Charged,
    FiredAt,
    Fleeing,
    Locked,
    NoCharge,
    Overwatched,
    Post,
    Section,
    Victorious,
    Zooming,
)
from game.rules.siege.damage.armour import can_harm
from game.rules.siege.damage.harm import OUTRIGHT, deduct
from game.rules.siege.damage.toll import victim_of
from game.rules.siege.fortress.gates import defend_gate
from game.rules.siege.fortress.layout import in_fortress, is_within
from game.rules.siege.models import (
    CONTACT,
    Body,
    all_have,
    bodies,
    damage_of,
    foes,
    is_locked,
    living,
    round_now,
    statuses,
    units,
)
from game.rules.siege.morale import MORALE, rallies
from game.rules.siege.movement.courses import brave_ground, is_difficult
from game.rules.siege.movement.room import going, walk_to
from game.rules.siege.movement.walks import close_with
from game.rules.siege.shooting.barrels import barrels, must_hold_fire
from game.rules.siege.shooting.volleys import Volley, fire_volley, plan_volley

LONGEST = 12
HOLD = "hold"


def cannot_charge(world: World, body: Body) -> Refusal | None:
    group, name = body.group, name_of(world, body.group)
    if bar := world.find(group, NoCharge):
        return Refusal(bar.rule, f"{name} cannot charge: {bar.reason}.")
    if round_now(world) == 1 and body.side == ATTACKER and all_have(world, group, "infiltrate"):
        return Refusal("siege.infiltrate", f"{name} infiltrated, and cannot charge in the first turn.")
    hindrances = {
        "is in close combat": is_locked(world, group),
        "has had its chance to charge": world.has(group, Acted),
        "is immobilised": damage_of(world, body.first).immobile,
        "is stunned": "stunned" in statuses(world, group),
        "has gone to ground": "grounded" in statuses(world, group),
        "is falling back": world.has(group, Fleeing),
    }
    return next((Refusal(ASSAULT, f"{name} {text}.") for text, holds in hindrances.items() if holds), None)


def contact_shapes(world: World, body: Body) -> list[Shape]:
    """What an enemy on the ground must touch. A garrison is reached through the open back of its section."""
    post = world.find(body.group, Post)
    return [world.get(post.section, Section).shape] if post else list(body.bases.values())


def cannot_be_charged(world: World, body: Body, target: Body) -> Refusal | None:
    name, ours, theirs = name_of(world, target.group), world.find(body.group, Post), world.find(target.group, Post)
    if world.has(target.group, Zooming):
        return Refusal("siege.base.flyers", f"{name} is zooming.")
    if (shot := world.find(body.group, FiredAt)) and target.group not in shot.groups:
        return Refusal(ASSAULT, f"{name_of(world, body.group)} may charge only what it fired at.")
    if ours and not (
        theirs and world.get(ours.section, Section).shape.within(contact_shapes(world, target)[0], CONTACT)
    ):
        return Refusal("siege.battlements", "From a section, a unit can charge only those in it or in the next one.")
    if theirs and not in_fortress(world, body):
        return Refusal("siege.keyholes.duel", f"{name} cannot be fought from outside the wall.")
    victim = victim_of(world, target.first)
    if target.kind != "infantry" and not any(
        can_harm(victim, best_blow(world, piece, victim).hit) for piece in body.bases
    ):
        return Refusal(ASSAULT, f"{name_of(world, body.group)} has nothing that could harm {name}.")
    return None


def charge_line(world: World, body: Body, target: Body) -> Walk | None:
    """The shortest way into contact, for the model that is nearest."""
    if world.has(body.group, Post):
        return (body.at, body.at)
    shapes = contact_shapes(world, target)
    shape, base = min(((a, b) for a in shapes for b in body.bases.values()), key=lambda pair: pair[1].gap(pair[0]))
    if base.gap(shape) <= CONTACT:
        return (base.at, base.at)
    if base.gap(shape) > LONGEST:
        return None
    walk = close_with(_room(world, body, target), {"": base}, shapes, LONGEST)[""]
    return walk if any(Shape(walk[-1], base.radius).within(it, CONTACT) for it in shapes) else None


def _room(world: World, body: Body, target: Body) -> Going:
    beside = [it.group for it in units(world, target.side) if it.near(target.at, target.radius + 1.5)]
    return going(world, body.group, body.at, body.radius + LONGEST, touching=[target.group, *beside])


def _nearby(world: World, body: Body) -> list[Body]:
    """The enemies within a charge that no unbroken wall shuts off, nearest first."""
    enemies = [it for it in bodies(world).values() if it.side != body.side and it.near(body.at, body.radius + LONGEST)]
    inside = is_within(world, body.at)
    sealed = all(not it.fallen and not it.open for _, it in world.each(Section))
    near = [it for it in enemies if it.within(body.bases[body.nearest(it.at)], LONGEST)]
    near = [
        it
        for it in near
        if it.kind == "section" or world.has(it.group, Post) or not sealed or is_within(world, it.at) == inside
    ]
    return sorted(near, key=lambda it: it.bases[it.nearest(body.at)].distance_to(body.at))


def within_reach(world: World, body: Body) -> list[Body]:
    """The enemies that it might be able to charge, by a quick test."""
    return [it for it in _nearby(world, body) if not cannot_be_charged(world, body, it)]


def _nothing_to_charge(world: World, body: Body) -> Refusal | None:
    first = None
    for target in _nearby(world, body):
        if (refusal := cannot_be_charged(world, body, target)) is None:
            return None
        first = first or refusal
    return first or Refusal(ASSAULT, f"{name_of(world, body.group)} has nothing to charge within {inches(LONGEST)}.")


def _is_slowed(world: World, body: Body, line: Walk) -> bool:
    return body.kind != "titan" and not world.has(body.group, Post) and is_difficult(world, {"": line})


def charge_chance(length: float, slowed: bool) -> float:
    return sum(chance for total, chance in totals(Expression(-2 * slowed, (6, 6))).items() if total >= length - CONTACT)


class Charge(Choose):
    def __init__(self, world: World, body: Body) -> None:
        self.world, self.body, self.lines, options = world, body, {}, []
        for target in _nearby(world, body):
            name, refusal = name_of(world, target.group), cannot_be_charged(world, body, target)
            if line := None if refusal else charge_line(world, body, target):
                self.lines[target.group] = line
            else:
                refusal = refusal or Refusal(ASSAULT, f"There is no way to {name} within {inches(LONGEST)}.")
            detail = f"{inches(path_length(line))}, {self.chance(target.group):.0%}" if line else ""
            options.append(Option(target.group, name, detail, tuple(target.bases), refusal))
        prompt, exits = f"choose what {name_of(world, body.group)} charges", [Option(HOLD, "No charge")]
        super().__init__(body.side, prompt, options, rule=ASSAULT, subject=body.group, exits=exits)

    def chance(self, target: str) -> float:
        line = self.lines[target]
        return charge_chance(path_length(line), _is_slowed(self.world, self.body, line))

    def foresee(self, answer: Pick) -> Preview:
        line = self.lines[answer.option]
        lines = [Line("Distance", inches(path_length(line)), ASSAULT)]
        lines += [Line("Difficult ground", '-2", and strikes last', ASSAULT)] * _is_slowed(self.world, self.body, line)
        total, target = (
            Line("Reaches", f"{self.chance(answer.option):.0%}", ASSAULT),
            bodies(self.world)[answer.option].first,
        )
        return Preview(title="Charge", lines=tuple(lines), total=total, target=target, overlays=(Trail("route", line),))


def charge_with(world: World, group: str) -> Procedure:
    decision, name = Charge(world, bodies(world)[group]), name_of(world, group)
    target = (yield from decision).option
    world.set(group, Acted())
    if not decision.lines:
        yield Note(ASSAULT, f"{name} has no way to an enemy within {inches(LONGEST)}")
    if target == HOLD:
        return
    yield Note(ASSAULT, f"{name} charges {name_of(world, target)}", "action")
    yield from _overwatch(world, target, group)
    if not living(world, group) or not living(world, target) or _is_stopped(world, bodies(world)[group]):
        return
    body, enemy = bodies(world)[group], bodies(world)[target]
    line = charge_line(world, body, enemy)
    slowed = line is not None and _is_slowed(world, body, line)
    modifiers = (Modifier("Difficult ground", -2, ASSAULT),) * slowed
    length = yield from Total("Charge", ASSAULT, Expression(-2 * slowed, (6, 6)), modifiers)
    if line is None or length < path_length(line) - CONTACT:
        yield Note(ASSAULT, f"The charge of {name} falls short")
        return
    walks = {}
    if not world.has(group, Post):
        walks = close_with(_room(world, body, enemy), body.bases, contact_shapes(world, enemy), length + CONTACT)
    world.set(group, Charged(slowed), Locked((*foes(world, group), target)))
    world.set(target, Locked((*foes(world, target), group)))
    yield Note(ASSAULT, f"{name} crashes home", "action", walk_to(world, walks))
    yield from brave_ground(world, body, walks)
    if (section := world.find(target, Section)) and section.kind == "gate":
        yield from defend_gate(world, target)
    if world.has(target, Fleeing) and living(world, group) and not (yield from rallies(world, enemy)):
        yield Note(MORALE, f"{name_of(world, target)} is cut down as it flees")
        yield from deduct(world, enemy.bases, OUTRIGHT, ASSAULT)
        world.set(group, Victorious())


def _is_stopped(world: World, body: Body) -> bool:
    """Overwatch may stop a walker in its tracks."""
    return damage_of(world, body.first).immobile or "stunned" in statuses(world, body.group)


def _overwatch(world: World, group: str, charger: str) -> Procedure:
    able = bodies(world)[group].kind in ("infantry", "walker") and not must_hold_fire(world, group)
    if able and not world.has(group, Overwatched) and "grounded" not in statuses(world, group):
        volley = plan_volley(world, group, barrels(world, group), charger, manner="overwatch")
        if isinstance(volley, Volley):
            world.set(group, Overwatched())
            yield from fire_volley(world, volley, ASSAULT, "fires overwatch")


class Charges(Activations):
    name = activity = "charges"
    prompt = "choose a unit to charge"
    rule = ASSAULT

    def options(self, world: World) -> tuple[Sequence[Option], int]:
        options = []
        for body in units(world, active_side(world)):
            if body.kind in ("infantry", "walker", "titan"):
                refusal = cannot_charge(world, body) or _nothing_to_charge(world, body)
                options.append(Option(body.group, name_of(world, body.group), "", tuple(body.bases), refusal))
        return options, sum(option.refusal is None for option in options)

    def activate(self, world: World, group: str) -> Procedure:
        return charge_with(world, group)
