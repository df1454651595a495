"""Hits on troops: wounds, saves and who falls."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Check, Lookup, Rolls, Total
from game.rules.siege.damage.toll import Cover, Hit, Toll, Victim
from game.rules.siege.models import majority
from game.rules.siege.profiles import NONE

TITANS = "siege.base.titans"
DESTROYER = Lookup("Destroyer", TITANS, ("nothing", "serious", "serious", "serious", "serious", "deathblow"))
D3, D6, TWO_D6, DEATHBLOW = parse("D3"), parse("D6"), parse("2D6"), parse("6+D6")


def need_to_wound(strength: int, toughness: int) -> int:
    gap = toughness - strength
    return NONE if gap > 3 else max(2, min(6, 4 + gap))


def best_save(victim: Victim, hit: Hit) -> Cover:
    """Only the best save is rolled. `need` is NONE if there is none."""
    model = victim.model
    saves = [
        Cover(model.save if hit.ap > model.save else NONE, "Armour", hit.rule),
        Cover(model.invulnerable, "Invulnerable", hit.rule),
    ]
    if "ignores-cover" not in hit.rules and "melee" not in hit.rules:
        saves.insert(0, victim.cover)
    return min(saves, key=lambda save: save.need)


def roll_saves(save: Cover, count: int) -> Rolls[int]:
    """The number that fail."""
    if save.need >= NONE:
        return count
    return count - (yield from Check(f"{save.label} save", save.rule, save.need, count, save.modifiers))


def hit_troops(toll: Toll, victims: Sequence[Victim], hit: Hit, count: int) -> Rolls[Toll]:
    """The victims are models of one unit, nearest first."""
    alive = toll.living(victims)
    if not alive or not count:
        return toll
    if "destroyer" in hit.rules:
        return (yield from _destroy(toll, alive, hit, count))
    need = need_to_wound(hit.strength, majority(victim.model.toughness for victim in alive))
    if "gauss" in hit.rules:
        need = min(need, 6)
    wounds = 0 if need == NONE else (yield from Check(f"{hit.name}: to wound", hit.rule, need, count))
    while wounds and alive:
        # Models with the same save roll together, but never more dice than they could use.
        save = best_save(alive[0], hit)
        alike = list(takewhile(lambda victim, save=save: best_save(victim, hit) == save, alive))  # type: ignore[misc]
        room = sum(1 if _kills_outright(hit, victim) else toll.left(victim) for victim in alike)
        batch = wounds if len(alike) == len(alive) else min(wounds, room)
        toll = _wound(toll, alike, hit, (yield from roll_saves(save, batch)))
        wounds, alive = wounds - batch, toll.living(alive)
    return toll


def _kills_outright(hit: Hit, victim: Victim) -> bool:
    return hit.strength >= 2 * victim.model.toughness


def _wound(toll: Toll, victims: Sequence[Victim], hit: Hit, wounds: int) -> Toll:
    for victim in victims:
        if wounds <= 0:
            break
        left = toll.left(victim)
        outright = _kills_outright(hit, victim)
        toll = lose(toll, victim, left if outright else wounds)
        wounds -= 1 if outright else left
    return toll


def lose(toll: Toll, victim: Victim, wounds: int) -> Toll:
    """Wounds or hull points, down to none."""
    damage = toll.of(victim)
    return toll.with_damage(victim, replace(damage, lost=min(victim.model.wounds, damage.lost + wounds)))


def _destroy(toll: Toll, victims: Sequence[Victim], hit: Hit, count: int) -> Rolls[Toll]:
    for _ in range(count):
        if not (alive := toll.living(victims)):
            break
        victim, result = alive[0], (yield from DESTROYER)
        if result == "nothing" or (result == "serious" and not (yield from roll_saves(best_save(victim, hit), 1))):
            continue
        dice = DEATHBLOW if result == "deathblow" else D3
        toll = lose(toll, victim, 1 if toll.left(victim) == 1 else (yield from Total("Wounds", TITANS, dice)))
    return toll
