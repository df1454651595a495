"""The guided battle. Its table and forces are assets/tutorials/titans-lesson.toml."""

from game.engine.components import Clock
from game.engine.hooks.deeds import Aim, Go, Take
from game.engine.hooks.lessons import Do, Lesson, Probe, Reply, Use
from game.engine.world import BATTLE, World

_REAVER, _WARHOUND, _WALKER = "Iron Psalm", "Cinder Jackal", "Picket"
_GATLING = Aim(_WARHOUND, settings={"weapon": "left-arm"})


def _arrange(world: World) -> None:
    world.set(BATTLE, Clock(1, "shooting", 0, 0))


_FIRST_TURN = (
    Do("A traitor Warhound is coming up the road, and your Reaver has the first shot.", Take(_REAVER)),
    Probe(
        "The lit wedge is your arc of fire. A Sentinel is creeping up on your right: can you hit it?",
        Aim(_WALKER),
        "No. Whatever the rules forbid is refused with its reason, and the reason leads to its rule.",
    ),
    Probe(
        "The Warhound has two void shields. Strip them with a light gun, and save the big ones.",
        _GATLING,
        "Before you commit, the panel gives every modifier and the odds of each outcome.",
    ),
    Do("Those odds will do.", _GATLING, {"Hit": (5,), "Sustained": (3, 1, 1), "Wound": (5, 5, 5, 2), "Damage": (2, 3)}),
    Use("Both shields are down. The log has every die, and each line opens its rule.", "log", "titans.shields.void"),
    Do(
        "With no shield in the way, it pays to aim. Put the laser into its legs, at -1 to hit.",
        Aim(_WARHOUND, settings={"weapon": "carapace", "aim": "legs"}),
        {"Hit": (5,), "Wound": (5,), "Damage": (1, 2), "Level": (1,)},
    ),
    Do("It staggers, but stands. Keep the other guns quiet this once, to see what your own shields do.", Take("Hold")),
    Do("A phase ends when you say so, whoever has yet to act.", Take("End shooting")),
)
_THEIR_TURN = (
    Reply(Take(_WALKER)),
    Reply(Go((20.5, 23.5), 270)),
    Reply(Take(_WARHOUND)),
    Reply(Go((26, 6), 150)),
    Reply(Take("End")),
    Reply(Take(_WARHOUND)),
    Reply(Aim(_REAVER), {"Hit": (2,), "Wound": (5, 2), "Damage": (2,)}),
    Reply(Take("End"), {"": (3,)}),
)
_SECOND_TURN = (
    Use(
        "Your shields took it. Now the Warhound is on your flank, and the Sentinel at your feet.",
        "threat",
        then="The brighter the ground, the more enemy weapons bear on it.",
    ),
    Do("Time to walk.", Take(_REAVER)),
    Do("A move starts as a ghost, with its speed and its turns in the panel. Try straight ahead.", Go((21, 18))),
    Use("That walks right past the Sentinel. Until dice are rolled, any answer can be taken back.", "undo"),
    Do(
        'Walk over the Sentinel instead, and turn back up the road. A stomp costs 3" of the move.',
        Go((18.5, 21.5), 0),
        {"": (2,)},
    ),
    Do(
        "Flattened. But the Warhound is outside your arc. After its move, a Titan may twist at the waist.",
        Take(_REAVER),
    ),
    Do(
        "Every gun swings with the body, at -1 to hit this turn. Stay within 45°, or it cannot walk.", Aim((28.5, 14.5))
    ),
    Do("The Road Guard can stay where they are.", Take("End movement")),
    Use("When you are unsure, ask. In a real battle the best computer player gives the hint.", "hint"),
    Do("The Warhound has no shields, and its legs are nearly gone.", Take(_REAVER)),
    Do(
        "Finish it.",
        Aim(_WARHOUND, settings={"weapon": "carapace", "aim": "legs"}),
        {"Hit": (6,), "Wound": (5,), "Damage": (4, 5), "Level": (1,)},
    ),
)

LESSON = Lesson(
    id="titans-lesson",
    arrange=_arrange,
    beats=(*_FIRST_TURN, *_THEIR_TURN, *_SECOND_TURN),
    ending="The road is held. Strip the shields, aim the big guns, and twist to keep the enemy in your arc.",
    sequel="titans-duel",
)
