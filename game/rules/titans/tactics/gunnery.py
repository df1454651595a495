"""What `normal` shoots at, with which gun first, and whether it aims."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from msgspec import Struct

from game.bots.search import CROWD, ranked
from game.engine.answers import Pick, Spot
from game.engine.components import base_of, name_of, side_of
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import distance
from game.geometry.shapes import Shape
from game.rules.titans.components import Titan
from game.rules.titans.models import bases_near, on_table
from game.rules.titans.shooting.barrels import Barrel
from game.rules.titans.shooting.modifiers import ballistic_skill, shot_modifiers
from game.rules.titans.shooting.overwatch import FIRE, WAIT, OverwatchShot
from game.rules.titans.shooting.phase import Shoot
from game.rules.titans.shooting.targets import in_melee, in_reach, sighting
from game.rules.titans.tactics.firepower import Battery, batteries, expected, shield_points, volley_worth, weak_spot
from game.rules.titans.tactics.reasons import NO_SHOT, Idea, first_allowed, points
from game.rules.titans.tactics.trials import Trial, trial

_SAFE_GAP = 1.5  # between a marker and a friend
_TARGETS_IN_A_CROWD = 3


class Shot(Struct, frozen=True):
    battery: Battery
    enemy: str
    piece: str
    need: int
    result: Trial


def possible_shots(world: World, firer: str, ready: Sequence[Barrel]) -> Iterator[Shot]:
    """Into a crowd, each battery's shots at the nearest few that it can harm."""
    enemies = on_table(world, 1 - side_of(world, firer))
    for battery in batteries(world, ready):
        guns = [gun for gun in ready if gun.battery == battery.gun.battery]
        if len(enemies) <= CROWD:
            yield from _shots_at(world, firer, battery, guns, enemies)
        else:
            shots = _shots_at(world, firer, battery, guns, in_reach(world, firer, guns))
            yield from islice((shot for shot in shots if shot.result.harm or shot.result.strip), _TARGETS_IN_A_CROWD)


def _shots_at(
    world: World, firer: str, battery: Battery, guns: Sequence[Barrel], enemies: Sequence[str]
) -> Iterator[Shot]:
    for enemy in (enemy for enemy in enemies if not in_melee(world, enemy, firer)):
        # The first and last of a squad stand for all of it.
        for gun in {gun.piece: gun for gun in (guns[0], guns[-1])}.values():
            piece, verdict = sighting(world, gun, enemy)
            if verdict.fault is None:
                modifiers = shot_modifiers(world, gun, piece, verdict.range)
                need = 7 - ballistic_skill(world, gun) - sum(each.value for each in modifiers)
                yield Shot(battery, enemy, piece, need, expected(world, battery, piece, need))
                break


def endangers_friends(world: World, shot: Shot) -> bool:
    gun, template = shot.battery.gun, shot.battery.gun.weapon.template
    if template is None:
        return False
    aim = base_of(world, shot.piece).at
    reach = template.radius + (distance(aim, gun.zone.pivot) if template.length else _SAFE_GAP)
    near = bases_near(world, side_of(world, gun.piece), Shape(aim, 0), reach)
    friends = (base for piece, base in near.items() if piece != gun.piece)
    if template.length:
        return any(friend.obstructs(gun.zone.pivot, aim, template.radius / 2) for friend in friends)
    return any(Shape(aim, template.radius).within(friend, _SAFE_GAP) for friend in friends)


def choose_shot(world: World, decision: Shoot) -> Thinking:
    shots = []
    for shot in possible_shots(world, decision.subject, decision.ready):
        shots += [] if endangers_friends(world, shot) else [shot]
        yield None

    def share(shot: Shot) -> float:
        """What it adds to all else that can fire at the same enemy, so that fire is concentrated."""
        rest = [other.result for other in shots if other.enemy == shot.enemy and other is not shot]
        alone = volley_worth(world, shot.piece, [shot.result])
        return max(alone, volley_worth(world, shot.piece, [*rest, shot.result]) - volley_worth(world, shot.piece, rest))

    by_worth = yield from ranked(shots, share)
    by_worth = [shot for shot in by_worth if share(shot) > 0]
    favourites = list({shot.battery.gun.battery: shot for shot in reversed(by_worth)}.values())
    if by_worth and shield_points(world, by_worth[0].piece):
        # The lighter guns go first, and the big gun waits for bare armour.
        strippers = [shot for shot in favourites if shot.enemy == by_worth[0].enemy and shot.result.strip]
        by_worth = sorted(strippers, key=lambda shot: shot.battery.gun.weapon.dice.mean) + by_worth
    orders = (_order(world, shot) for shot in by_worth)
    return (yield from first_allowed(decision, chain(orders, [NO_SHOT])))


def _order(world: World, shot: Shot) -> Idea:
    gun, name = shot.battery.gun, name_of(world, shot.enemy)
    settings, worth = {"weapon": gun.battery}, volley_worth(world, shot.piece, [shot.result])
    text = f"Fires the {gun.weapon.name.lower()} at {name}" + "'s shields" * bool(shield_points(world, shot.piece))
    if world.has(shot.piece, Titan) and not gun.weapon.flame:
        spot = weak_spot(world, shot.piece)
        aimed = volley_worth(world, shot.piece, [expected(world, shot.battery, shot.piece, shot.need + 1, spot)])
        if aimed > 1.05 * worth:
            settings["aim"], worth = spot, aimed
            text = f"Aims the {gun.weapon.name.lower()} at {name}'s {spot}, its weakest place"
    return Spot(piece=shot.piece, settings=settings), f"{text}: {points(worth)} of harm"


def watch(world: World, decision: OverwatchShot) -> Thinking:
    volley, name = decision.volley, name_of(world, decision.volley.target)
    results = [trial(world, volley.target, salvo.hit, salvo.gun.weapon.template) for salvo in volley.salvos]
    if volley_worth(world, volley.target, results) > 0:
        return first_allowed(decision, [(Pick(FIRE), f"Fires on {name}: it may get no other chance this turn")])
    return first_allowed(decision, [(Pick(WAIT), f"Keeps watching: its guns cannot hurt {name}")])
