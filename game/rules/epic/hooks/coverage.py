"""This rule set's answers to the coverage table's questions. Fire is as on Advance, or Sustained Fire if indirect."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress

from msgspec.structs import replace

from game.dice.expressions import parse
from game.dice.rolls import Rolls, Total
from game.engine.components import Placement, name_of, solid_bases
from game.engine.decisions import Option, Refusal
from game.engine.hooks import coverage as table
from game.engine.hooks.coverage import Attack, Caught, Coverage, Harm, Knob, Landing, Move, Shot, Stock
from game.engine.views import Line, Mood
from game.engine.world import World
from game.geometry.plane import step
from game.geometry.reach import Gait, Mover
from game.geometry.shapes import Shape
from game.geometry.sight import Obstacle
from game.geometry.templates import Template
from game.rules.common.hitting import modified, need_text
from game.rules.epic.components import Aboard, Health, Magazine, Morale, PowerFields, Wreck
from game.rules.epic.damage.hits import SHOOTING, Tally, Target, Toll
from game.rules.epic.deployment import ClearTable
from game.rules.epic.morale import breaking_point, most_shields
from game.rules.epic.movement.contact import ASSAULT_RANGE
from game.rules.epic.movement.room import in_the_way, radius_of
from game.rules.epic.movement.walks import Column
from game.rules.epic.orders import ORDERS, is_immobile
from game.rules.epic.orders import RULE as ORDER_RULE
from game.rules.epic.profiles import Entry
from game.rules.epic.shooting import barrages
from game.rules.epic.shooting.guns import INDIRECT_MINIMUM, Gun, crew_of, fire_zone, guns_of, missile_guns, missiles_of
from game.rules.epic.shooting.salvos import Fire
from game.rules.epic.shooting.volleys import Aim, Volley, plan_volley, silenced
from game.rules.epic.terrain import obstacles
from game.rules.epic.units import (
    all_units,
    base,
    bases,
    codex,
    enemy_units,
    flies,
    formation_of,
    listing_of,
    living,
    morale_of,
    parts_of,
    profile_of,
    section_name,
    sections_of,
    title,
    units_on,
    whole,
)

_INDIRECT = " indirect"
_SHIELDS, _MARKERS = "shields", "markers "
_SHIELD_WORTH = 0.25  # of a point of damage, since shields come back


def cluster(extras: int) -> Template:
    """A barrage's templates in a row, which is one of the ways that they may be laid."""
    spots = tuple(step((0, 0), side, 2 * barrages.TEMPLATE.radius) for side in (90, -90)[:extras])
    return replace(barrages.TEMPLATE, name=f"Barrage, {extras + 1} template{'s' * bool(extras)}", extras=spots)


def _armoury(world: World, piece: str) -> dict[str, Gun]:
    """By id. A launcher offers each kind of missile that it holds or, if it is not yet loaded, could hold."""
    found = {}
    for unit in (unit for unit in units_on(world, piece) if not world.get(unit, Health).fate):
        launcher = profile_of(world, unit).launcher
        stock = missiles_of(world, unit) if world.has(unit, Magazine) or not launcher else launcher.missiles * 2
        missiles = missile_guns(world, unit, list(dict.fromkeys(stock)))
        for gun in (
            *guns_of(world, unit, resting=True),
            *(gun for rider in crew_of(world, unit) for gun in guns_of(world, rider, piece)),
            *(replace(m, count=min(2, stock.count(m.id))) for m in missiles),
        ):
            found[f"{gun.unit} {gun.id} {gun.arc}"] = gun
    return found


def _firer(world: World, gun: Gun) -> str:
    """Passengers shoot with the section that carries them."""
    aboard = world.find(gun.unit, Aboard)
    return formation_of(world, aboard.carrier if aboard else gun.unit)


class EpicCoverage(Coverage):
    partly_under = 1.0

    def guns(self, world: World, piece: str) -> Sequence[table.Gun]:
        guns = []
        for key, gun in _armoury(world, piece).items():
            formation, weapon = _firer(world, gun), gun.weapon
            name = (
                f"{gun.count} x " * (gun.count > 1)
                + weapon.name
                + f" ({gun.arc})" * (gun.arc in ("left", "right", "rear"))
            )
            extras = barrages.row_for(codex(world), round(gun.count * parse(weapon.barrage or "0").mean)).templates
            is_missile, refusal = bool(profile_of(world, gun.unit).launcher), silenced(world, formation)
            resting = not is_missile and gun not in guns_of(world, gun.unit, piece)
            direct = table.Gun(
                piece,
                key,
                name,
                fire_zone(world, gun),
                cluster(extras) if weapon.barrage else None,
                idle=refusal.text if refusal else "It is reloading." * resting,
                mount=gun.unit if is_missile else key,
                group=formation if sections_of(world, formation) else "",
            )
            guns.append(direct)
            if "indirect" in weapon.traits:
                zone = fire_zone(world, gun, indirect=True)
                guns.append(replace(direct, id=key + _INDIRECT, name=f"{name}, indirect", zone=zone, indirect=True))
        return guns

    def obstacles(self, world: World, piece: str) -> Sequence[Obstacle]:
        return obstacles(world, piece)

    def models(self, world: World) -> Sequence[str]:
        return [piece for piece in super().models(world) if not world.has(piece, Wreck)]

    def volley(self, world: World, piece: str, target: str) -> Sequence[table.Gun]:
        """Of the guns that share a mount, the first that can fire at the target."""
        mounts: dict[tuple[str, str], list[table.Gun]] = {}
        for gun in super().volley(world, piece, target):
            mounts.setdefault((gun.piece, gun.mount), []).append(gun)

        def bears(gun: table.Gun) -> bool:
            return isinstance(_plan(world, [gun], table.Aim(target)), Volley)

        return [next(filter(bears, guns), guns[0]) if len(guns) > 1 else guns[0] for guns in mounts.values()]

    def attack(self, world: World, guns: Sequence[table.Gun], aim: table.Aim) -> Attack | Refusal:
        by_formation: dict[str, list[table.Gun]] = {}
        for gun in guns:
            by_formation.setdefault(gun.group or formation_of(world, gun.piece), []).append(gun)
        plans = [_plan(world, each, aim) for each in by_formation.values()]
        volleys = [plan for plan in plans if isinstance(plan, Volley)]
        refusals = tuple(plan for plan in plans if isinstance(plan, Refusal))
        if not volleys:
            return refusals[0] if refusals else Refusal(SHOOTING, "There is nothing to fire.")
        targets = {each.body.id: each for volley in volleys for each in volley.fire.targets}
        parts = parts_of(world, formation_of(world, aim.piece))
        left = sum(profile_of(world, u).capacity - world.get(u, Health).damage for p in parts for u in living(world, p))
        engine = profile_of(world, aim.piece).engine
        noun = "damage" if engine else "killed"
        outcomes: list[tuple[str, Mood]] = [
            ("No losses", "plain"),
            (f"1 or 2 {noun}", "damage"),
            (f"3 or more {noun}", "damage"),
        ]

        def outcome(toll: Toll) -> int:
            lost = sum(count for formation, count in toll.losses if formation in parts)
            return 3 if lost >= left else min(2, (lost + 1) // 2)

        worth = {piece: _worth(world, piece) for piece in targets}
        return Attack(
            start=Toll(),
            shots=tuple(
                Shot(_label(world, each), partial(_fire, each.fire), tuple(_working(each.fire))) for each in volleys
            ),
            harm=partial(_harm, targets, worth),
            outcomes=[*outcomes, ("Destroyed", "kill")],
            outcome=outcome,
            unit="damage points" if engine else "casualties",
            left_out=refusals,
            key=tuple(_key(volley.fire) for volley in volleys),
        )

    def templates(self, world: World) -> Sequence[Template]:
        return [cluster(extras) for extras in sorted({row.templates for row in codex(world).barrage})]

    def landing(self, world: World, gun: table.Gun, aim: table.Aim) -> Callable[[], Rolls[Landing]] | Refusal:
        volley = _plan(world, [gun], aim)
        if isinstance(volley, Refusal):
            return volley
        barrage = volley.fire.barrage
        assert barrage is not None

        def land() -> Rolls[Landing]:
            count = barrage.row((yield from Total("Barrage points", barrage.rule, barrage.points))).templates + 1
            shapes = tuple(barrages.TEMPLATE.laid(centre) for centre in barrage.centres[:count])
            return Landing(shapes, f"{count} template{'s' * (count > 1)}")

        return land

    def caught(self, world: World, piece: str, shapes: Sequence[Shape], aim: table.Aim | None) -> Caught:
        return Caught("full" if any(shape.covers(base(world, piece)) for shape in shapes) else "partial", 1)

    def reach(self, world: World, piece: str) -> Sequence[Move]:
        formation, profile, place = formation_of(world, piece), profile_of(world, piece), world.get(piece, Placement)
        speed = 0 if is_immobile(world, formation) else profile.speed
        column = Column(world, [piece], 3 * speed)
        mover = Mover(
            column.ground(piece, place.at), place.at, place.facing, taken=(*column.taken, *column.zones.values())
        )
        moves = [Move(ORDERS["sustained"].label, ORDER_RULE, mover, Gait(0))]
        for kind in (ORDERS[order] for order in ("advance", "double", "march") if speed):
            moves.append(Move(kind.label, ORDER_RULE, mover, Gait(kind.moves * speed), fires=kind.to_hit is not None))
        if speed:
            gait, touch = (
                Gait(speed * (1 + ("infiltrator" in profile.abilities))),
                radius_of(world, piece) + ASSAULT_RANGE,
            )
            moves.append(Move("Engage", "epic.base.assault", mover, gait, touch, fires=False))
        return moves

    def stock(self, world: World) -> Sequence[Stock]:
        book = codex(world)
        return [
            Stock(key, book.forces[listing.force].name, Entry(profile=key, name=listing.name))
            for key, listing in book.formations.items()
            if all(book.units[unit].kind != "aircraft" for unit in listing.units)
        ]

    def knobs(self, world: World, piece: str) -> Sequence[Knob]:
        formation, profile, knobs = formation_of(world, piece), profile_of(world, piece), []
        if most := most_shields(world, piece, formation) or parse(profile.power_fields or "0").highest:
            label = "Power fields" if profile.power_fields else "Void shields"
            knobs.append(Knob(_SHIELDS, label, _numbers(most), str(world.get(piece, Health).shields)))
        for part in parts_of(world, formation):
            label = f"{section_name(world, part)} markers" if sections_of(world, part) else "Blast markers"
            most = max(breaking_point(world, part) - 1, morale_of(world, part).markers)
            knobs.append(Knob(_MARKERS + part, label, _numbers(most), str(morale_of(world, part).markers)))
        return [knob for knob in knobs if len(knob.options) > 1]

    def adjust(self, world: World, piece: str, knob: str, option: str) -> None:
        if knob != _SHIELDS:
            world.set(knob.removeprefix(_MARKERS), Morale(int(option)))
            return
        world.set(piece, replace(world.get(piece, Health), shields=int(option)))
        if profile_of(world, piece).power_fields:
            world.set(piece, PowerFields(int(option)))

    def objection(self, world: World, piece: str) -> str:
        grounded = not flies(world, formation_of(world, piece))
        barrier = in_the_way(world, piece, base(world, piece), solid_bases(world)) if grounded else None
        return f"{name_of(world, piece)} cannot stand in {barrier.name}" if barrier and barrier.id else ""

    def make_ready(self, world: World) -> None:
        ClearTable().mark_handled(world)


def _numbers(most: int) -> tuple[Option, ...]:
    return tuple(Option(str(number), str(number)) for number in range(most + 1))


def _plan(world: World, guns: Sequence[table.Gun], aim: table.Aim) -> Volley | Refusal:
    own = [_armoury(world, gun.piece)[gun.id.removesuffix(_INDIRECT)] for gun in guns]
    if aim.piece not in enemy_units(world, own[0].unit):
        return Refusal(SHOOTING, "Choose an enemy unit on the ground.")
    shapes = bases(world, formation_of(world, aim.piece))
    far_enough = [any(gun.zone.judge(shape, 0, ()).fault != "too close" for shape in shapes) for gun in guns]
    own = list(compress(own, far_enough))
    if not own:
        return Refusal(SHOOTING, f"Indirect fire has a minimum range of {INDIRECT_MINIMUM}cm.")
    at, engine = aim.at or base(world, aim.piece).at, profile_of(world, aim.piece).engine
    order = "sustained" if any(gun.indirect for gun in guns) else "advance"
    choice = Aim(formation_of(world, aim.piece), at, engine, bonus=False)
    return plan_volley(world, [_firer(world, own[0])], order, choice, own)


def _label(world: World, volley: Volley) -> str:
    names = {gun.weapon.name for gun in volley.guns}
    return names.pop() if len(names) == 1 else title(world, volley.formation)


def _fire(fire: Fire, toll: Toll) -> Rolls[Toll]:
    outcome = yield from fire.resolve(Tally(toll))
    return replace(outcome.toll, markers=())


def _working(fire: Fire) -> Iterator[Line]:
    for salvo in fire.salvos:
        yield Line(f"{salvo.shots} x {salvo.label}", need_text(modified(salvo.need, salvo.modifiers)), salvo.rule)
    if fire.barrage:
        yield Line(fire.barrage.label, f"{fire.barrage.points}BP", fire.barrage.rule)


def _key(fire: Fire) -> object:
    def seen(targets: Sequence[Target]) -> object:
        return tuple(
            (each.body.id, each.covered, each.cover_save, tuple(p.start for p in each.parts)) for each in targets
        )

    barrage = fire.barrage and (
        fire.barrage.points,
        fire.barrage.modifiers,
        fire.barrage.hit,
        seen(fire.barrage.nearby),
    )
    return barrage, tuple((each.need, each.shots, each.modifiers, each.hit, seen(each.targets)) for each in fire.salvos)


def _worth(world: World, piece: str) -> float:
    """The cost of one point of its capacity."""
    formation = whole(world, formation_of(world, piece))
    units = all_units(world, formation)
    return listing_of(world, formation).points / sum(profile_of(world, unit).capacity for unit in units)


def _harm(targets: Mapping[str, Target], worth: Mapping[str, float], toll: Toll) -> dict[str, Harm]:
    tally, harm = Tally(toll), {}
    for piece, target in targets.items():
        damage = sum(tally.health(part).damage - part.start.damage for part in target.parts)
        shields = target.body.start.shields - tally.health(target.body).shields
        if damage or shields:
            loss = worth[piece] * (damage + _SHIELD_WORTH * shields)
            harm[piece] = Harm(damage, not tally.alive(target), shields, shields, loss)
    return harm
