"""What may be chosen for a Titan, a Dreadnought or a squad. The army's own checks decide what is on offer."""

from collections.abc import Iterator

from msgspec.structs import replace

from game.engine.hooks.recruiting import OneOf, Setting, Tick, Variant
from game.engine.setup import Setup
from game.rules.titans.army.entries import Entry
from game.rules.titans.army.limits import entry_faults
from game.rules.titans.army.loadouts import all_mounts, class_of, fitted, missiles
from game.rules.titans.profiles import CardProfile, Codex, Mount, Profile, SquadProfile, TitanProfile
from game.rules.titans.sheets import weapon_summary

_CLASSES, _UPGRADES = "titans.army.classes", "dreadnoughts.upgrades"


def settings(setup: Setup, entry: Entry, army: tuple[Entry, ...]) -> Iterator[Setting]:
    codex: Codex = setup.profiles
    profile = codex.model(entry.profile)
    if isinstance(profile, SquadProfile):
        yield from _squad(codex, profile, entry, army)
    elif isinstance(profile, TitanProfile):
        yield from _hulls(codex, entry, codex.titans, _CLASSES)
        yield _classes(setup, profile, entry)
        yield from _mounts(setup, profile, entry, "titans.army.weapons")
        yield from _skills(setup, profile, entry)
    elif isinstance(profile, CardProfile):
        yield from _hulls(codex, entry, codex.cards, "dreadnoughts.card")
        yield from _mounts(setup, profile, entry, _UPGRADES)
        yield from _equipment(codex, profile, entry)


def _allowed(setup: Setup, entry: Entry, key: str, besides: Entry | None = None) -> bool:
    """Whether it has no fault under this key, besides any that the other entry has."""
    old = set(entry_faults(setup, besides, ())) if besides else ()
    return not any(fault[0] == key and fault not in old for fault in entry_faults(setup, entry, ()))


def _hulls(
    codex: Codex, entry: Entry, kin: dict[str, TitanProfile] | dict[str, CardProfile], rule: str
) -> Iterator[Setting]:
    own = kin[entry.profile]

    def rebuilt(key: str) -> Entry:
        named = entry.name.rstrip("0123456789 ") != own.name
        return entry if key == entry.profile else Entry(profile=key, name=entry.name if named else kin[key].name)

    def counterpart(race: str) -> str:
        hulls = (key for key in kin if kin[key].race == race)
        return min(hulls, key=lambda key: (key != entry.profile, abs(kin[key].width - own.width)))

    races = dict.fromkeys(hull.race for hull in kin.values())
    variants = tuple(Variant(race.title(), rebuilt(counterpart(race))) for race in races)
    yield OneOf(label="Race", heading="Hull", rule=rule, variants=variants)
    variants = tuple(
        Variant(hull.name, rebuilt(key), f"class {', '.join(hull.classes)}" if isinstance(hull, TitanProfile) else "")
        for key, hull in kin.items()
        if hull.race == own.race
    )
    yield OneOf(label="Pattern", heading="Hull", rule=rule, variants=variants)


def _classes(setup: Setup, profile: TitanProfile, entry: Entry) -> OneOf:
    field, variants = setup.profiles.fields[profile.field_kind], []
    for name, rank in profile.classes.items():
        bare = replace(entry, titan_class=name, weapons={})
        kept = {
            at: it for at, it in entry.weapons.items() if _allowed(setup, replace(bare, weapons={at: it}), "weapons")
        }
        unit = entry if name == class_of(profile, entry)[0] else replace(bare, weapons=kept)
        shields = f"{rank.shields} x {field.name.lower()}" if rank.shields else field.name.lower()
        variants.append(Variant(f"Class {name}", unit, shields + ", extra mount" * rank.extra_weapons, usual=True))
    return OneOf(label="Class", heading="Hull", rule=_CLASSES, variants=tuple(variants))


def _armed(codex: Codex, entry: Entry, mount: Mount, weapon: str) -> Entry:
    if weapon == entry.weapons.get(mount.id, mount.weapon):
        return entry
    weapons = {
        at: it for at, it in (entry.weapons | {mount.id: weapon}).items() if at != mount.id or it != mount.weapon
    }
    armed = replace(entry, weapons=weapons)
    loads = {kind for it in fitted(codex.model(entry.profile), armed) for kind in codex.weapons[it.weapon].ammo}
    return replace(armed, ammo=tuple(kind for kind in entry.ammo if kind in loads))


def _mounts(setup: Setup, profile: Profile, entry: Entry, rule: str) -> Iterator[Setting]:
    codex: Codex = setup.profiles
    rank = int(class_of(profile, entry)[0][0]) if isinstance(profile, TitanProfile) else 1
    listed = profile.allowed if isinstance(profile, CardProfile) else ()
    for mount in (mount for mount in all_mounts(profile) if not mount.fixed):
        variants, standard = [], codex.weapons.get(mount.weapon)
        for key, weapon in codex.weapons.items():
            if _allowed(setup, armed := _armed(codex, entry, mount, key), "weapons", entry):
                heading = (
                    f"Class {weapon.weapon_class}" if rank > 1 else "On its card" if key in listed else "Off its card"
                )
                fitting = weapon.weapon_class >= max(2, rank - 1) if rank > 1 else key in listed and bool(standard)
                usual = fitting and weapon.melee == bool(standard and standard.melee) and key != "chain-fist"
                variants.append(Variant(weapon.name, armed, weapon_summary(weapon), heading, usual))
        variants.sort(key=lambda variant: variant.heading, reverse=True)
        if variants:
            empty = [Variant("Empty", _armed(codex, entry, mount, ""))] * (standard is None)
            label = mount.id.replace("-", " ").capitalize()
            yield OneOf(label=label, heading="Weapons", rule=rule, variants=(*empty, *variants), mount=mount.id)


def _skills(setup: Setup, profile: TitanProfile, entry: Entry) -> Iterator[Setting]:
    for key, label, own in (("bs", "Ballistic Skill", profile.bs), ("ws", "Weapon Skill", profile.ws)):
        now = getattr(entry, key) or own
        trained = {n: entry if n == now else replace(entry, **{key: n if n != own else None}) for n in range(own, 8)}
        variants = tuple(Variant(f"{key.upper()} {n}", it) for n, it in trained.items() if _allowed(setup, it, key))
        yield OneOf(label=label, heading="Crew", rule="titans.army.skills", variants=variants)


def _equipment(codex: Codex, card: CardProfile, entry: Entry) -> Iterator[Setting]:
    fields = [
        Variant(field.name, replace(entry, field_kind=key), usual=True)
        for key, field in codex.fields.items()
        if field.price is not None and card.race in field.races
    ]
    variants = (Variant("No field", replace(entry, field_kind=""), usual=True), *fields)
    yield OneOf(label="Field", heading="Equipment", rule="dreadnoughts.fields", variants=variants)
    for launcher in [mount.weapon for mount in fitted(card, entry) if codex.weapons[mount.weapon].ammo][:1]:
        kinds, loaded = codex.weapons[launcher].ammo[1:], missiles(codex, entry, launcher)
        for kind in kinds:
            flipped = replace(entry, ammo=tuple(it for it in kinds if (it in loaded) != (it == kind)))
            label = codex.weapons[kind].name
            yield Tick(label=label, heading="Equipment", rule="dreadnoughts.card", on=kind in loaded, flipped=flipped)


def _squad(codex: Codex, squad: SquadProfile, entry: Entry, army: tuple[Entry, ...]) -> Iterator[Setting]:
    for place, label in enumerate(("Special weapon", "Second weapon")[: len(entry.specials) + 1]):
        before, after = entry.specials[:place], entry.specials[place + 1 :]
        variants = [Variant("None", replace(entry, specials=before + after))]
        for key in squad.specials:
            weapon, armed = codex.weapons[key], replace(entry, specials=(*before, key, *after))
            variants.append(Variant(weapon.name, armed, "" if weapon.ammo else weapon_summary(weapon), usual=True))
        if squad.specials:
            yield OneOf(label=label, heading="Weapons", variants=tuple(variants))
    rides = [
        Variant(other.name, replace(entry, aboard=other.name), f"{vehicle.capacity} places")
        for other in army
        if (vehicle := codex.vehicles.get(other.profile)) and vehicle.capacity
    ]
    walks = Variant("On foot", replace(entry, aboard=""))
    yield OneOf(label="Transport", heading="Deployment", rule="titans.base.transports", variants=(walks, *rides))
