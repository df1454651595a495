"""The coverage table's questions, answered by the referee's own code."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import shapely
from msgspec.structs import replace

from game.dice.rolls import Rolls
from game.engine.components import Objective, Placement, Side, base_of, group_of, name_of
from game.engine.decisions import Option, Refusal
from game.engine.hooks.coverage import Aim, Attack, Caught, Coverage, Gun, Harm, Knob, Landing, Move, Shot, Stock
from game.engine.world import World, derived
from game.geometry.grids import Floats
from game.geometry.plane import Point, distance
from game.geometry.reach import Gait, Mover
from game.geometry.routes import Ground
from game.geometry.shapes import Shape
from game.geometry.sight import Obstacle
from game.geometry.templates import Template, under
from game.rules.siege.army.entries import Entry
from game.rules.siege.army.muster import build_fortress
from game.rules.siege.components import DEFENDER, Figure, Level, Post, Section, Zooming
from game.rules.siege.damage.harm import victims_of
from game.rules.siege.damage.toll import Toll
from game.rules.siege.fortress.garrisons import cannot_hold, posted, take_post
from game.rules.siege.fortress.layout import area, face, first_wall, section_at, standing
from game.rules.siege.models import Body, bodies, codex, damage_of, everyone, model_of, wound_worth, wounds_left
from game.rules.siege.movement.driving import Drive
from game.rules.siege.movement.marching import March
from game.rules.siege.movement.room import fixtures
from game.rules.siege.profiles import Weapon
from game.rules.siege.shooting.barrels import Barrel, barrels, must_hold_fire
from game.rules.siege.shooting.cover import FLOODLIT, GATE_COVER_RANGE
from game.rules.siege.shooting.previews import outcomes_for, salvo_lines
from game.rules.siege.shooting.salvos import FLAME, Salvo
from game.rules.siege.shooting.targets import barred_ground, is_indirect, obstacles
from game.rules.siege.shooting.volleys import Volley, plan_volley

_SHELVES = {
    "infantry": "Models", "vehicle": "Vehicles", "flyer": "Vehicles", "walker": "Walkers and Titans",
    "titan": "Walkers and Titans", "gun": "Guns", "building": "Fortress", "section": "Fortress",
}  # fmt: skip


def _template(weapon: Weapon) -> Template | None:
    return (
        FLAME if weapon.template else Template(f'{weapon.blast:g}" blast', weapon.blast / 2) if weapon.blast else None
    )


def _gun_id(barrel: Barrel) -> str:
    return f"{barrel.index}{'-keyhole' if 'keyholes' in barrel.via else ''}"


def _plan(world: World, guns: Sequence[Gun], aim: Aim) -> Volley | Refusal:
    group, wanted = group_of(world, guns[0].piece), {(gun.piece, gun.id) for gun in guns}
    chosen = [it for it in barrels(world, group, fresh=True) if (it.piece, _gun_id(it)) in wanted]
    return plan_volley(world, group, chosen, group_of(world, aim.piece) if aim.piece else "", aim.at)


class SiegeCoverage(Coverage):
    man_height = 1.3
    partly_under = 1.0

    def guns(self, world: World, piece: str) -> Sequence[Gun]:
        group, lone = group_of(world, piece), model_of(world, piece).kind == "infantry"
        idle = must_hold_fire(world, group)
        return [
            Gun(
                piece,
                _gun_id(it),
                it.weapon.name + " (keyhole)" * ("keyholes" in it.via),
                it.zone,
                _template(it.weapon),
                bands=(GATE_COVER_RANGE,) * any(gate.open for gate in standing(world).values()),
                indirect=is_indirect(it.weapon),
                idle=idle.text if idle and idle.rule != "siege.base.movement" else "",
                mount="hands" if lone else str(it.index),
                barred=barred_ground(world, group, it),
            )
            for it in barrels(world, group, fresh=True)
            if it.piece == piece
        ]

    def obstacles(self, world: World, piece: str) -> Sequence[Obstacle]:
        return obstacles(world)

    def attack(self, world: World, guns: Sequence[Gun], aim: Aim) -> Attack | Refusal:
        groups = dict.fromkeys(group_of(world, gun.piece) for gun in guns)
        plans = [_plan(world, [gun for gun in guns if group_of(world, gun.piece) == it], aim) for it in groups]
        volleys = [plan for plan in plans if isinstance(plan, Volley)]
        refusals = [plan for plan in plans if isinstance(plan, Refusal)]
        if not volleys:
            return refusals[0] if refusals else Refusal("siege.base.shooting", "There is nothing to fire.")
        salvos, target = [salvo for it in volleys for salvo in it.salvos], bodies(world)[group_of(world, aim.piece)]
        bars, outcome = outcomes_for(victims_of(world, target.bases))
        alike = tuple((it.weapon, it.shots, it.skill, it.hit.rules, tuple(salvo_lines(it))) for it in salvos)
        return Attack(
            start=Toll(),
            shots=tuple(Shot(it.weapon.name, partial(_fire, it), tuple(salvo_lines(it))) for it in salvos),
            harm=partial(_harm, world),
            outcomes=bars,
            outcome=outcome,
            unit="wounds" if target.kind == "infantry" else "hull points",
            left_out=(*refusals, *(refusal for it in volleys for refusal in it.left_out)),
            key=(target.model, damage_of(world, target.first), len(target.bases), alike),
        )

    def reach(self, world: World, piece: str) -> Sequence[Move]:
        group = group_of(world, piece)
        body, place = bodies(world)[group], world.get(piece, Placement)
        here = Mover(Ground(world.setup.scenario.table.size, (), 0), place.at, place.facing)
        still = Move("Stand still", "siege.base.movement", here, Gait(most=0))
        if (
            body.model.is_fixed
            or body.kind == "tunneller"
            or damage_of(world, piece).immobile
            or world.has(group, Post)
        ):
            return (still,)
        order = Drive(world, group, ()) if body.kind in ("vehicle", "flyer") else March(world, group, ())
        moves = [] if body.kind == "flyer" and "hover" not in body.model.rules else [still]
        for mode in (it for it in order.dials[0].options if it.refusal is None and it.id not in ("ram", "rush")):
            room, most = order.room(mode.id), order.budget(mode.id)
            mover = Mover(at=place.at, heading=place.facing, ground=room.ground, taken=room.taken)
            gait = Gait(most=most, least=18, turns=1, angle=90) if mode.id == "zoom" else Gait(most=most)
            moves.append(Move(mode.label, order.rule, mover, gait, fires=mode.id not in ("run", "flat-out")))
        return moves

    def stock(self, world: World) -> Sequence[Stock]:
        book = codex(world)
        squads = [Stock(key, "Squads", Entry(profile=key, name=it.name)) for key, it in book.squads.items()]
        lone = {
            key: it for key, it in book.models.items() if it.kind == "section" or (it.points and it.kind != "tunneller")
        }
        return squads + [Stock(key, _SHELVES[it.kind], Entry(profile=key, name=it.name)) for key, it in lone.items()]

    def templates(self, world: World) -> Sequence[Template]:
        return [*(Template(f'{size}" blast', size / 2) for size in (3, 5, 7, 10)), FLAME]

    def landing(self, world: World, gun: Gun, aim: Aim) -> Callable[[], Rolls[Landing]] | Refusal:
        volley = _plan(world, [gun], aim)
        if isinstance(volley, Refusal):
            return volley
        salvo = volley.salvos[0]

        def land() -> Rolls[Landing]:
            if salvo.weapon.template:
                return Landing((salvo.flame(),), "On target", gun.piece)
            end = yield from salvo.land()
            stopped = bool(end.wall or end.deck) and not is_indirect(salvo.weapon)
            event = "On target" if end.at == salvo.aim else "Stopped by the wall" if stopped else ""
            return Landing((Shape(end.at, salvo.weapon.blast / 2),), event)

        return land

    def caught(self, world: World, piece: str, shapes: Sequence[Shape], aim: Aim | None) -> Caught:
        group, base = group_of(world, piece), base_of(world, piece)
        reached = not world.has(group, Zooming)
        if post := world.find(group, Post):
            deck = world.get(post.section, Section).shape
            exposed = post.level == "top" or (aim is not None and aim.piece in bodies(world)[group].bases)
            reached = exposed and any(deck.distance_to(shape.at) <= 0.01 for shape in shapes)
        elif not world.has(piece, Section):
            reached &= any(shape.touches(base) and not first_wall(world, shape.at, base.at) for shape in shapes)
        whole = any(under(shape, base) == "full" for shape in shapes)
        return Caught("full" if whole else "partial", float(reached))

    def situations(self, world: World, gun: Gun, target: str, xs: Floats, ys: Floats) -> Iterable[Any]:
        fortress = area(world)
        masonry = shapely.union_all([section.shape.polygon for section in standing(world).values()])
        grounds = (fortress.polygon, fortress.grown(FLOODLIT), masonry.buffer(6.5))
        return [shapely.contains_xy(ground, xs, ys) for ground in grounds]

    def knobs(self, world: World, piece: str) -> Sequence[Knob]:
        knobs, shields = [], world.get(piece, Figure).shields
        if (section := world.find(piece, Section)) and section.kind == "gate":
            states = (Option("closed", "Closed"), Option("open", "Open"))
            knobs.append(Knob("gate", "Gate", states, "open" if section.open else "closed"))
        if shields:
            up = shields - damage_of(world, piece).shields_down
            knobs.append(
                Knob("shields", "Void shields", tuple(Option(str(n), str(n)) for n in range(shields + 1)), str(up))
            )
        if (whole := model_of(world, piece).wounds) > 1:
            left = tuple(Option(str(n), str(n)) for n in range(1, whole + 1))
            knobs.append(Knob("wounds", "Hull points or wounds", left, str(wounds_left(world, piece))))
        return knobs

    def adjust(self, world: World, piece: str, knob: str, option: str) -> None:
        damage = damage_of(world, piece)
        if knob == "gate":
            world.set(piece, replace(world.get(piece, Section), open=option == "open"))
        elif knob == "shields":
            world.set(piece, replace(damage, shields_down=world.get(piece, Figure).shields - int(option)))
        else:
            world.set(piece, replace(damage, lost=model_of(world, piece).wounds - int(option)))

    def is_structure(self, world: World, piece: str) -> bool:
        return world.has(piece, Section)

    def settle(self, world: World) -> None:
        """A section takes its garrison with it. A unit that is put on one is posted there, if it can be."""
        for key in world.having(Section, Placement):
            section, shape, facing = world.get(key, Section), base_of(world, key), world.get(key, Placement).facing
            world.set(key, Side(DEFENDER))
            if shape != section.shape:
                world.set(key, replace(section, shape=shape, facing=facing))
                garrison = [(body.group, world.get(body.group, Post).level) for body in posted(world, key)]
                for group, level in garrison:
                    take_post(world, group, key, level)
        for body in everyone(world):
            settle_post(world, body)

    def make_ready(self, world: World) -> None:
        """A table with no fortress, or no relay, gets the scenario's, less any part that a unit stands in."""
        if not world.having(Section):
            build_fortress(world)
            for key in sorted(
                {it.id for it in fixtures(world) if any(body.within(it.shape, 0) for body in everyone(world))}
            ):
                world.delete(key)
        if not world.having(Objective):
            (relay,) = world.setup.scenario.objectives
            world.set("objective.00", Objective(relay.name, Shape(relay.at, relay.radius)))

    def objection(self, world: World, piece: str) -> str:
        if world.has(piece, Section) or world.has(group_of(world, piece), Post):
            return ""
        return next(
            (
                f"{name_of(world, group_of(world, piece))} stands in {it.name}"
                for it in fixtures(world)
                if it.shape.overlaps(base_of(world, piece))
            ),
            "",
        )


# Every unit is settled at each step of a drag, and nearly all stand where they stood.
_section_under = derived(Section)(section_at)


def settle_post(world: World, body: Body) -> None:
    """A section's outer half is its battlement, and its inner half its keyholes."""
    key, post = _section_under(world, body.at), world.find(body.group, Post)
    if post and post.section == key and all(_section_under(world, base.at) == key for base in body.bases.values()):
        return
    world.drop(body.group, Post)
    if key:
        level = "top" if body.kind == "gun" else level_at(world.get(key, Section), body.at)
        if not cannot_hold(world, body.group, key, level):
            take_post(world, body.group, key, level)


def level_at(section: Section, at: Point) -> Level:
    return "top" if distance(at, face(section, True, 0)) < distance(at, face(section, False, 0)) else "inside"


def _fire(salvo: Salvo, toll: Toll) -> Rolls[Toll]:
    return Toll((yield from salvo.fire(toll)).damage)


def _harm(world: World, toll: Toll) -> Mapping[str, Harm]:
    harms = {}
    for victim in victims_of(world, [piece for piece, _ in toll.damage]):
        taken, shields = toll.taken(victim), toll.of(victim).shields_down - victim.damage.shields_down
        harms[victim.piece] = Harm(taken, not toll.left(victim), shields, loss=taken * wound_worth(world, victim.piece))
    return harms
