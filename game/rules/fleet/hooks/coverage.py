"""This rule set's answers to the coverage table's questions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from game.dice.rolls import Rolls
from game.engine.components import Placement, player_turn
from game.engine.decisions import Option, Refusal
from game.engine.hooks.coverage import (
    Aim,
    Attack,
    Caught,
    Coverage,
    Gun,
    Harm,
    Knob,
    Landing,
    Move,
    Shot,
    Stance,
    Stock,
)
from game.engine.world import World
from game.geometry.grids import Floats
from game.geometry.shapes import Shape
from game.geometry.sight import Obstacle
from game.geometry.templates import Template
from game.rules.common.wording import inches
from game.rules.fleet import markers, torpedoes
from game.rules.fleet.components import EmptyTubes, Holding, Hull, Order, Orders, Reloading, Way
from game.rules.fleet.damage.scenes import Scene
from game.rules.fleet.deployment import ClearTable
from game.rules.fleet.fields import RADII
from game.rules.fleet.movement.courses import RULE as MOVEMENT_RULE
from game.rules.fleet.movement.courses import Helm
from game.rules.fleet.movement.plotter import mover_of
from game.rules.fleet.orders import RULE as ORDERS_RULE
from game.rules.fleet.orders import TERMS
from game.rules.fleet.profiles import INCHES_A_PIP, Entry, Weapon
from game.rules.fleet.ships import FOUR_D6, HEIGHT, afloat, grappled, order_of, profile_of, register, speed_of
from game.rules.fleet.shooting import guns as armament
from game.rules.fleet.shooting.previews import shot_lines
from game.rules.fleet.shooting.sightings import TARGET_RULE, UNDER_WAY, not_a_target, obstacles
from game.rules.fleet.shooting.volleys import OUTCOMES, Volley, firing_order, plan_volley

_NO_ORDER = "none"


def template_of(weapon: Weapon) -> Template | None:
    return Template(f"{weapon.name}, {inches(weapon.blast)} radius", weapon.blast) if weapon.is_cannon else None


class FleetCoverage(Coverage):
    man_height = HEIGHT
    partly_under = 1

    def guns(self, world: World, piece: str) -> Sequence[Gun]:
        """Torpedoes are not aimed at a target, so they are among the templates instead."""
        place, found = world.get(piece, Placement), []
        for gun in sorted(armament.guns_of(world, piece), key=firing_order):
            if gun.weapon.kind != "torpedoes" and not armament.disabled(world, gun):
                idle = armament.unloaded(world, gun, armament.turns_to_wait(world, piece))
                banded = gun.weapon.kind != "lance" and not gun.weapon.is_cannon
                bands = tuple(
                    it for it in (armament.CLOSE_RANGE, armament.LONG_RANGE) if banded and it < gun.weapon.range
                )
                template, why = template_of(gun.weapon), idle.text if idle else ""
                found.append(Gun(piece, gun.id, gun.name, gun.zone(place), template, bands, idle=why))
        return found

    def obstacles(self, world: World, piece: str) -> Sequence[Obstacle]:
        return obstacles(world)

    def attack(self, world: World, guns: Sequence[Gun], aim: Aim) -> Attack | Refusal:
        volley = _volley(world, guns, aim)
        if isinstance(volley, Refusal):
            return volley
        victims, seen = volley.victims, volley.target

        def harm(scene: Scene) -> Mapping[str, Harm]:
            harms = {}
            soaked = sum(scene.of(host).drained - host.start.drained for host in seen.bubbles)
            for piece in {seen.victim.id: None} | dict(scene.changed):
                victim = victims[piece]
                before, after = victim.start, scene.of(victim)
                lost, down = before.hull.hits - after.hull.hits, after.markers - before.markers
                worth = victim.profile.points * lost / victim.profile.hits
                harms[piece] = Harm(lost, not after.hull.hits, down, down + soaked * (piece == seen.victim.id), worth)
            return harms

        shots = tuple(Shot(shot.gun.name, shot.fire, tuple(shot_lines(shot)[1:])) for shot in volley.shots)
        key = tuple((shot.gun.weapon, shot.gun.locked_on, shot.solution(Scene())) for shot in volley.shots)
        return Attack(
            start=Scene(),
            shots=shots,
            harm=harm,
            outcomes=OUTCOMES[:-1],
            outcome=volley.outcome,
            unit="hits",
            left_out=volley.left_out,
            key=(key, seen.victim.profile, seen.victim.start, tuple(host.start for host in seen.bubbles)),
        )

    def reach(self, world: World, piece: str) -> Sequence[Move]:
        if piece in grappled(world):
            return ()
        mover = mover_of(world, piece)
        moves = [Move("Normal move", MOVEMENT_RULE, mover, Helm(world, piece, "").gait)]
        for order in ("burn-retros", "new-heading"):
            moves.append(Move(TERMS[order].name, ORDERS_RULE, mover, Helm(world, piece, order).gait))
        slow, fast = (Helm(world, piece, "all-ahead-full", INCHES_A_PIP * pips).gait for pips in (4, FOUR_D6.highest))
        return [*moves, Move(TERMS["all-ahead-full"].name, ORDERS_RULE, mover, replace(fast, least=slow.least))]

    def stances(self, world: World, piece: str, move: Move, end: Placement) -> Iterator[Stance]:
        order: Order = next((order for order, terms in TERMS.items() if terms.name == move.name), "")
        yield Stance(end, (Orders(order, player_turn(world)),))

    def stock(self, world: World) -> Sequence[Stock]:
        ships = register(world).ships.items()
        return [Stock(name, profile.fleet, Entry(profile=name, name=profile.name)) for name, profile in ships]

    def templates(self, world: World) -> Sequence[Template]:
        weapons = [weapon for profile in register(world).ships.values() for weapon in profile.weapons]
        found = [Template(f"{it.name}, {inches(it.blast)} radius", it.blast) for it in weapons if it.blast]
        found.append(Template(f"Blind field, {inches(RADII['blind-field'])} radius", RADII["blind-field"]))
        found.append(Template(f"Castellian bubble, {inches(RADII['bubble'])} radius", RADII["bubble"]))
        found.append(Template("Blast marker", markers.RADIUS))
        for speed in (weapon.range for weapon in weapons if weapon.kind == "torpedoes"):
            outline = torpedoes.track(Placement((0, 0)), speed).corners
            found.append(Template(f"Torpedo run, {inches(speed)}", torpedoes.WIDTH / 2, outline=outline))
        return list(dict.fromkeys(found))

    def landing(self, world: World, gun: Gun, aim: Aim) -> Callable[[], Rolls[Landing]] | Refusal:
        volley = _volley(world, [gun], aim)
        if isinstance(volley, Refusal):
            return volley

        def land() -> Rolls[Landing]:
            template, how = yield from volley.shots[0].land()
            return Landing((template,) if template else (), how)

        return land

    def caught(self, world: World, piece: str, shapes: Sequence[Shape], aim: Aim | None) -> Caught:
        """A base that is touched at all takes the whole attack."""
        return Caught("full", 1)

    def situations(self, world: World, gun: Gun, target: str, xs: Floats, ys: Floats) -> Iterator[Any]:
        eye_x, eye_y = gun.zone.pivot
        dx, dy, reach = xs - eye_x, ys - eye_y, profile_of(world, target).radius + markers.RADIUS
        clouded = np.zeros(xs.shape, np.bool_)
        for x, y in markers.markers(world):
            share = (((x - eye_x) * dx + (y - eye_y) * dy) / np.maximum(dx * dx + dy * dy, 1e-9)).clip(0, 1)
            clouded |= np.hypot(eye_x + share * dx - x, eye_y + share * dy - y) <= markers.RADIUS
        yield clouded
        yield sum((np.hypot(xs - x, ys - y) <= reach for x, y in markers.markers(world)), np.zeros(xs.shape))

    def knobs(self, world: World, piece: str) -> Sequence[Knob]:
        if piece not in afloat(world):
            return ()
        orders = tuple(Option(order or _NO_ORDER, terms.name) for order, terms in TERMS.items())
        hits = tuple(Option(str(count), str(count)) for count in range(profile_of(world, piece).hits, 0, -1))
        ways = Option("under-way", "Under way"), Option("adrift", f"Under {inches(UNDER_WAY)}")
        return (
            Knob("order", "Special order", orders, order_of(world, piece) or _NO_ORDER),
            Knob("hits", "Hits left", hits, str(world.get(piece, Hull).hits)),
            Knob("way", "Last move", ways, ways[world.get(piece, Way).length < UNDER_WAY].id),
        )

    def adjust(self, world: World, piece: str, knob: str, option: str) -> None:
        if knob == "hits":
            world.set(piece, replace(world.get(piece, Hull), hits=int(option)))
        elif knob == "way":
            world.set(piece, Way(0 if option == "adrift" else max(UNDER_WAY, speed_of(world, piece))))
        elif order := next((order for order in TERMS if order == option), None):
            world.set(piece, Orders(order, player_turn(world)))
        else:
            world.drop(piece, Orders)

    def make_ready(self, world: World) -> None:
        """The clock goes back to the start, so whatever was timed by it starts afresh."""
        ClearTable().mark_handled(world)
        for ship in afloat(world):
            world.drop(ship, Reloading, EmptyTubes)
            if orders := world.find(ship, Orders):
                world.set(ship, Orders(orders.order, 0))
            if hold := world.find(ship, Holding):
                world.set(ship, Holding(hold.victim, 0))


def _volley(world: World, guns: Sequence[Gun], aim: Aim) -> Volley | Refusal:
    if not guns:
        return Refusal(TARGET_RULE, "It has no gun that can fire.")
    own = {gun.id: gun for gun in armament.guns_of(world, guns[0].piece)}
    chosen = [own[gun.id] for gun in guns]
    return not_a_target(world, guns[0].piece, aim.piece) or plan_volley(world, chosen, aim.piece, reorder=False)
