"""Which moves `hard` tries, and how it explains the one that it makes."""

from collections.abc import Iterator
from itertools import chain

from game.engine.answers import Answer, Pick, Route, Spot
from game.engine.components import name_of
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.formations import Walk
from game.geometry.plane import bearing, step, turn
from game.rules.titans.components import Band
from game.rules.titans.models import twist_of
from game.rules.titans.movement.courses import CHARGE, FORWARD, Course, Helm
from game.rules.titans.movement.driving import Drive
from game.rules.titans.movement.marching import RUN, March
from game.rules.titans.movement.orders import OVERWATCH, STAY, cannot_charge
from game.rules.titans.movement.plotting import nearest_course
from game.rules.titans.movement.speeds import TURN
from game.rules.titans.movement.waist import KEEP, Twist
from game.rules.titans.tactics.footwork import is_stuck, marches, rides, when_stuck
from game.rules.titans.tactics.foresight.prospects import (
    Move,
    Prospect,
    along,
    move_of,
    offence,
    twist_prospects,
    with_reply,
)
from game.rules.titans.tactics.foresight.replies import Foresight, foreseen
from game.rules.titans.tactics.foresight.stances import SPEED_STEP
from game.rules.titans.tactics.manoeuvres import backwards, courses
from game.rules.titans.tactics.positions import objective_name
from game.rules.titans.tactics.reasons import NO_WAY, first_allowed, going, points
from game.slices import Sliced

_ANGLES = (0, 20, -20, 45, -45, 68, -68, 90, -90)
_FEWER_ANGLES = (0, 45, -45, 90, -90)
_WEAVES = ((0, 45), (0, 90), (45, 45), (45, -45))  # the turns at the start and half way
_TRIES = 6


def _drives(ahead: Foresight, decision: Drive) -> Iterator[tuple[Move, Answer]]:
    survey, helm = ahead.survey, decision.helm(FORWARD)
    found = courses(survey, helm, _ANGLES if ahead.is_titan else _FEWER_ANGLES)
    weaves = (helm.judge(path, None) for path in _weaves(helm))
    reach = helm.open[-1].cap + helm.footprint.width
    near = (area.at for area in ahead.open_objectives if not helm.pinned_by and area.distance_to(survey.here) < reach)
    grabs = (helm.judge(nearest_course(helm, [at], None), None) for at in near)
    for course in chain(found, (each for each in chain(grabs, weaves) if isinstance(each, Course))):
        spare = 0 if course.stomps else TURN * min(4, course.gear.turns - course.turns)
        body = course.facing + twist_of(ahead.world, ahead.piece)
        sights = [mark.base.at for mark in ahead.marks[:2]] + [survey.lure(survey.goal())[0]]
        bends = (max(-spare, min(spare, turn(body, bearing(course.path[-1], at)))) for at in sights)
        for bend in {round(bend / 20): bend for bend in bends}.values():
            legs = turn(0, course.facing + bend)
            yield along(course, legs), Route(course.path[1:], legs if bend else None)
    slow = helm.listed[Band.SLOW].cap
    others: list[Answer] = [Pick(STAY), Pick(OVERWATCH), backwards(helm, slow), backwards(helm, slow / 2)]
    others += decision.charges()
    for answer in others:
        if decision.check(answer) is None and (move := move_of(decision, answer)):
            yield move, answer


def _weaves(helm: Helm) -> Iterator[Walk]:
    """A Titan's paths of just the lengths that make it harder to hit. A bend half way keeps the end near the start."""
    start, lengths = helm.start.at, range(SPEED_STEP, int(helm.open[-1].cap) + 1, SPEED_STEP)
    for length in (length for length in lengths if helm.is_titan and length > helm.open[0].above):
        for angle in range(-84, 85, 12):
            yield start, step(start, helm.heading + angle, length)
        for first, bend in _WEAVES:
            for side in (1, -1):
                corner = step(start, helm.heading + side * first, length / 2)
                yield start, corner, step(corner, helm.heading + side * (first + bend), length / 2)


def _marches(ahead: Foresight, decision: March) -> Iterator[tuple[Move, Answer]]:
    """The routes are only wishes, since placing a whole squad is slow."""
    world, start = ahead.world, decision.bases[decision.lead].at
    goals = [area.at for area in ahead.open_objectives if area.distance_to(start) <= 2 * decision.move + 2]
    goals += [step(start, angle, decision.move) for angle in (() if decision.infantry else range(0, 360, 45))]
    for mode, at, length in marches(ahead.survey, decision, goals):
        yield Move(at, length=length, how=mode), Route((at,) if length else (), settings={"mode": mode})
    answers: list[Answer] = [Pick(OVERWATCH)]
    for foe in () if cannot_charge(world, decision.subject) else ahead.foes:
        if any(base.within(foe.base, 2 * decision.move) for base in decision.bases.values()):
            answers.append(Route((foe.base.at,), settings={"mode": CHARGE}))
    for answer in answers:
        if decision.check(answer) is None and (move := move_of(decision, answer)):
            yield move, answer


def best_move(world: World, decision: Drive | March) -> Thinking:
    ahead = yield from foreseen(world, decision.subject)
    if isinstance(decision, March) and is_stuck(decision):
        return (yield from first_allowed(decision, when_stuck(ahead.survey)))
    judged = yield from weighed(ahead, decision)
    worst = max((prospect.reply for prospect, _ in judged), default=0)
    ideas = ((_plotted(decision, answer), _why(ahead, prospect, worst)) for prospect, answer in judged[:_TRIES])
    boarding = rides(ahead.survey, decision) if isinstance(decision, March) and ahead.turns_left > 1 else []
    return (yield from first_allowed(decision, chain(boarding, ideas, [NO_WAY])))


def weighed(ahead: Foresight, decision: Drive | March) -> Sliced[list[tuple[Prospect, Answer]]]:
    """Best first."""
    hopes: dict[object, tuple[Prospect, Answer]] = {}
    for move, answer in _drives(ahead, decision) if isinstance(decision, Drive) else _marches(ahead, decision):
        # The reply depends on the place and not on the facing, so only the best facing at each place goes on.
        hope, key = offence(ahead, move), (move.at, move.how)
        if key not in hopes or hope.worth > hopes[key][0].worth:
            hopes[key] = hope, answer
        yield
    judged = []
    for hope, answer in _shortlist(ahead, list(hopes.values())):
        judged.append((with_reply(ahead, hope), answer))
        yield
    return sorted(judged, key=lambda pair: -pair[0].worth)


def _shortlist(ahead: Foresight, hopes: list[tuple[Prospect, Answer]]) -> list[tuple[Prospect, Answer]]:
    """As many as there is work to spare for, chosen by a rough guess at the danger."""
    if len(hopes) <= ahead.breadth:
        return hopes
    rough = ahead.survey.danger
    return sorted(hopes, key=lambda h: 2 * rough(h[0].move.at, h[0].move.length) - h[0].worth)[: ahead.breadth]


def _plotted(decision: Drive | March, answer: Answer) -> Answer:
    if isinstance(decision, March) and isinstance(answer, Route):
        return decision.plot(answer.points, None, answer.settings)
    return answer


def _why(ahead: Foresight, prospect: Prospect, worst: float) -> str:
    world, move = ahead.world, prospect.move
    target = name_of(world, prospect.target) if prospect.target else ""
    if move.how == CHARGE:
        if prospect.attack < 1:
            return f"Charges {target}: the blows gain nothing, but any other move does worse"
        return f"Charges {target}: it should have the better of the first round by {points(prospect.attack)}"
    gains = [f"stomps on {name_of(world, move.victims[0])}"] if move.victims else []
    base = ahead.mark(move.at, 0).base
    gains += [f"stands on {objective_name(world, area)}" for area in ahead.open_objectives if base.touches(area)][:1]
    if move.how == OVERWATCH:
        gains.append(
            f"can catch {target} as it moves, for {points(prospect.attack)}" if target else "has no target yet"
        )
    elif prospect.attack >= 1:
        twists = ", after a twist," * (prospect.twist != twist_of(world, ahead.piece))
        gains.append(f"can{twists} do {points(prospect.attack)} of harm to {target}")
    deed = "Goes on overwatch" if move.how == OVERWATCH else going(move.length, "Runs" if move.how == RUN else "Moves")
    safe = not prospect.reply and worst >= 1
    if gains:
        listed = " and ".join(filter(None, (", ".join(gains[:-1]), gains[-1])))
        text = f"{deed}: it {listed}" + ", out of the enemy's reach" * safe
    elif safe:
        text = f"{deed}: the enemy has no good shot at it there, and elsewhere it would risk {points(worst)}"
    elif move.length and ahead.turns_left:
        text = f"{deed} {ahead.survey.heading()}"
    else:
        text = f"{deed}: no move gives it a shot that is worth the risk"
    if prospect.reply < 1:
        return text
    blur = ahead.mark(move.at, move.length).easier - ahead.mark(move.at, 0).easier
    return f"{text}. It risks {points(prospect.reply)} in reply" + f", at {blur} to be hit for its speed" * bool(blur)


def best_twist(world: World, decision: Twist) -> Thinking:
    best, kept = yield from twist_prospects(world, decision.subject)
    if best is kept:
        return (yield from first_allowed(decision, [(Pick(KEEP), "Keeps its facing: no twist is worth -1 to hit")]))
    text = "Twists back towards its legs, to be ready for its next move"
    if best.attack > kept.attack:
        gain = points(best.attack - kept.attack)
        text = f"Twists to bear on {name_of(world, best.target)}: even at -1 to hit, that gains {gain}"
    return (yield from first_allowed(decision, [(Spot(facing=decision.place.facing + best.twist), text)]))
