"""The `easy` bot, a beginner: each unit walks to a good shot and fires all it has at the nearest enemy.

It gives no thought to the enemy's reply, to its own speed, to firing order or to what its friends are shooting at.
"""

from itertools import chain
from random import Random
from typing import Any

from game.bots.search import ranked
from game.engine.answers import Route, Spot
from game.engine.components import base_of, name_of
from game.engine.decisions import Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.rules.titans.models import centre_of
from game.rules.titans.movement.courses import FORWARD, Course
from game.rules.titans.movement.driving import Drive
from game.rules.titans.movement.marching import March
from game.rules.titans.shooting.phase import Shoot
from game.rules.titans.tactics.brawls import charges
from game.rules.titans.tactics.firepower import volley_worth
from game.rules.titans.tactics.footwork import is_stuck, when_stuck
from game.rules.titans.tactics.gunnery import possible_shots
from game.rules.titans.tactics.manoeuvres import courses, last_turns
from game.rules.titans.tactics.normal import normal
from game.rules.titans.tactics.positions import surveyed
from game.rules.titans.tactics.reasons import NO_SHOT, NO_WAY, first_allowed, going

_ANGLES = (0, 45, -45)


def easy(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    match decision:
        case Drive():
            return _drive(world, decision)
        case March():
            return _march(world, decision)
        case Shoot():
            return _fire_at_the_nearest(world, decision)
    return normal(world, decision, stream)


def _drive(world: World, decision: Drive) -> Thinking:
    survey = yield from surveyed(world, decision.subject)

    def worth(course: Course) -> float:
        facing = last_turns(survey, course)
        return survey.shots(course.path[-1], course.facing if facing is None else facing) + survey.progress(
            course.path[-1]
        )

    best = yield from ranked(courses(survey, decision.helm(FORWARD), _ANGLES), worth)
    routes = (
        (
            Route(course.path[1:], last_turns(survey, course)),
            f"{going(course.length)} {survey.purpose(course.path[-1])}",
        )
        for course in best
    )
    return (yield from first_allowed(decision, chain(charges(survey, decision), routes, [NO_WAY])))


def _march(world: World, decision: March) -> Thinking:
    survey = yield from surveyed(world, decision.subject)
    if is_stuck(decision):
        return (yield from first_allowed(decision, when_stuck(survey)))
    ideas = charges(survey, decision)
    arrived = survey.objective is not None and survey.objective.contains(survey.here)
    if arrived or (survey.shots(survey.here, None) and not survey.brawler):
        ideas.append((Route(), f"Stays where it is {survey.purpose(survey.here)}"))
    ideas.append((decision.plot([survey.lure(survey.goal())[0]], None, {}), f"Walks {survey.heading()}"))
    return (yield from first_allowed(decision, [*ideas, NO_WAY]))


def _fire_at_the_nearest(world: World, decision: Shoot) -> Thinking:
    here, gaps = centre_of(world, decision.subject), {}
    for shot in possible_shots(world, decision.subject, decision.ready):
        if volley_worth(world, shot.piece, [shot.result]):
            gaps[shot.piece] = base_of(world, shot.piece).distance_to(here)
        yield None
    volleys = (
        (Spot(piece=piece), f"Fires everything at {name_of(world, piece)}, the nearest enemy that it can hurt")
        for piece in sorted(gaps, key=gaps.__getitem__)
    )
    return (yield from first_allowed(decision, [*volleys, NO_SHOT]))
