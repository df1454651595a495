"""The Shooting phase: choosing a ship, its weapons and their target."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.dice.rolls import Against
from game.engine.answers import Pick, Settings, Spot
from game.engine.components import Placement, active_side, name_of, side_of
from game.engine.decisions import Dial, Option, Place, Refusal
from game.engine.events import Note
from game.engine.overlays import Area, Outline, Overlay, Trail
from game.engine.turns import Procedure
from game.engine.views import Preview
from game.engine.world import BATTLE, World, traced
from game.geometry.plane import TOLERANCE, Point, bearing, distance, step, turn
from game.rules.common.activation import Activations
from game.rules.common.components import Acted
from game.rules.common.wording import counted
from game.rules.fleet.components import Discipline, Fired, Firing, Torpedoes
from game.rules.fleet.damage.casualties import clear_wreckage, enact
from game.rules.fleet.ships import TWO_D6, afloat, at_of, disc_of, enemies_of, is_afloat, leadership_of
from game.rules.fleet.shooting.guns import Gun, guns_of, reach_words, silenced, unready
from game.rules.fleet.shooting.launches import preview_launch
from game.rules.fleet.shooting.previews import arc_marks, preview_volley
from game.rules.fleet.shooting.sightings import TARGET_RULE, bears, nearer_enemy, not_a_target, salvoes_for, targets_of
from game.rules.fleet.shooting.volleys import Volley, fire_all, plan_volley
from game.rules.fleet.torpedoes import launch

ALL, DONE, LATER = "all", "done", "later"


@traced
def usable_guns(world: World, ship: str) -> list[Gun]:
    """Those that are ready, and have something to fire at. Torpedoes need no target."""
    if not is_afloat(world, ship) or world.has(ship, Acted) or silenced(world, ship):
        return []
    return [gun for gun in guns_of(world, ship) if not unready(world, gun) and _has_use(world, gun)]


def _has_use(world: World, gun: Gun) -> bool:
    if gun.weapon.kind == "torpedoes":
        return True
    return any(bears(world, gun, enemy) for enemy in enemies_of(world, gun.ship)) or bool(salvoes_for(world, gun))


def target_test(world: World, ship: str) -> Against:
    return Against("Leadership to choose its target:", TARGET_RULE, TWO_D6, leadership_of(world, ship), True)


class Fire(Place):
    def __init__(self, world: World, ship: str) -> None:
        self.world, self.place = world, world.get(ship, Placement)
        self.guns = {gun.id: gun for gun in guns_of(world, ship)}
        self.usable = usable_guns(world, ship)
        ready = [gun for gun in self.guns.values() if not unready(world, gun)]
        self.direct = [gun for gun in ready if gun.weapon.kind != "torpedoes"]
        idle = all(gun.weapon.kind == "torpedoes" for gun in self.usable)
        nothing = Refusal(TARGET_RULE, "No target.") if idle else None
        options = [Option(ALL, "All guns", "All that bear", refusal=nothing)]
        for gun in self.guns.values():
            detail = f"{gun.strength} {reach_words(gun)}"
            refusal = unready(world, gun) or (None if gun in self.usable else Refusal(gun.rule, "No target."))
            options.append(Option(gun.id, gun.name, detail, refusal=refusal))
        exits = [Option(DONE, "Hold fire")]
        if world.has(ship, Fired):
            exits.append(Option(LATER, "Another ship"))
        super().__init__(
            side_of(world, ship),
            f"fire {name_of(world, ship)}",
            rule=TARGET_RULE,
            hint="Ignoring the nearest ship takes a Leadership test.",
            subject=ship,
            exits=exits,
            dials=[Dial("weapon", "Weapon", tuple(options))],
        )

    def chosen(self, settings: Settings) -> list[Gun]:
        choice = self.setting(settings, "weapon")
        return self.direct if choice == ALL else [self.guns[choice]]

    def tubes(self, settings: Settings) -> Gun | None:
        gun = self.chosen(settings)[0]
        return gun if gun.weapon.kind == "torpedoes" else None

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot | None:
        if tubes := self.tubes(settings):
            zone, at = tubes.zone(self.place), self.place.at
            off = turn(zone.facing, bearing(at, cursor)) if distance(at, cursor) > TOLERANCE else 0
            heading = zone.facing + max(-zone.width / 2, min(zone.width / 2, off))
            return Spot(step(at, heading, max(1, distance(at, cursor))), settings=dict(settings))
        world = self.world
        if not_a_target(world, self.subject, piece):  # bases overlap freely, so an enemy may lie under a friend
            under = (enemy for enemy in enemies_of(world, self.subject) if disc_of(world, enemy).contains(cursor))
            piece = min(under, key=lambda enemy: distance(cursor, at_of(world, enemy)), default=piece)
        if piece and piece != self.subject and (is_afloat(world, piece) or world.has(piece, Torpedoes)):
            return Spot(piece=piece, settings=dict(settings))
        return None

    def heading(self, tubes: Gun, answer: Spot) -> float | Refusal:
        zone, heading = tubes.zone(self.place), answer.facing
        if answer.at and distance(answer.at, self.place.at) > TOLERANCE:
            heading = bearing(self.place.at, answer.at)
        if heading is None:
            return Refusal(tubes.rule, "Torpedoes need a point to fly towards.")
        if abs(turn(zone.facing, heading)) > zone.width / 2 + TOLERANCE:
            return Refusal(
                tubes.rule, "Torpedoes must be launched within their arc.", (Trail("fault", zone.arc_edges()),)
            )
        return heading

    def volley(self, answer: Spot) -> Volley | Refusal:
        world, ship, target = self.world, self.subject, answer.piece
        if refusal := not_a_target(world, ship, target):
            return refusal
        assert target is not None
        volley = plan_volley(world, self.chosen(answer.settings), target)
        tested = world.find(ship, Discipline)
        if isinstance(volley, Refusal) or (tested and tested.passed):
            return volley
        nearer = [nearer_enemy(world, shot.gun, target) for shot in volley.shots]
        if not any(nearer):
            return volley
        if tested is None:
            return replace(volley, test=target_test(world, ship))
        if free := tuple(shot for shot, other in zip(volley.shots, nearer, strict=True) if not other):
            return replace(volley, shots=free)
        text = f"{name_of(world, ship)} failed its test, and {name_of(world, nearer[0])} is nearer."
        return Refusal(TARGET_RULE, text, (Outline("fault", disc_of(world, nearer[0])),))

    def refuse(self, answer: Spot) -> Refusal | None:
        tubes = self.tubes(answer.settings)
        result = self.heading(tubes, answer) if tubes else self.volley(answer)
        return result if isinstance(result, Refusal) else None

    def foresee(self, answer: Spot) -> Preview:
        if tubes := self.tubes(answer.settings):
            heading = self.heading(tubes, answer)
            return (
                Preview() if isinstance(heading, Refusal) else preview_launch(self.world, tubes, self.place.at, heading)
            )
        volley = self.volley(answer)
        if isinstance(volley, Refusal):
            return Preview(target=answer.piece if answer.piece and is_afloat(self.world, answer.piece) else "")
        return preview_volley(self.world, volley)

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        if tubes := self.tubes(settings):
            return (Area("arc", tubes.zone(self.place).area()),)
        return tuple(arc_marks(self.world, self.chosen(settings), self.place))

    def ideas(self) -> Sequence[Spot]:
        world, ideas = self.world, []
        for gun in self.usable:
            settings = {"weapon": gun.id}
            if gun.weapon.kind == "torpedoes":
                middle = gun.zone(self.place).facing
                ideas += [Spot(step(self.place.at, middle + off, 4), settings=settings) for off in (0, -30, 30)]
                continue
            for target in (*targets_of(world, gun)[:3], *salvoes_for(world, gun)[:1]):
                ideas += [
                    spot for spot in (Spot(piece=target), Spot(piece=target, settings=settings)) if spot not in ideas
                ]
        return ideas


class Shooting(Activations):
    name = activity = "shooting"
    prompt = "choose a ship to fire"
    rule = TARGET_RULE

    def process(self, world: World) -> Procedure | None:  # type: ignore[override]
        firing = world.find(BATTLE, Firing)
        if firing and usable_guns(world, firing.ship):
            return self.activate(world, firing.ship)
        return super().process(world)

    def options(self, world: World) -> tuple[Sequence[Option], int]:
        options = []
        for ship in afloat(world, active_side(world)):
            guns, name = usable_guns(world, ship), name_of(world, ship)
            why = "has finished firing" if world.has(ship, Acted) else "has no ready weapon with a target"
            refusal = None if guns else silenced(world, ship) or Refusal(TARGET_RULE, f"{name} {why}.")
            options.append(Option(ship, name, counted(len(guns), "weapon"), (ship,), refusal))
        return options, sum(option.refusal is None for option in options)

    def activate(self, world: World, group: str) -> Procedure:
        decision = Fire(world, group)
        answer = yield from decision
        if isinstance(answer, Pick):
            world.drop(BATTLE, Firing)
            if answer.option == DONE:
                world.set(group, Acted())
            return
        world.set(BATTLE, Firing(group))
        if tubes := decision.tubes(answer.settings):
            heading = decision.heading(tubes, answer)
            assert not isinstance(heading, Refusal)
            _mark_fired(world, [tubes])
            yield from launch(world, tubes, heading)
            return
        volley = decision.volley(answer)
        assert isinstance(volley, Volley)
        if volley.test:
            passed = yield from volley.test
            world.set(group, Discipline(passed))
            if not passed:
                yield Note(TARGET_RULE, f"{name_of(world, group)} must fire at the nearest enemy this turn")
                return
        _mark_fired(world, [shot.gun for shot in volley.shots])
        yield from enact(world, group, fire_all(volley))
        yield from clear_wreckage(world)


def _mark_fired(world: World, guns: Sequence[Gun]) -> None:
    ship = guns[0].ship
    world.set(ship, Fired((*(world.find(ship, Fired) or Fired(())).guns, *(gun.id for gun in guns))))
