"""What it is worth to harm a unit or a section: its strength for the turns to come, and the points for its end."""

import math
from collections.abc import Iterable

from msgspec import Struct

from game.engine.components import Clock, Placement
from game.engine.world import BATTLE, World, derived
from game.rules.common.components import Acted
from game.rules.siege.components import (
    ATTACKER,
    Aboard,
    Company,
    Damage,
    Figure,
    FirstBlood,
    Fleeing,
    Grinding,
    Locked,
    Moved,
    Post,
    Section,
    Statuses,
    Zooming,
)
from game.rules.siege.fortress.garrisons import posted
from game.rules.siege.fortress.layout import gates
from game.rules.siege.models import CONTACT, Body, bodies, damage_of, passengers, strength, units
from game.rules.siege.shooting.barrels import guns_of
from game.rules.siege.tactics.firepower import wounds_of
from game.rules.siege.tactics.plans import VICTORY_POINT, focus, has_way_in
from game.rules.siege.tactics.race import moves_left, relay_value

_FULL_USE = 4  # turns in which a unit earns its points
WAY_IN = 300
_FIRST_BREACH = 120  # less, since a section that is spared this turn can be felled in the next
_SPILLED = 0.25  # of its passengers, when a transport is destroyed
_CRUSHED = 0.7  # of a garrison, by the shocks and then the fall of its section


class Stake(Struct, frozen=True):
    """`might` goes wound by wound. The `prize` comes with the last, and a lesser harm earns the share that `follows`.

    Its void `shields` must fall before it loses a wound.
    """

    wounds: int
    might: float
    prize: float
    follows: float
    shields: int = 0

    def of(self, harm: int) -> float:
        whole = self.wounds + self.shields
        if harm >= whole:
            return self.might + self.prize
        share = harm / whole
        return share * (self.might + self.prize * self.follows * (0.6 + 0.4 * share))

    def of_chances(self, chances: Iterable[float]) -> float:
        return sum(chance * self.of(harm) for harm, chance in enumerate(chances))

    def of_mean(self, mean: float) -> float:
        """Where only the mean is known, harm is taken to come as a Poisson count."""
        if mean <= 0:
            return 0
        chance, rest, worth = math.exp(-mean), 1.0, 0.0
        for harm in range(self.wounds + self.shields):
            worth, rest, chance = worth + chance * self.of(harm), rest - chance, chance * mean / (harm + 1)
            if rest < 1e-3:
                break
        return worth + rest * (self.might + self.prize)


def victory_points(world: World, group: str) -> int:
    """What its destruction would score now."""
    company = world.find(group, Company)
    if company is None:
        return 1
    warlord = bool(company.warlord) * (1 if bodies(world)[group].side == ATTACKER else 2)
    return 0 if company.scored else 1 + warlord + (not world.has(BATTLE, FirstBlood))


def _might(world: World, body: Body) -> float:
    use = min(1, moves_left(world, body.side) / _FULL_USE)
    points = world.get(body.group, Company).points * strength(world, body.group)
    armed = body.kind in ("infantry", "walker", "titan") or guns_of(world, body.first)
    stuck = damage_of(world, body.first).immobile
    if "breaching-drill" in body.model.rules:
        grinding = world.has(body.group, Grinding)
        return use * (points / 4 if has_way_in(world) or (stuck and not grinding) else WAY_IN / (2 - grinding))
    idle = body.kind == "building" or not armed or (stuck and body.kind == "walker")
    riders = passengers(world, body.group) if body.model.capacity else ()
    carried = sum(world.get(it, Company).points * strength(world, it) for it in riders)
    plug = body.side != ATTACKER and body.kind == "vehicle"
    plug = plug and any(body.within(gate.shape, 2) for gate in gates(world).values())
    return use * (points * (0.3 if idle else 1) + _SPILLED * carried + plug * WAY_IN / 2)


@derived(Placement, Damage, Section, Clock, Acted, Moved, Post, Aboard, Fleeing, Locked, Zooming, Statuses, Company)
def stake_of(world: World, group: str) -> Stake:
    body = bodies(world)[group]
    shields = world.get(body.first, Figure).shields - damage_of(world, body.first).shields_down
    turns = moves_left(world, 1 - body.side)
    follows = 0.8 if turns > 1 else 0.6 if turns else 0.3
    if body.kind == "section":
        might, prize = _of_section(world, body)
    else:
        might = _might(world, body)
        relay = relay_value(world, body.side, {}) - relay_value(world, body.side, {group: 0})
        prize = VICTORY_POINT * victory_points(world, group) + relay
    return Stake(max(1, wounds_of(world, body)), might, prize, follows, shields)


def _of_section(world: World, body: Body) -> tuple[float, float]:
    shape, might, prize = body.bases[body.first], 0.0, float(VICTORY_POINT)
    for garrison in posted(world, body.group):
        stake, sign = stake_of(world, garrison.group), -1 if garrison.side == ATTACKER else 1
        if garrison.kind == "gun":
            prize += stake.of(stake.wounds)
        else:
            loss = sign * stake.of_mean(_CRUSHED * stake.wounds * (garrison.model.save - 1) / 4)
            might, prize = might + loss / 3, prize + 2 * loss / 3
    for friend in (it for it in units(world, ATTACKER) if not world.has(it.group, Post)):
        if touching := len(friend.within(shape, CONTACT)):
            prize -= stake_of(world, friend.group).of_mean(touching * (0.5 if friend.kind == "infantry" else 1))
    if not has_way_in(world) and moves_left(world, ATTACKER):
        prize += _FIRST_BREACH * (1 if body.group == focus(world) else 0.4)
    return might, prize
