"""What shooting is worth, in the points that it may be expected to destroy."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from game.engine.components import Group, group_of
from game.engine.world import World, derived
from game.geometry.plane import TOLERANCE
from game.rules.common.hitting import hit_chance
from game.rules.titans.components import Arms, Damage, Model, Shields, Titan, Trooper, Worth
from game.rules.titans.damage.hits import Health, hit_by
from game.rules.titans.damage.locations import BODY, LEGS, location_points
from game.rules.titans.damage.shields import is_off
from game.rules.titans.models import codex, standing
from game.rules.titans.shooting.barrels import Barrel
from game.rules.titans.shooting.modifiers import ballistic_skill, firer_modifiers, range_modifiers
from game.rules.titans.shooting.salvos import SUSTAINED_DIE
from game.rules.titans.tactics.trials import Trial, trial
from game.rules.titans.victory import strength

_HITS_A_DIE = sum(SUSTAINED_DIE) / len(SUSTAINED_DIE)
_SHIELD_WORTH = 0.6  # beside a point of lasting damage


class Battery(Struct, frozen=True):
    """Like guns that fire together, and what they need to hit before the target and the move are counted."""

    gun: Barrel
    count: int
    short_need: int
    long_need: int

    def need(self, gap: float) -> int | None:
        zone = self.gun.zone
        if gap > zone.long + TOLERANCE:
            return None
        return self.short_need if gap <= zone.short else self.long_need


def batteries(world: World, guns: Iterable[Barrel]) -> list[Battery]:
    alike: dict[str, list[Barrel]] = {}
    for gun in guns:
        alike.setdefault(gun.battery, []).append(gun)
    found = []
    for gun, *others in alike.values():
        need = 7 - ballistic_skill(world, gun) - sum(each.value for each in firer_modifiers(world, gun))
        short, long = (need - sum(each.value for each in range_modifiers(gun, gap)) for gap in (0, gun.zone.short + 1))
        found.append(Battery(gun, 1 + len(others), short, long))
    return found


@derived(Model, Titan)
def per_shot(world: World, weapon_id: str, from_titan: bool, target: str, aimed: str) -> Trial:
    """For a shot that is on target."""
    weapon = codex(world).weapons[weapon_id]
    hit = replace(hit_by(weapon, (0, 0)), from_titan_gun=from_titan, location=aimed)
    once, hits = trial(world, target, hit, weapon.template), weapon.linked * (weapon.sustained * _HITS_A_DIE or 1)
    return Trial(once.strip * hits, once.harm * hits)


def expected(world: World, battery: Battery, target: str, need: int, aimed: str = "") -> Trial:
    gun = battery.gun
    shot = per_shot(world, gun.weapon_id, world.has(gun.piece, Titan), target, aimed)
    shots = battery.count * (1 if gun.weapon.flame else hit_chance(max(2, need)))
    return Trial(shot.strip * shots, shot.harm * shots)


@derived(Shields, Damage)
def shield_points(world: World, piece: str) -> int:
    shields = world.find(piece, Shields)
    return sum(shields.points) if shields and not is_off(codex(world), Health(world.get(piece, Damage))) else 0


@derived(Damage, Arms)
def weak_spot(world: World, titan: str) -> str:
    """The location whose loss would kill it soonest. The body has more ways to go wrong, so it wins ties."""
    points, damage = location_points(world, titan), world.get(titan, Damage)
    return min((BODY, LEGS), key=lambda place: points[place] - damage.taken(place))


def worth_of(world: World, target: str, harm: float) -> float:
    """Harm in points. It counts for more against a machine that is nearly finished."""
    group = group_of(world, target)
    points = world.get(group, Worth).points
    if world.has(target, Trooper):
        return 1.5 * points * min(harm, len(standing(world, group))) / len(world.get(group, Group).pieces)
    return points * min(1, harm / (0.4 + 0.6 * _strength(world, group)))


_strength = derived(Damage)(strength)


def volley_worth(world: World, target: str, shots: Sequence[Trial]) -> float:
    """The shields take their share of the fire, and the rest goes through."""
    strip, harm = sum(shot.strip for shot in shots), sum(shot.harm for shot in shots)
    shields = shield_points(world, target)
    if not shields:
        return worth_of(world, target, harm)
    titan = world.find(target, Titan)
    a_point = _SHIELD_WORTH / (4 * titan.location_points if titan else 20)
    through = max(0.0, 1 - shields / strip) if strip else 0
    return worth_of(world, target, min(strip, shields) * a_point + through * harm)
