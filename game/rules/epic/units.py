"""Questions about units and formations that every chapter asks."""

from collections.abc import Iterable, Sequence

from game.engine.components import Placement, base_of, groups_of, name_of, side_of, table_size
from game.engine.world import World, derived, traced
from game.geometry.plane import TOLERANCE, Point, distance, middle
from game.geometry.shapes import Shape
from game.rules.epic.components import Aboard, Formation, Health, Morale, Order, Section, Sheet, Used
from game.rules.epic.profiles import SECTIONS, Ability, Codex, Force, FormationProfile, Profile

CONTACT = 0.1  # bases this close are touching


def codex(world: World) -> Codex:
    profiles: Codex = world.setup.profiles
    return profiles


def cm(length: float) -> str:
    return f"{length:.1f}".removesuffix(".0") + "cm"


@derived(Sheet)
def profile_of(world: World, unit: str) -> Profile:
    return codex(world).units[world.get(unit, Sheet).profile]


def formation_of(world: World, unit: str) -> str:
    return world.get(unit, Sheet).formation


def body_of(world: World, unit: str) -> str:
    return world.get(unit, Sheet).body


def listing_of(world: World, formation: str) -> FormationProfile:
    return codex(world).formations[world.get(formation, Formation).profile]


def force_of(world: World, formation: str) -> Force:
    return codex(world).forces[listing_of(world, formation).force]


def morale_of(world: World, formation: str) -> Morale:
    return world.get(formation, Morale)


def order_of(world: World, formation: str) -> str:
    order = world.find(formation, Order)
    return order.name if order else ""


def first_unit(world: World, formation: str) -> str:
    return world.get(formation, Formation).units[0]


@traced
def living(world: World, formation: str) -> tuple[str, ...]:
    return tuple(unit for unit in world.get(formation, Formation).units if not world.get(unit, Health).fate)


@traced
def standing(world: World, formation: str) -> tuple[str, ...]:
    """Its living units that are on the table."""
    return tuple(unit for unit in living(world, formation) if world.has(body_of(world, unit), Placement))


def bodies(world: World, formation: str) -> tuple[str, ...]:
    return tuple(body_of(world, unit) for unit in standing(world, formation))


@traced
def base(world: World, unit: str) -> Shape:
    return base_of(world, body_of(world, unit))


def gap(one: Shape, other: Shape) -> float:
    """Between two bases, which are all round."""
    return distance(one.at, other.at) - one.radius - other.radius


@traced
def bases(world: World, formation: str) -> tuple[Shape, ...]:
    return tuple(base(world, unit) for unit in standing(world, formation))


@traced
def extent(world: World, formation: str) -> Shape:
    """A disc that holds all its bases, by which a far formation is passed over whole."""
    at = centre_of(world, formation)
    return Shape(at, max(distance(at, shape.at) + shape.radius for shape in bases(world, formation)))


@traced
def _extents(world: World, side: int) -> list[tuple[str, Point, float]]:
    return [(each, disc.at, disc.radius) for each in on_ground(world, side) for disc in [extent(world, each)]]


def nearest_first(world: World, side: int, point: Point) -> list[str]:
    """A side's formations on the ground, by the distance to their middles."""
    return [
        formation for _, formation in sorted([(distance(at, point), each) for each, at, _ in _extents(world, side)])
    ]


def formations_near(world: World, side: int, shape: Shape, reach: float) -> list[str]:
    """Those on the ground that may have a base within reach of a shape."""
    here, reach = shape.at, reach + shape.radius + 2 * TOLERANCE
    return [formation for formation, at, radius in _extents(world, side) if distance(at, here) <= reach + radius]


def enemies_near(world: World, formation: str, reach: float) -> list[str]:
    if not standing(world, formation):
        return []
    return formations_near(world, 1 - side_of(world, formation), extent(world, formation), reach)


def units_near(world: World, side: int, shape: Shape, reach: float) -> dict[str, Shape]:
    """Those on the ground within reach of a shape, and perhaps some of their comrades."""
    found: dict[str, Shape] = {}
    for formation in formations_near(world, side, shape, reach):
        found.update(zip(standing(world, formation), bases(world, formation), strict=True))
    return found


def nearest(shape: Shape, others: Iterable[Shape]) -> float:
    return min((gap(shape, other) for other in others), default=float("inf"))


def apart(world: World, one: str, other: str) -> float:
    """The least gap between two formations."""
    return min((nearest(shape, bases(world, other)) for shape in bases(world, one)), default=float("inf"))


@traced
def centre_of(world: World, formation: str) -> Point:
    return middle([shape.at for shape in bases(world, formation)])


def size(world: World, formation: str) -> int:
    """How many units it counts as."""
    return sum(profile_of(world, unit).capacity for unit in living(world, formation))


def having(world: World, formation: str, *abilities: Ability) -> list[str]:
    """Its living units with any of these abilities."""
    return [unit for unit in living(world, formation) if any(a in profile_of(world, unit).abilities for a in abilities)]


def flies(world: World, formation: str) -> bool:
    return profile_of(world, first_unit(world, formation)).kind == "aircraft"


def sections_of(world: World, formation: str) -> tuple[str, ...]:
    """The four formations of its Emperor Titan; none if it is not part of one."""
    section = world.find(formation, Section)
    return section.titan if section else ()


def whole(world: World, formation: str) -> str:
    """The formation that stands for it on the table: a section's Chassis, or itself."""
    return (sections_of(world, formation) or (formation,))[0]


def is_limb(world: World, formation: str) -> bool:
    """A Carapace or an Arm."""
    return whole(world, formation) != formation


def all_units(world: World, formation: str) -> list[str]:
    """Living or dead: for a section of an Emperor, those of the whole Titan."""
    return [unit for each in sections_of(world, formation) or (formation,) for unit in world.get(each, Formation).units]


def parts_of(world: World, formation: str) -> tuple[str, ...]:
    """The living formations that share its models."""
    return tuple(each for each in sections_of(world, formation) or (formation,) if living(world, each))


def units_on(world: World, piece: str) -> list[str]:
    """The piece's own unit, and those of any other sections on it, living or not."""
    return [first_unit(world, each) for each in sections_of(world, formation_of(world, piece))] or [piece]


def section_name(world: World, formation: str) -> str:
    return SECTIONS[sections_of(world, formation).index(formation)]


def title(world: World, formation: str) -> str:
    name = name_of(world, whole(world, formation))
    return f"{name}'s {section_name(world, formation)}" if sections_of(world, formation) else name


@traced
def formations(world: World, side: int) -> list[str]:
    return [formation for formation in groups_of(world, side) if living(world, formation)]


@traced
def on_ground(world: World, side: int) -> tuple[str, ...]:
    """The formations with models on the table, each Emperor once and no aircraft."""
    return tuple(
        formation
        for formation in groups_of(world, side)
        if standing(world, formation) and not flies(world, formation) and not is_limb(world, formation)
    )


def enemies(world: World, formation: str) -> tuple[str, ...]:
    return on_ground(world, 1 - side_of(world, formation))


@traced
def ground_units(world: World, side: int) -> dict[str, Shape]:
    found: dict[str, Shape] = {}
    for formation in on_ground(world, side):
        found.update(zip(standing(world, formation), bases(world, formation), strict=True))
    return found


def enemy_units(world: World, entity: str) -> dict[str, Shape]:
    return ground_units(world, 1 - side_of(world, entity))


@derived(Aboard)
def passengers(world: World, carrier: str) -> tuple[str, ...]:
    return tuple(unit for unit, aboard in world.each(Aboard) if aboard.carrier == carrier)


def carried_by(world: World, formation: str) -> str | None:
    """The other formation that it rides in."""
    for unit in living(world, formation)[:1]:
        if (aboard := world.find(unit, Aboard)) and formation_of(world, aboard.carrier) != formation:
            return formation_of(world, aboard.carrier)
    return None


def riders(world: World, formation: str) -> list[str]:
    """The infantry formations that ride in it."""
    units = (unit for carrier in living(world, formation) for unit in passengers(world, carrier))
    found = (formation_of(world, unit) for unit in units if profile_of(world, unit).kind == "infantry")
    return [each for each in dict.fromkeys(found) if each != formation]


def faults_of(world: World, formation: str) -> Sequence[str]:
    """A section's critical damage."""
    return world.get(first_unit(world, formation), Health).faults if sections_of(world, formation) else ()


def has_used(world: World, entity: str, what: str) -> bool:
    return what in (world.find(entity, Used) or Used(())).what


def use(world: World, entity: str, what: str) -> None:
    world.set(entity, Used((*(world.find(entity, Used) or Used(())).what, what)))


def home_point(world: World, side: int, point: Point) -> Point:
    """The nearest point of a side's own table edge: the one that its deployment zone lies along."""
    left, top, right, bottom = world.setup.scenario.armies[side].zone
    width, depth = table_size(world)
    if right - left >= bottom - top:
        return point[0], 0 if top + bottom < depth else depth
    return 0 if left + right < width else width, point[1]


def from_home(world: World, side: int, point: Point) -> float:
    return distance(point, home_point(world, side, point))
