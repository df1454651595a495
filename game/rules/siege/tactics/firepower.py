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

Chances = tuple[float, ...]  # of losing no wound, one wound, and so on
_SHIELD_WORTH = 0.6  # of a hull point
_NOWHERE = Shape((0, 0), 1)


def typical(victim: Victim, cover: int = NONE) -> Victim:
    """The victim without its name and place, so that like ones share their sums."""
    damage = Damage(lost=victim.damage.lost, shields_down=victim.damage.shields_down)
    return replace(victim, piece="", name="", damage=damage, base=_NOWHERE, facing=0, cover=Cover(cover), guns=0)


def mean_harm(hit: Hit, victim: Victim) -> float:
    """The wounds or hull points that one hit should take from a `typical` victim."""
    return _summary(_plain(hit), victim)[0]


def harm_chances(hit: Hit, victim: Victim) -> Chances:
    """The chance that one hit takes no wound from a `typical` victim, one wound, and so on. Shields count as wounds."""
    return _summary(_plain(hit), victim)[1]


def _plain(hit: Hit) -> Hit:
    return Hit("", hit.strength, hit.ap, (0, 0), hit.rules, hit.building_modifier, hit.face or FRONT)


@lru_cache(maxsize=8192)
def _summary(hit: Hit, victim: Victim) -> tuple[float, Chances]:
    def once(toll: Toll) -> Rolls[Toll]:
        return Toll((yield from strike(toll, [victim], hit, 1)).damage)

    def felled(toll: Toll) -> int:
        return toll.of(victim).shields_down - victim.damage.shields_down

    odds = work_out(Toll(), [once])
    chances = odds.of(lambda toll: toll.taken(victim) + felled(toll))
    mean = odds.mean(lambda toll: toll.taken(victim) + _SHIELD_WORTH * felled(toll))
    return mean, tuple(chances.get(harm, 0.0) for harm in range(max(chances) + 1))


def wounds_of(world: World, body: Body) -> int:
    return sum(wounds_left(world, piece) for piece in body.bases)


def melee_worth(world: World, body: Body, enemy: Body) -> float:
    """The points that one round of a unit's blows should cost an enemy."""
    return min(melee_harm(world, body, enemy), wounds_of(world, enemy)) * wound_worth(world, enemy.first)


def melee_harm(world: World, body: Body, enemy: Body, charging: bool = False) -> float:
    """The wounds that one round of its blows should take."""
    if body.kind not in ("infantry", "walker", "titan"):
        return 0
    victim = victim_of(world, enemy.first)
    kinds = Counter(world.get(piece, Figure) for piece in body.bases)
    harm = 3.0 * (body.kind == "titan" and enemy.kind == "infantry")  # stomps
    for piece in body.bases:
        if count := kinds.pop(world.get(piece, Figure), 0):
            blow = best_blow(world, piece, victim)
            attacks = blow.attacks + (charging and "grenade" not in blow.hit.rules)
            hits = count * attacks * (7 - need_to_strike(blow.skill, victim, victim.model.ws)) / 6
            harm += hits * mean_harm(blow.hit, typical(victim))
    return harm
