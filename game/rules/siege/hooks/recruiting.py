"""This rule set's armies, as the builder and the force picker see them."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from random import Random

from msgspec.structs import replace

from game.engine.hooks.recruiting import (
    Amount,
    Fielded,
    Offer,
    OneOf,
    Recruiting,
    Setting,
    Tick,
    Units,
    Variant,
    with_units,
)
from game.engine.setup import Problem, Setup
from game.engine.world import World
from game.limits import MOST_MODELS_IN_UNIT, MOST_WEAPONS
from game.rules.siege.army import stations
from game.rules.siege.army.entries import Entry, mission_of
from game.rules.siege.army.limits import DEFENDER_SHARE, army_problems, points_of
from game.rules.siege.army.muster import muster
from game.rules.siege.army.positions import fault_of
from game.rules.siege.components import ATTACKER, DEFENDER
from game.rules.siege.profiles import Codex, Members, Model
from game.rules.siege.sheets import weapon_summary
from game.rules.siege.switches import ESCALATION
from game.slices import Sliced

_INFANTRY, _VEHICLES, _FLYERS, _GIANTS, _WORKS = "Infantry", "Vehicles", "Flyers", "Super-heavies", "Siegecraft"
_TRANSPORTS, _FORTS = "transports", "forts"
_MIXES = (
    {_INFANTRY: 0.35, _VEHICLES: 0.25, _TRANSPORTS: 0.05, _GIANTS: 0.2, _WORKS: 0.1, _FLYERS: 0.05},
    {_INFANTRY: 0.5, _VEHICLES: 0.12, _GIANTS: 0.1, _WORKS: 0.18, _FORTS: 0.05, _FLYERS: 0.05},
)
_TRANSPORT_POINTS = 100  # a vehicle with seats that costs more is worth having empty
_MOST_MODELS, _MOST_POINTS = 50, 100_000


def _category(model: Model) -> str:
    if model.kind in ("gun", "building", "tunneller") or "breaching-drill" in model.rules:
        return _WORKS
    return {"infantry": _INFANTRY, "flyer": _FLYERS, "titan": _GIANTS}.get(model.kind, _VEHICLES)


def _characters(book: Codex) -> dict[str, Model]:
    return {key: model for key, model in book.models.items() if "character" in model.rules}


def _changed(book: Codex, entry: Entry, **changes: object) -> Entry:
    """A unit's points follow its models. One with no price of its own costs an even share of its squad's."""
    squad, new = book.squad(entry.profile), replace(entry, **changes)
    if new.models(book) == entry.models(book) and new.void_shield == entry.void_shield:
        return replace(new, members=entry.members)
    share = round(squad.points / sum(each.count for each in squad.members))

    def worth(unit: Entry) -> int:
        models = sum(each.count * (book.models[each.model].points or share) for each in unit.members or squad.members)
        return models + replace(unit, points=None).cost(book)

    new = replace(new, members=() if new.members == squad.members else new.members)
    return _priced(book, new, entry.cost(book) + worth(new) - worth(entry))


def _priced(book: Codex, entry: Entry, points: int) -> Entry:
    listed = replace(entry, points=None)
    return listed if listed.cost(book) == points else replace(entry, points=max(0, min(points, _MOST_POINTS)))


def _members(book: Codex, entry: Entry) -> Iterator[Setting]:
    rows = entry.members or book.squad(entry.profile).members
    room = MOST_MODELS_IN_UNIT - sum(row.count for row in rows)

    def with_row(number: int, **changes: object) -> Entry:
        row = replace(rows[number], **changes)
        return _changed(book, entry, members=(*rows[:number], *[row] * bool(row.count), *rows[number + 1 :]))

    def resized(number: int, count: int) -> Entry:
        return with_row(number, count=count)

    for number, row in enumerate(rows):
        model = book.models[row.model]
        heading = f"{number + 1}. {model.name}" if len(rows) > 1 else model.name
        carried = model.weapons if row.weapons is None else row.weapons
        if model.kind == "infantry":
            least, most, resize = int(len(rows) == 1), min(_MOST_MODELS, row.count + room), partial(resized, number)
            yield Amount(label="Models", heading=heading, value=row.count, low=least, high=most, changed=resize)
        for place in range(min(len(carried) + 1, MOST_WEAPONS)):
            before, after = carried[:place], carried[place + 1 :]
            variants = [Variant("None", with_row(number, weapons=before + after))] * (place < len(carried))
            for key, weapon in sorted(book.weapons.items(), key=lambda item: (item[1].type, item[1].name)):
                weapons = (*before, key, *after)
                armed = entry if weapons == carried else with_row(number, weapons=weapons)
                variants.append(Variant(weapon.name, armed, weapon_summary(weapon), weapon.type.replace("-", " ")))
            yield OneOf(label=f"Weapon {place + 1}", heading=heading, variants=tuple(variants), prompt="Add a weapon")
    if room and book.models[rows[0].model].kind == "infantry":
        more = tuple(
            Variant(model.name, _changed(book, entry, members=(*rows, Members(model=key))))
            for key, model in book.models.items()
            if model.kind == "infantry" and "character" not in model.rules
        )
        yield OneOf(label="Another kind", heading="More models", variants=more, prompt="Add a model")


class SiegeRecruiting(Recruiting):
    roles = ("Attacker", "Defender")
    usual_points = 2000
    caps_points = True

    def offers(self, profiles: Codex) -> Sequence[Offer]:
        in_squads = {each.model for squad in profiles.squads.values() for each in squad.members}
        lone = (key for key, model in profiles.models.items() if model.kind != "section" and key not in in_squads)
        offers = []
        for key in dict.fromkeys((*profiles.squads, *lone)):
            squad = profiles.squad(key)
            model = profiles.models[squad.members[0].model]
            category = _category(model)
            carries = model.kind == "tunneller" or bool(model.capacity and model.points <= _TRANSPORT_POINTS)
            role = (
                _FORTS if model.kind == "building" else _TRANSPORTS if carries and category == _VEHICLES else category
            )
            if not squad.points or (model.kind == "infantry" and key not in profiles.squads):
                role = ""
            factions = model.factions or (() if category == _WORKS else ("Your own",))
            offers.append(
                Offer(Entry(profile=key, name=squad.name), category, factions, role, carries and role != _FORTS)
            )
        return offers

    def settings(self, setup: Setup, unit: Entry, army: Units) -> Iterator[Setting]:
        book: Codex = setup.profiles
        model, change = stations.lead_of(book, unit), partial(_changed, book, unit)
        price = partial(_priced, book, unit)
        note = "Points follow the models. Weapons have no price list, so price any change yourself."
        yield Amount(label="Points", value=unit.cost(book), low=0, high=_MOST_POINTS, changed=price, step=5, note=note)
        if model.kind == "infantry":
            leaders = (Variant(it.name, change(leader=key)) for key, it in _characters(book).items())
            yield OneOf(label="Joined by", variants=(Variant("Nobody", change(leader="")), *leaders))
            carriers = {other.name: stations.lead_of(book, other) for other in army}
            rides = (
                Variant(name, change(aboard=name), f"{it.capacity} places" if it.capacity else "follows it")
                for name, it in carriers.items()
                if it.capacity or it.kind == "tunneller"
            )
            yield OneOf(label="Transport", variants=(Variant("On foot", change(aboard="")), *rides))
        if model.kind == "building":
            shielded = change(void_shield=not unit.void_shield)
            yield Tick(label="Void shield", rule="siege.void-shields", on=unit.void_shield, flipped=shielded)
        elif not model.is_fixed:
            promoted = change(warlord=not unit.warlord)
            yield Tick(label="Has the warlord", rule="siege.score.secondary", on=unit.warlord, flipped=promoted)
        yield from _members(book, unit)

    def cost(self, profiles: Codex, unit: Entry) -> int:
        return unit.cost(profiles)

    def limits(self, setup: Setup, side: int) -> Iterable[Problem]:
        problems = [it for it in army_problems(with_units(setup, 1 - side, ())) if it.place[:2] != ("armies", 1 - side)]
        units = setup.scenario.armies[side].units
        if any(len(problem.place) > 4 and problem.place[4] != "void_shield" for problem in problems):
            return problems  # a name is unknown, so it cannot be mustered
        carriers = {unit.aboard for unit in units}
        party = {number: unit for number, unit in enumerate(units) if unit.aboard or unit.name in carriers}
        yard = World(setup)
        for (number, unit), group in zip(party.items(), muster(yard, side, list(party.values())), strict=True):
            if unit.aboard and (fault := fault_of(yard, group, unit)):
                problems.append(Problem(("armies", side, "units", number), *fault))
        return problems

    def agree(self, setup: Setup, side: int, points: int | None) -> Setup:
        scenario, mission = setup.scenario, mission_of(setup)
        if points is None:
            share = DEFENDER_SHARE if mission.forces == "reduced" else 1
            needed = max(points_of(setup, ATTACKER), math.ceil(points_of(setup, DEFENDER) / share))
            mission = replace(mission, points=max(mission.points, needed))
        else:
            bare = tuple(replace(work, void_shield=False) for work in mission.fortress)
            allowance = math.ceil(points / DEFENDER_SHARE) if side == DEFENDER else points
            mission = replace(mission, points=allowance, fortress=bare, forces="reduced")
        units = [unit for army in scenario.armies for unit in army.units]
        escalated = any(unit.void_shield or stations.lead_of(setup.profiles, unit).kind == "titan" for unit in units)
        options = {**scenario.options, ESCALATION.id: True} if escalated else scenario.options
        return replace(setup, scenario=replace(scenario, mission=mission, options=options))

    def deploy(self, setup: Setup, side: int, opening: Callable[[Setup], World]) -> Sliced[Fielded]:
        return stations.deploy(setup, side, opening)

    def mix(self, side: int) -> Mapping[str, float]:
        return _MIXES[side]

    def lead(self, profiles: Codex, units: Units, spare: int, random: Random) -> Units:
        squads = [unit for unit in units if stations.lead_of(profiles, unit).kind == "infantry"]
        if not squads or any(unit.warlord for unit in units):
            return units
        guard = min(squads, key=lambda unit: (bool(unit.aboard), not profiles.squad(unit.profile).troops))
        factions = stations.lead_of(profiles, guard).factions
        own = [key for key, it in _characters(profiles).items() if it.factions == factions and it.points <= spare]
        leader = guard.leader or (random.choice(own) if own and not guard.aboard else "")
        return tuple(_changed(profiles, it, leader=leader, warlord=True) if it is guard else it for it in units)

    def unplaced(self, unit: Entry) -> Entry:
        return replace(unit, at=None, facing=0, section="", level="top")
