"""The guided battle. Its table and forces are assets/tutorials/siege-lesson.toml."""

from game.engine.components import Clock, Group, Placement
from game.engine.hooks.deeds import Aim, Go, Take, named
from game.engine.hooks.lessons import Do, Lesson, Probe, Reply, Use
from game.engine.world import BATTLE, World
from game.geometry.formations import ranks
from game.rules.siege.components import ATTACKER, Damage, Reserve

_TANK, _SQUAD, _GUARD, _WALL = "Hammerfall", "Squad Brand", "Bolter Team", "North Wall"
_ON_TARGET = {"Scatter": (1,), "Distance": (2, 1)}


def _arrange(world: World) -> None:
    """The attackers have come up in the night, and the guns have chipped the wall."""
    world.set(BATTLE, Clock(1, "shooting", ATTACKER, ATTACKER))
    world.set(named(world, _WALL), Damage(lost=1))
    for name, at in ((_TANK, (13, 14)), (_SQUAD, (21, 5))):
        group = named(world, name)
        pieces = world.get(group, Group).pieces
        world.drop(group, Reserve)
        for piece, spot in zip(pieces, ranks(at, 0, len(pieces), 1.3), strict=True):
            world.set(piece, Placement(spot, 0))


_FIRST_TURN = (
    Do(
        "Troops who hold the relay at the end win the siege. A wall is in the way, so bring up the big gun.",
        Take(_TANK),
    ),
    Probe(
        "A heavy bolter team guards the courtyard. Can you shell it?",
        Aim(_GUARD),
        "Not through masonry. A refusal always gives its reason, and the reason leads to its rule.",
    ),
    Probe(
        "A wall is a target like a tank, with armour 14 and hull points. This one has 3 of its 4 left.",
        Aim(_WALL),
        "Before you commit, the panel gives the rolls and the odds. Your click is also the point of aim.",
    ),
    Do("Long odds, but fire.", Aim(_WALL), {**_ON_TARGET, "Demolisher": (6, 3), "Damage to": (6,), "Hull": (3,)}),
    Use("The wall is down! The log has every die, and each line opens its rule.", "log", "siege.rubble"),
    Do("The squad's work comes next turn. A phase ends when you say so.", Take("End shooting")),
    Do("Nor will it charge yet.", Take("End charges")),
)
_THEIR_TURN = (
    Reply(Take("End movement")),
    Reply(Take(_GUARD)),
    Reply(Aim(_SQUAD), {"Armour": (4,)}),
)
_SECOND_TURN = (
    Use(
        "The breach lets their fire out, too. Before you move, see where it reaches.",
        "threat",
        then="The brighter the ground, the more enemy weapons bear on it. The gate still gives shelter.",
    ),
    Do("The gate is shut, and would have to be forced. The breach is the way in.", Take(_SQUAD)),
    Do(
        'Rubble is slow and dangerous, and the relay is far. Run: it adds D6" in place of shooting.',
        Go((32.5, 5), settings={"mode": "run"}),
        {"": (6, 5)},
    ),
    Do("They are at the relay. Now the tank must see the bolter team off.", Take(_TANK)),
    Do("A move starts as a ghost, with its cost in the panel. Try straight at the gate.", Go((18, 17))),
    Use("The gate hides the courtyard from there. Until dice are rolled, any answer can be taken back.", "undo"),
    Do("Go where you can see through the breach, and swing the hull gun to bear.", Go((17, 10.5), 0)),
    Use("When you are unsure, ask. In a real battle the best computer player gives the hint.", "hint"),
    Do("The breach gives the tank a clear shot.", Take(_TANK)),
    Do(
        "Rubble gives 4+ cover to those behind it. Fire anyway.",
        Aim(_GUARD),
        {**_ON_TARGET, "Rubble cover": (2, 1, 3), "": (4, 5)},
    ),
    Reply(Take("End movement")),
)

LESSON = Lesson(
    id="siege-lesson",
    arrange=_arrange,
    beats=(*_FIRST_TURN, *_THEIR_TURN, *_SECOND_TURN),
    ending="The relay is yours. Put all your guns on one section, and have troops ready to run when it falls.",
    sequel="siege-outpost",
)
