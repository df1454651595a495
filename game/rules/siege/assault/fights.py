"""A round of close combat: blows in Initiative order, stomps, the result, and what the winners do."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from game.dice.expressions import Expression
from game.dice.rolls import Check, Lookup, Modifier, Rolls, Total
from game.engine.components import name_of
from game.engine.events import Cue, Note
from game.engine.setup import SIDE_NAMES, SIDES
from game.engine.turns import EachOnce, Procedure
from game.engine.world import World
from game.geometry.plane import bearing, distance, step
from game.geometry.shapes import Shape
from game.rules.siege.assault.blows import ASSAULT, Blow, best_blow, need_to_strike
from game.rules.siege.assault.charges import contact_shapes
from game.rules.siege.components import Fleeing, Fought, Locked, Post, Victorious, Zooming
from game.rules.siege.damage.armour import penetrated, strike, vehicle_result
from game.rules.siege.damage.harm import OUTRIGHT, apply, deduct, victims_of
from game.rules.siege.damage.toll import Hit, Toll, Victim, victim_of
from game.rules.siege.damage.wounds import D3, D6, TITANS, lose
from game.rules.siege.fortress.layout import first_wall
from game.rules.siege.models import (
    CONTACT,
    Body,
    bodies,
    damage_of,
    everyone,
    foes,
    is_locked,
    living,
    majority,
    model_of,
    unlock,
)
from game.rules.siege.morale import fall_back, holds_nerve
from game.rules.siege.movement.marching import shift
from game.rules.siege.movement.room import going, walk_to
from game.rules.siege.movement.walks import close_with
from game.rules.siege.shooting.barrels import busy

PILE_IN, SUPPORT, STOMP_RADIUS, STOMP_STEP = 3, 2, 1.5, 3
STOMP = Lookup("Stomp", TITANS, ("nothing", "crunch", "crunch", "crunch", "crunch", "overrun"))
_FIGHTERS = ("infantry", "walker", "titan")


class Fights(EachOnce):
    name = "fights"

    def due(self, world: World) -> Iterable[str]:
        return [group for group in world.having(Locked) if not world.has(group, Fought)]

    def run(self, world: World, entity: str) -> Procedure:
        groups = [entity]
        for group in groups:
            groups += [foe for foe in foes(world, group) if foe not in groups]
        for group in groups:
            world.set(group, Fought())
        if len(groups) > 1 and entity in bodies(world):
            yield from _fight(world, sorted(groups))
        for group in groups:
            if not is_locked(world, group):
                unlock(world, group)


def _present(world: World, groups: Iterable[str]) -> list[Body]:
    return [bodies(world)[group] for group in groups if group in bodies(world) and living(world, group)]


def _fight(world: World, groups: Sequence[str]) -> Procedure:
    names = [
        " and ".join(name_of(world, it.group) for it in _present(world, groups) if it.side == side) for side in SIDES
    ]
    yield Note(ASSAULT, f"Close combat: {names[0]} against {names[1]}", "action", by=tuple(groups))
    contested = [group for group in groups if is_locked(world, group)]
    for group in groups:
        yield from _pile_in(world, group)
    plans = {it.group: _blows(world, it) for it in _present(world, groups) if it.kind in _FIGHTERS}
    lost = [0, 0]
    for initiative in range(10, 0, -1):
        toll = Toll()
        for body in _present(world, plans):
            due = {piece: plan for piece, plan in plans[body.group].items() if plan[1].initiative == initiative}
            toll = yield from _strike(world, toll, body, due)
            if initiative == 1 and body.kind == "titan":
                toll = yield from _stomp(world, toll, body)
        for body in _present(world, contested):
            lost[body.side] += sum(map(toll.taken, victims_of(world, body.bases)))
        yield from apply(world, toll, ASSAULT)
    yield from _result(world, contested, lost)


def _pile_in(world: World, group: str) -> Procedure:
    body, enemies = bodies(world)[group], _present(world, foes(world, group))
    if body.kind in _FIGHTERS and enemies and not world.has(group, Post) and not damage_of(world, body.first).immobile:
        near = [it.group for it in everyone(world) if it.near(body.at, body.radius + PILE_IN)]
        room = going(world, group, body.at, body.radius + PILE_IN, touching=near)
        walks = close_with(room, body.bases, [shape for it in enemies for shape in contact_shapes(world, it)], PILE_IN)
        if cues := walk_to(world, walks):
            yield Note(ASSAULT, f"{name_of(world, group)} piles in", cues=cues, side=body.side)


def _blows(world: World, body: Body) -> dict[str, tuple[str, Blow]]:
    """Whom each engaged model strikes, and with what. A garrison fights with all its models."""
    plans: dict[str, tuple[str, Blow]] = {}
    idle = busy(world, body.side)
    for enemy in sorted(_present(world, foes(world, body.group)), key=lambda it: it.kind not in _FIGHTERS):
        shapes, victim = contact_shapes(world, enemy), victim_of(world, enemy.nearest(body.at))
        front = [base for base in body.bases.values() if any(base.within(shape, CONTACT) for shape in shapes)]
        for piece, base in body.bases.items():
            engaged = world.has(body.group, Post) or any(base.within(friend, SUPPORT) for friend in front)
            if engaged and piece not in plans and (piece not in idle or enemy.kind == "gun"):
                plans[piece] = enemy.group, best_blow(world, piece, victim)
    return plans


def _strike(world: World, toll: Toll, body: Body, plans: dict[str, tuple[str, Blow]]) -> Rolls[Toll]:
    alike: dict[tuple[str, Blow], int] = {}
    for target, blow in (plan for piece, plan in plans.items() if piece in body.bases):
        key = target, replace(blow, attacks=0)
        alike[key] = alike.get(key, 0) + blow.attacks
    for (target, blow), attacks in alike.items():
        for enemy in _present(world, [target]):
            victims = victims_of(world, sorted(enemy.bases, key=lambda piece: distance(enemy.bases[piece].at, body.at)))
            need = need_to_strike(blow.skill, victims[0], majority(victim.model.ws for victim in victims))
            label = f"{name_of(world, body.group)}, {blow.hit.name.lower()} at Initiative {blow.initiative}"
            if need == 1:
                yield Note(ASSAULT, f"{label}: {attacks} automatic hits", modifiers=blow.modifiers)
            hits = (
                attacks if need == 1 else (yield from Check(f"{label}: to hit", ASSAULT, need, attacks, blow.modifiers))
            )
            toll = yield from strike(toll, victims, replace(blow.hit, source=body.at), hits)
    return toll


def _stomp(world: World, toll: Toll, titan: Body) -> Rolls[Toll]:
    """Each marker is put where it covers the most enemies: the first touching the Titan, the next within 3" of it."""
    near = [
        it for it in everyone(world) if it.kind not in ("titan", "building") and it.near(titan.at, titan.radius + 12)
    ]
    near = [it for it in near if not (world.has(it.group, Post) or world.has(it.group, Zooming))]
    enemies = {piece: base for it in near if it.side != titan.side for piece, base in it.bases.items()}
    last, first = titan.bases[titan.first], True
    if not any(base.within(last, 2 * STOMP_RADIUS) for base in enemies.values()):
        return toll
    for _ in range((yield from Total("Stomps", TITANS, D3))):
        reach = last.radius + STOMP_RADIUS + (0 if first else STOMP_STEP)
        alive = [enemies[victim.piece] for victim in toll.living(victims_of(world, enemies))]
        spots = [
            step(last.at, bearing(last.at, it.at), reach if first else min(reach, distance(last.at, it.at)))
            for it in alive
        ]
        markers = [Shape(spot, STOMP_RADIUS) for spot in spots if not first_wall(world, titan.at, spot)]
        if not markers:
            break
        last, first = max(markers, key=lambda marker: sum(map(marker.touches, alive))), False
        yield Note(TITANS, f"{name_of(world, titan.group)} stomps", cues=(Cue("stomp", (last.at,), STOMP_RADIUS),))
        for body in near:
            if victims := toll.living(victims_of(world, body.within(last, 0))):
                toll = yield from _trample(toll, victims)
    return toll


def _trample(toll: Toll, victims: Sequence[Victim]) -> Rolls[Toll]:
    result, hit = (yield from STOMP), Hit("Stomp", 6, 4, rules=("melee",), rule=TITANS)
    if result == "nothing":
        return toll
    if victims[0].model.kind != "infantry":
        if result == "overrun":
            return (yield from vehicle_result(toll, victims[0], 7))
        return (yield from penetrated(toll, victims[0], hit, victims[0].base.at))
    if result == "crunch":
        return (yield from strike(toll, victims, hit, len(victims)))
    for victim in victims:
        toll = lose(toll, victim, victim.model.wounds)
    return toll


def _result(world: World, groups: Sequence[str], lost: Sequence[int]) -> Procedure:
    left = _present(world, groups)
    if len({it.side for it in left}) == 2 and lost[0] != lost[1]:
        loser, margin = int(lost[1] > lost[0]), abs(lost[0] - lost[1])
        yield Note(ASSAULT, f"{SIDE_NAMES[1 - loser]} wins the combat by {margin}", side=1 - loser)
        broken = []
        for body in (it for it in left if it.side == loser):
            if not (yield from holds_nerve(world, body, penalty=Modifier("Lost the combat", -margin, ASSAULT))):
                broken.append(body.group)
        for body in _present(world, broken):
            yield from _sweep(world, body, broken)
    yield from _close_ranks(world, groups)
    for body in _present(world, groups):
        if not _present(world, foes(world, body.group)) and not world.has(body.group, Fleeing):
            world.set(body.group, Victorious())


def _close_ranks(world: World, groups: Sequence[str]) -> Procedure:
    """Foes that casualties have parted pile in again, and the fight is over for those that still do not touch."""
    for group in groups:
        if _out_of_reach(world, group):
            yield from _pile_in(world, group)
    for group, parted in [(group, _out_of_reach(world, group)) for group in groups]:
        if parted:
            world.set(group, Locked(tuple(foe for foe in foes(world, group) if foe not in parted)))


def _out_of_reach(world: World, group: str) -> list[str]:
    def touch(ours: Body, theirs: Body) -> bool:
        return any(a.within(b, CONTACT) for a in contact_shapes(world, ours) for b in contact_shapes(world, theirs))

    enemies = _present(world, foes(world, group))
    return [enemy.group for body in _present(world, [group]) for enemy in enemies if not touch(body, enemy)]


def _fighting(world: World, group: str) -> list[Body]:
    return [it for it in _present(world, foes(world, group)) if it.kind in _FIGHTERS]


def _sweep(world: World, body: Body, broken: Sequence[str]) -> Procedure:
    """Only a winner that has no steady foe left can pursue."""
    name = name_of(world, body.group)
    pursuers = [
        it for it in _fighting(world, body.group) if all(foe.group in broken for foe in _fighting(world, it.group))
    ]
    escape = (yield from Total(f"{name} breaks away", ASSAULT, _with_initiative(world, body))) if pursuers else 0
    for pursuer in pursuers:
        if (
            yield from Total(f"{name_of(world, pursuer.group)} sweeps", ASSAULT, _with_initiative(world, pursuer))
        ) >= escape:
            yield Note(ASSAULT, f"{name} is caught by a sweeping advance")
            yield from deduct(world, body.bases, OUTRIGHT, ASSAULT)
            return
    yield from fall_back(world, body.group)


def _with_initiative(world: World, body: Body) -> Expression:
    return Expression(majority(model_of(world, piece).initiative for piece in body.bases), D6.dice)


class Consolidation(EachOnce):
    name = "consolidation"

    def due(self, world: World) -> Iterable[str]:
        free = [group for group in world.having(Victorious) if group in bodies(world) and not world.has(group, Post)]
        free = [group for group in free if not is_locked(world, group)]
        return [group for group in free if not damage_of(world, bodies(world)[group].first).immobile]

    def run(self, world: World, entity: str) -> Procedure:
        length = yield from Total(f"{name_of(world, entity)} may consolidate", ASSAULT, D6)
        yield from shift(world, entity, length, ASSAULT, "consolidates")
