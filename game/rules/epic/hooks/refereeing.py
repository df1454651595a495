"""What a referee may set: units, damage by section, criticals, shields, blast markers, and who has acted."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from game.dice.expressions import parse
from game.engine.components import Placement, Solid, side_of
from game.engine.hooks.refereeing import Setting, count, flag, offer
from game.engine.world import BATTLE
from game.rules.common.refereeing import GroundReferee
from game.rules.epic.components import (
    Aboard,
    Action,
    Formation,
    Health,
    Morale,
    Order,
    Overwatch,
    PowerFields,
    Withdrawing,
    Wreck,
)
from game.rules.epic.damage.casualties import remove_unit
from game.rules.epic.damage.faults import CRITICALS, describe
from game.rules.epic.morale import breaking_point, markers_of, most_shields
from game.rules.epic.movement.transports import mount, on_foot, room_in
from game.rules.epic.units import (
    body_of,
    carried_by,
    first_unit,
    flies,
    formation_of,
    formations,
    is_limb,
    living,
    morale_of,
    order_of,
    passengers,
    profile_of,
    section_name,
    sections_of,
    title,
    units_on,
    whole,
)


class EpicReferee(GroundReferee):
    def battle_settings(self) -> Iterator[Setting]:
        """The score is the goals met, which each End phase counts afresh from the table."""
        return self.doors()

    def subject_of(self, piece: str) -> str:
        return whole(self.world, piece if self.world.has(piece, Formation) else formation_of(self.world, piece))

    def settings(self, subject: str) -> Iterator[Setting]:
        world = self.world
        sections = sections_of(world, subject)
        for formation in sections if sections and living(world, sections[0]) else sections[:1] or (subject,):
            heading, units = section_name(world, formation) if sections else "", world.get(formation, Formation).units
            if len(units) == 1:
                yield from self._unit(heading, units[0])
            if living(world, formation):
                yield from self._formation(heading, formation)
            for unit in units if len(units) > 1 else ():
                yield from self._unit(self.name(unit), unit)

    def _formation(self, heading: str, formation: str) -> Iterator[Setting]:
        world = self.world
        most = breaking_point(world, formation)
        yield count(heading, "Blast markers", markers_of(world, formation), most, partial(self._markers, formation))
        if not flies(world, formation):
            broken = morale_of(world, formation).broken
            yield flag(heading, "Broken", broken, lambda on: self._markers(formation, most * on))
        yield flag(heading, "Done for this turn", order_of(world, formation), partial(self._act, formation))
        if world.has(formation, Overwatch):
            yield self.mark(heading, "On overwatch", formation, Overwatch())
        if (carrier := carried_by(world, formation)) and not flies(world, formation):
            yield flag(heading, f"Aboard {self.name(carrier)}", True, lambda _: self._unload(living(world, formation)))
        elif not carrier:
            yield from self._transports(heading, formation)

    def _transports(self, heading: str, formation: str) -> Iterator[Setting]:
        world, units = self.world, living(self.world, formation)
        afoot, mounted = on_foot(world, formation), [unit for unit in units if world.has(unit, Aboard)]
        seats = [unit for unit in units if not sections_of(world, formation) for _ in range(room_in(world, unit))]
        if mounted:
            yield flag(heading, "Mounted", True, lambda _: self._unload(mounted))
        elif afoot and seats:
            yield flag(heading, "Mounted", False, lambda _: mount(world, dict(zip(afoot, seats, strict=False))))
        sections = (each for each in formations(world, side_of(world, formation)) if sections_of(world, each))
        holds = [hold for each in sections if room_in(world, hold := first_unit(world, each)) >= len(units)]
        if holds and len(afoot) == len(units) and not morale_of(world, formation).broken:
            names = [title(world, formation_of(world, hold)) for hold in holds]
            yield offer(heading, "Put aboard", names, lambda index: mount(world, dict.fromkeys(afoot, holds[index])))

    def _markers(self, formation: str, markers: int) -> None:
        world = self.world
        broken = markers >= breaking_point(world, formation) and not flies(world, formation)
        world.set(formation, Morale(broken=True) if broken else Morale(markers))
        world.drop(formation, Overwatch if broken else Withdrawing)

    def _act(self, formation: str, done: bool) -> None:
        world = self.world
        if done:
            world.set(formation, Order("spent"))
            return
        world.drop(formation, Order)
        if (action := world.find(BATTLE, Action)) and formation in action.party:
            world.drop(BATTLE, Action)

    def _unit(self, heading: str, unit: str) -> Iterator[Setting]:
        world, profile, health = self.world, profile_of(self.world, unit), self.world.get(unit, Health)
        left, formation = 0 if health.fate else profile.capacity - health.damage, formation_of(world, unit)
        if profile.capacity == 1:
            yield flag(heading, "Alive", left, partial(self._capacity, unit), unit)
        else:
            yield count(heading, "Damage capacity", left, profile.capacity, partial(self._capacity, unit), unit)
        if not left:
            return
        fields = parse(profile.power_fields).highest if profile.power_fields else 0
        if unit == body_of(world, unit) and (most := fields or most_shields(world, unit, formation)):
            label = "Power fields" if fields else "Void shields"
            yield count(heading, label, health.shields, most, partial(self._shields, unit))
        limb = is_limb(world, formation)
        for fault in dict.fromkeys(health.faults):
            times = health.faults.count(fault)
            yield count(heading, describe(fault, limb)[0], times, times, partial(self._faults, unit, fault))
        if faults := [
            it for it in self._criticals(unit) if it in ("fire", "reactor", "breach") or it not in health.faults
        ]:
            names = [describe(fault, limb)[0] for fault in faults]
            yield offer(heading, "Add a critical", names, partial(self._inflict, unit, faults))

    def _criticals(self, unit: str) -> list[str]:
        """Those that last."""
        profile = profile_of(self.world, unit)
        if profile.critical != "emperor":
            return [profile.critical] if profile.critical in ("breach", "fire") else []
        return [fault for fault in CRITICALS if fault != "structure"] + ["sensorium"] * (
            "sensorium" in profile.abilities
        )

    def _inflict(self, unit: str, faults: Sequence[str], index: int) -> None:
        health = self.world.get(unit, Health)
        self.world.set(unit, replace(health, faults=(*health.faults, faults[index])))

    def _faults(self, unit: str, fault: str, times: int) -> None:
        health = self.world.get(unit, Health)
        others = (each for each in health.faults if each != fault)
        self.world.set(unit, replace(health, faults=(*others, *[fault] * times)))

    def _shields(self, unit: str, up: int) -> None:
        self.world.set(unit, replace(self.world.get(unit, Health), shields=up))
        if fields := self.world.find(unit, PowerFields):
            self.world.set(unit, PowerFields(max(fields.count, up)))

    def _capacity(self, unit: str, left: int) -> None:
        world, formation = self.world, formation_of(self.world, unit)
        if not left:
            self._destroy(unit)
        elif world.get(unit, Health).fate:
            self._revive(unit)
        if left:
            world.set(unit, replace(world.get(unit, Health), damage=profile_of(world, unit).capacity - left))
        if living(world, formation) and not morale_of(world, formation).broken:
            self._markers(formation, morale_of(world, formation).markers)

    def _destroy(self, unit: str) -> None:
        """An Emperor falls with its Chassis, and loses its shields with its Carapace."""
        world, body = self.world, body_of(self.world, unit)
        for lost in units_on(world, unit)[::-1] if unit == body else [unit]:
            for rider in passengers(world, lost):
                if profile_of(world, rider).kind == "infantry":
                    self._unload([rider])
                else:
                    self._destroy(rider)
            health = world.get(lost, Health)
            world.set(lost, replace(health, damage=profile_of(world, lost).capacity, fate="killed", faults=()))
            remove_unit(world, lost)
        if unit != body and not most_shields(world, body, formation_of(world, body)):
            self._shields(body, 0)

    def _revive(self, unit: str) -> None:
        """A Chassis brings back all its sections, undamaged. A passenger rejoins its formation aboard."""
        world, formation = self.world, formation_of(self.world, unit)
        riding = world.get(living(world, formation)[0], Aboard) if carried_by(world, formation) else None
        for back in units_on(world, unit) if unit == body_of(world, unit) else [unit]:
            if not living(world, formation_of(world, back)):
                world.set(formation_of(world, back), Morale())
            world.set(back, replace(world.get(back, Health), damage=0, fate=""))
        world.drop(unit, Wreck)
        if unit == body_of(world, unit) and not flies(world, formation):
            world.set(unit, Solid(), *([riding] if riding else []))
            if not riding:
                self.set_down(unit, world.find(unit, Placement))

    def _unload(self, units: Sequence[str]) -> None:
        for unit in units:
            if aboard := self.world.find(unit, Aboard):
                self.world.drop(unit, Aboard)
                self.set_down(unit, self.world.get(body_of(self.world, aboard.carrier), Placement))
