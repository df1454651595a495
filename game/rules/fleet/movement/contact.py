"""What a ship may do when it ends its move touching an enemy."""

from collections.abc import Sequence

from game.engine.answers import Pick
from game.engine.components import name_of, side_of
from game.engine.decisions import Choose, Option
from game.engine.events import Note
from game.engine.overlays import Outline
from game.engine.turns import Procedure
from game.engine.views import Line, Preview
from game.engine.world import World
from game.rules.fleet import boarding
from game.rules.fleet.components import Boarding
from game.rules.fleet.movement.krakens import BITE_RULE, HOLD_RULE, SHOCK_RULE, power_bite, shock_ram
from game.rules.fleet.ships import disc_of, in_contact, is_afloat, profile_of

NOTHING, BITE, SHOCK, BOARD = "nothing", "power-bite", "shock-ram", "board"
_ACTIONS = {
    BITE: ("Bite", "D3 damage inside the shields", BITE_RULE),
    SHOCK: ("Shock", "D6 damage, shields first", SHOCK_RULE),
    BOARD: ("Board", "It gives up its fire this turn", boarding.RULE),
}


class Grapple(Choose):
    """Its options' ids are ACTION:TARGET."""

    def __init__(self, world: World, ship: str, actions: Sequence[str]) -> None:
        self.world = world
        options = [
            Option(f"{action}:{enemy}", f"{_ACTIONS[action][0]} {name_of(world, enemy)}", _ACTIONS[action][1], (enemy,))
            for action in actions
            for enemy in in_contact(world, ship)
        ]
        verbs = " or ".join(_ACTIONS[action][0].lower() for action in actions)
        super().__init__(
            side_of(world, ship),
            f"{name_of(world, ship)} is in contact: {verbs}?",
            [Option(NOTHING, f"Do not {verbs}"), *options],
            rule=_ACTIONS[actions[0]][2],
            subject=ship,
        )

    def foresee(self, answer: Pick) -> Preview:
        action, _, target = answer.option.partition(":")
        if action == NOTHING:
            return Preview()
        total = None
        if action == BITE:
            lines = [Line("First, emergency fire", "half strength", BITE_RULE), Line("Then the bite", "D3", BITE_RULE)]
            lines.append(Line("Each later turn, on 3+", "D3", HOLD_RULE))
        elif action == SHOCK:
            lines = [Line("Damage, shields first", "D6", SHOCK_RULE), Line("On a 6", "a critical too", SHOCK_RULE)]
        else:
            lines, sides = [], boarding.parties(self.world, self.subject, target)
            for party in sides:
                lines.append(Line(party.ship.name, f"D6{party.bonus:+}", boarding.RULE))
                lines += [Line(f"· {each.label}", f"{each.value:+}", each.rule) for each in party.modifiers]
            odds = boarding.margins(*sides)
            wins = sum(chance for margin, chance in odds.items() if margin > 0)
            total = Line("As things stand", f"wins {wins:.0%}, ties {odds.get(0, 0):.0%}", boarding.RULE)
        title = f"{_ACTIONS[action][0]} {name_of(self.world, target)}"
        marks = (Outline("hit", disc_of(self.world, target)),)
        return Preview(title=title, lines=tuple(lines), total=total, target=target, overlays=marks)


def on_contact(world: World, ship: str, rammed: bool) -> Procedure:
    weapons = [gear for gear in profile_of(world, ship).gear if gear in _ACTIONS and not rammed]
    if weapons and in_contact(world, ship):
        action, _, target = (yield from Grapple(world, ship, weapons)).option.partition(":")
        if target:
            yield from (power_bite if action == BITE else shock_ram)(world, ship, target)
    if is_afloat(world, ship) and in_contact(world, ship):
        _, _, target = (yield from Grapple(world, ship, [BOARD])).option.partition(":")
        if target:
            world.set(ship, Boarding(target))
            yield Note(boarding.RULE, f"{name_of(world, ship)} prepares to board {name_of(world, target)}")
