"""What `hard` thinks of rams, bites, boarding actions and bracing."""

from msgspec.structs import replace

from game.engine.components import Clock, Placement, side_of
from game.engine.world import World
from game.rules.common.components import Acted
from game.rules.fleet import boarding
from game.rules.fleet.components import Fired
from game.rules.fleet.damage.scenes import victim_of
from game.rules.fleet.movement.contact import BITE, BOARD, NOTHING
from game.rules.fleet.movement.ramming import ram_after
from game.rules.fleet.orders import AskBrace
from game.rules.fleet.ships import D3, D6, enemies_of, order_of
from game.rules.fleet.shooting.guns import turns_to_wait
from game.rules.fleet.tactics.estimates import sketch
from game.rules.fleet.tactics.foresight.exchanges import Targets, mean_hits, mounts_of, pooled, poses_of
from game.rules.fleet.tactics.foresight.lookahead import Lookahead, fire_next_turn
from game.rules.fleet.tactics.foresight.stakes import stake_of, turns_left
from game.rules.fleet.tactics.helmsman import Chart

_BRACED_FIRE = 0.7  # the share of a turn's fire that bracing costs: half its dice, and Lock On too
_FOLLOWING_FIRE = 0.4  # the share of the guns still to fire that will pick the same ship


def ram_worth(world: World, ship: str, target: str, after: float) -> float:
    dealt, taken = ram_after(world, ship, target, after).means()
    return stake_of(world, target).harm(dealt) - stake_of(world, ship).harm(taken)


def boarding_worth(world: World, ship: str, target: str) -> float:
    """Before the fire that it gives up."""
    own, other = stake_of(world, ship), stake_of(world, target)
    margins = boarding.margins(*boarding.parties(world, ship, target)).items()
    return sum(chance * (other.loss(margin) if margin > 0 else -own.loss(-margin)) for margin, chance in margins)


def contact_worth(world: World, ship: str, option: str) -> float:
    action, _, target = option.partition(":")
    if action == NOTHING:
        return 0
    if action != BOARD:
        victim, stake = victim_of(world, target), stake_of(world, target)
        return stake.harm(D3.mean) if action == BITE else stake.harm(D6.mean, victim.shields_up(victim.start))
    ahead, pose = Lookahead(Chart(world, ship)), poses_of([world.get(ship, Placement)])
    mounts = [mount for mount in mounts_of(world, ship, order_of(world, ship)) if mount.kind not in ("bite", "shock")]
    return boarding_worth(world, ship, target) - float(ahead.attacks(mounts, pose, ahead.targets, ahead.help)[0][0])


def brace_balance(world: World, decision: AskBrace) -> tuple[float, float]:
    """What being braced would save, and what it would cost in fire."""
    ship = decision.subject
    stake, danger = stake_of(world, ship), decision.danger + _fire_to_follow(world, ship) * min(1, decision.danger)
    saved = replace(stake, braces=0).harm(danger) - replace(stake, braces=1).harm(danger)
    fires_now = not turns_to_wait(world, ship) and world.the(Clock).phase == "movement"
    volleys = fires_now + (turns_left(world) >= 2 - turns_to_wait(world, ship))
    return saved, _BRACED_FIRE * volleys * fire_next_turn(world, ship) if volleys else 0


def _fire_to_follow(world: World, ship: str) -> float:
    """The hits to expect from enemies that have yet to fire in this phase."""
    clock = world.the(Clock)
    if clock.phase != "shooting" or clock.side == side_of(world, ship):
        return 0
    own, hits = sketch(world, ship), 0.0
    target = Targets([own], poses_of([world.get(ship, Placement)]), [own.adrift], [True])
    for enemy in enemies_of(world, ship):
        if not (world.has(enemy, Acted) or world.has(enemy, Fired)):
            mounts = mounts_of(world, enemy, order_of(world, enemy))
            means = mean_hits(mounts, poses_of([world.get(enemy, Placement)]), target)[0]
            hits += float(pooled(mounts, means, [True] * len(mounts)).sum())
    return _FOLLOWING_FIRE * hits
