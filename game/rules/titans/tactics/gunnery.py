"""What `normal` shoots at, with which gun first, and whether it aims."""

from collections.abc import Iterator

from msgspec import Struct

from game.bots.search import first_legal, ranked
from game.engine.answers import Pick, Spot
from game.engine.components import base_of, side_of
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.shapes import Shape
from game.rules.titans.components import Titan
from game.rules.titans.models import bases, on_table
from game.rules.titans.shooting.modifiers import ballistic_skill, shot_modifiers
from game.rules.titans.shooting.phase import HOLD, Shoot
from game.rules.titans.shooting.targets import in_melee, sighting
from game.rules.titans.shooting.volleys import Volley
from game.rules.titans.tactics.firepower import Battery, batteries, expected, shield_points, volley_worth, weak_spot
from game.rules.titans.tactics.trials import Trial, trial

_SAFE_GAP = 1.5  # between a marker and a friend


class Shot(Struct, frozen=True):
    battery: Battery
    enemy: str
    piece: str
    need: int
    result: Trial


def possible_shots(world: World, decision: Shoot) -> Iterator[Shot]:
    firer = decision.subject
    for battery in batteries(world, decision.ready):
        guns = [gun for gun in decision.ready if gun.battery == battery.gun.battery]
        for enemy in on_table(world, 1 - decision.player):
            if in_melee(world, enemy, firer):
                continue
            # The first and last of a squad stand for all of it.
            for gun in {gun.piece: gun for gun in (guns[0], guns[-1])}.values():
                piece, verdict = sighting(world, gun, enemy)
                if verdict.fault is None:
                    modifiers = shot_modifiers(world, gun, piece, verdict.range)
                    need = 7 - ballistic_skill(world, gun) - sum(each.value for each in modifiers)
                    yield Shot(battery, enemy, piece, need, expected(world, battery, piece, need))
                    break


def can_harm(world: World, volley: Volley) -> bool:
    results = [trial(world, volley.target, salvo.hit, salvo.gun.weapon.template) for salvo in volley.salvos]
    return volley_worth(world, volley.target, results) > 0


def _endangers_friends(world: World, shot: Shot) -> bool:
    gun, template = shot.battery.gun, shot.battery.gun.weapon.template
    if template is None:
        return False
    aim = base_of(world, shot.piece).at
    friends = (base for piece, base in bases(world, side_of(world, gun.piece)).items() if piece != gun.piece)
    if template.length:
        return any(friend.obstructs(gun.zone.pivot, aim, template.radius / 2) for friend in friends)
    return any(Shape(aim, template.radius).within(friend, _SAFE_GAP) for friend in friends)


def choose_shot(world: World, decision: Shoot) -> Thinking:
    shots = [shot for shot in possible_shots(world, decision) if not _endangers_friends(world, shot)]
    yield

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
    return (yield from first_legal(decision, [*(_order(world, shot) for shot in by_worth), Pick(HOLD)]))


def _order(world: World, shot: Shot) -> Spot:
    settings = {"weapon": shot.battery.gun.battery}
    if world.has(shot.piece, Titan) and not shot.battery.gun.weapon.flame:
        spot = weak_spot(world, shot.piece)
        aimed = expected(world, shot.battery, shot.piece, shot.need + 1, spot)
        if volley_worth(world, shot.piece, [aimed]) > 1.05 * volley_worth(world, shot.piece, [shot.result]):
            settings["aim"] = spot
    return Spot(piece=shot.piece, settings=settings)
