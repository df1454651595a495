"""Ten set positions. Their forces are in assets/puzzles/, and no verdict waits on a die."""

from collections.abc import Callable, Mapping, Sequence

from game.engine.answers import Pick, Spot
from game.engine.components import Clock, base_of, name_of
from game.engine.hooks.puzzles import Puzzle, Step, Verdict
from game.engine.turns import Handled
from game.engine.world import BATTLE, Component, World
from game.rules.epic.components import Action, Declared, Formation, Health, Magazine, Morale, Order, PowerFields
from game.rules.epic.movement.moves import Move
from game.rules.epic.orders import ORDERS, steps_of
from game.rules.epic.shooting.targeting import BONUS, FIRST, NONE, SAME, SECOND
from game.rules.epic.shooting.volleys import Aim, Volley, plan_volley
from game.rules.epic.units import first_unit, formation_of, sections_of, title
from game.rules.epic.victory import FIRST_DECISIVE, goals

_BLUE, _ORANGE = 0, 1
_WARP = "warp-missile"


def _named(world: World, name: str) -> str:
    """An Emperor's name means its Chassis."""
    return next(each for each in world.having(Formation) if name in (name_of(world, each), title(world, each)))


def _position(
    waiting: Sequence[str] = (),
    acting: tuple[str, str] | None = None,
    states: Mapping[str, Sequence[Component]] | None = None,
    turn: int = 2,
) -> Callable[[World], None]:
    """Blue's go. All have acted but those `waiting`, and one may be `acting` on an order. Emperors sustain fire."""

    def arrange(world: World) -> None:
        world.set(BATTLE, Clock(turn, "action", _BLUE, _BLUE))
        for formation in world.having(Formation):
            world.set(formation, Order("sustained"))
            for chassis in sections_of(world, formation)[:1]:
                world.set(chassis, Declared("sustained"))
        for name in waiting:
            world.drop(_named(world, name), Order)
        if acting:
            formation, order = _named(world, acting[0]), acting[1]
            world.set(formation, Order(order))
            world.set(BATTLE, Action((formation,), steps_of(world, formation, order)))
        for name, components in (states or {}).items():
            formation = _named(world, name)
            for each in components:
                world.set(formation if isinstance(each, Morale) else first_unit(world, formation), each)

    return arrange


def _before_declaring(world: World) -> None:
    world.set(BATTLE, Clock(2, "strategy", _BLUE, _BLUE), Handled(("strategy",)))
    world.set(first_unit(world, _named(world, "Dies Ultima")), Health(shields=2))


def _picks(name: str) -> Verdict:
    return lambda steps: steps[0].answer == Pick(_named(steps[0].before, name))


def _orders(order: str) -> Verdict:
    return lambda steps: steps[0].answer == Pick(order)


def _fires_at(name: str, is_good: Callable[[Mapping[str, str]], bool] = lambda settings: True) -> Verdict:
    def verdict(steps: Sequence[Step]) -> bool:
        world, shot = steps[0].before, steps[0].answer
        aimed = isinstance(shot, Spot) and shot.piece and formation_of(world, shot.piece) == _named(world, name)
        return isinstance(shot, Spot) and bool(aimed) and is_good(shot.settings)

    return verdict


def _moves_so_that(holds: Callable[[World], bool]) -> Verdict:
    """The mover passes its test on any die, and the ground is safe."""

    def verdict(steps: Sequence[Step]) -> bool | None:
        last = steps[-1]
        if isinstance(last.decision, Move):
            return holds(last.after)
        order = ORDERS.get(last.answer.option) if isinstance(last.answer, Pick) else None
        return None if order and (order.moves or "charge" in order.steps) else False

    return verdict


def _wins(world: World, side: int) -> bool:
    return len(goals(world, side)) >= max(2, len(goals(world, 1 - side)) + 1)


def _has_crossfire(world: World) -> bool:
    """With the tanks in its arcs."""
    tanks = _named(world, "Red Dragoons")
    aim = Aim(tanks, base_of(world, first_unit(world, tanks)).at)
    volley = plan_volley(world, [_named(world, "Hound of Ash")], "advance", aim)
    return isinstance(volley, Volley) and volley.fire.crossfire


def _both_warp(settings: Mapping[str, str]) -> bool:
    return settings.get(FIRST) == _WARP and settings.get(SECOND, SAME) in (SAME, _WARP)


_ARMS = "Dies Ultima's Left Arm", "Dies Ultima's Right Arm"
_DOOMSTRIKE = "Final Sanction's Right Arm"
PUZZLES = (
    Puzzle(
        id="epic-shields",
        solution="The Right Arm. A void shield stops a Hellstorm hit as well as a point of Titan killer damage, but "
        "the Warlord's armour saves three Hellstorm hits in four and none from the Plasma annihilator. So let the "
        "barrage strip the shields, and keep the plasma for the hull.",
        arrange=_position(_ARMS, states={"Crown of Rust": [Health(shields=4)]}),
        verdict=_picks(_ARMS[1]),
    ),
    Puzzle(
        id="epic-indirect",
        solution="Sustained Fire. Indirect weapons need no line of fire on that order, and on no other, and it gives "
        "+1 to hit as well. No move would take the guns round the cliff in time.",
        arrange=_position(["Long Guns"]),
        verdict=_orders("sustained"),
    ),
    Puzzle(
        id="epic-marker",
        solution="Fire at the Warlord. The missiles will hardly scratch it, but coming under fire is a blast marker "
        "whatever the dice do, and the eighth breaks it. A broken Titan takes no action, so its guns never fire at "
        "your unshielded Reaver.",
        arrange=_position(
            ["Crown of Rust"],
            ("Third Tactical", "sustained"),
            {"Crown of Rust": [Morale(7)], "Pale Sentinel": [Health(damage=2)]},
        ),
        verdict=_fires_at("Crown of Rust"),
    ),
    Puzzle(
        id="epic-warp",
        solution="Both Warp missiles at the Gargant. Each passes power fields, allows no save and hits on 2+, so one "
        "kills five times in six and two 35 times in 36. The other missiles would spend themselves on the fields.",
        arrange=_position(
            ["Mork's Fist"],
            (_DOOMSTRIKE, "sustained"),
            {
                "Mork's Fist": [Health(damage=11, shields=9), PowerFields(9)],
                _DOOMSTRIKE: [Magazine(("barrage-missile",) * 2 + ("vortex-missile",) * 2 + (_WARP,) * 2)],
            },
        ),
        verdict=_fires_at("Mork's Fist", _both_warp),
    ),
    Puzzle(
        id="epic-declare",
        solution="Marshal (shoot). The Chassis stands still, so its other sections may take Sustained Fire just as if "
        "it had. Its own bolters have nothing in range, so its -1 costs nothing, and its regroup raises four or five "
        "shields on average.",
        arrange=_before_declaring,
        verdict=_orders("marshal-shoot"),
    ),
    Puzzle(
        id="epic-sensorium",
        solution='Fire at the Scouts with the Sensorium set to "Save it". Its +1 is against one formation a turn. On '
        "the Scouts it would help four bolter shots; on the Warlord it helps two barrages and the battle cannon.",
        arrange=_position(["Dies Ultima's Carapace", *_ARMS], ("Dies Ultima", "sustained")),
        verdict=_fires_at("Pathfinders", lambda settings: settings.get(BONUS) == NONE),
    ),
    Puzzle(
        id="epic-broken",
        solution="Engage. Shooting would kill about two of them, panic included. A broken formation that "
        "loses an assault is wiped out, and with a blast marker for each tank it starts two behind on the result.",
        arrange=_position(["First Company"], states={"Iron Wedge": [Morale(broken=True)]}),
        verdict=_orders("engage"),
    ),
    Puzzle(
        id="epic-crossfire",
        solution="Go to the far side of the tanks from Third Tactical, within 45cm of it. In a crossfire they save at "
        "-1, so two plasma hits in three kill instead of one in two, four bolter hits in nine instead of one in four, "
        "and the first kill brings an extra blast marker.",
        arrange=_position(acting=("Hound of Ash", "advance")),
        verdict=_moves_so_that(_has_crossfire),
    ),
    Puzzle(
        id="epic-blitzkrieg",
        solution="March to within 15cm of the Orange line. Nobody guards it, so that is Blitzkrieg; with They Shall "
        "Not Pass it makes two goals to none, which wins from turn 3. A Double falls short.",
        arrange=_position(["Hound of Ash"], turn=FIRST_DECISIVE),
        verdict=_moves_so_that(lambda world: _wins(world, _BLUE)),
    ),
    Puzzle(
        id="epic-contest",
        solution="March to within 15cm of the Blue line. An objective with both sides in reach belongs to neither, and "
        "this one counts for both Blitzkrieg and Take and Hold. Contesting the Pump house, or crossing the halfway "
        "line, would take away only one goal and leave the enemy the two that it needs.",
        arrange=_position(["Third Tactical"], turn=FIRST_DECISIVE),
        verdict=_moves_so_that(lambda world: not _wins(world, _ORANGE)),
    ),
)
