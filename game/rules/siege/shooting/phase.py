"""The Shooting phase: pick a unit, then its target. Interceptors fire at the end of the enemy's Movement phase."""

from collections.abc import Iterable, Sequence

from game.dice.rolls import Check
from game.engine.answers import Pick, Settings, Spot
from game.engine.components import Member, Placement, active_side, group_of, name_of, side_of
from game.engine.decisions import Choose, Dial, Option, Place, Refusal
from game.engine.events import Note
from game.engine.overlays import Overlay
from game.engine.turns import EachOnce, Procedure
from game.engine.views import Preview
from game.engine.world import World, derived
from game.geometry.plane import Point, distance
from game.geometry.shapes import Shape
from game.rules.common.activation import Activations
from game.rules.common.components import Acted
from game.rules.siege.components import (
    ATTACKER,
    Arrived,
    Damage,
    Figure,
    Fired,
    FiredAt,
    Landed,
    NoCharge,
    Post,
    Section,
    Zooming,
)
from game.rules.siege.damage.toll import SHOOTING
from game.rules.siege.fortress.layout import in_fortress
from game.rules.siege.models import Body, afflict, bodies, living, model_of, passengers, units
from game.rules.siege.sheets import weapon_summary
from game.rules.siege.shooting.barrels import FLAME_LENGTH, Barrel, barrels, guns_of, must_hold_fire, saboteur, stand_of
from game.rules.siege.shooting.previews import arc_marks, preview_volley
from game.rules.siege.shooting.volleys import BARRAGE, BARRAGE_GUNS, Manner, Volley, battery, fire_volley, plan_volley

HOLD, ALL, LIGHT, SECOND_SHOT = "hold", "all", "light", "siege.flyers.interceptor"
_NEAR_ENOUGH = 1.5  # a click this close to an enemy means that enemy
_IDEAS = 6


class Shoot(Place):
    def __init__(self, world: World, group: str) -> None:
        self.world, self.ready = world, barrels(world, group)
        stand = stand_of(world, group)
        assert stand is not None
        self.stand = stand
        self._plans: dict[object, Volley | Refusal] = {}
        options = self._choices(group)
        dials = [Dial("weapon", "Fire", tuple(options))] * (len(options) > 1)
        prompt, exits = f"choose a target for {name_of(world, group)}", [Option(HOLD, "Hold fire")]
        super().__init__(stand.side, prompt, rule=SHOOTING, subject=group, exits=exits, dials=dials)

    def _choices(self, group: str) -> list[Option]:
        options = [Option(ALL, "Everything", "All that bear on the target")]
        weapons = {gun.index: gun.weapon for gun in self.ready}
        at_keyhole = self.stand.kind == "walker" and any("keyholes" in gun.via for gun in self.ready)
        if at_keyhole:
            options = [Option(ALL, "As many as bear", "Through a keyhole, the best one for the target")]
        if self.stand.kind == "titan" or (at_keyhole and len(weapons) > 1):
            options += [Option(str(index), it.name, weapon_summary(it)) for index, it in weapons.items()]
        elif "artillery" in self.stand.model.rules:
            short = len(battery(self.world, group)) < BARRAGE_GUNS
            refusal = Refusal(BARRAGE, "A barrage takes three guns that have yet to fire.") if short else None
            options.append(Option("barrage", "Barrage", "Three guns, at -1 Strength", refusal=refusal))
        elif 0 < sum(map(allows_charge, self.ready)) < len(self.ready) and self.stand.kind == "infantry":
            options.append(Option(LIGHT, "Pistols and assault weapons", "It may still charge"))
        return options

    def guns(self, settings: Settings) -> list[Barrel]:
        choice = self.setting(settings, "weapon")
        if choice.isdecimal():
            return [gun for gun in self.ready if gun.index == int(choice)]
        return [gun for gun in self.ready if choice != LIGHT or allows_charge(gun)]

    def plan(self, answer: Spot) -> Volley | Refusal:
        world, piece = self.world, answer.piece
        if piece is None and not (answer.at and Shape(answer.at, 0).inside(world.setup.scenario.table.size)):
            return Refusal(SHOOTING, "Choose a target on the table.")
        if piece is not None and not (world.has(piece, Member) and world.has(piece, Placement)):
            return Refusal(SHOOTING, "Choose an enemy on the table.")
        target, choice = group_of(world, piece) if piece else "", self.setting(answer.settings, "weapon")
        if (key := (target, answer.at, choice)) not in self._plans:
            manner: Manner = "barrage" if choice == "barrage" else "aimed"
            self._plans[key] = plan_volley(world, self.subject, self.guns(answer.settings), target, answer.at, manner)
        return self._plans[key]

    def aim(self, cursor: Point, piece: str | None, facing: float | None, settings: Settings) -> Spot | None:
        enemies = {
            p: base for it in bodies(self.world).values() if it.side != self.player for p, base in it.bases.items()
        }
        if piece not in enemies:
            if any("free-aim" in gun.weapon.rules for gun in self.ready):
                return Spot(at=cursor, settings=dict(settings))
            piece = min(enemies, key=lambda enemy: enemies[enemy].distance_to(cursor), default=None)
            if piece is None or enemies[piece].distance_to(cursor) > _NEAR_ENOUGH:
                return None
        if self.world.has(piece, Section):
            return Spot(at=(round(cursor[0] * 2) / 2, round(cursor[1] * 2) / 2), piece=piece, settings=dict(settings))
        at = enemies[piece].at if any(gun.weapon.blast for gun in self.ready) else None
        return Spot(at=at, piece=piece, settings=dict(settings))

    def refuse(self, answer: Spot) -> Refusal | None:
        plan = self.plan(answer)
        return plan if isinstance(plan, Refusal) else None

    def foresee(self, answer: Spot) -> Preview:
        plan = self.plan(answer)
        if isinstance(plan, Refusal):
            return Preview(target=answer.piece if answer.piece and self.world.has(answer.piece, Member) else "")
        return preview_volley(self.world, plan)

    def guides(self, settings: Settings) -> tuple[Overlay, ...]:
        return arc_marks(self.world, self.guns(settings))

    def ideas(self) -> Sequence[Spot]:
        reach = max((gun.zone.long for gun in self.ready), default=0)
        near = sorted(in_range(self.world, self.stand, reach), key=lambda it: distance(it.at, self.stand.at))
        spots = [Spot(piece=it.first) for it in near[:: 1 + len(near) // _IDEAS]]
        others = [option.id for dial in self.dials for option in dial.options[1:2] if option.refusal is None]
        return [*spots, *(Spot(piece=spot.piece, settings={"weapon": it}) for spot in spots[:2] for it in others)]


def allows_charge(gun: Barrel) -> bool:
    return gun.weapon.type in ("pistol", "assault")


def in_range(world: World, stand: Body, reach: float) -> Iterable[Body]:
    """The enemies that may be in range, by a quick test."""
    reach += stand.radius + (3 if world.has(stand.group, Post) else 0)
    return (it for it in bodies(world).values() if it.side != stand.side and it.near(stand.at, reach))


def shoot_with(world: World, group: str) -> Procedure:
    decision = Shoot(world, group)
    answer = yield from decision
    if isinstance(answer, Pick):
        world.set(group, Acted())
        return
    volley = decision.plan(answer)
    assert isinstance(volley, Volley)
    if decision.stand.kind == "titan":
        world.set(group, Fired((*(world.find(group, Fired) or Fired()).guns, *(gun.index for gun in volley.guns))))
    if decision.stand.kind != "titan" or not barrels(world, group):
        for gun in volley.guns:
            world.set(group_of(world, gun.piece), Acted())
    for gun in volley.guns:
        model = model_of(world, gun.piece)
        if model.kind == "infantry" and "relentless" not in model.rules and not allows_charge(gun):
            world.set(group, NoCharge(SHOOTING, "it fired rapid fire or heavy weapons"))
    world.set(group, FiredAt((*(world.find(group, FiredAt) or FiredAt()).groups, volley.target)))
    yield from fire_volley(world, volley)


@derived(Damage, Figure)
def longest_range(world: World, group: str) -> float:
    weapons = (weapon for piece in living(world, group) for _, _, weapon in guns_of(world, piece))
    return max((FLAME_LENGTH if weapon.template else weapon.range for weapon in weapons), default=0)


class Shooting(Activations):
    name = activity = "shooting"
    prompt = "choose a unit to shoot"
    rule = SHOOTING

    def options(self, world: World) -> tuple[Sequence[Option], int]:
        options = []
        for stand in units(world, active_side(world)):
            for group in (stand.group, *(passengers(world, stand.group) if stand.model.fire_points else ())):
                refusal = _cannot_shoot(world, group, stand)
                options.append(Option(group, name_of(world, group), "", tuple(stand.bases), refusal))
        return options, sum(option.refusal is None for option in options)

    def activate(self, world: World, group: str) -> Procedure:
        return shoot_with(world, group)


def _cannot_shoot(world: World, group: str, stand: Body) -> Refusal | None:
    if world.has(group, Acted):
        return Refusal(SHOOTING, f"{name_of(world, group)} has had its turn to shoot.")
    reach = longest_range(world, group)
    if not reach or not any(in_range(world, stand, reach)):
        return Refusal(SHOOTING, f"{name_of(world, group)} has nothing in range.")
    return must_hold_fire(world, group)


class Silenced(EachOnce):
    """Opens the phase, so that the log says why an emplacement does not fire."""

    name = "silenced"

    def run(self, world: World, entity: str) -> Procedure:
        for gun in units(world, active_side(world)):
            if "emplacement" in gun.model.rules and (piece := saboteur(world, gun)):
                text = f"{name_of(world, group_of(world, piece))} keeps {name_of(world, gun.group)} silent"
                yield Note("siege.emplacement.disabled", text)


class Interceptors(EachOnce):
    name = "interceptors"

    def due(self, world: World) -> Iterable[str]:
        if not _newcomers(world):
            return ()
        return [it.group for it in units(world, 1 - active_side(world)) if _interceptors(world, it.group)]

    def run(self, world: World, entity: str) -> Procedure:
        guns = [] if must_hold_fire(world, entity) else _interceptors(world, entity)
        plans = {group: plan_volley(world, entity, guns, group) for group in _newcomers(world) if guns}
        volleys = {group: plan for group, plan in plans.items() if isinstance(plan, Volley)}
        options = [Option(group, name_of(world, group), pieces=tuple(bodies(world)[group].bases)) for group in volleys]
        prompt, hold = (
            f"will {name_of(world, entity)} intercept?",
            Option(HOLD, "Hold fire", "It keeps its next turn's shot"),
        )
        answer = yield from Choose(side_of(world, entity), prompt, options, rule="siege.base.flyers", exits=[hold])
        if (target := answer.option) == HOLD:
            return
        body = bodies(world)[target]
        by_air = body.kind == "flyer" or (world.find(target, Arrived) or Arrived("")).way == "deep-strike"
        landing = body.side == ATTACKER and by_air and in_fortress(world, body) and not world.has(target, Zooming)
        yield from fire_volley(world, volleys[target], "siege.base.flyers", "intercepts, firing")
        twice = landing and living(world, target) and (yield from Check("A second shot", SECOND_SHOT, 6))
        if twice and isinstance(again := plan_volley(world, entity, guns, target), Volley):
            yield from fire_volley(world, again, SECOND_SHOT, "fires again")
        afflict(world, entity, *(f"spent {gun.index}" for gun in guns))


def _interceptors(world: World, group: str) -> list[Barrel]:
    if not any(
        "interceptor" in weapon.rules for piece in living(world, group) for _, _, weapon in guns_of(world, piece)
    ):
        return []
    return [gun for gun in barrels(world, group) if "interceptor" in gun.weapon.rules]


def _newcomers(world: World) -> list[str]:
    """Units that have just arrived from reserve, and flyers that have just come to hover in the fortress."""
    groups = dict.fromkeys((*world.having(Arrived), *world.having(Landed)))
    return [group for group in groups if group in bodies(world)]
