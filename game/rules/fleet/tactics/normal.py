"""The `normal` bot. It looks one move ahead, over a fixed number of courses, so its answers never depend on time."""

from random import Random
from typing import Any

from game.engine.answers import Pick
from game.engine.components import Clock, name_of
from game.engine.decisions import Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.rules.common.activation import END, ChooseUnit
from game.rules.fleet import boarding
from game.rules.fleet.components import Hull
from game.rules.fleet.movement.contact import BOARD, NOTHING, Grapple
from game.rules.fleet.movement.krakens import HOLD_FIRE, EmergencyFire
from game.rules.fleet.movement.phase import Steer
from game.rules.fleet.movement.ramming import NO_RAM, DeclareRam
from game.rules.fleet.orders import BRACE, CARRY_ON, AskBrace
from game.rules.fleet.ships import profile_of
from game.rules.fleet.shooting.phase import Fire
from game.rules.fleet.tactics.estimates import hit_worth
from game.rules.fleet.tactics.gunner import fire, volley_worth
from game.rules.fleet.tactics.helmsman import ram_worth, steer
from game.rules.fleet.tactics.reasons import as_usual, best_option, bracing, explained

_BRACE_AT = 0.25  # the share of its remaining hits that a ship must expect to lose
_A_TURNS_FIRE = 0.15  # of an armed ship's points


def normal(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    ship = decision.subject
    match decision:
        case Steer():
            return steer(world, decision)
        case Fire():
            return fire(world, decision)
        case ChooseUnit():
            return by_precedence(world, decision)
        case AskBrace():
            braces = _should_brace(world, ship, decision.danger)
            return explained(Pick(BRACE if braces else CARRY_ON), bracing(braces, decision.danger))
        case DeclareRam():
            rams = {target: ram_worth(world, ship, target, after) for target, after in decision.ahead.items()}
            return best_option(decision, {NO_RAM: 0, **rams})
        case Grapple():
            return best_option(decision, {it.id: _contact_worth(world, ship, it.id) for it in decision.options})
        case EmergencyFire():
            volleys = {option: volley_worth(world, decision.player, it) for option, it in decision.volleys.items()}
            return best_option(decision, {HOLD_FIRE: 0, **volleys})
    return as_usual(decision)


def by_precedence(world: World, decision: ChooseUnit) -> Thinking:
    ships = sorted((it.id for it in decision.options if not it.refusal), key=lambda each: _precedence(world, each))
    if not ships:
        return explained(Pick(END), "Ends the phase: every ship has acted")
    why = "so that others can join its bubble" if profile_of(world, ships[0]).field == "bubble" else ""
    if decision.activity != "movement" or not why:
        why = "as the biggest ship still to act"
    return explained(Pick(ships[0]), f"Takes {name_of(world, ships[0])} next, {why}")


def _precedence(world: World, ship: str) -> tuple[bool, int]:
    """Shield ships first, so that others can join them; then the biggest, whose orders matter most."""
    profile = profile_of(world, ship)
    return profile.field != "bubble", -profile.points


def _should_brace(world: World, ship: str, danger: float) -> bool:
    last_turn = (
        world.the(Clock).round == world.setup.scenario.rounds and world.the(Clock).side != world.the(Clock).first
    )
    nothing_to_lose = last_turn or not profile_of(world, ship).weapons
    return danger > (0.1 if nothing_to_lose else _BRACE_AT * max(1.5, world.get(ship, Hull).hits))


def _contact_worth(world: World, ship: str, option: str) -> float:
    action, _, target = option.partition(":")
    if action == NOTHING:
        return 0
    own, other = profile_of(world, ship), profile_of(world, target)
    if action != BOARD:
        return hit_worth(other)
    worth = -_A_TURNS_FIRE * own.points * bool(own.weapons)
    for margin, chance in boarding.margins(*boarding.parties(world, ship, target)).items():
        loser, sign = (target, 1) if margin > 0 else (ship, -1)
        worth += sign * chance * min(abs(margin), world.get(loser, Hull).hits) * hit_worth(profile_of(world, loser))
    return worth
