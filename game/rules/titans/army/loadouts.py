"""What an army entry carries, and what it costs."""

from msgspec.structs import replace

from game.rules.titans.army.entries import Entry
from game.rules.titans.profiles import CardProfile, Codex, Mount, Profile, SquadProfile, TitanClass, TitanProfile

ADD_WEAPON = 100
SWAP_WEAPON = 50
# Where a Dreadnought with fewer than four weapons takes more.
_SPARE_MOUNTS = (
    Mount(id="left-shoulder", location="left-arm", extra=True),
    Mount(id="right-shoulder", location="right-arm", extra=True),
)
MOST_DREADNOUGHT_WEAPONS = 4


def class_of(profile: TitanProfile, entry: Entry) -> tuple[str, TitanClass]:
    return next((name, found) for name, found in profile.classes.items() if entry.titan_class in ("", name))


def all_mounts(profile: Profile) -> tuple[Mount, ...]:
    if isinstance(profile, CardProfile) and profile.speeds is None:
        return (*profile.mounts, *_SPARE_MOUNTS)[:MOST_DREADNOUGHT_WEAPONS]
    return profile.mounts


def fitted(profile: Profile, entry: Entry) -> list[Mount]:
    """The mounts that hold a weapon, each naming it."""
    mounts = (replace(mount, weapon=entry.weapons.get(mount.id, mount.weapon)) for mount in all_mounts(profile))
    return [mount for mount in mounts if mount.weapon]


def missiles(codex: Codex, entry: Entry, launcher: str) -> tuple[str, ...]:
    """The standard missile and those chosen, or else the first two that the launcher lists."""
    ammo = codex.weapons[launcher].ammo
    return (ammo[0], *entry.ammo) if entry.ammo else ammo[:2]


def price(codex: Codex, entry: Entry) -> int:
    profile = codex.model(entry.profile)
    if isinstance(profile, SquadProfile):
        return profile.points + sum(codex.weapons[name].points for name in entry.specials)
    weapons = sum(codex.weapons[mount.weapon].points for mount in fitted(profile, entry) if not mount.fixed)
    if isinstance(profile, TitanProfile):
        return class_of(profile, entry)[1].points + weapons + _skills_price(codex, profile, entry)
    if isinstance(profile, CardProfile):
        return profile.points + weapons + _upgrades_price(codex, profile, entry)
    return profile.points + weapons


def _skills_price(codex: Codex, profile: TitanProfile, entry: Entry) -> int:
    """Each main weapon pays for its skill, but a Knight pays once. Kicks alone count as one weapon."""
    main = [codex.weapons[mount.weapon] for mount in fitted(profile, entry) if not mount.fixed]
    blades = sum(weapon.melee for weapon in main)
    total = 0
    for prices, chosen, own, count in (
        (codex.tables.bs_prices, entry.bs, profile.bs, len(main) - blades),
        (codex.tables.ws_prices, entry.ws, profile.ws, blades),
    ):
        if chosen is not None:
            each = prices.get(str(chosen), 0) - prices.get(str(own), 0)
            total += each if "2" in profile.classes else each * max(1, count)
    return total


def _upgrades_price(codex: Codex, card: CardProfile, entry: Entry) -> int:
    standard = {mount.id: mount.weapon for mount in card.mounts}
    total = codex.fields[entry.field_kind].price or 0 if entry.field_kind else 0
    for mount in fitted(card, entry):
        old, new = standard.get(mount.id), codex.weapons[mount.weapon]
        if old is None or (codex.weapons[old].melee and not new.melee):
            total += ADD_WEAPON
        elif mount.weapon not in (old, *card.allowed):
            total += SWAP_WEAPON
        if new.ammo:
            # Frag is standard, and the dearest of the other kinds is the free one.
            total += sum(sorted(codex.weapons[kind].points for kind in missiles(codex, entry, mount.weapon)[1:])[:-1])
    return total
