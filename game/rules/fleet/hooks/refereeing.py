"""What a referee may set: hits, criticals, blast markers, ordnance, hulks, and who has acted."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from game.engine.components import Clock, Member, Placement, side_of
from game.engine.hooks.refereeing import Referee, Setting, choice, count, flag, unrolled
from game.engine.world import BATTLE
from game.geometry.plane import Point, step
from game.geometry.shapes import Shape
from game.rules.common.components import Acted
from game.rules.fleet import markers
from game.rules.fleet.components import (
    BlastMarker,
    Boarding,
    Drained,
    EmptyTubes,
    Fired,
    Firing,
    Holding,
    Hulk,
    Hull,
    Lost,
    OrderTested,
    Ramming,
    Reloading,
    Ship,
    Torpedoes,
)
from game.rules.fleet.damage.casualties import retire
from game.rules.fleet.fields import bubble_points
from game.rules.fleet.ships import disc_of, in_contact, on_table, profile_of, register
from game.rules.fleet.shooting.guns import guns_of
from game.rules.fleet.victory import score_loss

_MOST_MARKERS, _MOST_REPEATS, _MOST_TORPEDOES = 12, 9, 60
_MOUNTS = ("dorsal", "starboard", "port", "prow")
_FATES: dict[str, tuple[Lost | None, Hulk | None]] = {
    "Fighting": (None, None),
    "Destroyed": (Lost("destroyed"), None),
    "Disengaged": (Lost("disengaged"), None),
    "A drifting hulk": (Lost("destroyed"), Hulk()),
    "A blazing hulk": (Lost("destroyed"), Hulk(blazing=True)),
    "Brought through": (Lost("delivered"), None),
}


class FleetReferee(Referee):
    def name(self, entity: str) -> str:
        if self.world.has(entity, Ship):
            return super().name(entity)
        return "A torpedo salvo" if self.world.has(entity, Torpedoes) else "A blast marker"

    def markers(self) -> Mapping[str, Shape]:
        return {key: Shape(marker.at, markers.RADIUS) for key, marker in self.world.each(BlastMarker)}

    def put_marker(self, marker: str, at: Point) -> None:
        self.world.set(marker, BlastMarker(at))

    def objection(self, piece: str) -> str:
        """Ships may overlap, and only a stem must be on the table."""
        return "" if on_table(self.world, self.world.get(piece, Placement).at) else "That would be off the table"

    def moved(self, pieces: Sequence[str]) -> None:
        world = self.world
        pairs = [(ship, hold.victim, Holding) for ship, hold in world.each(Holding)]
        for ship, other, kind in [*pairs, *((ship, fight.target, Boarding) for ship, fight in world.each(Boarding))]:
            if (ship in pieces or other in pieces) and other not in in_contact(world, ship):
                world.drop(ship, kind)

    def settings(self, subject: str) -> Iterator[Setting]:
        world = self.world
        if world.has(subject, BlastMarker):
            yield flag("", "On the table", True, lambda _: world.delete(subject), subject)
        elif salvo := world.find(subject, Torpedoes):
            yield count("", "Torpedoes", salvo.strength, _MOST_TORPEDOES, partial(self._salvo, subject), subject)
        elif world.has(subject, Ship):
            profile, now = profile_of(world, subject), (world.find(subject, Lost), world.find(subject, Hulk))
            fates = [
                name
                for name, fate in _FATES.items()
                if fate == now or not ((fate[1] and profile.is_escort) or fate[0] == Lost("delivered"))
            ]
            value = [_FATES[name] for name in fates].index(now)
            yield choice("", "State", fates, value, lambda index: self._become(subject, *_FATES[fates[index]]))
            if not now[0]:
                yield from self._ship(subject)

    def _ship(self, ship: str) -> Iterator[Setting]:
        world, profile, hull = self.world, profile_of(self.world, ship), self.world.get(ship, Hull)
        yield count("", "Hits left", hull.hits, profile.hits, partial(self._hits, ship), ship)
        touching = len(self._touching(ship))
        yield count("", "Blast markers in contact", touching, _MOST_MARKERS, partial(self._blast, ship))
        if bubble := bubble_points(profile, hull):
            left = max(0, bubble - (world.find(ship, Drained) or Drained(0)).points)
            yield count("", "Bubble left", left, bubble, lambda points: world.set(ship, Drained(bubble - points)))
        yield from self.knob("", ship, "order")
        yield from self.knob("", ship, "way")
        clock = world.the(Clock)
        if clock.side == side_of(world, ship) and clock.phase in ("movement", "shooting"):
            done = world.has(ship, Acted) or world.has(ship, Fired)
            yield flag("", "Done for this phase", done, partial(self._act, ship))
        empty = (world.find(ship, EmptyTubes) or EmptyTubes(())).empty
        for gun in guns_of(world, ship):
            if gun.weapon.kind == "torpedoes":
                yield flag(gun.weapon.name, "Loaded", gun.id not in empty, partial(self._load, ship, gun.id))
        if world.has(ship, Reloading):
            yield flag("Cannon", "Reloading or jammed", True, lambda _: world.drop(ship, Reloading))
        mounts = {weapon.mount for weapon in profile.weapons}
        criticals = {each.fault: each for each in register(world).criticals if each.fault and not profile.is_escort}
        for fault, critical in criticals.items():
            if fault not in _MOUNTS or fault in mounts:
                most = 1 if critical.permanent else _MOST_REPEATS
                yield count(
                    "Criticals", critical.name, hull.faults.count(fault), most, partial(self._fault, ship, fault)
                )

    def _salvo(self, salvo: str, strength: int) -> None:
        if strength:
            self.world.set(salvo, replace(self.world.get(salvo, Torpedoes), strength=strength))
        else:
            self.world.delete(salvo)

    def _hits(self, ship: str, hits: int) -> None:
        if hits:
            self.world.set(ship, replace(self.world.get(ship, Hull), hits=hits))
        else:
            self._become(ship, Lost("destroyed"), None if profile_of(self.world, ship).is_escort else Hulk())

    def _become(self, ship: str, lost: Lost | None, hulk: Hulk | None) -> None:
        world, hull = self.world, self.world.get(ship, Hull)
        if world.has(ship, Lost):
            self.take_back(score_loss(world, ship))
        world.drop(ship, Lost, Hulk)
        world.set(ship, Member(ship), replace(hull, hits=0 if lost == Lost("destroyed") else max(1, hull.hits)))
        if lost and not hulk:
            world.drop(ship, Placement)
        elif not world.has(ship, Placement):
            self.set_down(ship)
        if lost:
            self._cease_fire(ship)
            world.set(ship, *([hulk] if hulk else []))
            for rammer, ramming in world.each(Ramming):
                if ship in (rammer, ramming.target):
                    world.drop(rammer, Ramming)
            unrolled(retire(world, ship, lost))

    def _touching(self, ship: str) -> list[str]:
        base = disc_of(self.world, ship)
        return [key for key, marker in self.world.each(BlastMarker) if markers.touches(marker.at, base)]

    def _blast(self, ship: str, wanted: int) -> None:
        """Each one takes a shield down."""
        touching, place = self._touching(ship), self.world.get(ship, Placement)
        for marker in touching[wanted:]:
            self.world.delete(marker)
        for _ in range(wanted - len(touching)):
            markers.place_against(self.world, disc_of(self.world, ship), step(place.at, place.facing + 90, 1))

    def _act(self, ship: str, done: bool) -> None:
        self._cease_fire(ship)
        if done:
            self.world.set(ship, Acted())
        else:
            self.world.drop(ship, Acted, Fired, OrderTested)

    def _cease_fire(self, ship: str) -> None:
        if self.world.find(BATTLE, Firing) == Firing(ship):
            self.world.drop(BATTLE, Firing)

    def _load(self, ship: str, gun: str, loaded: bool) -> None:
        others = tuple(each for each in (self.world.find(ship, EmptyTubes) or EmptyTubes(())).empty if each != gun)
        self.world.drop(ship, EmptyTubes)
        if empty := others if loaded else (*others, gun):
            self.world.set(ship, EmptyTubes(empty))

    def _fault(self, ship: str, fault: str, times: int) -> None:
        hull = self.world.get(ship, Hull)
        others = (each for each in hull.faults if each != fault)
        self.world.set(ship, replace(hull, faults=(*others, *[fault] * times)))
