"""The guided battle. Its table and forces are assets/tutorials/epic-lesson.toml."""

from game.engine.components import Clock
from game.engine.hooks.deeds import Aim, Go, Take
from game.engine.hooks.lessons import Do, Lesson, Probe, Reply, Use
from game.engine.turns import Handled
from game.engine.world import BATTLE, World

_EMPEROR, _REAVER, _TROOPS = "Dies Ultima", "Red Tithe", "Oathless"
_ADVANCE, _HAND_OVER = Take("Advance"), Take("Hand over")
_PASSED = {"Action test": (4,)}


def _arrange(world: World) -> None:
    world.set(BATTLE, Clock(1, "strategy", 0, 0), Handled(("strategy",)))


def _section(name: str) -> Take:
    return Take(f"{_EMPEROR}'s {name}")


_CARAPACE = (
    Do("An Emperor is four formations. Its Chassis declares first, and that limits the other three.", _ADVANCE),
    Do(
        "The sections act one at a time, in any order. Traitor Marines are near: start at the top.",
        _section("Carapace"),
    ),
    Probe(
        "Each action is an order, and a test to carry it out. Sustained Fire would give +1 to hit.",
        Take("Sustained Fire"),
        "Not while the legs advance. A refusal gives its reason, which leads to its rule.",
    ),
    Do("The Carapace must go along with the Chassis.", _ADVANCE, _PASSED),
    Probe(
        "The Marines are in range.",
        Aim(_TROOPS),
        "Before you commit, the panel gives each weapon's roll, and the odds of each outcome.",
    ),
    Do("Open fire.", Aim(_TROOPS), {"Barrage": (5, 2, 1), "": (1, 2)}),
    Use(
        "One blast marker for the fire, one for the loss. Markers silence guns, and enough of them break a formation.",
        "log",
        "epic.base.morale",
    ),
    Do("You could act again at -1 to the test. Hand over instead, and see what the Reaver does.", _HAND_OVER),
)
_THEIR_ACTION = (
    Reply(Take(_REAVER)),
    Reply(Take("Sustained Fire"), _PASSED),
    Reply(Aim(_EMPEROR), {"Barrage": (5, 2, 1), "Turbo": (4, 1, 1, 5)}),
    Do(
        "Twelve void shields guard all four sections. But fire brings a blast marker, and each section keeps its own.",
        Take("Chassis"),
    ),
    Reply(_HAND_OVER),
)
_CHASSIS = (
    Use(
        "Before you walk, see where the enemy's guns reach.",
        "threat",
        then="The brighter the ground, the more enemy weapons bear on it.",
    ),
    Do("Only the Chassis moves the Titan. Its order is already given.", _section("Chassis")),
    Do("A move starts as a ghost, with its length in the panel. Try this way.", Go((19, 22))),
    Use(
        "The Marines would be out of your bolters' range. Until dice are rolled, any answer can be taken back.", "undo"
    ),
    Do("Close on the Marines instead, and turn the arms towards the Reaver.", Go((31, 39), 345)),
    Do("An Advance is a move and then a shot.", Aim(_TROOPS), {"Heavy": (5, 6), "": (1, 2)}),
)
_ARMS = (
    Use("When you are unsure, ask. In a real battle the best computer player gives the hint.", "hint"),
    Do("The Marines are gone. The hellstorm cannon is the gun to strip the Reaver's shields.", _section("Right Arm")),
    Do("Each section takes its own order and its own test.", _ADVANCE, _PASSED),
    Do("Fire.", Aim(_REAVER), {"Barrage on": (5, 6), "": (3,)}),
    Do("One shield is left. Only the Left Arm has yet to act, so it is picked for you.", _ADVANCE, _PASSED),
    Do("The plasma annihilator is a Titan killer: D3 damage a hit, and no save. Finish it.", Aim(_REAVER), {"": (5,)}),
)

LESSON = Lesson(
    id="epic-lesson",
    arrange=_arrange,
    beats=(*_CARAPACE, *_THEIR_ACTION, *_CHASSIS, *_ARMS),
    ending="The field is yours. Declare with the arms in mind, and strip the shields before you fire a Titan killer.",
    sequel="epic-imperator",
)
