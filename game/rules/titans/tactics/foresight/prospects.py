"""What `hard` thinks of a move. Any legal answer, its own or a player's, becomes a `Move` and is judged alike."""

from msgspec import Struct
from msgspec.structs import replace

from game.engine.answers import Answer, Pick, Route
from game.engine.components import Placement, base_of, group_of
from game.engine.decisions import Refusal
from game.engine.world import World
from game.geometry.plane import Point, bearing, path_length, turn
from game.rules.titans.components import Band, Fighter, Motion
from game.rules.titans.models import rank_of, standing, twist_of
from game.rules.titans.movement.courses import CHARGE, Course
from game.rules.titans.movement.driving import STEP_OVER, TWIST, Drive
from game.rules.titans.movement.marching import RUN, WALK, March
from game.rules.titans.movement.orders import OVERWATCH, STAY
from game.rules.titans.movement.speeds import LEG_ARC, beyond_legs
from game.rules.titans.movement.waist import MOST_TWIST, cannot_twist
from game.rules.titans.tactics.brawls import round_worth, stomps_worth
from game.rules.titans.tactics.foresight.replies import Foresight, foreseen
from game.rules.titans.tactics.foresight.stances import Stance
from game.rules.titans.tactics.manoeuvres import SCATTERING
from game.slices import Sliced

_AIM_OFF = 30
_ROUNDS = 1.6  # that a charge by anything less than a Titan brings, since the fight goes on in the enemy's turn
_LOCKED = 0.05  # of its points, for a twist that costs the next move


class Move(Struct, frozen=True):
    at: Point
    legs: float | None = None  # None for a unit on foot, which pivots freely
    band: Band = Band.HALTED
    length: float = 0
    how: str = WALK  # or RUN, CHARGE or OVERWATCH
    victims: tuple[str, ...] = ()  # charged or stomped


class Prospect(Struct, frozen=True):
    """In army points: what a move adds to its side's attack, and the worst that may come back at the mover."""

    move: Move
    worth: float
    attack: float
    target: str
    twist: float = 0
    reply: float = 0


def move_of(decision: Drive | March, answer: Answer) -> Move | None:
    """None for boarding and breaking off."""
    world = decision.world
    piece = decision.lead if isinstance(decision, March) else decision.subject
    place = world.get(piece, Placement)
    if isinstance(answer, Pick):
        still = Move(place.at, None if isinstance(decision, March) else place.facing, how=answer.option)
        return still if answer.option in (STAY, TWIST, OVERWATCH) else None
    assert isinstance(answer, Route)
    how = decision.setting(answer.settings, "mode")
    if isinstance(decision, Drive):
        course = decision.course(answer)
        stomps = decision.setting(answer.settings, "stomp") != STEP_OVER
        return None if isinstance(course, Refusal) else along(course, course.facing, stomps)
    walks = decision.plan(answer)
    if isinstance(walks, Refusal):
        return None
    at, target = walks[piece][-1], decision.target(answer) if how == CHARGE else None
    foes = sorted(standing(world, target), key=lambda foe: base_of(world, foe).distance_to(at)) if target else []
    return Move(at, length=path_length(walks[piece]), how=how, victims=tuple(foes[:1]))


def along(course: Course, legs: float, stomps: bool = True) -> Move:
    how, victims = (CHARGE, course.charged[:1]) if course.charged else (WALK, course.trodden[: course.stomps * stomps])
    return Move(course.path[-1], legs, course.gear.band, course.length, how, victims)


def offence(ahead: Foresight, move: Move) -> Prospect:
    """A move's prospect, before the enemy's reply."""
    world, piece, ground = ahead.world, ahead.piece, ahead.standing_worth(move.at, move.legs, move.band)
    if move.how == CHARGE:
        (foe,) = move.victims
        blows = round_worth(world, piece, foe, True) - round_worth(world, foe, piece, False)
        rounds = 1 if ahead.is_titan or ahead.has_last_word else _ROUNDS
        return Prospect(move, ground + rounds * blows, blows, foe)
    if move.how == RUN:
        return Prospect(move, ground, 0, "")
    if move.how == OVERWATCH:
        fire, target = ahead.ambush()
        return Prospect(move, ground + fire, fire, target)
    shooting = max((with_twist(ahead, move, twist) for twist in _twists(ahead, move)), key=lambda each: each.worth)
    stomps = stomps_worth(world, piece, move.victims) + SCATTERING * len(move.victims) if move.victims else 0
    return replace(shooting, worth=shooting.worth + ground + stomps)


def with_twist(ahead: Foresight, move: Move, twist: float) -> Prospect:
    """The shooting alone, with the body so far off the legs."""
    twisted = abs(turn(twist_of(ahead.world, ahead.piece), twist)) > 0.01
    body = None if move.legs is None else move.legs + twist
    fire, target = ahead.volley(Stance(move.at, body, (move.band == Band.FAST) + twisted, move.length))
    # One that cannot stop next turn will fall.
    cost = (1 if move.band >= Band.COMBAT else _LOCKED) if beyond_legs(twist) else abs(twist) / 5000
    return Prospect(move, fire - bool(ahead.turns_left) * cost * ahead.survey.points, fire, target, twist)


def _twists(ahead: Foresight, move: Move) -> list[float]:
    now = twist_of(ahead.world, ahead.piece)
    if move.legs is None or cannot_twist(ahead.world, ahead.piece):
        return [now]
    most, wanted = LEG_ARC if move.band >= Band.COMBAT and ahead.turns_left else 2 * MOST_TWIST, [now, 0]
    for mark in ahead.marks:
        off = turn(move.legs, bearing(move.at, mark.base.at))
        if abs(turn(now, off)) > _AIM_OFF + 10:
            angle = off - max(-_AIM_OFF, min(_AIM_OFF, off))
            wanted.append(round(max(-most, now - MOST_TWIST, min(most, now + MOST_TWIST, angle))))
    return [twist for twist in dict.fromkeys(wanted) if abs(twist - now) <= MOST_TWIST]


def with_reply(ahead: Foresight, prospect: Prospect) -> Prospect:
    world, move = ahead.world, prospect.move
    foe = move.victims[0] if move.how == CHARGE else ""
    pins = foe and world.has(foe, Fighter) and rank_of(world, ahead.piece) >= rank_of(world, foe)
    cost, reply = ahead.danger(move.at, move.length, group_of(world, foe) if pins else "")
    return replace(prospect, worth=prospect.worth - cost, reply=reply)


def after_moving(world: World, titan: str) -> Move:
    place, motion = world.get(titan, Placement), world.get(titan, Motion)
    return Move(place.at, place.facing, motion.band, motion.distance)


def twist_prospects(world: World, titan: str) -> Sliced[tuple[Prospect, Prospect]]:
    """With its best twist, and with none."""
    ahead, move = (yield from foreseen(world, titan, replies=False)), after_moving(world, titan)
    prospects = [with_twist(ahead, move, twist) for twist in _twists(ahead, move)]
    return max(prospects, key=lambda each: each.worth), prospects[0]
