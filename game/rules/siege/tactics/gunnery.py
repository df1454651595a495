"""Choosing targets, for guns and for charges."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Literal

from game.bots.search import first_legal, ranked
from game.engine.answers import Answer, Pick, Spot
from game.engine.components import group_of, name_of
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import distance
from game.geometry.shapes import Shape
from game.rules.siege.assault.charges import Charge, within_reach
from game.rules.siege.components import ATTACKER, Company, FiredAt, Grinding, Post, Reserve, Zooming
from game.rules.siege.damage.toll import hit_by, victim_of
from game.rules.siege.fortress.layout import gates, is_within
from game.rules.siege.models import Body, bodies, on_the_ground, passengers, wound_worth
from game.rules.siege.profiles import NONE, Weapon
from game.rules.siege.shooting.barrels import guns_of
from game.rules.siege.shooting.phase import HOLD, LIGHT, Shoot, allows_charge, in_range
from game.rules.siege.shooting.salvos import need_to_hit
from game.rules.siege.shooting.targets import cannot_target, is_indirect
from game.rules.siege.tactics.endings import firing_stance
from game.rules.siege.tactics.firepower import mean_harm, melee_worth, typical, wounds_of
from game.rules.siege.tactics.plans import focus, has_way_in, is_breached, relay, turns_left
from game.rules.siege.tactics.stakes import stake_of
from game.rules.siege.tactics.threats import fire_harm, stance_of

Level = Literal["baseline", "easy", "normal"]
_TRIED = 7
_LIKELY_CHARGE = 7
_BLAST_HITS = 0.55


def priority(world: World, target: Body) -> float:
    """How much more than its cost a target matters to the siege."""
    if target.kind == "section":
        return (1.5 if is_breached(world) else 6) if target.group == focus(world) else 0.4
    weight = 1 + 2 * (distance(target.at, relay(world)) < 10) * (1 + (turns_left(world) <= 1))
    if target.side != ATTACKER:
        flak = any("interceptor" in weapon.rules for _, _, weapon in guns_of(world, target.first))
        in_the_gate = target.kind == "vehicle" and any(target.within(gate.shape, 2) for gate in gates(world).values())
        return (
            weight
            + 2 * (in_the_gate or target.kind == "titan")
            + 2 * (flak and bool(world.having(Reserve) or world.having(Zooming)))
        )
    if "breaching-drill" in target.model.rules:
        return (12 if world.has(target.group, Grinding) else 6) / (1 + 3 * is_breached(world))
    riders = (
        sum(world.get(group, Company).points for group in passengers(world, target.group))
        if target.model.capacity
        else 0
    )
    carrying = min(2, riders / max(1, world.get(target.group, Company).points))
    return weight + is_within(world, target.at) + carrying / 2 + max(0, 1 - distance(target.at, relay(world)) / 60)


def _may_see(world: World, stand: Body, target: Body, indirect: bool) -> bool:
    """A quick test, to spare the referee the hopeless cases."""
    post = world.find(target.group, Post)
    within = is_within(world, stand.at) or world.has(stand.group, Post)
    if post and post.level == "inside":
        return within or stand.near(target.at, 6)
    sheltered = (
        target.kind != "section" and not post and is_within(world, target.at) and not world.has(target.group, Zooming)
    )
    peeping = any(it.kind == "section" and it.near(stand.at, stand.radius) for it in bodies(world).values())
    return not sheltered or within or indirect or peeping or has_way_in(world)


def _harm(world: World, stand: Body, guns: Counter[tuple[Weapon, int]], target: Body) -> float:
    gap = max(0, distance(stand.at, target.at) - stand.radius - (1.5 if target.kind == "section" else target.radius))
    sheltered = world.has(target.group, Post) and target.kind != "gun"
    victim, harm = typical(victim_of(world, target.first), 3 if sheltered else NONE), 0.0
    for (weapon, skill), count in guns.items():
        if not weapon.minimum <= gap <= (8 if weapon.template else weapon.range):
            continue
        close, flying = gap <= weapon.range / 2, world.has(target.group, Zooming) and "skyfire" not in weapon.rules
        hits = (7 - need_to_hit(1 if flying else skill)) / 6 * (1 + (close and weapon.type == "rapid-fire"))
        if weapon.is_area:
            hits = 0 if victim.zooming else _BLAST_HITS * min(len(target.bases), weapon.blast or 6)
        harm += count * weapon.shots * hits * mean_harm(hit_by(weapon, (0, 0), close), victim)
    return min(harm, wounds_of(world, target))


def _friends_near(world: World, stand: Body, target: Body, marker: float) -> int:
    """How many of its own side's models a stray marker, or the debris from it, might fall on."""
    spot = target.bases[target.nearest(stand.at)].nearest_edge(stand.at)
    friends = [it for it in on_the_ground(world, stand.side) if it.kind == "infantry"]
    return sum(len(it.within(Shape(spot, 0), marker / 2 + 2)) for it in friends)


def shoot(world: World, decision: Shoot, level: Level, stream: Random) -> Thinking:
    stand, ready, shrewd = decision.stand, decision.ready, level == "normal"
    # A Titan picks a target for one gun at a time.
    settings = {"weapon": str(ready[0].index)} if shrewd and stand.kind == "titan" and ready else {}
    chosen = {
        (gun.piece, gun.index if stand.kind != "infantry" else 0): gun for gun in reversed(decision.guns(settings))
    }
    guns = Counter((gun.weapon, 1 if gun.snap else gun.skill) for gun in chosen.values())
    indirect, reach = any(is_indirect(weapon) for weapon, _ in guns), max((gun.zone.long for gun in ready), default=0)
    seen = [
        it
        for it in in_range(world, stand, reach)
        if _may_see(world, stand, it, indirect) and not cannot_target(world, stand, it)
    ]
    harms, worths, marker = {}, {}, max((weapon.blast for weapon, _ in guns), default=0)
    for target in seen:
        harms[target.group] = harm = _harm(world, stand, guns, target)
        if shrewd and stand.kind != "titan" and stand.group == decision.subject:
            # This allows for cover and armour facing, but may overlook a line of sight.
            harm = fire_harm(world, firing_stance(world, stand), stance_of(world, target)) or harm / 4
        worths[target.group] = stake_of(world, target.group).of_mean(harm) if shrewd else harm
        if shrewd and marker and worths[target.group]:
            worths[target.group] /= 1 + _friends_near(world, stand, target, marker) / 3
        yield None
    if shrewd and stand.kind == "titan":
        # One of its guns must fire at whatever it means to charge.
        for it in prey(world, stand) if not world.has(stand.group, FiredAt) else ():
            if it.group in worths and stand.gap(it) < _LIKELY_CHARGE:
                worths[it.group] += charge_worth(world, stand, it) / 2
    useful = [it for it in seen if worths[it.group] > 0]
    if shrewd:
        targets = yield from ranked(useful, lambda it: worths[it.group])
    elif level == "easy":
        # A beginner likes to see casualties, judges them by eye, and gives no thought to what matters.
        targets = sorted(
            useful, key=lambda it: -harms[it.group] * wound_worth(world, it.first) * (0.5 + stream.random())
        )
    else:
        targets = sorted(useful, key=lambda it: (it.group != focus(world), distance(it.at, stand.at)))
    if shrewd and stand.kind in ("infantry", "walker") and stand.group == decision.subject:
        # A unit may charge only what it fired at.
        quarry = [it for it in prey(world, stand) if stand.gap(it) < _LIKELY_CHARGE]
        best = max(quarry, key=lambda it: charge_worth(world, stand, it), default=None)
        if best and charge_worth(world, stand, best) > (worths[targets[0].group] / 2 if targets else 0):
            light = {"weapon": LIGHT} if _offers(decision, LIGHT) else {}
            harmless = stand.kind == "walker" or light or all(map(allows_charge, ready))
            shots = [Spot(piece=best.first, settings=light)] if harmless and best.kind != "section" else []
            answer = yield from first_legal(decision, [*shots, Pick(HOLD)])
            name = name_of(world, best.group)
            yield (
                f"Holds fire, to charge {name}"
                if answer == Pick(HOLD)
                else f"Fires at {name}, which it means to charge"
            )
            return answer
    nearest = sorted(targets[_TRIED:], key=lambda it: distance(it.at, stand.at))[:3]
    answer = yield from first_legal(decision, _shots(decision, [*targets[:_TRIED], *nearest], settings, shrewd))
    if isinstance(answer, Spot) and answer.piece and group_of(world, answer.piece) in (it.group for it in useful):
        yield _reason(world, bodies(world)[group_of(world, answer.piece)], level)
    else:
        yield "Holds fire: it sees nothing that it could hurt" if answer == Pick(HOLD) else "Fires at what it can see"
    return answer


def _reason(world: World, target: Body, level: Level) -> str:
    if level == "easy":
        why = "it looks the easiest to hurt"
    elif target.group == focus(world):
        why = "the guns are all working on that section"
    elif level == "baseline":
        why = "the nearest target that it can hurt"
    elif "breaching-drill" in target.model.rules and not is_breached(world):
        why = "the drill must be stopped"
    elif distance(target.at, relay(world)) < 10:
        why = "it is close to the relay"
    else:
        why = "the best target for its guns"
    return f"Fires at {name_of(world, target.group)}: {why}"


def _offers(decision: Shoot, choice: str) -> bool:
    return any(option.id == choice and option.refusal is None for dial in decision.dials for option in dial.options)


def _shots(decision: Shoot, targets: list[Body], settings: dict[str, str], shrewd: bool) -> Iterator[Answer]:
    for target in targets:
        if (
            shrewd
            and len(target.bases) >= 8
            and target.model.toughness <= 4 < target.model.save
            and _offers(decision, "barrage")
        ):
            yield Spot(piece=target.first, settings={"weapon": "barrage"})
        yield Spot(piece=target.first, settings=settings)
    if settings and decision.stand.kind == "titan":
        yield from (Spot(piece=target.first) for target in targets)
    yield Pick(HOLD)


def charge_worth(world: World, body: Body, target: Body) -> float:
    gain, loss = melee_worth(world, body, target) * priority(world, target), melee_worth(world, target, body)
    holding = distance(body.at, relay(world)) < 5 and distance(target.at, relay(world)) > 6
    if holding and world.get(body.group, Company).troops:
        return 0
    if target.kind == "section" and (is_within(world, body.at) or (has_way_in(world) and body.kind == "infantry")):
        return 0
    return 1.3 * gain - loss - 3


def prey(world: World, body: Body) -> list[Body]:
    return [it for it in within_reach(world, body) if charge_worth(world, body, it) > 0]


def charge(world: World, decision: Charge, shrewd: bool) -> Thinking:
    body = bodies(world)[decision.subject]

    def worth(target: str) -> float:
        return decision.chance(target) * (charge_worth(world, body, bodies(world)[target]) if shrewd else 1)

    best = yield from ranked(decision.lines, worth)
    if not (best and worth(best[0]) > 0 and decision.chance(best[0]) > 0.15):
        yield "No charge: none is both likely to reach and worth making"
        return Pick(HOLD)
    why = "it should have the better of the fight" if shrewd else "the easiest to reach"
    yield f"Charges {name_of(world, best[0])}, with a {decision.chance(best[0]):.0%} chance to reach: {why}"
    return Pick(best[0])
