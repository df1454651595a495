"""The `hard` bot, and what it thinks of anyone's answer. Its work is counted, so its answers never depend on time."""

from random import Random
from typing import Any

from game.engine.answers import Answer, Pick
from game.engine.decisions import Decision
from game.engine.ruleset import Thinking
from game.engine.world import World
from game.rules.common.activation import END, ChooseUnit
from game.rules.fleet.movement.contact import Grapple
from game.rules.fleet.movement.krakens import HOLD_FIRE, EmergencyFire
from game.rules.fleet.movement.phase import Steer
from game.rules.fleet.movement.ramming import NO_RAM, DeclareRam
from game.rules.fleet.orders import BRACE, CARRY_ON, AskBrace, chance_of, command_test
from game.rules.fleet.shooting.phase import Fire
from game.rules.fleet.tactics.foresight.captain import appraise_move, cost_of_drifting, steer
from game.rules.fleet.tactics.foresight.clashes import brace_balance, contact_worth, ram_worth
from game.rules.fleet.tactics.foresight.fire_control import appraise_firer, appraise_shot, choose_firer, fire
from game.rules.fleet.tactics.gunner import volley_worth
from game.rules.fleet.tactics.normal import by_precedence
from game.rules.fleet.tactics.reasons import as_usual, best_option, explained, points
from game.slices import Sliced

_Simple = DeclareRam | Grapple | EmergencyFire


def hard(world: World, decision: Decision[Any], stream: Random) -> Thinking:
    match decision:
        case Steer():
            return steer(world, decision)
        case Fire():
            return fire(world, decision)
        case ChooseUnit():
            return by_precedence(world, decision) if decision.activity == "movement" else choose_firer(world, decision)
        case AskBrace():
            return _brace(world, decision)
        case DeclareRam() | Grapple() | EmergencyFire():
            return best_option(decision, _option_worths(world, decision))
    return as_usual(decision)


def _brace(world: World, decision: AskBrace) -> Thinking:
    saved, cost = brace_balance(world, decision)
    price = f"costs {points(cost)} of fire" if cost else "costs it no shot"
    if saved > cost:
        return explained(Pick(BRACE), f"Braces: that saves {points(saved)}, and {price}")
    why = f"that would save {points(saved)}, but {price}" if saved else "nothing can reach its hull"
    return explained(Pick(CARRY_ON), f"Does not brace: {why}")


def _option_worths(world: World, decision: _Simple) -> dict[str, float]:
    ship = decision.subject
    if isinstance(decision, DeclareRam):
        return {NO_RAM: 0, **{it: ram_worth(world, ship, it, after) for it, after in decision.ahead.items()}}
    if isinstance(decision, Grapple):
        return {option.id: contact_worth(world, ship, option.id) for option in decision.options}
    return {HOLD_FIRE: 0, **{it: volley_worth(world, decision.player, each) for it, each in decision.volleys.items()}}


def appraise(world: World, decision: Decision[Any], answer: Answer) -> Sliced[float | None]:
    if isinstance(decision, Steer):
        return (yield from appraise_move(world, decision, answer))
    if isinstance(decision, Fire):
        return (yield from appraise_shot(world, decision, answer))
    if not isinstance(answer, Pick):
        return None
    match decision:
        case ChooseUnit() if decision.activity == "movement":
            return -(yield from cost_of_drifting(world)) if answer.option == END else 0
        case ChooseUnit():
            return (yield from appraise_firer(world, decision, answer))
        case AskBrace():
            saved, cost = brace_balance(world, decision)
            return (answer.option == BRACE) * (saved - cost) * chance_of(command_test(world, decision.subject, "brace"))
        case DeclareRam() | Grapple() | EmergencyFire():
            return _option_worths(world, decision)[answer.option]
    return None
