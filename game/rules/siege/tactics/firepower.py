"""What weapons should do to a target, from the referee's own dice. Each kind of hit is worked out once."""

from collections import Counter
from functools import lru_cache

from msgspec.structs import replace

from game.dice.odds import work_out
from game.dice.rolls import Rolls
from game.engine.world import World
from game.geometry.shapes import Shape
from game.rules.siege.assault.blows import best_blow, need_to_strike
from game.rules.siege.components import Damage, Figure
from game.rules.siege.damage.armour import FRONT, strike
from game.rules.siege.damage.toll import Cover, Hit, Toll, Victim, victim_of
from game.rules.siege.models import Body, wound_worth, wounds_left
from game.rules.siege.profiles import NONE

_SHIELD_WORTH = 0.6  # of a hull point
_NOWHERE = Shape((0, 0), 1)


def typical(victim: Victim, cover: int = NONE) -> Victim:
    """The victim without its name and place, so that like ones share their sums."""
    damage = Damage(lost=victim.damage.lost, shields_down=victim.damage.shields_down)
    return replace(victim, piece="", name="", damage=damage, base=_NOWHERE, facing=0, cover=Cover(cover), guns=0)


def mean_harm(hit: Hit, victim: Victim) -> float:
    """The wounds or hull points that one hit should take from a `typical` victim."""
    return _mean_harm(
        Hit("", hit.strength, hit.ap, (0, 0), hit.rules, hit.building_modifier, hit.face or FRONT), victim
    )


@lru_cache(maxsize=8192)
def _mean_harm(hit: Hit, victim: Victim) -> float:
    def once(toll: Toll) -> Rolls[Toll]:
        return Toll((yield from strike(toll, [victim], hit, 1)).damage)

    def harm(toll: Toll) -> float:
        return toll.taken(victim) + _SHIELD_WORTH * (toll.of(victim).shields_down - victim.damage.shields_down)

    return work_out(Toll(), [once]).mean(harm)


def wounds_of(world: World, body: Body) -> int:
    return sum(wounds_left(world, piece) for piece in body.bases)


def melee_worth(world: World, body: Body, enemy: Body) -> float:
    """The points that one round of a unit's blows should cost an enemy."""
    if body.kind not in ("infantry", "walker", "titan"):
        return 0
    victim = victim_of(world, enemy.first)
    kinds = Counter(world.get(piece, Figure) for piece in body.bases)
    harm = 3.0 * (body.kind == "titan" and enemy.kind == "infantry")  # stomps
    for piece in body.bases:
        if count := kinds.pop(world.get(piece, Figure), 0):
            blow = best_blow(world, piece, victim)
            hits = count * blow.attacks * (7 - need_to_strike(blow.skill, victim, victim.model.ws)) / 6
            harm += hits * mean_harm(blow.hit, typical(victim))
    return min(harm, wounds_of(world, enemy)) * wound_worth(world, enemy.first)
