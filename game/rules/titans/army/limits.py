"""Checks an army against its data sheets and the limits that the players agreed."""

from collections import Counter
from collections.abc import Iterator, Sequence

from game.content.errors import unknown
from game.engine.setup import Problem, Setup
from game.rules.common.wording import counted
from game.rules.titans.army.entries import Entry, mission_of
from game.rules.titans.army.loadouts import MOST_DREADNOUGHT_WEAPONS, all_mounts, class_of, fitted, price
from game.rules.titans.profiles import CardProfile, Codex, Profile, SquadProfile, TitanProfile, VehicleProfile
from game.rules.titans.switches import CHAINFIST, RARITY, STRICT_RARITY

SHORTEST_TITAN_BATTLE = 6
_KEYS: dict[type[Profile], tuple[str, ...]] = {
    TitanProfile: ("class", "weapons", "bs", "ws"),
    CardProfile: ("weapons", "ammo", "field"),
    SquadProfile: ("specials", "aboard"),
    VehicleProfile: (),
}
Fault = tuple[str, str, str]  # the key, the cause and the rule


def army_problems(setup: Setup) -> Iterator[Problem]:
    codex: Codex = setup.profiles
    armies = setup.scenario.armies
    for side, army in enumerate(armies):
        problems = [
            Problem(("armies", side, "units", number, key), cause, rule)
            for number, entry in enumerate(army.units)
            for key, cause, rule in entry_faults(setup, entry, army.units)
        ]
        yield from problems or (Problem(("armies", side), *fault) for fault in _allowance_faults(setup, army.units))
    has_titans = any(entry.profile in codex.titans for army in armies for entry in army.units)
    if has_titans and setup.scenario.rounds < SHORTEST_TITAN_BATTLE:
        yield Problem(("rounds",), f"a battle with Titans lasts {SHORTEST_TITAN_BATTLE} turns or more", "titans.length")


def entry_faults(setup: Setup, entry: Entry, army: Sequence[Entry]) -> Iterator[Fault]:
    codex: Codex = setup.profiles
    if entry.profile not in codex.models:
        yield "profile", unknown("profile", entry.profile, codex.models), ""
        return
    profile = codex.model(entry.profile)
    given: dict[str, object] = {"class": entry.titan_class, "weapons": entry.weapons, "bs": entry.bs, "ws": entry.ws}
    given |= {"specials": entry.specials, "ammo": entry.ammo, "field": entry.field_kind, "aboard": entry.aboard}
    for key, value in given.items():
        if value and key not in _KEYS[type(profile)]:
            yield key, f"a {profile.name} takes no `{key}`", ""
            return
    if (entry.at is None) != bool(entry.aboard):
        yield "at", "a unit needs either `at`, its place on the table, or `aboard`, its transport", ""
    if faults := list(_unknown_weapons(codex, profile, entry)):
        yield from faults
    elif isinstance(profile, TitanProfile):
        yield from _titan_faults(codex, profile, entry)
    elif isinstance(profile, CardProfile):
        yield from _card_faults(setup, profile, entry)
    elif isinstance(profile, SquadProfile):
        yield from _squad_faults(codex, profile, entry, army)


def _unknown_weapons(codex: Codex, profile: Profile, entry: Entry) -> Iterator[Fault]:
    mounts = [mount.id for mount in all_mounts(profile) if not mount.fixed]
    is_dreadnought = isinstance(profile, CardProfile) and profile.speeds is None
    for mount, weapon in entry.weapons.items():
        if mount not in mounts:
            limit = f" (a Dreadnought has {MOST_DREADNOUGHT_WEAPONS} at most)" * is_dreadnought
            yield "weapons", unknown("mount", mount, mounts) + limit, "dreadnoughts.upgrades" if limit else ""
        elif weapon not in codex.weapons:
            yield "weapons", unknown("weapon", weapon, codex.weapons), ""
        elif launchers := [name for name, launcher in codex.weapons.items() if weapon in launcher.ammo]:
            yield "weapons", f"'{weapon}' is ammunition: fit '{launchers[0]}'", "titans.army.weapons"


def _titan_faults(codex: Codex, profile: TitanProfile, entry: Entry) -> Iterator[Fault]:
    rule = "titans.army.classes"
    if entry.titan_class not in ("", *profile.classes):
        yield "class", f"a {profile.name} is built as class {' or '.join(profile.classes)}", rule
        return
    name, titan_class = class_of(profile, entry)
    for mount in fitted(profile, entry):
        weapon = codex.weapons[mount.weapon]
        if weapon.weapon_class > int(name[0]):
            yield "weapons", f"{weapon.name} is class {weapon.weapon_class}, too heavy for a class {name} Titan", rule
        if mount.extra and not titan_class.extra_weapons:
            yield "weapons", f"a class {name} {profile.name} has no {mount.id} mount", rule
        if weapon.races and profile.race not in weapon.races:
            yield "weapons", f"{weapon.name} is not carried by {profile.race.title()} Titans", "titans.army.weapons"
        if weapon.melee and "arm" not in mount.id:
            yield "weapons", f"{weapon.name} needs an arm", "titans.army.weapons"
    best = 7 if profile.race == "eldar" else 6
    for key, chosen, own in (("bs", entry.bs, profile.bs), ("ws", entry.ws, profile.ws)):
        if chosen is not None and not own <= chosen <= best:
            yield key, f"a {profile.name}'s {key.upper()} may be from {own} to {best}", "titans.army.skills"


def _card_faults(setup: Setup, card: CardProfile, entry: Entry) -> Iterator[Fault]:
    codex: Codex = setup.profiles
    weapons = {mount.weapon: codex.weapons[mount.weapon] for mount in fitted(card, entry)}
    for name, weapon in weapons.items():
        if weapon.weapon_class > 1:
            yield "weapons", f"{weapon.name} is class {weapon.weapon_class}, not class 1", "dreadnoughts.upgrades"
        if name == "chain-fist" and not CHAINFIST.on(setup):
            yield "weapons", f"{entry.name}'s chain-fist needs the option `{CHAINFIST.id}`", CHAINFIST.rule
        if name == "heavy-powerclaw":
            yield "weapons", "fit 'powerclaw' and set the option `powerclaw`", "dreadnoughts.option.powerclaw"
        if card.speeds and name not in card.allowed:
            yield "weapons", unknown(f"{card.name} weapon", name, card.allowed), "dreadnoughts.card"
    kinds = [kind for weapon in weapons.values() for kind in weapon.ammo[1:]]
    for kind in entry.ammo:
        if kind not in kinds:
            yield "ammo", unknown("missile for its weapons", kind, kinds), "dreadnoughts.card"
    if len(set(entry.ammo)) < len(entry.ammo):
        yield "ammo", "name each kind of missile once", "dreadnoughts.card"
    for_sale = [name for name, field in codex.fields.items() if field.price is not None and card.race in field.races]
    if entry.field_kind not in ("", *for_sale):
        yield "field", unknown(f"{card.name} field", entry.field_kind, for_sale), "dreadnoughts.fields"


def _squad_faults(codex: Codex, profile: SquadProfile, entry: Entry, army: Sequence[Entry]) -> Iterator[Fault]:
    for weapon in entry.specials:
        if weapon not in profile.specials:
            yield "specials", unknown(f"{profile.name} weapon", weapon, profile.specials), ""
    if not entry.aboard:
        return
    named = [other for other in army if other.name == entry.aboard]
    if len(named) != 1 or named[0].profile not in codex.vehicles:
        vehicles = [other.name for other in army if other.profile in codex.vehicles]
        yield "aboard", unknown("transport (with a name of its own)", entry.aboard, vehicles), ""
        return
    riders = [
        codex.squads[other.profile] for other in army if other.aboard == entry.aboard and other.profile in codex.squads
    ]
    room = codex.vehicles[named[0].profile].capacity
    if (needed := sum(seats(squad, squad.models) for squad in riders)) > room:
        yield "aboard", f"{entry.aboard} has room for {room}, not {needed}", "titans.base.transports"


def seats(squad: SquadProfile, models: int) -> int:
    return models * (2 if squad.terminator else 1)


def _allowance_faults(setup: Setup, army: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    codex, mission, rule = setup.profiles, mission_of(setup), "titans.army.allowance"
    total = sum(price(codex, entry) for entry in army)
    support = sum(price(codex, entry) for entry in army if entry.profile not in codex.squads)
    titans = [entry for entry in army if entry.profile in codex.titans]
    if mission.points is not None and total > mission.points:
        yield f"the army costs {total} points, over the agreed {mission.points}", rule
    if mission.points is not None and 2 * support > mission.points:
        yield f"Titans and other support cost {support} points, over half of the agreed {mission.points}", rule
    spent = sum(price(codex, entry) for entry in titans)
    if mission.titan_points is not None and spent > mission.titan_points:
        yield f"Titans cost {spent} points, over the agreed {mission.titan_points}", rule
    caps = {str(rank): most for rank, most in mission.per_class.items()}
    for rank, count in Counter(class_of(codex.titans[entry.profile], entry)[0][0] for entry in titans).items():
        if int(rank) > mission.top_class:
            yield f"a class {rank} Titan is above the agreed top class, {mission.top_class}", rule
        elif count > caps.get(rank, count):
            yield f"the army has {counted(count, f'class {rank} Titan')}, over the agreed {caps[rank]}", rule
    if RARITY.on(setup) or STRICT_RARITY.on(setup):
        allowed = (1 if STRICT_RARITY.on(setup) else 2) * max(1, (mission.points or total) // 1000)
        models = [codex.model(entry.profile) for entry in army if entry.profile not in codex.squads]
        if (count := sum(model.speeds is None for model in models)) > allowed:
            yield f"{count} Dreadnoughts are more than the {allowed} that this army's size allows", RARITY.rule
