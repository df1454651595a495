"""Like weapons firing together. `Salvo.fire` reads the world and changes nothing, so odds and bots can run it too."""

from msgspec import Struct
from msgspec.structs import replace

from game.dice.expressions import Expression, parse
from game.dice.rolls import Check, Direction, Lookup, Modifier, Rolls, Total
from game.engine.components import name_of
from game.engine.events import Cue, Note
from game.engine.world import World
from game.geometry.plane import Point, bearing, distance, step
from game.geometry.shapes import Shape
from game.geometry.templates import Template
from game.rules.siege.components import Post, Section, Zooming
from game.rules.siege.damage.armour import SIDE, strike
from game.rules.siege.damage.toll import SHOOTING, Hit, Toll, Victim, victim_of
from game.rules.siege.damage.wounds import D3
from game.rules.siege.fortress.layout import first_wall, standing, walls
from game.rules.siege.models import Body, everyone
from game.rules.siege.profiles import Weapon
from game.rules.siege.shooting.barrels import FLAME_LENGTH
from game.rules.siege.shooting.cover import covered
from game.rules.siege.shooting.targets import is_indirect

FLAME = Template("Flame template", 1.375, FLAME_LENGTH)
WALL_STOPS, DEBRIS = "siege.scatter.wall", "siege.damage.debris"
_ON_TARGET = (False, False, False, False, True, True)
_SCATTER_FACES = ("arrow",) * 4 + ("hit",) * 2


class Landing(Struct, frozen=True):
    """Where a marker ends up: against a `wall`, on a `deck` (a section's top or inside), or on the ground."""

    at: Point
    wall: str = ""
    deck: Post | None = None


def need_to_hit(skill: int) -> int:
    return max(2, 7 - max(1, skill))


def roll_to_hit(
    name: str, rule: str, need: int, shots: int, modifiers: tuple[Modifier, ...], linked: bool
) -> Rolls[int]:
    hits = yield from Check(f"{name}: to hit", rule, need, shots, modifiers)
    if linked and hits < shots:
        hits += yield from Check("Twin-linked: again", SHOOTING, need, shots - hits)
    return hits


def scatter_die(rule: str) -> Lookup[bool]:
    return Lookup("Scatter", rule, _ON_TARGET, names=_SCATTER_FACES)


def scatter(at: Point, dice: Expression, rule: str, second_try: bool = False) -> Rolls[Point]:
    if (yield from scatter_die(rule)) or (second_try and (yield from scatter_die(rule))):
        return at
    heading = yield from Direction("Direction", rule)
    return step(at, heading, max(0, (yield from Total("Distance", rule, dice))))


class Salvo(Struct, frozen=True, kw_only=True):
    """`victims` are the target's models that wounds can fall on, nearest first. `skill` is after all modifiers."""

    world: World
    firer: str
    weapon: Weapon
    hit: Hit
    shots: int
    skill: int
    aim: Point
    muzzles: tuple[Point, ...] = ()
    victims: tuple[Victim, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    rule: str = SHOOTING
    deck: Post | None = None  # the target's
    from_above: bool = False
    point_blank: bool = False  # a template does D3 hits: in a keyhole duel, or on overwatch
    adjoining: bool = False  # a barrage

    @property
    def need(self) -> int:
        return need_to_hit(self.skill)

    @property
    def scatter_dice(self) -> Expression:
        if self.weapon.scatter:
            return parse(self.weapon.scatter)
        return Expression(0 if is_indirect(self.weapon) and self.from_above else -self.skill, (6, 6))

    def fire(self, toll: Toll) -> Rolls[Toll]:
        weapon = self.weapon
        if weapon.blast and not self.point_blank:
            return (yield from self._bombard(toll))
        if not toll.living(self.victims):
            return toll
        if weapon.template and not self.point_blank:
            return (yield from self._burn(toll))
        if weapon.template:
            hits = yield from Total(f"{weapon.name}: hits", self.rule, Expression(0, D3.dice * self.shots))
        else:
            linked = "twin-linked" in weapon.rules
            hits = yield from roll_to_hit(weapon.name, self.rule, self.need, self.shots, self.modifiers, linked)
        return (yield from strike(toll, self.victims, self.hit, hits, self.aim))

    def flame(self) -> Shape:
        return FLAME.laid(self.muzzles[0], bearing(self.muzzles[0], self.aim))

    def _burn(self, toll: Toll) -> Rolls[Toll]:
        if self.victims[0].table:
            return (yield from strike(toll, self.victims, self.hit, self.shots, self.aim))
        for body, pieces in self.under(self.flame(), self.deck, self.muzzles[0]):
            if body.group != self.firer:
                toll = yield from self.strike_unit(toll, body, len(pieces) * self.shots, self.hit)
        return toll

    def land(self) -> Rolls[Landing]:
        at = yield from scatter(self.aim, self.scatter_dice, self.rule, "twin-linked" in self.weapon.rules)
        return self.settle(at)

    def settle(self, at: Point) -> Landing:
        """What the walls do to a marker that scatters to here."""
        world, aimed_at_wall = self.world, bool(self.victims and self.victims[0].table)
        if at == self.aim:
            return Landing(at, self.victims[0].piece if aimed_at_wall else "", self.deck)
        if is_indirect(self.weapon):
            below = next((key for key, it in standing(world).items() if it.shape.contains(at)), "")
            return Landing(at, below, Post(below, "top") if below else None)
        if self.deck:
            shape, source = world.get(self.deck.section, Section).shape, self.hit.source
            if shape.contains(at):
                return Landing(at, deck=self.deck)
            beyond = not shape.contains(source) and not self.from_above and first_wall(world, source, at)
            return Landing(shape.nearest_edge(at), deck=self.deck) if beyond else Landing(at)
        if met := first_wall(world, self.aim, at):
            return Landing(step(met[1], bearing(at, self.aim), 0.02), met[0])
        return Landing(at)

    def _bombard(self, toll: Toll) -> Rolls[Toll]:
        first: Landing | None = None
        radius = self.weapon.blast / 2
        for _ in range(self.shots):
            if first is None or not self.adjoining:
                first = landing = yield from self.land()
            elif (yield from scatter_die(self.rule)):
                landing = first
            else:
                landing = self.settle(step(first.at, (yield from Direction("Direction", self.rule)), 2 * radius))
            cues = (Cue("scatter", (self.aim, landing.at), radius), Cue("blast", (landing.at,), radius))
            yield Note(*self._report(landing), cues=cues[landing.at == self.aim :])
            toll = yield from self.burst(toll, landing)
        return toll

    def _report(self, landing: Landing) -> tuple[str, str]:
        if landing.at == self.aim:
            return self.rule, "The shot lands on target"
        if landing.wall and not is_indirect(self.weapon):
            return WALL_STOPS, f"The shot scatters into {name_of(self.world, landing.wall)}, which stops it"
        if landing.deck and not is_indirect(self.weapon):
            return WALL_STOPS, f"The shot strays, but no further than {name_of(self.world, landing.deck.section)}"
        return self.rule, f'The shot scatters {distance(self.aim, landing.at):.0f}"'

    def burst(self, toll: Toll, landing: Landing) -> Rolls[Toll]:
        world, marker, hit = self.world, Shape(landing.at, self.weapon.blast / 2), self.hit
        if is_indirect(self.weapon):
            hit = replace(hit, source=landing.at, face=SIDE)
        centred = replace(hit, strength=self.weapon.centre_strength or hit.strength)
        if landing.wall:
            before = len(toll.sequels)
            toll = yield from strike(toll, [victim_of(world, landing.wall)], centred, 1, landing.at)
            if not any(sequel.what == "ricochet" for sequel in toll.sequels[before:]):
                toll = yield from self._debris(toll, landing)
            if not landing.deck:
                return toll
        elif not landing.deck:
            for key in dict.fromkeys(wall.id for wall in walls(world) if wall.shape.touches(marker)):
                toll = yield from strike(toll, [victim_of(world, key)], hit, 1, landing.at)
        for body, pieces in self.under(marker, landing.deck, landing.at):
            holed = centred != hit and any(body.bases[piece].contains(landing.at) for piece in pieces)
            toll = yield from self.strike_unit(toll, body, int(holed), centred)
            toll = yield from self.strike_unit(toll, body, len(pieces) - holed, hit)
        return toll

    def _debris(self, toll: Toll, landing: Landing) -> Rolls[Toll]:
        at = landing.at
        if landing.deck:
            # A shell that drops on a section sheds its debris on the side that it came from.
            met = first_wall(self.world, self.hit.source, at)
            at = step(met[1], bearing(at, self.hit.source), 0.02) if met else at
        debris = self.hit.halved("Debris", at, DEBRIS)
        for body, pieces in self.under(Shape(at, self.weapon.blast / 2), None, at):
            yield Note(DEBRIS, f"Debris falls on {name_of(self.world, body.group)}")
            toll = yield from self.strike_unit(toll, body, len(pieces), debris)
        return toll

    def under(self, marker: Shape, deck: Post | None, origin: Point) -> list[tuple[Body, list[str]]]:
        """The models that a marker touches on this level, with no wall between them and its origin."""
        world, found = self.world, []
        for body in everyone(world):
            if not (pieces := body.within(marker, 0)) or world.has(body.group, Zooming):
                continue
            post = world.find(body.group, Post)
            if (post and post.level) != (deck and deck.level):
                continue
            if not post and not (self.weapon.template and self.from_above):
                pieces = [piece for piece in pieces if not first_wall(world, origin, body.bases[piece].at)]
            if pieces:
                found.append((body, pieces))
        return found

    def strike_unit(self, toll: Toll, body: Body, count: int, hit: Hit) -> Rolls[Toll]:
        if not count:
            return toll
        if self.victims and self.victims[0].piece in body.bases and hit.source == self.hit.source:
            return (yield from strike(toll, self.victims, hit, count))
        nearest_first = sorted(body.bases, key=lambda piece: distance(body.bases[piece].at, hit.source))
        above = self.from_above or is_indirect(self.weapon)
        victims = covered(self.world, body, nearest_first, hit.source, self.firer, from_above=above)
        return (yield from strike(toll, victims, hit, count))
