"""How `hard` shoots and charges: which unit goes next, at what, and whether it gives up fire for a charge."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from game.engine.answers import Answer, Pick, Settings, Spot
from game.engine.components import name_of
from game.engine.decisions import Refusal
from game.engine.world import World
from game.geometry.plane import between, distance
from game.rules.common.components import Acted
from game.rules.siege.assault.charges import Charge, cannot_charge, within_reach
from game.rules.siege.components import Post
from game.rules.siege.damage.toll import hit_by, victim_of
from game.rules.siege.models import Body, bodies, is_locked, model_of, units
from game.rules.siege.shooting.barrels import Barrel, barrels, must_hold_fire, stand_of
from game.rules.siege.shooting.phase import HOLD, LIGHT, Shoot, allows_charge, in_range
from game.rules.siege.shooting.targets import cannot_target
from game.rules.siege.shooting.volleys import Volley
from game.rules.siege.tactics.endings import firing_stance
from game.rules.siege.tactics.firepower import Chances, mean_harm, typical
from game.rules.siege.tactics.foresight.forecasts import forecast
from game.rules.siege.tactics.foresight.outlook import Outlook, fight_worth, lock_chance, overwatch_harm
from game.rules.siege.tactics.race import chance_there, moves_left, relay_value, shortfall
from game.rules.siege.tactics.stakes import Stake, stake_of
from game.rules.siege.tactics.threats import fire_harm, reach_chance, stance_of
from game.slices import Sliced, finished

_PLANNED, _TRIED = 5, 14  # targets that get the referee's full plan, and that are put to it at all


class Choice(Struct, frozen=True):
    worth: float
    answer: Answer
    reason: str


def rough_worths(world: World, stand: Body) -> list[tuple[float, Body]]:
    """What its fire should be worth at each enemy, best first."""
    stance = firing_stance(world, stand)
    enemies = [it for it in bodies(world).values() if it.side != stand.side and not is_locked(world, it.group)]
    harms = [(fire_harm(world, stance, stance_of(world, it)), it) for it in enemies]
    return sorted(((stake_of(world, it.group).of_mean(harm), it) for harm, it in harms if harm), key=lambda it: -it[0])


def next_to_fire(world: World, ready: list[str]) -> Sliced[Choice | None]:
    """Those with one good target fire first, so that those with a choice can see what is left."""
    turns = []
    for group in ready:
        stand = stand_of(world, group)
        assert stand is not None
        worths = rough_worths(world, stand) if stand.group == group else []
        name = name_of(world, group)
        if not worths:
            turns.append(Choice(-1, Pick(group), ""))
            continue
        (best, target), second = worths[0], worths[1][0] if len(worths) > 1 else 0
        if stake_of(world, target.group).shields:
            reason = f"{name} fires next: the lighter guns should strip the shields of {name_of(world, target.group)}"
            turns.append(Choice(1 + 1 / (1 + _punch(world, stand, target)), Pick(group), reason))
        else:
            reason = f"{name} fires next: it has the least choice of targets, and the rest can see what it leaves"
            turns.append(Choice(1 - second / max(best, 1e-9), Pick(group), reason if len(ready) > 1 else ""))
        yield
    return max(turns, key=lambda it: it.worth, default=None)


def _punch(world: World, stand: Body, target: Body) -> float:
    """The harm of its average hit, were the target's shields down."""
    guns = [gun.weapon for gun in barrels(world, stand.group)]
    victim = replace(typical(victim_of(world, target.first)), shields=0)
    return max((mean_harm(hit_by(gun, (0, 0)), victim) for gun in guns), default=0)


def _stake_now(world: World, firer: str, target: Body) -> Stake:
    """On the last turn a wounded enemy is worth only as much as the guns still to fire are likely to finish it."""
    stake = stake_of(world, target.group)
    if moves_left(world, 1 - target.side):
        return stake
    mark = stance_of(world, target)
    others = [it for it in units(world, 1 - target.side) if it.group != firer and not world.has(it.group, Acted)]
    others = [it for it in others if not must_hold_fire(world, it.group)]
    more = sum(fire_harm(world, firing_stance(world, it), mark) for it in others)
    return replace(stake, follows=min(0.8, 0.02 + more / stake.wounds))


def charge_worth(world: World, body: Body, target: Body, chance: float, left: float = 1) -> float:
    """`left` is the share of the target that the unit's own fire should leave."""
    ours, theirs, stake = stance_of(world, body), stance_of(world, target), stake_of(world, target.group)
    if not moves_left(world, body.side) and not moves_left(world, target.side):
        stake = replace(stake, follows=0.02)
    gain, loss = fight_worth(world, ours, theirs, replace(stake, wounds=max(1, round(stake.wounds * left))))
    gain *= left + (1 - left) * (1 - stake.follows)
    drawn = 0.0
    if not world.has(body.group, Post):
        gap = distance(body.at, target.at)
        at = between(body.at, target.at, max(0, 1 - (target.radius + 0.5) / max(gap, 0.1)))
        there = chance_there(world, body.group, body, at, shortfall(world, body, at), moves_left(world, body.side))
        drawn = relay_value(world, body.side, {body.group: there}) - relay_value(world, body.side, {})
    shot = stake_of(world, body.group).of_mean(overwatch_harm(world, ours, theirs))
    locked = lock_chance(world, body, target)
    spared = left * locked * _exposure(world, body) if locked else 0
    return chance * (gain - loss * left + drawn + spared) - shot * left


def _exposure(world: World, body: Body) -> float:
    """What the enemy's next turn should cost the unit if it stays out of combat."""
    outlook = Outlook(world, body)
    finished(outlook.survey())
    return outlook.danger(stance_of(world, body))


def _charges(world: World, group: str) -> dict[str, float]:
    """The chance of reaching each enemy that the unit could go on to charge."""
    body = bodies(world).get(group)
    if body is None or body.kind not in ("infantry", "walker", "titan") or cannot_charge(world, body):
        return {}
    stance = stance_of(world, body)
    chances = {it.group: reach_chance(world, stance, stance_of(world, it)) for it in within_reach(world, body)}
    return {target: chance for target, chance in chances.items() if chance}


def _mean(chances: Chances) -> float:
    return sum(harm * chance for harm, chance in enumerate(chances))


def judge_shot(world: World, decision: Shoot, answer: Answer) -> Choice | None:
    """None if it is refused."""
    body, charges = decision.stand, _charges(world, decision.subject)
    if isinstance(answer, Pick):
        worths = {it: charge_worth(world, body, bodies(world)[it], chance) for it, chance in charges.items()}
        if (prey := max(worths, key=worths.__getitem__, default="")) and worths[prey] > 0:
            reason = f"Holds fire, to charge {name_of(world, prey)}: about {worths[prey]:.0f} points"
            return Choice(worths[prey], answer, reason)
        return Choice(0, answer, "Holds fire: no shot would do the enemy more harm than its own side")
    assert isinstance(answer, Spot)
    volley = decision.plan(answer)
    if isinstance(volley, Refusal):
        return None
    harms = forecast(world, volley)
    worths = {group: _harm_worth(world, body, bodies(world)[group], chances) for group, chances in harms.items()}
    worth = sum(worths.values())
    reason = _shot_reason(world, volley, harms, worths)
    if volley.target in charges and all(_leaves_charge(world, gun) for gun in volley.guns):
        left = 1 - _mean(harms.get(volley.target, ())) / (stake_of(world, volley.target).wounds + 1)
        charge = charge_worth(world, body, bodies(world)[volley.target], charges[volley.target], max(0.1, left))
        if charge > 0:
            worth, reason = worth + charge, f"{reason}, and it can still charge"
    return Choice(worth, answer, reason)


def _leaves_charge(world: World, gun: Barrel) -> bool:
    model = model_of(world, gun.piece)
    return model.kind != "infantry" or "relentless" in model.rules or allows_charge(gun)


def _harm_worth(world: World, firer: Body, victim: Body, chances: Chances) -> float:
    if victim.side == firer.side:
        return -stake_of(world, victim.group).of_chances(chances)
    return _stake_now(world, firer.group, victim).of_chances(chances)


def _shot_reason(world: World, volley: Volley, harms: dict[str, Chances], worths: dict[str, float]) -> str:
    """It tells of whatever stands to lose most, which for a marker may not be the target."""
    opening, worth = (
        f"Fires at {name_of(world, volley.target) if volley.target else 'the ground'}",
        sum(worths.values()),
    )
    if not worths:
        return f"{opening}, with no hope of harm"
    chief = bodies(world)[max(worths, key=worths.__getitem__)]
    stake, chances = stake_of(world, chief.group), harms[chief.group]
    name = "it" if chief.group == volley.target else name_of(world, chief.group)
    if (kill := sum(chances[stake.wounds + stake.shields :])) >= 0.15:
        end = f"bring {name} down" if chief.kind == "section" else f"destroy {name}"
        return f"{opening}: {kill:.0%} to {end}, and about {worth:.0f} points in all"
    if stake.shields:
        return f"{opening}: {1 - chances[0]:.0%} to knock out a void shield, worth about {worth:.0f} points"
    harm = f"{_mean(chances):.1f} {'wounds' if chief.kind == 'infantry' else 'hull points'}"
    return f"{opening}: about {harm}{'' if name == 'it' else f' off {name}'}, worth {worth:.0f} points"


def _settings(decision: Shoot) -> list[Settings]:
    options = [it.id for dial in decision.dials for it in dial.options[1:] if it.refusal is None]
    if decision.stand.kind != "titan":
        return [{}, *({"weapon": it} for it in options)]
    # One gun at a time, and the lightest first, to strip shields for the heaviest.
    lightest = min(decision.ready, key=lambda gun: ("destroyer" in gun.weapon.rules, gun.weapon.strength), default=None)
    return [{"weapon": str(lightest.index)}, {}] if lightest else [{}]


def _targets(world: World, decision: Shoot) -> Iterator[Body]:
    """The likeliest first. The quick estimate may overlook a line of sight, so the nearest of the rest follow."""
    stand = decision.stand
    likely = [it for _, it in rough_worths(world, stand)] if stand.group == decision.subject else []
    prey = [bodies(world)[it] for it in _charges(world, decision.subject)]
    reach = max((gun.zone.long for gun in decision.ready), default=0)
    rest = sorted(in_range(world, stand, reach), key=lambda it: distance(it.at, stand.at))
    every = {it.group: it for it in (*likely[:2], *prey, *likely, *rest)}
    return (it for it in every.values() if not cannot_target(world, stand, it))


def best_shot(world: World, decision: Shoot) -> Sliced[Choice]:
    best = judge_shot(world, decision, Pick(HOLD))
    assert best is not None
    targets = list(islice(_targets(world, decision), _TRIED))
    for settings in _settings(decision):
        planned = 0
        for target in targets:
            if planned == _PLANNED:
                break
            if settings.get("weapon") == LIGHT and target.group not in _charges(world, decision.subject):
                continue
            yield
            if choice := judge_shot(world, decision, Spot(piece=target.first, settings=settings)):
                best, planned = choice if choice.worth > best.worth else best, planned + 1
        if decision.stand.kind == "titan" and best.answer != Pick(HOLD):
            break
    return best


def judge_charge(world: World, decision: Charge, target: str) -> Choice:
    if target == HOLD:
        return Choice(0, Pick(HOLD), "No charge: it stands to lose more than it would gain")
    chance = decision.chance(target)
    worth = charge_worth(world, decision.body, bodies(world)[target], chance)
    reason = f"Charges {name_of(world, target)}: {chance:.0%} to reach, and about {worth:.0f} points to the good"
    return Choice(worth, Pick(target), reason)


def best_charge(world: World, decision: Charge) -> Choice:
    return max((judge_charge(world, decision, it) for it in (HOLD, *decision.lines)), key=lambda it: it.worth)
