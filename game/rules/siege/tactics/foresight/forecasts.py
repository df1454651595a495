"""The odds of a planned volley, for all that it may hit. Markers are followed to a fixed spread of scatters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from game.dice.expressions import Expression, totals
from game.engine.components import Placement, group_of
from game.engine.world import World
from game.geometry.plane import step
from game.geometry.shapes import Shape
from game.rules.siege.components import Damage
from game.rules.siege.damage.armour import SIDE, face_struck
from game.rules.siege.damage.toll import Hit, Victim, victim_of
from game.rules.siege.fortress.layout import walls
from game.rules.siege.models import bodies
from game.rules.siege.profiles import NONE
from game.rules.siege.shooting.salvos import Landing, Salvo
from game.rules.siege.shooting.targets import is_indirect
from game.rules.siege.shooting.volleys import Volley
from game.rules.siege.tactics.firepower import Chances, harm_chances, typical, wounds_of

_ON_TARGET = 1 / 3
_HEADINGS, _RINGS = 6, 3
_POST_COVER = 3
Strike = tuple[Victim, Hit, int]  # some hits on one unit


def added(one: Chances, other: Chances, most: int) -> Chances:
    """The sum of two harms, of which no more than `most` counts."""
    chances = [0.0] * min(most + 1, len(one) + len(other) - 1)
    for first, chance in enumerate(one):
        for second, also in enumerate(other if chance else ()):
            chances[min(most, first + second)] += chance * also
    return tuple(chances)


def _mixed(parts: Sequence[tuple[float, Chances]]) -> Chances:
    """One of these harms, each with its chance, and otherwise none."""
    chances = [0.0] * max((len(harm) for _, harm in parts), default=1)
    for weight, harm in parts:
        for wounds, chance in enumerate(harm):
            chances[wounds] += weight * chance
    chances[0] += 1 - sum(weight for weight, _ in parts)
    return tuple(chances)


@lru_cache(maxsize=1024)
def _scatters(dice: Expression, linked: bool) -> tuple[tuple[float, float, float], ...]:
    """Headings and distances that stand for all scatters, each with its chance."""
    strays = (1 - _ON_TARGET) ** (1 + linked)
    lengths = sorted((length, chance) for length, chance in totals(dice).items() if length > 0)
    whole, passed = sum(chance for _, chance in lengths), 0.0
    rings = [[0.0, 0.0] for _ in range(_RINGS)]
    for length, chance in lengths:
        ring = rings[int((passed + chance / 2) / whole * _RINGS)]
        ring[0], ring[1], passed = ring[0] + chance, ring[1] + chance * length, passed + chance
    spread = [
        (360 * (part + number / _RINGS) / _HEADINGS, moment / chance, strays * chance / _HEADINGS)
        for number, (chance, moment) in enumerate(rings)
        for part in range(_HEADINGS if chance else 0)
    ]
    return (0, 0, 1 - strays * whole), *spread


class _Tally:
    """The harm that a volley has done each unit so far. Void shields come first, and count as wounds."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.harm: dict[str, Chances] = {}
        self._hits: dict[tuple[str, Hit, int], tuple[Chances, Chances]] = {}

    def _one_hit(self, victim: Victim, hit: Hit) -> tuple[Chances, Chances]:
        """While it has a shield up, and after."""
        if (key := (victim.piece, hit, victim.cover.need)) not in self._hits:
            plain, faced = typical(victim, victim.cover.need), replace(hit, face=face_struck(victim, hit))
            bare = replace(plain, damage=Damage(lost=victim.damage.lost, shields_down=victim.shields))
            self._hits[key] = harm_chances(faced, plain), harm_chances(faced, bare)
        return self._hits[key]

    def after(self, before: Chances, victim: Victim, hit: Hit, count: int, lands: float = 1) -> Chances:
        shields = victim.shields - victim.damage.shields_down
        most = shields + wounds_of(self.world, bodies(self.world)[group_of(self.world, victim.piece)])
        shielded, bare = (_mixed([(lands, it)]) for it in self._one_hit(victim, hit))
        for _ in range(count):
            if shields:
                up, down = before[:shields], (0.0,) * shields + before[shields:]
                total = _mixed([(1, added(up, shielded, most)), (1, added(down, bare, most))])
                before = (total[0] + 1, *total[1:])
            else:
                before = added(before, bare, most)
        return before

    def add(self, outcomes: Sequence[tuple[float, Sequence[Strike]]], lands: float = 1) -> None:
        """One of the outcomes happens, by its chance."""
        parts: dict[str, list[tuple[float, Chances]]] = defaultdict(list)
        for weight, strikes in outcomes:
            harm: dict[str, Chances] = {}
            for victim, hit, count in strikes:
                group = group_of(self.world, victim.piece)
                harm[group] = self.after(harm.get(group) or self.harm.get(group, (1.0,)), victim, hit, count, lands)
            for group, chances in harm.items():
                parts[group].append((weight, chances))
        for group, some in parts.items():
            self.harm[group] = _mixed([*some, (1 - sum(weight for weight, _ in some), self.harm.get(group, (1.0,)))])


def _under(salvo: Salvo, marker: Shape, landing: Landing, hit: Hit) -> Iterator[Strike]:
    for body, pieces in salvo.under(marker, landing.deck, landing.at):
        if salvo.victims and salvo.victims[0].piece in body.bases:
            yield salvo.victims[0], hit, len(pieces)
        else:
            victim = victim_of(salvo.world, pieces[0])
            cover = replace(victim.cover, need=_POST_COVER if landing.deck and body.kind != "gun" else NONE)
            yield replace(victim, cover=cover), hit, len(pieces)


def _burst(salvo: Salvo, landing: Landing) -> Iterator[Strike]:
    world, marker, hit = salvo.world, Shape(landing.at, salvo.weapon.blast / 2), salvo.hit
    centred = replace(hit, strength=salvo.weapon.centre_strength or hit.strength)
    if landing.wall:
        section = victim_of(world, landing.wall)
        yield section, centred, 1
        if section.shields > section.damage.shields_down:
            return
        if not landing.deck:
            yield from _under(salvo, marker, landing, hit.halved("Debris", salvo.aim, hit.rule))
            return
    else:
        touched = dict.fromkeys(it.id for it in walls(world) if it.shape.touches(marker))
        yield from ((victim_of(world, key), hit, 1) for key in touched if world.has(key, Placement))
    yield from _under(salvo, marker, landing, replace(hit, face=SIDE) if is_indirect(salvo.weapon) else hit)


def forecast(world: World, volley: Volley) -> dict[str, Chances]:
    """The harm to each unit and section, friend or foe."""
    tally = _Tally(world)
    for salvo in volley.salvos:
        weapon, linked = salvo.weapon, "twin-linked" in salvo.weapon.rules
        if weapon.blast and not salvo.point_blank:
            outcomes = [
                (chance, list(_burst(salvo, salvo.settle(step(salvo.aim, heading, length) if length else salvo.aim))))
                for heading, length, chance in _scatters(salvo.scatter_dice, linked)
            ]
            for _ in range(salvo.shots):
                tally.add(outcomes)
        elif not salvo.victims:
            continue
        elif weapon.template and not salvo.point_blank and not salvo.victims[0].table:
            burnt = _under(salvo, salvo.flame(), Landing(salvo.muzzles[0], deck=salvo.deck), salvo.hit)
            side = bodies(world)[salvo.firer].side
            tally.add([(1, [it for it in burnt if bodies(world)[group_of(world, it[0].piece)].side != side])])
        else:
            lands = 1 if weapon.template else (7 - salvo.need) / 6
            lands += (1 - lands) * lands * linked
            screen = salvo.screen()
            shielded = screen is not None and screen.shields > screen.damage.shields_down
            victim = screen if screen and shielded else salvo.victims[0]
            shots = salvo.shots * (2 if weapon.template and salvo.point_blank else 1)
            tally.add([(1, [(victim, salvo.hit, shots)])], lands)
            if shielded:
                # Shots that are left when the shield falls go on to the garrison, and not into the wall.
                held, *felled = tally.harm[victim.piece]
                tally.harm[victim.piece] = held, sum(felled)
                tally.add([(sum(felled), [(salvo.victims[0], salvo.hit, shots // 2)])], lands)
    return tally.harm
