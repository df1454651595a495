"""The `easy` bot, a beginner: each ship goes for the nearest enemy, with no thought for the reply or its friends."""

from random import Random
from typing import Any

from game.engine.answers import Pick, Spot
from game.engine.components import Placement, name_of, side_of
from game.engine.decisions import Choose, Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.geometry.plane import bearing, distance
from game.rules.common.activation import END, ChooseUnit
from game.rules.fleet import torpedoes
from game.rules.fleet.components import Holding, Hull
from game.rules.fleet.movement.contact import BOARD, NOTHING, Grapple
from game.rules.fleet.movement.courses import Course
from game.rules.fleet.movement.krakens import GUNS, HOLD_FIRE, EmergencyFire
from game.rules.fleet.movement.phase import STEADY, Steer, route_of
from game.rules.fleet.movement.ramming import NO_RAM, DeclareRam
from game.rules.fleet.movement.sailing import exit_of, is_delivery
from game.rules.fleet.orders import BRACE, CARRY_ON, AskBrace
from game.rules.fleet.ships import at_of, enemies_of
from game.rules.fleet.shooting.guns import Gun
from game.rules.fleet.shooting.phase import DONE, Fire
from game.rules.fleet.tactics.estimates import sketch
from game.rules.fleet.tactics.helmsman import Chart
from game.rules.fleet.tactics.reasons import as_usual, bracing, course_words, explained, keeping_hold, trying

_ALARM = 0.5  # the share of its remaining hits that must be at stake before it thinks of bracing
_REMEMBERS_TO_RELOAD = 0.5
_MISJUDGES = 2.0  # inches


def easy(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    match decision:
        case Steer():
            return _steer(world, decision, stream)
        case Fire():
            return _fire(world, decision)
        case ChooseUnit():
            ship = next((option.id for option in decision.options if not option.refusal), END)
            return explained(Pick(ship), "Ends the phase" if ship == END else "Takes the next ship on its list")
        case AskBrace():
            braces = decision.danger > _ALARM * world.get(decision.subject, Hull).hits
            return explained(Pick(BRACE if braces else CARRY_ON), bracing(braces, decision.danger))
        case DeclareRam() | Grapple() | EmergencyFire():
            return _at_close_quarters(decision)
    return as_usual(decision)


def _at_close_quarters(decision: Choose) -> Thinking:
    """It uses what is free, and shuns what is a gamble."""
    for option in decision.options:
        if option.id == GUNS or (isinstance(decision, Grapple) and option.id.partition(":")[0] not in (NOTHING, BOARD)):
            return explained(Pick(option.id), f"{option.label}, since it can")
    option = next(option for option in decision.options if option.id in (NO_RAM, NOTHING, HOLD_FIRE))
    return explained(Pick(option.id), f"{option.label}: it looks too risky")


def _steer(world: World, decision: Steer, stream: Random) -> Thinking:
    ship, helm = decision.subject, decision.helm
    if world.has(ship, Holding):
        return explained(Pick(STEADY), keeping_hold(world, ship))
    if decision.check(Pick("reload")) is None and stream.random() < _REMEMBERS_TO_RELOAD:
        return explained(Pick("reload"), trying(world, ship, "reload"))
    chart, own = Chart(world, ship), sketch(world, ship)
    goal = chart.haven or min((it.at for it in chart.enemies), key=lambda at: distance(at, own.at), default=own.at)

    def appeal(course: Course) -> float:
        """In inches nearer to its goal. Any shot is as good as another."""
        if leaving := exit_of(world, course.path):
            return 1000 if is_delivery(world, ship, leaving[1]) else -1000
        shot = not chart.haven and bool(chart.offence(own, course.end)[1])
        guess = distance(course.path[-1], goal) + _MISJUDGES * stream.random()
        return 6 * shot - guess - 40 * chart.cornered(own, course.end)

    course = max(chart.courses(own, helm), key=appeal)
    purpose = chart.purpose(course, chart.offence(own, course.end)[1])
    return explained(route_of(course), f"{course_words(helm, course)}, {purpose}")


def _fire(world: World, decision: Fire) -> Thinking:
    here = decision.place.at
    for enemy in sorted(enemies_of(world, decision.subject), key=lambda it: distance(here, at_of(world, it))):
        name, spot = name_of(world, enemy), Spot(piece=enemy)
        if any(gun.weapon.kind != "torpedoes" for gun in decision.usable) and decision.check(spot) is None:
            return explained(spot, f"Fires at {name}, the nearest enemy that its guns bear on")
        for gun in decision.usable:
            spot = Spot(at_of(world, enemy), settings={"weapon": gun.id})
            near = gun.weapon.kind == "torpedoes" and distance(here, at_of(world, enemy)) <= 1.5 * gun.weapon.range
            if near and decision.check(spot) is None and not _friend_in_the_way(world, decision, gun, enemy):
                return explained(spot, f"Launches torpedoes straight at {name}")
    return explained(Pick(DONE), "Holds fire: it sees no target")


def _friend_in_the_way(world: World, decision: Fire, gun: Gun, enemy: str) -> bool:
    here, salvo = decision.place.at, torpedoes.salvo_from(world, gun)
    met = torpedoes.fresh(salvo, torpedoes.meetings(world, Placement(here, bearing(here, at_of(world, enemy))), salvo))
    return any(it.kind == "ship" and side_of(world, it.piece) == decision.player for it in met)
