"""The guided battle. Its table and forces are assets/tutorials/fleet-lesson.toml."""

from game.engine.components import Clock
from game.engine.hooks.deeds import Aim, Go, Take
from game.engine.hooks.lessons import Do, Lesson, Probe, Reply, Use
from game.engine.world import BATTLE, World

_OURS, _RAIDER, _THEIRS = "Steadfast", "Carrion", "Bitter Oath"
_NO_BRACE = Take("Do not brace")
_TUBES = {"weapon": "5"}


def _arrange(world: World) -> None:
    world.set(BATTLE, Clock(1, "shooting", 0, 0))


_FIRST_TURN = (
    Do("A raider has dropped on your port side, and its cruiser is closing from ahead. Guns first.", Take(_OURS)),
    Probe(
        "A cruiser's guns face port and starboard. Try the enemy that is dead ahead.",
        Aim(_THEIRS),
        "No gun bears. Whatever the rules forbid is refused with its reason, and the reason leads to its rule.",
    ),
    Probe(
        "The raider is square in your port broadside.",
        Aim(_RAIDER),
        "Before you commit, the panel gives the target's aspect, the gunnery column and the odds.",
    ),
    Do("Give it the broadside.", Aim(_RAIDER)),
    Reply(_NO_BRACE, {"To hit": (5, 2, 6)}),
    Use("One hit for the shield, one for the hull. Each line of the log opens its rule.", "log", "fleet.base.shields"),
    Do(
        "Torpedoes fire ahead, pass shields, and fly straight on in both players' turns. Aim where it will be.",
        Aim((26, 11), settings=_TUBES),
    ),
)
_THEIR_TURN = (
    Reply(Take(_THEIRS)),
    Reply(Go((26, 11))),
    Reply(Take(_THEIRS)),
    Reply(Aim(_OURS)),
    Do(
        "Its lances fire. Bracing would halve your next broadside, and you have two shields up.",
        _NO_BRACE,
        {"To hit": (2, 3)},
    ),
    Reply(_NO_BRACE, {"Turrets": (2, 3), "Critical": (2,), "": (5, 6, 5, 2, 6, 5)}),
)
_SECOND_TURN = (
    Use(
        "Five torpedoes struck home. Before you close in, see where its guns reach.",
        "threat",
        then="The brighter the ground, the more enemy weapons bear on it.",
    ),
    Do("A ship cannot stand still: it must make half its speed.", Take(_OURS)),
    Do("A move starts as a ghost, which shows the arcs that you would have there. Try straight on.", Go((15, 11))),
    Use("Bow to bow, no gun bears. Until dice are rolled, any answer can be taken back.", "undo"),
    Do('A cruiser runs 4" straight, and then may turn 45°. Swing your port side across its bow.', Go((16, 12), 45)),
    Do("Ending the phase sends every other ship straight on.", Take("End movement")),
    Use("When you are unsure, ask. In a real battle the best computer player gives the hint.", "hint"),
    Do("Your broadside now bears on its bow.", Take(_OURS)),
    Do("A closing capital ship is the best column on the gunnery table. Finish it.", Aim(_THEIRS)),
    Reply(_NO_BRACE, {"To hit": (5, 6), "": (2,)}),
)

LESSON = Lesson(
    id="fleet-lesson",
    arrange=_arrange,
    beats=(*_FIRST_TURN, *_THEIR_TURN, *_SECOND_TURN),
    ending="The ambush is broken. Send torpedoes where the enemy must sail, and turn your broadside across its bow.",
    sequel="fleet-patrol",
)
