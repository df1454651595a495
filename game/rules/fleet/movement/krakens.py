"""What Tyranids do in place of a ram: the Power Bite and the Shock Ram."""

from collections.abc import Iterable

from game.dice.rolls import Check, Rolls, Total
from game.engine.answers import Pick
from game.engine.components import Placement, active_side, name_of, player_turn, side_of
from game.engine.decisions import Choose, Option
from game.engine.events import Cue, Note
from game.engine.turns import EachOnce, Procedure
from game.engine.views import Preview
from game.engine.world import World
from game.geometry.plane import Point, offset, turn
from game.rules.common.wording import counted
from game.rules.fleet.components import Holding, Way
from game.rules.fleet.damage.casualties import resolve
from game.rules.fleet.damage.hits import critical, pierce, strike, warn
from game.rules.fleet.damage.scenes import Scene, Victim, victim_of
from game.rules.fleet.ships import D3, D6, at_of, grappled, is_afloat, order_of
from game.rules.fleet.shooting.guns import disabled, guns_of, unloaded
from game.rules.fleet.shooting.previews import preview_volley
from game.rules.fleet.shooting.volleys import Volley, fire_all, plan_volley

BITE_RULE, HOLD_RULE, SHOCK_RULE = "fleet.power-bite.strike", "fleet.power-bite.hold", "fleet.shock-ram"
HOLD_NEED = 3
GUNS, EVERYTHING, HOLD_FIRE = "guns", "everything", "hold-fire"


def bite(scene: Scene, victim: Victim, rule: str) -> Rolls[Scene]:
    scene = yield from warn(scene, victim, D3.mean)
    return (yield from pierce(scene, victim, (yield from Total("Bite damage", rule, D3))))


def shock(scene: Scene, victim: Victim, source: Point) -> Rolls[Scene]:
    scene = yield from warn(scene, victim, max(0, D6.mean - victim.shields_up(scene.of(victim))))
    damage = yield from Total("Shock damage", SHOCK_RULE, D6)
    scene = yield from strike(scene, victim, damage, source)
    if damage == D6.highest and scene.of(victim).hull.hits:
        yield Note(SHOCK_RULE, "The 6 also causes a critical hit")
        scene = yield from critical(scene, victim)
    return scene


def shock_ram(world: World, ship: str, target: str) -> Procedure:
    text = f"{name_of(world, ship)} drives its shock ram into {name_of(world, target)}"
    yield Note(SHOCK_RULE, text, "action", (Cue("strike", (at_of(world, target),), 1),), by=(ship,))
    yield from resolve(world, ship, shock(Scene(), victim_of(world, target), at_of(world, ship)))


class EmergencyFire(Choose):
    def __init__(self, world: World, ship: str, kraken: str) -> None:
        self.world, self.volleys = world, dict[str, Volley]()
        guns = (gun for gun in guns_of(world, ship, None, True) if gun.weapon.kind != "torpedoes")
        ready = [gun for gun in guns if not (disabled(world, gun) or unloaded(world, gun) or ship in grappled(world))]
        options = []
        for choice, label, chosen in (
            (GUNS, "Open fire", [gun for gun in ready if not gun.weapon.is_cannon]),
            (EVERYTHING, "Fire the cannon too", ready),
        ):
            volley = plan_volley(world, chosen, kraken) if chosen else None
            if isinstance(volley, Volley) and (
                choice == GUNS or any(shot.gun.weapon.is_cannon for shot in volley.shots)
            ):
                self.volleys[choice] = volley
                options.append(Option(choice, label, f"{counted(len(volley.shots), 'weapon')} at half strength"))
        super().__init__(
            side_of(world, ship),
            f"emergency fire from {name_of(world, ship)} at {name_of(world, kraken)}?",
            [*options, Option(HOLD_FIRE, "Hold fire")],
            "emergency-fire",
            rule=BITE_RULE,
            hint="It is free, and comes before the bite.",
            subject=ship,
        )

    def foresee(self, answer: Pick) -> Preview:
        return preview_volley(self.world, self.volleys[answer.option]) if answer.option in self.volleys else Preview()


def power_bite(world: World, kraken: str, target: str) -> Procedure:
    name, prey = name_of(world, kraken), name_of(world, target)
    yield Note(BITE_RULE, f"{name} lunges at {prey}", "action")
    decision = EmergencyFire(world, target, kraken)
    if volley := decision.volleys.get((yield from decision).option):
        yield from resolve(world, target, fire_all(volley))
    if is_afloat(world, kraken) and is_afloat(world, target):
        world.set(kraken, Holding(target, player_turn(world)))
        yield Note(
            BITE_RULE, f"{name} bites into {prey}", "action", (Cue("strike", (at_of(world, target),), 1),), by=(kraken,)
        )
        yield from resolve(world, kraken, bite(Scene(), victim_of(world, target), BITE_RULE))


def clings(world: World, ship: str) -> bool:
    """Whether it has a hold that it may keep in place of moving."""
    return world.has(ship, Holding) and order_of(world, ship) != "all-ahead-full"


def drag_along(world: World, ship: str, before: Placement, moved: float) -> list[Cue]:
    """Kraken keep their places on a hull that has moved, and so do any that have hold of them."""
    cues, carriers, carried = [], [(ship, before)], {ship}
    width, depth = world.setup.scenario.table.size
    for carrier, was in carriers:
        now = world.get(carrier, Placement)
        swing = turn(was.facing, now.facing)
        for kraken, hold in world.each(Holding):
            if hold.victim == carrier and kraken not in carried:
                old = world.get(kraken, Placement)
                x, y = offset(now.at, swing, (old.at[0] - was.at[0], old.at[1] - was.at[1]))
                at = max(0, min(width, x)), max(0, min(depth, y))
                world.set(kraken, Placement(at, (old.facing + swing) % 360), Way(moved))
                cues.append(Cue("glide", (old.at, at), piece=kraken))
                carriers.append((kraken, old))
                carried.add(kraken)
    return cues


class Jaws(EachOnce):
    name = "jaws"

    def due(self, world: World) -> Iterable[str]:
        held = world.each(Holding)
        return [it for it, hold in held if side_of(world, it) == active_side(world) and hold.since < player_turn(world)]

    def run(self, world: World, entity: str) -> Procedure:
        victim = victim_of(world, world.get(entity, Holding).victim)
        name = name_of(world, entity)
        if (yield from Check(f"{name} keeps its hold on", HOLD_RULE, HOLD_NEED)):
            yield Note(
                HOLD_RULE,
                f"{name} tears at {victim.name}",
                "action",
                (Cue("strike", (victim.base.at,), 1),),
                by=(entity,),
            )
            yield from resolve(world, entity, bite(Scene(), victim, HOLD_RULE))
        else:
            world.drop(entity, Holding)
            yield Note(HOLD_RULE, f"{name} loses its hold on {victim.name}")
