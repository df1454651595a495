"""The state of the siege as a commander reads it: where to break in, and who holds what."""

from game.engine.components import Clock, Placement
from game.engine.world import World, derived
from game.geometry.plane import Point, distance, middle, nearest_on_segment, offset
from game.rules.siege.components import ATTACKER, DEFENDER, Damage, Figure, Grinding, Post, Section, Zooming
from game.rules.siege.fortress.gates import HELD_WITHIN, pushing
from game.rules.siege.fortress.layout import GATE_POST, doorway, is_within, standing
from game.rules.siege.models import Body, damage_of, everyone, on_the_ground, round_now, units, wounds_left
from game.rules.siege.scoring import relay_of

VICTORY_POINT = 70  # in army points
# What breaking in costs, as inches of march.
_PER_HULL_POINT = 4
_FORCING = 5
_HELD_GATE = 22


def relay(world: World) -> Point:
    return relay_of(world).area.at


def turns_left(world: World) -> int:
    """After this one, and not counting those that the dice may add."""
    return max(0, world.setup.scenario.rounds - round_now(world))


@derived(Placement, Section, Damage, Grinding, Post, Zooming)
def focus(world: World) -> str:
    """The section that the attacker's guns concentrate on: weak, unshielded, and on the way to the relay."""
    host = middle([it.at for it in units(world, ATTACKER)] or [relay(world)])

    def effort(key: str) -> float:
        shape, damage = standing(world)[key].shape, damage_of(world, key)
        strength = wounds_left(world, key) - damage.lost + (world.get(key, Figure).shields - damage.shields_down) / 2
        return distance(host, shape.at) / 2 + distance(shape.at, relay(world)) + _PER_HULL_POINT * strength

    return min(standing(world), key=effort, default="")


def is_breached(world: World) -> bool:
    return any(section.fallen for _, section in world.each(Section))


def has_foot_in(world: World, gate: Section) -> bool:
    """Whether attackers stand inside, near enough to keep a gate open once it is forced."""
    near = [it.bases[piece] for it in on_the_ground(world, ATTACKER) for piece in it.within(gate.shape, HELD_WITHIN)]
    return any(is_within(world, base.at) for base in near)


def _will_be_shut(world: World, gate: Section) -> bool:
    """A gate is forced after the attacker has moved, so the defender can shut it before anyone walks through."""
    clock = world.the(Clock)
    return gate.forced and (clock.side, clock.phase) != (ATTACKER, "movement") and not has_foot_in(world, gate)


@derived(Placement, Section, Damage, Grinding, Post, Zooming, Clock)
def ways_in(world: World) -> dict[str, float]:
    """The sections that are open or may soon be, each with the delay to expect there."""
    ground = {grinding.target for _, grinding in world.each(Grinding)}
    ways = {}
    for key, section in world.each(Section):
        if section.fallen:
            ways[key] = 0.0
        elif section.open and not _will_be_shut(world, section):
            arch = doorway(section)
            stuck = (it for it in everyone(world) if it.kind != "infantry" and it.within(arch, 1))
            plugged = any(it.side == DEFENDER or damage_of(world, it.first).immobile for it in stuck)
            ways[key] = _HELD_GATE * plugged
        elif section.kind == "gate":
            held = is_breached(world) or pushing(world, key, DEFENDER) >= 6
            delay = _HELD_GATE if held else _FORCING if has_foot_in(world, section) else 2 * _FORCING
            ways[key] = min(delay, 6 * wounds_left(world, key))
        elif key in ground or key == focus(world):
            ways[key] = (3 if key in ground else 6) * wounds_left(world, key) + 2
    return ways


def has_way_in(world: World) -> bool:
    return 0 in ways_in(world).values()


def threshold(section: Section, body: Body) -> Point:
    """The nearest point of a section's middle line at which the unit would fit through."""
    half = section.length / 2 - (GATE_POST if section.open and not section.fallen else 0)
    spare = max(0.0, half - max(2.5, body.model.width / 2 + 0.6))
    return nearest_on_segment(
        body.at, *(offset(section.shape.at, section.facing, (0, side * spare)) for side in (-1, 1))
    )


def way_in(world: World, body: Body) -> str:
    def length(key: str) -> float:
        section = world.get(key, Section)
        door = threshold(section, body)
        march = distance(body.at, door)
        # A delay matters less to a unit that has far to go before it meets it.
        delay = max(ways_in(world)[key] / 3, ways_in(world)[key] - march / 3)
        return march + distance(door, relay(world)) + delay + _obstruction(world, body, section)

    return min(ways_in(world), key=length)


def _obstruction(world: World, body: Body, section: Section) -> float:
    """Hulls queue behind each other in a gap, and a Titan fits through neither an arch nor the place of a tower."""
    if body.kind == "infantry":
        return 0
    if body.kind == "titan" and (section.kind == "tower" or (section.open and not section.fallen)):
        return 2 * _HELD_GATE
    if not (section.fallen or section.open):
        return 0
    hulls = [it for it in everyone(world) if it.kind != "infantry" and it is not body and it.within(section.shape, 2)]
    return sum(_HELD_GATE if damage_of(world, it.first).immobile else _FORCING for it in hulls)


def is_through(world: World, body: Body) -> bool:
    """Whether the unit is in the courtyard, rather than outside or still in a gap."""
    in_gap = any(section.shape.contains(body.at) for _, section in world.each(Section))
    return is_within(world, body.at) and not in_gap


def intruders(world: World) -> list[Body]:
    return [it for it in on_the_ground(world, ATTACKER) if is_within(world, it.at)]
