"""What a referee may set: shields, damage and its effects, models, morale, and who has acted."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from game.engine.components import Clock, Group, Member, Placement, Solid, groups_of, side_of
from game.engine.hooks.refereeing import Setting, count, flag, offer, unrolled
from game.engine.turns import Procedure
from game.rules.common.components import Acted
from game.rules.common.refereeing import GroundReferee
from game.rules.common.scoring import award
from game.rules.titans import victory
from game.rules.titans.army.limits import seats
from game.rules.titans.components import (
    Aboard,
    Arms,
    Damage,
    Fault,
    Fled,
    Held,
    Morale,
    Moved,
    Overwatch,
    Prone,
    Scored,
    Shields,
    SpentMounts,
    Titan,
    Twisted,
    WaistSet,
    Wreck,
)
from game.rules.titans.contact import foes
from game.rules.titans.damage.cards import CRITICAL_TOTALS, WHOLE
from game.rules.titans.damage.hits import with_fault, with_points
from game.rules.titans.damage.locations import BODY, BODY_PARTS, LEGS, location_points
from game.rules.titans.damage.titan import LEVELS
from game.rules.titans.models import codex, on_table, passengers, profile_of, squad_profile, standing, survivors, words
from game.rules.titans.profiles import CardProfile, SquadProfile, VehicleProfile

_RUINS = {LEGS: "legs-destroyed", BODY: "body-destroyed"}


class TitansReferee(GroundReferee):
    def settings(self, subject: str) -> Iterator[Setting]:
        world = self.world
        if isinstance(profile_of(world, subject), SquadProfile):
            yield from self._squad(subject)
            return
        alive = world.has(subject, Member)
        yield flag("", "In the battle", alive, partial(self._revive if not alive else self._wreck, subject), subject)
        if alive:
            yield from self._state(subject)
            yield from self.knob("", subject, "speed")
            yield from self._shields(subject)
            yield from self._damage(subject)
            yield from self._weapons(subject)

    def moved(self, pieces: Sequence[str]) -> None:
        for captive, held in self.world.each(Held):
            if held.by not in foes(self.world, captive):
                self.world.drop(captive, Held)

    def _state(self, group: str) -> Iterator[Setting]:
        world, clock = self.world, self.world.the(Clock)
        if clock.side == side_of(world, group) and clock.phase in ("movement", "shooting"):
            fired = any(world.has(piece, SpentMounts) for piece in standing(world, group))
            acted = world.has(group, Acted) or (clock.phase == "shooting" and fired)
            yield flag("", "Done for this phase", acted, partial(self._act, group))
        if standing(world, group) and (world.has(group, Overwatch) or not profile_of(world, group).speeds):
            yield self.mark("", "On overwatch", group, Overwatch())
        if isinstance(profile_of(world, group), CardProfile):
            yield self.mark("", "On its back", group, Prone())

    def _act(self, group: str, done: bool) -> None:
        world, moving = self.world, self.world.the(Clock).phase == "movement"
        if done:
            world.set(group, Acted(), *([Moved("walk")] if moving and not world.has(group, Moved) else []))
            return
        world.drop(group, Acted)
        if moving:
            world.drop(group, Moved, Twisted, WaistSet)
        for piece in () if moving else standing(world, group):
            world.drop(piece, SpentMounts)

    def _squad(self, squad: str) -> Iterator[Setting]:
        world, morale = self.world, self.world.get(squad, Morale)
        if survivors(world, squad):
            yield from self._state(squad)
            yield flag("", "Shaken", morale.shaken, lambda on: world.set(squad, replace(morale, shaken=on)))
        if standing(world, squad):
            yield flag("", "Broken", morale.broken, partial(self._break, squad))
        if aboard := world.find(squad, Aboard):
            yield flag("", f"Aboard {self.name(aboard.transport)}", True, lambda _: self._unload(squad))
        elif standing(world, squad) and not morale.broken and (vehicles := self._transports(squad)):
            yield offer("", "Put aboard", [*map(self.name, vehicles)], lambda index: self._load(squad, vehicles[index]))
        for number, piece in enumerate(world.get(squad, Group).pieces, 1):
            gun = codex(world).weapons[world.get(piece, Arms).mounts[0].weapons[0]].name
            alive = world.has(piece, Member)
            yield flag(f"Model {number}, {gun.lower()}", "Alive", alive, partial(self._trooper, squad, piece), piece)

    def _break(self, squad: str, broken: bool) -> None:
        self.world.set(squad, replace(self.world.get(squad, Morale), broken=broken))
        self.world.drop(squad, Overwatch if broken else Fled)

    def _trooper(self, squad: str, piece: str, alive: bool) -> None:
        world, aboard = self.world, self.world.find(squad, Aboard)
        if alive:
            if not survivors(world, squad):
                world.set(squad, Morale())
            world.set(piece, Member(squad))
        else:
            world.drop(piece, Placement, Member, Held)
        riders = tuple(each for each in world.get(squad, Group).pieces if world.has(each, Member))
        if aboard and riders:
            world.set(squad, replace(aboard, pieces=riders))
        elif alive:
            self.set_down(piece)
        elif not riders:
            world.drop(squad, Aboard, Overwatch)
        self._settle_score(squad)

    def _transports(self, squad: str) -> list[str]:
        """The friendly vehicles that have room for it."""
        world, found = self.world, []
        for vehicle in on_table(world, side_of(world, squad)):
            load = (
                seats(squad_profile(world, it), survivors(world, it)) for it in (squad, *passengers(world, vehicle))
            )
            if isinstance(profile := profile_of(world, vehicle), VehicleProfile) and sum(load) <= profile.capacity:
                found.append(vehicle)
        return found

    def _load(self, squad: str, vehicle: str) -> None:
        pieces = standing(self.world, squad)
        for piece in pieces:
            self.world.drop(piece, Placement, Held)
        self.world.drop(squad, Overwatch)
        self.world.set(squad, Aboard(vehicle, pieces))

    def _unload(self, squad: str) -> None:
        aboard = self.world.get(squad, Aboard)
        self.world.drop(squad, Aboard)
        for piece in aboard.pieces:
            self.set_down(piece, self.world.get(aboard.transport, Placement) if piece == aboard.pieces[0] else None)

    def _shields(self, piece: str) -> Iterator[Setting]:
        shields = self.world.find(piece, Shields)
        if not (shields and shields.points):
            return
        field, many = codex(self.world).fields[shields.kind], len(shields.points)

        def hold(points: Sequence[int]) -> None:
            self.world.set(piece, replace(shields, points=tuple(points)))

        up = sum(map(bool, shields.points))
        yield count(field.name, "Number up", up, many, lambda n: hold([0] * (many - n) + [field.points] * n))
        if up and field.points > 1:
            outer = next(place for place, points in enumerate(shields.points) if points)
            left, inner = shields.points[:outer], shields.points[outer + 1 :]
            label = "Points in the outermost"
            yield count(field.name, label, shields.points[outer], field.points, lambda n: hold([*left, n, *inner]))

    def _pools(self, piece: str) -> dict[str, int]:
        """The points of each location that has any."""
        profile = profile_of(self.world, piece)
        if self.world.has(piece, Titan):
            return location_points(self.world, piece)
        return {WHOLE: profile.damage} if isinstance(profile, CardProfile) else {}

    def _results(self, piece: str) -> dict[str, list[Fault]]:
        """By location, all that its damage tables can do to it and leave it in the battle."""
        profile, book = profile_of(self.world, piece), codex(self.world)
        found: dict[str, list[Fault]] = {}
        if isinstance(profile, CardProfile):
            found = {at: [Fault(at, name) for name in names] for at, names in book.tables.criticals.items()}
        elif isinstance(profile, VehicleProfile):
            found = {at.id: [Fault(at.id, name) for name in book.tables.datafax[at.table]] for at in profile.armour}
        else:
            for at in self._pools(piece):
                parts = BODY_PARTS if at == BODY else (LEGS if at == LEGS else "weapon",)
                rows = (enumerate(book.tables.titan_effects[part]) for part in parts)
                found[at] = [Fault(at, name, level) for row in rows for level, name in row]
        return {
            at: [it for it in dict.fromkeys(all_) if not book.effects[it.effect].fate] for at, all_ in found.items()
        }

    def _damage(self, piece: str) -> Iterator[Setting]:
        world, profile, damage = self.world, profile_of(self.world, piece), self.world.get(piece, Damage)
        pools, results, effects = self._pools(piece), self._results(piece), codex(world).effects
        if isinstance(profile, VehicleProfile):
            yield count("", "Crew", profile.crew - damage.crew_lost, profile.crew, partial(self._crew, piece, profile))
        for at in dict.fromkeys([*pools, *results, *(fault.location for fault in damage.faults)]):
            heading = words(at).capitalize()
            if at in pools:
                left = pools[at] - damage.taken(at)
                yield count(heading, "Points left", left, pools[at], partial(self._points, piece, at))
            for fault in dict.fromkeys(fault for fault in damage.faults if fault.location == at):
                yield flag(heading, effects[fault.effect].name, True, partial(self._repair, piece, fault))
            if faults := results.get(at):
                levels = [f" ({LEVELS[fault.level]})" * world.has(piece, Titan) for fault in faults]
                names = [effects[fault.effect].name + level for fault, level in zip(faults, levels, strict=True)]
                yield offer(heading, "Add an effect", names, partial(self._inflict, piece, faults))

    def _weapons(self, piece: str) -> Iterator[Setting]:
        for place, armed in enumerate(self.world.get(piece, Arms).mounts):
            heading = f"{codex(self.world).weapons[armed.weapons[0]].name}, {words(armed.mount.id)}"
            yield flag(heading, "Lost", armed.lost, partial(self._rearm, piece, place, "lost"))
            if armed.wait:
                yield count(heading, "Turns to wait", armed.wait, 0, partial(self._rearm, piece, place, "wait"))

    def _rearm(self, piece: str, place: int, field: str, value: int) -> None:
        mounts = list(self.world.get(piece, Arms).mounts)
        mounts[place] = replace(mounts[place], **{field: value})
        self.world.set(piece, Arms(tuple(mounts)))

    def _crew(self, piece: str, profile: VehicleProfile, left: int) -> None:
        damage = replace(self.world.get(piece, Damage), crew_lost=profile.crew - left, fate="" if left else "wrecked")
        self._suffer(piece, damage)

    def _points(self, piece: str, at: str, left: int) -> None:
        damage, ruin = self.world.get(piece, Damage), Fault(at, _RUINS.get(at, "weapon-destroyed"), 3)
        was_gone = damage.taken(at) == self._pools(piece)[at]
        damage = with_points(damage, at, self._pools(piece)[at] - left - damage.taken(at))
        if not self.world.has(piece, Titan):
            # The referee chooses any critical's effect, so none is left to roll.
            criticals = sum(damage.taken(at) >= total for total in CRITICAL_TOTALS)
            damage = replace(damage, criticals=criticals, fate="" if left else "wrecked")
        elif not left:
            damage = with_fault(damage, ruin, codex(self.world).effects[ruin.effect])
        elif was_gone:
            damage = replace(damage, faults=tuple(fault for fault in damage.faults if fault != ruin))
        self._suffer(piece, damage)

    def _inflict(self, piece: str, faults: Sequence[Fault], index: int) -> None:
        effect = codex(self.world).effects[faults[index].effect]
        self._suffer(piece, with_fault(self.world.get(piece, Damage), faults[index], effect))

    def _repair(self, piece: str, fault: Fault, _: bool) -> None:
        damage = self.world.get(piece, Damage)
        faults = list(damage.faults)
        faults.remove(fault)
        if fault.effect == _RUINS.get(fault.location, "weapon-destroyed") and self.world.has(piece, Titan):
            gone = damage.taken(fault.location) == self._pools(piece)[fault.location]
            damage = with_points(damage, fault.location, -gone)
        self._suffer(piece, replace(damage, faults=tuple(faults)))

    def _wreck(self, piece: str, _: bool) -> None:
        self._suffer(piece, replace(self.world.get(piece, Damage), fate="wrecked"))

    def _suffer(self, piece: str, damage: Damage) -> None:
        world = self.world
        world.set(piece, replace(damage, points=tuple(pair for pair in damage.points if pair[1])))
        if damage.fate:
            for squad in passengers(world, piece):
                self._unload(squad)
            world.drop(piece, Member, Overwatch, Held, Solid)
            world.set(piece, Wreck())
            self.moved([piece])
            self._settle_score(piece)

    def _revive(self, piece: str, _: bool) -> None:
        """Without whatever killed it, and with a point in each vital place that had none."""
        world, profile, damage = self.world, profile_of(self.world, piece), self.world.get(piece, Damage)
        for at, points in self._pools(piece).items():
            if at in _RUINS and damage.taken(at) >= points:
                damage = with_points(damage, at, points - 1 - damage.taken(at))
        faults = tuple(fault for fault in damage.faults if not codex(world).effects[fault.effect].fate)
        crew_lost = min(damage.crew_lost, profile.crew - 1) if isinstance(profile, VehicleProfile) else 0
        criticals = sum(damage.taken(WHOLE) >= total for total in CRITICAL_TOTALS) * isinstance(profile, CardProfile)
        world.set(piece, Damage(damage.points, faults, "", crew_lost, (), criticals), Member(piece), Solid())
        world.drop(piece, Wreck)
        self.set_down(piece)
        self._settle_score(piece)

    def _settle_score(self, group: str) -> None:
        """An army's last unit is left to `Kills`, which also ends the battle."""
        world, alive = self.world, survivors(self.world, group)
        if alive and world.has(group, Scored):
            world.drop(group, Scored)
            self.take_back(self._payment(group))
        elif not alive and any(survivors(world, other) for other in groups_of(world, side_of(world, group))):
            world.set(group, Scored())
            unrolled(self._payment(group))

    def _payment(self, group: str) -> Procedure:
        return award(self.world, 1 - side_of(self.world, group), victory.bounty(self.world, group), victory.RULE, "")
