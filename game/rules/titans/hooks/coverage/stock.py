"""What the free table may put down, and what it may set on a piece."""

from collections.abc import Iterator

from msgspec.structs import replace

from game.engine.components import group_of
from game.engine.decisions import Option
from game.engine.hooks.coverage import Knob, Stock
from game.engine.world import World
from game.rules.common.wording import inches
from game.rules.titans.army.entries import Entry
from game.rules.titans.components import Armed, Arms, Band, HasFired, Motion, Shields, Titan, Trooper, Twisted, Waist
from game.rules.titans.models import codex, profile_of, squad_profile, standing, words
from game.rules.titans.movement.speeds import gear_for, gears
from game.rules.titans.profiles import CardProfile, Weapon
from game.rules.titans.sheets import weapon_summary

_MOUNT = "mount:"
_NO_YES = (Option("no", "No"), Option("yes", "Yes"))
_SPEED_STEPS = (10, 20, 30)  # moves at which a target gets harder to hit


def stock(world: World) -> Iterator[Stock]:
    book = codex(world)
    for name, titan in book.titans.items():
        for rank in titan.classes:
            label = titan.name if len(titan.classes) == 1 else f"{titan.name} {rank}"
            first = rank == next(iter(titan.classes))
            yield Stock(
                name if first else f"{name}-{rank}", "Titans", Entry(profile=name, name=label, titan_class=rank)
            )
    for category, profiles in (("Dreadnoughts", book.cards), ("Vehicles", book.vehicles), ("Infantry", book.squads)):
        yield from (Stock(name, category, Entry(profile=name, name=it.name)) for name, it in profiles.items())


def knobs(world: World, piece: str) -> Iterator[Knob]:
    now = world.get(piece, Motion)
    speeds = _speeds(world, piece)
    yield Knob("speed", "Last move", tuple(Option(key, label) for key, (label, _) in speeds.items()), _speed_id(now))
    shields = world.find(piece, Shields)
    if shields and codex(world).fields[shields.kind].points and shields.points:
        counts = tuple(Option(str(count), str(count)) for count in range(len(shields.points) + 1))
        yield Knob("shields", "Shields up", counts, str(sum(map(bool, shields.points))))
        if codex(world).fields[shields.kind].flicker <= 6:
            yield Knob("flicker", "Fired last turn", _NO_YES, _NO_YES[world.has(piece, HasFired)].id)
    if world.has(piece, Waist):
        yield Knob("twisted", "Twisted this turn", _NO_YES, _NO_YES[world.has(piece, Twisted)].id)
    for armed in world.get(piece, Arms).mounts:
        weapons = _weapons_for(world, piece, armed)
        if len(weapons) > 1:
            options = tuple(Option(name, weapon.name, weapon_summary(weapon)) for name, weapon in weapons.items())
            yield Knob(_MOUNT + armed.mount.id, words(armed.mount.id).capitalize(), options, _carried(world, armed))


def adjust(world: World, piece: str, knob: str, option: str) -> None:
    if knob == "speed":
        motion = _speeds(world, piece)[option][1]
        for model in standing(world, group_of(world, piece)):
            world.set(model, motion)
    elif knob == "shields":
        shields, up = world.get(piece, Shields), int(option)
        points = (0,) * (len(shields.points) - up) + (codex(world).fields[shields.kind].points,) * up
        world.set(piece, replace(shields, points=points))
    elif knob in ("flicker", "twisted"):
        kind = HasFired if knob == "flicker" else Twisted
        world.drop(piece, kind)
        world.set(piece, *[kind()] * (option == "yes"))
    else:
        kinds = codex(world).weapons[option].ammo[:2] or (option,)
        mounts = (
            replace(armed, mount=replace(armed.mount, weapon=option), weapons=kinds, wait=0)
            if _MOUNT + armed.mount.id == knob
            else armed
            for armed in world.get(piece, Arms).mounts
        )
        world.set(piece, Arms(tuple(mounts)))


def _speed_id(motion: Motion) -> str:
    return f"{motion.band.name.lower()}-{motion.distance:g}"


def _speeds(world: World, piece: str) -> dict[str, tuple[str, Motion]]:
    """Standing, each band's limit and each step of the target speed modifier, with whatever it is doing now."""
    listed = gears(world, piece) if profile_of(world, piece).speeds else []
    limits = [gear.cap for gear in listed] or [pace * profile_of(world, piece).move for pace in (0, 1, 2)]
    motions = [world.get(piece, Motion)]
    for length in (*limits, *(step for step in _SPEED_STEPS if step < limits[-1])):
        gear = gear_for(listed, length)
        motions.append(Motion(gear.band if gear else Band.HALTED, length))
    return {
        _speed_id(it): (f"{it.band.name.title()}, {inches(it.distance)}" if listed else inches(it.distance), it)
        for it in sorted(motions, key=lambda motion: (motion.distance, motion.band))
    }


def _carried(world: World, armed: Armed) -> str:
    """A launcher is known by its missiles."""
    launchers = (name for name, weapon in codex(world).weapons.items() if armed.weapons[0] in weapon.ammo)
    return next(launchers, armed.weapons[0])


def _weapons_for(world: World, piece: str, armed: Armed) -> dict[str, Weapon]:
    weapons, profile, titan = codex(world).weapons, profile_of(world, piece), world.find(piece, Titan)
    names = [_carried(world, armed)]
    if armed.mount.fixed or armed.lost:
        pass
    elif titan:
        names += [
            name
            for name, weapon in weapons.items()
            if 1 < weapon.weapon_class <= titan.rank
            and profile.race in (weapon.races or (profile.race,))
            and ("arm" in armed.mount.id or not weapon.melee)
        ]
    elif isinstance(profile, CardProfile):
        names += profile.allowed
    elif world.has(piece, Trooper) and armed.mount.id == "gun":
        names += [squad_profile(world, piece).weapon, *squad_profile(world, piece).specials]
    return {name: weapon for name, weapon in weapons.items() if name in names}
