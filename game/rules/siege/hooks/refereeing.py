"""What a referee may set: wounds, hull points and damage results, the fortress, morale, and who has acted."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from game.engine.components import Clock, Group, Member, Placement, Terrain, side_of
from game.engine.hooks.refereeing import RulingError, Setting, count, flag, offer, unrolled
from game.engine.world import BATTLE
from game.geometry.shapes import Shape
from game.rules.common.components import Acted
from game.rules.common.refereeing import GroundReferee
from game.rules.siege.components import (
    ATTACKER,
    Aboard,
    Company,
    Destroyed,
    Figure,
    Fired,
    FiredAt,
    FirstBlood,
    Fleeing,
    Generator,
    Grinding,
    Locked,
    Moved,
    Post,
    Reserve,
    Section,
    Statuses,
    Wreck,
    Zooming,
)
from game.rules.siege.damage.casualties import free_from, leave_remains, write_off
from game.rules.siege.fortress.collapse import bring_down
from game.rules.siege.fortress.garrisons import cannot_hold, posted, take_post
from game.rules.siege.fortress.layout import doorway, section_at
from game.rules.siege.hooks.coverage import level_at, settle_post
from game.rules.siege.models import (
    CONTACT,
    Body,
    afflict,
    bodies,
    codex,
    damage_of,
    everyone,
    foes,
    lead_model,
    living,
    model_of,
    passengers,
    statuses,
    units,
    unlock,
    wounds_left,
)
from game.rules.siege.movement.room import lift
from game.rules.siege.movement.transports import cannot_carry
from game.rules.siege.scoring import SECONDARY, Warlords, award, warlord_points

_HINDRANCES = {"snap": "Shaken", "stunned": "Stunned", "silent": "Silenced"}
_FIGHTERS = ("infantry", "walker", "titan")
_STILL_FIGHTING = 1  # a unit that is moved stays in a combat while it is this near its foe
_MOST_ARMOUR_LOST = 5


class SiegeReferee(GroundReferee):
    def name(self, entity: str) -> str:
        return "A wreck" if self.world.has(entity, Wreck) else super().name(entity)

    def battle_settings(self) -> Iterator[Setting]:
        yield from super().battle_settings()
        for key, generator in self.world.each(Generator):
            yield flag("Generator", "Sabotaged", generator.cut, partial(self._change, key, Generator, "cut"))

    def settings(self, subject: str) -> Iterator[Setting]:
        world = self.world
        if world.has(subject, Wreck):
            yield flag("", "On the table", True, lambda _: self._clear_wreck(subject), subject)
        elif world.has(subject, Group):
            pieces = world.get(subject, Group).pieces
            if len(pieces) == 1:
                yield from self._model("", subject, pieces[0])
            if living(world, subject):
                yield from self._gate(subject) if world.has(subject, Section) else self._unit(subject)
            for number, piece in enumerate(pieces if len(pieces) > 1 else (), 1):
                yield from self._model(f"{self.name(piece)} {number}", subject, piece)

    def moved(self, pieces: Sequence[str]) -> None:
        world = self.world
        for group in dict.fromkeys(self.subject_of(piece) for piece in pieces if world.has(piece, Member)):
            if world.has(group, Section):
                raise RulingError(f"{self.name(group)} is part of the fortress, which cannot be moved.")
            world.drop(group, Grinding)
            if not world.has(group, Zooming):
                self._post(bodies(world)[group])
            self._engage(bodies(world)[group])

    def _post(self, body: Body) -> None:
        world = self.world
        settle_post(world, body)
        key = section_at(world, body.at)
        if key and not world.has(body.group, Post) and not (section := world.get(key, Section)).open:
            level = "top" if body.kind == "gun" else level_at(section, body.at)
            if refusal := cannot_hold(world, body.group, key, level):
                raise RulingError(refusal.text)

    def _engage(self, body: Body) -> None:
        """It leaves the foes that it is moved away from, and is locked with the troops that it is put against."""
        world, group = self.world, body.group

        def fights(other: Body) -> bool:
            if other.group in foes(world, group):
                return body.gap(other) <= _STILL_FIGHTING
            able = all(it.kind in _FIGHTERS and not world.has(it.group, Fleeing) for it in (body, other))
            return able and world.find(group, Post) == world.find(other.group, Post) and body.gap(other) <= CONTACT

        others = [it for it in bodies(world).values() if it.group in foes(world, group)] + units(world, 1 - body.side)
        kept = tuple(dict.fromkeys(other.group for other in others if fights(other)))
        unlock(world, group)
        for foe in kept:
            world.set(foe, Locked((*foes(world, foe), group)))
            world.set(group, Locked(kept))

    def _change(self, entity: str, kind: type[Generator | Section], field: str, value: bool) -> None:
        self.world.set(entity, replace(self.world.get(entity, kind), **{field: value}))

    def _gate(self, key: str) -> Iterator[Setting]:
        if (section := self.world.get(key, Section)).kind == "gate":
            yield flag("", "Open", section.open, partial(self._work_gate, key))
            if section.open:
                yield flag("", "Forced", section.forced, partial(self._change, key, Section, "forced"))

    def _work_gate(self, key: str, wide: bool) -> None:
        gate = self.world.get(key, Section)
        if not wide:
            self._must_be_clear(doorway(gate), f"under the arch of {self.name(key)}")
        self.world.set(key, replace(gate, open=wide, forced=False))

    def _must_be_clear(self, shape: Shape, where: str) -> None:
        for body in everyone(self.world):
            grounded = not (self.world.has(body.group, Post) or self.world.has(body.group, Zooming))
            if grounded and any(map(shape.overlaps, body.bases.values())):
                raise RulingError(f"{self.name(body.group)} stands {where}. Move it first.")

    def _unit(self, group: str) -> Iterator[Setting]:
        world, clock, kind = self.world, self.world.the(Clock), lead_model(self.world, group).kind
        if aboard := world.find(group, Aboard):
            if carrier := world.find(aboard.transport, Placement):
                yield flag("", f"Aboard {self.name(aboard.transport)}", True, lambda _: self._land(group, carrier))
        elif world.has(group, Reserve) and kind != "tunneller":
            yield flag("", "In reserve", True, lambda _: self._land(group))
        if group not in bodies(world):
            return
        if clock.side == side_of(world, group) and clock.phase in ("movement", "shooting", "assault"):
            done = world.has(group, Acted) or (clock.phase == "movement" and world.has(group, Moved))
            yield flag("", "Done for this phase", done, partial(self._act, group))
        if kind == "infantry" and not world.has(group, Fleeing) and (hulls := self._transports(group)):
            yield offer("", "Put aboard", [*map(self.name, hulls)], lambda index: self._load(group, hulls[index]))
        if world.has(group, Locked):
            yield flag("", "Locked in combat", True, lambda _: unlock(world, group))
        if kind == "infantry":
            yield flag("", "Falling back", world.has(group, Fleeing), partial(self._flee, group))
        for status, label in ({"grounded": "Gone to ground"} if kind == "infantry" else _HINDRANCES).items():
            yield flag("", label, status in statuses(world, group), partial(self._hinder, group, status))

    def _transports(self, group: str) -> list[str]:
        friends = units(self.world, side_of(self.world, group))
        return [it.group for it in friends if it.kind != "tunneller" and not cannot_carry(self.world, it.group, group)]

    def _load(self, group: str, transport: str) -> None:
        unlock(self.world, group)
        lift(self.world, group)
        self.world.set(group, Aboard(transport))

    def _act(self, group: str, done: bool) -> None:
        world, phase = self.world, self.world.the(Clock).phase
        if done:
            world.set(group, Acted())
        else:
            world.drop(group, Acted, *{"movement": (Moved,), "shooting": (Fired, FiredAt)}.get(phase, ()))

    def _flee(self, group: str, fleeing: bool) -> None:
        self.world.drop(group, Fleeing)
        if fleeing:
            self.world.set(group, Fleeing())
            unlock(self.world, group)

    def _hinder(self, group: str, status: str, on: bool) -> None:
        if on:
            afflict(self.world, group, status)
        else:
            self.world.set(
                group, Statuses(tuple(it for it in self.world.get(group, Statuses).until if it[0] != status))
            )

    def _model(self, heading: str, group: str, piece: str) -> Iterator[Setting]:
        world, model, damage = self.world, model_of(self.world, piece), damage_of(self.world, piece)
        left = 0 if world.has(group, Destroyed) else wounds_left(world, piece)
        if model.wounds == 1:
            yield flag(heading, "Alive", left, partial(self._wounds, group, piece), piece)
        else:
            label = "Wounds" if model.kind == "infantry" else "Hull points"
            yield count(heading, label, left, model.wounds, partial(self._wounds, group, piece), piece)
        if not left:
            return
        if shields := (figure := world.get(piece, Figure)).shields:
            up = shields - damage.shields_down
            yield count(heading, "Void shields", up, shields, lambda n: self._harm(piece, "shields_down", shields - n))
        if model.kind in ("section", "building"):
            weaken = partial(self._harm, piece, "armour_lost")
            yield count(heading, "Armour lost", damage.armour_lost, _MOST_ARMOUR_LOST, weaken)
        elif model.kind != "infantry" and not model.is_fixed:
            yield flag(heading, "Immobilised", damage.immobile, partial(self._harm, piece, "immobile"))
        for place, weapon in enumerate(figure.weapons if model.kind != "infantry" else ()):
            title = f"Weapon {place + 1}, {codex(world).weapons[weapon].name.lower()}"
            yield flag(title, "Destroyed", place in damage.guns_lost, partial(self._lose_gun, piece, place))

    def _harm(self, piece: str, field: str, value: object) -> None:
        self.world.set(piece, replace(damage_of(self.world, piece), **{field: value}))

    def _lose_gun(self, piece: str, place: int, _: bool) -> None:
        self._harm(piece, "guns_lost", tuple(sorted(set(damage_of(self.world, piece).guns_lost) ^ {place})))

    def _wounds(self, group: str, piece: str, left: int) -> None:
        world, was_alive = self.world, piece in living(self.world, group)
        if world.has(group, Destroyed):
            self._restore_unit(group)
        world.set(piece, replace(damage_of(world, piece), lost=model_of(world, piece).wounds - left, fate=""))
        if world.has(group, Section):
            if was_alive != bool(left):
                self._rebuild(group) if left else self._collapse(group)
        elif not living(world, group):
            self._destroy(group)
        elif not left:
            world.drop(piece, Placement)
            unrolled(Warlords().process(world))
        elif not was_alive:
            self._bring_back(group, piece)

    def _destroy(self, group: str) -> None:
        world = self.world
        free_from(world, group)
        for riders in passengers(world, group):
            if place := world.find(group, Placement):
                self._land(riders, place)
            else:
                world.drop(riders, Aboard)
                world.set(riders, Reserve())
        if lead_model(world, group).kind != "infantry" and world.has(group, Placement):
            leave_remains(world, group)
        unrolled(write_off(world, group, by_building=False))

    def _restore_unit(self, group: str) -> None:
        """All its models stay dead, but it is no longer paid for. Nor is first blood, if no other unit has fallen."""
        world, company = self.world, self.world.get(group, Company)
        for piece in world.get(group, Group).pieces:
            self._harm(piece, "lost", model_of(world, piece).wounds)
        world.drop(group, Destroyed)
        world.set(group, replace(company, scored=False))
        first = world.has(BATTLE, FirstBlood) and not any(other.scored for _, other in world.each(Company))
        if company.scored:
            world.drop(BATTLE, *[FirstBlood] * first)
            self.take_back(award(world, 1 - side_of(world, group), 1 + first, SECONDARY, ""))
        if world.has(f"ruin.{group}", Terrain):
            world.delete(f"ruin.{group}")
        for wreck in world.having(Wreck):
            if world.get(wreck, Placement) == self.last_seen.get(group):
                self._clear_wreck(wreck)
                break

    def _bring_back(self, group: str, piece: str) -> None:
        world, company, first = self.world, self.world.get(group, Company), self.opening.find(group, Company)
        if first and first.warlord == piece and not (company.warlord or company.scored):
            world.set(group, replace(company, warlord=piece))
            victor = 1 - side_of(world, group)
            self.take_back(award(world, victor, warlord_points(victor), SECONDARY, ""))
        if post := world.find(group, Post):
            if refusal := cannot_hold(world, group, post.section, post.level):
                raise RulingError(refusal.text)
            take_post(world, group, post.section, post.level)
        elif not (world.has(group, Aboard) or world.has(group, Reserve)):
            self._return(group, piece)

    def _return(self, group: str, piece: str) -> None:
        """A unit that fell on a section goes back onto it, if it may."""
        world, seen = self.world, self.last_seen.get(piece)
        if seen and living(world, group) == [piece] and (key := section_at(world, seen.at)):
            level = "top" if lead_model(world, group).kind == "gun" else level_at(world.get(key, Section), seen.at)
            if not cannot_hold(world, group, key, level):
                take_post(world, group, key, level)
                return
        self.set_down(piece)
        if lead_model(world, group).kind == "flyer":
            world.set(group, Zooming())

    def _land(self, group: str, near: Placement | None = None) -> None:
        world = self.world
        world.drop(group, Aboard, Reserve)
        for number, piece in enumerate(living(world, group)):
            self.set_down(piece, None if number else near)
        if lead_model(world, group).kind == "flyer":
            world.set(group, Zooming())

    def _clear_wreck(self, wreck: str) -> None:
        """The last wreck takes its id, since a new one is numbered by how many there are."""
        world, last = self.world, self.world.having(Wreck)[-1]
        world.set(wreck, *world.components(last))
        world.delete(last)

    def _collapse(self, key: str) -> None:
        """Its guns are lost with it, and its garrison stands unhurt in the rubble."""
        world, garrison = self.world, posted(self.world, key)
        free_from(world, key)
        bring_down(world, key)
        unrolled(award(world, ATTACKER, 1, SECONDARY, ""))
        for body in garrison:
            place = world.get(body.first, Placement)
            unlock(world, body.group)
            lift(world, body.group)
            if body.kind == "gun":
                self._wounds(body.group, body.first, 0)
            else:
                self._land(body.group, place)

    def _rebuild(self, key: str) -> None:
        world, section = self.world, self.world.get(key, Section)
        self._must_be_clear(section.shape, f"in the rubble of {self.name(key)}")
        world.set(key, replace(section, fallen=False), Placement(section.shape.at, section.facing))
        world.delete(f"rubble.{key}")
        self.take_back(award(world, ATTACKER, 1, SECONDARY, ""))
