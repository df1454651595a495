"""Ramming, and the prows that are made for it."""

from collections.abc import Sequence

from msgspec import Struct

from game.dice.expressions import Expression
from game.dice.rolls import Against, Check, Rolls
from game.engine.answers import Pick
from game.engine.components import Placement, name_of, side_of
from game.engine.decisions import Choose, Option
from game.engine.events import Cue, Note
from game.engine.overlays import Outline, Trail
from game.engine.turns import Procedure
from game.engine.views import Line, Preview
from game.engine.world import World
from game.geometry.plane import Point, bearing, step, turn
from game.rules.common.wording import counted, inches
from game.rules.fleet import markers
from game.rules.fleet.components import Ramming
from game.rules.fleet.damage.hits import pierce, warn
from game.rules.fleet.damage.scenes import Scene, Victim, victim_of
from game.rules.fleet.orders import chance_of
from game.rules.fleet.profiles import CLASSES, INCHES_A_PIP
from game.rules.fleet.ships import (
    FOUR_D6,
    armour_towards,
    aspect_of,
    disc_of,
    enemies_of,
    halved,
    leadership_of,
    needing,
    profile_of,
    speed_of,
)
from game.rules.fleet.shooting.gunnery import hits_beyond

RULE = "fleet.base.ramming"
NO_RAM = "no-ram"
BONERAM_CUSHION = 2


class Ram(Struct, frozen=True):
    """`impact` is where the rammer's centre is as the bases meet."""

    rammer: Victim
    target: Victim
    impact: Point

    @property
    def blow(self) -> tuple[int, int]:
        """The rammer's dice, and what they need."""
        aspect = aspect_of(self.target.base.at, self.target.facing, self.impact)
        return self.rammer.profile.hits, armour_towards(self.target.profile, aspect)

    @property
    def recoil(self) -> tuple[int, int]:
        hits = self.target.profile.hits
        head_on = aspect_of(self.target.base.at, self.target.facing, self.impact) == "closing"
        return hits if head_on else halved(hits), self.rammer.profile.front_armour

    def means(self) -> tuple[float, float]:
        """The damage to expect: dealt, and taken."""
        gear = self.rammer.profile.gear
        cushion = BONERAM_CUSHION * ("boneram" in gear)
        return hits_beyond(*self.blow) + ("prow-ram" in gear), hits_beyond(*self.recoil, False, cushion)

    def strike(self, scene: Scene) -> Rolls[Scene]:
        rammer, target, (dealt, taken) = self.rammer, self.target, self.means()
        yield Note(
            RULE,
            f"{rammer.name} rams {target.name}",
            "action",
            (Cue("strike", (target.base.at,), 1),),
            by=(rammer.id, target.id),
        )
        scene = yield from warn(scene, target, dealt)
        scene = yield from warn(scene, rammer, taken)
        hits = yield from Check("Ram", RULE, self.blow[1], self.blow[0])
        back = yield from Check("Recoil", RULE, self.recoil[1], self.recoil[0])
        if "prow-ram" in rammer.profile.gear:
            hits += 1
            yield Note("fleet.prow-ram", "The prow ram adds 1 damage")
        if "boneram" in rammer.profile.gear:
            yield Note("fleet.boneram", f"The boneram spares {rammer.name} {min(back, BONERAM_CUSHION)} damage")
            back = max(0, back - BONERAM_CUSHION)
        scene = yield from pierce(scene, target, hits)
        return (yield from pierce(scene, rammer, back))


def contact_after(world: World, ship: str, target: str, path: Sequence[Point]) -> float | None:
    """How far along a straight run from the ship's place the prow strikes the target, if it does."""
    base, place = disc_of(world, target), world.get(ship, Placement)
    if abs(turn(place.facing, bearing(place.at, base.at))) >= 90:  # it may be touching, but it is drawing away
        return None
    return markers.first_touch(path, [base.at], base.radius + profile_of(world, ship).radius)


def in_the_way(world: World, ship: str, reach: float) -> dict[str, float]:
    """The enemies that a straight run would touch, and how soon."""
    place = world.get(ship, Placement)
    path = place.at, step(place.at, place.facing, reach)
    found = {enemy: contact_after(world, ship, enemy, path) for enemy in enemies_of(world, ship)}
    return {enemy: after for enemy, after in found.items() if after is not None}


def ram_after(world: World, ship: str, target: str, after: float) -> Ram:
    place = world.get(ship, Placement)
    return Ram(victim_of(world, ship), victim_of(world, target), step(place.at, place.facing, after))


def nerve_test(world: World, ship: str, target: str) -> Against:
    own, other = (CLASSES.index(profile_of(world, each).ship_class) for each in (ship, target))
    dice = Expression(0, (6,) * (3 if other < own else 2 if other == own else 1))
    return Against(f"Leadership to ram, on {dice}:", RULE, dice, leadership_of(world, ship), True)


class DeclareRam(Choose):
    def __init__(self, world: World, ship: str) -> None:
        self.world = world
        self.ahead = in_the_way(world, ship, speed_of(world, ship) + INCHES_A_PIP * FOUR_D6.highest)
        options = [Option(NO_RAM, "Do not ram")]
        for enemy, after in self.ahead.items():
            options.append(Option(enemy, f"Ram {name_of(world, enemy)}", f"{inches(after)} ahead", (enemy,)))
        prompt, hint = f"ram with {name_of(world, ship)}?", "The target is named before the extra distance is rolled."
        super().__init__(side_of(world, ship), prompt, options, rule=RULE, hint=hint, subject=ship)

    def foresee(self, answer: Pick) -> Preview:
        world, ship, target = self.world, self.subject, answer.option
        if target == NO_RAM:
            return Preview()
        ram, test = ram_after(world, ship, target, self.ahead[target]), nerve_test(world, ship, target)
        lines = (
            Line(f"Leadership {test.need} on {test.dice}", f"{chance_of(test):.0%}", RULE),
            Line("Distance to contact", inches(self.ahead[target]), RULE),
            Line("It rolls", f"{counted(ram.blow[0], 'die', 'dice')}, {needing(ram.blow[1])}", RULE),
            Line("The target rolls", f"{counted(ram.recoil[0], 'die', 'dice')}, {needing(ram.recoil[1])}", RULE),
        )
        total = Line("Mean damage", "{:.1f} dealt, {:.1f} taken".format(*ram.means()), RULE)
        marks = Trail("route", (ram.rammer.base.at, ram.impact)), Outline("hit", ram.target.base)
        title = f"{ram.rammer.name} rams {ram.target.name}"
        return Preview(title=title, lines=lines, total=total, target=target, overlays=marks)


def declare_ram(world: World, ship: str) -> Procedure:
    target = (yield from DeclareRam(world, ship)).option
    if target == NO_RAM:
        return
    if (yield from nerve_test(world, ship, target)):
        world.set(ship, Ramming(target))
        yield Note(RULE, f"{name_of(world, ship)} steers to ram {name_of(world, target)}")
    else:
        yield Note(RULE, f"{name_of(world, ship)} cannot line up its ram")
