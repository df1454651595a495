"""What the `normal` bot fires at."""

from collections.abc import Iterator

from game.bots.search import first_legal, ranked
from game.engine.answers import Pick, Spot
from game.engine.components import Placement, side_of
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import bearing, distance, step
from game.geometry.shapes import Shape
from game.rules.fleet import torpedoes
from game.rules.fleet.components import Torpedoes
from game.rules.fleet.damage.scenes import Scene
from game.rules.fleet.ships import afloat, at_of, disc_of, enemies_of, mission_of, profile_of, speed_of, turrets_of
from game.rules.fleet.shooting.gunnery import hits_beyond
from game.rules.fleet.shooting.guns import Gun
from game.rules.fleet.shooting.phase import ALL, DONE, Fire
from game.rules.fleet.shooting.shots import protection
from game.rules.fleet.shooting.sightings import salvoes_for, targets_of
from game.rules.fleet.shooting.volleys import Volley
from game.rules.fleet.tactics.estimates import chance_under, hit_worth
from game.rules.fleet.tactics.reasons import NO_SHOT, firing_at, points

_STRIPPING = 0.25  # a hit on shields, against one on the hull
_FRIENDLY_FIRE = 2  # how much worse it is to hit a friend
_LEAD = 0.3  # the chance that a ship goes where its course points
_WORTH_A_SALVO = 1.0  # points for each torpedo
_SALVO_THREAT = 4  # points for each enemy torpedo that is heading for a friend


def volley_worth(world: World, side: int, volley: Volley) -> float:
    scene, total, dealt = Scene(), 0.0, dict[str, float]()
    for shot in volley.shots:
        weapon, aim = shot.gun.weapon, shot.target.victim.base.at
        for seen in shot.nearby if weapon.is_cannon else (shot.target, *shot.nearby):
            victim, solution = seen.victim, shot.solution(scene, seen)
            chance = (
                chance_under(weapon.blast, victim.base.radius, distance(aim, victim.base.at)) if weapon.is_cannon else 1
            )
            dice = solution.dice, solution.need, shot.gun.locked_on
            cover = max(0, protection(scene, seen) - round(dealt.get(victim.id, 0)))
            left = max(0, protection(scene, seen) + victim.start.hull.hits - round(dealt.get(victim.id, 0)))
            hits, through = hits_beyond(*dice), hits_beyond(*dice, cover)
            harm = chance * (through - hits_beyond(*dice, left) + _STRIPPING * (hits - through))
            dealt[victim.id] = dealt.get(victim.id, 0) + chance * hits
            worth = (
                menace(world, victim.id)
                if victim.is_ordnance
                else hit_worth(victim.profile, mission_of(world).convoy_points)
            )
            total += harm * worth * (-_FRIENDLY_FIRE if victim.side == side else 1)
    return total * (0.9 if volley.test else 1)


def menace(world: World, salvo: str) -> float:
    state, place = world.get(salvo, Torpedoes), world.get(salvo, Placement)
    spans = (torpedoes.overlap(place, disc_of(world, ship)) for ship in afloat(world, 1 - side_of(world, salvo)))
    return state.strength * (_SALVO_THREAT if any(span and 0 <= span[0] <= state.speed for span in spans) else 0.1)


def launch_worth(world: World, gun: Gun, heading: float) -> float:
    """Ships in its first flight are sure to be attacked. Beyond that, enemies will have moved, and friends will not."""
    place, salvo = Placement(at_of(world, gun.ship), heading), torpedoes.salvo_from(world, gun)
    side, total, strength = side_of(world, gun.ship), 0.0, salvo.strength

    def harm(ship: str) -> float:
        profile = profile_of(world, ship)
        dice = max(0, strength - turrets_of(world, ship) // 2), profile.armour, False
        return (hits_beyond(*dice) - hits_beyond(*dice, profile.hits)) * hit_worth(
            profile, mission_of(world).convoy_points
        )

    for meeting in torpedoes.fresh(salvo, torpedoes.meetings(world, place, salvo, flights=2)):
        if meeting.kind == "salvo":
            return total
        if meeting.kind == "ship" and side_of(world, meeting.piece) == side:
            return -1
        if meeting.kind == "ship" and meeting.after <= salvo.speed:
            total += harm(meeting.piece)
    for enemy in enemies_of(world, gun.ship):
        span = torpedoes.overlap(place, later(world, enemy))
        if span and salvo.speed <= span[1] <= 2 * salvo.speed:
            total += _LEAD * harm(enemy)
    return total


def later(world: World, ship: str) -> Shape:
    place = world.get(ship, Placement)
    return Shape(step(place.at, place.facing, 0.7 * speed_of(world, ship)), profile_of(world, ship).radius)


def _shots(world: World, decision: Fire) -> Iterator[Spot]:
    targets: dict[str, list[Gun]] = {}
    for gun in decision.usable:
        if gun.weapon.kind != "torpedoes":
            for target in (*targets_of(world, gun)[:4], *salvoes_for(world, gun)):
                targets.setdefault(target, []).append(gun)
    for target, guns in targets.items():
        yield Spot(piece=target, settings={"weapon": ALL})
        if len(guns) > 1 and any(gun.weapon.blast for gun in guns):
            yield from (Spot(piece=target, settings={"weapon": gun.id}) for gun in guns)


def _launches(world: World, decision: Fire) -> Iterator[Spot]:
    here = decision.place.at
    for gun in decision.usable:
        for enemy in enemies_of(world, gun.ship) if gun.weapon.kind == "torpedoes" else ():
            for goal in (at_of(world, enemy), later(world, enemy).at):
                if distance(here, goal) <= 2 * gun.weapon.range:
                    yield Spot(step(here, bearing(here, goal), 4), settings={"weapon": gun.id})


def fire(world: World, decision: Fire) -> Thinking:
    worths: dict[int, float] = {}
    spots = [*_launches(world, decision), *_shots(world, decision)]

    def worth(index: int) -> float:
        spot, worths[index] = spots[index], 0
        if tubes := decision.tubes(spot.settings):
            if isinstance(heading := decision.heading(tubes, spot), float):
                # Torpedoes go before the guns, whose blast markers might set them off.
                worths[index] = 1000 * (launch_worth(world, tubes, heading) - _WORTH_A_SALVO * tubes.strength)
        elif isinstance(volley := decision.volley(spot), Volley):
            worths[index] = volley_worth(world, decision.player, volley)
        return worths[index]

    order = yield from ranked(range(len(spots)), worth)
    answer = yield from first_legal(decision, [*(spots[index] for index in order if worths[index] > 0), Pick(DONE)])
    if not isinstance(answer, Spot):
        yield NO_SHOT
    elif answer.piece:
        yield f"{firing_at(decision, answer)}: its best shot, {points(worths[spots.index(answer)])} of harm"
    else:
        yield "Launches torpedoes down a track that is clear of friends, where an enemy is or soon may be"
    return answer
