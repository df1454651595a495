"""Ten positions, each with a plainly best play. Their tables and forces are assets/puzzles/titans-*.toml."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from game.engine.answers import Pick, Spot
from game.engine.components import Clock, Footprint, Objective, Placement, Score, base_of
from game.engine.hooks.puzzles import Puzzle, Step, Verdict
from game.engine.world import BATTLE, World
from game.geometry.plane import TOLERANCE, bearing, step
from game.rules.common.components import Acted
from game.rules.titans.combat.specials import TRIP
from game.rules.titans.components import Band, Damage, Fault, Motion, Moved, Shields, SpentMounts
from game.rules.titans.damage.locations import LEGS
from game.rules.titans.models import how_moved
from game.rules.titans.movement.speeds import NOMINAL_SLOW, is_locked
from game.rules.titans.shooting.barrels import ALL, barrels, barrels_at
from game.rules.titans.shooting.phase import LATER, Shoot
from game.rules.titans.shooting.targets import judge
from game.rules.titans.sight import terrain_obstacles
from game.rules.titans.victory import holder_of

OURS, SECOND, THEIRS, THEIR_SECOND = "blue.001", "blue.002", "orange.001", "orange.002"
_HEAD_GUN = "head-gun"


def _start(world: World, phase: str, turn: int = 3, first: int = 0) -> None:
    world.set(BATTLE, Clock(turn, phase, 0, first))


def _shields_up(world: World, titan: str, count: int) -> None:
    shields = world.get(titan, Shields)
    world.set(titan, replace(shields, points=(0,) * (len(shields.points) - count) + shields.points[:count]))


def _first_shot(is_right: Callable[[Spot], bool]) -> Verdict:
    """The head gun cannot hurt a Titan, so what is done with it does not matter."""

    def verdict(steps: Sequence[Step]) -> bool | None:
        answer = steps[-1].answer
        if isinstance(answer, Spot):
            return None if answer.settings.get("weapon") == _HEAD_GUN else is_right(answer)
        goes_on = answer == Pick(LATER) if isinstance(steps[-1].decision, Shoot) else answer == Pick(OURS)
        return None if goes_on else False

    return verdict


def _after_moving(is_right: Callable[[World], bool]) -> Verdict:
    def verdict(steps: Sequence[Step]) -> bool | None:
        world = steps[-1].after
        clock = world.the(Clock)
        return None if (clock.phase, clock.side) == ("movement", 0) else is_right(world)

    return verdict


def _main_guns_bear(world: World) -> bool:
    guns = (gun for gun in barrels(world, OURS) if gun.battery != _HEAD_GUN)
    return all(judge(world, gun, THEIRS).fault is None for gun in guns) and not is_locked(world, OURS)


def _has_moved(world: World, length: float) -> bool:
    return world.get(OURS, Motion).distance >= length - TOLERANCE


def _focus(world: World) -> None:
    _start(world, "shooting")
    _shields_up(world, THEIR_SECOND, 0)


def _aim(world: World) -> None:
    _start(world, "shooting")
    _shields_up(world, THEIRS, 0)
    world.set(THEIRS, Damage(((LEGS, 48),), (Fault(LEGS, "limping", 1),)))


def _order(world: World) -> None:
    _start(world, "shooting")
    _shields_up(world, THEIRS, 1)
    world.set(OURS, SpentMounts(("left-arm", "left-carapace", _HEAD_GUN)))


def _stride(world: World) -> None:
    _start(world, "movement")
    world.set(OURS, Motion(Band.COMBAT, 8))
    world.set(THEIRS, Motion(Band.COMBAT, 8))


def _twist(world: World) -> None:
    _start(world, "movement")
    world.set(OURS, Motion(Band.COMBAT, 10), Moved("walk"), Acted())


def _hide(world: World) -> None:
    _start(world, "movement", world.setup.scenario.rounds)
    _shields_up(world, OURS, 0)
    arms = ("left-arm", "right-arm")
    wrecked = Damage(tuple((arm, 40) for arm in arms), tuple(Fault(arm, "weapon-destroyed", 3) for arm in arms))
    world.set(OURS, Motion(Band.COMBAT, 12), wrecked)
    world.set(THEIRS, Damage(((LEGS, 22),), (Fault(LEGS, "crippled-knee", 2),)))
    world.set(BATTLE, Score((26, 20)))


def _is_hidden(world: World) -> bool:
    """From every gun, wherever the enemy limps to."""
    base, height, there = base_of(world, OURS), world.get(OURS, Footprint).height, base_of(world, THEIRS).at
    spots = (there, *(step(there, angle, NOMINAL_SLOW) for angle in range(0, 360, 15)))
    guns = (gun for at in spots for gun in barrels_at(world, THEIRS, Placement(at, bearing(at, base.at)), 0))
    return all(gun.zone.judge(base, height, terrain_obstacles(world)).fault for gun in guns)


def _objective(world: World) -> None:
    _start(world, "movement", world.setup.scenario.rounds, first=1)
    world.set(BATTLE, Score((7, 8)))


def _charges(steps: Sequence[Step]) -> bool | None:
    world = steps[-1].after
    if how_moved(world, SECOND) == "charge":
        return True
    spoilt = how_moved(world, OURS) in ("walk", "run") or world.has(SECOND, Acted)
    return False if spoilt or (world.the(Clock).phase, world.the(Clock).side) != ("movement", 0) else None


PUZZLES = (
    Puzzle(
        id="titans-focus",
        solution="Fire at Last Ember, which has no shields. Red Tithe is nearer, but a Titan need not fire at the "
        "nearest target, and its four void shields would soak up 60 points, most of your volley, and then start to "
        "come back. Damage to a location never does.",
        arrange=_focus,
        verdict=_first_shot(lambda shot: shot.piece == THEIR_SECOND),
    ),
    Puzzle(
        id="titans-aim",
        solution="Aim at the legs. They have 12 points left, and a Titan that loses them falls. Aiming is -1 to hit, "
        "but at BS 5 against a large target you still hit on 2+. An unaimed hit finds the legs one time in six.",
        arrange=_aim,
        verdict=_first_shot(lambda shot: shot.settings.get("aim") == LEGS),
    ),
    Puzzle(
        id="titans-order",
        solution="Fire the mega-bolter first. It wounds the Toughness 10 field on 4+, but the Toughness 12 Gargant "
        "only on a 6, so the field is its proper work. If it brings the field down, the laser needs one roll to wound "
        "and not two, and all its damage goes home. Everything fires them in that order too.",
        arrange=_order,
        verdict=_first_shot(lambda shot: shot.settings.get("weapon", ALL) in (ALL, "right-carapace")),
    ),
    Puzzle(
        id="titans-stride",
        solution='Move exactly 10", and keep Red Tithe in your arcs. A target that has moved 10" is -1 to hit, and 10" '
        "is the top of a Reaver's Combat speed. Any farther is Fast, which is -1 to your own shots and no safer. "
        "A click just beyond the line snaps back to it.",
        arrange=_stride,
        verdict=_after_moving(
            lambda world: (
                _has_moved(world, 10) and world.get(OURS, Motion).band == Band.COMBAT and _main_guns_bear(world)
            )
        ),
    ),
    Puzzle(
        id="titans-holofield",
        solution='Run at least 20", past the Warlord, and turn or twist to face it. A holofield is -3 at 20" and the '
        'speed is -2 more, so the Warlord needs a 6 and then a 4+. After 10" it would need only a 5. Up to 21" is '
        "Combat speed for a Revenant, so its own aim does not suffer.",
        arrange=lambda world: _start(world, "movement"),
        verdict=_after_moving(lambda world: _has_moved(world, 20) and _main_guns_bear(world)),
    ),
    Puzzle(
        id="titans-twist",
        solution="Twist towards the Warhound, but by no more than 45°. The guns' own arcs reach 45° farther, which is "
        "enough. A Titan at Combat speed cannot stop next turn, and if it is twisted beyond 45° it falls.",
        arrange=_twist,
        verdict=_after_moving(_main_guns_bear),
    ),
    Puzzle(
        id="titans-hide",
        solution="Get right behind the foundry, which is taller than either Titan. Red Tithe moves before it fires, "
        'and any edge of your base is enough to shoot at, so leave room for its 4". Speed would only make you harder '
        "to hit; dead ground makes it impossible.",
        arrange=_hide,
        verdict=_after_moving(_is_hidden),
    ),
    Puzzle(
        id="titans-objective",
        solution="Run to the pump house. It is too far to walk, and running gives up your shooting, but one model "
        "touching it scores 2 victory points at the end of the turn. Shooting scores only if it wipes out the mob.",
        arrange=_objective,
        verdict=_after_moving(lambda world: holder_of(world, world.each(Objective)[0][1].area) == 0),
    ),
    Puzzle(
        id="titans-charge",
        solution="Charge with Gutripper before the mob moves, since charges come before other moves. Its gun cannot "
        "get through 60 points of shields, but its klaw strikes inside them, and a Titan that is held by one of its "
        "own class cannot shoot.",
        arrange=lambda world: _start(world, "movement"),
        verdict=_charges,
    ),
    Puzzle(
        id="titans-trip",
        solution="Trip it. A plain claw hit wounds on a 6 and does 1 damage, and Pound needs the same 6. Trip needs "
        "no roll to wound, does 3+D6, and leaves the Marine on its back at WS 1.",
        arrange=lambda world: _start(world, "combat"),
        verdict=lambda steps: steps[-1].answer == Pick(TRIP),
    ),
)
