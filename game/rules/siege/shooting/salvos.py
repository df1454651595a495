"""Like weapons firing together. `Salvo.fire` reads the world and changes nothing, so odds and bots can run it too."""

from msgspec import Struct
from msgspec.structs import replace

from game.dice.expressions import Expression, parse
from game.dice.rolls import Check, Direction, Lookup, Modifier, Rolls, Total
from game.engine.components import Placement, name_of, side_of
from game.engine.events import Cue, Note
from game.engine.world import World
from game.geometry.plane import Point, bearing, distance, step
from game.geometry.shapes import Shape
from game.geometry.templates import Template
from game.rules.siege.components import Post, Section, Zooming
from game.rules.siege.damage.armour import SIDE, is_shielded, strike, strike_shields
from game.rules.siege.damage.toll import SHOOTING, Hit, Toll, Victim, victim_of
from game.rules.siege.damage.wounds import D3
from game.rules.siege.fortress.layout import first_wall, impact_on, is_within, section_at, standing, walls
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
    """Where a marker ends up: on the ground, or against a `wall` and perhaps on its `deck` (its top or inside)."""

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
    unseen: bool = False  # a barrage fired blind
    point_blank: bool = False  # a template does D3 hits: in a keyhole duel, or on overwatch
    adjoining: bool = False  # a barrage

    @property
    def need(self) -> int:
        return need_to_hit(self.skill)

    @property
    def scatter_dice(self) -> Expression:
        if self.weapon.scatter:
            return parse(self.weapon.scatter)
        return Expression(0 if self.unseen else -self.skill, (6, 6))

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
        toll, hits = yield from self._past_shield(toll, hits)
        return (yield from strike(toll, self.victims, self.hit, hits, self.aim))

    def screen(self) -> Victim | None:
        """The section whose void shield would cover the target on its battlement."""
        if self.deck is None or self.deck.level != "top" or is_within(self.world, self.hit.source):
            return None
        section = self.deck.section
        return victim_of(self.world, section) if self.world.has(section, Placement) else None

    def _past_shield(self, toll: Toll, hits: int) -> Rolls[tuple[Toll, int]]:
        section = self.screen()
        return (yield from strike_shields(toll, section, self.hit, hits)) if section else (toll, hits)

    def flame(self) -> Shape:
        return FLAME.laid(self.muzzles[0], bearing(self.muzzles[0], self.aim))

    def _burn(self, toll: Toll) -> Rolls[Toll]:
        if self.victims[0].table:
            return (yield from strike(toll, self.victims, self.hit, self.shots, self.aim))
        for body, pieces in self.under(self.flame(), self.deck, self.muzzles[0]):
            if body.side != side_of(self.world, self.firer):
                toll, hits = yield from self._past_shield(toll, len(pieces) * self.shots)
                toll = yield from self.strike_unit(toll, body, hits, self.hit)
        return toll

    def land(self) -> Rolls[Landing]:
        at = yield from scatter(self.aim, self.scatter_dice, self.rule, "twin-linked" in self.weapon.rules)
        return self.settle(at)

    def settle(self, at: Point) -> Landing:
        """What the walls do to a marker that scatters to here."""
        world, below = self.world, section_at(self.world, at)
        if at == self.aim and self.victims and self.victims[0].table:
            return Landing(at, self.victims[0].piece)
        if is_indirect(self.weapon):
            return Landing(at, below, Post(below, "top") if below else None)
        if self.deck:
            source = self.hit.source
            beyond = is_within(world, at) != is_within(world, source) and not section_at(world, source)
            if beyond and not below:
                below = min(standing(world), key=lambda key: standing(world)[key].shape.distance_to(at))
                at = world.get(below, Section).shape.nearest_edge(at)
            return Landing(at, below, Post(below, self.deck.level)) if below else Landing(at)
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
        if landing.deck and not is_indirect(self.weapon):
            return WALL_STOPS, f"The shot strays, but no further than {name_of(self.world, landing.deck.section)}"
        if landing.wall and not is_indirect(self.weapon):
            return WALL_STOPS, f"The shot scatters into {name_of(self.world, landing.wall)}, which stops it"
        return self.rule, f'The shot scatters {distance(self.aim, landing.at):.0f}"'

    def burst(self, toll: Toll, landing: Landing) -> Rolls[Toll]:
        marker, hit = Shape(landing.at, self.weapon.blast / 2), self.hit
        centred = replace(hit, strength=self.weapon.centre_strength or hit.strength)
        touched = [landing.wall] if landing.wall else [it.id for it in walls(self.world) if it.shape.touches(marker)]
        for key in (key for key in dict.fromkeys(touched) if self.world.has(key, Placement)):
            section, before = victim_of(self.world, key), len(toll.sequels)
            absorbed = is_shielded(toll, section, hit)
            toll = yield from strike(toll, [section], centred if landing.wall else hit, 1, landing.at)
            if not landing.wall:
                continue
            if not (absorbed or any(sequel.what == "ricochet" for sequel in toll.sequels[before:])):
                toll = yield from self._debris(toll, landing)
            if not landing.deck or (absorbed and not is_within(self.world, hit.source)):
                return toll
        if is_indirect(self.weapon):
            hit, centred = (replace(it, source=landing.at, face=SIDE) for it in (hit, centred))
        for body, pieces in self.under(marker, landing.deck, landing.at):
            holed = centred != hit and any(body.bases[piece].contains(landing.at) for piece in pieces)
            toll = yield from self.strike_unit(toll, body, int(holed), centred)
            toll = yield from self.strike_unit(toll, body, len(pieces) - holed, hit)
        return toll

    def _debris(self, toll: Toll, landing: Landing) -> Rolls[Toll]:
        at = landing.at
        if landing.deck:
            # A shell that drops on a section sheds its debris on the side that it came from.
            at = impact_on(self.world.get(landing.wall, Section), self.hit.source, at)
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
