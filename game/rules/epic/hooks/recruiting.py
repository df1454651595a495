"""This rule set's armies, as the builder and the force picker see them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from game.engine.components import groups_of
from game.engine.hooks.recruiting import Fielded, Offer, OneOf, Recruiting, Setting, Tick, Units, Variant, with_units
from game.engine.setup import Problem, Setup
from game.engine.world import World
from game.rules.common.lines import at_origin, form_up
from game.rules.epic.deployment import RULE
from game.rules.epic.movement.room import in_the_way
from game.rules.epic.muster import army_problems, members_of
from game.rules.epic.profiles import Codex, Entry, Launcher, Mission
from game.rules.epic.sheets import weapon_summary
from game.rules.epic.units import base, is_limb, standing
from game.slices import Sliced

_MIX = {"engines": 0.45, "infantry": 0.25, "armour": 0.15, "artillery": 0.08, "aircraft": 0.07}
_DEPTHS = {"engines": 0.3, "infantry": 0.0, "armour": 0.1, "artillery": 1.0}


def _role(book: Codex, entry: Entry) -> str:
    members = members_of(book, entry)
    if members[0].kind == "aircraft" or "spotter" in members[0].abilities:
        return "" if "spotter" in members[0].abilities else "aircraft"
    if members[0].engine:
        return "engines"
    if any(book.weapons[mount.weapon].barrage for mount in members[0].weapons):
        return "artillery"
    return "infantry" if any(member.kind == "infantry" for member in members) else "armour"


def _on_ground(book: Codex, entry: Entry) -> bool:
    return entry.profile in book.formations and not entry.aboard and members_of(book, entry)[0].kind != "aircraft"


class EpicRecruiting(Recruiting):
    usual_points = 3000
    caps_points = True

    def offers(self, profiles: Codex) -> Sequence[Offer]:
        allies = tuple(force.name for force in profiles.forces.values() if not force.mob and not force.legion)
        offers = []
        for key, listing in profiles.formations.items():
            force, entry = profiles.forces[listing.force], Entry(profile=key, name=listing.name)
            # Titans march with any army but a mob.
            factions = allies if force.legion and allies else (force.name,)
            offers.append(Offer(entry, force.name, factions, _role(profiles, entry)))
        return offers

    def settings(self, setup: Setup, unit: Entry, army: Units) -> Iterator[Setting]:
        book: Codex = setup.profiles
        members = members_of(book, unit)
        if any(member.transport for member in members if not member.engine):
            ways = (("On foot", False), ("In its transports", True))
            variants = tuple(Variant(label, replace(unit, mounted=on), usual=on) for label, on in ways)
            yield OneOf(label="Starts", heading="Deployment", rule="epic.base.movement", variants=variants)
        titans = [other.name for other in army if book.formations[other.profile].sections]
        landed = replace(unit, aboard="", hold="chassis")
        if "spotter" in members[0].abilities:
            pads = tuple(Variant(name, replace(unit, aboard=name)) for name in titans)
            rule, prompt = "epic.warmonger.lysander", "Choose a Warmonger"
            yield OneOf(label="Launch pad", heading="Deployment", rule=rule, variants=pads, prompt=prompt)
        elif all(member.kind == "infantry" for member in members):
            holds = (
                Variant(f"{name}, {hold}", replace(unit, aboard=name, hold=hold))
                for name in titans
                for hold in ("chassis", "carapace")
            )
            variants = (Variant("On the ground", landed), *holds)
            yield OneOf(label="Transport", heading="Deployment", rule="epic.passengers.fire", variants=variants)
        if launcher := next((member.launcher for member in members if member.launcher), None):
            yield from _missiles(book, unit, launcher)

    def cost(self, profiles: Codex, unit: Entry) -> int:
        return profiles.formations[unit.profile].points

    def limits(self, setup: Setup, side: int) -> Iterable[Problem]:
        return army_problems(with_units(at_origin(setup, side, partial(_on_ground, setup.profiles)), 1 - side, ()))

    def agree(self, setup: Setup, side: int, points: int | None) -> Setup:
        mission = replace(setup.scenario.mission or Mission(), points=points)
        return replace(setup, scenario=replace(setup.scenario, mission=mission))

    def deploy(self, setup: Setup, side: int, opening: Callable[[Setup], World]) -> Sliced[Fielded]:
        book: Codex = setup.profiles
        world = opening(at_origin(setup, side, partial(_on_ground, book)))
        # Ids are numbered with two digits, so the longer ones come later in the list.
        groups = sorted((group for group in groups_of(world, side) if not is_limb(world, group)), key=len)

        def stands(group: str) -> bool:
            return not any(in_the_way(world, unit, base(world, unit), [unit]) for unit in standing(world, group))

        return form_up(world, side, groups, lambda entry: _DEPTHS[_role(book, entry)], stands, 2, RULE)

    def mix(self, side: int) -> Mapping[str, float]:
        return _MIX


def _missiles(book: Codex, unit: Entry, launcher: Launcher) -> Iterator[Setting]:
    rule, loaded = "epic.warmonger.doomstrike", unit.missiles
    flipped = replace(unit, missiles=() if loaded else launcher.missiles[:1] * launcher.load)
    yield Tick(label="Choose them before each battle", heading="Missiles", rule=rule, on=not loaded, flipped=flipped)
    for place in range(len(loaded)):
        variants = tuple(
            Variant(
                book.weapons[key].name,
                replace(unit, missiles=(*loaded[:place], key, *loaded[place + 1 :])),
                weapon_summary(book.weapons[key]),
            )
            for key in launcher.missiles
        )
        yield OneOf(label=f"Missile {place + 1}", heading="Missiles", rule=rule, variants=variants)
